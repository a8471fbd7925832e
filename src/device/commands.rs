//! Records one submission: its uploads, passes and read-backs.
//!
//! Uploads are copies within the submission. wgpu's own `write_buffer` joins whichever submission comes next, which may
//! be a window's frame, and so would not be covered by a [`Receipt`].

use bytemuck::Pod;
use glam::{UVec2, UVec3};
use wgpu::{BindingResource, BufferUsages, TexelCopyTextureInfo};

use super::{Constants, Gpu, Readback, Receipt, Shader, extent, wgsl};
use crate::fault::{Fault, Result};

const STAGING: BufferUsages = BufferUsages::MAP_WRITE.union(BufferUsages::COPY_SRC);
const TABLE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

pub struct Commands {
    pub gpu: Gpu,
    pub encoder: wgpu::CommandEncoder,
    passes: u32,
    /// Buffers that go back to the pool after submission.
    recycled: Vec<wgpu::Buffer>,
}

/// The first `bytes` of a buffer, for shaders to read or write.
pub struct StorageBuffer {
    buffer: wgpu::Buffer,
    bytes: u64,
}

/// The count of the compute passes that have run on a device.
pub(super) struct Counter {
    count: StorageBuffer,
    /// None on an adapter without compute shaders.
    tick: Option<(wgpu::ComputePipeline, wgpu::BindGroup)>,
}

/// One buffer for the uniforms of many dispatches.
pub struct Uniforms {
    buffer: wgpu::Buffer,
    stride: usize,
}

impl Counter {
    pub fn shader() -> Shader {
        Shader::new("tick", Constants::default(), &[wgsl!("tick")])
    }

    fn new(gpu: &Gpu) -> Self {
        let count = |usage| StorageBuffer { buffer: gpu.buffer("passes", 4, usage), bytes: 4 };
        if !gpu.can_compute() {
            return Self { count: count(BufferUsages::COPY_SRC), tick: None };
        }
        let count = count(TABLE);
        let tick = Self::shader().compute_pipeline(gpu);
        let bindings = gpu.bind(&tick.get_bind_group_layout(0), &[count.binding()]);
        Self { count, tick: Some((tick, bindings)) }
    }
}

impl StorageBuffer {
    pub fn binding(&self) -> BindingResource<'_> {
        part_of(&self.buffer, 0, self.bytes)
    }
}

impl Uniforms {
    pub fn binding(&self, index: usize) -> BindingResource<'_> {
        part_of(&self.buffer, (index * self.stride) as u64, self.stride as u64)
    }
}

fn part_of(buffer: &wgpu::Buffer, offset: u64, bytes: u64) -> BindingResource<'_> {
    let size = wgpu::BufferSize::new(bytes);
    BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
}

impl Gpu {
    pub fn commands(&self) -> Commands {
        let encoder = self.device.create_command_encoder(&Default::default());
        Commands { gpu: self.clone(), encoder, passes: 0, recycled: Vec::new() }
    }

    /// A table for the passes of many submissions to write in. It starts zeroed.
    pub fn persistent_zeros(&self, bytes: u64) -> StorageBuffer {
        StorageBuffer { buffer: self.buffer("zeros", bytes, TABLE), bytes }
    }

    /// Waits until all submitted work is known to have run.
    pub async fn finish(&self) -> Result<()> {
        self.commands().submit()?.confirm().await
    }

    /// Every texel of a one-layer texture, row by row.
    pub async fn read_texture<T: Pod>(&self, texture: &wgpu::Texture) -> Result<Vec<T>> {
        let size = UVec3::new(texture.width(), texture.height(), 1);
        self.commands().read(&[texture.as_image_copy()], size).await
    }

    /// A card without Resizable BAR has only 256 MiB that the host can map, which earlier uploads may still hold. So if
    /// a buffer is refused, this waits for those uploads and tries once more.
    async fn allocate_or_retry(&self, create: impl Fn() -> wgpu::Buffer) -> Result<wgpu::Buffer> {
        if let Some(buffer) = self.try_allocate(&create).await? {
            return Ok(buffer);
        }
        self.finish().await?;
        let refusal = || Fault::gpu_failed(format!("{} has no room for an upload", self.summary()));
        self.try_allocate(&create).await?.ok_or_else(refusal)
    }

