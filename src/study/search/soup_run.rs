//! Grows one part of a soup in a dish, and names what it leaves.
//!
//! Ships would keep a dish awake, and then leave it. So a ship that is well clear of the rest is taken
//! out, and from then on is a *ghost*, whose place is calculated. Nothing spreads faster than a cell a
//! generation, so the gap between a ghost and the dish's life says how long it is safe to step. If
//! that gap closes, the ghost is put back. No guess is made: what this cannot finish, it gives up.

use rustc_hash::FxHashSet;

use crate::engine::cpu::{SoupGrid, Vectors};
use crate::engine::gpu::soup_pass::{Remains, WATCH, WATCH_TIME};
use crate::host::yield_now;
use crate::model::{Point, Rect, World};
use crate::study::census::{Cell, Namer, Object, REACH};

/// The most generations between two looks at the edges of the life.
const STRIDE: i64 = 40;

/// A ghost is put back if it is nearer than this, and then none is taken out for a `PAUSE`.
const GAP: i64 = 12;
const PAUSE: u64 = 48;

/// All the periods that soups often have divide this.
const CYCLE: u64 = 240;

const LAST_GENERATION: u64 = 40_000;

/// The longest period of a ship that is taken out, and the radii within which one is sought.
const SHIP_PERIOD: u64 = 32;
const RADII: [i64; 3] = [7, 4, 2];

/// Outwards from each of [`SoupGrid::outermost`].
const OUTWARDS: [Point; 4] =
    [Point::new(-1, 0), Point::new(0, -1), Point::new(1, 0), Point::new(0, 1)];

pub struct SoupRun {
    soup_grid: SoupGrid,
    pub namer: Namer,
    /// Those that have been found to be ships'. Trying any other would nearly always be time wasted.
    shapes: FxHashSet<u64>,
    removed_ships: Vec<Object>,
}

/// All that a soup leaves.
pub struct Ash {
    pub objects: Vec<Object>,
    /// One at which it has settled.
    pub generation: u64,
}

impl SoupRun {
    pub fn new(vectors: Vectors, world: World) -> Self {
        Self {
            soup_grid: SoupGrid::new(vectors, world),
            namer: Namer::new(world),
            shapes: FxHashSet::default(),
            removed_ships: Vec::new(),
        }
    }

    pub async fn grow(&mut self, cells: impl Iterator<Item = Cell>) -> Option<Ash> {
        self.removed_ships.clear();
        self.finish(0, cells).await
    }

    /// Goes on from where a GPU left off, if all that it cut from its arena's rim was ships that were leaving.
    pub async fn resume(&mut self, remains: &Remains, arena: Rect) -> Option<Ash> {
        self.removed_ships.clear();
        let (early, last) = remains
            .cells
            .split_at(remains.cells.partition_point(|cell| cell.0 < remains.generation));
        for cut in early.chunk_by(|a, b| a.0 == b.0) {
            let generation = cut[0].0;
            let cells: Vec<Cell> = cut.iter().map(|&(_, cell, colour)| (cell, colour)).collect();
            let sight = self.namer.look(&cells, generation, SHIP_PERIOD).await;
            if !sight.rest.is_empty() {
                return None;
            }
            for ship in sight.objects {
                if !has_left(&ship, generation, arena)
                    || self.may_hit_removed_ship(&ship, generation)
                {
                    return None;
                }
                self.removed_ships.push(ship);
            }
        }
        self.finish(remains.generation, last.iter().map(|&(_, cell, colour)| (cell, colour))).await
    }

    async fn finish(&mut self, first: u64, cells: impl Iterator<Item = Cell>) -> Option<Ash> {
        self.soup_grid.clear();
        self.soup_grid.generation = first;
        cells.for_each(|(cell, colour)| self.soup_grid.flip(cell, colour));
        let room = SoupGrid::ROOM.grown(-STRIDE);
        let mut next_try = first;
        let mut fingerprint = None;
        let period = loop {
            yield_now().await;
            let now = self.soup_grid.generation;
            let mut edges = self.soup_grid.outermost();
            let is_cramped =
                edges.is_some_and(|edges| !edges.iter().all(|&cell| room.contains(cell)));
            if now >= next_try || is_cramped {
                while let Some(ship) = self.leaving_ship(edges, is_cramped).await {
                    ship.cells_at(now).for_each(|(cell, colour)| self.soup_grid.flip(cell, colour));
                    self.removed_ships.push(ship);
                    edges = self.soup_grid.outermost();
                }
            }
            let removed_ships = self.removed_ships.len();
            let gap = self.put_back_near_ghosts(edges, room)?;
            if self.removed_ships.len() < removed_ships {
                next_try = now + PAUSE;
            }

            let phase = (now - first) % CYCLE;
            if self.soup_grid.is_asleep() {
                break SoupGrid::DEPTH;
            } else if phase == 0 && fingerprint.replace(self.soup_grid.fingerprint()) == fingerprint
            {
                break CYCLE;
            } else if now > LAST_GENERATION {
                return None;
            }
            let safe = (gap - REACH - 1).min(STRIDE) as u64;
            (0..safe.min(CYCLE - phase) / SoupGrid::DEPTH).for_each(|_| self.soup_grid.step());
        };
        let generation = self.soup_grid.generation;
        let mut sight =
            self.namer.look(&self.soup_grid.trail(period - 1), generation, period).await;
        // Two fingerprints may have matched by chance.
        if !sight.rest.is_empty() || sight.objects.iter().any(|object| object.form.is_ship()) {
            return None;
        }
        sight.objects.append(&mut self.removed_ships);
        Some(Ash { objects: sight.objects, generation })
    }

