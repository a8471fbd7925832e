//! Which part of the plane a picture shows. Positions are fixed-point, so a view is as exact at
//! 10¹⁸ cells from the origin as beside it.

use glam::{DVec2, IVec2, UVec2, Vec2};

use super::tiling::hexagon_at;
use super::{BinGrid, Point, Rect, Skew, Span, Tiling};

/// Positions and lengths count 2⁻³² of a cell.
const FRACTION_BITS: u32 = 32;
const CELL: i128 = 1 << FRACTION_BITS;

/// The index of a bin outside a grid is clamped to this magnitude.
const FAR: i128 = 1 << 30;

/// A rectangle of pixels laid over the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// The top-left corner of the first pixel, along the board's axes.
    corner: [i128; 2],
    /// The side of a pixel.
    pixel: i128,
    size: UVec2,
    tiling: Tiling,
}

impl View {
    /// From 256 pixels a cell, out to the whole range of coordinates on 100 pixels.
    #[cfg(any(test, feature = "window"))]
    const PIXEL_RANGE: (i128, i128) = (CELL >> 8, CELL << 57);

    /// Exactly `region`, at a whole number of pixels a cell. The product must fit a `u32`.
    pub fn scaled(region: Rect, pixels_per_cell: u32) -> Self {
        let pixel = (CELL as u128).div_ceil(pixels_per_cell.into()) as i128;
        let size = UVec2::new(region.width as u32, region.height as u32) * pixels_per_cell;
        Self { corner: corner_of(region.corner()), pixel, size, tiling: Tiling::Squares }
    }

    /// All of `region`, with `1 << level` cells to a pixel each way.
    pub fn shrunk(region: Rect, level: u32) -> Self {
        let pixels = |cells: u64| cells.div_ceil(1 << level) as u32;
        let size = UVec2::new(pixels(region.width), pixels(region.height));
        let corner = corner_of(region.corner());
        Self { corner, pixel: CELL << level, size, tiling: Tiling::Squares }
    }

    /// All of `region`, as large as fits, in the middle of `size` pixels.
    pub fn fitted(region: Rect, size: UVec2) -> Self {
        let size = size.max(UVec2::ONE);
        let needed =
            |cells: u64, pixels: u32| (u128::from(cells) << FRACTION_BITS).div_ceil(pixels.into());
        let pixel = needed(region.width, size.x).max(needed(region.height, size.y)).max(1) as i128;
        Self::about(region, pixel, size)
    }

    /// Like [`Self::fitted`], but with a margin and, if cells are large, whole pixels to a cell.
    pub fn framing(region: Rect, size: UVec2) -> Self {
        const LARGEST_CELL: i128 = 48;
        let tightest = Self::fitted(region, size - size / 32).pixel;
        let pixel = match CELL / tightest {
            whole @ 3.. => (CELL as u128).div_ceil(whole.min(LARGEST_CELL) as u128) as i128,
            _ => tightest,
        };
        Self::about(region, pixel, size)
    }

    fn about(region: Rect, pixel: i128, size: UVec2) -> Self {
        let corner = |first: i64, cells: u64, pixels: u32| {
            let spare_pixels = i128::from(pixels) - i128::from(cells) * CELL / pixel;
            i128::from(first) * CELL - spare_pixels / 2 * pixel
        };
        let corner =
            [corner(region.x, region.width, size.x), corner(region.y, region.height, size.y)];
        Self { corner, pixel, size, tiling: Tiling::Squares }
    }

    /// Shows `region` in any tiling. `frame` is a constructor such as [`Self::fitted`], for squares.
    pub fn tiled(tiling: Tiling, region: Rect, frame: impl FnOnce(Rect) -> Self) -> Self {
        match tiling {
            Tiling::Squares => frame(region),
            _ => Self { tiling, ..frame(Self::cover(tiling, region)) }.around(middle_of(region)),
        }
    }

    /// [`Self::framing`], in any tiling.
    pub fn framing_tiled(tiling: Tiling, region: Rect, size: UVec2) -> Self {
        Self::tiled(tiling, region, |all| Self::framing(all, size))
    }

