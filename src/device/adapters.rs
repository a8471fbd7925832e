//! Finds the adapters that can run compute shaders, and picks one.

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;

use super::Gpu;
use crate::fault::{Fault, Result};
use crate::message::Message;

const NO_ADAPTER: &str = "no GPU adapter was found; install a Vulkan, Metal or DirectX 12 driver \
                          (on Debian: mesa-vulkan-drivers and libvulkan1)";

/// Kinds of adapter, the most wanted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AdapterKind {
    Discrete,
    Integrated,
    /// A virtual GPU, or one whose driver does not say.
    Other,
    /// Shaders run on the CPU.
    Software,
}

impl AdapterKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Discrete => "discrete",
            Self::Integrated => "integrated",
            Self::Other => "other",
            Self::Software => "software",
        }
    }
}

/// A description of an adapter, for users.
#[derive(Clone, Debug, Serialize)]
pub struct AdapterSummary {
    pub name: String,
    pub backend: &'static str,
    pub kind: AdapterKind,
    pub driver: String,
}

impl AdapterSummary {
    pub fn of(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
            wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => AdapterKind::Other,
            wgpu::DeviceType::Cpu => AdapterKind::Software,
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        // Browsers hide the name.
        let name = if info.name.is_empty() { "WebGPU adapter".into() } else { info.name };
        Self { name, backend: info.backend.to_str(), kind, driver }
    }

    pub fn is_hardware(&self) -> bool {
        self.kind != AdapterKind::Software
    }

    /// Whether `wanted` is the back end or the kind, or is a part of the full description.
    fn matches(&self, wanted: &str) -> bool {
        let wanted = wanted.to_lowercase();
        match wanted.as_str() {
            "vulkan" | "metal" | "dx12" | "gl" => wanted == self.backend,
            _ => self.to_string().to_lowercase().contains(&wanted),
        }
    }
}

impl fmt::Display for AdapterSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} [{}, {}]", self.name, self.backend, self.kind.name())
    }
}

pub type Listener = Arc<dyn Fn(Message) + Send + Sync>;

/// Which adapter to use. `WGPU_BACKEND` limits the back ends that are tried.
#[derive(Clone, Default)]
pub struct AdapterChoice {
    /// The name that the user gave.
    pub name: Option<String>,
    /// A device that is already open, as a window's is, and is the one to use.
    pub opened: Option<Gpu>,
    /// Caches a device once it is opened, so that later work need not open one and check its kernels again.
    pub kept: Option<Arc<Mutex<Option<Gpu>>>>,
    /// Receives notices for the user, such as a fallback to the CPU.
    pub listener: Option<Listener>,
}

impl AdapterChoice {
    pub fn named(name: Option<&str>) -> Self {
        Self { name: name.map(str::to_owned), ..Self::default() }
    }

    /// Whether the open device lacks compute shaders.
    pub fn only_draws(&self) -> bool {
        self.opened.as_ref().is_some_and(|gpu| !gpu.can_compute())
    }

