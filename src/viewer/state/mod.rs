//! What a viewer shows and how it answers its user, with no window or terminal involved.

mod actions;
mod board;
mod chart;
#[cfg(test)]
mod editing_tests;
mod export_options;
mod exports;
mod files;
mod gallery;
mod game;
mod jobs;
mod library;
mod link;
mod link_keys;
#[cfg(test)]
mod link_tests;
#[cfg(test)]
mod living_tests;
mod picture_form;
mod playing;
mod presets;
mod purpose;
#[cfg(not(target_family = "wasm"))]
mod recovery;
mod scene;
mod search;
mod settings;
mod share;
mod studio;
#[cfg(test)]
pub mod tests;
mod tour;
mod volume;
mod workspace;

pub use actions::{Action, Binding, MENUS, Tool};
pub use board::{
    BoardScene, Floating, Frames, Hint, Line, ObjectQuery, Section, Visit, WorldChange,
};
pub use exports::Crop;
pub use files::DestructiveAction;
pub use gallery::{Card, THUMBNAIL};
pub use game::GameScene;
pub use jobs::{Job, OnCancel};
pub use library::{Entry, Item, Library, PREVIEW};
pub use link::Link;
pub use picture_form::{LATER, PICTURE_PREVIEW, PictureForm};
pub use playing::Readout;
pub use presets::{SAMPLE, fresh_start};
pub use purpose::Purpose;
pub use scene::{Scene, SceneSlot};
pub use search::{FIND, Searching};
pub use share::Sharing;
pub use studio::{RULES as FRACTAL_RULES, Studio};
pub use tour::{Extra, STOPS, Tour, WELCOME};
pub use volume::VolumeScene;
pub use workspace::{Dialog, Launcher, Pasting, Pen, SoupForm, Tab, Toast, Workspace};
#[cfg(target_family = "wasm")]
pub use {actions::bindings, link::Motion, link_keys::Keys, workspace::Embedding};

use self::files::Files;
use self::settings::SettingsStore;
use super::messages::Control;
use super::speed::Speed;
use crate::device::AdapterChoice;
use crate::engine::EngineKind;
use crate::export::Subject;
use crate::fault::Fault;
use crate::model::{Look, Shading};
use crate::source::Request;
use crate::viewer::wording::worded;

/// The command line's options for a window that is about to open.
#[derive(Clone, Default)]
pub struct Start {
    pub look: Look,
    /// With no request, a new user is offered the tour.
    pub request: Option<Request>,
}

pub struct Viewer {
    pub scene: Scene,
    /// The scene of the slot that is not shown.
    waiting: Option<Scene>,
    pub workspace: Workspace,
    pub files: Files,
    /// Empty until the gallery is first opened.
    pub gallery: Vec<Card>,
    pub library: Library,
    pub presets: presets::Presets,
    pub searching: Searching,
    pub studio: Studio,
    pub tour: Option<Tour>,
    decoding: Option<Job<Option<picture_form::Decoded>>>,
    pub picture_form: Option<PictureForm>,
    /// The job that makes the link which the user has asked for.
    sharing: Option<Job<String>>,
    is_resting: bool,
}

impl Viewer {
    pub fn new(scene: Scene, launcher: Launcher) -> Self {
        Self {
            scene,
            waiting: None,
            workspace: Workspace::new(launcher),
            files: Files::new(),
            gallery: Vec::new(),
            library: Library::default(),
            presets: presets::Presets::default(),
            searching: Searching::default(),
            studio: Studio::default(),
            tour: None,
            decoding: None,
            picture_form: None,
            sharing: None,
            is_resting: false,
        }
    }

    /// Loads the saved settings, and applies the command line's options over them.
    pub fn begin(&mut self, start: &Start) {
        let workspace = &mut self.workspace;
        workspace.kept = workspace.unless_failed(SettingsStore::load()).unwrap_or_default();
        let kept = workspace.kept.settings.palette.as_deref().map(|name| Ok(name.parse()?));
        let chosen = start.look.keeps_palette.then_some(start.look.palette);
        workspace.display.palette = chosen.or_else(|| workspace.unless_failed(kept?));
        workspace.display.look = start.look;
        match &start.request {
            Some(request) => {
                workspace.kept.settings.note_file(&request.source);
                self.ask_about_picture(request, true);
                self.apply_scenario_speed();
            }
            None if self.scene.slot() == SceneSlot::Game || workspace.kept.settings.welcomed => {}
            None => self.tour = Some(Tour::Offered),
        }
    }

    /// Shows `scene`, and closes the scene that was in its slot.
    pub fn show(&mut self, scene: Scene) {
        let mut old = std::mem::replace(&mut self.scene, scene);
        if self.is_resting {
            self.scene.control(Control::Rest(true));
        }
        if old.slot() != self.scene.slot() {
            old.control(Control::Pause);
            let Some(older) = self.waiting.replace(old) else { return };
            old = older;
        }
        if let (Scene::Board(old), Scene::Board(new)) = (&mut old, &mut self.scene) {
            new.editor.floating = old.editor.floating.take();
            new.hint.is_on = old.hint.is_on;
            new.hint.generations = old.hint.generations;
        }
        // The old scene is dropped in a job, since its player may be in the middle of a save.
        self.workspace.jobs.spawn("Closing", OnCancel::TidyUp, async move |_| {
            drop(old);
            Ok(())
        });
    }

