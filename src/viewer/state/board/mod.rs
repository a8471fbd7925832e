//! A flat board on show: where it is looked at from, what is selected, and the work about it.

mod ancestry;
mod camera;
mod clipboard;
mod editor;
mod hint;
mod world;

use std::hash::{BuildHasher, RandomState};

pub use editor::{Floating, line};
use glam::{DVec2, UVec2};
pub use hint::Hint;
pub use world::WorldChange;

use self::ancestry::Ancestry;
use self::camera::Camera;
use self::clipboard::Clipboard;
use self::editor::Editor;
use super::actions::{Action, Tool};
use super::desk::{Desk, Dialog, Display, Launcher};
use super::jobs::{Care, Job};
use super::playing::Playing;
use crate::engine::{Backend, Coverage};
use crate::export::{Framing, Options};
use crate::fault::Result;
use crate::model::{Board, Colour, Flip, Orientation, Point, Rect, Size, View, World};
use crate::render::{BoardShot, Style};
use crate::source::Setup;
use crate::study::dive::Dive;
use crate::study::predecessor::Query;
use crate::viewer::flat::{FrameRequest, Question};
use crate::viewer::messages::{Command, Control};
use crate::viewer::session::Edit;

pub struct BoardScene {
    pub playing: Playing<Board>,
    pub camera: Camera,
    pub editor: Editor,
    pub hint: Hint,
    /// The cell under the pointer.
    pub pointer: Option<Point>,
    /// The pixels that there are for a minimap.
    pub minimap_room: Option<UVec2>,
    pub frames: Frames,
    /// The planes that were on show at the last action or press.
    shown: Colour,
    ancestry: Ancestry,
    clipboard: Clipboard,
    /// The cell that a scenario's dive goes down to.
    dive_target: Option<Point>,
    diving: Option<Job<Dive>>,
}

/// What has been asked for and counted, on the present device.
#[derive(Default)]
pub struct Frames {
    requested: Option<FrameRequest>,
    /// Coverage that is yet to be drawn, by layer.
    pub fresh: [Option<Coverage>; 4],
    minimap: Option<View>,
}

impl BoardScene {
    /// A small pattern opens with some space around it, in which to be seen moving.
    pub fn new(setup: Setup, backend: Backend, launcher: &Launcher, stops: bool) -> Result<Self> {
        let Setup { view, dive: dive_target, .. } = setup;
        let playing = Playing::new(setup, backend, launcher, stops)?;
        let space = playing.world.space;
        let life = space.frame(playing.readout.status.census.bounds);
        let roomy = life.union(Size::new(100, 60).centred().shifted(life.middle()));
        Ok(Self {
            playing,
            camera: Camera::new(view.or(space.closed()).unwrap_or(roomy), UVec2::ZERO),
            editor: Editor::default(),
            hint: Hint::default(),
            pointer: None,
            minimap_room: None,
            frames: Frames::default(),
            shown: Colour::WHITE,
            ancestry: Ancestry::default(),
            clipboard: Clipboard::default(),
            dive_target,
            diving: None,
        })
    }

    pub fn life(&self) -> Option<Rect> {
        self.playing.readout.status.census.bounds
    }

    /// All the cells of the board.
    pub fn room(&self) -> Rect {
        self.playing.world.space.reachable()
    }

    pub fn shot(&self, display: Display) -> BoardShot {
        let style = match display {
            Display { symbols: true, .. } => Style::Symbols,
            Display { grid: true, .. } => Style::Ruled,
            _ => Style::Colour,
        };
        BoardShot {
            view: self.camera.view,
            space: self.playing.world.space,
            planes: display.planes,
            style,
        }
    }

    /// The minimap's view, while the main one leaves something out.
    pub fn shown_minimap(&self, display: Display) -> Option<View> {
        let whole = self.playing.world.space.frame(self.life());
        let is_wanted =
            display.minimap && self.life().is_some() && !self.camera.view.cells().holds(whole);
        self.frames.minimap.filter(|view| is_wanted && Some(view.size()) == self.minimap_room)
    }

