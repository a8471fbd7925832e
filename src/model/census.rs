//! How many cells are alive, and where.

use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use serde::Serialize;

use super::{Layout, Point, Rect};
use crate::words;

/// The number of live cells in each plane, and in any. For a rule of several states, see
/// [`StateCounts`](crate::StateCounts).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Population {
    /// Cells that are red, yellow, magenta or white.
    pub red: u128,
    /// Cells that are green, yellow, cyan or white.
    pub green: u128,
    /// Cells that are blue, magenta, cyan or white.
    pub blue: u128,
    /// Cells of any colour.
    pub any: u128,
}

impl Population {
    pub(crate) fn from_counts(counts: [u32; 4]) -> Self {
        let [red, green, blue, any] = counts.map(u128::from);
        Self { red, green, blue, any }
    }

    /// Adds the populations of two parts of a board that share no cell.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            red: self.red + other.red,
            green: self.green + other.green,
            blue: self.blue + other.blue,
            any: self.any + other.any,
        }
    }

    /// Whether the cells can be written with no colours.
    pub(crate) fn is_all_white(self) -> bool {
        self.planes() == [self.any; 3]
    }

    /// The cells that are drawn in each of red, green and blue from afar. Under a rule of several states, that is all of them.
    pub(crate) fn drawn(self, layout: Layout) -> [u128; 3] {
        if layout.has_colours() { self.planes() } else { [self.any; 3] }
    }

    pub(crate) fn planes(self) -> [u128; 3] {
        [self.red, self.green, self.blue]
    }
}

impl fmt::Display for Population {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.planes().map(words::grouped);
        write!(out, "{} (red {red}, green {green}, blue {blue})", words::grouped(self.any))
    }
}

/// The population of a board and the box that holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// How many cells are alive.
    pub population: Population,
    /// The least rectangle around the live cells, if there are any.
    pub bounds: Option<Rect>,
}

impl Census {
    pub(crate) fn shifted(self, by: Point) -> Self {
        Self { bounds: self.bounds.map(|bounds| bounds.shifted(by)), ..self }
    }
}

impl Add for Census {
    type Output = Self;

    /// Combines two parts of a board that share no cell.
    fn add(self, other: Self) -> Self {
        Self {
            population: self.population.plus(other.population),
            bounds: self.bounds.into_iter().chain(other.bounds).reduce(Rect::union),
        }
    }
}

impl Sum for Census {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
