//! A player's move: one cell set or emptied between two generations.

use std::fmt;
use std::str::FromStr;

use super::{Point, State};
use crate::Error;
use crate::fault::Fault;

/// A cell's place, as the user writes it.
pub trait Coordinates: Copy {
    fn coordinates(self) -> Vec<i64>;
}

impl Coordinates for Point {
    fn coordinates(self) -> Vec<i64> {
        vec![self.x, self.y]
    }
}

/// A cell that is set at a stated generation. It is written `12:+red@3,-4`, `12:+25@3,-4` or `12:-@3,-4`, and in a volume `12:+red@3,-4,5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move<Cell = Point> {
    /// The move is made when the board is at this generation, before it steps on.
    pub generation: u64,
    /// The cell that is changed.
    pub cell: Cell,
    /// What the cell becomes, whatever it held.
    pub state: State,
}

impl<Cell: Coordinates> fmt::Display for Move<Cell> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let change =
            if self.state.is_empty() { "-".into() } else { format!("+{}", self.state.spelling()) };
        let place: Vec<String> = self.cell.coordinates().iter().map(i64::to_string).collect();
        write!(out, "{}:{change}@{}", self.generation, place.join(","))
    }
}

impl<Cell: FromStr<Err: Into<Fault>>> FromStr for Move<Cell> {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let malformed =
            || Error::input(format!("`{text}` is not a move such as 12:+red@3,-4 or 12:-@3,-4"));
        let (generation, rest) = text.split_once(':').ok_or_else(malformed)?;
        let (change, cell) = rest.split_once('@').ok_or_else(malformed)?;
        let state = match change.trim() {
            "-" => State::EMPTY,
            change => change.strip_prefix('+').ok_or_else(malformed)?.parse()?,
        };
        let generation = crate::parse::generation(generation).map_err(|_| malformed())?;
        Ok(Self { generation, cell: cell.parse().map_err(Into::<Fault>::into)?, state })
    }
}
