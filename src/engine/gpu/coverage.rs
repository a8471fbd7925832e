//! Counts a view's densities straight from the pool into a texture.

use std::cell::OnceCell;

use glam::UVec2;
use wgpu::BindingResource;

use super::pool::{Age, Layout, Pool};
use crate::Result;
use crate::device::{Gpu, Shader, wgsl};
use crate::engine::Coverage;
use crate::engine::tiles::{Directory, NO_TILE};
use crate::model::BinGrid;

const WORKGROUP_SIDE: u32 = 8;

/// Mirrors the start of `Map` in `coverage.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Map {
    pub offset: UVec2,
    pub level: u32,
    pub tiles_across: u32,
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

    /// The bins must line up with the tiles, and be smaller. Nothing here waits for the GPU.
    pub fn run(
        &self,
        gpu: &Gpu,
        pool: &Pool,
        directory: &Directory,
        bins: BinGrid,
    ) -> Result<Coverage> {
        let grid = directory.grid();
        let keys = grid.keys_under(bins.cells());
        // WGSL rounds the table's size up to a whole pair of slots.
        let mut slots = vec![NO_TILE; (keys.size().area() as usize).next_multiple_of(2)];
        for (key, slot) in directory.tiles().filter(|&(key, _)| keys.contains(key)) {
            let place = key - keys.corner();
            slots[place.y as usize * keys.width as usize + place.x as usize] = slot;
        }
        let offset = bins.corner - grid.corner(keys.corner());
        let offset = UVec2::new(offset.x as u32, offset.y as u32);
        let map =
            gpu.table(Map { offset, level: bins.level, tiles_across: keys.width as u32 }, &slots);

        let texture = gpu.texture(
            "coverage",
            bins.size.extend(1),
            Coverage::FORMAT,
            wgpu::TextureUsages::STORAGE_BINDING,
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
            bins.size.map(|bins| bins.div_ceil(WORKGROUP_SIDE)),
        );
        gpu.submit(encoder)?;
        Ok(Coverage::Device { gpu: gpu.clone(), grid: bins, texture })
    }
}
