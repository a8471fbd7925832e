//! The built program, used as a person would use it.

mod analyse;
mod bench;
mod compare;
mod errors;
mod files;
mod game;
mod predecessor;
mod run;
mod sandbox;
mod scenarios;
#[cfg(target_os = "linux")]
mod terminal;
mod volume;
#[cfg(target_os = "linux")]
mod window;
