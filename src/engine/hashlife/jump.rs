//! Gosper's recursion: what the middle half of a square becomes, from what its parts become.
//!
//! A square is stepped in two halves: nine overlapping parts of it go first, and four squares made
//! of their results go second. In a *full* stride, a quarter of the square's side, both halves are
//! full strides of the level below. Any other number of generations leaves each level one *short*
//! stride, the remainder, whose halves are a full stride and a short one, or a short one and none.
//!
//! Most of the time goes on waiting for memory. So each call steps a *batch* of squares of one level:
//! it looks up all of their parts together, and the parts that have no result yet make the batches of the level below.
//!
//! Threads share a jump by all making the same recursion. A thread marks the batch that it is
//! working on, and the others take other squares. When only marked squares are left, they go
//! down into those, which makes that batch *crowded*, and share its parts in turn. So no thread waits
//! for another, and if two do work on one square, they get the same result.
//!
//! A jump that runs out of fuel or room simply returns. All that it found is in the store, so trying
//! again comes straight back to where it stopped. That is how it is interrupted, and why the store
//! never grows or is swept in the middle of one.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::base::{Base, Buffers};
use super::root::{Planes, Root};
use super::store::{
    BEING_FOUND, Branch, Claims, ID_MASK, LEVELS, NO_CLAIMS, Quarters, Store, Stride, UNKNOWN,
};
use super::table::{EMPTY, Id, Square, as_bits};
use crate::engine::circuit::unrolled;
use crate::model::{padded_planes, set_bits};

/// The most squares in a batch.
const LARGEST_BATCH: usize = 128;

/// In a crowded batch, a thread leaves half of the missing parts to the others, unless there are no more than this.
const SMALLEST_SHARE: usize = 4;

/// What all the threads of a jump share.
pub struct Jump<'a> {
    pub store: &'a Store,
    base: Base<'a>,
    root: Root,
    /// In a bundled tree, this is doubled for each level by which squares are higher than their cells would make them.
    generations: u64,
    short_strides: [Stride; LEVELS],
    is_over: AtomicBool,
}

/// What a thread keeps from one call to the next.
pub struct Worker {
    pub claims: Claims,
    /// The squares that the thread was working on when it stopped, with their levels. They must not be freed.
    pub unfinished: Vec<(Id, u32)>,
    /// The fuel that it had left then. If there was some, a full table or another thread stopped it.
    pub fuel: u32,
    /// The batches that it had finished.
    pub batches: u32,
    /// One for each level.
    frames: Vec<Frame>,
    buffers: Buffers,
}

impl Default for Worker {
    fn default() -> Self {
        let (unfinished, frames, buffers) = Default::default();
        Self { claims: NO_CLAIMS, unfinished, fuel: 0, batches: 0, frames, buffers }
    }
}

/// The lists that one level of the recursion works on.
#[derive(Default)]
struct Frame {
    /// The indices of the squares that have no result.
    missing: Vec<u32>,
    batch: Vec<Id>,
    parts: Parts,
}

/// The parts of a batch.
#[derive(Default)]
struct Parts {
    /// The nine overlapping parts of each square, and the keys of the five that are not its quarters.
    nines: Vec<[Id; 9]>,
    between: Vec<[Quarters; 5]>,
    /// Some squares as keys and as numbers. At first they are the batch, and at last its results.
    keys: Vec<Quarters>,
    ids: Vec<Id>,
    /// What the parts became in the last half that was stepped.
    results: Vec<Id>,
}

impl<'a> Jump<'a> {
    /// `generations` must be less than a quarter of the root's side.
    pub fn new(store: &'a mut Store, root: Root, base: Base<'a>, generations: u64) -> Self {
        let generations = generations << base.bundling.height();
        let mut short_strides = [Stride::FULL; LEVELS];
        for level in (base.level()..=root.level).filter(|&level| remainder(generations, level) > 0)
        {
            short_strides[level as usize] =
                store.short_stride(level, remainder(generations, level));
        }
        // An empty square stays empty, whatever the stride.
        for level in base.level()..=root.level {
            let branches = store.branches(level).places();
            for stride in [Stride::FULL, short_strides[level as usize]] {
                Kept { branches, stride }.place(EMPTY).store(stride.tag | EMPTY, Relaxed);
            }
        }
        Self { store, base, root, generations, short_strides, is_over: false.into() }
    }

