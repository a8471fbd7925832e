//! The cells that count as a cell's neighbours.

use crate::model::{Point, Size, Tiling};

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
    /// The cells of a rule of Larger than Life, which gives their [weights](super::family::Family::weights).
    Wide { reach: u32, tiling: Tiling },
}

impl Neighbourhood {
    pub fn reach(self) -> u32 {
        if let Self::Wide { reach, .. } = self { reach } else { 1 }
    }

    pub fn tiling(self) -> Tiling {
        match self {
            Self::Hexagonal => Tiling::Hexagons,
            Self::Wide { tiling, .. } => tiling,
            _ => Tiling::Squares,
        }
    }

    /// The neighbours that may lie in the 3×3, in reading order, without the cell itself.
    pub fn offsets(self) -> impl Iterator<Item = Point> {
        let has = move |&Point { x, y }: &Point| match self {
            _ if (x, y) == (0, 0) => false,
            Self::Moore | Self::Wide { .. } => true,
            Self::VonNeumann => x == 0 || y == 0,
            Self::Hexagonal => x + y != 0,
            Self::Line => y == 0,
        };
        Size::new(3, 3).centred().points().filter(has)
    }

    /// The places in the 3×3, from 0 to 8, of the neighbours that lie within it.
    pub fn places(self) -> Vec<usize> {
        self.offsets().filter_map(Self::place).collect()
    }

    pub fn place(Point { x, y }: Point) -> Option<usize> {
        (x.abs().max(y.abs()) <= 1).then(|| (4 + x + 3 * y) as usize)
    }
}
