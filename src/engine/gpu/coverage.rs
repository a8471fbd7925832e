//! Counts a view's densities straight from the pool into a texture.

use std::ops::Range;

use glam::UVec2;
use wgpu::BindingResource;

use super::layout::PoolLayout;
use super::pool::{Age, Pool};
use crate::device::{Commands, Gpu, Shader, wgsl};
use crate::engine::Coverage;
use crate::engine::tiles::{Directory, NO_TILE, TileMap};
use crate::model::{BinGrid, Densities, Layout, Point};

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

pub fn shader(layout: PoolLayout, banks: usize, cells: Layout) -> Shader {
    let constants = layout.with_load_word(banks, 2).with("HAS_COLOURS", cells.has_colours());
    let constants = constants.with("ONE_STATE", Densities::ONE_STATE);
    Shader::new("coverage", constants, &[wgsl!("common/four_planes", "common/pool", "coverage")])
}

/// Counts some `rows` of the bins into `texture`.
pub fn record(
    commands: &mut Commands,
    pool: &Pool,
    directory: &Directory,
    bins: BinGrid,
    rows: Range<u32>,
    texture: &wgpu::Texture,
) {
    let size = UVec2::new(bins.size.x, rows.len() as u32);
    let corner = bins.corner + Point::new(0, i64::from(rows.start) << bins.level);
    let TileMap { offset, across, slots } = directory.map(BinGrid { corner, size, ..bins });
    // WGSL rounds the table's size up to a whole pair of slots, so one slot pads it.
    let slots: Vec<u32> =
        slots.into_iter().chain([NO_TILE]).map(|slot| pool.address(slot)).collect();
    let rows = UVec2::new(rows.start, rows.end);
    let map = commands.table(Map { offset, level: bins.level, tiles_across: across, rows }, &slots);

    let view = texture.create_view(&Default::default());
    let mut resources = vec![map.binding(), BindingResource::TextureView(&view)];
    resources.extend(pool.bindings(Age::Current));
    let pipeline = shader(pool.layout, pool.banks(), pool.cells).compute_pipeline(&commands.gpu);
    commands.dispatch(&pipeline, [(resources, size.map(|bins| bins.div_ceil(WORKGROUP_SIDE)))]);
}

pub fn texture(gpu: &Gpu, bins: BinGrid) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::STORAGE_BINDING;
    gpu.texture("coverage", bins.size.extend(1), Coverage::FORMAT, usage)
}
