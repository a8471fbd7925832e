//! Draws coverage: with a render pass into any texture, or on the CPU into a picture.
//! The two agree pixel for pixel. A volume has a pass of its own.

mod mismatch;
mod pass;
mod picture;
mod style;
#[cfg(test)]
mod tests;
mod volume;

pub use mismatch::mismatch_picture;
pub use pass::{BoardPass, Uploaded, begin_pass};
pub use picture::{photograph, picture};
pub use style::{BEYOND, SMALLEST_LETTERED, Style, is_lit};
pub use volume::{Cut, Model, Orbit, Shot, VolumePass};

use crate::model::{Colour, Space, View};

/// The planes that each panel of a decomposed picture shows.
pub const DECOMPOSITION: [Colour; 4] = [Colour::RED, Colour::GREEN, Colour::BLUE, Colour::WHITE];

/// What to draw, apart from the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scene {
    pub view: View,
    pub space: Space,
    /// The planes to show.
    pub planes: Colour,
    pub style: Style,
}

impl Scene {
    /// All three planes, in colour.
    pub fn new(view: View, space: Space) -> Self {
        Self { view, space, planes: Colour::WHITE, style: Style::Colour }
    }
}
