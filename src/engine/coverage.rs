//! The densities that an engine gives the display, on the host or on a GPU.

use crate::device::Gpu;
use crate::fault::Result;
use crate::model::{Densities, Grain};

/// How much red, green and blue lies in each bin of a view.
pub enum Coverage {
    Host(Densities),
    /// One `Rgba16Uint` texel per bin, which is drawn without a read-back.
    Device(Gpu, Densities<wgpu::Texture>),
}

impl Coverage {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Uint;

    /// The most bins along each axis. Every adapter can hold a texture of this size.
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
