//! Shows a board as it plays, in a window or a terminal. Nothing here decides anything about Life.
//!
//! A [`session`] holds the board and its history. A [`player`] runs it in the background, paced by a [`playback`], so
//! input and drawing never wait for an engine. The [`state`] is all that the user has chosen; the [`panels`] and the
//! [`terminal`] only show the state and turn input into actions.

// Each module imports only from those below it.
#[cfg(not(target_family = "wasm"))]
pub mod frame_times;

#[cfg(not(target_family = "wasm"))]
pub mod terminal;
#[cfg(not(target_family = "wasm"))]
pub mod window;

pub mod app;

mod canvas;

mod panels;

/// Keys and menus (`actions`), the gallery, the studio, the tour, files, and links to share.
pub mod state;

mod player;

mod playback;

mod flat;
mod follower;
mod volume;

mod messages;

/// Edits, undo (`timeline`), and the comparison of two engines (`partner`).
mod session;
mod speed;

pub mod wording;

#[cfg(target_family = "wasm")]
pub use panels::fingers;
pub use state::{GameScene, Launcher, Scene, Start};
