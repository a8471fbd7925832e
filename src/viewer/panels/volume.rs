//! A volume in the window: the whole, the slice beside it, and the controls for the cut.

use egui::{CursorIcon, Pos2, Role, Sense, Slider, Ui};
use glam::{UVec2, Vec2};

use super::board::{pixel_area, split_into_panes, summary};
use super::fingers::note_slider;
use super::gestures::{self, Gesture};
use super::widgets::{by_input, heading, set_name, with_key};
use crate::render::{Cut, Orbit, VolumeShot};
use crate::viewer::state::{VolumeScene, Workspace};

const RADIANS_A_POINT: f32 = 0.008;

/// Returns the views to draw, each with the pixel of its top-left corner.
pub fn show(
    ui: &mut Ui,
    scene: &mut VolumeScene,
    workspace: &Workspace,
) -> Vec<(UVec2, VolumeShot)> {
    let (corner, room) = pixel_area(ui);
    let gap = (3.0 * ui.pixels_per_point()) as u32;
    let (corners, size) = split_into_panes(corner, room, 1 + u32::from(scene.shows_slice), gap);
    let shots = [false, true].map(|is_slice| scene.shot(size, is_slice, workspace.display));
    let shots: Vec<(UVec2, VolumeShot)> = corners.into_iter().zip(shots).collect();
    scene.pointer = None;
    shots.iter().for_each(|&(corner, shot)| pane(ui, scene, workspace, corner, shot));
    shots
}

/// The primary button turns the volume, and draws on the slice. Any other button pans.
fn pane(
    ui: &mut Ui,
    scene: &mut VolumeScene,
    workspace: &Workspace,
    corner: UVec2,
    shot: VolumeShot,
) {
    let scale = ui.pixels_per_point();
    let points = |pixels: UVec2| Pos2::new(pixels.x as f32, pixels.y as f32) / scale;
    let area = egui::Rect::from_min_max(points(corner), points(corner + shot.pixels));
    let place_at = |at: Pos2| shot.place_at(Vec2::new(at.x, at.y) * scale - corner.as_vec2());
    let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
    set_name(
        &response,
        Role::Image,
        &if shot.is_slice { "The slice".into() } else { summary(&scene.playing.readout) },
    );
    let draws = shot.is_slice && workspace.pen.paint().is_some();
    let (id, name) = (response.id.with("is main"), if shot.is_slice { "slice" } else { "volume" });
    let mut is_held_by_main: bool = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let mut orbit = shot.orbit;
    let moved = |orbit: Orbit, by: egui::Vec2| {
        VolumeShot { orbit, ..shot }.dragged(Vec2::new(by.x, by.y) * scale)
    };
    for gesture in gestures::read(ui, name, area) {
        match gesture {
            Gesture::Press { at, is_main, .. } => {
                is_held_by_main = is_main;
                (draws && is_main).then(|| scene.draw_in_slice(place_at(at), true, workspace));
            }
            Gesture::Drag { to, .. } if draws && is_held_by_main => {
                scene.draw_in_slice(place_at(to), false, workspace)
            }
            Gesture::Drag { from, to } if is_held_by_main && !shot.is_slice => {
                orbit.turn(Vec2::new(to.x - from.x, to.y - from.y) * RADIANS_A_POINT)
            }
            Gesture::Drag { from, to } => orbit = moved(orbit, to - from),
            Gesture::Zoom { factor, pinched: Some(by), .. } => {
                orbit = moved(orbit, by);
                orbit.magnify(factor);
            }
            Gesture::Zoom { factor, .. } => orbit.magnify(factor.sqrt()),
            Gesture::Release { .. } | Gesture::Abandon => {}
        }
    }
    ui.data_mut(|data| data.insert_temp(id, is_held_by_main));
    if response.hovered() {
        scene.pointer = response.hover_pos().filter(|_| shot.is_slice).and_then(place_at);
        ui.ctx().set_cursor_icon(if draws { CursorIcon::Crosshair } else { CursorIcon::Grab });
    }
    if orbit != shot.orbit {
        scene.orbits[usize::from(shot.is_slice)] = orbit;
        ui.ctx().request_repaint();
    }
}

pub fn controls(ui: &mut Ui, scene: &mut VolumeScene) {
    heading(ui, "Volume");
    ui.label(match scene.playing.world {
        setting if setting.world.is_some() => setting.to_string(),
        _ => "A layer for each generation, from the top down".into(),
    });
    ui.weak(by_input(
        ui,
        "Drag to turn the volume. Right-drag to move it.",
        "Drag to turn the volume. Two fingers move it and zoom.",
    ));
    ui.horizontal(|ui| {
        ui.checkbox(&mut scene.is_cut, "Cut across")
            .on_hover_text("Cut the volume open, and hide the cells on one side of the cut");
        for (axis, name) in Cut::AXES.into_iter().enumerate() {
            if ui.selectable_label(scene.cut.0 == axis, name).clicked() {
                scene.cut_across(axis);
            }
        }
    });
    ui.horizontal(|ui| {
        let axis = scene.cut.0;
        let at = scene.cut_at();
        let last = scene.size()[axis] - 1;
        ui.spacing_mut().slider_width = 150.0;
        let slider = note_slider(ui.add(Slider::new(&mut scene.cut.1, 0..=last).show_value(false)));
        let label = ui.monospace(format!("{} = {at}", Cut::AXES[axis]));
        scene.is_cut |= slider
            .labelled_by(label.id)
            .on_hover_text(with_key(ui, "Move the cut", "Page Up and Page Down"))
            .changed();
    });
}
