//! Picks an engine, and opens the GPU only if that engine needs it.

use std::fmt;
use std::str::FromStr;

use super::Engine;
use super::cpu::{CpuEngine, Vectors};
use super::gpu::{GpuEngine, Shape, tuning};
use super::reference::ReferenceEngine;
use crate::device::{Gpu, Search};
use crate::model::{Board, Size, World};
use crate::{Error, Result, words};

/// A way of stepping a board. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineKind {
    /// The GPU if there is an adapter, and otherwise the CPU.
    #[default]
    Auto,
    /// Compute shaders.
    Gpu,
    /// Vector instructions, on all cores.
    Cpu,
    /// The rules written plainly: slow, and the standard for the others.
    Reference,
}

impl EngineKind {
    pub(crate) const ALL: [Self; 4] = [Self::Auto, Self::Gpu, Self::Cpu, Self::Reference];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Reference => "reference",
        }
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        words::choose(text, "an engine", &Self::ALL, Self::name)
    }
}

/// A kind of engine with what it runs on, ready to load boards.
#[derive(Clone)]
pub enum Engines {
    Gpu(Gpu, Shape),
    Cpu(Vectors),
    Reference,
}

impl Engines {
    /// Also gives a notice for the user, if there is something that they would not expect.
    pub fn choose(kind: EngineKind, search: &Search) -> Result<(Self, Option<String>)> {
        match kind {
            EngineKind::Gpu => Ok(Self::tuned(search.open()?)),
            EngineKind::Cpu => Ok((Self::cpu(), None)),
            EngineKind::Reference => Ok((Self::Reference, None)),
            EngineKind::Auto => match search.open() {
                Ok(gpu) => Ok(Self::tuned(gpu)),
                Err(cause) if search.name.is_some() => Err(cause),
                Err(cause) => Ok((Self::cpu(), Some(format!("running on the CPU: {cause}")))),
            },
        }
    }

    /// With the shape that is remembered for the adapter, or else the usual one for its kind.
    pub fn tuned(gpu: Gpu) -> (Self, Option<String>) {
        let (shape, notice) = tuning::shape_for(&gpu.summary());
        (Self::Gpu(gpu, shape), notice)
    }

    #[cfg(test)]
    pub fn on(gpu: Gpu) -> Self {
        let shape = Shape::for_adapter(gpu.summary().kind);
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
        }
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        match self {
            Self::Gpu(gpu, _) => Some(gpu),
            _ => None,
        }
    }

    /// Refuses a soup that would not fit, before any time is spent on making it.
    pub fn check_soup(&self, world: World, size: Size, live_cells: u128) -> Result<()> {
        let what = format!("a {size} soup");
        match self {
            Self::Gpu(gpu, _) => {
                GpuEngine::directory(gpu, world.space).check_room_for(size.centred(), what)
            }
            Self::Cpu(_) => CpuEngine::directory(world.space).check_room_for(size.centred(), what),
            Self::Reference => ReferenceEngine::check_room(live_cells, &what),
        }
    }

    pub fn load(&self, board: &Board) -> Result<Box<dyn Engine>> {
        Ok(match self {
            Self::Gpu(gpu, shape) => Box::new(GpuEngine::new(gpu, *shape, board)?),
            Self::Cpu(vectors) => Box::new(CpuEngine::new(*vectors, board)?),
            Self::Reference => Box::new(ReferenceEngine::new(board)?),
        })
    }
}

impl fmt::Display for Engines {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gpu(gpu, _) => write!(out, "gpu: {}", gpu.summary()),
            Self::Cpu(vectors) => {
                let threads = words::counted(rayon::current_num_threads() as u64, "thread");
                write!(out, "cpu: {}, {threads}", vectors.name)
            }
            Self::Reference => self.kind().fmt(out),
        }
    }
}
