//! Where in a tile the last pass changed anything, and so where the next has work to do.
//!
//! Change is noted in *patches* of 8×8 cells. A pass of up to 8 generations can then change only the
//! patches beside those, and one of up to 16 only the next ones out. The rest sleep, as tiles do.
//! Two columns of patches make a *lane*, and work is done on both or on neither.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8, u32x16};

use super::words::{TILE_ROWS, Words};
use crate::engine::tiles::{Job, TILE_SIDE};
use crate::model::{Point, Rect};

pub const PATCH: usize = 8;
const DOWN: usize = TILE_ROWS / PATCH;
const LANES: usize = DOWN / 2;

/// For the left and the right of each lane, a bit for each patch, with bit 0 at the top.
#[derive(Clone, Copy)]
pub struct Patches(pub [[u32; LANES]; 2]);

/// The patches that a pass must step.
#[derive(Clone, Copy)]
pub struct Awake {
    pub patches: [u32; LANES],
    /// A bit for each lane that has any.
    pub lanes: u32,
}

/// Some of the 3×3 tiles around one: a bit each, in reading order.
pub type Around = u16;

/// The bits of the patches that hold any of these rows or columns of cells.
fn patches_over(cells: Range<i32>) -> u32 {
    let from = |patch: i32| u32::MAX.unbounded_shl(patch.max(0) as u32);
    from(cells.start >> PATCH.ilog2()) & !from((cells.end + PATCH as i32 - 1) >> PATCH.ilog2())
}

/// The cells that a mask of patches spans. The mask must not be zero.
#[inline(always)]
fn cells_under(patches: u32) -> Range<i32> {
    let [first, end] = [patches.trailing_zeros(), u32::BITS - patches.leading_zeros()];
    (first * PATCH as u32) as i32..(end * PATCH as u32) as i32
}

#[inline(always)]
fn union(words: &[u32]) -> u32 {
    words.iter().fold(0, |all, word| all | word)
}

impl Patches {
    pub const NONE: Self = Self([[0; LANES]; 2]);
    pub const ALL: Self = Self([[u32::MAX; LANES]; 2]);

    /// Adds the patches in which two planes differ. All the differences must be within `rows`.
    #[inline(always)]
    pub fn add_differences<S: Simd>(&mut self, simd: S, [a, b]: [&Words; 2], rows: Range<i32>) {
        // A byte of a word is a row of a patch. It gathers a bit from each of eight patches down.
        let wanted = patches_over(rows);
        for first in (0..DOWN).step_by(8).filter(|first| wanted >> first & 0xff != 0) {
            for (word, (a, b)) in a.0.iter().zip(&b.0).enumerate() {
                let mut found = u8x32::splat(simd, 0);
                for down in 0..8 {
                    let rows = (first + down) * PATCH..(first + down + 1) * PATCH;
                    let [a, b] = [&a[rows.clone()], &b[rows]];
                    let differing = u32x8::from_slice(simd, a) ^ u32x8::from_slice(simd, b);
                    let is_same = differing.bitcast::<u8x32<S>>().simd_eq(0);
                    found |= is_same.select(u8x32::splat(simd, 0), u8x32::splat(simd, 1 << down));
                }
                let bytes = union(&found.bitcast::<u32x8<S>>().to_array()).to_le_bytes();
                for (column, byte) in bytes.into_iter().enumerate() {
                    self.0[column % 2][2 * word + column / 2] |= u32::from(byte) << first;
                }
            }
        }
    }

    /// The tiles that a pass could carry these changes into, seams aside. Zero if there are no changes.
    #[inline(always)]
    pub fn affects(&self) -> Around {
        const EDGE: u32 = 0b11;
        let [left, right] = &self.0;
        let columns =
            [left[0] | right[0], union(self.0.as_flattened()), left[LANES - 1] | right[LANES - 1]];
        let mut around = 0;
        for (across, rows) in columns.into_iter().enumerate() {
            for (down, near) in [EDGE, u32::MAX, EDGE.reverse_bits()].into_iter().enumerate() {
                around |= Around::from(rows & near != 0) << (3 * down + across);
            }
        }
        around
    }

