//! Notices and errors, over the top of the board.

use std::time::Duration;

use egui::{Align2, Area, Frame, Id, RichText, Ui, vec2};

use super::theme;
use crate::host::Instant;
use crate::viewer::state::{Toast, Viewer, Workspace};
use crate::viewer::wording::worded;

/// An error stays until it is dismissed.
const NOTICE_LASTS: Duration = Duration::from_secs(6);

/// Drops a notice from before `now`, so that it does not lie over a dialog that the user has just opened.
pub fn drop_older_notice(workspace: &mut Workspace, now: Instant) {
    workspace.message.take_if(|message| message.text.is_ok() && message.since < now);
}

/// The last notice or error, or why the board has stopped, at the top of the board's `area`.
pub fn show(ui: &Ui, viewer: &mut Viewer, area: egui::Rect) {
    let workspace = &mut viewer.workspace;
    workspace
        .message
        .take_if(|message| message.text.is_ok() && message.since.elapsed() > NOTICE_LASTS);
    let fault = viewer.scene.readout().and_then(|readout| readout.status.fault.as_ref());
    let (text, colour) = match (&workspace.message, fault) {
        (Some(Toast { text: Ok(notice), since, .. }), _) => {
            ui.ctx().request_repaint_after(NOTICE_LASTS.saturating_sub(since.elapsed()));
            (RichText::new(notice), theme::TEXT)
        }
        // An error may show a line of a file, with a mark under a place in it.
        (Some(Toast { text: Err(error), .. }), _) => {
            (RichText::new(worded(&error.message)).monospace(), theme::BAD)
        }
        (None, Some(fault)) => {
            (RichText::new(format!("Stopped: {}", worded(&fault.message))), theme::BAD)
        }
        (None, None) => return,
    };
    let has_button =
        workspace.message.as_ref().is_some_and(|said| said.offers_typing || said.text.is_err());
    Area::new(Id::unique("message"))
        .interactable(has_button)
        .order(egui::Order::Tooltip)
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(
            area.center_top() + vec2(0.0, if theme::is_compact(ui.ctx()) { 62.0 } else { 10.0 }),
        )
        .show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
                ui.set_max_width((area.width() - 60.0).clamp(1.0, 720.0));
                ui.label(text.color(colour));
                let Some(message) = &viewer.workspace.message else { return };
                if message.offers_typing && ui.button("No file dialog? Type a file name…").clicked()
                {
                    viewer.type_name_instead();
                } else if message.text.is_err() && ui.button("Dismiss").clicked() {
                    viewer.workspace.message = None;
                }
            });
        });
}
