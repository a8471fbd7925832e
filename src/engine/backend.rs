//! The kinds of engine, and what each runs on. The GPU is opened only for an engine that needs it.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::auto::{Auto, Outlook};
use super::cpu::{CpuEngine, Vectors};
use super::gpu::{GpuEngine, Shape, tuning};
use super::hashlife::HashLife;
use super::reference::ReferenceEngine;
use crate::device::{AdapterChoice, Gpu};
use crate::fault::{Fault, Result};
use crate::model::{Size, World};
use crate::words;

/// A way of stepping a board. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever gets the work done soonest. It times the engines, and changes as the pattern does.
    #[default]
    Auto,
    /// Compute shaders.
    Gpu,
    /// Vector instructions, on all cores.
    Cpu,
    /// The rules written plainly: slow, and the standard for the others.
    Reference,
    /// A memoised quadtree, for long jumps of regular patterns on the infinite plane.
    HashLife,
}

impl EngineKind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Auto, Self::Gpu, Self::Cpu, Self::HashLife, Self::Reference];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Reference => "reference",
            Self::HashLife => "hashlife",
        }
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for EngineKind {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        words::choose(text, "an engine", &Self::ALL, Self::name)
    }
}

/// A kind of engine with what it runs on, ready to load boards.
#[derive(Clone)]
pub enum Backend {
    Gpu(Gpu, Shape),
    Cpu(Vectors),
    Reference,
    /// With its budget in bytes.
    HashLife(usize),
    /// Stands for one of the others, which is chosen for each board.
    Auto(Auto),
}

impl Backend {
    /// Anything that the user would not expect is told to the listener of `adapters`.
    pub async fn choose(kind: EngineKind, adapters: &AdapterChoice) -> Result<Self> {
        match kind {
            EngineKind::Gpu if adapters.only_draws() => {
                Err(Fault::no_gpu("the gpu engine needs WebGPU, which this browser does not offer"))
            }
            EngineKind::Gpu => Ok(Self::tuned(adapters.open().await?, adapters)),
            EngineKind::Cpu => Ok(Self::cpu()),
            EngineKind::Reference => Ok(Self::Reference),
            EngineKind::HashLife => Self::hashlife(),
            EngineKind::Auto => Ok(Self::Auto(Auto::new(adapters.clone()))),
        }
    }

    /// The GPU engine if there is an adapter, and otherwise the CPU's.
    pub async fn tiles(adapters: &AdapterChoice) -> Result<Self> {
        Self::choose(EngineKind::Gpu, adapters).await.or_else(|cause| {
            if adapters.name.is_some() {
                return Err(cause);
            }
            adapters.tell(format!("running on the CPU: {cause}"));
            Ok(Self::cpu())
        })
    }

    /// With the shape that is remembered for the adapter, or else the usual one for its kind.
    pub(super) fn tuned(mut gpu: Gpu, adapters: &AdapterChoice) -> Self {
        let (shape, notice) = tuning::shape_for(&gpu.summary());
        notice.into_iter().for_each(|notice| adapters.tell(notice));
        gpu.listener.clone_from(&adapters.listener);
        Self::Gpu(gpu, shape)
    }

    pub fn hashlife() -> Result<Self> {
        HashLife::budget().map(Self::HashLife)
    }

    /// Tells `auto` the generation that its runs are to reach.
    pub fn until(mut self, last: u64) -> Self {
        if let Self::Auto(auto) = &mut self {
            auto.outlook = Outlook::Until(last);
        }
        self
    }

    #[cfg(test)]
    pub fn on(gpu: Gpu) -> Self {
        let shape = Shape::for_adapter(&gpu.summary());
        Self::Gpu(gpu, shape)
    }

    pub fn cpu() -> Self {
        Self::Cpu(Vectors::best())
    }

    pub fn kind(&self) -> EngineKind {
        match self {
            Self::Gpu(..) => EngineKind::Gpu,
            Self::Cpu(_) => EngineKind::Cpu,
            Self::Reference => EngineKind::Reference,
            Self::HashLife(_) => EngineKind::HashLife,
            Self::Auto(_) => EngineKind::Auto,
        }
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        match self {
            Self::Gpu(gpu, _) => Some(gpu),
            _ => None,
        }
    }

    /// See [`Gpu::setup_time`]. No other engine compiles anything once it has loaded a board.
    pub fn setup_time(&self) -> Duration {
        self.gpu().map_or(Duration::ZERO, Gpu::setup_time)
    }

    /// Ends once any work that has been queued is done.
    pub async fn finish(&self) -> Result<()> {
        if let Some(gpu) = self.gpu() { gpu.finish().await } else { Ok(()) }
    }

    /// Refuses a soup or the like, which is `what` fills a box of this size, if it would not fit.
    pub fn check_fill(&self, world: World, size: Size, live_cells: u128, what: &str) -> Result<()> {
        let what = format!("a {size} {what}");
        match self {
            Self::Gpu(gpu, _) => {
                GpuEngine::directory(gpu, world.space).check_room_for(size.centred(), what)
            }
            // No larger soup could be made for a GPU.
            Self::Cpu(_) | Self::Auto(_) => {
                CpuEngine::directory(world.space).check_room_for(size.centred(), what)
            }
            Self::Reference => ReferenceEngine::check_room(live_cells, &what),
            Self::HashLife(_) => HashLife::check_world(world),
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gpu(gpu, _) => write!(out, "gpu: {}", gpu.summary()),
            Self::Cpu(vectors) => {
                let threads = words::counted(rayon::current_num_threads() as u64, "thread");
                write!(out, "cpu: {}, {threads}", vectors.name)
            }
            _ => self.kind().fmt(out),
        }
    }
}
