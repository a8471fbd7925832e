//! A volume in an engine, which can be copied out of it and into another.

use std::borrow::Cow;

use glam::UVec3;

use super::cpu::CpuVolume;
use super::gpu::{GpuVolume, check_back_end};
use super::reference;
use crate::engine::auto::{Auto, Runner};
use crate::engine::{EngineKind, Engines, Halt};
use crate::model::{Colour, Solid, Volume, VolumeWorld};
use crate::{Error, Result};

/// Seconds to move a volume, for each of its cells.
const MOVING_A_CELL: f64 = 1e-9;

/// Where the cells are, and how they come to the next generation.
enum Stepper {
    Gpu(Box<GpuVolume>),
    Cpu(Box<CpuVolume>),
    Reference(Solid),
    /// A flat board's history, which shows one more layer each generation.
    History {
        shown: Solid,
        whole: Solid,
        layers: u32,
    },
}

pub struct Loaded {
    stepper: Stepper,
    pub engines: Engines,
    world: VolumeWorld,
    size: UVec3,
    generation: u64,
}

impl Loaded {
    pub fn new(engines: Engines, volume: &Volume) -> Result<Self> {
        let stepper = match &engines {
            Engines::Gpu(gpu, _) => Stepper::Gpu(GpuVolume::new(gpu, volume)?.into()),
            &Engines::Cpu(vectors) => {
                Stepper::Cpu(CpuVolume::new(vectors, volume.world, volume.cells.clone()).into())
            }
            Engines::Reference => Stepper::Reference(volume.cells.clone()),
            other => {
                let kind = other.kind();
                return Err(Error::input(format!(
                    "the {kind} engine runs only flat boards, not a volume"
                )));
            }
        };
        Ok(Self::with(stepper, engines, volume))
    }

    /// On a back end that cannot step volumes, `auto` takes the CPU and says so.
    pub fn for_auto(auto: &Auto, engines: Engines, volume: &Volume) -> Result<Self> {
        let Some(Err(cause)) = engines.gpu().map(check_back_end) else {
            return Self::new(engines, volume);
        };
        auto.search.tell(format!("running on the CPU: {cause}"));
        Self::new(Engines::cpu(), volume)
    }

    /// For a volume whose layers are generations, as `engines` made them.
    pub fn history(engines: Engines, history: &Volume) -> Self {
        let (mut shown, whole) = (Solid::empty(history.cells.size()), history.cells.clone());
        shown.layer_mut(0).copy_from_slice(whole.layer(0));
        Self::with(Stepper::History { shown, whole, layers: 1 }, engines, history)
    }

    fn with(stepper: Stepper, engines: Engines, volume: &Volume) -> Self {
        let Volume { world, generation, .. } = *volume;
        Self { stepper, engines, world, size: volume.cells.size(), generation }
    }

    pub fn on_gpu(&self) -> Option<&GpuVolume> {
        if let Stepper::Gpu(volume) = &self.stepper { Some(volume) } else { None }
    }

    /// Gives colours to some places on the board, in order.
    pub fn paint(&mut self, places: &[(UVec3, Colour)]) -> Result<()> {
        match &mut self.stepper {
            Stepper::Gpu(volume) => volume.paint(places)?,
            Stepper::Cpu(volume) => {
                places.iter().for_each(|&(place, colour)| volume.set(place, colour))
            }
            Stepper::Reference(cells) => {
                places.iter().for_each(|&(place, colour)| cells.set(place, colour))
            }
            Stepper::History { .. } => return Err(Error::input("a history cannot be edited")),
        }
        Ok(())
    }

    pub fn cells(&self) -> Result<Cow<'_, Solid>> {
        match &self.stepper {
            Stepper::Gpu(volume) => volume.cells().map(Cow::Owned),
            Stepper::Cpu(volume) => Ok(Cow::Borrowed(volume.cells())),
            Stepper::Reference(cells) | Stepper::History { shown: cells, .. } => {
                Ok(Cow::Borrowed(cells))
            }
        }
    }

    pub fn volume(&self) -> Result<Volume> {
        let cells = self.cells()?.into_owned();
        Ok(Volume { world: self.world, cells, generation: self.generation })
    }
}

impl Runner for Loaded {
    type Field = Auto;

    fn now(auto: &Auto) -> f64 {
        auto.now()
    }

    fn excuse(auto: &Auto, kind: EngineKind, fault: Error) -> Result<()> {
        auto.excuse(kind, fault)
    }

    fn kind(&self) -> EngineKind {
        self.engines.kind()
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn advance(&mut self, goal: u64) -> Result<(), Halt> {
        let wanted = goal - self.generation;
        self.generation += match &mut self.stepper {
            Stepper::Gpu(volume) => volume.advance(wanted)?,
            Stepper::Cpu(volume) => volume.advance(wanted),
            Stepper::Reference(cells) => {
                *cells = reference::step(self.world, cells)?;
                1
            }
            Stepper::History { layers, .. } if *layers == self.size.z => wanted,
            Stepper::History { shown, whole, layers } => {
                shown.layer_mut(*layers).copy_from_slice(whole.layer(*layers));
                *layers += 1;
                1
            }
        };
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        self.engines.wait()
    }

    fn moving_time(&mut self) -> Result<f64> {
        Ok(self.size.as_dvec3().element_product() * MOVING_A_CELL)
    }

    fn copied_to(&mut self, kind: EngineKind, auto: &Auto) -> Result<Option<Self>> {
        auto.engines(kind)?.map(|engines| Self::new(engines, &self.volume()?)).transpose()
    }
}
