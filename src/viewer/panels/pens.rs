//! The toolbar's choice of the colour or the state to draw in.

use egui::{Color32, Popup, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::theme;
use super::widgets::{set_name, with_key};
use crate::model::{Look, Palette, State};
use crate::viewer::state::{Action, Scene, Viewer};

/// A rule with more pens than this has one in the toolbar, which opens a picker.
const MOST_IN_A_ROW: u16 = 7;

const PICKER_COLUMNS: usize = 8;
const PICKER_SIDE: f32 = 34.0;

/// Each swatch has this `size`.
pub fn show(ui: &mut Ui, viewer: &mut Viewer, size: Vec2) {
    let look = match &viewer.scene {
        Scene::Board(scene) => scene.look(viewer.workspace.display),
        _ => Look { palette: Palette::VIVID, ..Look::default() },
    };
    let pens =
        Pens { look, colours: theme::states(&look), icons: None, chosen: viewer.workspace.pen.ink };
    let states: Vec<State> = look.rule.layout().live_states().collect();
    let picked = if states.len() <= MOST_IN_A_ROW.into() {
        pens.row(ui, &states, size)
    } else {
        pens.picker(ui, &states, size)
    };
    picked.into_iter().for_each(|state| viewer.act(Action::Ink(state)));
}

struct Pens {
    look: Look,
    colours: Vec<Color32>,
    /// The icons, while the picker is open.
    icons: Option<(usize, Vec<u32>)>,
    chosen: State,
}

impl Pens {
    /// Returns the state that was clicked.
    fn row(&self, ui: &mut Ui, states: &[State], size: Vec2) -> Option<State> {
        let mut clicked = None;
        for &state in states {
            let name = self.look.rule.name_of(state);
            let response = self.swatch(ui, state, size, &format!("{name} pen"));
            let key = if state.0 <= 7 { state.0.to_string() } else { String::new() };
            clicked = response
                .on_hover_text(with_key(ui, &format!("Draw in {name}"), &key))
                .clicked()
                .then_some(state)
                .or(clicked);
        }
        clicked
    }

    fn picker(mut self, ui: &mut Ui, states: &[State], size: Vec2) -> Option<State> {
        let current = self.swatch(
            ui,
            self.chosen.min(states[states.len() - 1]),
            vec2(size.x.max(36.0), size.y),
            "States",
        );
        let tip = format!(
            "Drawing in {}. This opens the other states",
            self.look.rule.name_of(self.chosen)
        );
        let mut clicked = None;
        Popup::menu(&current.on_hover_text(tip)).show(|ui| {
            self.icons = self
                .look
                .rule
                .appearance()
                .and_then(|own| own.icons_for(15, &self.look.state_colours()));
            ScrollArea::vertical().max_height(10.5 * PICKER_SIDE).show(ui, |ui| {
                ui.spacing_mut().item_spacing = Vec2::splat(2.0);
                let side = PICKER_SIDE.max(ui.spacing().interact_size.y);
                for line in states.chunks(if side > PICKER_SIDE { 6 } else { PICKER_COLUMNS }) {
                    clicked =
                        ui.horizontal(|ui| self.row(ui, line, Vec2::splat(side))).inner.or(clicked);
                }
            })
        });
        clicked
    }

    /// A swatch shows its symbol, its number or its icon too, for those who cannot tell the colours apart.
    fn swatch(&self, ui: &mut Ui, state: State, size: Vec2, name: &str) -> Response {
        let (area, response) = ui.allocate_exact_size(size, Sense::click());
        set_name(&response, egui::Role::Button, name);
        let inside = area.shrink(size.y / 10.0);
        if ui.is_rect_visible(area) && !self.icon(ui, state, inside) {
            let fill = self.colours[usize::from(state.0)].gamma_multiply(0.94);
            let colour = self.look.rule.layout().colour_of(state);
            let symbol = colour.map_or(state.0.to_string(), |colour| colour.symbol().into());
            let font = egui::FontId::monospace(10.5);
            ui.painter().rect_filled(inside, 3.0, fill);
            ui.painter().text(
                area.center(),
                egui::Align2::CENTER_CENTER,
                symbol,
                font,
                theme::against(fill),
            );
        }
        if state == self.chosen {
            ui.painter().rect_stroke(
                area,
                5.0,
                Stroke::new(1.5, theme::ACCENT),
                StrokeKind::Inside,
            );
        }
        response
    }

    /// Draws a state's icon, and returns whether it has one.
    fn icon(&self, ui: &Ui, state: State, area: Rect) -> bool {
        let Some(&(side, ref pixels)) = self.icons.as_ref() else { return false };
        let pitch = area.size() / side as f32;
        let mut mesh = egui::Mesh::default();
        for (at, &pixel) in
            pixels[usize::from(state.0 - 1) * side * side..][..side * side].iter().enumerate()
        {
            let corner = area.min + vec2((at % side) as f32, (at / side) as f32) * pitch;
            mesh.add_colored_rect(Rect::from_min_size(corner, pitch), theme::unpacked(pixel));
        }
        ui.painter().add(mesh);
        true
    }
}
