//! The scene of a flat board: its camera, its selection and its background jobs.

mod aids;
mod camera;
mod clipboard;
mod diving;
mod editor;
mod filming;
mod floating;
mod hint;
mod holding;
mod inquiry;
mod living;
mod objects;
mod predecessor;
mod reporting;
mod trails;
mod world;

pub use camera::{Camera, VisibleArea};
pub use editor::line;
pub use floating::Floating;
use flume::Receiver;
use glam::{DVec2, UVec2};
pub use hint::Hint;
pub use inquiry::Inquiry;
pub use objects::{Line, Section, Visit};
pub use world::WorldChange;

use self::aids::Aids;
use self::clipboard::Clipboard;
use self::editor::Editor;
use self::holding::Nudging;
use self::living::Living;
use self::objects::Objects;
use self::predecessor::PredecessorSearch;
use self::trails::Trails;
use super::actions::{Action, Tool};
use super::jobs::{Job, OnCancel};
use super::library::Item;
use super::playing::Playing;
use super::workspace::{Dialog, Display, Launcher, NotesForm, Page, Workspace};
use crate::device;
use crate::engine::{Backend, Coverage, EngineKind};
use crate::fault::Result;
use crate::format::{self, Input, Label, Reading};
use crate::model::{
    Board, CameraShot, Colour, Density, Flip, Look, Orientation, Palette, Pattern, Point, Rect,
    Shading, Size, Symmetry, Tiling, View,
};
use crate::render::{BoardShot, Memory, Style};
use crate::source::{DiveTarget, Recipe, Setup};
use crate::study::dive::Dive;
use crate::study::predecessor::Query;
use crate::viewer::flat::{FrameRequest, Question, copied_colour};
use crate::viewer::messages::{Command, Control, Reply};
use crate::viewer::playback::StartOptions;
use crate::viewer::session::{Edit, Stamp};

const USUAL_TRAILS: u32 = 24;

pub struct BoardScene {
    /// The world that the tour's text describes, if the tour opened this board.
    pub toured_world: Option<crate::model::World>,
    pub playing: Playing<Board>,
    pub camera: Camera,
    pub editor: Editor,
    pub hint: Hint,
    pub objects: Objects,
    pub aids: Aids,
    /// The cell under the pointer.
    pub pointer: Option<Point>,
    /// The cell at which a pattern in hand is held, if not the middle of the view.
    pub hold_at: Option<Point>,
    nudging: Option<Nudging>,
    /// The world that was last asked for, and the number of that command.
    next_world: Option<(crate::model::World, u64)>,
    /// The size in pixels that is available for a minimap.
    pub minimap_room: Option<UVec2>,
    pub frames: Frames,
    /// The palette of the scenario or link.
    pub palette: Option<Palette>,
    pub recipe: Option<Recipe>,
    /// For a living photograph, the density that is drawn as a full channel.
    pub white: Option<f32>,
    /// The scenario's shots and the user's, in order of generation.
    pub shots: Vec<CameraShot>,
    /// Whether the source opens with the same view at any generation.
    pub has_fixed_view: bool,
    /// The visible planes at the last action or press, and the pen's symmetry at the last press.
    visible_planes: Colour,
    symmetry: Symmetry,
    predecessor: PredecessorSearch,
    clipboard: Clipboard,
    trails: Trails,
    /// The scenario's dive target, and the generation at which it is valid.
    target: (DiveTarget, u64),
    /// The job that plans a dive, and whether the board is to run during that dive.
    diving: Option<Job<Dive>>,
    dives_living: bool,
    living: Living,
    /// The job that advances the selection, and returns its new bounds.
    advancing: Option<Job<Rect>>,
}

/// The frames that have been requested and received on the current device.
#[derive(Default)]
pub struct Frames {
    requested: Option<FrameRequest>,
    /// Coverage that is yet to be drawn, by layer.
    pub fresh: [Option<Coverage>; 4],
    /// The stamp of the last coverage, and the cells that were in view.
    pub counted: Option<(Stamp, Rect)>,
    /// Whether the last coverage follows on from the one before, so that trails can continue.
    pub is_continuous: bool,
    /// The trails, ages or activity that a replay has just found, for the canvas to take over.
    pub replayed: Option<Memory<Vec<Density>>>,
    minimap: Option<View>,
}

