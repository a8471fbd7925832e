//! What the GPU and CPU engines share: everything but where tiles are kept and how one is stepped.

use std::collections::VecDeque;

use async_trait::async_trait;
use rayon::prelude::*;

use super::{
    Directory, EqualPlanes, Glue, Job, Report, Slot, Tile, Timestamp, deepest_pass, panel_level,
};
use crate::engine::lattice::laid_out;
use crate::engine::{Coverage, Engine, out_of_range};
use crate::fault::Result;
use crate::host::yield_now;
use crate::model::logic::Logic;
use crate::model::{
    BinGrid, Board, Census, Exposure, Layout, Moments, Pattern, Point, Rect, View, World,
};

/// Tiles to move at a time, so that loading and reading never need a second whole board.
const BATCH: usize = 256;

/// A stepper is offered a whole board only if it has at least this many generations to go.
const WHOLE_BOARD_GENERATIONS: u64 = 256;

/// Passes of one depth over some or all of a plan's jobs.
pub struct Passes<'a> {
    pub directory: &'a Directory,
    pub jobs: &'a [Job],
    /// The number of jobs before these, and in the whole plan.
    pub first: usize,
    pub planned: usize,
    pub depth: u32,
    /// The number of passes. More than one only if `jobs` is the whole plan.
    pub count: u32,
    /// The generation of the current copy.
    pub generation: u64,
}

/// Keeps two copies of each slot, the current and the older, and steps one into the other.
pub trait Stepper: Send {
    /// Reports that have been asked for.
    type Survey: Send;

    /// Grows to hold at least `slots`, of which there will never be more than `most`.
    async fn reserve(&mut self, slots: Slot, most: Slot) -> Result<()>;

    /// Empties both copies of some slots.
    fn clear(&mut self, slots: &[Slot]);

    /// Prepares for an edit that makes equal planes differ. The older copy need not be kept.
    fn part(&mut self, equal_planes: EqualPlanes);

    async fn write(&mut self, slots: &[Slot], tiles: &[Tile]) -> Result<()>;

    async fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>>;

    /// The depth of the next pass, when there are `generations` to go.
    fn depth_for(&self, generations: u64) -> u32;

    /// Prepares for the passes of a new plan.
    fn adopt(&mut self, _jobs: &[Job]) {}

    /// Prepares for a pass before which the older copy tells nothing of what is changing.
    fn wake(&mut self, _jobs: &[Job]) {}

    /// Waits for room for more work, and returns how many jobs would take a few milliseconds.
    async fn affordable_jobs(&mut self, depth: u32) -> Result<usize>;

    /// Fills the ghosts of the current copy. It is always given the same glue.
    fn glue(&mut self, glue: &Glue);

