//! Planes that are stepped together, apart from any others: one under superposition, and all three
//! under majority or a rule of several states. A layer has its own tiles, and sleeps wherever it has itself settled.

use std::ops::Add;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::generation::Machine;
use super::pass::{Effort, Pass, Task};
use super::patches::{Around, Patches};
use super::tape;
use super::words::{NO_WORDS, Words};
use crate::engine::tiles::{Glue, Job, Slot, TILE_SIDE, Tap, Tile};
use crate::model::{Plane, Space};

/// Less [`Effort`] than this is made sooner than it can be shared among threads.
pub const WORTH_SHARING: u64 = 1 << 12;

/// The tasks in a thread's share, when the effort that they will take is not known.
const UNTRIED_SHARE: usize = 256;

/// In a dense soup, finding the changes after every deep pass would be a tenth of the work.
const PASSES_TO_A_LOOK: u32 = 8;

/// A tile's planes. An empty tile need take no memory.
pub type Cells = Option<Box<[Words]>>;

pub struct Layer {
    pub planes: Vec<Plane>,
    /// By slot. Outside a tile's changes, the two copies are the same.
    current: Vec<Cells>,
    older: Vec<Cells>,
    changes: Vec<Patches>,
    felt_in: Vec<Around>,
    /// The changes that the pass under way has made.
    next_changes: Vec<(Slot, Patches, Around)>,
    /// Since everything was woken.
    passes: u32,
    /// Of the last call of [`Self::pass`].
    pub effort: Effort,
}

impl Layer {
    pub fn new(planes: Vec<Plane>) -> Self {
        Self {
            planes,
            current: Vec::new(),
            older: Vec::new(),
            changes: Vec::new(),
            felt_in: Vec::new(),
            next_changes: Vec::new(),
            passes: 0,
            effort: Effort::default(),
        }
    }

    pub fn reserve(&mut self, slots: usize) {
        let slots = slots.max(self.current.len());
        self.current.resize(slots, None);
        self.older.resize(slots, None);
        self.changes.resize(slots, Patches::NONE);
        self.felt_in.resize(slots, 0);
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
        self.felt_in[slot as usize] == (1 << 9) - 1
    }

    fn set_changes(&mut self, slot: Slot, changes: &Patches) {
        self.changes[slot as usize] = *changes;
        self.felt_in[slot as usize] = changes.felt_in();
    }

    pub fn clear(&mut self, slot: Slot) {
        self.current[slot as usize] = None;
        self.older[slot as usize] = None;
        self.set_changes(slot, &Patches::NONE);
    }

    /// Gives back the memory of an empty tile, unless it has changed or a pass may be filling it.
    pub fn free(&mut self, slot: Slot) {
        if self.felt_in[slot as usize] == 0 && self.next_changes.is_empty() {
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
            let mut ghost = self.current[slot as usize]
                .take()
                .unwrap_or_else(|| NO_WORDS[..self.planes.len()].into());
            let mut any = 0;
            for (plane, cells) in ghost.iter_mut().enumerate() {
                for word in words {
                    let cell = |tap: &Tap| {
                        let tile = self.cells(tap.slot).unwrap_or(&NO_WORDS);
                        tile[plane].0[usize::from(tap.x / 32)][usize::from(tap.y)] >> (tap.x % 32)
                            & 1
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

    /// Steps the jobs' awake patches from the current copy into the older.
    pub fn pass(&mut self, machine: Machine<'_>, space: Space, jobs: &[Job], depth: u32) {
        let mut tasks: Vec<Task<'_>> = Vec::with_capacity(jobs.len());
        for job in jobs {
            if self.is_stirred(job) {
                let output = self.older[job.slot() as usize].take();
                tasks.push(Task { job, output, changes: Patches::NONE, felt_in: 0 });
            }
        }
        let is_hasty = depth > tape::DEEPEST && !self.passes.is_multiple_of(PASSES_TO_A_LOOK);
        let pass = Pass { layer: self, machine, space, depth, is_hasty };
        // A few shares for each thread, and more once they are long enough to leave one waiting.
        let worth = (self.effort.all * machine.weight / WORTH_SHARING) as usize;
        let shares = worth.min(4 * rayon::current_num_threads()).max(worth / 16);
        let shares = shares.max(tasks.len() / UNTRIED_SHARE);
        self.effort = match shares {
            0 | 1 => pass.run(&mut tasks),
            _ => {
                let share = tasks.len().div_ceil(shares).clamp(1, UNTRIED_SHARE);
                let shares = tasks.par_chunks_mut(share).with_max_len(1);
                shares.map(|tasks| pass.run(tasks)).reduce(Effort::default, Effort::add)
            }
        };
        for task in &mut tasks {
            self.older[task.job.slot() as usize] = task.output.take();
            self.next_changes.push((task.job.slot(), task.changes, task.felt_in));
        }
    }

    /// Whether any change is near enough to a job's tile for it to need a closer look.
    fn is_stirred(&self, job: &Job) -> bool {
        let mut felt = 0;
        let mut any = 0;
        for (index, &slot) in job.around.iter().enumerate() {
            felt |= self.felt_in[slot as usize] >> (8 - index);
            any |= self.felt_in[slot as usize];
        }
        felt & 1 == 1 || (any != 0 && job.has_seam())
    }

    /// Makes the older copy the current one, which ends a pass.
    pub fn swap(&mut self) {
        std::mem::swap(&mut self.current, &mut self.older);
        self.passes = self.passes.wrapping_add(1);
        for &(slot, ref changes, felt_in) in &self.next_changes {
            self.changes[slot as usize] = *changes;
            self.felt_in[slot as usize] = felt_in;
        }
        self.next_changes.clear();
    }
}
