//! The table of the groups of cells that the GPU can count, and of the kinds of figure.
//!
//! Each *entry* is a list of words. Boxes are given by their first and last cells, relative to the corner of the
//! group's own cells.
//!
//! ```text
//! entry    hash | length | rows: `length` words | box: 4 | velocity: 2 | is closed | count | objects
//! object   counter | prime | box: 4 | rows: 8
//! ```
//!
//! The *index* is a hash table with linear probing, whose words are the places of entries, or 0.

use super::planes;
use crate::model::{Colour, Point, Rect, World};

/// The table takes no more groups once its entries have this many words.
const MOST_WORDS: usize = 1 << 21;

pub struct GroupTable {
    planes: usize,
    pub(super) entries: Vec<u32>,
    pub(super) index: Vec<u32>,
    groups: usize,
    /// For each of the first counters, the product of primes that stands for its kind of figure, or 0.
    pub(super) kinds: [u32; Self::KINDS],
    object_counters: u32,
}

/// What a group of cells does alone.
pub struct KnownGroup {
    /// Holds every phase, each moved back by the distance that the group has travelled.
    pub hull: Rect,
    /// How far it moves in [`CYCLE`](super::CYCLE) generations.
    pub velocity: Point,
    /// Whether it stays within its trail for ever, or is a ship that repeats in [`TRAIL`](super::TRAIL) generations.
    pub is_closed: bool,
    pub objects: Vec<KnownObject>,
}

pub struct KnownObject {
    pub counter: u32,
    /// 1 for a still life, a prime for each oscillator of period 2, and otherwise 0.
    pub prime: u32,
    pub hull: Rect,
    /// The cells at even and odd generations, unless `prime` is 0.
    pub phases: [Vec<Point>; 2],
}

impl GroupTable {
    /// The most kinds of figure.
    pub const KINDS: usize = 64;

    pub fn new(world: World) -> Self {
        Self {
            planes: planes(world),
            entries: vec![0],
            index: vec![0; 64],
            groups: 0,
            kinds: [0; Self::KINDS],
            object_counters: 0,
        }
    }

    pub fn counters(&self) -> u32 {
        Self::KINDS as u32 + self.object_counters
    }

    /// A counter for a new kind of object.
    pub fn add_counter(&mut self) -> u32 {
        self.object_counters += 1;
        self.counters() - 1
    }

    /// A counter for the kind of figure whose members' primes have this product, if it is new and there is room.
    pub fn add_kind(&mut self, product: u32) -> Option<u32> {
        let counter = self.kinds.iter().position(|&kind| kind == 0 || kind == product)?;
        (std::mem::replace(&mut self.kinds[counter], product) == 0).then_some(counter as u32)
    }

    /// Whether a group is new, and small enough for the GPU, and there is room for it. Its cells are in reading order.
    pub fn would_add(&self, cells: &[(Point, Colour)]) -> bool {
        self.entries.len() < MOST_WORDS
            && self
                .rows(cells)
                .is_some_and(|(_, rows)| self.index[self.place_for(head(&rows))] == 0)
    }

    /// Adds a group that [`Self::would_add`] accepts.
    pub fn add_group(&mut self, cells: &[(Point, Colour)], group: &KnownGroup) {
        let Some((corner, rows)) = self.rows(cells) else { return };
        let head = head(&rows);
        let place = self.place_for(head);
        self.index[place] = self.entries.len() as u32;
        self.entries.extend(head.into_iter().chain(rows));
        let words = |point: Point| [point.x as u32, point.y as u32];
        let corners =
            |hull: Rect| [hull.corner() - corner, hull.last() - corner].map(words).concat();
        self.entries.extend(corners(group.hull).into_iter().chain(words(group.velocity)));
        self.entries.extend([group.is_closed.into(), group.objects.len() as u32]);
        for object in &group.objects {
            let rows = object.rows();
            self.entries.extend([object.counter, rows.map_or(0, |_| object.prime)]);
            self.entries.extend(corners(object.hull).into_iter().chain(rows.unwrap_or_default()));
        }
        self.groups += 1;
        if 4 * self.groups > self.index.len() {
            self.grow_index();
        }
    }

    /// The corner of a group's box, and the words that the shader makes of it, unless it is too large.
    fn rows(&self, cells: &[(Point, Colour)]) -> Option<(Point, Vec<u32>)> {
        let bounds = Rect::around(cells.iter().map(|cell| cell.0));
        let corner = bounds.filter(|bounds| bounds.width.max(bounds.height) <= 32)?.corner();
        let mut rows = Vec::new();
        for &(cell, colour) in cells {
            let Point { x, y } = cell - corner;
            rows.resize((y as usize + 1) * self.planes, 0);
            let row = rows[y as usize * self.planes..].iter_mut();
            row.zip(colour.words(1 << x)).for_each(|(word, bit)| *word |= bit as u32);
        }
        Some((corner, rows))
    }

    /// The place in the index of the entry that starts with this hash and length, or else where it would go.
    fn place_for(&self, head: [u32; 2]) -> usize {
        let mut place = head[0] as usize % self.index.len();
        while self.index[place] != 0 && self.entries[self.index[place] as usize..][..2] != head {
            place = (place + 1) % self.index.len();
        }
        place
    }

    fn grow_index(&mut self) {
        let larger = vec![0; 2 * self.index.len()];
        for entry in std::mem::replace(&mut self.index, larger).into_iter().filter(|&at| at != 0) {
            let place = self.place_for([0, 1].map(|nth| self.entries[entry as usize + nth]));
            self.index[place] = entry;
        }
    }
}

/// The hash and the length that an entry starts with.
fn head(rows: &[u32]) -> [u32; 2] {
    let hash = rows.iter().fold(0_u32, |hash, word| {
        let mixed = (hash ^ word).wrapping_mul(0x9e37_79b1);
        mixed ^ mixed >> 15
    });
    [hash, rows.len() as u32]
}

impl KnownObject {
    /// If the object fits 8×8, its rows, with the even phase in the low half of each word and the odd in the high half.
    fn rows(&self) -> Option<[u32; 8]> {
        (self.hull.width <= 8 && self.hull.height <= 8).then(|| {
            let mut rows = [0; 8];
            for (half, cells) in [0, 16].into_iter().zip(&self.phases) {
                for &cell in cells {
                    let Point { x, y } = cell - self.hull.corner();
                    rows[y as usize] |= 1 << (half + x);
                }
            }
            rows
        })
    }
}
