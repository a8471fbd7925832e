//! The engines that keep a volume in the host's memory: the CPU engine, the reference, and a history's player.

use async_trait::async_trait;

use super::cpu::CpuVolume;
use super::gpu::upload;
use super::{all_layers, reference};
use crate::device::{Gpu, Texture3d};
use crate::engine::Engine;
use crate::engine::cpu::Vectors;
use crate::fault::{Fault, Result};
use crate::model::{
    History, Pattern, Point, Rect, Solid, Volume, VolumeCensus, VolumeSetting, VolumeWorld,
};

enum Stepper {
    Cpu(Box<CpuVolume>),
    Reference(Solid),
    /// The layers that are shown so far, and the whole history.
    History(Solid, History),
}

pub struct HostVolume {
    stepper: Stepper,
    world: VolumeWorld,
    generation: u64,
}

impl HostVolume {
    /// With no `vectors`, this is the reference engine.
    pub fn new(vectors: Option<Vectors>, volume: &Volume) -> Result<Self> {
        crate::host::check_memory(2 * size_of_val(volume.cells.texels()) as u128, "the volume")?;
        let Volume { world, cells, generation, history } = volume.clone();
        let stepper = match (history, vectors) {
            (Some(history), _) => Stepper::History(cells, history),
            (_, Some(vectors)) => Stepper::Cpu(CpuVolume::new(vectors, world, cells).into()),
            _ => Stepper::Reference(cells),
        };
        Ok(Self { stepper, world, generation })
    }

    fn solid(&self) -> &Solid {
        match &self.stepper {
            Stepper::Cpu(volume) => volume.cells(),
            Stepper::Reference(cells) | Stepper::History(cells, _) => cells,
        }
    }
}

#[async_trait(?Send)]
impl Engine<Volume> for HostVolume {
    fn generation(&self) -> u64 {
        self.generation
    }

    async fn advance(&mut self, goal: u64) -> Result<()> {
        let wanted = goal - self.generation;
        self.generation += match &mut self.stepper {
            Stepper::Cpu(volume) => volume.advance(wanted),
            Stepper::Reference(cells) => {
                *cells = reference::step(self.world, cells)?;
                1
            }
            Stepper::History(shown, History { layers, first_generation }) => {
                let next = self.generation + 1 - *first_generation;
                if next < layers.size().z.into() {
                    shown.layer_mut(next as u32).copy_from_slice(layers.layer(next as u32));
                    1
                } else {
                    wanted
                }
            }
        };
        Ok(())
    }

    async fn flip(&mut self, flips: &Pattern) -> Result<()> {
        for (cell, planes) in flips.cells() {
            let place = Solid::unspread(cell);
            let colour = self.solid().get(place) ^ planes;
            match &mut self.stepper {
                Stepper::Cpu(volume) => volume.set(place, colour),
                Stepper::Reference(cells) => cells.set(place, colour),
                Stepper::History(..) => return Err(Fault::input("a history cannot be edited")),
            }
        }
        Ok(())
    }

    async fn census(&mut self) -> Result<VolumeCensus> {
        Ok(self.solid().census())
    }

    async fn live_tiles(&mut self, _: Rect) -> Result<Vec<Point>> {
        Ok(all_layers(self.solid().size()))
    }

    async fn cells(&mut self, layers: &[Point]) -> Result<Pattern> {
        let mut cells = Pattern::default();
        for z in layers.iter().map(|key| key.y as u32) {
            cells.absorb(self.solid().spread_layer(z, z));
        }
        Ok(cells)
    }

    async fn snapshot(&mut self, _: VolumeSetting) -> Result<Volume> {
        let history = match &self.stepper {
            Stepper::History(_, history) => Some(history.clone()),
            _ => None,
        };
        let cells = self.solid().clone();
        Ok(Volume { world: self.world, cells, generation: self.generation, history })
    }

    async fn bytes(&mut self) -> Result<f64> {
        Ok(size_of_val(self.solid().texels()) as f64)
    }

    async fn image(&mut self, gpu: &Gpu) -> Result<Texture3d> {
        upload(gpu, self.solid()).await
    }
}
