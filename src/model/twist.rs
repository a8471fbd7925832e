//! Golly's other ways of joining the sides of a board that wraps all round.

use super::{Point, Size};
use crate::fault::{Fault, Result};
use crate::words;

/// The tiles all round such a board are kept, whether or not they have life.
const LONGEST_SIDE: u64 = 1 << 16;

/// `axis` is 0 if x changes as life crosses the top or the bottom, and 1 if y does at the left or the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Twist {
    /// A torus on which life comes back so many cells along.
    Shifted { axis: usize, by: i64 },
    /// Life comes back mirrored across one pair of sides, and perhaps a cell along.
    Klein { axis: usize, is_shifted: bool },
    /// And here across both.
    CrossSurface,
    /// The top is joined to the left, and the bottom to the right.
    Sphere,
}

impl Twist {
    /// As the `edges` option takes them.
    pub const NAMED: [(&str, Self); 4] = [
        ("klein", Self::Klein { axis: 0, is_shifted: false }),
        ("klein-sideways", Self::Klein { axis: 1, is_shifted: false }),
        ("cross-surface", Self::CrossSurface),
        ("sphere", Self::Sphere),
    ];
    pub const SHIFTS: [&str; 2] = ["shift-x", "shift-y"];

    /// A torus or a Klein bottle, with a shift.
    pub fn shifted(twist: Option<Self>, axis: usize, by: i64) -> Result<Option<Self>> {
        match twist {
            _ if by == 0 => Ok(twist),
            None => Ok(Some(Self::Shifted { axis, by })),
            Some(Self::Klein { axis: twisted, .. }) if twisted == axis => {
                Ok(Some(Self::Klein { axis, is_shifted: true }))
            }
            _ => Err(Fault::input(
                "only one pair of a torus's sides, or the twisted pair of a Klein bottle's, can be shifted",
            )),
        }
    }

    /// As it is on a board of this size. As in Golly, a Klein bottle of odd length has no shift.
    pub fn fitted(self, size: Size) -> Result<Option<Self>> {
        let lengths = [size.width, size.height];
        if lengths.iter().any(|length| !(1..=LONGEST_SIDE).contains(length)) {
            let limit = words::grouped(LONGEST_SIDE);
            return Err(Fault::input(format!(
                "a {} is from 1 to {limit} cells each way",
                self.noun()
            )));
        }
        Ok(match self {
            Self::Sphere if size.width != size.height => {
                return Err(Fault::input(format!(
                    "a sphere is as wide as it is high, and not {size}"
                )));
            }
            Self::Shifted { axis, by } => Self::shifted(None, axis, by % lengths[axis] as i64)?,
            Self::Klein { axis, is_shifted } => Some(Self::Klein {
                axis,
                is_shifted: is_shifted && lengths[axis].is_multiple_of(2),
            }),
            other => Some(other),
        })
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Shifted { .. } => "shifted torus",
            Self::Klein { .. } => "Klein bottle",
            Self::CrossSurface => "cross-surface",
            Self::Sphere => "sphere",
        }
    }

    /// As the `edges` option takes it.
    pub fn edges(self) -> String {
        match self {
            Self::Shifted { axis, by } => format!("wrap,{}={by}", Self::SHIFTS[axis]),
            Self::Klein { axis, is_shifted: true } => {
                format!("{},{}=1", Self::NAMED[axis].0, Self::SHIFTS[axis])
            }
            _ => Self::NAMED
                .iter()
                .filter(|(_, named)| *named == self)
                .map(|(name, _)| *name)
                .collect(),
        }
    }

    /// The cell of a board that a cell beyond its sides stands for. Both count from the board's corner.
    pub fn joined(self, cell: Point, size: Size) -> Point {
        let lengths = [size.width as i64, size.height as i64];
        let mut at = [cell.x, cell.y];
        while let Some(crossed) = [1, 0].into_iter().find(|&i| !(0..lengths[i]).contains(&at[i])) {
            let (along, way) = (1 - crossed, at[crossed].signum());
            let mirrored = lengths[along] - 1 - at[along];
            (at[crossed], at[along]) = match self {
                Self::Sphere => {
                    (at[along], if way < 0 { -1 } else { 2 * lengths[0] - 1 } - at[crossed])
                }
                _ => (
                    at[crossed] - way * lengths[crossed],
                    match self {
                        Self::Shifted { axis, by } if axis == along => at[along] + way * by,
                        Self::Klein { axis, is_shifted } if axis == along => {
                            mirrored - i64::from(is_shifted)
                        }
                        Self::CrossSurface => mirrored,
                        _ => at[along],
                    },
                ),
            };
        }
        Point::new(at[0], at[1])
    }
}