    /// The square cells whose picture is as large as that of `region`.
    pub fn cover(tiling: Tiling, region: Rect) -> Rect {
        Rect::new(region.corner(), tiling.cover(region.size()))
    }

    /// The same scale and centre.
    #[cfg(feature = "window")]
    pub fn retiled(&self, tiling: Tiling) -> Self {
        Self { tiling, ..*self }.around(self.middle())
    }

    fn middle(&self) -> [i128; 2] {
        let whole =
            self.tiling.on_board(self.size.to_array().map(|side| self.pixel * i128::from(side)));
        [0, 1].map(|axis| self.corner[axis] + whole[axis] / 2)
    }

    fn around(self, wanted: [i128; 2]) -> Self {
        let middle = self.middle();
        Self { corner: [0, 1].map(|axis| self.corner[axis] + wanted[axis] - middle[axis]), ..self }
    }

    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn cells_per_pixel(&self) -> f64 {
        self.pixel as f64 / CELL as f64
    }

    /// The number of cells along the view's longer side.
    pub fn cells_across(&self) -> f64 {
        self.cells_per_pixel() * f64::from(self.size().max_element())
    }

    /// How many whole pixels a cell is across. A pixel is rounded up, so this allows for that.
    pub fn cell_side(&self) -> u32 {
        ((CELL + (CELL >> 16)) / self.pixel) as u32
    }

    /// The same scale and centre on another number of pixels.
    pub fn resized(&self, size: UVec2) -> Self {
        let grown = (size / 2).as_dvec2() - (self.size / 2).as_dvec2();
        Self { size, ..self.dragged(grown) }
    }

    /// Everything in this view, as large as fits, in the middle of `size` pixels.
    pub fn enlarged(&self, size: UVec2) -> Self {
        let length = |axis: usize| self.pixel * i128::from(self.size[axis]);
        let needed = |axis: usize| (length(axis) as u128).div_ceil(size[axis].max(1).into());
        let pixel = needed(0).max(needed(1)).max(1) as i128;
        Self { pixel, size, ..*self }.around(self.middle())
    }

    /// The same view with one pixel for each square of `side`×`side` pixels.
    pub fn coarsened(&self, side: u32) -> Self {
        let size = self.size.map(|pixels| pixels.div_ceil(side));
        Self { pixel: self.pixel * i128::from(side), size, ..*self }
    }

    /// The part of this view that is `size` pixels from pixel `first`.
    pub fn part(&self, first: UVec2, size: UVec2) -> Self {
        Self { corner: self.at(first.as_dvec2()), size, ..*self }
    }

    /// The view after its picture has been moved by `pixels`.
    pub fn dragged(&self, pixels: DVec2) -> Self {
        let limit = i128::from(super::COORDINATE_LIMIT) * CELL;
        let step = self.step(pixels);
        let lowest = |axis: usize| -limit - i128::from(self.size[axis]) * self.pixel;
        let moved = |axis: usize| (self.corner[axis] - step[axis]).clamp(lowest(axis), limit);
        Self { corner: [0, 1].map(moved), ..*self }
    }

    /// The view magnified by `factor`, with the place under `pointer` staying there.
    #[cfg(any(test, feature = "window"))]
    pub fn zoomed(&self, factor: f64, pointer: DVec2) -> Self {
        let (nearest, furthest) = Self::PIXEL_RANGE;
        let pixel = ((self.pixel as f64 / factor) as i128).clamp(nearest, furthest);
        Self { pixel, ..*self }.with(self.at(pointer), pointer)
    }

    /// The cell under a place in the picture.
    pub fn cell_at(&self, place: DVec2) -> Point {
        let at = self.at(place);
        let within = Vec2::from(at.map(|at| at.rem_euclid(CELL) as f32 / CELL as f32));
        let step = if self.tiling == Tiling::Hexagons { hexagon_at(within).0 } else { IVec2::ZERO };
        Point::new(whole_cells(at[0]) + i64::from(step.x), whole_cells(at[1]) + i64::from(step.y))
    }

