//! The CPU engine: bit-parallel, in the widest vectors that the processor has, on all cores.
//! Each tile is stepped up to 16 generations in a window that stays in the first-level cache.

mod count;
mod kernel;
mod sides;
mod window;
mod words;

use fearless_simd::Level;
use rayon::prelude::*;

use self::words::Words;
use super::Coverage;
use super::tiles::{Directory, Grid, Job, Passes, Report, Slot, Stepper, Tile, TileEngine};
use crate::Result;
use crate::model::{BinGrid, Board, Space, World};

/// Two copies of this many take 6 GiB.
const MOST_TILES: u32 = 1 << 17;

/// Tiles times generations that one core steps in a few milliseconds.
const SLICE: usize = 4096;

/// Fewer jobs than this are done sooner than other threads can be woken.
const WORTH_SHARING: usize = 8;

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Vectors {
    pub name: &'static str,
    level: Level,
}

impl Vectors {
    /// The widest first. The last is plain Rust.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let levels = [
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("AVX-512", best.as_avx512().map(Level::Avx512)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("AVX2", best.as_avx2().map(Level::Avx2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("SSE4.2", best.as_sse4_2().map(Level::Sse4_2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("SSE2", best.as_sse2().map(Level::Sse2)),
            #[cfg(target_arch = "aarch64")]
            ("NEON", best.as_neon().map(Level::Neon)),
            ("portable", Some(Level::fallback())),
        ];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    pub fn best() -> Self {
        Self::available()[0]
    }
}

pub type CpuEngine = TileEngine<CpuStepper>;

/// One copy of every slot. An empty tile takes no memory.
type Tiles = Vec<Option<Box<Words>>>;

pub struct CpuStepper {
    level: Level,
    world: World,
    current: Tiles,
    older: Tiles,
}

impl CpuEngine {
    pub fn new(vectors: Vectors, board: &Board) -> Result<Self> {
        let stepper = |slots: Slot| {
            let empty = vec![None; slots as usize];
            Ok(CpuStepper {
                level: vectors.level,
                world: board.world,
                current: empty.clone(),
                older: empty,
            })
        };
        Self::load(Self::directory(board.world.space), stepper, board)
    }

    /// An empty directory with the engine's capacity.
    pub fn directory(space: Space) -> Directory {
        Directory::new(space, MOST_TILES, "the cpu engine".into())
    }
}

impl CpuStepper {
    fn pass(&mut self, jobs: &[Job], depth: u32) {
        let mut outputs: Tiles =
            jobs.iter().map(|job| self.older[job.slot() as usize].take()).collect();
        let step = |(job, output): (&Job, &mut Option<Box<Words>>)| {
            let around = job.around.map(|slot| self.current[slot as usize].as_deref());
            kernel::step_tile(self.level, self.world, job, &around, depth, output);
        };
        if jobs.len() < WORTH_SHARING {
            jobs.iter().zip(&mut outputs).for_each(step);
        } else {
            jobs.par_iter().zip(&mut outputs).with_max_len(4).for_each(step);
        }
        for (job, output) in jobs.iter().zip(outputs) {
            self.older[job.slot() as usize] = output;
        }
    }
}

impl Stepper for CpuStepper {
    fn reserve(&mut self, slots: Slot, _most: Slot) -> Result<()> {
        for copy in [&mut self.current, &mut self.older] {
            copy.resize(copy.len().max(slots as usize), None);
        }
        Ok(())
    }

    fn clear(&mut self, slot: Slot) {
        (self.current[slot as usize], self.older[slot as usize]) = (None, None);
    }

    fn write(&mut self, slots: &[Slot], tiles: &[Tile]) -> Result<()> {
        let packed: Vec<Box<Words>> = tiles.par_iter().map(Words::from_tile).collect();
        for (&slot, words) in slots.iter().zip(packed) {
            self.current[slot as usize] = Some(words);
        }
        Ok(())
    }

    fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        let unpack = |&slot: &Slot| {
            self.current[slot as usize].as_deref().map_or(Tile::EMPTY, Words::to_tile)
        };
        Ok(slots.par_iter().with_min_len(WORTH_SHARING).map(unpack).collect())
    }

    fn depth_for(&self, generations: u64) -> u32 {
        generations.min(Grid::new(self.world.space).deepest_pass().into()) as u32
    }

    fn affordable_jobs(&mut self, depth: u32) -> Result<usize> {
        Ok(SLICE * rayon::current_num_threads() / (depth as usize + 2))
    }

    fn step(&mut self, passes: &Passes<'_>) -> Result<()> {
        let mut run = || {
            for _ in 0..passes.count {
                self.pass(passes.jobs, passes.depth);
                self.swap();
            }
        };
        // From inside the pool, its threads are not put to sleep between passes.
        if passes.jobs.len() < WORTH_SHARING {
            run()
        } else {
            rayon::scope(|_| run())
        }
        if passes.count % 2 == 1 {
            self.swap();
        }
        Ok(())
    }

    fn swap(&mut self) {
        std::mem::swap(&mut self.current, &mut self.older);
    }

    fn survey(&mut self, jobs: &[Job]) -> Result<Vec<Report>> {
        let report = |job: &Job| {
            let [current, older] =
                [&self.current, &self.older].map(|copy| copy[job.slot() as usize].as_deref());
            count::report(self.level, current, older)
        };
        Ok(jobs.par_iter().with_min_len(WORTH_SHARING).map(report).collect())
    }

    fn longest_side(&self) -> u32 {
        Coverage::LONGEST_SIDE
    }

    fn coverage(&mut self, directory: &Directory, bins: BinGrid) -> Result<Coverage> {
        let tile = |slot: Slot| self.current.get(slot as usize)?.as_deref();
        Ok(Coverage::Host(count::densities(self.level, &directory.map(bins), bins, tile)))
    }
}
