//! The toolbar: where to start from, time, tools and colours, and ways of looking.

use egui::{Frame, Label, ScrollArea, Sense, Slider, Stroke, StrokeKind, Ui, vec2};

use super::widgets::{icon_button, with_tip};
use super::{icons, theme};
use crate::model::{Colour, Palette};
use crate::viewer::speed::Speed;
use crate::viewer::state::{Action, Readout, Scene, Tool, Viewer};

/// These are named as well as pictured.
const NAMED: [Action; 4] = [Action::Gallery, Action::Library, Action::Studio, Action::Decompose];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    use Action::*;
    let (tools, views): (&[Tool], &[&[Action]]) = match viewer.scene {
        Scene::Volume(_) => (&[Tool::Pan, Tool::Draw, Tool::Erase], &[&[Fit, Slice]]),
        _ => (
            &[
                Tool::Pan,
                Tool::Select,
                Tool::Draw,
                Tool::Line,
                Tool::Rectangle,
                Tool::Flood,
                Tool::Erase,
            ],
            &[&[Decompose], &[Symbols, Trails, Activity], &[Fit, Follow, Dive], &[Compare, Hint]],
        ),
    };
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = 7.0;
            group(ui, |ui| buttons(ui, viewer, &[Gallery, Library, Studio]));
            group(ui, |ui| transport(ui, viewer));
            group(ui, |ui| {
                tools.iter().for_each(|&tool| buttons(ui, viewer, &[Use(tool)]));
                ui.add_space(4.0);
                Colour::LIVE.into_iter().for_each(|colour| swatch(ui, viewer, colour));
                ui.add_space(4.0);
            });
            views.iter().for_each(|actions| group(ui, |ui| buttons(ui, viewer, actions)));
        })
    });
}

fn group(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(theme::RAISED).corner_radius(5).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.allocate_ui_with_layout(vec2(0.0, 28.0), *ui.layout(), contents);
    });
}

fn buttons(ui: &mut Ui, viewer: &mut Viewer, actions: &[Action]) {
    for &action in actions {
        let name = action.binding().map_or("", |binding| binding.label);
        let fill = viewer.is_on(action).then(|| ui.visuals().selection.bg_fill);
        let button =
            |ui: &mut Ui| icon_button(ui, icons::of(action), name, NAMED.contains(&action), fill);
        let response = ui.add_enabled_ui(viewer.can(action), button).inner;
        if action == Action::Decompose {
            ui.painter().rect_stroke(
                response.rect,
                5.0,
                Stroke::new(1.0, theme::FAINT),
                StrokeKind::Inside,
            );
        }
        if with_tip(response, action).clicked() {
            viewer.act(action);
        }
    }
}

fn transport(ui: &mut Ui, viewer: &mut Viewer) {
    buttons(ui, viewer, &[Action::Reset, Action::StepBack]);
    let is_going = viewer.scene.readout().is_some_and(|Readout { status, .. }| {
        status.running || status.heading_for.is_some_and(|goal| goal - 1 > status.generation)
    });
    let (icon, name) =
        if is_going { (icons::PAUSE, "Pause") } else { (icons::of(Action::RunOrPause), "Run") };
    if with_tip(icon_button(ui, icon, name, true, Some(theme::ACCENT)), Action::RunOrPause)
        .clicked()
    {
        viewer.act(Action::RunOrPause);
    }
    buttons(ui, viewer, &[Action::Step]);

    let mut speed = viewer.desk.launcher.speed;
    ui.spacing_mut().slider_width = 62.0;
    ui.visuals_mut().widgets.inactive.bg_fill = theme::DIVIDER;
    ui.add_space(3.0);
    let slider = ui.add(Slider::new(&mut speed.0, 0..=Speed::UNLIMITED.0).show_value(false));
    let label = ui.add_sized(vec2(62.0, 20.0), Label::new(speed.to_string()));
    if slider.labelled_by(label.id).on_hover_text("Steps a second  (+ and -)").changed() {
        viewer.set_speed(speed);
    }
}

/// Each has its symbol too, for those who cannot tell the colours apart.
fn swatch(ui: &mut Ui, viewer: &mut Viewer, colour: Colour) {
    let (area, response) = ui.allocate_exact_size(vec2(20.0, 20.0), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{colour} pen"))
    });
    let palette = match &viewer.scene {
        Scene::Board(scene) => scene.look(viewer.desk.display).palette,
        _ => Palette::VIVID,
    };
    let fill = theme::cell(palette, colour).gamma_multiply(0.94);
    let painter = ui.painter();
    painter.rect_filled(area.shrink(2.0), 3.0, fill);
    let font = egui::FontId::monospace(10.5);
    painter.text(
        area.center(),
        egui::Align2::CENTER_CENTER,
        colour.symbol(),
        font,
        theme::against(fill),
    );
    if viewer.desk.pen.ink == colour {
        painter.rect_stroke(area, 5.0, Stroke::new(1.5, theme::ACCENT), StrokeKind::Inside);
    }
    if response.on_hover_text(format!("Draw in {colour}  ({})", colour.state())).clicked() {
        viewer.act(Action::Ink(colour));
    }
}
