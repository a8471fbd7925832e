//! What a census has to know of a world: how a few cells go on, and which ways of turning them
//! make no difference.

use rustc_hash::FxHashMap;

use super::Cell;
use crate::engine::step_population;
use crate::host::yield_now;
use crate::model::logic::CENTRE;
use crate::model::{Neighbourhood, Point, Side, Space, Surroundings, World};

/// No cycle is followed through more cells than this, over all of its phases.
const MOST_CELLS: usize = 1 << 22;

/// Where a step to the right and a step down are taken to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Turn([Point; 2]);

impl Turn {
    pub fn apply(self, cell: Point) -> Point {
        self.0[0].times(cell.x) + self.0[1].times(cell.y)
    }
}

pub struct Physics {
    pub world: World,
    /// The cells of the 3×3 that count, the centre among them, each with its bit in an arrangement.
    pub places: Vec<(Point, u16)>,
    /// At even and odd generations, whether the centre of each arrangement lives.
    lives: [[bool; 512]; 2],
    pub symmetries: Vec<Turn>,
}

/// Cells that come back.
pub struct Cycle {
    /// Each in reading order. Their number is the least period.
    pub phases: Vec<Vec<Cell>>,
    pub shift: Point,
    /// That of the first phase.
    pub generation: u64,
}

impl Physics {
    /// For a two-state rule on the 3×3.
    pub fn of(world: World) -> Self {
        let offsets = world.rule.neighbourhood().offsets().chain([Point::ORIGIN]);
        let places: Vec<(Point, u16)> = offsets
            .filter_map(|offset| Some((offset, 1 << Neighbourhood::place(offset)?)))
            .collect();
        let counted: u16 = places.iter().map(|place| place.1).sum();
        let rule = world.rule.as_written();
        let lives = [0, 1].map(|generation| {
            std::array::from_fn(|arrangement| {
                let arrangement = arrangement as u16 & counted;
                let states = std::array::from_fn(|place| (arrangement >> place & 1) as u8);
                let alive = (arrangement & !(1 << CENTRE)).count_ones();
                rule(&Surroundings { states, alive, generation }) > 0
            })
        });
        let mut physics = Self { world, places, lives, symmetries: Vec::new() };
        let steps: Vec<Point> = match world.rule.neighbourhood() {
            Neighbourhood::Hexagonal => Neighbourhood::Hexagonal.offsets().collect(),
            _ => [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| Point::new(x, y)).into(),
        };
        let turns =
            steps.iter().flat_map(|&right| steps.iter().map(move |&down| Turn([right, down])));
        physics.symmetries = turns.filter(|&turn| physics.is_symmetry(turn)).collect();
        physics
    }

    fn is_symmetry(&self, turn: Turn) -> bool {
        let Turn([right, down]) = turn;
        let image = |&(offset, bit): &(Point, u16)| {
            Some((bit, self.places.iter().find(|place| place.0 == turn.apply(offset))?.1))
        };
        let Some(images) = self.places.iter().map(image).collect::<Option<Vec<(u16, u16)>>>()
        else {
            return false;
        };
        let is_alike = |arrangement: u16| {
            let turned =
                images.iter().filter(|(bit, _)| arrangement & bit != 0).map(|image| image.1);
            let turned = turned.fold(0, |all, bit| all | bit);
            (0..2).all(|generation| {
                self.lives(generation, arrangement) == self.lives(generation, turned)
            })
        };
        (right.x * down.y - right.y * down.x).abs() == 1 && (0..512).all(is_alike)
    }

    pub fn lives(&self, generation: u64, arrangement: u16) -> bool {
        self.lives[generation as usize % 2][usize::from(arrangement)]
    }

    /// The generations after which the rule itself repeats.
    pub fn beat(&self) -> u64 {
        1 + u64::from(self.world.rule.alternates())
    }

    /// The cells of the next generation, in reading order.
    pub fn step(&self, space: Space, generation: u64, cells: &[Cell]) -> Vec<Cell> {
        let cells: FxHashMap<_, _> = cells.iter().copied().collect();
        super::in_reading_order(step_population(World { space, ..self.world }, generation, &cells))
    }

    /// If some cells, alone in `space`, come back within the `longest` period.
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
            let is_free =
                space.axes().into_iter().zip([shift.x, shift.y]).all(|(axis, moved)| {
                    moved == 0 || [axis.low(), axis.high()] == [Side::Open; 2]
                });
            let moved = cells.iter().map(|&(cell, colour)| (cell + shift, colour));
            if is_free && period % self.beat() == 0 && moved.eq(next.iter().copied()) {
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
