//! The text that goes with a board: its name, author and comments, and a label.

use egui::{Grid, Key, KeyboardShortcut, Modifiers, TextEdit, Ui};

use super::Prompt;
use crate::format::Label;
use crate::viewer::panels::labels;
use crate::viewer::panels::widgets::{
    by_input, dialog_width, form_row, labelled, tall_scroll_area, text_field,
};
use crate::viewer::state::{Dialog, NotesForm, Scene, Viewer};

pub fn notes(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt, mut form: NotesForm) {
    let Scene::Board(scene) = &viewer.scene else { return viewer.close_dialog() };
    let width = dialog_width(ui, 560.0) - 8.0;
    Grid::new("notes").num_columns(2).show(ui, |ui| {
        form_row(ui, "Name", text_field(ui, &mut form.name).desired_width(width - 60.0));
        form_row(ui, "Author", text_field(ui, &mut form.author).desired_width(width - 60.0));
    });
    let label = ui.label("Comments");
    let field = TextEdit::multiline(&mut form.comments)
        .font(egui::TextStyle::Monospace)
        .desired_width(width)
        .desired_rows(12);
    let comments = tall_scroll_area(260.0)
        .id_salt("comments")
        .show(ui, |ui| ui.add(field))
        .inner
        .labelled_by(label.id);
    // In the comments, Enter starts a new line.
    let prompt = Prompt { is_entered: prompt.is_entered && !comments.has_focus() };
    let notes = scene.playing.notes.rewritten(&form.name, &form.author, &form.comments);
    viewer.workspace.dialog = Some(Dialog::Notes(form));
    let text = "These are saved with the board.";
    if let (Some(notes), Scene::Board(scene)) =
        (prompt.if_valid(ui, viewer, notes, text, "OK"), &mut viewer.scene)
    {
        scene.playing.edit_notes(notes);
        viewer.close_dialog();
    }
}

/// `nth` is the label's number, unless it is new.
pub fn label(
    ui: &mut Ui,
    viewer: &mut Viewer,
    prompt: Prompt,
    mut label: Label,
    nth: Option<usize>,
) {
    let field = TextEdit::multiline(&mut label.text)
        .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
        .char_limit(labels::LONGEST)
        .desired_width(dialog_width(ui, 380.0) - 8.0)
        .desired_rows(2);
    let field = labelled(ui, "Text", field);
    if ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
        field.request_focus();
    }
    let prompt =
        Prompt { is_entered: prompt.is_entered && !ui.input(|input| input.modifiers.shift) };
    viewer.workspace.dialog = Some(Dialog::Label(label.clone(), nth));
    let answers: &[&str] = if nth.is_some() { &["OK", "Remove"] } else { &["OK"] };
    let answer =
        prompt.question(ui, viewer, by_input(ui, "Shift+Enter starts a new line.", ""), answers);
    if let (Some(answer), Scene::Board(scene)) = (answer, &mut viewer.scene) {
        scene.set_label(
            nth,
            Label { text: if answer == 0 { label.text } else { String::new() }, ..label },
        );
        viewer.close_dialog();
    }
}