    /// The place in the picture of a cell's top-left corner.
    pub fn place_of(&self, cell: Point) -> DVec2 {
        let step = [0, 1].map(|axis| corner_of(cell)[axis] - self.corner[axis]);
        self.tiling.in_picture(step).map(|length| length as f64 / self.pixel as f64).into()
    }

    /// At another scale, with the top-left corner of `cell` at a place in the picture.
    pub fn anchored(&self, cell: Point, place: DVec2, cells_per_pixel: f64) -> Self {
        let pixel = ((cells_per_pixel * CELL as f64).ceil() as i128).max(1);
        Self { pixel, ..*self }.with(corner_of(cell), place)
    }

    #[cfg(feature = "window")]
    pub fn centred_on(&self, cell: Point) -> Self {
        Self::tiled(self.tiling, Rect::cell(cell), |cell| Self::about(cell, self.pixel, self.size))
    }

    /// This view, moved and zoomed out no more than is needed to keep `bounds` well inside it.
    #[cfg(feature = "window")]
    pub fn following(&self, bounds: Rect) -> Self {
        let inner = self.size - self.size / 8;
        let fitted = |size: UVec2| Self::tiled(self.tiling, bounds, |all| Self::fitted(all, size));
        if fitted(inner).pixel > self.pixel {
            return fitted(self.size - self.size / 3).resized(self.size);
        }
        let (from, to) = (self.middle(), middle_of(bounds));
        let offset = self.tiling.in_picture([0, 1].map(|axis| to[axis] - from[axis]));
        let cover = self.tiling.cover(bounds.size());
        let step = self.tiling.on_board([0, 1].map(|axis| {
            let length = i128::from([cover.width, cover.height][axis]) * CELL;
            let slack = (i128::from(self.size[axis]) * self.pixel - length).max(0) / 6;
            offset[axis] - offset[axis].clamp(-slack, slack)
        }));
        self.around([0, 1].map(|axis| from[axis] + step[axis]))
    }

    /// Every cell that is at least partly in view.
    pub fn cells(&self) -> Rect {
        let rim = i64::from(self.tiling == Tiling::Hexagons);
        let first = self.cell_at(DVec2::ZERO) - Point::new(rim, rim);
        Rect::between(first, self.cell_at(self.size.as_dvec2()) + Point::new(1 + rim, 1 + rim))
    }

    /// The level of the largest bins that are no larger than a pixel, or 0 if a cell is larger.
    pub fn level(&self) -> u32 {
        self.pixel.ilog2().saturating_sub(FRACTION_BITS)
    }

    /// The bins of `grid` under each column of pixels, and under each row, weighted by how much of
    /// each bin is covered. A span has at most `most` bins, which bounds the work on a grid that was
    /// counted for a much closer view. Each pixel is widened by `blur` pixels each way, within the view.
    pub fn spans(&self, grid: &BinGrid, board: Rect, most: u32, blur: f64) -> [Vec<Span>; 2] {
        let blur = (self.pixel as f64 * blur) as i128;
        [0, 1].map(|axis| self.spans_along(axis, grid, board, most, blur).collect())
    }

    /// The counterpart of [`Self::spans`] for a view of hexagons.
    pub fn skew(&self, grid: &BinGrid, board: Rect, most: u32) -> Skew {
        let in_bins = |at: [i128; 2]| {
            let bins = [0, 1].map(|axis| (at[axis] - corner_of(grid.corner)[axis]) as f64);
            (DVec2::from(bins) / (CELL << grid.level) as f64)
                .map(|bins| bins.clamp(-FAR as f64, FAR as f64))
        };
        let side = |cell: Point| {
            let bins = in_bins(corner_of(cell)).floor();
            let open = DVec2::new(cell.x as f64, cell.y as f64);
            DVec2::select(open.abs().cmpgt(DVec2::splat(9e18)), open, bins).as_ivec2()
        };
        Skew {
            board: [board.corner(), board.last()].map(side),
            origin: in_bins(self.corner).as_vec2(),
            pixel: (self.pixel as f64 / (CELL << grid.level) as f64) as f32,
            widest: most as f32 - 1.0,
        }
    }