impl Playing<Board> {
    /// Sends a question to the player, and returns the channel of its answer.
    pub(super) fn query<T>(
        &mut self,
        question: impl FnOnce(Reply<T>) -> Question,
    ) -> Receiver<Result<T>> {
        self.ask(|reply| Command::Ask(question(reply)))
    }
}

impl BoardScene {
    /// A small pattern opens with some space around it, in which to be seen moving.
    pub async fn new(
        setup: Setup,
        backend: Backend,
        launcher: &Launcher,
        options: StartOptions<Board>,
    ) -> Result<Self> {
        let Setup { view, palette, .. } = setup;
        let target = (setup.dive, setup.board.generation.saturating_add(setup.run_length));
        let white = setup.notes.white();
        let shots = setup.shots.clone();
        let recipe = setup.recipe.clone();
        let playing = Playing::new(setup, backend, launcher, options).await?;
        let space = playing.world.space;
        let life = space.frame(playing.readout.status.census.bounds);
        let roomy = life.union(Size::new(100, 60).centred().shifted(life.middle()));
        let script = playing.notes.presentation();
        let scripted =
            script.size.unwrap_or(roomy.size()).centred().shifted(life.middle() + script.offset);
        let view =
            view.or((script.size.is_some() || script.offset != Point::ORIGIN).then_some(scripted));
        let mut camera = Camera::new(view.or(space.closed()).unwrap_or(roomy), UVec2::ZERO);
        camera.follows = script.follows;
        Ok(Self {
            toured_world: None,
            playing,
            camera,
            editor: Editor::default(),
            hint: Hint::default(),
            objects: Objects::default(),
            aids: Aids::default(),
            pointer: None,
            hold_at: None,
            nudging: None,
            next_world: None,
            minimap_room: None,
            frames: Frames::default(),
            palette,
            recipe,
            white,
            shots,
            has_fixed_view: view.or(space.closed()).is_some(),
            visible_planes: Colour::WHITE,
            symmetry: Symmetry::None,
            predecessor: PredecessorSearch::default(),
            clipboard: Clipboard::default(),
            trails: Trails::default(),
            target,
            diving: None,
            dives_living: false,
            living: Living::default(),
            advancing: None,
        })
    }

    /// Drops the frames of a lost device.
    pub fn forget_frames(&mut self) {
        self.frames = Frames::default();
        self.trails.forget();
    }

    /// Drops the frames of a board that has gone out of sight, and stops the work that only serves its view.
    pub(super) fn hide(&mut self) {
        self.forget_frames();
        self.editor.abandon();
        self.objects.interrupt();
        self.hint.futures.interrupt();
        (self.aids, self.pointer) = Default::default();
    }

    /// Keeps what the user was doing on a board that this one replaces.
    pub(super) fn take_over_from(&mut self, old: &mut Self) {
        self.editor.floating = old.editor.floating.take();
        self.hint.is_on = old.hint.is_on;
        self.hint.generations = old.hint.generations;
    }

    pub fn life(&self) -> Option<Rect> {
        self.playing.readout.status.census.bounds
    }

    /// All the cells of the board.
    pub fn room(&self) -> Rect {
        self.playing.world.space.reachable()
    }

    pub fn look(&self, display: Display) -> Look {
        let is_tied =
            display.ties_speed && self.recipe.is_some() && self.playing.readout.status.running;
        let afterglow = is_tied || self.living.is_in_fractal();
        Look { white: self.white, afterglow, ..display.look }
            .vivid_or(self.playing.readout.users_palette(display).or(self.palette))
            .under(self.playing.world.rule)
    }

