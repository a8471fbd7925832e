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

// Each module imports only from those below it.
mod cli;

#[cfg(feature = "window")]
mod viewer;

mod bench;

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
mod words;

#[cfg(test)]
mod testing;

pub use cli::{main, out_of_memory};
pub use engine::{EngineKind, Simulation};
pub use error::{Error, Result};
pub use model::{
    Board, Census, Colour, ColourLaw, Pattern, Plane, Point, Population, Rect, Rule, Space, World,
};
