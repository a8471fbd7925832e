//! Small pieces that several panels use.

use std::fmt::Debug;
use std::hash::Hash;

use egui::cache::FramePublisher;
use egui::{
    Align, Button, Color32, ColorImage, ComboBox, FontId, Frame, Id, Image, Key, Label, Layout,
    Response, RichText, Role, ScrollArea, Sense, TextEdit, TextureHandle, TextureOptions, Ui,
    UiBuilder, Vec2, Widget, WidgetInfo, vec2,
};
use glam::UVec2;
use image::RgbImage;

use super::icons::{self, Mark};
use super::{fingers, theme};
use crate::model::NAMED_RULES;
use crate::viewer::state::{Action, Viewer};
use crate::words;

pub const CARD_MARGIN: f32 = 7.0;
const SCROLL_BAR: f32 = 8.0;

/// One text for a mouse and a keyboard, and another for fingers.
pub fn by_input<T>(ui: &Ui, for_mouse: T, for_fingers: T) -> T {
    if fingers::are_in_use(ui.ctx()) { for_fingers } else { for_mouse }
}

/// A tip, followed by its key if there is one to press.
pub fn with_key(ui: &Ui, tip: &str, key: &str) -> String {
    if key.is_empty() || fingers::are_in_use(ui.ctx()) {
        tip.into()
    } else {
        format!("{tip}  ({key})")
    }
}

/// Adds the button that `add` makes for an action, with its tooltip, and acts if it is clicked. A button that is not
/// available is dimmed, and says why.
pub fn act_by(
    ui: &mut Ui,
    viewer: &mut Viewer,
    action: Action,
    add: impl FnOnce(&mut Ui) -> Response,
) -> Response {
    let reason = viewer.why_not(action);
    let dimmed = |ui: &mut Ui| {
        ui.multiply_opacity(if reason.is_some() { 0.4 } else { 1.0 });
        add(ui)
    };
    let response = ui.scope(dimmed).inner;
    match reason {
        Some(reason) if response.clicked() => viewer.workspace.refuse(action, reason),
        None if response.clicked() => viewer.act(action),
        _ => {}
    }
    let Some(binding) = action.binding() else { return response };
    let tip = with_key(
        ui,
        &format!("{}: {}", binding.label.trim_end_matches('…'), binding.tip),
        binding.key(),
    );
    if let Some(reason) = reason {
        ui.ctx().accesskit_node_builder(response.id, |node| {
            node.set_description(format!("Not available: {reason}"))
        });
    }
    response.on_hover_text(
        reason.map_or(tip.clone(), |reason| format!("{tip}\nNot available: {reason}")),
    )
}

/// A button with the action's own label, which is lit if the action is a switch that is on.
pub fn action_button(ui: &mut Ui, viewer: &mut Viewer, action: Action) {
    let label = action.binding().map_or("", |binding| binding.label);
    let button = self::button(ui, label).selected(viewer.is_on(action));
    act_by(ui, viewer, action, |ui| ui.add(button));
}

/// A button that is wide enough for a finger, if the layout is for fingers, however short its label is.
pub fn button<'a>(ui: &Ui, label: impl egui::IntoAtoms<'a>) -> Button<'a> {
    Button::new(label)
        .min_size(vec2(if theme::is_compact(ui.ctx()) { theme::TARGET } else { 0.0 }, 0.0))
}

/// A button that is as small as the layout allows.
pub fn small_button(ui: &mut Ui, label: &str) -> Response {
    if theme::is_compact(ui.ctx()) { ui.add(button(ui, label)) } else { ui.small_button(label) }
}

/// A field of one line, as tall as a button.
pub fn text_field<'a>(ui: &Ui, text: &'a mut dyn egui::TextBuffer) -> TextEdit<'a> {
    TextEdit::singleline(text)
        .min_size(vec2(0.0, ui.spacing().interact_size.y))
        .align(egui::Align2::LEFT_CENTER)
}

pub fn icon_side(ui: &Ui) -> f32 {
    if theme::is_narrow(ui.ctx()) { 36.0 } else { 28.0 }
}

