//! The adapter, its limits and its failures. This is the only owner of a wgpu device.

mod adapters;
mod brick;
mod readback;
mod shader;
mod throttle;
#[cfg(test)]
mod translation;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::{FairMutex, Mutex};
use rustc_hash::FxHashMap;

pub use adapters::{AdapterKind, AdapterSummary, NO_ADAPTER, Search};
pub use brick::Brick;
pub use readback::Readback;
pub(crate) use shader::wgsl;
pub use shader::{Constants, Shader};
pub use throttle::Throttle;

use crate::{Error, Result};

/// An open device. Clones share it.
///
/// wgpu reports most failures later, through callbacks whose default is to panic. Here the first
/// one is kept, and every later [`submit`](Self::submit) or [`wait`](Self::wait) returns it.
#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// How long a submission should take.
    slice: Duration,
    fault: Arc<OnceLock<Error>>,
    /// Whose turn it is to submit. Some drivers block in a submission, and with an unfair lock a
    /// busy engine would then keep the window waiting.
    queue_turn: Arc<FairMutex<()>>,
    frames: Arc<AtomicU64>,
    /// By their source, so that loading a board again compiles nothing.
    pipelines: Arc<Mutex<FxHashMap<String, wgpu::ComputePipeline>>>,
}

impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.fault, &other.fault)
    }
}

pub struct Uniforms {
    buffer: wgpu::Buffer,
    stride: usize,
}

impl Uniforms {
    pub fn binding(&self, index: usize) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.buffer,
            offset: (index * self.stride) as u64,
            size: wgpu::BufferSize::new(self.stride as u64),
        })
    }
}

