//! A hash table of the squares of one level. Any number of threads can look for squares and add them, with no lock.
//! Growing and freeing need exclusive access.
//!
//! Squares lie in the order in which they were made, so those in use are near each other. An
//! open-addressed index leads to them. Each of its slots holds a square's number and, in the bits
//! that no number needs, part of its hash, so a search seldom reads a square that it does not want.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::pages::Pages;

/// A square's place among those of its level.
pub type Id = u32;

/// Stands for an empty square of any level.
pub const EMPTY: Id = 0;

/// The bits that an [`Id`] can need.
pub const ID_BITS: u32 = 28;

/// A thread takes this many places at a time, so that threads seldom write near each other.
const CLAIM: u32 = 32;

const FEWEST_SLOTS: usize = 1 << 9;

/// An index grows fourfold up to this size, and twofold beyond it.
const MANY_SLOTS: usize = 1 << 22;

/// A large table that has to move its squares gets this many times the places that it then needs.
const SPARE_PLACES: usize = 4;

/// Squares whose slots are fetched together while the index is rebuilt.
const BATCH: usize = 16;

/// What a table holds. Its fields are atomic, and all zero in the empty square and in unused places.
pub trait Square: Zeroable + Send + Sync {
    type Key: Copy + Eq + Zeroable;

    fn key(&self) -> Self::Key;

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

    pub fn all(&self) -> &[T] {
        &self.squares[..self.len()]
    }

    /// The number of the square with this key, which is added if it is new. `None` if the table is full.
    #[inline(always)]
    pub fn find(&self, key: &T::Key, claim: &mut Claim) -> Option<Id> {
        self.find_each([key], claim).map(|[id]| id)
    }

    /// [`Self::find`] for several keys. The first slot of every key is fetched before any is looked at, so that the
    /// cache misses overlap.
    #[inline(always)]
    pub fn find_each<const N: usize>(
        &self,
        keys: [&T::Key; N],
        claim: &mut Claim,
    ) -> Option<[Id; N]> {
        let mask = self.index.len() as u32 - 1;
        let mut firsts = [(0, 0); N];
        for (first, key) in firsts.iter_mut().zip(keys) {
            let hash = T::hash(key);
            *first = (hash, self.index[(hash & mask) as usize].load(Acquire));
        }
        let mut ids = [EMPTY; N];
        for ((id, key), (hash, slot)) in ids.iter_mut().zip(keys).zip(firsts) {
            // An empty slot leads to the empty square, and so may a slot for another hash.
            *id = if (slot ^ hash) & !mask == 0 { slot & mask } else { EMPTY };
            if self.get(*id).key() != *key {
                *id = self.search(key, hash, claim)?;
            }
        }
        Some(ids)
    }

    #[inline(never)]
    fn search(&self, key: &T::Key, hash: u32, claim: &mut Claim) -> Option<Id> {
        if *key == T::Key::zeroed() {
            return Some(EMPTY);
        }
        let mask = self.index.len() as u32 - 1;
        let mut place = hash & mask;
        loop {
            let mut slot = self.index[place as usize].load(Acquire);
            if slot == 0 {
                if claim.start == claim.end {
                    *claim = self.claim()?;
                }
                let square = self.get(claim.start);
                square.set_key(key);
                let ours = hash & !mask | claim.start;
                match self.index[place as usize].compare_exchange(0, ours, AcqRel, Acquire) {
                    Ok(_) => return claim.next(),
                    Err(theirs) => slot = theirs,
                }
                square.set_key(&T::Key::zeroed());
            }
            if (slot ^ hash) & !mask == 0 && self.get(slot & mask).key() == *key {
                return Some(slot & mask);
            }
            place = (place + 1) & mask;
        }
    }

    fn claim(&self) -> Option<Claim> {
        let first = self.claimed.0.fetch_add(CLAIM, Relaxed);
        let end = (first + CLAIM).min(self.room() as Id);
        (first < end).then_some(first..end)
    }

    /// Like [`Self::find`], but grows a full table.
    pub fn add(&mut self, key: &T::Key, claim: &mut Claim) -> Id {
        loop {
            match self.find(key, claim) {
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
        let is_large = self.index.len() >= MANY_SLOTS;
        let slots = self.index.len() * if is_large { 2 } else { 4 };
        let old = std::mem::take(self).squares;
        *self = if old.len() >= slots / 2 {
            Self::with_room(slots, old, claimed).filled(|_, _| ())
        } else {
            let places = if is_large { slots / 2 * SPARE_PLACES } else { slots / 2 };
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
        let batches = self.all().par_chunks(BATCH).enumerate().with_min_len(1024);
        batches.for_each(|(batch, squares)| {
            let mut entries = [None; BATCH];
            for ((id, square), entry) in ((batch * BATCH) as Id..).zip(squares).zip(&mut entries) {
                write(id, square);
                let key = square.key();
                *entry = (key != T::Key::zeroed()).then(|| (id, T::hash(&key)));
            }
            let slot = |hash: u32| &self.index[(hash & mask) as usize];
            let fetched = entries.iter().flatten().map(|&(_, hash)| slot(hash).load(Relaxed));
            std::hint::black_box(fetched.fold(0, u32::max));
            for (id, hash) in entries.into_iter().flatten() {
                let mut place = hash;
                let entry = hash & !mask | id;
                while slot(place).compare_exchange(0, entry, Relaxed, Relaxed).is_err() {
                    place = place.wrapping_add(1);
                }
            }
        });
        self
    }
}
