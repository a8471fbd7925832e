//! A cell's state, the layout that says what its bits mean, and counts of each state.
//!
//! A cell is stored as the binary digits of its [`State`], one in each *bit-plane*. A world's [`Layout`] says
//! how many bit-planes there are, and whether they are colours.

use std::fmt;
use std::iter::zip;
use std::ops::{AddAssign, BitXor, Index};
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::{Colour, ColourLaw};
use crate::fault::{Fault, Result};
use crate::words;

/// The most bit-planes that a layout can have.
pub const BIT_PLANES: usize = u8::BITS as usize;

/// The same cells in each bit-plane, lowest bit first. This is for cells in transit. What is stored
/// leaves out the bit-planes that are not in use.
pub type BitPlanes<T> = [T; BIT_PLANES];

pub fn each_bit_plane<T>(make: impl FnMut(usize) -> T) -> BitPlanes<T> {
    std::array::from_fn(make)
}

/// These bit-planes, followed by empty ones.
pub fn padded_planes<T: Copy + Default>(first: &[T]) -> BitPlanes<T> {
    each_bit_plane(|plane| first.get(plane).copied().unwrap_or_default())
}

/// The bits of the cells that are not empty.
pub fn occupied(words: BitPlanes<u64>) -> u64 {
    words.into_iter().fold(0, |any, word| any | word)
}

/// A cell's state, numbered as in Golly. State 0 is empty. Under a two-state rule a cell's state is
/// its colour: `red + 2 * green + 4 * blue`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State(pub u8);

impl State {
    /// The state of an empty cell.
    pub const EMPTY: Self = Self(0);

    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// The state of the cell at bit `bit` of the words.
    pub(crate) fn in_words(words: BitPlanes<u64>, bit: u32) -> Self {
        Self(words.iter().rfold(0, |higher, word| higher << 1 | (word >> bit & 1) as u8))
    }

    /// A word for each bit-plane, with this state at the bits of `mask`.
    pub(crate) fn words(self, mask: u64) -> BitPlanes<u64> {
        each_bit_plane(|plane| if self.0 >> plane & 1 == 1 { mask } else { 0 })
    }

    /// The bits at which the words have this state.
    pub(crate) fn found_in(self, words: BitPlanes<u64>) -> u64 {
        !zip(self.words(u64::MAX), words).fold(0, |unlike, (ours, word)| unlike | ours ^ word)
    }

    /// The colour with the same bits, if the state is under 8.
    pub(crate) fn colour(self) -> Option<Colour> {
        (self.0 < 8).then(|| Colour::from_state(self.0))
    }

    /// The letter of its colour, or else `#`.
    pub(crate) fn symbol(self) -> char {
        self.colour().map_or('#', Colour::symbol)
    }

    /// The name of its colour, or else its number, as `str::parse` reads them.
    pub(crate) fn spelling(self) -> String {
        self.colour().map_or(self.0.to_string(), |colour| colour.to_string())
    }
}

/// The bits in which two states differ.
impl BitXor for State {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl FromStr for State {
    type Err = crate::Error;

    /// Reads a number from 1 to 255, or the name of a colour.
    fn from_str(text: &str) -> crate::Result<Self> {
        match text.trim().parse() {
            Ok(state @ 1..) => Ok(Self(state)),
            _ => text.parse::<Colour>().map(Self::from),
        }
    }
}

impl From<Colour> for State {
    fn from(colour: Colour) -> Self {
        Self(colour.state())
    }
}

impl TryFrom<State> for Colour {
    type Error = crate::Error;

    /// It is an error for the state to be over 7.
    fn try_from(state: State) -> crate::Result<Self> {
        Ok(Self::from_state(Layout::default().check(state)?.0))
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

    /// Whether a state needs more bits than the three of a colour.
    pub(crate) fn is_deep(self) -> bool {
        self.bit_planes() > 3
    }

    /// Fails if there is no such state.
    pub(crate) fn check(self, state: State) -> Result<State> {
        let highest = self.states() - 1;
        if u16::from(state.0) > highest {
            return Err(Fault::input(format!(
                "there is no {state}; the states are 0 to {highest}"
            )));
        }
        Ok(state)
    }

    /// Every state but the empty one.
    pub(crate) fn live_states(self) -> impl DoubleEndedIterator<Item = State> + Clone {
        (1..=(self.states() - 1) as u8).map(State)
    }

    /// A live cell that is given no colour or state: white, or state 1.
    pub(crate) fn plain_cell(self) -> State {
        if self.has_colours() { Colour::WHITE.into() } else { State(1) }
    }

    /// The colour that a state stands for, if the bit-planes are colours.
    pub(crate) fn colour_of(self, state: State) -> Option<Colour> {
        state.colour().filter(|_| self.has_colours())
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
        if words[3..].iter().all(|&word| word == 0) {
            for state in Layout::default().live_states() {
                self.add(state, copies * u128::from(state.found_in(words).count_ones()));
            }
            return;
        }
        for eighth in 0..8 {
            let states = transposed(words.map(|word| word.to_le_bytes()[eighth]));
            states
                .into_iter()
                .filter(|&state| state > 0)
                .for_each(|state| self.add(State(state), copies));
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

/// Exchanges the rows and columns of 8×8 bits.
fn transposed(bytes: [u8; 8]) -> [u8; 8] {
    let mut bits = u64::from_le_bytes(bytes);
    for (distance, moved) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
    {
        let differing = (bits ^ bits >> distance) & moved;
        bits ^= differing ^ differing << distance;
    }
    bits.to_le_bytes()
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
        // A long list leaves out the states that no cell is in.
        let listed = self.iter().filter(|&(_, cells)| cells > 0 || self.0.len() < 8);
        let each = listed.map(|(state, cells)| format!("{state}: {}", words::grouped(cells)));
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
    assert!(
        Layout::States(3).check(State(2)).is_ok() && Layout::States(3).check(State(3)).is_err()
    );
    assert!(Colour::try_from(State(8)).is_err());
}
