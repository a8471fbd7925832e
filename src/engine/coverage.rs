//! What an engine gives the display: densities for a view, wherever they were counted.

use crate::device::Gpu;
use crate::fault::Result;
use crate::model::{BinGrid, Densities};

/// How much red, green and blue lies in each bin of a view.
pub enum Coverage {
    Host(Densities),
    /// An `Rgba16Uint` texel a bin. Drawing it reads nothing back.
    Device {
        gpu: Gpu,
        grid: BinGrid,
        texture: wgpu::Texture,
    },
}

impl Coverage {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Uint;

    /// The most bins each way that the host counts: a texture that every adapter can hold.
    pub const LONGEST_SIDE: u32 = 8192;

    #[cfg(feature = "window")]
    pub fn grid(&self) -> BinGrid {
        let (Self::Host(Densities { grid, .. }) | Self::Device { grid, .. }) = self;
        *grid
    }

    pub async fn into_densities(self) -> Result<Densities> {
        match self {
            Self::Host(densities) => Ok(densities),
            Self::Device { gpu, grid, texture } => {
                Ok(Densities { grid, bins: gpu.read_texture(&texture).await? })
            }
        }
    }
}
