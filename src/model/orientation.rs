//! The eight ways to lay a figure down.

use super::{Pattern, Point, Size};

/// A flip, then clockwise quarter turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    pub flip: Option<Flip>,
    pub quarter_turns: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flip {
    LeftRight,
    TopBottom,
}

impl Orientation {
    /// The eight rotations and reflections of a square.
    pub fn all() -> impl Iterator<Item = Self> {
        let turns = |flip| (0..4).map(move |quarter_turns| Self { flip, quarter_turns });
        turns(None).chain(turns(Some(Flip::LeftRight)))
    }

    /// Turns the cells in a box of `size` at the origin. The new box is at the origin too.
    pub fn apply(self, cells: Pattern, size: Size) -> (Pattern, Size) {
        if self == Self::default() {
            return (cells, size);
        }
        let right = size.width as i64 - 1;
        let bottom = size.height as i64 - 1;
        let place = |Point { x, y }: Point| {
            let (x, y) = match self.flip {
                Some(Flip::LeftRight) => (right - x, y),
                Some(Flip::TopBottom) => (x, bottom - y),
                None => (x, y),
            };
            match self.quarter_turns % 4 {
                0 => Point::new(x, y),
                1 => Point::new(bottom - y, x),
                2 => Point::new(right - x, bottom - y),
                _ => Point::new(y, right - x),
            }
        };
        // A whole block is turned at a time, by what becomes of a step right and a step down.
        let [across, down] =
            [Point::new(1, 0), Point::new(0, 1)].map(|step| place(step) - place(Point::ORIGIN));
        let mut turned = Pattern::default();
        for (corner, block) in cells.blocks() {
            let mut block = if across.x == 0 { block.transposed() } else { block.clone() };
            if across.x + down.x < 0 {
                block.planes_mut().flatten().for_each(|row| *row = row.reverse_bits());
            }
            if across.y + down.y < 0 {
                block.planes_mut().for_each(|rows| rows.reverse());
            }
            let [first, last] = [corner, corner + Point::new(63, 63)].map(place);
            turned.superpose_block(Point::new(first.x.min(last.x), first.y.min(last.y)), &block);
        }
        (turned, self.size_of(size))
    }

    pub fn size_of(self, size: Size) -> Size {
        if self.quarter_turns % 2 == 1 { Size::new(size.height, size.width) } else { size }
    }
}
