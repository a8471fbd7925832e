//! A diagram of how Life+ steps: a picture, its planes, their next generation, and their superposition.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};

use super::theme;
use super::widgets::set_name;
use crate::model::{Colour, Palette, Plane};

const SIDE: usize = 5;

/// A red blinker, a green one and a blue block, and the same a generation later. Each digit is a state.
const PICTURES: [[&str; SIDE]; 2] =
    [["00000", "00200", "01750", "00640", "00000"], ["00000", "00100", "02760", "00540", "00000"]];

/// The diagram's width, in sides of one small board.
const ACROSS: f32 = 11.6;

pub fn show(ui: &mut Ui, width: f32) {
    let side = (width / ACROSS).min(44.0);
    let (area, response) = ui.allocate_exact_size(vec2(ACROSS * side, side + 18.0), Sense::hover());
    let description = "A picture is decomposed into three planes, each plane is stepped, and the planes are superposed";
    set_name(&response, egui::Role::Image, description);
    let planes = Plane::ALL.map(Plane::colour);
    let stages: [(&str, usize, &[Colour]); 4] = [
        ("picture", 0, &[Colour::WHITE]),
        ("decompose", 0, &planes),
        ("step each plane", 1, &planes),
        ("superpose", 1, &[Colour::WHITE]),
    ];
    let painter = ui.painter();
    let mut corner = area.min + Vec2::X * 0.4 * side;
    for (stage, (label, picture, shown)) in stages.into_iter().enumerate() {
        if stage > 0 {
            let stroke = Stroke::new(1.5, theme::ACCENT);
            painter.arrow(corner + side * vec2(0.05, 0.5), side * vec2(0.55, 0.0), stroke);
            corner.x += 0.75 * side;
        }
        let left = corner.x;
        for &planes in shown {
            board(ui, corner, side, picture, planes);
            corner.x += 1.08 * side;
        }
        let under = Pos2::new((left + corner.x) / 2.0, corner.y + side + 3.0);
        painter.text(under, Align2::CENTER_TOP, label, FontId::proportional(11.5), theme::TEXT);
    }
}

fn board(ui: &Ui, corner: Pos2, side: f32, picture: usize, planes: Colour) {
    let cell = side / SIDE as f32;
    for (x, y, colour) in cells(picture) {
        let shown = colour & planes;
        let fill =
            if shown.is_alive() { theme::cell(Palette::VIVID, shown) } else { Color32::BLACK };
        let place =
            Rect::from_min_size(corner + cell * vec2(x as f32, y as f32), Vec2::splat(cell));
        ui.painter().rect_filled(place.shrink(0.4), 0.0, fill);
    }
}

fn cells(picture: usize) -> impl Iterator<Item = (usize, usize, Colour)> {
    let colour =
        move |x: usize, y: usize| Colour::from_state(PICTURES[picture][y].as_bytes()[x] - b'0');
    (0..SIDE * SIDE).map(move |at| (at % SIDE, at / SIDE, colour(at % SIDE, at / SIDE)))
}

#[test]
fn the_second_picture_is_the_next_generation_of_the_first() {
    use crate::model::{Pattern, Point, Space};
    use crate::testing::{board, stepped};
    let [first, second]: [Pattern; 2] = [0, 1].map(|picture| {
        cells(picture).map(|(x, y, colour)| (Point::new(x as i64, y as i64), colour)).collect()
    });
    let next = stepped(&crate::engine::Backend::Reference, &board(Space::INFINITE, first), 1);
    assert_eq!(next.pattern, second);
}
