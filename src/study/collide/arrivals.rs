//! Finds every way for one more glider to arrive at what some others are doing.
//!
//! Two sets of cells *touch* in a generation if the next generation of both together is not that of each alone. The
//! history of the first gliders is worked out once, from long before they meet. Then, for each generation of it, a new
//! glider is tried in every heading, phase and place. It arrives then if it touches that generation and no earlier one.

use std::ops::Range;

use super::gliders::Gliders;
use crate::host::yield_now;
use crate::model::{Colour, Glider, Point, Rect, Space};
use crate::study::census::{Cell, LocalRule, in_reading_order};

/// Gliders are given as they are this many generations before they first touch, so that they can be told apart.
pub const LEAD: i64 = 8;

/// Three gliders can cause a birth that no two of them do. That can be so only while the first two are side by side,
/// which is for less than this many generations before they touch.
const SIDE_BY_SIDE: i64 = 16;

/// Some cells, as the arrangement of the 3×3 around each cell of an area.
struct Arrangements {
    area: Rect,
    all: Vec<u16>,
}

impl Arrangements {
    fn of(rule: &LocalRule, cells: impl Iterator<Item = Cell>) -> Self {
        let cells: Vec<Point> = cells.map(|cell| cell.0).collect();
        let area =
            Rect::around(cells.iter().copied()).unwrap_or(Rect::cell(Point::ORIGIN)).grown(1);
        let mut found = Self { area, all: vec![0; area.size().area() as usize] };
        for cell in cells {
            for &(offset, bit) in &rule.places {
                let index = found.index(cell - offset);
                found.all[index] |= bit;
            }
        }
        found
    }

    fn index(&self, cell: Point) -> usize {
        ((cell.y - self.area.y) * self.area.width as i64 + cell.x - self.area.x) as usize
    }

    /// Whether these cells touch some `others` that are moved `by` some cells. Two births in one place count.
    fn touch(&self, rule: &LocalRule, others: &Self, by: Point) -> bool {
        let Some(shared) = self.area.intersection(others.area.shifted(by)) else { return false };
        let lives = |arrangement: u16| u8::from(rule.lives(0, arrangement));
        (shared.y..shared.end().y).any(|y| {
            let first = Point::new(shared.x, y);
            let ours = &self.all[self.index(first)..][..shared.width as usize];
            let theirs = &others.all[others.index(first - by)..];
            ours.iter().zip(theirs).any(|(&a, &b)| a != 0 && lives(a | b) != lives(a) + lives(b))
        })
    }
}

/// The first gliders, with one more in every way in which it can first touch them in one of the generations `times`.
/// Two first gliders must first touch in generation 0. Each result is [`LEAD`] generations before its first touch.
pub async fn arrivals(rule: &LocalRule, first: &Gliders, times: Range<i64>) -> Vec<Gliders> {
    // Nothing spreads faster than a cell a generation, so a glider that arrives in time has passed the others by then.
    let earliest = -2 * times.end - 32;
    let mut history: Vec<Arrangements> =
        (earliest..0).map(|time| Arrangements::of(rule, first.after(time).cells())).collect();
    let mut cells = in_reading_order(first.cells());
    for _ in 0..times.end {
        history.push(Arrangements::of(rule, cells.iter().copied()));
        cells = rule.step(Space::INFINITE, 0, &cells);
    }
    let shapes = Glider::all().map(|glider| Arrangements::of(rule, Gliders::lone(glider).cells()));
    let then = |time: i64| &history[(time - earliest) as usize];
    let touches =
        |glider: Glider, time: i64| then(time).touch(rule, &shapes[glider.shape()], glider.origin);
    let touches_one = |glider: Glider, time: i64| {
        let touches = |(other, _): &(Glider, Colour)| {
            shapes[other.shape()].touch(rule, &shapes[glider.shape()], glider.origin - other.origin)
        };
        first.after(time).0.iter().any(touches)
    };

    let mut found = Vec::new();
    let start = if first.0.len() > 1 { times.start - SIDE_BY_SIDE } else { times.start };
    for time in start..times.end {
        yield_now().await;
        for origin in then(time).area.grown(4).points() {
            for glider in Glider::all().map(|glider| glider.shifted(origin)) {
                let is_first_touch = touches(glider, time)
                    && (earliest..time)
                        .rev()
                        .all(|before| !touches(glider.after(before - time), before));
                // If the new glider touches one of the others before they touch, those two are the first gliders.
                if is_first_touch && (time >= 0 || !touches_one(glider, time)) {
                    let mut all = first.clone();
                    all.0.push((glider.after(-time), Colour::WHITE));
                    let first_touch = if first.0.len() > 1 { time.min(0) } else { time };
                    found.push(all.after(first_touch - LEAD));
                }
            }
        }
    }
    found
}
