//! Remembers a few numbers about each generation, to find earlier ones that may be the same.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashMap;

use crate::model::{Axis, Pattern, Point, Rect, Side, Space};

/// A number that is the same for equal cells, wherever their top-left corner is.
pub type Fingerprint = fn(cells: &Pattern, corner: Point) -> u64;

pub fn fingerprint(cells: &Pattern, corner: Point) -> u64 {
    let mut aligned = Pattern::anchored(corner);
    aligned.superpose(cells);
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    aligned
        .blocks()
        .map(|(at, block)| hasher.hash_one((at - corner, block)))
        .fold(0, u64::wrapping_add)
}

pub struct History {
    space: Space,
    fingerprint: Fingerprint,
    first_generation: u64,
    /// The fingerprint and corner of each generation.
    seen: Vec<(u64, Point)>,
    /// Generations by their fingerprint, and by their corner along any axis with no open side.
    alike: FxHashMap<(u64, Point), Vec<u64>>,
    /// For each axis, the last generation at which life lay against a wall.
    last_at_wall: [Option<u64>; 2],
}

impl History {
    pub fn new(space: Space, first_generation: u64, fingerprint: Fingerprint) -> Self {
        Self {
            space,
            fingerprint,
            first_generation,
            seen: Vec::new(),
            alike: FxHashMap::default(),
            last_at_wall: [None; 2],
        }
    }

    /// Takes the next generation. Gives the earlier ones, latest first, that seem to be the same
    /// but for a shift that could be repeated for ever.
    pub fn record(&mut self, cells: &Pattern, bounds: Rect) -> Vec<(u64, Point)> {
        let (generation, corner) =
            (self.first_generation + self.seen.len() as u64, bounds.corner());
        let print = (self.fingerprint)(cells, corner);
        let pinned = |axis: Axis, at: i64| {
            if axis.low() == Side::Open || axis.high() == Side::Open { 0 } else { at }
        };
        let key =
            (print, Point::new(pinned(self.space.x, corner.x), pinned(self.space.y, corner.y)));

        let alike = self.alike.get(&key).into_iter().flatten().rev();
        let shifted = alike.map(|&earlier| (earlier, corner - self.at(earlier).1));
        let repeats = shifted
            .filter(|&(earlier, shift)| {
                self.can_go_on(0, earlier, shift.x) && self.can_go_on(1, earlier, shift.y)
            })
            .collect();

        self.seen.push((print, corner));
        self.alike.entry(key).or_default().push(generation);
        let spans = [bounds.x..bounds.end().x, bounds.y..bounds.end().y];
        for ((axis, life), last) in
            self.space.axes().into_iter().zip(spans).zip(&mut self.last_at_wall)
        {
            if life.start == axis.range().start || life.end == axis.range().end {
                *last = Some(generation);
            }
        }
        repeats
    }

    /// Whether the generation before `first` seems to come again after `period`, moved by `shift`.
    pub fn looks_to_repeat_before(&self, first: u64, period: u64, shift: Point) -> bool {
        first > self.first_generation && {
            let (print, corner) = self.at(first - 1);
            self.at(first - 1 + period) == (print, corner + shift)
        }
    }

    /// Movement must be towards an open side, and must have owed nothing to the wall behind it.
    fn can_go_on(&self, axis: usize, since: u64, shift: i64) -> bool {
        let sides = self.space.axes()[axis];
        let ahead = if shift < 0 { sides.low() } else { sides.high() };
        shift == 0
            || (ahead == Side::Open && self.last_at_wall[axis].is_none_or(|last| last < since))
    }

    fn at(&self, generation: u64) -> (u64, Point) {
        self.seen[(generation - self.first_generation) as usize]
    }
}
