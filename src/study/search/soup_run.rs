//! Runs one part of a soup (a plane, or under majority all three) in a `SoupGrid`, and names what it leaves.
//!
//! Ships would keep the grid awake, and then leave it. So a ship that is well clear of the rest is *removed*,
//! and its position is calculated from then on. Nothing spreads faster than a cell a generation, so the gap
//! between a removed ship and the grid's live cells says how long it is safe to step. If that gap closes, the
//! ship is put back. No guess is made: for a soup that cannot be finished here, the result is `None`.

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::engine::Backend;
use crate::engine::cpu::{SoupGrid, Vectors};
use crate::fault::Result;
use crate::host::yield_now;
use crate::model::{Board, CELL_REACH, Point, Rect, Space, World, set_bits};
use crate::study::census::{
    Cell, Ending, Limits, Namer, Object, Outcome, Settling, USUAL_LIMIT, in_reading_order,
};

/// A soup with more cells than this has exploded.
pub const MOST_SOUP_CELLS: u128 = 1 << 17;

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
const RADII: [usize; 3] = [7, 4, 2];

/// Ships that fly too close together to be removed one by one are sought within this radius, once they near the side.
const FLOTILLA_RADIUS: i64 = 12;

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

/// A `SoupRun` for each core, kept for its cache of the groups that it has named.
pub struct SoupRuns {
    vectors: Vectors,
    world: World,
    idle: Mutex<Vec<SoupRun>>,
}

impl SoupRuns {
    pub fn new(vectors: Vectors, world: World) -> Self {
        Self { vectors, world, idle: Mutex::default() }
    }

    /// Lends `work` a run that no other core is using.
    pub async fn lend<T>(&self, work: impl AsyncFnOnce(&mut SoupRun) -> T) -> T {
        let idle = self.idle.lock().pop();
        let mut run = idle.unwrap_or_else(|| SoupRun::new(self.vectors, self.world));
        let done = work(&mut run).await;
        self.idle.lock().push(run);
        done
    }

    pub fn for_each_namer(&self, visit: impl FnMut(&Namer)) {
        self.idle.lock().iter().map(|run| &run.namer).for_each(visit);
    }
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

    /// Takes a full census, which is slow, but has an outcome for any board.
    pub async fn census(&mut self, board: &Board, backend: &Backend) -> Result<Outcome> {
        let limits = Limits { last: USUAL_LIMIT, cells: MOST_SOUP_CELLS };
        let settling = Settling { board, backend, namer: &mut self.namer, limits };
        Box::pin(settling.run(async |_| Ok(()))).await
    }

