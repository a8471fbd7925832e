//! Checks a kernel against the reference engine. A driver compiles each kernel separately and may get any one wrong, so
//! each is checked on each device before its first use.

use std::fmt::{self, Display};

use glam::UVec3;

use super::gpu::{GpuEngine, Kernel, Method, Shape};
use super::reference::ReferenceEngine;
use super::volume::HostVolume;
use super::volume::gpu::{GpuVolume, check_back_end, step_shader};
use super::{Engine, Lattice};
use crate::device::{Gpu, Texture3d};
use crate::fault::{Fault, Result};
use crate::model::{
    Board, Colour, ColourLaw, Pattern, Plane, Point, Rule, Size, Solid, Space, State, Volume,
    VolumeRule, VolumeWorld, World, scrambled,
};

const INTO_SECOND_PLAN: u64 = 79;

impl GpuEngine {
    pub async fn new(gpu: &Gpu, shape: Shape, board: &Board) -> Result<Self> {
        Self::with_check(|gpu, kernel| Box::pin(check_flat(gpu, kernel)), gpu, shape, board).await
    }
}

impl GpuVolume {
    pub async fn new(gpu: &Gpu, volume: &Volume) -> Result<Self> {
        check_back_end(gpu)?;
        let check = Box::pin(check_volume(gpu, volume.world));
        step_shader(volume.world).verify(gpu, check).await?;
        Self::on_trial(gpu, volume).await
    }
}

#[derive(Clone, Copy)]
pub enum AnyKernel {
    Flat(Kernel),
    Volume(VolumeWorld),
}

impl AnyKernel {
    /// Every shape, and the volume kernel, with every law and kind of side. The shapes cycle through the counted rules,
    /// and each other family of rules gets one kernel.
    fn all_for(gpu: &Gpu) -> Result<Vec<Self>> {
        let mut rules = [Rule::CONWAY, Rule::ORTHOGONAL, "B36/S23".parse()?].into_iter().cycle();
        let mut kernels = Vec::new();
        for shape in Shape::ALL {
            for edges in ["open", "absorb", "reflect", "wrap"] {
                let space = Space::sized(300, 40, edges)?;
                let worlds = ColourLaw::ALL.into_iter().zip(&mut rules);
                let worlds = worlds.map(|(law, rule)| World { rule, law, space });
                kernels.extend(worlds.map(|world| Self::Flat(Kernel::new(shape, world))));
            }
        }
        let usual = |world: World| Kernel::new(Shape::for_adapter(&gpu.summary()), world);
        kernels.push(Self::Flat(Kernel { banks: 2, ..usual(World::default()) }));
        for (rule, edges) in [
            ("B02-a/S12", "klein"),
            ("345/2/4", "wrap"),
            ("Bosco", "absorb"),
            ("23/3/40", "klein"),
            ("JvN29", "wrap"),
            ("R3,C2,S9-17,B11-15,NH", "wrap"),
        ] {
            let space = Space::sized(300, 40, edges)?;
            let world = World { rule: rule.parse()?, space, ..World::default() };
            kernels.push(Self::Flat(usual(world)));
        }
        for rule in [VolumeRule::default(), VolumeRule::ORTHOGONAL] {
            let worlds = ColourLaw::ALL
                .map(|law| [false, true].map(|wraps| VolumeWorld { rule, law, wraps }));
            kernels.extend(worlds.concat().into_iter().map(Self::Volume));
        }
        kernels.retain(|kernel| matches!(kernel, Self::Flat(_)) || Texture3d::is_writable_on(gpu));
        Ok(kernels)
    }