    /// Handles the updates from players and the results of jobs.
    pub fn refresh(&mut self) {
        for scene in [&mut self.scene].into_iter().chain(&mut self.waiting) {
            scene.refresh(&mut self.workspace);
        }
        self.library.refresh();
        if let Some(Dialog::Rules) = self.workspace.dialog {
            self.presets.refresh(&mut self.workspace);
        }
        self.searching.refresh();
        self.refresh_files();
        self.refresh_picture_form();
        self.check_stop();
        self.refresh_studio();
        if let Some(link) = self.workspace.collect(&mut self.sharing) {
            self.workspace.dialog = Some(Dialog::Share(link));
        }
        let saved = self.workspace.kept.save();
        self.workspace.unless_failed(saved);
    }

    pub fn act(&mut self, action: Action) {
        if !self.workspace.offers(action) || self.scene.act(action, &mut self.workspace) {
            return;
        }
        let (speed, step) = self.pace();
        match action {
            Action::RunOrPause => self.scene.control(Control::RunOrPause),
            Action::Step => self.scene.control(Control::Step(step)),
            Action::Leap => {
                self.scene.control(Control::Step(step.saturating_mul(speed.rate().into())))
            }
            Action::StepBack => self.scene.control(Control::StepBack),
            Action::Reset => self.scene.control(Control::Reset),
            Action::Undo => self.scene.control(Control::Undo),
            Action::Redo => self.scene.control(Control::Redo),
            Action::Faster => self.set_speed(speed.changed(1)),
            Action::Slower => self.set_speed(speed.changed(-1)),
            Action::Sidebar => self.workspace.display.sidebar ^= true,
            Action::Use(tool) => self.workspace.pen.tool = tool,
            Action::Ink(ink) => {
                let pen = &mut self.workspace.pen;
                pen.ink = ink;
                pen.tool = if pen.paint() == Some(ink) { pen.tool } else { Tool::Draw };
            }
            Action::FullScreen => self.workspace.toggles_full_screen = true,
            Action::Tour => self.tour_to(0),
            Action::Studio => self.open_studio(),
            Action::Library | Action::Browse => {
                let workspace = &mut self.workspace;
                let listed = match action {
                    Action::Library => self.library.show_figures(),
                    _ => self.library.show_folder(&Library::usual_folder(workspace), workspace),
                };
                workspace.dialog = workspace.unless_failed(listed).map(|()| Dialog::Library);
            }
            Action::NewSoup => {
                let world = self.flat_world().unwrap_or_default();
                self.workspace.dialog = Some(Dialog::Soup(SoupForm::new("1024x1024", world)));
            }
            Action::Game => match self.waiting.take() {
                Some(other) => self.show(other),
                None if self.scene.slot() == SceneSlot::Game => self.open("empty".into()),
                None => self.show(Scene::Game(Box::default())),
            },
            Action::Gallery => {
                if self.gallery.is_empty() {
                    self.gallery =
                        self.workspace.unless_failed(gallery::cards()).unwrap_or_default();
                }
                self.workspace.dialog = Some(Dialog::Gallery);
            }
            Action::New => match &self.scene {
                Scene::Game(scene) => {
                    let next = scene.game.again(scene.game.seed.wrapping_add(1));
                    self.attempt(DestructiveAction::Game(next.into()));
                }
                _ => self.open("empty".into()),
            },
            Action::Open => self.choose_file(Purpose::Open),
            Action::OpenPicture => self.choose_file(Purpose::OpenPicture),
            Action::TakePhoto => self.workspace.wants_camera = true,
            Action::Save => self.choose_file(files::saving(&self.scene)),
            Action::ExportPicture | Action::ExportFilm => self.begin_export(action),
            Action::ExportForGolly if self.flat_world().is_some() => {
                self.choose_file(Purpose::ForGolly)
            }
            Action::ExportReport if self.flat_world().is_some() => {
                self.choose_file(Purpose::Report)
            }
            Action::Share => self.sharing = self.share(self.scene.slot(), Sharing::WithOthers),
            Action::Help => self.workspace.dialog = Some(Dialog::Help),
            Action::Quit => self.attempt(DestructiveAction::Quit),
            // The other actions belong to another kind of scene.
            _ => {}
        }
    }

