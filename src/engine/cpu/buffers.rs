//! Lets a [program](crate::engine::program) step windows and tapes.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase};

use super::window::{MARGINS, ORDER, SPAN, Window};
use crate::engine::circuit::three;
use crate::engine::program::{Buffers, Loader};

/// Some rows of interleaved windows. The rows are whole vectors.
pub struct Interleaved<'a> {
    pub from: &'a [Window],
    pub to: &'a mut [Window],
    pub rows: Range<usize>,
}

pub struct Tape<'a> {
    pub from: &'a mut [Window],
    pub to: &'a mut [Window],
    pub rows: Range<usize>,
}

/// A vector of rows, with those above and below.
type Three<S> = [<S as Simd>::u32s; 3];

/// Shifts each word one bit up, with the top bit of `before` coming in at the bottom.
#[inline(always)]
fn up<S: Simd>([a, b, c]: Three<S>, before: Three<S>) -> Three<S> {
    [a << 1 | before[0] >> 31, b << 1 | before[1] >> 31, c << 1 | before[2] >> 31]
}

#[inline(always)]
fn down<S: Simd>([a, b, c]: Three<S>, after: Three<S>) -> Three<S> {
    [a >> 1 | after[0] << 31, b >> 1 | after[1] << 31, c >> 1 | after[2] << 31]
}

#[inline(always)]
fn nine<S: Simd>(west: Three<S>, own: Three<S>, east: Three<S>) -> [S::u32s; 9] {
    [west[0], own[0], east[0], west[1], own[1], east[1], west[2], own[2], east[2]]
}

impl Interleaved<'_> {
    /// The first row of each vector of rows in a batch. Each takes `SPAN` vectors, one for each word across.
    #[inline(always)]
    fn rows_of(&self, batch: Range<usize>, lanes: usize) -> impl Iterator<Item = usize> + use<> {
        let first = self.rows.start;
        (batch.start / SPAN..batch.end / SPAN).map(move |crossing| first + crossing * lanes)
    }
}

/// The vectors go across a window in the order of their cells, and end with the margins. So each word is loaded once,
/// and serves three vectors.
impl<S: Simd> Buffers<S> for Interleaved<'_> {
    #[inline(always)]
    fn vectors(&self) -> usize {
        self.rows.len() / S::u32s::LEN * SPAN
    }

    #[inline(always)]
    fn fetch(&self, simd: S, plane: usize, batch: Range<usize>, mut loader: impl Loader<S>) {
        let words = &self.from[plane].0;
        for row in self.rows_of(batch, S::u32s::LEN) {
            let margins = three(simd, &words[MARGINS], row);
            let first = three(simd, &words[ORDER[0]], row);
            let mut west = up::<S>(three(simd, &words[ORDER[MARGINS - 1]], row), margins);
            let mut own = first;
            for &word in &ORDER[1..] {
                let east = three(simd, &words[word], row);
                loader.take(nine::<S>(west, own, east));
                (west, own) = (own, east);
            }
            loader.take(nine::<S>(west, own, down::<S>(first, margins)));
            loader.take(nine::<S>(up::<S>(margins, own), margins, down::<S>(margins, first)));
        }
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, batch: Range<usize>, next: &[u32]) {
        let lanes = S::u32s::LEN;
        for (row, next) in self.rows_of(batch, lanes).zip(next.chunks_exact(SPAN * lanes)) {
            for place in 0..SPAN {
                let word = ORDER.get(place).copied().unwrap_or(MARGINS);
                self.to[plane].0[word][row..][..lanes]
                    .copy_from_slice(&next[place * lanes..][..lanes]);
            }
        }
    }
}

impl<S: Simd> Buffers<S> for Tape<'_> {
    #[inline(always)]
    fn vectors(&self) -> usize {
        self.rows.len().div_ceil(S::u32s::LEN)
    }

    #[inline(always)]
    fn fetch(&self, simd: S, plane: usize, batch: Range<usize>, mut loader: impl Loader<S>) {
        for index in batch {
            let row = self.rows.start + index * S::u32s::LEN;
            let [a, b, c] = three(simd, self.from[plane].0.as_flattened(), row);
            loader.take([a << 1, a, a >> 1, b << 1, b, b >> 1, c << 1, c, c >> 1]);
        }
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, batch: Range<usize>, next: &[u32]) {
        let (first, words) =
            (self.rows.start + batch.start * S::u32s::LEN, batch.len() * S::u32s::LEN);
        self.to[plane].0.as_flattened_mut()[first..][..words].copy_from_slice(&next[..words]);
    }
}
