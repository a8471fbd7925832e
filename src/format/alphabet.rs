//! The characters in which rows of cells are drawn.

use super::fields::Row;
use crate::model::Colour;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    /// A number of empty cells. Word processors turn three dots into one character.
    Dots(i64),
    /// A live cell with no colour of its own.
    Plain,
    Coloured(Colour),
}

fn symbol(c: char) -> Option<Symbol> {
    match c.to_ascii_uppercase() {
        '.' => Some(Symbol::Dots(1)),
        '…' => Some(Symbol::Dots(3)),
        'O' | '*' | 'X' => Some(Symbol::Plain),
        letter => {
            Colour::LIVE.into_iter().find(|colour| colour.symbol() == letter).map(Symbol::Coloured)
        }
    }
}

pub fn is_cell(c: char) -> bool {
    symbol(c).is_some()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alphabet {
    #[default]
    Letters,
    /// David Bell's dblife, in which a count may come before a `.` or an `O`.
    Counted,
    /// One character for an empty cell, and any of some others for a live one.
    Marks { empty: char, live: &'static str },
}

impl Alphabet {
    pub const HASHES: Self = Self::Marks { empty: '.', live: "#" };
    pub const DASHES_AND_HASHES: Self = Self::Marks { empty: '-', live: "#" };
    pub const DASHES: Self = Self::Marks { empty: '-', live: "XxOo*" };
    pub const ONES: Self = Self::Marks { empty: '.', live: "1" };

    pub fn symbol(self, c: char) -> Option<Symbol> {
        match self {
            Self::Marks { empty, .. } if c == empty => Some(Symbol::Dots(1)),
            Self::Marks { live, .. } => live.contains(c).then_some(Symbol::Plain),
            _ => symbol(c),
        }
    }

    /// Whether a line has only this alphabet's cells, and separators.
    pub fn matches_line(self, line: &str) -> bool {
        match self {
            Self::Counted => line.split_inclusive(['.', 'O', 'o']).all(|run| {
                let count = run.strip_suffix(['.', 'O', 'o']);
                count.is_some_and(|count| {
                    !count.starts_with('0') && count.chars().all(|c| c.is_ascii_digit())
                })
            }),
            _ => Row::new(line).fields().flat_map(str::chars).all(|c| self.symbol(c).is_some()),
        }
    }

    /// Whether every line matches, and at least one has a plain live cell.
    pub fn matches_rows<'a>(self, mut lines: impl Iterator<Item = &'a str> + Clone) -> bool {
        lines.clone().all(|line| self.matches_line(line))
            && lines.any(|line| line.contains(|c| self.symbol(c) == Some(Symbol::Plain)))
    }
}