    /// Steps from the current copy into the older, then back, and so on.
    async fn step(&mut self, passes: &Passes<'_>) -> Result<()>;

    /// Whether the board should now be offered to [`Self::step_whole_board`].
    fn wants_whole_board(&mut self, _directory: &Directory) -> bool {
        false
    }

    /// Steps all the cells of a board without their tiles, if that is quicker. Returns the cells to flip, and the
    /// generations that this makes, which may be from none to `most`.
    fn step_whole_board(
        &mut self,
        _cells: &Pattern,
        _generation: u64,
        _most: u64,
    ) -> (Pattern, u64) {
        Default::default()
    }

    /// The same, if the stepper has kept the cells from such a call.
    fn step_kept_board(&mut self, _most: u64) -> Option<(Pattern, u64)> {
        None
    }

    /// Drops the cells that were kept, since they are no longer those of the tiles.
    fn forget_board(&mut self) {}

    /// Makes the older copy the current one.
    fn swap(&mut self);

    /// Submits the work that has been recorded.
    fn submit(&mut self) -> Result<()> {
        Ok(())
    }

    /// Asks for a report on each job's tile, as it is now, and submits.
    async fn survey(&mut self, jobs: &[Job]) -> Result<Self::Survey>;

    async fn collect(survey: &Self::Survey) -> Result<Vec<(Slot, Report)>>;

    /// The most bins each way that [`Self::coverage`] can count.
    fn longest_side(&self) -> u32;

    /// `bins` must line up with the tiles, and be smaller than a tile.
    async fn coverage(&mut self, directory: &Directory, bins: BinGrid) -> Result<Coverage>;
}

pub struct TileEngine<S: Stepper> {
    pub(in crate::engine) stepper: S,
    pub(in crate::engine) directory: Directory,
    /// The surveys still to be collected, oldest first.
    surveys: VecDeque<(Timestamp, S::Survey)>,
    layout: Layout,
    equal_planes: EqualPlanes,
    /// Only a twisted board has glue.
    glue: Option<Glue>,
    /// How many cells an effect travels in a generation.
    reach: u32,
    /// Whether odd and even generations are stepped differently.
    alternates: bool,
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
    pub async fn load(
        mut directory: Directory,
        stepper: impl FnOnce(EqualPlanes) -> S,
        board: &Board,
    ) -> Result<Self> {
        let keys = directory.missing_tiles(&board.pattern)?;
        let added: Vec<(Point, Slot)> =
            keys.into_iter().map(|key| (key, directory.add_tile(key))).collect();
        let grid = directory.grid();
        let World { rule, space, .. } = board.world;
        if rule.is_wide()
            && let Logic::Convolution(convolution) = &*rule.logic(board.world.law)
        {
            directory.use_panels(rule.reach(), panel_level(convolution));
        }
        let mut glue = None;
        if space.twist.is_some() {
            directory.add_ghosts(space.extent())?;
            glue = Some(Glue::new(space, &directory, deepest_pass(board.world) * rule.reach()));
        }
        let equal_planes = EqualPlanes::new(board.world).after(&board.pattern);
        let mut stepper = stepper(equal_planes);
        stepper.reserve(directory.slots(), directory.most_slots()).await?;
        for batch in added.chunks(BATCH) {
            yield_now().await;
            let (keys, slots): (Vec<Point>, Vec<Slot>) = batch.iter().copied().unzip();
            let cut = |&key: &Point| Tile::cut(&board.pattern, grid.corner(key));
            let tiles: Vec<Tile> = keys.par_iter().with_min_len(4).map(cut).collect();
            let censuses: Vec<Census> =
                tiles.par_iter().with_min_len(4).map(Tile::census).collect();
            stepper.write(&slots, &tiles).await?;
            for (slot, census) in slots.into_iter().zip(censuses) {
                directory.rewritten(slot, census);
            }
        }
        Ok(Self {
            stepper,
            directory,
            surveys: VecDeque::new(),
            layout: board.world.layout(),
            equal_planes,
            glue,
            reach: rule.reach(),
            alternates: rule.alternates(),
            generation: board.generation,
            pass: None,
        })
    }

    /// Starts a survey, unless the last one is up to date.
    async fn ask_for_survey(&mut self) -> Result<()> {
        let now = self.directory.now();
        let is_asked = self.surveys.back().is_some_and(|(then, _)| then.clock == now.clock);
        if self.directory.age() > 0 && !is_asked {
            self.surveys.push_back((now, self.stepper.survey(self.directory.jobs()).await?));
        }
        Ok(())
    }

    /// Collects surveys until only the `newest` are left.
    async fn collect_all_but(&mut self, newest: usize) -> Result<()> {
        while self.surveys.len() > newest {
            let (then, survey) = &self.surveys[0];
            self.directory.record(*then, S::collect(survey).await?);
            self.surveys.pop_front();
        }
        Ok(())
    }

    /// Brings the directory's reports up to date.
    async fn survey(&mut self) -> Result<()> {
        self.ask_for_survey().await?;
        self.collect_all_but(0).await
    }

