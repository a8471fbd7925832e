//! Which tiles exist, which slot each is in, and which of them the next passes must step.
//!
//! An engine keeps two copies of every slot, and a pass steps one into the other. It works to a
//! *plan*: the tiles near enough to anything that is happening for it to reach them before the plan
//! runs out. Then it *surveys* those tiles, and the directory makes the next plan from the reports.
//!
//! If a pass changed nothing within reach of a tile, more passes of that depth will not change the
//! tile, and both of its copies are already right. Such a tile sleeps: it is left out of the plan.

use glam::UVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Grid, Job, NO_TILE, REACH, Slot, TILE_SIDE};
use crate::model::{BinGrid, Census, Densities, Pattern, Point, Rect, Size, Space, Tally};
use crate::{Error, Result, words};

/// A plan that has every tile of a closed board cannot be outrun. It ends only to look for sleepers.
const FULL_BOARD_PLAN: u32 = 1024;

/// What a survey finds in a tile. Boxes count from the tile's corner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Report {
    pub census: Census,
    /// Around the cells that differ between the tile's two copies.
    pub change: Option<Rect>,
}

/// The slot of every tile in a rectangle, row by row.
pub struct TileMap {
    /// The first bin's top-left cell, from the corner of the first tile.
    pub offset: UVec2,
    pub across: u32,
    pub slots: Vec<Slot>,
}

impl TileMap {
    /// For a cell counted from the corner of the first tile.
    #[inline]
    pub fn slot_under(&self, cell: UVec2) -> Slot {
        let tile = cell / TILE_SIDE as u32;
        self.slots[(tile.y * self.across + tile.x) as usize]
    }
}

struct Entry {
    slot: Slot,
    report: Report,
}

#[derive(Default)]
struct Plan {
    keys: Vec<Point>,
    jobs: Vec<Job>,
    generations_left: u32,
    /// The depth through which the tiles left out can sleep, or none if no life is left out.
    only_depth: Option<u32>,
}

pub struct Directory {
    grid: Grid,
    tiles: FxHashMap<Point, Entry>,
    /// The number of tiles in a closed board.
    board_tiles: Option<u128>,
    /// The most tiles that the engine can hold, and the name of what holds them.
    capacity: (u32, String),
    /// One more than the highest slot ever used.
    slots: Slot,
    vacant: Vec<Slot>,
    plan: Plan,
    /// The generations between the two copies, if the older is whole.
    copies_apart: Option<u32>,
    /// The generations over which the reports' changes happened, if that is known.
    changes_over: Option<u32>,
    surveyed: bool,
}

impl Directory {
    /// An empty directory for at most `capacity` tiles, kept on `holder`.
    pub fn new(space: Space, capacity: u32, holder: String) -> Self {
        let grid = Grid::new(space);
        Self {
            grid,
            tiles: FxHashMap::default(),
            board_tiles: space.closed().map(|board| grid.keys_under(board).size().area()),
            capacity: (capacity, holder),
            slots: NO_TILE + 1,
            vacant: Vec::new(),
            plan: Plan::default(),
            copies_apart: None,
            changes_over: None,
            surveyed: true,
        }
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// How many slots the engine must have now.
    pub fn slots(&self) -> Slot {
        self.slots
    }

    /// How many it could ever need.
    pub fn most_slots(&self) -> Slot {
        self.board_tiles.unwrap_or(u128::MAX).min(self.capacity.0.into()) as Slot + 1
    }

    pub fn slot(&self, key: Point) -> Option<Slot> {
        self.tiles.get(&key).map(|entry| entry.slot)
    }

    /// Every tile's key and slot, in no particular order.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (Point, Slot)> {
        self.tiles.iter().map(|(&key, entry)| (key, entry.slot))
    }

    /// The tiles that held life at the last survey, in reading order.
    pub fn live_tiles(&self, within: Rect) -> Vec<Point> {
        let live = self.tiles.iter().filter(|(_, entry)| entry.report.census.bounds.is_some());
        in_reading_order(
            live.map(|(&key, _)| key)
                .filter(|&key| self.grid.cells(key).intersection(within).is_some()),
        )
    }

