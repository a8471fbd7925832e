//! Steps bit-planes under a rule that is looked up for one cell at a time, by way of a byte for each cell.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

use crate::model::logic::Lookup;
use crate::model::{BIT_PLANES, BitPlanes};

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

/// Steps a square of 8×8 cells, which has a byte of each word for a row, by one generation or two. Only the middle 4×4 of
/// the result is right.
#[inline(always)]
pub fn step_square<S: Simd>(
    simd: S,
    lookup: &Lookup,
    planes: usize,
    cells: BitPlanes<u64>,
    generations: usize,
) -> BitPlanes<u64> {
    let mut states: [u8; 64] = bytemuck::cast([
        as_bytes(simd, planes, |plane| cells[plane] as u32),
        as_bytes(simd, planes, |plane| (cells[plane] >> 32) as u32),
    ]);
    if generations == 2 {
        step_middle::<6, 36>(lookup, &mut states);
    }
    step_middle::<4, 16>(lookup, &mut states);
    let middle_rows = as_planes(simd, planes, &states[16..48].as_chunks().0[0]);
    middle_rows.map(|rows| u64::from(rows) << 16)
}

/// Steps the middle `SIDE`×`SIDE` of an 8×8, which are `N` cells.
#[inline(always)]
fn step_middle<const SIDE: usize, const N: usize>(lookup: &Lookup, states: &mut [u8; 64]) {
    let first = 9 * (8 - SIDE) / 2;
    let mut around = [[0; N]; 9];
    for (around, &place) in around.iter_mut().zip(lookup.order()) {
        let rows = &states[first + place / 3 * 8 + place % 3 - 9..];
        for (y, row) in around.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            row.copy_from_slice(&rows[8 * y..][..SIDE]);
        }
    }
    let next: [u8; N] = lookup.next_states((1 << N) - 1, |index, cell| around[index][cell]);
    for (y, row) in next.as_chunks::<SIDE>().0.iter().enumerate() {
        states[first + 8 * y..][..SIDE].copy_from_slice(row);
    }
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