    /// Pictures are of the selection if there is one, and look as the window does.
    pub fn picture_options(&self, display: Display) -> Options {
        let Display { decomposed, symbols: print, .. } = display;
        let framing =
            Framing { region: self.editor.selection, decomposed, print, ..Framing::default() };
        Options {
            plane: display.lone_plane().filter(|_| !decomposed),
            framing,
            ..Options::default()
        }
    }

    /// Takes in the news from the player and from jobs.
    pub fn refresh(&mut self, desk: &mut Desk) {
        for frame in self.playing.refresh(desk) {
            frame.followed.into_iter().for_each(|view| self.camera.follow(view));
            self.frames.minimap = frame.minimap.or(self.frames.minimap);
            for (layer, coverage) in frame.layers {
                self.frames.fresh[layer as usize] = Some(coverage);
            }
        }
        desk.collect(&mut self.diving).into_iter().for_each(|dive| self.camera.dive(dive));
        self.hint.refresh(desk);
        self.ancestry.refresh(&mut self.playing, desk);
        self.editor.floating = self.clipboard.refresh(desk).or(self.editor.floating.take());
    }

    /// Starts the work for what is being looked at, if that has changed.
    pub fn request_frames(&mut self, desk: &mut Desk) {
        self.hint.request(&mut self.playing, desk);
        let Camera { view, follows: follow, .. } = self.camera;
        let minimap = self.minimap_room.filter(|_| desk.display.minimap);
        let pointer =
            self.pointer.filter(|&cell| view.cell_side() > 0 && self.room().contains(cell));
        let request = FrameRequest { view, follow, minimap, pointer };
        if self.frames.requested.replace(request) != Some(request) {
            self.playing.send(Command::Count(request));
        }
    }

    /// Does the action if it is one of this scene's own, and says whether it was.
    pub fn act(&mut self, action: Action, desk: &mut Desk) -> bool {
        let turn = |quarter_turns: u8| Orientation { flip: None, quarter_turns };
        let flip = |flip: Flip| Orientation { flip: Some(flip), quarter_turns: 0 };
        self.shown = desk.display.planes;
        let readout = &self.playing.readout;
        match action {
            Action::Compare => {
                self.playing.control(Control::Compare(readout.status.verdict.is_none()))
            }
            Action::Hint => {
                self.hint.is_on ^= true;
                self.playing.control(Control::Pause);
            }
            Action::Predecessor => desk.dialog = Some(Dialog::Predecessor(Query::default())),
            Action::History => desk.dialog = Some(Dialog::History(readout.rest_of_run().min(256))),

            Action::Fit => {
                self.camera.fit(self.life().unwrap_or(self.playing.world.space.frame(None)))
            }
            Action::Follow => self.camera.follows ^= true,
            Action::Dive if self.camera.turn_back() => {}
            Action::Dive => self.dive(desk),
            Action::ZoomIn => self.camera.zoom(2.0, None),
            Action::ZoomOut => self.camera.zoom(0.5, None),
            Action::Scroll(x, y) => {
                let eighth = (self.camera.view.size() / 8).as_dvec2();
                self.camera.drag(-eighth * DVec2::new(x.into(), y.into()));
            }
            Action::Decompose => desk.display.decomposed ^= true,
            Action::Symbols => desk.display.symbols ^= true,
            Action::Grid => desk.display.grid ^= true,
            Action::Minimap => desk.display.minimap ^= true,

            // With a selection, the colour is more likely wanted for filling it.
            Action::Ink(colour) if self.editor.selection.is_some() => desk.pen.ink = colour,
            Action::Cut | Action::Copy => {
                let cuts = action == Action::Cut && self.editor.selection.is_some();
                let region = self.editor.selection.or(self.life());
                region
                    .into_iter()
                    .for_each(|region| self.clipboard.copy(region, cuts, &mut self.playing, desk));
            }
            Action::Paste => desk.wants_clipboard = true,
            Action::SelectAll => {
                self.editor.selection = self.life();
                desk.pen.tool = Tool::Select;
            }
            Action::Cancel if self.editor.floating.take().is_some() => {}
            Action::Cancel => {
                self.editor.selection = None;
                desk.message = None;
            }
            Action::Clear => self.edit_selection(Edit::Clear),
            Action::Fill => {
                let seed = RandomState::new().hash_one(0);
                self.edit_selection(|region| Edit::Fill { region, colour: desk.pen.ink, seed });
            }
            Action::FlipLeftRight => self.orient(flip(Flip::LeftRight)),
            Action::FlipTopBottom => self.orient(flip(Flip::TopBottom)),
            Action::TurnRight => self.orient(turn(1)),
            Action::TurnLeft => self.orient(turn(3)),
            _ => return false,
        }
        true
    }

