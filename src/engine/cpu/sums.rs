//! One generation of Larger than Life. `step_sums.wgsl` uses the same method on the GPU.
//!
//! Numbers are held as a word for each binary digit. The neighbourhood is taken column by column, from
//! the outermost pair inwards. Columns only grow taller on the way in, so one running sum down every
//! column serves them all: it gains rows as it needs them, and is added in at each distance, shifted.

use std::ops::Range;

use fearless_simd::{Level, Simd, SimdBase, dispatch};

use super::window::{MARGINS, Window};
use crate::engine::circuit::{Bits, add2, add3, pick};
use crate::model::logic::Sums;

type Column<V> = [V; Sums::COLUMN_DIGITS];
type Total<V> = [V; Sums::DIGITS];

/// `rows` must be whole vectors, and the windows must not be interleaved.
#[inline(never)]
pub fn step(level: Level, sums: &Sums, from: &Window, to: &mut Window, rows: Range<usize>) {
    dispatch!(level, simd => step_rows(simd, sums, from, to, rows))
}

#[inline(always)]
fn step_rows<S: Simd>(simd: S, sums: &Sums, from: &Window, to: &mut Window, rows: Range<usize>) {
    for row in rows.step_by(S::u32s::LEN) {
        for word in 0..MARGINS {
            let total = total(simd, sums, from, word, row);
            let [cells, _] = with_margins(simd, from, word, row);
            let mut lives = [S::u32s::splat(simd, 0); 2];
            for (lives, runs) in lives.iter_mut().zip(&sums.lives) {
                for run in runs {
                    *lives |= at_least(&total, *run.start()) & !at_least(&total, run.end() + 1);
                }
            }
            pick(cells, lives[0], lives[1]).store_slice(&mut to.0[word][row..][..S::u32s::LEN]);
        }
    }
}

/// Returns a word, and its margins: the 16 cells after it in the low half, and the 16 before it in the high.
#[inline(always)]
fn with_margins<S: Simd>(simd: S, window: &Window, word: usize, row: usize) -> [S::u32s; 2] {
    let rows = row..row + S::u32s::LEN;
    let before =
        S::u32s::from_slice(simd, &window.0[word.checked_sub(1).unwrap_or(MARGINS)][rows.clone()]);
    let after = S::u32s::from_slice(simd, &window.0[word + 1][rows.clone()]);
    [S::u32s::from_slice(simd, &window.0[word][rows]), before & 0xffff_0000 | after & 0xffff]
}

#[inline(always)]
fn total<S: Simd>(
    simd: S,
    sums: &Sums,
    window: &Window,
    word: usize,
    row: usize,
) -> Total<S::u32s> {
    let zero = S::u32s::splat(simd, 0);
    let mut total = [zero; Sums::DIGITS];
    let [mut own, mut margins] = [[zero; Sums::COLUMN_DIGITS]; 2];
    [own[0], margins[0]] = with_margins(simd, window, word, row);
    let mut height = 0;
    for (distance, &wanted) in sums.heights.iter().enumerate().rev() {
        while height < wanted as usize {
            height += 1;
            let above = with_margins(simd, window, word, row - height);
            let below = with_margins(simd, window, word, row + height);
            grow(&mut own, above[0], below[0]);
            grow(&mut margins, above[1], below[1]);
        }
        if distance == 0 {
            add(&mut total, own);
            break;
        }
        let distance = distance as u32;
        let [mut left, mut right] = [own; 2];
        for digit in 0..Sums::COLUMN_DIGITS {
            left[digit] = own[digit] << distance | margins[digit] >> (32 - distance);
            right[digit] = own[digit] >> distance | margins[digit] << (32 - distance);
        }
        add(&mut total, left);
        add(&mut total, right);
    }
    total
}

#[inline(always)]
fn grow<V: Bits>(column: &mut Column<V>, above: V, below: V) {
    let mut sum = add3(column[0], above, below);
    column[0] = sum.ones;
    for digit in &mut column[1..] {
        sum = add2(*digit, sum.twos);
        *digit = sum.ones;
    }
}

#[inline(always)]
fn add<V: Bits>(total: &mut Total<V>, column: Column<V>) {
    let mut sum = add2(total[0], column[0]);
    total[0] = sum.ones;
    for digit in 1..Sums::COLUMN_DIGITS {
        sum = add3(total[digit], column[digit], sum.twos);
        total[digit] = sum.ones;
    }
    for digit in &mut total[Sums::COLUMN_DIGITS..] {
        sum = add2(*digit, sum.twos);
        *digit = sum.ones;
    }
}

/// The cells at which `total` is at least `bound`, found from the lowest digit up.
#[inline(always)]
fn at_least<V: Bits>(total: &Total<V>, bound: u32) -> V {
    let mut is_enough = total[0] | !total[0];
    for (place, &digit) in total.iter().enumerate() {
        is_enough = if bound >> place & 1 == 1 { digit & is_enough } else { digit | is_enough };
    }
    is_enough
}
