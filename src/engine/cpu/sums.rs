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

/// `rows` must be whole vectors, and the windows must not be interleaved.
#[inline(never)]
pub fn step(level: Level, sums: &Sums, from: &Window, to: &mut Window, rows: Range<usize>) {
    // A shorter range has sums of fewer digits.
    match sums.heights.len() - 1 {
        ..=3 => dispatch!(level, simd => step_rows::<_, 3, 6>(simd, sums, from, to, rows)),
        4..=7 => dispatch!(level, simd => step_rows::<_, 4, 8>(simd, sums, from, to, rows)),
        _ => dispatch!(level, simd => {
            step_rows::<_, { Sums::COLUMN_DIGITS }, { Sums::DIGITS }>(simd, sums, from, to, rows)
        }),
    }
}

/// `COLUMN` and `TOTAL` are the digits in the sum of one column, and in the whole sum.
#[inline(always)]
fn step_rows<S: Simd, const COLUMN: usize, const TOTAL: usize>(
    simd: S,
    sums: &Sums,
    from: &Window,
    to: &mut Window,
    rows: Range<usize>,
) {
    let range = sums.heights.len() - 1;
    let mut occupied = [0; MARGINS + 1];
    for (occupied, words) in occupied.iter_mut().zip(&from.0) {
        *occupied =
            words[rows.start - range..rows.end + range].iter().fold(0, |any, word| any | word);
    }
    for word in 0..MARGINS {
        let before = occupied[word.checked_sub(1).unwrap_or(MARGINS)];
        if before >> (32 - range) | occupied[word] | occupied[word + 1] << (32 - range) == 0 {
            to.0[word][rows.clone()].fill(0);
            continue;
        }
        for row in rows.clone().step_by(S::u32s::LEN) {
            let total = total::<S, COLUMN, TOTAL>(simd, sums, from, word, row);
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
fn total<S: Simd, const COLUMN: usize, const TOTAL: usize>(
    simd: S,
    sums: &Sums,
    window: &Window,
    word: usize,
    row: usize,
) -> [S::u32s; TOTAL] {
    let zero = S::u32s::splat(simd, 0);
    let mut total = [zero; TOTAL];
    let [mut own, mut margins] = [[zero; COLUMN]; 2];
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
        for digit in 0..COLUMN {
            left[digit] = own[digit] << distance | margins[digit] >> (32 - distance);
            right[digit] = own[digit] >> distance | margins[digit] << (32 - distance);
        }
        add(&mut total, left);
        add(&mut total, right);
    }
    total
}

#[inline(always)]
fn grow<V: Bits, const COLUMN: usize>(column: &mut [V; COLUMN], above: V, below: V) {
    let mut sum = add3(column[0], above, below);
    column[0] = sum.ones;
    for digit in &mut column[1..] {
        sum = add2(*digit, sum.twos);
        *digit = sum.ones;
    }
}

#[inline(always)]
fn add<V: Bits, const COLUMN: usize, const TOTAL: usize>(
    total: &mut [V; TOTAL],
    column: [V; COLUMN],
) {
    let mut sum = add2(total[0], column[0]);
    total[0] = sum.ones;
    for digit in 1..COLUMN {
        sum = add3(total[digit], column[digit], sum.twos);
        total[digit] = sum.ones;
    }
    for digit in &mut total[COLUMN..] {
        sum = add2(*digit, sum.twos);
        *digit = sum.ones;
    }
}

/// The cells at which `total` is at least `bound`, found from the lowest digit up.
#[inline(always)]
fn at_least<V: Bits, const TOTAL: usize>(total: &[V; TOTAL], bound: u32) -> V {
    let mut is_enough = total[0] | !total[0];
    for (place, &digit) in total.iter().enumerate() {
        is_enough = if bound >> place & 1 == 1 { digit & is_enough } else { digit | is_enough };
    }
    is_enough
}
