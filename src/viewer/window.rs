//! The window and its event loop, which sleeps whenever nothing changes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ViewportId;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::canvas::{Canvas, Overlay, create_surface};
use super::state::{Action, Screen, Viewer};
use super::{Show, panels};
use crate::device::{Gpu, Search};
use crate::engine::EngineKind;
use crate::{Error, Result, words};

/// A device that is lost again sooner than this is not worth opening a third time.
const SHORTEST_RECOVERY: Duration = Duration::from_secs(2);

pub enum Ending {
    Closed,
    /// There can be no window, for this reason. Nothing has been loaded.
    NeverOpened(String),
}

/// Called after every frame, for which it then asks again at once. It gives `false` to close.
pub type AfterFrame<'a> = &'a mut dyn FnMut(&mut Viewer) -> Result<bool>;

/// Opens a window on an adapter from `search`, and shows what `load` makes on that adapter.
/// Boards that are opened later run on `engine`.
pub fn run(
    search: Search,
    engine: EngineKind,
    load: impl FnOnce(&Search) -> Result<Show>,
    after_frame: Option<AfterFrame<'_>>,
) -> Result<Ending> {
    let event_loop = match open_display() {
        Ok(event_loop) => event_loop,
        Err(reason) => return Ok(Ending::NeverOpened(reason)),
    };
    let search = Search { display: Some(event_loop.owned_display_handle()), ..search };
    let proxy = event_loop.create_proxy();
    let mut app = App {
        load: Some(load),
        after_frame,
        search,
        engine,
        proxy,
        open: None,
        ending: Ok(Ending::Closed),
    };
    let Err(cause) = event_loop.run_app(&mut app) else { return app.ending };
    let failure = Error::Gpu(format!("the display failed: {cause}"));
    Err(app.open.as_mut().map_or(failure.clone(), |open| after_rescue(&mut open.viewer, &failure)))
}

/// Saves the user's work, and adds to the failure where it is.
fn after_rescue(viewer: &mut Viewer, failure: &Error) -> Error {
    let fates = viewer.rescue().into_iter().map(|saved| match saved {
        Ok(path) => format!("; your work is in {}", path.display()),
        Err(cause) => format!("; your work could not be saved: {cause}"),
    });
    Error::Gpu(format!("{failure}{}", fates.collect::<String>()))
}

fn open_display() -> std::result::Result<EventLoop<()>, String> {
    // winit's own account of these is obscure, or a panic.
    #[cfg(all(unix, not(target_vendor = "apple")))]
    {
        let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
        if !wayland && !is_set("DISPLAY") {
            return Err("there is no display".into());
        }
        if xkbcommon_dl::xkbcommon_option().is_none()
            || (!wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none())
        {
            return Err("a window needs libxkbcommon-x11 (on Debian: libxkbcommon-x11-0)".into());
        }
    }
    let mut builder = EventLoop::builder();
    // That menu's Quit would end the program without asking about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder
        .build()
        .map_err(|cause| format!("cannot open the display ({})", without_source_path(&cause)))
}

/// winit starts a system error with the place in its own source that met it.
fn without_source_path(cause: &dyn std::error::Error) -> String {
    let said = cause.to_string();
    let after_place = said.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
    after_place.map_or(said.as_str(), |(_, cause)| cause).to_owned()
}

/// All of a window that belongs to one device. egui's state does, since it uploads its fonts once.
fn equip(
    window: &Arc<Window>,
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
) -> Result<(egui_winit::State, Canvas)> {
    let context = egui::Context::default();
    panels::theme::apply(&context);
    let longest_side = Some(gpu.device.limits().max_texture_dimension_2d as usize);
    let input =
        egui_winit::State::new(context, ViewportId::ROOT, &**window, None, None, longest_side);
    Ok((input, Canvas::new(gpu, Arc::clone(window), surface)?))
}

struct App<'a, Load> {
    load: Option<Load>,
    after_frame: Option<AfterFrame<'a>>,
    search: Search,
    engine: EngineKind,
    proxy: EventLoopProxy<()>,
    open: Option<OpenWindow>,
    ending: Result<Ending>,
}

