//! A few gliders that are about to meet.

use crate::fault::{Fault, Result};
use crate::model::{Colour, Glider, Point, Rect, Space};
use crate::study::census::{Cell, LocalRule, in_reading_order};

/// Up to three gliders, as they are at generation 0.
#[derive(Clone, Debug)]
pub struct Gliders(pub Vec<(Glider, Colour)>);

/// The same for gliders that differ only by a shift, a turn or a reflection.
pub type Key = Vec<(i16, i16, u8)>;

/// Refuses a rule under which the glider does not fly, or turns and reflections make a difference.
pub fn check_gliders_fly(rule: &LocalRule) -> Result<()> {
    let flies = |glider: Glider| {
        let [now, next] =
            [0, 1].map(|time| in_reading_order(Gliders::lone(glider.after(time)).cells()));
        (0..2).all(|parity| rule.step(Space::INFINITE, parity, &now) == next)
    };
    let name = rule.world.rule;
    match (Glider::all().into_iter().all(flies), name.is_isotropic() && !name.alternates()) {
        (true, true) => Ok(()),
        (false, _) => Err(Fault::input(format!("the glider does not fly under {name}"))),
        _ => Err(Fault::input(format!(
            "{name} is not isotropic, and collisions are for isotropic rules"
        ))),
    }
}

impl Gliders {
    pub fn lone(glider: Glider) -> Self {
        Self(vec![(glider, Colour::WHITE)])
    }

    pub fn after(&self, generations: i64) -> Self {
        Self(self.0.iter().map(|&(glider, colour)| (glider.after(generations), colour)).collect())
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(|&(glider, colour)| glider.cells().map(|cell| (cell, colour)))
    }

    pub fn coloured(&self, colours: &[Colour]) -> Self {
        Self(self.0.iter().zip(colours).map(|(&(glider, _), &colour)| (glider, colour)).collect())
    }

    /// Puts collisions in an order that does not depend on which core ran them.
    pub fn order(&self) -> Vec<(i64, i64, usize, u8)> {
        self.0
            .iter()
            .map(|(glider, colour)| {
                (glider.origin.x, glider.origin.y, glider.shape(), colour.state())
            })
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
