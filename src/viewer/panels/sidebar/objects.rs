//! What the selection is, and the census of the board.

use egui::{Label, RichText, Role, Sense, Ui, UiBuilder};

use crate::fault::Cause;
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{
    action_button, excerpt, fill_left, from_right, heading, set_name, small_button,
};
use crate::viewer::state::{
    Action, BoardScene, Inquiry, Line, Scene, Section, Viewer, Visit, Workspace,
};
use crate::viewer::wording::worded;
use crate::words;

/// The lines that fit under each heading in the Board page.
pub const BRIEF: usize = 3;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let Viewer { scene: Scene::Board(scene), workspace, .. } = viewer else { return };
    selection(ui, scene, workspace, usize::MAX);
    heading(ui, "What the board settles into");
    let clicked = ui.push_id("board", |ui| {
        answer(ui, &scene.objects.board, Some(scene.objects.visit), workspace, usize::MAX)
    });
    if let Some((section, line)) = clicked.inner {
        scene.go_to_object(section, line);
    }
    ui.add_space(8.0);
    action_button(ui, viewer, Action::Search);
}

pub fn selection(ui: &mut Ui, scene: &BoardScene, workspace: &mut Workspace, most_lines: usize) {
    if scene.objects.selection.is_asked() {
        heading(ui, "The selection, run on its own");
        ui.push_id("selection", |ui| {
            answer(ui, &scene.objects.selection, None, workspace, most_lines)
        });
    }
}

/// Lists a census. If `visit` is `Some`, lines can be clicked: returns the section and the line that was.
fn answer<About: Copy + PartialEq>(
    ui: &mut Ui,
    query: &Inquiry<About, Vec<Section>>,
    visit: Option<Option<Visit>>,
    workspace: &mut Workspace,
    most_lines: usize,
) -> Option<(usize, usize)> {
    let sections = match &query.answer {
        Some(Ok(sections)) => sections,
        Some(Err(fault)) if fault.cause != Cause::Cancelled => {
            ui.weak(worded(&fault.message));
            return None;
        }
        unanswered => {
            ui.weak(if unanswered.is_none() {
                "Running until it settles…"
            } else {
                "Cancelled."
            });
            return None;
        }
    };
    let mut clicked = None;
    for (section, Section { heading, planes, lines, lines_left_out, .. }) in
        sections.iter().enumerate()
    {
        ui.label(RichText::new(heading).color(theme::ink(*planes)));
        for (nth, line) in lines.iter().take(most_lines).enumerate() {
            let here =
                visit.flatten().filter(|visit| (visit.section, visit.line) == (section, nth));
            let can_visit = visit.is_some() && !line.places.is_empty();
            if ui.push_id((section, nth), |ui| row(ui, line, here, can_visit, workspace)).inner {
                clicked = Some((section, nth));
            }
        }
        let more = lines_left_out + lines.len().saturating_sub(most_lines);
        if more > 0 {
            ui.weak(format!("and {} more", words::counted(more as u64, "kind")));
        }
    }
    clicked
}

/// Returns whether the row was clicked.
fn row(
    ui: &mut Ui,
    line: &Line,
    visit: Option<Visit>,
    can_visit: bool,
    workspace: &mut Workspace,
) -> bool {
    let count = words::grouped(line.count);
    let name = format!("{count} × {}", line.title);
    let sense = if can_visit { Sense::click() } else { Sense::hover() };
    let shown = ui.scope_builder(UiBuilder::new().sense(sense), |ui| {
        let is_lit = visit.is_some() || (can_visit && ui.response().hovered());
        let fill = if is_lit { theme::RAISED } else { theme::PANEL };
        egui::Frame::new().fill(fill).corner_radius(4).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;

            ui.add(Label::new(RichText::new(&name).strong()).wrap());
            let place = visit
                .map_or(String::new(), |visit| format!("; showing {} of {count}", visit.place + 1));
            if !line.about.is_empty() {
                excerpt(ui, &format!("{}{place}", line.about), 2);
            }
            ui.horizontal(|ui| {
                from_right(ui, |ui| {
                    let copy = small_button(ui, "Copy")
                        .on_hover_text("Copy the apgcode, which can be pasted or opened");
                    set_name(&copy, Role::Button, &format!("Copy {}", line.code));
                    if copy.clicked() {
                        workspace.copied = Some(line.code.clone());
                    }
                    if line.can_be_made {
                        let make = small_button(ui, "Make")
                            .on_hover_text("Find collisions of gliders that make this");
                        set_name(&make, Role::Button, &format!("How to make {}", line.title));
                        workspace.wants_recipes = make
                            .clicked()
                            .then(|| line.code.clone())
                            .or(workspace.wants_recipes.take());
                    }
                    fill_left(ui, RichText::new(&line.code).monospace().size(11.0));
                });
            });
        });
    });
    if !can_visit {
        return false;
    }
    set_name(&shown.response, Role::Button, &format!("Go to {}", line.title));
    shown.response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}
