//! One plane of a tile with 16 cells around it: the scratch space in which a tile is stepped.
//!
//! While a window is stepped, a row's 256 cells are *interleaved* among its eight words: cell x is bit x / 8 of word x
//! % 8. A cell's left and right neighbours are then the same bit of the next words, and only the first and last word
//! need any shifting. A ninth word holds both margins in plain order: the 16 cells after the tile in its low half, and
//! the 16 before it in its high half.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase};

use super::words::{TILE_ROWS, TILE_WORDS, Words};
use crate::engine::circuit::unrolled;
use crate::engine::tiles::{Job, MARGIN};

/// The word that holds the margins.
pub const MARGINS: usize = TILE_WORDS;

/// The words across a window.
pub const SPAN: usize = MARGINS + 1;

/// The rows of the widest vector. Spare rows at each end keep every vector aligned and in bounds.
pub const MOST_LANES: usize = 16;
const ROWS_ABOVE: i32 = MARGIN as i32 + MOST_LANES as i32;
pub const ROWS: usize = TILE_ROWS + 2 * ROWS_ABOVE as usize;

/// The columns of a window, counted from the tile's corner.
pub const COLUMNS: Range<i32> = -(MARGIN as i32)..TILE_ROWS as i32 + MARGIN as i32;

/// Each step exchanges a bit of the word's number with a bit of the cell's place in the word.
/// After all five, word `ORDER[x % 8]` holds cell x.
const EXCHANGES: [(usize, u32); 5] = [(4, 16), (4, 2), (2, 8), (2, 1), (1, 4)];
pub const ORDER: [usize; TILE_WORDS] = [0, 2, 4, 6, 1, 3, 5, 7];

#[derive(Clone)]
#[repr(align(64))]
pub struct Window(pub [[u32; ROWS]; SPAN]);

/// Where a window keeps the rows that are numbered from the tile's corner.
pub fn rows(from_corner: Range<i32>) -> Range<usize> {
    row(from_corner.start)..row(from_corner.end.max(from_corner.start))
}

pub fn row(from_corner: i32) -> usize {
    (from_corner + ROWS_ABOVE) as usize
}

/// The word and the bit of a column, once the window is interleaved.
pub fn place(x: i32) -> (usize, u32) {
    match x {
        0..256 => (ORDER[x as usize % 8], x as u32 / 8),
        _ => (MARGINS, x.rem_euclid(32) as u32),
    }
}

impl Window {
    pub const EMPTY: Self = Self([[0; ROWS]; SPAN]);
    pub const WORDS: usize = ROWS * SPAN;

    /// Loads some rows of the job's tile and its margins, in plain order.
    #[inline(always)]
    pub fn load(&mut self, job: &Job, around: [&Words; 9], wanted: Range<i32>) {
        let (first, end) = job.part_on_board();
        for (band, held, source_row) in [
            (0, first.y - job.end_before.y..first.y, 0),
            (1, first.y..end.y, first.y),
            (2, end.y..wanted.end, job.start_after.y),
        ] {
            let wanted = wanted.start.max(held.start)..wanted.end.min(held.end);
            if wanted.is_empty() {
                continue;
            }
            let [left, own, right] = [0, 1, 2].map(|across| &around[3 * band + across].0);
            let source_row = (source_row + wanted.start - held.start) as usize;
            let from = source_row..source_row + wanted.len();
            let to = rows(wanted);
            for (word, cells) in self.0.iter_mut().zip(own) {
                word[to.clone()].copy_from_slice(&cells[from.clone()]);
            }
            self.0[MARGINS][to.clone()].fill(0);

            // The tile to the left ends where ours starts, and the one to the right starts where
            // ours ends. Across a wrapping side, neither need be at a word's border.
            let last = (job.end_before.x - 1) / 32;
            for word in (last - 1).max(0)..=last {
                let column = first.x - job.end_before.x + 32 * word;
                self.splice(&left[word as usize][from.clone()], column, to.start);
            }
            self.splice(&right[job.start_after.x as usize / 32][from], end.x, to.start);
        }
    }

    /// Adds a run of words whose bit 0 is at `column`, wherever the window has those columns.
    #[inline(always)]
    fn splice(&mut self, words: &[u32], column: i32, first_row: usize) {
        let first = column.div_euclid(32);
        let last = (column + 31).div_euclid(32);
        for target in (first..=last).filter(|word| (-1..=8).contains(word)) {
            let (word, kept) = match target {
                -1 => (MARGINS, 0xffff_0000),
                8 => (MARGINS, 0x0000_ffff),
                word => (word as usize, u32::MAX),
            };
            let offset = column - 32 * target;
            let (left, right) = (offset.max(0), (-offset).max(0));
            for (cells, added) in self.0[word][first_row..].iter_mut().zip(words) {
                *cells |= added << left >> right & kept;
            }
        }
    }

    /// The rows of `within` from the first with a live cell to the last, rounded out to vectors.
    #[inline(always)]
    pub fn live_rows(&self, within: Range<usize>) -> Option<Range<usize>> {
        let has_life = |&start: &usize| {
            let run = start..within.end.min(start + MOST_LANES);
            self.0
                .iter()
                .any(|word| word[run.clone()].iter().fold(0, |all, cells| all | cells) != 0)
        };
        let mut runs = within.clone().step_by(MOST_LANES);
        let first = runs.find(has_life)?;
        Some(first..within.end.min(runs.rfind(has_life).unwrap_or(first) + MOST_LANES))
    }

