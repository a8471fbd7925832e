//! A hash table of the squares of one level. Any number of threads can look for squares and add them, with no lock.
//! Growing and freeing need exclusive access.
//!
//! Squares lie in the order in which they were made, so those in use are near each other. An
//! open-addressed index leads to them. Each of its slots holds a square's number and, in the bits
//! that no number needs, part of its hash, so a search seldom reads a square that it does not want.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::pages::Pages;
use crate::engine::prefetch::prefetch;
use crate::model::set_bits;

/// A square's place among those of its level.
pub type Id = u32;

/// Stands for an empty square of any level.
pub const EMPTY: Id = 0;

/// The bits that an [`Id`] can need.
pub const ID_BITS: u32 = 28;

/// A thread takes many places at a time, so that threads seldom write near each other.
const SHORTEST_CLAIM: usize = 32;
const LONGEST_CLAIM: usize = 128;

const FEWEST_SLOTS: usize = 1 << 9;

/// An index grows fourfold up to this size, and twofold beyond it.
const MANY_SLOTS: usize = 1 << 22;

/// A table that has to move its squares gets several times the places that it then needs, if it has this many slots.
const SLOTS_FOR_SPARES: usize = 1 << 15;
const SPARE_PLACES: usize = 4;

/// The fewest places that it gets then, so that it need not move again for some time.
const FEWEST_SPARE_PLACES: usize = 1 << 18;

/// The index of up to this many squares is filled by one thread, which is then quicker than several.
const FILLED_ALONE: usize = 1 << 16;

/// Keys whose slots are fetched together.
const BATCH: usize = 64;

/// What a table holds. Its fields are atomic, and all zero in the empty square and in unused places.
pub trait Square: Zeroable + Send + Sync {
    type Key: Copy + Eq + Zeroable;

    fn key(&self) -> Self::Key;

    /// Compares with no branch, unlike `==` on arrays.
    fn has_key(&self, key: &Self::Key) -> bool;

    fn set_key(&self, key: &Self::Key);

    fn hash(key: &Self::Key) -> u32;

    fn copy_from(&self, other: &Self) {
        self.set_key(&other.key());
    }
}

/// The places that one thread may fill.
pub type Claim = Range<Id>;

pub struct Table<T> {
    /// Longer than the index can serve, so that most growth moves no square.
    squares: Pages<T>,
    index: Pages<AtomicU32>,
    /// How many places have been claimed. Claims that failed count too.
    claimed: CachePadded,
}

/// A table's slices. The compiler would otherwise load them again after each atomic operation.
struct View<'a, T> {
    index: &'a [AtomicU32],
    squares: &'a [T],
    /// Whether no other thread is adding squares.
    is_alone: bool,
}

impl<'a, T> View<'a, T> {
    #[inline(always)]
    fn slot(&self, hash: u32) -> &'a AtomicU32 {
        &self.index[hash as usize & (self.index.len() - 1)]
    }

    /// The square in the first two slots that is likely to have a key with this `hash`, or else the empty one.
    #[inline(always)]
    fn guess(&self, hash: u32) -> Id {
        // A slot for another hash gives a number that is too large. Given `min` or `if` for that, the compiler branches.
        let high_bits = hash & !(self.index.len() as u32 - 1);
        let number = |probe: u32| self.slot(hash ^ probe).load(Acquire) ^ high_bits;
        let least = number(0).min(number(1));
        select_unpredictable((least as usize) < self.squares.len(), least, EMPTY)
    }
}

/// Puts an `entry` in a slot that was just seen to be empty, or returns what another thread has put there. An atomic
/// exchange waits for every earlier write, so a thread that `is_alone` does without it.
#[inline(always)]
fn enter(slot: &AtomicU32, entry: u32, is_alone: bool) -> Result<(), u32> {
    if is_alone {
        slot.store(entry, Relaxed);
        return Ok(());
    }
    slot.compare_exchange(0, entry, AcqRel, Acquire).map(drop)
}

/// Keeps a counter that is written out of the cache lines that every search reads.
#[repr(align(128))]
struct CachePadded(AtomicU32);

