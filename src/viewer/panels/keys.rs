//! Keys, the clipboard and dropped files.

use egui::{Event, FocusDirection, Key, Ui};

use crate::host::IS_PAGE;
use crate::viewer::state::{Action, Dialog, Viewer};

pub fn read(ui: &Ui, viewer: &mut Viewer) {
    if let Some(path) =
        ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
    {
        viewer.open(path);
    }
    if ui.ctx().text_edit_focused() {
        return;
    }
    if viewer.workspace.dialog.is_none() {
        // Tab and the arrows have their own actions, and a focused button would act on Enter a second time.
        ui.memory_mut(|memory| {
            memory.move_focus(FocusDirection::None);
            memory.focused().into_iter().for_each(|id| memory.surrender_focus(id));
        });
    }
    let events = ui.input(|input| input.events.clone());
    for event in (0..events.len()).map(|nth| in_latin(&events, nth)) {
        match (&viewer.workspace.dialog, action(&event), event) {
            (Some(Dialog::Help), Some(Action::Help), _)
            | (Some(Dialog::Gallery), Some(Action::Gallery), _) => viewer.close_dialog(),
            (Some(_), ..) => {}
            (None, _, Event::Paste(text)) if viewer.workspace.offers(Action::Paste) => {
                viewer.take_text(text)
            }
            (None, Some(Action::Scroll(x, y)), Event::Key { modifiers, .. })
                if !modifiers.shift && viewer.can(Action::Nudge(x, y)) =>
            {
                viewer.act(Action::Nudge(x, y))
            }
            (None, Some(Action::RunOrPause), _) if viewer.can(Action::PutDown) => {
                viewer.act(Action::PutDown)
            }
            (None, Some(action), _) => viewer.act(action),
            (None, None, _) => {}
        }
    }
}

/// The `nth` event. If it types a letter of another alphabet than the Latin, it is changed to type what its key does on
/// an American keyboard.
fn in_latin(events: &[Event], nth: usize) -> Event {
    const FIRST_NOT_LATIN: char = '\u{370}';
    let is_foreign = |text: &str| text.chars().all(|c| c >= FIRST_NOT_LATIN && c.is_alphabetic());
    let typed = |event: &Event| match *event {
        Event::Key { physical_key: Some(key), pressed: true, modifiers, .. } => {
            Some(match (key, modifiers.shift) {
                (Key::Comma, true) => "<",
                (Key::Period, true) => ">",
                (Key::OpenBracket, true) => "{",
                (Key::CloseBracket, true) => "}",
                (Key::Quote, _) => "'",
                _ => key.symbol_or_name(),
            })
        }
        _ => None,
    };
    // A browser sends the text before its key, and a desktop sends it after.
    let key = events.get(if IS_PAGE { nth + 1 } else { nth.wrapping_sub(1) }).and_then(typed);
    match (&events[nth], key) {
        (Event::Text(text), Some(key)) if is_foreign(text) => Event::Text(key.into()),
        (event, _) => event.clone(),
    }
}

/// Printable keys go by what they type, so that they are right on every layout.
fn action(event: &Event) -> Option<Action> {
    match event {
        Event::Copy => Some(Action::Copy),
        Event::Cut => Some(Action::Cut),
        Event::Text(text) => Action::of_key(&text.to_uppercase()),
        // A browser sends these keys as well as the clipboard's events, and each must act only once.
        Event::Key { key: Key::C | Key::V | Key::X, modifiers, .. } if modifiers.command => None,
        &Event::Key { key, pressed: true, repeat, modifiers, .. } => {
            let name = match (modifiers.command, modifiers.shift) {
                (true, true) => format!("Ctrl+Shift+{}", key.name()),
                (true, false) => format!("Ctrl+{}", key.name()),
                _ if key.name().len() > 1 || key == Key::Space => key.name().into(),
                _ => return None,
            };
            Action::of_key(&name).filter(|action| !repeat || action.repeats())
        }
        _ => None,
    }
}
