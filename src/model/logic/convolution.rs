//! A weighted sum over a neighbourhood of any shape, at a cost that for a polygon does not depend on its size.
//!
//! Along a line, the sum of a run of cells is the difference of two prefix sums. In the same way, a square's sum is
//! four entries of a table that has been summed both across and down. This file does that for any shape.
//!
//! Summing the table along a *step* `d` is undone by taking differences along `d`. So the weighted sum is
//! unchanged if the cells are summed along some steps, and the weights are differenced along the same steps.
//! Differencing leaves a weight of 0 wherever the shape is the same one step further on. A step along each direction
//! of a polygon's sides therefore leaves only a few weights, near its corners. Those are the *taps*:
//!
//! ```text
//!   weights        differenced across    and then down
//!   . . . .           .  .  .  .          +1  .  . -1
//!   . 1 1 1          -1  .  . +1           .  .  .  .
//!   . 1 1 1          -1  .  . +1           .  .  .  .
//!   . 1 1 1          -1  .  . +1          -1  .  . +1
//! ```
//!
//! A disc has no straight sides, so its taps lie along its rim, and their number goes with the range.
//!
//! Sums may overflow, since their differences are still right. Nor does it matter where a prefix sum starts,
//! as long as that is [`Convolution::margin`] cells away from the cells that are stepped.

use std::ops::RangeInclusive;

use glam::IVec2;

/// The sums at which a cell is alive next.
pub type Runs = Vec<RangeInclusive<i32>>;

/// Mirrors `Tap` in `wide/sum.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Tap {
    pub x: i32,
    pub y: i32,
    pub weight: i32,
}

pub struct Convolution {
    pub states: u16,
    /// What a cell in each state adds to the table.
    pub state_weights: Vec<u8>,
    /// The steps along which the table is summed. Each leads right along a row, or to a later row.
    pub steps: Vec<IVec2>,
    /// One list; or on a triangular grid, one for the cells whose `x + y` is even and one for the others.
    pub taps: Vec<Vec<Tap>>,
    /// The least and the greatest sum that a cell can have.
    pub sums: RangeInclusive<i32>,
    /// For an even generation and an odd one, those of the sums that give a birth, and those that let state 1 survive.
    pub lives: [[Runs; 2]; 2],
}

const ACROSS: IVec2 = IVec2::X;
const DOWN: IVec2 = IVec2::Y;
const DIAGONAL: IVec2 = IVec2::new(1, 1);
const OTHER_DIAGONAL: IVec2 = IVec2::new(-1, 1);

/// The sets of steps that are tried. The last two suit a checkerboard, and weights that fall away evenly.
const CHOICES: [&[IVec2]; 9] = [
    &[],
    &[DOWN],
    &[ACROSS, DOWN],
    &[DIAGONAL, OTHER_DIAGONAL],
    &[ACROSS, DOWN, DIAGONAL],
    &[ACROSS, DIAGONAL, OTHER_DIAGONAL],
    &[ACROSS, DOWN, DIAGONAL, OTHER_DIAGONAL],
    &[IVec2::new(2, 0), IVec2::new(0, 2)],
    &[ACROSS, ACROSS, DOWN, DOWN],
];

/// Summing the table along one step takes about as long as this many taps.
const TAPS_A_STEP: usize = 4;

impl Convolution {
    /// Chooses the steps that make these lists of weights cheapest, and returns them with the taps.
    pub fn factored(weights: &[Vec<Tap>]) -> (Vec<IVec2>, Vec<Vec<Tap>>) {
        let factor = |steps: &[IVec2]| {
            let taps = |list: &Vec<Tap>| steps.iter().fold(list.clone(), differenced);
            (steps.to_vec(), weights.iter().map(taps).collect::<Vec<Vec<Tap>>>())
        };
        let cost = |(steps, taps): &(Vec<IVec2>, Vec<Vec<Tap>>)| cost(steps, taps);
        CHOICES.into_iter().map(factor).min_by_key(cost).unwrap_or_default()
    }

    /// The work for one cell, in taps.
    pub fn cost(&self) -> usize {
        cost(&self.steps, &self.taps)
    }

    /// The work of making one entry of the table, in taps.
    pub fn table_cost(&self) -> usize {
        cost(&self.steps, &[])
    }

    /// How far the table must extend around the cells that are stepped.
    pub fn margin(&self) -> u32 {
        let far = self.taps.iter().flatten().map(|tap| tap.x.abs().max(tap.y.abs())).max();
        far.unwrap_or(0) as u32
    }
}

fn cost(steps: &[IVec2], taps: &[Vec<Tap>]) -> usize {
    TAPS_A_STEP * (steps.len() + 1) + taps.iter().map(Vec::len).sum::<usize>()
}

/// Each weight, less the one a `step` further on. Both lists are in reading order, so they are merged.
fn differenced(weights: Vec<Tap>, step: &IVec2) -> Vec<Tap> {
    let moved = |tap: &Tap| Tap { x: tap.x - step.x, y: tap.y - step.y, weight: -tap.weight };
    let mut moved = weights.iter().map(moved).peekable();
    let mut merged = Vec::new();
    for &tap in &weights {
        while let Some(earlier) = moved.next_if(|other| (other.y, other.x) < (tap.y, tap.x)) {
            merged.push(earlier);
        }
        let same = moved.next_if(|other| (other.y, other.x) == (tap.y, tap.x));
        let weight = tap.weight + same.map_or(0, |other| other.weight);
        merged.extend((weight != 0).then_some(Tap { weight, ..tap }));
    }
    merged
}
