//! The pattern in hand: one that is being pasted, and follows the pointer until it is put down.

use std::sync::Arc;

use crate::engine::advanced;
use crate::fault::{Fault, Result};
use crate::host::at_once;
use crate::model::{Orientation, Pattern, Point, Rect, Size, State, World};
use crate::study::ships::rewound;
use crate::viewer::session::Edit;
use crate::viewer::state::random;
use crate::viewer::state::workspace::Pasting;

const MOST_BLOCKS: usize = 1 << 10;
const MOST_PHASES: i64 = 1000;

#[derive(Clone)]
pub struct Floating {
    /// The top-left corner of their bounds is at (0, 0).
    pub cells: Pattern,
    pub size: Size,
    /// Where that corner is, from the cell that the pattern is held at. It moves as a ship is stepped.
    corner: Point,
    /// How many generations the pattern has been stepped, less those that it has been wound back.
    pub phase: i64,
    /// Tells these cells from any others that have been in hand.
    pub id: u64,
    /// The previous generation if it is known, and how far the corner has moved since.
    earlier: Option<(Arc<Floating>, Point)>,
}

impl Floating {
    /// Holds some cells by their middle.
    pub fn new(cells: Pattern) -> Option<Self> {
        let bounds = cells.bounds()?;
        let (cells, size) = (cells.shifted(Point::ORIGIN - bounds.corner()), bounds.size());
        Some(Self {
            cells,
            size,
            corner: size.centred().corner(),
            phase: 0,
            id: random(),
            earlier: None,
        })
    }

    pub fn stepped(&self, world: World) -> Result<Self> {
        self.check_can_step(1)?;
        let next =
            at_once(advanced(self.cells.clone(), world, self.phase.rem_euclid(2) as u64, 1))?;
        let next = self
            .changed_to(next, 1)
            .ok_or_else(|| Fault::input("the pattern dies out in the next generation"))?;
        Ok(Self { earlier: Some((self.clone().into(), next.corner - self.corner)), ..next })
    }

    /// Before its first phase, only what repeats can be wound back.
    pub fn wound_back(&self, world: World) -> Result<Self> {
        if let Some((earlier, moved)) = &self.earlier {
            return Ok(Self { corner: self.corner - *moved, ..Self::clone(earlier) });
        }
        self.check_can_step(-1)?;
        let before = at_once(rewound(&self.cells, world, self.phase % 2 != 0))?;
        Ok(self.changed_to(before, -1).unwrap_or_else(|| self.clone()))
    }

    fn check_can_step(&self, generations: i64) -> Result<()> {
        match self.cells.blocks().len() <= MOST_BLOCKS
            && (self.phase + generations).abs() <= MOST_PHASES
        {
            true => Ok(()),
            false => Err(Fault::limit("put the pattern down to step it any further")),
        }
    }

    /// `cells` are placed as this pattern's are.
    fn changed_to(&self, cells: Pattern, generations: i64) -> Option<Self> {
        let corner = self.corner + cells.bounds()?.corner();
        Some(Self { corner, phase: self.phase + generations, ..Self::new(cells)? })
    }

    pub fn nudged(self, by: Point) -> Self {
        Self { corner: self.corner + by, ..self }
    }

    pub fn recoloured(&self, colour: State) -> Self {
        Self { cells: self.cells.painted(colour), id: random(), earlier: None, ..*self }
    }

    /// Turns or flips the pattern about its middle.
    pub fn oriented(self, orientation: Orientation) -> Self {
        let middle = self.corner - self.size.centred().corner();
        let (cells, size) = orientation.apply(self.cells, self.size);
        Self {
            cells,
            size,
            corner: middle + size.centred().corner(),
            id: random(),
            earlier: None,
            ..self
        }
    }

    /// Where the pattern goes if it is held at a cell. It is kept within the board's `room`, if it fits.
    pub fn region_at(&self, held_at: Point, room: Rect) -> Rect {
        self.size
            .centred()
            .shifted(held_at + self.corner - self.size.centred().corner())
            .nudged_into(room)
    }

    /// Fails if a board cannot take the pattern.
    pub fn check_fits(&self, World { rule, space, .. }: World) -> Result<()> {
        if !space.reachable().holds(self.region_at(Point::ORIGIN, space.reachable())) {
            return Err(Fault::input(format!(
                "the pattern in hand is {}, and does not fit on this board ({space}); change its size under World",
                self.size
            )));
        }
        rule.check_state(self.cells.states().highest()).map(drop)
    }

    /// The edit that puts the pattern down.
    pub fn put_in(&self, region: Rect, pasting: Pasting) -> Edit {
        let cells = self.cells.clone().shifted(region.corner());
        match pasting {
            Pasting::Or => Edit::Paste(cells),
            Pasting::Xor => Edit::Flip(cells),
            Pasting::Copy => Edit::Replace(region, cells),
        }
    }
}
