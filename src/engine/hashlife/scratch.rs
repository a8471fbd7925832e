//! Steps squares of four leaves by the CPU engine's circuits.
//!
//! Wrong cells spread in from a square's edges at a cell a generation, so each generation needs two rows and two
//! columns fewer than the last, until only the middle is left.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::leaf::{self, LEAF_SIDE, Leaf, WideRow};
use super::store::{Quarters, Store};
use crate::engine::circuit::{ALIVE, Circuit, STATE_BITS, Sum2, columns, next_cells, with_circuit};
use crate::engine::program::{Buffers, Code, Loader, Program};

/// The squares that take turns at each generation. A square's rows are slow to load just after they are stored.
pub const TOGETHER: usize = 4;

/// Rows are compared with their earlier selves once in this many generations, from generation 2 on.
const GENERATIONS_PER_DIFF: usize = 4;

/// Spare rows at each end keep every vector aligned and in bounds.
const SPARE: usize = 8;

type Plane = [WideRow; 2 * (LEAF_SIDE + SPARE)];

/// Three planes, and under majority their union.
type Planes = [Plane; ALIVE + 1];

/// Some squares, each with its cells at even and at odd generations.
#[repr(align(64))]
pub struct Scratch([[Planes; 2]; TOGETHER]);

impl Scratch {
    pub const EMPTY: Self = Self([[[[0; 2 * (LEAF_SIDE + SPARE)]; ALIVE + 1]; 2]; TOGETHER]);

    /// Steps up to [`TOGETHER`] squares, which are given by their leaves in each plane, and adds the middle of each plane
    /// to `middles`. `generations` is at most half a leaf's side.
    #[inline(always)]
    pub fn step<const PLANES: usize>(
        &mut self,
        (level, code): (Level, &Code),
        store: &Store,
        leaves: &[[Quarters; PLANES]],
        generations: usize,
        middles: &mut Vec<Leaf>,
    ) {
        let squares = &mut self.0[..leaves.len()];
        for ([planes, _], leaves) in squares.iter_mut().zip(leaves) {
            for (plane, [nw, ne, sw, se]) in planes.iter_mut().zip(leaves) {
                let stored = store.leaves.places();
                let (north, south) = plane[SPARE..].split_at_mut(LEAF_SIDE);
                leaf::join_stored(&stored[*nw as usize], &stored[*ne as usize], north);
                leaf::join_stored(&stored[*sw as usize], &stored[*se as usize], south);
            }
        }
        match code {
            Code::Counted(gates) => {
                with_circuit!(gates, circuit => dispatch!(level, simd => match PLANES {
                    1 => count::<_, _, 1>(simd, circuit, squares, generations),
                    3 => {
                        squares.iter_mut().for_each(|[planes, _]| unite(planes));
                        count::<_, _, { ALIVE + 1 }>(simd, circuit, squares, generations)
                    }
                    _ => unreachable!("a counted rule has colours"),
                }))
            }
            Code::History(_) if PLANES != STATE_BITS => {
                unreachable!("the bits of a state are bundled")
            }
            Code::History(gates) => with_circuit!(gates, circuit => dispatch!(level, simd => {
                count::<_, _, STATE_BITS>(simd, circuit, squares, generations)
            })),
            Code::Hexagonal(circuit) => {
                dispatch!(level, simd => count::<_, _, 1>(simd, *circuit, squares, generations))
            }
            Code::Program(program) => {
                squares.iter_mut().for_each(|square| run(level, program, square, generations))
            }
            Code::Alternating(_) | Code::Excitable(..) | Code::Sums(_) | Code::Convolution(_) => {
                unreachable!("HashLife does not support these")
            }
        }
        for plane in squares.iter().flat_map(|square| &square[generations % 2][..PLANES]) {
            middles.push(leaf::middle(&plane[SPARE..]));
        }
    }
}

/// Under majority, the fourth plane is the cells that are alive in any.
#[inline(always)]
fn unite([red, green, blue, alive]: &mut Planes) {
    *alive = std::array::from_fn(|y| red[y] | green[y] | blue[y]);
}