/// The widest that a dialog's contents can be, up to what is `wanted`.
pub fn dialog_width(ui: &Ui, wanted: f32) -> f32 {
    wanted.min(ui.ctx().content_rect().width() - 48.0).max(1.0)
}

/// A button with an icon, and with its `name` if `shows_name`. With no `fill`, it is clear until hovered.
pub fn icon_button(
    ui: &mut Ui,
    icon: &[Mark],
    name: &str,
    shows_name: bool,
    fill: Option<Color32>,
) -> Response {
    let side = icon_side(ui);
    let font = FontId::proportional(13.0);
    let text =
        shows_name.then(|| ui.painter().layout_no_wrap(name.into(), font, Color32::PLACEHOLDER));
    // Room for the longer of Run and Pause keeps what follows in place.
    let width = text.as_ref().map_or(0.0, |text| text.size().x.max(36.0) + 6.0);
    let size = vec2(if shows_name { 28.0 + width } else { side }, side);
    let (area, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    let highlight =
        Color32::from_white_alpha(if response.hovered() || response.has_focus() { 24 } else { 0 });
    let fill = fill.unwrap_or(Color32::TRANSPARENT);
    let colour = if fill == theme::ACCENT { theme::PANEL } else { theme::TEXT };
    let painter = ui.painter();
    painter.rect_filled(area, 5.0, fill.blend(highlight));
    let corner = area.left_center() + vec2((size.x - width - 16.0) / 2.0, -8.0);
    icons::paint(painter, icon, corner, colour);
    if let Some(text) = text {
        painter.galley(area.left_center() + vec2(27.0, -text.size().y / 2.0), text, colour);
    }
    response
}

/// A row of buttons, with `current` highlighted. Returns the value that has just been clicked.
pub fn one_of<T: Copy + PartialEq>(ui: &mut Ui, current: T, choices: &[(&str, T)]) -> Option<T> {
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let is_clicked = |(label, value): &&(&str, T)| {
            ui.add(button(ui, *label).selected(*value == current)).clicked()
        };
        choices.iter().filter(is_clicked).fold(None, |_, &(_, value)| Some(value))
    };
    match theme::is_compact(ui.ctx()) {
        true => ui.horizontal_wrapped(buttons).inner,
        false => ui.horizontal(buttons).inner,
    }
}

/// A [`one_of`] that changes `value`.
pub fn pick<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(&str, T)]) {
    *value = one_of(ui, *value, choices).unwrap_or(*value);
}

/// A row of a form, with a [`pick`], or with a list if large buttons would not fit.
pub fn pick_row<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    choices: &[(&str, T)],
) {
    ui.label(name);
    if theme::is_compact(ui.ctx()) {
        let current =
            choices.iter().find(|(_, choice)| choice == value).map_or("", |(label, _)| label);
        *value = choice(ui, name, current, 150.0, choices.iter().copied()).unwrap_or(*value);
    } else {
        pick(ui, value, choices);
    }
    ui.end_row();
}

pub fn labelled(ui: &mut Ui, name: &str, widget: impl Widget) -> Response {
    let label = ui.label(name);
    fingers::note_slider(ui.add(widget)).labelled_by(label.id)
}

pub fn form_row(ui: &mut Ui, name: &str, widget: impl Widget) {
    labelled(ui, name, widget);
    ui.end_row();
}

/// Names a widget that has no label, for screen readers and tests.
pub fn set_name(response: &Response, role: Role, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(role, response.enabled(), name));
}

/// A field that takes the focus when nothing else has it.
pub fn search_field(ui: &mut Ui, search: &mut String) {
    let field = ui.add(text_field(ui, search).hint_text("search").desired_width(170.0));
    set_name(&field, Role::TextInput, "Search");
    // On a phone, focusing the field would bring up a keyboard over the results.
    let has_keyboard = !fingers::are_in_use(ui.ctx());
    if has_keyboard && ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
        field.request_focus();
    }
}

pub fn primary_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(theme::PANEL))
        .fill(theme::ACCENT)
        .min_size(vec2(theme::TARGET, 0.0))
}

