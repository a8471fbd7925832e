//! Reduces tiles on the GPU to a few numbers each: populations, bounds, and what has changed.

use std::cell::OnceCell;

use glam::UVec2;

use super::pool::{Age, Layout, Pool};
use crate::Result;
use crate::device::{Gpu, Readback, Shader, wgsl};
use crate::engine::tiles::{Job, Report, Slot, TILE_SIDE};
use crate::model::{Census, Point, Population, Rect};

/// Mirrors `Report` in `survey.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct PackedReport {
    pub population: [u32; 4],
    pub boxes: [[u32; 4]; 2],
}

impl PackedReport {
    fn unpack(&self) -> Report {
        let [bounds, change] = self.boxes.map(|edges| {
            let [from_right, from_bottom, right, bottom] = edges.map(i64::from);
            let corner = Point::new(TILE_SIDE - from_right, TILE_SIDE - from_bottom);
            (right > 0).then(|| Rect::between(corner, Point::new(right, bottom)))
        });
        Report {
            census: Census { population: Population::from_counts(self.population), bounds },
            change,
        }
    }
}

pub struct SurveyPass {
    pub shader: Shader,
    pipeline: OnceCell<wgpu::ComputePipeline>,
}

impl SurveyPass {
    pub fn new(layout: Layout) -> Self {
        let shader = Shader::new("survey", layout.constants(), &[wgsl!("common/pool", "survey")]);
        Self { shader, pipeline: OnceCell::new() }
    }

    /// A report on each job's tile. This waits for the GPU.
    pub fn run(&self, gpu: &Gpu, pool: &Pool, jobs: &[Job]) -> Result<Vec<Report>> {
        let slots = gpu.table((), &jobs.iter().map(Job::slot).collect::<Vec<Slot>>());
        let bytes = (jobs.len() * size_of::<PackedReport>()) as u64;
        let sums = gpu.buffer(
            "reports",
            bytes,
            wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        );
        let readback = Readback::new(gpu, bytes);

        let mut encoder = gpu.encoder();
        let pipeline = self.pipeline.get_or_init(|| self.shader.compute_pipeline(gpu));
        let resources = [
            pool.binding(Age::Current),
            pool.binding(Age::Older),
            slots.as_entire_binding(),
            sums.as_entire_binding(),
        ];
        gpu.dispatch(&mut encoder, pipeline, &resources, UVec2::new(jobs.len() as u32, 1));
        encoder.copy_buffer_to_buffer(&sums, 0, readback.buffer(), 0, bytes);
        readback.read(gpu, encoder, |bytes| {
            bytemuck::cast_slice(bytes).iter().map(PackedReport::unpack).collect()
        })
    }
}

/// The most that one run can take.
pub fn most_jobs(gpu: &Gpu) -> usize {
    let limits = gpu.device.limits();
    let bindable = limits.max_storage_buffer_binding_size as usize / size_of::<PackedReport>();
    bindable.min(limits.max_compute_workgroups_per_dimension as usize)
}
