//! The engines that step a board, and the choice between them.

mod choice;
mod coverage;
pub mod cpu;
pub mod gpu;
mod reference;
mod simulation;
#[cfg(test)]
mod tests;
mod tiles;

pub use choice::{EngineKind, Engines};
pub use coverage::Coverage;
pub use simulation::Simulation;

use crate::Result;
use crate::model::{Census, Colour, Pattern, Point, View};

/// A board being stepped. Every method but `advance` speaks of the last whole generation.
pub trait Engine: Send {
    fn generation(&self) -> u64;

    /// Does a moment's work towards generation `goal`, which is in the future. That may be many
    /// generations or a part of one, so callers loop, and can draw or stop between calls.
    fn advance(&mut self, goal: u64) -> Result<()>;

    /// Sets a cell that is on the board.
    fn set(&mut self, cell: Point, colour: Colour) -> Result<()>;

    fn census(&mut self) -> Result<Census>;

    /// The keys of the tiles that hold life, in reading order. All engines cut a world alike.
    fn live_tiles(&mut self) -> Result<Vec<Point>>;

    /// The cells of some tiles, so that a board can be saved or compared a part at a time.
    fn cells(&mut self, tiles: &[Point]) -> Result<Pattern>;

    fn coverage(&mut self, view: &View) -> Result<Coverage>;
}