    /// Pads each `row` of bytes to the `pitch`, and unmaps the buffer.
    fn fill(&self, buffer: &wgpu::Buffer, bytes: &[u8], row: usize, pitch: usize) {
        match buffer.get_mapped_range_mut(..(bytes.len() / row * pitch) as u64) {
            Ok(mut mapped) => {
                for (start, bytes) in (0..).step_by(pitch).zip(bytes.chunks(row)) {
                    mapped.slice(start..start + row).copy_from_slice(bytes);
                }
                drop(mapped);
                buffer.unmap();
            }
            Err(cause) => self.fail(format!("cannot write to the GPU: {cause}")),
        }
    }

    fn counter(&self) -> &Counter {
        self.shared.counter.get_or_init(|| Counter::new(self))
    }
}

impl Commands {
    /// Records a compute pass.
    pub fn compute(&mut self, record: impl FnOnce(&mut wgpu::ComputePass<'_>)) {
        let Some((tick, bindings)) = &self.gpu.counter().tick else {
            return self.gpu.fail("this adapter has no compute shaders");
        };
        let mut pass = self.encoder.begin_compute_pass(&Default::default());
        record(&mut pass);
        pass.set_pipeline(tick);
        pass.set_bind_group(0, bindings, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        self.passes += 1;
    }

    /// Records a pass of some dispatches of one pipeline, each with its resources bound in order.
    pub fn dispatch<'a, Resources: AsRef<[BindingResource<'a>]>>(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        dispatches: impl IntoIterator<Item = (Resources, UVec2)>,
    ) {
        let gpu = self.gpu.clone();
        let layout = pipeline.get_bind_group_layout(0);
        self.compute(|pass| {
            pass.set_pipeline(pipeline);
            for (resources, workgroups) in dispatches {
                pass.set_bind_group(0, &gpu.bind(&layout, resources.as_ref()), &[]);
                pass.dispatch_workgroups(workgroups.x, workgroups.y, 1);
            }
        });
    }

    /// Uploads `header` and then `items`, for this submission's passes.
    pub fn table(&mut self, header: impl Pod, items: &[impl Pod]) -> StorageBuffer {
        let contents = [bytemuck::bytes_of(&header), bytemuck::cast_slice(items)].concat();
        let table = self.persistent_table(&contents);
        self.recycled.push(table.buffer.clone());
        table
    }

    /// A table that later submissions can use too.
    pub fn persistent_table(&mut self, items: &[impl Pod]) -> StorageBuffer {
        let contents: &[u8] = bytemuck::cast_slice(items);
        StorageBuffer { buffer: self.filled(contents, TABLE), bytes: contents.len() as u64 }
    }

    /// Returns a persistent table's buffer to the pool after this submission.
    pub fn recycle(&mut self, table: StorageBuffer) {
        self.recycled.push(table.buffer);
    }

    /// A zeroed table for this submission's passes to write in.
    pub fn zeros(&mut self, bytes: usize) -> StorageBuffer {
        let bytes = bytes as u64;
        let buffer = self.gpu.pooled_buffer(bytes, TABLE);
        self.encoder.clear_buffer(&buffer, 0, Some(bytes));
        self.recycled.push(buffer.clone());
        StorageBuffer { buffer, bytes }
    }

    /// Uploads uniforms for this submission's passes.
    pub fn uniforms<T: Pod>(&mut self, values: impl Iterator<Item = T>) -> Uniforms {
        let alignment = self.gpu.device.limits().min_uniform_buffer_offset_alignment as usize;
        let stride = size_of::<T>().next_multiple_of(alignment);
        let mut contents = Vec::new();
        for value in values {
            contents.extend(bytemuck::bytes_of(&value));
            contents.resize(contents.len().next_multiple_of(stride), 0);
        }
        let buffer = self.filled(&contents, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        self.recycled.push(buffer.clone());
        Uniforms { buffer, stride }
    }

    /// Writes boxes of texels, all of one `size`, at some places.
    pub async fn write<T: Pod>(
        &mut self,
        places: &[TexelCopyTextureInfo<'_>],
        size: UVec3,
        texels: &[T],
    ) -> Result<()> {
        let (row, pitch) = (size.x as usize * size_of::<T>(), pitch::<T>(size));
        let bytes: &[u8] = bytemuck::cast_slice(texels);
        let padded = (bytes.len() / row * pitch) as u64;
        let staged = self.gpu.allocate_or_retry(|| self.gpu.pooled_buffer(padded, STAGING)).await?;
        self.gpu.fill(&staged, bytes, row, pitch);
        for (index, &place) in places.iter().enumerate() {
            let source = nth_box::<T>(&staged, index, size);
            self.encoder.copy_buffer_to_texture(source, place, extent(size));
        }
        Ok(())
    }

    /// Zeroes boxes of texels, all of one `size`.
    pub fn clear<T>(&mut self, places: &[TexelCopyTextureInfo<'_>], size: UVec3) {
        let bytes = pitch::<T>(size) as u64 * u64::from(size.y * size.z);
        let zeros = self.gpu.buffer("zeros", bytes, BufferUsages::COPY_SRC);
        for &place in places {
            self.encoder.copy_buffer_to_texture(nth_box::<T>(&zeros, 0, size), place, extent(size));
        }
    }

    /// Submits, and returns the boxes of texels at `places`, one after another.
    pub async fn read<T: Pod>(
        mut self,
        places: &[TexelCopyTextureInfo<'_>],
        size: UVec3,
    ) -> Result<Vec<T>> {
        let rows = places.len() * (size.y * size.z) as usize;
        let row = size.x as usize * size_of::<T>();
        let readback = Readback::new(&self.gpu, &self.encoder, rows, row, pitch::<T>(size));
        for (index, &place) in places.iter().enumerate() {
            let destination = nth_box::<T>(readback.buffer(), index, size);
            self.encoder.copy_texture_to_buffer(place, destination, extent(size));
        }
        self.submit()?.collect(&readback).await
    }

    /// Records a read-back of a table, as it is at this point in the submission.
    pub fn read_back(&mut self, table: &StorageBuffer) -> Readback {
        let bytes = table.bytes as usize;
        let readback = Readback::new(&self.gpu, &self.encoder, 1, bytes, bytes);
        self.encoder.copy_buffer_to_buffer(&table.buffer, 0, readback.buffer(), 0, table.bytes);
        readback
    }

    pub fn submit(mut self) -> Result<Receipt> {
        if self.passes == 0 && self.gpu.counter().tick.is_some() {
            self.compute(|_| ());
        }
        let gpu = self.gpu.clone();
        let counter = self.read_back(&gpu.counter().count);
        let commands = self.encoder.finish();
        let mut submitted = gpu.shared.passes_submitted.lock();
        gpu.check()?;
        let submission = gpu.queue.submit([commands]);
        *submitted = submitted.wrapping_add(self.passes);
        self.recycled.into_iter().for_each(|buffer| gpu.shared.buffer_pool.keep(buffer));
        gpu.check().map(|()| Receipt { gpu: self.gpu, submission, counter, passes: *submitted })
    }

    fn filled(&mut self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        let bytes = contents.len() as u64;
        let [staged, buffer] = [STAGING, usage].map(|usage| self.gpu.pooled_buffer(bytes, usage));
        self.gpu.fill(&staged, contents, contents.len(), contents.len());
        self.encoder.copy_buffer_to_buffer(&staged, 0, &buffer, 0, bytes);
        let (buffer_pool, mapped) = (self.gpu.shared.buffer_pool.clone(), staged.clone());
        self.encoder.map_buffer_on_submit(&staged, wgpu::MapMode::Write, .., move |outcome| {
            if outcome.is_ok() {
                buffer_pool.keep(mapped);
            }
        });
        buffer
    }
}

/// The bytes from one row of a box of texels to the next, in a buffer.
pub(super) fn pitch<T>(size: UVec3) -> usize {
    (size.x as usize * size_of::<T>()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
}

fn nth_box<T>(buffer: &wgpu::Buffer, index: usize, size: UVec3) -> wgpu::TexelCopyBufferInfo<'_> {
    let layout = wgpu::TexelCopyBufferLayout {
        offset: (index * pitch::<T>(size)) as u64 * u64::from(size.y * size.z),
        bytes_per_row: Some(pitch::<T>(size) as u32),
        rows_per_image: Some(size.y),
    };
    wgpu::TexelCopyBufferInfo { buffer, layout }
}

#[test]
fn an_upload_that_is_refused_is_tried_again_and_leaves_the_device_usable() {
    use crate::testing::*;
    let gpu = limited_gpu(|_| ());
    let too_large = gpu.device.limits().max_buffer_size / 4 * 4 + 4;
    for refusals in [1, 2] {
        let tries = std::cell::Cell::new(0);
        let create = || {
            let size = if tries.replace(tries.get() + 1) < refusals { too_large } else { 4 };
            gpu.buffer("upload", size, BufferUsages::COPY_SRC)
        };
        assert_eq!(gpu.allocate_or_retry(create).wait().is_ok(), refusals == 1);
        assert_eq!((tries.get(), gpu.finish().wait()), (2, Ok(())));
    }
}
