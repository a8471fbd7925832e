//! The menus, as a dialog, on a screen that has no menu bar.

use egui::text::LayoutJob;
use egui::{Button, FontId, Role, TextFormat, Ui};

use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{dialog_width, pick, rest_of_dialog, set_name};
use crate::viewer::state::{Dialog, MENUS, Viewer};

/// Each command is shown with what it does, or with why it is not available.
pub fn show(ui: &mut Ui, viewer: &mut Viewer, mut menu: usize) {
    ui.set_width(dialog_width(ui, 520.0));
    let titles: Vec<(&str, usize)> = MENUS.iter().map(|(title, _)| *title).zip(0..).collect();
    pick(ui, &mut menu, &titles);
    viewer.workspace.dialog = Some(Dialog::Menu(menu));
    rest_of_dialog(ui, 0.0).id_salt(menu).show(ui, |ui| {
        for binding in MENUS[menu].1 {
            if !viewer.workspace.offers(binding.action) {
                continue;
            }
            let reason = viewer.why_not(binding.action);
            let about =
                reason.map_or(binding.tip.into(), |reason| format!("Not available: {reason}"));
            let mut text = LayoutJob::simple(
                binding.label.into(),
                FontId::proportional(14.0),
                theme::TEXT,
                ui.available_width(),
            );
            text.append(
                &format!("\n{about}"),
                0.0,
                TextFormat::simple(FontId::proportional(11.5), theme::FAINT),
            );
            let size = egui::vec2(ui.available_width(), 0.0);
            let button = Button::new(text)
                .wrap()
                .right_text("")
                .min_size(size)
                .selected(viewer.is_on(binding.action));
            let button = ui.add_enabled(reason.is_none(), button);
            set_name(&button, Role::Button, binding.label);
            ui.ctx().accesskit_node_builder(button.id, |node| node.set_description(about));
            if button.clicked() {
                viewer.close_dialog();
                viewer.act(binding.action);
            }
        }
    });
}
