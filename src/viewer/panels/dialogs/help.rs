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

/// Those that are in no menu.
const OTHER_KEYS: [[&str; 3]; 6] = [
    ["Arrows", "Nudge or pan", "Move the pattern in hand or the selected cells, or else the view"],
    ["Shift+Arrows", "Pan", "Move the view"],
    ["Right drag", "Pan", "Move the view, whichever tool is chosen"],
    ["Wheel", "Zoom", "Zoom in or out about the pointer"],
    ["Page Up, Down", "Move the cut", "Move the cut through a volume"],
    ["1 to 7", "Pen colour", "Choose the colour to draw in"],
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
    let count = ((dialog_width(ui, 4.0 * COLUMN_WIDTH) / COLUMN_WIDTH) as usize).max(1);
    ui.set_width(dialog_width(ui, count as f32 * COLUMN_WIDTH));
    ui.weak("Point at a command to read what it does.");
    let height = (ui.ctx().content_rect().height() - 160.0).max(1.0);
    ScrollArea::both().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for column in columns(tables(workspace), count) {
                ui.vertical(|ui| column.iter().for_each(|table| table.show(ui)));
                ui.add_space(16.0);
            }
        })
    });
}

/// The keys of one menu. Each row is a key, its command and a tip.
struct Table {
    title: &'static str,
    rows: Vec<[&'static str; 3]>,
}

impl Table {
    /// In rows, of which the heading takes about two.
    fn height(&self) -> usize {
        self.rows.len() + 2
    }

    fn show(&self, ui: &mut Ui) {
        heading(ui, self.title);
        Grid::new(self.title).min_col_width(96.0).min_row_height(20.0).show(ui, |ui| {
            for &[key, label, tip] in &self.rows {
                ui.label(RichText::new(key).monospace().color(theme::ACCENT));
                ui.label(label).on_hover_text(tip);
                ui.end_row();
            }
        });
    }
}

fn tables(workspace: &Workspace) -> impl Iterator<Item = Table> {
    let menus = MENUS.iter().map(|&(title, bindings)| {
        let offered = bindings.iter().filter(|binding| workspace.offers(binding.action));
        let rows = offered.map(|binding| [binding.key(), binding.label, binding.tip]);
        Table { title, rows: rows.filter(|[key, ..]| !key.is_empty()).collect() }
    });
    menus.chain([Table { title: "Other", rows: OTHER_KEYS.into() }])
}

/// Puts each table in turn at the foot of the shortest of `count` columns.
fn columns(tables: impl Iterator<Item = Table>, count: usize) -> Vec<Vec<Table>> {
    let mut columns: Vec<Vec<Table>> = (0..count).map(|_| Vec::new()).collect();
    for table in tables {
        let height = |column: &&mut Vec<Table>| column.iter().map(Table::height).sum::<usize>();
        columns.iter_mut().min_by_key(height).expect("there is a column").push(table);
    }
    columns
}
