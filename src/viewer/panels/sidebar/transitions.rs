//! Edits an isotropic rule by ticking counts of neighbours, and Hensel's letters.

use egui::{Align2, Color32, FontId, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::model::{Transition, Transitions};
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::heading;

/// In points: the room for a row's name, and the gap between two boxes.
const NAME_WIDTH: f32 = 22.0;
const GAP: f32 = 1.0;

/// No count of neighbours has more letters than this.
const MOST_LETTERS: f32 = 13.0;

/// Returns the rule, changed if a box has just been clicked.
pub fn show(ui: &mut Ui, mut rule: Transitions) -> Transitions {
    let room = ui.available_width() - NAME_WIDTH - 8.0;
    heading(ui, "Neighbours for birth and survival");
    for (name, is_survival) in [("B", false), ("S", true)] {
        row(ui, name, |ui| {
            for count in 0..=8 {
                let all = Transitions::with_count(is_survival, count);
                let size = vec2(room / 9.0 - GAP, 22.0);
                let tick = tick(ui, &format!("{name}{count}"), size, rule, all);
                text(ui, tick.rect.center(), &count.to_string(), 13.0);
                if tick.clicked() {
                    rule = rule.toggled(all);
                }
            }
        });
    }
    let letters = ui.collapsing("Letters", |ui| {
        ui.weak("Each letter is one way to arrange that many neighbours.")
    });
    let counts = [false, true]
        .into_iter()
        .flat_map(|is_survival| (1..8).map(move |count| (is_survival, count)));
    for (is_survival, count) in counts.filter(|_| letters.body_returned.is_some()) {
        row(ui, &format!("{}{count}", if is_survival { 'S' } else { 'B' }), |ui| {
            for one in Transition::all()
                .filter(|one| (one.is_survival(), one.count()) == (is_survival, count))
            {
                if letter(ui, one, room / MOST_LETTERS - GAP, rule).clicked() {
                    rule = rule ^ one.into();
                }
            }
        });
    }
    rule
}

fn row(ui: &mut Ui, name: &str, boxes: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        ui.add_sized(vec2(NAME_WIDTH, 18.0), egui::Label::new(name));
        boxes(ui);
    });
}

/// A box that is filled if the rule has all of `these` transitions, and half filled if it has some.
fn tick(ui: &mut Ui, name: &str, size: Vec2, rule: Transitions, these: Transitions) -> Response {
    let least = if theme::is_compact(ui.ctx()) { theme::TARGET } else { 1.0 };
    let (area, response) = ui.allocate_exact_size(size.max(Vec2::splat(least)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, rule.holds(these), name));
    let glow = Color32::from_white_alpha(if response.hovered() { 24 } else { 0 });
    ui.painter().rect_filled(area, 3.0, theme::RAISED.blend(glow));
    if rule & these != Transitions::NONE {
        let filled =
            if rule.holds(these) { area } else { area.split_top_bottom_at_fraction(0.5).1 };
        ui.painter().rect_filled(filled, 3.0, theme::ACCENT.gamma_multiply(0.5).blend(glow));
    }
    response.on_hover_text(name)
}

/// A box with a picture of the neighbours above the letter.
fn letter(ui: &mut Ui, one: Transition, width: f32, rule: Transitions) -> Response {
    let tick = tick(ui, &one.to_string(), vec2(width, 31.0), rule, one.into());
    let corner = (tick.rect.center_top() + vec2(-6.0, 3.0)).round();
    for place in 0..9 {
        let cell = Rect::from_min_size(
            corner + 4.0 * vec2((place % 3) as f32, (place / 3) as f32),
            Vec2::splat(3.0),
        );
        ui.painter().rect_filled(
            cell,
            0.0,
            if one.has_cell(place) { Color32::WHITE } else { theme::PANEL },
        );
    }
    text(ui, tick.rect.center_bottom() - vec2(0.0, 9.0), &String::from_iter(one.letter()), 11.5);
    tick
}

fn text(ui: &Ui, middle: egui::Pos2, text: &str, size: f32) {
    ui.painter().text(
        middle,
        Align2::CENTER_CENTER,
        text,
        FontId::proportional(size),
        Color32::WHITE,
    );
}