    /// Interleaves `rows`, which are whole vectors, or with `BACK` restores their plain order.
    #[inline(always)]
    pub fn interleave<S: Simd, const BACK: bool>(&mut self, simd: S, rows: Range<usize>) {
        for row in rows.step_by(S::u32s::LEN) {
            let words = interleaved::<S, BACK>(read(simd, &self.0, row));
            write::<S, ROWS>(words, &mut self.0, row);
        }
    }

    /// Loads and interleaves all the rows, for a tile that is wholly on the board and has no seam.
    #[inline(always)]
    pub fn load_whole<S: Simd>(&mut self, simd: S, around: [&Words; 9]) {
        for y in COLUMNS.step_by(S::u32s::LEN) {
            let from_above = (y + TILE_ROWS as i32) as usize;
            let [left, own, right] = around.as_chunks().0[from_above / TILE_ROWS];
            let source = from_above % TILE_ROWS;
            write::<S, ROWS>(
                interleaved::<S, false>(read(simd, &own.0, source)),
                &mut self.0,
                row(y),
            );
            let before =
                S::u32s::from_slice(simd, &left.0[TILE_WORDS - 1][source..][..S::u32s::LEN]);
            let after = S::u32s::from_slice(simd, &right.0[0][source..][..S::u32s::LEN]);
            (before & 0xffff_0000 | after & 0xffff)
                .store_slice(&mut self.0[MARGINS][row(y)..][..S::u32s::LEN]);
        }
    }

    /// Stores all of such a tile from an interleaved window, which has life only in its `live` rows, whole vectors.
    #[inline(always)]
    pub fn store_whole<S: Simd>(&self, simd: S, live: Range<usize>, plane: &mut Words) {
        for y in (0..TILE_ROWS).step_by(S::u32s::LEN) {
            let words = match live.contains(&row(y as i32)) {
                true => interleaved::<S, true>(read(simd, &self.0, row(y as i32))),
                false => [S::u32s::splat(simd, 0); TILE_WORDS],
            };
            write::<S, TILE_ROWS>(words, &mut plane.0, y);
        }
    }

    /// Stores the `own` rows of the job's tile from a window in plain order, which has life only in
    /// its `live` rows.
    #[inline(always)]
    pub fn store(&self, job: &Job, own: Range<i32>, live: Range<usize>, plane: &mut Words) {
        let (first, end) = job.part_on_board();
        let own = rows(own);
        let from = live.start.clamp(own.start, own.end)..live.end.clamp(own.start, own.end);
        for ((column, word), x) in plane.0.iter_mut().zip(&self.0).zip((0..).step_by(32)) {
            // What lies beyond a wrapping side is a copy of the other side, and is not kept.
            let from_bit = |bit: i32| u32::MAX.unbounded_shl(bit.max(0) as u32);
            let on_board = from_bit(first.x - x) & !from_bit(end.x - x);
            column[own.start - row(0)..from.start - row(0)].fill(0);
            column[from.end - row(0)..own.end - row(0)].fill(0);
            let kept = &mut column[from.start - row(0)..from.end - row(0)];
            kept.copy_from_slice(&word[from.clone()]);
            if on_board != u32::MAX {
                kept.iter_mut().for_each(|cells| *cells &= on_board);
            }
        }
    }

    /// Under majority, makes some words of the fourth window the cells that are alive in any plane.
    #[inline(always)]
    pub fn unite(windows: &mut [Self], words: Range<usize>) {
        if let [red, green, blue, alive] = windows {
            let [red, green, blue, alive] = [red, green, blue, alive]
                .map(|window| &mut window.0.as_flattened_mut()[words.clone()]);
            for (((alive, red), green), blue) in alive.iter_mut().zip(red).zip(green).zip(blue) {
                *alive = *red | *green | *blue;
            }
        }
    }

    pub fn empty_row(&mut self, row: usize) {
        self.0.iter_mut().for_each(|word| word[row] = 0);
    }
}

/// The words across a vector of rows.
type Across<S> = [<S as Simd>::u32s; TILE_WORDS];

#[inline(always)]
fn read<S: Simd, const HEIGHT: usize>(simd: S, words: &[[u32; HEIGHT]], row: usize) -> Across<S> {
    unrolled!(word in 0 1 2 3 4 5 6 7 => S::u32s::from_slice(simd, &words[word][row..][..S::u32s::LEN]))
}

#[inline(always)]
fn write<S: Simd, const HEIGHT: usize>(across: Across<S>, words: &mut [[u32; HEIGHT]], row: usize) {
    unrolled!(word in 0 1 2 3 4 5 6 7 => across[word].store_slice(&mut words[word][row..][..S::u32s::LEN]));
}

#[inline(always)]
fn interleaved<S: Simd, const BACK: bool>(mut words: Across<S>) -> Across<S> {
    let [a, b, c, d, e] = EXCHANGES;
    let [a, b, c, d, e] = if BACK { [e, d, c, b, a] } else { [a, b, c, d, e] };
    exchange::<S>(&mut words, a);
    exchange::<S>(&mut words, b);
    exchange::<S>(&mut words, c);
    exchange::<S>(&mut words, d);
    exchange::<S>(&mut words, e);
    words
}

/// A step of a bit transpose. In each pair of words `apart`, swaps the first's upper groups of `distance` bits with the
/// second's lower groups.
#[inline(always)]
fn exchange<S: Simd>(words: &mut Across<S>, (apart, distance): (usize, u32)) {
    let lower_bits = u32::MAX / ((1 << distance) + 1);
    unrolled!(low in 0 1 2 3 4 5 6 7 => if low & apart == 0 {
        let differing = (words[low] >> distance ^ words[low | apart]) & lower_bits;
        words[low] ^= differing << distance;
        words[low | apart] ^= differing;
    });
}
