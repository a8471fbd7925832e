//! A glider of Conway's rule as a place and a phase, and the diagonals that gliders fly along.

use std::ops::Range;

use super::{Point, Rect, Size};

/// The cells of a glider that flies to the south-east, in each phase. After the last, it is in the first again, a cell
/// further on.
const PHASES: [[(i64, i64); 5]; 4] = [
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)],
    [(0, 1), (2, 1), (1, 2), (2, 2), (1, 3)],
    [(2, 1), (0, 2), (2, 2), (1, 3), (2, 3)],
    [(1, 1), (2, 2), (3, 2), (1, 3), (2, 3)],
];

const VELOCITIES: [(i8, i8); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];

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
        Glider::all().into_iter().filter(move |glider| glider.diagonal() == self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glider {
    /// The rear corner of the square that holds all four phases.
    pub origin: Point,
    /// What four generations add to its origin.
    velocity: (i8, i8),
    phase: u8,
}

impl Glider {
    /// The side of that square.
    pub const SIDE: i64 = 4;

    /// The sixteen gliders at the origin.
    pub fn all() -> [Self; 16] {
        std::array::from_fn(|nth| Self {
            origin: Point::ORIGIN,
            velocity: VELOCITIES[nth / 4],
            phase: nth as u8 % 4,
        })
    }

    /// The index in [`Self::all`] of the glider with the same velocity and phase.
    pub fn shape(self) -> usize {
        4 * (self.heading() + 2 * usize::from(self.velocity.1 < 0)) + usize::from(self.phase)
    }

    /// 0 if it flies eastwards, and otherwise 1.
    pub fn heading(self) -> usize {
        usize::from(self.velocity.0 < 0)
    }

    fn diagonal(self) -> Diagonal {
        Diagonal { slope: self.velocity.0 * self.velocity.1 }
    }

    pub fn place(self) -> i64 {
        self.diagonal().place(self.origin)
    }

    pub fn lane(self) -> i64 {
        2 * self.origin.x - self.place()
    }

    /// How far it has come, in generations. Gliders that have one heading keep their order by this.
    pub fn progress(self) -> i64 {
        2 * i64::from(self.velocity.0) * self.place() + i64::from(self.phase)
    }

    /// `generations` may be negative.
    pub fn after(self, generations: i64) -> Self {
        let time = i64::from(self.phase) + generations;
        let travel = time.div_euclid(4);
        Self { origin: self.ahead((travel, travel)), phase: time.rem_euclid(4) as u8, ..self }
    }

    pub fn shifted(self, by: Point) -> Self {
        Self { origin: self.origin + by, ..self }
    }

    pub fn cells(self) -> [Point; 5] {
        PHASES[usize::from(self.phase)].map(|cell| self.ahead(cell))
    }

    /// The north-west corner of its square.
    pub fn corner(self) -> Point {
        let front = self.ahead((Self::SIDE - 1, Self::SIDE - 1));
        Point::new(front.x.min(self.origin.x), front.y.min(self.origin.y))
    }

    /// The cell that is so many columns and rows from the origin, in the direction of flight.
    fn ahead(self, (x, y): (i64, i64)) -> Point {
        self.origin + Point::new(x * i64::from(self.velocity.0), y * i64::from(self.velocity.1))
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
        for (shape, glider) in Glider::all().into_iter().enumerate() {
            assert_eq!(glider.shape(), shape);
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
                let square = Rect::new(later.corner(), Size::new(4, 4));
                assert!(later.cells().into_iter().all(|cell| square.contains(cell)));
            }
        }
    }
}
