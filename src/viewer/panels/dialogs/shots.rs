//! The shots that have been recorded for a film.

use egui::{DragValue, Grid, Ui};

use super::Prompt;
use crate::export::Subject;
use crate::model::CameraShot;
use crate::source::scenario::shots_as_toml;
use crate::viewer::panels::fingers::note_slider;
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{dialog_width, text_field};
use crate::viewer::state::{Action, Scene, Viewer};
use crate::words;

pub fn show(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt) {
    let Scene::Board(scene) = &mut viewer.scene else { return viewer.close_dialog() };
    let mut removed = None;
    let mut visited = None;
    let rows = |ui: &mut Ui| {
        for (index, shot) in scene.shots.iter_mut().enumerate() {
            let place = ui.button(format!("Generation {}", words::short(shot.generation.into())));
            visited = place.on_hover_text("Go to this shot").clicked().then_some(index).or(visited);
            note_slider(ui.add(
                DragValue::new(&mut shot.seconds).range(0.0..=600.0).speed(0.05).suffix(" s"),
            ))
            .on_hover_text("The time that the camera takes to reach this shot");
            let caption = text_field(ui, &mut shot.caption).char_limit(CameraShot::LONGEST_CAPTION);
            let size = [dialog_width(ui, 560.0) * 0.4, ui.spacing().interact_size.y];
            ui.add_sized(size, caption.hint_text("caption"));
            shot.follows &= index > 0;
            ui.add_enabled(index > 0, egui::Checkbox::new(&mut shot.follows, "Follow"))
                .on_hover_text(
                    "On the way to this shot, the camera follows the pattern that is in view",
                );
            removed = ui.button("Remove").clicked().then_some(index).or(removed);
            ui.end_row();
        }
    };
    if theme::is_narrow(ui.ctx()) {
        ui.horizontal_wrapped(rows);
    } else {
        Grid::new("shots").num_columns(5).show(ui, rows);
    }
    removed.into_iter().for_each(|index| _ = scene.shots.remove(index));
    if let Some(index) = visited {
        scene.go_to_shot(index);
        return viewer.close_dialog();
    }
    let shots = scene.shots.clone();
    let (text, answers): (&str, &[&str]) = match scene.shots.is_empty() {
        true => (
            "There are no shots yet. View > Add a shot records the view and the generation, for a film.",
            &[],
        ),
        false => (
            "A film moves smoothly from each shot to the next. To keep the shots, paste them at the end of a scenario file.",
            &["Film…", "Copy"],
        ),
    };
    match prompt.question(ui, viewer, text, answers) {
        Some(0) => {
            viewer.act(Action::ExportFilm);
            viewer.workspace.exports.subject = Subject::Shots;
        }
        Some(_) => {
            viewer.workspace.copied = Some(shots_as_toml(&shots));
            viewer.workspace.say(Ok("The shots are on the clipboard.".into()));
            viewer.close_dialog();
        }
        None => {}
    }
}
