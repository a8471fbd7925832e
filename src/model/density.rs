//! How much of each plane there is in each part of a view: all that drawing needs of a board.

use glam::{IVec2, Vec3};

use super::{BinGrid, BitPlanes, Block, Layout, Pattern, Point, Rect, occupied};

/// The share of a bin that is alive in red, green and blue, out of [`Densities::FULL`] and rounded
/// up, so that only an empty bin has none.
///
/// Under a rule of several states, all three are the share that is not empty. The fourth number is then the mean state of
/// those cells, in parts of [`Densities::ONE_STATE`]. It is 0 in a bin of a tile or more, whose mean is not known.
pub type Density = [u16; 4];

/// The density of every bin of a grid: row by row, or in a texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Densities<Bins = Vec<Density>> {
    pub grid: BinGrid,
    pub grain: Grain,
    pub bins: Bins,
}

/// How a board's live cells are spread, which decides a distant view's exposure. See `grain.rs`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Grain {
    #[default]
    Plain,
    /// Live cells fill an area of `cells` at about the same density throughout. The `weight`, from 0
    /// to 1, is lower for a board that only just counts as a soup.
    Soup { cells: f32, density: f32, deviation: f32, weight: f32 },
    /// Sparse cells. Each plane's densities are to be multiplied by `gain`, or by `next_gain` once a
    /// pixel is as large as two bins.
    Dust { gain: Vec3, next_gain: Vec3 },
}

impl BinGrid {
    /// The density of a bin, from each plane's population in it.
    pub fn density(&self, populations: [u32; 3]) -> Density {
        let area_bits = (2 * self.level).min(63);
        let [red, green, blue] = populations.map(|count| {
            let parts = u64::from(count) * u64::from(Densities::FULL);
            ((parts + ((1 << area_bits) - 1)) >> area_bits) as u16
        });
        [red, green, blue, 0]
    }

    /// The density of a bin under a rule of several states, from its cells that are not empty and the sum of their states.
    fn state_density(&self, cells: u32, states: u32) -> Density {
        let [share, ..] = self.density([cells; 3]);
        let mean = u64::from(states) * u64::from(Densities::ONE_STATE) / u64::from(cells.max(1));
        [share, share, share, mean as u16]
    }

    /// The density of a bin in a `layout`, from the [counts](count_bin) of its cells.
    pub fn density_in(&self, layout: Layout, counts: [u32; 3]) -> Density {
        if layout.has_colours() {
            self.density(counts)
        } else {
            self.state_density(counts[0], counts[1])
        }
    }
}

/// Counts words of cells, each given in all bit-planes. For colours, the counts are those of the three planes. Otherwise they
/// are the cells that are not empty, and the sum of their states.
#[inline(always)]
pub fn count_bin(layout: Layout, words: impl Iterator<Item = BitPlanes<u64>>) -> [u32; 3] {
    words.fold([0; 3], |counts, words| match layout.has_colours() {
        true => [0, 1, 2].map(|plane| counts[plane] + words[plane].count_ones()),
        false => {
            let states = words.iter().rfold(0, |higher, word| 2 * higher + word.count_ones());
            [counts[0] + occupied(words).count_ones(), counts[1] + states, 0]
        }
    })
}

impl Densities {
    pub const FULL: u32 = 1 << 15;
    pub const ONE_STATE: u32 = 1 << 8;

    pub fn of(pattern: &Pattern, layout: Layout, grid: BinGrid) -> Self {
        let mut counts = BinCounts::new(layout, grid);
        for (corner, block) in pattern.blocks() {
            counts.add_block(corner, block);
        }
        counts.densities()
    }

    pub fn bin(&self, IVec2 { x, y }: IVec2) -> Option<Density> {
        let size = self.grid.size.as_ivec2();
        let inside = (0..size.x).contains(&x) && (0..size.y).contains(&y);
        inside.then(|| self.bins[(y * size.x + x) as usize])
    }
}

/// The [counts](count_bin) in each bin of a grid.
struct BinCounts {
    layout: Layout,
    grid: BinGrid,
    counts: Vec<[u32; 3]>,
}

impl BinCounts {
    fn new(layout: Layout, grid: BinGrid) -> Self {
        Self { layout, grid, counts: vec![[0; 3]; grid.size.element_product() as usize] }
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
        let grid = self.grid;
        let Some(shown) = Rect::new(corner, Block::SIZE).intersection(grid.cells()) else { return };
        let end = shown.end();
        // Splits a range of rows or columns where one bin ends and the next begins.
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
                let words = within.clone().map(|y| block.row(y).map(|word| word & mask));
                let counts = count_bin(self.layout, words);
                self.add(Point::new(columns.start, rows.start), counts);
            }
        }
    }

    fn densities(self) -> Densities {
        let bins =
            self.counts.iter().map(|&counts| self.grid.density_in(self.layout, counts)).collect();
        Densities { grid: self.grid, grain: Grain::Plain, bins }
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;
    use proptest::prelude::*;

    use super::*;
    use crate::Size;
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
            let mut singly = BinCounts::new(Layout::default(), grid);
            for (cell, colour) in pattern.cells() {
                singly.add(cell, Plane::ALL.map(|plane| colour.has(plane).into()));
            }
            prop_assert_eq!(Densities::of(&pattern, Layout::default(), grid), singly.densities());
        }
    }

    #[test]
    fn one_cell_in_a_vast_bin_has_some_density() {
        let mut counts = BinCounts::new(
            Layout::default(),
            BinGrid { corner: Point::ORIGIN, level: 50, size: UVec2::ONE },
        );
        counts.add(Point::new(5, 5), [0, 1, 0]);
        assert_eq!(counts.densities().bins, [[0, 1, 0, 0]]);
    }
}
