//! The engines for three-dimensional boards. A volume is always bounded, and is kept whole.

mod cpu;
pub mod gpu;
mod host;
mod reference;
mod sums;
#[cfg(test)]
pub(super) mod tests;

use glam::UVec3;

use self::gpu::GpuVolume;
use self::host::HostVolume;
use super::auto::Auto;
use super::{Backend, Engine, EngineKind, Lattice};
use crate::device::{Gpu, Texture3d};
use crate::fault::Result;
use crate::model::{
    Census, ColourLaw, Pattern, Point, Solid, Space, Spot, Volume, VolumeCensus, VolumeSetting,
};

impl Lattice for Volume {
    type Cell = Spot;
    type World = VolumeSetting;
    type Census = VolumeCensus;
    /// A copy of the cells on that device, which stepping leaves alone.
    type Lens = Gpu;
    type Image = Texture3d;

    fn world(&self) -> VolumeSetting {
        VolumeSetting {
            size: self.cells.size(),
            world: self.history.is_none().then_some(self.world),
        }
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    #[cfg(feature = "window")]
    fn bytes(&self) -> usize {
        size_of_val(self.cells.texels())
    }

    fn law(setting: VolumeSetting) -> Option<ColourLaw> {
        Some(setting.world.unwrap_or_default().law)
    }

    fn space(_: VolumeSetting) -> Space {
        Space::INFINITE
    }

    fn flattened(census: VolumeCensus) -> Census {
        census.flat
    }

    fn locate(setting: VolumeSetting, cell: Spot) -> Result<Point> {
        Ok(Solid::spread(cell.place(setting.size)?))
    }

    fn cell_at(setting: VolumeSetting, place: Point) -> Spot {
        Spot::of(Solid::unspread(place), setting.size)
    }

    fn tiles_of(_: VolumeSetting, pattern: &Pattern) -> Vec<Point> {
        let mut layers: Vec<u32> =
            pattern.cells().map(|(cell, _)| Solid::unspread(cell).z).collect();
        layers.sort_unstable();
        layers.dedup();
        layers.into_iter().map(layer_key).collect()
    }

    fn kinds(&self, auto: &Auto) -> Vec<EngineKind> {
        if self.history.is_some() { vec![EngineKind::Cpu] } else { auto.steppers() }
    }

    async fn load(&self, backend: &Backend) -> Result<Box<dyn Engine<Self>>> {
        Ok(match backend.gpu().filter(|_| self.history.is_none()) {
            Some(gpu) => Box::new(GpuVolume::new(gpu, self).await?),
            None => Box::new(HostVolume::new(backend, self)?),
        })
    }
}

/// A volume's tiles are its layers.
fn layer_key(z: u32) -> Point {
    Point::new(0, z.into())
}

fn all_layers(size: UVec3) -> Vec<Point> {
    (0..size.z).map(layer_key).collect()
}