    /// The middle half of the root after the jump, or `None` if a worker first computes `fuel` squares or fills a
    /// table.
    pub fn run(&self, workers: &mut [Worker], fuel: u32) -> Option<Planes> {
        self.is_over.store(false, Relaxed);
        let (store, is_alone) = (self.store, workers.len() == 1);
        let Root { planes, level } = self.root;
        let stride = self.short_strides[level as usize];
        let descend = |(thread, worker): (usize, &mut Worker)| {
            let Worker { claims, unfinished, frames, buffers, .. } = worker;
            unfinished.clear();
            frames.resize_with(frames.len().max(level as usize), Frame::default);
            let mut descent = Descent {
                jump: self,
                store,
                claims,
                unfinished,
                buffers,
                fuel,
                batches: 0,
                is_alone,
                mark: BEING_FOUND | thread as u32,
            };
            let (mut results, frames) = (Vec::new(), &mut frames[..level as usize]);
            let found = descent.find_results((&planes, &mut results), level, stride, false, frames);
            self.is_over.store(true, Relaxed);
            (worker.fuel, worker.batches) = (descent.fuel, descent.batches);
            found.map(|()| padded_planes(&results))
        };
        let mut workers = workers.iter_mut().enumerate();
        let first = workers.next()?;
        if is_alone {
            return descend(first);
        }
        rayon::in_place_scope(|scope| {
            workers.for_each(|helper| scope.spawn(|_| _ = descend(helper)));
            descend(first)
        })
    }

    /// The strides of the level below that make up a stride of this one.
    fn halves(&self, level: u32, stride: Stride) -> (Stride, Option<Stride>) {
        if stride.place == Stride::FULL.place {
            return (stride, Some(stride));
        }
        let short = self.short_strides[level as usize - 1];
        match self.generations.unbounded_shr(level - 3) & 1 {
            0 => (short, None),
            _ => (Stride::FULL, (remainder(self.generations, level - 1) > 0).then_some(short)),
        }
    }

    /// The generations in a stride of the base level.
    fn generations_at_base(&self, stride: Stride) -> usize {
        let level = self.base.level();
        let is_full = stride == Stride::FULL;
        let doubled = if is_full { 1 << (level - 2) } else { remainder(self.generations, level) };
        (doubled >> self.base.bundling.height()) as usize
    }
}

/// The generations that are left over after the full strides of a level.
fn remainder(generations: u64, level: u32) -> u64 {
    generations & !u64::MAX.unbounded_shl(level - 2)
}

/// The results that the squares of one level keep for one stride.
#[derive(Clone, Copy)]
struct Kept<'a> {
    branches: &'a [Branch],
    stride: Stride,
}

impl<'a> Kept<'a> {
    #[inline(always)]
    fn place(self, id: Id) -> &'a AtomicU32 {
        &self.branches[id as usize].results[self.stride.place & 1]
    }

    #[inline(always)]
    fn is_result(self, found: u32) -> bool {
        found & !ID_MASK == self.stride.tag
    }

    /// Says whether a square's result is known. If it is not, `result` is set to something meaningless.
    #[inline(always)]
    fn read(self, id: Id, result: &mut Id) -> bool {
        *result = self.place(id).load(Acquire) ^ self.stride.tag;
        *result <= ID_MASK
    }

    /// Reads the results of `squares`, and lists the indices of those that have none.
    #[inline(never)]
    fn read_all(self, squares: &[Id], results: &mut [Id], missing: &mut Vec<u32>) {
        missing.clear();
        let chunks = squares.chunks(64).zip(results.chunks_mut(64));
        for (first, (squares, results)) in (0..).step_by(64).zip(chunks) {
            let unknown = squares.iter().zip(results).map(|(&id, result)| !self.read(id, result));
            missing.extend(set_bits(as_bits(unknown)).map(|nth| first + nth));
        }
    }

    /// The same for only the squares that were `missing`.
    #[inline(never)]
    fn read_again(self, squares: &[Id], results: &mut [Id], missing: &mut Vec<u32>) {
        missing.retain(|&index| !self.read(squares[index as usize], &mut results[index as usize]));
    }

    /// Puts `mark` on up to `most` squares that have no result and are free to take, and makes them the `batch`.
    #[inline(always)]
    fn mark(
        self,
        squares: impl Iterator<Item = Id>,
        mark: u32,
        is_free: impl Fn(u32) -> bool,
        most: usize,
        batch: &mut Vec<Id>,
    ) {
        batch.clear();
        for id in squares {
            let found = self.place(id).load(Relaxed);
            if !self.is_result(found) && is_free(found) {
                // This may hide a result that has only just been stored, which is then found again. An atomic
                // exchange would prevent that, but it waits for every earlier write.
                self.place(id).store(mark, Relaxed);
                batch.push(id);
                if batch.len() == most {
                    return;
                }
            }
        }
    }
}

