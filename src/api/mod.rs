//! The blocking face of [`ops`](crate::ops): each call here waits for an operation, and words its
//! error for the caller. The command line and Python are made of these calls.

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
