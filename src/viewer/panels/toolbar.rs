//! The toolbar: the gallery, library and studio; running; tools and colours; and views.

use egui::{
    Align, Frame, Label, Layout, RichText, ScrollArea, Slider, Stroke, StrokeKind, Ui, vec2,
};

use super::widgets::{from_right, icon_button, icon_side, with_tip};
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

/// On a narrow screen, most buttons are in [`bottom_rows`] instead.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    use Action::*;
    let views: &[&[Action]] = match viewer.scene {
        Scene::Volume(_) => &[&[Fit, Slice]],
        _ => &[&[Decompose], &[Symbols, Trails, Activity], &[Fit, Follow, Dive], &[Compare, Hint]],
    };
    row(ui, "top", |ui| {
        group(ui, |ui| buttons(ui, viewer, &[Gallery, Library, Studio]));
        if theme::is_narrow(ui.ctx()) {
            return group(ui, |ui| buttons(ui, viewer, views[0]));
        }
        group(ui, |ui| transport(ui, viewer));
        group(ui, |ui| {
            tools(ui, viewer);
            ui.add_space(4.0);
            pens::show(ui, viewer);
            ui.add_space(4.0);
        });
        views.iter().for_each(|actions| group(ui, |ui| buttons(ui, viewer, actions)));
    });
}

/// The rest of the toolbar, at the foot of a narrow screen. While drawing, the colours replace the speed.
pub fn bottom_rows(ui: &mut Ui, viewer: &mut Viewer) {
    ui.spacing_mut().item_spacing.y = 0.0;
    row(ui, "tools", |ui| {
        group(ui, |ui| tools(ui, viewer));
        group(ui, |ui| buttons(ui, viewer, &[Action::Undo, Action::Fit, Action::Sidebar]));
    });
    row(ui, "time", |ui| {
        if viewer.workspace.pen.paint().is_some_and(|ink| !ink.is_empty()) {
            group(ui, |ui| run_button(ui, viewer));
            group(ui, |ui| pens::show(ui, viewer));
        } else {
            group(ui, |ui| transport(ui, viewer));
            group(ui, |ui| buttons(ui, viewer, &[Action::Dive]));
        }
    });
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

/// A row that scrolls if it has to.
fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let height = row_height(ui) - 3.0;
    ScrollArea::horizontal().id_salt(name).auto_shrink([false, true]).show(ui, |ui| {
        let layout = Layout::left_to_right(Align::Center);
        ui.allocate_ui_with_layout(vec2(0.0, height), layout, |ui| {
            ui.spacing_mut().item_spacing.x = 7.0;
            ui.set_height(height);
            contents(ui);
        })
    });
}

fn tools(ui: &mut Ui, viewer: &mut Viewer) {
    let tools: &[Tool] = match viewer.scene {
        Scene::Volume(_) => &VOLUME_TOOLS,
        // There is no room for the Label tool, which is in a menu too.
        _ if theme::is_narrow(ui.ctx()) => &TOOLS[..TOOLS.len() - 1],
        _ => &TOOLS,
    };
    tools.iter().for_each(|&tool| buttons(ui, viewer, &[Action::Use(tool)]));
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
        let response = ui.add_enabled_ui(viewer.can(action), button).inner;
        if action == Action::Decompose {
            let stroke = Stroke::new(1.0, theme::FAINT);
            ui.painter().rect_stroke(response.rect, 5.0, stroke, StrokeKind::Inside);
        }
        if with_tip(response, action).clicked() {
            viewer.act(action);
        }
    }
}

fn run_button(ui: &mut Ui, viewer: &mut Viewer) {
    let is_going = viewer.scene.readout().is_some_and(|Readout { status, .. }| {
        status.running || status.heading_for.is_some_and(|goal| goal - 1 > status.generation)
    });
    let (icon, name) =
        if is_going { (icons::PAUSE, "Pause") } else { (icons::of(Action::RunOrPause), "Run") };
    let button = icon_button(ui, icon, name, true, Some(theme::ACCENT));
    if with_tip(button, Action::RunOrPause).clicked() {
        viewer.act(Action::RunOrPause);
    }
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
    if slider.labelled_by(label.id).on_hover_text("Steps a second  (+ and -)").changed() {
        viewer.set_speed(speed);
    }
}
