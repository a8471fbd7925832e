//! The operations: opening, saving, running and studying a board, each written once as a future.
//!
//! `api` blocks on these futures, and the viewer runs them as jobs. The caller supplies an [`Observer`], which
//! receives progress and notices, and can cancel the work.

mod analyse;
mod autosave;
mod board;
mod census;
mod checkpoint;
mod collide;
mod columns;
mod compare;
mod haul_files;
mod in_place;
mod observer;
mod predecessor;
mod rescue;
mod run;
mod search;
mod summary;

pub use self::analyse::{Analysis, Fate, analyse};
pub use self::board::{Context, OpenBoard, Reopenable, blank_array, open};
pub use self::census::{Inventory, MOST_STUDIED, census, check_limit};
pub use self::collide::{Collide, Collision, Collisions};
pub use self::compare::{Compare, Comparison, Mismatch};
pub use self::observer::{Observer, Progress};
pub use self::predecessor::{Ancestry, Predecessors};
pub use self::run::{Finished, Outcome, run};
#[cfg(feature = "python")]
pub use self::search::Ledger;
pub use self::search::{Haul, Search};
pub use self::summary::{Summarise, Summary};
#[cfg(feature = "window")]
pub use self::{
    board::save,
    checkpoint::Resumable,
    collide::object_named,
    compare::report::{Finding, save_report},
    haul_files::HaulFiles,
    predecessor::find_predecessors,
    run::Batch,
};
