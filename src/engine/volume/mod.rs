//! The engines for three-dimensional boards. A volume is always bounded, and is kept whole.

mod cpu;
pub mod gpu;
mod host;
mod reference;
mod sums;
#[cfg(test)]
pub(super) mod tests;

use glam::UVec3;

pub use self::host::HostVolume;
use super::Lattice;
use crate::device::{Gpu, Texture3d};
use crate::fault::Result;
use crate::model::{
    Census, ColourLaw, Pattern, Point, Point3, Solid, Space, Volume, VolumeCensus, VolumeSetting,
};

impl Lattice for Volume {
    type Cell = Point3;
    type World = VolumeSetting;
    type Census = VolumeCensus;
    /// An image is a copy of the cells on the given device, which stepping leaves alone.
    type ImageRequest = Gpu;
    type Image = Texture3d;

    fn world(&self) -> VolumeSetting {
        let world = self.history.is_none().then_some(self.world);
        VolumeSetting { size: self.cells.size(), world }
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

    fn locate(setting: VolumeSetting, cell: Point3) -> Result<Point> {
        Ok(Solid::spread(cell.place(setting.size)?))
    }

    fn cell_at(setting: VolumeSetting, place: Point) -> Point3 {
        Point3::of(Solid::unspread(place), setting.size)
    }

    fn tiles_of(_: VolumeSetting, pattern: &Pattern) -> Vec<Point> {
        let mut layers: Vec<u32> =
            pattern.cells().map(|(cell, _)| Solid::unspread(cell).z).collect();
        layers.sort_unstable();
        layers.dedup();
        layers.into_iter().map(layer_key).collect()
    }
}

/// A volume's tiles are its layers.
fn layer_key(z: u32) -> Point {
    Point::new(0, z.into())
}

fn all_layers(size: UVec3) -> Vec<Point> {
    (0..size.z).map(layer_key).collect()
}
