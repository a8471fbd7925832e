//! What the GPU and CPU engines share: everything but where tiles are kept and how one is stepped.

use rayon::prelude::*;

use super::{Directory, Job, Report, Slot, TILE_SIDE, Tile, Twins};
use crate::Result;
use crate::engine::{Coverage, Engine, Halt};
use crate::model::{BinGrid, Board, Census, Pattern, Point, Rect, View};

/// Tiles to move at a time, so that loading and reading never need a second whole board.
const BATCH: usize = 256;

/// Passes of one depth over some or all of a plan's jobs.
pub struct Passes<'a> {
    pub jobs: &'a [Job],
    /// The number of jobs in the whole plan.
    pub planned: usize,
    pub depth: u32,
    /// More than one only if these are all the jobs.
    pub count: u32,
}

/// Keeps two copies of each slot, the current and the older, and steps one into the other.
pub trait Stepper: Send {
    /// Grows to hold at least `slots`, of which there will never be more than `most`.
    fn reserve(&mut self, slots: Slot, most: Slot) -> Result<()>;

    /// Empties both copies of a slot.
    fn clear(&mut self, slot: Slot);

    /// Prepares for an edit that tells some planes apart. The older copy need not survive it.
    fn part(&mut self, twins: Twins);

    fn write(&mut self, slots: &[Slot], tiles: &[Tile]) -> Result<()>;

    fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>>;

    /// The depth of the next pass, when there are `generations` to go.
    fn depth_for(&self, generations: u64) -> u32;

    /// Prepares for a pass before which the older copy tells nothing of what is changing.
    fn wake(&mut self, _jobs: &[Job]) {}

    /// Waits until there is room for more work, and says how many jobs would take a moment.
    fn affordable_jobs(&mut self, depth: u32) -> Result<usize>;

    /// Steps from the current copy into the older, then back, and so on.
    fn step(&mut self, passes: &Passes<'_>) -> Result<()>;

    /// Makes the older copy the current one.
    fn swap(&mut self);

    fn survey(&mut self, jobs: &[Job]) -> Result<Vec<Report>>;

    /// The most bins each way that [`Self::coverage`] can count.
    fn longest_side(&self) -> u32;

    /// For bins that line up with the tiles, and are smaller.
    fn coverage(&mut self, directory: &Directory, bins: BinGrid) -> Result<Coverage>;
}

pub struct TileEngine<S> {
    pub(in crate::engine) stepper: S,
    pub(in crate::engine) directory: Directory,
    twins: Twins,
    generation: u64,
    /// A pass too large for one slice, under way.
    pub(in crate::engine) pass: Option<Pass>,
}

#[derive(Clone, Copy)]
pub struct Pass {
    depth: u32,
    jobs_done: usize,
}

impl<S: Stepper> TileEngine<S> {
    /// `stepper` is told how many slots the board needs at first.
    pub fn load(
        mut directory: Directory,
        stepper: impl FnOnce(Slot, Twins) -> Result<S>,
        board: &Board,
    ) -> Result<Self> {
        let keys = directory.missing_tiles(&board.pattern)?;
        let admitted: Vec<(Point, Slot)> =
            keys.into_iter().map(|key| (key, directory.admit(key))).collect();
        let grid = directory.grid();
        let twins = Twins::new(board.world.law).after(&board.pattern);
        let mut stepper = stepper(directory.slots(), twins)?;
        for batch in admitted.chunks(BATCH) {
            let (keys, slots): (Vec<Point>, Vec<Slot>) = batch.iter().copied().unzip();
            let tiles: Vec<Tile> = keys
                .par_iter()
                .with_min_len(4)
                .map(|&key| Tile::cut(&board.pattern, grid.corner(key)))
                .collect();
            let censuses: Vec<Census> =
                tiles.par_iter().with_min_len(4).map(Tile::census).collect();
            stepper.write(&slots, &tiles)?;
            slots
                .into_iter()
                .zip(censuses)
                .for_each(|(slot, census)| directory.rewritten(slot, census));
        }
        Ok(Self { stepper, directory, twins, generation: board.generation, pass: None })
    }

    /// Brings the directory's reports up to date.
    fn survey(&mut self) -> Result<()> {
        let reports = self.stepper.survey(self.directory.unsurveyed())?;
        self.directory.record(reports);
        Ok(())
    }

    fn reserve(&mut self) -> Result<()> {
        self.stepper.reserve(self.directory.slots(), self.directory.most_slots())
    }

    /// Makes sure that the tiles are ready for a pass of `depth` generations.
    fn plan(&mut self, depth: u32) -> Result<()> {
        if self.directory.passes_planned(depth) == 0 {
            self.survey()?;
            for slot in self.directory.make_plan(depth)? {
                self.stepper.clear(slot);
            }
        }
        self.reserve()?;
        if self.directory.wakes_all() {
            self.stepper.wake(self.directory.jobs());
        }
        Ok(())
    }