/// Squares of one level that a thread has marked, and is stepping together.
#[derive(Clone, Copy)]
struct Batch<'a> {
    ids: &'a [Id],
    level: u32,
    kept: Kept<'a>,
    mark: u32,
    /// Whether another thread marked them first.
    is_borrowed: bool,
}

impl Batch<'_> {
    /// A thread that comes to help replaces the marks at one end of the batch.
    fn is_crowded(self) -> bool {
        let is_marked = |&id: &Id| self.kept.place(id).load(Relaxed) == self.mark;
        self.is_borrowed || !self.ids.first().into_iter().chain(self.ids.last()).all(is_marked)
    }
}

/// One thread's recursion. Its methods return `None` when the thread must stop.
struct Descent<'a> {
    jump: &'a Jump<'a>,
    store: &'a Store,
    claims: &'a mut Claims,
    unfinished: &'a mut Vec<(Id, u32)>,
    buffers: &'a mut Buffers,
    /// Only finished batches use fuel, so that every call finishes at least one.
    fuel: u32,
    batches: u32,
    is_alone: bool,
    /// What the thread puts in place of a result that it is finding.
    mark: u32,
}

impl Descent<'_> {
    /// Sets `results` to those of `squares`. They are the parts of a batch that may be crowded. The last of `frames`
    /// is for their level.
    fn find_results(
        &mut self,
        (squares, results): (&[Id], &mut Vec<Id>),
        level: u32,
        stride: Stride,
        is_crowded: bool,
        frames: &mut [Frame],
    ) -> Option<()> {
        let (Frame { missing, batch, parts }, lower) = frames.split_last_mut()?;
        let kept = Kept { branches: self.store.branches(level).places(), stride };
        results.resize(squares.len(), EMPTY);
        kept.read_all(squares, results, missing);
        let count = missing.len();
        // Threads that start from opposite ends seldom meet.
        if self.mark.is_multiple_of(2) {
            missing.reverse();
        }
        let share = if is_crowded { count.div_ceil(2) } else { count };
        let size = share.clamp(SMALLEST_SHARE, LARGEST_BATCH);

        let mark = self.mark;
        while !missing.is_empty() {
            let candidates = || missing.iter().map(|&index| squares[index as usize]);
            kept.mark(candidates(), mark, |found| found < BEING_FOUND, size, batch);
            let is_borrowed = batch.is_empty();
            if is_borrowed {
                kept.mark(candidates(), mark, |found| found != mark, size, batch);
            }
            let marked = Batch { ids: batch, level, kept, mark, is_borrowed };
            if !batch.is_empty() && self.step(marked, parts, lower).is_none() {
                for &id in &*batch {
                    _ = kept.place(id).compare_exchange(mark, UNKNOWN, Relaxed, Relaxed);
                }
                return self.leave(squares, level);
            }
            for (&id, result) in batch.iter().zip(&parts.ids) {
                kept.place(id).store(stride.tag | result, Release);
            }
            self.batches += 1;
            self.fuel = self.fuel.saturating_sub(batch.len() as u32);
            kept.read_again(squares, results, missing);
        }
        Some(())
    }

    #[cold]
    fn leave(&mut self, squares: &[Id], level: u32) -> Option<()> {
        self.unfinished.extend(squares.iter().map(|&id| (id, level)));
        None
    }

    /// Computes the results of a batch, into `parts.ids`.
    fn step(&mut self, batch: Batch<'_>, parts: &mut Parts, lower: &mut [Frame]) -> Option<()> {
        if self.fuel == 0 || self.jump.is_over.load(Relaxed) {
            return None;
        }
        let Batch { ids, level, kept: Kept { branches, stride }, .. } = batch;
        parts.keys.clear();
        parts.keys.extend(ids.iter().map(|&id| branches[id as usize].key()));
        if level == self.jump.base.level() {
            return self.step_cells(parts, self.jump.generations_at_base(stride));
        }
        let (below, (first, second)) = (level - 1, self.jump.halves(level, stride));
        self.find_nines(below, parts)?;
        let nines = (parts.nines.as_flattened(), &mut parts.results);
        self.find_results(nines, below, first, batch.is_crowded(), lower)?;
        self.second_half(batch, second, parts, lower)
            .or_else(|| self.leave(parts.nines.as_flattened(), below))
    }

    /// Cuts each square of `parts.keys` into nine of `level`.
    fn find_nines(&mut self, level: u32, parts: &mut Parts) -> Option<()> {
        let Parts { nines, between, keys, ids, .. } = parts;
        let table = self.store.branches(level);
        let branches = table.places();
        table.prefetch(keys.as_flattened());
        between.clear();
        between.extend(keys.iter().map(|quarters| {
            let [a, b, c, d] = unrolled!(nth in 0 1 2 3 => branches[quarters[nth] as usize].key());
            [
                [a[1], b[0], a[3], b[2]],
                [a[2], a[3], c[0], c[1]],
                [a[3], b[2], c[1], d[0]],
                [b[2], b[3], d[0], d[1]],
                [c[1], d[0], c[3], d[2]],
            ]
        }));
        self.find_branches(level, between.as_flattened(), ids)?;
        nines.clear();
        nines.extend(keys.iter().zip(ids.as_chunks().0).map(
            |(&[nw, ne, sw, se], &[north, west, middle, east, south])| {
                [nw, north, ne, west, middle, east, sw, south, se]
            },
        ));
        Some(())
    }

    /// Makes four squares from the results of each nine, steps them, and joins what they become.
    fn second_half(
        &mut self,
        batch: Batch<'_>,
        stride: Option<Stride>,
        parts: &mut Parts,
        lower: &mut [Frame],
    ) -> Option<()> {
        let level = batch.level - 1;
        let nines = parts.results.as_chunks::<9>().0;
        parts.keys.resize(4 * nines.len(), [EMPTY; 4]);
        for (four, r) in parts.keys.as_chunks_mut().0.iter_mut().zip(nines) {
            *four = [
                [r[0], r[1], r[3], r[4]],
                [r[1], r[2], r[4], r[5]],
                [r[3], r[4], r[6], r[7]],
                [r[4], r[5], r[7], r[8]],
            ];
        }
        match stride {
            Some(stride) => {
                self.find_branches(level, &parts.keys, &mut parts.ids)?;
                let fours = (&parts.ids[..], &mut parts.results);
                self.find_results(fours, level, stride, batch.is_crowded(), lower)?;
                std::mem::swap(&mut parts.ids, &mut parts.results);
            }
            None if level == self.jump.base.level() => self.step_cells(parts, 0)?,
            None => {
                parts.keys.iter_mut().for_each(|key| *key = self.store.inner(*key, level));
                self.find_branches(level - 1, &parts.keys, &mut parts.ids)?;
            }
        }
        std::mem::swap(&mut parts.ids, &mut parts.results);
        self.find_branches(level, parts.results.as_chunks().0, &mut parts.ids)
    }

    fn find_branches(&mut self, level: u32, keys: &[Quarters], ids: &mut Vec<Id>) -> Option<()> {
        self.store.branches(level).find_all(
            keys,
            ids,
            &mut self.claims[level as usize],
            self.is_alone,
        )
    }

    fn step_cells(&mut self, parts: &mut Parts, generations: usize) -> Option<()> {
        let store = (self.store, &mut *self.claims, self.is_alone);
        self.jump.base.step(store, self.buffers, &parts.keys, generations, &mut parts.ids)
    }
}
