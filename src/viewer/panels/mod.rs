//! The window's panels. They show the viewer's state, and turn input into its actions.

mod aids;
mod bars;
mod board;
#[cfg(test)]
mod building_tests;
mod chessboard;
mod compact;
mod dialogs;
pub mod fingers;
mod game;
mod gestures;
mod icons;
mod keys;
mod labels;
mod message;
mod overlay;
mod pens;
mod pointer;
mod scheme;
mod sidebar;
mod tabs;
#[cfg(test)]
mod tests;
pub mod theme;
mod toolbar;
mod tour;
mod volume;
mod widgets;

use egui::{Panel, Ui};
use glam::UVec2;

pub use self::overlay::Pane;
use super::state::{Scene, Viewer};
use crate::host::Instant;
use crate::render::VolumeShot;

/// What lies under the panels.
#[derive(Clone, Debug, Default)]
pub struct Backdrop {
    pub panes: Vec<Pane>,
    /// The panes of the tab that is beside the current one.
    pub beside: Vec<Pane>,
    /// The views of a volume, each with the pixel of its top-left corner.
    pub shots: Vec<(UVec2, VolumeShot)>,
}

/// Lays out one frame and acts on its input.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) -> Backdrop {
    let (began, had_dialog) = (Instant::now(), viewer.workspace.dialog.is_some());
    gestures::begin_frame(ui, had_dialog);
    keys::read(ui, viewer);
    theme::fit(ui, &viewer.workspace);
    match viewer.scene {
        Scene::Game(_) => {
            tabs::show(ui, viewer);
            side_panel(ui, 0.5, |ui| game::show(ui, viewer));
        }
        _ if viewer.workspace.embedding.is_some() => {
            let height = toolbar::row_height(ui);
            Panel::bottom("player").exact_size(height).show(ui, |ui| toolbar::embedded(ui, viewer));
        }
        _ => bars_and_sidebar(ui, viewer),
    }
    let area = ui.available_rect_before_wrap();
    let mut backdrop = Backdrop::default();
    let workspace = &mut viewer.workspace;
    match &mut viewer.scene {
        Scene::Board(_) if viewer.tabs.beside().is_some() => {
            backdrop = tabs::side_by_side(ui, viewer)
        }
        Scene::Board(scene) => backdrop.panes = board::show(ui, scene, workspace, None),
        Scene::Volume(scene) => backdrop.shots = volume::show(ui, scene, workspace),
        Scene::Game(scene) => chessboard::show(ui, scene, workspace),
    }
    compact::over_board(ui, viewer, area);
    if viewer.workspace.dialog.is_some() && !had_dialog {
        message::drop_older_notice(&mut viewer.workspace, began);
    }
    message::show(ui, viewer, area);
    dialogs::show(ui, viewer);
    viewer.workspace.copied.take().into_iter().for_each(|text| ui.ctx().copy_text(text));
    viewer.scene.request_work(&mut viewer.workspace);
    backdrop
}

fn bars_and_sidebar(ui: &mut Ui, viewer: &mut Viewer) {
    let is_compact = theme::is_compact(ui.ctx());
    viewer.workspace.is_compact = is_compact;
    // Bars of a fixed size keep the board from moving when their contents change.
    if is_compact {
        compact::strips(ui, viewer);
    } else {
        Panel::top("menus")
            .exact_size(ui.spacing().interact_size.y + 10.0)
            .show_separator_line(false)
            .show(ui, |ui| bars::menus(ui, viewer));
        let height = (toolbar::row_height(ui) - 3.0) * toolbar::rows(ui) + 3.0;
        Panel::top("toolbar").exact_size(height).show(ui, |ui| toolbar::show(ui, viewer));
    }
    Panel::bottom("status").exact_size(26.0).show(ui, |ui| bars::status(ui, viewer));
    if viewer.workspace.display.sidebar {
        side_panel(ui, 0.52, |ui| sidebar::show(ui, viewer));
    }
    tabs::show(ui, viewer);
    if !(is_compact && viewer.workspace.display.sidebar) {
        tour::show(ui, viewer);
    }
}

/// On a narrow, upright screen the panel is below the board, and takes a `share` of the height that is left.
fn side_panel(ui: &mut Ui, share: f32, contents: impl FnOnce(&mut Ui)) {
    let panel = match theme::is_narrow(ui.ctx()) && theme::is_upright(ui.ctx()) {
        true => Panel::bottom("sheet").exact_size((share * ui.available_height()).round().max(0.0)),
        false => Panel::right("sidebar")
            .exact_size(sidebar::WIDTH + if theme::is_compact(ui.ctx()) { 28.0 } else { 0.0 }),
    };
    panel.resizable(false).show(ui, contents);
}
