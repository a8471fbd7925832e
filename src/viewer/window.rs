//! Runs the app in a native window, and in a new one if its device is lost.
//!
//! eframe owns the window, the surface and the device, and can replace none of them. So it runs
//! inside an event loop of ours, which ends it at a loss and starts it again around the same viewer.

use std::cell::RefCell;
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew};
use eframe::{EframeWinitApplication, UserEvent};
use egui::ViewportCommand;
use parking_lot::Mutex;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

use super::app::{App, Shell};
use super::state::{Action, Launcher, Scene, Start, Viewer};
use crate::device::{AdapterChoice, Gpu, Wait};
use crate::engine::EngineKind;
use crate::engine::gpu::tuning;
use crate::fault::{Cause, Fault, Result};

/// A device that is lost more often than this in a minute is not opened again.
const MOST_LOSSES: usize = 2;

pub enum Ending {
    Closed,
    /// There can be no window, for this reason. Nothing has been loaded.
    NeverOpened(String),
}

/// Called after every frame, and the next frame is then drawn at once. Returns `false` to close the window.
pub type AfterFrame<'a> = &'a mut dyn FnMut(&mut Viewer) -> Result<bool>;

/// What the event loop, eframe and the players' threads all know of the present window.
#[derive(Default)]
struct Shared {
    context: Option<egui::Context>,
    window: Option<WindowId>,
    gpu: Option<Gpu>,
    /// Why the window has closed, or could not open.
    fault: Option<Fault>,
}

/// Opens a window on one of `adapters`, and shows what `load` makes there. Boards that are opened
/// later run on `engine`. The window appears only once `load` is done, so bad input never flashes one.
pub fn run(
    adapters: AdapterChoice,
    engine: EngineKind,
    start: &Start,
    mut load: impl FnMut(&Launcher) -> Result<Scene>,
    mut after_frame: Option<AfterFrame<'_>>,
) -> Result<Ending> {
    let mut event_loop = match open_display() {
        Ok(event_loop) => event_loop,
        Err(reason) => return Ok(Ending::NeverOpened(reason.into())),
    };
    let is_for_a_user = after_frame.is_none();
    let viewer: RefCell<Option<Viewer>> = RefCell::default();
    let shared: Arc<Mutex<Shared>> = Arc::default();
    let mut losses: Vec<(Instant, Fault)> = Vec::new();
    let mut viewport = egui::ViewportBuilder::default()
        .with_title("Life+")
        .with_app_id("lifeplus")
        .with_inner_size([1280.0, 720.0]);
    loop {
        let mut create = |creation: &eframe::CreationContext<'_>| -> Result<App<'_, Desktop>> {
            let render = creation.wgpu_render_state.as_ref().ok_or_else(cannot_draw)?;
            let gpu =
                Gpu::of_window(render.adapter.clone(), render.device.clone(), render.queue.clone());
            *shared.lock() = Shared {
                context: Some(creation.egui_ctx.clone()),
                window: creation.winit_window().map(|window| window.id()),
                gpu: Some(gpu.clone()),
                fault: None,
            };
            // Boards run where they are drawn.
            let adapters = AdapterChoice { opened: Some(gpu.clone()), ..adapters.clone() };
            match (&mut *viewer.borrow_mut(), losses.last()) {
                (Some(viewer), Some((_, loss))) => viewer.change_device(adapters, loss),
                (viewer, _) => {
                    let shared = Arc::clone(&shared);
                    let launcher = Launcher::new(engine, adapters, move || wake(&shared));
                    let viewer = viewer.insert(Viewer::new(load(&launcher)?, launcher));
                    viewer.begin(start);
                    // `begin` has told the user if there is no folder for settings.
                    if let Some(settings) = tuning::folder().ok().filter(|_| is_for_a_user) {
                        viewer.begin_recovery(&settings.join("recovery"));
                    }
                }
            }
            Ok(App::new(&creation.egui_ctx, &viewer, Desktop, (&gpu, render.target_format)))
        };
        let creator: eframe::AppCreator<'_> = Box::new(|creation| {
            Ok(Box::new(
                create(creation).inspect_err(|fault| shared.lock().fault = Some(fault.clone()))?,
            ))
        });
        let app = eframe::create_native(
            "lifeplus",
            options(&adapters, &shared, viewport.clone()),
            creator,
            &event_loop,
        );
        let mut guard = DeviceGuard {
            app,
            shared: &shared,
            viewer: &viewer,
            after_frame: &mut after_frame,
            last_frame_failed: false,
        };
        let ran = event_loop.run_app_on_demand(&mut guard);
        let Shared { context, gpu, fault, .. } = std::mem::take(&mut *shared.lock());
        match &gpu {
            Some(gpu) => _ = gpu.catch_device_loss(|| drop(guard)),
            None => drop(guard),
        }

        let fault =
            fault.or(ran.err().map(|cause| Fault::no_gpu(format!("the display failed: {cause}"))));
        let fault = if gpu.is_some() { fault } else { fault.or(Some(cannot_draw())) };
        let Some(fault) = fault else { return Ok(Ending::Closed) };
        let Some(viewer) = &mut *viewer.borrow_mut() else {
            let never_opened = gpu.is_none() && fault.cause == Cause::NoGpu;
            return if never_opened {
                Ok(Ending::NeverOpened(fault.to_string()))
            } else {
                Err(fault)
            };
        };
        losses.retain(|(then, _)| then.elapsed() < Duration::from_secs(60));
        let has_failed_too_often = losses.len() >= MOST_LOSSES;
        if fault.cause != Cause::GpuFailed || has_failed_too_often || after_frame.is_some() {
            return Err(after_rescue(viewer, &fault));
        }
        viewer.change_device(adapters.clone(), &fault);
        losses.push((Instant::now(), fault));
        if let Some(place) = context.map(|context| context.input(|input| input.viewport().clone()))
        {
            viewport.position = place.outer_rect.map(|outer| outer.min);
            viewport.inner_size =
                place.inner_rect.map(|inner| inner.size()).or(viewport.inner_size);
        }
    }
}

