//! Keys, the clipboard and dropped files.

use egui::{Event, FocusDirection, Key, Ui};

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
    for event in ui.input(|input| input.events.clone()) {
        match (&viewer.workspace.dialog, action(&event), event) {
            (Some(Dialog::Help), Some(Action::Help), _)
            | (Some(Dialog::Gallery), Some(Action::Gallery), _) => viewer.close_dialog(),
            (Some(_), ..) => {}
            (None, _, Event::Paste(text)) if viewer.workspace.offers(Action::Paste) => {
                viewer.take_text(text)
            }
            (None, Some(action), _) => viewer.act(action),
            (None, None, _) => {}
        }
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
