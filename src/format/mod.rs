//! Patterns in and out of files. Nothing here knows an engine.

mod atomic;
mod document;
pub mod rle;
mod stream;
pub mod symbols;
mod text;

pub use atomic::{Destination, Staged};
pub use document::{Document, Overrides};
pub use stream::{TextStream, shown_name};
pub use text::Text;
