//! Reads what the mouse or the fingers do to a board, a volume or the chessboard.

use egui::{Event, Id, MouseWheelUnit, PointerButton, Pos2, Rect, Ui, Vec2};

use super::fingers;

/// A button that has moved this many points is dragging, and not clicking.
const SLACK: f32 = 6.0;

/// In seconds. A slow frame may come between the two halves of a double click.
const DOUBLE_CLICK: f64 = 0.8;

#[derive(Clone, Copy, Debug)]
pub enum Gesture {
    /// `is_main` is for the left button or a finger.
    Press {
        at: Pos2,
        is_main: bool,
        with_shift: bool,
    },
    Drag {
        from: Pos2,
        to: Pos2,
    },
    /// Ends every press that is not abandoned. `click` is the place of a main press that did not move.
    Release {
        click: Option<Pos2>,
    },
    /// Ends a press that was cut short. What it has yet to do is not to be done.
    Abandon,
    /// A wheel or a pinch magnifies about a place. A pinch may also move.
    Zoom {
        factor: f32,
        about: Pos2,
        pinched: Option<Vec2>,
    },
}

/// A button that went down in the area.
#[derive(Clone, Copy)]
struct Held {
    last: Pos2,
    click: Option<Pos2>,
}

/// What lies over the board.
#[derive(Clone, Copy, Default)]
struct Cover {
    is_up: bool,
    /// The time and the place of the last click while it was.
    click: Option<(f64, Pos2)>,
}

fn cover_id() -> Id {
    Id::unique("cover")
}

/// Called before any panel, since the click that closes a dialog or a list is not for what lies under that.
pub fn begin_frame(ui: &Ui, has_dialog: bool) {
    let is_up = has_dialog || egui::Popup::is_any_open(ui.ctx());
    let click = ui.input(|input| {
        Some((
            input.time,
            input.pointer.interact_pos().filter(|_| is_up && input.pointer.any_click())?,
        ))
    });
    ui.data_mut(|data| {
        let cover: &mut Cover = data.get_temp_mut_or_default(cover_id());
        *cover = Cover { is_up, click: click.or(cover.click) };
    });
}

/// The gestures in `area` since the last frame. Events are taken one by one, so that a stroke keeps its shape however
/// slow the frames are. `name` tells the areas of one `ui` apart.
pub fn read(ui: &Ui, name: &str, area: Rect) -> Vec<Gesture> {
    let id = ui.scope_id().with(name);
    let cover: Cover = ui.data(|data| data.get_temp(cover_id())).unwrap_or_default();
    let (now, mut pointer, pinch, events) = ui.input(|input| {
        (input.time, input.pointer.latest_pos(), input.multi_touch(), input.events.clone())
    });
    let is_ours = |at: Pos2| {
        !cover.is_up
            && area.contains(at)
            && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
    };
    let is_second_half = |at: Pos2| {
        cover.click.is_some_and(|(time, place)| {
            now - time < DOUBLE_CLICK && place.distance(at) < 3.0 * SLACK
        })
    };

    let mut held: Option<Held> = ui.data(|data| data.get_temp(id)).flatten();
    // The release may have come while the area was laid out as another.
    let is_down = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    let mut gestures = Vec::from_iter(held.take_if(|_| !is_down).map(|_| Gesture::Abandon));
    for event in events {
        match event {
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if held.is_none() && is_ours(pos) && !is_second_half(pos) =>
            {
                let is_main = button == PointerButton::Primary;
                held = Some(Held { last: pos, click: is_main.then_some(pos) });
                gestures.push(Gesture::Press { at: pos, is_main, with_shift: modifiers.shift });
            }
            Event::PointerMoved(to) => {
                pointer = Some(to);
                if let Some(Held { last, click }) = held.as_mut().filter(|held| held.last != to) {
                    click.take_if(|first| first.distance(to) > SLACK);
                    gestures.push(Gesture::Drag { from: std::mem::replace(last, to), to });
                }
            }
            Event::PointerButton { pressed: false, .. } if !fingers::was_interrupted(ui.ctx()) => {
                gestures.extend(held.take().map(|held| Gesture::Release { click: held.click }))
            }
            Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false) => {
                gestures.extend(held.take().map(|_| Gesture::Abandon))
            }
            _ => {
                let zoom = magnification(&event).zip(pointer.filter(|&at| is_ours(at)));
                gestures.extend(zoom.map(|(factor, about)| Gesture::Zoom {
                    factor,
                    about,
                    pinched: None,
                }));
            }
        }
    }
    gestures.extend(pinch.filter(|pinch| is_ours(pinch.start_pos)).map(|pinch| Gesture::Zoom {
        factor: pinch.zoom_delta,
        about: pinch.center_pos,
        pinched: Some(pinch.translation_delta),
    }));
    ui.data_mut(|data| data.insert_temp(id, held));
    gestures
}

/// Two notches of a wheel double the scale.
fn magnification(event: &Event) -> Option<f32> {
    const POINTS_IN_A_NOTCH: f32 = 40.0;
    let notches = match *event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => delta.y / POINTS_IN_A_NOTCH,
        Event::MouseWheel { delta, .. } => delta.y,
        Event::Zoom(pinch) => return Some(pinch),
        _ => return None,
    };
    Some((notches / 2.0).exp2())
}

#[cfg(test)]
mod tests {
    use egui::pos2;
    use egui_kittest::Harness;

    use super::*;

    #[test]
    fn a_press_is_abandoned_if_its_release_came_while_the_area_was_not_read() {
        let mut window = Harness::new_ui_state(
            |ui, (name, seen): &mut (&str, Vec<Gesture>)| {
                seen.extend(read(ui, name, ui.max_rect()))
            },
            ("alone", Vec::new()),
        );
        window.drag_at(pos2(50.0, 50.0));
        window.run_steps(2);
        window.state_mut().0 = "side by side";
        window.drop_at(pos2(50.0, 50.0));
        window.run_steps(2);
        window.state_mut().0 = "alone";
        window.hover_at(pos2(90.0, 50.0));
        window.run_steps(2);
        let seen = &window.state().1;
        assert!(matches!(seen[..], [Gesture::Press { .. }, Gesture::Abandon]), "{seen:?}");
    }
}