    fn spans_along(
        &self,
        axis: usize,
        grid: &BinGrid,
        board: Rect,
        most: u32,
        blur: i128,
    ) -> impl Iterator<Item = Span> {
        const WHOLE: i128 = Span::WHOLE as i128;
        let bin_bits = FRACTION_BITS + grid.level;
        let origin = corner_of(grid.corner)[axis];
        let bin_at = move |at: i128| (at - origin) >> bin_bits;
        // An open side is at the end of `i64`, which the furthest views see beyond.
        let side = |cell: i64| {
            i128::from(cell) * if [i64::MIN, i64::MAX].contains(&cell) { CELL << 24 } else { CELL }
        };
        let [start, end] = [board.corner(), board.end()].map(|cell| side([cell.x, cell.y][axis]));
        let board = bin_at(start)..=bin_at(end - 1);
        // A whole weight is for a bin or a pixel, whichever is smaller. Slivers that round to none
        // are left out, so that cells which line up with the pixels stay sharp.
        let unit = self.pixel.min(1 << bin_bits);
        let sliver = unit / WHOLE / 2;
        let at = move |pixel: i128| self.corner[axis] + pixel * self.pixel;
        let pixels = i128::from(self.size[axis]);
        (0..pixels).map(move |pixel| {
            let start = (at(pixel) - blur).max(at(0));
            let end = (at(pixel + 1) + blur).min(at(pixels));
            let middle = at(pixel) + self.pixel / 2;
            let weight = |length: i128| ((length * WHOLE + unit / 2) / unit).min(WHOLE) as u16;
            let (first, last) = (bin_at(start + sliver), bin_at(end - sliver - 1));
            let (first, count, ends) = match last - first + 1 {
                count if count > 1 && count <= most.into() => {
                    let head = origin + ((first + 1) << bin_bits) - start;
                    (first, count, [weight(head), weight(end - origin - (last << bin_bits))])
                }
                count => {
                    let count = count.clamp(1, most.into());
                    (bin_at(middle) - count / 2, count, [Span::WHOLE; 2])
                }
            };
            let on_board = first <= *board.end() && first + count > *board.start();
            Span {
                first: first.clamp(-FAR, FAR) as i32,
                count: if on_board { count as i32 } else { 0 },
                within: (middle.rem_euclid(CELL) / self.pixel).min(FAR) as i32,
                ends,
            }
        })
    }

    /// Converts a step in pixels, to 1/256 of a pixel, to a step along the board's axes.
    fn step(&self, pixels: DVec2) -> [i128; 2] {
        let length = |pixels: f64| (i128::from((pixels * 256.0).round() as i32) * self.pixel) >> 8;
        self.tiling.on_board(pixels.to_array().map(length))
    }

    /// Where a place in the picture is on the board.
    fn at(&self, place: DVec2) -> [i128; 2] {
        let step = self.step(place);
        [0, 1].map(|axis| self.corner[axis] + step[axis])
    }

    /// Moved so that the position `on_board` appears at `place` in the picture.
    fn with(self, on_board: [i128; 2], place: DVec2) -> Self {
        let step = self.step(place);
        Self { corner: [0, 1].map(|axis| on_board[axis] - step[axis]), ..self }
    }
}

fn corner_of(cell: Point) -> [i128; 2] {
    [cell.x, cell.y].map(|at| i128::from(at) * CELL)
}

fn middle_of(region: Rect) -> [i128; 2] {
    let [corner, end] = [region.corner(), region.end()].map(corner_of);
    [0, 1].map(|axis| (corner[axis] + end[axis]) / 2)
}

/// Rounds down to a cell, stopping a little beyond where cells can be.
fn whole_cells(at: i128) -> i64 {
    const REACH: i128 = (1 << 62) - (1 << 58);
    (at >> FRACTION_BITS).clamp(-REACH, REACH) as i64
}

