//! The row of tabs, and two boards side by side.

use egui::{Button, Panel, RichText, Role, ScrollArea, Sense, Ui, UiBuilder};

use super::widgets::{act_by, action_button, button, from_right, set_name};
use super::{Backdrop, board, theme};
use crate::viewer::state::{Action, DestructiveAction, Scene, TabId, Viewer};
use crate::words;

/// In characters.
const LONGEST_TITLE: usize = 26;

/// In points.
const GAP: f32 = 4.0;

/// There is no row while there is just one board.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    if viewer.all_tabs().filter(|(_, scene)| !scene.is_game()).count() < 2 {
        return;
    }
    let height = ui.spacing().interact_size.y.max(26.0) + 6.0;
    Panel::top("tabs").exact_size(height).show(ui, |ui| {
        from_right(ui, |ui| {
            if !theme::is_compact(ui.ctx()) {
                action_button(ui, viewer, Action::SideBySide);
            }
            let new = act_by(ui, viewer, Action::NewTab, |ui| ui.add(button(ui, "+")));
            set_name(&new, Role::Button, "Add a tab");
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ScrollArea::horizontal().show(ui, |ui| {
                    for id in viewer.tabs.order().to_vec() {
                        ui.push_id(id, |ui| tab(ui, viewer, id));
                    }
                })
            });
        })
    });
}

fn tab(ui: &mut Ui, viewer: &mut Viewer, id: TabId) {
    let Some(scene) = viewer.scene_of(id) else { return };
    let title = words::plain(scene.title());
    let mut text: String = title.chars().take(LONGEST_TITLE).collect();
    text.extend((text.len() < title.len()).then_some('…'));
    text.extend(scene.is_unsaved().then_some('*'));
    let (is_current, is_beside) = (id == viewer.tabs.current, Some(id) == viewer.tabs.beside());
    let can_pair =
        !is_current && [scene, &viewer.scene].iter().all(|scene| matches!(scene, Scene::Board(_)));

    ui.spacing_mut().item_spacing.x = 0.0;
    let text = RichText::new(text).color(if is_beside { theme::ACCENT } else { theme::TEXT });
    // A finger's drag scrolls the row.
    let sense = if theme::is_compact(ui.ctx()) { Sense::click() } else { Sense::click_and_drag() };
    let (name, cross) = (button(ui, text), button(ui, "×"));
    let button = ui.add(name.selected(is_current).sense(sense));
    set_name(&button, Role::Tab, &title);
    let close = ui.add(cross.selected(is_current)).on_hover_text("Close this tab");
    set_name(&close, Role::Button, &format!("Close {title}"));
    ui.add_space(2.0);

    let shown = egui::Id::unique("the tab that was last scrolled to");
    if is_current
        && ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(shown), id)) != id
    {
        ui.scroll_to_rect(button.rect.union(close.rect), None);
    }
    button.dnd_set_drag_payload(id);
    if let Some(dragged) = button.dnd_release_payload::<TabId>() {
        viewer.move_tab(*dragged, viewer.tabs.place_of(id));
    }
    if close.clicked() || button.middle_clicked() {
        viewer.attempt(DestructiveAction::CloseTab(id));
    } else if button.clicked() {
        viewer.switch_to(id);
    }
    button.on_hover_text(title).context_menu(|ui| {
        if ui.add_enabled(can_pair, Button::new("Show beside the current tab")).clicked() {
            viewer.show_beside(id);
        }
    });
}

/// The two boards are in the order of their tabs. A press on one makes it the current one.
pub fn side_by_side(ui: &mut Ui, viewer: &mut Viewer) -> Backdrop {
    let mut backdrop = Backdrop::default();
    let Some(beside) = viewer.tabs.beside() else { return backdrop };
    let mut pair = [viewer.tabs.current, beside];
    pair.sort_by_key(|&tab| viewer.tabs.place_of(tab));
    let area = ui.available_rect_before_wrap();
    let (mut first, mut second) = match area.width() >= area.height() {
        true => area.split_left_right_at_fraction(0.5),
        false => area.split_top_bottom_at_fraction(0.5),
    };
    let gap = (second.min - first.min).normalized() * GAP / 2.0;
    (first.max, second.min) = (first.max - gap, second.min + gap);
    ui.painter().rect_filled(egui::Rect::from_two_pos(first.max, second.min), 0.0, theme::DIVIDER);

    let press =
        ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
    let press = press.filter(|&at| {
        viewer.workspace.dialog.is_none()
            && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
    });
    let halves = pair.into_iter().zip([first, second]);
    halves
        .clone()
        .filter(|(_, half)| press.is_some_and(|at| half.contains(at)))
        .for_each(|(tab, _)| viewer.switch_to(tab));

    for (tab, half) in halves {
        let is_current = tab == viewer.tabs.current;
        let Some(Scene::Board(scene)) = viewer.tabs.scene(tab, &mut viewer.scene) else {
            continue;
        };
        let readout = &scene.playing.readout;
        let caption = format!(
            "{}: generation {}",
            words::plain(&readout.title),
            words::grouped(readout.status.generation)
        );
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(tab).max_rect(half));
        let panes = board::show(ui, scene, &mut viewer.workspace, Some(caption));
        if is_current {
            let stroke = egui::Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.6));
            ui.painter().rect_stroke(half, 0.0, stroke, egui::StrokeKind::Inside);
            backdrop.panes = panes;
        } else {
            scene.request_frames(&mut viewer.workspace);
            backdrop.beside = panes;
        }
    }
    backdrop
}
