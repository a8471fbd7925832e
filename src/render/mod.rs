//! Draws coverage: with a render pass into any texture, or on the CPU into a picture.
//! The two agree pixel for pixel. A volume has a pass of its own.

mod mismatch;
#[cfg(feature = "window")]
mod pass;
mod picture;
mod style;
mod target;
#[cfg(all(test, feature = "window"))]
mod tests;
mod volume;

pub use mismatch::mismatch_picture;
#[cfg(feature = "window")]
pub use pass::{BoardPass, Uploaded};
pub use picture::{photograph, picture};
pub use style::{BEYOND, SMALLEST_LETTERED, Style, is_lit};
pub use volume::{Cut, Orbit, VolumeModel, VolumePass, VolumeShot};

use crate::model::{Colour, Space, View};

/// The planes that each panel of a decomposed picture shows.
pub const DECOMPOSITION: [Colour; 4] = [Colour::RED, Colour::GREEN, Colour::BLUE, Colour::WHITE];

/// What to draw, apart from the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardShot {
    pub view: View,
    pub space: Space,
    /// The planes to show.
    pub planes: Colour,
    pub style: Style,
}

impl BoardShot {
    /// All three planes, in colour.
    pub fn new(view: View, space: Space) -> Self {
        Self { view, space, planes: Colour::WHITE, style: Style::Colour }
    }
}
