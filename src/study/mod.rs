//! Questions about boards and engines that take more than stepping to answer.

pub mod analyse;
mod bisection;
#[cfg(feature = "window")]
pub mod cell_periods;
pub mod census;
pub mod collide;
pub mod compare;
pub mod dive;
pub mod forecast;
pub mod periods;
pub mod predecessor;
#[cfg(feature = "window")]
pub mod rule_space;
pub mod search;
#[cfg(feature = "window")]
pub mod ships;
pub mod steer;
pub mod sweep;
pub mod timing;
