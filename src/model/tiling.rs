//! How cells are laid out in a picture.
//!
//! A hexagonal rule runs on the same square array as any other, with the north-east and south-west
//! cells left out of the neighbourhood. So each row is drawn half a cell to the left of the one
//! above, and a rectangle of cells is a parallelogram.

use glam::{DVec2, IVec2, UVec2, Vec2};

use super::{Size, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tiling {
    #[default]
    Squares,
    Hexagons,
}

/// From one row of hexagons to the next, in eighths of a cell: within 1% of √3/2.
const ROW: i128 = 7;

impl Tiling {
    /// A step in the picture as a step along the board's axes.
    pub(super) fn on_board(self, [x, y]: [i128; 2]) -> [i128; 2] {
        match self {
            Self::Squares => [x, y],
            Self::Hexagons => [x + y * 4 / ROW, y * 8 / ROW],
        }
    }

    pub(super) fn in_picture(self, [x, y]: [i128; 2]) -> [i128; 2] {
        match self {
            Self::Squares => [x, y],
            Self::Hexagons => [x - y / 2, y * ROW / 8],
        }
    }

    /// The size, in square cells, that covers the picture of `size` cells of this tiling.
    pub(super) fn cover(self, Size { width, height }: Size) -> Size {
        match self {
            Self::Squares => Size::new(width, height),
            Self::Hexagons => Size::new(width + height / 2, height - height / 8 + 1),
        }
    }

    /// A cell's corners about its middle, clockwise, in widths of a cell.
    #[cfg(feature = "window")]
    pub fn outline(self) -> &'static [[f32; 2]] {
        match self {
            Self::Squares => &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
            Self::Hexagons => {
                &[[0.0, -0.58], [0.5, -0.29], [0.5, 0.29], [0.0, 0.58], [-0.5, 0.29], [-0.5, -0.29]]
            }
        }
    }
}

/// The hexagon that a place on the board's axes is in, and how far inside it that is.
pub(super) fn hexagon_at(place: Vec2) -> (IVec2, f32) {
    // In board coordinates, the three axes across a hexagon are 2x − y, 2y − x and x + y.
    let from_middle = place - place.floor() - 0.5;
    let across = |Vec2 { x, y }: Vec2| glam::Vec3::new(2.0 * x - y, 2.0 * y - x, x + y).abs();
    let distances = across(from_middle);
    let step = match distances.max_element() > 1.0 {
        true if distances.x > distances.y => Vec2::X * from_middle.x.signum(),
        true => Vec2::Y * from_middle.y.signum(),
        false => Vec2::ZERO,
    };
    ((place.floor() + step).as_ivec2(), (1.0 - across(from_middle - step).max_element()) / 2.0)
}

/// Where the pixels of a view of hexagons lie among the bins. (A view of squares has a [`Span`] for
/// each column and each row.) The layout must match `Skew` in `look/skew.wgsl`.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Skew {
    /// The first bin of the board, and the last.
    pub(super) board: [IVec2; 2],
    /// The top-left corner of the first pixel.
    pub(super) origin: Vec2,
    /// The width of a pixel in bins, and the cap on that width when bins are sampled.
    pub(super) pixel: f32,
    pub(super) widest: f32,
}

impl Skew {
    /// A hexagon that is fewer pixels across has no shape to show, and is blended as a square is.
    pub const SMALLEST_SHAPED: f32 = 3.5;
    pub const ROW: f32 = ROW as f32 / 8.0;

    /// The bins under a pixel, and how much of it is not the seam between two hexagons.
    pub fn under(&self, pixel: UVec2) -> ([Span; 2], f32) {
        let Vec2 { x, y } = (pixel.as_vec2() + 0.5) * self.pixel;
        let place = self.origin + Vec2::new(x + 0.5 * y / Self::ROW, y / Self::ROW);
        if self.pixel * Self::SMALLEST_SHAPED > 1.0 {
            let width = self.pixel.min(self.widest);
            let along = |axis: usize| self.span(axis, place[axis] - width / 2.0, width);
            return ([along(0), along(1)], 1.0);
        }
        let (cell, depth) = hexagon_at(place);
        let along = |axis: usize| self.span(axis, cell[axis] as f32 + 0.25, 0.5);
        ([along(0), along(1)], (depth / self.pixel + 0.15).clamp(0.0, 1.0))
    }

    fn span(&self, axis: usize, start: f32, width: f32) -> Span {
        let [first, last] = [start, start + width].map(f32::floor);
        let ends = DVec2::new((first + 1.0 - start).into(), (start + width - last).into());
        let ends = (ends / f64::from(width.min(1.0))).min(DVec2::ONE) * f64::from(Span::WHOLE);
        let [first, last] = [first as i32, last as i32];
        let is_on_board = first <= self.board[1][axis] && last >= self.board[0][axis];
        let count = if is_on_board { last - first + 1 } else { 0 };
        Span { first, count, within: 1, ends: ends.round().as_u16vec2().into() }
    }
}
