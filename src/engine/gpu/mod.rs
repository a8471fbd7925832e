//! The GPU engine: tiles in packed textures, all three planes stepped by one dispatch.

mod convolution;
mod coverage;
mod glue;
mod kernel;
mod layout;
mod logic;
mod pool;
mod shape;
pub mod soups;
mod step;
mod survey;
#[cfg(test)]
mod tests;
mod transfer;
pub mod tuning;

pub use kernel::Kernel;
pub use shape::{Method, Shape};
#[cfg(all(test, feature = "window"))]
pub use transfer::UPLOADED;

use self::glue::GluePass;
use self::layout::PoolLayout;
use self::pool::Pool;
use self::step::{ENOUGH_STRIPS, StepPass};
use self::survey::PendingReports;
use super::Coverage;
use super::tiles::{
    Directory, EqualPlanes, Glue, Job, Passes, REACH, Report, Slot, Stepper, TILE_SIDE, Tile,
    TileEngine,
};
use crate::device::{AdapterSummary, Commands, Gpu, Receipt, Throttle};
use crate::fault::Result;
use crate::model::logic::Logic;
use crate::model::{BinGrid, Board, Densities, Grain, Layout, World};

/// Work is measured in tiles times generations. Loading and storing a tile, surveying it or
/// counting its coverage costs about as much as this many generations of it.
const VISIT_COST: u32 = 3;

/// The work in a slice until the adapter has been timed.
const FIRST_BUDGET: f64 = 256.0;

/// Half of [`REACH`] covers the survey's return, and half the plan that is made from that survey.
const LAG: u32 = REACH as u32 / 2;

pub type GpuEngine = TileEngine<GpuStepper>;

pub struct GpuStepper {
    pool: Pool,
    step: StepPass,
    /// The cost of a cell, if the rule is a convolution. A tap is about as much work as a generation of another rule.
    taps: Option<u32>,
    glue: Option<GluePass>,
    survey: wgpu::ComputePipeline,
    throttle: Throttle,
    /// The next submission, and the work in it. A plan's uploads are submitted with its first passes and its survey
    /// with its last, so no submission is too short to keep the GPU busy.
    commands: Commands,
    work: f64,
}

impl GpuEngine {
    /// An engine whose kernels must each pass `check` before their first use.
    pub async fn with_check(
        check: step::KernelCheck,
        gpu: &Gpu,
        shape: Shape,
        board: &Board,
    ) -> Result<Self> {
        let stepper = |equal_planes: EqualPlanes| {
            let kernel = Kernel { equal_planes, ..Kernel::new(shape, board.world) };
            GpuStepper::new(
                gpu,
                Pool::new(gpu, board.world.layout()),
                StepPass::new(kernel, Some(check)),
            )
        };
        Self::load(Self::directory(gpu, board.world), stepper, board).await
    }

    /// An engine for checking `kernel`, which it uses unchecked on a small board.
    pub async fn on_trial(gpu: &Gpu, kernel: Kernel, board: &Board) -> Result<Self> {
        let pool = Pool::spread_over(gpu, board.world.layout(), kernel.banks).await?;
        let stepper = |_| GpuStepper::new(gpu, pool, StepPass::new(kernel, None));
        Self::load(Self::directory(gpu, board.world), stepper, board).await
    }

    /// An empty directory with the adapter's capacity.
    pub fn directory(gpu: &Gpu, world: World) -> Directory {
        Directory::new(
            world.space,
            PoolLayout::of(gpu, world.layout()).most_tiles,
            gpu.summary().to_string(),
            LAG,
        )
    }

    /// The side of the largest square, full of life, that an adapter's limits allow.
    pub fn largest_side(adapter: &wgpu::Adapter) -> u64 {
        let layout =
            PoolLayout::new(&adapter.limits(), &AdapterSummary::of(adapter), Layout::default());
        TILE_SIDE as u64 * u64::from(layout.most_tiles.isqrt())
    }

    /// The number of tiles in the current plan.
    pub fn awake_tiles(&self) -> usize {
        self.directory.jobs().len()
    }

    /// The size of the textures that hold both generations.
    pub fn board_bytes(&self) -> u64 {
        self.stepper.pool.bytes()
    }
}

impl GpuStepper {
    fn new(gpu: &Gpu, pool: Pool, step: StepPass) -> Self {
        let throttle = Throttle::new(FIRST_BUDGET);
        let survey = survey::shader(pool.layout).compute_pipeline(gpu);
        let taps = if let Logic::Convolution(rule) = &*step.kernel.logic() {
            Some(rule.cost() as u32)
        } else {
            None
        };
        Self { pool, step, taps, glue: None, survey, throttle, commands: gpu.commands(), work: 0.0 }
    }

    fn gpu(&self) -> &Gpu {
        &self.commands.gpu
    }

    fn take_commands(&mut self) -> Commands {
        let next = self.gpu().commands();
        std::mem::replace(&mut self.commands, next)
    }

    fn send(&mut self) -> Result<Receipt> {
        let commands = self.take_commands();
        self.throttle.submit(commands, std::mem::take(&mut self.work))
    }

    /// The work of one job in one pass.
    fn job_work(&self, depth: u32) -> f64 {
        f64::from(self.taps.unwrap_or(depth) + VISIT_COST)
    }

