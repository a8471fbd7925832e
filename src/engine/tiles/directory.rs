//! Which tiles exist, which slot each is in, and which of them the next passes must step.
//!
//! An engine keeps two copies of every slot, and a pass steps one into the other. It follows a *plan*: the tiles that
//! any change could reach before the plan runs out. Then it *surveys* those tiles, and the directory makes the next
//! plan from the reports.
//!
//! Depths and generations are counted here in cells that an effect can travel: one per generation, or the range under
//! Larger than Life.
//!
//! If a pass changed nothing within reach of a tile, more passes of that depth will not change the
//! tile, and both of its copies are already right. Such a tile sleeps: it is left out of the plan.
//!
//! A GPU would be idle while its survey came back and the host planned. So it has a *lag*: its plans are shorter, and
//! each is made from the survey before last while the GPU runs the plan in between. Tiles are still woken out to
//! [`REACH`], which covers the lag and the new plan together. A tile that the new plan leaves out was not changing in
//! the old one either.

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::{Grid, Job, NO_TILE, Part, REACH, Slot, TILE_SIDE};
use crate::fault::{Fault, Result};
use crate::model::{BinGrid, Census, Layout, Pattern, Point, Rect, Size, Space};
use crate::words;

/// The generations in a plan of a whole closed board. Life cannot leave it, so it ends only to find tiles that can
/// sleep.
const FULL_BOARD_PLAN: u32 = 1024;

const WHOLE_TILE: Rect = Rect { x: 0, y: 0, width: TILE_SIDE as u64, height: TILE_SIDE as u64 };

/// What a survey finds in a tile. Boxes count from the tile's corner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Report {
    pub census: Census,
    /// Around the cells that differ between the tile's two copies.
    pub change: Option<Rect>,
}

/// When a survey was taken.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Timestamp {
    /// The generations that passes had made.
    pub clock: u64,
    /// The generations between the two copies, if the older was whole.
    copies_apart: Option<u32>,
}

/// The slot of every tile in a rectangle, row by row.
pub struct TileMap {
    /// The first bin's top-left cell, from the corner of the first tile.
    pub offset: UVec2,
    pub across: u32,
    pub slots: Vec<Slot>,
}

impl TileMap {
    /// `cell` counts from the corner of the first tile.
    #[inline]
    pub fn slot_under(&self, cell: UVec2) -> Slot {
        let tile = cell / TILE_SIDE as u32;
        self.slots[(tile.y * self.across + tile.x) as usize]
    }
}

struct Entry {
    key: Point,
    /// `job.around` is always up to date.
    job: Job,
    /// Which of the 3×3 tiles around this one lie on the board.
    is_on_board: [bool; 9],
    is_on_rim: bool,
    report: Report,
}

#[derive(Default)]
struct Plan {
    jobs: Vec<Job>,
    generations_left: u32,
    /// The depth through which the tiles left out can sleep, or none if no life is left out.
    only_depth: Option<u32>,
    /// The depth of the plan's latest pass.
    last_depth: Option<u32>,
    /// Whether any job has cells beyond the limit for coordinates.
    is_at_limit: bool,
}

pub struct Directory {
    grid: Grid,
    slots: FxHashMap<Point, Slot>,
    /// Indexed by slot. A vacant slot has an empty report.
    entries: Vec<Entry>,
    vacant: Vec<Slot>,
    /// On a twisted board, the tiles along its sides, which are never freed, and the
    /// [ghosts](super::glue) beyond them, which are not among the tiles.
    rim: Vec<Slot>,
    ghosts: FxHashMap<Point, Slot>,
    /// The tiles that have been stepped or edited since the last plan began. Only they can have
    /// changed, so planning takes no time over those that sleep.
    touched: Vec<Slot>,
    /// The number of tiles in a closed board.
    board_tiles: Option<u128>,
    /// The most tiles that the engine can hold, and the name of what holds them.
    capacity: (u32, String),
    plan: Plan,
    lag: u32,
    /// How far an effect may travel during a plan and its lag: [`REACH`], or one generation of a rule that looks further.
    horizon: u32,
    /// A [panel](super::Panel) is `1 << panel_level` tiles across. A plan lists the jobs of a panel together.
    panel_level: u32,
    now: Timestamp,
    /// When the reports were made.
    surveyed: Timestamp,
}

