//! Runs one part of a soup (a plane, or under majority all three) in a `SoupGrid`, and names what it leaves.
//!
//! Ships would keep the grid awake, and then leave it. So a ship that is well clear of the rest is *removed*,
//! and its position is calculated from then on. Nothing spreads faster than a cell a generation, so the gap
//! between a removed ship and the grid's live cells says how long it is safe to step. If that gap closes, the
//! ship is put back. No guess is made: for a soup that cannot be finished here, the result is `None`.

use rustc_hash::FxHashSet;

use crate::engine::cpu::{SoupGrid, Vectors};
use crate::engine::gpu::soup_pass::{Remains, WATCH, WATCH_TIME};
use crate::host::yield_now;
use crate::model::{Point, Rect, World};
use crate::study::census::{Cell, Ending, Namer, Object, Outcome, REACH};

/// The most generations between two checks of the outermost live cells.
const STRIDE: i64 = 40;

/// A removed ship is put back if it is nearer than `GAP`. No ship is then removed for `PAUSE` generations.
const GAP: i64 = 12;
const PAUSE: u64 = 48;

/// All the periods that soups often have divide this.
const CYCLE: u64 = 240;

const LAST_GENERATION: u64 = 40_000;

/// The longest period of a ship that is removed, and the radii within which one is sought.
const SHIP_PERIOD: u64 = 32;
const RADII: [i64; 3] = [7, 4, 2];

/// The outward direction at each of [`SoupGrid::outermost`].
const OUTWARDS: [Point; 4] =
    [Point::new(-1, 0), Point::new(0, -1), Point::new(1, 0), Point::new(0, 1)];

pub struct SoupRun {
    soup_grid: SoupGrid,
    pub namer: Namer,
    /// The shapes that have turned out to be ships. Trying any other would nearly always be time wasted.
    shapes: FxHashSet<u64>,
    removed_ships: Vec<Object>,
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

    pub async fn grow(&mut self, cells: impl Iterator<Item = Cell>) -> Option<Outcome> {
        self.removed_ships.clear();
        self.finish(0, cells).await
    }

    /// Goes on from where a GPU left off, if all that it cut from its arena's rim was ships that were leaving.
    pub async fn resume(&mut self, remains: &Remains, arena: Rect) -> Option<Outcome> {
        self.removed_ships.clear();
        let early_cells = remains.cells.partition_point(|cell| cell.0 < remains.generation);
        let (early, last) = remains.cells.split_at(early_cells);
        for cut in early.chunk_by(|a, b| a.0 == b.0) {
            let generation = cut[0].0;
            let cells: Vec<Cell> = cut.iter().map(|&(_, cell, colour)| (cell, colour)).collect();
            let found = self.namer.identify(&cells, generation, SHIP_PERIOD).await;
            if !found.rest.is_empty() {
                return None;
            }
            for ship in found.objects {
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

    async fn finish(&mut self, first: u64, cells: impl Iterator<Item = Cell>) -> Option<Outcome> {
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
            let gap = self.put_back_near_ships(edges, room)?;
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
        let trail = self.soup_grid.trail(period - 1);
        let mut found = self.namer.identify(&trail, generation, period).await;
        // Two fingerprints may have matched by chance.
        if !found.rest.is_empty() || found.objects.iter().any(|object| object.form.is_ship()) {
            return None;
        }
        found.objects.append(&mut self.removed_ships);
        Some(Outcome { objects: found.objects, ending: Ending::Settled, generation })
    }

    /// Finds a ship at one of the `edges` that is flying outwards, and will meet no removed ship.
    async fn leaving_ship(
        &mut self,
        edges: Option<[Point; 4]>,
        tries_new_shapes: bool,
    ) -> Option<Object> {
        let now = self.soup_grid.generation;
        for (edge, outwards) in edges?.into_iter().zip(OUTWARDS) {
            for radius in RADII.into_iter().filter(|_| self.soup_grid.is_awake_at(edge)) {
                let near = self.soup_grid.shape_near(edge, radius);
                let near =
                    near.filter(|(_, shape)| tries_new_shapes || self.shapes.contains(shape));
                let Some((corner, shape)) = near else { continue };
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

    fn may_hit_removed_ship(&self, ship: &Object, generation: u64) -> bool {
        self.removed_ships.iter().any(|removed| removed.may_meet(ship, generation))
    }

    /// Puts back the removed ships that are too near, and returns the least gap left. `None` if the cells outgrow `room`.
    fn put_back_near_ships(&mut self, edges: Option<[Point; 4]>, room: Rect) -> Option<i64> {
        let now = self.soup_grid.generation;
        let Some(mut bounds) = edges.and_then(Rect::around) else { return Some(i64::MAX) };
        while room.holds(bounds) {
            let gaps = self.removed_ships.iter().map(|removed| gap(removed, now, bounds)).zip(0..);
            let (gap, nearest) = gaps.min().unwrap_or((i64::MAX, 0));
            if gap >= GAP {
                return Some(gap);
            }
            let removed = self.removed_ships.swap_remove(nearest);
            bounds = bounds.union(removed.hull_at(now));
            if room.holds(bounds) {
                removed.cells_at(now).for_each(|(cell, colour)| self.soup_grid.flip(cell, colour));
            }
        }
        None
    }
}

/// How far a ship is beyond `bounds`, on a side that it will never come back from.
fn gap(ship: &Object, generation: u64, bounds: Rect) -> i64 {
    let hull = ship.hull_at(generation);
    let (after, before) = (hull.corner() - bounds.last(), bounds.corner() - hull.last());
    let Point { x, y } = ship.form.shift;
    let sides = [(x >= 0, after.x), (x <= 0, before.x), (y >= 0, after.y), (y <= 0, before.y)];
    sides.into_iter().filter(|side| side.0).fold(0, |widest, (_, gap)| widest.max(gap))
}

/// Whether a ship that touched the rim has left cleanly. The GPU guards the cells near a touch for `WATCH_TIME`.
/// The ship must stay well inside them, whichever of its cells touched, and be out of reach by the end.
fn has_left(ship: &Object, generation: u64, arena: Rect) -> bool {
    let inside = arena.grown(-1);
    let path = ship.hull_at(generation).union(ship.hull_at(generation + WATCH_TIME));
    let felt = path.grown(REACH).intersection(arena.grown(1));
    let mut touches =
        ship.cells_at(generation).filter(|(cell, _)| !inside.contains(*cell)).peekable();
    touches.peek().is_some()
        && touches
            .all(|(cell, _)| felt.is_none_or(|felt| Rect::cell(cell).grown(WATCH).holds(felt)))
        && gap(ship, generation + WATCH_TIME, arena) > REACH
}