impl<T: Square> Default for Table<T> {
    fn default() -> Self {
        Self::with_room(FEWEST_SLOTS, Pages::zeroed(FEWEST_SLOTS / 2), 1)
    }
}

impl<T: Square> Table<T> {
    fn with_room(slots: usize, squares: Pages<T>, claimed: usize) -> Self {
        let claimed = CachePadded(AtomicU32::new(claimed as u32));
        Self { squares, index: Pages::zeroed(slots), claimed }
    }

    /// The squares that the table can hold. The index is never more than half full.
    fn room(&self) -> usize {
        self.index.len() / 2
    }

    /// One more than the highest number in use.
    pub fn len(&self) -> usize {
        (self.claimed.0.load(Relaxed) as usize).min(self.room())
    }

    /// Places that were never written take no memory.
    pub fn bytes(&self) -> usize {
        self.len() * size_of::<T>() + size_of_val(&*self.index)
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> &T {
        &self.squares[id as usize]
    }

    /// Every place, used or not.
    #[inline(always)]
    pub fn places(&self) -> &[T] {
        &self.squares
    }

    /// Starts to bring some squares into the cache.
    pub fn prefetch(&self, ids: &[Id]) {
        let squares = self.places();
        ids.iter().for_each(|&id| prefetch(&squares[id as usize]));
    }

    pub fn all(&self) -> &[T] {
        &self.squares[..self.len()]
    }

    /// Sets `ids` to the numbers of the squares with these keys, and adds those that are new. `None` if the table is full.
    ///
    /// A search misses the cache twice, in the index and at the square. So each stage is done for all the keys before the
    /// next, with no branch on what it loads, and the misses overlap. Only the keys that this does not find are searched
    /// for one by one.
    pub fn find_all(
        &self,
        keys: &[T::Key],
        ids: &mut Vec<Id>,
        claim: &mut Claim,
        is_alone: bool,
    ) -> Option<()> {
        ids.resize(keys.len(), EMPTY);
        let mut hashes = [0; BATCH];
        let view = self.view(is_alone);
        for (keys, ids) in keys.chunks(BATCH).zip(ids.chunks_mut(BATCH)) {
            for (hash, key) in hashes.iter_mut().zip(keys) {
                *hash = T::hash(key);
                prefetch(view.slot(*hash));
            }
            for (id, &hash) in ids.iter_mut().zip(&hashes) {
                *id = view.guess(hash);
                prefetch(&view.squares[*id as usize]);
            }
            let guesses = keys.iter().zip(&*ids);
            let wrong = as_bits(guesses.map(|(key, &id)| !view.squares[id as usize].has_key(key)));
            for nth in set_bits(wrong).map(|nth| nth as usize) {
                ids[nth] = self.find(&view, &keys[nth], hashes[nth], claim)?;
            }
        }
        Some(())
    }

    #[inline(always)]
    fn view(&self, is_alone: bool) -> View<'_, T> {
        let index = &*self.index;
        // This lets the compiler drop the check of each slot's bounds.
        assert!(!index.is_empty());
        View { index, squares: &self.squares[..index.len() / 2], is_alone }
    }

    /// The number of the square with this key, which is added if it is new. `None` if the table is full.
    #[inline(always)]
    fn find(&self, view: &View<'_, T>, key: &T::Key, hash: u32, claim: &mut Claim) -> Option<Id> {
        let View { index, squares, is_alone } = *view;
        if squares[EMPTY as usize].has_key(key) {
            return Some(EMPTY);
        }
        let mask = index.len() as u32 - 1;
        for place in probes(hash, index) {
            let mut slot = place.load(Acquire);
            if slot == 0 {
                if claim.start == claim.end {
                    *claim = self.claim()?;
                }
                squares[claim.start as usize].set_key(key);
                match enter(place, hash & !mask | claim.start, is_alone) {
                    Ok(()) => return claim.next(),
                    Err(theirs) => slot = theirs,
                }
                squares[claim.start as usize].set_key(&T::Key::zeroed());
            }
            if (slot ^ hash) & !mask == 0 && squares[(slot & mask) as usize].has_key(key) {
                return Some(slot & mask);
            }
        }
        None
    }

