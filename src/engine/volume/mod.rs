//! The engines for three-dimensional boards. A volume is always bounded, and is kept whole.

mod baseline;
mod cpu;
pub mod gpu;
mod reference;
#[cfg(test)]
pub(super) mod tests;

use std::borrow::Cow;
use std::collections::VecDeque;

pub use baseline::VolumeBaseline;
use glam::UVec3;

use self::gpu::GpuVolume;
use super::Engines;
use crate::device::{Brick, Gpu};
use crate::model::{Colour, Solid, Volume, VolumeCensus, VolumeMove, VolumeWorld};
use crate::{Error, Result};

/// Where the cells are, and how they come to the next generation.
enum Stepper {
    Gpu(Box<GpuVolume>),
    Cpu(Solid),
    Reference(Solid),
    /// A flat board's history, which shows one more layer each generation.
    History {
        shown: Solid,
        whole: Solid,
        layers: u32,
    },
}

/// A volume in play.
pub struct VolumeSimulation {
    stepper: Stepper,
    pub engines: Engines,
    pub world: VolumeWorld,
    pub size: UVec3,
    generation: u64,
    /// In the order in which they are due.
    moves: VecDeque<VolumeMove>,
}

impl VolumeSimulation {
    /// No move may be before the volume's generation.
    pub fn start(engines: &Engines, volume: &Volume, moves: &[VolumeMove]) -> Result<Self> {
        let stepper = match engines {
            Engines::Auto(_) => return Self::start(&engines.for_volume()?, volume, moves),
            Engines::Gpu(gpu, _) => Stepper::Gpu(GpuVolume::new(gpu, volume)?.into()),
            Engines::Cpu(_) => Stepper::Cpu(volume.cells.clone()),
            Engines::Reference => Stepper::Reference(volume.cells.clone()),
            Engines::HashLife(_) => {
                return Err(Error::input(
                    "the hashlife engine runs only flat boards, not a volume",
                ));
            }
        };
        let mut simulation = Self::new(stepper, engines.clone(), volume);
        simulation.moves.extend(moves);
        simulation.moves.make_contiguous().sort_by_key(|planned| planned.generation);
        simulation.make_due_moves().map(|()| simulation)
    }

    /// For a volume whose layers are generations, as `engines` made them.
    pub fn unfold(engines: &Engines, history: &Volume) -> Self {
        let (mut shown, whole) = (Solid::empty(history.cells.size()), history.cells.clone());
        shown.layer_mut(0).copy_from_slice(whole.layer(0));
        Self::new(Stepper::History { shown, whole, layers: 1 }, engines.clone(), history)
    }

    fn new(stepper: Stepper, engines: Engines, volume: &Volume) -> Self {
        let Volume { world, generation, .. } = *volume;
        Self {
            stepper,
            engines,
            world,
            size: volume.cells.size(),
            generation,
            moves: VecDeque::new(),
        }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Does a moment's work towards generation `goal`, if that is in the future.
    pub fn advance(&mut self, goal: u64) -> Result<()> {
        let stop = self.moves.front().map_or(goal, |next| next.generation.min(goal));
        let Some(wanted @ 1..) = stop.checked_sub(self.generation) else { return Ok(()) };
        self.generation += match &mut self.stepper {
            Stepper::Gpu(volume) => volume.advance(wanted)?,
            Stepper::Cpu(cells) => {
                *cells = cpu::step(self.world, cells);
                1
            }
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
        self.make_due_moves()
    }

    pub fn run_to(&mut self, goal: u64, mut progress: impl FnMut(u64)) -> Result<()> {
        while self.generation < goal {
            self.advance(goal)?;
            progress(self.generation);
        }
        Ok(())
    }

    /// Gives colours to some places on the board, in order.
    pub fn paint(&mut self, places: &[(UVec3, Colour)]) -> Result<()> {
        match &mut self.stepper {
            Stepper::Gpu(volume) => return volume.paint(places),
            Stepper::Cpu(cells) | Stepper::Reference(cells) => {
                places.iter().for_each(|&(place, colour)| cells.set(place, colour))
            }
            Stepper::History { .. } => return Err(Error::input("a history cannot be edited")),
        }
        Ok(())
    }

    pub fn cells(&self) -> Result<Cow<'_, Solid>> {
        match &self.stepper {
            Stepper::Gpu(volume) => volume.cells().map(Cow::Owned),
            Stepper::Cpu(cells)
            | Stepper::Reference(cells)
            | Stepper::History { shown: cells, .. } => Ok(Cow::Borrowed(cells)),
        }
    }

    pub fn volume(&self) -> Result<Volume> {
        Ok(Volume {
            world: self.world,
            cells: self.cells()?.into_owned(),
            generation: self.generation,
        })
    }

    pub fn census(&self) -> Result<VolumeCensus> {
        match &self.stepper {
            Stepper::Gpu(volume) => volume.census(),
            _ => Ok(self.cells()?.census()),
        }
    }

    /// A copy of the cells to draw from, which stepping leaves alone. If this runs on a GPU, it
    /// must be the same one, and nothing is read back.
    pub fn texture(&self, gpu: &Gpu) -> Result<Brick> {
        let copy = gpu::packed_brick(gpu, self.size)?;
        if let Stepper::Gpu(volume) = &self.stepper {
            let mut encoder = gpu.encoder();
            volume.current().copy_to(&mut encoder, &copy);
            return gpu.submit(encoder).map(|_| copy);
        }
        copy.write(gpu, 0, self.cells()?.texels()).map(|()| copy)
    }

    fn make_due_moves(&mut self) -> Result<()> {
        let count = self.moves.partition_point(|next| next.generation <= self.generation);
        let due =
            self.moves.drain(..count).map(|made| Ok((made.cell.place(self.size)?, made.colour)));
        let due: Vec<(UVec3, Colour)> = due.collect::<Result<_>>()?;
        if due.is_empty() { Ok(()) } else { self.paint(&due) }
    }
}