struct OpenWindow {
    viewer: Viewer,
    input: egui_winit::State,
    canvas: Canvas,
    window: Arc<Window>,
    title: String,
    last_loss: Option<Instant>,
}

impl<Load: FnOnce(&Search) -> Result<Show>> App<'_, Load> {
    /// The window is shown only once its board has loaded, so that bad input never flashes one.
    fn open(&mut self, event_loop: &ActiveEventLoop, load: Load) -> Result<Option<String>> {
        let attributes = Window::default_attributes()
            .with_title("Life+")
            .with_inner_size(LogicalSize::new(1280, 720));
        let window = match event_loop.create_window(attributes.with_visible(false)) {
            Ok(window) => Arc::new(window),
            Err(cause) => {
                return Ok(Some(format!("cannot open a window ({})", without_source_path(&cause))));
            }
        };
        let (search, gpu, surface) = match self.open_device(&window) {
            Err(Error::Gpu(reason)) => return Ok(Some(reason)),
            opened => opened?,
        };
        let proxy = self.proxy.clone();
        // Sending fails only once the event loop has ended.
        let viewer =
            Viewer::new(load(&search)?, self.engine, search, move || _ = proxy.send_event(()))?;

        let (input, canvas) = equip(&window, gpu, surface)?;
        window.set_visible(true);
        window.request_redraw();
        self.open = Some(OpenWindow {
            viewer,
            input,
            canvas,
            window,
            title: String::new(),
            last_loss: None,
        });
        Ok(None)
    }

    /// With a search that ends at that device, so that boards run where they are drawn.
    fn open_device(&self, window: &Arc<Window>) -> Result<(Search, Gpu, wgpu::Surface<'static>)> {
        let (gpu, surface) = self.search.open_on(|instance| create_surface(instance, window))?;
        Ok((Search { opened: Some(gpu.clone()), ..self.search.clone() }, gpu, surface))
    }

    /// Goes on with a new device after a failure to draw. If there is none to be had, the user's
    /// work is saved, and the error says where.
    fn recover(&mut self, loss: Error) -> Result<()> {
        let Some(OpenWindow { mut viewer, window, canvas, input, title, last_loss }) =
            self.open.take()
        else {
            return Err(loss);
        };
        // A window can have only one surface.
        drop((canvas, input));
        let reopen = || {
            let (search, gpu, surface) = self.open_device(&window)?;
            equip(&window, gpu, surface).map(|equipment| (search, equipment))
        };
        let is_hopeless = last_loss.is_some_and(|last| last.elapsed() < SHORTEST_RECOVERY);
        let Some(Ok((search, (input, canvas)))) = (!is_hopeless).then(reopen) else {
            return Err(after_rescue(&mut viewer, &loss));
        };
        viewer.change_device(search, &loss);
        window.request_redraw();
        self.open = Some(OpenWindow {
            viewer,
            input,
            canvas,
            window,
            title,
            last_loss: Some(Instant::now()),
        });
        Ok(())
    }

    fn end(&mut self, event_loop: &ActiveEventLoop, ending: Result<Ending>) {
        (self.open, self.ending) = (None, ending);
        event_loop.exit();
    }
}

impl<Load: FnOnce(&Search) -> Result<Show>> ApplicationHandler for App<'_, Load> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let refusal = self.load.take().and_then(|load| self.open(event_loop, load).transpose());
        if let Some(refusal) = refusal {
            self.end(event_loop, refusal.map(Ending::NeverOpened));
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(open)) = (cause, &self.open) {
            event_loop.set_control_flow(ControlFlow::Wait);
            open.window.request_redraw();
        }
    }

    /// Updates are collected here and not when drawing, since a hidden window may never be drawn.
    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        if let Some(open) = &mut self.open {
            open.viewer.refresh();
            open.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.as_ref().is_some_and(|open| open.viewer.has_closed()) {
            self.end(event_loop, Ok(Ending::Closed));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => {
                open.viewer.act(Action::Quit);
                open.window.request_redraw();
            }
            WindowEvent::Destroyed => self.end(event_loop, Ok(Ending::Closed)),
            WindowEvent::RedrawRequested => match open.redraw(&mut self.after_frame) {
                Ok(Some(next)) => event_loop.set_control_flow(next),
                Err(loss) if self.after_frame.is_none() => {
                    if let Err(failure) = self.recover(loss) {
                        self.end(event_loop, Err(failure));
                    }
                }
                ending => self.end(event_loop, ending.map(|_| Ending::Closed)),
            },
            // So that the loss of a device can be tried.
            #[cfg(debug_assertions)]
            WindowEvent::KeyboardInput { event, .. }
                if event.logical_key == winit::keyboard::NamedKey::F12
                    && event.state.is_pressed() =>
            {
                open.canvas.gpu.device.destroy();
                open.window.request_redraw();
            }
            _ if open.input.on_window_event(&open.window, &event).repaint => {
                open.window.request_redraw()
            }
            _ => {}
        }
    }
}

