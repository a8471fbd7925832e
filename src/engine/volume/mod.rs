//! The engines for three-dimensional boards. A volume is always bounded, and is kept whole.

mod baseline;
mod cpu;
pub mod gpu;
mod loaded;
mod reference;
mod sums;
#[cfg(test)]
pub(super) mod tests;

use std::borrow::Cow;
use std::collections::VecDeque;

pub use baseline::VolumeBaseline;
use glam::UVec3;

use self::loaded::Loaded;
use super::Engines;
use super::auto::{Outlook, Race, Runner};
use crate::Result;
use crate::device::{Brick, Gpu};
use crate::model::{Colour, Solid, Volume, VolumeCensus, VolumeMove, VolumeWorld};

/// A volume in play.
pub struct VolumeSimulation {
    race: Race<Loaded>,
    pub world: VolumeWorld,
    pub size: UVec3,
    /// In the order in which they are due.
    moves: VecDeque<VolumeMove>,
}

impl VolumeSimulation {
    /// No move may be before the volume's generation.
    pub fn start(engines: &Engines, volume: &Volume, moves: &[VolumeMove]) -> Result<Self> {
        let race = match engines {
            Engines::Auto(auto) => {
                auto.race(auto.steppers(), |engines| Loaded::for_auto(auto, engines, volume))?
            }
            named => Race::alone(Loaded::new(named.clone(), volume)?),
        };
        let mut simulation = Self::new(race, volume);
        simulation.moves.extend(moves);
        simulation.moves.make_contiguous().sort_by_key(|planned| planned.generation);
        simulation.make_due_moves().map(|()| simulation)
    }

    /// For a volume whose layers are generations, as `engines` made them.
    pub fn unfold(engines: &Engines, history: &Volume) -> Self {
        Self::new(Race::alone(Loaded::history(engines.clone(), history)), history)
    }

    fn new(race: Race<Loaded>, volume: &Volume) -> Self {
        Self { race, world: volume.world, size: volume.cells.size(), moves: VecDeque::new() }
    }

    /// Those that are running.
    pub fn engines(&self) -> &Engines {
        &self.race.leader().engines
    }

    /// Tells `auto` how much work is to come.
    pub fn expect(&mut self, outlook: Outlook) {
        self.race.outlook = outlook;
    }

    pub fn generation(&self) -> u64 {
        self.race.leader().generation()
    }

    /// Does a moment's work towards generation `goal`, if that is in the future.
    pub fn advance(&mut self, goal: u64) -> Result<()> {
        let stop = self.moves.front().map_or(goal, |next| next.generation.min(goal));
        if self.generation() < stop {
            self.race.advance(stop).map_err(|halt| halt.at(self.generation()))?;
        }
        self.make_due_moves()
    }

    pub fn run_to(&mut self, goal: u64, mut progress: impl FnMut(u64)) -> Result<()> {
        while self.generation() < goal {
            self.advance(goal)?;
            progress(self.generation());
        }
        Ok(())
    }

    /// Gives colours to some places on the board, in order.
    pub fn paint(&mut self, places: &[(UVec3, Colour)]) -> Result<()> {
        self.race.edit().paint(places)
    }

    pub fn cells(&self) -> Result<Cow<'_, Solid>> {
        self.race.leader().cells()
    }

    pub fn volume(&self) -> Result<Volume> {
        self.race.leader().volume()
    }

    pub fn census(&mut self) -> Result<VolumeCensus> {
        self.race.ask(|loaded| match loaded.on_gpu() {
            Some(volume) => volume.census(),
            None => Ok(loaded.cells()?.census()),
        })
    }

    /// A copy of the cells to draw from, which stepping leaves alone. If this runs on the same GPU,
    /// nothing is read back.
    pub fn texture(&mut self, gpu: &Gpu) -> Result<Brick> {
        let copy = gpu::packed_brick(gpu, self.size)?;
        self.race.ask(|loaded| match loaded.on_gpu() {
            Some(volume) if loaded.engines.gpu() == Some(gpu) => {
                let mut encoder = gpu.encoder();
                volume.current().copy_to(&mut encoder, &copy);
                gpu.submit(encoder).map(drop)
            }
            _ => copy.write(gpu, 0, loaded.cells()?.texels()),
        })?;
        Ok(copy)
    }

    fn make_due_moves(&mut self) -> Result<()> {
        let count = self.moves.partition_point(|next| next.generation <= self.generation());
        let due =
            self.moves.drain(..count).map(|made| Ok((made.cell.place(self.size)?, made.colour)));
        let due: Vec<(UVec3, Colour)> = due.collect::<Result<_>>()?;
        if due.is_empty() { Ok(()) } else { self.paint(&due) }
    }
}
