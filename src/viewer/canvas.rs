//! Draws the board or the volume under the panels, within egui's own render pass.

use std::sync::{Arc, OnceLock};

use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait};
use glam::UVec2;

use super::panels::{Backdrop, Pane};
use super::state::Scene;
use crate::device::Gpu;
use crate::render::{BoardPass, Uploaded, VolumeModel, VolumePass};

struct Passes {
    gpu: Gpu,
    target: wgpu::TextureFormat,
    board: BoardPass,
    /// Made when there is first a volume to draw.
    volume: OnceLock<VolumePass>,
}

#[derive(Clone)]
pub struct Canvas {
    passes: Arc<Passes>,
    /// The latest coverage of each layer.
    layers: [Option<Uploaded>; 4],
}

/// All that one frame draws.
struct Painting {
    canvas: Canvas,
    model: Option<VolumeModel>,
    backdrop: Backdrop,
}

impl Canvas {
    pub fn new(gpu: &Gpu, target: wgpu::TextureFormat) -> Self {
        let board = BoardPass::new(gpu, target);
        let passes = Passes { gpu: gpu.clone(), target, board, volume: OnceLock::new() };
        Self { passes: passes.into(), layers: Default::default() }
    }

    /// Takes over whatever is newly there to be drawn, and gives the shape that draws on a `window`.
    pub fn paint(
        &mut self,
        scene: &mut Scene,
        backdrop: Backdrop,
        window: egui::Rect,
    ) -> egui::PaintCallback {
        let mut model = None;
        match scene {
            Scene::Board(scene) => {
                for (layer, coverage) in self.layers.iter_mut().zip(&mut scene.frames.fresh) {
                    *layer = coverage
                        .take()
                        .map(|coverage| self.passes.board.upload(coverage))
                        .or(layer.take());
                }
            }
            Scene::Volume(scene) => model.clone_from(&scene.model),
            Scene::Game(_) => {}
        }
        Callback::new_paint_callback(window, Painting { canvas: self.clone(), model, backdrop })
    }
}

impl CallbackTrait for Painting {
    fn paint(
        &self,
        info: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        let Passes { gpu, target, board, volume } = &*self.canvas.passes;
        // The window may have shrunk since the frame was laid out.
        let fits =
            |corner: UVec2, size: UVec2| (corner + size).cmple(info.screen_size_px.into()).all();
        for Pane { corner, layer, shot } in &self.backdrop.panes {
            if let Some(coverage) = &self.canvas.layers[*layer as usize]
                && fits(*corner, shot.view.size())
            {
                board.draw(pass, coverage, *corner, shot);
            }
        }
        for (corner, shot) in &self.backdrop.shots {
            if let Some(model) = &self.model
                && fits(*corner, shot.pixels)
            {
                volume
                    .get_or_init(|| VolumePass::new(gpu, *target))
                    .draw(pass, model, *corner, shot);
            }
        }
    }
}
