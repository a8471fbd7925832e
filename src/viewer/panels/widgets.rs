//! Small pieces that several panels use.

use egui::{Button, ComboBox, Id, Key, Response, RichText, TextEdit, Ui};

use crate::viewer::state::{Action, Viewer};
use crate::words;

/// What the action does, and its key.
pub fn with_tip(response: Response, action: Action) -> Response {
    let Some(binding) = action.binding() else { return response };
    let tip = format!("{}  ({})", binding.tip, binding.keys[0]);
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

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    ui.label(RichText::new(text.to_uppercase()).small().weak());
}

pub fn figure(number: impl Into<u128>) -> RichText {
    RichText::new(words::short(number.into())).monospace()
}

/// A field that shows `current` until it is typed in. Gives the text when Enter is pressed.
pub fn entry(
    ui: &mut Ui,
    name: &str,
    current: &str,
    hint: &str,
    width: f32,
) -> (Response, Option<String>) {
    let id = Id::unique(name);
    let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| current.to_owned());
    let field = TextEdit::singleline(&mut text).id(id).hint_text(hint).desired_width(width);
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
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    (response, is_entered.then_some(text))
}

/// Gives the value that has just been chosen.
pub fn choice<T, const N: usize>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    width: f32,
    choices: [(&str, T); N],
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
