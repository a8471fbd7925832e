//! Puts a shader together from its files and constants, and compiles it.

use std::fmt::{Display, Write};

use super::Gpu;
use crate::fault::Result;

/// The text of the named files in `shaders/`, one after another.
macro_rules! wgsl {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file, ".wgsl"))),+)
    };
}
pub(crate) use wgsl;

/// The constants that a shader leaves to the host. They size arrays, which an `override` cannot.
#[derive(Clone, Default)]
pub struct Constants(String);

impl Constants {
    /// Adds `const NAME = value;`.
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "const {name} = {value};");
        self
    }

    /// Adds declarations whose number only the host knows.
    pub fn with_code(self, code: &str) -> Self {
        Self(self.0 + code)
    }

    pub fn with_vector<const N: usize>(self, name: &str, values: [impl Display; N]) -> Self {
        self.with(name, format!("vec{N}({})", values.map(|value| value.to_string()).join(", ")))
    }
}

/// The whole source of one pass.
pub struct Shader {
    pub name: &'static str,
    pub source: String,
}

impl Shader {
    pub fn new(name: &'static str, constants: Constants, files: &[&str]) -> Self {
        Self { name, source: constants.0 + &files.concat() }
    }

    pub fn descriptor(&self) -> wgpu::ShaderModuleDescriptor<'_> {
        let source = wgpu::ShaderSource::Wgsl(self.source.as_str().into());
        wgpu::ShaderModuleDescriptor { label: Some(self.name), source }
    }

    pub fn module(&self, gpu: &Gpu) -> wgpu::ShaderModule {
        gpu.device.create_shader_module(self.descriptor())
    }

    pub fn compute_pipeline(&self, gpu: &Gpu) -> wgpu::ComputePipeline {
        self.compute_pipeline_by(gpu, |gpu, shader| shader.module(gpu))
    }

    /// `compile` is called only if the device has not seen this source lately.
    pub fn compute_pipeline_by(
        &self,
        gpu: &Gpu,
        compile: fn(&Gpu, &Self) -> wgpu::ShaderModule,
    ) -> wgpu::ComputePipeline {
        const MOST_KEPT: usize = 48;
        if let Some(known) = gpu.shared.pipelines.lock().get(&self.source) {
            return known.clone();
        }
        let pipeline = self.pipeline_from(gpu, &compile(gpu, self));
        let mut kept = gpu.shared.pipelines.lock();
        if kept.len() >= MOST_KEPT {
            kept.clear();
            gpu.shared.vetted.lock().clear();
        }
        kept.insert(self.source.clone(), pipeline.clone());
        pipeline
    }

    /// Runs a `check` of this shader, unless it has passed one on this device.
    pub async fn vet(&self, gpu: &Gpu, check: impl Future<Output = Result<()>>) -> Result<()> {
        if !gpu.shared.vetted.lock().contains(&self.source) {
            check.await?;
            gpu.shared.vetted.lock().insert(self.source.clone());
        }
        Ok(())
    }

    pub(super) fn pipeline_from(
        &self,
        gpu: &Gpu,
        module: &wgpu::ShaderModule,
    ) -> wgpu::ComputePipeline {
        gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(self.name),
            layout: None,
            module,
            entry_point: Some("main"),
            // Workgroup memory is always written before it is read.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}
