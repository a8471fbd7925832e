//! Draws *coverage*, which is the density of live cells in each square bin of a view: with render passes into a
//! texture, or on the CPU into a picture. The two agree to within rounding. `volume` draws volumes.
//!
//! ```text
//! densities ─► tone ─► light ─► exposure ─► palette ─► pixel
//!     └──► memory ──────┘ └─► halo ─┘
//! ```

mod halo;
mod memory;
mod mismatch;
mod offscreen;
#[cfg(feature = "window")]
mod pass;
mod picture;
mod preview;
mod style;
mod target;
#[cfg(all(test, feature = "window"))]
mod tests;
mod tints;
mod tone;
mod volume;

use glam::{UVec2, Vec3};
#[cfg(feature = "window")]
pub use memory::Memory;
pub use mismatch::mismatch_picture;
pub use offscreen::{MOST_PIXELS_AT_ONCE, OffscreenRenderer, draw_picture};
#[cfg(feature = "window")]
pub use pass::{BoardPass, Drawing, Uploaded};
pub use picture::{in_palette, levels, picture};
pub use preview::preview;
pub use style::{BEYOND, SMALLEST_LETTERED, Style, is_lit};
pub use volume::{Cut, Orbit, VolumeModel, VolumePass, VolumeShot};

use crate::model::{BinGrid, Colour, Look, Plane, Rect, Skew, Space, Span, Tiling, View};

/// The planes that each panel of a decomposed picture shows.
pub const DECOMPOSITION: [Colour; 4] = [Colour::RED, Colour::GREEN, Colour::BLUE, Colour::WHITE];

/// What to draw, apart from the cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoardShot {
    pub view: View,
    pub space: Space,
    /// The planes to show.
    pub planes: Colour,
    pub style: Style,
    pub look: Look,
}

impl BoardShot {
    /// All three planes, in pure colours.
    pub fn new(view: View, space: Space) -> Self {
        Self { view, space, planes: Colour::WHITE, style: Style::Colour, look: Look::default() }
    }

    /// Turns off blending and effects, for pictures that are read back or are shown in a terminal.
    pub fn sharp(self) -> Self {
        let look = Look { is_flat: true, keeps_palette: true, ..Look::default() };
        Self { style: Style::Sharp, look: look.under(self.look.rule), ..self }
    }

    pub fn remembers(&self) -> bool {
        self.look.remembers() && self.style != Style::Symbols
    }

    pub fn glows(&self) -> bool {
        self.look.glow > 0.0 && self.style != Style::Symbols
    }

    fn is_ruled(&self) -> bool {
        self.style == Style::Ruled && self.view.cell_side() >= style::SMALLEST_RULED
    }

    fn plane_weights(&self) -> Vec3 {
        Plane::ALL.map(|plane| f32::from(self.planes.has(plane))).into()
    }

    /// The bins under each pixel of a `part` of the view. Cells with grid lines or letters are not blended.
    fn footprints(&self, part: &View, grid: &BinGrid) -> Footprints {
        let is_lettered = self.style == Style::Symbols && part.cell_side() >= SMALLEST_LETTERED;
        let shows_states = !self.look.rule.layout().has_colours() && part.cell_side() > 0;
        let blur = self.blur();
        let most = 3 + (4.0 * blur).ceil() as u32;
        let mut footprints = Footprints::of(part, grid, self.space.extent(), most, blur);
        if let Footprints::Squares(spans) = &mut footprints
            && (is_lettered || shows_states || self.is_ruled() || self.style == Style::Sharp)
        {
            spans.iter_mut().flatten().for_each(|span| *span = span.sharpened());
        }
        footprints
    }

    /// The radius of the blur, in pixels. When a living photograph's objects are about as large as pixels, a blur
    /// hides their grain, and keeps the bright ones from being clipped.
    fn blur(&self) -> f64 {
        const WIDEST: f64 = 0.7;
        /// A pixel this many cells across holds enough objects for a smooth shade.
        const SMOOTH: f64 = 32.0;
        if self.look.white.is_none() || self.look.is_flat {
            return 0.0;
        }
        let cells = self.view.cells_per_pixel();
        (WIDEST * (cells - 1.0) / 4.0).min((SMOOTH / cells - 1.0) / 2.0).clamp(0.0, WIDEST)
    }

    /// The bins under each texel of the halo, which is `side` pixels across.
    fn halo_footprints(&self, part: &View, side: u32, grid: &BinGrid) -> Footprints {
        Footprints::of(&part.coarsened(side), grid, self.space.extent(), 2 * side + 1, 0.0)
    }
}

/// The bins under each pixel of a view.
enum Footprints {
    /// For each column, and each row.
    Squares([Vec<Span>; 2]),
    Hexagons(Skew),
}

impl Footprints {
    fn of(view: &View, grid: &BinGrid, board: Rect, most: u32, blur: f64) -> Self {
        match view.tiling() {
            Tiling::Squares => Self::Squares(view.spans(grid, board, most, blur)),
            Tiling::Hexagons => Self::Hexagons(view.skew(grid, board, most)),
        }
    }

    /// The columns and rows of bins under a pixel, and the share of the pixel that is not a grid line.
    #[inline]
    fn under(&self, pixel: UVec2, is_ruled: bool) -> ([Span; 2], f32) {
        match self {
            Self::Squares(spans) => {
                let [columns, rows] = [0, 1].map(|axis| spans[axis][pixel[axis] as usize]);
                ([columns, rows], f32::from(!is_ruled || columns.within.min(rows.within) > 0))
            }
            Self::Hexagons(skew) => skew.under(pixel),
        }
    }
}