/// A frame takes all of its keys before its clicks, and takes a click to be where the pointer ends
/// up. So that slow frames change no meaning, whatever follows a click is left for the next.
fn after_first_click(events: &mut Vec<egui::Event>) -> Vec<egui::Event> {
    let is_release =
        |event: &egui::Event| matches!(event, egui::Event::PointerButton { pressed: false, .. });
    events.split_off(events.iter().position(is_release).map_or(events.len(), |last| last + 1))
}

impl OpenWindow {
    /// Draws a frame, and says how long to sleep, unless it is time to close.
    fn redraw(&mut self, after_frame: &mut Option<AfterFrame<'_>>) -> Result<Option<ControlFlow>> {
        let next = self.draw()?.map_or(ControlFlow::Wait, ControlFlow::WaitUntil);
        let Some(after_frame) = after_frame else { return Ok(Some(next)) };
        self.window.request_redraw();
        Ok(after_frame(&mut self.viewer)?.then_some(next))
    }

    /// Says when the bars want another frame, as for a tooltip.
    fn draw(&mut self) -> Result<Option<Instant>> {
        let (context, size) = (self.input.egui_ctx().clone(), self.canvas.size());
        let mut input = self.input.take_egui_input(&self.window);
        self.input.egui_input_mut().events = after_first_click(&mut input.events);
        if !self.input.egui_input().events.is_empty() {
            self.window.request_redraw();
        }
        let points = egui::vec2(size.x as f32, size.y as f32)
            / egui_winit::pixels_per_point(&context, &self.window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));

        let mut panes = Vec::new();
        let output = context.run_ui(input, |ui| panes = panels::show(ui, &mut self.viewer));
        if std::mem::take(&mut self.viewer.wants_clipboard) {
            self.viewer.paste(self.input.clipboard_text().unwrap_or_default());
        }
        self.input.handle_platform_output(&self.window, output.platform_output);
        let pixels_per_point = output.pixels_per_point;
        let primitives = context.tessellate(output.shapes, pixels_per_point);
        let overlay = Overlay { primitives, textures: output.textures_delta, pixels_per_point };
        self.canvas.take(&mut self.viewer);
        let shots = self.viewer.volume.as_mut().map(|view| std::mem::take(&mut view.shots));
        self.canvas.draw(size, &panes, &shots.unwrap_or_default(), overlay)?;
        self.retitle();
        let delay =
            output.viewport_output.get(&ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        Ok(delay.and_then(|delay| Instant::now().checked_add(delay)))
    }

    /// Some desktops are slow to take a new title, so a running board's has no figures.
    fn retitle(&mut self) {
        let (status, mark) =
            (&self.viewer.status, if self.viewer.has_unsaved_edits() { "*" } else { "" });
        let (generation, population) =
            (words::grouped(status.generation), words::grouped(status.census.population.any));
        let state = if status.running {
            "running".into()
        } else {
            format!("generation {generation}, population {population}")
        };
        let title = match self.viewer.screen {
            Screen::Game => {
                let moves = self.viewer.contest.game.turns().len() as u64;
                format!("The game - {} - Life+", words::counted(moves, "move"))
            }
            _ => format!("{}{mark} - {state} - Life+", self.viewer.title),
        };
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}
