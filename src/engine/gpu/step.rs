//! The step kernel: fitted to one world, compiled when first needed, and dispatched.

use rustc_hash::FxHashMap;

use super::pool::{Age, Layout, Pool, TILE_ROWS, TILE_WORDS};
use super::shape::{Kernel, Shape};
use crate::device::{Gpu, Shader, wgsl};
use crate::engine::tiles::{Grid, Job, MARGIN, Passes, Twins};
use crate::model::{ColourLaw, Neighbourhood, Plane, Side, World};

/// The strip kernel's workgroup is one vector of a software adapter, so that its threads share
/// the work evenly. Fewer tiles than two workgroups' worth are cut into shorter strips.
const STRIP_WORKGROUP: u32 = 8;
const ENOUGH_STRIPS: u32 = 2 * STRIP_WORKGROUP;
const SHORTEST_STRIP: u32 = 32;

/// Mirrors the start of `Work` in `common/window.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Work {
    pub count: u32,
    pub depth: u32,
    pub length: u32,
    padding: u32,
}

pub struct StepKernels {
    shape: Shape,
    layout: Layout,
    world: World,
    twins: Twins,
    pub(super) compile: fn(&Gpu, &Shader) -> wgpu::ShaderModule,
    compiled: FxHashMap<Shape, wgpu::ComputePipeline>,
}

impl StepKernels {
    pub fn new(shape: Shape, layout: Layout, world: World, twins: Twins) -> Self {
        let shape = shape.fitted_to(world);
        Self {
            shape,
            layout,
            world,
            twins,
            compile: trusted_module,
            compiled: FxHashMap::default(),
        }
    }

    /// A kernel is compiled for its twins.
    pub fn part(&mut self, twins: Twins) {
        self.twins = twins;
        self.compiled.clear();
    }

    /// The depth of the next pass towards `generations`. Each depth is another strip kernel to
    /// compile, so its shallower passes are powers of two.
    pub fn depth_for(&self, generations: u64) -> u32 {
        match self.shape.kernel {
            _ if generations >= self.shape.depth.into() => self.shape.depth,
            Kernel::Strips => 1 << generations.ilog2(),
            Kernel::Bands => generations as u32,
        }
    }

    /// Records the passes, starting from the pool's current copy.
    pub fn record(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        pool: &Pool,
        passes: &Passes<'_>,
    ) {
        let (shape, count) = (self.shape_for(passes), passes.jobs.len() as u32);
        let strips = count * (TILE_WORDS / shape.width);
        let pieces =
            ENOUGH_STRIPS.div_ceil(strips).next_power_of_two().min(TILE_ROWS / SHORTEST_STRIP);
        let workgroups = match shape.kernel {
            Kernel::Strips => (strips * pieces).div_ceil(STRIP_WORKGROUP),
            Kernel::Bands => strips,
        };
        let work = Work { count, depth: passes.depth, length: TILE_ROWS / pieces, padding: 0 };
        let work = gpu.table(work, passes.jobs);

        let pipeline = self.compiled.entry(shape).or_insert_with(|| {
            shader(shape, self.layout, self.world, self.twins)
                .compute_pipeline_by(gpu, self.compile)
        });
        let layout = pipeline.get_bind_group_layout(0);
        let there_and_back =
            [[Age::Current, Age::Older], [Age::Older, Age::Current]].map(|[from, to]| {
                gpu.bind(&layout, &[pool.binding(from), pool.binding(to), work.as_entire_binding()])
            });
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(pipeline);
        for bindings in there_and_back.iter().cycle().take(passes.count as usize) {
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(workgroups, 1, 1);
        }
    }

    fn shape_for(&self, passes: &Passes<'_>) -> Shape {
        let shape = Shape { depth: passes.depth, ..self.shape };
        match shape.kernel {
            Kernel::Bands => self.shape,
            // A few tiles would not repay the seconds that a wide strip kernel takes to compile.
            Kernel::Strips if passes.planned < ENOUGH_STRIPS as usize => {
                Shape { width: shape.width.min(2), rows: 1, ..shape }
            }
            Kernel::Strips => shape,
        }
    }
}

/// About `wanted` jobs: enough to keep an adapter busy, and no more than one dispatch can take.
pub fn dispatchable_jobs(gpu: &Gpu, wanted: usize) -> usize {
    let limits = gpu.device.limits();
    let in_grid = (limits.max_compute_workgroups_per_dimension / TILE_WORDS) as usize;
    let bindable =
        (limits.max_storage_buffer_binding_size as usize - size_of::<Work>()) / size_of::<Job>();
    wanted.max(1).next_multiple_of(ENOUGH_STRIPS as usize).min(in_grid).min(bindable)
}

/// Enough invocations to hold a strip and its margins.
pub fn band_workgroup(shape: Shape) -> u32 {
    (TILE_ROWS + 2 * MARGIN).div_ceil(shape.rows)
}

pub fn shader(
    shape: Shape,
    layout: Layout,
    World { rule, space, .. }: World,
    twins: Twins,
) -> Shader {
    let (kernel, workgroup) = match shape.kernel {
        Kernel::Strips => (wgsl!("step_strips"), STRIP_WORKGROUP),
        Kernel::Bands => (wgsl!("step_bands"), band_workgroup(shape)),
    };
    let law = match twins.law() {
        ColourLaw::Superposition => wgsl!("common/superposition"),
        ColourLaw::Majority => wgsl!("common/majority"),
    };
    let [red, green, blue] =
        Plane::ALL.map(|plane| twins.source(plane).map_or(3, |source| source as u32));
    let constants = layout
        .constants()
        .with("DEPTH", shape.depth)
        .with("WIDTH", shape.width)
        .with("ROWS", shape.rows)
        .with("WORKGROUP", workgroup)
        .with("BIRTH", format_args!("{}u", rule.birth))
        .with("SURVIVAL", format_args!("{}u", rule.survival))
        .with("DIAGONALS", rule.neighbourhood == Neighbourhood::Moore)
        .with("SOURCES", format_args!("vec3({red}, {green}, {blue})"))
        .with("SEAM", Grid::new(space).has_seam())
        .with_vector(
            "WALLS",
            space.axes().map(|axis| axis.low().is_wall() || axis.high().is_wall()),
        )
        .with_vector("REFLECT_LOW", space.axes().map(|axis| axis.low() == Side::Reflect))
        .with_vector("REFLECT_HIGH", space.axes().map(|axis| axis.high() == Side::Reflect));
    let common = wgsl!(
        "common/pool",
        "common/job",
        "common/gates",
        "common/rule",
        "common/sides",
        "common/window"
    );
    Shader::new("step", constants, &[common, law, kernel])
}

/// Compiles a kernel without the checks that wgpu adds to every loop and index. They stop drivers
/// from unrolling the loops and keeping the arrays in registers, which costs most of the speed.
#[expect(unsafe_code)]
fn trusted_module(gpu: &Gpu, shader: &Shader) -> wgpu::ShaderModule {
    let mut checks = wgpu::ShaderRuntimeChecks::checked();
    (checks.bounds_checks, checks.force_loop_bounding) = (false, false);
    // SAFETY: every loop counts to a constant, to the depth, or down one strip, and arrays are
    // indexed by those counters or by a clamped lane. `record` sizes the dispatch and `Work::count`
    // from the table of jobs. Texels are addressed by slots that the pool has reserved, with words
    // and rows kept inside a tile.
    unsafe { gpu.device.create_shader_module_trusted(shader.descriptor(), checks) }
}
