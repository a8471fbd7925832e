//! The adapter, its limits and its failures. This is the only owner of a wgpu device.

mod adapters;
#[cfg(not(target_family = "wasm"))]
mod blocking;
mod budget;
mod buffer_pool;
mod commands;
mod readback;
mod shader;
mod texture3d;
mod throttle;
#[cfg(test)]
mod translation;
mod unrolling;
mod unwinding;

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use adapters::{AdapterChoice, AdapterKind, AdapterSummary, Listener};
#[cfg(not(target_family = "wasm"))]
pub use blocking::Wait;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
pub use blocking::spawn;
pub use commands::{Commands, StorageBuffer};
use glam::UVec3;
use parking_lot::{FairMutex, Mutex};
pub use readback::{Readback, Receipt};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use shader::wgsl;
pub use shader::{Constants, Shader};
pub use texture3d::Texture3d;
pub use throttle::Throttle;

use crate::fault::{Fault, Result};
#[cfg(target_family = "wasm")]
pub use crate::host::spawn;
use crate::message::Message;

/// An open device. Clones share it.
///
/// wgpu reports most failures later, through callbacks whose default is to panic. Here the first
/// one is kept, and every later submission or read-back returns it.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Receives notices for the user, such as a fallback to a slower kernel.
    pub listener: Option<Listener>,
    /// How long a submission should take.
    slice: Duration,
    fault: Arc<OnceLock<Fault>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// The count of compute passes submitted, and the lock for submitting. Some drivers block in a submission, and with
    /// an unfair lock a busy engine would then starve the window.
    passes_submitted: FairMutex<u32>,
    counter: OnceLock<commands::Counter>,
    buffer_pool: buffer_pool::BufferPool,
    frames_drawn: AtomicU64,
    /// Held while a window draws a frame, or while an engine is timed between two.
    #[cfg(feature = "window")]
    frame_or_timing: FairMutex<()>,
    /// Keyed by source, so that loading a board again compiles nothing.
    pipelines: Mutex<FxHashMap<String, wgpu::ComputePipeline>>,
    /// The sources of the kernels that have passed their check.
    verified: Mutex<FxHashSet<String>>,
    setup_time: Mutex<Duration>,
}

impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.fault, &other.fault)
    }
}

impl Gpu {
    pub async fn open(adapter: wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        let opened = adapter.request_device(&Self::descriptor(limits)).await;
        let (device, queue) = opened.map_err(|cause| {
            Fault::no_gpu(format!("cannot open {}: {cause}", AdapterSummary::of(&adapter)))
        })?;
        Ok(Self::with_error_handlers(adapter, device, queue, throttle::SLICE_ALONE))
    }

    /// Wraps the device that a window has opened.
    #[cfg(feature = "window")]
    pub fn of_window(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        // Frames wait behind the slices in flight, so slices are short. A browser takes milliseconds to report that one
        // is done, so there they must be longer to keep the GPU busy.
        let slice = Duration::from_millis(if crate::host::IS_PAGE { 12 } else { 4 });
        Self::with_error_handlers(adapter, device, queue, slice)
    }

