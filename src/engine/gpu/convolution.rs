//! One generation of a [`Convolution`], for a batch of [panels](Panel) at a time, in the four passes of `shaders/wide`.
//!
//! ```text
//! pool ── load ──► tables ── integrate, once a step ──► tables ── sum ──► sums ── store ──► pool
//! ```
//!
//! All but the last are made once for each plane that differs. The rule is in buffers, so the shaders depend on it only
//! by its number of states.

use std::sync::Arc;

use glam::{IVec2, UVec2};
use wgpu::{BindingResource, ComputePipeline};

use super::Kernel;
use super::layout::{PoolLayout, TILE_ROWS, TILE_WORDS};
use super::pool::{Age, Pool};
use crate::device::{Commands, Constants, Gpu, Shader, StorageBuffer, wgsl};
use crate::engine::tiles::{Panel, Passes, Piece};
use crate::fault::{Fault, Result};
use crate::model::logic::{Convolution, Tap};
use crate::words;

const WORKGROUP: u32 = 64;
const TILE_CELLS: u32 = TILE_ROWS * TILE_ROWS;

/// The most entries in the tables of a batch, unless it is one panel, and the most tiles. Every adapter can bind 128 MiB.
const MOST_ENTRIES: u32 = 1 << 24;
const MOST_TILES: usize = 128;

/// Mirrors `Batch` in `wide/batch.wgsl`.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Batch {
    pub size: UVec2,
    pub panels: u32,
    pub tiles: u32,
    pub plane: u32,
    pub stride: u32,
    pub segment: u32,
    pub bank: u32,
    pub tap_ends: [u32; 4],
    pub run_ends: [u32; 4],
}

/// Mirrors `Target` in `wide/batch.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Target {
    pub first: IVec2,
    pub end: IVec2,
    pub corner: i32,
    pub parity: u32,
    pub slot: u32,
    pub padding: u32,
}

pub struct ConvolutionPass {
    rule: Arc<Convolution>,
    state_weights: StorageBuffer,
    taps: StorageBuffer,
    runs: StorageBuffer,
    /// The number of banks that the pool had, and the pipelines that load, integrate and sum.
    pipelines: Option<(usize, [ComputePipeline; 3])>,
    /// The tables and the sums. They are replaced when a batch needs more.
    scratch: [Option<wgpu::Buffer>; 2],
}

fn constants(kernel: Kernel, layout: PoolLayout, first_bank: usize) -> Constants {
    let cells = kernel.world.layout();
    let constants = layout.with_load_word(kernel.banks, first_bank).with("WORKGROUP", WORKGROUP);
    constants.with("HAS_COLOURS", cells.has_colours()).with("STATES", cells.states())
}

const COMMON: &str =
    wgsl!("common/pool", "common/four_planes", "common/states", "common/bits", "wide/batch");

/// The shaders that load, integrate and sum.
pub fn shaders(kernel: Kernel, layout: PoolLayout) -> [Shader; 3] {
    let plain = || Constants::default().with("WORKGROUP", WORKGROUP);
    [
        Shader::new("load weights", constants(kernel, layout, 4), &[COMMON, wgsl!("wide/load")])
            .unrolled(),
        Shader::new("integrate", plain(), &[wgsl!("wide/batch", "wide/integrate")]),
        Shader::new("sum taps", plain(), &[wgsl!("wide/batch", "wide/sum")]),
    ]
}

pub fn store_shader(kernel: Kernel, layout: PoolLayout) -> Shader {
    let constants = constants(kernel, layout, 5).with_vector("SOURCES", kernel.sources());
    Shader::new("step", constants, &[COMMON, wgsl!("wide/store")]).unrolled()
}

impl ConvolutionPass {
    pub fn new(commands: &mut Commands, rule: &Arc<Convolution>) -> Self {
        // A buffer cannot be empty, so each list gets one more item.
        let taps: Vec<Tap> =
            rule.taps.iter().flatten().copied().chain([Tap { x: 0, y: 0, weight: 0 }]).collect();
        let runs = rule.lives.iter().flatten().flatten().map(|run| [*run.start(), *run.end()]);
        let runs: Vec<[i32; 2]> = runs.chain([[0; 2]]).collect();
        let state_weights: Vec<u32> =
            rule.state_weights.iter().map(|&weight| weight.into()).collect();
        Self {
            rule: Arc::clone(rule),
            state_weights: commands.persistent_table(&state_weights),
            taps: commands.persistent_table(&taps),
            runs: commands.persistent_table(&runs),
            pipelines: None,
            scratch: [None, None],
        }
    }

