//! The GPU engine: tiles in a packed texture, all three planes stepped by one dispatch.

mod baseline;
mod coverage;
mod pool;
mod shape;
mod step;
mod survey;
#[cfg(test)]
mod tests;
mod transfer;
pub mod tuning;

pub use baseline::Baseline;
pub use shape::Shape;
#[cfg(test)]
pub use transfer::UPLOADED;

use self::coverage::CoveragePass;
use self::pool::{Layout, Pool};
use self::step::StepKernels;
use self::survey::SurveyPass;
use super::Coverage;
use super::tiles::{
    Directory, Job, Passes, Report, Slot, Stepper, TILE_SIDE, Tile, TileEngine, Twins,
};
use crate::Result;
use crate::device::{Gpu, Throttle};
use crate::model::{BinGrid, Board, Space};

/// Work is measured in tiles times generations. Loading and storing a tile, surveying it or
/// counting its coverage costs about as much as this many generations of it.
const VISIT_COST: u32 = 3;

/// The work in a slice until the adapter has been timed.
const FIRST_BUDGET: f64 = 256.0;

pub type GpuEngine = TileEngine<GpuStepper>;

pub struct GpuStepper {
    gpu: Gpu,
    pool: Pool,
    kernels: StepKernels,
    survey: SurveyPass,
    coverage: CoveragePass,
    throttle: Throttle,
}

impl GpuEngine {
    pub fn new(gpu: &Gpu, shape: Shape, board: &Board) -> Result<Self> {
        let layout = Layout::new(&gpu.device.limits());
        let stepper = |slots: Slot, twins: Twins| {
            Ok(GpuStepper {
                gpu: gpu.clone(),
                pool: Pool::new(gpu, layout, slots)?,
                kernels: StepKernels::new(shape, layout, board.world, twins),
                survey: SurveyPass::new(layout),
                coverage: CoveragePass::new(layout),
                throttle: Throttle::new(FIRST_BUDGET),
            })
        };
        Self::load(Self::directory(gpu, board.world.space), stepper, board)
    }

    /// An empty directory with the adapter's capacity.
    pub fn directory(gpu: &Gpu, space: Space) -> Directory {
        Directory::new(
            space,
            Layout::new(&gpu.device.limits()).slots() - 1,
            gpu.summary().to_string(),
        )
    }

    /// The side of the largest square, full of life, that these limits allow.
    pub fn largest_side(limits: &wgpu::Limits) -> u64 {
        TILE_SIDE as u64 * u64::from((Layout::new(limits).slots() - 1).isqrt())
    }

    /// The size of the textures that hold both generations.
    pub fn board_bytes(&self) -> u64 {
        self.stepper.pool.bytes()
    }
}

impl GpuStepper {
    /// Waits for room, and says how many tiles can be surveyed or counted in a slice.
    fn affordable_visits(&mut self) -> Result<usize> {
        Ok(((self.throttle.next_budget(&self.gpu)? / f64::from(VISIT_COST)) as usize).max(16))
    }
}

impl Stepper for GpuStepper {
    fn reserve(&mut self, slots: Slot, most: Slot) -> Result<()> {
        self.pool.reserve(slots, most)
    }

    fn clear(&mut self, slot: Slot) {
        self.pool.clear(slot);
    }

    fn part(&mut self, twins: Twins) {
        self.kernels.part(twins);
    }

    fn write(&mut self, slots: &[Slot], tiles: &[Tile]) -> Result<()> {
        slots.iter().zip(tiles).for_each(|(&slot, tile)| self.pool.write(slot, tile));
        // wgpu holds staged bytes until they have been copied.
        self.gpu.finish()
    }

    fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        self.pool.read(slots)
    }

    fn depth_for(&self, generations: u64) -> u32 {
        self.kernels.depth_for(generations)
    }

    fn affordable_jobs(&mut self, depth: u32) -> Result<usize> {
        let jobs = self.throttle.next_budget(&self.gpu)? / f64::from(depth + VISIT_COST);
        Ok(step::dispatchable_jobs(&self.gpu, jobs as usize))
    }

    fn step(&mut self, passes: &Passes<'_>) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        self.kernels.record(&self.gpu, &mut encoder, &self.pool, passes);
        let work = passes.jobs.len() as f64 * f64::from((passes.depth + VISIT_COST) * passes.count);
        self.throttle.submit(&self.gpu, encoder, work)
    }

    fn swap(&mut self) {
        self.pool.swap();
    }

    fn survey(&mut self, jobs: &[Job]) -> Result<Vec<Report>> {
        let mut reports = Vec::with_capacity(jobs.len());
        while reports.len() < jobs.len() {
            let most = self.affordable_visits()?.min(survey::most_jobs(&self.gpu));
            let batch = &jobs[reports.len()..jobs.len().min(reports.len() + most)];
            reports.extend(self.survey.run(&self.gpu, &self.pool, batch)?);
        }
        Ok(reports)
    }

    fn longest_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d.min(Coverage::LONGEST_SIDE)
    }

    /// A view of more tiles than fit in a slice is counted in bands.
    fn coverage(&mut self, directory: &Directory, bins: BinGrid) -> Result<Coverage> {
        let texture = coverage::texture(&self.gpu, bins);
        let tiles = (directory.grid().keys_under(bins.cells()).size().area() as f64)
            .min(directory.tiles().len() as f64);
        // Bins narrower than a word each load that word.
        let visits_in_a_row =
            tiles * f64::from((32_u32 >> bins.level).max(1)) / f64::from(bins.size.y);
        let mut first_row = 0;
        while first_row < bins.size.y {
            let rows = ((self.affordable_visits()? as f64 / visits_in_a_row) as u32)
                .clamp(1, bins.size.y - first_row);
            let encoder = self.coverage.record(
                &self.gpu,
                &self.pool,
                directory,
                bins,
                first_row..first_row + rows,
                &texture,
            );
            self.throttle.submit_untimed(&self.gpu, encoder)?;
            first_row += rows;
        }
        Ok(Coverage::Device { gpu: self.gpu.clone(), grid: bins, texture })
    }
}
