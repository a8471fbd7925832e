//! A mark-and-sweep collector. A square points only to the level below it, so each level is visited once, from the top,
//! with a mark bit for each square.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::leaf::{LEAF_LEVEL, StoredLeaf};
use super::store::{Branch, ID_MASK, NO_CLAIMS, Store};
use super::table::{EMPTY, Id, Square};
use crate::model::set_bits;

/// The most bytes that a table's index takes for each square, just after a sweep.
const INDEX_BYTES: usize = 24;

/// The marked squares of each level, from the leaves up.
pub struct Survivors(Vec<Marks>);

fn results(branch: &Branch) -> [u32; 2] {
    branch.results.each_ref().map(|kept| kept.load(Relaxed))
}

impl Survivors {
    /// Marks all that can be reached from `roots`, each a branch and its level. A root keeps its results, and with
    /// `keep_results` so does every marked square.
    pub fn of(store: &Store, roots: &[(&mut Id, u32)], keep_results: bool) -> Self {
        let lengths = store.levels.iter().map(|level| level.table.len());
        let mut marks: Vec<Marks> =
            [store.leaves.len()].into_iter().chain(lengths).map(Marks::new).collect();
        for (id, level) in roots {
            let above_leaves = (level - LEAF_LEVEL) as usize;
            marks[above_leaves].mark(**id);
            for result in results(store.branches(*level).get(**id)) {
                marks[above_leaves - 1].mark(result & ID_MASK);
            }
        }
        for (index, level) in store.levels.iter().enumerate().rev() {
            let (lower, higher) = marks.split_at_mut(index + 1);
            for branch in higher[0].ids().map(|id| level.table.get(id)) {
                branch.key().into_iter().for_each(|part| lower[index].mark(part));
                if keep_results {
                    results(branch).into_iter().for_each(|kept| lower[index].mark(kept & ID_MASK));
                }
            }
        }
        marks.iter_mut().for_each(Marks::count);
        Self(marks)
    }

    /// The most bytes that the marked squares will take.
    pub fn bytes(&self) -> usize {
        let sizes =
            [size_of::<StoredLeaf>()].into_iter().chain(std::iter::repeat(size_of::<Branch>()));
        self.0.iter().zip(sizes).map(|(marks, size)| marks.len() * (size + INDEX_BYTES)).sum()
    }

    /// Frees the unmarked squares, and renumbers the roots. Every thread's claims become invalid.
    pub fn sweep(self, store: &mut Store, roots: &mut [(&mut Id, u32)]) {
        let kept = |marks: &Marks| marks.ids().collect::<Vec<Id>>();
        store.leaves = store.leaves.with_only(&kept(&self.0[0]), |old, new| new.copy_from(old));
        store.levels.par_iter_mut().zip(self.0.par_windows(2)).for_each(|(level, marks)| {
            let below = &marks[0];
            let own = &marks[1];
            level.table = level.table.with_only(&kept(own), |old, new| {
                new.set_key(&old.key().map(|id| below.new_id(id)));
                for (place, result) in new.results.iter().zip(results(old)) {
                    if below.has(result & ID_MASK) {
                        place.store(result & !ID_MASK | below.new_id(result & ID_MASK), Relaxed);
                    }
                }
            });
        });
        for (id, level) in roots {
            **id = self.0[(*level - LEAF_LEVEL) as usize].new_id(**id);
        }
        store.claims = NO_CLAIMS;
    }
}

/// For each 32 squares of a level, their mark bits, and how many marked squares come before them.
struct Marks(Vec<(u32, Id)>);

impl Marks {
    fn new(squares: usize) -> Self {
        let mut marks = Self(vec![(0, 0); squares.div_ceil(32)]);
        marks.mark(EMPTY);
        marks
    }

    fn mark(&mut self, id: Id) {
        self.0[id as usize / 32].0 |= 1 << (id % 32);
    }

    fn has(&self, id: Id) -> bool {
        self.0[id as usize / 32].0 >> (id % 32) & 1 == 1
    }

    fn ids(&self) -> impl Iterator<Item = Id> {
        let words = (0..).step_by(32).zip(&self.0);
        words.flat_map(|(first, &(bits, _)): (Id, _)| {
            set_bits(bits.into()).map(move |bit| first + bit)
        })
    }

    /// Fills in the running counts, once marking is done.
    fn count(&mut self) {
        let mut marked = 0;
        for (bits, before) in &mut self.0 {
            *before = marked;
            marked += bits.count_ones();
        }
    }

    fn len(&self) -> usize {
        self.0.last().map_or(0, |&(bits, before)| (before + bits.count_ones()) as usize)
    }

    fn new_id(&self, id: Id) -> Id {
        let (bits, before) = self.0[id as usize / 32];
        before + (bits & !(u32::MAX << (id % 32))).count_ones()
    }
}
