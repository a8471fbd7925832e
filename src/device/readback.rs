//! Brings results back from the GPU.

use std::sync::mpsc;

use super::Gpu;
use crate::{Error, Result};

/// A buffer that commands copy into, for the host to read.
pub struct Readback {
    buffer: wgpu::Buffer,
}

impl Readback {
    pub fn new(gpu: &Gpu, bytes: u64) -> Self {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        Self { buffer: gpu.buffer("readback", bytes, usage) }
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// As the destination of a copy from a texture.
    pub fn rows(&self, offset: u64, bytes_per_row: u32) -> wgpu::TexelCopyBufferInfo<'_> {
        let bytes_per_row = Some(bytes_per_row);
        let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
        wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout }
    }

    /// Submits the commands that fill the buffer, waits for them, and gives `read` its bytes.
    pub fn read<T>(
        &self,
        gpu: &Gpu,
        encoder: wgpu::CommandEncoder,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let failed = |cause: &dyn std::error::Error| {
            Error::Gpu(format!("cannot read from the GPU: {cause}"))
        };
        let (sender, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., move |result| {
            // The receiver is gone only if waiting has already failed.
            let _ = sender.send(result);
        });
        gpu.wait(gpu.submit(encoder)?)?;
        mapped.recv().map_err(|cause| failed(&cause))?.map_err(|cause| failed(&cause))?;
        let result = read(&self.buffer.get_mapped_range(..).map_err(|cause| failed(&cause))?);
        self.buffer.unmap();
        Ok(result)
    }
}

impl Gpu {
    /// Every texel of a one-layer texture, row by row.
    pub fn read_texture<T: bytemuck::Pod>(&self, texture: &wgpu::Texture) -> Result<Vec<T>> {
        let row = texture.width() as usize * size_of::<T>();
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let readback = Readback::new(self, pitch as u64 * u64::from(texture.height()));
        let mut encoder = self.encoder();
        let rows = readback.rows(0, pitch as u32);
        encoder.copy_texture_to_buffer(texture.as_image_copy(), rows, texture.size());
        readback.read(self, encoder, |bytes| {
            bytes
                .chunks(pitch)
                .flat_map(|padded| bytemuck::cast_slice(&padded[..row]))
                .copied()
                .collect()
        })
    }
}
