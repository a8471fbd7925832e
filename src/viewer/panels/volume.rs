//! A volume in the window: the whole, the slice beside it, and the controls for the cut.

use egui::{CursorIcon, Event, PointerButton, Pos2, Sense, Slider, Ui};
use glam::{UVec2, Vec2};

use super::board::{magnification, pixel_area, tile};
use super::widgets::{action_button, heading};
use crate::render::{Cut, Shot};
use crate::viewer::state::{Action, Viewer};

const RADIANS_A_POINT: f32 = 0.008;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let (Some(view), scale) = (&mut viewer.volume, ui.pixels_per_point()) else { return };
    let (corner, room) = pixel_area(ui);
    let (corners, size) = tile(corner, room, 1 + u32::from(view.shows_slice), (3.0 * scale) as u32);
    let shot = |(corner, is_slice): (UVec2, bool)| {
        (corner, view.shot(size, is_slice, viewer.display.planes))
    };
    (view.shots, view.pointer) = (corners.into_iter().zip([false, true]).map(shot).collect(), None);
    view.shots.clone().into_iter().for_each(|(corner, shot)| pane(ui, viewer, corner, shot));
}

/// The main button turns the whole, and draws on the slice. Any other pans.
fn pane(ui: &mut Ui, viewer: &mut Viewer, corner: UVec2, shot: Shot) {
    let scale = ui.pixels_per_point();
    let points = |pixels: UVec2| Pos2::new(pixels.x as f32, pixels.y as f32) / scale;
    let area = egui::Rect::from_min_max(points(corner), points(corner + shot.pixels));
    let place_at = |at: Pos2| shot.place_at(Vec2::new(at.x, at.y) * scale - corner.as_vec2());
    let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
    let (events, draws) =
        (ui.input(|input| input.events.clone()), shot.is_slice && viewer.editor.paints());
    let is_held =
        response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
    for event in events.iter().filter(|_| draws && (response.hovered() || is_held)) {
        match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                viewer.draw_in_slice(place_at(pos), true)
            }
            Event::PointerMoved(pos)
                if is_held && !ui.input(|input| input.pointer.primary_pressed()) =>
            {
                viewer.draw_in_slice(place_at(pos), false)
            }
            _ => {}
        }
    }

    let Some(view) = &mut viewer.volume else { return };
    let (orbit, moved) = (
        &mut view.orbits[usize::from(shot.is_slice)],
        Vec2::new(response.drag_delta().x, response.drag_delta().y),
    );
    match response.dragged_by(PointerButton::Primary) {
        true if !shot.is_slice => orbit.turn(moved * RADIANS_A_POINT),
        true if draws => {}
        _ => *orbit = shot.dragged(moved * scale),
    }
    if response.hovered() {
        events
            .iter()
            .filter_map(magnification)
            .for_each(|factor| orbit.magnify(factor.sqrt() as f32));
        view.pointer = response.hover_pos().filter(|_| shot.is_slice).and_then(place_at);
        ui.ctx().set_cursor_icon(if draws { CursorIcon::Crosshair } else { CursorIcon::Grab });
    }
    if *orbit != shot.orbit {
        ui.ctx().request_repaint();
    }
}

pub fn controls(ui: &mut Ui, viewer: &mut Viewer) {
    let Some(view) = &mut viewer.volume else { return };
    heading(ui, "Volume");
    ui.label(view.world.as_deref().unwrap_or("A layer for each generation, from the top down"));
    ui.weak("Drag to turn it, and with the right button to move it.");
    ui.horizontal(|ui| {
        ui.checkbox(&mut view.is_cut, "Cut across")
            .on_hover_text("Hide the cells on one side of a plane");
        for (axis, name) in Cut::AXES.into_iter().enumerate() {
            if ui.selectable_label(view.cut.0 == axis, name).clicked() {
                view.cut_across(axis);
            }
        }
    });
    ui.horizontal(|ui| {
        let (axis, at) = (view.cut.0, view.cut_at());
        ui.spacing_mut().slider_width = 170.0;
        let slider =
            ui.add(Slider::new(&mut view.cut.1, 0..=view.size[axis] - 1).show_value(false));
        let label = ui.monospace(format!("{} = {at}", Cut::AXES[axis]));
        view.is_cut |= slider
            .labelled_by(label.id)
            .on_hover_text("Move the cut  (Page Up and Page Down)")
            .changed();
    });
    ui.horizontal(|ui| {
        action_button(ui, viewer, Action::Slice);
        super::sidebar::engine(ui, viewer, 120.0);
    });
}
