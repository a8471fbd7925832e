//! The window's bars, and its keys and pointer.

use egui::{Align, Color32, Event, Key, Layout, MouseWheelUnit, Panel, RichText, Sense, Ui};
use glam::{DVec2, UVec2};

use super::playback::Command;
use super::state::{Action, Viewer};
use crate::words;

/// Light enough to read on a dark bar, which pure blue is not.
const PLANE_INKS: [(&str, Color32); 3] = [
    ("red", Color32::from_rgb(255, 110, 110)),
    ("green", Color32::from_rgb(110, 225, 110)),
    ("blue", Color32::from_rgb(125, 160, 255)),
];

const HINTS: &str = "Enter: run    Space: step    + −: speed    F: fit    drag: pan    wheel: zoom";

/// Lays out one frame and acts on its input. Gives the pixel at which the board's view starts.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) -> UVec2 {
    for key in typed_keys(ui) {
        Action::of_key(key).into_iter().for_each(|action| viewer.act(action));
    }
    Panel::top("status").exact_size(32.0).show(ui, |ui| status_bar(ui, viewer));
    if let Some(fault) = &viewer.status.fault {
        let ink = ui.visuals().error_fg_color;
        Panel::top("fault").show(ui, |ui| ui.colored_label(ink, format!("Stopped: {fault}")));
    }
    Panel::bottom("world").exact_size(24.0).show(ui, |ui| world_bar(ui, viewer));
    board(ui, viewer)
}

fn typed_keys(ui: &Ui) -> Vec<char> {
    let key = |event: &Event| match event {
        Event::Text(text) => text.chars().next(),
        Event::Key { key, pressed: true, repeat, .. } => match key {
            Key::Enter if !repeat => Some('\n'),
            Key::ArrowLeft => Some('←'),
            Key::ArrowRight => Some('→'),
            Key::ArrowUp => Some('↑'),
            Key::ArrowDown => Some('↓'),
            _ => None,
        },
        _ => None,
    };
    ui.input(|input| input.events.iter().filter_map(key).collect())
}

fn status_bar(ui: &mut Ui, viewer: &mut Viewer) {
    let status = viewer.status.clone();
    ui.horizontal_centered(|ui| {
        for (label, key, action) in [
            (
                if status.running { "Pause" } else { "Run" },
                "Enter",
                Action::Play(Command::RunOrPause),
            ),
            ("Step", "Space", Action::Play(Command::Step)),
            ("Fit", "F", Action::Fit),
        ] {
            // A button that could take the focus would answer Enter and Space a second time.
            let button =
                egui::Button::new(label).sense(Sense::CLICK).min_size(egui::vec2(52.0, 0.0));
            if ui.add(button).on_hover_text(key).clicked() {
                viewer.act(action);
            }
        }
        let figure = |number: u128, width: usize| {
            RichText::new(format!("{:width$}", words::grouped(number))).monospace()
        };
        ui.separator();
        ui.label("Generation");
        ui.label(figure(status.generation.into(), 7).strong());
        ui.separator();
        let population = status.census.population;
        let width = words::grouped(population.any).len().max(5);
        ui.label("Population");
        ui.label(figure(population.any, width).strong());
        for ((name, ink), count) in PLANE_INKS.into_iter().zip(population.planes()) {
            ui.colored_label(ink, name);
            ui.label(figure(count, width).color(ink));
        }
        ui.separator();
        ui.label(format!("Speed {}", status.speed))
            .on_hover_text("Generations a second; + and − change it");
        ui.separator();
        ui.label(scale(viewer.scene().view.cells_per_pixel()));
    });
}

fn scale(cells_per_pixel: f64) -> String {
    let shown = |ratio: f64| {
        if ratio < 9.95 { format!("{ratio:.1}") } else { words::grouped(ratio.round() as u128) }
    };
    if cells_per_pixel > 1.0 {
        format!("{} cells a pixel", shown(cells_per_pixel))
    } else {
        format!("{} pixels a cell", shown(cells_per_pixel.recip()))
    }
}

fn world_bar(ui: &mut Ui, viewer: &Viewer) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if ui.available_width() > 800.0 {
            ui.label(HINTS);
            ui.separator();
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(format!("{}  ·  {}", viewer.world, viewer.engine)).truncate());
        });
    });
}

/// The space that the bars leave.
fn board(ui: &mut Ui, viewer: &mut Viewer) -> UVec2 {
    let (area, scale) = (ui.available_rect_before_wrap(), f64::from(ui.pixels_per_point()));
    let pixels = |points: egui::Vec2| DVec2::new(points.x.into(), points.y.into()) * scale;
    let window = pixels(ui.ctx().viewport_rect().size()).round().as_uvec2();
    let [corner, end] =
        [area.min, area.max].map(|at| pixels(at.to_vec2()).round().as_uvec2().min(window));
    viewer.resize(end.saturating_sub(corner));

    let response = ui.allocate_rect(area, Sense::DRAG);
    if response.drag_delta() != egui::Vec2::ZERO {
        viewer.act(Action::Drag(pixels(response.drag_delta())));
    }
    let factor: f64 = ui.input(|input| input.events.iter().map(magnification).product());
    if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
        viewer.act(Action::Zoom(factor, Some(pixels(pointer.to_vec2()) - corner.as_dvec2())));
    }
    corner
}

/// Two notches of a wheel double the scale.
fn magnification(event: &Event) -> f64 {
    const POINTS_IN_A_NOTCH: f32 = 40.0;
    let notches = match *event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => delta.y / POINTS_IN_A_NOTCH,
        Event::MouseWheel { delta, .. } => delta.y,
        Event::Zoom(pinch) => return pinch.into(),
        _ => 0.0,
    };
    (f64::from(notches) / 2.0).exp2()
}
