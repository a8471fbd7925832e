//! The modal dialogs. Enter chooses the first answer, and Escape cancels.

mod explorer;
mod export;
mod gallery;
mod help;
mod library;
mod menu;
mod notes;
mod picture;
mod recipes;
mod rules;
mod search;
mod share;
mod shots;

use std::path::Path;
use std::time::Duration;

use egui::{Button, DragValue, Event, Frame, Grid, Id, Key, Modal, Slider, Ui};

use super::theme;
use super::widgets::{
    by_input, dialog_width, footer, form_row, labelled, pick_row, primary_button, rule_field,
    size_field, tall_scroll_area, text_field,
};
use crate::fault::Result;
use crate::model::{Side, Symmetry};
use crate::study::predecessor::{DEEPEST, Query, WIDEST_MARGIN, Wanted};
use crate::viewer::state::{Dialog, Link, Purpose, Scene, SoupForm, Viewer};
use crate::viewer::wording::worded;
use crate::words;

/// The question and the buttons at the foot of a dialog, for one frame.
#[derive(Clone, Copy)]
struct Prompt {
    is_entered: bool,
}

pub fn show(ui: &Ui, viewer: &mut Viewer) {
    let Some(dialog) = viewer.workspace.dialog.clone() else { return };
    let title = match dialog {
        Dialog::Help => "Controls",
        Dialog::Menu(_) => "Menu",
        Dialog::Gallery => "Gallery",
        Dialog::Unsaved(Purpose::Game) => "Save your game?",
        Dialog::Unsaved(Purpose::Haul) => "Save your search?",
        Dialog::Unsaved(_) => "Save your edits?",
        Dialog::Crop(_) => "Some cells will not fit",
        Dialog::Library => "Library",
        Dialog::Rules => "Rules",
        Dialog::Search => "Soup search",
        Dialog::Recipes => "How to make it",
        Dialog::Explorer => "Explore rules",
        Dialog::Notes(_) => "Name and comments",
        Dialog::Label(..) => "Label",
        #[cfg(not(target_family = "wasm"))]
        Dialog::Recover(_) => "Restore your boards?",
        Dialog::Soup(_) => "New soup",
        Dialog::OpenPicture => "Open a picture",
        Dialog::Shots => "Shots",
        Dialog::Smaller(_) => "This board does not fit",
        Dialog::Picture => "Export a picture",
        Dialog::Film(_) => "Export a film",
        Dialog::History(_) => "History as a volume",
        Dialog::Predecessor(_) => "Find a predecessor",
        Dialog::Share(_) => "Share",
        Dialog::Path { purpose, .. } => purpose.title(),
    };
    let frame = Frame::popup(ui.style()).inner_margin(16).corner_radius(8);
    let id = Id::unique((title, matches!(dialog, Dialog::Path { .. })));
    let prompt = Prompt { is_entered: is_entered(ui, id.with("shown")) };
    let is_list = matches!(
        dialog,
        Dialog::Help
            | Dialog::Menu(_)
            | Dialog::Gallery
            | Dialog::Library
            | Dialog::Rules
            | Dialog::Search
            | Dialog::Recipes
            | Dialog::Explorer
    );
    let is_for_browsing = is_list || matches!(dialog, Dialog::Share(_));
    let modal = Modal::new(id).frame(frame).show(ui.ctx(), |ui| {
        if theme::is_narrow(ui.ctx()) {
            ui.set_max_width(dialog_width(ui, f32::INFINITY));
        }
        ui.ctx().accesskit_node_builder(ui.unique_id(), |node| {
            node.set_role(egui::Role::Dialog);
            node.set_label(title);
        });
        // The Close button is beside the heading, in the frame's margin if it is a large one.
        let close = egui::vec2(64.0, ui.spacing().interact_size.y.max(24.0));
        let top = ui.heading(title).rect;
        ui.add_space(if is_for_browsing { close.y / 2.0 - 6.0 } else { 6.0 });
        if is_list {
            contents(ui, viewer, prompt, dialog);
        } else {
            // A form may be taller than a phone that is on its side.
            let height = (ui.ctx().content_rect().height() - 90.0).max(1.0);
            tall_scroll_area(height).show(ui, |ui| contents(ui, viewer, prompt, dialog));
        }
        let corner = egui::pos2(ui.min_rect().right() - close.x, top.center().y - close.y / 2.0);
        let place = egui::Rect::from_min_size(corner, close);
        if is_for_browsing && ui.place(place, Button::new("Close")).clicked() {
            viewer.close_dialog();
        }
    });
    if modal.should_close() {
        viewer.close_dialog();
    }
}

