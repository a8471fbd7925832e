//! Leaves, the smallest squares, which hold cells. Four leaves are stepped together by the CPU engine's circuits.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::small_leaf::SmallLeaf;
use super::table::Square;
use crate::engine::circuit::{ALIVE, Circuit, STATE_BITS, Sum2, columns, next_cells, with_circuit};
use crate::engine::program::{Buffers, Code, Loader, Program};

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
    pub fn small(&self) -> SmallLeaf {
        let [a, b, c, d, ..] = &self.0;
        bytemuck::cast([a.load(Relaxed), b.load(Relaxed), c.load(Relaxed), d.load(Relaxed)])
    }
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

/// Three planes, and under majority their union.
const MOST_PLANES: usize = ALIVE + 1;

type Plane = [WideRow; 2 * (LEAF_SIDE + SPARE)];

/// Room for four leaves of each plane to be stepped back and forth.
#[repr(align(64))]
pub struct Scratch([[Plane; MOST_PLANES]; 2]);

impl Scratch {
    pub const EMPTY: Self = Self([[[0; 2 * (LEAF_SIDE + SPARE)]; MOST_PLANES]; 2]);

    /// Steps four leaves of one plane, or of several, and returns their middle. `generations` is at most half a
    /// leaf's side.
    #[inline(always)]
    pub fn step<const PLANES: usize>(
        &mut self,
        level: Level,
        code: &Code,
        leaves: &[[Leaf; 4]; PLANES],
        generations: usize,
    ) -> [Leaf; PLANES] {
        let [from, to] = &mut self.0;
        let mut planes = Planes { from, to, rows: 0..0 };
        match code {
            Code::Counted(gates) => with_circuit!(gates, circuit => dispatch!(level, simd => {
                planes.load(leaves);
                match PLANES {
                    1 => planes.count::<_, _, 1>(simd, circuit, generations),
                    3 => {
                        planes.unite();
                        planes.count::<_, _, { ALIVE + 1 }>(simd, circuit, generations)
                    }
                    _ => unreachable!("a counted rule has colours"),
                }
            })),
            Code::History(_) if PLANES != STATE_BITS => {
                unreachable!("the bits of a state are bundled")
            }
            Code::History(gates) => with_circuit!(gates, circuit => dispatch!(level, simd => {
                planes.load(leaves);
                planes.count::<_, _, STATE_BITS>(simd, circuit, generations)
            })),
            Code::Hexagonal(circuit) => dispatch!(level, simd => {
                planes.load(leaves);
                planes.count::<_, _, 1>(simd, *circuit, generations)
            }),
            Code::Program(program) => {
                planes.load(leaves);
                planes.run(level, program, generations)
            }
            Code::Alternating(_) | Code::Sums(_) | Code::Convolution(_) => {
                unreachable!("HashLife does not support these")
            }
        }
        std::array::from_fn(|plane| middle(&planes.from[plane][SPARE..]))
    }
}

struct Planes<'a> {
    from: &'a mut [Plane; MOST_PLANES],
    to: &'a mut [Plane; MOST_PLANES],
    /// The rows that a program is to step.
    rows: Range<usize>,
}

/// The rows to step. Wrong cells spread in from the edges at a cell a generation, so each generation needs two rows
/// fewer than the last.
#[inline(always)]
fn needed(generations_left: usize, lanes: usize) -> Range<usize> {
    let skipped = (LEAF_SIDE / 2 - generations_left) / lanes * lanes;
    SPARE + skipped..SPARE + 2 * LEAF_SIDE - skipped
}

/// A vector of rows, with those above and below.
#[inline(always)]
fn three<S: Simd>(simd: S, plane: &Plane, row: usize) -> [S::u32s; 3] {
    let lanes = S::u64s::LEN;
    let rows = &plane[row - 1..][..lanes + 2];
    [
        S::u64s::from_slice(simd, &rows[..lanes]).bitcast(),
        S::u64s::from_slice(simd, &rows[1..=lanes]).bitcast(),
        S::u64s::from_slice(simd, &rows[2..]).bitcast(),
    ]
}

