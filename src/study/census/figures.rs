//! Finds *figures*: groups of objects from different planes that share a cell in some phase.

use super::groups::DisjointSets;
use super::object::Object;
use super::{Cell, in_reading_order};
use crate::format::apgcode;
use crate::model::{Pattern, Plane, Point, Rect, Space};
use crate::study::periods::lcm;

/// The most phases in which two objects are compared. Longer cycles pass through nearly every pair of phases by then.
const MOST_PHASES: u64 = 1 << 16;

/// Objects are compared only with those in the same rows, and in the same band of this many columns.
const BAND: i64 = 128;

#[derive(Clone)]
pub struct Figure {
    pub members: Vec<(Plane, Object)>,
}

impl Figure {
    /// The kind of a figure that has only still lifes.
    pub const STILL: &str = "still";

    /// The least common period of the members.
    pub fn period(&self) -> u64 {
        self.members.iter().map(|(_, object)| object.form.period).fold(1, lcm)
    }

    /// The codes of the members that are not still lifes, and so give the period: `xp2_7+xp15_4r4z4r4`.
    pub fn kind(&self) -> String {
        let forms = self.members.iter().map(|(_, object)| &object.form);
        let moving = forms.filter(|form| form.period > 1 || form.is_ship());
        let mut codes: Vec<(u64, &str)> = moving.map(|form| (form.period, &*form.code)).collect();
        codes.sort_unstable();
        let codes: Vec<&str> = codes.into_iter().map(|(_, code)| code).collect();
        if codes.is_empty() { Self::STILL.into() } else { codes.join("+") }
    }

    pub fn cells_on(&self, space: Space, generation: u64) -> Vec<Cell> {
        let mut cells = Pattern::default();
        for (plane, object) in &self.members {
            object
                .cells_on(space, generation)
                .for_each(|(cell, _)| cells.set(cell, cells.get(cell) | plane.colour()));
        }
        in_reading_order(cells.cells())
    }

    /// An apgcode that opens the figure, in its own orientation and in the phase that it has at generation 0.
    pub fn code(&self) -> String {
        let cells = self.cells_on(Space::INFINITE, 0);
        let kind = match (self.members[0].1.form.is_ship(), self.period()) {
            (true, period) => format!("q{period}"),
            (false, 1) => format!("s{}", cells.len()),
            (false, period) => format!("p{period}"),
        };
        format!("x{kind}_{}", apgcode::write(&cells, true))
    }
}

/// The figures among three planes' objects. A ship that only passes over something forms no figure with it.
pub fn figures(space: Space, planes: [&[Object]; 3], generation: u64) -> Vec<Figure> {
    let members = Plane::ALL
        .into_iter()
        .zip(planes)
        .flat_map(|(plane, objects)| objects.iter().map(move |object| (plane, object)));
    let members: Vec<(Plane, &Object)> = members.collect();

    // Each object's box, and again a board's length away if it lies across a wrapping side. A box is
    // listed under its velocity and each band that it touches.
    let mut boxes: Vec<([i64; 4], Rect, usize, Point)> = Vec::with_capacity(members.len());
    for (number, (_, object)) in members.iter().enumerate() {
        let hull = object.hull_at(generation).grown(object.form.is_ship().into());
        let [x, y, period] = if object.form.is_ship() { object.form.velocity() } else { [0; 3] };
        let (first, last) = (hull.corner(), hull.last());
        let corners = [first, last, Point::new(first.x, last.y), Point::new(last.x, first.y)];
        let moves = corners.map(|corner| space.wrapped(corner) - corner);
        for (_, &by) in moves.iter().enumerate().filter(|(nth, by)| !moves[..*nth].contains(by)) {
            let hull = hull.shifted(by);
            let bands = hull.x.div_euclid(BAND)..=hull.last().x.div_euclid(BAND);
            boxes.extend(bands.map(|band| ([x, y, period, band], hull, number, by)));
        }
    }
    boxes.sort_unstable_by_key(|&(list, hull, ..)| (list, hull.y));

    let mut sets = DisjointSets::new(members.len());
    for (nth, &(list, hull, one, by)) in boxes.iter().enumerate() {
        let beside =
            boxes[nth + 1..].iter().take_while(|other| other.0 == list && other.1.y < hull.end().y);
        let overlapping =
            beside.filter(|other| other.1.x < hull.end().x && hull.x < other.1.end().x);
        for &(_, _, other, its_by) in overlapping {
            let [(plane, object), (its_plane, it)] = [members[one], members[other]];
            if plane == its_plane || sets.find(one) == sets.find(other) {
                continue;
            }
            let object = Object { origin: object.origin + by - its_by, ..object.clone() };
            let phases = lcm(object.form.period, it.form.period).min(MOST_PHASES);
            if (0..phases).any(|time| object.shared_cells(time, it, time) > 0) {
                sets.join(one, other);
            }
        }
    }
    let figure = |members: &[(Plane, &Object)]| Figure {
        members: members.iter().map(|&(plane, object)| (plane, object.clone())).collect(),
    };
    sets.gather(&members).iter().filter(|members| members.len() > 1).map(figure).collect()
}