fn contents(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt, dialog: Dialog) {
    match dialog {
        Dialog::Help | Dialog::Gallery if prompt.is_entered => viewer.close_dialog(),
        Dialog::Help => help::show(ui, &viewer.workspace),
        Dialog::Menu(menu) => menu::show(ui, viewer, menu),
        Dialog::Library => library::show(ui, viewer, prompt.is_entered),
        Dialog::Soup(form) => soup(ui, viewer, prompt, form),
        Dialog::Picture => export::picture(ui, viewer, prompt),
        Dialog::OpenPicture => picture::show(ui, viewer, prompt),
        Dialog::Shots => shots::show(ui, viewer, prompt),
        Dialog::Smaller(size) => {
            let text = "There is not enough memory for this scenario at its full size.";
            if prompt.question(ui, viewer, text, &[&format!("Open it at {size}")]).is_some() {
                viewer.open_smaller();
            }
        }
        Dialog::Gallery => gallery::show(ui, viewer),
        Dialog::Rules => rules::show(ui, viewer, prompt.is_entered),
        Dialog::Search => search::show(ui, viewer),
        Dialog::Recipes => recipes::show(ui, viewer),
        Dialog::Explorer => explorer::show(ui, viewer),
        Dialog::Notes(form) => notes::notes(ui, viewer, prompt, form),
        Dialog::Label(label, nth) => notes::label(ui, viewer, prompt, label, nth),
        #[cfg(not(target_family = "wasm"))]
        Dialog::Recover(tabs) => {
            let tabs = words::counted(tabs as u64, "tab");
            let text = format!(
                "Life+ did not close normally, and had {tabs} open. If you cancel, you are asked again next time."
            );
            prompt
                .question(ui, viewer, &text, &["Restore", "Discard"])
                .into_iter()
                .for_each(|answer| viewer.recover(answer == 0));
        }
        Dialog::Share(link) => share::show(ui, &mut viewer.workspace, &link),
        Dialog::Unsaved(purpose) => {
            let text = match purpose {
                Purpose::Game => "The game has moves that are not saved.".into(),
                Purpose::Haul => "The soup search has results that are not saved.".into(),
                _ => format!(
                    "The board “{}” has edits that are not saved.",
                    words::plain(viewer.scene.title())
                ),
            };
            match prompt.question(ui, viewer, &text, &["Save…", "Discard"]) {
                Some(0) => viewer.choose_file(purpose),
                Some(_) => viewer.discard_and_go_on(purpose),
                None => {}
            }
        }
        Dialog::Crop(world) => {
            let text = format!(
                "Cells outside the new board ({}) will be removed. Undo brings them back.",
                world.space
            );
            if let (Some(_), Scene::Board(scene)) =
                (prompt.question(ui, viewer, &text, &["Crop"]), &mut viewer.scene)
            {
                scene.set_world(world, true);
                viewer.close_dialog();
            }
        }
        Dialog::Film(generations) => export::film(ui, viewer, prompt, generations),
        Dialog::History(generations) => history(ui, viewer, prompt, generations),
        Dialog::Predecessor(query) => predecessor(ui, viewer, prompt, query),
        Dialog::Path { purpose, text } => path(ui, viewer, prompt, purpose, text),
    }
}

/// Whether Enter has been pressed for the dialog as a whole. The press that opened it does not count.
fn is_entered(ui: &Ui, id: Id) -> bool {
    let pass = ui.ctx().cumulative_pass_nr();
    let last_shown =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, u64::MAX), pass));
    let is_press = |event: &Event| {
        matches!(event, Event::Key { key: Key::Enter, pressed: true, repeat: false, .. })
    };
    // A button that has the focus answers for itself.
    let is_free = ui.ctx().text_edit_focused() || ui.memory(|memory| memory.focused().is_none());
    last_shown.wrapping_add(1) == pass
        && is_free
        && ui.input(|input| input.events.iter().any(is_press))
}

impl Prompt {
    /// Returns the index of the answer that was chosen. Cancel is always offered too.
    fn question(
        self,
        ui: &mut Ui,
        viewer: &mut Viewer,
        text: &str,
        answers: &[&str],
    ) -> Option<usize> {
        ui.set_width(ui.min_rect().width().max(dialog_width(ui, 380.0)));
        ui.label(text);
        ui.add_space(8.0);
        let buttons = |ui: &mut Ui| {
            let mut chosen = (self.is_entered && !answers.is_empty()).then_some(0);
            for (index, &answer) in answers.iter().enumerate() {
                let button = if index == 0 { primary_button(answer) } else { Button::new(answer) };
                chosen = ui.add(button).clicked().then_some(index).or(chosen);
            }
            if ui.button("Cancel").clicked() {
                viewer.close_dialog();
            }
            chosen
        };
        footer(ui, buttons)
    }

    /// A question with one answer. If the form is invalid, shows the error instead, and offers only Cancel.
    fn if_valid<T>(
        self,
        ui: &mut Ui,
        viewer: &mut Viewer,
        checked: Result<T>,
        text: &str,
        answer: &str,
    ) -> Option<T> {
        match checked {
            Ok(value) => self.question(ui, viewer, text, &[answer]).map(|_| value),
            Err(fault) => {
                ui.visuals_mut().widgets.noninteractive.fg_stroke.color = theme::BAD;
                self.question(ui, viewer, &worded(&fault.message), &[]).and(None)
            }
        }
    }
}