    /// Records the passes, starting from the pool's current copy. `store` is the kernel's own pipeline.
    pub async fn record(
        &mut self,
        commands: &mut Commands,
        pool: &Pool,
        (kernel, store): (Kernel, &ComputePipeline),
        passes: &Passes<'_>,
    ) -> Result<()> {
        let gpu = commands.gpu.clone();
        let compile = || shaders(kernel, pool.layout).map(|shader| shader.compute_pipeline(&gpu));
        let known = self.pipelines.take().filter(|(banks, _)| *banks == pool.banks());
        let (_, pipelines) =
            self.pipelines.insert(known.unwrap_or_else(|| (pool.banks(), compile()))).clone();

        let panels = Panel::all(passes.directory, passes.jobs, self.rule.margin());
        let size = panels.iter().fold(UVec2::ONE, |size, panel| size.max(panel.size));
        let most_jobs = panels.iter().map(|panel| panel.jobs.len()).max().unwrap_or(1);
        let in_batch = ((MOST_ENTRIES / size.element_product()) as usize)
            .min(MOST_TILES / most_jobs)
            .clamp(1, panels.len());
        let planes: Vec<u32> = match pool.cells.has_colours() {
            true => kernel.equal_planes.sources().map(|plane| plane as u32).collect(),
            false => vec![0],
        };
        let sums =
            (in_batch * most_jobs) as u32 * TILE_CELLS * planes.last().map_or(1, |last| last + 1);
        let tables = self.scratch(&gpu, 0, in_batch as u32 * size.element_product()).await?;
        let sums = self.scratch(&gpu, 1, sums).await?;

        for pass in 0..passes.count {
            let ages =
                if pass % 2 == 0 { [Age::Current, Age::Older] } else { [Age::Older, Age::Current] };
            let generation = passes.generation.wrapping_add(pass.into());
            for panels in panels.chunks(in_batch) {
                let recorder = Recorder::new(self, commands, pool, panels, size, generation);
                for &plane in &planes {
                    recorder.sum_plane(commands, &pipelines, plane, ages[0], [&tables, &sums]);
                }
                recorder.store(commands, store, ages, &sums);
            }
        }
        Ok(())
    }

    /// A buffer of at least so many words.
    async fn scratch(&mut self, gpu: &Gpu, index: usize, words: u32) -> Result<wgpu::Buffer> {
        let bytes = 4 * u64::from(words);
        if let Some(kept) = self.scratch[index].as_ref().filter(|kept| kept.size() >= bytes) {
            return Ok(kept.clone());
        }
        let create = || gpu.buffer("prefix sums", bytes, wgpu::BufferUsages::STORAGE);
        let fits = bytes <= gpu.device.limits().max_storage_buffer_binding_size;
        let made = if fits { gpu.try_allocate(create).await? } else { None };
        let refusal = || {
            let (memory, adapter) = (words::memory(bytes.into()), gpu.summary());
            Fault::full(format!(
                "the rule's sums need {memory}, which is more than {adapter} has free"
            ))
        };
        Ok(self.scratch[index].insert(made.ok_or_else(refusal)?).clone())
    }
}

/// One batch of panels, uploaded for one generation.
struct Recorder<'a> {
    pass: &'a ConvolutionPass,
    pool: &'a Pool,
    batch: Batch,
    places: StorageBuffer,
    targets: StorageBuffer,
}

