//! A glider of Conway's rule as a place and a phase, and the diagonals that gliders fly along.

use std::ops::Range;

use crate::model::{Point, Rect, Size};

/// The cells of a glider that flies to the south-east, in each phase. After the last, it is in the first again, a cell
/// further on.
const PHASES: [[(i64, i64); 5]; 4] = [
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)],
    [(0, 1), (2, 1), (1, 2), (2, 2), (1, 3)],
    [(2, 1), (0, 2), (2, 2), (1, 3), (2, 3)],
    [(1, 1), (2, 2), (3, 2), (1, 3), (2, 3)],
];

/// A cell's *place* is how far along the diagonal it lies, eastwards, and its *lane* how far across. A step to the next cell
/// in a row changes each by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Diagonal {
    /// The rows that it goes down for each column: 1 or -1.
    slope: i8,
}

impl Diagonal {
    pub const BOTH: [Self; 2] = [Self { slope: 1 }, Self { slope: -1 }];

    pub fn place(self, cell: Point) -> i64 {
        cell.x + i64::from(self.slope) * cell.y
    }

    /// The places of an area's cells.
    pub fn span(self, area: Rect) -> Range<i64> {
        let [width, height] = [area.width, area.height].map(|side| side as i64);
        let first = self.place(area.corner()) - if self.slope < 0 { height - 1 } else { 0 };
        first..first + width + height - 1
    }

    pub fn span_of_square(self, corner: Point, level: u32) -> Range<i64> {
        self.span(Rect::new(corner, Size::new(1 << level, 1 << level)))
    }

    /// A glider at the origin in each phase, flying each way.
    pub fn gliders(self) -> impl Iterator<Item = Glider> {
        let glider = move |east: i8, phase: u8| Glider {
            corner: Point::ORIGIN,
            east,
            diagonal: self,
            phase,
        };
        [1, -1].into_iter().flat_map(move |east| (0..4).map(move |phase| glider(east, phase)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glider {
    /// The first cell of the square that holds all four phases.
    pub corner: Point,
    /// 1 if it flies eastwards, and otherwise -1.
    east: i8,
    diagonal: Diagonal,
    phase: u8,
}

impl Glider {
    pub const SIDE: i64 = 4;

    /// What four generations add to its corner.
    fn velocity(self) -> Point {
        Point::new(self.east.into(), (self.east * self.diagonal.slope).into())
    }

    /// 0 if it flies eastwards, and otherwise 1.
    pub fn heading(self) -> usize {
        usize::from(self.east < 0)
    }

    pub fn place(self) -> i64 {
        self.diagonal.place(self.corner)
    }

    pub fn lane(self) -> i64 {
        2 * self.corner.x - self.place()
    }

    /// How far it has come, in generations. Gliders that have one heading keep their order by this.
    pub fn progress(self) -> i64 {
        2 * i64::from(self.east) * self.place() + i64::from(self.phase)
    }

    /// `generations` may be negative.
    pub fn after(self, generations: i64) -> Self {
        let (time, Point { x, y }) = (i64::from(self.phase) + generations, self.velocity());
        let corner = self.corner + Point::new(x * time.div_euclid(4), y * time.div_euclid(4));
        Self { corner, phase: time.rem_euclid(4) as u8, ..self }
    }

    pub fn shifted(self, by: Point) -> Self {
        Self { corner: self.corner + by, ..self }
    }

    pub fn cells(self) -> [Point; 5] {
        let velocity = self.velocity();
        let turned =
            |offset: i64, speed: i64| if speed > 0 { offset } else { Self::SIDE - 1 - offset };
        PHASES[usize::from(self.phase)]
            .map(|(x, y)| self.corner + Point::new(turned(x, velocity.x), turned(y, velocity.y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Backend;
    use crate::model::{Board, Colour, Pattern, World};
    use crate::testing::stepped;

    #[test]
    fn gliders_fly_as_on_the_reference_engine() {
        let pattern =
            |glider: Glider| Pattern::from_iter(glider.cells().map(|cell| (cell, Colour::WHITE)));
        for glider in Diagonal::BOTH.into_iter().flat_map(Diagonal::gliders) {
            let board = Board::new(World::default(), pattern(glider)).unwrap();
            for generations in 0..9 {
                let later = glider.after(generations);
                assert_eq!(
                    pattern(later),
                    stepped(&Backend::Reference, &board, generations as u64).pattern
                );
                assert_eq!(
                    (later.lane(), later.progress()),
                    (glider.lane(), glider.progress() + generations)
                );
                assert_eq!(later.after(-generations), glider);
            }
        }
    }
}
