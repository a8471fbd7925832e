//! Draws a volume by casting rays through its packed texture.

mod orbit;
#[cfg(test)]
mod tests;

use glam::{Mat3, UVec2, UVec3, Vec2, Vec4};
use image::RgbImage;
pub use orbit::{Cut, Orbit, VolumeShot};
use wgpu::RenderPass;

use super::target::{begin_pass, covering_pipeline};
use crate::device::{Constants, Gpu, Shader, Texture3d, wgsl};
use crate::engine::Run;
use crate::engine::volume::gpu::{packed_texture, upload};
use crate::fault::Result;
use crate::model::Volume;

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
    colours: [Vec4; 8],
}

/// One generation, ready to be drawn.
#[derive(Clone)]
pub struct VolumeModel {
    /// The cells, then which cubes of 4³ and of 16³ have live cells, so that rays can skip empty space.
    levels: [Texture3d; 3],
}

impl VolumeModel {
    pub fn shader() -> Shader {
        Shader::new("coarsen", Constants::default(), &[wgsl!("volume/coarsen")])
    }

    /// Frees the textures of a model that will not be drawn again.
    #[cfg(feature = "window")]
    pub fn release(self) {
        self.levels.iter().for_each(|level| crate::device::release(level.view.texture()));
    }

    pub async fn of(run: &mut Run<Volume>, gpu: &Gpu) -> Result<Self> {
        let cells = run.image(gpu).await?;
        if !Texture3d::is_writable_on(gpu) {
            let fours = run.snapshot().await?.cells.coarsened();
            let levels =
                [cells, upload(gpu, &fours).await?, upload(gpu, &fours.coarsened()).await?];
            return Ok(Self { levels });
        }
        let [fours, sixteens] =
            [4, 16].map(|side| run.world().size.map(|cells| cells.div_ceil(side)));
        let levels =
            [cells, packed_texture(gpu, fours).await?, packed_texture(gpu, sixteens).await?];
        let coarsenings = levels.array_windows().map(|[fine, coarse]| {
            ([fine.binding(), coarse.binding()], coarse.workgroups(coarse.size.z))
        });
        let mut commands = gpu.commands();
        commands.dispatch(&Self::shader().compute_pipeline(gpu), coarsenings);
        commands.submit().map(|_| Self { levels })
    }
}

pub struct VolumePass {
    pub gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
}

impl VolumePass {
    /// The format of the pass that [`Self::draw_picture`] needs.
    pub const PICTURE: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn shader(target: wgpu::TextureFormat) -> Shader {
        let constants = Constants::default().with("SRGB_TARGET", target.is_srgb());
        Shader::new("cast", constants, &[wgsl!("common/target", "volume/cast")])
    }

    pub fn new(gpu: &Gpu, target: wgpu::TextureFormat) -> Self {
        Self { gpu: gpu.clone(), pipeline: covering_pipeline(gpu, &Self::shader(target), target) }
    }

    /// Draws from pixel `corner` of the pass's target, within which the shot must lie.
    #[cfg(feature = "window")]
    pub fn draw(
        &self,
        pass: &mut RenderPass<'_>,
        model: &VolumeModel,
        corner: UVec2,
        shot: &VolumeShot,
    ) {
        if shot.pixels.min_element() > 0 {
            pass.set_scissor_rect(corner.x, corner.y, shot.pixels.x, shot.pixels.y);
            self.cast(pass, model, -corner.as_vec2(), shot);
        }
    }

    /// The target's first pixel is at `first` in the shot.
    fn cast(&self, pass: &mut RenderPass<'_>, model: &VolumeModel, first: Vec2, shot: &VolumeShot) {
        let [start, direction] = shot.rays().map(|rays| {
            let moved = rays * Mat3::from_translation(first);
            [0, 1, 2].map(|column| moved.col(column).extend(0.0))
        });
        let [low, high] = shot.shown();
        let planes = shot.planes.state().into();
        let is_slice = shot.is_slice.into();
        let colours = shot.palette.corners().map(|colour| colour.extend(0.0));
        let packed =
            self.gpu.uniform(PackedShot { start, direction, low, planes, high, is_slice, colours });
        let [cells, fours, sixteens] = model.levels.each_ref().map(Texture3d::binding);
        let resources = [cells, fours, sixteens, packed.as_entire_binding()];
        let bindings = self.gpu.bind(&self.pipeline.get_bind_group_layout(0), &resources);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }

    pub async fn draw_picture(&self, model: &VolumeModel, shot: &VolumeShot) -> Result<RgbImage> {
        let gpu = &self.gpu;
        let mut picture = RgbImage::new(shot.pixels.x, shot.pixels.y);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        for top in (0..shot.pixels.y).step_by(PIECE as usize) {
            for left in (0..shot.pixels.x).step_by(PIECE as usize) {
                let corner = UVec2::new(left, top);
                let size = (shot.pixels - corner).min(UVec2::splat(PIECE));
                let target = gpu.texture("picture", size.extend(1), Self::PICTURE, usage);
                let view = target.create_view(&Default::default());
                let mut commands = gpu.commands();
                let first = corner.as_vec2();
                self.cast(&mut begin_pass(&mut commands.encoder, &view), model, first, shot);
                let pixels: Vec<[u8; 4]> =
                    commands.read(&[target.as_image_copy()], size.extend(1)).await?;
                for (at, [red, green, blue, _]) in (0..).zip(pixels) {
                    picture[(left + at % size.x, top + at / size.x)].0 = [red, green, blue];
                }
            }
        }
        Ok(picture)
    }
}
