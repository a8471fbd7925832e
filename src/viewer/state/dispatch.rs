//! What each action does, and what the pointer does on the board.

use std::hash::{BuildHasher, RandomState};

use glam::DVec2;

use super::{Action, Departure, Dialog, Purpose, Screen, Task, Tool, Viewer};
use crate::engine::EngineKind;
use crate::model::{Flip, Orientation, Point, Rect};
use crate::study::dive::Dive;
use crate::study::predecessor::Query;
use crate::viewer::messages::Command;
use crate::viewer::session::Edit;
use crate::viewer::speed::Speed;

const USUAL_FILM: u64 = 100;

impl Viewer {
    pub fn act(&mut self, action: Action) {
        match self.screen {
            Screen::Board if self.volume.is_some() => self.act_in_volume(action),
            Screen::Board => self.act_on_board(action),
            Screen::Game => self.act_in_game(action),
        }
    }

    pub(super) fn act_on_board(&mut self, action: Action) {
        let (display, status) = (&mut self.display, &self.status);
        let turn = |quarter_turns: u8| Orientation { flip: None, quarter_turns };
        let flip = |flip: Flip| Orientation { flip: Some(flip), quarter_turns: 0 };
        match action {
            Action::RunOrPause => self.send(Command::RunOrPause),
            Action::Step => self.send(Command::Step(1)),
            Action::Leap => self.send(Command::Step(self.speed.rate().into())),
            Action::StepBack => self.send(Command::StepBack),
            Action::Reset => self.send(Command::GoTo(0)),
            Action::Faster => self.set_speed(self.speed.changed(1)),
            Action::Slower => self.set_speed(self.speed.changed(-1)),
            Action::Compare => self.send(Command::Compare(self.status.verdict.is_none())),
            Action::Hint => {
                self.hint.is_on ^= true;
                self.send(Command::Pause);
            }
            Action::Predecessor => self.dialog = Some(Dialog::Predecessor(Query::default())),
            Action::Game => {
                self.screen = Screen::Game;
                self.send(Command::Pause);
            }

            Action::Fit => {
                self.camera.fit(status.census.bounds.unwrap_or(status.world.space.frame(None)))
            }
            Action::Follow => self.camera.follows ^= true,
            Action::Dive if self.camera.turn_back() => {}
            Action::Dive => self.dive(),
            Action::ZoomIn => self.camera.zoom(2.0, None),
            Action::ZoomOut => self.camera.zoom(0.5, None),
            Action::Scroll(x, y) => {
                let eighth = (self.camera.view.size() / 8).as_dvec2();
                self.camera.drag(-eighth * DVec2::new(x.into(), y.into()));
            }
            Action::Decompose => display.decomposed ^= true,
            Action::Symbols => display.symbols ^= true,
            Action::History => self.dialog = Some(Dialog::History(self.rest_of_run().min(256))),
            Action::Slice | Action::MoveCut(_) => {}
            Action::Grid => display.grid ^= true,
            Action::Minimap => display.minimap ^= true,
            Action::Sidebar => display.sidebar ^= true,

            Action::Use(tool) => self.editor.tool = tool,
            Action::Ink(colour) => {
                self.editor.ink = colour;
                // With a selection, the colour is more likely wanted for filling it.
                if self.editor.selection.is_none() {
                    self.editor.tool = Tool::Draw;
                }
            }
            Action::Undo => self.send(Command::Undo),
            Action::Redo => self.send(Command::Redo),
            Action::Cut if self.editor.selection.is_some() => self.copy(true),
            Action::Cut | Action::Copy => self.copy(false),
            Action::Paste => self.wants_clipboard = true,
            Action::SelectAll => {
                (self.editor.selection, self.editor.tool) = (status.census.bounds, Tool::Select)
            }
            Action::Cancel if self.editor.floating.take().is_some() => {}
            Action::Cancel => (self.editor.selection, self.message) = (None, None),
            Action::Clear => self.edit_selection(Edit::Clear),
            Action::Fill => {
                let (colour, seed) = (self.editor.ink, RandomState::new().hash_one(0));
                self.edit_selection(|region| Edit::Fill { region, colour, seed });
            }
            Action::FlipLeftRight => self.orient(flip(Flip::LeftRight)),
            Action::FlipTopBottom => self.orient(flip(Flip::TopBottom)),
            Action::TurnRight => self.orient(turn(1)),
            Action::TurnLeft => self.orient(turn(3)),

            Action::Gallery => match self.fill_gallery() {
                Ok(()) => self.dialog = Some(Dialog::Gallery),
                Err(fault) => self.say(Err(fault)),
            },
            Action::New => self.open("empty".into()),
            Action::Open => self.choose_file(Purpose::Open),
            Action::Save => self.choose_file(self.saving()),
            Action::ExportPicture => self.choose_file(Purpose::Picture),
            Action::ExportFilm => self.dialog = Some(Dialog::Film(self.rest_of_run())),
            Action::Help => self.dialog = Some(Dialog::Help),
            Action::Quit => self.depart(Departure::Quit),
        }
    }

