//! The three planes, the eight states that they make, and the two laws that mix them.

use std::fmt;
use std::iter::zip;
use std::ops::{BitAnd, BitOr, BitXor};
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::{BitPlanes, State};
use crate::fault::Result;
use crate::{Error, parse};

/// One of the three one-bit pictures whose superposition is the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Plane {
    /// Bit 0 of a state.
    Red,
    /// Bit 1 of a state.
    Green,
    /// Bit 2 of a state.
    Blue,
}

impl Plane {
    /// The planes in the order of their bits.
    pub const ALL: [Self; 3] = [Self::Red, Self::Green, Self::Blue];

    /// The colour of a cell that is alive in this plane alone.
    pub fn colour(self) -> Colour {
        Colour(1 << self as u8)
    }
}

impl FromStr for Plane {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        Ok(parse::choose(text, "a plane", &Self::ALL, |plane| plane.colour().name())?)
    }
}

/// The set of planes in which a cell is alive. `|` superposes two colours, and `^` compares them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Colour(u8);

#[expect(missing_docs, reason = "each is the colour that it names")]
impl Colour {
    pub const EMPTY: Self = Self(0);
    pub const RED: Self = Self(1);
    pub const GREEN: Self = Self(2);
    pub const YELLOW: Self = Self(3);
    pub const BLUE: Self = Self(4);
    pub const MAGENTA: Self = Self(5);
    pub const CYAN: Self = Self(6);
    pub const WHITE: Self = Self(7);
}

impl Colour {
    pub(crate) const LIVE: [Self; 7] =
        [Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The colour `red + 2 * green + 4 * blue`.
    ///
    /// # Panics
    ///
    /// If `state` is over 7. `Colour::try_from(State(state))` gives an error instead.
    pub const fn from_state(state: u8) -> Self {
        assert!(state < 8, "a colour's state is from 0 to 7");
        Self(state)
    }

    /// The colour of the cell at bit `bit` of the planes' words, which must not hold a state over 7.
    pub(crate) fn in_words(words: BitPlanes<u64>, bit: u32) -> Self {
        Self::from_state(State::in_words(words, bit).0)
    }

    /// A word for each plane, with this colour at the bits of `mask`.
    pub(crate) fn words(self, mask: u64) -> BitPlanes<u64> {
        State::from(self).words(mask)
    }

    /// The bits that are set in the word of any of this colour's planes.
    pub(crate) fn alive_in(self, words: BitPlanes<u64>) -> u64 {
        zip(self.words(u64::MAX), words).fold(0, |alive, (ours, word)| alive | ours & word)
    }

    /// `red + 2 * green + 4 * blue`.
    pub fn state(self) -> u8 {
        self.0
    }

    /// Whether the cell is alive in `plane`.
    pub fn has(self, plane: Plane) -> bool {
        (self & plane.colour()).is_alive()
    }

    /// Whether the cell is alive in any plane.
    pub fn is_alive(self) -> bool {
        self != Self::EMPTY
    }

    pub(crate) fn name(self) -> &'static str {
        ["empty", "red", "green", "yellow", "blue", "magenta", "cyan", "white"][self.0 as usize]
    }

    /// The letter that stands for this colour in print.
    pub(crate) fn symbol(self) -> char {
        b".RGYBMCW"[self.0 as usize] as char
    }
}

macro_rules! plane_by_plane {
    ($($name:ident $method:ident),+) => {$(
        impl $name for Colour {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )+};
}
plane_by_plane!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl fmt::Debug for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Colour {
    type Err = Error;

    /// Reads the name of one of the seven live colours, or its state.
    fn from_str(text: &str) -> crate::Result<Self> {
        if let Ok(state @ 1..=7) = text.trim().parse() {
            return Ok(Self(state));
        }
        Ok(parse::choose(text, "a colour", &Self::LIVE, Self::name)?)
    }
}

/// How the planes act on one another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColourLaw {
    /// Each plane follows the rule alone.
    #[default]
    Superposition,
    /// The rule counts live cells of any colour, and a newborn takes after most of its parents.
    Majority,
}

impl ColourLaw {
    pub(crate) const ALL: [Self; 2] = [Self::Superposition, Self::Majority];

    pub(crate) fn name(self) -> &'static str {
        ["superposition", "majority"][self as usize]
    }

    /// The sets of planes that evolve independently of one another.
    pub(crate) fn parts(self) -> Vec<Colour> {
        match self {
            Self::Superposition => Plane::ALL.map(Plane::colour).into(),
            Self::Majority => vec![Colour::WHITE],
        }
    }
}

impl fmt::Display for ColourLaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for ColourLaw {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        Ok(parse::choose(text, "a colour law", &Self::ALL, Self::name)?)
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