    /// Checks every kernel on an adapter. If one loses the device, a new device is opened for the rest.
    pub async fn check_all(
        adapter: &wgpu::Adapter,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Vec<(Self, Result<()>)>> {
        let open = || Gpu::open(adapter.clone(), adapter.limits());
        let mut gpu = open().await?;
        let kernels = Self::all_for(&gpu)?;
        let mut verdicts = Vec::new();
        for &kernel in &kernels {
            progress(verdicts.len() as u64, kernels.len() as u64);
            if gpu.check().is_err() {
                drop(gpu);
                gpu = open().await?;
            }
            let verdict = match kernel {
                Self::Flat(kernel) => check_flat(&gpu, kernel).await,
                Self::Volume(world) => check_volume(&gpu, world).await,
            };
            verdicts.push((kernel, verdict));
        }
        Ok(verdicts)
    }
}

impl Display for AnyKernel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flat(kernel) => kernel.fmt(out),
            Self::Volume(world) => {
                write!(out, "volume, {}, {}, {}", world.rule, world.law, world.edges())
            }
        }
    }
}

/// Steps soup at the corners of a small board, and where its strips and tiles meet. A closed board gets one pass. An
/// open one runs into a second plan, in which unchanged tiles sleep.
///
/// If a workgroup shares a tile's rows, a column of soup also runs down the whole tile. A GPU runs a
/// workgroup as several groups of lanes, and a faulty barrier shows only where two of those meet.
pub async fn check_flat(gpu: &Gpu, kernel: Kernel) -> Result<()> {
    let Kernel { shape, mut world, equal_planes, .. } = kernel;
    // A convolution's shaders serve every rule of as many states, and the reference engine is slow at a long range.
    if shape.method == Method::Convolution {
        world.rule = Rule::read(&format!("R2,C{},S2-9,B3-7,NL", world.rule.states()))?;
    }
    let kernel = Kernel { world, ..kernel };
    let is_aligned = world.space.size().width.is_multiple_of(256);
    let is_tall = shape.method != Method::Strips;
    let size = Size::new(if is_aligned { 512 } else { 300 }, if is_tall { 250 } else { 40 });
    // A sphere cannot have this size, and is tried as a torus.
    let untwisted = Space::new(size, world.space.sides())?;
    let space = untwisted.twisted(world.space.twist).unwrap_or(untwisted);
    let reach = u64::from(world.rule.reach());
    let patch = Size::new(10 + 2 * reach, 10 + 2 * reach);
    let [across, down] = [size.width, size.height].map(|side| side as i64);
    let middles = [(0, 0), (128, 0), (256, down), (across, 0), (0, down), (across, down)];
    let patches = middles.into_iter().flat_map(|(x, y)| {
        patch.centred().shifted(size.centred().corner() + Point::new(x, y)).points()
    });
    let column = Size::new(3 + 2 * reach, if is_tall { size.height } else { 0 });
    let patches = patches.chain(column.centred().shifted(Point::new(-64, 0)).points());
    let colour = |index: u64| {
        let states = u64::from(world.layout().states());
        let state = State((scrambled(index) % states) as u8);
        let Some(random) = world.layout().colour_of(state) else {
            // Under most rules of many states, only state 1 has any effect.
            return if states > 8 && scrambled(!index).is_multiple_of(3) {
                State(1)
            } else {
                state
            };
        };
        let lives =
            |plane: &Plane| equal_planes.source(*plane).is_some_and(|source| random.has(source));
        Plane::ALL
            .into_iter()
            .filter(lives)
            .fold(Colour::EMPTY, |all, plane| all | plane.colour())
            .into()
    };
    let cells =
        Pattern::from_states(patches.filter(|&cell| space.contains(cell)).zip((0..).map(colour)));
    let board = Board::of(World { space, ..world }, cells)?;
    let mut engine = GpuEngine::on_trial(gpu, kernel, &board).await?;
    let engines: [&mut dyn Engine; 2] = [&mut engine, &mut ReferenceEngine::new(&board)?];
    let generations =
        if space.closed().is_some() { 1 } else { INTO_SECOND_PLAN / reach.pow(2) + 1 };
    let goal = generations.next_multiple_of(shape.depth.into());
    check_agreement(gpu, engines, board.world, goal, AnyKernel::Flat(kernel)).await
}

