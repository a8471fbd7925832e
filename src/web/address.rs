//! Takes a link out of the address bar once the page no longer shows what that link opened.

use super::page;
use crate::host::Instant;
use crate::viewer::state::{Scene, Viewer};

/// Identifies what is shown. It changes with each edit, step or move of the user's, but not as a board runs.
#[derive(PartialEq)]
enum Shown {
    Board { opened: Instant, last_change: u64 },
    Game(Option<String>),
}

#[derive(Default)]
pub struct AddressBar(State);

#[derive(Default)]
enum State {
    #[default]
    Blank,
    /// The link is being opened, in place of this scene.
    Opening(Shown),
    /// The link describes this scene.
    Naming(Shown),
}

impl Shown {
    fn of(viewer: &Viewer) -> Self {
        let readout = match &viewer.scene {
            Scene::Board(board) => &board.playing.readout,
            Scene::Volume(volume) => &volume.playing.readout,
            Scene::Game(scene) => return Self::Game(scene.game.record().ok()),
        };
        Self::Board { opened: readout.opened, last_change: readout.last_change }
    }

    fn is_same_scene(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Board { opened, .. }, Self::Board { opened: other, .. }) => opened == other,
            _ => self == other,
        }
    }
}

impl AddressBar {
    /// Called just before the link in the address bar is followed.
    pub fn begin_opening(&mut self, viewer: &Viewer) {
        self.0 = State::Opening(Shown::of(viewer));
    }

    /// Called while no link is waiting to be followed.
    pub fn update(&mut self, viewer: &Viewer) {
        let is_stale = match &self.0 {
            State::Blank => return,
            State::Opening(_) if viewer.files.is_opening() || viewer.files.has_pending_action() => {
                return;
            }
            // A link that the user declined is cleared, and a damaged one stays to be corrected.
            State::Opening(before) => {
                let has_failed =
                    viewer.workspace.message.as_ref().is_some_and(|said| said.text.is_err());
                before.is_same_scene(&Shown::of(viewer)) && !has_failed
            }
            State::Naming(named) => *named != Shown::of(viewer),
        };
        if is_stale {
            page::clear_link();
        }
        self.0 = if is_stale { State::Blank } else { State::Naming(Shown::of(viewer)) };
    }
}
