//! Steps only the patches of tiles that are awake.
//!
//! A lane is 16 cells wide, so one word holds a row of it with 8 cells on either side: enough for 8 generations. Each
//! run of awake patches down a lane is copied out with a patch above and below, and the runs of many tiles are laid end
//! to end in a *tape* one word wide. Wrong cells spread from the joins no faster than from the sides, so one loop steps
//! the whole tape and ignores the joins.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

use super::patches::{Awake, PATCH, Patches};
use super::window::{MOST_LANES, Window};
use super::words::{TILE_ROWS, TILE_WORDS, Words};
use crate::model::set_bits;

pub const DEEPEST: u32 = PATCH as u32;

/// The rows of a tape, which is kept in a window with spare rows at each end.
pub const ROWS: Range<usize> = MOST_LANES..Window::WORDS - 2 * MOST_LANES;

/// The patches of a lane that go on the tape. Bit 0 is the one above the tile.
#[inline(always)]
fn with_margins(awake: u32) -> u64 {
    let awake = u64::from(awake);
    awake | awake << 1 | awake << 2
}

/// The effort for some patches on a tape, where a word takes a third longer than in a window.
#[inline(always)]
pub fn effort(patches: u32) -> u32 {
    patches * 4 / 3
}

/// The patches that a tile takes up on a tape.
#[inline(always)]
pub fn length(awake: &Awake) -> u32 {
    let mut length = 0;
    for rows in awake.patches {
        length += with_margins(rows).count_ones();
    }
    length
}

#[inline(always)]
fn patches(column: &[u32; TILE_ROWS]) -> &[[u32; PATCH]] {
    column.as_chunks().0
}

/// Puts a plane's awake patches at the start of `tape`, from the tiles `around` them.
#[inline(always)]
pub fn gather<S: Simd>(
    simd: S,
    awake: &Awake,
    around: &[&[Words]; 9],
    plane: usize,
    tape: &mut [u32],
) {
    let mut places = tape.as_chunks_mut::<PATCH>().0.iter_mut();
    for lane in set_bits(awake.lanes.into()).map(|lane| lane as usize % 16) {
        // The row starts in this word of three tiles abreast, and runs on into the next.
        let first = TILE_WORDS + lane.div_ceil(2) - 1;
        let skipped = 24 - 16 * (lane as u32 % 2);
        let words_in = |down: usize| {
            let word = |at: usize| &around[3 * down + at / TILE_WORDS][plane].0[at % TILE_WORDS];
            [patches(word(first)), patches(word(first + 1))]
        };
        let on_tape = with_margins(awake.patches[lane]);
        let own = words_in(1);
        for (patch, place) in set_bits(on_tape).zip(&mut places) {
            let patch = patch as usize + 31;
            let [low, high] = if patch / 32 == 1 { own } else { words_in(patch / 32) };
            let low = u32x8::load_array_ref(simd, &low[patch % 32]);
            let high = u32x8::load_array_ref(simd, &high[patch % 32]);
            (low >> skipped | high << (32 - skipped)).store_array(place);
        }
    }
}

/// Copies the awake patches from `tape` into `new`, and adds those that differ from `old` to `changes`.
#[inline(always)]
pub fn scatter<S: Simd>(
    simd: S,
    awake: &Awake,
    tape: &[u32],
    old: &Words,
    new: &mut Words,
    changes: &mut Patches,
) {
    // The bytes of a vector that hold a patch.
    const COLUMN: u32 = 0x1111_1111;
    let mut tape = tape.as_chunks::<PATCH>().0;
    for lane in set_bits(awake.lanes.into()).map(|lane| lane as usize % 16) {
        let on_tape = with_margins(awake.patches[lane]);
        let first_byte = lane as u32 % 2 * 2;
        let own_bits = u32x8::splat(simd, 0xffff << (8 * first_byte));
        let (old, new) = (patches(&old.0[lane / 2]), new.0[lane / 2].as_chunks_mut::<PATCH>().0);
        let mut changed = [0; 2];
        for patch in set_bits(awake.patches[lane].into()).map(|patch| patch as usize % 32) {
            let place = (on_tape & ((2 << patch) - 1)).count_ones() as usize;
            let cells = u32x8::load_array_ref(simd, &tape[place]) >> 8 << (8 * first_byte);
            let other_lane = u32x8::load_array_ref(simd, &new[patch]) & !own_bits;
            (other_lane | cells & own_bits).store_array(&mut new[patch]);
            let differing = cells ^ u32x8::load_array_ref(simd, &old[patch]);
            let bytes =
                differing.bitcast::<u8x32<S>>().simd_ne(0).to_bitmask() as u32 >> first_byte;
            changed[0] |= u32::from(bytes & COLUMN != 0) << patch;
            changed[1] |= u32::from(bytes & COLUMN << 1 != 0) << patch;
        }
        changes.0[0][lane] |= changed[0];
        changes.0[1][lane] |= changed[1];
        tape = &tape[on_tape.count_ones() as usize..];
    }
}