impl Entry {
    fn new(grid: Grid, key: Point) -> Self {
        let is_on_board = grid.around(key).map(|key| key.is_some_and(|key| !grid.is_ghost(key)));
        Self { key, job: grid.job(key), is_on_board, is_on_rim: false, report: Report::default() }
    }

    fn has_life(&self) -> bool {
        self.report.census.bounds.is_some()
    }

    fn is_awake(&self) -> bool {
        self.job.awake != Job::ASLEEP
    }

    fn wake(&mut self, part: Part) {
        for ([first, last], [from, to]) in self.job.awake.iter_mut().zip(part) {
            (*first, *last) = (from.min(*first), to.max(*last));
        }
    }
}

impl Directory {
    /// An empty directory for at most `capacity` tiles, kept on `owner`.
    pub fn new(space: Space, capacity: u32, owner: String, lag: u32) -> Self {
        let grid = Grid::new(space);
        Self {
            grid,
            slots: FxHashMap::default(),
            entries: vec![Entry::new(grid, Point::ORIGIN)],
            vacant: Vec::new(),
            rim: Vec::new(),
            ghosts: FxHashMap::default(),
            touched: Vec::new(),
            board_tiles: space.closed().map(|board| grid.keys_under(board).size().area()),
            capacity: (capacity, owner),
            plan: Plan::default(),
            lag,
            horizon: REACH as u32,
            panel_level: 0,
            now: Timestamp::default(),
            surveyed: Timestamp::default(),
        }
    }

    /// Prepares an empty directory for a rule that looks `reach` cells away, and is stepped in panels. A pass is then so
    /// long that a GPU can wait for its surveys.
    pub fn use_panels(&mut self, reach: u32, level: u32) {
        (self.lag, self.horizon, self.panel_level) = (0, self.horizon.max(reach), level);
    }

    pub fn key_of(&self, job: &Job) -> Point {
        self.entries[job.slot() as usize].key
    }

    pub fn panel_of(&self, job: &Job) -> Point {
        let Point { x, y } = self.key_of(job);
        Point::new(x >> self.panel_level, y >> self.panel_level)
    }

    /// The least number of the plan's jobs that is at least `count`, or all of them, and does not end inside a panel.
    pub fn whole_panels(&self, count: usize) -> usize {
        let jobs = self.jobs();
        let starts_panel = |&at: &usize| self.panel_of(&jobs[at]) != self.panel_of(&jobs[at - 1]);
        (count.max(1)..jobs.len()).find(starts_panel).unwrap_or(jobs.len())
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// How many slots the engine must have now.
    pub fn slots(&self) -> Slot {
        self.entries.len() as Slot
    }

    /// How many slots the engine could ever need.
    pub fn most_slots(&self) -> Slot {
        self.board_tiles.unwrap_or(u128::MAX).min(self.capacity.0.into()) as Slot
            + self.special_slots()
    }

    fn special_slots(&self) -> Slot {
        1 + self.ghosts.len() as Slot
    }

    pub fn slot(&self, key: Point) -> Option<Slot> {
        self.slots.get(&key).copied()
    }

    /// Every tile's key and slot, in no particular order.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (Point, Slot)> {
        self.slots.iter().map(|(&key, &slot)| (key, slot))
    }

    /// The tiles that held life at the last survey.
    fn live(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(|entry| entry.has_life())
    }

    pub fn live_count(&self) -> usize {
        self.live().count()
    }

    /// The tiles that held life at the last survey, in reading order.
    pub fn live_tiles(&self, within: Rect) -> Vec<Point> {
        self.grid.keys_within(self.live().map(|entry| entry.key), within)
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
        let offset = UVec2::new(offset.x as u32, offset.y as u32);
        TileMap { offset, across: keys.width as u32, slots }
    }

