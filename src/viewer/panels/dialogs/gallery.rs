//! The scenarios, as a wall of cards.

use egui::text::LayoutJob;
use egui::{RichText, TextFormat, TextStyle, Ui, vec2};

use crate::source::scenario::Section;
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{
    self, excerpt, fit_cards, picture_width, rest_of_dialog, thumbnail, whole_title,
};
use crate::viewer::state::{Card, THUMBNAIL, Viewer};

const SECTIONS: [(&str, Section); 7] = [
    ("Small boards, from the article that defines Life+", Section::Article),
    ("Huge boards", Section::Huge),
    ("Fractals", Section::Fractals),
    ("The ideas of Life+", Section::Ideas),
    ("Other rules and grids", Section::Rules),
    ("Boards to watch", Section::Boards),
    ("In three dimensions", Section::Volumes),
];

const TEXT_HEIGHT: f32 = 68.0;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    // Six cards to a row, if a little shrinking allows it, or two on a phone.
    let width = picture_width(ui, 6).clamp(170.0, THUMBNAIL.x as f32);
    let width = width.min(picture_width(ui, 2).max(100.0));
    let columns = fit_cards(ui, width, 6);
    let mut chosen = None;
    rest_of_dialog(ui, 0.0).show(ui, |ui| {
        for (title, section) in SECTIONS {
            ui.add_space(4.0);
            ui.label(RichText::new(title).size(15.0).color(theme::ACCENT));
            let mut cards: Vec<&Card> =
                viewer.gallery.iter().filter(|card| card.section == section).collect();
            // Scenarios with their own palettes look best, so they come first.
            cards.sort_by_key(|card| !card.has_palette);
            for row in cards.chunks(columns) {
                ui.horizontal_top(|ui| {
                    chosen = row
                        .iter()
                        .filter(|one| card(ui, one, width))
                        .fold(chosen, |_, one| Some(one.name))
                });
            }
        }
    });
    chosen.into_iter().for_each(|name| viewer.open(name.into()));
}

/// Returns whether the card was clicked.
fn card(ui: &mut Ui, card: &Card, width: f32) -> bool {
    let size = vec2(width, width * THUMBNAIL.y as f32 / THUMBNAIL.x as f32);
    let response = widgets::card(ui, card.name, size + vec2(0.0, TEXT_HEIGHT), |ui| {
        thumbnail(ui, card.name, &card.thumbnail, size);
        let mut title = LayoutJob::default();
        let format = |colour| TextFormat::simple(TextStyle::Body.resolve(ui.style()), colour);
        title.append(&card.number.to_string(), 0.0, format(theme::ACCENT));
        title.append(&card.title, 6.0, format(ui.visuals().strong_text_color()));
        let lines = whole_title(ui, title);
        excerpt(ui, &card.description, 4_usize.saturating_sub(lines).max(1));
    });
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_description(&*card.title));
    response.on_hover_text(format!("{}\n\n{}", card.title, card.description)).clicked()
}
