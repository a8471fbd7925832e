//! Remembers a few numbers about each generation, to find earlier ones that may be the same.

use std::array::from_fn;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashMap;

use super::outline::{Freedom, Outline};
use crate::model::{Pattern, Point};

/// A number that is the same for equal cells.
pub type Fingerprint = fn(&Pattern) -> u64;

pub fn fingerprint(cells: &Pattern) -> u64 {
    let mut aligned = Pattern::anchored(Point::ORIGIN);
    aligned.superpose(cells);
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    aligned.blocks().map(|block| hasher.hash_one(block)).fold(0, u64::wrapping_add)
}

pub struct Sightings<const AXES: usize> {
    freedoms: [Freedom; AXES],
    fingerprint: Fingerprint,
    first_generation: u64,
    /// The fingerprint and corner of each generation.
    seen: Vec<(u64, [i64; AXES])>,
    /// Generations by their fingerprint, and by their corner along any axis that allows no travel.
    alike: FxHashMap<(u64, [i64; AXES]), Vec<u64>>,
    /// For each axis, the last generation at which life lay against a wall.
    last_at_wall: [Option<u64>; AXES],
}

impl<const AXES: usize> Sightings<AXES> {
    pub fn new(freedoms: [Freedom; AXES], first_generation: u64, fingerprint: Fingerprint) -> Self {
        Self {
            freedoms,
            fingerprint,
            first_generation,
            seen: Vec::new(),
            alike: FxHashMap::default(),
            last_at_wall: [None; AXES],
        }
    }

    /// Takes the next generation. Gives the earlier ones, latest first, that seem to be the same
    /// but for a shift that could be repeated for ever.
    pub fn record(&mut self, Outline { cells, spans }: &Outline<AXES>) -> Vec<(u64, [i64; AXES])> {
        let generation = self.first_generation + self.seen.len() as u64;
        let corner = spans.each_ref().map(|span| span.start);
        let print = (self.fingerprint)(cells);
        let is_pinned = |axis: usize| self.freedoms[axis].is_endless == [false; 2];
        let key = (print, from_fn(|axis| if is_pinned(axis) { corner[axis] } else { 0 }));

        let alike = self.alike.get(&key).into_iter().flatten().rev();
        let shifted = alike.map(|&earlier| (earlier, self.shift(self.at(earlier).1, corner)));
        let repeats = shifted
            .filter(|(earlier, shift)| {
                (0..AXES).all(|axis| self.can_go_on(axis, *earlier, shift[axis]))
            })
            .collect();

        self.seen.push((print, corner));
        self.alike.entry(key).or_default().push(generation);
        for ((Freedom { room, .. }, life), last) in
            self.freedoms.iter().zip(spans).zip(&mut self.last_at_wall)
        {
            if life.start <= room.start || life.end >= room.end {
                *last = Some(generation);
            }
        }
        repeats
    }

    /// Whether the generation before `first` seems to come again after `period`, moved by `shift`.
    pub fn looks_to_repeat_before(&self, first: u64, period: u64, shift: [i64; AXES]) -> bool {
        first > self.first_generation && {
            let [before, after] =
                [first - 1, first - 1 + period].map(|generation| self.at(generation));
            before.0 == after.0 && self.shift(before.1, after.1) == shift
        }
    }

    /// By the shorter way round, if there is a way round.
    fn shift(&self, from: [i64; AXES], to: [i64; AXES]) -> [i64; AXES] {
        from_fn(|axis| match self.freedoms[axis].circuit {
            Some(length) => (to[axis] - from[axis] + length / 2).rem_euclid(length) - length / 2,
            None => to[axis] - from[axis],
        })
    }

    /// Movement must be towards no end, and must have owed nothing to the wall behind it.
    fn can_go_on(&self, axis: usize, since: u64, shift: i64) -> bool {
        let is_endless = self.freedoms[axis].is_endless[usize::from(shift > 0)];
        shift == 0 || (is_endless && self.last_at_wall[axis].is_none_or(|last| last < since))
    }

    fn at(&self, generation: u64) -> (u64, [i64; AXES]) {
        self.seen[(generation - self.first_generation) as usize]
    }
}
