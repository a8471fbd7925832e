//! A window's surface, and the drawing of one frame on it: the board, then the bars.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use glam::UVec2;
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use super::panels::Pane;
use super::state::Viewer;
use crate::device::Gpu;
use crate::render::{BoardPass, Model, Shot, Uploaded, VolumePass, begin_pass};
use crate::{Error, Result};

/// The bars of one frame, as egui has laid them out.
pub struct Overlay {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
}

pub struct Canvas {
    board: BoardPass,
    /// The latest coverage of each layer.
    layers: [Option<Uploaded>; 4],
    /// Made when there is first a volume to draw.
    volume: OnceCell<VolumePass>,
    model: Option<Model>,
    bars: egui_wgpu::Renderer,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    pub gpu: Gpu,
    window: Arc<Window>,
}

pub fn create_surface(
    instance: &wgpu::Instance,
    window: &Arc<Window>,
) -> Result<wgpu::Surface<'static>> {
    instance
        .create_surface(Arc::clone(window))
        .map_err(|cause| Error::Gpu(format!("cannot draw in the window: {cause}")))
}

impl Canvas {
    pub fn new(gpu: Gpu, window: Arc<Window>, surface: wgpu::Surface<'static>) -> Result<Self> {
        let unsupported = || Error::Gpu(format!("{} cannot draw in the window", gpu.summary()));
        let mut configuration =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unsupported)?;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        configuration.format = offered
            .into_iter()
            .find(|format| plain.contains(format))
            .unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let board = BoardPass::new(&gpu, configuration.format);
        let bars = egui_wgpu::Renderer::new(
            &gpu.device,
            configuration.format,
            egui_wgpu::RendererOptions::default(),
        );
        Ok(Self {
            board,
            layers: Default::default(),
            volume: OnceCell::new(),
            model: None,
            bars,
            surface,
            configuration,
            configured: false,
            gpu,
            window,
        })
    }

    /// The window's size in pixels, as far as a texture can be that large.
    pub fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        UVec2::new(size.width, size.height)
            .min(UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d))
    }

    /// Takes over whatever is newly there to be drawn.
    pub fn take(&mut self, viewer: &mut Viewer) {
        let size = viewer.volume.as_ref().map(|view| view.size);
        self.model = viewer
            .fresh_model
            .take()
            .or(self.model.take())
            .filter(|model| Some(model.board) == size);
        for (layer, coverage) in self.layers.iter_mut().zip(&mut viewer.fresh) {
            *layer = coverage.take().map(|coverage| self.board.upload(coverage)).or(layer.take());
        }
    }

    /// Draws on `size` pixels. A frame that cannot be shown is dropped.
    pub fn draw(
        &mut self,
        size: UVec2,
        panes: &[Pane],
        shots: &[(UVec2, Shot)],
        mut overlay: Overlay,
    ) -> Result<()> {
        let gpu = self.gpu.clone();
        let (set, free) =
            (std::mem::take(&mut overlay.textures.set), std::mem::take(&mut overlay.textures.free));
        gpu.notice_loss()?;
        // egui's renderer panics if the device is lost in the middle of a frame.
        let drawn = catch_unwind(AssertUnwindSafe(|| {
            for (texture, changes) in set {
                changes.iter().for_each(|change| {
                    self.bars.update_texture(&gpu.device, &gpu.queue, texture, change)
                });
            }
            gpu.frame(|| self.present(size, panes, shots, &overlay))
        }));
        free.iter().for_each(|texture| self.bars.free_texture(texture));
        gpu.check()
            .and(drawn.unwrap_or_else(|_| Err(Error::Gpu("a frame could not be drawn".into()))))
    }

    fn present(
        &mut self,
        size: UVec2,
        panes: &[Pane],
        shots: &[(UVec2, Shot)],
        overlay: &Overlay,
    ) -> Result<()> {
        let Some(frame) = self.next_frame(size)? else { return Ok(()) };
        let (gpu, Overlay { primitives, pixels_per_point, .. }) = (&self.gpu, overlay);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size.into(),
            pixels_per_point: *pixels_per_point,
        };
        let target = frame.texture.create_view(&wgpu::TextureViewDescriptor::default());
        let mut encoder = gpu.encoder();
        self.bars.update_buffers(&gpu.device, &gpu.queue, &mut encoder, primitives, &screen);
        let mut pass = begin_pass(&mut encoder, &target);
        for Pane { corner, layer, scene } in panes {
            if let Some(coverage) = &self.layers[*layer as usize] {
                self.board.draw(&mut pass, coverage, *corner, scene);
            }
        }
        if let Some(model) = &self.model {
            let volume =
                self.volume.get_or_init(|| VolumePass::new(gpu, self.configuration.format));
            shots.iter().for_each(|(corner, shot)| volume.draw(&mut pass, model, *corner, shot));
        }
        self.bars.render(&mut pass, primitives, &screen);
        drop(pass);
        gpu.submit_in_turn(encoder.finish())?;
        self.window.pre_present_notify();
        gpu.queue.present(frame);
        Ok(())
    }

    fn next_frame(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>> {
        if size.min_element() == 0 {
            return Ok(None);
        }
        if !self.configured
            || size != UVec2::new(self.configuration.width, self.configuration.height)
        {
            (self.configuration.width, self.configuration.height) = size.into();
            self.surface.configure(&self.gpu.device, &self.configuration);
            self.gpu.check()?;
            self.configured = true;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => return Ok(Some(frame)),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.configured = false;
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Timeout => {}
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => {
                self.configured = false
            }
            CurrentSurfaceTexture::Lost => {
                self.surface = create_surface(&self.gpu.instance, &self.window)?;
                self.configured = false;
            }
        }
        self.window.request_redraw();
        self.gpu.check().map(|()| None)
    }
}
