//! The cells that count as a cell's neighbours.

use crate::model::{Point, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    /// The eight cells around.
    Moore,
    /// The four cells up, down, left and right.
    VonNeumann,
    /// As in Golly, the eight but for the north-east and the south-west.
    Hexagonal,
    /// The two cells to the left and right.
    Line,
    /// The cells within a range of more than 1, as are `Diamond` and `Round`.
    Square(u32),
    Diamond(u32),
    Round(u32),
}

impl Neighbourhood {
    pub fn reach(self) -> u32 {
        match self {
            Self::Square(range) | Self::Diamond(range) | Self::Round(range) => range,
            _ => 1,
        }
    }

    /// In reading order, without the cell itself.
    pub fn offsets(self) -> impl Iterator<Item = Point> {
        let reach = i64::from(self.reach());
        let has = move |&Point { x, y }: &Point| match self {
            _ if (x, y) == (0, 0) => false,
            Self::Moore | Self::Square(_) => true,
            Self::VonNeumann | Self::Diamond(_) => x.abs() + y.abs() <= reach,
            Self::Hexagonal => x + y != 0,
            Self::Line => y == 0,
            Self::Round(_) => x * x + y * y <= reach * (reach + 1),
        };
        let side = 2 * u64::from(self.reach()) + 1;
        Size::new(side, side).centred().points().filter(has)
    }

    /// The places in the 3×3, from 0 to 8, of the neighbours that lie within it.
    pub fn places(self) -> Vec<usize> {
        self.offsets().filter_map(Self::place).collect()
    }

    pub fn place(Point { x, y }: Point) -> Option<usize> {
        (x.abs().max(y.abs()) <= 1).then(|| (4 + x + 3 * y) as usize)
    }
}
