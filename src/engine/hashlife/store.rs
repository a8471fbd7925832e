//! Every square that HashLife has seen, each kept once, with what it was found to become.
//! Squares have one plane, so the three planes of a board share whatever they have in common.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::leaf::{self, LEAF_LEVEL, LEAF_SIDE, Leaf, Rows, StoredLeaf, mix};
use super::table::{Claim, EMPTY, ID_BITS, Id, Square, Table};

/// North-west, north-east, south-west and south-east.
pub type Quarters = [Id; 4];

/// More than the level of a square that covers every coordinate, with room to grow around it.
pub const LEVELS: usize = 70;

/// A thread's places on each table, by level.
pub type Claims = [Claim; LEVELS];

pub const NO_CLAIMS: Claims = [const { 0..0 }; LEVELS];

/// A result is the middle half of a square, later on. It is kept as that square's number, with a
/// *tag* in the bits above, which says how much later, or that the result is not known.
pub const ID_MASK: u32 = (1 << ID_BITS) - 1;
pub const UNKNOWN: u32 = 0;
/// With this tag, the low bits are the number of the thread that is computing the result.
pub const BEING_FOUND: u32 = !ID_MASK;
const TAGS: usize = (BEING_FOUND >> ID_BITS) as usize - 1;

/// How far a square is to be stepped, and where its result is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stride {
    pub place: usize,
    pub tag: u32,
}

impl Stride {
    /// As far as a square can go: a quarter of its side.
    pub const FULL: Self = Self { place: 0, tag: 1 << ID_BITS };
}

#[derive(bytemuck::Zeroable)]
pub struct Branch {
    quarters: [AtomicU64; 2],
    /// After the full stride, and after the last shorter one that was asked for.
    pub results: [AtomicU32; 2],
}

impl Square for Branch {
    type Key = Quarters;

    #[inline(always)]
    fn key(&self) -> Quarters {
        bytemuck::cast([self.quarters[0].load(Relaxed), self.quarters[1].load(Relaxed)])
    }

    #[inline(always)]
    fn has_key(&self, quarters: &Quarters) -> bool {
        let [north, south]: [u64; 2] = bytemuck::cast(*quarters);
        (self.quarters[0].load(Relaxed) ^ north) | (self.quarters[1].load(Relaxed) ^ south) == 0
    }

    #[inline(always)]
    fn set_key(&self, quarters: &Quarters) {
        let [north, south] = bytemuck::cast(*quarters);
        self.quarters[0].store(north, Relaxed);
        self.quarters[1].store(south, Relaxed);
    }

    #[inline(always)]
    fn hash(quarters: &Quarters) -> u32 {
        let [north, south] = bytemuck::cast(*quarters);
        mix(north, south) as u32
    }

    fn copy_from(&self, other: &Self) {
        self.set_key(&other.key());
        for (ours, theirs) in self.results.iter().zip(&other.results) {
            ours.store(theirs.load(Relaxed), Relaxed);
        }
    }
}

#[derive(Default)]
pub struct Level {
    pub table: Table<Branch>,
    /// The generations that each tag of a short stride stands for.
    short_strides: Vec<u64>,
}

pub struct Store {
    pub leaves: Table<StoredLeaf>,
    /// The branches, from the level above the leaves up.
    pub levels: Vec<Level>,
    /// The claims of whichever thread has exclusive access.
    pub claims: Claims,
}

impl Default for Store {
    fn default() -> Self {
        Self { leaves: Table::default(), levels: Vec::new(), claims: NO_CLAIMS }
    }
}

impl Store {
    pub fn bytes(&self) -> usize {
        self.leaves.bytes() + self.levels.iter().map(|level| level.table.bytes()).sum::<usize>()
    }

    /// Counts the places that threads have claimed, and so may be a little too high.
    pub fn squares(&self) -> usize {
        self.leaves.len() + self.levels.iter().map(|level| level.table.len()).sum::<usize>()
    }

    #[inline(always)]
    pub fn branches(&self, level: u32) -> &Table<Branch> {
        &self.levels[(level - LEAF_LEVEL - 1) as usize].table
    }