fn soup(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt, mut form: SoupForm) {
    Grid::new("soup").num_columns(2).show(ui, |ui| {
        let presets = [
            ("256²", "256x256"),
            ("1024²", "1024x1024"),
            ("4096²", "4096x4096"),
            ("16384²", "16384x16384"),
        ];
        size_field(ui, "Cells", &mut form.size, "", &presets);
        pick_row(ui, "Sides", &mut form.sides, &Side::ALL.map(|side| (side.name(), side)));
        rule_field(ui, &mut form.rule);
        let symmetries = Symmetry::ALL.map(|symmetry| (symmetry.name(), symmetry));
        pick_row(ui, "Symmetry", &mut form.symmetry, &symmetries);
        form_row(ui, "Density", Slider::new(&mut form.density, 0.0..=1.0).fixed_decimals(2));
        form_row(ui, "Seed", DragValue::new(&mut form.seed));
    });
    let request = form.request();
    viewer.workspace.dialog = Some(Dialog::Soup(form));
    let overrides = request.as_ref().ok().map(|request| &request.overrides);
    let text = match overrides.and_then(|given| given.rule.zip(given.law)) {
        Some((rule, law)) if rule.layout().has_colours() => {
            format!(
                "Random red, green and blue cells, under the rule {rule} and the {law} colour law."
            )
        }
        _ => "Random cells in state 1.".into(),
    };
    if let Some(request) = prompt.if_valid(ui, viewer, request, &text, "Create") {
        viewer.open_link(Link::to(request));
    }
}

fn history(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt, mut generations: u64) {
    let field = DragValue::new(&mut generations).range(1..=2047);
    ui.horizontal(|ui| labelled(ui, "Generations to stack", field));
    viewer.workspace.dialog = Some(Dialog::History(generations));
    let text = "Each generation becomes a layer of a 3D volume, with this one on top. \
        The volume opens in a new tab.";
    if prompt.question(ui, viewer, text, &["Stack"]).is_some() {
        viewer.stack_history(generations);
    }
}

fn predecessor(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt, mut query: Query) {
    let mut seconds = query.timeout.as_secs();
    let mut is_minimal = query.wanted == Wanted::Minimal;
    Grid::new("query").show(ui, |ui| {
        for (name, number, range) in [
            ("Generations to go back", &mut query.depth, 1..=DEEPEST),
            ("Margin around the pattern, in cells", &mut query.margin, 0..=WIDEST_MARGIN),
            ("Time limit, in seconds", &mut seconds, 1..=86_400),
        ] {
            form_row(ui, name, DragValue::new(number).range(range).speed(0.1));
        }
    });
    ui.checkbox(&mut is_minimal, "With the fewest live cells");
    query.timeout = Duration::from_secs(seconds);
    query.wanted = if is_minimal { Wanted::Minimal } else { Wanted::Some(1) };
    viewer.workspace.dialog = Some(Dialog::Predecessor(query));
    let has_selection =
        matches!(&viewer.scene, Scene::Board(scene) if scene.editor.selection.is_some());
    let target = if has_selection { "selection" } else { "board" };
    let text = format!(
        "The predecessor replaces the {target}, and then runs until the same cells are back."
    );
    if let (Some(_), Scene::Board(scene)) =
        (prompt.question(ui, viewer, &text, &["Search"]), &mut viewer.scene)
    {
        scene.find_predecessor(query, &mut viewer.workspace);
    }
}

fn path(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt, purpose: Purpose, mut text: String) {
    let label = ui.label("File");
    let mut field = text_field(ui, &mut text).desired_width(dialog_width(ui, 380.0) - 8.0).show(ui);
    let response = field.response.response.labelled_by(label.id);
    if ui.memory(|memory| memory.focused().is_none()) && !response.lost_focus() {
        response.request_focus();
        let all = egui::text::CCursorRange::select_all(&field.galley);
        field.state.cursor.set_char_range(Some(all));
        field.state.store(ui.ctx(), response.id);
    }
    let path = Path::new(text.trim()).to_owned();
    let replaces = !purpose.reads() && purpose.completed(&path).exists();
    let (advice, answer) = match (replaces, purpose) {
        (true, _) => ("There is a file of this name already.", "Replace"),
        (_, Purpose::Open | Purpose::OpenPicture) => {
            (by_input(ui, "You can also drop a file on the window.", ""), "OK")
        }
        (_, Purpose::Save) => {
            ("The extension chooses the format: .rle, .mc, .txt, .cells or .lif.", "OK")
        }
        (_, Purpose::ForGolly) => {
            ("An .rle has its rule inside, for Golly 5. An older Golly needs the .rule too.", "OK")
        }
        (_, Purpose::Report) => ("The extension chooses the format: .png, .svg or .html.", "OK"),
        _ => ("", "OK"),
    };
    viewer.workspace.dialog = Some(Dialog::Path { purpose, text });
    if prompt.question(ui, viewer, advice, &[answer]).is_some() && path != Path::new("") {
        viewer.use_file(purpose, &path);
    }
}