    /// Makes sure that the tiles are ready for a pass in which effects travel `depth` cells.
    async fn plan(&mut self, depth: u32) -> Result<()> {
        if self.directory.passes_planned(depth) == 0 {
            self.collect_all_but(1).await?;
            if !self.directory.can_plan(depth) {
                if self.directory.prolong(depth) {
                    return Ok(());
                }
                self.survey().await?;
            }
            let reserve = async |slots: Slot, most: Slot| self.stepper.reserve(slots, most).await;
            let reused = self.directory.make_plan(depth, reserve).await?;
            self.stepper.clear(&reused);
            self.stepper.adopt(self.directory.jobs());
        }
        if self.directory.wakes_all() {
            self.stepper.wake(self.directory.jobs());
        }
        Ok(())
    }

    /// Does several whole passes, or the next part of one.
    async fn slice(&mut self, Pass { depth, jobs_done }: Pass, most_passes: u64) -> Result<()> {
        let affordable = self.stepper.affordable_jobs(depth).await?;
        self.directory.invalidate_older();
        let planned = self.directory.jobs().len();
        let jobs =
            &self.directory.jobs()[jobs_done..self.directory.whole_panels(jobs_done + affordable)];
        let goes_singly = self.directory.is_at_limit() || self.glue.is_some();
        let most_passes = if goes_singly { 1 } else { most_passes };
        let count = ((affordable / planned) as u64).clamp(1, most_passes) as u32;
        if let Some(glue) = self.glue.as_ref().filter(|_| jobs_done == 0) {
            self.stepper.glue(glue);
        }
        let (directory, generation) = (&self.directory, self.generation);
        self.stepper
            .step(&Passes { directory, jobs, first: jobs_done, planned, depth, count, generation })
            .await?;

        let jobs_done = jobs_done + jobs.len();
        self.pass = (jobs_done < planned).then_some(Pass { depth, jobs_done });
        if self.pass.is_none() {
            if count % 2 == 1 {
                self.stepper.swap();
            }
            self.directory.passed(depth * self.reach, count);
            // The next pass would start on the other parity, so this one does not show what can sleep.
            if self.alternates && depth % 2 == 1 {
                self.directory.invalidate_older();
            }
            self.check_range().await?;
            self.generation += u64::from(depth * count);
            if self.directory.is_survey_due(depth * self.reach) {
                self.ask_for_survey().await?;
            }
        }
        self.stepper.submit()
    }

    /// Lets the stepper step the board without its tiles, if it wants to, and puts the result in them as an edit. Returns
    /// the generations.
    async fn step_whole_board(&mut self, most: u64) -> Result<u64> {
        let (flips, made) = if let Some(stepped) = self.stepper.step_kept_board(most) {
            stepped
        } else if most >= WHOLE_BOARD_GENERATIONS && self.stepper.wants_whole_board(&self.directory)
        {
            let keys: Vec<Point> = self.directory.tiles().map(|(key, _)| key).collect();
            let cells = self.cells(&keys).await?;
            self.stepper.step_whole_board(&cells, self.generation, most)
        } else {
            return Ok(0);
        };
        if !flips.is_empty() {
            self.flip_in_tiles(&flips).await.inspect_err(|_| self.stepper.forget_board())?;
        }
        self.generation += made;
        Ok(made)
    }

    async fn flip_in_tiles(&mut self, flips: &Pattern) -> Result<()> {
        self.survey().await?;
        if self.pass.take().is_some() {
            self.directory.pass_abandoned();
        }
        let grid = self.directory.grid();
        let missing = self.directory.missing_tiles(flips)?;
        let most = self.directory.most_slots();
        let needed = self.directory.slots() + missing.len() as Slot;
        self.stepper.reserve(needed.min(most), most).await?;
        let added: Vec<Slot> =
            missing.into_iter().map(|key| self.directory.add_tile(key)).collect();
        self.stepper.clear(&added);
        let equal_planes = self.equal_planes.after(flips);
        if std::mem::replace(&mut self.equal_planes, equal_planes) != equal_planes {
            self.stepper.part(equal_planes);
            self.directory.invalidate_older();
        }

        for keys in grid.keys_of(flips).chunks(BATCH) {
            let slots: Vec<Slot> =
                keys.iter().filter_map(|&key| self.directory.slot(key)).collect();
            let mut tiles = self.stepper.read(&slots).await?;
            for ((&key, &slot), tile) in keys.iter().zip(&slots).zip(&mut tiles) {
                tile.flip(&Tile::cut(flips, grid.corner(key)));
                self.directory.rewritten(slot, tile.census());
            }
            self.stepper.write(&slots, &tiles).await?;
        }
        Ok(())
    }