    /// The tiles under a grid of bins.
    pub fn map(&self, bins: BinGrid) -> TileMap {
        let keys = self.grid.keys_under(bins.cells());
        let mut slots = vec![NO_TILE; keys.size().area() as usize];
        for (key, slot) in self.tiles().filter(|&(key, _)| keys.contains(key)) {
            let place = key - keys.corner();
            slots[place.y as usize * keys.width as usize + place.x as usize] = slot;
        }
        let offset = bins.corner - self.grid.corner(keys.corner());
        TileMap {
            offset: UVec2::new(offset.x as u32, offset.y as u32),
            across: keys.width as u32,
            slots,
        }
    }

    /// Around all the tiles.
    pub fn extent(&self) -> Option<Rect> {
        self.tiles.keys().map(|&key| self.grid.cells(key)).reduce(Rect::union)
    }

    /// Fails if `tiles` tiles are too many for the engine, saying that `what` needs them.
    fn check_room(&self, tiles: u128, what: impl FnOnce() -> String) -> Result<()> {
        let (capacity, holder) = &self.capacity;
        if tiles <= (*capacity).into() {
            return Ok(());
        }
        let side = TILE_SIDE as u64 * u64::from(capacity.isqrt());
        Err(Error::Limit(format!(
            "{} needs {} of 256×256 cells, but the limit of {holder} is {} (a full board of {})",
            what(),
            words::counted(tiles, "tile"),
            words::grouped(*capacity),
            Size::new(side, side),
        )))
    }

    /// Fails if life all over `cells` would be too much for the engine.
    pub fn check_room_for(&self, cells: Rect, what: String) -> Result<()> {
        self.check_room(self.grid.keys_under(cells).size().area(), || what)
    }

    /// The tiles that `pattern` needs and that do not exist yet, unless there is no room for them.
    pub fn missing_tiles(&self, pattern: &Pattern) -> Result<Vec<Point>> {
        let mut keys = self.grid.keys_of(pattern);
        keys.retain(|key| !self.tiles.contains_key(key));
        let size = || pattern.bounds().map(Rect::size).unwrap_or_default();
        self.check_room((self.tiles.len() + keys.len()) as u128, || {
            format!("the {} pattern", size())
        })?;
        Ok(keys)
    }

    /// Makes a tile. Its slot may have been used before.
    pub fn admit(&mut self, key: Point) -> Slot {
        let slot = self.vacant.pop().unwrap_or(self.slots);
        self.slots = self.slots.max(slot + 1);
        self.tiles.insert(key, Entry { slot, report: Report::default() });
        slot
    }

    /// Notes that the engine has rewritten a tile since its last survey. That wakes it.
    pub fn rewritten(&mut self, key: Point, census: Census) {
        debug_assert!(self.surveyed, "a later survey would not see the edit as a change");
        if let Some(entry) = self.tiles.get_mut(&key) {
            let whole = Rect::new(Point::ORIGIN, self.grid.cells(key).size());
            entry.report = Report { census, change: Some(whole) };
        }
        self.plan = Plan::default();
    }

    /// The tiles to step.
    pub fn jobs(&self) -> &[Job] {
        &self.plan.jobs
    }

    /// How many more passes of `depth` generations the plan is good for.
    pub fn passes_planned(&self, depth: u32) -> u32 {
        match self.plan.only_depth {
            Some(only) if only != depth => 0,
            Some(_) => self.plan.generations_left / depth,
            // One pass shows what can sleep, so a plan that has woken everything ends there.
            None if self.copies_apart == Some(depth) => 0,
            None => (self.plan.generations_left / depth).min(1),
        }
    }