/// Grows with its contents up to `height`, even in a popup that was smaller in the last frame.
pub fn tall_scroll_area(height: f32) -> ScrollArea {
    ScrollArea::vertical().min_scrolled_height(height).max_height(height)
}

pub fn from_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// A last row of buttons, laid out from the right. In a form that scrolls, it stays in sight, over the rows above it.
pub fn footer<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    let height = ui.spacing().interact_size.y.max(24.0);
    let (id, row) = ui.allocate_space(vec2(ui.min_rect().width(), height));
    let hidden = (row.bottom() - ui.clip_rect().bottom()).max(0.0);
    let row = row.translate(vec2(0.0, -hidden));
    if hidden > 0.0 {
        let cover = row.expand(ui.spacing().item_spacing.y);
        ui.painter().rect_filled(cover, 0, ui.visuals().window_fill);
        ui.interact(cover, id, Sense::CLICK);
    }
    from_right(&mut ui.new_child(egui::UiBuilder::new().max_rect(row)), buttons)
}

/// Within [`from_right`], puts `text` at the left of the room that remains, cut short to fit.
pub fn fill_left(ui: &mut Ui, text: RichText) {
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
}

/// Shows a picture. Its texture is cached under `key` for as long as it is shown in every frame.
pub fn thumbnail(ui: &mut Ui, key: impl Hash + Debug, picture: &RgbImage, size: Vec2) {
    type Textures = FramePublisher<Id, TextureHandle>;
    let key = Id::unique(key);
    let known = ui.memory_mut(|memory| memory.caches.cache::<Textures>().get(&key).cloned());
    let texture = known.unwrap_or_else(|| {
        let image =
            ColorImage::from_rgb([picture.width() as usize, picture.height() as usize], picture);
        ui.ctx().load_texture("picture", image, TextureOptions::LINEAR)
    });
    ui.add(Image::new((texture.id(), size)).corner_radius(3));
    ui.memory_mut(|memory| memory.caches.cache::<Textures>().set(key, texture));
}

/// Makes a dialog as wide as the most cards that fit, up to `most`. Returns how many that is.
pub fn fit_cards(ui: &mut Ui, picture_width: f32, most: usize) -> usize {
    let pitch = picture_width + 2.0 * CARD_MARGIN + ui.spacing().item_spacing.x;
    let columns = ((room_for_cards(ui) + 1.0) / pitch) as usize;
    let columns = columns.clamp(1, most);
    ui.set_width(columns as f32 * pitch + SCROLL_BAR);
    columns
}

/// The width of a card's picture at which `columns` cards just fill a dialog.
pub fn picture_width(ui: &Ui, columns: usize) -> f32 {
    room_for_cards(ui) / columns as f32 - 2.0 * CARD_MARGIN - ui.spacing().item_spacing.x
}

/// The size of a card's picture, reduced by up to a half if that lets two stand in a row, as on a phone.
pub fn two_to_a_row(ui: &Ui, picture: UVec2) -> Vec2 {
    let size = Vec2::from(picture.as_vec2().to_array());
    size * (picture_width(ui, 2) / size.x).clamp(0.5, 1.0)
}

fn room_for_cards(ui: &Ui) -> f32 {
    dialog_width(ui, f32::INFINITY) - SCROLL_BAR
}

/// A scroll area that takes the rest of a dialog's height, but for `footer` points.
pub fn rest_of_dialog(ui: &Ui, footer: f32) -> ScrollArea {
    let height = ui.ctx().content_rect().height() - 70.0 - ui.min_rect().height() - footer;
    tall_scroll_area(height.max(1.0)).auto_shrink(false)
}

/// A card's title, wrapped over as many lines as it needs. Returns how many that is.
pub fn whole_title(ui: &mut Ui, title: impl Into<egui::WidgetText>) -> usize {
    let title = title.into().into_galley(
        ui,
        Some(egui::TextWrapMode::Wrap),
        ui.available_width(),
        egui::TextStyle::Body,
    );
    let lines = title.rows.len();
    ui.label(title);
    lines
}

pub fn card_title(ui: &mut Ui, title: &str) {
    ui.add(Label::new(RichText::new(title).strong()).truncate().show_tooltip_when_elided(false));
}

