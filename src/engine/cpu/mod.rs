//! The CPU engine: bit-parallel, in the widest vectors that the processor has, on all cores.
//! Only what is awake is stepped: a busy tile in a window that stays in the first-level cache, and
//! the few patches of a quiet one on a tape.

mod band;
mod buffers;
mod change_list;
mod compact;
mod convolution;
mod count;
mod cycle;
mod excitable;
mod generation;
mod pass;
mod patches;
mod plane_group;
mod sides;
mod soup_grid;
mod sums;
mod tape;
mod whole_board;
mod window;
mod words;

use std::ops::Add;

use fearless_simd::Level;
use rayon::prelude::*;

use self::count::Planes;
use self::generation::Kernel;
use self::plane_group::{Effort, PlaneGroup, WORTH_SHARING};
pub use self::soup_grid::SoupGrid;
use self::whole_board::WholeBoard;
use super::Coverage;
use super::program::Code;
use super::thread_count::ThreadCount;
use super::tiles::{
    Directory, EqualPlanes, Glue, Job, MARGIN, Panel, Passes, Report, Slot, Stepper, Tile,
    TileEngine, deepest_pass, panel_level,
};
use crate::fault::Result;
use crate::host;
use crate::model::{BinGrid, Block, Board, ColourLaw, Layout, Pattern, Rect, World};

/// Two generations of this many tiles in colour take 6 GiB.
const MOST_TILES: u32 = 1 << 17;

/// The [`Effort`] that one core makes in a few milliseconds.
const SLICE: u64 = 1 << 22;

/// The most [`Effort`] that a generation of a tile can take.
const TILE_EFFORT: u64 = 1024;

/// A pass of this much [`Effort`] is worth sharing on any processor, however slowly its cores exchange tiles.
const LONG_PASS: u64 = 32 * WORTH_SHARING;

/// Fewer tiles than this are read or counted sooner than other threads can be woken.
const FEW_TILES: usize = 32;

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Vectors {
    pub name: &'static str,
    pub(super) level: Level,
}

impl Vectors {
    /// The instruction sets that can be used, the widest first. Plain Rust is compiled only for tests, and for
    /// processors that may have no vectors.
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
            #[cfg(target_feature = "simd128")]
            ("SIMD", best.as_wasm_simd128().map(Level::WasmSimd128)),
            #[cfg(test)]
            ("portable", Some(Level::fallback())),
            #[cfg(not(any(test, target_arch = "x86_64")))]
            ("portable", Some(Level::baseline())),
        ];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    pub fn best() -> Self {
        Self::available()[0]
    }
}

/// Both generations may take a third of the memory, since boards are copied, and replaced by others.
pub fn most_tiles(layout: Layout) -> u32 {
    (host::memory() / 3 / (2 * Tile::bytes(layout) as u64)).min(MOST_TILES.into()) as u32
}

pub type CpuEngine = TileEngine<CpuStepper>;

/// What a [`Kernel`] borrows, for any generation.
struct CompiledRule {
    level: Level,
    code: Code,
    weight: u64,
    has_union: bool,
}

impl CompiledRule {
    fn kernel(&self, generation: u64) -> Kernel<'_> {
        let Self { level, ref code, weight, has_union } = *self;
        Kernel { level, code, generation, weight, has_union }
    }
}

pub struct CpuStepper {
    world: World,
    rule: CompiledRule,
    equal_planes: EqualPlanes,
    groups: Vec<PlaneGroup>,
    slots: Slot,
    /// Deep passes load and store less, but wake more, and are too deep for a tape. They are for
    /// boards on which nearly all of the work is in busy tiles.
    goes_deep: bool,
    /// The effort since the previous survey, or `None` if everything has been woken since then.
    effort: Option<Effort>,
    /// The mean effort for one generation of one job, in the last slice.
    job_effort: u64,
    /// The effort for one generation of the whole board, in the last pass that skipped what was quiet. It is halved if
    /// that pass was shared among cores.
    generation_effort: u64,
    whole_board: WholeBoard,
    /// For passes that are shared, but are under [`LONG_PASS`].
    threads: ThreadCount,
}

impl CpuEngine {
    pub async fn new(vectors: Vectors, board: &Board) -> Result<Self> {
        let two_copies = 2 * board.pattern.blocks().len() * size_of::<Block>();
        host::check_memory(two_copies as u128, "the board")?;
        let stepper = |equal: EqualPlanes| CpuStepper::new(vectors.level, board.world, 0, equal);
        Self::load(Self::directory(board.world), stepper, board).await
    }

