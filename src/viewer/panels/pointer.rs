//! What the gestures do on a flat board.

use egui::{Pos2, Ui};
use glam::{DVec2, UVec2};

use super::fingers;
use super::gestures::{self, Gesture};
use super::overlay::Pane;
use crate::format::Label;
use crate::model::Point;
use crate::viewer::state::{BoardScene, Dialog, Tool, Workspace};

/// In points: how near to the pattern in hand a finger takes hold of it.
const REACH: f64 = 32.0;

/// What a button or a finger that went down on the board is doing. Each pane is known by its corner.
#[derive(Clone, Copy)]
enum Hold {
    Panning(UVec2),
    Editing(UVec2),
    /// A finger is moving the pattern in hand, which is held so far from the finger's cell.
    Carrying(UVec2, Point),
    Minimap,
}

pub fn pixels(at: Pos2, scale: f64) -> DVec2 {
    DVec2::new(at.x.into(), at.y.into()) * scale
}

pub fn pane_at(corners: &[UVec2], size: UVec2, at: DVec2) -> Option<UVec2> {
    corners.iter().copied().find(|&corner| {
        at.cmpge(corner.as_dvec2()).all() && at.cmplt((corner + size).as_dvec2()).all()
    })
}

/// A press on one of the `handles` of labels is not the board's.
pub fn read(
    ui: &Ui,
    scene: &mut BoardScene,
    workspace: &mut Workspace,
    corners: &[UVec2],
    minimap: Option<Pane>,
    area: egui::Rect,
    handles: &[egui::Rect],
) {
    let id = ui.scope_id().with("hold");
    let scale = f64::from(ui.pixels_per_point());
    let size = scene.camera.view.size();
    let pane_under = |at: Pos2| pane_at(corners, size, pixels(at, scale));
    // A mouse puts the pattern in hand down, but a finger only moves it.
    let is_finger = fingers::are_in_use(ui.ctx());
    let mut hold: Option<Hold> = ui.data(|data| data.get_temp(id)).flatten();
    for gesture in gestures::read(ui, "board", area) {
        let view = scene.camera.view;
        let cell = |corner: UVec2, at: Pos2| view.cell_at(pixels(at, scale) - corner.as_dvec2());
        let on_minimap = |at: Pos2| {
            minimap.map(|map| map.shot.view.cell_at(pixels(at, scale) - map.corner.as_dvec2()))
        };
        let carried = scene.held_region().filter(|_| is_finger);
        match (gesture, hold) {
            (Gesture::Press { at, .. }, _) if handles.iter().any(|handle| handle.contains(at)) => {
                hold = None
            }
            (Gesture::Press { at, .. }, _)
                if minimap.is_some_and(|map| {
                    pane_at(&[map.corner], map.shot.view.size(), pixels(at, scale)).is_some()
                }) =>
            {
                hold = Some(Hold::Minimap);
                on_minimap(at).into_iter().for_each(|cell| scene.camera.centre_on(cell));
            }
            (Gesture::Press { at, is_main, with_shift }, _) => {
                let reach = (REACH * scale * view.cells_per_pixel()).ceil().min(1e15) as i64;
                hold = Some(match (pane_under(at), carried) {
                    (Some(corner), Some(region))
                        if region.grown(reach).contains(cell(corner, at)) =>
                    {
                        Hold::Carrying(corner, scene.held_at() - cell(corner, at))
                    }
                    (Some(corner), None) if is_main && !scene.editor.pans(workspace.pen) => {
                        let kept = scene.editor.floating.clone().filter(|_| with_shift);
                        scene.press(cell(corner, at), workspace);
                        scene.editor.floating = kept.or(scene.editor.floating.take());
                        Hold::Editing(corner)
                    }
                    (corner, _) => Hold::Panning(corner.unwrap_or(corners[0])),
                });
            }
            (Gesture::Drag { from, to }, Some(Hold::Panning(_))) => {
                scene.camera.drag(pixels(to, scale) - pixels(from, scale))
            }
            (Gesture::Drag { to, .. }, Some(Hold::Editing(corner))) => scene.drag(cell(corner, to)),
            (Gesture::Drag { to, .. }, Some(Hold::Carrying(corner, away))) => {
                scene.hold_at = Some(cell(corner, to) + away)
            }
            (Gesture::Drag { to, .. }, Some(Hold::Minimap)) => {
                on_minimap(to).into_iter().for_each(|cell| scene.camera.centre_on(cell))
            }
            (Gesture::Release { click: Some(at) }, Some(Hold::Panning(corner)))
                if carried.is_some() =>
            {
                scene.hold_at = Some(cell(corner, at))
            }
            (Gesture::Release { click: Some(at) }, Some(Hold::Panning(corner)))
                if workspace.pen.tool == Tool::Label =>
            {
                workspace.dialog = Some(Dialog::Label(
                    Label { cell: cell(corner, at), text: String::new() },
                    None,
                ));
            }
            (Gesture::Release { .. }, Some(Hold::Editing(_))) => scene.release(),
            (Gesture::Abandon, _) => scene.editor.abandon(),
            (Gesture::Zoom { factor, about, pinched }, _) => {
                let within =
                    pane_under(about).map(|corner| pixels(about, scale) - corner.as_dvec2());
                match pinched.map(|moved| pixels(moved.to_pos2(), scale)) {
                    Some(moved) => scene.camera.pinch(
                        factor.into(),
                        within.unwrap_or(size.as_dvec2() / 2.0),
                        moved,
                    ),
                    None => scene.camera.zoom(factor.into(), within),
                }
            }
            (Gesture::Drag { .. } | Gesture::Release { .. }, _) => {}
        }
    }
    ui.data_mut(|data| data.insert_temp(id, hold));
}
