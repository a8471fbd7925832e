//! A volume in the window: the whole, the slice beside it, and the controls for the cut.

use egui::{CursorIcon, Event, PointerButton, Pos2, Sense, Slider, Ui};
use glam::{UVec2, Vec2};

use super::board::{pixel_area, split_into_panes};
use super::pointer::magnification;
use super::widgets::heading;
use crate::render::{Cut, VolumeShot};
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
    let events = ui.input(|input| input.events.clone());
    let draws = shot.is_slice && workspace.pen.paint().is_some();
    let is_held =
        response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
    for event in events.iter().filter(|_| draws && (response.hovered() || is_held)) {
        match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                scene.draw_in_slice(place_at(pos), true, workspace)
            }
            Event::PointerMoved(pos)
                if is_held && !ui.input(|input| input.pointer.primary_pressed()) =>
            {
                scene.draw_in_slice(place_at(pos), false, workspace)
            }
            _ => {}
        }
    }

    let orbit = &mut scene.orbits[usize::from(shot.is_slice)];
    let moved = Vec2::new(response.drag_delta().x, response.drag_delta().y);
    let pinch =
        ui.input(|input| input.multi_touch()).filter(|pinch| area.contains(pinch.start_pos));
    match response.dragged_by(PointerButton::Primary) {
        _ if let Some(pinch) = pinch => {
            *orbit = shot
                .dragged(Vec2::new(pinch.translation_delta.x, pinch.translation_delta.y) * scale);
            orbit.magnify(pinch.zoom_delta);
        }
        true if !shot.is_slice => orbit.turn(moved * RADIANS_A_POINT),
        true if draws => {}
        _ => *orbit = shot.dragged(moved * scale),
    }
    if response.hovered() {
        events
            .iter()
            .filter_map(magnification)
            .for_each(|factor| orbit.magnify(factor.sqrt() as f32));
        scene.pointer = response.hover_pos().filter(|_| shot.is_slice).and_then(place_at);
        ui.ctx().set_cursor_icon(if draws { CursorIcon::Crosshair } else { CursorIcon::Grab });
    }
    if *orbit != shot.orbit {
        ui.ctx().request_repaint();
    }
}

pub fn controls(ui: &mut Ui, scene: &mut VolumeScene) {
    heading(ui, "Volume");
    ui.label(match scene.playing.world {
        setting if setting.world.is_some() => setting.to_string(),
        _ => "A layer for each generation, from the top down".into(),
    });
    ui.weak("Drag to turn the volume. Right-drag to move it.");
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
        ui.spacing_mut().slider_width = 170.0;
        let slider = ui.add(Slider::new(&mut scene.cut.1, 0..=last).show_value(false));
        let label = ui.monospace(format!("{} = {at}", Cut::AXES[axis]));
        scene.is_cut |= slider
            .labelled_by(label.id)
            .on_hover_text("Move the cut  (Page Up and Page Down)")
            .changed();
    });
}