    pub async fn grow(&mut self, cells: impl Iterator<Item = Cell>) -> Option<Outcome> {
        self.removed_ships.clear();
        self.start_from(cells);
        let room = SoupGrid::ROOM.grown(-STRIDE);
        let mut next_try = 0;
        let mut fingerprint = None;
        let period = loop {
            yield_now().await;
            let now = self.soup_grid.generation;
            let mut edges = self.soup_grid.outermost();
            let is_cramped =
                edges.is_some_and(|edges| !edges.iter().all(|&cell| room.contains(cell)));
            if now >= next_try || is_cramped {
                while let Some(ships) = self.leaving_ships(edges, is_cramped).await {
                    let cells = ships.iter().flat_map(|ship| ship.cells_at(now));
                    cells.for_each(|(cell, colour)| self.soup_grid.flip(cell, colour));
                    self.removed_ships.extend(ships);
                    edges = self.soup_grid.outermost();
                }
            }
            let removed_ships = self.removed_ships.len();
            let gap = self.put_back_near_ships(edges, room)?;
            if self.removed_ships.len() < removed_ships {
                next_try = now + PAUSE;
            }

            let phase = now % CYCLE;
            if self.soup_grid.is_asleep() {
                break SoupGrid::DEPTH;
            } else if phase == 0 && fingerprint.replace(self.soup_grid.fingerprint()) == fingerprint
            {
                break CYCLE;
            } else if now > LAST_GENERATION {
                return None;
            }
            let safe = (gap - CELL_REACH - 1).min(STRIDE) as u64;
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

    /// The first generation at which `cells` are exactly the objects of the `outcome` that [`Self::grow`] gave for
    /// them. The cells are run again, and each ship is removed when it was before.
    pub async fn lifespan(&mut self, cells: impl Iterator<Item = Cell>, outcome: &Outcome) -> u64 {
        self.start_from(cells);
        let mut objects: Vec<&Object> = outcome.objects.iter().collect();
        while self.soup_grid.generation < outcome.generation && !self.is_exactly(&mut objects) {
            yield_now().await;
            let now = self.soup_grid.generation;
            for ship in objects.extract_if(.., |object| object.generation == now) {
                ship.cells_at(now).for_each(|(cell, colour)| self.soup_grid.flip(cell, colour));
            }
            self.soup_grid.step();
        }
        // The answer is within the last pass.
        let last = self.soup_grid.generation;
        let Some(first) = last.checked_sub(SoupGrid::DEPTH) else { return last };
        let mut cells = in_reading_order(self.soup_grid.cells_before());
        let is_settled = |&generation: &u64| {
            cells = self.namer.rule.step(Space::INFINITE, generation - 1, &cells);
            cells == in_reading_order(objects.iter().flat_map(|object| object.cells_at(generation)))
        };
        (first + 1..last).find(is_settled).unwrap_or(last)
    }

    fn start_from(&mut self, cells: impl Iterator<Item = Cell>) {
        self.soup_grid.clear();
        cells.for_each(|(cell, colour)| self.soup_grid.flip(cell, colour));
    }

    /// Whether the grid has these objects and no other cell. A missing object is put first, since it will probably be
    /// missing next time too.
    fn is_exactly(&self, objects: &mut [&Object]) -> bool {
        let now = self.soup_grid.generation;
        let is_there = |(cell, colour): Cell| {
            SoupGrid::ROOM.contains(cell) && self.soup_grid.get(cell) == colour
        };
        if let Some(missing) = objects.iter().position(|object| !object.cells_at(now).all(is_there))
        {
            objects.swap(0, missing);
            return false;
        }
        self.soup_grid.population()
            == objects.iter().map(|object| object.cells_at(now).count()).sum::<usize>()
    }

    /// Finds ships at one of the `edges` that can be removed. It looks harder if the grid `is_cramped`.
    async fn leaving_ships(
        &mut self,
        edges: Option<[Point; 4]>,
        is_cramped: bool,
    ) -> Option<Vec<Object>> {
        for (edge, outwards) in edges?.into_iter().zip(OUTWARDS) {
            if !self.soup_grid.is_awake_at(edge) {
                continue;
            }
            let near = Rect::cell(edge).grown(FLOTILLA_RADIUS).points();
            // A lone ship is left to the search by shapes, which remembers it for next time.
            if is_cramped
                && let Some(ships) = self.ships_among(near, outwards).await
                && ships.len() > 1
            {
                return Some(ships);
            }
            for (corner, shape) in self.soup_grid.shapes_near(edge, RADII).into_iter().flatten() {
                let cells = set_bits(shape)
                    .map(|bit| corner + Point::new((bit % 8).into(), (bit / 8).into()));
                if (is_cramped || self.shapes.contains(&shape))
                    && let Some(ships) = self.ships_among(cells, outwards).await
                {
                    self.shapes.insert(shape);
                    return Some(ships);
                }
            }
        }
        None
    }

    /// The objects that the live ones of some `cells` make, if all are ships that are flying `outwards`, and will meet no
    /// removed ship.
    async fn ships_among(
        &mut self,
        cells: impl Iterator<Item = Point>,
        outwards: Point,
    ) -> Option<Vec<Object>> {
        let now = self.soup_grid.generation;
        let cells = cells.map(|cell| (cell, self.soup_grid.get(cell)));
        let cells: Vec<Cell> = cells.filter(|(_, colour)| colour.is_alive()).collect();
        let mut ships = Vec::new();
        self.namer.name(&cells, now, SHIP_PERIOD, &mut ships).await?;
        let is_leaving = |ship: &Object| {
            ship.form.shift.x * outwards.x + ship.form.shift.y * outwards.y > 0
                && !self.removed_ships.iter().any(|removed| removed.may_meet(ship, now))
        };
        ships.iter().all(is_leaving).then_some(ships)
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
