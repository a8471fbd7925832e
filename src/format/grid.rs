//! Golly's notation for a bounded board, which follows the rule.

use super::fields::split_before;
use crate::fault::{Fault, Result};
use crate::model::{Axis, Side, Size, Space, Twist};

/// A plane (`:P30,20`), a torus (`:T30,20` or `:T30+5,20`), a Klein bottle (`:K30*,20`), a
/// cross-surface (`:C30,20`) or a sphere (`:S30`). 0 is an open direction, and one number stands for both.
pub fn read_grid(suffix: &str) -> Result<Space> {
    let refusal = |reason: &dyn std::fmt::Display| {
        Fault::input(format!("cannot run the grid `{suffix}`: {reason}"))
    };
    let malformed =
        || refusal(&"it is none of :P30,20, :T30,20, :T30+5,20, :K30*,20, :C30,20 and :S30");
    let (kind, lengths) = suffix.split_at_checked(2).ok_or_else(malformed)?;
    let (across, down) =
        lengths.split_once(',').map_or((lengths, None), |(across, down)| (across, Some(down)));
    let across = Length::read(across).ok_or_else(malformed)?;
    let down = down
        .map_or(Some(Length { cells: across.cells, is_twisted: false, shift: 0 }), Length::read);
    let lengths = [across, down.ok_or_else(malformed)?];

    let klein = |axis: usize| Some(Twist::Klein { axis, is_shifted: false });
    let (closed, mut twist) =
        match (&*kind.to_ascii_uppercase(), lengths.map(|length| length.is_twisted)) {
            (":P", [false, false]) if lengths.iter().all(|length| length.shift == 0) => {
                (Side::Absorb, None)
            }
            (":T", [false, false]) => (Side::Wrap, None),
            (":K", [true, false]) => (Side::Wrap, klein(0)),
            (":K", [false, _]) => (Side::Wrap, klein(1)),
            (":C", [false, false]) => (Side::Wrap, Some(Twist::CrossSurface)),
            (":S", [false, false]) => (Side::Wrap, Some(Twist::Sphere)),
            _ => return Err(malformed()),
        };
    for (axis, length) in lengths.into_iter().enumerate() {
        twist = Twist::shifted(twist, axis, length.shift).map_err(|cause| refusal(&cause))?;
    }
    let [x, y] = lengths.map(|length| if length.cells == 0 { Side::Open } else { closed });
    let space = Space::new(Size::new(lengths[0].cells, lengths[1].cells), [y, x, y, x])?;
    space.twisted(twist).map_err(|cause| refusal(&cause))
}

#[derive(Clone, Copy)]
struct Length {
    cells: u64,
    is_twisted: bool,
    shift: i64,
}

impl Length {
    fn read(text: &str) -> Option<Self> {
        let (length, shift) = split_before(text.trim(), |c| c == '+' || c == '-');
        Some(Self {
            cells: length.strip_suffix('*').unwrap_or(length).parse().ok()?,
            is_twisted: length.ends_with('*'),
            shift: if shift.is_empty() { 0 } else { shift.parse().ok()? },
        })
    }
}

/// The suffix under which Golly runs `space` as Life+ does, or an empty string if there is none.
pub fn nearest_grid(space: Space) -> String {
    let Size { width, height } = space.size();
    let marked = |letter: char, axis: usize, mark: &str| match axis {
        0 => format!(":{letter}{width}{mark},{height}"),
        _ => format!(":{letter}{width},{height}{mark}"),
    };
    match space.twist {
        Some(Twist::Shifted { axis, by }) => marked('T', axis, &format!("{by:+}")),
        Some(Twist::Klein { axis, is_shifted }) => {
            marked('K', axis, if is_shifted { "*+1" } else { "*" })
        }
        Some(Twist::CrossSurface) => marked('C', 0, ""),
        Some(Twist::Sphere) => format!(":S{width}"),
        None => untwisted_grid(space).unwrap_or_default(),
    }
}

fn untwisted_grid(space: Space) -> Option<String> {
    let length = |axis: Axis, closed: Side| match [axis.low(), axis.high()] {
        [Side::Open, Side::Open] => Some(0),
        ends => (ends == [closed; 2]).then_some(axis.size()),
    };
    [('T', Side::Wrap), ('P', Side::Absorb)].into_iter().find_map(|(letter, closed)| {
        let (width, height) = length(space.x, closed).zip(length(space.y, closed))?;
        (width + height > 0).then(|| format!(":{letter}{width},{height}"))
    })
}

/// A size such as `64x48` or `64×48`, in which a length of 0 is an open direction.
pub fn read_size(text: &str) -> Result<Size> {
    let lengths = text.split_once(['x', 'X', '×']);
    let size = lengths.and_then(|(width, height)| {
        Some(Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?))
    });
    size.ok_or_else(|| Fault::input(format!("`{text}` is not a size such as 64x48")))
}
