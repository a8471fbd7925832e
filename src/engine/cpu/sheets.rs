//! Windows and tapes, as a [program](crate::engine::program) takes its cells from them.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase};

use super::window::{DEALT, MARGINS, Window};
use crate::engine::circuit::three;
use crate::engine::program::{Intake, Sheet};

/// The words across a window.
const SPAN: usize = MARGINS + 1;

/// Some rows of windows that have been dealt, which are whole vectors.
pub struct Dealt<'a> {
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

/// One bit up, with the top bit of `before` coming in at the bottom.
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

impl Dealt<'_> {
    /// The first row of each time that a batch goes across the window.
    #[inline(always)]
    fn rows_of(&self, batch: Range<usize>, lanes: usize) -> impl Iterator<Item = usize> + use<> {
        let first = self.rows.start;
        (batch.start / SPAN..batch.end / SPAN).map(move |crossing| first + crossing * lanes)
    }
}

/// Across a window come the words in the order of their cells, and then the margins. So each word is
/// loaded once, and serves three vectors.
impl<S: Simd> Sheet<S> for Dealt<'_> {
    #[inline(always)]
    fn vectors(&self) -> usize {
        self.rows.len() / S::u32s::LEN * SPAN
    }

    #[inline(always)]
    fn fetch(&self, simd: S, plane: usize, batch: Range<usize>, mut intake: Intake<'_>) {
        let words = &self.from[plane].0;
        for row in self.rows_of(batch, S::u32s::LEN) {
            let margins = three(simd, &words[MARGINS], row);
            let first = three(simd, &words[DEALT[0]], row);
            let mut west = up::<S>(three(simd, &words[DEALT[MARGINS - 1]], row), margins);
            let mut own = first;
            for &word in &DEALT[1..] {
                let east = three(simd, &words[word], row);
                intake.take::<S>(nine::<S>(west, own, east));
                (west, own) = (own, east);
            }
            intake.take::<S>(nine::<S>(west, own, down::<S>(first, margins)));
            intake.take::<S>(nine::<S>(up::<S>(margins, own), margins, down::<S>(margins, first)));
        }
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, batch: Range<usize>, next: &[u32]) {
        let lanes = S::u32s::LEN;
        for (row, next) in self.rows_of(batch, lanes).zip(next.chunks_exact(SPAN * lanes)) {
            for place in 0..SPAN {
                let word = DEALT.get(place).copied().unwrap_or(MARGINS);
                self.to[plane].0[word][row..][..lanes]
                    .copy_from_slice(&next[place * lanes..][..lanes]);
            }
        }
    }
}

impl<S: Simd> Sheet<S> for Tape<'_> {
    #[inline(always)]
    fn vectors(&self) -> usize {
        self.rows.len().div_ceil(S::u32s::LEN)
    }

    #[inline(always)]
    fn fetch(&self, simd: S, plane: usize, batch: Range<usize>, mut intake: Intake<'_>) {
        for index in batch {
            let row = self.rows.start + index * S::u32s::LEN;
            let [a, b, c] = three(simd, self.from[plane].0.as_flattened(), row);
            intake.take::<S>([a << 1, a, a >> 1, b << 1, b, b >> 1, c << 1, c, c >> 1]);
        }
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, batch: Range<usize>, next: &[u32]) {
        let (first, words) =
            (self.rows.start + batch.start * S::u32s::LEN, batch.len() * S::u32s::LEN);
        self.to[plane].0.as_flattened_mut()[first..][..words].copy_from_slice(&next[..words]);
    }
}
