//! Questions, the list of keys, and messages.

use std::path::Path;
use std::time::Duration;

use egui::{
    Align, Align2, Area, DragValue, Frame, Grid, Id, Key, Layout, Modal, RichText, ScrollArea,
    TextEdit, Ui, vec2,
};

use super::widgets::heading;
use super::{gallery, theme};
use crate::study::predecessor::{DEEPEST, Query, WIDEST_MARGIN, Wanted};
use crate::viewer::state::{DestructiveAction, Dialog, MENUS, Message, Purpose, Scene, Viewer};

/// An error stays until it is dismissed.
const NOTICE_LASTS: Duration = Duration::from_secs(6);

pub fn show(ui: &Ui, viewer: &mut Viewer) {
    let Some(dialog) = viewer.desk.dialog.clone() else { return };
    let title = match dialog {
        Dialog::Help => "Keys",
        Dialog::Gallery => "Scenarios",
        Dialog::Unsaved(Purpose::Game) => "Save your game?",
        Dialog::Unsaved(_) => "Save your edits?",
        Dialog::Crop(_) => "Some cells will not fit",
        Dialog::Film(_) => "Export GIF",
        Dialog::History(_) => "History as a volume",
        Dialog::Predecessor(_) => "Find a predecessor",
        Dialog::Path { purpose, .. } => purpose.title(),
    };
    let frame = Frame::popup(ui.style()).inner_margin(16).corner_radius(8);
    let modal = Modal::new(Id::unique(title)).frame(frame).show(ui.ctx(), |ui| {
        ui.heading(title);
        ui.add_space(6.0);
        match dialog {
            Dialog::Help => keys(ui),
            Dialog::Gallery => gallery::show(ui, viewer),
            Dialog::Unsaved(purpose) => {
                let text = match purpose {
                    Purpose::Game => "The game has moves that are not saved.",
                    _ => "The board has edits that are not saved.",
                };
                match question(ui, viewer, text, &["Save…", "Discard"]) {
                    Some(0) => viewer.choose_file(purpose),
                    Some(_) => viewer.go_on(purpose),
                    None => {}
                }
            }
            Dialog::Crop(world) => {
                let text = format!(
                    "Cells beyond the sides of {} will be removed. Undo brings them back.",
                    world.space
                );
                if let (Some(_), Scene::Board(scene)) =
                    (question(ui, viewer, &text, &["Crop"]), &mut viewer.scene)
                {
                    scene.set_world(world, true);
                    viewer.close_dialog();
                }
            }
            Dialog::Film(generations) => film(ui, viewer, generations),
            Dialog::History(generations) => history(ui, viewer, generations),
            Dialog::Predecessor(query) => predecessor(ui, viewer, query),
            Dialog::Path { purpose, text } => path(ui, viewer, purpose, text),
        }
    });
    if modal.should_close() {
        viewer.close_dialog();
    }
}

/// Gives the place of the answer that was clicked. Cancel is always offered too.
fn question(ui: &mut Ui, viewer: &mut Viewer, text: &str, answers: &[&str]) -> Option<usize> {
    ui.set_width(380.0);
    ui.label(text);
    ui.add_space(8.0);
    let buttons = |ui: &mut Ui| {
        let answer = (0..answers.len())
            .filter(|&index| ui.button(answers[index]).clicked())
            .fold(None, |_, index| Some(index));
        if ui.button("Cancel").clicked() {
            viewer.close_dialog();
        }
        answer
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
}

fn film(ui: &mut Ui, viewer: &mut Viewer, mut generations: u64) {
    ui.horizontal(|ui| {
        let label = ui.label("Generations to film");
        ui.add(DragValue::new(&mut generations).range(1..=1_000_000_000)).labelled_by(label.id);
    });
    viewer.desk.dialog = Some(Dialog::Film(generations));
    let text = "It starts from this generation, and shows the selection if there is one.";
    question(ui, viewer, text, &["Choose a file…"])
        .into_iter()
        .for_each(|_| viewer.choose_file(Purpose::Film(generations)));
}

fn history(ui: &mut Ui, viewer: &mut Viewer, mut generations: u64) {
    ui.horizontal(|ui| {
        let label = ui.label("Generations to stack");
        ui.add(DragValue::new(&mut generations).range(1..=2047)).labelled_by(label.id);
    });
    viewer.desk.dialog = Some(Dialog::History(generations));
    let text =
        "This generation is the top layer. The volume takes the board's place in the window.";
    question(ui, viewer, text, &["Stack"])
        .into_iter()
        .for_each(|_| viewer.attempt(DestructiveAction::History(generations)));
}

fn predecessor(ui: &mut Ui, viewer: &mut Viewer, mut query: Query) {
    let mut seconds = query.timeout.as_secs();
    let mut is_minimal = query.wanted == Wanted::Minimal;
    Grid::new("query").show(ui, |ui| {
        for (name, number, range) in [
            ("Generations to go back", &mut query.depth, 1..=DEEPEST),
            ("Margin around the life, in cells", &mut query.margin, 0..=WIDEST_MARGIN),
            ("Seconds to allow", &mut seconds, 1..=86_400),
        ] {
            let label = ui.label(name);
            ui.add(DragValue::new(number).range(range).speed(0.1)).labelled_by(label.id);
            ui.end_row();
        }
    });
    ui.checkbox(&mut is_minimal, "With the fewest tokens");
    query.timeout = Duration::from_secs(seconds);
    query.wanted = if is_minimal { Wanted::Minimal } else { Wanted::Some(1) };
    viewer.desk.dialog = Some(Dialog::Predecessor(query));
    let has_selection =
        matches!(&viewer.scene, Scene::Board(scene) if scene.editor.selection.is_some());
    let target = if has_selection { "selection" } else { "board" };
    let text = format!("It replaces the {target}, and then plays until it has become it again.");
    if let (Some(_), Scene::Board(scene)) =
        (question(ui, viewer, &text, &["Search"]), &mut viewer.scene)
    {
        scene.find_predecessor(query, &mut viewer.desk);
    }
}

fn path(ui: &mut Ui, viewer: &mut Viewer, purpose: Purpose, mut text: String) {
    let label = ui.label("File");
    let mut field = TextEdit::singleline(&mut text).desired_width(380.0).show(ui);
    let response = field.response.response.labelled_by(label.id);
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) && !response.lost_focus() {
        response.request_focus();
        field
            .state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), response.id);
    }
    let path = Path::new(text.trim()).to_owned();
    let replaces = purpose != Purpose::Open && purpose.completed(&path).exists();
    let (advice, answer) = match (replaces, purpose) {
        (true, _) => ("There is a file of this name already.", "Replace"),
        (_, Purpose::Open) => ("You can also drop a file on the window.", "OK"),
        (_, Purpose::Save) => {
            ("The name's end chooses the format: .rle, .mc, .txt, .cells or .lif.", "OK")
        }
        _ => ("", "OK"),
    };
    viewer.desk.dialog = Some(Dialog::Path { purpose, text });
    if (question(ui, viewer, advice, &[answer]).is_some() || is_entered) && path != Path::new("") {
        viewer.use_file(purpose, &path);
    }
}

