//! Long work that keeps files as it goes: the library's `run`, and a search's haul.

mod checkpoint;
mod hauling;
mod in_place;
/// What checkpoints and hauls share: a lock, and saving every so often.
mod keeper;
/// Saves the board elsewhere if its outputs fail.
mod rescue;
mod run;

pub use self::hauling::Hauling;
pub use self::in_place::InPlace;
pub use self::run::{Batch, Finished, Observer, Outcome};