    /// Plans passes of `depth` generations from a complete survey, adding and freeing tiles.
    /// Gives the slots that have been used before, which the engine must empty in both copies.
    /// Nothing changes if this fails.
    pub fn make_plan(&mut self, depth: u32) -> Result<Vec<Slot>> {
        debug_assert!(self.surveyed);
        let only_depth = self.changes_over.filter(|&over| over == depth);
        let mut awake = FxHashSet::default();
        for (&key, Entry { report, .. }) in &self.tiles {
            let stirring = if only_depth.is_some() { report.change } else { report.census.bounds };
            awake.extend(stirring.into_iter().flat_map(|cells| self.grid.reached(key, cells)));
        }
        let sleeps = |key: &Point, entry: &Entry| {
            entry.report.census.bounds.is_some() && !awake.contains(key)
        };
        let sleepers = self.tiles.iter().filter(|(key, entry)| sleeps(key, entry)).count();
        self.check_room((awake.len() + sleepers) as u128, || {
            format!(
                "with room to grow, the {} pattern",
                self.census().bounds.map(Rect::size).unwrap_or_default()
            )
        })?;

        let unneeded =
            self.tiles.extract_if(|key, entry| !awake.contains(key) && !sleeps(key, entry));
        self.vacant.extend(unneeded.map(|(_, entry)| entry.slot));
        let (keys, unused) = (in_reading_order(awake), self.slots);
        let mut reused = Vec::new();
        for &key in &keys {
            if !self.tiles.contains_key(&key) {
                reused.extend(Some(self.admit(key)).filter(|&slot| slot < unused));
            }
        }

        let slot_of = |key: Option<Point>| key.and_then(|key| self.slot(key)).unwrap_or(NO_TILE);
        let jobs = keys.iter().map(|&key| self.grid.job(key, slot_of)).collect();
        let whole_board = self.board_tiles == Some(keys.len() as u128);
        let generations_left = if whole_board { FULL_BOARD_PLAN } else { REACH as u32 };
        self.plan = Plan { keys, jobs, generations_left, only_depth };
        self.copies_apart = None;
        Ok(reused)
    }

    /// Notes that a pass has begun to overwrite the older copy.
    pub fn pass_begun(&mut self) {
        (self.copies_apart, self.changes_over) = (None, None);
    }

    /// Notes that the pass under way will not be finished.
    pub fn pass_abandoned(&mut self) {
        self.plan.generations_left = 0;
    }

    /// Notes that every job has had `passes` more passes of `depth` generations.
    pub fn passed(&mut self, depth: u32, passes: u32) {
        self.plan.generations_left -= depth * passes;
        (self.copies_apart, self.surveyed) = (Some(depth), false);
    }

    /// The jobs whose tiles have been stepped since their last report.
    pub fn unsurveyed(&self) -> &[Job] {
        if self.surveyed { &[] } else { &self.plan.jobs }
    }

    /// Takes a report for each of the unsurveyed jobs.
    pub fn record(&mut self, reports: impl IntoIterator<Item = Report>) {
        if !std::mem::replace(&mut self.surveyed, true) {
            for (key, report) in self.plan.keys.iter().zip(reports) {
                self.tiles.entry(*key).and_modify(|entry| entry.report = report);
            }
            self.changes_over = self.copies_apart;
        }
    }

    /// As of the last survey.
    pub fn census(&self) -> Census {
        let placed =
            |(&key, entry): (&Point, &Entry)| entry.report.census.shifted(self.grid.corner(key));
        self.tiles.iter().map(placed).sum()
    }

    /// Densities as of the last survey, for bins that hold whole tiles.
    pub fn densities(&self, bins: BinGrid) -> Densities {
        let mut tally = Tally::new(bins);
        for (&key, entry) in &self.tiles {
            let planes = entry.report.census.population.planes();
            tally.add(self.grid.corner(key), planes.map(|count| count as u32));
        }
        tally.densities()
    }
}

/// In this order, neighbours get neighbouring slots and are stepped together.
pub fn in_reading_order(keys: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut keys: Vec<Point> = keys.into_iter().collect();
    keys.sort_unstable_by_key(|key| key.reading_order());
    keys
}