impl BinGrid {
    /// 64 MiB of densities. A 4K view that would need more gets bins larger than its pixels.
    const MOST_BINS: u64 = 1 << 23;

    /// The finest grid that `view` can use, lined up with `anchor` and cut down to the `bounds` of the
    /// live cells. The grid has at most `longest_side` bins each way.
    pub fn under(view: &View, anchor: Point, bounds: Option<Rect>, longest_side: u32) -> Self {
        let in_view = view.cells();
        let wanted = bounds.and_then(|bounds| bounds.intersection(in_view));
        let wanted = wanted.unwrap_or(Rect::cell(in_view.corner()));
        let at_level = |level: u32| Self::over(wanted, anchor, level, longest_side);
        let is_small = |grid: &Self| grid.size.as_u64vec2().element_product() <= Self::MOST_BINS;
        (view.level()..).filter_map(at_level).find(is_small).expect("large enough bins are few")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{Size, Space};
    use crate::testing::{points, seeded};

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn zooming_keeps_the_cell_under_the_pointer(
            corner in points(crate::model::COORDINATE_LIMIT), factor in 0.01..100.0, x in 0..64_u32, y in 0..48_u32,
        ) {
            let view = View::scaled(Rect::new(corner, Size::new(64, 48)), 8);
            let pointer = DVec2::new(f64::from(x * 8 + 4), f64::from(y * 8 + 4));
            let wanted = corner + Point::new(x.into(), y.into());
            prop_assert_eq!(view.zoomed(factor, pointer).cell_at(pointer), wanted);
        }

        #[test]
        fn every_bin_of_a_fitted_region_is_under_some_pixel(
            corner in points(1 << 60), width in 1..5000_u64, stretch in 0..45_u32, pixels in 1..300_u32,
        ) {
            let region = Rect::new(corner, Size::new(width << stretch, 1));
            let view = View::fitted(region, UVec2::new(pixels, 1));
            let grid = BinGrid::under(&view, corner, Some(region), 8192);
            let [spans, _] = view.spans(&grid, Space::INFINITE.extent(), 3, 0.0);
            let whole_bins = (region.width >> grid.level) as i32;
            for bin in 0..whole_bins {
                let shown = |span: &Span| (span.first..span.first + span.count).contains(&bin);
                prop_assert!(spans.iter().any(shown), "bin {bin} of {whole_bins}");
            }
        }
    }

    #[test]
    fn a_hexagon_touches_just_the_six_that_its_rules_count() {
        let middle = Point::new(-5, 1 << 50);
        let region = Size::new(5, 5).centred().shifted(middle);
        let view = View::tiled(Tiling::Hexagons, region, |all| View::scaled(all, 40));
        assert!(view.cells().holds(region));
        let mut touching = std::collections::BTreeSet::new();
        for pixel in Rect::new(Point::ORIGIN, Size::new(280, 240)).points() {
            let place = DVec2::new(pixel.x as f64, pixel.y as f64);
            let around =
                [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|step| view.cell_at(place + step));
            if view.cell_at(place) == middle {
                touching.extend(around.map(|cell| (cell - middle).reading_order()));
            }
        }
        let counted = crate::model::Neighbourhood::Hexagonal.offsets().chain([Point::ORIGIN]);
        assert_eq!(touching, counted.map(Point::reading_order).collect());
    }

    #[test]
    fn a_whole_scale_gives_every_cell_as_many_pixels() {
        let region = Rect::new(Point::new(-7, 1 << 50), Size::new(5000, 1));
        for scale in [1, 3, 7, 10] {
            let view = View::scaled(region, scale);
            let grid = BinGrid::under(&view, Point::ORIGIN, Some(region), 8192);
            let [spans, _] = view.spans(&grid, Space::INFINITE.extent(), 3, 0.0);
            for pixel in 0..5000 * scale as i32 {
                let first = pixel / scale as i32;
                let within = pixel % scale as i32;
                let wanted = Span { first, count: 1, within, ends: [Span::WHOLE; 2] };
                assert_eq!(spans[pixel as usize], wanted);
            }
        }
    }
}
