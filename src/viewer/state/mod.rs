//! What a viewer shows and how it answers its user, with no window or terminal involved.

mod actions;
mod autosave;
mod board;
#[cfg(test)]
mod building_tests;
mod chart;
#[cfg(test)]
mod editing_tests;
mod explorer;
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
mod recipes;
#[cfg(not(target_family = "wasm"))]
mod recovery;
#[cfg(not(target_family = "wasm"))]
mod rescue;
mod restoring;
mod scene;
mod search;
mod settings;
mod share;
mod studio;
#[cfg(test)]
mod tab_tests;
mod tabs;
#[cfg(test)]
pub mod tests;
mod tour;
mod volume;
mod workspace;

pub use actions::{Action, Binding, MENUS, Tool};
pub use board::{BoardScene, Floating, Frames, Hint, Inquiry, Line, Section, Visit, WorldChange};
pub use explorer::{Explorer, TILE};
pub use exports::Crop;
pub use files::DestructiveAction;
pub use gallery::{Card, THUMBNAIL};
pub use game::GameScene;
pub use jobs::{Job, OnCancel, Progress};
pub use library::{Entry, Item, Library, PREVIEW};
pub use link::Link;
pub use picture_form::{LATER, PICTURE_PREVIEW, PictureForm};
pub use playing::Readout;
pub use presets::{SAMPLE, fresh_start, trial_soup};
pub use purpose::Purpose;
pub use recipes::{COMMON_OBJECTS, RECIPE, RecipeCard, Recipes};
pub use scene::Scene;
pub use search::{FIND, Searching};
pub use share::Sharing;
pub use studio::{RULES as FRACTAL_RULES, Studio};
pub use tabs::{Placement, TabId};
pub use tour::{Extra, STOPS, Tour, WELCOME};
pub use volume::VolumeScene;
pub use workspace::{Dialog, Launcher, NotesForm, Page, Pasting, Pen, SoupForm, Toast, Workspace};
#[cfg(target_family = "wasm")]
pub use {
    actions::bindings, autosave::Autosave, link::Motion, restoring::Restoring, workspace::Embedding,
};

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
    /// The scene of the current tab.
    pub scene: Scene,
    pub tabs: tabs::Tabs,
    pub workspace: Workspace,
    pub files: Files,
    /// Empty until the gallery is first opened.
    pub gallery: Vec<Card>,
    pub library: Library,
    pub presets: presets::Presets,
    pub searching: Searching,
    pub recipes: Recipes,
    pub explorer: Explorer,
    pub studio: Studio,
    pub tour: Option<Tour>,
    decoding: Option<Job<Option<picture_form::Decoded>>>,
    pub picture_form: Option<PictureForm>,
    /// The job that makes the link which the user has asked for.
    sharing: Option<Job<String>>,
    is_resting: bool,
    #[cfg(not(target_family = "wasm"))]
    recovery: Option<recovery::Recovery>,
}

