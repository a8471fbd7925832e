//! What each kind of engine runs on, and how a board is loaded into one. A GPU is opened only when it is needed.

use std::fmt;
use std::time::Duration;

use super::auto::{Auto, Outlook};
use super::cpu::{CpuEngine, Vectors};
use super::gpu::{GpuEngine, Shape, tuning};
use super::hashlife::HashLife;
use super::reference::ReferenceEngine;
use super::support::Support;
use super::volume::HostVolume;
use super::volume::gpu::GpuVolume;
use super::{Engine, EngineKind, Lattice, tiles};
use crate::device::{AdapterChoice, Gpu};
use crate::fault::{Cause, Fault, Result};
use crate::model::{Board, Size, Volume, World};
use crate::words;

impl EngineKind {
    /// Whether this engine runs a world. If it does not, the error says why.
    pub fn supports(self, world: World) -> crate::Result<()> {
        Ok(self.refuse(self.support().refusal(world))?)
    }

    pub(crate) fn supports_volumes(self) -> Result<()> {
        self.refuse((!self.support().volumes).then(|| "runs only flat boards, not a volume".into()))
    }

    fn support(self) -> Support {
        match self {
            Self::Auto | Self::Gpu | Self::Cpu => tiles::SUPPORT,
            Self::HashLife => HashLife::SUPPORT,
            Self::Reference => ReferenceEngine::SUPPORT,
        }
    }

    fn refuse(self, refusal: Option<String>) -> Result<()> {
        refusal.map_or(Ok(()), |refusal| Err(Fault::input(format!("the {self} engine {refusal}"))))
    }
}

/// A kind of engine with what it runs on, ready to load boards.
#[derive(Clone)]
pub enum Backend {
    Gpu(Gpu, Shape),
    Cpu(Vectors),
    Reference,
    /// Holds the memory budget in bytes.
    HashLife(usize),
    /// Stands for one of the others, which is chosen for each board.
    Auto(Auto),
}

impl Backend {
    /// Notices for the user go to the listener of `adapters`.
    pub async fn choose(kind: EngineKind, adapters: &AdapterChoice) -> Result<Self> {
        match kind {
            EngineKind::Gpu if adapters.only_draws() => {
                Err(Fault::no_gpu("the gpu engine needs WebGPU, which this browser does not offer"))
            }
            EngineKind::Gpu => {
                let (gpu, shape) = tuning::tuned(adapters.open().await?, adapters);
                Ok(Self::Gpu(gpu, shape))
            }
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
            adapters.tell(cause.at("running on the CPU"));
            Ok(Self::cpu())
        })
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

    /// See [`Gpu::setup_time`]. Zero for the other engines, which compile nothing.
    pub fn setup_time(&self) -> Duration {
        self.gpu().map_or(Duration::ZERO, Gpu::setup_time)
    }

    /// Waits for all queued work.
    pub async fn finish(&self) -> Result<()> {
        if let Some(gpu) = self.gpu() { gpu.finish().await } else { Ok(()) }
    }

    /// Fails if a box of this size, full of life, would not fit. `what` names the filling, such as "soup".
    pub fn check_fill(&self, world: World, size: Size, live_cells: u128, what: &str) -> Result<()> {
        self.kind().supports(world)?;
        let what = format!("a {size} {what}");
        match self {
            Self::Gpu(gpu, _) => {
                GpuEngine::directory(gpu, world).check_room_for(size.centred(), what)
            }
            // Soups are made on the host, so the CPU's limit holds for `auto` even with a GPU.
            Self::Cpu(_) | Self::Auto(_) => {
                CpuEngine::directory(world).check_room_for(size.centred(), what)
            }
            Self::Reference => ReferenceEngine::check_room(live_cells, &what),
            Self::HashLife(_) => Ok(()),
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

/// A lattice with the engines that run it. Everything above the engines is generic over this.
pub trait Runnable: Lattice {
    /// The engines that `auto` may use for this board, in order of preference.
    fn kinds(&self, auto: &Auto) -> Vec<EngineKind>;

    /// `backend` must not be `Auto`.
    async fn load(&self, backend: &Backend) -> Result<Box<dyn Engine<Self>>>;
}

impl Runnable for Board {
    fn kinds(&self, auto: &Auto) -> Vec<EngineKind> {
        let mut kinds = auto.kinds_for(self);
        kinds.retain(|kind| kind.supports(self.world).is_ok());
        kinds
    }

    async fn load(&self, backend: &Backend) -> Result<Box<dyn Engine>> {
        backend.kind().supports(self.world)?;
        if let Backend::HashLife(budget) = *backend {
            return Ok(Box::new(HashLife::new(self, budget)?));
        }
        // `Full` lets `auto` try HashLife on a tree that is too large to expand.
        let board = self.laid_out().map_err(|refusal| match refusal.cause {
            Cause::Limit => refusal.with_cause(Cause::Full),
            _ => refusal,
        })?;
        Ok(match backend {
            Backend::Gpu(gpu, shape) => Box::new(GpuEngine::new(gpu, *shape, &board).await?),
            Backend::Cpu(vectors) => Box::new(CpuEngine::new(*vectors, &board).await?),
            Backend::Reference => Box::new(ReferenceEngine::new(&board)?),
            _ => return Err(Fault::bug(format!("{backend} must choose an engine before loading"))),
        })
    }
}

impl Runnable for Volume {
    fn kinds(&self, auto: &Auto) -> Vec<EngineKind> {
        if self.history.is_some() { vec![EngineKind::Cpu] } else { auto.steppers() }
    }

    async fn load(&self, backend: &Backend) -> Result<Box<dyn Engine<Self>>> {
        if self.history.is_none() {
            backend.kind().supports_volumes()?;
        }
        Ok(match backend {
            Backend::Gpu(gpu, _) if self.history.is_none() => {
                Box::new(GpuVolume::new(gpu, self).await?)
            }
            Backend::Cpu(vectors) => Box::new(HostVolume::new(Some(*vectors), self)?),
            _ => Box::new(HostVolume::new(None, self)?),
        })
    }
}
