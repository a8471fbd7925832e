//! A grid of *bins*: squares of 2ⁿ×2ⁿ cells, which are counted together for drawing.

use glam::{IVec2, UVec2};

use super::{Point, Rect, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BinGrid {
    /// The top-left cell of the first bin.
    pub corner: Point,
    /// A bin is `1 << level` cells across.
    pub level: u32,
    /// The number of bins, at least one each way.
    pub size: UVec2,
}

impl BinGrid {
    /// The cells that the bins hold.
    pub fn cells(&self) -> Rect {
        let across = |bins: u32| u64::from(bins) << self.level;
        Rect::new(self.corner, Size::new(across(self.size.x), across(self.size.y)))
    }

    /// The column and row of every bin, in reading order.
    pub fn bins(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size.as_ivec2();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn cells_of(&self, bin: IVec2) -> Rect {
        let offset = Point::new(bin.x.into(), bin.y.into()).times(1 << self.level);
        Rect::new(self.corner + offset, Size::new(1 << self.level, 1 << self.level))
    }

    /// Grown to hold `cells` too, unless a side would then have more than `longest_side` bins.
    pub fn extended(&self, cells: Rect, longest_side: u32) -> Self {
        Self::over(self.cells().union(cells), self.corner, self.level, longest_side)
            .unwrap_or(*self)
    }

    /// The least grid that holds `cells` and lines up with `anchor`, unless a side is too long.
    pub(super) fn over(cells: Rect, anchor: Point, level: u32, longest_side: u32) -> Option<Self> {
        let (first, last) = (cells.corner() - anchor, cells.last() - anchor);
        let bins = |first: i64, last: i64| (last >> level).abs_diff(first >> level) + 1;
        let (width, height) = (bins(first.x, last.x), bins(first.y, last.y));
        let corner = anchor + Point::new(first.x >> level << level, first.y >> level << level);
        let size = UVec2::new(width as u32, height as u32);
        (width.max(height) <= longest_side.into()).then_some(Self { corner, level, size })
    }

    /// The row-major index of the bin that holds `cell`.
    pub fn index(&self, cell: Point) -> Option<usize> {
        let bin = |at: i64, first: i64| (at.abs_diff(first) >> self.level) as usize;
        let index =
            || bin(cell.y, self.corner.y) * self.size.x as usize + bin(cell.x, self.corner.x);
        self.cells().contains(cell).then(index)
    }
}