    /// Why `auto` should use the open device only for drawing, if it should. A browser's software adapter takes seconds
    /// to compile each kernel, and then answers only between frames.
    pub fn reason_not_to_step(&self) -> Option<&'static str> {
        let gpu = self.opened.as_ref().filter(|_| crate::host::IS_PAGE)?;
        match gpu.can_compute() {
            true => (!gpu.summary().is_hardware()).then_some("WebGPU has no GPU here"),
            false => Some("no WebGPU here"),
        }
    }

    pub fn tell(&self, notice: impl Into<Message>) {
        if let Some(listener) = &self.listener {
            listener(notice.into());
        }
    }

    /// Opens the best adapter that matches the name, with its highest limits.
    pub async fn open(&self) -> Result<Gpu> {
        match self.opened.clone().or_else(|| self.cached()) {
            Some(gpu) => Ok(gpu),
            None => self.open_anew(self.best().await?).await,
        }
    }

    /// Like [`Self::open`], but gives `None` for a software adapter.
    pub async fn open_hardware(&self) -> Result<Option<Gpu>> {
        if let Some(gpu) = self.cached() {
            return Ok(gpu.summary().is_hardware().then_some(gpu));
        }
        let best = self.best().await?;
        match AdapterSummary::of(&best).is_hardware() {
            true => self.open_anew(best).await.map(Some),
            false => Ok(None),
        }
    }

    fn cached(&self) -> Option<Gpu> {
        let mut kept = self.kept.as_ref()?.lock();
        kept.take_if(|gpu| gpu.check().is_err());
        kept.clone()
    }

    async fn open_anew(&self, adapter: wgpu::Adapter) -> Result<Gpu> {
        let gpu = Gpu::open(adapter.clone(), adapter.limits()).await?;
        self.kept.iter().for_each(|kept| *kept.lock() = Some(gpu.clone()));
        Ok(gpu)
    }

    pub async fn best(&self) -> Result<wgpu::Adapter> {
        // Starting GL is slow, so it is tried only if it might do better than the modern back ends.
        let mut adapters = adapters_of(wgpu::Backends::PRIMARY).await;
        let is_hardware = |best: &wgpu::Adapter| AdapterSummary::of(best).is_hardware();
        if !self.among(&adapters).is_ok_and(|usable| is_hardware(&usable[0])) {
            adapters.extend(adapters_of(wgpu::Backends::GL).await);
        }
        self.among(&adapters).map(|mut usable| usable.remove(0))
    }

    /// Every usable adapter that matches the name, best first.
    pub async fn all(&self) -> Result<Vec<wgpu::Adapter>> {
        self.among(&adapters_of(wgpu::Backends::all()).await)
    }

    /// The `adapters` that can compute and match the name, best first. Fails if there are none.
    pub fn among(&self, adapters: &[wgpu::Adapter]) -> Result<Vec<wgpu::Adapter>> {
        let mut usable = adapters.to_vec();
        usable.retain(can_compute);
        usable.sort_by_key(|adapter| {
            (AdapterSummary::of(adapter).kind, adapter.get_info().backend == wgpu::Backend::Gl)
        });
        let names: Vec<String> =
            usable.iter().map(|adapter| AdapterSummary::of(adapter).to_string()).collect();
        let name = self.name.as_deref().unwrap_or_default();
        usable.retain(|adapter| AdapterSummary::of(adapter).matches(name));
        match (names.is_empty(), usable.is_empty()) {
            (true, _) => Err(Fault::no_gpu(NO_ADAPTER)),
            (_, true) => Err(Fault::input(format!(
                "no adapter is called `{name}`; there are: {}",
                names.join(", ")
            ))),
            _ => Ok(usable),
        }
    }

    pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        // Nothing here dispatches indirectly, and this check compiles a shader at every start.
        descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        // Otherwise a driver may grant more than the card holds, and then crawl or lose the device.
        descriptor.memory_budget_thresholds.for_resource_creation = Some(95);
        descriptor
    }
}

/// NVIDIA's driver gives wgpu a context of OpenGL 3.3, with compute shaders as an extension. wgpu
/// then says that it has them, but cannot write them in the GLSL of that version.
pub(super) fn can_compute(adapter: &wgpu::Adapter) -> bool {
    let info = adapter.get_info();
    let is_old_gl = info.backend == wgpu::Backend::Gl
        && ["3.", "4.0", "4.1"].iter().any(|version| info.driver_info.starts_with(version));
    let flags = adapter.get_downlevel_capabilities().flags;
    flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS) && !is_old_gl
}

async fn adapters_of(backends: wgpu::Backends) -> Vec<wgpu::Adapter> {
    let mut descriptor = AdapterChoice::instance_descriptor();
    descriptor.backends &= backends;
    wgpu::Instance::new(descriptor).enumerate_adapters(backends).await
}
