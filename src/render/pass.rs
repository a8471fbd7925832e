//! The render pass that shows the superposition.

use glam::UVec2;

use super::BoardShot;
use super::style::{
    BEYOND, DIMMEST, GLYPH_SIDE, GLYPHS, GRID, SMALLEST_LETTERED, SMALLEST_RULED, Style,
};
use super::target::covering_pipeline;
use crate::device::{Constants, Gpu, Shader, wgsl};
use crate::engine::Coverage;
use crate::model::{BinGrid, Densities, Span};

/// Mirrors `Frame` in `superpose.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Frame {
    pub corner: UVec2,
    pub planes: u32,
    pub style: u32,
    pub cell_side: u32,
    padding: u32,
}

pub struct BoardPass {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
}

/// Coverage on the pass's device. It need not have been counted for the view in which it is drawn,
/// so panning and zooming never wait for an engine.
#[derive(Clone)]
pub struct Uploaded(BinGrid, wgpu::TextureView);

impl BoardPass {
    pub fn shader(target: wgpu::TextureFormat) -> Shader {
        let constants = Constants::default()
            .with("FULL", Densities::FULL)
            .with("DIMMEST", DIMMEST)
            .with_vector("BEYOND", BEYOND.map(|level| format!("{level}u")))
            .with_vector("GRID", GRID.map(|level| format!("{level}u")))
            .with("RULED", Style::Ruled as u32)
            .with("SYMBOLS", Style::Symbols as u32)
            .with("SMALLEST_RULED", SMALLEST_RULED)
            .with("SMALLEST_LETTERED", SMALLEST_LETTERED)
            .with("GLYPH_SIDE", GLYPH_SIDE)
            .with(
                "GLYPHS",
                format_args!("array({})", GLYPHS.map(|glyph| format!("{glyph}u")).join(", ")),
            )
            .with("SRGB_TARGET", target.is_srgb());
        Shader::new("superpose", constants, &[wgsl!("common/target", "superpose")])
    }

    pub fn new(gpu: &Gpu, target: wgpu::TextureFormat) -> Self {
        Self { gpu: gpu.clone(), pipeline: covering_pipeline(gpu, &Self::shader(target), target) }
    }

    /// Coverage that is on a device must be on this one.
    pub fn upload(&self, coverage: Coverage) -> Uploaded {
        let (grid, texture) = match coverage {
            Coverage::Device { grid, texture, .. } => (grid, texture),
            Coverage::Host(Densities { grid, bins }) => {
                (grid, filled(&self.gpu, grid.size, Coverage::FORMAT, &bins))
            }
        };
        Uploaded(grid, texture.create_view(&wgpu::TextureViewDescriptor::default()))
    }

    /// Draws the shot from pixel `corner` of the pass's target, within which it must lie.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        Uploaded(grid, densities): &Uploaded,
        corner: UVec2,
        shot: &BoardShot,
    ) {
        let size = shot.view.size();
        if size.min_element() == 0 {
            return;
        }
        let planes = shot.planes.state().into();
        let cell_side = shot.view.cell_side();
        let frame = self.gpu.uniform(Frame {
            corner,
            planes,
            style: shot.style as u32,
            cell_side,
            padding: 0,
        });
        let spans = self.spans(shot, grid);
        let [densities, spans] = [densities, &spans].map(wgpu::BindingResource::TextureView);
        let resources = [densities, frame.as_entire_binding(), spans];
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(
            0,
            &self.gpu.bind(&self.pipeline.get_bind_group_layout(0), &resources),
            &[],
        );
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        pass.draw(0..3, 0..1);
    }

    fn spans(&self, shot: &BoardShot, grid: &BinGrid) -> wgpu::TextureView {
        let longest = shot.view.size().max_element();
        let rows = shot.view.spans(grid, shot.space.extent()).map(|mut spans| {
            spans.resize(longest as usize, Span::default());
            spans
        });
        let texture = filled(
            &self.gpu,
            UVec2::new(longest, 2),
            wgpu::TextureFormat::Rgba32Sint,
            &rows.concat(),
        );
        texture.create_view(&wgpu::TextureViewDescriptor::default())
    }
}

/// A texture of these texels.
fn filled<T: bytemuck::Pod>(
    gpu: &Gpu,
    size: UVec2,
    format: wgpu::TextureFormat,
    texels: &[T],
) -> wgpu::Texture {
    let texture = gpu.texture("to be drawn", size.extend(1), format, wgpu::TextureUsages::empty());
    let bytes_per_row = Some(size.x * size_of::<T>() as u32);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
    gpu.queue.write_texture(
        texture.as_image_copy(),
        bytemuck::cast_slice(texels),
        layout,
        texture.size(),
    );
    texture
}