    pub fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Compare => self.playing.readout.status.verdict.is_some(),
            Action::Hint => self.hint.is_on,
            Action::Follow => self.camera.follows,
            Action::Dive => self.camera.is_diving(),
            _ => false,
        }
    }

    /// Whether the action has anything to work on.
    pub fn can(&self, action: Action) -> bool {
        use Action::*;
        match action {
            Slice | MoveCut(_) => false,
            Cut | Clear | Fill => self.editor.selection.is_some(),
            Cancel | FlipLeftRight | FlipTopBottom | TurnRight | TurnLeft => {
                self.editor.selection.is_some() || self.editor.floating.is_some()
            }
            _ => true,
        }
    }

    /// The main button goes down on a cell.
    pub fn press(&mut self, cell: Point, desk: &mut Desk) {
        if self.editor.paints(desk.pen) && self.camera.view.cell_side() == 0 {
            return desk.say(Ok("Zoom in to draw: a cell must be at least a pixel across.".into()));
        }
        self.shown = desk.display.planes;
        self.playing.begin_gesture();
        let edit = self.editor.press(cell, self.room(), desk.pen);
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

    /// Asks first, if cells would be lost.
    pub fn change_world(&mut self, change: WorldChange, desk: &mut Desk) {
        match world::changed(self.playing.world, change, self.life()) {
            Err(refusal) => desk.say(Err(refusal)),
            Ok(world) if world == self.playing.world => {}
            Ok(world) if self.life().is_some_and(|life| !world.space.extent().holds(life)) => {
                desk.dialog = Some(Dialog::Crop(world));
            }
            Ok(world) => self.set_world(world, false),
        }
    }

    pub fn set_world(&mut self, world: World, cropped: bool) {
        self.playing.begin_gesture();
        self.playing.edit(Edit::World { world, cropped });
        self.editor.selection = None;
    }

    pub fn paste(&mut self, text: String, desk: &mut Desk) {
        self.clipboard.paste(text, desk);
    }

    pub fn find_predecessor(&mut self, query: Query, desk: &mut Desk) {
        self.ancestry.search(query, self.editor.selection, &mut self.playing, desk);
    }

    /// A scenario's own target is for the generation at which it ends.
    fn dive(&mut self, desk: &mut Desk) {
        let readout = &self.playing.readout;
        let target =
            self.dive_target.filter(|_| readout.pause_at == Some(readout.status.generation));
        let planned = self.playing.ask(|reply| Command::Ask(Question::Dive(target, reply)));
        self.diving = Some(desk.jobs.expect("Planning a dive", Care::Abandon, planned));
    }

    fn orient(&mut self, orientation: Orientation) {
        self.playing.begin_gesture();
        let edit = self.editor.orient(orientation, self.room());
        self.edit(edit);
    }

    fn edit_selection(&mut self, edit: impl FnOnce(Rect) -> Edit) {
        self.playing.begin_gesture();
        self.edit(
            self.editor.selection.and_then(|region| region.intersection(self.room())).map(edit),
        );
    }

    fn edit(&mut self, edit: Option<Edit>) {
        let Some(edit) = edit else { return };
        // Hidden planes are left alone, but for what the user is putting into them.
        let planes = match edit {
            Edit::Paste(_) => Colour::WHITE,
            Edit::Paint(_, ink) => self.shown | ink,
            _ => self.shown,
        };
        self.playing.edit(Edit::Only(planes, edit.into()));
    }
}
