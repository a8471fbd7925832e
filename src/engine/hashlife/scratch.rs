//! Steps squares of four leaves by the CPU engine's circuits.
//!
//! Wrong cells spread in from a square's edges at a cell a generation, so each generation needs two rows fewer than the
//! last, until only the middle is left.
//!
//! Each square is *folded*: one lane of a vector has a row of its north half, and the next lane has the row that is as
//! far from the south edge. The other lanes have other squares. So the rows above and below are whole vectors, which
//! are far quicker to load than ones that overlap what has just been stored, and the rows that are no longer needed
//! are all at one end. The row beyond the fold is the last row, with its lanes exchanged in pairs.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::leaf::{LEAF_SIDE, Leaf, Row, StoredLeaf, WideRow, wide_row};
use super::store::Quarters;
use crate::engine::circuit::{
    ALIVE, Circuit, Column, STATE_BITS, columns, leftwards, next_cells, pick, rightwards, unrolled,
    with_circuit,
};
use crate::engine::program::{Buffers, Code, Loader};

const MOST_LANES: usize = 8;

/// A vector of more lanes has so many squares that a row is seldom quiet in all of them, and none is skipped.
const MOST_LANES_SKIPPED: usize = 4;

/// Rows are compared with their earlier selves once in this many generations, from generation 2 on.
const GENERATIONS_PER_DIFF: usize = 4;

/// The index of the row beyond the fold.
const FOLD: usize = LEAF_SIDE;

/// A vector for each row of a half, and for the row beyond the fold.
type Plane = [[WideRow; MOST_LANES]; FOLD + 1];

/// Three planes, and under majority their union.
type Planes = [Plane; ALIVE + 1];

/// The cells at even and at odd generations.
#[repr(align(64))]
pub struct Scratch([Planes; 2]);

/// Squares to step, which are given by their leaves in each plane.
#[derive(Clone, Copy)]
pub struct Squares<'a> {
    pub stored: &'a [StoredLeaf],
    pub leaves: &'a [Quarters],
    pub planes: usize,
}

impl Scratch {
    pub const EMPTY: Self = Self([[[[0; MOST_LANES]; FOLD + 1]; ALIVE + 1]; 2]);

    /// Adds the middle of each plane of each square to `middles`, after `generations`, which are at most half a leaf's side.
    pub fn step(
        &mut self,
        (level, code): (Level, &Code),
        squares: Squares<'_>,
        generations: usize,
        middles: &mut Vec<Leaf>,
    ) {
        dispatch!(level, simd => self.step_in(simd, code, squares, generations, middles))
    }

    #[inline(always)]
    fn step_in<S: Simd>(
        &mut self,
        simd: S,
        code: &Code,
        Squares { stored, leaves, planes }: Squares<'_>,
        generations: usize,
        middles: &mut Vec<Leaf>,
    ) {
        for some in leaves.chunks(planes * S::u64s::LEN / 2) {
            let [even, odd] = &mut self.0;
            for (square, own) in some.chunks(planes).enumerate() {
                for (words, quarters) in odd.iter_mut().zip(own) {
                    gather(stored, *quarters, words, square);
                }
            }
            for (words, plane) in odd[..planes].iter().zip(&mut *even) {
                join(simd, words, plane);
            }
            self.run(simd, code, planes, generations);
            let (last, spare) = from_and_to(&mut self.0, generations + 1);
            for (plane, words) in last[..planes].iter().zip(&mut *spare) {
                crop(simd, plane, words);
            }
            for square in 0..some.len() / planes {
                middles.extend(spare[..planes].iter().map(|words| middle(words, square)));
            }
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, code: &Code, planes: usize, generations: usize) {
        match code {
            Code::Counted(gates) if planes == 1 => {
                with_circuit!(gates, circuit => self.count::<_, _, 1>(simd, circuit, generations))
            }
            Code::Counted(gates) => {
                unite(&mut self.0[0]);
                with_circuit!(gates, circuit => self.count::<_, _, { ALIVE + 1 }>(simd, circuit, generations))
            }
            Code::History(gates) => {
                with_circuit!(gates, circuit => self.count::<_, _, STATE_BITS>(simd, circuit, generations))
            }
            Code::Hexagonal(circuit) => self.count::<_, _, 1>(simd, *circuit, generations),
            Code::Program(program) => {
                for generation in 1..=generations {
                    program.step(
                        simd,
                        &mut self.rows(simd, planes, generation, generations),
                        false,
                    );
                }
            }
            Code::Alternating(_) | Code::Excitable(..) | Code::Sums(_) | Code::Convolution(_) => {
                unreachable!("HashLife does not support these")
            }
        }
    }

    /// Readies one of so many `generations`.
    #[inline(always)]
    fn rows<S: Simd>(
        &mut self,
        simd: S,
        planes: usize,
        generation: usize,
        generations: usize,
    ) -> Rows<'_> {
        let (from, to) = from_and_to(&mut self.0, generation);
        for plane in &mut from[..planes] {
            let last = load(simd, plane, FOLD - 1);
            store::<S>(last.slide_within_blocks::<1>(last), plane, FOLD);
        }
        Rows { from, to, first: LEAF_SIDE / 2 - (generations - generation) }
    }

