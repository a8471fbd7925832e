//! Planes that are stepped together, apart from any others: one under superposition, and all three under majority, or every bit-plane of a
//! rule of several states. A group has its own tiles, and sleeps wherever its own planes have settled.

use std::ops::Add;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::patches::{Around, Patches};
use super::words::{NO_WORDS, Words};
use crate::engine::tiles::{Glue, Job, Slot, TILE_SIDE, Tap, Tile};

/// Less [`Effort`] than this is not worth sharing among threads.
pub const WORTH_SHARING: u64 = 1 << 12;

/// A tile's planes. An empty tile need take no memory.
pub type Cells = Option<Box<[Words]>>;

/// Work, in generations of one word of eight rows: a nanosecond or two.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub all: u64,
    /// The part that was spent in tiles so busy that a tape would have been no quicker.
    pub dense: u64,
}

impl Add for Effort {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { all: self.all + other.all, dense: self.dense + other.dense }
    }
}

#[derive(Default)]
pub struct PlaneGroup {
    /// The numbers of the bit-planes.
    pub planes: Vec<usize>,
    /// Two copies of each tile, by slot. They differ only in the patches of `changes`.
    current: Vec<Cells>,
    pub(super) older: Vec<Cells>,
    changes: Vec<Patches>,
    pub(super) affects: Vec<Around>,
    /// The changes that the pass under way has made.
    pub(super) next_changes: Vec<(Slot, Patches, Around)>,
    /// The passes since everything was woken.
    pub(super) passes: u32,
    /// The effort of the last call of `pass`.
    pub effort: Effort,
}

impl PlaneGroup {
    pub fn new(planes: Vec<usize>) -> Self {
        Self { planes, ..Self::default() }
    }

    pub fn reserve(&mut self, slots: usize) {
        let slots = slots.max(self.current.len());
        self.current.resize(slots, None);
        self.older.resize(slots, None);
        self.changes.resize(slots, Patches::NONE);
        self.affects.resize(slots, 0);
    }

    #[inline(always)]
    pub fn cells(&self, slot: Slot) -> Option<&[Words]> {
        self.current.get(slot as usize)?.as_deref()
    }

    #[inline(always)]
    pub fn changes(&self, slot: Slot) -> &Patches {
        &self.changes[slot as usize]
    }

    /// Whether a tile has changed in all four corners.
    #[inline(always)]
    pub fn is_busy(&self, slot: Slot) -> bool {
        self.affects[slot as usize] == (1 << 9) - 1
    }

    fn set_changes(&mut self, slot: Slot, changes: &Patches) {
        self.changes[slot as usize] = *changes;
        self.affects[slot as usize] = changes.affects();
    }

    pub fn clear(&mut self, slot: Slot) {
        self.current[slot as usize] = None;
        self.older[slot as usize] = None;
        self.set_changes(slot, &Patches::NONE);
    }

    /// Gives back the memory of an empty tile, unless it has changed or a pass may be filling it.
    pub fn free(&mut self, slot: Slot) {
        if self.affects[slot as usize] == 0 && self.next_changes.is_empty() {
            self.current[slot as usize] = None;
            self.older[slot as usize] = None;
        }
    }

    pub fn write(&mut self, slots: &[Slot], tiles: &[Tile]) {
        let pack = |tile: &Tile| -> Cells {
            let has_life = self.planes.iter().any(|&plane| tile.has_life_in(plane));
            has_life.then(|| self.planes.iter().map(|&plane| Words::of(tile, plane)).collect())
        };
        let packed: Vec<Cells> = tiles.par_iter().with_min_len(8).map(pack).collect();
        for (&slot, cells) in slots.iter().zip(packed) {
            self.current[slot as usize] = cells;
            self.set_changes(slot, &Patches::ALL);
        }
    }

    /// Fills the current copy of each ghost. One that has life, or had at the last pass, has changed.
    pub fn glue(&mut self, glue: &Glue) {
        for words in glue.words.chunk_by(|a, b| a.slot == b.slot) {
            let slot = words[0].slot;
            let empty = || NO_WORDS[..self.planes.len()].into();
            let mut ghost = self.current[slot as usize].take().unwrap_or_else(empty);
            let mut any = 0;
            for (plane, cells) in ghost.iter_mut().enumerate() {
                for word in words {
                    let cell = |tap: &Tap| {
                        let tile = &self.cells(tap.slot).unwrap_or(&NO_WORDS)[plane];
                        tile.0[usize::from(tap.x / 32)][usize::from(tap.y)] >> (tap.x % 32) & 1
                    };
                    let taps = glue.taps[word.first_tap as usize..][..word.taps.into()].iter();
                    let found =
                        taps.rev().fold(0, |bits, tap| bits << 1 | cell(tap)) << (word.x % 32);
                    cells.0[usize::from(word.x / 32)][usize::from(word.y)] = found;
                    any |= found;
                }
            }
            let has_changed = any != 0 || self.older[slot as usize].is_some();
            self.current[slot as usize] = (any != 0).then_some(ghost);
            self.set_changes(slot, if has_changed { &Patches::ALL } else { &Patches::NONE });
        }
    }

    /// Counts as changed every patch that has life in either copy.
    pub fn wake(&mut self, level: Level, jobs: &[Job]) {
        let occupied = |job: &Job| {
            let mut patches = Patches::NONE;
            let copies = [&self.current, &self.older].map(|copy| &copy[job.slot() as usize]);
            for words in copies.into_iter().flatten().flatten() {
                dispatch!(level, simd => patches.add_differences(simd, [words, &NO_WORDS[0]], 0..TILE_SIDE as i32));
            }
            patches
        };
        let found: Vec<Patches> = jobs.par_iter().with_min_len(64).map(occupied).collect();
        jobs.iter().zip(&found).for_each(|(job, patches)| self.set_changes(job.slot(), patches));
        self.next_changes.clear();
        self.passes = 0;
    }

    /// Makes the older copy the current one, which ends a pass.
    pub fn swap(&mut self) {
        std::mem::swap(&mut self.current, &mut self.older);
        self.passes = self.passes.wrapping_add(1);
        for &(slot, ref changes, affects) in &self.next_changes {
            self.changes[slot as usize] = *changes;
            self.affects[slot as usize] = affects;
        }
        self.next_changes.clear();
    }
}
