//! The toolbar: the gallery, library and studio; running; tools and colours; and views.

use egui::{Align, Frame, Label, Layout, RichText, Slider, Stroke, StrokeKind, Ui, vec2};

use super::icons::Mark;
use super::widgets::{act_by, from_right, icon_button, icon_side, with_key};
use super::{icons, pens, theme};
use crate::viewer::speed::Speed;
use crate::viewer::state::{Action, Readout, Scene, Tool, Viewer, Workspace};
use crate::words;

/// The buttons that show a name as well as an icon.
const NAMED: [Action; 4] = [Action::Gallery, Action::Library, Action::Studio, Action::Decompose];

const TOOLS: [Tool; 8] = [
    Tool::Pan,
    Tool::Select,
    Tool::Draw,
    Tool::Line,
    Tool::Rectangle,
    Tool::Flood,
    Tool::Erase,
    Tool::Label,
];
const VOLUME_TOOLS: [Tool; 3] = [Tool::Pan, Tool::Draw, Tool::Erase];

pub fn row_height(ui: &Ui) -> f32 {
    icon_side(ui) + 10.0
}

/// The toolbar takes two rows in a window that is narrower than this many points.
const WIDTH: f32 = 1240.0;

pub fn rows(ui: &Ui) -> f32 {
    if ui.ctx().content_rect().width() < WIDTH { 2.0 } else { 1.0 }
}

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    use Action::*;
    let views: &[&[Action]] = match viewer.scene {
        Scene::Volume(_) => &[&[Fit, Slice]],
        _ => &[&[Decompose], &[Symbols, Trails, Activity], &[Fit, Follow, Dive], &[Compare, Hint]],
    };
    let (first_views, other_views) = views.split_at(usize::from(rows(ui) > 1.0));
    let first = |ui: &mut Ui, viewer: &mut Viewer| {
        group(ui, |ui| buttons(ui, viewer, &[Gallery, Library, Studio]));
        group(ui, |ui| transport(ui, viewer));
        first_views.iter().for_each(|actions| group(ui, |ui| buttons(ui, viewer, actions)));
    };
    let second = |ui: &mut Ui, viewer: &mut Viewer| {
        group(ui, |ui| {
            tools(viewer).iter().for_each(|&tool| buttons(ui, viewer, &[Use(tool)]));
            ui.add_space(4.0);
            pens::show(ui, viewer, vec2(20.0, 20.0));
            ui.add_space(4.0);
        });
        other_views.iter().for_each(|actions| group(ui, |ui| buttons(ui, viewer, actions)));
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    if first_views.is_empty() {
        row(ui, |ui| {
            first(ui, viewer);
            second(ui, viewer);
        });
    } else {
        row(ui, |ui| first(ui, viewer));
        row(ui, |ui| second(ui, viewer));
    }
}

/// The only bar of a player that is embedded in another page. A narrower player has fewer buttons.
pub fn embedded(ui: &mut Ui, viewer: &mut Viewer) {
    let width = ui.available_width();
    ui.spacing_mut().item_spacing.x = 7.0;
    ui.horizontal_centered(|ui| {
        group(ui, |ui| {
            buttons(ui, viewer, &[Action::Reset]);
            run_button(ui, viewer);
            buttons(ui, viewer, &[Action::Step]);
        });
        if width > 370.0 {
            group(ui, |ui| buttons(ui, viewer, &[Action::ZoomOut, Action::ZoomIn]));
        }
        if width > 540.0 && viewer.can(Action::Decompose) {
            group(ui, |ui| buttons(ui, viewer, &[Action::Decompose]));
        }
        from_right(ui, |ui| {
            open_app_button(ui, &viewer.workspace);
            if let Some(readout) = viewer.scene.readout().filter(|_| ui.available_width() > 40.0) {
                let generation = RichText::new(words::short(readout.status.generation.into()));
                ui.add(Label::new(generation.monospace().weak()).truncate())
                    .on_hover_text("The generation");
            }
        });
    });
}

pub fn open_app_button(ui: &mut Ui, workspace: &Workspace) {
    let open =
        ui.button("Open Life+").on_hover_text("Open this board in the full app, in a new tab");
    if let Some(embedding) = workspace.embedding.as_ref().filter(|_| open.clicked()) {
        ui.ctx().open_url(egui::OpenUrl::new_tab(&embedding.whole));
    }
}

fn row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let height = row_height(ui) - 3.0;
    ui.allocate_ui_with_layout(vec2(0.0, height), Layout::left_to_right(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 7.0;
        ui.set_height(height);
        contents(ui);
    });
}

pub fn tools(viewer: &Viewer) -> &'static [Tool] {
    if let Scene::Volume(_) = viewer.scene { &VOLUME_TOOLS } else { &TOOLS }
}

fn group(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(theme::RAISED).corner_radius(5).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.allocate_ui_with_layout(vec2(0.0, icon_side(ui)), *ui.layout(), contents);
    });
}

fn buttons(ui: &mut Ui, viewer: &mut Viewer, actions: &[Action]) {
    for &action in actions {
        if !viewer.workspace.offers(action) {
            continue;
        }
        let name = action.binding().map_or("", |binding| binding.label);
        let fill = viewer.is_on(action).then(|| ui.visuals().selection.bg_fill);
        let button =
            |ui: &mut Ui| icon_button(ui, icons::of(action), name, NAMED.contains(&action), fill);
        let response = act_by(ui, viewer, action, button);
        if action == Action::Decompose {
            let stroke = Stroke::new(1.0, theme::FAINT);
            ui.painter().rect_stroke(response.rect, 5.0, stroke, StrokeKind::Inside);
        }
    }
}

/// The icon and the name of the button that runs or pauses.
pub fn run_or_pause(viewer: &Viewer) -> (&'static [Mark], &'static str) {
    let is_going = viewer.scene.readout().is_some_and(|Readout { status, .. }| {
        status.running || status.heading_for.is_some_and(|goal| goal - 1 > status.generation)
    });
    if is_going { (icons::PAUSE, "Pause") } else { (icons::of(Action::RunOrPause), "Run") }
}

fn run_button(ui: &mut Ui, viewer: &mut Viewer) {
    let (icon, name) = run_or_pause(viewer);
    act_by(ui, viewer, Action::RunOrPause, |ui| {
        icon_button(ui, icon, name, true, Some(theme::ACCENT))
    });
}

fn transport(ui: &mut Ui, viewer: &mut Viewer) {
    buttons(ui, viewer, &[Action::Reset, Action::StepBack]);
    run_button(ui, viewer);
    buttons(ui, viewer, &[Action::Step]);

    let mut speed = viewer.pace().0;
    ui.spacing_mut().slider_width = 62.0;
    ui.visuals_mut().widgets.inactive.bg_fill = theme::DIVIDER;
    ui.add_space(3.0);
    let slider = ui.add(Slider::new(&mut speed.0, 0..=Speed::UNLIMITED.0).show_value(false));
    let label = ui.add_sized(vec2(62.0, 20.0), Label::new(speed.to_string()));
    if slider
        .labelled_by(label.id)
        .on_hover_text(with_key(ui, "Steps a second", "+ and -"))
        .changed()
    {
        viewer.set_speed(speed);
    }
}
