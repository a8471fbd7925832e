//! The render pass that shows the superposition.

use glam::UVec2;

use super::Scene;
use super::style::{
    BEYOND, DIMMEST, GLYPH_SIDE, GLYPHS, GRID, SMALLEST_LETTERED, SMALLEST_RULED, Style,
};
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
                let usage = wgpu::TextureUsages::empty();
                let texture =
                    self.gpu.texture("coverage", grid.size.extend(1), Coverage::FORMAT, usage);
                self.gpu.fill(&texture, &bins);
                (grid, texture)
            }
        };
        Uploaded(grid, texture.create_view(&wgpu::TextureViewDescriptor::default()))
    }

    /// Draws the scene from pixel `corner` of the pass's target, within which it must lie.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        Uploaded(grid, densities): &Uploaded,
        corner: UVec2,
        scene: &Scene,
    ) {
        let size = scene.view.size();
        if size.min_element() == 0 {
            return;
        }
        let (planes, cell_side) = (scene.planes.state().into(), scene.view.cell_side());
        let frame = self.gpu.uniform(Frame {
            corner,
            planes,
            style: scene.style as u32,
            cell_side,
            padding: 0,
        });
        let spans = self.spans(scene, grid);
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

    fn spans(&self, scene: &Scene, grid: &BinGrid) -> wgpu::TextureView {
        let longest = scene.view.size().max_element();
        let rows = scene.view.spans(grid, scene.space.extent()).map(|mut spans| {
            spans.resize(longest as usize, Span::default());
            spans
        });
        let (format, usage) = (wgpu::TextureFormat::Rgba32Sint, wgpu::TextureUsages::empty());
        let texture = self.gpu.texture("spans", glam::UVec3::new(longest, 2, 1), format, usage);
        self.gpu.fill(&texture, &rows.concat());
        texture.create_view(&wgpu::TextureViewDescriptor::default())
    }
}

/// Begins a pass that clears `target`, which may be a window's or any other.
pub fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations {
        load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
        store: wgpu::StoreOp::Store,
    };
    let attachment = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    let descriptor =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}

/// For a shader that covers its target with one triangle.
pub fn covering_pipeline(
    gpu: &Gpu,
    shader: &Shader,
    target: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let module = shader.module(gpu);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(shader.name),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions::default(),
            targets: &[Some(target.into())],
        }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        multiview_mask: None,
        cache: None,
    })
}