/// A card that can be clicked. Screen readers and tests know it as `name`.
pub fn card(ui: &mut Ui, name: &str, size: Vec2, contents: impl FnOnce(&mut Ui)) -> Response {
    let shown = ui.scope_builder(UiBuilder::new().id_salt(name).sense(Sense::click()), |ui| {
        let fill = if ui.response().hovered() { theme::RAISED } else { theme::PANEL };
        Frame::new().fill(fill).corner_radius(6).inner_margin(CARD_MARGIN).show(ui, |ui| {
            ui.vertical(|ui| {
                ui.spacing_mut().interact_size.y = 18.0;
                ui.set_width(size.x);
                ui.set_height(size.y);
                contents(ui);
            })
        });
    });
    set_name(&shown.response, Role::Button, name);
    shown.response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

/// Says what a click on a card does, and what the other kind of click does.
pub fn card_advice(ui: &mut Ui, main: &str, other: &str) {
    let [click, other_click] = by_input(ui, ["Click", "Right-click"], ["Tap", "Touch and hold"]);
    ui.weak(format!("{click} {main}. {other_click} to {other}."));
}

/// Faint text of at most this many `rows`.
pub fn excerpt(ui: &mut Ui, text: &str, rows: usize) {
    let font = FontId::proportional(11.5);
    let mut job =
        egui::text::LayoutJob::simple(text.into(), font, theme::FAINT, ui.available_width());
    job.wrap.max_rows = rows;
    ui.add(Label::new(job).show_tooltip_when_elided(false));
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    ui.label(RichText::new(text.to_uppercase()).small().weak());
}

pub fn number(value: impl Into<u128>) -> RichText {
    RichText::new(words::short(value.into())).monospace()
}

/// A field that shows `current` until it is typed in. Returns the text when Enter is pressed, or when the focus leaves
/// after a change. Escape discards the change.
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
    let field = text_field(ui, &mut text).id(id).hint_text(hint).desired_width(width);
    let mut output = field.show(ui);
    let response = output.response.response;
    set_name(&response, Role::TextInput, name);
    if response.gained_focus() {
        let all = egui::text::CCursorRange::select_all(&output.galley);
        output.state.cursor.set_char_range(Some(all));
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

/// A drop-down list. Returns the value that has just been chosen.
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
        let chosen = clicked.fold(None, |_, (_, value)| Some(value));
        // A click that comes from a screen reader does not close the list by itself.
        chosen.inspect(|_| ui.close())
    };
    let shown = ComboBox::from_id_salt(name).selected_text(current).width(width).show_ui(ui, list);
    set_name(&shown.response, Role::ComboBox, name);
    ui.ctx().accesskit_node_builder(shown.response.id, |node| node.set_value(current));
    shown.inner.flatten()
}

/// A row of a form, in which a size is typed or chosen from `presets`.
pub fn size_field(
    ui: &mut Ui,
    name: &str,
    text: &mut String,
    hint: &str,
    presets: &[(&str, &str)],
) {
    let label = ui.label(name);
    let contents = |ui: &mut Ui| {
        ui.add(text_field(ui, text).hint_text(hint).desired_width(90.0)).labelled_by(label.id);
        let preset = match theme::is_compact(ui.ctx()) {
            true => choice(ui, &format!("{name} preset"), "Choose", 80.0, presets.iter().copied()),
            false => one_of(ui, text.as_str(), presets),
        };
        if let Some(preset) = preset.map(String::from) {
            *text = preset;
        }
    };
    ui.horizontal(contents);
    ui.end_row();
}

/// A row of a form, in which a rule is typed or chosen by its name.
pub fn rule_field(ui: &mut Ui, text: &mut String) {
    let label = ui.label("Rule");
    ui.horizontal(|ui| {
        ui.add(text_field(ui, text).desired_width(if theme::is_narrow(ui.ctx()) {
            90.0
        } else {
            140.0
        }))
        .labelled_by(label.id);
        let names = NAMED_RULES.iter().map(|named| (named.name, named.name));
        choice(ui, "Named rule", "Choose", 80.0, names)
            .into_iter()
            .for_each(|name| *text = name.into());
    });
    ui.end_row();
}
