//! What Golly would do differently with a board that Life+ has saved.

use super::grid::{nearest_grid, read_grid};
use crate::model::{ColourLaw, Rect, Side, World};

/// The longest side of a bounded grid in Golly.
const LONGEST_SIDE: u64 = 2_000_000_000;

/// The parts of a world that Golly has no notation for, or is too small for, in words.
pub fn lacks(World { law, space, .. }: World) -> Vec<&'static str> {
    let reflects = space.sides().contains(&Side::Reflect);
    let is_mixed = read_grid(&nearest_grid(space)).unwrap_or_default().sides() != space.sides();
    let is_vast =
        space.axes().iter().any(|axis| axis.low() != Side::Open && axis.size() > LONGEST_SIDE);
    let parts = [
        (law == ColourLaw::Majority, "the majority law"),
        (reflects, "reflecting sides"),
        (is_mixed && !reflects, "this mix of sides"),
        (is_vast && !is_mixed, "boards over 2,000,000,000 cells across"),
    ];
    parts.into_iter().filter(|(is_lacked, _)| *is_lacked).map(|(_, part)| part).collect()
}

/// Whether Golly can read these cells from RLE or Life 1.06, where it takes positions and lengths to be 32 bits.
pub fn can_place(cells: Rect) -> bool {
    let ends = [cells.corner(), cells.last()].map(|cell| [cell.x, cell.y]);
    ends.as_flattened().iter().all(|&end| i32::try_from(end).is_ok())
        && i32::try_from(cells.width.max(cells.height)).is_ok()
}