impl Viewer {
    pub fn new(scene: Scene, launcher: Launcher) -> Self {
        Self {
            scene,
            tabs: tabs::Tabs::new(),
            workspace: Workspace::new(launcher),
            files: Files::new(),
            gallery: Vec::new(),
            library: Library::default(),
            presets: presets::Presets::default(),
            searching: Searching::default(),
            recipes: Recipes::default(),
            explorer: Explorer::default(),
            studio: Studio::default(),
            tour: None,
            decoding: None,
            picture_form: None,
            sharing: None,
            is_resting: false,
            #[cfg(not(target_family = "wasm"))]
            recovery: None,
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
                if !self.ask_about_picture(request, true) && files::is_of_a_file(request) {
                    self.tabs.keep_current();
                }
                self.apply_scenario_speed();
            }
            None if self.scene.is_game() || workspace.kept.settings.welcomed => {}
            None => self.tour = Some(Tour::Offered),
        }
    }

    /// Handles the updates from players and the results of jobs.
    pub fn refresh(&mut self) {
        for scene in [&mut self.scene].into_iter().chain(self.tabs.others()) {
            scene.refresh(&mut self.workspace);
        }
        if let Scene::Board(board) = &self.scene {
            board.limit_to_rule(&mut self.workspace);
        }
        self.library.refresh();
        if let Some(Dialog::Rules) = self.workspace.dialog {
            self.presets.refresh(&mut self.workspace);
        }
        self.searching.refresh();
        if let Some((code, world)) = self.workspace.wants_recipes.take().zip(self.flat_world()) {
            self.recipes.find(&code, world, &mut self.workspace);
            self.workspace.dialog = Some(Dialog::Recipes);
        }
        self.recipes.refresh();
        self.explorer.refresh(&mut self.workspace);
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
        if !self.workspace.offers(action) {
            return;
        }
        // What `why_not` knows of the rest may be a frame behind the keys, so the player is left to judge those.
        if let Some(reason) = self.why_not(action).filter(|_| action.needs_gpu()) {
            return self.workspace.refuse(action, reason);
        }
        if !action.is_for_tabs() && self.scene.act(action, &mut self.workspace) {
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
            Action::Game => {
                let is_leaving = self.scene.is_game();
                match self.tabs.latest(|scene| scene.is_game() != is_leaving) {
                    Some(other) => self.switch_to(other),
                    None if is_leaving => self.open("empty".into()),
                    None => self.show(Scene::Game(Box::default()), Placement::Usual),
                }
            }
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
                    self.attempt(DestructiveAction::Game(next.into(), Placement::Usual));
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
            Action::Share => self.sharing = self.share(self.tabs.current, Sharing::WithOthers),
            Action::NewTab => self
                .open_link(Link { placement: Placement::NewTab, ..Link::to(Request::of("empty")) }),
            Action::DuplicateTab => self.duplicate_tab(),
            Action::CloseTab if self.can(action) => {
                self.attempt(DestructiveAction::CloseTab(self.tabs.current))
            }
            Action::SwitchTab(places) => self.switch_by(places),
            Action::SideBySide if self.part_tabs().is_some() => {}
            Action::SideBySide => {
                self.tab_to_show_beside().into_iter().for_each(|tab| self.show_beside(tab))
            }
            Action::Recipes => self.open_recipes(),
            Action::Explore => self.open_explorer(),
            Action::Menu => self.workspace.dialog = Some(Dialog::Menu(0)),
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
            (Action::Studio, _) => display.shows(Page::Fractal),
            (Action::Looks, _) => display.shows(Page::Look),
            (Action::Census, _) => display.shows(Page::Objects),
            (Action::TieSpeed, _) => display.ties_speed,
            (Action::Grid, _) => display.grid,
            (Action::Minimap, _) => display.minimap,
            (Action::Sidebar, _) => display.sidebar,
            (Action::SideBySide, _) => self.tabs.beside().is_some(),
            (Action::Ghost, _) => display.ghost,
            (Action::Lanes, _) => display.lanes,
            (Action::Periods, _) => display.periods,
            (Action::Labels, _) => display.labels,
            (Action::Use(tool), _) => pen.tool == tool,
            (Action::Slice, Scene::Volume(volume)) => volume.shows_slice,
            (_, Scene::Board(board)) => board.is_on(action),
            _ => false,
        }
    }

    pub fn can(&self, action: Action) -> bool {
        self.why_not(action).is_none()
    }

    /// Why the action would do nothing just now, if that is so.
    pub fn why_not(&self, action: Action) -> Option<&'static str> {
        let unless = |is_so: bool, reason: &'static str| (!is_so).then_some(reason);
        let (status, reason) = match &self.scene {
            _ if action == Action::NewTab => return None,
            _ if action == Action::DuplicateTab => {
                return unless(!self.scene.is_game(), "there is only one game");
            }
            _ if action == Action::SideBySide => {
                return unless(
                    self.tab_to_show_beside().is_some(),
                    "it needs two tabs with flat boards",
                );
            }
            _ if action.is_for_tabs() => {
                return unless(self.tabs.order().len() > 1, "there is only one tab");
            }
            Scene::Board(board) => (&board.playing.readout.status, board.why_not(action)),
            Scene::Volume(volume) => (&volume.playing.readout.status, volume.why_not(action)),
            Scene::Game(_) => return Some("the game is on show"),
        };
        let is_holding =
            matches!(&self.scene, Scene::Board(board) if board.editor.floating.is_some());
        self.workspace.lacks(action).or(reason).or(match action {
            Action::Undo => unless(status.can_undo, "there is nothing to undo"),
            Action::Redo => unless(status.can_redo, "nothing has been undone"),
            Action::StepBack => unless(
                is_holding || status.generation > status.first_generation,
                "this is the first generation",
            ),
            Action::Reset => {
                unless(status.generation > status.last_edited, "the board is as it was last edited")
            }
            _ => None,
        })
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
}

/// A random seed.
pub fn random() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), web_time::SystemTime::now())
}
