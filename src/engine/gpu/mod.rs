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

pub use baseline::Baseline;
pub use shape::Shape;

use self::coverage::CoveragePass;
use self::pool::{Layout, Pool};
use self::step::{Passes, StepKernels};
use self::survey::SurveyPass;
use super::tiles::{Directory, TILE_SIDE, Tile};
use super::{Coverage, Engine};
use crate::Result;
use crate::device::{Gpu, Throttle};
use crate::model::{BinGrid, Board, Census, Colour, Pattern, Point, Rect, Space, View};

/// Slices are measured in tiles times generations, and loading and storing a tile costs about as
/// much as this many generations of it.
const PASS_OVERHEAD: u32 = 2;

/// The work in a slice until the adapter has been timed.
const FIRST_BUDGET: f64 = 256.0;

pub struct GpuEngine {
    gpu: Gpu,
    directory: Directory,
    pool: Pool,
    kernels: StepKernels,
    survey: SurveyPass,
    coverage: CoveragePass,
    throttle: Throttle,
    generation: u64,
    /// A pass too large for one slice, under way.
    pass: Option<Pass>,
}

#[derive(Clone, Copy)]
struct Pass {
    depth: u32,
    jobs_done: usize,
}

impl GpuEngine {
    pub fn new(gpu: &Gpu, shape: Shape, board: &Board) -> Result<Self> {
        let (layout, mut directory) = empty_directory(gpu, board.world.space);
        let tiles = directory.admit_pattern(&board.pattern)?;
        let (grid, pool) = (directory.grid(), Pool::new(gpu, layout, directory.slots())?);
        for batch in tiles.chunks(transfer::BATCH) {
            for &(key, slot) in batch {
                let tile = Tile::cut(&board.pattern, grid.corner(key));
                pool.write(slot, &tile);
                directory.rewritten(key, tile.census());
            }
            gpu.finish()?;
        }
        Ok(Self {
            gpu: gpu.clone(),
            directory,
            pool,
            kernels: StepKernels::new(shape, layout, board.world),
            survey: SurveyPass::new(layout),
            coverage: CoveragePass::new(layout),
            throttle: Throttle::new(FIRST_BUDGET),
            generation: board.generation,
            pass: None,
        })
    }

    /// Fails if life all over `cells` would be too much for the adapter, saying that of `what`.
    pub fn check_room(gpu: &Gpu, space: Space, cells: Rect, what: String) -> Result<()> {
        let (_, directory) = empty_directory(gpu, space);
        directory.check_room(directory.grid().keys_under(cells).size().area(), || what)
    }

    /// The side of the largest square, full of life, that these limits allow.
    pub fn largest_side(limits: &wgpu::Limits) -> u64 {
        TILE_SIDE as u64 * u64::from((Layout::new(limits).slots() - 1).isqrt())
    }

    /// The size of the textures that hold both generations.
    pub fn board_bytes(&self) -> u64 {
        self.pool.bytes()
    }

    /// Brings the directory's reports up to date. This waits for the GPU, if there is anything new.
    fn survey(&mut self) -> Result<()> {
        let reports = self.survey.run(&self.gpu, &self.pool, self.directory.unsurveyed())?;
        self.directory.record(reports);
        Ok(())
    }

    /// Makes sure that the tiles are ready for a pass of `depth` generations.
    fn plan(&mut self, depth: u32) -> Result<()> {
        if self.directory.passes_planned(depth) == 0 {
            self.survey()?;
            for slot in self.directory.make_plan(depth)? {
                self.pool.clear(slot);
            }
        }
        self.pool.reserve(self.directory.slots(), self.directory.most_slots())
    }

