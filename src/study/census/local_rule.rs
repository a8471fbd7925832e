//! A rule as a census needs it: a lookup table, its symmetries, and a way to step a few cells.

use rustc_hash::FxHashMap;

use super::Cell;
use crate::engine::step_population;
use crate::host::yield_now;
use crate::model::{Colour, Neighbourhood, Point, Rect, Side, Space, Surroundings, World};

/// No cycle is followed through more cells than this, over all of its phases.
const MOST_CELLS: usize = 1 << 22;

const SMALL_BOX: u128 = 1024;

/// A rotation or reflection of the grid, given as the images of a step to the right and a step down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LinearMap([Point; 2]);

impl LinearMap {
    pub fn apply(self, cell: Point) -> Point {
        self.0[0].times(cell.x) + self.0[1].times(cell.y)
    }
}

pub struct LocalRule {
    pub world: World,
    /// The offsets of the neighbours and the centre, each with its bit in an *arrangement*: a 3×3 as nine bits.
    pub places: Vec<(Point, u16)>,
    /// At even and odd generations, whether the centre of each arrangement lives.
    lives: [[bool; 512]; 2],
    pub symmetries: Vec<LinearMap>,
}

/// The phases of some cells that repeat, perhaps displaced.
pub struct Cycle {
    /// Each phase is in reading order. The number of phases is the least period.
    pub phases: Vec<Vec<Cell>>,
    pub shift: Point,
    /// The generation of the first phase.
    pub generation: u64,
}

impl LocalRule {
    /// For a two-state rule on the 3×3.
    pub fn of(world: World) -> Self {
        let offsets = world.rule.neighbourhood().offsets().chain([Point::ORIGIN]);
        let places: Vec<(Point, u16)> = offsets
            .filter_map(|offset| Some((offset, 1 << Neighbourhood::place(offset)?)))
            .collect();
        let counted: u16 = places.iter().map(|place| place.1).sum();
        let next_state = world.rule.as_written();
        let lives = [0, 1].map(|generation| {
            std::array::from_fn(|arrangement| {
                let arrangement = arrangement as u16 & counted;
                let states = std::array::from_fn(|place| (arrangement >> place & 1) as u8);
                next_state(&Surroundings { states, generation, ..Surroundings::default() }) > 0
            })
        });
        let mut rule = Self { world, places, lives, symmetries: Vec::new() };
        let steps: Vec<Point> = match world.rule.neighbourhood() {
            Neighbourhood::Hexagonal => Neighbourhood::Hexagonal.offsets().collect(),
            _ => [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| Point::new(x, y)).into(),
        };
        let maps =
            steps.iter().flat_map(|&right| steps.iter().map(move |&down| LinearMap([right, down])));
        rule.symmetries = maps.filter(|&map| rule.is_symmetry(map)).collect();
        rule
    }

    fn is_symmetry(&self, map: LinearMap) -> bool {
        let LinearMap([right, down]) = map;
        let image = |&(offset, bit): &(Point, u16)| {
            Some((bit, self.places.iter().find(|place| place.0 == map.apply(offset))?.1))
        };
        let images: Option<Vec<(u16, u16)>> = self.places.iter().map(image).collect();
        let Some(images) = images else { return false };
        let is_alike = |arrangement: u16| {
            let turned =
                images.iter().filter(|(bit, _)| arrangement & bit != 0).map(|image| image.1);
            let turned = turned.fold(0, |all, bit| all | bit);
            self.lives
                .iter()
                .all(|lives| lives[usize::from(arrangement)] == lives[usize::from(turned)])
        };
        (right.x * down.y - right.y * down.x).abs() == 1 && (0..512).all(is_alike)
    }

    pub fn lives(&self, generation: u64, arrangement: u16) -> bool {
        self.lives[generation as usize % 2][usize::from(arrangement)]
    }

    /// The generations after which the rule itself repeats.
    pub fn period(&self) -> u64 {
        self.world.rule.period()
    }

    /// The cells of the next generation, in reading order.
    pub fn step(&self, space: Space, generation: u64, cells: &[Cell]) -> Vec<Cell> {
        if let Some(next) = self.step_small(space, generation, cells) {
            return next;
        }
        let cells: FxHashMap<_, _> =
            cells.iter().map(|&(cell, colour)| (cell, colour.into())).collect();
        let next = step_population(World { space, ..self.world }, generation, &cells);
        super::in_reading_order(
            next.into_iter().map(|(cell, state)| (cell, Colour::from_state(state.0))),
        )
    }

    /// [`Self::step`] by the table, for the usual case: cells of one colour, in a small box, in open space.
    fn step_small(&self, space: Space, generation: u64, cells: &[Cell]) -> Option<Vec<Cell>> {
        let colour = cells.first()?.1;
        let area = Rect::around(cells.iter().map(|cell| cell.0))?.grown(1);
        let is_small = area.size().area() <= SMALL_BOX;
        if space != Space::INFINITE || !is_small || cells.iter().any(|cell| cell.1 != colour) {
            return None;
        }
        let mut arrangements = vec![0; area.size().area() as usize];
        for &(cell, _) in cells {
            for &(offset, bit) in &self.places {
                let Point { x, y } = cell - offset - area.corner();
                arrangements[y as usize * area.width as usize + x as usize] |= bit;
            }
        }
        let next = area.points().zip(arrangements).filter(|cell| self.lives(generation, cell.1));
        Some(next.map(|(cell, _)| (cell, colour)).collect())
    }

    /// The cycle of `cells`, alone in `space`, if they repeat within the `longest` period.
    pub async fn cycle(
        &self,
        space: Space,
        generation: u64,
        cells: &[Cell],
        longest: u64,
    ) -> Option<Cycle> {
        let mut phases = vec![cells.to_vec()];
        let mut kept = 0;
        for period in 1..=longest {
            yield_now().await;
            let next = self.step(space, generation + period - 1, phases.last()?);
            let shift = next.first()?.0 - cells[0].0;
            let is_open = space.axes().map(|axis| [axis.low(), axis.high()] == [Side::Open; 2]);
            let is_free = (shift.x == 0 || is_open[0]) && (shift.y == 0 || is_open[1]);
            let moved = cells.iter().map(|&(cell, colour)| (cell + shift, colour));
            if is_free && period % self.period() == 0 && moved.eq(next.iter().copied()) {
                return Some(Cycle { phases, shift, generation });
            }
            kept += next.len();
            if kept > MOST_CELLS {
                break;
            }
            phases.push(next);
        }
        None
    }
}
