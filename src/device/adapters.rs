//! Finds the adapters that can run compute shaders, and picks one.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::Gpu;
use super::throttle::{SLICE_ALONE, SLICE_WITH_WINDOW};
use crate::{Error, Result};

pub const NO_ADAPTER: &str = "no GPU adapter was found; install a Vulkan, Metal or DirectX 12 driver \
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

/// What an adapter is, for people.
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
        Self { name: info.name, backend: info.backend.to_str(), kind, driver }
    }

    /// Whether `wanted` is the back end or the kind, or is a part of the full description.
    fn answers_to(&self, wanted: &str) -> bool {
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

/// A look for an adapter. `WGPU_BACKEND` limits the back ends that it tries.
#[derive(Clone, Default)]
pub struct Search {
    /// What `--adapter` gave.
    pub name: Option<String>,
    /// Needed to draw in a window through GL.
    #[cfg(feature = "window")]
    pub display: Option<winit::event_loop::OwnedDisplayHandle>,
    /// A device that is already open, as a window's is, and ends the search.
    pub opened: Option<Gpu>,
    /// A file that lists the adapters which have been checked, so that they need not be again.
    pub ledger: Option<PathBuf>,
    /// Hears of anything that the user would not expect.
    pub listener: Option<Arc<dyn Fn(String) + Send + Sync>>,
}

impl Search {
    pub fn named(name: Option<&str>) -> Self {
        Self { name: name.map(str::to_owned), ..Self::default() }
    }

    pub fn tell(&self, notice: String) {
        self.listener.iter().for_each(|listener| listener(notice.clone()));
    }

    /// Every usable adapter, the best first.
    pub fn all(&self) -> Vec<wgpu::Adapter> {
        usable_adapters(&self.instance(wgpu::Backends::all()))
    }

    /// Opens the best adapter that has the name, with all that it can do.
    pub fn open(&self) -> Result<Gpu> {
        self.opened.clone().map_or_else(|| self.open_with_limits(|limits| limits), Ok)
    }

    /// As [`Self::open`], unless the best adapter is only software.
    pub fn open_hardware(&self) -> Result<Option<Gpu>> {
        let (instance, adapter, ()) = self.best(|_| Some(()), |_, ()| true)?;
        let is_hardware = AdapterSummary::of(&adapter).kind != AdapterKind::Software;
        let limits = adapter.limits();
        is_hardware.then(|| Gpu::open(instance, adapter, limits, SLICE_ALONE)).transpose()
    }

    /// As [`Self::open`], with the `limits` that are made from the adapter's own.
    pub fn open_with_limits(
        &self,
        limits: impl FnOnce(wgpu::Limits) -> wgpu::Limits,
    ) -> Result<Gpu> {
        let (instance, adapter, ()) = self.best(|_| Some(()), |_, ()| true)?;
        let limits = limits(adapter.limits());
        Gpu::open(instance, adapter, limits, SLICE_ALONE)
    }

    /// As [`Self::open`], among the adapters that can draw on a surface.
    pub fn open_on(
        &self,
        surface: impl Fn(&wgpu::Instance) -> Result<wgpu::Surface<'static>>,
    ) -> Result<(Gpu, wgpu::Surface<'static>)> {
        let (instance, adapter, surface) =
            self.best(|instance| surface(instance).ok(), wgpu::Adapter::is_surface_supported)?;
        let limits = adapter.limits();
        Ok((Gpu::open(instance, adapter, limits, SLICE_WITH_WINDOW)?, surface))
    }

    /// The best adapter that has the name and `suits` the target that is made for its instance.
    fn best<Target>(
        &self,
        target: impl Fn(&wgpu::Instance) -> Option<Target>,
        suits: impl Fn(&wgpu::Adapter, &Target) -> bool,
    ) -> Result<(wgpu::Instance, wgpu::Adapter, Target)> {
        let best_of = |backends: wgpu::Backends| {
            let instance = self.instance(backends);
            let target = target(&instance)?;
            let adapter = usable_adapters(&instance).into_iter().find(|adapter| {
                let named = |name: &String| AdapterSummary::of(adapter).answers_to(name);
                self.name.as_ref().is_none_or(named) && suits(adapter, &target)
            })?;
            Some((instance, adapter, target))
        };
        let kind = |(_, adapter, _): &(wgpu::Instance, wgpu::Adapter, Target)| {
            AdapterSummary::of(adapter).kind
        };
        // Starting GL is slow, so it is tried only if it might do better than the modern back ends.
        let best = match best_of(wgpu::Backends::PRIMARY) {
            Some(found) if kind(&found) != AdapterKind::Software => Some(found),
            modern => modern.into_iter().chain(best_of(wgpu::Backends::GL)).min_by_key(kind),
        };
        best.ok_or_else(|| self.failure())
    }

    fn instance(&self, backends: wgpu::Backends) -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends &= backends;
        // Nothing here dispatches indirectly, and this check compiles a shader at every start.
        descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        #[cfg(feature = "window")]
        if let Some(display) = &self.display {
            descriptor = descriptor.with_display_handle(Box::new(display.clone()));
        }
        wgpu::Instance::new(descriptor)
    }

    fn failure(&self) -> Error {
        let found: Vec<AdapterSummary> = self.all().iter().map(AdapterSummary::of).collect();
        let list = found.iter().map(ToString::to_string).collect::<Vec<String>>().join(", ");
        match &self.name {
            _ if found.is_empty() => Error::Gpu(NO_ADAPTER.into()),
            Some(name) if !found.iter().any(|adapter| adapter.answers_to(name)) => {
                Error::input(format!("no adapter is called `{name}`; there are: {list}"))
            }
            _ => Error::Gpu(format!("no adapter can draw in this window; there are: {list}")),
        }
    }
}

fn usable_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS;
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(needed));
    adapters.sort_by_key(|adapter| {
        (AdapterSummary::of(adapter).kind, adapter.get_info().backend == wgpu::Backend::Gl)
    });
    adapters
}
