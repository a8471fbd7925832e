//! What every render pass here has in common.

use wgpu::{CommandEncoder, RenderPass, RenderPipeline, TextureFormat, TextureView};

use crate::device::{Gpu, Shader};

/// Begins a pass that clears `target`.
pub fn begin_pass(encoder: &mut CommandEncoder, target: &TextureView) -> RenderPass<'static> {
    let load = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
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

/// A pipeline for a shader that covers its target with one triangle.
pub fn covering_pipeline(gpu: &Gpu, shader: &Shader, target: TextureFormat) -> RenderPipeline {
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
