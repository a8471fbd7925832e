//! Cuts any board into tiles of 256×256 cells, and decides which of them exist and which need
//! stepping. A bounded board, an infinite one and one wider than any texture are all the same here.

mod directory;
mod engine;
mod equal_planes;
mod glue;
mod grid;
mod panel;
mod tile;

pub use directory::{Directory, Report, TileMap, Timestamp};
pub use engine::{Passes, Stepper, TileEngine};
pub use equal_planes::EqualPlanes;
pub use glue::{GhostWord, Glue, Tap};
pub use grid::{Grid, Job, Part, Piece, deepest_pass, in_reading_order};
pub use panel::{Panel, panel_level};
pub use tile::Tile;

use crate::engine::support::Support;

pub const TILE_SIDE: i64 = 256;

// A view's exposure is computed from the populations of the tiles.
const _: () = assert!(TILE_SIDE == 1 << crate::model::Exposure::SQUARE_LEVEL);

/// The cells around a tile that a kernel loads with it, and so the deepest pass that there can be.
pub const MARGIN: u32 = 16;
const _: () = assert!(MARGIN >= crate::model::logic::Sums::LONGEST_RANGE);

/// A place for one tile in an engine's memory.
pub type Slot = u32;

/// This slot is always empty, and stands in for every tile that does not exist.
pub const NO_TILE: Slot = 0;

/// How far around life tiles are kept, and so how far effects may travel during a plan. No tile with a neighbour beyond
/// it is narrower than this, so only the eight tiles around one can matter. A rule that looks further than
/// this in one generation is stepped in [panels](Panel).
pub const REACH: i64 = TILE_SIDE / 2;

/// What the GPU and CPU engines run.
pub const SUPPORT: Support =
    Support { wide_rules: true, sides: true, alternating_rules: true, volumes: true };
