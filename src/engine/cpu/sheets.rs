//! Windows and tapes, as a [program](crate::engine::program) takes its cells from them.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase};

use super::window::{DEALT, MARGINS, Window};
use crate::engine::program::Sheet;

/// The words across a window.
const SPAN: usize = MARGINS + 1;

/// For each word, those that hold the cells to its left and right. The first and last words and the
/// margins take theirs from two, as [`Dealt::nine`] does.
const BESIDE: [[usize; 2]; MARGINS] = {
    let mut beside = [[0; 2]; MARGINS];
    let mut card = 0;
    while card < MARGINS {
        beside[DEALT[card]] = [DEALT[(card + MARGINS - 1) % MARGINS], DEALT[(card + 1) % MARGINS]];
        card += 1;
    }
    beside
};
const FIRST: usize = DEALT[0];
const LAST: usize = DEALT[MARGINS - 1];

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

#[inline(always)]
fn three<S: Simd>(simd: S, words: &[u32], row: usize) -> Three<S> {
    let lanes = S::u32s::LEN;
    let rows = &words[row - 1..][..lanes + 2];
    [
        S::u32s::from_slice(simd, &rows[..lanes]),
        S::u32s::from_slice(simd, &rows[1..=lanes]),
        S::u32s::from_slice(simd, &rows[2..]),
    ]
}

/// One bit up, with the top bit of `before` coming in at the bottom.
#[inline(always)]
fn up<S: Simd>([a, b, c]: Three<S>, before: Three<S>) -> Three<S> {
    [a << 1 | before[0] >> 31, b << 1 | before[1] >> 31, c << 1 | before[2] >> 31]
}

#[inline(always)]
fn down<S: Simd>([a, b, c]: Three<S>, after: Three<S>) -> Three<S> {
    [a >> 1 | after[0] << 31, b >> 1 | after[1] << 31, c >> 1 | after[2] << 31]
}

impl<S: Simd> Sheet<S> for Dealt<'_> {
    #[inline(always)]
    fn vectors(&self) -> usize {
        self.rows.len() / S::u32s::LEN * SPAN
    }

    #[inline(always)]
    fn nine(&self, simd: S, plane: usize, index: usize) -> [S::u32s; 9] {
        let (word, row) = (index % SPAN, self.rows.start + index / SPAN * S::u32s::LEN);
        let words = &self.from[plane].0;
        let own = three(simd, &words[word], row);
        let (west, east) = if word == MARGINS {
            (
                up::<S>(own, three(simd, &words[LAST], row)),
                down::<S>(own, three(simd, &words[FIRST], row)),
            )
        } else {
            let west = three(simd, &words[BESIDE[word][0]], row);
            let east = three(simd, &words[BESIDE[word][1]], row);
            match word {
                FIRST => (up::<S>(west, three(simd, &words[MARGINS], row)), east),
                LAST => (west, down::<S>(east, three(simd, &words[MARGINS], row))),
                _ => (west, east),
            }
        };
        [west[0], own[0], east[0], west[1], own[1], east[1], west[2], own[2], east[2]]
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, index: usize, next: S::u32s) {
        let (word, row) = (index % SPAN, self.rows.start + index / SPAN * S::u32s::LEN);
        next.store_slice(&mut self.to[plane].0[word][row..][..S::u32s::LEN]);
    }
}

impl<S: Simd> Sheet<S> for Tape<'_> {
    #[inline(always)]
    fn vectors(&self) -> usize {
        self.rows.len().div_ceil(S::u32s::LEN)
    }

    #[inline(always)]
    fn nine(&self, simd: S, plane: usize, index: usize) -> [S::u32s; 9] {
        let row = self.rows.start + index * S::u32s::LEN;
        let [a, b, c] = three(simd, self.from[plane].0.as_flattened(), row);
        [a << 1, a, a >> 1, b << 1, b, b >> 1, c << 1, c, c >> 1]
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, index: usize, next: S::u32s) {
        let row = self.rows.start + index * S::u32s::LEN;
        next.store_slice(&mut self.to[plane].0.as_flattened_mut()[row..][..S::u32s::LEN]);
    }
}
