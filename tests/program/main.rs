//! The built program, used as a person would use it.

mod compare;
mod errors;
mod run;
mod sandbox;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(target_os = "linux")]
mod window;
