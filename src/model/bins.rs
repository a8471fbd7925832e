//! A grid of square bins of cells.

use glam::{IVec2, UVec2};

use super::{Point, Rect, Size};

/// Square bins of cells, about a pixel each.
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

    /// With as many more bins as it takes to hold `cells` too, unless that makes too many.
    pub fn extended(&self, cells: Rect, longest_side: u32) -> Self {
        let all = self.cells().union(cells);
        let [first, last] = [all.corner(), all.last()].map(|cell| cell - self.corner);
        let bins = |first: i64, last: i64| (last >> self.level).abs_diff(first >> self.level) + 1;
        let (width, height) = (bins(first.x, last.x), bins(first.y, last.y));
        if width.max(height) > longest_side.into() {
            return *self;
        }
        let down = |at: i64| at >> self.level << self.level;
        Self {
            corner: self.corner + Point::new(down(first.x), down(first.y)),
            size: UVec2::new(width as u32, height as u32),
            ..*self
        }
    }

    /// The bin that holds `cell`, counting along the rows.
    pub fn index(&self, cell: Point) -> Option<usize> {
        let bin = |at: i64, first: i64| (at.abs_diff(first) >> self.level) as usize;
        self.cells()
            .contains(cell)
            .then(|| bin(cell.y, self.corner.y) * self.size.x as usize + bin(cell.x, self.corner.x))
    }
}