    /// Takes back a pass that has carried life beyond the limit for coordinates.
    async fn check_range(&mut self) -> Result<()> {
        if !self.directory.is_at_limit()
            || self.census().await?.bounds.is_none_or(Rect::is_within_limit)
        {
            return Ok(());
        }
        self.stepper.swap();
        self.directory.pass_undone();
        Err(out_of_range(self.generation))
    }
}

#[async_trait(?Send)]
impl<S: Stepper> Engine for TileEngine<S> {
    fn generation(&self) -> u64 {
        self.generation
    }

    async fn advance(&mut self, goal: u64) -> Result<()> {
        let remaining = goal - self.generation;
        if let Some(pass) = self.pass.take() {
            if u64::from(pass.depth) <= remaining {
                return self.slice(pass, 1).await;
            }
            self.directory.pass_abandoned();
        }
        if self.step_whole_board(remaining).await? > 0 {
            return Ok(());
        }
        let depth = self.stepper.depth_for(remaining);
        self.plan(depth * self.reach).await?;
        let passes = remaining / u64::from(depth);
        if self.directory.jobs().is_empty() {
            self.generation += passes * u64::from(depth);
            return Ok(());
        }
        let planned = self.directory.passes_planned(depth * self.reach);
        self.slice(Pass { depth, jobs_done: 0 }, passes.min(planned.into())).await
    }

    async fn flip(&mut self, flips: &Pattern) -> Result<()> {
        self.stepper.forget_board();
        self.flip_in_tiles(flips).await
    }

    async fn census(&mut self) -> Result<Census> {
        self.survey().await?;
        Ok(self.directory.census())
    }

    async fn live_tiles(&mut self, within: Rect) -> Result<Vec<Point>> {
        self.survey().await?;
        Ok(self.directory.live_tiles(within))
    }

    async fn cells(&mut self, keys: &[Point]) -> Result<Pattern> {
        let grid = self.directory.grid();
        let mut pattern = Pattern::anchored(grid.anchor());
        for batch in keys.chunks(BATCH) {
            yield_now().await;
            let (keys, slots): (Vec<Point>, Vec<Slot>) =
                batch.iter().filter_map(|&key| Some((key, self.directory.slot(key)?))).unzip();
            for (key, tile) in keys.into_iter().zip(&self.stepper.read(&slots).await?) {
                tile.add_to(&mut pattern, grid.corner(key));
            }
        }
        Ok(pattern)
    }

    async fn snapshot(&mut self, world: World) -> Result<Board> {
        laid_out(self, world).await
    }

    async fn bytes(&mut self) -> Result<f64> {
        self.survey().await?;
        Ok((self.directory.live_count() * Tile::bytes(self.layout)) as f64)
    }

    async fn image(&mut self, view: &View) -> Result<Coverage> {
        let life = self.census().await?.bounds;
        let anchor = self.directory.grid().anchor();
        let bins = BinGrid::under(view, anchor, life, self.stepper.longest_side());
        let tiles = self.directory.populations(self.layout);
        let exposure = Exposure::new(view, bins, |level| Moments::of_squares(tiles.clone(), level));
        if bins.level >= Exposure::SQUARE_LEVEL {
            return Ok(Coverage::Host(exposure.densities(bins, anchor, tiles)));
        }
        Ok(self.stepper.coverage(&self.directory, bins).await?.with_grain(exposure.grain))
    }
}
