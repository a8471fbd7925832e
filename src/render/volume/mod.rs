//! Draws a volume by casting rays through its packed texture.

mod orbit;
#[cfg(test)]
mod tests;

use glam::{Mat3, UVec2, UVec3, Vec2, Vec4};
use image::RgbImage;
pub use orbit::{Cut, Orbit, Shot};

use super::pass::{begin_pass, covering_pipeline};
use crate::Result;
use crate::device::{Brick, Constants, Gpu, Shader, wgsl};
use crate::engine::{VolumeSimulation, packed_brick};

/// A picture is drawn in squares of this side, so that no submission is long.
const PIECE: u32 = 512;

/// Mirrors `Shot` in `volume/cast.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct PackedShot {
    start: [Vec4; 3],
    direction: [Vec4; 3],
    low: UVec3,
    planes: u32,
    high: UVec3,
    is_slice: u32,
}

/// One generation, ready to be drawn.
pub struct Model {
    pub board: UVec3,
    /// Its cells, and which cubes of 4³ and of 16³ have life.
    levels: [Brick; 3],
}

impl Model {
    pub fn shader() -> Shader {
        Shader::new("coarsen", Constants::default(), &[wgsl!("volume/coarsen")])
    }

    pub fn of(simulation: &mut VolumeSimulation, gpu: &Gpu) -> Result<Self> {
        let board = simulation.size;
        let coarser = |side: u32| packed_brick(gpu, board.map(|cells| cells.div_ceil(side)));
        let levels = [simulation.texture(gpu)?, coarser(4)?, coarser(16)?];
        if !Brick::is_writable_on(gpu) {
            let fours = simulation.cells()?.coarsened();
            levels[1].write(gpu, 0, fours.texels())?;
            levels[2].write(gpu, 0, fours.coarsened().texels())?;
            return Ok(Self { board, levels });
        }
        let (pipeline, mut encoder) = (Self::shader().compute_pipeline(gpu), gpu.encoder());
        for [fine, coarse] in levels.array_windows() {
            let resources = [fine.binding(), coarse.binding()];
            gpu.dispatch(&mut encoder, &pipeline, &resources, coarse.workgroups(coarse.size.z));
        }
        gpu.submit(encoder).map(|_| Self { board, levels })
    }
}

pub struct VolumePass {
    pub gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
}

impl VolumePass {
    /// The format of the pass that [`Self::photograph`] needs.
    pub const PICTURE: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn shader(target: wgpu::TextureFormat) -> Shader {
        let constants = Constants::default().with("SRGB_TARGET", target.is_srgb());
        Shader::new("cast", constants, &[wgsl!("common/target", "volume/cast")])
    }

    pub fn new(gpu: &Gpu, target: wgpu::TextureFormat) -> Self {
        Self { gpu: gpu.clone(), pipeline: covering_pipeline(gpu, &Self::shader(target), target) }
    }

    /// Draws from pixel `corner` of the pass's target, within which the shot must lie.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, model: &Model, corner: UVec2, shot: &Shot) {
        if shot.pixels.min_element() > 0 {
            pass.set_scissor_rect(corner.x, corner.y, shot.pixels.x, shot.pixels.y);
            self.cast(pass, model, -corner.as_vec2(), shot);
        }
    }

    /// The target's first pixel is at `first` in the shot.
    fn cast(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        Model { levels, .. }: &Model,
        first: Vec2,
        shot: &Shot,
    ) {
        let [start, direction] = shot.rays().map(|rays| {
            let moved = rays * Mat3::from_translation(first);
            [0, 1, 2].map(|column| moved.col(column).extend(0.0))
        });
        let ([low, high], planes, is_slice) =
            (shot.shown(), shot.planes.state().into(), shot.is_slice.into());
        let packed = self.gpu.uniform(PackedShot { start, direction, low, planes, high, is_slice });
        let [cells, fours, sixteens] = levels.each_ref().map(Brick::binding);
        let resources = [cells, fours, sixteens, packed.as_entire_binding()];
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(
            0,
            &self.gpu.bind(&self.pipeline.get_bind_group_layout(0), &resources),
            &[],
        );
        pass.draw(0..3, 0..1);
    }

    pub fn photograph(&self, model: &Model, shot: &Shot) -> Result<RgbImage> {
        let (gpu, mut picture) = (&self.gpu, RgbImage::new(shot.pixels.x, shot.pixels.y));
        for top in (0..shot.pixels.y).step_by(PIECE as usize) {
            for corner in
                (0..shot.pixels.x).step_by(PIECE as usize).map(|left| UVec2::new(left, top))
            {
                let size = (shot.pixels - corner).min(UVec2::splat(PIECE));
                let target = gpu.texture(
                    "picture",
                    size.extend(1),
                    Self::PICTURE,
                    wgpu::TextureUsages::RENDER_ATTACHMENT,
                );
                let (view, mut encoder) =
                    (target.create_view(&wgpu::TextureViewDescriptor::default()), gpu.encoder());
                self.cast(&mut begin_pass(&mut encoder, &view), model, corner.as_vec2(), shot);
                gpu.submit(encoder)?;
                for (at, [red, green, blue, _]) in (0..).zip(gpu.read_texture::<[u8; 4]>(&target)?)
                {
                    picture.put_pixel(
                        corner.x + at % size.x,
                        corner.y + at / size.x,
                        [red, green, blue].into(),
                    );
                }
            }
        }
        Ok(picture)
    }
}