fn wake(shared: &Mutex<Shared>) {
    let context = shared.lock().context.clone();
    context.iter().for_each(egui::Context::request_repaint);
}

fn cannot_draw() -> Fault {
    Fault::no_gpu("no window can be opened and drawn in")
}

/// Saves the user's work, and returns `failure` with the place of the files added.
fn after_rescue(viewer: &mut Viewer, failure: &Fault) -> Fault {
    // Many systems empty the temporary folder when they restart, so it is the last resort.
    let settings = tuning::folder().ok();
    let places: Vec<_> = settings.into_iter().chain([std::env::temp_dir()]).collect();
    let outcomes = viewer.rescue(failure, &places).into_iter().map(|saved| match saved {
        Ok(path) => format!("; your work is in {}", path.display()),
        Err(cause) => format!("; your work could not be saved: {cause}"),
    });
    failure.clone().followed_by(outcomes.collect::<String>())
}

fn open_display() -> Result<EventLoop<UserEvent>, &'static str> {
    // For these failures, winit gives an obscure error or panics.
    #[cfg(all(unix, not(target_vendor = "apple")))]
    {
        let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
        if !wayland && !is_set("DISPLAY") {
            return Err("there is no display");
        }
        if xkbcommon_dl::xkbcommon_option().is_none()
            || (!wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none())
        {
            return Err("a window needs libxkbcommon-x11 (on Debian: libxkbcommon-x11-0)");
        }
    }
    let mut builder = EventLoop::with_user_event();
    // The default menu's Quit would end the program without asking about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().map_err(|_| "cannot open the display")
}

/// Options that choose the best of `adapters` that can draw in the window, at its full limits.
fn options(
    adapters: &AdapterChoice,
    shared: &Arc<Mutex<Shared>>,
    viewport: egui::ViewportBuilder,
) -> eframe::NativeOptions {
    let adapters = adapters.clone();
    let shared = Arc::clone(shared);
    let select = move |found: &[wgpu::Adapter], surface: Option<&wgpu::Surface<'_>>| {
        let can_draw = |adapter: &wgpu::Adapter| {
            surface.is_none_or(|surface| adapter.is_surface_supported(surface))
        };
        let best = adapters
            .among(found)
            .and_then(|usable| usable.into_iter().find(can_draw).ok_or_else(cannot_draw));
        best.map_err(|fault| shared.lock().fault.insert(fault).to_string())
    };
    let setup = WgpuSetupCreateNew {
        instance_descriptor: AdapterChoice::instance_descriptor(),
        native_adapter_selector: Some(Arc::new(select)),
        device_descriptor: Arc::new(|adapter| Gpu::descriptor(adapter.limits())),
        ..WgpuSetupCreateNew::without_display_handle()
    };
    let wgpu_options =
        WgpuConfiguration { wgpu_setup: WgpuSetup::CreateNew(setup), ..Default::default() };
    eframe::NativeOptions { viewport, wgpu_options, ..Default::default() }
}

struct Desktop;

