//! The edits that a user can make, each worked out as the planes of the cells that it changes.

use crate::engine::Simulation;
use crate::model::{Colour, Orientation, Pattern, Point, Rect};
use crate::source::Soup;
use crate::{Error, Result, words};

const LARGEST_FILL: u128 = 1 << 30;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Those of the cells that are on the board.
    Paint(Vec<Point>, Colour),
    Clear(Rect),
    /// White gives three independent planes, and any other colour cells of that colour.
    Fill {
        region: Rect,
        colour: Colour,
        seed: u64,
    },
    /// Lifts a region's cells, and superposes them with their top-left at `to`.
    Move {
        region: Rect,
        orientation: Orientation,
        to: Point,
    },
    Paste(Pattern),
    /// Clears a region, and pastes cells that may reach beyond it.
    Replace(Rect, Pattern),
}

impl Edit {
    /// This reads only the tiles that the edit touches.
    pub fn flips(self, simulation: &mut Simulation) -> Result<Pattern> {
        let space = simulation.world().space;
        let (lifted, added) = match self {
            Self::Paint(cells, colour) => {
                let on_board = cells.into_iter().filter(|&cell| space.check_holds(cell).is_ok());
                let brush: Pattern = on_board.map(|cell| (cell, Colour::WHITE)).collect();
                let before = simulation.cells_near(&brush)?;
                let flip = |(cell, _): (Point, Colour)| (cell, before.get(cell) ^ colour);
                return Ok(brush.cells().map(flip).collect());
            }
            Self::Clear(region) => return simulation.cells_in(region),
            Self::Fill { region, colour, seed } => {
                return Ok(simulation.cells_in(region)?.differences(&soup(region, colour, seed)?));
            }
            Self::Move { region, orientation, to } => {
                let lifted = simulation.cells_in(region)?;
                let (turned, _) = orientation
                    .apply(lifted.clone().shifted(Point::ORIGIN - region.corner()), region.size());
                (lifted, turned.shifted(to))
            }
            Self::Paste(cells) => (Pattern::default(), cells),
            Self::Replace(region, cells) => (simulation.cells_in(region)?, cells),
        };
        if let Some(bounds) = added.bounds() {
            space.check_holds(bounds.corner()).and(space.check_holds(bounds.last()))?;
        }
        let mut touched = lifted.clone();
        touched.superpose(&added);
        let before = simulation.cells_near(&touched)?;
        let mut after = before.differences(&lifted);
        after.superpose(&added);
        Ok(before.differences(&after))
    }
}

fn soup(region: Rect, colour: Colour, seed: u64) -> Result<Pattern> {
    if region.size().area() > LARGEST_FILL {
        let limit = words::grouped(LARGEST_FILL);
        return Err(Error::Limit(format!(
            "{} cells are over the limit of {limit} for a fill",
            region.size()
        )));
    }
    let planes = Soup { seed, ..Soup::default() }.fill(region)?;
    Ok(if colour == Colour::WHITE { planes } else { planes.recoloured(Colour::RED, colour) })
}
