//! Leaves, the smallest squares, which hold cells.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::small_leaf::SmallLeaf;
use super::table::Square;

/// Bit 0 is leftmost.
pub type Row = u32;
pub type WideRow = u64;
pub const LEAF_SIDE: usize = Row::BITS as usize;
pub const LEAF_LEVEL: u32 = LEAF_SIDE.ilog2();
const WORDS: usize = LEAF_SIDE * LEAF_SIDE / 64;

pub type Leaf = [Row; LEAF_SIDE];

/// The cells of four leaves.
pub type Rows = [WideRow; 2 * LEAF_SIDE];

#[derive(bytemuck::Zeroable)]
pub struct StoredLeaf([AtomicU64; WORDS]);

impl StoredLeaf {
    #[inline(always)]
    pub fn pair_of_rows(&self, nth: usize) -> [Row; 2] {
        bytemuck::cast(self.0[nth].load(Relaxed))
    }

    #[inline(always)]
    pub fn small(&self) -> SmallLeaf {
        let [a, b, c, d, ..] = &self.0;
        bytemuck::cast([a.load(Relaxed), b.load(Relaxed), c.load(Relaxed), d.load(Relaxed)])
    }
}

#[inline(always)]
pub fn wide_row([low, high]: [Row; 2]) -> WideRow {
    WideRow::from(low) | WideRow::from(high) << Row::BITS
}

impl Square for StoredLeaf {
    type Key = Leaf;

    #[inline(always)]
    fn key(&self) -> Leaf {
        let mut words = [0; WORDS];
        for (word, stored) in words.iter_mut().zip(&self.0) {
            *word = stored.load(Relaxed);
        }
        bytemuck::cast(words)
    }

    #[inline(always)]
    fn has_key(&self, cells: &Leaf) -> bool {
        let words = self.0.iter().zip(bytemuck::cast::<Leaf, [u64; WORDS]>(*cells));
        words.fold(0, |differing, (stored, word)| differing | stored.load(Relaxed) ^ word) == 0
    }

    #[inline(always)]
    fn set_key(&self, cells: &Leaf) {
        for (stored, word) in self.0.iter().zip(bytemuck::cast::<Leaf, [u64; WORDS]>(*cells)) {
            stored.store(word, Relaxed);
        }
    }

    #[inline(always)]
    fn hash(cells: &Leaf) -> u32 {
        let words: [u64; WORDS] = bytemuck::cast(*cells);
        let mut hash = 0_u64;
        for &[a, b] in words.as_chunks().0 {
            hash = hash.rotate_left(23).wrapping_add(mix(a, b));
        }
        mix(hash, 0) as u32
    }
}

#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}

pub fn quarter(rows: &Rows, index: usize) -> Leaf {
    std::array::from_fn(|y| (rows[index / 2 * LEAF_SIDE + y] >> (index % 2 * LEAF_SIDE)) as Row)
}