    /// How many tiles can be surveyed or counted in a slice.
    fn affordable_visits(&self) -> usize {
        ((self.throttle.budget() / f64::from(VISIT_COST)) as usize).max(16)
    }
}

impl Stepper for GpuStepper {
    type Survey = Vec<PendingReports>;

    async fn reserve(&mut self, slots: Slot, most: Slot) -> Result<()> {
        self.pool.reserve(&mut self.commands, slots, most).await
    }

    fn clear(&mut self, slots: &[Slot]) {
        if !slots.is_empty() {
            self.pool.clear(&mut self.commands, slots);
        }
    }

    fn part(&mut self, equal_planes: EqualPlanes) {
        self.step.kernel.equal_planes = equal_planes;
    }

    async fn write(&mut self, slots: &[Slot], tiles: &[Tile]) -> Result<()> {
        let most = self.pool.most_in_transfer(self.gpu());
        for (slots, tiles) in slots.chunks(most).zip(tiles.chunks(most)) {
            self.throttle.make_room().await?;
            self.pool.write(&mut self.commands, slots, tiles).await?;
            self.send()?;
        }
        Ok(())
    }

    async fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        let mut tiles = Vec::new();
        for slots in slots.chunks(self.pool.most_in_transfer(self.gpu())) {
            let commands = self.take_commands();
            tiles.append(&mut self.pool.read(commands, slots).await?);
        }
        Ok(tiles)
    }

    fn depth_for(&self, generations: u64) -> u32 {
        self.step.depth_for(generations)
    }

    fn adopt(&mut self, jobs: &[Job]) {
        self.step.adopt(&mut self.commands, &self.pool, jobs);
    }

    async fn affordable_jobs(&mut self, depth: u32) -> Result<usize> {
        self.throttle.make_room().await?;
        let jobs = (self.throttle.budget() / self.job_work(depth)) as usize;
        // A convolution has an invocation for each cell, so one tile is enough to share out.
        Ok(jobs.max(1).next_multiple_of(if self.taps.is_some() {
            1
        } else {
            ENOUGH_STRIPS as usize
        }))
    }

    fn glue(&mut self, glue: &Glue) {
        let pass =
            self.glue.get_or_insert_with(|| GluePass::new(&mut self.commands, &self.pool, glue));
        pass.record(&mut self.commands, &self.pool);
    }

    async fn step(&mut self, passes: &Passes<'_>) -> Result<()> {
        self.work +=
            passes.jobs.len() as f64 * self.job_work(passes.depth) * f64::from(passes.count);
        self.step.record(&mut self.commands, &self.pool, passes).await
    }

    fn swap(&mut self) {
        self.pool.swap();
    }

    fn submit(&mut self) -> Result<()> {
        if self.work > 0.0 { self.send().map(drop) } else { Ok(()) }
    }

    async fn survey(&mut self, jobs: &[Job]) -> Result<Self::Survey> {
        let mut slots: Vec<Slot> = jobs.iter().map(Job::slot).collect();
        slots.sort_by_key(|&slot| self.pool.bank_of(slot));
        let most = self.affordable_visits().min(survey::most_jobs(self.gpu()));
        let banks = slots.chunk_by(|&a, &b| self.pool.bank_of(a) == self.pool.bank_of(b));
        let parts: Vec<&[Slot]> = banks.flat_map(|slots| slots.chunks(most)).collect();
        let mut survey = Vec::new();
        for slots in parts {
            // The first part is submitted with the last passes.
            if !survey.is_empty() {
                self.throttle.make_room().await?;
            }
            let readback = survey::record(&mut self.commands, &self.survey, &self.pool, slots);
            self.work += slots.len() as f64 * f64::from(VISIT_COST);
            survey.push(PendingReports { slots: slots.into(), readback, receipt: self.send()? });
        }
        Ok(survey)
    }

    async fn collect(survey: &Self::Survey) -> Result<Vec<(Slot, Report)>> {
        let mut reports = Vec::with_capacity(survey.iter().map(|part| part.slots.len()).sum());
        for part in survey {
            reports.extend(part.collect().await?);
        }
        Ok(reports)
    }

    fn longest_side(&self) -> u32 {
        self.gpu().device.limits().max_texture_dimension_2d.min(Coverage::LONGEST_SIDE)
    }

    /// A view of more tiles than fit in a slice is counted in bands.
    async fn coverage(&mut self, directory: &Directory, bins: BinGrid) -> Result<Coverage> {
        let texture = coverage::texture(self.gpu(), bins);
        let tiles = (directory.grid().keys_under(bins.cells()).size().area() as f64)
            .min(directory.tiles().len() as f64);
        // Bins narrower than a word each load that word.
        let visits_in_a_row =
            tiles * f64::from((32_u32 >> bins.level).max(1)) / f64::from(bins.size.y);
        let mut first = 0;
        while first < bins.size.y {
            self.throttle.make_room().await?;
            let rows = (self.affordable_visits() as f64 / visits_in_a_row) as u32;
            let rows = first..first + rows.clamp(1, bins.size.y - first);
            first = rows.end;
            coverage::record(&mut self.commands, &self.pool, directory, bins, rows, &texture);
            self.send()?;
        }
        let densities = Densities { grid: bins, grain: Grain::Plain, bins: texture };
        Ok(Coverage::Device(self.gpu().clone(), densities))
    }
}
