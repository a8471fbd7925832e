//! A player's move: one cell set or emptied between two generations.

use std::fmt;
use std::str::FromStr;

use super::{Colour, Point};
use crate::{Error, Result};

/// Written `12:+red@3,-4` or `12:-@3,-4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The move is made when the board is at this generation, before it steps on.
    pub generation: u64,
    pub cell: Point,
    /// What the cell becomes, whatever it held.
    pub colour: Colour,
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let change = if self.colour.is_alive() { format!("+{}", self.colour) } else { "-".into() };
        write!(out, "{}:{change}@{},{}", self.generation, self.cell.x, self.cell.y)
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (generation, colour, cell) = split_move(text)?;
        Ok(Self { generation, cell: cell.parse()?, colour })
    }
}

/// A move's generation and colour, and the text of its cell.
pub(super) fn split_move(text: &str) -> Result<(u64, Colour, &str)> {
    let malformed =
        || Error::input(format!("`{text}` is not a move such as 12:+red@3,-4 or 12:-@3,-4"));
    let (generation, rest) = text.split_once(':').ok_or_else(malformed)?;
    let (change, cell) = rest.split_once('@').ok_or_else(malformed)?;
    let colour = match change.trim() {
        "-" => Colour::EMPTY,
        change => change.strip_prefix('+').ok_or_else(malformed)?.parse()?,
    };
    Ok((generation.trim().parse().map_err(|_| malformed())?, colour, cell))
}
