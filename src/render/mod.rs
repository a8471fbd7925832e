//! Draws coverage: with a render pass into any texture, or on the CPU into a picture.
//! The two agree pixel for pixel.

mod framing;
mod mismatch;
mod pass;
mod picture;
#[cfg(test)]
mod tests;

pub use framing::Framing;
pub use mismatch::mismatch_picture;
pub use pass::BoardPass;
pub use picture::{photograph, picture};

use crate::model::{Colour, Space, View};

/// The level of the densest plane in a pixel that has hardly any life, so that a lone cell shows.
const DIMMEST: u32 = 112;

/// What lies beyond a side. Every channel is below 128, so it reads back from a picture as empty.
const BEYOND: [u8; 3] = [30, 32, 38];

/// Whether a pixel shows any life.
pub fn is_lit(levels: [u8; 3]) -> bool {
    levels.iter().any(|&level| u32::from(level) >= DIMMEST)
}

/// What to draw, apart from the cells.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    pub view: View,
    pub space: Space,
    /// The planes to show.
    pub planes: Colour,
}
