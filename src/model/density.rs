//! How much of each plane there is in each part of a view: all that drawing needs of a board.

use glam::{IVec2, UVec2};

use super::{Block, Grain, Pattern, Point, Rect, Size, View};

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
    /// 64 MiB of densities. A 4K view that would need more gets bins larger than its pixels.
    const MOST_BINS: u64 = 1 << 23;

    /// The finest grid that `view` can use, lined up with `anchor` and cut down to where there
    /// can be `life`. It has at most `longest_side` bins each way.
    pub fn under(view: &View, anchor: Point, life: Option<Rect>, longest_side: u32) -> Self {
        let in_view = view.cells();
        let wanted = life.and_then(|life| life.intersection(in_view));
        let wanted = wanted.unwrap_or(Rect::cell(in_view.corner()));
        let (first, last) = (wanted.corner() - anchor, wanted.last() - anchor);
        let mut level = view.level();
        loop {
            let bins = |first: i64, last: i64| (last >> level).abs_diff(first >> level) + 1;
            let (width, height) = (bins(first.x, last.x), bins(first.y, last.y));
            if width.max(height) <= longest_side.into() && width * height <= Self::MOST_BINS {
                let corner = Point::new(first.x >> level << level, first.y >> level << level);
                let size = UVec2::new(width as u32, height as u32);
                return Self { corner: anchor + corner, level, size };
            }
            level += 1;
        }
    }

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

    /// The density of a bin, from each plane's population in it.
    pub fn density(&self, populations: [u32; 3]) -> Density {
        let area_bits = (2 * self.level).min(63);
        let [red, green, blue] = populations.map(|count| {
            let parts = u64::from(count) * u64::from(Densities::FULL);
            ((parts + ((1 << area_bits) - 1)) >> area_bits) as u16
        });
        [red, green, blue, 0]
    }

    /// The bin that holds `cell`, counting along the rows.
    pub fn index(&self, cell: Point) -> Option<usize> {
        let bin = |at: i64, first: i64| (at.abs_diff(first) >> self.level) as usize;
        self.cells()
            .contains(cell)
            .then(|| bin(cell.y, self.corner.y) * self.size.x as usize + bin(cell.x, self.corner.x))
    }
}

/// The share of a bin that is alive in red, green and blue, out of [`Densities::FULL`] and rounded
/// up, so that only an empty bin has none. The fourth number pads it to an `Rgba16Uint` texel.
pub type Density = [u16; 4];

/// The density of every bin of a grid: row by row, or in a texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Densities<Bins = Vec<Density>> {
    pub grid: BinGrid,
    pub grain: Grain,
    pub bins: Bins,
}

impl Densities {
    pub const FULL: u32 = 1 << 15;

    pub fn of(pattern: &Pattern, grid: BinGrid) -> Self {
        let mut tally = Tally::new(grid);
        for (corner, block) in pattern.blocks() {
            tally.add_block(corner, block);
        }
        tally.densities()
    }

    pub fn bin(&self, IVec2 { x, y }: IVec2) -> Option<Density> {
        let size = self.grid.size.as_ivec2();
        let inside = (0..size.x).contains(&x) && (0..size.y).contains(&y);
        inside.then(|| self.bins[(y * size.x + x) as usize])
    }
}

/// Live cells being counted into bins.
struct Tally {
    grid: BinGrid,
    counts: Vec<[u32; 3]>,
}

impl Tally {
    fn new(grid: BinGrid) -> Self {
        Self { grid, counts: vec![[0; 3]; grid.size.element_product() as usize] }
    }

    /// Adds to each plane's count in the bin that holds `cell`, if any does.
    fn add(&mut self, cell: Point, counts: [u32; 3]) {
        if let Some(bin) = self.grid.index(cell) {
            for (total, count) in self.counts[bin].iter_mut().zip(counts) {
                *total = total.saturating_add(count);
            }
        }
    }

    /// Adds the cells of a block, which need not line up with the bins.
    fn add_block(&mut self, corner: Point, block: &Block) {
        let Some(shown) = Rect::new(corner, Block::SIZE).intersection(self.grid.cells()) else {
            return;
        };
        let grid = self.grid;
        let end = shown.end();
        let cuts = |from: i64, end: i64, first: i64| {
            let next = move |at: i64| at + ((first - at - 1) & ((1 << grid.level) - 1)).min(63) + 1;
            let starts = std::iter::successors(Some(from), move |&at| Some(next(at)));
            starts.take_while(move |&at| at < end).map(move |at| at..next(at).min(end))
        };
        for rows in cuts(shown.y, end.y, grid.corner.y) {
            let within = (rows.start - corner.y) as usize..(rows.end - corner.y) as usize;
            if within.clone().all(|y| block.alive(y) == 0) {
                continue;
            }
            for columns in cuts(shown.x, end.x, grid.corner.x) {
                let width = (columns.end - columns.start) as u32;
                let mask = Block::columns((columns.start - corner.x) as u32, width);
                let counts = block.0.each_ref().map(|plane| {
                    plane[within.clone()].iter().map(|word| (word & mask).count_ones()).sum()
                });
                self.add(Point::new(columns.start, rows.start), counts);
            }
        }
    }

    fn densities(self) -> Densities {
        let bins = self.counts.iter().map(|&counts| self.grid.density(counts)).collect();
        Densities { grid: self.grid, grain: Grain::Plain, bins }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Plane;
    use crate::testing::{points, seeded, soup};

    proptest! {
        #![proptest_config(seeded(32))]

        #[test]
        fn blocks_count_as_their_cells_do_one_by_one(
            corner in points(100), level in 0..9_u32, seed in any::<u64>(),
        ) {
            let pattern = soup(Size::new(150, 100).centred(), seed);
            let grid = BinGrid { corner, level, size: UVec2::new(40, 30) };
            let mut singly = Tally::new(grid);
            for (cell, colour) in pattern.cells() {
                singly.add(cell, Plane::ALL.map(|plane| colour.has(plane).into()));
            }
            prop_assert_eq!(Densities::of(&pattern, grid), singly.densities());
        }
    }

    #[test]
    fn one_cell_in_a_vast_bin_has_some_density() {
        let mut tally = Tally::new(BinGrid { corner: Point::ORIGIN, level: 50, size: UVec2::ONE });
        tally.add(Point::new(5, 5), [0, 1, 0]);
        assert_eq!(tally.densities().bins, [[0, 1, 0, 0]]);
    }
}