pub async fn check_volume(gpu: &Gpu, world: VolumeWorld) -> Result<()> {
    // The life spreads from one zone of rows into an empty one.
    let size = UVec3::new(40, 8, 10);
    let mut cells = Solid::empty(size.with_y(19));
    for random in (0..1000).map(scrambled) {
        let place = UVec3::from([8, 24, 40].map(|shift| (random >> shift) as u32)) % size;
        cells.set(place, Colour::from_state(random as u8 % 8));
    }
    let volume = Volume::new(world, cells);
    let mut engine = GpuVolume::on_trial(gpu, &volume).await?;
    let mut reference = HostVolume::new(None, &volume)?;
    check_agreement(gpu, [&mut engine, &mut reference], volume.world(), 2, AnyKernel::Volume(world))
        .await
}

async fn check_agreement<L: Lattice>(
    gpu: &Gpu,
    engines: [&mut dyn Engine<L>; 2],
    world: L::World,
    goal: u64,
    kernel: AnyKernel,
) -> Result<()> {
    let mut results = Vec::new();
    for engine in engines {
        while engine.generation() < goal {
            engine.advance(goal).await?;
        }
        results.push((engine.snapshot(world).await?, engine.census().await?));
    }
    if results[0] == results[1] {
        return Ok(());
    }
    let adapter = gpu.summary();
    Err(Fault::gpu_failed(format!(
        "{adapter} computes wrongly: it failed a test ({kernel}); update its driver, `{}`",
        adapter.driver
    ))
    .advise(", or choose another GPU with [adapter]"))
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};

    use super::*;
    use crate::device::AdapterChoice;
    use crate::engine::{Backend, EngineKind, Run};
    use crate::fault::Cause;
    use crate::testing::*;

    #[test]
    fn a_kernel_that_computes_wrongly_is_caught_though_the_others_are_right() {
        let gpu = limited_gpu(|_| ());
        let step = |edges| {
            let board = soup_board(40, 40, edges);
            Run::start(&Backend::on(gpu.clone()), &board, &[]).wait()?.step(8).wait()
        };
        assert_eq!((step("wrap"), step("reflect")), (Ok(()), Ok(())));
        gpu.miscompile("REFLECT_LOW = vec2(true, true)", "REFLECT_LOW = vec2(true, false)");
        assert_eq!(step("wrap"), Ok(()));
        let fault = step("reflect").unwrap_err();
        assert!(fault.cause == Cause::GpuFailed && fault.to_string().contains("computes wrongly"));
    }

    #[test]
    fn a_fault_between_two_groups_of_lanes_is_caught() {
        for lane in [32, 64] {
            let gpu = limited_gpu(|_| ());
            let kernel = Kernel::new(Shape::COMPACT, soup_board(40, 40, "wrap").world);
            assert_eq!(check_flat(&gpu, kernel).wait(), Ok(()));
            let wrong = format!("load_edge(LAST, band - i32(band != {lane}))");
            gpu.miscompile("load_edge(LAST, band - 1)", &wrong);
            let fault = check_flat(&gpu, kernel).wait().unwrap_err();
            assert!(fault.to_string().contains("computes wrongly"), "lane {lane}: {fault}");
        }
    }

    #[test]
    fn auto_takes_a_volume_off_an_adapter_that_computes_wrongly_and_says_so() {
        let gpu = limited_gpu(|_| ());
        let (notices, heard) = mpsc::channel();
        let listener = Arc::new(move |notice| notices.send(notice).unwrap());
        let adapters = AdapterChoice {
            opened: Some(gpu.clone()),
            listener: Some(listener),
            ..AdapterChoice::default()
        };
        let chosen = || {
            let auto = Backend::choose(EngineKind::Auto, &adapters).wait().unwrap();
            run_of(&auto, &open_volume("glider-5766").board).backend().kind()
        };
        assert_eq!(chosen(), EngineKind::Gpu);
        gpu.miscompile("DIAGONALS = true", "DIAGONALS = false");
        assert_eq!(chosen(), EngineKind::Cpu);
        assert!(heard.try_recv().unwrap().to_string().contains("computes wrongly"));
    }
}
