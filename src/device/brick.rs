//! Three-dimensional textures, moved to and from the host a few layers at a time.

use glam::{UVec2, UVec3};

use super::{Gpu, Readback};
use crate::Result;

/// Staging memory is never more than this, or than one layer.
const SLAB_BYTES: usize = 16 << 20;

/// Of every shader that has an invocation for each texel of a layer.
const WORKGROUP: u32 = 64;

/// A texture that shaders can read, and on most back ends write.
#[derive(Clone)]
pub struct Brick {
    pub size: UVec3,
    view: wgpu::TextureView,
}

impl Brick {
    /// wgpu's GL back end gives a shader only the first layer to write to.
    pub fn is_writable_on(gpu: &Gpu) -> bool {
        gpu.adapter.get_info().backend != wgpu::Backend::Gl
    }

    /// Of zeros. None if the adapter has no room.
    pub fn new(gpu: &Gpu, size: UVec3, format: wgpu::TextureFormat) -> Option<Self> {
        use wgpu::TextureUsages as Usages;
        let descriptor = wgpu::TextureDescriptor {
            label: Some("volume"),
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D3,
            format,
            usage: Usages::STORAGE_BINDING
                | Usages::TEXTURE_BINDING
                | Usages::COPY_SRC
                | Usages::COPY_DST,
            view_formats: &[],
        };
        let create = || {
            gpu.device
                .create_texture(&descriptor)
                .create_view(&wgpu::TextureViewDescriptor::default())
        };
        gpu.try_allocate(create).map(|view| Self { size, view })
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }

    /// For an invocation to each texel of a layer, `deep` times over.
    pub fn workgroups(&self, deep: u32) -> UVec2 {
        UVec2::new((self.size.x * self.size.y).div_ceil(WORKGROUP), deep)
    }

    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, other: &Self) {
        encoder.copy_texture_to_texture(self.at(0), other.at(0), extent(self.size));
    }

    /// `texels` are whole layers.
    pub fn write<T: bytemuck::Pod>(&self, gpu: &Gpu, first: u32, texels: &[T]) -> Result<()> {
        let (length, layers) = ((self.size.x * self.size.y) as usize, self.slab_layers::<T>());
        let bytes_per_row = Some(self.size.x * size_of::<T>() as u32);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row,
            rows_per_image: Some(self.size.y),
        };
        for (z, slab) in (first..).step_by(layers).zip(texels.chunks(length * layers)) {
            let size = self.size.with_z((slab.len() / length) as u32);
            gpu.queue.write_texture(self.at(z), bytemuck::cast_slice(slab), layout, extent(size));
            gpu.finish()?;
        }
        Ok(())
    }

    /// Fills `texels`, which are whole layers.
    pub fn read<T: bytemuck::Pod>(&self, gpu: &Gpu, first: u32, texels: &mut [T]) -> Result<()> {
        let (width, pitch, layers) =
            (self.size.x as usize, self.pitch::<T>(), self.slab_layers::<T>());
        let height = self.size.y as usize;
        for (z, slab) in (first..).step_by(layers).zip(texels.chunks_mut(width * height * layers)) {
            let (rows, mut encoder) = (slab.len() / width, gpu.encoder());
            let readback = Readback::new(gpu, (rows * pitch) as u64);
            let mut destination = readback.rows(0, pitch as u32);
            destination.layout.rows_per_image = Some(self.size.y);
            encoder.copy_texture_to_buffer(
                self.at(z),
                destination,
                extent(self.size.with_z((rows / height) as u32)),
            );
            readback.read(gpu, encoder, |bytes| {
                for (row, padded) in slab.chunks_mut(width).zip(bytes.chunks(pitch)) {
                    row.copy_from_slice(&bytemuck::cast_slice(padded)[..width]);
                }
            })?;
        }
        Ok(())
    }

    fn pitch<T>(&self) -> usize {
        (self.size.x as usize * size_of::<T>())
            .next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
    }

    fn slab_layers<T>(&self) -> usize {
        (SLAB_BYTES / (self.pitch::<T>() * self.size.y as usize)).max(1)
    }

    fn at(&self, z: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: 0, z },
            ..self.view.texture().as_image_copy()
        }
    }
}

fn extent(size: UVec3) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z }
}