    pub fn descriptor(limits: wgpu::Limits) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("lifeplus"),
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }
    }

    fn with_error_handlers(
        adapter: wgpu::Adapter,
        device: wgpu::Device,
        queue: wgpu::Queue,
        slice: Duration,
    ) -> Self {
        let fault = Arc::new(OnceLock::new());
        let [on_error, on_loss] = [&fault; 2].map(Arc::clone);
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => Fault::gpu_failed("the GPU ran out of memory"),
                other => Fault::gpu_failed(format!("the GPU failed: {}", in_one_line(&other))),
            });
        }));
        device.set_device_lost_callback(move |_, cause| {
            let said = format!("the GPU was lost: {cause}");
            on_loss.get_or_init(|| Fault::gpu_failed(said.trim_end_matches([' ', ':'])));
        });
        Self { adapter, device, queue, listener: None, slice, fault, shared: Arc::default() }
    }

    pub fn summary(&self) -> AdapterSummary {
        AdapterSummary::of(&self.adapter)
    }

    /// WebGL can only draw.
    pub fn can_compute(&self) -> bool {
        adapters::can_compute(&self.adapter)
    }

    /// The device's first failure, if it has had one.
    pub fn check(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Marks the device as failed for good.
    pub fn fail(&self, message: impl Into<Message>) {
        self.fault.get_or_init(|| Fault::gpu_failed(message));
    }

    /// Lets wgpu see what the GPU has finished. wgpu panics if this is where it first finds the device lost.
    fn poll(&self, until: wgpu::PollType) {
        if let Some(Err(cause)) = self.catch_device_loss(|| self.device.poll(until)) {
            self.fail(format!("the GPU failed: {cause}"));
        }
    }

    /// Draws a window's frame. If `alone`, no other thread submits meanwhile.
    #[cfg(feature = "window")]
    pub fn frame<T>(&self, alone: bool, draw: impl FnOnce() -> T) -> T {
        // An engine that is being timed may stop to compile a kernel, and a frame does not wait that long.
        const TIMEOUT: Duration = Duration::from_millis(100);
        let _frame = self.shared.frame_or_timing.try_lock_for(TIMEOUT);
        let _turn = alone.then(|| self.shared.passes_submitted.lock());
        self.shared.frames_drawn.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        draw()
    }

    /// Does some brief `work` once all that is queued is done, and lets no frame begin meanwhile. A
    /// page's frames are on its only thread, and cannot be made to wait.
    #[cfg(feature = "window")]
    pub async fn between_frames<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let _timing = (!crate::host::IS_PAGE).then(|| self.shared.frame_or_timing.lock());
        self.finish().await?;
        work.await
    }

    /// The total time spent compiling and checking kernels, which is subtracted when an engine is timed.
    pub fn setup_time(&self) -> Duration {
        *self.shared.setup_time.lock()
    }

    /// Runs `create`, and returns the driver's message if it fails. The device stays usable.
    async fn in_error_scope<T>(&self, create: impl FnOnce() -> T) -> Result<Result<T, String>> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        // Using a resource that could not be created is a further validation error, so that kind is reported last.
        let [first, second, third] =
            [Validation, Internal, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let created = create();
        let [memory, internal, validation] = [third, second, first].map(wgpu::ErrorScopeGuard::pop);
        let refusal = memory.await.or(internal.await).or(validation.await);
        self.check().map(|()| refusal.map_or(Ok(created), |error| Err(in_one_line(&error))))
    }

    /// Runs `create`, giving `None` if that ran out of memory. The device stays usable.
    pub async fn try_allocate<T>(&self, create: impl FnOnce() -> T) -> Result<Option<T>> {
        self.in_error_scope(create).await.map(Result::ok)
    }

    /// A uniform buffer for drawing, which needs no [`Receipt`].
    pub fn uniform(&self, value: impl bytemuck::Pod) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = self.buffer("uniform", size_of_val(&value) as u64, usage);
        self.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(&value));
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
        size: UVec3,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        use wgpu::TextureUsages as Usages;
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | Usages::TEXTURE_BINDING | Usages::COPY_SRC | Usages::COPY_DST,
            view_formats: &[],
        })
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
}

fn in_one_line(error: &wgpu::Error) -> String {
    error.to_string().split_whitespace().collect::<Vec<&str>>().join(" ")
}

fn extent(size: UVec3) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z }
}

/// Frees a texture that no further submission will use. A browser would otherwise keep the memory until it next
/// collects garbage, however large the texture is.
pub fn release(texture: &wgpu::Texture) {
    if crate::host::IS_PAGE {
        texture.destroy();
    }
}

#[cfg(feature = "window")]
#[test]
fn timed_work_does_not_begin_in_the_middle_of_a_frame() {
    let gpu = crate::testing::limited_gpu(|_| ());
    let (events, order) = std::sync::mpsc::channel();
    std::thread::scope(|threads| {
        gpu.frame(false, || {
            threads.spawn(|| gpu.between_frames(async { Ok(events.send("timed")) }).wait());
            std::thread::sleep(Duration::from_millis(300));
            events.send("drawn").unwrap();
        });
    });
    assert_eq!(Vec::from_iter(order.try_iter()), ["drawn", "timed"]);
}
