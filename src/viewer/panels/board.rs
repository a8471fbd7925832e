//! Lays out the panes of a flat board in the space that the bars leave.

use egui::{CursorIcon, Pos2, Role, Sense, Ui};
use glam::{DVec2, UVec2};

use super::overlay::{Overlay, Pane};
use super::pointer::{self, pane_at, pixels};
use super::widgets::set_name;
use super::{fingers, labels, theme};
use crate::model::{Colour, ColourLaw, Look, Shading};
use crate::render::{BoardShot, DECOMPOSITION, Style};
use crate::viewer::flat::CoverageOf;
use crate::viewer::state::{BoardScene, Pen, Readout, Tool, Workspace};
use crate::words;

/// In points.
const GAP: f64 = 3.0;
const MINIMAP: DVec2 = DVec2::new(168.0, 126.0);
const MINIMAP_MARGIN: f64 = 10.0;
const NARROWEST_MINIMAP: f64 = 56.0;

/// The most of a pane's width, and of its height, that the minimap takes.
const MINIMAP_SHARE: f64 = 0.3;

/// The `caption` is for a pane that has none of its own.
pub fn show(
    ui: &mut Ui,
    scene: &mut BoardScene,
    workspace: &mut Workspace,
    caption: Option<String>,
) -> Vec<Pane> {
    let area = ui.available_rect_before_wrap();
    let scale = f64::from(ui.pixels_per_point());
    let (corner, room) = pixel_area(ui);

    let parts = parts(scene, workspace);
    let (corners, size) = split_into_panes(corner, room, parts.len() as u32, (GAP * scale) as u32);
    scene.camera.reframe(size, workspace.display.look.margin_within(size.min_element()));
    let shrink = (MINIMAP_SHARE * size.as_dvec2() / (MINIMAP * scale)).min_element().min(1.0);
    let map_size = (MINIMAP * scale * shrink).as_uvec2();
    let margin = (MINIMAP_MARGIN * scale) as u32;
    scene.minimap_room = (shrink * MINIMAP.x >= NARROWEST_MINIMAP).then_some(map_size);
    let Look { palette, white, .. } = scene.look(workspace.display);
    let plain = Look { palette, white, ..Look::default() };
    let minimap = scene.shown_minimap(workspace.display).map(|view| Pane {
        corner: corner + room - map_size - margin,
        layer: CoverageOf::Minimap,
        shot: BoardShot {
            view,
            style: Style::Colour,
            look: plain,
            ..scene.shot(workspace.display)
        },
    });

    let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
    set_name(&response, Role::Image, &summary(&scene.playing.readout));
    let first = Pane { corner, layer: CoverageOf::Board, shot: scene.shot(workspace.display) };
    let handles = labels::edit(ui, &Overlay::new(ui, first), scene, workspace);
    pointer::read(ui, scene, workspace, &corners, minimap, area, &handles);
    if workspace.reduces_motion {
        scene.camera.settle();
    }
    let seconds = ui.input(|input| input.stable_dt).into();
    let counted = scene.frames.counted.map(|(_, cells)| cells);
    if workspace.dialog.is_none() && scene.camera.animate(seconds, counted) {
        ui.ctx().request_repaint();
    }
    let place =
        response.hover_pos().or(response.interact_pointer_pos()).map(|at| pixels(at, scale));
    scene.pointer = place.and_then(|at| {
        Some(scene.camera.view.cell_at(at - pane_at(&corners, size, at)?.as_dvec2()))
    });
    scene.hold_at = match fingers::are_in_use(ui.ctx()) {
        true => scene.hold_at.filter(|_| scene.editor.floating.is_some()),
        false => scene.pointer.or(scene.hold_at),
    };
    if response.hovered() {
        ui.ctx().set_cursor_icon(cursor(scene, workspace.pen, response.dragged()));
    }

    let mut shot = scene.shot(workspace.display);
    if scene.playing.readout.status.verdict.is_some() {
        // Only one engine's past is kept for trails and shading, and the two panes must look alike.
        shot.look = Look { trails: 0, shading: Shading::Planes, ..shot.look };
    }
    dividers(ui, &corners, size, area);
    let mut panes = Vec::new();
    for (corner, (layer, planes, label)) in corners.into_iter().zip(parts) {
        let pane = Pane { corner, layer, shot: BoardShot { planes, ..shot } };
        let overlay = Overlay::new(ui, pane);
        overlay.over_board(scene, workspace, label.or(caption.clone()));
        labels::draw(&overlay, scene, workspace);
        panes.push(pane);
    }
    if let Some(pane) = minimap {
        Overlay::new(ui, pane).over_minimap(shot.view);
    }
    panes.into_iter().chain(minimap).collect()
}

/// What a screen reader says of a board.
pub fn summary(Readout { title, status, .. }: &Readout) -> String {
    let state = if status.running { "running" } else { "paused" };
    let cells = words::counted(status.census.population.any, "live cell");
    format!(
        "Board: {title}, {state} at generation {}, with {cells}",
        words::grouped(status.generation)
    )
}

