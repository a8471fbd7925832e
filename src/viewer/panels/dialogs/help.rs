//! The list of keys, or of gestures.

use egui::{Grid, RichText, ScrollArea, Ui};

use crate::viewer::panels::widgets::{dialog_width, heading, rest_of_dialog};
use crate::viewer::panels::{fingers, theme};
use crate::viewer::state::{MENUS, Workspace};

/// The room that a column of keys needs.
const COLUMN_WIDTH: f32 = 255.0;

const GESTURES: [[&str; 2]; 8] = [
    ["Drag", "Moves the view, or draws or selects with the chosen tool. It turns a volume"],
    ["Pinch", "Zooms a board, a volume or the chessboard"],
    ["Drag with two fingers", "Moves the view, whichever tool is chosen"],
    ["Touch and hold a button", "Says what the button does"],
    ["Tap a dim button", "Says why it is not available"],
    [
        "Touch and hold a card",
        "Does what a note under the cards says, such as opening a figure as a board",
    ],
    ["Drag a pattern in hand", "Moves it. A tap takes it to that place, and Place puts it down"],
    ["Tap a square, in the game", "Shows what that move would do. Play makes it"],
];

pub fn show(ui: &mut Ui, workspace: &Workspace) {
    if fingers::are_in_use(ui.ctx()) { gestures(ui) } else { keys(ui, workspace) }
}

fn gestures(ui: &mut Ui) {
    ui.set_width(dialog_width(ui, 420.0));
    rest_of_dialog(ui, 0.0).auto_shrink([false, true]).show(ui, |ui| {
        for [gesture, effect] in GESTURES {
            ui.colored_label(theme::ACCENT, gesture);
            ui.label(effect);
            ui.add_space(4.0);
        }
    });
}

fn keys(ui: &mut Ui, workspace: &Workspace) {
    const POINTER: [[&str; 3]; 6] = [
        [
            "Arrows",
            "Nudge or pan",
            "Move the pattern in hand or the selected cells, or else the view",
        ],
        ["Shift+Arrows", "Pan", "Move the view"],
        ["Right drag", "Pan", "Move the view, whichever tool is chosen"],
        ["Wheel", "Zoom", "Zoom in or out about the pointer"],
        ["Page Up, Down", "Move the cut", "Move the cut through a volume"],
        ["1 to 7", "Pen colour", "Choose the colour to draw in"],
    ];
    let table = |ui: &mut Ui, title: &str, rows: &mut dyn Iterator<Item = [&str; 3]>| {
        heading(ui, title);
        Grid::new(title).min_col_width(96.0).min_row_height(20.0).show(ui, |ui| {
            for [key, label, tip] in rows {
                ui.label(RichText::new(key).monospace().color(theme::ACCENT));
                ui.label(label).on_hover_text(tip);
                ui.end_row();
            }
        });
    };
    let width = dialog_width(ui, 4.0 * COLUMN_WIDTH);
    // Each column lists some of the menus, which are numbered as in `MENUS`.
    let columns: &[&[usize]] = match (width / COLUMN_WIDTH) as u32 {
        4.. => &[&[0, 5, 6], &[1], &[2], &[3, 4]],
        3 => &[&[0, 3, 6], &[1, 5], &[2, 4]],
        2 => &[&[0, 1, 5], &[2, 3, 4, 6]],
        _ => &[&[0, 1, 2, 3, 4, 5, 6]],
    };
    ui.set_width(width.min(columns.len() as f32 * COLUMN_WIDTH));
    ui.weak("Point at a command to read what it does.");
    let height = (ui.ctx().content_rect().height() - 160.0).max(1.0);
    ScrollArea::both().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for column in columns {
                ui.vertical(|ui| {
                    for (title, bindings) in column.iter().map(|&index| MENUS[index]) {
                        let offered =
                            bindings.iter().filter(|binding| workspace.offers(binding.action));
                        let rows =
                            offered.map(|binding| [binding.key(), binding.label, binding.tip]);
                        table(ui, title, &mut rows.filter(|[key, ..]| !key.is_empty()));
                    }
                    if column.contains(&2) {
                        table(ui, "Other", &mut POINTER.into_iter());
                    }
                });
                ui.add_space(16.0);
            }
        })
    });
}
