//! The link to a board, and the HTML that puts it in another page.

use egui::{Button, Ui};

use crate::viewer::panels::widgets::{dialog_width, heading, primary_button, text_field};
use crate::viewer::state::Workspace;
use crate::words;

/// How many characters are shown. All are copied.
const SHOWN: usize = 300;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, link: &str) {
    let page = workspace.address.clone().unwrap_or_default();
    let address = format!("{page}#{link}");
    let source = format!("{page}#embed&{link}").replace('&', "&amp;").replace('"', "&quot;");
    let frame = format!(
        r#"<iframe src="{source}" width="640" height="400" title="Life+" style="border: 0; max-width: 100%"></iframe>"#
    );
    ui.set_width(dialog_width(ui, 460.0));
    ui.label("The link holds the board, its rule and sides, its look and your view. Nothing is uploaded.");
    let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
    for (is_first, name, text) in [(true, "link", address), (false, "HTML", frame)] {
        let length = words::counted(text.len() as u64, "character");
        heading(
            ui,
            &if is_first { format!("Link, {length}") } else { "For an article or a forum".into() },
        );
        let start: String = text.chars().take(SHOWN).collect();
        let shown = if start.len() < text.len() { start + "…" } else { start };
        ui.add(text_field(ui, &mut shown.as_str()).desired_width(f32::INFINITY));
        let label = format!("Copy the {name}");
        let button = if is_first { primary_button(&label) } else { Button::new(label) };
        if ui.add(button).clicked() || (is_first && is_entered) {
            workspace.copied = Some(text);
            workspace.dialog = None;
            workspace.say(Ok(format!("Copied the {name}")));
        }
    }
}
