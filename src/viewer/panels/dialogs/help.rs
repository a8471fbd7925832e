//! The list of keys.

use egui::{Align, Grid, Layout, RichText, ScrollArea, Ui};

use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::heading;
use crate::viewer::state::{MENUS, Workspace};

pub fn show(ui: &mut Ui, workspace: &Workspace) {
    const POINTER: [[&str; 3]; 5] = [
        [
            "Arrows",
            "Nudge or pan",
            "Move the pattern in hand or the selected cells, or else the view",
        ],
        ["Shift+Arrows", "Pan", "Move the view"],
        ["Right drag", "Pan", "Move the view, whichever tool is chosen"],
        ["Wheel", "Zoom", "Zoom in or out about the pointer"],
        ["1 to 7", "Pen colour", "Choose the colour to draw in"],
    ];
    let table = |ui: &mut Ui, title: &str, rows: &mut dyn Iterator<Item = [&str; 3]>| {
        heading(ui, title);
        Grid::new(title).min_col_width(96.0).show(ui, |ui| {
            for [key, label, tip] in rows {
                ui.label(RichText::new(key).monospace().color(theme::ACCENT));
                ui.label(label).on_hover_text(tip);
                ui.end_row();
            }
        });
    };
    ui.set_width((ui.ctx().content_rect().width() - 60.0).clamp(1.0, 1020.0));
    ui.weak("Point at a command to read what it does.");
    let height = (ui.ctx().content_rect().height() - 160.0).max(1.0);
    ScrollArea::both().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        let layout = match theme::is_narrow(ui.ctx()) {
            true => Layout::top_down(Align::Min),
            false => Layout::left_to_right(Align::Min),
        };
        ui.with_layout(layout, |ui| {
            for column in [[0, 5, 6].as_slice(), &[1], &[2], &[3, 4]] {
                ui.vertical(|ui| {
                    for (title, bindings) in column.iter().map(|&index| MENUS[index]) {
                        let offered =
                            bindings.iter().filter(|binding| workspace.offers(binding.action));
                        let rows =
                            offered.map(|binding| [binding.key(), binding.label, binding.tip]);
                        table(ui, title, &mut rows.filter(|[key, ..]| !key.is_empty()));
                    }
                    if column == [2] {
                        table(ui, "Other", &mut POINTER.into_iter());
                    }
                });
                ui.add_space(16.0);
            }
        })
    });
}
