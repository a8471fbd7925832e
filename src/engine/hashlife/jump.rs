//! Gosper's recursion: what the middle half of a square becomes, from what its parts become.
//!
//! A square is stepped in two halves: nine overlapping parts of it go first, and four squares made
//! of their results go second. In a *full* stride, a quarter of the square's side, both halves are
//! full strides of the level below. Any other number of generations leaves each level one *short*
//! stride, the remainder, whose halves are a full stride and a short one, or a short one and none.
//!
//! Threads share a jump by all making the same recursion. A thread marks the square that it is
//! working on, and the others go on to its siblings. When only marked squares are left, they go
//! down into one of those and share its parts in turn. So no thread waits for another, and if two
//! do work on one square, they get the same result.
//!
//! A jump that runs out of fuel or room simply returns. All that it found is in the store, so trying
//! again comes straight back to where it stopped. That is how it is interrupted, and why the store
//! never grows or is swept in the middle of one.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use fearless_simd::Level;

use super::bundle::{BUNDLE_LEVEL, Bundling};
use super::leaf::{self, LEAF_LEVEL, Leaf, Scratch};
use super::root::{Planes, Root};
use super::small_leaf::{self, Registers, SmallLeaves};
use super::store::{
    BEING_FOUND, Claims, ID_MASK, LEVELS, NO_CLAIMS, Quarters, Store, Stride, UNKNOWN,
};
use super::table::{EMPTY, Id, Square};
use crate::engine::program::Code;

/// What all the threads of a jump share.
pub struct Jump<'a> {
    store: &'a Store,
    code: &'a Code,
    /// The lowest level that has a result, which comes from its cells: that of four leaves, or of
    /// four [bundles](super::bundle).
    base: u32,
    bundling: &'a Bundling,
    vectors: Level,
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
    scratch: Scratch,
    registers: Registers,
}

impl Default for Worker {
    fn default() -> Self {
        Self {
            claims: NO_CLAIMS,
            unfinished: Vec::new(),
            scratch: Scratch::EMPTY,
            registers: Registers::EMPTY,
        }
    }
}

impl<'a> Jump<'a> {
    /// `generations` must be less than a quarter of the root's side.
    pub fn new(
        store: &'a mut Store,
        code: &'a Code,
        root: Root,
        bundling: &'a Bundling,
        generations: u64,
    ) -> Self {
        let base = BUNDLE_LEVEL + u32::from(matches!(bundling, Bundling::ThreeLeaves));
        let generations = generations << bundling.height();
        let mut short_strides = [Stride::FULL; LEVELS];
        for level in (base..=root.level).filter(|&level| remainder(generations, level) > 0) {
            short_strides[level as usize] =
                store.short_stride(level, remainder(generations, level));
        }
        let vectors = Level::new();
        Self {
            store,
            code,
            base,
            bundling,
            vectors,
            root,
            generations,
            short_strides,
            is_over: false.into(),
        }
    }

    /// The middle half of the root after the jump, or `None` if a worker first computes `fuel` squares or fills a
    /// table.
    pub fn run(&self, workers: &mut [Worker], fuel: u32) -> Option<Planes> {
        self.is_over.store(false, Relaxed);
        let descend = |(index, worker): (usize, &mut Worker)| {
            worker.unfinished.clear();
            let mut descent =
                Descent { jump: self, store: self.store, worker, fuel, backwards: index % 2 == 1 };
            let Root { planes, level } = self.root;
            let planes = descent.results(planes, level, self.short_strides[level as usize]);
            self.is_over.store(true, Relaxed);
            planes
        };
        let mut workers = workers.iter_mut().enumerate();
        let first = workers.next()?;
        if workers.len() == 0 {
            return descend(first);
        }
        rayon::in_place_scope(|scope| {
            workers.for_each(|helper| scope.spawn(|_| _ = descend(helper)));
            descend(first)
        })
    }
}

/// The generations that are left over after the full strides of a level.
fn remainder(generations: u64, level: u32) -> u64 {
    generations & !u64::MAX.unbounded_shl(level - 2)
}

/// One thread's recursion.
struct Descent<'a> {
    jump: &'a Jump<'a>,
    store: &'a Store,
    worker: &'a mut Worker,
    fuel: u32,
    /// Threads that start from opposite ends seldom meet.
    backwards: bool,
}

