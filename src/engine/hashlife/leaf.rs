//! The smallest squares, which hold cells, and the stepping of four of them by plain logic.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;

use super::shelf::Square;
use crate::engine::circuit::{Circuit, Column, Neighbours, Sum2};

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

#[inline(always)]
pub fn joined(leaves: &[Leaf; 4]) -> Rows {
    let mut rows = [0; 2 * LEAF_SIDE];
    for (half, [west, east]) in rows.chunks_exact_mut(LEAF_SIDE).zip(leaves.as_chunks().0) {
        for ((row, &west), &east) in half.iter_mut().zip(west).zip(east) {
            *row = WideRow::from(west) | WideRow::from(east) << LEAF_SIDE;
        }
    }
    rows
}

pub fn quarter(rows: &Rows, index: usize) -> Leaf {
    std::array::from_fn(|y| (rows[index / 2 * LEAF_SIDE + y] >> (index % 2 * LEAF_SIDE)) as Row)
}

#[inline(always)]
pub fn middle(rows: &[WideRow]) -> Leaf {
    let mut leaf = [0; LEAF_SIDE];
    for (row, wide) in leaf.iter_mut().zip(&rows[LEAF_SIDE / 2..][..LEAF_SIDE]) {
        *row = (wide >> (LEAF_SIDE / 2)) as Row;
    }
    leaf
}

/// Spare rows at each end keep every vector aligned and in bounds.
const SPARE: usize = 8;

/// Room for four leaves to be stepped back and forth.
#[repr(align(64))]
pub struct Scratch([[WideRow; 2 * (LEAF_SIDE + SPARE)]; 2]);

impl Scratch {
    pub const EMPTY: Self = Self([[0; 2 * (LEAF_SIDE + SPARE)]; 2]);

    /// The middle of four leaves, at most half a leaf's side of generations on. Errors creep in from
    /// the edges at a cell a generation, so each generation needs two rows fewer than the last.
    #[inline(always)]
    pub fn step<S: Simd, C: Circuit>(
        &mut self,
        simd: S,
        circuit: C,
        leaves: &[Leaf; 4],
        generations: usize,
    ) -> Leaf {
        let lanes = S::u64s::LEN;
        let [from, to] = &mut self.0;
        let (mut from, mut to) = (from, to);
        from[SPARE..][..2 * LEAF_SIDE].copy_from_slice(&joined(leaves));
        for generations_left in (0..generations.min(LEAF_SIDE / 2)).rev() {
            let skipped = (LEAF_SIDE / 2 - generations_left) / lanes * lanes;
            let mut row = SPARE + skipped;
            while row < SPARE + 2 * LEAF_SIDE - skipped {
                let rows = &from[row - 1..][..lanes + 2];
                let column = Column::<S::u32s>::new(
                    C::DIAGONALS,
                    S::u64s::from_slice(simd, &rows[..lanes]).bitcast(),
                    S::u64s::from_slice(simd, &rows[1..=lanes]).bitcast(),
                    S::u64s::from_slice(simd, &rows[2..]).bitcast(),
                );
                let ones: S::u64s = column.sideways.ones.bitcast();
                let twos: S::u64s = column.sideways.twos.bitcast();
                let left = Sum2 { ones: (ones << 1).bitcast(), twos: (twos << 1).bitcast() };
                let right = Sum2 { ones: (ones >> 1).bitcast(), twos: (twos >> 1).bitcast() };
                let next = circuit.lives(column.cells, Neighbours::new(left, column, right));
                next.bitcast::<S::u64s>().store_slice(&mut to[row..][..lanes]);
                row += lanes;
            }
            (from, to) = (to, from);
        }
        middle(&from[SPARE..])
    }
}
