//! The two texture arrays that hold every tile: one the current generation, one the next.

use glam::UVec3;
use wgpu::BindingResource;

use crate::device::{Constants, Gpu};
use crate::engine::tiles::{Slot, TILE_SIDE};
use crate::{Error, Result, words};

pub const TILE_ROWS: u32 = TILE_SIDE as u32;
pub const TILE_WORDS: u32 = TILE_ROWS / 32;
pub const TEXEL_BYTES: u32 = 16;
const TILE_BYTES: u64 = (TILE_WORDS * TILE_ROWS * TEXEL_BYTES) as u64;

/// How slots are laid out: each layer is an atlas of the same size, so growing moves no tile.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    columns: u32,
    rows: u32,
    most_layers: u32,
}

impl Layout {
    /// On the GL back end, an array texture of one layer, or of 6 or 12 square ones, is taken
    /// for another kind of texture and reads as zeros. Layers here are always taller than wide.
    const FEWEST_LAYERS: u32 = 2;

    /// 64 texels: GPUs store textures in blocks up to that wide, and would pad anything narrower.
    const FEWEST_COLUMNS: u32 = 8;

    /// Layers are as small as they can be while the largest pool that is allowed stays in reach.
    pub fn new(limits: &wgpu::Limits) -> Self {
        // wgpu has no limit on a texture's bytes, but drivers limit all allocations alike.
        let most_slots = (limits.max_buffer_size / TILE_BYTES).min(1 << 20) as u32;
        let (side, layers) = (limits.max_texture_dimension_2d, limits.max_texture_array_layers);
        let layer_slots = most_slots.div_ceil(layers).next_power_of_two();
        let rows = layer_slots.div_ceil(Self::FEWEST_COLUMNS).min(1 << (side / TILE_ROWS).ilog2());
        let columns =
            (layer_slots / rows).clamp(Self::FEWEST_COLUMNS, rows * TILE_ROWS / TILE_WORDS / 2);
        Self {
            columns,
            rows,
            most_layers: (most_slots / (columns * rows)).clamp(Self::FEWEST_LAYERS, layers),
        }
    }

    pub fn slots(self) -> Slot {
        self.most_layers * self.layer_slots()
    }

    /// What `common/pool.wgsl` needs.
    pub fn constants(self) -> Constants {
        Constants::default().with("LAYER_COLUMNS", self.columns).with("LAYER_ROWS", self.rows)
    }

    fn layer_slots(self) -> Slot {
        self.columns * self.rows
    }

    fn layers_for(self, slots: Slot) -> u32 {
        slots.div_ceil(self.layer_slots()).max(Self::FEWEST_LAYERS)
    }

    fn corner(self, slot: Slot) -> wgpu::Origin3d {
        let row = slot / self.columns;
        wgpu::Origin3d {
            x: slot % self.columns * TILE_WORDS,
            y: row % self.rows * TILE_ROWS,
            z: row / self.rows,
        }
    }
}

/// Which of a slot's two copies.
#[derive(Clone, Copy)]
pub enum Age {
    Current,
    /// The generation before the last pass, which the next pass overwrites.
    Older,
}

pub struct Pool {
    pub(super) gpu: Gpu,
    layout: Layout,
    /// The current generation first.
    copies: [wgpu::TextureView; 2],
}

impl Pool {
    /// A pool of at least `slots` empty slots.
    pub fn new(gpu: &Gpu, layout: Layout, slots: Slot) -> Result<Self> {
        let size = UVec3::new(
            layout.columns * TILE_WORDS,
            layout.rows * TILE_ROWS,
            layout.layers_for(slots),
        );
        let copy = || {
            let (format, usage) =
                (wgpu::TextureFormat::Rgba32Uint, wgpu::TextureUsages::STORAGE_BINDING);
            gpu.texture("tile pool", size, format, usage)
                .create_view(&wgpu::TextureViewDescriptor::default())
        };
        let copies = gpu.try_allocate(|| [copy(), copy()]).ok_or_else(|| {
            Error::Limit(format!(
                "the board needs {} for {} of 256×256 cells, which is more than {} has free",
                words::memory(2 * u128::from(TILE_BYTES) * u128::from(slots)),
                words::counted(slots, "tile"),
                gpu.summary(),
            ))
        })?;
        Ok(Self { gpu: gpu.clone(), layout, copies })
    }

    /// Grows to hold at least `slots`, with some to spare but never more than `most`.
    pub fn reserve(&mut self, slots: Slot, most: Slot) -> Result<()> {
        if slots <= self.slots() {
            return Ok(());
        }
        let roomy = Self::new(&self.gpu, self.layout, (slots + slots / 4).min(most));
        let grown = roomy.or_else(|_| Self::new(&self.gpu, self.layout, slots))?;
        let mut encoder = self.gpu.encoder();
        for (old, new) in self.copies.iter().zip(&grown.copies) {
            // The GL back end copies only one layer at a time.
            for z in 0..old.texture().depth_or_array_layers() {
                let [from, to] =
                    [old, new].map(|copy| texels_at(copy, wgpu::Origin3d { x: 0, y: 0, z }));
                let layer = wgpu::Extent3d { depth_or_array_layers: 1, ..old.texture().size() };
                encoder.copy_texture_to_texture(from, to, layer);
            }
        }
        self.gpu.submit(encoder)?;
        *self = grown;
        Ok(())
    }

    pub fn swap(&mut self) {
        self.copies.reverse();
    }

    pub fn bytes(&self) -> u64 {
        2 * u64::from(self.slots()) * TILE_BYTES
    }

    pub fn binding(&self, age: Age) -> BindingResource<'_> {
        BindingResource::TextureView(&self.copies[age as usize])
    }

    /// One copy of a slot, as the source or destination of a transfer.
    pub fn place(&self, age: Age, slot: Slot) -> wgpu::TexelCopyTextureInfo<'_> {
        texels_at(&self.copies[age as usize], self.layout.corner(slot))
    }

    fn slots(&self) -> Slot {
        self.copies[0].texture().depth_or_array_layers() * self.layout.layer_slots()
    }
}

fn texels_at(copy: &wgpu::TextureView, origin: wgpu::Origin3d) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo { origin, ..copy.texture().as_image_copy() }
}
