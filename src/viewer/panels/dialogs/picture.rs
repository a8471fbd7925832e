//! How a picture is to be opened, with a preview.

use egui::{Grid, Ui, vec2};

use super::Prompt;
use crate::format::PictureKind;
use crate::model::ColourLaw;
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{dialog_width, pick_row, rule_field, size_field, thumbnail};
use crate::viewer::state::{LATER, PICTURE_PREVIEW, PictureForm, Viewer};

const KINDS: [(&str, PictureKind); 3] = [
    ("a photograph", PictureKind::Photo),
    ("a drawing", PictureKind::Ink),
    ("a board", PictureKind::Board),
];

pub fn show(ui: &mut Ui, viewer: &mut Viewer, prompt: Prompt) {
    let Some(form) = &mut viewer.picture_form else { return };
    previews(ui, form);
    Grid::new("picture choices").num_columns(2).show(ui, |ui| choices(ui, form));
    let text = match form.choices.kind {
        PictureKind::Photo => {
            "From afar the board is the photograph. Close up, it is still lifes and oscillators."
        }
        PictureKind::Ink => {
            "The paper is empty, and each ink becomes live cells of its nearest colour."
        }
        PictureKind::Board => {
            "A pixel is a cell, and its red, green and blue are the three planes."
        }
    };
    let link = form.link();
    if let Some(link) = prompt.if_valid(ui, viewer, link, text, "Open") {
        viewer.open_link(link);
    }
}

fn previews(ui: &mut Ui, form: &PictureForm) {
    let gap = ui.spacing().item_spacing.x;
    let width = (dialog_width(ui, 2.0 * PICTURE_PREVIEW.x as f32 + gap) - gap) / 2.0;
    let size = vec2(width, width * PICTURE_PREVIEW.y as f32 / PICTURE_PREVIEW.x as f32);
    ui.horizontal_top(|ui| {
        for (index, label) in
            ["At the start".into(), format!("After {LATER} generations")].iter().enumerate()
        {
            ui.vertical(|ui| {
                match &form.preview {
                    Some(Ok(pictures)) => {
                        let key = ("preview", form.name(), form.previews, index);
                        thumbnail(ui, key, &pictures[index], size);
                    }
                    _ => {
                        let (area, _) = ui.allocate_exact_size(size, egui::Sense::hover());
                        ui.painter().rect_filled(area, 3.0, theme::RAISED);
                    }
                }
                ui.weak(label);
            });
        }
    });
    ui.add_space(6.0);
}

fn choices(ui: &mut Ui, form: &mut PictureForm) {
    let mut kind = form.choices.kind;
    pick_row(ui, "Open as", &mut kind, &KINDS);
    if kind != form.choices.kind {
        form.choose_kind(kind);
    }

    let is_photo = form.choices.kind == PictureKind::Photo;
    let sides: [u64; 4] = if is_photo { [2048, 4096, 8192, 16384] } else { [64, 256, 1024, 4096] };
    let presets = sides.map(|side| (side.to_string(), form.size_within(side)));
    let choices = &mut form.choices;
    let hint = if is_photo { "4096 across" } else { "one per pixel" };
    let presets = presets.each_ref().map(|(name, size)| (name.as_str(), size.as_str()));
    size_field(ui, "Cells", &mut choices.size, hint, &presets);

    rule_field(ui, &mut choices.rule);
    pick_row(ui, "Colours", &mut choices.law, &ColourLaw::ALL.map(|law| (law.name(), law)));
    if choices.kind == PictureKind::Board {
        ui.label("");
        ui.horizontal(|ui| {
            ui.checkbox(&mut choices.dither, "Dither")
                .on_hover_text("Turn shades into densities of single cells");
            ui.checkbox(&mut choices.invert, "Invert").on_hover_text("Open the picture's negative");
        });
        ui.end_row();
    }
}
