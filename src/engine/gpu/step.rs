//! The passes of a plan: its jobs as the GPU holds them, and the dispatches that step them.

use std::ops::Range;

use futures_util::future::LocalBoxFuture;
use rustc_hash::FxHashMap;

use super::convolution::ConvolutionPass;
use super::kernel::{Kernel, STRIP_WORKGROUP};
use super::layout::{TILE_ROWS, TILE_WORDS};
use super::pool::{Age, Pool};
use super::shape::{Method, Shape};
use crate::device::{Commands, Gpu, StorageBuffer};
use crate::engine::tiles::{Job, Passes};
use crate::fault::Result;
use crate::model::logic::Logic;

/// Fewer tiles than two workgroups' worth are cut into shorter strips.
pub const ENOUGH_STRIPS: u32 = 2 * STRIP_WORKGROUP;
const SHORTEST_STRIP: u32 = 32;

/// Mirrors `Work` in `common/work.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Work {
    pub first: u32,
    pub count: u32,
    pub depth: u32,
    pub length: u32,
    pub parity: u32,
    pub padding: [u32; 3],
}

/// Some jobs of one bank, at most one dispatch's worth, uploaded once for a whole plan.
struct JobTable {
    bank: usize,
    /// The indices of these jobs, counted over all tables.
    jobs: Range<usize>,
    uploaded: StorageBuffer,
}

/// Fails if a device computes wrongly with a kernel.
pub type KernelCheck = fn(&Gpu, Kernel) -> LocalBoxFuture<'_, Result<()>>;

pub struct StepPass {
    /// The kernel for the deepest passes over many tiles.
    pub kernel: Kernel,
    /// `None` while the kernel is itself being checked.
    check: Option<KernelCheck>,
    compiled: FxHashMap<Kernel, wgpu::ComputePipeline>,
    tables: Vec<JobTable>,
    /// The table of a rule that is looked up.
    lookup: Option<StorageBuffer>,
    convolution: Option<ConvolutionPass>,
}

impl StepPass {
    pub fn new(kernel: Kernel, check: Option<KernelCheck>) -> Self {
        Self {
            kernel,
            check,
            compiled: FxHashMap::default(),
            tables: Vec::new(),
            lookup: None,
            convolution: None,
        }
    }

    /// The depth of the next pass towards `generations`. Each depth is another strip kernel to
    /// compile, so its shallower passes are powers of two.
    pub fn depth_for(&self, generations: u64) -> u32 {
        let Shape { method, depth, .. } = self.kernel.shape;
        match method {
            _ if generations >= depth.into() => depth,
            Method::Strips => 1 << generations.ilog2(),
            _ => generations as u32,
        }
    }

    /// Uploads a plan's jobs, bank by bank.
    pub fn adopt(&mut self, commands: &mut Commands, pool: &Pool, jobs: &[Job]) {
        if self.kernel.shape.method == Method::Convolution {
            return;
        }
        let limits = commands.gpu.device.limits();
        let in_grid = (limits.max_compute_workgroups_per_dimension / TILE_WORDS) as usize;
        let bindable = limits.max_storage_buffer_binding_size as usize / size_of::<Job>();
        let mut by_bank: Vec<Vec<Job>> = vec![Vec::new(); pool.banks()];
        match &mut by_bank[..] {
            // In the first bank, a slot of one part is its own address.
            [only] if pool.layout.parts == 1 => only.extend(jobs),
            banks => {
                for job in jobs {
                    let around = job.around.map(|slot| pool.address(slot));
                    banks[pool.bank_of(job.slot())].push(Job { around, ..*job });
                }
            }
        }
        self.tables.drain(..).for_each(|table| commands.recycle(table.uploaded));
        for (bank, jobs) in by_bank.iter().enumerate() {
            for jobs in jobs.chunks(in_grid.min(bindable)) {
                let first = self.tables.last().map_or(0, |before| before.jobs.end);
                let uploaded = commands.persistent_table(jobs);
                self.tables.push(JobTable { bank, jobs: first..first + jobs.len(), uploaded });
            }
        }
    }