impl<'a> Recorder<'a> {
    /// Every table is `size`, which may be more than its panel needs.
    fn new(
        pass: &'a ConvolutionPass,
        commands: &mut Commands,
        pool: &'a Pool,
        panels: &[Panel<'_>],
        size: UVec2,
        generation: u64,
    ) -> Self {
        let mut lines = Vec::new();
        let mut slots = Vec::new();
        let mut targets = Vec::new();
        let first_slot = panels.len() * size.element_sum() as usize;
        for (index, panel) in (0..).zip(panels) {
            lines.extend(places(&panel.columns, 0, 1, size.x));
            lines.extend(places(
                &panel.rows,
                first_slot + slots.len(),
                panel.columns.len(),
                size.y,
            ));
            slots.extend(panel.sources.iter().map(|&slot| pool.address(slot)));
            targets.extend(panel.jobs.iter().map(|&(job, corner)| {
                let (first, end) = job.part_on_board();
                let parity = (panel.parity as i32 + corner.element_sum()) as u32 & 1;
                let corner = (index * size.y as i32 + corner.y) * size.x as i32 + corner.x;
                Target { first, end, corner, parity, slot: pool.address(job.slot()), padding: 0 }
            }));
        }
        let Convolution { taps, lives, .. } = &*pass.rule;
        let [even, all] = [taps[0].len(), taps.concat().len()].map(|count| count as u32);
        let runs_before =
            |list: usize| lives.as_flattened()[..list].iter().map(Vec::len).sum::<usize>() as u32;
        let list = 2 * (generation % 2) as usize;
        let batch = Batch {
            size,
            panels: panels.len() as u32,
            tiles: targets.len() as u32,
            tap_ends: if taps.len() == 1 { [0, all, 0, all] } else { [0, even, even, all] },
            run_ends: [list, list + 1, list + 1, list + 2].map(runs_before),
            ..Batch::default()
        };
        let places = commands.table((), &[lines, slots].concat());
        Self { pass, pool, batch, places, targets: commands.table((), &targets) }
    }

    fn sum_plane(
        &self,
        commands: &mut Commands,
        [load, integrate, sum]: &[ComputePipeline; 3],
        plane: u32,
        from: Age,
        [tables, sums]: [&wgpu::Buffer; 2],
    ) {
        let Batch { size, panels, tiles, .. } = self.batch;
        let along = |step: &IVec2| {
            let segment = if step.y == 0 { size.x } else { size.element_product() };
            Batch { stride: (step.y * size.x as i32 + step.x) as u32, segment, ..self.batch }
        };
        let steps: Vec<Batch> = self.pass.rule.steps.iter().map(along).collect();
        let uniforms =
            commands.uniforms(steps.iter().copied().chain([Batch { plane, ..self.batch }]));
        let own = uniforms.binding(steps.len());
        let tables = tables.as_entire_binding();

        let resources =
            [own.clone(), self.places.binding(), self.pass.state_weights.binding(), tables.clone()];
        let resources: Vec<BindingResource<'_>> =
            resources.into_iter().chain(self.pool.bindings(from)).collect();
        commands
            .dispatch(load, [(resources, UVec2::new(size.x.div_ceil(WORKGROUP), panels * size.y))]);

        let each_step = steps.iter().enumerate().map(|(index, step)| {
            let lines = panels * size.element_product() / step.segment * step.stride;
            ([uniforms.binding(index), tables.clone()], UVec2::new(lines.div_ceil(WORKGROUP), 1))
        });
        commands.dispatch(integrate, each_step);

        let resources = [
            own,
            self.targets.binding(),
            self.pass.taps.binding(),
            tables.clone(),
            sums.as_entire_binding(),
        ];
        commands.dispatch(sum, [(resources, UVec2::new(TILE_ROWS, tiles))]);
    }

    fn store(
        &self,
        commands: &mut Commands,
        store: &ComputePipeline,
        [from, to]: [Age; 2],
        sums: &wgpu::Buffer,
    ) {
        let banks = 0..self.pool.banks();
        let uniforms =
            commands.uniforms(banks.clone().map(|bank| Batch { bank: bank as u32, ..self.batch }));
        let into = |bank: usize| {
            let own = [
                uniforms.binding(bank),
                self.targets.binding(),
                self.pass.runs.binding(),
                sums.as_entire_binding(),
                self.pool.binding(bank, to),
            ];
            let resources: Vec<BindingResource<'_>> =
                own.into_iter().chain(self.pool.bindings(from)).collect();
            (resources, UVec2::new(TILE_ROWS * TILE_WORDS / WORKGROUP, self.batch.tiles))
        };
        commands.dispatch(store, banks.map(into));
    }
}

/// For each column or row of a table, its place in its tile, with above that an offset into the list of slots. Those beyond
/// the pieces are never used, and repeat the first.
fn places(pieces: &[Piece], first: usize, apart: usize, count: u32) -> impl Iterator<Item = u32> {
    let each = (first..).step_by(apart).zip(pieces).flat_map(|(offset, piece)| {
        (piece.start..piece.start + piece.length).map(move |within| (offset << 8 | within) as u32)
    });
    each.chain(std::iter::repeat((first << 8) as u32)).take(count as usize)
}
