//! A square of 64×64 cells, packed a bit a plane: the unit in which patterns are kept and moved.

use std::hash::{Hash, Hasher};

use super::{
    BIT_PLANES, BitPlanes, Census, Point, Population, Rect, Size, State, each_bit_plane, occupied,
};

/// One bit-plane of a block: a word for each row. Bit 0 is the leftmost cell.
pub type Rows = [u64; 64];

const NO_ROWS: Rows = [0; 64];

#[derive(Clone)]
pub struct Block {
    /// The three bit-planes that hold a colour, or a state under 8.
    low: [Rows; 3],
    /// The other bit-planes. They take no memory until a cell needs them.
    high: Option<Box<[Rows; BIT_PLANES - 3]>>,
}

impl Block {
    pub const SIDE: i64 = 64;
    pub const SIZE: Size = Size::new(64, 64);
    pub const EMPTY: Self = Self::of_colours([NO_ROWS; 3]);

    pub const fn of_colours(planes: [Rows; 3]) -> Self {
        Self { low: planes, high: None }
    }

    pub fn of_planes(planes: impl IntoIterator<Item = Rows>) -> Self {
        let mut block = Self::EMPTY;
        for (plane, rows) in planes.into_iter().enumerate().filter(|(_, rows)| *rows != NO_ROWS) {
            *block.plane_mut(plane) = rows;
        }
        block
    }

    pub fn plane(&self, plane: usize) -> &Rows {
        self.low.get(plane).or_else(|| Some(&self.high.as_ref()?[plane - 3])).unwrap_or(&NO_ROWS)
    }

    pub fn plane_mut(&mut self, plane: usize) -> &mut Rows {
        match plane.checked_sub(3) {
            None => &mut self.low[plane],
            Some(higher) => &mut self.high.get_or_insert_with(|| Box::new([NO_ROWS; _]))[higher],
        }
    }

    /// The bit-planes that are stored, lowest first.
    pub fn planes(&self) -> impl Iterator<Item = &Rows> {
        self.low.iter().chain(self.high.as_deref().into_iter().flatten())
    }

    pub fn planes_mut(&mut self) -> impl Iterator<Item = &mut Rows> {
        self.low.iter_mut().chain(self.high.as_deref_mut().into_iter().flatten())
    }

    #[cfg(feature = "window")]
    pub fn bytes(&self) -> usize {
        self.planes().count() * size_of::<Rows>()
    }

    /// False if no cell is in a state over 7.
    pub fn may_be_deep(&self) -> bool {
        self.high.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.planes().all(|rows| *rows == NO_ROWS)
    }

    /// Each bit-plane of one row.
    #[inline]
    pub fn row(&self, y: usize) -> BitPlanes<u64> {
        each_bit_plane(|plane| self.plane(plane)[y])
    }

    #[inline]
    pub fn set_row(&mut self, y: usize, words: BitPlanes<u64>) {
        self.change_row(y, words, |word, new| *word = new);
    }

    #[inline]
    pub fn superpose_row(&mut self, y: usize, words: BitPlanes<u64>) {
        self.change_row(y, words, |word, added| *word |= added);
    }

    #[inline]
    fn change_row(&mut self, y: usize, words: BitPlanes<u64>, change: impl Fn(&mut u64, u64)) {
        (0..3).for_each(|plane| change(&mut self.low[plane][y], words[plane]));
        if self.high.is_some() || words[3..].iter().any(|&word| word != 0) {
            (3..BIT_PLANES).for_each(|plane| change(&mut self.plane_mut(plane)[y], words[plane]));
        }
    }

    pub fn set(&mut self, x: u32, y: usize, state: State) {
        self.change_row(y, state.words(1 << x), |word, bit| *word = *word & !(1 << x) | bit);
    }

    /// The cells of a row that are not empty.
    #[inline]
    pub fn alive(&self, y: usize) -> u64 {
        occupied(self.row(y))
    }

    /// The live cells, in reading order, relative to the block's corner.
    pub fn cells(&self) -> impl Iterator<Item = (Point, State)> {
        (0..64).flat_map(move |y| {
            let words = self.row(y);
            set_bits(occupied(words))
                .map(move |x| (Point::new(x.into(), y as i64), State::in_words(words, x)))
        })
    }

    /// The first column, length and state of each run of live cells in a row.
    pub fn runs(&self, y: usize) -> impl Iterator<Item = (u32, u32, State)> {
        let words = self.row(y);
        let unlike_left = occupied(words.map(|word| word ^ word << 1));
        set_bits(unlike_left & occupied(words)).map(move |first| {
            let length = (unlike_left >> first >> 1).trailing_zeros().min(63 - first) + 1;
            (first, length, State::in_words(words, first))
        })
    }

    /// Adds the cells of `other`, shifted by `by`, which is less than 64 each way.
    pub fn superpose(&mut self, other: &Self, by: Point) {
        let rows = 64 - by.y.unsigned_abs() as usize;
        let skipped = (-by.y).max(0) as usize;
        let (left, right) = (by.x.max(0), (-by.x).max(0));
        for (plane, theirs) in other.planes().enumerate() {
            let ours = &mut self.plane_mut(plane)[by.y.max(0) as usize..][..rows];
            for (word, added) in ours.iter_mut().zip(&theirs[skipped..]) {
                *word |= added << left >> right;
            }
        }
    }

    /// Exchanges rows and columns, by swapping the two off-diagonal quarters, then those within each
    /// quarter, and so on down.
    pub fn transposed(&self) -> Self {
        let mut block = self.clone();
        for rows in block.planes_mut() {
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
        for (plane, rows) in flips.planes().enumerate() {
            self.plane_mut(plane).iter_mut().zip(rows).for_each(|(word, flipped)| *word ^= flipped);
        }
    }

    /// Empties every cell outside `kept`, which is relative to the block's corner and within it.
    pub fn crop(&mut self, kept: Rect) {
        let columns = Self::columns(kept.x as u32, kept.width as u32);
        for plane in self.planes_mut() {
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
        let columns = self.planes().flatten().fold(0, |all, word| all | word);
        let corner = Point::new(columns.trailing_zeros().into(), top as i64);
        let end = Point::new((64 - columns.leading_zeros()).into(), bottom as i64 + 1);
        Some(Rect::between(corner, end))
    }

    /// The population and bounds of this block when its corner is at `corner`.
    pub fn census(&self, corner: Point) -> Census {
        let count = |plane: usize| self.low[plane].iter().map(|word| word.count_ones()).sum();
        let any = (0..64).map(|y| self.alive(y).count_ones()).sum();
        Census {
            population: Population::from_counts([count(0), count(1), count(2), any]),
            bounds: self.bounds().map(|bounds| bounds.shifted(corner)),
        }
    }
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        (0..BIT_PLANES).all(|plane| self.plane(plane) == other.plane(plane))
    }
}

impl Eq for Block {}

/// Checkpoints store this hash, so it must never change.
impl Hash for Block {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.low.hash(hasher);
        if let Some(high) = self.high.as_ref().filter(|high| ***high != [NO_ROWS; _]) {
            high.hash(hasher);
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