    /// Does several whole passes, or the next part of one.
    fn slice(&mut self, Pass { depth, jobs_done }: Pass, most_passes: u64) -> Result<(), Halt> {
        let affordable = self.stepper.affordable_jobs(depth)?;
        self.directory.spoil_older_copy();
        let (all, planned) = (self.directory.jobs(), self.directory.jobs().len());
        let jobs = &all[jobs_done..planned.min(jobs_done + affordable)];
        let most_passes = if self.directory.is_at_limit() { 1 } else { most_passes };
        let count = ((affordable / planned) as u64).clamp(1, most_passes) as u32;
        self.stepper.step(&Passes { jobs, planned, depth, count })?;

        let jobs_done = jobs_done + jobs.len();
        self.pass = (jobs_done < planned).then_some(Pass { depth, jobs_done });
        if self.pass.is_none() {
            if count % 2 == 1 {
                self.stepper.swap();
            }
            self.directory.passed(depth, count);
            self.check_range()?;
            self.generation += u64::from(depth * count);
        }
        Ok(())
    }

    /// Takes back a pass that has carried life beyond the limit for coordinates.
    fn check_range(&mut self) -> Result<(), Halt> {
        if !self.directory.is_at_limit() || self.census()?.bounds.is_none_or(Rect::is_within_limit)
        {
            return Ok(());
        }
        self.stepper.swap();
        self.directory.pass_undone();
        Err(Halt::OutOfRange)
    }
}

impl<S: Stepper> Engine for TileEngine<S> {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn advance(&mut self, goal: u64) -> Result<(), Halt> {
        let remaining = goal - self.generation;
        if let Some(pass) = self.pass.take() {
            if u64::from(pass.depth) <= remaining {
                return self.slice(pass, 1);
            }
            self.directory.pass_abandoned();
        }
        let depth = self.stepper.depth_for(remaining);
        self.plan(depth)?;
        let passes = remaining / u64::from(depth);
        if self.directory.jobs().is_empty() {
            self.generation += passes * u64::from(depth);
            return Ok(());
        }
        self.slice(
            Pass { depth, jobs_done: 0 },
            passes.min(self.directory.passes_planned(depth).into()),
        )
    }

    fn flip(&mut self, flips: &Pattern) -> Result<()> {
        self.survey()?;
        if self.pass.take().is_some() {
            self.directory.pass_abandoned();
        }
        let (grid, missing) = (self.directory.grid(), self.directory.missing_tiles(flips)?);
        let most = self.directory.most_slots();
        self.stepper.reserve((self.directory.slots() + missing.len() as Slot).min(most), most)?;
        missing.into_iter().for_each(|key| self.stepper.clear(self.directory.admit(key)));
        let twins = self.twins.after(flips);
        if std::mem::replace(&mut self.twins, twins) != twins {
            self.stepper.part(twins);
            self.directory.spoil_older_copy();
        }

        for keys in grid.keys_of(flips).chunks(BATCH) {
            let slots: Vec<Slot> =
                keys.iter().filter_map(|&key| self.directory.slot(key)).collect();
            let mut tiles = self.stepper.read(&slots)?;
            for ((&key, &slot), tile) in keys.iter().zip(&slots).zip(&mut tiles) {
                tile.flip(&Tile::cut(flips, grid.corner(key)));
                self.directory.rewritten(slot, tile.census());
            }
            self.stepper.write(&slots, &tiles)?;
        }
        Ok(())
    }

    fn census(&mut self) -> Result<Census> {
        self.survey()?;
        Ok(self.directory.census())
    }

    fn live_tiles(&mut self, within: Rect) -> Result<Vec<Point>> {
        self.survey()?;
        Ok(self.directory.live_tiles(within))
    }

    fn cells(&mut self, keys: &[Point]) -> Result<Pattern> {
        let grid = self.directory.grid();
        let mut pattern = Pattern::anchored(grid.anchor());
        for batch in keys.chunks(BATCH) {
            let (keys, slots): (Vec<Point>, Vec<Slot>) =
                batch.iter().filter_map(|&key| Some((key, self.directory.slot(key)?))).unzip();
            for (key, tile) in keys.into_iter().zip(&self.stepper.read(&slots)?) {
                tile.add_to(&mut pattern, grid.corner(key));
            }
        }
        Ok(pattern)
    }

    fn coverage(&mut self, view: &View) -> Result<Coverage> {
        let (anchor, extent) = (self.directory.grid().anchor(), self.directory.extent());
        let bins = BinGrid::under(view, anchor, extent, self.stepper.longest_side());
        if 1 << bins.level >= TILE_SIDE {
            self.survey()?;
            return Ok(Coverage::Host(self.directory.densities(bins)));
        }
        self.stepper.coverage(&self.directory, bins)
    }
}