    /// Fails if `tiles` tiles are too many for the engine, saying that `what` needs them.
    fn check_room(&self, tiles: u128, what: impl FnOnce() -> String) -> Result<()> {
        let (capacity, owner) = &self.capacity;
        if tiles <= (*capacity).into() {
            return Ok(());
        }
        let side = TILE_SIDE as u64 * u64::from(capacity.isqrt());
        Err(Fault::full(format!(
            "{} needs {} of 256×256 cells, but the limit of {owner} is {} (a full board of {})",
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
        keys.retain(|key| !self.slots.contains_key(key));
        let size = || pattern.bounds().map(Rect::size).unwrap_or_default();
        self.check_room((self.slots.len() + keys.len()) as u128, || {
            format!("the {} pattern", size())
        })?;
        Ok(keys)
    }

    /// Adds a tile, in a slot that may hold old cells.
    pub fn add_tile(&mut self, key: Point) -> Slot {
        let entry = Entry::new(self.grid, key);
        let slot = self.vacant.pop().unwrap_or(self.slots());
        match self.entries.get_mut(slot as usize) {
            Some(vacant) => *vacant = entry,
            None => self.entries.push(entry),
        }
        self.slots.insert(key, slot);
        for (index, near) in self.grid.around(key).into_iter().enumerate() {
            if let Some(near) = near.and_then(|near| self.slot(near)) {
                self.entries[slot as usize].job.around[index] = near;
                self.entries[near as usize].job.around[8 - index] = slot;
            }
        }
        slot
    }

    /// Makes the tiles along the sides of a twisted `board` and the ghosts beyond, in new slots.
    pub fn add_ghosts(&mut self, board: Rect) -> Result<()> {
        let grid = self.grid;
        let is_ghost = |key: &Point| grid.is_ghost(*key);
        let keys = grid.keys_under(board).points();
        let rim: Vec<Point> =
            keys.filter(|&key| grid.around(key).iter().flatten().any(is_ghost)).collect();
        let missing = rim.iter().filter(|key| !self.slots.contains_key(key)).count();
        let needed = self.slots.len() + missing + rim.len() + 8;
        self.check_room(needed as u128, || format!("a twisted {} board", board.size()))?;
        for key in rim {
            let slot = self.slot(key).unwrap_or_else(|| self.add_tile(key));
            self.entries[slot as usize].is_on_rim = true;
            self.rim.push(slot);
            for (index, near) in grid.around(key).into_iter().enumerate() {
                let Some(near) = near.filter(is_ghost) else { continue };
                let ghost = *self.ghosts.entry(near).or_insert_with(|| {
                    self.entries.push(Entry::new(grid, Point::ORIGIN));
                    self.entries.len() as Slot - 1
                });
                self.entries[slot as usize].job.around[index] = ghost;
            }
        }
        self.capacity.0 -= self.ghosts.len() as u32;
        Ok(())
    }

    pub fn ghosts(&self) -> impl Iterator<Item = (Point, Slot)> {
        self.ghosts.iter().map(|(&key, &slot)| (key, slot))
    }

    /// Frees an empty tile.
    fn free_tile(&mut self, slot: Slot) {
        let Entry { key, job, .. } = self.entries[slot as usize];
        for (index, near) in job.around.into_iter().enumerate() {
            self.entries[near as usize].job.around[8 - index] = NO_TILE;
        }
        self.slots.remove(&key);
        self.vacant.push(slot);
    }

    /// Notes that the engine has rewritten a tile since its last survey. That wakes it.
    pub fn rewritten(&mut self, slot: Slot, census: Census) {
        assert!(self.age() == 0, "a later survey would not see the edit as a change");
        let entry = &mut self.entries[slot as usize];
        entry.report = Report { census, change: Some(WHOLE_TILE) };
        self.touched.push(slot);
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
            None if self.plan.last_depth == Some(depth) => 0,
            None => (self.plan.generations_left / depth).min(1),
        }
    }

    /// Whether the plan steps every live tile, to find which can sleep.
    pub fn wakes_all(&self) -> bool {
        self.plan.only_depth.is_none()
    }

    /// Whether the plan's passes could take life beyond the limit for coordinates.
    pub fn is_at_limit(&self) -> bool {
        self.plan.is_at_limit
    }

    /// The generations by which the reports are out of date.
    pub fn age(&self) -> u64 {
        self.now.clock - self.surveyed.clock
    }

    /// Whether the reports tell what will sleep through passes of this depth.
    fn shows_sleepers(&self, depth: u32) -> bool {
        [self.surveyed.copies_apart, self.now.copies_apart] == [Some(depth); 2]
    }

    fn is_steady(&self, depth: u32) -> bool {
        self.lag > 0 && self.plan.only_depth == Some(depth) && self.shows_sleepers(depth)
    }

    /// Whether a survey should be asked for now, to be planned from after the next plan.
    pub fn is_survey_due(&self, depth: u32) -> bool {
        self.is_steady(depth) && self.passes_planned(depth) == 0
    }

    /// Whether the reports are recent enough for [`Self::make_plan`].
    pub fn can_plan(&self, depth: u32) -> bool {
        self.age() == 0 || (self.is_steady(depth) && self.age() <= self.lag.into())
    }

    /// Extends a plan of the whole board while its survey comes back. Returns false for any other plan.
    pub fn prolong(&mut self, depth: u32) -> bool {
        let can = self.is_steady(depth) && self.board_tiles == Some(self.plan.jobs.len() as u128);
        self.plan.generations_left = if can { self.lag } else { 0 };
        can
    }

    /// Plans passes of `depth` generations, adding and freeing tiles. `reserve` is told how many slots that needs, and
    /// how many there could ever be. Returns the reused slots, which the engine must empty in both copies. Nothing
    /// changes on failure.
    pub async fn make_plan(
        &mut self,
        depth: u32,
        reserve: impl AsyncFnOnce(Slot, Slot) -> Result<()>,
    ) -> Result<Vec<Slot>> {
        assert!(self.can_plan(depth));
        let only_depth = self.shows_sleepers(depth).then_some(depth);
        let mut touched = match only_depth {
            Some(_) => self.touched.clone(),
            None => self.slots.values().copied().collect(),
        };
        touched.sort_unstable();
        touched.dedup();
        let activity = |report: &Report| only_depth.map_or(report.census.bounds, |_| report.change);
        let (mut awake, mut missing) = self.wake_around(&touched, activity);
        // Life that crosses a twisted side may come back anywhere on the rim.
        if awake.iter().any(|&slot| self.entries[slot as usize].is_on_rim) {
            let (more, also_missing) = self.wake_around(&self.rim.clone(), |_| Some(WHOLE_TILE));
            awake.extend(more);
            missing.extend(also_missing);
        }
        missing.sort_unstable_by_key(|(key, _)| key.reading_order());

        let is_needed = |entry: &Entry| entry.is_awake() || entry.has_life() || entry.is_on_rim;
        touched.retain(|&slot| !is_needed(&self.entries[slot as usize]));
        let new_tiles = missing.chunk_by(|a, b| a.0 == b.0);
        let needed = self.slots.len() - touched.len() + new_tiles.clone().count();
        let room = async {
            self.check_room(needed as u128, || {
                let size = self.census().bounds.map(Rect::size).unwrap_or_default();
                format!("with room to grow, the {size} pattern")
            })?;
            reserve(self.slots().max(needed as Slot + self.special_slots()), self.most_slots())
                .await
        };
        if let Err(refusal) = room.await {
            awake.into_iter().for_each(|slot| self.entries[slot as usize].job.awake = Job::ASLEEP);
            return Err(refusal);
        }

        touched.into_iter().for_each(|slot| self.free_tile(slot));
        let unused = self.slots();
        let mut reused = Vec::new();
        for parts in new_tiles {
            let slot = self.add_tile(parts[0].0);
            parts.iter().for_each(|&(_, part)| self.entries[slot as usize].wake(part));
            reused.extend((slot < unused).then_some(slot));
            awake.push(slot);
        }
        self.adopt_plan(awake, only_depth);
        Ok(reused)
    }

    /// Wakes everything within reach of the `activity` in some tiles. Returns the slots of the tiles that woke, and the
    /// parts of missing tiles that would have.
    fn wake_around(
        &mut self,
        slots: &[Slot],
        activity: impl Fn(&Report) -> Option<Rect>,
    ) -> (Vec<Slot>, Vec<(Point, Part)>) {
        let mut awake = Vec::new();
        let mut missing = Vec::new();
        for &slot in slots {
            let Entry { key, job, is_on_board, ref report, .. } = self.entries[slot as usize];
            let Some(cells) = activity(report) else { continue };
            if self.horizon > REACH as u32 {
                let reached = cells.shifted(self.grid.corner(key)).grown(self.horizon.into());
                let [columns, rows] = self.grid.pieces(reached);
                let keys = rows
                    .iter()
                    .flat_map(|row| columns.iter().map(|column| column.tile.zip(row.tile)));
                for key in keys.flatten().map(|(x, y)| Point::new(x, y)) {
                    match self.slot(key) {
                        None => missing.push((key, Job::ALL_AWAKE)),
                        Some(near) => self.wake(near, Job::ALL_AWAKE, &mut awake),
                    }
                }
                continue;
            }
            for (index, part) in job.reached(cells).filter(|&(index, _)| is_on_board[index]) {
                match job.around[index] {
                    NO_TILE => missing.extend(self.grid.around(key)[index].map(|key| (key, part))),
                    near => self.wake(near, part, &mut awake),
                }
            }
        }
        (awake, missing)
    }

    /// Wakes part of a tile, and lists the tile if it was asleep.
    fn wake(&mut self, slot: Slot, part: Part, awake: &mut Vec<Slot>) {
        let entry = &mut self.entries[slot as usize];
        awake.extend((!entry.is_awake()).then_some(slot));
        entry.wake(part);
    }

    fn adopt_plan(&mut self, mut awake: Vec<Slot>, only_depth: Option<u32>) {
        awake.sort_by_cached_key(|&slot| {
            self.panel_of(&self.entries[slot as usize].job).reading_order()
        });
        let whole_board = self.board_tiles == Some(awake.len() as u128);
        let generations_left = if whole_board { FULL_BOARD_PLAN } else { self.horizon - self.lag };
        let mut plan = Plan { generations_left, only_depth, ..Plan::default() };
        plan.jobs.extend(awake.iter().map(|&slot| {
            let Entry { key, job, .. } = &mut self.entries[slot as usize];
            plan.is_at_limit |= !self.grid.cells(*key).is_within_limit();
            let part = std::mem::replace(&mut job.awake, Job::ASLEEP);
            // In a plan that wakes every tile, the older copy may differ anywhere.
            let is_all = whole_board || only_depth.is_none();
            Job { awake: if is_all { Job::ALL_AWAKE } else { part }, ..*job }
        }));
        self.plan = plan;
        self.touched = awake;
    }

    /// Notes that the older copy is no longer an earlier generation, as when a pass has begun.
    pub fn invalidate_older(&mut self) {
        self.now.copies_apart = None;
    }

    /// Notes that the pass under way will not be finished.
    pub fn pass_abandoned(&mut self) {
        self.plan.generations_left = 0;
    }

    /// Notes that the last pass has been taken back, by a swap of the copies.
    pub fn pass_undone(&mut self) {
        self.invalidate_older();
        self.pass_abandoned();
        self.now.clock += 1;
    }

    /// Notes that every job has had `passes` more passes of `depth` generations.
    pub fn passed(&mut self, depth: u32, passes: u32) {
        self.plan.generations_left -= depth * passes;
        self.plan.last_depth = Some(depth);
        let clock = self.now.clock + u64::from(depth * passes);
        self.now = Timestamp { clock, copies_apart: Some(depth) };
    }

    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// Takes a report on each job of the plan that was under way `then`.
    pub fn record(&mut self, then: Timestamp, reports: Vec<(Slot, Report)>) {
        reports.into_iter().for_each(|(slot, report)| self.entries[slot as usize].report = report);
        self.surveyed = then;
    }

    /// The census at the last survey.
    pub fn census(&self) -> Census {
        self.live().map(|entry| entry.report.census.shifted(self.grid.corner(entry.key))).sum()
    }

    /// The key of each tile that held life at the last survey, and its population as it is drawn.
    pub fn populations(&self, layout: Layout) -> impl Iterator<Item = (Point, [u128; 3])> + Clone {
        self.live().map(move |entry| (entry.key, entry.report.census.population.drawn(layout)))
    }
}
