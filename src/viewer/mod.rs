//! Shows a board as it plays, in a window or a terminal. Nothing here decides anything about Life.
//!
//! A [`session`] holds the board and its history. It lives on a [`player`]'s thread, paced by a
//! [`playback`], so input and drawing never wait for an engine. The [`state`] is all that the user
//! has chosen; the [`panels`] and the [`terminal`] only show it and turn input into its actions.

// Each module imports only from those below it.
pub mod frame_times;

pub mod terminal;
pub mod window;

mod app;

mod canvas;

mod panels;

mod state;

mod player;

mod playback;

mod flat;
mod volume;

mod messages;

mod session;
mod speed;

pub use state::{GameScene, Launcher, Scene, Start};
