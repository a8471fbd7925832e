//! What each family of rules has to provide.

use std::fmt::Display;

use super::Neighbourhood;
use crate::model::Palette;
use crate::model::logic::Logic;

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
    /// How many cells of the neighbourhood are not in state 0. The centre is not one of them.
    pub alive: u32,
    pub generation: u64,
}

pub trait Family: Send + Sync {
    fn states(&self) -> u8;

    fn neighbourhood(&self) -> Neighbourhood;

    /// The centre's next state, by the rule as it is written.
    fn next(&self, around: &Surroundings) -> u8;

    /// Compiles for one plane, or for all three bit-planes if there are more than two states.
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

    /// The rule's own colours for its states, if it has any.
    fn palette(&self) -> Option<Palette> {
        None
    }
}

/// Checks the number of states that a rule declares.
pub fn check_states(states: u64) -> Parsed<u8> {
    match states {
        2..=8 => Ok(states as u8),
        0 | 1 => Err("a rule has at least 2 states".into()),
        _ => Err(format!("it has {states} states, and the limit is 8, since a cell is three bits")),
    }
}
