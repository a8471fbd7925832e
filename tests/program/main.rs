//! The built program, used as a person would use it.

mod analyse;
mod bench;
mod compare;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod driver;
mod errors;
mod families;
#[cfg(unix)]
mod faults;
mod files;
mod films;
mod game;
mod help;
mod library;
mod living;
mod objects;
mod outputs;
mod predecessor;
mod rules;
mod run;
mod sandbox;
mod scenarios;
#[cfg(all(target_os = "linux", feature = "window"))]
mod terminal;
mod volume;
#[cfg(all(target_os = "linux", feature = "window"))]
mod window;
