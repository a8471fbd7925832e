//! Counts a view's densities straight from the pool into a texture.

use std::cell::OnceCell;
use std::ops::Range;

use glam::UVec2;
use wgpu::BindingResource;

use super::pool::{Age, Layout, Pool};
use crate::device::{Gpu, Shader, wgsl};
use crate::engine::Coverage;
use crate::engine::tiles::{Directory, NO_TILE, TileMap};
use crate::model::{BinGrid, Point};

const WORKGROUP_SIDE: u32 = 8;

/// Mirrors the start of `Map` in `coverage.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Map {
    pub offset: UVec2,
    pub level: u32,
    pub tiles_across: u32,
    pub rows: UVec2,
}

pub struct CoveragePass {
    pub shader: Shader,
    pipeline: OnceCell<wgpu::ComputePipeline>,
}

impl CoveragePass {
    pub fn new(layout: Layout) -> Self {
        let shader =
            Shader::new("coverage", layout.constants(), &[wgsl!("common/pool", "coverage")]);
        Self { shader, pipeline: OnceCell::new() }
    }

    /// Commands that count some `rows` of the bins into `texture`.
    pub fn record(
        &self,
        gpu: &Gpu,
        pool: &Pool,
        directory: &Directory,
        bins: BinGrid,
        rows: Range<u32>,
        texture: &wgpu::Texture,
    ) -> wgpu::CommandEncoder {
        let size = UVec2::new(bins.size.x, rows.len() as u32);
        let corner = bins.corner + Point::new(0, i64::from(rows.start) << bins.level);
        let TileMap { offset, across, mut slots } = directory.map(BinGrid { corner, size, ..bins });
        // WGSL rounds the table's size up to a whole pair of slots.
        slots.push(NO_TILE);
        let map = gpu.table(
            Map {
                offset,
                level: bins.level,
                tiles_across: across,
                rows: UVec2::new(rows.start, rows.end),
            },
            &slots,
        );

        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let resources = [
            pool.binding(Age::Current),
            map.as_entire_binding(),
            BindingResource::TextureView(&view),
        ];
        let pipeline = self.pipeline.get_or_init(|| self.shader.compute_pipeline(gpu));
        let mut encoder = gpu.encoder();
        gpu.dispatch(
            &mut encoder,
            pipeline,
            &resources,
            size.map(|bins| bins.div_ceil(WORKGROUP_SIDE)),
        );
        encoder
    }
}

pub fn texture(gpu: &Gpu, bins: BinGrid) -> wgpu::Texture {
    gpu.texture(
        "coverage",
        bins.size.extend(1),
        Coverage::FORMAT,
        wgpu::TextureUsages::STORAGE_BINDING,
    )
}
