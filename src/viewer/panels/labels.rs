//! Draws the board's text labels, and lets the Label tool change and move them.

use std::sync::Arc;

use egui::{CursorIcon, FontId, Galley, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::overlay::Overlay;
use super::theme;
use super::widgets::set_name;
use crate::format::Label;
use crate::viewer::state::{BoardScene, Dialog, Tool, Workspace};
use crate::words;

const MOST_SHOWN: usize = 200;

/// The characters of a label that can be typed, and that are shown.
pub const LONGEST: usize = 400;

/// In points, where a label's lines wrap.
const WIDEST: f32 = 320.0;

const PADDING: Vec2 = vec2(5.0, 2.0);

/// Each label that is in view, with its number and its box. One that would cover an earlier one is left out.
fn laid_out(overlay: &Overlay, labels: &[Label]) -> Vec<(usize, Rect, Arc<Galley>)> {
    let mut shown: Vec<(usize, Rect, Arc<Galley>)> = Vec::new();
    let in_view = labels
        .iter()
        .enumerate()
        .filter(|(_, label)| overlay.pane.shot.view.cells().contains(label.cell));
    for (nth, label) in in_view.take(10 * MOST_SHOWN) {
        let middle = overlay.span(label.cell).center();
        if shown.len() < MOST_SHOWN && !shown.iter().any(|(_, other, _)| other.contains(middle)) {
            let text: String = label.text.chars().take(LONGEST).collect();
            let text = text.lines().map(words::plain).collect::<Vec<String>>().join("\n");
            let galley =
                overlay.painter.layout(text, FontId::proportional(14.0), theme::TEXT, WIDEST);
            let place = Rect::from_center_size(middle, galley.size() + 2.0 * PADDING);
            if !shown.iter().any(|(_, other, _)| other.intersects(place)) {
                shown.push((nth, place, galley));
            }
        }
    }
    shown
}

pub fn draw(overlay: &Overlay, scene: &BoardScene, workspace: &Workspace) {
    let labels = if workspace.display.labels { &scene.playing.labels[..] } else { &[] };
    for (_, place, galley) in laid_out(overlay, labels) {
        let rim = if workspace.pen.tool == Tool::Label { theme::ACCENT } else { theme::DIVIDER };
        overlay.painter.rect(
            place,
            4.0,
            theme::PANEL.gamma_multiply(0.8),
            Stroke::new(1.0, rim),
            StrokeKind::Inside,
        );
        overlay.painter.galley(place.min + PADDING, galley, theme::TEXT);
    }
}

/// Lets the Label tool change and move the labels, and returns their boxes.
pub fn edit(
    ui: &Ui,
    overlay: &Overlay,
    scene: &mut BoardScene,
    workspace: &mut Workspace,
) -> Vec<Rect> {
    if workspace.pen.tool != Tool::Label || scene.editor.floating.is_some() {
        return Vec::new();
    }
    let shown = laid_out(overlay, &scene.playing.labels);
    for &(nth, place, _) in &shown {
        let Some(label) = scene.playing.labels.get(nth).cloned() else { continue };
        let handle =
            ui.interact(place, ui.scope_id().with(("label", nth)), Sense::click_and_drag());
        set_name(&handle, Role::Button, &label.text);
        let grip = handle.id.with("grip");
        if let Some(at) = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| handle.is_pointer_button_down_on())
        {
            ui.data_mut(|data| data.insert_temp(grip, at));
        }
        let moved = ui
            .data(|data| data.get_temp::<egui::Pos2>(grip))
            .zip(ui.input(|input| input.pointer.latest_pos()));
        let moved = place.translate(moved.map_or(Vec2::ZERO, |(from, to)| to - from));
        if handle.clicked() {
            workspace.dialog = Some(Dialog::Label(label, Some(nth)));
        } else if handle.drag_stopped() {
            scene.set_label(Some(nth), Label { cell: overlay.cell_at(moved.center()), ..label });
        } else if handle.dragged() {
            overlay.painter.rect_stroke(
                moved,
                4.0,
                Stroke::new(1.0, theme::ACCENT),
                StrokeKind::Inside,
            );
        }
        handle.on_hover_cursor(CursorIcon::Move);
    }
    shown.into_iter().map(|(_, place, _)| place).collect()
}
