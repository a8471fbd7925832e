//! The window's panels. They show the viewer's state, and turn input into its actions.

mod bars;
mod board;
mod chessboard;
mod contest;
mod dialogs;
mod gallery;
mod keys;
mod marks;
mod sidebar;
#[cfg(test)]
mod tests;
pub mod theme;
mod volume;
mod widgets;

use egui::{Panel, Ui};
use glam::UVec2;

use super::messages::Layer;
use super::state::{Screen, Viewer};
use crate::render::Scene;

/// A part of the window for the render pass to draw.
#[derive(Clone, Copy, Debug)]
pub struct Pane {
    pub corner: UVec2,
    pub layer: Layer,
    pub scene: Scene,
}

/// Lays out one frame and acts on its input. Gives the panes that lie under the panels.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) -> Vec<Pane> {
    keys::read(ui, viewer);
    let (area, panes) = match viewer.screen {
        Screen::Board => simulator(ui, viewer),
        Screen::Game => {
            side_panel(ui, |ui| contest::show(ui, viewer));
            let area = ui.available_rect_before_wrap();
            chessboard::show(ui, viewer);
            (area, Vec::new())
        }
    };
    dialogs::message(ui, viewer, area);
    dialogs::show(ui, viewer);
    viewer.copied.take().into_iter().for_each(|text| ui.ctx().copy_text(text));
    viewer.request_frames();
    panes
}

/// Gives the area that is left for the board, and its panes.
fn simulator(ui: &mut Ui, viewer: &mut Viewer) -> (egui::Rect, Vec<Pane>) {
    // Bars of a fixed size keep the board from moving when their contents change.
    Panel::top("menus")
        .exact_size(28.0)
        .show_separator_line(false)
        .show(ui, |ui| bars::menus(ui, viewer));
    Panel::top("tools").exact_size(38.0).show(ui, |ui| bars::tools(ui, viewer));
    Panel::bottom("status").exact_size(26.0).show(ui, |ui| bars::status(ui, viewer));
    if viewer.display.sidebar && ui.available_width() > 2.0 * sidebar::WIDTH {
        side_panel(ui, |ui| sidebar::show(ui, viewer));
    }
    let area = ui.available_rect_before_wrap();
    if viewer.volume.is_some() {
        volume::show(ui, viewer);
        return (area, Vec::new());
    }
    (area, board::show(ui, viewer))
}

fn side_panel(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Panel::right("sidebar").exact_size(sidebar::WIDTH).resizable(false).show(ui, contents);
}