    /// The generations that a scenario has left, or a usual number.
    fn rest_of_run(&self) -> u64 {
        let rest = self.pause_at.and_then(|last| last.checked_sub(self.status.generation));
        rest.filter(|&rest| rest > 0).unwrap_or(USUAL_FILM)
    }

    /// For an action that is a switch, whether it is on.
    pub fn is_on(&self, action: Action) -> Option<bool> {
        Some(match action {
            Action::Compare => self.status.verdict.is_some(),
            Action::Slice => self.volume.as_ref().is_some_and(|view| view.shows_slice),
            Action::Hint => self.hint.is_on,
            Action::Follow => self.camera.follows,
            Action::Dive => self.camera.is_diving(),
            Action::Decompose => self.display.decomposed,
            Action::Symbols => self.display.symbols,
            Action::Grid => self.display.grid,
            Action::Minimap => self.display.minimap,
            Action::Sidebar => self.display.sidebar,
            Action::Use(tool) => self.editor.tool == tool,
            _ => return None,
        })
    }

    /// Whether the action has anything to work on.
    pub fn can(&self, action: Action) -> bool {
        use Action::*;
        match action {
            _ if self.volume.as_ref().is_some_and(|view| !view.has(action)) => false,
            Slice => self.volume.is_some(),
            Undo => self.status.can_undo,
            Redo => self.status.can_redo,
            StepBack | Reset => self.status.generation > self.status.first_generation,
            Cut | Clear | Fill => self.editor.selection.is_some(),
            Cancel | FlipLeftRight | FlipTopBottom | TurnRight | TurnLeft => {
                self.editor.selection.is_some() || self.editor.floating.is_some()
            }
            _ => true,
        }
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.send(Command::Speed(speed));
    }

    pub fn set_engine(&mut self, kind: EngineKind) {
        self.engine = kind;
        self.send(Command::ChangeEngine(kind));
    }

    /// The main button goes down on a cell.
    pub fn press(&mut self, cell: Point) {
        if self.editor.paints() && self.camera.view.cell_side() == 0 {
            return self.say(Ok("Zoom in to draw: a cell must be at least a pixel across.".into()));
        }
        self.new_gesture();
        let edit = self.editor.press(cell, self.room());
        self.edit(edit);
    }

    pub fn drag(&mut self, cell: Point) {
        let edit = self.editor.drag(cell, self.room());
        self.edit(edit);
    }

    pub fn release(&mut self) {
        let edit = self.editor.release();
        self.edit(edit);
    }

    pub fn room(&self) -> Rect {
        self.status.world.space.reachable()
    }

    /// A scenario's own target is for the generation at which it ends.
    fn dive(&mut self) {
        let target = self.dive_target.filter(|_| self.pause_at == Some(self.status.generation));
        let planned = self.visit(move |session| Dive::plan(&mut session.simulation, target));
        self.spawn(
            "Planning a dive",
            Task::AboutBoard,
            |_| planned.wait(),
            |viewer, dive| viewer.camera.dive(dive),
        );
    }

    fn orient(&mut self, orientation: Orientation) {
        self.new_gesture();
        let edit = self.editor.orient(orientation, self.room());
        self.edit(edit);
    }

    fn edit_selection(&mut self, edit: impl FnOnce(Rect) -> Edit) {
        self.new_gesture();
        self.edit(
            self.editor.selection.and_then(|region| region.intersection(self.room())).map(edit),
        );
    }

    fn edit(&mut self, edit: Option<Edit>) {
        if let Some(edit) = edit {
            self.send(Command::Edit(self.gestures, edit));
            self.last_edit = self.commands_sent;
        }
    }
}
