//! Keeps a hash and a corner for each generation that is read, to find earlier ones that may be the same.

use std::array::from_fn;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashMap;

use super::outline::{AxisMotion, Outline};
use crate::model::{Pattern, Point};

/// A number that is the same for equal cells.
pub type Fingerprint = fn(&Pattern) -> u64;

pub fn fingerprint(cells: &Pattern) -> u64 {
    let mut aligned = Pattern::anchored(Point::ORIGIN);
    aligned.superpose(cells);
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    aligned.blocks().map(|block| hasher.hash_one(block)).fold(0, u64::wrapping_add)
}

struct Sighting<const AXES: usize> {
    generation: u64,
    corner: [i64; AXES],
}

pub struct Sightings<const AXES: usize> {
    motions: [AxisMotion; AXES],
    fingerprint: Fingerprint,
    /// Sightings by their fingerprint, and by their corner along any axis that allows no travel.
    alike: FxHashMap<(u64, [i64; AXES]), Vec<Sighting<AXES>>>,
}

impl<const AXES: usize> Sightings<AXES> {
    pub fn new(motions: [AxisMotion; AXES], fingerprint: Fingerprint) -> Self {
        Self { motions, fingerprint, alike: FxHashMap::default() }
    }

    /// Adds a generation. Returns the earlier ones, latest first, that seem to be the same but for a
    /// shift towards no wall.
    pub fn record(&mut self, generation: u64, outline: &Outline<AXES>) -> Vec<u64> {
        let corner = outline.spans.each_ref().map(|span| span.start);
        let is_pinned = |axis: usize| self.motions[axis].is_endless == [false; 2];
        let pinned = from_fn(|axis| if is_pinned(axis) { corner[axis] } else { 0 });
        let alike = self.alike.entry(((self.fingerprint)(&outline.cells), pinned)).or_default();
        let can_go_on = |earlier: &&Sighting<AXES>| {
            self.motions.iter().enumerate().all(|(axis, motion)| {
                motion.allows(motion.shift(earlier.corner[axis], corner[axis]))
            })
        };
        let repeats =
            alike.iter().rev().filter(can_go_on).map(|earlier| earlier.generation).collect();
        alike.push(Sighting { generation, corner });
        repeats
    }
}