    /// Whether the action is a switch that is on.
    pub fn is_on(&self, action: Action) -> bool {
        let Workspace { display, pen, .. } = self.workspace;
        match (action, &self.scene) {
            (Action::Decompose, _) => display.decomposed,
            (Action::Symbols, _) => display.symbols,
            (Action::Trails, _) => display.look.trails > 0,
            (Action::Activity, _) => display.look.shading == Shading::Activity,
            (Action::Studio, _) => display.shows(Tab::Fractal),
            (Action::Looks, _) => display.shows(Tab::Look),
            (Action::Census, _) => display.shows(Tab::Objects),
            (Action::TieSpeed, _) => display.ties_speed,
            (Action::Grid, _) => display.grid,
            (Action::Minimap, _) => display.minimap,
            (Action::Sidebar, _) => display.sidebar,
            (Action::Use(tool), _) => pen.tool == tool,
            (Action::Slice, Scene::Volume(volume)) => volume.shows_slice,
            (_, Scene::Board(board)) => board.is_on(action),
            _ => false,
        }
    }

    /// Whether the action has anything to work on.
    pub fn can(&self, action: Action) -> bool {
        let (status, is_offered) = match &self.scene {
            Scene::Board(board) => (&board.playing.readout.status, board.can(action)),
            Scene::Volume(volume) => (&volume.playing.readout.status, volume.can(action)),
            Scene::Game(_) => return false,
        };
        is_offered
            && match action {
                Action::Undo => status.can_undo,
                Action::Redo => status.can_redo,
                Action::StepBack => status.generation > status.first_generation,
                Action::Reset => status.generation > status.last_edited,
                _ => true,
            }
    }

    /// The speed and the step of the board that is on show.
    pub fn pace(&self) -> (Speed, u64) {
        let Launcher { speed, step, .. } = self.workspace.launcher;
        self.scene.readout().map_or((speed, step), |readout| (readout.speed, readout.step))
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.workspace.launcher.speed = speed;
        self.scene.control(Control::Speed(speed));
    }

    /// Applies the scenario's own speed, if any. The user's speed stays in the launcher for the next board.
    fn apply_scenario_speed(&mut self) {
        if let Some(own) = self.scene.readout().and_then(|readout| readout.own_speed) {
            self.scene.control(Control::Speed(own));
        }
    }

    pub fn set_step(&mut self, generations: u64) {
        self.workspace.launcher.step = generations;
        self.scene.readout_mut().into_iter().for_each(|readout| readout.step = generations);
        self.scene.control(Control::StepSize(generations));
    }

    /// Opens an export dialog, with the most likely crop and subject preselected.
    fn begin_export(&mut self, action: Action) {
        let exports = &mut self.workspace.exports;
        let board = if let Scene::Board(board) = &self.scene { Some(board) } else { None };
        let has_selection = board.is_some_and(|board| board.editor.selection.is_some());
        let is_fractal = board.is_some_and(|board| board.recipe.is_some());
        let shows_all = |board: &BoardScene| {
            board.life().is_some_and(|life| board.camera.view.cells().holds(life))
        };
        exports.crop = match board {
            _ if has_selection => Crop::Selection,
            Some(board) if is_fractal && shows_all(board) => Crop::Whole,
            _ => Crop::View,
        };
        exports.subject = match board {
            Some(board) if !board.shots.is_empty() => Subject::Shots,
            Some(board) if is_fractal || board.white.is_some() => Subject::Dive,
            _ => Subject::Run,
        };
        exports.is_live |= board.is_some_and(|board| board.white.is_some());
        self.workspace.dialog = self.scene.readout().map(|readout| match action {
            Action::ExportFilm => Dialog::Film(readout.rest_of_run()),
            _ => Dialog::Picture,
        });
    }

    /// The engine's description, for the status bar.
    pub fn engine(&self) -> String {
        let Some(Readout { status, .. }) = self.scene.readout() else { return String::new() };
        let is_cpu = status.engine_kind == EngineKind::Cpu;
        match self.workspace.launcher.adapters.reason_not_to_step().filter(|_| is_cpu) {
            Some(reason) => format!("{reason}, so {}", status.engine),
            None => status.engine.clone(),
        }
    }

    pub fn set_engine(&mut self, kind: EngineKind) {
        self.workspace.launcher.engine = kind;
        self.scene.control(Control::ChangeEngine(kind));
    }

    /// Drops a lost device. The window goes on to draw on the device that `adapters` has open, if any.
    pub fn change_device(&mut self, adapters: AdapterChoice, loss: &Fault) {
        self.workspace.launcher.adapters = adapters;
        let launcher = self.workspace.launcher.clone();
        self.scenes().for_each(|scene| scene.change_device(&launcher));
        let loss = worded(&loss.message);
        self.workspace.say(Ok(format!("Your work is safe, and the CPU has taken over: {loss}")));
    }

    /// Suspends or resumes the boards, which do no work while nobody can see them.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
    pub fn rest(&mut self, is_unseen: bool) {
        self.is_resting = is_unseen;
        self.scenes().for_each(|scene| scene.control(Control::Rest(is_unseen)));
    }

    fn scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        [&mut self.scene].into_iter().chain(&mut self.waiting)
    }

    /// The scene in `slot`, whether shown or not.
    fn scene_in(&mut self, slot: SceneSlot) -> Option<&mut Scene> {
        self.scenes().find(|scene| scene.slot() == slot)
    }
}

/// A random seed.
pub fn random() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), web_time::SystemTime::now())
}
