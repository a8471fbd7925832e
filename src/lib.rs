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
//! | Hold cells | A [`Pattern`], and with its world and generation a [`Board`] |
//! | Open any file, a scenario, a soup or an array | A [`Source`] |
//! | Step, edit and count cells | A [`Simulation`], or in three dimensions a [`VolumeSimulation`] |
//! | Save them, or draw them | Either of those, and an [`Output`] |
//! | Film a run, or keep checkpoints of it | [`run`] |
//! | Check one engine against another | [`Compare`] |
//! | Learn what a pattern becomes, or what it leaves | [`analyse`], [`census`] |
//! | Search soups | [`Search`] |
//! | Make objects from gliders | [`Collide`] |
//! | Go backwards | [`Predecessors`] |
//! | Choose the engine, show progress, or cancel work | A [`Control`] |
//!
//! Each item has an example. The `lifeplus` program is made of these calls, so options have the same names as its
//! flags. A report prints as the program's output, and serialises as its `--json`.
//!
//! With `default-features = false` the crate is built without its window, and so without winit and egui.

// The browser build has no command line, and so leaves part of the library unused.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// Tests aside, each module imports only from those below it, and its `mod.rs` lists its parts.

/// The command line: a file for each command.
#[cfg(not(target_family = "wasm"))]
mod cli;
/// The Python package, with its searches on Dask.
#[cfg(feature = "python")]
mod python;
/// The page in a browser.
#[cfg(target_family = "wasm")]
mod web;

/// The window and the terminal player: panels, editing, undo, links, the gallery and the studio.
#[cfg(feature = "window")]
mod viewer;

/// Benchmarks, and the tuning of kernels.
#[cfg(not(target_family = "wasm"))]
mod bench;

/// The public library's blocking calls.
#[cfg(not(target_family = "wasm"))]
mod api;

/// Opening, saving, running and studying a board, as futures that `api` and the viewer share.
mod ops;

/// The options of sources, outputs and looks, each declared once.
mod options;

/// Writing cells, pictures, films and tables.
mod export;

/// Drawing: the render pass, its CPU equivalent, and the ray caster for volumes.
mod render;

/// Compare, analyse, census, search, collisions, steer, predecessors and dives.
mod study;

/// Scenarios, figures, soups, layers, fractal recipes and histories, made ready to run.
mod source;

/// The chessboard game.
mod game;

/// RLE, macrocell and the other files, apgcodes, and Catagolue's soups.
mod format;

/// The GPU, CPU, HashLife and reference engines, for boards and volumes, `auto`'s choice among them, and
/// recovery from a GPU that fails.
mod engine;

/// Adapters, submissions, read-back, pacing, and noticing a failure.
mod device;

/// Plain data: colours, rules, space, patterns, arrays, views and palettes.
mod model;

/// Threads in a process or time slices in a browser, the clock, and the amount of memory.
mod host;

/// Numbers and names, read as people type them.
mod parse;

/// The crate's internal error type.
mod fault;

/// The public error type.
mod error;

/// Errors and notices that each front end words in its own way.
mod message;

/// Numbers and text, written for messages.
mod words;

#[cfg(test)]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
mod manual {}

#[cfg(not(target_family = "wasm"))]
pub use api::{
    Control, Finished, Picture, Scene, Simulation, VolumeSimulation, analyse, census, run,
};
#[cfg(not(target_family = "wasm"))]
pub use cli::{main, out_of_memory};
pub use engine::EngineKind;
pub use error::{Error, Result};
pub use format::PictureKind;
pub use model::{
    Board, Census, Colour, ColourLaw, Cuboid, Edges, Encoding, Layout, Move, Palette, Pattern,
    Plane, Point, Population, Rect, Rule, Shading, Side, Size, Space, State, StateCounts, Symmetry,
    World,
};
pub use ops::{
    Analysis, Ancestry, Collide, Collision, Collisions, Compare, Comparison, Fate, Haul, Inventory,
    Mismatch, Predecessors, Progress, Search,
};
pub use options::{Output, Source};
pub use render::{Cut, Orbit};
pub use source::Layer;
pub use source::recipe::{Arrangement, Digits, SeedFigure};
pub use study::analyse::{Details, Kind as FateKind, RuleRange};
pub use study::census::{Growth, Member, Overlap};
pub use study::predecessor::Verdict;
pub use study::search::{Methuselah, Sighting};
#[cfg(target_family = "wasm")]
pub use web::{main, out_of_memory};
