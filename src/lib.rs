//! Life+ is Conway's Life in colour. A picture splits into red, green and blue planes, compute
//! shaders step all three at once, and a plain reference engine checks the result.
//!
//! ```
//! use lifeplus::{Board, Colour, EngineKind, Point, Simulation};
//!
//! let yellow_glider = Board::from_rle("x = 3, y = 3\n.C$2.C$3C!")?;
//! let mut simulation = Simulation::new(&yellow_glider, EngineKind::Auto)?;
//! simulation.step(400)?;
//! assert_eq!(simulation.board()?.pattern().get(Point::new(101, 100)), Colour::YELLOW);
//! # Ok::<(), lifeplus::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | Say what the rules are | A [`World`]: a [`Rule`], a [`ColourLaw`] and a [`Space`] |
//! | Hold cells | A [`Pattern`], and with its world and generation a [`Board`], which reads and writes RLE |
//! | Step, edit and count them | A [`Simulation`], on any [`EngineKind`] |
//!
//! With `default-features = false` the crate is built without its window, and so without winit and egui.

// A page leaves out the command line, and so has no use for some of what the library offers it.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// Each module imports only from those below it.
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(feature = "window")]
mod viewer;

#[cfg(not(target_family = "wasm"))]
mod bench;

#[cfg(not(target_family = "wasm"))]
mod batch;

mod export;

mod render;

mod study;

mod source;

mod game;

mod format;

mod engine;

mod device;

mod model;

mod error;
mod fault;
mod host;
mod words;

#[cfg(test)]
mod testing;

#[cfg(not(target_family = "wasm"))]
pub use cli::{main, out_of_memory};
pub use engine::EngineKind;
#[cfg(not(target_family = "wasm"))]
pub use engine::Simulation;
pub use error::{Error, Result};
pub use model::{
    Board, Census, Colour, ColourLaw, Pattern, Plane, Point, Population, Rect, Rule, Space, World,
};
#[cfg(target_family = "wasm")]
pub use web::{main, out_of_memory};