    /// Records the passes, starting from the pool's current copy. The range of jobs in `passes` is taken in the tables'
    /// order, not the plan's.
    pub async fn record(
        &mut self,
        commands: &mut Commands,
        pool: &Pool,
        passes: &Passes<'_>,
    ) -> Result<()> {
        let gpu = commands.gpu.clone();
        let (kernel, pipeline) = self.pipeline(&gpu, pool, passes).await?;
        match &*kernel.logic() {
            Logic::Convolution(rule) => {
                let pass =
                    self.convolution.get_or_insert_with(|| ConvolutionPass::new(commands, rule));
                return pass.record(commands, pool, (kernel, &pipeline), passes).await;
            }
            Logic::Lookup(lookup) if self.lookup.is_none() => {
                self.lookup = Some(commands.persistent_table(lookup.table()));
            }
            _ => {}
        }
        let share = |table: &JobTable| {
            let start = table.jobs.start.max(passes.first);
            let end = table.jobs.end.min(passes.first + passes.jobs.len());
            (start < end)
                .then(|| divide(kernel.shape, passes, start - table.jobs.start, end - start))
        };
        let shares: Vec<(&JobTable, (Work, u32))> =
            self.tables.iter().filter_map(|table| Some((table, share(table)?))).collect();
        let works = commands.uniforms(shares.iter().map(|(_, (work, _))| *work));

        let layout = pipeline.get_bind_group_layout(0);
        let pass_from = |[from, to]: [Age; 2]| -> Vec<(wgpu::BindGroup, u32)> {
            let dispatches = shares.iter().enumerate().map(|(index, &(table, (_, workgroups)))| {
                let mut resources = vec![
                    pool.binding(table.bank, to),
                    works.binding(index),
                    table.uploaded.binding(),
                ];
                resources.extend(pool.bindings(from));
                resources.extend(self.lookup.as_ref().map(StorageBuffer::binding));
                (gpu.bind(&layout, &resources), workgroups)
            });
            dispatches.collect()
        };
        let ways = [[Age::Current, Age::Older], [Age::Older, Age::Current]].into_iter();
        let both_ways: Vec<_> = ways.take(passes.count as usize).map(pass_from).collect();
        commands.compute(|pass| {
            pass.set_pipeline(&pipeline);
            for (bindings, workgroups) in
                both_ways.iter().cycle().take(passes.count as usize).flatten()
            {
                pass.set_bind_group(0, bindings, &[]);
                pass.dispatch_workgroups(*workgroups, 1, 1);
            }
        });
        Ok(())
    }

    /// Each kernel is compiled when first needed, and checked before it touches the board. If the driver refuses one,
    /// the fallback shape is used for the rest of the run.
    async fn pipeline(
        &mut self,
        gpu: &Gpu,
        pool: &Pool,
        passes: &Passes<'_>,
    ) -> Result<(Kernel, wgpu::ComputePipeline)> {
        let mut kernel =
            Kernel { shape: self.shape_for(passes), banks: pool.banks(), ..self.kernel };
        if let Some(known) = self.compiled.get(&kernel) {
            return Ok((kernel, known.clone()));
        }
        let mut shader = kernel.shader(pool.layout);
        if let Some(check) = self.check {
            let fallback = self.fallback_shape();
            let has_fallback = kernel.shape != fallback
                && matches!(kernel.shape.method, Method::Strips | Method::Bands);
            if has_fallback && let Err(refusal) = shader.compile(gpu).await {
                gpu.check()?;
                if let Some(tell) = &gpu.listener {
                    tell(refusal.at(format_args!("using the slower kernel {fallback}")).message);
                }
                self.kernel.shape = fallback;
                kernel.shape = fallback;
                shader = kernel.shader(pool.layout);
            }
            shader.verify(gpu, check(gpu, kernel)).await?;
        }
        let pipeline = shader.compute_pipeline(gpu);
        Ok((kernel, self.compiled.entry(kernel).or_insert(pipeline).clone()))
    }

    /// The shape with the least code that can make this run's deepest passes.
    fn fallback_shape(&self) -> Shape {
        Shape { depth: self.kernel.shape.depth, ..Shape::COMPACT }
    }

    fn shape_for(&self, passes: &Passes<'_>) -> Shape {
        let shape = Shape { depth: passes.depth, ..self.kernel.shape };
        match shape.method {
            method if method != Method::Strips => self.kernel.shape,
            _ if passes.planned >= ENOUGH_STRIPS as usize || self.check.is_none() => shape,
            // A few tiles would not repay the seconds that a wide strip kernel takes to compile.
            _ if matches!(*self.kernel.logic(), Logic::Counted(_)) => {
                Shape { width: shape.width.min(2), rows: 1, ..shape }
            }
            _ => self.fallback_shape(),
        }
    }
}

/// The work of stepping some jobs of a table, and the workgroups that it takes.
fn divide(shape: Shape, passes: &Passes<'_>, first: usize, count: usize) -> (Work, u32) {
    let strips = count as u32 * (TILE_WORDS / shape.width);
    let pieces = ENOUGH_STRIPS.div_ceil(strips).next_power_of_two().min(TILE_ROWS / SHORTEST_STRIP);
    let workgroups = match shape.method {
        Method::Strips => (strips * pieces).div_ceil(STRIP_WORKGROUP),
        _ => strips,
    };
    let work = Work {
        first: first as u32,
        count: count as u32,
        depth: passes.depth,
        length: TILE_ROWS / pieces,
        // Under an alternating rule, passes that are recorded together have even depth.
        parity: (passes.generation % 2) as u32,
        padding: [0; 3],
    };
    (work, workgroups)
}
