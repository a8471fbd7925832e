//! Counts a volume's neighbours one axis at a time, and applies its rule, a vector of texels at once.
//! A count includes the cell itself, and is held as one word for each binary digit, lowest first.

use fearless_simd::prelude::*;

use crate::engine::circuit::{Bits, add2, add3, pick};
use crate::model::{ColourLaw, VolumeWorld, set_bits};

/// A rule, as the counts at which a cell is alive in the next generation.
pub struct CountRule {
    /// For an empty cell, and for a live one.
    counts: [u32; 2],
    is_majority: bool,
}

impl CountRule {
    pub fn of(VolumeWorld { rule, law, .. }: VolumeWorld) -> Self {
        Self { counts: [rule.birth, rule.survival << 1], is_majority: law == ColourLaw::Majority }
    }

    /// The next state of `cells`. The count's two low digits and three high ones are decoded separately, so each count
    /// in the rule costs only two more gates.
    #[inline(always)]
    fn lives<V: Bits>(&self, cells: V, [ones, twos, fours, eights, sixteens]: [V; 5]) -> V {
        let low = decoded(ones, twos);
        let [a, b, c, d] = decoded(fours, eights);
        let high = [
            a & !sixteens,
            b & !sixteens,
            c & !sixteens,
            d,
            a & sixteens,
            b & sixteens,
            c & sixteens,
        ];
        let mut found = [cells & !cells; 2];
        for (found, counts) in found.iter_mut().zip(self.counts) {
            for count in set_bits(counts.into()) {
                *found = *found | low[count as usize % 4] & high[count as usize / 4];
            }
        }
        pick(cells, found[0], found[1])
    }
}

/// The cells at which a two-digit number is 0, 1, 2 and 3.
#[inline(always)]
fn decoded<V: Bits>(low: V, high: V) -> [V; 4] {
    [!low & !high, low & !high, !low & high, low & high]
}

/// Exactly `vectors` whole vectors of words, so that a loop over them needs no checks.
#[inline(always)]
fn run<S: Simd>(words: &[u32], first: usize, vectors: usize) -> &[u32] {
    &words[first..][..vectors * S::u32s::LEN]
}

#[inline(always)]
fn vector<S: Simd>(simd: S, words: &[u32], index: usize) -> S::u32s {
    S::u32s::from_slice(simd, &words[index * S::u32s::LEN..][..S::u32s::LEN])
}

/// Copies one `word` of each texel to all four of its words.
#[inline(always)]
fn broadcast<S: Simd>(simd: S, texels: S::u32s, word: u8) -> S::u32s {
    texels.swizzle_dyn_within_blocks(S::u8s::from_fn(simd, |byte| 4 * word + byte as u8 % 4))
}

/// Sums each cell with those to its left and right, for `length` words after the first texel.
#[inline(always)]
pub fn along_rows<S: Simd>(
    simd: S,
    cells: &[u32],
    length: usize,
    [ones, twos]: &mut [Vec<u32>; 2],
) {
    let lanes = S::u32s::LEN;
    let vectors = length.div_ceil(lanes);
    let [before, here, after] = [0, 4, 8].map(|first| run::<S>(cells, first, vectors));
    let sums = ones.chunks_exact_mut(lanes).zip(twos.chunks_exact_mut(lanes));
    for (index, (ones, twos)) in (0..vectors).zip(sums) {
        let cells = vector(simd, here, index);
        let left = cells << 1 | vector(simd, before, index) >> 31;
        let right = cells >> 1 | vector(simd, after, index) << 31;
        let sum = add3(left, cells, right);
        sum.ones.store_slice(ones);
        sum.twos.store_slice(twos);
    }
}