impl Gpu {
    fn open(
        instance: wgpu::Instance,
        adapter: wgpu::Adapter,
        limits: wgpu::Limits,
        slice: Duration,
    ) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("lifeplus"),
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|cause| {
                Error::Gpu(format!("cannot open {}: {cause}", AdapterSummary::of(&adapter)))
            })?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&fault), Arc::clone(&fault));
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => Error::Limit("the GPU ran out of memory".into()),
                other => Error::Gpu(format!("the GPU failed: {other}")),
            });
        }));
        device.set_device_lost_callback(move |reason, cause| {
            let said = format!("the GPU was lost ({reason:?}) {cause}");
            on_loss.get_or_init(|| Error::Gpu(said.trim_end().into()));
        });
        Ok(Self {
            instance,
            adapter,
            device,
            queue,
            slice,
            fault,
            queue_turn: Arc::default(),
            frames: Arc::default(),
            pipelines: Arc::default(),
        })
    }

    pub fn summary(&self) -> AdapterSummary {
        AdapterSummary::of(&self.adapter)
    }

    /// The device's first failure, if it has had one.
    pub fn check(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// As [`Self::check`], but also finds a loss that no call has met yet.
    pub fn notice_loss(&self) -> Result<()> {
        let probe = self.buffer("probe", 4, wgpu::BufferUsages::COPY_DST);
        let is_alive = self
            .queue
            .write_buffer_with(&probe, 0, wgpu::BufferSize::MIN.saturating_add(3))
            .is_some();
        self.check()?;
        is_alive.then_some(()).ok_or_else(|| Error::Gpu("the GPU was lost".into()))
    }

    /// Runs `create`, giving `None` if that ran out of memory. The device stays usable.
    pub fn try_allocate<T>(&self, create: impl FnOnce() -> T) -> Option<T> {
        // Using a resource that could not be made is a second error, of the other kind.
        let validation = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let memory = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let created = create();
        let errors = [memory, validation].map(|scope| pollster::block_on(scope.pop()));
        errors.iter().all(Option::is_none).then_some(created)
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<wgpu::SubmissionIndex> {
        let commands = encoder.finish();
        let _turn = self.queue_turn.lock();
        self.submit_in_turn(commands)
    }

    /// For a caller that is inside [`Self::frame`].
    pub fn submit_in_turn(&self, commands: wgpu::CommandBuffer) -> Result<wgpu::SubmissionIndex> {
        self.check()?;
        let submission = self.queue.submit([commands]);
        self.check().map(|()| submission)
    }

    /// Draws a window's frame while no other thread can submit. No slice then comes between the
    /// frame's steps, and its surface can be configured, which wgpu refuses on a busy queue.
    pub fn frame<T>(&self, draw: impl FnOnce() -> T) -> T {
        let _turn = self.queue_turn.lock();
        self.frames.fetch_add(1, Ordering::Relaxed);
        draw()
    }

    fn frames_drawn(&self) -> u64 {
        self.frames.load(Ordering::Relaxed)
    }

    /// Blocks until `submission` has finished.
    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        let until = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        let polled = self.device.poll(until);
        self.check()?;
        polled.map(drop).map_err(|cause| Error::Gpu(format!("the GPU failed: {cause}")))
    }

    /// Starts any queued uploads, and blocks until all work has finished.
    pub fn finish(&self) -> Result<()> {
        self.wait(self.submit(self.encoder())?)
    }

    /// A buffer that shaders read: `header`, then `items`.
    pub fn table<H: bytemuck::Pod, T: bytemuck::Pod>(
        &self,
        header: H,
        items: &[T],
    ) -> wgpu::Buffer {
        let contents = [bytemuck::bytes_of(&header), bytemuck::cast_slice(items)].concat();
        self.filled_buffer(&contents, wgpu::BufferUsages::STORAGE)
    }

    pub fn uniform(&self, value: impl bytemuck::Pod) -> wgpu::Buffer {
        self.filled_buffer(bytemuck::bytes_of(&value), wgpu::BufferUsages::UNIFORM)
    }

    /// One buffer for the uniforms of many dispatches.
    pub fn uniforms<T: bytemuck::Pod>(&self, values: impl Iterator<Item = T>) -> Uniforms {
        let alignment = self.device.limits().min_uniform_buffer_offset_alignment as usize;
        let (stride, mut contents) = (size_of::<T>().next_multiple_of(alignment), Vec::new());
        for value in values {
            contents.extend(bytemuck::bytes_of(&value));
            contents.resize(contents.len().next_multiple_of(stride), 0);
        }
        Uniforms { buffer: self.filled_buffer(&contents, wgpu::BufferUsages::UNIFORM), stride }
    }

    /// Not mapped at creation, which panics on a lost device.
    fn filled_buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer =
            self.buffer("table", contents.len() as u64, usage | wgpu::BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    /// A buffer of zeros.
    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let label = Some(label);
        let descriptor = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    /// A flat texture of zeros, which can be sampled and copied as well as put to `usage`.
    pub fn texture(
        &self,
        label: &str,
        size: glam::UVec3,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        use wgpu::TextureUsages as Usages;
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | Usages::TEXTURE_BINDING | Usages::COPY_SRC | Usages::COPY_DST,
            view_formats: &[],
        })
    }

    /// Fills the whole of a one-layer texture.
    pub fn fill<T: bytemuck::Pod>(&self, texture: &wgpu::Texture, texels: &[T]) {
        let bytes_per_row = Some(texture.width() * size_of::<T>() as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let texels = bytemuck::cast_slice(texels);
        self.queue.write_texture(texture.as_image_copy(), texels, layout, texture.size());
    }

    /// Binds `resources` to bindings 0, 1, 2 and so on.
    pub fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entries: Vec<wgpu::BindGroupEntry<'_>> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
            .collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    /// Records one dispatch of `pipeline`, with `resources` bound in order.
    pub fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::ComputePipeline,
        resources: &[wgpu::BindingResource<'_>],
        workgroups: glam::UVec2,
    ) {
        let bindings = self.bind(&pipeline.get_bind_group_layout(0), resources);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(workgroups.x, workgroups.y, 1);
    }
}
