//! One generation of Larger than Life.
//!
//! Numbers are held as a word for each binary digit. The neighbourhood is taken column by column, from
//! the outermost pair inwards. Columns only grow taller on the way in, so one running sum down every
//! column serves them all: it gains rows as it needs them, and is added in at each distance, shifted.

use std::ops::Range;

use fearless_simd::{Level, Simd, SimdBase, dispatch};

use super::window::{MARGINS, SPAN, Window};
use crate::engine::circuit::{Bits, add2, add3, pick};
use crate::model::logic::Sums;

/// Calls `$step` with as few digits as the range allows.
macro_rules! with_digits {
    ($level:expr, $step:ident($sums:ident, $($argument:expr),*)) => {
        match $sums.heights.len() - 1 {
            ..=3 => dispatch!($level, simd => $step::<_, 3, 6>(simd, $sums, $($argument),*)),
            4..=5 => dispatch!($level, simd => $step::<_, 4, 7>(simd, $sums, $($argument),*)),
            6..=7 => dispatch!($level, simd => $step::<_, 4, 8>(simd, $sums, $($argument),*)),
            _ => dispatch!($level, simd => {
                $step::<_, { Sums::COLUMN_DIGITS }, { Sums::DIGITS }>(simd, $sums, $($argument),*)
            }),
        }
    };
}

/// `rows` must be whole vectors, and the windows must not be interleaved.
#[inline(never)]
pub fn step(level: Level, sums: &Sums, from: &Window, to: &mut Window, rows: Range<usize>) {
    with_digits!(level, step_rows(sums, from, to, rows))
}

/// The cells beyond a word's ends are taken to be empty.
#[inline(never)]
pub fn step_tape(level: Level, sums: &Sums, from: &Window, to: &mut Window, rows: Range<usize>) {
    with_digits!(level, step_tape_rows(sums, from.0.as_flattened(), to.0.as_flattened_mut(), rows))
}

#[inline(always)]
fn step_tape_rows<S: Simd, const COLUMN: usize, const TOTAL: usize>(
    simd: S,
    sums: &Sums,
    from: &[u32],
    to: &mut [u32],
    rows: Range<usize>,
) {
    for row in rows.step_by(S::u32s::LEN) {
        let next =
            next_cells::<S, COLUMN, TOTAL>(simd, sums, Strip { own: from, beside: None }, row);
        next.store_slice(&mut to[row..][..S::u32s::LEN]);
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
    let mut occupied = [0; SPAN];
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
        let beside =
            Some([word.checked_sub(1).unwrap_or(MARGINS), word + 1].map(|word| &from.0[word][..]));
        for row in rows.clone().step_by(S::u32s::LEN) {
            let next = next_cells::<S, COLUMN, TOTAL>(
                simd,
                sums,
                Strip { own: &from.0[word], beside },
                row,
            );
            next.store_slice(&mut to.0[word][row..][..S::u32s::LEN]);
        }
    }
}

/// A word of each row, and perhaps the words before and after it.
#[derive(Clone, Copy)]
struct Strip<'a> {
    own: &'a [u32],
    beside: Option<[&'a [u32]; 2]>,
}

impl Strip<'_> {
    /// Returns a word, and its margins: the 16 cells after it in the low half, and the 16 before it in the high.
    #[inline(always)]
    fn with_margins<S: Simd>(self, simd: S, row: usize) -> [S::u32s; 2] {
        let rows = row..row + S::u32s::LEN;
        let own = S::u32s::from_slice(simd, &self.own[rows.clone()]);
        let Some([before, after]) = self.beside else { return [own, S::u32s::splat(simd, 0)] };
        let before = S::u32s::from_slice(simd, &before[rows.clone()]);
        [own, before & 0xffff_0000 | S::u32s::from_slice(simd, &after[rows]) & 0xffff]
    }
}

#[inline(always)]
fn next_cells<S: Simd, const COLUMN: usize, const TOTAL: usize>(
    simd: S,
    sums: &Sums,
    words: Strip<'_>,
    row: usize,
) -> S::u32s {
    let total = total::<S, COLUMN, TOTAL>(simd, sums, words, row);
    let mut lives = [S::u32s::splat(simd, 0); 2];
    for (lives, runs) in lives.iter_mut().zip(&sums.lives) {
        for run in runs {
            *lives |= at_least(&total, *run.start()) & !at_least(&total, run.end() + 1);
        }
    }
    pick(words.with_margins(simd, row)[0], lives[0], lives[1])
}

#[inline(always)]
fn total<S: Simd, const COLUMN: usize, const TOTAL: usize>(
    simd: S,
    sums: &Sums,
    words: Strip<'_>,
    row: usize,
) -> [S::u32s; TOTAL] {
    let zero = S::u32s::splat(simd, 0);
    let mut total = [zero; TOTAL];
    let [mut own, mut margins] = [[zero; COLUMN]; 2];
    [own[0], margins[0]] = words.with_margins(simd, row);
    let mut height = 0;
    for (distance, &wanted) in sums.heights.iter().enumerate().rev() {
        while height < wanted as usize {
            height += 1;
            let above = words.with_margins(simd, row - height);
            let below = words.with_margins(simd, row + height);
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
        add_two(&mut total, left, right);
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

/// Adds two columns, with one chain of carries through the higher digits.
#[inline(always)]
fn add_two<V: Bits, const COLUMN: usize, const TOTAL: usize>(
    total: &mut [V; TOTAL],
    left: [V; COLUMN],
    right: [V; COLUMN],
) {
    let mut pair = add2(left[0], right[0]);
    let mut sum = add2(total[0], pair.ones);
    total[0] = sum.ones;
    for digit in 1..COLUMN {
        pair = add3(left[digit], right[digit], pair.twos);
        sum = add3(total[digit], pair.ones, sum.twos);
        total[digit] = sum.ones;
    }
    sum = add3(total[COLUMN], pair.twos, sum.twos);
    total[COLUMN] = sum.ones;
    for digit in &mut total[COLUMN + 1..] {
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