    /// Limits the pen and the display to what the rule supports.
    pub(super) fn limit_to_rule(&self, workspace: &mut Workspace) {
        let rule = self.playing.world.rule;
        if !rule.layout().has_colours() {
            (workspace.display.planes, workspace.display.decomposed) = (Colour::WHITE, false);
        }
        let (pen, layout) = (&mut workspace.pen, rule.layout());
        if pen.is_for_colours != layout.has_colours() || rule.check_state(pen.ink).is_err() {
            (pen.ink, pen.is_for_colours) = (layout.plain_cell(), layout.has_colours());
        }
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
            planes: if self.playing.world.layout().has_colours() {
                display.planes
            } else {
                Colour::WHITE
            },
            style,
            look: self.look(display),
        }
    }

    /// The minimap's view, if some of the board is outside the main view.
    pub fn shown_minimap(&self, display: Display) -> Option<View> {
        let whole = self.playing.world.space.frame(self.life());
        let is_wanted =
            display.minimap && self.life().is_some() && !self.camera.view.cells().holds(whole);
        self.frames.minimap.filter(|view| is_wanted && Some(view.size()) == self.minimap_room)
    }

    /// Handles the updates from the player and the results of jobs.
    pub fn refresh(&mut self, workspace: &mut Workspace) {
        for frame in self.playing.refresh(workspace) {
            frame.followed.into_iter().for_each(|view| self.camera.follow(view));
            self.frames.minimap = frame.minimap.or(self.frames.minimap);
            if let Some((((then, edits), _), ((now, revision), _))) =
                self.frames.counted.zip(frame.counted)
            {
                let follows_on = now > then || (now, revision) == (then, edits);
                self.frames.is_continuous &= follows_on;
                if !follows_on || now - then > workspace.display.look.lead_in().into() {
                    self.trails.forget();
                }
            }
            self.frames.counted = frame.counted.or(self.frames.counted);
            for (layer, coverage) in frame.layers {
                if let Some(Coverage::Device(_, unseen)) =
                    self.frames.fresh[layer as usize].replace(coverage)
                {
                    device::release(&unseen.bins);
                }
            }
        }
        self.playing.revisited.iter().for_each(|&gesture| self.editor.restore_selection(gesture));
        // Letters need square cells.
        let tiling = self.playing.world.rule.tiling();
        self.camera.retile(if workspace.display.symbols { Tiling::Squares } else { tiling });
        self.trails.refresh(&mut self.frames, workspace);
        self.refresh_dive(workspace);
        if let Some(grown) = workspace.collect(&mut self.advancing) {
            self.editor.selection = self.editor.selection.and(Some(grown));
        }
        self.hint.futures.refresh();
        self.objects.refresh();
        self.aids.refresh();
        self.predecessor.refresh(&mut self.playing, workspace);
        self.editor.floating = self.clipboard.refresh(workspace).or(self.editor.floating.take());
    }

    /// Requests what the sidebar needs, if that has changed.
    pub(super) fn request_studies(&mut self, workspace: &mut Workspace) {
        if !self.playing.readout.is_catching_up() {
            self.hint.request(&mut self.playing, workspace);
            self.objects.request(self.editor.finished_selection(), &mut self.playing, workspace);
        }
    }

    /// Requests whatever the current view needs, if that has changed.
    pub fn request_frames(&mut self, workspace: &mut Workspace) {
        if !self.playing.readout.is_catching_up() {
            self.request_aids(workspace);
        }
        self.trails.request(self.shot(workspace.display), &mut self.playing, workspace);
        self.living.request(&mut self.camera, &mut self.playing, workspace);
        let follow = self.camera.follows;
        let view = if follow { self.camera.view } else { self.camera.coverage_view() };
        let minimap = self.minimap_room.filter(|_| workspace.display.minimap);
        let pointer =
            self.pointer.filter(|&cell| view.cell_side() > 0 && self.room().contains(cell));
        let request = FrameRequest { view, follow, minimap, pointer };
        if self.frames.requested.replace(request) != Some(request) {
            self.playing.send(Command::Count(request));
        }
    }

    /// Handles an action of this scene's, and returns whether it did.
    pub fn act(&mut self, action: Action, workspace: &mut Workspace) -> bool {
        let turn = |quarter_turns: u8| Orientation { flip: None, quarter_turns };
        let flip = |flip: Flip| Orientation { flip: Some(flip), quarter_turns: 0 };
        self.visible_planes = workspace.display.planes;
        if self.act_on_floating(action, workspace) {
            return true;
        }
        // A census of the board as it was would only take cores from the replay.
        if matches!(action, Action::Undo | Action::Redo) {
            self.objects.interrupt();
            self.aids.outcome.interrupt();
        }
        if action.moves_in_time() {
            self.living.end_fractal();
        }
        let readout = &self.playing.readout;
        let display = &mut workspace.display;
        match action {
            Action::Compare => {
                self.playing.control(Control::Compare(readout.status.verdict.is_none()))
            }
            Action::Race if self.is_on(Action::Race) => {
                self.playing.control(Control::Compare(false))
            }
            Action::Race => self.playing.control(Control::Race),
            Action::Hint => {
                self.hint.is_on ^= true;
                self.playing.control(Control::Pause);
            }
            Action::Search => workspace.dialog = Some(Dialog::Search),
            Action::Rules => workspace.dialog = Some(Dialog::Rules),
            Action::Predecessor => workspace.dialog = Some(Dialog::Predecessor(Query::default())),
            Action::History => {
                workspace.dialog = Some(Dialog::History(readout.rest_of_run().min(256)))
            }

            Action::Fit => {
                self.camera.fit(self.life().unwrap_or(self.playing.world.space.frame(None)))
            }
            Action::Follow => self.camera.follows ^= true,
            Action::Dive if self.camera.reverse_dive() => {}
            Action::LivingDive if self.living.is_diving() && self.camera.reverse_dive() => {}
            Action::Dive => self.dive(readout.status.running, workspace),
            Action::LivingDive => self.dive(true, workspace),
            Action::TieSpeed => display.ties_speed ^= true,
            Action::AddShot => self.add_shot(workspace),
            Action::Shots => workspace.dialog = Some(Dialog::Shots),
            Action::ZoomIn => self.camera.zoom(2.0, None),
            Action::ZoomOut => self.camera.zoom(0.5, None),
            Action::Scroll(x, y) => {
                let eighth = (self.camera.view.size() / 8).as_dvec2();
                self.camera.drag(-eighth * DVec2::new(x.into(), y.into()));
            }
            Action::Decompose => display.decomposed ^= true,
            Action::Symbols => display.symbols ^= true,
            Action::Trails if display.look.trails > 0 => display.look.trails = 0,
            Action::Trails => display.look.trails = USUAL_TRAILS,
            Action::Activity => {
                let shading = &mut display.look.shading;
                *shading =
                    if *shading == Shading::Activity { Shading::Planes } else { Shading::Activity };
            }
            Action::Looks => display.toggle_page(Page::Look),
            Action::Census => display.toggle_page(Page::Objects),
            Action::Grid => display.grid ^= true,
            Action::Minimap => display.minimap ^= true,
            Action::Labels => display.labels ^= true,
            Action::Ghost => display.ghost ^= true,
            Action::Lanes => display.lanes ^= true,
            Action::Periods => display.periods ^= true,
            Action::Use(Tool::Label) => (workspace.pen.tool, display.labels) = (Tool::Label, true),
            Action::Notes => {
                let notes = &self.playing.notes;
                let [name, author] =
                    [&notes.name, &notes.author].map(|text| text.clone().unwrap_or_default());
                let comments = notes.remarks().collect::<Vec<&str>>().join("\n");
                workspace.dialog = Some(Dialog::Notes(NotesForm { name, author, comments }));
            }
            Action::TakeCell => {
                self.editor.floating =
                    Floating::new(Pattern::from_states([(Point::ORIGIN, workspace.pen.ink)]))
            }
            Action::Nudge(x, y) => self.nudge_selection(Point::new(x.into(), y.into())),

            // With a selection, the colour is more likely wanted for filling it.
            Action::Ink(colour) if self.editor.selection.is_some() => workspace.pen.ink = colour,
            Action::Cut | Action::Copy => {
                let cuts = action == Action::Cut && self.editor.selection.is_some();
                if let Some(region) = self.editor.selection.or(self.life()) {
                    self.clipboard.copy(region, cuts, &mut self.playing, workspace);
                }
            }
            Action::Paste => workspace.wants_clipboard = true,
            Action::SelectAll => {
                self.editor.selection = self.life();
                workspace.pen.tool = Tool::Select;
            }
            Action::Cancel if self.editor.floating.take().is_some() => {}
            Action::Cancel => {
                self.editor.selection = None;
                workspace.message = None;
            }
            Action::Clear => self.edit_selection(Edit::Clear),
            Action::Fill => {
                let (colour, seed) = (workspace.pen.ink, super::random());
                self.edit_selection(|region| Edit::Fill { region, colour, seed });
            }
            Action::Recolour => {
                let (planes, colour) = (self.visible_planes, workspace.pen.ink);
                self.edit_selection(|region| Edit::Recolour { region, planes, colour });
            }
            Action::AdvanceSelection => self.advance_selection(workspace),
            Action::FlipLeftRight => self.orient(flip(Flip::LeftRight)),
            Action::FlipTopBottom => self.orient(flip(Flip::TopBottom)),
            Action::TurnRight => self.orient(turn(1)),
            Action::TurnLeft => self.orient(turn(3)),
            _ => return false,
        }
        true
    }

    /// Sets the pen's symmetry, about the middle of the selection or else of the view.
    pub fn set_symmetry(&mut self, symmetry: Symmetry, workspace: &mut Workspace) {
        let seen = self.camera.view.cells().intersection(self.room());
        self.editor.pivot = self.editor.selection.or(seen).map_or(Point::ORIGIN, Rect::middle);
        workspace.pen.symmetry = symmetry;
    }

    pub fn is_on(&self, action: Action) -> bool {
        let verdict = self.playing.readout.status.verdict;
        match action {
            Action::Compare => verdict.is_some(),
            Action::Race => verdict.is_some_and(|verdict| verdict.race.is_some()),
            Action::Hint => self.hint.is_on,
            Action::Follow => self.camera.follows,
            Action::Dive => self.camera.is_diving(),
            Action::LivingDive => self.living.is_diving(),
            _ => false,
        }
    }

    /// Why the action has nothing to work on, if that is so.
    pub fn why_not(&self, action: Action) -> Option<&'static str> {
        use Action::*;
        let rule = self.playing.world.rule;
        let (has_selection, is_holding) =
            (self.editor.selection.is_some(), self.editor.floating.is_some());
        let (is_possible, reason) = match action {
            Slice | MoveCut(_) => (false, "this board is flat"),
            Decompose | Explore => {
                (rule.layout().has_colours(), "this rule has states, and not colours")
            }
            Compare | Race => (
                self.is_on(Compare) || !self.is_vast(),
                "this pattern is far too large for any engine but HashLife",
            ),
            Action::Hint | Predecessor | Census | Search | Recipes | Lanes => (
                rule.unlike_life().is_none(),
                "it needs a rule like Conway's, of two states and the nearest neighbours",
            ),
            Ink(colour) => (rule.check_state(colour).is_ok(), "this rule has no such state"),
            PutDown => (is_holding, "no pattern is in hand"),
            Cut | Clear | Fill | AdvanceSelection => (has_selection, "nothing is selected"),
            Nudge(..) | Cancel | Recolour | FlipLeftRight | FlipTopBottom | TurnRight
            | TurnLeft => (has_selection || is_holding, "nothing is selected or in hand"),
            _ => return None,
        };
        (!is_possible).then_some(reason)
    }

    /// Whether the board is, like a fractal, beyond any engine that stores every cell.
    fn is_vast(&self) -> bool {
        let status = &self.playing.readout.status;
        let is_too_many = status.census.population.any > 1 << 36;
        status.engine_kind == EngineKind::HashLife
            && (is_too_many || (self.recipe.is_some() && status.generation > 1 << 30))
    }

    /// Handles a press of the main button on a cell.
    pub fn press(&mut self, cell: Point, workspace: &mut Workspace) {
        if self.editor.paints(workspace.pen) && self.camera.view.cell_side() == 0 {
            return workspace
                .say(Ok("Zoom in to draw: a cell must be at least a pixel across.".into()));
        }
        if let Some(Err(refusal)) =
            self.editor.floating.as_ref().map(|held| held.check_fits(self.playing.world))
        {
            return workspace.say(Err(refusal));
        }
        self.visible_planes = workspace.display.planes;
        self.symmetry = workspace.pen.symmetry;
        let gesture = self.playing.begin_gesture();
        if !self.editor.paints(workspace.pen) {
            self.editor.remember_selection(gesture);
        }
        let edit = self.editor.press(cell, self.room(), self.camera.view.cells(), workspace.pen);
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

    /// Cells that were copied in Life+ keep their colour. Other plain cells take the pen's.
    pub fn paste(&mut self, text: String, workspace: &mut Workspace) {
        let rule = self.playing.world.rule;
        let colour = copied_colour(&text)
            .filter(|_| rule.layout().has_colours())
            .map_or(workspace.pen.ink, Into::into);
        let open = move |reading: Reading<'_>| {
            format::read(Input::new("the clipboard", text.as_bytes(), false)?, reading)
        };
        self.clipboard.pick_up(open, colour, rule, workspace);
    }

    pub fn pick_up(&mut self, item: Item, workspace: &mut Workspace) {
        let open = move |reading: Reading<'_>| match item {
            Item::Figure(figure) => format::read(figure.input()?, reading),
            Item::File(path) | Item::Folder(path) => {
                format::read(Input::open(&path, false)?, reading)
            }
        };
        self.clipboard.pick_up(open, workspace.pen.ink, self.playing.world.rule, workspace);
    }

    /// Adds a label, or changes the `nth`. One with no text is removed.
    pub fn set_label(&mut self, nth: Option<usize>, label: Label) {
        let mut notes = self.playing.notes.clone();
        match (nth, Some(label).filter(|label| !label.text.trim().is_empty())) {
            (Some(nth), label) => notes.change_label(nth, label),
            (None, Some(label)) => {
                notes.add_label(&label, self.camera.view.cells_per_pixel().recip())
            }
            (None, None) => {}
        }
        self.playing.edit_notes(notes);
    }

    /// Shows the next object of a line of the census, at a generation when the object exists.
    pub fn go_to_object(&mut self, section: usize, line: usize) {
        let now = self.playing.readout.status.generation;
        let space = self.playing.world.space;
        let Some((cells, generation)) = self.objects.go_to(section, line, space, now) else {
            return;
        };
        self.playing.control(Control::Pause);
        self.playing.control(Control::GoTo(generation));
        self.editor.selection = Some(cells);
        self.camera.follows = false;
        self.camera.fit(cells.grown(16));
    }

    pub fn find_predecessor(&mut self, query: Query, workspace: &mut Workspace) {
        self.predecessor.start(query, self.editor.selection, &mut self.playing, workspace);
    }

    /// The selection may grow, so each step waits for the last.
    fn advance_selection(&mut self, workspace: &mut Workspace) {
        let Some(region) = self.editor.selection.filter(|_| self.advancing.is_none()) else {
            return;
        };
        let planes = self.visible_planes;
        let gesture = self.playing.begin_gesture();
        self.editor.remember_selection(gesture);
        let grown =
            self.playing.query(|reply| Question::Advance { region, planes, gesture, reply });
        self.playing.note_edit();
        self.advancing = Some(workspace.jobs.track("Advancing", OnCancel::Drop, grown));
    }

    fn orient(&mut self, orientation: Orientation) {
        self.editor.remember_selection(self.playing.begin_gesture());
        let edit = self.editor.orient(orientation, self.room());
        self.edit(edit);
    }

    fn edit_selection(&mut self, edit: impl FnOnce(Rect) -> Edit) {
        self.playing.begin_gesture();
        let region = self.editor.selection.and_then(|region| region.intersection(self.room()));
        self.edit(region.map(edit));
    }

    fn edit(&mut self, edit: Option<Edit>) {
        let Some(mut edit) = edit else { return };
        if let Edit::Paint(cells, _) | Edit::Flood { from: cells, .. } = &mut edit {
            *cells = self.editor.mirrored(std::mem::take(cells), self.symmetry);
        }
        // An edit changes only the visible planes, and the planes of the colour that it adds.
        let planes = match edit {
            Edit::Paste(_) | Edit::Flip(_) | Edit::Replace(..) => Colour::WHITE,
            Edit::Paint(_, ink)
            | Edit::Flood { colour: ink, .. }
            | Edit::Recolour { colour: ink, .. } => {
                self.visible_planes | ink.colour().unwrap_or(Colour::WHITE)
            }
            _ => self.visible_planes,
        };
        self.playing.edit(Edit::Only(planes, edit.into()));
    }
}
