//! Puts a shader together from its files and constants, and compiles it.

use std::fmt::Display;

use super::{Gpu, unrolling};
use crate::fault::{Fault, Result};
use crate::host::{self, Instant};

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
    pub fn with(self, name: &str, value: impl Display) -> Self {
        self.with_code(&format!("const {name} = {value};\n"))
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

    /// Unrolls the loops of constant length, as a step kernel needs. `unrolling.rs` says why.
    pub fn unrolled(self) -> Self {
        Self { source: unrolling::unrolled(&self.source), ..self }
    }

    pub fn module(&self, gpu: &Gpu) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.source.as_str().into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(self.name), source };
        gpu.device.create_shader_module(descriptor)
    }

    /// Compiles the shader, unless the device has it cached.
    pub fn compute_pipeline(&self, gpu: &Gpu) -> wgpu::ComputePipeline {
        const MOST_KEPT: usize = 48;
        if let Some(known) = gpu.shared.pipelines.lock().get(&self.source) {
            return known.clone();
        }
        let began = Instant::now();
        let pipeline = self.pipeline_from(gpu, &self.module(gpu));
        *gpu.shared.setup_time.lock() += began.elapsed();
        let mut kept = gpu.shared.pipelines.lock();
        if kept.len() >= MOST_KEPT {
            kept.clear();
            gpu.shared.verified.lock().clear();
        }
        kept.insert(self.source.clone(), pipeline.clone());
        pipeline
    }

    /// Compiles this kernel. If the driver refuses it, the device can still be used for anything else.
    pub async fn compile(&self, gpu: &Gpu) -> Result<()> {
        if !gpu.shared.pipelines.lock().contains_key(&self.source) {
            // Work that is already queued is no part of the set-up.
            gpu.finish().await?;
            if let Err(cause) = gpu.in_error_scope(|| self.compute_pipeline(gpu)).await? {
                gpu.shared.pipelines.lock().remove(&self.source);
                let (adapter, name) = (gpu.summary(), self.name);
                let refusal = format!("{adapter} cannot compile the {name} kernel: {cause}");
                return Err(Fault::gpu_failed(refusal));
            }
        }
        Ok(())
    }

    /// Compiles this kernel and runs a `check` of it, unless it has passed one on this device.
    pub async fn verify(&self, gpu: &Gpu, check: impl Future<Output = Result<()>>) -> Result<()> {
        if gpu.shared.verified.lock().contains(&self.source) {
            return Ok(());
        }
        self.compile(gpu).await?;
        let (began, before) = (Instant::now(), gpu.setup_time());
        check.await?;
        // A driver may finish compiling only when the kernel first runs, and may have used hundreds of megabytes.
        host::release_free_memory();
        gpu.shared.verified.lock().insert(self.source.clone());
        *gpu.shared.setup_time.lock() = before + began.elapsed();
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

#[test]
fn a_kernel_that_does_not_compile_leaves_the_device_usable() {
    use crate::testing::*;
    let gpu = limited_gpu(|_| ());
    let broken = Shader::new("step", Constants::default(), &["fn main( {"]);
    let fault = broken.verify(&gpu, async { Ok(()) }).wait().unwrap_err();
    assert!(fault.to_string().contains("cannot compile the step kernel"), "{fault}");
    assert_matches_reference(&[crate::engine::Backend::on(gpu)], &soup_board(40, 40, "wrap"), &[2]);
}