/// The corner and the size of the space that is left, within the window.
pub fn pixel_area(ui: &Ui) -> (UVec2, UVec2) {
    let area = ui.available_rect_before_wrap();
    let scale = f64::from(ui.pixels_per_point());
    let window = pixels(ui.ctx().viewport_rect().max, scale).round().as_uvec2();
    let [corner, end] =
        [area.min, area.max].map(|at| pixels(at, scale).round().as_uvec2().min(window));
    (corner, end.saturating_sub(corner))
}

/// Fills the gaps between the panes.
fn dividers(ui: &Ui, corners: &[UVec2], size: UVec2, area: egui::Rect) {
    let points = |pixel: UVec2| (pixel.as_vec2() / ui.pixels_per_point()).to_array().into();
    let first = egui::Rect::from_min_max(points(corners[0]), points(corners[0] + size));
    let stroke = egui::Stroke::new(GAP as f32, theme::DIVIDER);
    for corner in corners.iter().map(|&corner| points(corner)) {
        let Pos2 { x, y } = corner - egui::Vec2::splat(stroke.width / 2.0);
        if corner.x > first.left() {
            ui.painter().vline(x, area.y_range(), stroke);
        }
        if corner.y > first.top() {
            ui.painter().hline(area.x_range(), y, stroke);
        }
    }
}

/// What each pane shows, and what it is called.
fn parts(scene: &BoardScene, workspace: &Workspace) -> Vec<(CoverageOf, Colour, Option<String>)> {
    let planes = workspace.display.planes;
    match scene.playing.readout.status.verdict {
        Some(verdict) => {
            let name = |side: usize| {
                let (engine, rate) = (verdict.engines[side], verdict.rates[side]);
                let mut lines = vec![verdict.race.map_or(engine.to_string(), |generations| {
                    format!("{engine}: generation {}", words::grouped(generations[side]))
                })];
                let pace = format!("{} generations a second while stepping", words::rate(rate));
                let speedup = verdict.speedup.map(|first| [first, 1.0 / first][side]);
                lines.push(match speedup.filter(|&ratio| ratio >= 1.0).map(words::rate) {
                    _ if !verdict.is_steady && verdict.race.is_some() => {
                        "measuring the speed…".into()
                    }
                    _ if !verdict.is_steady => "too little work to time; try Run > Race".into(),
                    Some(ratio) if verdict.race.is_some() => {
                        format!("{pace}\n{ratio}× as fast, up to the last verified generation")
                    }
                    Some(ratio) => format!("{pace}\n{ratio}× as fast"),
                    None => pace,
                });
                Some(lines.join("\n"))
            };
            let differences = (CoverageOf::Differences, Colour::WHITE, Some("difference".into()));
            let both =
                [(CoverageOf::Board, planes, name(0)), (CoverageOf::Partner, planes, name(1))];
            both.into_iter().chain((verdict.differing > 0).then_some(differences)).collect()
        }
        None if workspace.display.decomposed && scene.playing.world.layout().has_colours() => {
            let whole = match scene.playing.world.law {
                ColourLaw::Superposition => "superposition",
                ColourLaw::Majority => "all colours, under the majority law",
            };
            let part = |shown: Colour| match shown {
                Colour::WHITE => (CoverageOf::Board, planes, Some(whole.into())),
                _ => (CoverageOf::Board, shown, Some(shown.to_string())),
            };
            DECOMPOSITION.map(part).into()
        }
        None => vec![(CoverageOf::Board, planes, None)],
    }
}

/// The corners and the size of `count` equal panes: in a row, a column or a square, as suits the room.
pub fn split_into_panes(corner: UVec2, room: UVec2, count: u32, gap: u32) -> (Vec<UVec2>, UVec2) {
    let grid = match count {
        4 if room.x < 2 * room.y => UVec2::splat(2),
        _ if room.x < room.y => UVec2::new(1, count),
        _ => UVec2::new(count, 1),
    };
    let gap = if room.min_element() > 8 * gap { gap } else { 0 };
    let size = (room - (grid - 1) * gap) / grid;
    let corner_of = |index| corner + UVec2::new(index % grid.x, index / grid.x) * (size + gap);
    ((0..count).map(corner_of).collect(), size)
}

fn cursor(scene: &BoardScene, pen: Pen, is_dragged: bool) -> CursorIcon {
    let on_selection = scene
        .pointer
        .zip(scene.editor.shown_selection())
        .is_some_and(|(cell, region)| region.contains(cell));
    match pen.tool {
        _ if scene.editor.floating.is_some() => CursorIcon::Copy,
        Tool::Pan if is_dragged => CursorIcon::Grabbing,
        Tool::Pan => CursorIcon::Grab,
        Tool::Label => CursorIcon::Text,
        Tool::Select if on_selection => CursorIcon::Move,
        _ => CursorIcon::Crosshair,
    }
}
