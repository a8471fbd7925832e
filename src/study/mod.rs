//! Questions about boards and engines that take more than stepping to answer.

pub mod analyse;
mod bisection;
pub mod census;
pub mod compare;
pub mod dive;
pub mod forecast;
pub mod periods;
pub mod predecessor;
pub mod search;
pub mod steer;
pub mod sweep;
pub mod timing;