/// The cells to the left of these, the cells themselves, and those to their right.
#[inline(always)]
fn abreast<S: Simd>(cells: S::u32s) -> [S::u32s; 3] {
    let rows: S::u64s = cells.bitcast();
    [(rows << 1).bitcast(), cells, (rows >> 1).bitcast()]
}

impl Planes<'_> {
    #[inline(always)]
    fn load<const PLANES: usize>(&mut self, leaves: &[[Leaf; 4]; PLANES]) {
        for (plane, leaves) in self.from.iter_mut().zip(leaves) {
            plane[SPARE..][..2 * LEAF_SIDE].copy_from_slice(&joined(leaves));
        }
    }

    /// Under majority, the fourth plane is the cells that are alive in any.
    #[inline(always)]
    fn unite(&mut self) {
        let [red, green, blue, alive] = &mut *self.from;
        *alive = std::array::from_fn(|y| red[y] | green[y] | blue[y]);
    }

    #[inline(always)]
    fn count<S: Simd, C: Circuit, const N: usize>(
        &mut self,
        simd: S,
        circuit: C,
        generations: usize,
    ) {
        let lanes = S::u64s::LEN;
        let zero = S::u32s::splat(simd, 0);
        for generations_left in (0..generations.min(LEAF_SIDE / 2)).rev() {
            let Range { start: mut row, end } = needed(generations_left, lanes);
            while row < end {
                let mut rows = [[zero; 3]; N];
                for (rows, plane) in rows.iter_mut().zip(&*self.from) {
                    *rows = three(simd, plane, row);
                }
                let here = columns(C::NEIGHBOURS, rows);
                let [mut left, mut right] = [[here[0].leftwards; N]; 2];
                for plane in 0..N {
                    let Sum2 { ones, twos } = here[plane].rightwards;
                    left[plane] = Sum2 { ones: abreast::<S>(ones)[0], twos: abreast::<S>(twos)[0] };
                    let Sum2 { ones, twos } = here[plane].leftwards;
                    right[plane] =
                        Sum2 { ones: abreast::<S>(ones)[2], twos: abreast::<S>(twos)[2] };
                }
                for (plane, next) in self.to.iter_mut().zip(next_cells(circuit, left, here, right))
                {
                    next.bitcast::<S::u64s>().store_slice(&mut plane[row..][..lanes]);
                }
                row += lanes;
            }
            std::mem::swap(&mut self.from, &mut self.to);
        }
    }

    #[inline(never)]
    fn run(&mut self, level: Level, program: &Program, generations: usize) {
        for generations_left in (0..generations.min(LEAF_SIDE / 2)).rev() {
            self.rows = needed(generations_left, SPARE);
            dispatch!(level, simd => program.step(simd, self, false));
            std::mem::swap(&mut self.from, &mut self.to);
        }
    }
}

impl<S: Simd> Buffers<S> for Planes<'_> {
    #[inline(always)]
    fn vectors(&self) -> usize {
        self.rows.len() / S::u64s::LEN
    }

    #[inline(always)]
    fn fetch(&self, simd: S, plane: usize, batch: Range<usize>, mut loader: Loader<'_>) {
        for index in batch {
            let [above, own, below] =
                three(simd, &self.from[plane], self.rows.start + index * S::u64s::LEN);
            let [above, own, below] = [abreast::<S>(above), abreast::<S>(own), abreast::<S>(below)];
            loader.take::<S>([
                above[0], above[1], above[2], own[0], own[1], own[2], below[0], below[1], below[2],
            ]);
        }
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, batch: Range<usize>, next: &[u32]) {
        let first = self.rows.start + batch.start * S::u64s::LEN;
        let rows: &mut [u32] =
            bytemuck::cast_slice_mut(&mut self.to[plane][first..][..batch.len() * S::u64s::LEN]);
        rows.copy_from_slice(&next[..rows.len()]);
    }
}
