//! Turns touches into the pointer's events, before any widget sees them.
//!
//! A system reports a finger as a mouse button that goes down at once. But what the finger means is not known until it
//! moves, lifts or is joined by another. So the system's pointer events are dropped while a finger is down, and others
//! are made here:
//!
//! | the finger | becomes |
//! |---|---|
//! | lifts where it landed | a click |
//! | rests, and then lifts | a pointer that hovers, which shows a tooltip, and then a right click |
//! | moves | a drag from where it landed |
//! | moves up or down from a slider | a wheel that scrolls |
//! | is joined by another | nothing, and egui reports a pinch |
//! | is taken over by the system | the end of any drag |

use egui::{
    Context, Event, Id, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, Response, TouchId,
    TouchPhase,
};

/// A finger that has moved this many points is not tapping.
const SLACK: f32 = 8.0;

/// In seconds: how long a drag waits for the second finger of a pinch, and how long a finger rests for a long press.
const PINCH_WAIT: f64 = 0.12;
const LONG_PRESS: f64 = 0.6;

#[derive(Clone, Default)]
struct Fingers {
    down: Vec<TouchId>,
    meaning: Meaning,
    /// Whether the last press was a finger's, and not a mouse's.
    are_in_use: bool,
    /// Whether the last drag was cut short, by a pinch or by the system.
    was_interrupted: bool,
    /// The sliders and number fields of the last frame.
    sliders: Vec<Rect>,
}

#[derive(Clone, Default)]
enum Meaning {
    /// No finger is down, or several have been.
    #[default]
    Nothing,
    /// Where the finger has been, and when it landed.
    Undecided {
        path: Vec<Pos2>,
        since: f64,
        is_long: bool,
    },
    Dragging(Pos2),
    Scrolling(Pos2),
}

fn with<T>(context: &Context, work: impl FnOnce(&mut Fingers) -> T) -> T {
    context.data_mut(|data| work(data.get_temp_mut_or_default(Id::unique("fingers"))))
}

/// Whether the user is using a touch screen just now.
pub fn are_in_use(context: &Context) -> bool {
    with(context, |fingers| fingers.are_in_use)
}

/// Says what to expect before the first press.
#[cfg(target_family = "wasm")]
pub fn expect(context: &Context) {
    with(context, |fingers| fingers.are_in_use = true);
}

pub fn was_interrupted(context: &Context) -> bool {
    with(context, |fingers| fingers.was_interrupted)
}

/// Notes a widget that a drag changes, so that a finger can scroll past it.
pub fn note_slider(slider: Response) -> Response {
    with(&slider.ctx, |fingers| fingers.sliders.push(slider.interact_rect));
    slider
}

/// Rewrites the `events` of a frame that starts at `time`.
pub fn translate(context: &Context, time: f64, events: Vec<Event>) -> Vec<Event> {
    let (events, is_waiting) = with(context, |fingers| {
        let events = fingers.translate(time, events);
        (events, matches!(fingers.meaning, Meaning::Undecided { is_long: false, .. }))
    });
    if is_waiting {
        context.request_repaint_after_secs(PINCH_WAIT as f32 / 2.0);
    }
    events
}

fn button(pos: Pos2, button: PointerButton, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}

fn has_moved(path: &[Pos2]) -> bool {
    path.iter().any(|at| at.distance(path[0]) > SLACK)
}

impl Fingers {
    fn translate(&mut self, time: f64, events: Vec<Event>) -> Vec<Event> {
        let is_touched = !self.down.is_empty()
            || events.iter().any(|event| matches!(event, Event::Touch { .. }));
        let mut out = Vec::new();
        for event in events {
            match event {
                Event::PointerButton { .. } | Event::PointerMoved(_) | Event::PointerGone
                    if is_touched =>
                {
                    continue;
                }
                Event::PointerButton { pressed: true, .. } => {
                    (self.are_in_use, self.was_interrupted) = (false, false)
                }
                Event::Touch { id, phase, pos, .. } => self.touch(id, phase, pos, time, &mut out),
                _ => {}
            }
            out.push(event);
        }
        if let Meaning::Undecided { path, since, is_long } = &mut self.meaning {
            *is_long = time - *since >= LONG_PRESS;
            if has_moved(path) && time - *since >= PINCH_WAIT {
                self.begin_drag(&mut out);
            }
        }
        self.sliders.clear();
        out
    }

    fn touch(
        &mut self,
        id: TouchId,
        phase: TouchPhase,
        pos: Pos2,
        time: f64,
        out: &mut Vec<Event>,
    ) {
        match phase {
            TouchPhase::Start => {
                self.down.retain(|&other| other != id);
                self.down.push(id);
                self.are_in_use = true;
                self.interrupt(out);
                if self.down.len() == 1 {
                    self.meaning =
                        Meaning::Undecided { path: vec![pos], since: time, is_long: false };
                    out.push(Event::PointerMoved(pos));
                }
            }
            TouchPhase::Move => self.move_to(pos, out),
            TouchPhase::End | TouchPhase::Cancel => {
                self.down.retain(|&other| other != id);
                if phase == TouchPhase::End {
                    self.lift(out);
                }
                self.interrupt(out);
                out.extend(self.down.is_empty().then_some(Event::PointerGone));
            }
        }
    }

    fn move_to(&mut self, pos: Pos2, out: &mut Vec<Event>) {
        match &mut self.meaning {
            Meaning::Nothing => {}
            Meaning::Undecided { path, .. } => path.push(pos),
            Meaning::Dragging(last) => {
                *last = pos;
                out.push(Event::PointerMoved(pos));
            }
            Meaning::Scrolling(last) => out.push(Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: egui::vec2(0.0, pos.y - std::mem::replace(last, pos).y),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Trackpad,
                modifiers: Modifiers::NONE,
            }),
        }
    }

    fn begin_drag(&mut self, out: &mut Vec<Event>) {
        let Meaning::Undecided { path, .. } = std::mem::take(&mut self.meaning) else { return };
        let (first, way) = (path[0], path[path.len() - 1] - path[0]);
        let is_on_slider = self.sliders.iter().any(|slider| slider.expand(SLACK).contains(first));
        if is_on_slider && way.y.abs() > way.x.abs() {
            self.meaning = Meaning::Scrolling(first);
        } else {
            (self.meaning, self.was_interrupted) = (Meaning::Dragging(first), false);
            out.push(button(first, PointerButton::Primary, true));
        }
        path.into_iter().for_each(|pos| self.move_to(pos, out));
    }

    fn lift(&mut self, out: &mut Vec<Event>) {
        if matches!(&self.meaning, Meaning::Undecided { path, .. } if has_moved(path)) {
            self.begin_drag(out);
        }
        match std::mem::take(&mut self.meaning) {
            Meaning::Undecided { path, is_long, .. } => {
                let which = if is_long { PointerButton::Secondary } else { PointerButton::Primary };
                self.was_interrupted = false;
                out.extend([true, false].map(|pressed| button(path[0], which, pressed)));
            }
            Meaning::Dragging(last) => out.push(button(last, PointerButton::Primary, false)),
            Meaning::Nothing | Meaning::Scrolling(_) => {}
        }
    }

    fn interrupt(&mut self, out: &mut Vec<Event>) {
        if let Meaning::Dragging(last) = std::mem::take(&mut self.meaning) {
            self.was_interrupted = true;
            out.push(button(last, PointerButton::Primary, false));
        }
    }
}
