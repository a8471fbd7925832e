//! The menus, the toolbar and the status bar.

use egui::{
    Align, Button, Label, Layout, MenuBar, RichText, ScrollArea, Sense, Slider, Stroke, StrokeKind,
    Ui, vec2,
};

use super::theme;
use super::widgets::{action_button, with_tip};
use crate::model::{Colour, Extent, Spot};
use crate::viewer::speed::Speed;
use crate::viewer::state::{
    Action, BoardScene, Care, MENUS, Readout, Scene, Tool, Viewer, VolumeScene,
};
use crate::words;

/// These start a new group in their menu.
const AFTER_A_LINE: [Action; 11] = [
    Action::Save,
    Action::Help,
    Action::Cut,
    Action::Clear,
    Action::Use(Tool::Pan),
    Action::Faster,
    Action::Compare,
    Action::Decompose,
    Action::History,
    Action::Game,
    Action::Grid,
];

pub fn menus(ui: &mut Ui, viewer: &mut Viewer) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (title, bindings) in MENUS {
            ui.menu_button(title, |ui| {
                ui.set_min_width(230.0);
                for binding in bindings {
                    if AFTER_A_LINE.contains(&binding.action) {
                        ui.separator();
                    }
                    let is_on = viewer.is_on(binding.action);
                    let button =
                        Button::new(binding.label).shortcut_text(binding.keys[0]).selected(is_on);
                    if ui
                        .add_enabled(viewer.can(binding.action), button)
                        .on_hover_text(binding.tip)
                        .clicked()
                    {
                        viewer.act(binding.action);
                    }
                    if binding.action == Action::Open {
                        ui.checkbox(&mut viewer.files.dithers, "Dither pictures").on_hover_text(
                            "Open a picture with its shades as densities, as suits a photograph",
                        );
                        ui.checkbox(&mut viewer.files.inverts, "Invert pictures")
                            .on_hover_text("Open a picture as its negative, as suits ink on paper");
                    }
                }
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if with_tip(ui.button(RichText::new("? for keys").weak()), Action::Help).clicked() {
                viewer.act(Action::Help);
            }
        });
    });
}

pub fn tools(ui: &mut Ui, viewer: &mut Viewer) {
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            action_button(ui, viewer, Action::Gallery);
            ui.separator();
            transport(ui, viewer);
            ui.separator();
            for tool in [Tool::Pan, Tool::Draw, Tool::Erase, Tool::Select] {
                action_button(ui, viewer, Action::Use(tool));
            }
            Colour::LIVE.into_iter().for_each(|colour| swatch(ui, viewer, colour));
            ui.separator();
            if let Scene::Volume(_) = viewer.scene {
                return [Action::Fit, Action::Slice]
                    .into_iter()
                    .for_each(|action| action_button(ui, viewer, action));
            }
            for action in [
                Action::Fit,
                Action::Follow,
                Action::Dive,
                Action::Decompose,
                Action::Symbols,
                Action::Compare,
                Action::Hint,
            ] {
                action_button(ui, viewer, action);
            }
        })
    });
}

fn transport(ui: &mut Ui, viewer: &mut Viewer) {
    action_button(ui, viewer, Action::Reset);
    action_button(ui, viewer, Action::StepBack);
    let is_going = viewer.scene.readout().is_some_and(|Readout { status, .. }| {
        status.running || status.heading_for.is_some_and(|goal| goal - 1 > status.generation)
    });
    let label = RichText::new(if is_going { "Pause" } else { "Run" }).color(theme::PANEL);
    let button = Button::new(label).fill(theme::ACCENT).min_size(vec2(62.0, 0.0));
    if with_tip(ui.add(button), Action::RunOrPause).clicked() {
        viewer.act(Action::RunOrPause);
    }
    action_button(ui, viewer, Action::Step);

    let mut speed = viewer.desk.launcher.speed;
    ui.spacing_mut().slider_width = 96.0;
    let slider = ui.add(Slider::new(&mut speed.0, 0..=Speed::UNLIMITED.0).show_value(false));
    let label = ui.add_sized(vec2(64.0, 20.0), Label::new(speed.to_string()));
    if slider.labelled_by(label.id).on_hover_text("Generations a second  (+ and -)").changed() {
        viewer.set_speed(speed);
    }
}

/// Each has its symbol too, for those who cannot tell the colours apart.
fn swatch(ui: &mut Ui, viewer: &mut Viewer, colour: Colour) {
    let (area, response) = ui.allocate_exact_size(vec2(20.0, 20.0), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{colour} pen"))
    });
    let painter = ui.painter();
    painter.rect_filled(area.shrink(1.0), 4.0, theme::ink(colour));
    painter.text(
        area.center(),
        egui::Align2::CENTER_CENTER,
        colour.symbol(),
        egui::FontId::monospace(11.0),
        theme::PANEL,
    );
    if viewer.desk.pen.ink == colour {
        painter.rect_stroke(area, 5.0, Stroke::new(2.0, theme::ACCENT), StrokeKind::Outside);
    }
    if response.on_hover_text(format!("Draw in {colour}  ({})", colour.state())).clicked() {
        viewer.act(Action::Ink(colour));
    }
}

pub fn status(ui: &mut Ui, viewer: &Viewer) {
    ui.horizontal_centered(|ui| {
        match &viewer.scene {
            Scene::Board(scene) => board_status(ui, scene, viewer.desk.pen.ink),
            Scene::Volume(scene) => volume_status(ui, scene),
            Scene::Game(_) => {}
        }
        for job in viewer.desk.jobs.under_way() {
            ui.separator();
            let progress =
                if job.percent() > 0 { format!(" {}%", job.percent()) } else { "…".into() };
            ui.colored_label(theme::ACCENT, format!("{}{progress}", job.label));
            if job.care != Care::Finish && ui.small_button("Cancel").clicked() {
                job.cancel();
            }
        }
        let engine = viewer.scene.readout().map_or("", |readout| &readout.status.engine);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(engine).weak()).truncate());
        });
    });
}

fn board_status(ui: &mut Ui, scene: &BoardScene, ink: Colour) {
    ui.label(scale(scene.camera.view.cells_per_pixel()));
    if let Some(cell) = scene.pointer {
        ui.separator();
        ui.monospace(format!("x {}  y {}", cell.x, cell.y));
        if let Some((_, colour)) =
            scene.playing.readout.status.pointed.filter(|&(pointed, _)| pointed == cell)
        {
            ui.colored_label(
                if colour.is_alive() { theme::ink(colour) } else { theme::FAINT },
                colour.name(),
            );
        }
        if let Some(hint) = scene.hint.describe(cell, ink) {
            ui.separator();
            ui.label(hint);
        }
    }
    if let Some(selection) = scene.editor.shown_selection() {
        ui.separator();
        ui.label(format!("{selection} selected"));
    }
}

fn volume_status(ui: &mut Ui, scene: &VolumeScene) {
    ui.label(Extent::of(scene.size()).to_string());
    if let Some(Spot(at)) = scene.pointer.map(|place| Spot::of(place, scene.size())) {
        ui.separator();
        ui.monospace(format!("x {}  y {}  z {}", at.x, at.y, at.z));
    }
}

fn scale(cells_per_pixel: f64) -> String {
    let shown = |ratio: f64| {
        if ratio < 9.95 { format!("{ratio:.1}") } else { words::short(ratio.round() as u128) }
    };
    if cells_per_pixel > 1.0 {
        format!("{} cells a pixel", shown(cells_per_pixel))
    } else {
        format!("{} pixels a cell", shown(cells_per_pixel.recip()))
    }
}
