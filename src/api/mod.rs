//! Blocking wrappers for [`ops`](crate::ops), with public errors. The command line and Python use these calls.

mod commands;
mod control;
mod picture;
mod simulation;

pub use self::commands::{Finished, analyse, census, run};
pub use self::control::Control;
pub use self::picture::Picture;
#[cfg(test)]
pub use self::simulation::Blocking;
pub use self::simulation::{Scene, Simulation, VolumeSimulation};
