//! Shows a board as it plays, in a window or a terminal. Nothing here decides anything about Life.
//!
//! The simulation runs on a thread of its own, so input and drawing never wait for an engine.

mod canvas;
pub mod frame_times;
mod panels;
mod playback;
mod player;
mod state;
pub mod terminal;
#[cfg(test)]
mod tests;
pub mod window;

use crate::engine::Simulation;
use crate::model::Rect;

/// What a viewer is given to show.
pub struct Show {
    pub simulation: Simulation,
    pub title: String,
    /// The engine and its adapter, in words.
    pub engine: String,
    /// The cells to open on, if not the board or its life.
    pub view: Option<Rect>,
    pub running: bool,
    /// A generation at which to pause, once.
    pub pause_at: Option<u64>,
}
