//! Small pieces that several panels use.

use std::fmt::Debug;
use std::hash::Hash;

use egui::cache::FramePublisher;
use egui::{
    Button, Color32, ColorImage, ComboBox, FontId, Frame, Id, Key, Response, RichText, Role, Sense,
    TextEdit, TextureHandle, TextureId, TextureOptions, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};
use image::RgbImage;

use super::icons::{self, Mark};
use super::theme;
use crate::model::NAMED_RULES;
use crate::viewer::state::{Action, Viewer};
use crate::words;

pub const CARD_MARGIN: f32 = 7.0;

/// What the action does, and its key.
pub fn with_tip(response: Response, action: Action) -> Response {
    let Some(binding) = action.binding() else { return response };
    let key =
        if binding.key().is_empty() { String::new() } else { format!("  ({})", binding.key()) };
    let tip = format!("{}: {}{key}", binding.label.trim_end_matches('…'), binding.tip);
    response.on_hover_text(&tip).on_disabled_hover_text(&tip)
}

/// A button with the action's own label, which is lit if the action is a switch that is on.
pub fn action_button(ui: &mut Ui, viewer: &mut Viewer, action: Action) {
    let label = action.binding().map_or("", |binding| binding.label);
    let button = Button::new(label).selected(viewer.is_on(action));
    if with_tip(ui.add_enabled(viewer.can(action), button), action).clicked() {
        viewer.act(action);
    }
}

pub fn icon_side(ui: &Ui) -> f32 {
    if theme::is_narrow(ui.ctx()) { 36.0 } else { 28.0 }
}

/// The widest that a dialog's contents can be, up to what is `wanted`.
pub fn dialog_width(ui: &Ui, wanted: f32) -> f32 {
    wanted.min(ui.ctx().content_rect().width() - 48.0).max(1.0)
}

/// A button with an icon and perhaps a `text`. It has no `fill` until it is pointed at, unless given one.
pub fn icon_button(
    ui: &mut Ui,
    icon: &[Mark],
    name: &str,
    text: bool,
    fill: Option<Color32>,
) -> Response {
    let side = icon_side(ui);
    let font = FontId::proportional(13.0);
    let words = text.then(|| ui.painter().layout_no_wrap(name.into(), font, Color32::PLACEHOLDER));
    // Room for the longer of Run and Pause keeps what follows in place.
    let width = words.as_ref().map_or(0.0, |words| words.size().x.max(36.0) + 6.0);
    let size = vec2(if text { 28.0 + width } else { side }, side);
    let (area, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    let is_lit = response.hovered() || response.has_focus();
    let fill = fill.unwrap_or(Color32::TRANSPARENT);
    let colour = if fill == theme::ACCENT { theme::PANEL } else { theme::TEXT };
    let painter = ui.painter();
    painter.rect_filled(
        area,
        5.0,
        fill.blend(Color32::from_white_alpha(if is_lit { 24 } else { 0 })),
    );
    icons::paint(
        painter,
        icon,
        area.left_center() + vec2((size.x - width - 16.0) / 2.0, -8.0),
        colour,
    );
    if let Some(words) = words {
        painter.galley(area.left_center() + vec2(27.0, -words.size().y / 2.0), words, colour);
    }
    response
}

/// A row of choices, of which one is lit. Gives the one that has just been clicked.
pub fn one_of<T: Copy + PartialEq>(ui: &mut Ui, current: T, choices: &[(&str, T)]) -> Option<T> {
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let is_clicked = |(label, value): &&(&str, T)| {
            ui.add(Button::new(*label).selected(*value == current)).clicked()
        };
        choices.iter().filter(is_clicked).fold(None, |_, &(_, value)| Some(value))
    };
    match theme::is_narrow(ui.ctx()) {
        true => ui.horizontal_wrapped(buttons).inner,
        false => ui.horizontal(buttons).inner,
    }
}

/// A picture as a texture, which lasts for as long as it is asked for in every frame.
pub fn texture(ui: &Ui, key: impl Hash + Debug, picture: &RgbImage) -> TextureId {
    type Textures = FramePublisher<Id, TextureHandle>;
    let key = Id::unique(key);
    let known = ui.memory_mut(|memory| memory.caches.cache::<Textures>().get(&key).cloned());
    let texture = known.unwrap_or_else(|| {
        let size = [picture.width() as usize, picture.height() as usize];
        ui.ctx().load_texture(
            "picture",
            ColorImage::from_rgb(size, picture),
            TextureOptions::LINEAR,
        )
    });
    let id = texture.id();
    ui.memory_mut(|memory| memory.caches.cache::<Textures>().set(key, texture));
    id
}