    /// Cells at an edge of the life that would fly outwards if they were alone.
    async fn leaving_ship(&mut self, edges: Option<[Point; 4]>, tries_any: bool) -> Option<Object> {
        let now = self.soup_grid.generation;
        for (edge, outwards) in edges?.into_iter().zip(OUTWARDS) {
            for radius in RADII.into_iter().filter(|_| self.soup_grid.is_awake_at(edge)) {
                let near = self.soup_grid.shape_near(edge, radius);
                let Some((corner, shape)) =
                    near.filter(|(_, shape)| tries_any || self.shapes.contains(shape))
                else {
                    continue;
                };
                let cells = crate::model::set_bits(shape)
                    .map(|bit| corner + Point::new((bit % 8).into(), (bit / 8).into()));
                let cells: Vec<Cell> = cells.map(|cell| (cell, self.soup_grid.get(cell))).collect();
                let mut objects = Vec::new();
                self.namer.name(&cells, now, SHIP_PERIOD, &mut objects).await;
                if let [ship] = &objects[..]
                    && ship.form.shift.x * outwards.x + ship.form.shift.y * outwards.y > 0
                    && !self.may_hit_removed_ship(ship, now)
                {
                    self.shapes.insert(shape);
                    return objects.pop();
                }
            }
        }
        None
    }

    /// Whether a ship may ever meet a ghost.
    fn may_hit_removed_ship(&self, ship: &Object, generation: u64) -> bool {
        self.removed_ships.iter().any(|removed| removed.may_meet(ship, generation))
    }

    /// Gives the least gap that is left, unless the life no longer fits its room.
    fn put_back_near_ghosts(&mut self, edges: Option<[Point; 4]>, room: Rect) -> Option<i64> {
        let now = self.soup_grid.generation;
        let Some(mut life) = edges.and_then(Rect::around) else { return Some(i64::MAX) };
        while room.holds(life) {
            let gaps = self.removed_ships.iter().map(|removed| gap(removed, now, life)).zip(0..);
            let (gap, nearest) = gaps.min().unwrap_or((i64::MAX, 0));
            if gap >= GAP {
                return Some(gap);
            }
            let removed = self.removed_ships.swap_remove(nearest);
            life = life.union(removed.hull_at(now));
            if room.holds(life) {
                removed.cells_at(now).for_each(|(cell, colour)| self.soup_grid.flip(cell, colour));
            }
        }
        None
    }
}

/// How far a ship is beyond some life, on a side that it will never come back from.
fn gap(ship: &Object, generation: u64, life: Rect) -> i64 {
    let hull = ship.hull_at(generation);
    let (after, before) = (hull.corner() - life.last(), life.corner() - hull.last());
    let Point { x, y } = ship.form.shift;
    let sides = [(x >= 0, after.x), (x <= 0, before.x), (y >= 0, after.y), (y <= 0, before.y)];
    sides.into_iter().filter(|side| side.0).fold(0, |widest, (_, gap)| widest.max(gap))
}

/// Whether a ship that touched the rim was out of reach when the GPU's watch ended, and until then was
/// well inside what was watched, whichever of its cells had touched.
fn has_left(ship: &Object, generation: u64, arena: Rect) -> bool {
    let inside = arena.grown(-1);
    let method = ship.hull_at(generation).union(ship.hull_at(generation + WATCH_TIME));
    let felt = method.grown(REACH).intersection(arena.grown(1));
    let mut touches =
        ship.cells_at(generation).filter(|(cell, _)| !inside.contains(*cell)).peekable();
    touches.peek().is_some()
        && touches
            .all(|(cell, _)| felt.is_none_or(|felt| Rect::cell(cell).grown(WATCH).holds(felt)))
        && gap(ship, generation + WATCH_TIME, arena) > REACH
}