/// The planes that a generation is made from, and those that it is put in.
#[inline(always)]
fn from_and_to([even, odd]: &mut [Planes; 2], generation: usize) -> (&Planes, &mut Planes) {
    if generation % 2 == 1 { (even, odd) } else { (odd, even) }
}

/// Steps a counted rule. A row is skipped if its neighbours are as they were two generations before, since the planes
/// that it would be put in then have it already. So still lifes and blinkers cost little.
#[inline(always)]
fn count<S: Simd, C: Circuit, const N: usize>(
    simd: S,
    circuit: C,
    squares: &mut [[Planes; 2]],
    generations: usize,
) {
    let lanes = S::u64s::LEN;
    // A bit for each row that may differ from two generations before.
    let mut changes = [WideRow::MAX; TOGETHER];
    for generation in 1..=generations {
        let skipped = LEAF_SIDE / 2 - (generations - generation);
        let needed = WideRow::MAX << (2 * skipped) >> skipped;
        for (square, changed) in squares.iter_mut().zip(&mut changes) {
            let (from, to) = from_and_to(square, generation);
            *changed = (*changed | *changed << 1 | *changed >> 1) & needed;
            let mut row = changed.trailing_zeros() as usize / lanes * lanes;
            let end = (WideRow::BITS - changed.leading_zeros()) as usize;
            if generation % GENERATIONS_PER_DIFF == 2 {
                let mut found = 0;
                while row < end {
                    let differing = count_rows::<S, C, N>(simd, circuit, from, to, row) & needed;
                    found |= differing.simd_ne(0).to_bitmask() << row;
                    row += lanes;
                }
                *changed &= found;
            } else {
                while row < end {
                    count_rows::<S, C, N>(simd, circuit, from, to, row);
                    row += lanes;
                }
            }
        }
    }
}

/// Steps a vector of rows, and returns the cells of `to` that this changes.
#[inline(always)]
fn count_rows<S: Simd, C: Circuit, const N: usize>(
    simd: S,
    circuit: C,
    from: &Planes,
    to: &mut Planes,
    row: usize,
) -> S::u64s {
    // The remainder lets the compiler drop the bounds checks.
    let row = SPARE + row % (2 * LEAF_SIDE);
    let mut rows = [[S::u32s::splat(simd, 0); 3]; N];
    for (rows, plane) in rows.iter_mut().zip(from) {
        *rows = three(simd, plane, row);
    }
    let here = columns(C::NEIGHBOURS, rows);
    let [mut left, mut right] = [[here[0].leftwards; N]; 2];
    for plane in 0..N {
        let Sum2 { ones, twos } = here[plane].rightwards;
        left[plane] = Sum2 { ones: abreast::<S>(ones)[0], twos: abreast::<S>(twos)[0] };
        let Sum2 { ones, twos } = here[plane].leftwards;
        right[plane] = Sum2 { ones: abreast::<S>(ones)[2], twos: abreast::<S>(twos)[2] };
    }
    let mut differing = S::u64s::splat(simd, 0);
    for (plane, next) in to.iter_mut().zip(next_cells(circuit, left, here, right)) {
        let (place, next) = (&mut plane[row..][..S::u64s::LEN], next.bitcast::<S::u64s>());
        differing |= next ^ S::u64s::from_slice(simd, place);
        next.store_slice(place);
    }
    differing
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

#[inline(never)]
fn run(level: Level, program: &Program, square: &mut [Planes; 2], generations: usize) {
    for generation in 1..=generations {
        let skipped = (LEAF_SIDE / 2 - (generations - generation)) / SPARE * SPARE;
        let (from, to) = from_and_to(square, generation);
        let mut rows = Rows { from, to, rows: SPARE + skipped..SPARE + 2 * LEAF_SIDE - skipped };
        dispatch!(level, simd => program.step(simd, &mut rows, false));
    }
}

/// The rows that a program is to step.
struct Rows<'a> {
    from: &'a Planes,
    to: &'a mut Planes,
    rows: Range<usize>,
}

impl<S: Simd> Buffers<S> for Rows<'_> {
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
