//! The public library, but for the plain data of `model`. Its calls block, and are what the command
//! line and Python are made of. A report prints as its command does, and serialises as `--json` does.

mod analyse;
mod census;
mod compare;
mod control;
/// What the two kinds of simulation share.
mod live;
pub mod options;
mod output;
mod predecessor;
mod run;
mod scene;
mod search;
mod simulation;
mod source;
mod table;
mod volume;

pub use self::analyse::{Analysis, Fate, analyse};
pub use self::census::{Inventory, MOST_FOLLOWED, census};
pub use self::compare::{Compare, Comparison};
pub use self::control::{Control, Progress};
pub use self::output::{Output, Picture};
pub use self::predecessor::{Ancestry, Predecessors};
pub use self::run::{Finished, run};
pub use self::scene::{Scene, Summary};
#[cfg(feature = "python")]
pub use self::search::Ledger;
pub use self::search::{Haul, Search};
pub use self::simulation::Simulation;
pub use self::source::Source;
pub use self::volume::VolumeSimulation;