    /// Makes the tables up to `level`, which must be done before a square of it is asked about.
    pub fn reach(&mut self, level: u32) {
        let levels = self.levels.len().max((level - LEAF_LEVEL) as usize);
        self.levels.resize_with(levels, Level::default);
    }

    fn level_mut(&mut self, level: u32) -> &mut Level {
        self.reach(level);
        &mut self.levels[(level - LEAF_LEVEL - 1) as usize]
    }

    #[inline(always)]
    pub fn cells(&self, leaf: Id) -> Leaf {
        self.leaves.get(leaf).key()
    }

    #[inline(always)]
    pub fn quarters(&self, branch: Id, level: u32) -> Quarters {
        self.branches(level).get(branch).key()
    }

    /// The cells of four leaves.
    pub fn rows(&self, quarters: Quarters) -> Rows {
        let halves: [[Leaf; 2]; 2] = bytemuck::cast(quarters.map(|id| self.cells(id)));
        std::array::from_fn(|y| {
            leaf::wide_row(halves[y / LEAF_SIDE].each_ref().map(|side| side[y % LEAF_SIDE]))
        })
    }

    pub fn leaf(&mut self, cells: Leaf) -> Id {
        self.leaves.add(&cells, &mut self.claims[LEAF_LEVEL as usize])
    }

    pub fn branch(&mut self, quarters: Quarters, level: u32) -> Id {
        self.reach(level);
        let table = &mut self.levels[(level - LEAF_LEVEL - 1) as usize].table;
        table.add(&quarters, &mut self.claims[level as usize])
    }

    /// The quarters of the middle half of a square, from its own, which must be branches.
    #[inline(always)]
    pub fn inner(&self, [a, b, c, d]: Quarters, level: u32) -> Quarters {
        let table = self.branches(level - 1);
        [table.get(a).key()[3], table.get(b).key()[2], table.get(c).key()[1], table.get(d).key()[0]]
    }

    /// The same cells in the middle of a square one level higher.
    pub fn padded(&mut self, branch: Id, level: u32) -> Id {
        let mut quarters = self.quarters(branch, level);
        for (index, quarter) in quarters.iter_mut().enumerate() {
            let mut outer = [EMPTY; 4];
            outer[3 - index] = *quarter;
            *quarter = self.branch(outer, level);
        }
        self.branch(quarters, level + 1)
    }

    /// Whether all of the life is in the middle half. The quarters must be branches.
    pub fn is_padded(&self, branch: Id, level: u32) -> bool {
        let is_inward = |(index, quarter): (usize, Id)| {
            let mut parts = self.quarters(quarter, level - 1).into_iter().enumerate();
            parts.all(|(place, id)| id == EMPTY || place == 3 - index)
        };
        self.quarters(branch, level).into_iter().enumerate().all(is_inward)
    }

    /// The stride for `generations`, which are fewer than a quarter of the side. When a level has used all of its tags,
    /// its short results are forgotten.
    pub fn short_stride(&mut self, level: u32, generations: u64) -> Stride {
        const PLACE: usize = 1;
        let Level { table, short_strides } = self.level_mut(level);
        let index = short_strides.iter().position(|&known| known == generations);
        let index = index.unwrap_or_else(|| {
            if short_strides.len() == TAGS {
                short_strides.clear();
                table.all().iter().for_each(|branch| branch.results[PLACE].store(UNKNOWN, Relaxed));
            }
            short_strides.push(generations);
            short_strides.len() - 1
        });
        Stride { place: PLACE, tag: (index as u32 + 1) << ID_BITS }
    }

    /// Grows each table that is nearly full. Says whether all could.
    pub fn grow(&mut self) -> bool {
        fn grow<T: Square>(table: &mut Table<T>) -> bool {
            if table.is_nearly_full() && table.can_grow() {
                table.grow();
            }
            !table.is_nearly_full()
        }
        let leaves_grew = grow(&mut self.leaves);
        self.levels.iter_mut().fold(leaves_grew, |all, level| grow(&mut level.table) & all)
    }
}
