//! The two armies, the squares, and the notation for a move.

use std::fmt;
use std::str::FromStr;

use crate::fault::{Fault, Result};

/// As cells, white tokens are state 7 and black ones state 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Army {
    White,
    Black,
}

impl Army {
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    /// The army whose turn it is after this many moves.
    pub fn to_move(moves: usize) -> Self {
        Self::BOTH[moves % 2]
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    pub fn title(self) -> &'static str {
        ["White", "Black"][self as usize]
    }
}

impl fmt::Display for Army {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["white", "black"][*self as usize])
    }
}

/// The file (column) and rank (row) count from 0 at a1, the bottom-left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub file: u8,
    pub rank: u8,
}

impl Square {
    pub fn file_letter(file: u8) -> char {
        char::from(b'a' + file)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (letter, digits) = text.split_at_checked(1)?;
        let letter = letter.as_bytes()[0].to_ascii_lowercase();
        let rank = digits.parse::<u8>().ok()?.checked_sub(1)?;
        (letter.is_ascii_lowercase() && !digits.starts_with('+'))
            .then(|| Self { file: letter - b'a', rank })
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", Self::file_letter(self.file), self.rank + 1)
    }
}

/// Written `+c3`, `-d4` or `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The mover's own token.
    Add(Square),
    /// Either army's token.
    Remove(Square),
    Pass,
}

impl Turn {
    #[cfg(feature = "window")]
    pub fn square(self) -> Option<Square> {
        match self {
            Self::Add(square) | Self::Remove(square) => Some(square),
            Self::Pass => None,
        }
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&match self {
            Self::Add(square) => format!("+{square}"),
            Self::Remove(square) => format!("-{square}"),
            Self::Pass => "pass".into(),
        })
    }
}

impl FromStr for Turn {
    type Err = Fault;

    /// Word processors turn a hyphen into a minus sign or a dash.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let square = |rest: &str| Square::parse(rest.trim_start());
        let added = text.strip_prefix('+').and_then(square).map(Self::Add);
        let removed = text.strip_prefix(['-', '−', '–']).and_then(square).map(Self::Remove);
        let passed = text.eq_ignore_ascii_case("pass").then_some(Self::Pass);
        let advice = "write +c3 to add, -d4 to remove, or pass";
        let malformed = || Fault::input(format!("`{text}` is not a move; {advice}"));
        added.or(removed).or(passed).ok_or_else(malformed)
    }
}