impl Descent<'_> {
    #[inline(always)]
    fn results<const N: usize>(
        &mut self,
        squares: [Id; N],
        level: u32,
        stride: Stride,
    ) -> Option<[Id; N]> {
        let table = self.store.branches(level);
        let mut results = [EMPTY; N];
        let mut missing = 0_u32;
        for (index, (result, id)) in results.iter_mut().zip(squares).enumerate() {
            let kept = table.get(id).results[stride.place & 1].load(Acquire);
            *result = kept & ID_MASK;
            missing |= u32::from((kept & !ID_MASK != stride.tag) & (id != EMPTY)) << index;
        }
        if missing != 0 {
            self.find_missing(&squares, &mut results, missing, level, stride)?;
        }
        Some(results)
    }

    /// Computes the results that have their bit set in `missing`.
    fn find_missing(
        &mut self,
        squares: &[Id],
        results: &mut [Id],
        mut missing: u32,
        level: u32,
        stride: Stride,
    ) -> Option<()> {
        let table = self.store.branches(level);
        // The squares that another thread was seen to be working on.
        let mut deferred = 0;
        while missing != 0 {
            let choice = if missing == deferred { missing } else { missing & !deferred };
            let index = if self.backwards { choice.ilog2() } else { choice.trailing_zeros() };
            let branch = table.get(squares[index as usize]);
            let place = &branch.results[stride.place & 1];
            let mut kept = place.load(Acquire);
            if kept == BEING_FOUND && missing != deferred {
                deferred |= 1 << index;
                continue;
            }
            if kept & !ID_MASK != stride.tag {
                place.store(BEING_FOUND, Relaxed);
                let Some(result) = self.compute(branch.key(), level, stride) else {
                    _ = place.compare_exchange(BEING_FOUND, UNKNOWN, Relaxed, Relaxed);
                    return self.leave(squares, level);
                };
                kept = stride.tag | result;
                place.store(kept, Release);
            }
            results[index as usize] = kept & ID_MASK;
            missing &= !(1 << index);
            deferred &= missing;
        }
        Some(())
    }

    #[cold]
    fn leave<T>(&mut self, squares: &[Id], level: u32) -> Option<T> {
        self.worker.unfinished.extend(squares.iter().map(|&id| (id, level)));
        None
    }

    #[inline(always)]
    fn compute(&mut self, quarters: Quarters, level: u32, stride: Stride) -> Option<Id> {
        self.fuel = self.fuel.checked_sub(1).filter(|_| !self.jump.is_over.load(Relaxed))?;
        match self.jump.bundling {
            _ if level > self.jump.base => self.step_branches(quarters, level, stride),
            Bundling::None => self.step_leaves(quarters, stride),
            Bundling::ThreeLeaves => self.step_bundles(quarters, stride),
            Bundling::Small(small) => {
                self.step_small_leaves(small, quarters, self.generations(stride))
            }
        }
    }

    fn step_branches(&mut self, quarters: Quarters, level: u32, stride: Stride) -> Option<Id> {
        let below = level - 1;
        let table = self.store.branches(below);
        let [nw, ne, sw, se] = quarters;
        let (a, b) = (table.get(nw).key(), table.get(ne).key());
        let (c, d) = (table.get(sw).key(), table.get(se).key());
        let between = [
            &[a[1], b[0], a[3], b[2]],
            &[a[2], a[3], c[0], c[1]],
            &[a[3], b[2], c[1], d[0]],
            &[b[2], b[3], d[0], d[1]],
            &[c[1], d[0], c[3], d[2]],
        ];
        let [north, west, middle, east, south] = self.branches(below, between)?;
        let nine = [nw, north, ne, west, middle, east, sw, south, se];

        let (first, second) = self.halves(level, stride);
        let r = self.results(nine, below, first)?;
        let groups = [
            &[r[0], r[1], r[3], r[4]],
            &[r[1], r[2], r[4], r[5]],
            &[r[3], r[4], r[6], r[7]],
            &[r[4], r[5], r[7], r[8]],
        ];
        let finished = match second {
            Some(second) => {
                self.branches(below, groups).and_then(|four| self.results(four, below, second))
            }
            None => self.middles(groups, below),
        };
        let whole = finished.and_then(|finished| self.branches(below, [&finished]));
        whole.map(|[id]| id).or_else(|| self.leave(&nine, below))
    }

    /// The strides of the level below that make up a stride of this one.
    #[inline(always)]
    fn halves(&self, level: u32, stride: Stride) -> (Stride, Option<Stride>) {
        if stride.place == Stride::FULL.place {
            return (stride, Some(stride));
        }
        let short = self.jump.short_strides[level as usize - 1];
        match self.jump.generations.unbounded_shr(level - 3) & 1 {
            0 => (short, None),
            _ => (Stride::FULL, (remainder(self.jump.generations, level - 1) > 0).then_some(short)),
        }
    }

    #[inline(always)]
    fn branches<const N: usize>(&mut self, level: u32, keys: [&Quarters; N]) -> Option<[Id; N]> {
        self.store.branches(level).find_each(keys, &mut self.worker.claims[level as usize])
    }

    fn leaf(&mut self, cells: &Leaf) -> Option<Id> {
        self.store.leaves.find(cells, &mut self.worker.claims[LEAF_LEVEL as usize])
    }

    /// The middle halves of four squares of `level`, which are given by their quarters.
    fn middles(&mut self, squares: [&Quarters; 4], level: u32) -> Option<Quarters> {
        if level > self.jump.base {
            let inner = squares.map(|&quarters| self.store.inner(quarters, level));
            return self.branches(level - 1, inner.each_ref());
        }
        let mut middles = [EMPTY; 4];
        for (middle, &quarters) in middles.iter_mut().zip(squares) {
            if quarters == [EMPTY; 4] {
                continue;
            }
            let store = self.store;
            let of_leaves = |leaves: Quarters| leaf::middle(&store.rows(leaves));
            *middle = match self.jump.bundling {
                Bundling::None => self.leaf(&of_leaves(quarters)),
                Bundling::ThreeLeaves => self.bundle(&self.leaves_of(quarters).map(of_leaves)),
                Bundling::Small(small) => self.step_small_leaves(small, quarters, 0),
            }?;
        }
        Some(middles)
    }

    /// The generations in a stride of the base level.
    fn generations(&self, stride: Stride) -> usize {
        let Jump { base, generations, bundling, .. } = *self.jump;
        let doubled =
            if stride == Stride::FULL { 1 << (base - 2) } else { remainder(generations, base) };
        (doubled >> bundling.height()) as usize
    }

    #[inline(never)]
    fn step_leaves(&mut self, [a, b, c, d]: Quarters, stride: Stride) -> Option<Id> {
        let Jump { store, code, vectors, .. } = *self.jump;
        let leaves = [[store.cells(a), store.cells(b), store.cells(c), store.cells(d)]];
        let generations = self.generations(stride);
        let [middle] = self.worker.scratch.step(vectors, code, &leaves, generations);
        self.leaf(&middle)
    }

    #[inline(never)]
    fn step_small_leaves(
        &mut self,
        small: &SmallLeaves,
        quarters: Quarters,
        generations: usize,
    ) -> Option<Id> {
        let Jump { store, code, vectors, .. } = *self.jump;
        let leaves = small_leaf::four(store, quarters);
        let middle = small.step((vectors, code), &mut self.worker.registers, leaves, generations);
        self.leaf(&middle)
    }

    #[inline(never)]
    fn step_bundles(&mut self, bundles: Quarters, stride: Stride) -> Option<Id> {
        let Jump { store, code, vectors, .. } = *self.jump;
        let leaves = self.leaves_of(bundles).map(|plane| plane.map(|id| store.cells(id)));
        let generations = self.generations(stride);
        let middles = self.worker.scratch.step(vectors, code, &leaves, generations);
        self.bundle(&middles)
    }

    /// The four leaves of each plane.
    fn leaves_of(&self, bundles: Quarters) -> [Quarters; 3] {
        let bundles = bundles.map(|bundle| self.store.quarters(bundle, BUNDLE_LEVEL));
        [0, 1, 2].map(|plane| bundles.map(|leaves| leaves[plane]))
    }

    fn bundle(&mut self, [red, green, blue]: &[Leaf; 3]) -> Option<Id> {
        let leaves = [self.leaf(red)?, self.leaf(green)?, self.leaf(blue)?, EMPTY];
        self.branches(BUNDLE_LEVEL, [&leaves]).map(|[id]| id)
    }
}
