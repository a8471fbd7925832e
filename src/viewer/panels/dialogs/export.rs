//! The choices for a picture and for a film.

use egui::{DragValue, Grid, Ui};

use super::Prompt;
use crate::export::{Kind, Subject, Timing};
use crate::model::camera::LONGEST_FILM;
use crate::viewer::panels::widgets::{form_row, pick_row, size_field};
use crate::viewer::state::{Crop, Dialog, Purpose, Scene, Viewer};

pub fn picture(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt) {
    Grid::new("picture").num_columns(2).show(ui, |ui| {
        crop(ui, viewer);
        let presets = [("1080p", "1920x1080"), ("4K", "3840x2160"), ("poster", "4000x4000")];
        if viewer.workspace.exports.is_plain && matches!(viewer.scene, Scene::Board(_)) {
            ui.label("Pixels");
            ui.label("one for each cell");
            ui.end_row();
        } else {
            size_field(ui, "Pixels", &mut viewer.workspace.exports.sizes[0], "automatic", &presets);
        }
    });
    if !viewer.workspace.exports.is_plain {
        legend(ui, &mut viewer.workspace.exports.has_legend);
    }
    if let Scene::Board(_) = viewer.scene {
        ui.checkbox(
            &mut viewer.workspace.exports.is_plain,
            "Pure colours and no effects, to open again as a board",
        );
    }
    confirm(ui, viewer, prompt, "The picture is saved as a PNG.", Purpose::Picture);
}

pub fn film(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt, mut generations: u64) {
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

    Grid::new("film").num_columns(2).show(ui, |ui| {
        if let Scene::Board(scene) = &viewer.scene {
            let offered = if scene.shots.is_empty() { 3 } else { 4 };
            pick_row(ui, "Film", &mut viewer.workspace.exports.subject, &SUBJECTS[..offered]);
        }
        if matches!(viewer.workspace.exports.subject, Subject::Dive | Subject::Loop) {
            ui.label("");
            ui.checkbox(
                &mut viewer.workspace.exports.is_live,
                "Living: the board runs during the dive",
            );
            ui.end_row();
        }
        if viewer.workspace.exports.subject == Subject::Run {
            form_row(ui, "Generations", DragValue::new(&mut generations).range(1..=1_000_000_000));
            crop(ui, viewer);
        }
        let exports = &mut viewer.workspace.exports;
        let presets = [
            ("480p", "640x480"),
            ("720p", "1280x720"),
            ("1080p", "1920x1080"),
            ("4K", "3840x2160"),
        ];
        size_field(ui, "Pixels", &mut exports.sizes[1], "automatic", &presets);
        pick_row(ui, "Format", &mut exports.format, &formats);
        let Timing { frames_a_second, seconds, hold, reverse } = &mut exports.timing;
        if exports.subject != Subject::Shots {
            let seconds = DragValue::new(seconds.get_or_insert(10.0));
            form_row(ui, "Seconds", seconds.range(0.5..=LONGEST_FILM).speed(0.1));
        }
        let fastest =
            if exports.format == Kind::Gif { Timing::FASTEST_GIF } else { Timing::FASTEST };
        let rate = DragValue::new(frames_a_second.get_or_insert(30));
        form_row(ui, "Frames a second", rate.range(1..=fastest).speed(0.2));
        if exports.subject != Subject::Loop {
            let hold = DragValue::new(hold).range(0.0..=60.0).speed(0.05).suffix(" s");
            form_row(ui, "Pause at ends", hold);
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
            ("The film starts from this generation, and looks as the window does.", generations)
        }
        Subject::Dive => ("The film zooms from the whole pattern down to single cells.", 0),
        Subject::Shots => ("The film moves smoothly from each recorded shot to the next.", 0),
        Subject::Loop => ("The film ends as it began. It needs a fractal of many levels.", 0),
    };
    confirm(ui, viewer, prompt, text, Purpose::Film(generations, exports.format));
}

fn legend(ui: &mut Ui, has_legend: &mut bool) {
    ui.checkbox(has_legend, "Caption")
        .on_hover_text("Write the title, the generation and a scale bar on the picture");
}

fn crop(ui: &mut Ui, viewer: &mut Viewer) {
    let Scene::Board(scene) = &viewer.scene else { return };
    let crops = [
        ("this view", Crop::View),
        ("everything", Crop::Whole),
        ("the selection", Crop::Selection),
    ];
    let offered = if scene.editor.selection.is_some() { 3 } else { 2 };
    pick_row(ui, "Show", &mut viewer.workspace.exports.crop, &crops[..offered]);
}

/// An invalid choice shows its error at once, and keeps the dialog open.
fn confirm(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt, text: &str, purpose: Purpose) {
    let checked = viewer.workspace.exports.check(&viewer.scene, viewer.workspace.display, purpose);
    let answer =
        if viewer.workspace.address.is_some() { "Name the file…" } else { "Choose a file…" };
    if prompt.if_valid(ui, viewer, checked, text, answer).is_some() {
        viewer.choose_file(purpose);
    }
}
