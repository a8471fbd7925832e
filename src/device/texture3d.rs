//! Three-dimensional textures, moved to and from the host a few layers at a time.

use glam::{UVec2, UVec3};

use super::commands::pitch;
use super::{Commands, Gpu, extent};
use crate::fault::Result;

/// Staging memory is never more than this, or than one layer.
const SLAB_BYTES: usize = 16 << 20;

/// The workgroup size of every shader that has an invocation for each texel of a layer.
const WORKGROUP: u32 = 64;

/// A texture that shaders can read, and on most back ends write.
#[derive(Clone)]
pub struct Texture3d {
    pub size: UVec3,
    pub view: wgpu::TextureView,
}

impl Texture3d {
    /// wgpu's GL back end gives a shader only the first layer to write to.
    pub fn is_writable_on(gpu: &Gpu) -> bool {
        gpu.adapter.get_info().backend != wgpu::Backend::Gl
    }

    /// A texture of zeros, or `None` if the adapter has no room.
    pub async fn new(gpu: &Gpu, size: UVec3, format: wgpu::TextureFormat) -> Result<Option<Self>> {
        use wgpu::TextureUsages as Usages;
        let written = if gpu.can_compute() { Usages::STORAGE_BINDING } else { Usages::empty() };
        let descriptor = wgpu::TextureDescriptor {
            label: Some("volume"),
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D3,
            format,
            usage: written | Usages::TEXTURE_BINDING | Usages::COPY_SRC | Usages::COPY_DST,
            view_formats: &[],
        };
        let create = || gpu.device.create_texture(&descriptor).create_view(&Default::default());
        Ok(gpu.try_allocate(create).await?.map(|view| Self { size, view }))
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }

    /// The workgroups for one invocation per texel of a layer, `deep` times over.
    pub fn workgroups(&self, deep: u32) -> UVec2 {
        UVec2::new((self.size.x * self.size.y).div_ceil(WORKGROUP), deep)
    }

    pub fn copy_to(&self, commands: &mut Commands, other: &Self) {
        commands.encoder.copy_texture_to_texture(self.at(0), other.at(0), extent(self.size));
    }

    /// `texels` are whole layers.
    pub async fn write<T: bytemuck::Pod>(&self, gpu: &Gpu, first: u32, texels: &[T]) -> Result<()> {
        let (layers, length) = self.slab::<T>();
        for (z, slab) in (first..).step_by(layers).zip(texels.chunks(length)) {
            let mut commands = gpu.commands();
            commands.write(&[self.at(z)], self.size_of(slab), slab).await?;
            commands.submit()?.confirm().await?;
        }
        Ok(())
    }

    /// Fills `texels`, which are whole layers.
    pub async fn read<T: bytemuck::Pod>(
        &self,
        gpu: &Gpu,
        first: u32,
        texels: &mut [T],
    ) -> Result<()> {
        let (layers, length) = self.slab::<T>();
        for (z, slab) in (first..).step_by(layers).zip(texels.chunks_mut(length)) {
            slab.copy_from_slice(&gpu.commands().read(&[self.at(z)], self.size_of(slab)).await?);
        }
        Ok(())
    }

    /// The layers that are moved at a time, and their texels.
    fn slab<T>(&self) -> (usize, usize) {
        let layers = (SLAB_BYTES / (pitch::<T>(self.size) * self.size.y as usize)).max(1);
        (layers, layers * (self.size.x * self.size.y) as usize)
    }

    fn size_of<T>(&self, layers: &[T]) -> UVec3 {
        self.size.with_z(layers.len() as u32 / (self.size.x * self.size.y))
    }

    fn at(&self, z: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: 0, z },
            ..self.view.texture().as_image_copy()
        }
    }
}
