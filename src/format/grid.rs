//! Golly's notation for a bounded board, which follows the rule.

use crate::model::{Axis, Side, Size, Space};
use crate::{Error, Result};

/// Golly's `:Tw,h` or `:Pw,h`, in which 0 is an open direction and one number stands for both.
pub fn read_grid(suffix: &str) -> Result<Space> {
    let unsupported = || {
        Error::input(format!(
            "cannot run the grid `{suffix}`: Life+ has tori (:Tw,h) and planes (:Pw,h), \
             but no twisted, shifted or spherical grids"
        ))
    };
    let (kind, lengths) = suffix.split_at_checked(2).ok_or_else(unsupported)?;
    let closed = match kind {
        ":T" | ":t" => Side::Wrap,
        ":P" | ":p" => Side::Absorb,
        _ => return Err(unsupported()),
    };
    let square = || lengths.parse().ok().map(|side| Size::new(side, side));
    let size = two_lengths(lengths, &[',']).or_else(square).ok_or_else(unsupported)?;
    let [x, y] =
        [size.width, size.height].map(|cells| if cells == 0 { Side::Open } else { closed });
    Space::new(size, [y, x, y, x])
}

/// The suffix under which Golly runs `space` just as we do, if there is one.
pub fn nearest_grid(space: Space) -> String {
    let length = |axis: Axis, closed: Side| match [axis.low(), axis.high()] {
        [Side::Open, Side::Open] => Some(0),
        ends => (ends == [closed; 2]).then_some(axis.size()),
    };
    let suffixes = [('T', Side::Wrap), ('P', Side::Absorb)].map(|(letter, closed)| {
        let (width, height) = length(space.x, closed).zip(length(space.y, closed))?;
        (width + height > 0).then(|| format!(":{letter}{width},{height}"))
    });
    suffixes.into_iter().flatten().next().unwrap_or_default()
}

pub fn two_lengths(text: &str, separators: &[char]) -> Option<Size> {
    let (width, height) = text.split_once(separators)?;
    Some(Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?))
}