/// Adds the rows above and below, which are `pitch` words away, for `rows` rows after the first.
/// Each vector of words gets four vectors of `counts`, one a digit.
#[inline(always)]
pub fn across_rows<S: Simd, const DIAGONALS: bool>(
    simd: S,
    cells: &[u32],
    [ones, twos]: &[Vec<u32>; 2],
    pitch: usize,
    rows: usize,
    counts: &mut [u32],
) {
    let lanes = S::u32s::LEN;
    let vectors = (rows * pitch).div_ceil(lanes);
    let three_rows = |words| [0, 1, 2].map(|row| run::<S>(words, row * pitch, vectors));
    let [cells, ones, twos] = [cells, ones, twos].map(three_rows);
    for (index, counts) in (0..vectors).zip(counts.chunks_exact_mut(4 * lanes)) {
        let mut sums = [[S::u32s::splat(simd, 0); 2]; 3];
        for (row, sum) in sums.iter_mut().enumerate() {
            match DIAGONALS || row == 1 {
                true => *sum = [vector(simd, ones[row], index), vector(simd, twos[row], index)],
                false => sum[0] = vector(simd, cells[row], index),
            }
        }
        let [a, b, c] = sums;
        let ones = add3(a[0], b[0], c[0]);
        let twos = add3(a[1], b[1], c[1]);
        let second = add2(twos.ones, ones.twos);
        let third = add2(twos.twos, second.twos);
        let digits = [ones.ones, second.ones, third.ones, third.twos];
        for (words, digit) in counts.chunks_exact_mut(lanes).zip(digits) {
            digit.store_slice(words);
        }
    }
}

/// Adds the layers above and below, each given as its cells and their counts, and makes the next
/// generation of `length` words.
#[inline(always)]
pub fn across_layers<S: Simd, const DIAGONALS: bool>(
    simd: S,
    rule: &CountRule,
    layers: [(&[u32], &[u32]); 3],
    length: usize,
    next: &mut [u32],
) {
    let lanes = S::u32s::LEN;
    let vectors = length.div_ceil(lanes);
    let cells = layers.map(|(cells, _)| run::<S>(cells, 0, vectors));
    let [above, here, below] = layers.map(|(_, counts)| counts.chunks_exact(4 * lanes));
    let all = (0..vectors).zip(next.chunks_exact_mut(lanes)).zip(above.zip(here).zip(below));
    for ((index, next), ((above, here), below)) in all {
        let mut sums = [[S::u32s::splat(simd, 0); 4]; 3];
        for (layer, (sum, counts)) in sums.iter_mut().zip([above, here, below]).enumerate() {
            if DIAGONALS || layer == 1 {
                for (place, digit) in sum.iter_mut().enumerate() {
                    *digit = vector(simd, counts, place);
                }
            } else {
                sum[0] = vector(simd, cells[layer], index);
            }
        }
        let cells = vector(simd, cells[1], index);
        let count = total(sums);
        let lives = rule.lives(cells, count);
        if rule.is_majority { coloured(simd, cells, count, lives) } else { lives }
            .store_slice(next);
    }
}

/// Adds three counts, each of up to nine.
#[inline(always)]
fn total<V: Bits>([a, b, c]: [[V; 4]; 3]) -> [V; 5] {
    let ones = add3(a[0], b[0], c[0]);
    let twos = add3(a[1], b[1], c[1]);
    let fours = add3(a[2], b[2], c[2]);
    let eights = add3(a[3], b[3], c[3]);
    let second = add2(twos.ones, ones.twos);
    let third = add3(fours.ones, twos.twos, second.twos);
    let fourth = add3(eights.ones, fours.twos, third.twos);
    [ones.ones, second.ones, third.ones, fourth.ones, eights.twos | fourth.twos]
}

/// Colours the cells that live under majority. Each texel's fourth word is the union of the three planes.
#[inline(always)]
fn coloured<S: Simd>(simd: S, cells: S::u32s, count: [S::u32s; 5], lives: S::u32s) -> S::u32s {
    // Compares each plane's count with half the live count. The highest digit that differs decides.
    let mut exceeds = S::u32s::splat(simd, 0);
    for digit in 0..4 {
        exceeds = pick(count[digit] ^ broadcast(simd, count[digit + 1], 3), exceeds, count[digit]);
    }
    let inherited = exceeds | count[4];
    let any = broadcast(simd, inherited, 0)
        | broadcast(simd, inherited, 1)
        | broadcast(simd, inherited, 2);
    (cells | (inherited | !any) & !broadcast(simd, cells, 3)) & broadcast(simd, lives, 3)
}
