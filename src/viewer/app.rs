//! The viewer as an eframe app: one frame's input, panels and drawing.

use std::cell::RefCell;

use egui::Context;

use super::canvas::Canvas;
use super::panels;
use super::state::{Scene, Viewer};
use crate::device::Gpu;
use crate::words;

/// What the app is in, a window or a page, which sees to the desk's requests.
pub trait Shell {
    /// Called before each frame, and now and then while there are none.
    fn listen(&mut self, context: &Context, viewer: &mut Viewer);

    /// Called after each frame's panels.
    fn oblige(&mut self, context: &Context, viewer: &mut Viewer);

    fn set_title(&mut self, context: &Context, title: &str);
}

pub struct App<'a, S> {
    /// It outlives the app, which belongs to one window and one device.
    viewer: &'a RefCell<Option<Viewer>>,
    shell: S,
    canvas: Canvas,
    title: String,
    /// Input that is left for the next frame.
    held_back: Vec<egui::Event>,
}

impl<'a, S> App<'a, S> {
    /// It draws on a `target` of that format.
    pub fn new(
        context: &Context,
        viewer: &'a RefCell<Option<Viewer>>,
        shell: S,
        (gpu, target): (&Gpu, wgpu::TextureFormat),
    ) -> Self {
        panels::theme::apply(context);
        let canvas = Canvas::new(gpu, target);
        Self { viewer, shell, canvas, title: String::new(), held_back: Vec::new() }
    }
}

impl<S: Shell> eframe::App for App<'_, S> {
    /// A frame takes all of its keys before its clicks, and takes a click to be where the pointer
    /// ends up. So that slow frames change no meaning, whatever follows a click is left for the next.
    fn raw_input_hook(&mut self, context: &Context, input: &mut egui::RawInput) {
        self.held_back.append(&mut input.events);
        let taken = events_for_one_frame(&self.held_back, context.text_edit_focused());
        input.events = self.held_back.drain(..taken).collect();
    }

    /// News is taken in here and not when drawing, since a hidden window is never drawn.
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        let Some(viewer) = &mut *self.viewer.borrow_mut() else { return };
        viewer.refresh();
        self.shell.listen(context, viewer);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let Some(viewer) = &mut *self.viewer.borrow_mut() else { return };
        let underneath = ui.painter().add(egui::Shape::Noop);
        let backdrop = panels::show(ui, viewer);
        let painting = self.canvas.paint(&mut viewer.scene, backdrop, ui.ctx().viewport_rect());
        ui.painter().set(underneath, painting);
        self.shell.oblige(ui.ctx(), viewer);
        let title = title(&viewer.scene);
        if title != self.title {
            self.shell.set_title(ui.ctx(), &title);
            self.title = title;
        }
        if !self.held_back.is_empty() || viewer.has_closed() {
            ui.ctx().request_repaint();
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}

/// How many of the `events` the next frame takes. While a field is being typed in, a press has a
/// frame to itself: the field then has all its text, and gives it up before the click acts.
fn events_for_one_frame(events: &[egui::Event], is_typing: bool) -> usize {
    let ends_frame = |event: &egui::Event| matches!(event, egui::Event::PointerButton { pressed, .. } if is_typing || !pressed);
    match events.iter().position(ends_frame) {
        Some(first) if is_typing => first.max(1),
        Some(release) => release + 1,
        None => events.len(),
    }
}

/// Some desktops are slow to take a new title, so a running board's has no figures.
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
