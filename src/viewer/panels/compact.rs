//! The controls of a phone, a tablet or a small window: three strips of large buttons, each with its name.
//!
//! The strips are rows on an upright screen, and columns on one that is on its side.

use egui::{
    Align, Align2, Area, Color32, FontId, Frame, Id, Layout, Panel, Rect, Response, Role, Sense,
    Ui, Vec2, vec2,
};

use super::icons::{self, Mark};
use super::theme::{self, TARGET};
use super::widgets::{act_by, set_name};
use super::{bars, fingers, pens, toolbar};
use crate::viewer::state::{Action, Scene, Tool, Viewer};

/// The buttons in a strip.
const PLACES: usize = 8;

/// Shorter names than the menus have, and those of actions that are in no menu.
const NAMES: [(Action, &str); 9] = [
    (Action::Menu, "Menu"),
    (Action::Share, "Share"),
    (Action::Use(Tool::Rectangle), "Box"),
    (Action::TurnRight, "Turn"),
    (Action::FlipLeftRight, "Flip"),
    (Action::Cancel, "Drop"),
    (Action::PutDown, "Place"),
    (Action::MoveCut(-1), "Layer −"),
    (Action::MoveCut(1), "Layer +"),
];

pub fn strips(ui: &mut Ui, viewer: &mut Viewer) {
    use Action::*;
    let is_upright = theme::is_upright(ui.ctx());
    let length = if is_upright { ui.available_width() } else { ui.available_height() };
    let along = (length / PLACES as f32).floor().clamp(1.0, 2.0 * TARGET);
    let (size, layout) = match is_upright {
        true => (vec2(along, TARGET), Layout::left_to_right(Align::Center)),
        false => (vec2(TARGET + 6.0, along), Layout::top_down(Align::Center)),
    };
    let strip =
        |ui: &mut Ui, name: &'static str, is_first: bool, contents: &mut dyn FnMut(&mut Ui)| {
            let panel = match (is_upright, is_first) {
                (true, true) => Panel::top(name).exact_size(size.y),
                (true, false) => Panel::bottom(name).exact_size(size.y),
                (false, true) => Panel::left(name).exact_size(size.x),
                (false, false) => Panel::right(name).exact_size(size.x),
            };
            panel
                .frame(Frame::new().fill(theme::PANEL))
                .resizable(false)
                .show_separator_line(false)
                .show(ui, |ui| {
                    ui.with_layout(layout, |ui| {
                        ui.spacing_mut().item_spacing = Vec2::ZERO;
                        ui.add_space(((length - PLACES as f32 * along) / 2.0).floor().max(0.0));
                        contents(ui);
                    })
                });
        };
    let is_volume = matches!(viewer.scene, Scene::Volume(_));
    let [planes, dive] = if is_volume { [Slice, Fit] } else { [Decompose, Dive] };
    let share = if viewer.workspace.offers(Share) { Share } else { Save };
    strip(ui, "places", true, &mut |ui| {
        buttons(ui, viewer, size, &[Menu, Gallery, Library, Studio, planes, dive, share, Sidebar])
    });

    let last = if is_volume { Help } else { Compare };
    strip(ui, "time", false, &mut |ui| match viewer
        .workspace
        .pen
        .paint()
        .filter(|ink| !ink.is_empty())
    {
        // While drawing, the colours take the place of all but Run.
        Some(_) => {
            buttons(ui, viewer, size, &[RunOrPause]);
            pens::show(ui, viewer, size);
        }
        None => buttons(
            ui,
            viewer,
            size,
            &[Reset, StepBack, RunOrPause, Step, Slower, Faster, Fit, last],
        ),
    });

    let mut tools: Vec<Action> =
        toolbar::tools(viewer).iter().take(PLACES - 1).map(|&tool| Use(tool)).collect();
    tools.extend([MoveCut(-1), MoveCut(1)].into_iter().filter(|_| is_volume).chain([Undo]));
    strip(ui, "tools", false, &mut |ui| buttons(ui, viewer, size, &tools));
}

/// What floats over the top of the board's `area`: the buttons for a pattern in hand, and the jobs.
pub fn over_board(ui: &Ui, viewer: &mut Viewer, area: Rect) {
    use Action::*;
    let is_compact = theme::is_compact(ui.ctx());
    let has_buttons = viewer.can(PutDown) && (is_compact || fingers::are_in_use(ui.ctx()));
    let job = viewer.workspace.jobs.shown().next().filter(|_| is_compact);
    if !has_buttons && job.is_none() {
        return;
    }
    let place = Area::new(Id::unique("over the board"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(area.center_top() + vec2(0.0, 6.0));
    place.show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(3).show(ui, |ui| {
            ui.horizontal(|ui| match &job {
                Some(job) if !has_buttons => bars::job(ui, job),
                _ => {
                    ui.spacing_mut().item_spacing = Vec2::ZERO;
                    let actions = [Cancel, TurnRight, FlipLeftRight, StepBack, Step, PutDown];
                    buttons(ui, viewer, vec2(TARGET + 4.0, TARGET), &actions);
                }
            })
        })
    });
}

fn buttons(ui: &mut Ui, viewer: &mut Viewer, size: Vec2, actions: &[Action]) {
    for &action in actions {
        let short = NAMES.iter().find(|(named, _)| *named == action).map(|&(_, name)| name);
        let name = short
            .or(action.binding().map(|binding| binding.label.trim_end_matches('…')))
            .unwrap_or_default();
        let (icon, name) = if action == Action::RunOrPause {
            toolbar::run_or_pause(viewer)
        } else {
            (icons::of(action), name)
        };
        let fill = match action {
            Action::RunOrPause | Action::PutDown => theme::ACCENT,
            _ if viewer.is_on(action) => ui.visuals().selection.bg_fill,
            _ => Color32::TRANSPARENT,
        };
        act_by(ui, viewer, action, |ui| button(ui, icon, name, size, fill));
    }
}

fn button(ui: &mut Ui, icon: &[Mark], name: &str, size: Vec2, fill: Color32) -> Response {
    let (area, response) = ui.allocate_exact_size(size, Sense::click());
    set_name(&response, Role::Button, name);
    let glow = Color32::from_white_alpha(if response.hovered() { 24 } else { 0 });
    let colour = if fill == theme::ACCENT { theme::PANEL } else { theme::TEXT };
    ui.painter().rect_filled(area.shrink(1.0), 5.0, fill.blend(glow));
    icons::paint(ui.painter(), icon, area.center() - vec2(8.0, 15.0), colour);
    ui.painter().text(
        area.center() + vec2(0.0, 11.0),
        Align2::CENTER_CENTER,
        name,
        FontId::proportional(10.0),
        colour,
    );
    response
}
