//! The viewer as an eframe app: one frame's input, panels and drawing.

use std::cell::RefCell;

use egui::Context;

use super::canvas::Canvas;
use super::panels;
use super::state::{Scene, Viewer};
use crate::device::Gpu;
use crate::words;

/// The desktop window or the web page around the app, which does whatever needs the system.
pub trait Shell {
    /// Passes the system's events to the viewer. Called before each frame, and now and then while there are none.
    fn listen(&mut self, context: &Context, viewer: &mut Viewer);

    /// Carries out the viewer's requests to the system. Called after each frame's panels.
    fn oblige(&mut self, context: &Context, viewer: &mut Viewer);

    fn set_title(&mut self, context: &Context, title: &str);
}

pub struct App<'a, S> {
    /// The viewer outlives the app, which belongs to one window and one device.
    viewer: &'a RefCell<Option<Viewer>>,
    shell: S,
    canvas: Canvas,
    title: String,
    deferred_events: Vec<egui::Event>,
}

impl<'a, S> App<'a, S> {
    pub fn new(
        context: &Context,
        viewer: &'a RefCell<Option<Viewer>>,
        shell: S,
        (gpu, target): (&Gpu, wgpu::TextureFormat),
    ) -> Self {
        panels::theme::apply(context);
        let canvas = Canvas::new(gpu, target);
        Self { viewer, shell, canvas, title: String::new(), deferred_events: Vec::new() }
    }
}

impl<S: Shell> eframe::App for App<'_, S> {
    /// egui handles a frame's keys before its clicks, and puts a click where the pointer ends up. So that input means
    /// the same when frames are slow, the events after a click wait for the next frame.
    fn raw_input_hook(&mut self, context: &Context, input: &mut egui::RawInput) {
        let events = std::mem::take(&mut input.events);
        self.deferred_events.extend(panels::fingers::translate(
            context,
            input.time.unwrap_or_default(),
            events,
        ));
        let taken = events_for_one_frame(&self.deferred_events, context.text_edit_focused());
        input.events = self.deferred_events.drain(..taken).collect();
    }

    /// Updates are collected here and not when drawing, since a hidden window is never drawn.
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        let Some(viewer) = &mut *self.viewer.borrow_mut() else { return };
        viewer.refresh();
        self.shell.listen(context, viewer);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let Some(viewer) = &mut *self.viewer.borrow_mut() else { return };
        let underneath = ui.painter().add(egui::Shape::Noop);
        let backdrop = panels::show(ui, viewer);
        let painting = self.canvas.paint(viewer, backdrop, ui.ctx().viewport_rect());
        ui.painter().set(underneath, painting);
        self.shell.oblige(ui.ctx(), viewer);
        let title = title(&viewer.scene);
        if title != self.title {
            self.shell.set_title(ui.ctx(), &title);
            self.title = title;
        }
        if !self.deferred_events.is_empty() || viewer.has_closed() {
            ui.ctx().request_repaint();
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}

/// How many of the `events` the next frame takes. While a field is being typed in, a press has a frame to itself, so
/// that the field commits all of its text before the click acts.
fn events_for_one_frame(events: &[egui::Event], is_typing: bool) -> usize {
    let ends_frame = |event: &egui::Event| matches!(event, egui::Event::PointerButton { pressed, .. } if is_typing || !pressed);
    match events.iter().position(ends_frame) {
        Some(first) if is_typing => first.max(1),
        Some(release) => release + 1,
        None => events.len(),
    }
}

/// Some desktops are slow to change a title, so a running board's title has no numbers.
fn title(scene: &Scene) -> String {
    let readout = match scene {
        Scene::Board(scene) => &scene.playing.readout,
        Scene::Volume(scene) => &scene.playing.readout,
        Scene::Game(scene) => {
            return format!(
                "The game - {} - Life+",
                words::counted(scene.game.turns().len() as u64, "move")
            );
        }
    };
    let mark = if readout.has_unsaved_edits() { "*" } else { "" };
    let generation = words::grouped(readout.status.generation);
    let population = words::grouped(readout.status.census.population.any);
    match readout.status.running {
        true => format!("{}{mark} - running - Life+", readout.title),
        false => format!(
            "{}{mark} - generation {generation}, population {population} - Life+",
            readout.title
        ),
    }
}
