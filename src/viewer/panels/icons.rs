//! The toolbar's icons, as strokes on a grid of 16×16 points, so that they are sharp at any scale.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

use super::theme;
use crate::model::Colour;
use crate::viewer::state::{Action, Tool};

/// Points are pairs of coordinates, one after another.
pub enum Mark {
    Line(&'static [f32]),
    /// A filled convex polygon.
    Solid(&'static [f32]),
    /// The x and y of the centre, and the radius.
    Ring(f32, f32, f32),
    Dot(f32, f32, f32),
    /// A disc in a plane's colour, blended additively.
    Plane(f32, f32, Colour),
}

use Mark::*;

pub const PAUSE: &[Mark] =
    &[Solid(&[3., 2., 6.5, 2., 6.5, 14., 3., 14.]), Solid(&[9.5, 2., 13., 2., 13., 14., 9.5, 14.])];

#[rustfmt::skip]
pub fn of(action: Action) -> &'static [Mark] {
    match action {
        Action::Gallery => &[Line(&[1., 2., 15., 2., 15., 14., 1., 14., 1., 2.]), Line(&[1., 12., 6., 7., 10., 11., 12., 9., 15., 12.]), Dot(11., 5.5, 1.3)],
        Action::Library => &[Dot(8., 3., 2.), Dot(13., 8., 2.), Dot(3., 13., 2.), Dot(8., 13., 2.), Dot(13., 13., 2.)],
        Action::Studio => &[Line(&[8., 1.5, 15.5, 14.5, 0.5, 14.5, 8., 1.5]), Line(&[4.25, 8., 11.75, 8., 8., 14.5, 4.25, 8.])],
        Action::Reset => &[Line(&[2., 3., 2., 13.]), Solid(&[9., 3., 9., 13., 3., 8.]), Solid(&[15., 3., 15., 13., 9., 8.])],
        Action::StepBack => &[Line(&[12.5, 3., 12.5, 13.]), Solid(&[10., 3., 10., 13., 3., 8.])],
        Action::RunOrPause => &[Solid(&[3.5, 2., 14., 8., 3.5, 14.])],
        Action::Step => &[Line(&[3.5, 3., 3.5, 13.]), Solid(&[6., 3., 13., 8., 6., 13.])],
        Action::Use(Tool::Pan) => &[
            Line(&[8., 1., 8., 15.]), Line(&[1., 8., 15., 8.]), Line(&[6., 3., 8., 1., 10., 3.]),
            Line(&[6., 13., 8., 15., 10., 13.]), Line(&[3., 6., 1., 8., 3., 10.]), Line(&[13., 6., 15., 8., 13., 10.]),
        ],
        Action::Use(Tool::Draw) => &[Line(&[2., 14., 3., 10., 11., 2., 14., 5., 6., 13., 2., 14.]), Line(&[9., 4., 12., 7.])],
        Action::Use(Tool::Line) => &[Line(&[3., 13., 13., 3.]), Dot(3., 13., 1.8), Dot(13., 3., 1.8)],
        Action::Use(Tool::Rectangle) => &[Line(&[2., 3.5, 14., 3.5, 14., 12.5, 2., 12.5, 2., 3.5])],
        Action::Use(Tool::Flood) => &[Line(&[5., 1., 12., 8., 6.5, 13.5, 1.5, 8.5, 7., 3.]), Solid(&[1.5, 8.5, 12., 8.5, 6.5, 13.5]), Dot(14., 12.5, 1.6)],
        Action::Use(Tool::Erase) => &[Line(&[15., 14., 5., 14., 1.5, 10.5, 10., 2., 15., 7., 8., 14.]), Line(&[5., 7., 10., 12.])],
        Action::Use(Tool::Select) => &[
            Line(&[2., 4.5, 2., 2., 4.5, 2.]), Line(&[11.5, 2., 14., 2., 14., 4.5]), Line(&[14., 11.5, 14., 14., 11.5, 14.]), Line(&[4.5, 14., 2., 14., 2., 11.5]),
            Line(&[6.7, 2., 9.3, 2.]), Line(&[6.7, 14., 9.3, 14.]), Line(&[2., 6.7, 2., 9.3]), Line(&[14., 6.7, 14., 9.3]),
        ],
        Action::Use(Tool::Label) => &[Line(&[3., 5., 3., 2.5, 13., 2.5, 13., 5.]), Line(&[8., 2.5, 8., 14.]), Line(&[5.5, 14., 10.5, 14.])],
        Action::Fit => &[
            Line(&[1., 5., 1., 1., 5., 1.]), Line(&[11., 1., 15., 1., 15., 5.]), Line(&[15., 11., 15., 15., 11., 15.]), Line(&[5., 15., 1., 15., 1., 11.]),
            Solid(&[5., 5., 11., 5., 11., 11., 5., 11.]),
        ],
        Action::Follow => &[Ring(8., 8., 5.), Dot(8., 8., 1.6), Line(&[8., 0., 8., 3.]), Line(&[8., 13., 8., 16.]), Line(&[0., 8., 3., 8.]), Line(&[13., 8., 16., 8.])],
        Action::Dive => &[Ring(6.5, 6.5, 5.), Line(&[10.3, 10.3, 15., 15.]), Line(&[4., 6.5, 9., 6.5]), Line(&[6.5, 4., 6.5, 9.])],
        Action::Decompose => &[Plane(8., 5.2, Colour::RED), Plane(4.8, 10.6, Colour::GREEN), Plane(11.2, 10.6, Colour::BLUE)],
        Action::Symbols => &[Line(&[4., 14., 4., 2., 10., 2., 12., 4., 12., 6.5, 10., 8.5, 4., 8.5]), Line(&[8.5, 8.5, 12.5, 14.])],
        Action::Trails => &[Dot(12., 4., 3.), Line(&[1., 15., 8., 8.]), Line(&[2., 9.5, 7., 4.5]), Line(&[6.5, 14., 11.5, 9.])],
        Action::Activity => &[Line(&[0., 8., 4., 8., 6., 2., 10., 14., 12., 8., 16., 8.])],
        Action::Compare => &[Line(&[1., 3., 15., 3., 15., 13., 1., 13., 1., 3.]), Line(&[8., 1., 8., 15.])],
        Action::Hint => &[Ring(8., 6., 4.5), Line(&[6., 10.3, 6., 13., 10., 13., 10., 10.3]), Line(&[6.5, 15.3, 9.5, 15.3])],
        Action::Slice => &[Line(&[1., 8., 8., 4., 15., 8., 8., 12., 1., 8.]), Line(&[8., 0., 8., 8.]), Line(&[8., 12., 8., 16.])],
        Action::ZoomIn => &[Line(&[3., 8., 13., 8.]), Line(&[8., 3., 8., 13.])],
        Action::ZoomOut => &[Line(&[3., 8., 13., 8.])],
        Action::Undo => &[Line(&[6., 2., 2., 6., 6., 10.]), Line(&[2., 6., 11., 6., 13.5, 7.5, 14., 10., 13.5, 12.5, 11., 14., 7., 14.])],
        Action::Sidebar => &[Line(&[1., 4., 15., 4.]), Dot(5., 4., 2.), Line(&[1., 12., 15., 12.]), Dot(11., 12., 2.)],
        Action::Menu => &[Line(&[2., 3., 14., 3.]), Line(&[2., 8., 14., 8.]), Line(&[2., 13., 14., 13.])],
        Action::Share => &[Dot(3., 8., 2.2), Dot(13., 3., 2.2), Dot(13., 13., 2.2), Line(&[13., 3., 3., 8., 13., 13.])],
        Action::Save => &[Line(&[8., 1., 8., 10.]), Line(&[4., 6., 8., 10., 12., 6.]), Line(&[2., 11., 2., 14., 14., 14., 14., 11.])],
        Action::Slower | Action::MoveCut(-1) => of(Action::ZoomOut),
        Action::Faster | Action::MoveCut(1) => of(Action::ZoomIn),
        Action::Help => &[Line(&[4.5, 5., 6., 2.5, 10., 2.5, 11.5, 5., 8., 8., 8., 10.5]), Dot(8., 14., 1.2)],
        Action::TurnRight => &[Line(&[10., 2., 14., 6., 10., 10.]), Line(&[14., 6., 5., 6., 2.5, 7.5, 2., 10., 2., 14.])],
        Action::FlipLeftRight => &[Line(&[8., 1., 8., 15.]), Solid(&[6., 4., 6., 12., 1., 12.]), Line(&[10., 4., 15., 12., 10., 12., 10., 4.])],
        Action::Cancel => &[Line(&[3., 3., 13., 13.]), Line(&[13., 3., 3., 13.])],
        Action::PutDown => &[Line(&[2., 8.5, 6., 13., 14., 3.])],
        _ => &[],
    }
}

pub fn paint(painter: &Painter, icon: &[Mark], corner: Pos2, colour: Color32) {
    let at = |x: f32, y: f32| corner + vec2(x, y);
    let points = |pairs: &[f32]| pairs.chunks(2).map(|pair| at(pair[0], pair[1])).collect();
    let stroke = Stroke::new(1.3, colour);
    painter.extend(icon.iter().map(|mark| match *mark {
        Line(pairs) => Shape::line(points(pairs), stroke),
        Solid(pairs) => Shape::convex_polygon(points(pairs), colour, Stroke::NONE),
        Ring(x, y, radius) => Shape::circle_stroke(at(x, y), radius, stroke),
        Dot(x, y, radius) => Shape::circle_filled(at(x, y), radius, colour),
        Plane(x, y, plane) => Shape::circle_filled(at(x, y), 4.9, theme::light(plane)),
    }));
}
