//! Golly's other ways of joining the sides of a board that wraps all round.

use super::{Point, Size};
use crate::fault::{Fault, Result};
use crate::words;

/// The engines keep every tile along the sides of a twisted board, even the empty ones.
const LONGEST_SIDE: u64 = 1 << 16;

/// `axis` is 0 if x changes on crossing the top or bottom, and 1 if y changes at the left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Twist {
    /// A torus on which a pattern comes back `by` cells along.
    Shifted { axis: usize, by: i64 },
    /// A pattern comes back mirrored across one pair of sides, and perhaps one cell along.
    Klein { axis: usize, is_shifted: bool },
    /// A pattern comes back mirrored across both pairs of sides.
    CrossSurface,
    /// The top is joined to the left, and the bottom to the right.
    Sphere,
}

impl Twist {
    /// The names that the `edges` option takes.
    pub const NAMED: [(&str, Self); 4] = [
        ("klein", Self::Klein { axis: 0, is_shifted: false }),
        ("klein-sideways", Self::Klein { axis: 1, is_shifted: false }),
        ("cross-surface", Self::CrossSurface),
        ("sphere", Self::Sphere),
    ];
    pub const SHIFTS: [&str; 2] = ["shift-x", "shift-y"];

    /// Adds a shift to a Klein bottle, or to a plain torus if `twist` is `None`.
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

    /// Checks and normalises the twist for this size. As in Golly, an odd Klein bottle has no shift.
    pub fn fitted(self, size: Size) -> Result<Option<Self>> {
        let lengths = [size.width, size.height];
        if lengths.iter().any(|length| !(1..=LONGEST_SIDE).contains(length)) {
            let limit = words::grouped(LONGEST_SIDE);
            let refusal = format!("a {} is from 1 to {limit} cells each way", self.noun());
            return Err(Fault::input(refusal));
        }
        match self {
            Self::Sphere if size.width != size.height => {
                Err(Fault::input(format!("a sphere is as wide as it is high, and not {size}")))
            }
            Self::Shifted { axis, by } => Self::shifted(None, axis, by % lengths[axis] as i64),
            Self::Klein { axis, .. } if !lengths[axis].is_multiple_of(2) => {
                Ok(Some(Self::Klein { axis, is_shifted: false }))
            }
            other => Ok(Some(other)),
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Shifted { .. } => "shifted torus",
            Self::Klein { .. } => "Klein bottle",
            Self::CrossSurface => "cross-surface",
            Self::Sphere => "sphere",
        }
    }

    /// The value of the `edges` option that gives this twist.
    pub fn edges(self) -> String {
        match self {
            Self::Shifted { axis, by } => format!("wrap,{}={by}", Self::SHIFTS[axis]),
            Self::Klein { axis, is_shifted: true } => {
                format!("{},{}=1", Self::NAMED[axis].0, Self::SHIFTS[axis])
            }
            Self::Klein { axis, .. } => Self::NAMED[axis].0.into(),
            Self::CrossSurface | Self::Sphere => self.noun().into(),
        }
    }

    /// Maps a ghost cell beyond the sides to the board's cell. Both count from the board's corner.
    pub fn joined(self, cell: Point, size: Size) -> Point {
        let lengths = [size.width as i64, size.height as i64];
        let mut at = [cell.x, cell.y];
        while let Some(crossed) = [1, 0].into_iter().find(|&i| !(0..lengths[i]).contains(&at[i])) {
            let (along, sign) = (1 - crossed, at[crossed].signum());
            if self == Self::Sphere {
                let mirror = if sign < 0 { -1 } else { 2 * lengths[0] - 1 };
                (at[crossed], at[along]) = (at[along], mirror - at[crossed]);
                continue;
            }
            let mirrored = lengths[along] - 1 - at[along];
            at[crossed] -= sign * lengths[crossed];
            at[along] = match self {
                Self::Shifted { axis, by } if axis == along => at[along] + sign * by,
                Self::Klein { axis, is_shifted } if axis == along => {
                    mirrored - i64::from(is_shifted)
                }
                Self::CrossSurface => mirrored,
                _ => at[along],
            };
        }
        Point::new(at[0], at[1])
    }
}
