//! Steps bit-planes under a rule that is looked up for one cell at a time, by way of a byte for each cell.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

use super::circuit::unrolled;
use crate::model::logic::Lookup;
use crate::model::{BIT_PLANES, BitPlanes, GOLDEN_RATIO};

/// The next generation of a word of cells. `input` gives the word for a place of the 3×3 and a bit-plane.
#[inline(always)]
pub fn step_word<S: Simd>(
    simd: S,
    lookup: &Lookup,
    planes: usize,
    input: impl Fn(usize, usize) -> u32,
) -> BitPlanes<u32> {
    let order = lookup.order();
    let mut near_life = 0;
    for &place in order {
        near_life |= (0..planes).fold(0, |any, plane| any | input(place, plane));
    }
    if near_life == 0 {
        return [0; BIT_PLANES];
    }
    let mut states = [[0; 32]; 9];
    for (states, &place) in states.iter_mut().zip(order) {
        *states = as_bytes(simd, planes, |plane| input(place, plane));
    }
    as_planes(
        simd,
        planes,
        &lookup.next_states(near_life.into(), |index, cell| states[index][cell]),
    )
}

/// The states of 2×2 cells, a byte each, in reading order.
type Block = u32;

/// Remembers the next generation of the middle of each 4×4 *window*, until another with the same hash takes its place.
/// Even a busy pattern has few different windows, and a cell takes up to nine reads of the rule.
#[derive(Default)]
pub struct Windows(Vec<Window>);

/// All zero is right, since empty space stays empty.
#[derive(Clone, Copy, Zeroable)]
struct Window {
    quarters: [Block; 4],
    next: Block,
}

impl Windows {
    const HASH_BITS: u32 = 13;

    /// Steps a square of 8×8 cells, which has a byte of each word for a row, by one generation or two. Only the middle 4×4
    /// of the result is right. The `lookup` must be the same in every call.
    #[inline(always)]
    pub fn step_square<S: Simd>(
        &mut self,
        simd: S,
        lookup: &Lookup,
        planes: usize,
        cells: BitPlanes<u64>,
        generations: usize,
    ) -> BitPlanes<u64> {
        if self.0.is_empty() {
            self.0 = bytemuck::zeroed_vec(1 << Self::HASH_BITS);
        }
        let rows: [[[u8; 2]; 4]; 8] = bytemuck::cast([
            as_bytes(simd, planes, |plane| cells[plane] as u32),
            as_bytes(simd, planes, |plane| (cells[plane] >> 32) as u32),
        ]);
        let block =
            |x: usize, y: usize| -> Block { bytemuck::cast([rows[2 * y][x], rows[2 * y + 1][x]]) };
        let nine = unrolled!(nth in 0 1 2 3 4 5 6 7 8 => {
            let (x, y) = (nth % 3, nth / 3);
            self.next(lookup, [block(x, y), block(x + 1, y), block(x, y + 1), block(x + 1, y + 1)])
        });
        let four: [[[u8; 2]; 2]; 4] = bytemuck::cast(unrolled!(first in 0 1 3 4 => {
            let quarters = [nine[first], nine[first + 1], nine[first + 3], nine[first + 4]];
            if generations == 2 { self.next(lookup, quarters) } else { middle(quarters) }
        }));
        let middle_rows =
            unrolled!(y in 0 1 2 3 => [[0; 2], four[y & 2][y & 1], four[y | 1][y & 1], [0; 2]]);
        as_planes(simd, planes, &bytemuck::cast(middle_rows)).map(|rows| u64::from(rows) << 16)
    }

    #[inline(always)]
    fn next(&mut self, lookup: &Lookup, quarters: [Block; 4]) -> Block {
        let [north, south]: [u64; 2] = bytemuck::cast(quarters);
        let hash =
            (north.wrapping_mul(GOLDEN_RATIO).rotate_left(29) ^ south).wrapping_mul(GOLDEN_RATIO);
        let window = &mut self.0[(hash >> (u64::BITS - Self::HASH_BITS)) as usize];
        let [kept, wanted]: [u128; 2] = bytemuck::cast([window.quarters, quarters]);
        if kept != wanted {
            *window = Window { quarters, next: step_window(lookup, quarters) };
        }
        window.next
    }
}

#[inline(always)]
fn middle(quarters: [Block; 4]) -> Block {
    let [a, b, c, d]: [[u8; 4]; 4] = bytemuck::cast(quarters);
    bytemuck::cast([a[3], b[2], c[1], d[0]])
}

#[inline(never)]
fn step_window(lookup: &Lookup, quarters: [Block; 4]) -> Block {
    let [a, b, c, d]: [[[u8; 2]; 2]; 4] = bytemuck::cast(quarters);
    let states: [u8; 16] = bytemuck::cast([a[0], b[0], a[1], b[1], c[0], d[0], c[1], d[1]]);
    let order = lookup.order();
    let state_at =
        |index: usize, cell: usize| states[order[index] + order[index] / 3 + [0, 1, 4, 5][cell]];
    bytemuck::cast(lookup.next_states::<4>(0b1111, state_at))
}

#[inline(always)]
fn as_bytes<S: Simd>(simd: S, planes: usize, word: impl Fn(usize) -> u32) -> [u8; 32] {
    let mut bytes = u8x32::splat(simd, 0);
    for plane in 0..planes {
        bytes |= spread(simd, word(plane), 1 << plane);
    }
    bytes.to_array()
}

#[inline(always)]
fn as_planes<S: Simd>(simd: S, planes: usize, states: &[u8; 32]) -> BitPlanes<u32> {
    let states = u8x32::load_array_ref(simd, states);
    let mut words = [0; BIT_PLANES];
    for (plane, word) in words[..planes].iter_mut().enumerate() {
        *word = (states & u8x32::splat(simd, 1 << plane)).simd_ne(0).to_bitmask() as u32;
    }
    words
}

/// A byte for each of 32 cells: `value` where the cell's bit is set, and otherwise 0.
#[inline(always)]
fn spread<S: Simd>(simd: S, cells: u32, value: u8) -> u8x32<S> {
    const EACH_BYTE: u32 = 0x0101_0101;
    const BITS: [u32; 8] = [
        0x0804_0201,
        0x8040_2010,
        0x0804_0201,
        0x8040_2010,
        0x0804_0201,
        0x8040_2010,
        0x0804_0201,
        0x8040_2010,
    ];
    let bytes =
        u32x8::splat(simd, cells) >> u32x8::load_array_ref(simd, &[0, 0, 8, 8, 16, 16, 24, 24]);
    let bits = ((bytes & 0xff) * EACH_BYTE) & u32x8::load_array_ref(simd, &BITS);
    bits.bitcast::<u8x32<S>>().simd_eq(0).select(u8x32::splat(simd, 0), u8x32::splat(simd, value))
}