    /// Submits a slice: several whole passes, or the next part of one.
    fn submit_slice(&mut self, pass: Pass, most_passes: u32) -> Result<()> {
        let Pass { depth, jobs_done } = pass;
        let job_cost = f64::from(depth + PASS_OVERHEAD);
        let affordable = (self.throttle.next_budget(&self.gpu)? / job_cost) as usize;
        self.directory.pass_begun();

        let all = self.directory.jobs();
        let jobs = &all[jobs_done..];
        let jobs = &jobs[..self.kernels.slice_length(&self.gpu, affordable, jobs.len())];
        let passes = if jobs.len() < all.len() {
            1
        } else {
            (affordable / all.len()).clamp(1, most_passes as usize) as u32
        };
        let mut encoder = self.gpu.encoder();
        let slice = Passes { jobs, planned: all.len(), depth, count: passes };
        self.kernels.record(&self.gpu, &mut encoder, &self.pool, &slice);
        self.throttle.submit(
            &self.gpu,
            encoder,
            job_cost * jobs.len() as f64 * f64::from(passes),
        )?;

        let jobs_done = jobs_done + jobs.len();
        self.pass = (jobs_done < all.len()).then_some(Pass { depth, jobs_done });
        if self.pass.is_none() {
            self.pool.swap(passes);
            self.directory.passed(depth, passes);
            self.generation += u64::from(depth * passes);
        }
        Ok(())
    }
}

fn empty_directory(gpu: &Gpu, space: Space) -> (Layout, Directory) {
    let layout = Layout::new(&gpu.device.limits());
    (layout, Directory::new(space, layout.slots() - 1, gpu.summary().to_string()))
}

impl Engine for GpuEngine {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn advance(&mut self, goal: u64) -> Result<()> {
        let remaining = goal - self.generation;
        if let Some(pass) = self.pass.take() {
            if u64::from(pass.depth) <= remaining {
                return self.submit_slice(pass, 1);
            }
            self.directory.pass_abandoned();
        }
        let depth = self.kernels.depth_for(remaining);
        self.plan(depth)?;
        let wanted = remaining / u64::from(depth);
        if self.directory.jobs().is_empty() {
            self.generation += wanted * u64::from(depth);
            return Ok(());
        }
        let passes = wanted.min(self.directory.passes_planned(depth).into()) as u32;
        self.submit_slice(Pass { depth, jobs_done: 0 }, passes)
    }

    fn set(&mut self, cell: Point, colour: Colour) -> Result<()> {
        self.survey()?;
        self.pass = None;
        let grid = self.directory.grid();
        let (key, mut tile) = (grid.key_of(cell), Tile::EMPTY);
        let slot = match self.directory.slot(key) {
            Some(slot) => slot,
            None => {
                let slot = self.directory.admit_one(key)?;
                self.pool.reserve(self.directory.slots(), self.directory.most_slots())?;
                self.pool.clear(slot);
                slot
            }
        };
        self.pool.read(&[(key, slot)], |_, found| tile = found)?;
        tile.set(cell - grid.corner(key), colour);
        self.pool.write(slot, &tile);
        self.directory.rewritten(key, tile.census());
        Ok(())
    }

    fn census(&mut self) -> Result<Census> {
        self.survey()?;
        Ok(self.directory.census())
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.survey()?;
        let grid = self.directory.grid();
        let mut pattern = Pattern::anchored(grid.anchor());
        self.pool.read(&self.directory.live_tiles(), |key, tile| {
            tile.add_to(&mut pattern, grid.corner(key))
        })?;
        Ok(pattern)
    }

    fn coverage(&mut self, view: &View) -> Result<Coverage> {
        let longest_side =
            self.gpu.device.limits().max_texture_dimension_2d.min(Coverage::LONGEST_SIDE);
        let bins = BinGrid::under(
            view,
            self.directory.grid().anchor(),
            self.directory.extent(),
            longest_side,
        );
        if 1 << bins.level >= TILE_SIDE {
            self.survey()?;
            return Ok(Coverage::Host(self.directory.densities(bins)));
        }
        self.coverage.run(&self.gpu, &self.pool, &self.directory, bins)
    }
}
