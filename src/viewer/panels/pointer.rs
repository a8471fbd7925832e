//! The mouse and fingers, on a flat board.

use egui::{Event, Id, MouseWheelUnit, PointerButton, Pos2, Ui};
use glam::{DVec2, UVec2};

use super::overlay::Pane;
use crate::viewer::state::{BoardScene, Workspace};

/// A finger that has moved this many points is drawing, and not starting a pinch.
const STROKE: f64 = 8.0;

/// In seconds. A slow frame may come between the two clicks.
const DOUBLE_CLICK: f64 = 0.8;
const DIALOG_CLICK: &str = "the last click in a dialog";

/// What a button or a finger that went down on the board is doing.
#[derive(Clone, Copy)]
enum Hold {
    Panning(DVec2),
    /// Editing in the pane that has this corner.
    Editing(UVec2),
    /// A finger that will edit from this pane and place, unless a second finger starts a pinch.
    Touching(UVec2, DVec2),
    Pinching,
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

/// Notes a click in a dialog. If that closes the dialog, the second half of a double click does not reach the board.
pub fn note_click_in_dialog(ui: &Ui) {
    let click = ui.input(|input| {
        Some((input.time, input.pointer.interact_pos().filter(|_| input.pointer.any_click())?))
    });
    click.into_iter().for_each(|click| {
        ui.data_mut(|data| _ = data.insert_temp(Id::unique(DIALOG_CLICK), click))
    });
}

pub fn repeats_click_in_dialog(ui: &Ui, at: Pos2) -> bool {
    let click: Option<(f64, Pos2)> = ui.data(|data| data.get_temp(Id::unique(DIALOG_CLICK)));
    click.is_some_and(|(time, place)| {
        ui.input(|input| input.time) - time < DOUBLE_CLICK && place.distance(at) < STROKE as f32
    })
}

/// Events are taken one by one, so that a stroke keeps its shape however slow the frames are. A press on one of the
/// `handles` of labels is not the board's.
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
    let is_covered = workspace.dialog.is_some() || egui::Popup::is_any_open(ui.ctx());
    let is_ours = |at: Pos2| {
        !is_covered
            && area.contains(at)
            && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
    };
    let mut hold: Option<Hold> = ui.data(|data| data.get_temp(id)).flatten();
    let mut pointer = ui.input(|input| input.pointer.latest_pos());
    let is_touched = ui.input(|input| input.any_touches());
    if let Some(pinch) = ui
        .input(|input| input.multi_touch())
        .filter(|pinch| hold.is_some() || is_ours(pinch.start_pos))
    {
        if let Some(Hold::Editing(_)) = hold.replace(Hold::Pinching) {
            scene.release();
        }
        let middle = pixels(pinch.center_pos, scale);
        let corner = pane_at(corners, size, middle).unwrap_or(corners[0]).as_dvec2();
        let moved = pixels(pinch.translation_delta.to_pos2(), scale);
        scene.camera.pinch(pinch.zoom_delta.into(), middle - corner, moved);
    }
    for event in ui.input(|input| input.events.clone()) {
        if let Some(Hold::Touching(corner, from)) = hold
            && match event {
                Event::PointerMoved(pos) => pixels(pos, scale).distance(from) > STROKE * scale,
                Event::PointerButton { pressed, .. } => !pressed,
                _ => false,
            }
        {
            scene.press(scene.camera.view.cell_at(from - corner.as_dvec2()), workspace);
            hold = Some(Hold::Editing(corner));
        }
        match event {
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if hold.is_none()
                    && is_ours(pos)
                    && !repeats_click_in_dialog(ui, pos)
                    && !handles.iter().any(|handle| handle.contains(pos)) =>
            {
                let at = pixels(pos, scale);
                let on_minimap = minimap
                    .is_some_and(|map| pane_at(&[map.corner], map.shot.view.size(), at).is_some());
                hold = match pane_at(corners, size, at) {
                    _ if on_minimap => Some(Hold::Minimap),
                    Some(corner) if is_touched && !scene.editor.pans(workspace.pen) => {
                        Some(Hold::Touching(corner, at))
                    }
                    Some(corner)
                        if button == PointerButton::Primary
                            && !scene.editor.pans(workspace.pen) =>
                    {
                        let kept = scene.editor.floating.clone().filter(|_| modifiers.shift);
                        scene.press(scene.camera.view.cell_at(at - corner.as_dvec2()), workspace);
                        scene.editor.floating = kept.or(scene.editor.floating.take());
                        Some(Hold::Editing(corner))
                    }
                    _ => Some(Hold::Panning(at)),
                };
                move_to(scene, &mut hold, minimap, at);
            }
            Event::PointerMoved(pos) => {
                pointer = Some(pos);
                move_to(scene, &mut hold, minimap, pixels(pos, scale));
            }
            Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false) => {
                hold = None;
                scene.release();
            }
            _ => {
                let at = pointer.filter(|&at| is_ours(at)).map(|at| pixels(at, scale));
                if let Some((factor, at)) = magnification(&event).zip(at) {
                    scene.camera.zoom(
                        factor,
                        pane_at(corners, size, at).map(|corner| at - corner.as_dvec2()),
                    );
                }
            }
        }
    }
    // A touch that the system has taken over ends with no release.
    hold.take_if(|hold| !is_touched && matches!(hold, Hold::Touching(..) | Hold::Pinching));
    ui.data_mut(|data| data.insert_temp(id, hold));
}

fn move_to(scene: &mut BoardScene, hold: &mut Option<Hold>, minimap: Option<Pane>, at: DVec2) {
    match (hold, minimap) {
        (Some(Hold::Panning(last)), _) if *last != at => {
            scene.camera.drag(at - std::mem::replace(last, at))
        }
        (Some(Hold::Editing(corner)), _) => {
            scene.drag(scene.camera.view.cell_at(at - corner.as_dvec2()))
        }
        (Some(Hold::Minimap), Some(map)) => {
            scene.camera.centre_on(map.shot.view.cell_at(at - map.corner.as_dvec2()))
        }
        _ => {}
    }
}

/// Two notches of a wheel double the scale.
pub fn magnification(event: &Event) -> Option<f64> {
    const POINTS_IN_A_NOTCH: f32 = 40.0;
    let notches = match *event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => delta.y / POINTS_IN_A_NOTCH,
        Event::MouseWheel { delta, .. } => delta.y,
        Event::Zoom(pinch) => return Some(pinch.into()),
        _ => return None,
    };
    Some((f64::from(notches) / 2.0).exp2())
}
