//! The choices for a picture and for a film.

use egui::{DragValue, Grid, TextEdit, Ui};

use super::Asking;
use crate::export::{Kind, Subject, Timing};
use crate::model::camera::LONGEST_FILM;
use crate::viewer::panels::widgets::{one_of, side_by_side};
use crate::viewer::state::{Crop, Dialog, Purpose, Scene, Viewer};

pub fn picture(ui: &mut Ui, viewer: &mut Viewer, asking: Asking) {
    Grid::new("picture").num_columns(2).show(ui, |ui| {
        crop(ui, viewer);
        let presets = [("1080p", "1920x1080"), ("4K", "3840x2160"), ("poster", "4000x4000")];
        if viewer.workspace.exports.is_plain && matches!(viewer.scene, Scene::Board(_)) {
            ui.label("Pixels");
            ui.label("one for each cell");
            ui.end_row();
        } else {
            size(ui, &mut viewer.workspace.exports.sizes[0], &presets);
        }
    });
    if !viewer.workspace.exports.is_plain {
        legend(ui, &mut viewer.workspace.exports.has_legend);
    }
    if let Scene::Board(_) = viewer.scene {
        ui.checkbox(
            &mut viewer.workspace.exports.is_plain,
            "Pure colours and no looks, to open again as a board",
        );
    }
    confirm(ui, viewer, asking, "It is saved as a PNG.", Purpose::Picture);
}

pub fn film(ui: &mut Ui, viewer: &mut Viewer, asking: Asking, mut generations: u64) {
    const SUBJECTS: [(&str, Subject); 4] = [
        ("the run", Subject::Run),
        ("a dive", Subject::Dive),
        ("a looping dive", Subject::Loop),
        ("the shots", Subject::Shots),
    ];
    const FORMATS: [(&str, Kind); 5] = [
        ("MP4", Kind::Mp4),
        ("WebM", Kind::Webm),
        ("GIF", Kind::Gif),
        ("APNG", Kind::Apng),
        ("frames", Kind::Frames),
    ];
    let formats: Vec<(&str, Kind)> =
        FORMATS.into_iter().filter(|(_, kind)| kind.is_offered()).collect();
    let number = |ui: &mut Ui, name: &str, field: DragValue<'_>| {
        let label = ui.label(name);
        ui.add(field).labelled_by(label.id);
        ui.end_row();
    };
    Grid::new("film").num_columns(2).show(ui, |ui| {
        if let Scene::Board(scene) = &viewer.scene {
            let offered = if scene.shots.is_empty() { 3 } else { 4 };
            row(ui, "Film", &mut viewer.workspace.exports.subject, &SUBJECTS[..offered]);
        }
        if matches!(viewer.workspace.exports.subject, Subject::Dive | Subject::Loop) {
            ui.label("");
            ui.checkbox(
                &mut viewer.workspace.exports.is_live,
                "Living: time runs at the pace of the zoom",
            );
            ui.end_row();
        }
        if viewer.workspace.exports.subject == Subject::Run {
            number(ui, "Generations", DragValue::new(&mut generations).range(1..=1_000_000_000));
            crop(ui, viewer);
        }
        let exports = &mut viewer.workspace.exports;
        let presets = [
            ("480p", "640x480"),
            ("720p", "1280x720"),
            ("1080p", "1920x1080"),
            ("4K", "3840x2160"),
        ];
        size(ui, &mut exports.sizes[1], &presets);
        row(ui, "Format", &mut exports.format, &formats);
        let Timing { frames_a_second, seconds, hold, reverse } = &mut exports.timing;
        if exports.subject != Subject::Shots {
            let seconds = DragValue::new(seconds.get_or_insert(10.0));
            number(ui, "Seconds", seconds.range(0.5..=LONGEST_FILM).speed(0.1));
        }
        let fastest =
            if exports.format == Kind::Gif { Timing::FASTEST_GIF } else { Timing::FASTEST };
        number(
            ui,
            "Frames a second",
            DragValue::new(frames_a_second.get_or_insert(30)).range(1..=fastest).speed(0.2),
        );
        if exports.subject != Subject::Loop {
            number(
                ui,
                "Hold each end",
                DragValue::new(hold).range(0.0..=60.0).speed(0.05).suffix(" s"),
            );
        }
        ui.label("");
        ui.horizontal(|ui| {
            ui.checkbox(reverse, "Backwards");
            legend(ui, &mut exports.has_legend);
        });
    });
    viewer.workspace.dialog = Some(Dialog::Film(generations));
    let exports = &viewer.workspace.exports;
    let (text, generations) = match exports.subject {
        Subject::Run => {
            ("It starts from this generation, and looks as the window does.", generations)
        }
        Subject::Dive => ("It flies from the whole figure down to single cells.", 0),
        Subject::Shots => ("It eases from each of the recorded shots to the next.", 0),
        Subject::Loop => ("It ends as it began, and needs a fractal of many levels.", 0),
    };
    confirm(ui, viewer, asking, text, Purpose::Film(generations, exports.format));
}

fn legend(ui: &mut Ui, has_legend: &mut bool) {
    ui.checkbox(has_legend, "Caption")
        .on_hover_text("Write the title, the generation and a scale bar on it");
}

fn row<T: Copy + PartialEq>(ui: &mut Ui, name: &str, value: &mut T, choices: &[(&str, T)]) {
    ui.label(name);
    *value = one_of(ui, *value, choices).unwrap_or(*value);
    ui.end_row();
}

fn crop(ui: &mut Ui, viewer: &mut Viewer) {
    let Scene::Board(scene) = &viewer.scene else { return };
    let crops = [
        ("this view", Crop::View),
        ("everything", Crop::Whole),
        ("the selection", Crop::Selection),
    ];
    let offered = if scene.editor.selection.is_some() { 3 } else { 2 };
    row(ui, "Show", &mut viewer.workspace.exports.crop, &crops[..offered]);
}

fn size(ui: &mut Ui, text: &mut String, presets: &[(&str, &str)]) {
    let label = ui.label("Pixels");
    side_by_side(ui, |ui| {
        ui.add(TextEdit::singleline(text).hint_text("automatic").desired_width(90.0))
            .labelled_by(label.id);
        if let Some(preset) = one_of(ui, text.as_str(), presets).map(String::from) {
            *text = preset;
        }
    });
    ui.end_row();
}

/// What is wrong with the choices is shown at once, and keeps the dialog open.
fn confirm(ui: &mut Ui, viewer: &mut Viewer, asking: Asking, text: &str, purpose: Purpose) {
    let checked = viewer.workspace.exports.check(&viewer.scene, viewer.workspace.display, purpose);
    let answer = if viewer.workspace.address.is_some() { "Name it…" } else { "Choose a file…" };
    if asking.unless(ui, viewer, checked, text, answer).is_some() {
        viewer.choose_file(purpose);
    }
}