impl Shell for Desktop {
    fn listen(&mut self, context: &egui::Context, viewer: &mut Viewer) {
        if context.input(|input| input.viewport().close_requested()) && !viewer.has_closed() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            viewer.act(Action::Quit);
        }
        viewer.update_recovery().into_iter().for_each(|wait| context.request_repaint_after(wait));
        if viewer.has_closed() {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn oblige(&mut self, context: &egui::Context, viewer: &mut Viewer) {
        if std::mem::take(&mut viewer.workspace.wants_clipboard) {
            context.send_viewport_cmd(ViewportCommand::RequestPaste);
        }
        if std::mem::take(&mut viewer.workspace.toggles_full_screen) {
            let is_full = context.input(|input| input.viewport().fullscreen) == Some(true);
            context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
        }
    }

    fn set_title(&mut self, context: &egui::Context, title: &str) {
        context.send_viewport_cmd(ViewportCommand::Title(title.into()));
    }
}

/// Passes events on to eframe, for as long as its device lives.
struct DeviceGuard<'a, 'b> {
    app: EframeWinitApplication<'a>,
    shared: &'a Mutex<Shared>,
    viewer: &'a RefCell<Option<Viewer>>,
    after_frame: &'a mut Option<AfterFrame<'b>>,
    last_frame_failed: bool,
}

impl DeviceGuard<'_, '_> {
    fn forward(&mut self, event_loop: &ActiveEventLoop, handle: impl FnOnce(&mut Self)) {
        let gpu = self.shared.lock().gpu.clone();
        let Some(gpu) = gpu else { return handle(self) };
        if gpu.check().is_ok() {
            gpu.catch_device_loss(|| handle(self));
        }
        if let Err(loss) = gpu.check() {
            self.end(event_loop, Some(loss));
        }
    }

    fn end(&mut self, event_loop: &ActiveEventLoop, fault: Option<Fault>) {
        self.shared.lock().fault = fault;
        event_loop.exit();
    }

    /// wgpu cannot configure a surface while another thread submits. So the engine is locked out during a resize, and
    /// during the frame after a validation error. Other frames wait for the display and leave the engine running,
    /// except on a software adapter, where the engine would starve them.
    fn draw(&mut self, event_loop: &ActiveEventLoop, window: WindowId, mut event: WindowEvent) {
        let Some(gpu) = self.shared.lock().gpu.clone() else { return };
        if let WindowEvent::Resized(size) = &mut event {
            let most = gpu.device.limits().max_texture_dimension_2d;
            *size = (size.width.min(most), size.height.min(most)).into();
        }
        let is_frame = event == WindowEvent::RedrawRequested;
        let is_exclusive = !is_frame || self.last_frame_failed || !gpu.summary().is_hardware();
        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        gpu.frame(is_exclusive, || self.app.window_event(event_loop, window, event));
        let error = scope.pop().wait();
        match (std::mem::replace(&mut self.last_frame_failed, error.is_some()), error) {
            (true, Some(again)) if is_frame => {
                gpu.fail(format!("a frame could not be drawn: {again}"))
            }
            (_, Some(_)) => wake(self.shared),
            _ => {}
        }

        let Some(after_frame) = self.after_frame.as_mut().filter(|_| is_frame) else { return };
        let goes_on = self.viewer.borrow_mut().as_mut().map_or(Ok(true), after_frame);
        match goes_on {
            Ok(true) => wake(self.shared),
            ended => self.end(event_loop, ended.err()),
        }
    }
}

impl ApplicationHandler<UserEvent> for DeviceGuard<'_, '_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        // The last events of a window that lost its device arrive after the next window has opened.
        if self.shared.lock().window != Some(window) {
            return;
        }
        self.forward(event_loop, |guard| match event {
            WindowEvent::Destroyed => guard.end(event_loop, None),
            WindowEvent::RedrawRequested | WindowEvent::Resized(_) => {
                guard.draw(event_loop, window, event)
            }
            _ => guard.app.window_event(event_loop, window, event),
        });
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.forward(event_loop, |guard| guard.app.resumed(event_loop));
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.forward(event_loop, |guard| guard.app.new_events(event_loop, cause));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.forward(event_loop, |guard| guard.app.user_event(event_loop, event));
    }

    /// On macOS, quitting from the Dock or logging out ends here, with no chance to ask about unsaved work.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let is_unannounced = self.shared.lock().fault.is_none() && self.after_frame.is_none();
        let Ok(mut viewer) = self.viewer.try_borrow_mut() else { return };
        if let Some(viewer) =
            viewer.as_mut().filter(|viewer| is_unannounced && !viewer.has_closed())
        {
            let fault = after_rescue(viewer, &Fault::input("the system has closed the window"));
            _ = writeln!(std::io::stderr(), "note: {fault}");
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.forward(event_loop, |guard| guard.app.about_to_wait(event_loop));
    }
}