    fn claim(&self) -> Option<Claim> {
        let length = (self.room() / 256).clamp(SHORTEST_CLAIM, LONGEST_CLAIM) as u32;
        let first = self.claimed.0.fetch_add(length, Relaxed);
        let end = (first + length).min(self.room() as Id);
        self.squares.populate_ahead(first as usize..end as usize);
        self.squares.get(first as usize..end as usize)?.iter().for_each(prefetch);
        (first < end).then_some(first..end)
    }

    /// Like [`Self::find`], but grows a full table.
    pub fn add(&mut self, key: &T::Key, claim: &mut Claim) -> Id {
        loop {
            match self.find(&self.view(true), key, T::hash(key), claim) {
                Some(id) => return id,
                None => self.grow(),
            }
        }
    }

    pub fn is_nearly_full(&self) -> bool {
        self.len() > self.room() / 16 * 15
    }

    pub fn can_grow(&self) -> bool {
        self.room() < 1 << ID_BITS
    }

    pub fn grow(&mut self) {
        let claimed = self.len();
        let slots = self.index.len() * if self.index.len() >= MANY_SLOTS { 2 } else { 4 };
        let old = std::mem::take(self).squares;
        *self = if old.len() >= slots / 2 {
            Self::with_room(slots, old, claimed).filled(|_, _| ())
        } else {
            let with_spares = (slots / 2 * SPARE_PLACES).max(FEWEST_SPARE_PLACES);
            let places = if slots >= SLOTS_FOR_SPARES { with_spares } else { slots / 2 };
            let grown = Self::with_room(slots, Pages::zeroed(places), claimed);
            grown.filled(|id, square| square.copy_from(&old[id as usize]))
        };
    }

    /// A table of only the squares in `kept`, in that order, of which the first must be the empty one. `copy` moves a
    /// square from its old place to its new one.
    pub fn with_only(&self, kept: &[Id], copy: impl Fn(&T, &T) + Sync) -> Self {
        let slots = (3 * kept.len()).next_power_of_two().clamp(FEWEST_SLOTS, 2 << ID_BITS);
        Self::with_room(slots, Pages::zeroed(slots / 2), kept.len())
            .filled(|id, square| copy(self.get(kept[id as usize]), square))
    }

    /// Has `write` fill each claimed place, and enters it in the index.
    fn filled(self, write: impl Fn(Id, &T) + Sync) -> Self {
        let mask = self.index.len() as u32 - 1;
        self.index.populate();
        // Rayon does not split so few batches.
        let is_alone = self.len() <= FILLED_ALONE;
        let batches = self.all().par_chunks(BATCH).enumerate().with_min_len(FILLED_ALONE / BATCH);
        batches.for_each(|(batch, squares)| {
            let mut entries = [None; BATCH];
            for ((id, square), entry) in ((batch * BATCH) as Id..).zip(squares).zip(&mut entries) {
                write(id, square);
                *entry = (!square.has_key(&T::Key::zeroed())).then(|| (id, T::hash(&square.key())));
            }
            let slot = |hash: u32| &self.index[(hash & mask) as usize];
            entries.iter().flatten().for_each(|&(_, hash)| prefetch(slot(hash)));
            for (id, hash) in entries.into_iter().flatten() {
                let entry = hash & !mask | id;
                probes(hash, &self.index)
                    .any(|slot| slot.load(Relaxed) == 0 && enter(slot, entry, is_alone).is_ok());
            }
        });
        self
    }
}

/// A bit for each of up to 64 answers, found with no branch on any of them.
#[inline(always)]
pub fn as_bits(answers: impl DoubleEndedIterator<Item = bool>) -> u64 {
    let mut bits = 0;
    for answer in answers.rev() {
        bits = bits << 1 | u64::from(answer);
    }
    bits
}

/// The slots in the order in which a search for `hash` tries them. The first sixteen are in one cache line.
#[inline(always)]
fn probes(hash: u32, index: &[AtomicU32]) -> impl Iterator<Item = &AtomicU32> {
    (0..index.len()).map(move |nth| &index[(hash as usize ^ nth) & (index.len() - 1)])
}
