//! A picture that stays in memory.

use std::fmt;

use image::RgbImage;

use crate::export::write_png;

/// A picture of a board, as it would be saved in a PNG.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture(pub(super) RgbImage);

impl Picture {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Red, green and blue for each pixel, row by row.
    pub fn rgb(&self) -> &[u8] {
        &self.0
    }

    /// Writes the picture as a PNG.
    pub fn write_png(&self, mut out: impl std::io::Write) -> std::io::Result<()> {
        write_png(&self.0, &mut out)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Picture({}×{})", self.width(), self.height())
    }
}
