//! The engines that step a board, and the choice between them.

mod auto;
mod backend;
mod circuit;
mod coverage;
pub mod cpu;
#[cfg(test)]
mod family_tests;
pub mod gpu;
pub mod hashlife;
pub mod kernel_check;
mod kind;
mod lattice;
mod loaded;
mod lookup;
mod prefetch;
mod program;
mod reference;
mod run;
#[cfg(test)]
mod soak;
mod support;
#[cfg(test)]
mod tests;
mod thread_count;
mod tiles;
pub mod volume;

use async_trait::async_trait;
pub use auto::Outlook;
pub use backend::{Backend, Runnable};
pub use circuit::full_adder;
pub use coverage::Coverage;
pub use kind::EngineKind;
pub use lattice::Lattice;
pub use reference::step_population;
pub use run::{Run, advanced, generation_after};

use crate::fault::{Cause, Fault, Result};
use crate::model::{Board, Pattern, Point, Rect, StateCounts, World};
use crate::words;

/// A board being stepped. Every method but `advance` answers for the last whole generation.
///
/// No method blocks: until a GPU has answered, the future is pending.
#[async_trait(?Send)]
pub trait Engine<L: Lattice = Board>: Send {
    fn generation(&self) -> u64;

    /// Does a few milliseconds of work towards the future generation `goal`. That may be many generations or part of
    /// one, so callers loop, and can draw or stop between calls.
    async fn advance(&mut self, goal: u64) -> Result<()>;

    /// XORs `flips` into the board, plane by plane. Every cell of `flips` must be on the board.
    async fn flip(&mut self, flips: &Pattern) -> Result<()>;

    async fn census(&mut self) -> Result<L::Census>;

    /// The keys of the tiles that may hold life and have cells `within` a region, in reading order.
    /// All engines cut a world alike.
    async fn live_tiles(&mut self, within: Rect) -> Result<Vec<Point>>;

    /// The cells of some tiles, so that a board can be saved or compared a part at a time.
    async fn cells(&mut self, tiles: &[Point]) -> Result<Pattern>;

    /// How many cells of a flat board are in each state but 0.
    async fn states(&mut self, world: World) -> Result<StateCounts> {
        let mut counts = StateCounts::none(world.layout());
        for tiles in self.live_tiles(world.space.extent()).await?.chunks(256) {
            counts += self.cells(tiles).await?.states();
        }
        Ok(counts)
    }

    /// A copy of the whole board, in whichever form is quickest to make.
    async fn snapshot(&mut self, world: L::World) -> Result<L>;

    /// About how much memory the board would take, with every live tile laid out.
    async fn bytes(&mut self) -> Result<f64>;

    /// A quick test, for an engine in which [`Self::bytes`] is slow. False means nothing.
    fn is_surely_over(&mut self, _bytes: f64) -> bool {
        false
    }

    /// What the display needs in order to draw the board.
    async fn image(&mut self, request: &L::ImageRequest) -> Result<L::Image>;
}

/// The fault for life that would pass the limit for coordinates after `generation`.
fn out_of_range(generation: u64) -> Fault {
    let generation = words::grouped(generation);
    Fault::new(
        Cause::OutOfRange,
        format!("after generation {generation}, {}", Rect::beyond_limit()),
    )
}