    /// An empty directory with the engine's capacity.
    pub fn directory(world: World) -> Directory {
        let name = if host::IS_PAGE { "this browser tab" } else { "the cpu engine" };
        Directory::new(world.space, most_tiles(world.layout()), name.into(), 0)
    }
}

impl CpuStepper {
    fn new(level: Level, world: World, slots: Slot, equal_planes: EqualPlanes) -> Self {
        let mut groups: Vec<PlaneGroup> = match equal_planes.law() {
            ColourLaw::Superposition => {
                equal_planes.sources().map(|plane| PlaneGroup::new(vec![plane as usize])).collect()
            }
            ColourLaw::Majority => {
                vec![PlaneGroup::new((0..world.layout().bit_planes()).collect())]
            }
        };
        groups.iter_mut().for_each(|group| group.reserve(slots as usize));
        let logic = world.rule.logic(equal_planes.law());
        Self {
            world,
            rule: CompiledRule {
                level,
                code: Code::of(&logic),
                weight: logic.weight().into(),
                has_union: world.layout().has_colours()
                    && equal_planes.law() == ColourLaw::Majority,
            },
            equal_planes,
            groups,
            slots,
            goes_deep: true,
            effort: None,
            job_effort: TILE_EFFORT,
            generation_effort: 0,
            whole_board: WholeBoard::new(&logic),
            threads: ThreadCount::up_to(rayon::current_num_threads()),
        }
    }

    fn planes(&self, slot: Slot) -> Planes<'_> {
        let mut stepped = Planes::default();
        for group in &self.groups {
            for (&plane, words) in group.planes.iter().zip(group.cells(slot).unwrap_or_default()) {
                stepped[plane] = Some(words);
            }
        }
        self.equal_planes.filled(stepped)
    }

    fn tile(&self, slot: Slot) -> Tile {
        let mut tile = Tile::EMPTY;
        for (plane, words) in self.planes(slot).into_iter().enumerate() {
            words.inspect(|words| words.add_to(&mut tile, plane));
        }
        tile
    }

    /// The work of the last pass, or of its last part.
    pub fn last_effort(&self) -> u64 {
        self.groups.iter().map(|group| group.effort.all).sum()
    }

    /// A change of depth wakes everything, so the thresholds have hysteresis. The pass after a change steps everything,
    /// and so is not counted.
    fn choose_depth(&mut self) {
        if let Some(Effort { all, dense }) = self.effort.replace(Effort::default()) {
            self.goes_deep = 10 * dense > all * if self.goes_deep { 7 } else { 9 };
        }
    }
}

impl Stepper for CpuStepper {
    type Survey = Vec<(Slot, Report)>;

    async fn reserve(&mut self, slots: Slot, _most: Slot) -> Result<()> {
        self.slots = self.slots.max(slots);
        self.groups.iter_mut().for_each(|group| group.reserve(slots as usize));
        Ok(())
    }

    fn clear(&mut self, slots: &[Slot]) {
        for group in &mut self.groups {
            slots.iter().for_each(|&slot| group.clear(slot));
        }
    }

    fn part(&mut self, equal_planes: EqualPlanes) {
        let mut parted = Self::new(self.rule.level, self.world, self.slots, equal_planes);
        for slot in (0..self.slots).filter(|&slot| self.planes(slot).iter().any(Option::is_some)) {
            let tile = [self.tile(slot)];
            parted.groups.iter_mut().for_each(|group| group.write(&[slot], &tile));
        }
        *self = parted;
    }

    async fn write(&mut self, slots: &[Slot], tiles: &[Tile]) -> Result<()> {
        self.groups.iter_mut().for_each(|group| group.write(slots, tiles));
        Ok(())
    }

