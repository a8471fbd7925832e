//! What each family of rules has to provide.

use std::fmt::Display;

use super::Neighbourhood;
use crate::model::logic::{Logic, Tap};
use crate::model::{Appearance, Point};

/// The error says why the text is not a rule that can be run.
pub type Parsed<T> = std::result::Result<T, String>;

/// A rule that has been read, with its canonical notation.
pub type Recognised = (String, Box<dyn Family>);

pub fn recognised(rule: impl Family + Display + 'static) -> Recognised {
    (rule.to_string(), Box::new(rule))
}

/// A cell and its neighbours, as a rule sees them.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    /// The 3×3 in reading order. Under a two-state rule each is 0 or 1.
    pub states: [u8; 9],
    /// The sum over the neighbourhood of each place's [weight](Family::weights) times that of its state.
    pub sum: i32,
    pub generation: u64,
}

pub trait Family: Send + Sync {
    fn states(&self) -> u16;

    fn neighbourhood(&self) -> Neighbourhood;

    /// The places that a cell looks at, with their weights, in reading order. There is one list; or on a
    /// triangular grid, one for the cells whose `x + y` is even and one for the others.
    fn weights(&self) -> Vec<Vec<Tap>> {
        let tap = |offset: Point| Tap { x: offset.x as i32, y: offset.y as i32, weight: 1 };
        vec![self.neighbourhood().offsets().map(tap).collect()]
    }

    fn state_weight(&self, state: u8) -> u8 {
        (state == 1).into()
    }

    /// The centre's next state, by the rule as it is written.
    fn next(&self, around: &Surroundings) -> u8;

    /// Compiles for one plane, or for all bit-planes if there are more than two states.
    fn compile(&self) -> Logic;

    /// Whether turning or reflecting a pattern is sure to turn or reflect its future.
    fn is_isotropic(&self) -> bool;

    /// Whether odd and even generations are stepped differently.
    fn alternates(&self) -> bool {
        false
    }

    fn is_generations(&self) -> bool {
        false
    }

    /// Whether a cell's neighbourhood depends on the parity of its `x + y`.
    fn is_triangular(&self) -> bool {
        false
    }

    fn takes_twisted_boards(&self) -> bool {
        true
    }

    /// If there are over two states, the four that a soup's live cells are in, with equal chances.
    fn soup_states(&self) -> [u8; 4] {
        [1; 4]
    }

    /// The colours, names and icons of its states.
    fn appearance(&self) -> Appearance {
        Appearance::usual(self.states())
    }
}

/// Checks the number of states that a rule declares.
pub fn check_states(states: u64) -> Parsed<u16> {
    match states {
        2..=256 => Ok(states as u16),
        0 | 1 => Err("a rule has at least 2 states".into()),
        _ => Err(format!("it has {states} states, and the limit is 256")),
    }
}
