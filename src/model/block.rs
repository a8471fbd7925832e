//! A square of 64×64 cells, packed a bit a plane: the unit in which patterns are kept and moved.

use super::{BitPlanes, Census, Colour, Point, Population, Rect, Size, each_bit_plane};

/// A word for each row of each plane. Bit 0 is the leftmost cell.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Block(pub BitPlanes<[u64; 64]>);

impl Block {
    pub const SIDE: i64 = 64;
    pub const SIZE: Size = Size::new(64, 64);
    pub const EMPTY: Self = Self([[0; 64]; _]);

    pub fn is_empty(&self) -> bool {
        self.0 == Self::EMPTY.0
    }

    /// Each plane of one row.
    pub fn row(&self, y: usize) -> BitPlanes<u64> {
        each_bit_plane(|plane| self.0[plane][y])
    }

    pub fn set_row(&mut self, y: usize, words: BitPlanes<u64>) {
        self.0.iter_mut().zip(words).for_each(|(plane, word)| plane[y] = word);
    }

    pub fn superpose_row(&mut self, y: usize, words: BitPlanes<u64>) {
        for (plane, word) in self.0.iter_mut().zip(words) {
            plane[y] |= word;
        }
    }

    pub fn set(&mut self, x: u32, y: usize, colour: Colour) {
        self.set_row(y, self.row(y).map(|word| word & !(1 << x)));
        self.superpose_row(y, colour.words(1 << x));
    }

    /// The cells of a row that are alive in any plane.
    pub fn alive(&self, y: usize) -> u64 {
        self.0.iter().fold(0, |alive, plane| alive | plane[y])
    }

    /// The live cells, in reading order, relative to the block's corner.
    pub fn cells(&self) -> impl Iterator<Item = (Point, Colour)> {
        (0..64).flat_map(move |y| {
            set_bits(self.alive(y))
                .map(move |x| (Point::new(x.into(), y as i64), Colour::in_words(self.row(y), x)))
        })
    }

    /// The first column, length and colour of each run of live cells in a row.
    pub fn runs(&self, y: usize) -> impl Iterator<Item = (u32, u32, Colour)> {
        let words = self.row(y);
        let unlike_left = words.iter().fold(0, |unlike, word| unlike | word ^ word << 1);
        set_bits(unlike_left & self.alive(y)).map(move |first| {
            let length = (unlike_left >> first >> 1).trailing_zeros().min(63 - first) + 1;
            (first, length, Colour::in_words(words, first))
        })
    }

    /// Adds the cells of `other`, shifted by `by`, which is less than 64 each way.
    pub fn superpose(&mut self, other: &Self, by: Point) {
        let rows = 64 - by.y.unsigned_abs() as usize;
        let skipped = (-by.y).max(0) as usize;
        let (left, right) = (by.x.max(0), (-by.x).max(0));
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            let ours = &mut ours[by.y.max(0) as usize..][..rows];
            for (word, added) in ours.iter_mut().zip(&theirs[skipped..]) {
                *word |= added << left >> right;
            }
        }
    }

    /// Exchanges rows and columns, by swapping the two off-diagonal quarters, then those within each
    /// quarter, and so on down.
    pub fn transposed(&self) -> Self {
        let mut block = self.clone();
        for rows in &mut block.0 {
            for half in [32, 16, 8, 4, 2, 1] {
                let lower = u64::MAX / ((1 << half) + 1);
                for y in (0..64).filter(|y| y & half == 0) {
                    let differing = (rows[y] >> half ^ rows[y + half]) & lower;
                    rows[y] ^= differing << half;
                    rows[y + half] ^= differing;
                }
            }
        }
        block
    }

    /// Changes each plane of each cell that is alive in `flips`.
    pub fn flip(&mut self, flips: &Self) {
        for (word, flipped) in self.0.as_flattened_mut().iter_mut().zip(flips.0.as_flattened()) {
            *word ^= flipped;
        }
    }

    /// Empties every cell outside `kept`, which is relative to the block's corner and within it.
    pub fn crop(&mut self, kept: Rect) {
        let columns = Self::columns(kept.x as u32, kept.width as u32);
        for plane in &mut self.0 {
            for (y, word) in (0..).zip(plane) {
                *word &= if (kept.y..kept.end().y).contains(&y) { columns } else { 0 };
            }
        }
    }

    /// The mask of `count` columns from `first`. `count` is 1 to 64.
    pub fn columns(first: u32, count: u32) -> u64 {
        u64::MAX >> (64 - count) << first
    }

    /// The box around the live cells, relative to the block's corner.
    pub fn bounds(&self) -> Option<Rect> {
        let top = (0..64).find(|&y| self.alive(y) != 0)?;
        let bottom = (0..64).rfind(|&y| self.alive(y) != 0)?;
        let columns = self.0.as_flattened().iter().fold(0, |all, word| all | word);
        let corner = Point::new(columns.trailing_zeros().into(), top as i64);
        let end = Point::new((64 - columns.leading_zeros()).into(), bottom as i64 + 1);
        Some(Rect::between(corner, end))
    }

    /// The population and bounds of this block when its corner is at `corner`.
    pub fn census(&self, corner: Point) -> Census {
        let count = |plane: usize| self.0[plane].iter().map(|word| word.count_ones()).sum();
        let any = (0..64).map(|y| self.alive(y).count_ones()).sum();
        Census {
            population: Population::from_counts([count(0), count(1), count(2), any]),
            bounds: self.bounds().map(|bounds| bounds.shifted(corner)),
        }
    }
}

/// The places of the set bits of `word`, lowest first.
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        place
    })
}
