//! A cell's state, the layout that says what its bits mean, and counts of each state.
//!
//! A cell is stored as a few bits, one in each *bit-plane*. The engines and [`Pattern`](super::Pattern)
//! carry those bits as a [`Colour`], whatever they mean. A world's [`Layout`] gives the meaning.

use std::fmt;
use std::ops::{AddAssign, Index};

use serde::{Serialize, Serializer};

use super::{Colour, ColourLaw};
use crate::fault::{Fault, Result};
use crate::words;

/// How many bit-planes are stored. Every layout fits in them, and leaves those that it does not need empty.
pub const BIT_PLANES: usize = 3;

/// The same cells in each bit-plane, lowest bit first. Amounts of red, green and blue light are a plain `[T; 3]`.
pub type BitPlanes<T> = [T; BIT_PLANES];

pub fn each_bit_plane<T>(make: impl FnMut(usize) -> T) -> BitPlanes<T> {
    std::array::from_fn(make)
}

/// A cell's state, numbered as in Golly. State 0 is empty. Under a two-state rule a cell's state is
/// its colour: `red + 2 * green + 4 * blue`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State(pub u8);

impl From<Colour> for State {
    fn from(colour: Colour) -> Self {
        Self(colour.state())
    }
}

impl TryFrom<State> for Colour {
    type Error = crate::Error;

    /// It is an error for the state to be over 7.
    fn try_from(state: State) -> crate::Result<Self> {
        Ok(Layout::default().pack(state)?)
    }
}

impl fmt::Display for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "state {}", self.0)
    }
}

/// How many bit-planes a cell has, and what they mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Three bit-planes, which are the red, green and blue planes of a two-state rule under this law.
    Planes(ColourLaw),
    /// The binary digits of one state, under a rule that has this many states.
    States(u16),
}

impl Default for Layout {
    fn default() -> Self {
        Self::Planes(ColourLaw::default())
    }
}

impl Layout {
    /// How many states a cell can be in, with the empty one.
    pub fn states(self) -> u16 {
        match self {
            Self::Planes(_) => 8,
            Self::States(states) => states,
        }
    }

    /// How many bits a cell needs.
    pub fn bit_planes(self) -> usize {
        u32::from(self.states()).next_power_of_two().ilog2() as usize
    }

    /// The colour law. A rule of several states has none.
    pub fn law(self) -> Option<ColourLaw> {
        if let Self::Planes(law) = self { Some(law) } else { None }
    }

    /// Whether the bit-planes are colours, which can be shown, saved and mixed one by one.
    pub(crate) fn has_colours(self) -> bool {
        self.law().is_some()
    }

    /// Whether the bit-planes act on one another, and so are stepped together.
    pub(crate) fn is_coupled(self) -> bool {
        self != Self::Planes(ColourLaw::Superposition)
    }

    /// The bits of a state, unless there is no such state.
    pub(crate) fn pack(self, state: State) -> Result<Colour> {
        let highest = self.states().min(1 << BIT_PLANES) - 1;
        if u16::from(state.0) > highest {
            return Err(Fault::input(format!(
                "there is no {state}; the states are 0 to {highest}"
            )));
        }
        Ok(Colour::from_state(state.0))
    }

    /// Every value that a live cell can have.
    #[cfg(any(test, feature = "window"))]
    pub(crate) fn live_cells(self) -> &'static [Colour] {
        &Colour::LIVE[..usize::from(self.states()) - 1]
    }

    /// A live cell that is given no colour or state: white, or state 1.
    pub(crate) fn plain_cell(self) -> Colour {
        if self.has_colours() { Colour::WHITE } else { Colour::from_state(1) }
    }

    /// `red`, or `state 1`.
    #[cfg(feature = "window")]
    pub(crate) fn name_of(self, cell: Colour) -> String {
        if self.has_colours() { cell.to_string() } else { State::from(cell).to_string() }
    }

    /// `R`, or `1`.
    #[cfg(feature = "window")]
    pub(crate) fn symbol_of(self, cell: Colour) -> String {
        if self.has_colours() { cell.symbol().into() } else { cell.state().to_string() }
    }
}

/// How many cells are in each state. Index it by a [`State`]. Empty cells are not counted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StateCounts(Vec<u128>);

impl StateCounts {
    /// Each state from 1 up, with its count. A state that the world has is listed even if no cell is in it.
    pub fn iter(&self) -> impl Iterator<Item = (State, u128)> {
        (1..=u8::MAX).map(State).zip(self.0.iter().copied())
    }

    /// How many cells are not empty.
    pub fn total(&self) -> u128 {
        self.0.iter().sum()
    }

    /// Zeros for the states of a layout.
    pub(crate) fn none(layout: Layout) -> Self {
        Self(vec![0; usize::from(layout.states()) - 1])
    }

    /// Counts `copies` copies of 64 cells, which are given as a word of each bit-plane.
    pub(crate) fn add_words(&mut self, words: BitPlanes<u64>, copies: u128) {
        for cell in Colour::LIVE {
            self.add(cell.into(), copies * u128::from(cell.found_in(words).count_ones()));
        }
    }

    /// The highest state that any cell is in.
    pub(crate) fn highest(&self) -> State {
        self.iter().filter(|&(_, cells)| cells > 0).last().map_or(State(0), |(state, _)| state)
    }

    fn add(&mut self, State(state): State, cells: u128) {
        if cells > 0 {
            self.0.resize(self.0.len().max(state.into()), 0);
            self.0[usize::from(state) - 1] += cells;
        }
    }
}

impl Index<State> for StateCounts {
    type Output = u128;

    fn index(&self, State(state): State) -> &u128 {
        self.0.get(usize::from(state).wrapping_sub(1)).unwrap_or(&0)
    }
}

impl AddAssign for StateCounts {
    fn add_assign(&mut self, other: Self) {
        other.iter().for_each(|(state, cells)| self.add(state, cells));
    }
}

impl fmt::Display for StateCounts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.iter().map(|(state, cells)| format!("{state}: {}", words::grouped(cells)));
        let each = each.collect::<Vec<String>>().join(", ");
        write!(out, "{} ({each})", words::grouped(self.total()))
    }
}

impl Serialize for StateCounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(State(state), cells)| (state, cells)))
    }
}

#[test]
fn a_layout_has_the_fewest_bit_planes_that_hold_its_states() {
    let planes = [3, 4, 5, 8, 9, 256].map(|states| Layout::States(states).bit_planes());
    assert_eq!((planes, Layout::default().bit_planes()), ([2, 2, 3, 3, 4, 8], 3));
    assert!(Layout::States(3).pack(State(2)).is_ok() && Layout::States(3).pack(State(3)).is_err());
    assert!(Colour::try_from(State(8)).is_err());
}