    async fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        Ok(slots.par_iter().with_min_len(FEW_TILES).map(|&slot| self.tile(slot)).collect())
    }

    fn depth_for(&self, generations: u64) -> u32 {
        let depth = if self.goes_deep { MARGIN } else { tape::DEEPEST };
        generations.min(deepest_pass(self.world).min(depth).into()) as u32
    }

    fn wake(&mut self, jobs: &[Job]) {
        self.groups.iter_mut().for_each(|group| group.wake(self.rule.level, jobs));
        self.effort = None;
        self.job_effort = TILE_EFFORT;
    }

    async fn affordable_jobs(&mut self, depth: u32) -> Result<usize> {
        let each = self.job_effort.max(TILE_EFFORT / 16) * u64::from(depth + 2) * self.rule.weight;
        let in_a_panel = if let Code::Convolution(rule) = &self.rule.code {
            1 << (2 * panel_level(rule))
        } else {
            1
        };
        Ok((SLICE / each).max(in_a_panel) as usize * rayon::current_num_threads())
    }

    fn glue(&mut self, glue: &Glue) {
        self.groups.iter_mut().for_each(|group| group.glue(glue));
    }

    async fn step(&mut self, passes: &Passes<'_>) -> Result<()> {
        let Passes { directory, jobs, depth, count, generation, .. } = *passes;
        let kernel = self.rule.kernel(generation);
        let convolution = match &self.rule.code {
            Code::Convolution(rule) => Some((rule, Panel::all(directory, jobs, rule.margin()))),
            _ => None,
        };
        let travel = depth * self.world.rule.reach();
        let space = self.world.space;
        let pass_effort = self.last_effort() * self.rule.weight;
        let is_short = convolution.is_none() && (WORTH_SHARING..LONG_PASS).contains(&pass_effort);
        let threads = if is_short { self.threads.get() } else { rayon::current_num_threads() };
        let began = host::Instant::now();
        let run = |group: &mut PlaneGroup| {
            let mut effort = Effort::default();
            for pass in 1..=count {
                let kernel = kernel.after((pass - 1) * depth);
                match &convolution {
                    Some((rule, panels)) => group.convolve(kernel, rule, panels, travel),
                    None => group.pass(kernel, space, jobs, travel, threads),
                }
                effort = effort + group.effort;
                // The caller makes the last swap if `count` is odd.
                if pass < count || count % 2 == 0 {
                    group.swap();
                }
            }
            effort
        };
        let is_shared = pass_effort >= WORTH_SHARING && threads > 1;
        let effort = match pass_effort * u64::from(count) < WORTH_SHARING {
            true => self.groups.iter_mut().map(run).fold(Effort::default(), Effort::add),
            // Running inside the pool keeps its threads from sleeping between passes.
            false => rayon::scope(|_| {
                self.groups.par_iter_mut().map(run).reduce(Effort::default, Effort::add)
            }),
        };
        if is_short {
            self.threads.record(effort.all as f64, began.elapsed().as_secs_f64());
        }
        self.job_effort = effort.all / (jobs.len() as u64 * u64::from(count * (travel + 2)));
        self.effort = self.effort.map(|before| before + effort);
        if self.groups.iter().all(|group| group.passes > 0) {
            let cores = if is_shared && jobs.len() > 1 { 2 } else { 1 };
            self.generation_effort =
                self.last_effort() * self.rule.weight / u64::from(cores * (travel + 2));
        }
        self.whole_board.note_passes((count * depth).into());
        Ok(())
    }

    fn wants_whole_board(&mut self, directory: &Directory) -> bool {
        self.choose_method(directory)
    }

    fn step_whole_board(&mut self, cells: &Pattern, generation: u64, most: u64) -> (Pattern, u64) {
        self.step_by_method(cells, generation, most)
    }

    fn step_kept_board(&mut self, most: u64) -> Option<(Pattern, u64)> {
        self.whole_board.step_list(most)
    }

    fn forget_board(&mut self) {
        self.whole_board.forget_list();
    }

    fn swap(&mut self) {
        self.groups.iter_mut().for_each(PlaneGroup::swap);
    }

    async fn survey(&mut self, jobs: &[Job]) -> Result<Self::Survey> {
        let report = |job: &Job| {
            let changes = self.groups.iter().filter_map(|group| group.changes(job.slot()).bounds());
            let census = count::census(self.rule.level, self.planes(job.slot()));
            (job.slot(), Report { census, change: changes.reduce(Rect::union) })
        };
        let reports: Self::Survey = jobs.par_iter().with_min_len(FEW_TILES).map(report).collect();
        for &(slot, report) in &reports {
            let counts = report.census.population.drawn(self.world.layout());
            for group in &mut self.groups {
                if group.planes.iter().take(3).all(|&plane| counts[plane] == 0) {
                    group.free(slot);
                }
            }
        }
        if !jobs.is_empty() {
            self.choose_depth();
        }
        Ok(reports)
    }

    async fn collect(survey: &Self::Survey) -> Result<Vec<(Slot, Report)>> {
        Ok(survey.clone())
    }

    fn longest_side(&self) -> u32 {
        Coverage::LONGEST_SIDE
    }

    async fn coverage(&mut self, directory: &Directory, bins: BinGrid) -> Result<Coverage> {
        let tile = |slot: Slot| self.planes(slot);
        Ok(Coverage::Host(count::densities(
            self.rule.level,
            self.world.layout(),
            &directory.map(bins),
            bins,
            tile,
        )))
    }
}