    fn columns(&self) -> impl Iterator<Item = u32> {
        (0..2 * LANES).map(|column| self.0[column % 2][column / 2])
    }

    /// The box around the patches, relative to the tile's corner.
    pub fn bounds(&self) -> Option<Rect> {
        let occupied = (0_u32..).zip(self.columns()).map(|(x, rows)| u32::from(rows != 0) << x);
        let columns: u32 = occupied.sum();
        let [x, y] = [columns, union(self.0.as_flattened())].map(cells_under);
        let point = |x: i32, y: i32| Point::new(x.into(), y.into());
        (columns != 0).then(|| Rect::between(point(x.start, y.start), point(x.end, y.end)))
    }

    fn has_any_in(&self, columns: Range<i32>, rows: Range<i32>) -> bool {
        let [columns, rows] = [columns, rows].map(patches_over);
        (0..).zip(self.columns()).any(|(x, found)| columns >> x & 1 == 1 && found & rows != 0)
    }
}

impl Awake {
    /// The patches that a pass of `depth` generations must step, given the changes in the 3×3 tiles `around` a job.
    #[inline(always)]
    pub fn after<S: Simd>(simd: S, job: &Job, mut around: [&Patches; 9], depth: u32) -> Self {
        if job.has_seam() && crosses_seam(job, &mut around, depth) {
            return Self { patches: [u32::MAX; LANES], lanes: (1 << LANES) - 1 };
        }
        let is_deep = depth as usize > PATCH;
        let mut rows = [u32x16::splat(simd, 0); 3];
        for (lanes, [before, own, after]) in rows.iter_mut().zip(around.as_chunks().0) {
            let [left, right] =
                [u32x16::load_array_ref(simd, &own.0[0]), u32x16::load_array_ref(simd, &own.0[1])];
            *lanes = left
                | right
                | right.shift_elements_right::<1>(before.0[1][LANES - 1])
                | left.shift_elements_left::<1>(after.0[0][0]);
            if is_deep {
                *lanes |= left.shift_elements_right::<1>(before.0[0][LANES - 1])
                    | right.shift_elements_left::<1>(after.0[1][0]);
            }
        }
        let [above, own, below] = rows;
        let mut patches = own | own << 1 | own >> 1 | above >> 31 | below << 31;
        if is_deep {
            patches |= own << 2 | own >> 2 | above >> 30 | below << 30;
        }
        Self { patches: patches.to_array(), lanes: patches.simd_ne(0).to_bitmask() as u32 }
    }

    /// The rows of cells that the patches span. There must be at least one patch.
    #[inline(always)]
    pub fn rows(&self) -> Range<i32> {
        cells_under(union(&self.patches))
    }

    /// The columns of cells that the patches span. There must be at least one patch.
    #[inline(always)]
    pub fn columns(&self) -> Range<i32> {
        let half = cells_under(self.lanes);
        2 * half.start..2 * half.end
    }
}

/// Returns whether any change is near enough to cross a seam, and removes the tiles beyond a seam from `around`, since
/// their patches do not line up with the job's.
fn crosses_seam(job: &Job, around: &mut [&Patches; 9], depth: u32) -> bool {
    let near = |axis: usize, side: usize| {
        let (end, start) = (job.end_before[axis], job.start_after[axis]);
        [end - depth as i32..end, 0..TILE_SIDE as i32, start..start + depth as i32][side].clone()
    };
    let [columns, rows] = job.seams().map(|[before, after]| [before, false, after]);
    let mut crosses = false;
    for (index, changes) in around.iter_mut().enumerate() {
        if (columns[index % 3] || rows[index / 3]) && changes.affects() != 0 {
            crosses |= changes.has_any_in(near(0, index % 3), near(1, index / 3));
            *changes = &Patches::NONE;
        }
    }
    crosses
}
