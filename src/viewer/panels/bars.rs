//! The menus and the status bar.

use egui::{Align, Button, Label, Layout, MenuBar, RichText, Ui};

use super::theme;
use super::widgets::{
    act_by, by_input, choice, from_right, labelled, pick, small_button, tall_scroll_area,
};
use crate::model::{Colour, Extent, Point3, Symmetry};
use crate::viewer::state::{
    Action, Binding, BoardScene, MENUS, OnCancel, Pasting, Progress, Scene, Tool, Viewer,
    VolumeScene, Workspace,
};
use crate::words;

/// The actions that start a new group in their menu.
const AFTER_SEPARATOR: [Action; 17] = [
    Action::Use(Tool::Label),
    Action::Explore,
    Action::TakeCell,
    Action::SwitchTab(1),
    Action::Save,
    Action::New,
    Action::Quit,
    Action::Trails,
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
                let height = ui.ctx().content_rect().height() - 60.0;
                tall_scroll_area(height).show(ui, |ui| {
                    bindings.iter().for_each(|binding| menu_item(ui, viewer, binding))
                });
            });
        }
        from_right(ui, |ui| {
            if viewer.workspace.offers(Action::Share) {
                act_by(ui, viewer, Action::Share, |ui| ui.button("Share"));
            }
            let help = RichText::new(by_input(ui, "? for keys", "Gestures")).weak();
            act_by(ui, viewer, Action::Help, |ui| ui.button(help));
            if let Scene::Board(scene) = &mut viewer.scene {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add_space(ui.available_width() / 32.0);
                    tool_options(ui, scene, &mut viewer.workspace);
                });
            }
        });
    });
}

fn menu_item(ui: &mut Ui, viewer: &mut Viewer, binding: &Binding) {
    if !viewer.workspace.offers(binding.action) {
        return;
    }
    if AFTER_SEPARATOR.contains(&binding.action) {
        ui.separator();
    }
    let key = by_input(ui, binding.key(), "");
    let button =
        Button::new(binding.label).shortcut_text(key).selected(viewer.is_on(binding.action));
    if act_by(ui, viewer, binding.action, |ui| ui.add(button)).clicked() {
        ui.close();
    }
    if binding.action == Action::Open && viewer.workspace.offers(Action::Browse) {
        recent_files(ui, viewer);
    }
}

fn recent_files(ui: &mut Ui, viewer: &mut Viewer) {
    let recent = viewer.workspace.kept.settings.recent.clone();
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in recent {
                let name =
                    words::printable(&path.file_name().unwrap_or_default().to_string_lossy());
                let tip = words::printable(&path.to_string_lossy());
                if ui.button(name).on_hover_text(tip).clicked() {
                    viewer.open(path);
                }
            }
        })
    });
}

/// The options for the pattern that is being pasted, or for the drawing tool.
pub fn tool_options(ui: &mut Ui, scene: &mut BoardScene, workspace: &mut Workspace) {
    const PASTINGS: [(&str, Pasting); 3] =
        [("or", Pasting::Or), ("xor", Pasting::Xor), ("copy", Pasting::Copy)];
    const SYMMETRIES: [(&str, Symmetry); 5] = [
        ("none", Symmetry::None),
        ("left and right", Symmetry::LeftRight),
        ("top and bottom", Symmetry::TopBottom),
        ("fourfold", Symmetry::Fourfold),
        ("eightfold", Symmetry::Eightfold),
    ];
    if let Some(held) = &scene.editor.floating {
        ui.weak("Paste mode");
        pick(ui, &mut workspace.pen.pasting, &PASTINGS);
        if workspace.display.ghost {
            let ahead =
                egui::DragValue::new(&mut workspace.display.ghost_generations).range(1..=4096);
            labelled(ui, "Ghost", ahead)
                .on_hover_text("How many generations the outlines look ahead");
        }
        let keys = "Arrows: nudge.  Space, B: step.  X Y < >: turn.  Enter: put down.  Shift+click: put down and keep";
        let text =
            RichText::new(format!("Phase {}.  {}", held.phase, by_input(ui, keys, ""))).weak();
        ui.add(Label::new(text).truncate());
    } else if workspace.pen.paint().is_some() {
        ui.weak("Mirror").on_hover_text(
            "Mirror what you draw about the middle of the selection, or else of the view",
        );
        let current = SYMMETRIES[workspace.pen.symmetry as usize].0;
        choice(ui, "Symmetry", current, 120.0, SYMMETRIES)
            .into_iter()
            .for_each(|symmetry| scene.set_symmetry(symmetry, workspace));
    }
}

/// On a small screen, the status has the generation and the speed, and the jobs are shown over the board.
pub fn status(ui: &mut Ui, viewer: &Viewer) {
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal_centered(|ui| {
        let is_compact = theme::is_compact(ui.ctx());
        match (&viewer.scene, viewer.scene.readout()) {
            (_, Some(readout)) if is_compact => {
                ui.label(format!("generation {}", words::short(readout.status.generation.into())));
                ui.weak(readout.speed.to_string());
            }
            (Scene::Board(scene), _) => board_status(ui, scene, viewer.workspace.pen.colour()),
            (Scene::Volume(scene), _) => volume_status(ui, scene),
            (Scene::Game(_), _) => {}
        }
        for job in viewer.workspace.jobs.shown().filter(|_| !is_compact) {
            ui.separator();
            self::job(ui, &job);
        }
        from_right(ui, |ui| {
            ui.add(Label::new(RichText::new(viewer.engine()).weak()).truncate());
        });
    });
}

pub fn job(ui: &mut Ui, job: &Progress) {
    let progress = if job.percent() > 0 { format!(" {}%", job.percent()) } else { "…".into() };
    ui.colored_label(theme::ACCENT, format!("{}{progress}", job.label));
    if job.on_cancel != OnCancel::Finish && small_button(ui, "Cancel").clicked() {
        job.cancel();
    }
}

fn board_status(ui: &mut Ui, scene: &BoardScene, ink: Colour) {
    ui.label(scale(scene.camera.view.cells_per_pixel()));
    if let Some(cell) = scene.pointer {
        ui.separator();
        ui.monospace(format!("x {}  y {}", cell.x, cell.y));
        if let Some((_, state)) =
            scene.playing.readout.status.pointed.filter(|&(pointed, _)| pointed == cell)
        {
            let rule = scene.playing.world.rule;
            let colour = rule.layout().colour_of(state).filter(|colour| colour.is_alive());
            ui.colored_label(colour.map_or(theme::FAINT, theme::ink), rule.name_of(state));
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
    if let Some(Point3(at)) = scene.pointer.map(|place| Point3::of(place, scene.size())) {
        ui.separator();
        ui.monospace(format!("x {}  y {}  z {}", at.x, at.y, at.z));
    }
}

fn scale(cells_per_pixel: f64) -> String {
    let shown = |ratio: f64| {
        if ratio < 9.95 { format!("{ratio:.1}") } else { words::short(ratio.round() as u128) }
    };
    if cells_per_pixel > 1.0 {
        format!("{} cells per pixel", shown(cells_per_pixel))
    } else {
        format!("{} pixels per cell", shown(cells_per_pixel.recip()))
    }
}