fn keys(ui: &mut Ui) {
    const POINTER: [(&str, &str); 4] =
        [("Arrows", "Pan"), ("Right drag", "Pan"), ("Wheel", "Zoom"), ("1 to 7", "Pen colour")];
    let table = |ui: &mut Ui, title: &str, rows: &mut dyn Iterator<Item = (&str, &str)>| {
        heading(ui, title);
        Grid::new(title).min_col_width(96.0).show(ui, |ui| {
            for (key, label) in rows {
                ui.label(RichText::new(key).monospace().color(theme::ACCENT));
                ui.label(label);
                ui.end_row();
            }
        });
    };
    ui.set_width((ui.ctx().content_rect().width() - 60.0).clamp(1.0, 760.0));
    let height = (ui.ctx().content_rect().height() - 140.0).max(1.0);
    ScrollArea::both().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for column in [[2, 0].as_slice(), &[1], &[3]] {
                ui.vertical(|ui| {
                    for (title, bindings) in column.iter().map(|&index| MENUS[index]) {
                        table(
                            ui,
                            title,
                            &mut bindings.iter().map(|binding| (binding.keys[0], binding.label)),
                        );
                    }
                    if column == [3] {
                        table(ui, "And", &mut POINTER.into_iter());
                    }
                });
                ui.add_space(16.0);
            }
        })
    });
}

/// The last notice or error, or why the board has stopped, at the top of the board's `area`.
pub fn message(ui: &Ui, viewer: &mut Viewer, area: egui::Rect) {
    let desk = &mut viewer.desk;
    desk.message.take_if(|message| message.text.is_ok() && message.since.elapsed() > NOTICE_LASTS);
    let fault = viewer.scene.readout().and_then(|readout| readout.status.fault.as_ref());
    let (text, colour) = match (&desk.message, fault) {
        (Some(Message { text: Ok(notice), since, .. }), _) => {
            ui.ctx().request_repaint_after(NOTICE_LASTS.saturating_sub(since.elapsed()));
            (RichText::new(notice), theme::TEXT)
        }
        // An error may show a line of a file, with a mark under a place in it.
        (Some(Message { text: Err(error), .. }), _) => {
            (RichText::new(error.to_string()).monospace(), theme::BAD)
        }
        (None, Some(fault)) => (RichText::new(format!("Stopped: {fault}")), theme::BAD),
        (None, None) => return,
    };
    Area::new(Id::unique("message"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(area.center_top() + vec2(0.0, 10.0))
        .show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
                ui.set_max_width((area.width() - 60.0).clamp(1.0, 720.0));
                ui.label(text.color(colour));
                let Some(message) = &viewer.desk.message else { return };
                if message.offers_typing && ui.button("No dialog? Type a name…").clicked() {
                    viewer.type_name_instead();
                } else if message.text.is_err() && ui.button("Dismiss").clicked() {
                    viewer.desk.message = None;
                }
            });
        });
}
