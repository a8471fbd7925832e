//! The operations: opening, saving, running and studying a board, each written once as a future.
//!
//! `api` blocks on these, and the viewer runs them as jobs. Whoever starts one gives it an
//! [`Observer`], which hears its progress and its notices and can cancel it.

mod analyse;
/// A lock on a file, and saving to it every so often. Checkpoints and hauls share it.
mod autosave;
mod board;
mod census;
mod checkpoint;
mod columns;
mod compare;
mod haul_files;
mod in_place;
mod observer;
mod predecessor;
/// Saves the board elsewhere if a run's outputs fail.
mod rescue;
mod run;
mod search;
mod summary;

pub use self::analyse::{Analysis, Fate, analyse};
pub use self::board::{Context, OpenBoard, Reopenable, blank_array, open, save};
pub use self::census::{Inventory, MOST_FOLLOWED, census, check_limit};
pub use self::checkpoint::Resumable;
pub use self::compare::{Compare, Comparison, Finding, Mismatch, save_report};
pub use self::observer::{Observer, Progress};
pub use self::predecessor::{Ancestry, Predecessors, find_predecessors};
pub use self::run::{Batch, Finished, Outcome, run};
#[cfg(feature = "python")]
pub use self::search::Ledger;
pub use self::search::{Haul, Search};
pub use self::summary::{Summarise, Summary};
