//! What a viewer shows and how it answers its user, with no window or terminal involved.

mod actions;
mod board;
mod desk;
mod files;
mod gallery;
mod game;
mod jobs;
mod playing;
mod purpose;
mod recovery;
mod scene;
#[cfg(test)]
pub mod tests;
mod volume;

pub use actions::{Action, MENUS, Tool};
pub use board::{BoardScene, Floating, Hint, WorldChange};
pub use desk::{Desk, Dialog, Launcher, Message, Pen};
pub use files::DestructiveAction;
pub use gallery::{Card, THUMBNAIL};
pub use game::GameScene;
pub use jobs::Care;
pub use playing::Readout;
pub use purpose::Purpose;
pub use scene::{Scene, Seat};
pub use volume::VolumeScene;

use self::files::Files;
use self::gallery::Gallery;
use super::messages::Control;
use super::speed::Speed;
use crate::engine::EngineKind;

pub struct Viewer {
    pub scene: Scene,
    /// The game while a board or a volume is on show, and the other way round.
    waiting: Option<Scene>,
    pub desk: Desk,
    pub files: Files,
    pub gallery: Gallery,
}

impl Viewer {
    pub fn new(scene: Scene, launcher: Launcher) -> Self {
        Self {
            scene,
            waiting: None,
            desk: Desk::new(launcher),
            files: Files::new(),
            gallery: Gallery::default(),
        }
    }

    /// Puts another scene on show, in place of the one of its kind.
    pub fn show(&mut self, scene: Scene) {
        let mut old = std::mem::replace(&mut self.scene, scene);
        if old.seat() != self.scene.seat() {
            old.control(Control::Pause);
            let Some(older) = self.waiting.replace(old) else { return };
            old = older;
        }
        if let (Scene::Board(old), Scene::Board(new)) = (&mut old, &mut self.scene) {
            new.editor.floating = old.editor.floating.take();
            new.hint.is_on = old.hint.is_on;
            new.hint.generations = old.hint.generations;
        }
        // Its player may be in the middle of a save.
        self.desk.jobs.spawn("Closing", Care::TidyUp, move |_| {
            drop(old);
            Ok(())
        });
    }

    /// Takes in the news from players and from jobs.
    pub fn refresh(&mut self) {
        for scene in [&mut self.scene].into_iter().chain(&mut self.waiting) {
            scene.refresh(&mut self.desk);
        }
        self.gallery.refresh(&mut self.desk);
        self.refresh_files();
    }

    pub fn act(&mut self, action: Action) {
        if self.scene.act(action, &mut self.desk) {
            return;
        }
        let speed = self.desk.launcher.speed;
        match action {
            Action::RunOrPause => self.scene.control(Control::RunOrPause),
            Action::Step => self.scene.control(Control::Step(1)),
            Action::Leap => self.scene.control(Control::Step(speed.rate().into())),
            Action::StepBack => self.scene.control(Control::StepBack),
            Action::Reset => self.scene.control(Control::Reset),
            Action::Undo => self.scene.control(Control::Undo),
            Action::Redo => self.scene.control(Control::Redo),
            Action::Faster => self.set_speed(speed.changed(1)),
            Action::Slower => self.set_speed(speed.changed(-1)),
            Action::Sidebar => self.desk.display.sidebar ^= true,
            Action::Use(tool) => self.desk.pen.tool = tool,
            Action::Ink(ink) => self.desk.pen = Pen { tool: Tool::Draw, ink },
            Action::Game => match self.waiting.take() {
                Some(other) => self.show(other),
                None if self.scene.seat() == Seat::Game => self.open("empty".into()),
                None => self.show(Scene::Game(Box::default())),
            },
            Action::Gallery => self.gallery.open(&mut self.desk),
            Action::New => match &self.scene {
                Scene::Game(scene) => {
                    let next = scene.game.again(scene.game.seed.wrapping_add(1));
                    self.attempt(DestructiveAction::Game(next.into()));
                }
                _ => self.open("empty".into()),
            },
            Action::Open => self.choose_file(Purpose::Open),
            Action::Save => self.choose_file(files::saving(&self.scene)),
            Action::ExportPicture => self.choose_file(Purpose::Picture),
            Action::ExportFilm => {
                self.desk.dialog = self.scene.readout().map(Readout::rest_of_run).map(Dialog::Film)
            }
            Action::Help => self.desk.dialog = Some(Dialog::Help),
            Action::Quit => self.attempt(DestructiveAction::Quit),
            // The rest belong to another kind of scene.
            _ => {}
        }
    }

    /// Whether the action is a switch that is on.
    pub fn is_on(&self, action: Action) -> bool {
        let Desk { display, pen, .. } = self.desk;
        match (action, &self.scene) {
            (Action::Decompose, _) => display.decomposed,
            (Action::Symbols, _) => display.symbols,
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

    pub fn set_speed(&mut self, speed: Speed) {
        self.desk.launcher.speed = speed;
        self.scene.control(Control::Speed(speed));
    }

    pub fn set_engine(&mut self, kind: EngineKind) {
        self.desk.launcher.engine = kind;
        self.scene.control(Control::ChangeEngine(kind));
    }

    fn scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        [&mut self.scene].into_iter().chain(&mut self.waiting)
    }

    /// Whether or not it is on show.
    fn scene_in(&mut self, seat: Seat) -> Option<&mut Scene> {
        self.scenes().find(|scene| scene.seat() == seat)
    }
}
