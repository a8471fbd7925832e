//! A glider in free flight, and a few of them that are about to meet.

use crate::fault::{Fault, Result};
use crate::model::{Colour, Point, Rect, Space};
use crate::study::census::{Cell, LocalRule, in_reading_order};

/// The phases of a glider that flies down and to the right. The next is the first again, a cell further on.
const PHASES: [[(i64, i64); 5]; 4] = [
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)],
    [(0, 1), (2, 1), (1, 2), (2, 2), (1, 3)],
    [(2, 1), (0, 2), (2, 2), (1, 3), (2, 3)],
    [(1, 1), (2, 2), (3, 2), (1, 3), (2, 3)],
];

const HEADINGS: [(i8, i8); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];

/// A glider as it is at generation 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glider {
    pub origin: Point,
    heading: (i8, i8),
    phase: u8,
    pub colour: Colour,
}

/// Two or three gliders.
#[derive(Clone, Debug)]
pub struct Gliders(pub Vec<Glider>);

/// The same for gliders that differ only by a shift, a turn or a reflection.
pub type Key = Vec<(i16, i16, u8)>;

impl Glider {
    /// The sixteen gliders at the origin.
    pub fn all() -> [Self; 16] {
        std::array::from_fn(|nth| Self {
            origin: Point::ORIGIN,
            heading: HEADINGS[nth / 4],
            phase: nth as u8 % 4,
            colour: Colour::WHITE,
        })
    }

    pub fn at(self, origin: Point) -> Self {
        Self { origin, ..self }
    }

    /// Refuses a rule under which the glider does not fly, or turns and reflections make a difference.
    pub fn check_flies(rule: &LocalRule) -> Result<()> {
        let flies = |glider: Self| {
            let [now, next] = [0, 1].map(|time| in_reading_order(glider.after(time).cells()));
            (0..2).all(|parity| rule.step(Space::INFINITE, parity, &now) == next)
        };
        let name = rule.world.rule;
        match (Self::all().into_iter().all(flies), name.is_isotropic() && !name.alternates()) {
            (true, true) => Ok(()),
            (false, _) => Err(Fault::input(format!("the glider does not fly under {name}"))),
            _ => Err(Fault::input(format!(
                "{name} is not isotropic, and collisions are for isotropic rules"
            ))),
        }
    }

    /// The index in [`Self::all`] of the glider with the same heading and phase.
    pub fn shape(self) -> usize {
        4 * (usize::from(self.heading.0 < 0) + 2 * usize::from(self.heading.1 < 0))
            + usize::from(self.phase)
    }

    /// The glider as it is so many generations later, or earlier.
    pub fn after(self, generations: i64) -> Self {
        let age = i64::from(self.phase) + generations;
        let travel = self.turned((1, 1)).times(age.div_euclid(4));
        Self { origin: self.origin + travel, phase: age.rem_euclid(4) as u8, ..self }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        PHASES[usize::from(self.phase)]
            .into_iter()
            .map(move |cell| (self.origin + self.turned(cell), self.colour))
    }

    fn turned(self, (x, y): (i64, i64)) -> Point {
        Point::new(x * i64::from(self.heading.0), y * i64::from(self.heading.1))
    }
}

impl Gliders {
    pub fn after(&self, generations: i64) -> Self {
        Self(self.0.iter().map(|glider| glider.after(generations)).collect())
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(|glider| glider.cells())
    }

    pub fn coloured(&self, colours: &[Colour]) -> Self {
        Self(
            self.0
                .iter()
                .zip(colours)
                .map(|(&glider, &colour)| Glider { colour, ..glider })
                .collect(),
        )
    }

    /// Puts collisions in an order that does not depend on which core ran them.
    pub fn order(&self) -> Vec<(i64, i64, usize, u8)> {
        self.0
            .iter()
            .map(|glider| (glider.origin.x, glider.origin.y, glider.shape(), glider.colour.state()))
            .collect()
    }

    pub fn key(&self, rule: &LocalRule) -> Key {
        let images = rule.symmetries.iter().map(|map| {
            let cells: Vec<Cell> =
                self.cells().map(|(cell, colour)| (map.apply(cell), colour)).collect();
            let corner =
                Rect::around(cells.iter().map(|cell| cell.0)).map_or(Point::ORIGIN, Rect::corner);
            let packed = |(cell, colour): Cell| {
                ((cell.x - corner.x) as i16, (cell.y - corner.y) as i16, colour.state())
            };
            let mut image: Key = cells.into_iter().map(packed).collect();
            image.sort_unstable();
            image
        });
        images.min().unwrap_or_default()
    }
}