/// A card that can be clicked, known as `name`.
pub fn card(ui: &mut Ui, name: &str, size: Vec2, contents: impl FnOnce(&mut Ui)) -> Response {
    let shown = ui.scope_builder(UiBuilder::new().id_salt(name).sense(Sense::click()), |ui| {
        let fill = if ui.response().hovered() { theme::RAISED } else { theme::PANEL };
        Frame::new().fill(fill).corner_radius(6).inner_margin(CARD_MARGIN).show(ui, |ui| {
            ui.vertical(|ui| {
                ui.set_width(size.x);
                ui.set_height(size.y);
                contents(ui);
            })
        });
    });
    shown.response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    shown.response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

/// Faint text of at most so many `rows`.
pub fn excerpt(ui: &mut Ui, text: &str, rows: usize) {
    let font = FontId::proportional(11.5);
    let mut words =
        egui::text::LayoutJob::simple(text.into(), font, theme::FAINT, ui.available_width());
    words.wrap.max_rows = rows;
    ui.add(egui::Label::new(words).show_tooltip_when_elided(false));
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    ui.label(RichText::new(text.to_uppercase()).small().weak());
}

pub fn figure(number: impl Into<u128>) -> RichText {
    RichText::new(words::short(number.into())).monospace()
}

/// A field that shows `current` until it is typed in. Gives the text when Enter is pressed, or
/// when the focus leaves after a change. Escape discards the change.
pub fn entry(
    ui: &mut Ui,
    name: &str,
    current: &str,
    hint: &str,
    width: f32,
) -> (Response, Option<String>) {
    let id = Id::unique(name);
    let draft: Option<String> = ui.data_mut(|data| data.remove_temp(id));
    let was_typed_in = draft.is_some();
    let mut text = draft.unwrap_or_else(|| current.to_owned());
    let field = TextEdit::singleline(&mut text)
        .id(id)
        .hint_text(hint)
        .desired_width(width)
        .align(egui::Align2::LEFT_CENTER);
    let mut output = field.show(ui);
    let response = output.response.response;
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, name));
    if response.gained_focus() {
        output
            .state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
        output.state.store(ui.ctx(), id);
    }
    // The field keeps its focus, and so its draft, while the user is in another window.
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, text));
        return (response, None);
    }
    let is_pressed = |key: Key| ui.input(|input| input.key_pressed(key));
    let is_wanted = is_pressed(Key::Enter) || (text != current && !is_pressed(Key::Escape));
    let is_entered = was_typed_in && response.lost_focus() && is_wanted;
    (response, is_entered.then_some(text))
}

/// Gives the value that has just been chosen.
pub fn choice<'a, T>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    width: f32,
    choices: impl IntoIterator<Item = (&'a str, T)>,
) -> Option<T> {
    let list = |ui: &mut Ui| {
        let clicked = choices
            .into_iter()
            .filter(|(label, _)| ui.selectable_label(*label == current, *label).clicked());
        clicked.fold(None, |_, (_, value)| Some(value))
    };
    let shown = ComboBox::from_id_salt(name).selected_text(current).width(width).show_ui(ui, list);
    shown.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, name));
    shown.inner.flatten()
}

/// On a narrow screen, one above another.
pub fn side_by_side(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    match theme::is_narrow(ui.ctx()) {
        true => ui.vertical(contents),
        false => ui.horizontal(contents),
    };
}

/// A row of a form, in which a rule is typed or chosen by its name.
pub fn rule_field(ui: &mut Ui, text: &mut String) {
    let label = ui.label("Rule");
    ui.horizontal(|ui| {
        ui.add(TextEdit::singleline(text).desired_width(140.0)).labelled_by(label.id);
        let names = NAMED_RULES.iter().map(|named| (named.name, named.name));
        choice(ui, "Named rule", "Choose", 80.0, names)
            .into_iter()
            .for_each(|name| *text = name.into());
    });
    ui.end_row();
}
