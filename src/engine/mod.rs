//! The engines that step a board, and the choice between them.

mod auto;
mod choice;
mod circuit;
mod coverage;
pub mod cpu;
pub mod gpu;
mod hashlife;
mod loaded;
mod reference;
mod simulation;
#[cfg(test)]
mod soak;
#[cfg(test)]
mod tests;
mod tiles;
mod vetting;
pub mod volume;

pub use auto::Outlook;
pub use choice::{EngineKind, Engines};
pub use circuit::add3;
pub use coverage::Coverage;
pub use simulation::{Simulation, generation_after};
pub use volume::gpu::packed_brick;
pub use volume::{VolumeBaseline, VolumeSimulation};

use crate::model::{Census, Pattern, Point, Quadtree, Rect, Space, View};
use crate::{Error, Result, words};

/// Why an engine has not gone on. Its board is as it was.
#[derive(Debug)]
pub enum Halt {
    /// Life would pass the limit for coordinates, as it would on any engine.
    OutOfRange,
    /// Another engine might do better.
    Fault(Error),
}

impl From<Error> for Halt {
    fn from(fault: Error) -> Self {
        Self::Fault(fault)
    }
}

impl Halt {
    /// For the user, whose board is at `generation`.
    fn at(self, generation: u64) -> Error {
        match self {
            Self::OutOfRange => Error::Limit(format!(
                "after generation {}, {}",
                words::grouped(generation),
                Rect::beyond_limit()
            )),
            Self::Fault(fault) => fault,
        }
    }
}

/// A board being stepped. Every method but `advance` speaks of the last whole generation.
pub trait Engine: Send {
    fn generation(&self) -> u64;

    /// Does a moment's work towards generation `goal`, which is in the future. That may be many
    /// generations or a part of one, so callers loop, and can draw or stop between calls.
    fn advance(&mut self, goal: u64) -> Result<(), Halt>;

    /// Changes each plane of each cell that is alive in `flips`, all of which are on the board.
    fn flip(&mut self, flips: &Pattern) -> Result<()>;

    fn census(&mut self) -> Result<Census>;

    /// The keys of the tiles that hold life and have cells `within` a region, in reading order.
    /// All engines cut a world alike.
    fn live_tiles(&mut self, within: Rect) -> Result<Vec<Point>>;

    /// About how many tiles hold life.
    fn tile_count(&mut self) -> Result<f64> {
        Ok(self.live_tiles(Space::INFINITE.extent())?.len() as f64)
    }

    /// The cells of some tiles, so that a board can be saved or compared a part at a time.
    fn cells(&mut self, tiles: &[Point]) -> Result<Pattern>;

    /// All the cells as a tree, from an engine that keeps them so.
    fn tree(&mut self) -> Result<Option<Quadtree>> {
        Ok(None)
    }

    fn coverage(&mut self, view: &View) -> Result<Coverage>;
}