    /// Steps a counted rule. A row is skipped if its neighbours are as they were two generations before, since the planes
    /// that it would be put in then have it already. So still lifes and blinkers cost little.
    #[inline(always)]
    fn count<S: Simd, C: Circuit, const N: usize>(
        &mut self,
        simd: S,
        circuit: C,
        generations: usize,
    ) {
        // A bit for each row that may differ from two generations before.
        let mut changed = Row::MAX;
        for generation in 1..=generations {
            let mut rows = self.rows(simd, N, generation, generations);
            changed = (changed | changed << 1 | changed >> 1) & Row::MAX << rows.first;
            let skips = S::u64s::LEN <= MOST_LANES_SKIPPED;
            let awake = match skips {
                true => changed.trailing_zeros() as usize..FOLD - changed.leading_zeros() as usize,
                false => rows.first..FOLD,
            };
            // Each call is compiled for its own value of `compares`.
            if skips && generation % GENERATIONS_PER_DIFF == 2 {
                changed &= rows.count::<S, C, N>(simd, circuit, awake, true);
            } else {
                rows.count::<S, C, N>(simd, circuit, awake, false);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &Plane, y: usize) -> S::u64s {
    S::u64s::from_slice(simd, &plane[y][..S::u64s::LEN])
}

#[inline(always)]
fn store<S: Simd>(rows: S::u64s, plane: &mut Plane, y: usize) {
    rows.store_slice(&mut plane[y][..S::u64s::LEN]);
}

/// `north` in the lanes of north halves, and `south` in the others.
#[inline(always)]
fn by_half<S: Simd>(simd: S, north: S::u32s, south: S::u32s) -> S::u32s {
    const IS_SOUTH: [u64; MOST_LANES] = [0, !0, 0, !0, 0, !0, 0, !0];
    pick(S::u64s::from_slice(simd, &IS_SOUTH[..S::u64s::LEN]).bitcast(), north, south)
}

/// The first of a square's two lanes. The remainder changes nothing, but spares the checks of bounds.
#[inline(always)]
fn north_lane(square: usize) -> usize {
    2 * (square % (MOST_LANES / 2))
}

/// Copies the words of a square's leaves, each of which has two rows, into its two lanes. Those of the west and the
/// east alternate.
#[inline(always)]
fn gather(stored: &[StoredLeaf], quarters: Quarters, words: &mut Plane, square: usize) {
    let lane = north_lane(square);
    for side in 0..2 {
        let (north, south) =
            (&stored[quarters[side] as usize], &stored[quarters[2 + side] as usize]);
        for nth in 0..FOLD / 2 {
            let [upper, lower] = south.pair_of_rows(FOLD / 2 - 1 - nth);
            words[2 * nth + side][lane] = wide_row(north.pair_of_rows(nth));
            words[2 * nth + side][lane + 1] = wide_row([lower, upper]);
        }
    }
}

/// Makes whole rows from what [`gather`] has copied.
#[inline(always)]
fn join<S: Simd>(simd: S, words: &Plane, plane: &mut Plane) {
    for y in (0..FOLD).step_by(2) {
        let (west, east) = (load(simd, words, y), load(simd, words, y + 1));
        store::<S>(west << Row::BITS >> Row::BITS | east << Row::BITS, plane, y);
        store::<S>(west >> Row::BITS | east >> Row::BITS << Row::BITS, plane, y + 1);
    }
}

/// Packs the middles of the rows beside the fold into `words`, two to a word.
#[inline(always)]
fn crop<S: Simd>(simd: S, plane: &Plane, words: &mut Plane) {
    const MARGIN: u32 = Row::BITS / 2;
    for nth in 0..FOLD / 4 {
        let y = FOLD / 2 + 2 * nth;
        let (first, second) = (load(simd, plane, y), load(simd, plane, y + 1));
        store::<S>(first << MARGIN >> Row::BITS | second >> MARGIN << Row::BITS, words, nth);
    }
}

/// The leaf that [`crop`] has put in a square's two lanes.
#[inline(always)]
fn middle(words: &Plane, square: usize) -> Leaf {
    let lane = north_lane(square);
    let mut pairs = [[0; 2]; FOLD / 2];
    for nth in 0..FOLD / 4 {
        let [north, south] = [words[nth][lane], words[nth][lane + 1]];
        pairs[nth] = [north as Row, (north >> Row::BITS) as Row];
        pairs[FOLD / 2 - 1 - nth] = [(south >> Row::BITS) as Row, south as Row];
    }
    bytemuck::cast(pairs)
}

/// Under majority, the fourth plane is the cells that are alive in any.
#[inline(always)]
fn unite(planes: &mut Planes) {
    let [red, green, blue, alive] = planes.each_mut().map(|plane| plane.as_flattened_mut());
    for index in 0..alive.len() {
        alive[index] = red[index] | green[index] | blue[index];
    }
}

/// The planes that a generation is made from, and those that it is put in.
#[inline(always)]
fn from_and_to([even, odd]: &mut [Planes; 2], generation: usize) -> (&mut Planes, &mut Planes) {
    if generation % 2 == 1 { (even, odd) } else { (odd, even) }
}

/// The sums along row `y` of each plane. Hexagons lean the other way in a half that is upside down.
#[inline(always)]
fn sums<S: Simd, C: Circuit, const N: usize>(
    simd: S,
    from: &Planes,
    y: usize,
) -> [Column<S::u32s>; N] {
    let mut rows = [[S::u32s::splat(simd, 0); 3]; N];
    for (row, plane) in rows.iter_mut().zip(from) {
        let [left, cells, right] = abreast(simd, plane, y);
        *row = match C::NEIGHBOURS {
            6 => [by_half(simd, left, right), cells, by_half(simd, right, left)],
            _ => [left, cells, right],
        };
    }
    columns(C::NEIGHBOURS, rows)
}

/// The cells to the left of those in row `y`, the cells themselves, and those to their right.
#[inline(always)]
fn abreast<S: Simd>(simd: S, plane: &Plane, y: usize) -> [S::u32s; 3] {
    let rows = load(simd, plane, y);
    [(rows << 1).bitcast(), rows.bitcast(), (rows >> 1).bitcast()]
}

/// One generation, of the rows from `first` to the fold.
struct Rows<'a> {
    from: &'a Planes,
    to: &'a mut Planes,
    first: usize,
}

impl Rows<'_> {
    /// Steps at least the `awake` rows. If it `compares`, it returns a bit for each row of `to` that this changes.
    ///
    /// A counted rule is the same when rows and columns change places. So here a `Column` lies along a row, and is summed
    /// once for the three rows that need it.
    #[inline(always)]
    fn count<S: Simd, C: Circuit, const N: usize>(
        &mut self,
        simd: S,
        circuit: C,
        awake: Range<usize>,
        compares: bool,
    ) -> Row {
        let needed = WideRow::MAX << (2 * self.first) >> self.first;
        let mut changed = 0;
        // Two rows at a time need fewer copies between registers. A row before the first comes out wrong.
        let pairs = awake.start / 2..awake.end.div_ceil(2).min(FOLD / 2);
        let mut above = sums::<S, C, N>(simd, self.from, (2 * pairs.start).saturating_sub(1));
        let mut here = sums::<S, C, N>(simd, self.from, 2 * pairs.start);
        for pair in pairs {
            let mut differing = S::u64s::splat(simd, 0);
            unrolled!(nth in 0 1 => {
                let y = 2 * pair + nth;
                let below = sums::<S, C, N>(simd, self.from, y + 1);
                let next = next_cells(circuit, rightwards(above), here, leftwards(below));
                for (plane, next) in self.to.iter_mut().zip(next) {
                    differing |= load(simd, plane, y) ^ next.bitcast::<S::u64s>();
                    store::<S>(next.bitcast(), plane, y);
                }
                (above, here) = (here, below);
            });
            if compares {
                changed |=
                    (3 * Row::from((differing & needed).simd_ne(0).any_true())) << (2 * pair);
            }
        }
        changed
    }
}

impl<S: Simd> Buffers<S> for Rows<'_> {
    #[inline(always)]
    fn vectors(&self) -> usize {
        FOLD - self.first
    }

    #[inline(always)]
    fn fetch(&self, simd: S, plane: usize, batch: Range<usize>, mut loader: impl Loader<S>) {
        let plane = &self.from[plane];
        for y in self.first + batch.start..self.first + batch.end {
            let (outer, inner) = (abreast(simd, plane, y - 1), abreast(simd, plane, y + 1));
            let [left, own, right] = abreast(simd, plane, y);
            let mut nine = [own, own, own, left, own, right, own, own, own];
            for x in 0..3 {
                nine[x] = by_half(simd, outer[x], inner[x]);
                nine[6 + x] = by_half(simd, inner[x], outer[x]);
            }
            loader.take(nine);
        }
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, batch: Range<usize>, next: &[u32]) {
        let rows = &mut self.to[plane][self.first..][batch];
        for (row, next) in rows.iter_mut().zip(next.chunks_exact(S::u32s::LEN)) {
            bytemuck::cast_slice_mut(&mut row[..S::u64s::LEN]).copy_from_slice(next);
        }
    }
}
