//! What an engine gives the display: densities for a view, wherever they were counted.

use crate::device::Gpu;
use crate::fault::Result;
use crate::model::{Densities, Grain};

/// How much red, green and blue lies in each bin of a view.
pub enum Coverage {
    Host(Densities),
    /// An `Rgba16Uint` texel a bin. Drawing it reads nothing back.
    Device(Gpu, Densities<wgpu::Texture>),
}

impl Coverage {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Uint;

    /// The most bins each way that the host counts: a texture that every adapter can hold.
    pub const LONGEST_SIDE: u32 = 8192;

    #[cfg(feature = "window")]
    pub fn grid(&self) -> crate::model::BinGrid {
        let (Self::Host(Densities { grid, .. }) | Self::Device(_, Densities { grid, .. })) = self;
        *grid
    }

    pub fn with_grain(self, grain: Grain) -> Self {
        match self {
            Self::Host(densities) => Self::Host(Densities { grain, ..densities }),
            Self::Device(gpu, densities) => Self::Device(gpu, Densities { grain, ..densities }),
        }
    }

    pub async fn into_densities(self) -> Result<Densities> {
        match self {
            Self::Host(densities) => Ok(densities),
            Self::Device(gpu, Densities { grid, grain, bins }) => {
                Ok(Densities { grid, grain, bins: gpu.read_texture(&bins).await? })
            }
        }
    }
}
