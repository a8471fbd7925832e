//! The scenarios, as a wall of cards.

use egui::{
    ColorImage, Frame, Image, Label, RichText, ScrollArea, Sense, TextureHandle, TextureOptions,
    Ui, UiBuilder, vec2,
};

use super::theme;
use crate::viewer::state::{Card, THUMBNAIL, Viewer};

const MARGIN: f32 = 8.0;
const WORDS_HEIGHT: f32 = 112.0;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let room = ui.ctx().content_rect().size() - vec2(80.0, 130.0);
    let pitch = THUMBNAIL.x as f32 + 2.0 * MARGIN + ui.spacing().item_spacing.x;
    let columns = ((room.x / pitch) as usize).clamp(1, 6);
    ui.set_width(columns as f32 * pitch + 8.0);
    let mut chosen = None;
    ScrollArea::vertical().min_scrolled_height(room.y.max(1.0)).max_height(room.y.max(1.0)).show(
        ui,
        |ui| {
            for row in viewer.gallery.cards.chunks(columns) {
                ui.horizontal_top(|ui| {
                    chosen =
                        row.iter().filter(|one| card(ui, one)).fold(chosen, |_, one| Some(one.name))
                });
            }
        },
    );
    chosen.into_iter().for_each(|name| viewer.open(name.into()));
}

/// Says whether it was clicked.
fn card(ui: &mut Ui, card: &Card) -> bool {
    let size = vec2(THUMBNAIL.x as f32, THUMBNAIL.y as f32);
    let contents = |ui: &mut Ui| {
        ui.set_width(size.x);
        ui.set_height(size.y + WORDS_HEIGHT);
        match texture(ui, card) {
            Some(texture) => ui.add(Image::new((texture.id(), size)).corner_radius(3)),
            None => ui.allocate_response(size, Sense::hover()),
        };
        ui.add(Label::new(RichText::new(&card.title).strong()).truncate());
        let mut words = egui::text::LayoutJob::simple(
            card.description.clone(),
            egui::FontId::proportional(11.5),
            theme::FAINT,
            size.x,
        );
        words.wrap.max_rows = 6;
        ui.label(words);
    };
    let shown = ui.scope_builder(UiBuilder::new().id_salt(card.name).sense(Sense::click()), |ui| {
        let fill = if ui.response().hovered() { theme::RAISED } else { theme::PANEL };
        Frame::new()
            .fill(fill)
            .corner_radius(6)
            .inner_margin(MARGIN)
            .show(ui, |ui| ui.vertical(contents));
    });
    shown.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, card.name));
    shown.response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

fn texture(ui: &Ui, card: &Card) -> Option<TextureHandle> {
    let picture = card.thumbnail.as_ref()?;
    let id = egui::Id::unique(("thumbnail", card.name));
    let texture = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let image =
            ColorImage::from_rgb([picture.width() as usize, picture.height() as usize], picture);
        ui.ctx().load_texture(card.name, image, TextureOptions::NEAREST)
    });
    ui.data_mut(|data| data.insert_temp(id, texture.clone()));
    Some(texture)
}
