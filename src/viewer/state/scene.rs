//! What is on show. Each kind of scene owns its state, its player and its jobs.

use std::ops::ControlFlow;

use super::actions::Action;
use super::board::BoardScene;
use super::game::GameScene;
use super::playing::Readout;
use super::volume::VolumeScene;
use super::workspace::{Launcher, Workspace};
use crate::engine::Backend;
use crate::fault::Result;
use crate::source::{Opened, Setup};
use crate::viewer::messages::Control;
use crate::viewer::playback::StartOptions;

pub enum Scene {
    Board(Box<BoardScene>),
    Volume(Box<VolumeScene>),
    Game(Box<GameScene>),
}

impl Launcher {
    /// Starts a scene. A scenario plays at once, and pauses at its run length if `stops` is set.
    pub async fn scene(&self, opened: Opened, backend: Backend, stops: bool) -> Result<Scene> {
        self.resumed_scene(opened, None, backend, stops).await
    }

    /// A `checkpoint` is a later board of the same run, which saves stepping that far.
    pub(super) async fn resumed_scene(
        &self,
        opened: Opened,
        checkpoint: Option<Opened>,
        backend: Backend,
        stops: bool,
    ) -> Result<Scene> {
        let volume = match opened {
            Opened::Flat(setup) if setup.shows_history => {
                setup
                    .history(&backend, setup.run_length, |_, _| Ok(ControlFlow::Continue(())))
                    .await?
            }
            Opened::Flat(mut setup) => {
                obey_script(&mut setup);
                let checkpoint = checkpoint.map(Opened::into_flat).transpose()?;
                let options =
                    StartOptions { stops, checkpoint: checkpoint.map(|later| later.board) };
                return Ok(Scene::Board(
                    BoardScene::new(*setup, backend, self, options).await?.into(),
                ));
            }
            Opened::Volume(setup) => *setup,
        };
        let checkpoint = checkpoint.map(Opened::into_volume).transpose()?;
        let options = StartOptions { stops, checkpoint: checkpoint.map(|later| later.board) };
        Ok(Scene::Volume(VolumeScene::new(volume, backend, self, options).await?.into()))
    }
}

/// Applies what a LifeViewer script says about time, unless a scenario or a link has said otherwise.
fn obey_script(setup: &mut Setup) {
    let script = setup.notes.presentation();
    if setup.run_length == 0 {
        setup.run_length = script.stop.unwrap_or(0).saturating_sub(setup.board.generation);
        setup.opens_at = setup.opens_at.or(script.first);
        setup.opens_running.get_or_insert(script.starts || setup.is_endless);
    }
    setup.speed = setup.speed.or(script.generations_a_second.map(|rate| rate.round() as u64));
}

impl Scene {
    /// A game has no readout.
    pub fn readout(&self) -> Option<&Readout> {
        match self {
            Self::Board(board) => Some(&board.playing.readout),
            Self::Volume(volume) => Some(&volume.playing.readout),
            Self::Game(_) => None,
        }
    }

    pub(super) fn readout_mut(&mut self) -> Option<&mut Readout> {
        match self {
            Self::Board(board) => Some(&mut board.playing.readout),
            Self::Volume(volume) => Some(&mut volume.playing.readout),
            Self::Game(_) => None,
        }
    }

    pub fn is_game(&self) -> bool {
        matches!(self, Self::Game(_))
    }

    pub fn title(&self) -> &str {
        self.readout().map_or("The game", |readout| &readout.title)
    }

    /// Stops all work for a scene that has gone out of sight.
    pub(super) fn hide(&mut self) {
        self.control(Control::Rest(true));
        if let Self::Board(board) = self {
            board.hide();
        }
    }

    pub fn is_unsaved(&self) -> bool {
        match self {
            Self::Game(game) => game.is_unsaved(),
            _ => self.readout().is_some_and(Readout::has_unsaved_edits),
        }
    }

    /// For a scene that has opened with work that is in no file.
    pub(super) fn mark_unsaved(&mut self) {
        self.control(Control::MarkUnsaved);
        self.readout_mut().into_iter().for_each(|readout| readout.last_edit = readout.sent);
    }

    pub fn control(&mut self, control: Control) {
        match self {
            Self::Board(board) => board.playing.control(control),
            Self::Volume(volume) => volume.playing.control(control),
            Self::Game(_) => {}
        }
    }

    /// Handles an action, and returns false if the viewer is still to handle it.
    pub(super) fn act(&mut self, action: Action, workspace: &mut Workspace) -> bool {
        match self {
            Self::Board(board) => board.act(action, workspace),
            Self::Volume(volume) => volume.act(action, workspace),
            Self::Game(game) => game.act(action, workspace),
        }
    }

    pub(super) fn refresh(&mut self, workspace: &mut Workspace) {
        match self {
            Self::Board(board) => board.refresh(workspace),
            Self::Volume(volume) => volume.refresh(workspace),
            Self::Game(game) => game.refresh(workspace),
        }
    }

    /// Requests whatever the current view needs, if that has changed.
    pub fn request_work(&mut self, workspace: &mut Workspace) {
        match self {
            Self::Board(board) => {
                board.request_studies(workspace);
                board.request_frames(workspace);
            }
            Self::Volume(volume) => volume.request_frames(workspace),
            Self::Game(game) => game.request_move(workspace),
        }
    }

    /// Switches to the CPU for stepping and to the launcher's device for drawing, and drops the old device's frames.
    pub(super) fn change_device(&mut self, launcher: &Launcher) {
        self.control(Control::ChangeDevice(launcher.adapters.clone()));
        match self {
            Self::Board(board) => board.forget_frames(),
            Self::Volume(volume) => {
                volume.model = None;
                volume.has_requested = false;
            }
            Self::Game(_) => {}
        }
    }
}
