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
use crate::source::Opened;
use crate::viewer::messages::Control;
use crate::viewer::playback::StartOptions;

pub enum Scene {
    Board(Box<BoardScene>),
    Volume(Box<VolumeScene>),
    Game(Box<GameScene>),
}

/// A viewer has room for one scene in each of these, and shows one of the two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SceneSlot {
    Simulator,
    Game,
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
            Opened::Flat(setup) => {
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

    pub fn slot(&self) -> SceneSlot {
        if let Self::Game(_) = self { SceneSlot::Game } else { SceneSlot::Simulator }
    }

    pub fn is_unsaved(&self) -> bool {
        match self {
            Self::Game(game) => game.is_unsaved(),
            _ => self.readout().is_some_and(Readout::has_unsaved_edits),
        }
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
            Self::Board(board) => board.request_frames(workspace),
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
