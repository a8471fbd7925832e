//! Draws the board or the volume under the panels, within egui's own render pass.

use std::sync::{Arc, OnceLock};

use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait};
use glam::UVec2;

use super::flat::CoverageOf;
use super::panels::{Backdrop, Pane};
use super::state::{Frames, Scene, TabId, Viewer};
use crate::device::Gpu;
use crate::engine::Coverage;
use crate::render::{BoardPass, Drawing, Memory, Uploaded, VolumeModel, VolumePass, VolumeShot};

/// The pass is made when the first volume is drawn.
struct VolumeRenderer {
    gpu: Gpu,
    target: wgpu::TextureFormat,
    pass: OnceLock<VolumePass>,
}

pub struct Canvas {
    board: BoardPass,
    volumes: Arc<VolumeRenderer>,
    /// What has been uploaded for each tab that is on show.
    uploads: Vec<(TabId, Uploads)>,
}

#[derive(Default)]
struct Uploads {
    /// The latest coverage of each layer.
    layers: [Option<Uploaded>; 4],
    /// The past of the board's layer, for trails, ages and the heat map.
    memory: Memory<wgpu::TextureView>,
}

/// All that one frame draws.
struct Painting {
    drawings: Vec<Drawing>,
    volumes: Arc<VolumeRenderer>,
    model: Option<VolumeModel>,
    shots: Vec<(UVec2, VolumeShot)>,
}

impl Canvas {
    pub fn new(gpu: &Gpu, target: wgpu::TextureFormat) -> Self {
        Self {
            board: BoardPass::new(gpu, target),
            volumes: VolumeRenderer { gpu: gpu.clone(), target, pass: OnceLock::new() }.into(),
            uploads: Vec::new(),
        }
    }

    /// Uploads the new frames of the scenes on show, and returns the shape that draws them in `window`.
    pub fn paint(
        &mut self,
        viewer: &mut Viewer,
        Backdrop { panes, beside, shots }: Backdrop,
        window: egui::Rect,
    ) -> egui::PaintCallback {
        let shown =
            [Some((viewer.tabs.current, panes)), viewer.tabs.beside().map(|tab| (tab, beside))];
        let mut old = std::mem::take(&mut self.uploads);
        old.retain(|(tab, _)| shown.iter().flatten().any(|(other, _)| tab == other));
        let wanted = old
            .iter()
            .flat_map(|(_, kept)| kept.layers.iter().flatten().chain(kept.memory.contents()));
        self.board.release_all_but(&wanted.collect::<Vec<&Uploaded>>());
        let mut drawings = Vec::new();
        for (tab, panes) in shown.into_iter().flatten() {
            if let Some(Scene::Board(scene)) = viewer.tabs.scene(tab, &mut viewer.scene) {
                let (_, mut uploads) =
                    old.extract_if(.., |(other, _)| *other == tab).next().unwrap_or_default();
                drawings.extend(self.prepare(&mut uploads, &mut scene.frames, &panes));
                self.uploads.push((tab, uploads));
            }
        }
        let model =
            if let Scene::Volume(scene) = &viewer.scene { scene.model.clone() } else { None };
        let volumes = Arc::clone(&self.volumes);
        Callback::new_paint_callback(window, Painting { drawings, volumes, model, shots })
    }

    /// Submits the passes that looks need before egui's own.
    fn prepare(
        &mut self,
        uploads: &mut Uploads,
        frames: &mut Frames,
        panes: &[Pane],
    ) -> Vec<Drawing> {
        let is_fresh = frames.fresh[CoverageOf::Board as usize].is_some();
        for (layer, coverage) in uploads.layers.iter_mut().zip(&mut frames.fresh) {
            *layer = coverage.take().map(|coverage| self.board.upload(coverage)).or(layer.take());
        }
        let panes: Vec<&Pane> =
            panes.iter().filter(|pane| pane.shot.view.size().min_element() > 0).collect();
        let gpu = &self.volumes.gpu;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());

        let remembering = panes.iter().map(|pane| &pane.shot).find(|shot| shot.remembers());
        if !std::mem::replace(&mut frames.is_continuous, true) || remembering.is_none() {
            uploads.memory = Memory::default();
        }
        if let Some(replayed) = frames.replayed.take() {
            uploads.memory = replayed.map(|densities| self.board.upload(Coverage::Host(densities)));
        }
        if let (Some(shot), Some(now), Some(((generation, _), _))) =
            (remembering, &uploads.layers[CoverageOf::Board as usize], frames.counted)
            && (is_fresh || !uploads.memory.suits(&shot.look))
        {
            self.board.remember(&mut encoder, &mut uploads.memory, (now, generation), shot);
        }

        let prepare = |Pane { corner, layer, shot }: &Pane| {
            let densities = uploads.layers[*layer as usize].as_ref()?;
            Some(self.board.prepare(
                &mut encoder,
                densities,
                uploads.memory.bins.as_ref(),
                *corner,
                shot,
            ))
        };
        let drawings = panes.iter().copied().filter_map(prepare).collect();
        if panes.iter().any(|pane| pane.shot.remembers() || pane.shot.glows()) {
            gpu.queue.submit([encoder.finish()]);
        }
        drawings
    }
}

impl CallbackTrait for Painting {
    fn paint(
        &self,
        info: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        let VolumeRenderer { gpu, target, pass: volume } = &*self.volumes;
        // The window may have shrunk since the frame was laid out.
        let fits =
            |corner: UVec2, size: UVec2| (corner + size).cmple(info.screen_size_px.into()).all();
        for drawing in self.drawings.iter().filter(|drawing| fits(drawing.corner, drawing.size)) {
            drawing.draw(pass);
        }
        for (corner, shot) in &self.shots {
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
