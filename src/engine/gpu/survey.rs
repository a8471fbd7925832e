//! Reduces tiles on the GPU to a few numbers each: populations, bounds, and what has changed.

use glam::UVec2;

use super::layout::PoolLayout;
use super::pool::{Age, Pool};
use crate::device::{Commands, Gpu, Readback, Receipt, Shader, wgsl};
use crate::engine::tiles::{Report, Slot, TILE_SIDE};
use crate::fault::Result;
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
        let population = Population::from_counts(self.population);
        Report { census: Census { population, bounds }, change }
    }
}

/// Reports that are being read back.
pub struct PendingReports {
    pub slots: Vec<Slot>,
    pub readback: Readback,
    pub receipt: Receipt,
}

impl PendingReports {
    pub async fn collect(&self) -> Result<impl Iterator<Item = (Slot, Report)>> {
        let packed: Vec<PackedReport> = self.receipt.collect(&self.readback).await?;
        Ok(self.slots.iter().zip(packed).map(|(&slot, report)| (slot, report.unpack())))
    }
}

pub fn shader(layout: PoolLayout) -> Shader {
    Shader::new(
        "survey",
        layout.constants(),
        &[wgsl!("common/four_planes", "common/pool", "survey")],
    )
}

/// Asks for a report on each of some slots of one bank, with the pipeline of [`shader`].
pub fn record(
    commands: &mut Commands,
    pipeline: &wgpu::ComputePipeline,
    pool: &Pool,
    slots: &[Slot],
) -> Readback {
    let addresses: Vec<u32> = slots.iter().map(|&slot| pool.address(slot)).collect();
    let addresses = commands.table((), &addresses);
    let reports = commands.zeros(slots.len() * size_of::<PackedReport>());
    let [current, older] =
        [Age::Current, Age::Older].map(|age| pool.binding(pool.bank_of(slots[0]), age));
    let resources = [current, older, addresses.binding(), reports.binding()];
    commands.dispatch(pipeline, [(resources, UVec2::new(slots.len() as u32, 1))]);
    commands.read_back(&reports)
}

/// The most slots that one call of [`record`] can take.
pub fn most_jobs(gpu: &Gpu) -> usize {
    let limits = gpu.device.limits();
    let bindable = limits.max_storage_buffer_binding_size as usize / size_of::<PackedReport>();
    bindable.min(limits.max_compute_workgroups_per_dimension as usize)
}
