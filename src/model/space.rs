//! The board's size, and what happens at each of its four sides.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::{COORDINATE_LIMIT, Pattern, Point, Rect, Size, Twist};
use crate::fault::{Fault, Result};
use crate::{Error, parse, words};

/// What lies at one end of an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Nothing: the board goes on for ever.
    Open,
    /// Births beyond it are lost.
    Absorb,
    /// Births just beyond it are mirrored about the last cell.
    Reflect,
    /// The opposite side, which wraps too.
    Wrap,
}

impl Side {
    pub(crate) const ALL: [Self; 4] = [Self::Absorb, Self::Reflect, Self::Wrap, Self::Open];

    pub(crate) fn name(self) -> &'static str {
        ["open", "absorb", "reflect", "wrap"][self as usize]
    }

    /// Whether nothing lives beyond it.
    pub(crate) fn is_wall(self) -> bool {
        matches!(self, Self::Absorb | Self::Reflect)
    }
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        Ok(parse::choose(text, "a kind of side", &Self::ALL, Self::name)?)
    }
}

/// One direction of a [`Space`]. Only [`Space::new`] makes one, so its ends always agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    /// Zero if the axis has no size, and then both ends are open.
    size: u64,
    low: Side,
    high: Side,
}

impl Axis {
    const INFINITE: Self = Self { size: 0, low: Side::Open, high: Side::Open };

    fn new(size: u64, [low, high]: [Side; 2], [low_name, high_name]: [&str; 2]) -> Result<Self> {
        let fault = if (low == Side::Wrap) != (high == Side::Wrap) {
            format!("the {low_name} and {high_name} sides must both wrap, or neither")
        } else if size == 0 && [low, high] != [Side::Open; 2] {
            let (name, side) = if low == Side::Open { (high_name, high) } else { (low_name, low) };
            let refusal = format!("the {name} side cannot {} on a board with no size", side.name());
            return Err(Fault::input(refusal).advise("; give it a [size]"));
        } else if size < 3 && [low, high].contains(&Side::Reflect) {
            format!("a reflecting side needs at least 3 cells from {low_name} to {high_name}")
        } else if size > COORDINATE_LIMIT as u64 {
            format!("a board is at most {} cells across", words::grouped(COORDINATE_LIMIT as u64))
        } else {
            return Ok(Self { size, low, high });
        };
        Err(Fault::input(fault))
    }

    pub fn size(self) -> u64 {
        self.size
    }

    /// The left or top side.
    pub fn low(self) -> Side {
        self.low
    }

    /// The right or bottom side.
    pub fn high(self) -> Side {
        self.high
    }

    pub fn wraps(self) -> bool {
        self.low == Side::Wrap
    }

    pub fn reflects(self) -> bool {
        self.low == Side::Reflect || self.high == Side::Reflect
    }

    /// The first cell within the size. An open side does not stop there.
    pub fn first(self) -> i64 {
        -((self.size / 2) as i64)
    }

    /// The cell after the last within the size.
    pub fn end(self) -> i64 {
        self.first() + self.size as i64
    }

    /// The coordinates on the board within `reach` of `at`, going round if it wraps.
    pub fn within(self, at: i64, reach: i64) -> impl Iterator<Item = i64> {
        let Range { start, end } = self.range();
        let near = match self.wraps() {
            true => at - reach..(at + reach + 1).min(at - reach + self.size as i64),
            false => (at - reach).max(start)..(at + reach + 1).min(end),
        };
        near.map(move |line| self.wrapped(line))
    }

    /// Brings a coordinate that is beyond a wrapping side back onto the board.
    pub fn wrapped(self, at: i64) -> i64 {
        match self.wraps() {
            true => self.first() + (at - self.first()).rem_euclid(self.size as i64),
            false => at,
        }
    }

    /// The coordinates at which cells can live.
    pub fn range(self) -> Range<i64> {
        let first = if self.low == Side::Open { i64::MIN } else { self.first() };
        first..if self.high == Side::Open { i64::MAX } else { self.end() }
    }
}

/// Where cells can live: the infinite plane, or a size with a kind for each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Space {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    /// Set only if all four sides wrap.
    pub(crate) twist: Option<Twist>,
}

impl Space {
    /// The plane with no size and no sides.
    pub const INFINITE: Self = Self { x: Axis::INFINITE, y: Axis::INFINITE, twist: None };

    /// A board with its top-left cell at (−⌊width/2⌋, −⌊height/2⌋). `edges` is written as on the
    /// command line: `wrap`, `open,bottom=reflect`, `klein` or `wrap,shift-x=5`.
    pub fn sized(width: u64, height: u64, edges: &str) -> Result<Self> {
        let edges: Edges = edges.parse()?;
        Self::new(Size::new(width, height), edges.over([Side::Absorb; 4]))?.twisted(edges.twist)
    }

    /// Sides are given clockwise from the top. A width or height of zero is no size that way.
    pub(crate) fn new(size: Size, [top, right, bottom, left]: [Side; 4]) -> Result<Self> {
        Ok(Self {
            x: Axis::new(size.width, [left, right], ["left", "right"])?,
            y: Axis::new(size.height, [top, bottom], ["top", "bottom"])?,
            twist: None,
        })
    }

    pub(crate) fn twisted(self, twist: Option<Twist>) -> Result<Self> {
        let Some(twist) = twist else { return Ok(Self { twist: None, ..self }) };
        if self.sides() != [Side::Wrap; 4] {
            let refusal = format!("with `{}`, all four sides must wrap", twist.edges());
            return Err(Fault::input(refusal));
        }
        Ok(Self { twist: twist.fitted(self.size())?, ..self })
    }

    /// Brings a cell that is beyond a wrapping side back onto the board.
    pub(crate) fn wrapped(self, cell: Point) -> Point {
        let corner = Point::new(self.x.first(), self.y.first());
        match self.twist {
            Some(twist) => corner + twist.joined(cell - corner, self.size()),
            None => Point::new(self.x.wrapped(cell.x), self.y.wrapped(cell.y)),
        }
    }

    /// This space with another size, other sides, or both. A board that had no size absorbs.
    pub(crate) fn with(self, size: Option<Size>, edges: Option<Edges>) -> Result<Self> {
        let sides = |axis: Axis| match size {
            Some(_) if !self.has_size() => [Side::Absorb; 2],
            _ => [axis.low, axis.high],
        };
        let ([left, right], [top, bottom]) = (sides(self.x), sides(self.y));
        let sides = edges.unwrap_or_default().over([top, right, bottom, left]);
        let twist = edges.map_or(self.twist, |edges| edges.twist);
        Self::new(size.unwrap_or(self.size()), sides)?.twisted(twist)
    }

    pub(crate) fn size(self) -> Size {
        Size::new(self.x.size, self.y.size)
    }

    pub(crate) fn has_size(self) -> bool {
        self.size() != Size::default()
    }

    pub(crate) fn axes(self) -> [Axis; 2] {
        [self.x, self.y]
    }

    /// Clockwise from the top.
    pub(crate) fn sides(self) -> [Side; 4] {
        [self.y.low, self.x.high, self.y.high, self.x.low]
    }

    /// The whole board, if no side is open.
    pub(crate) fn closed(self) -> Option<Rect> {
        (!self.sides().contains(&Side::Open)).then(|| self.size().centred())
    }

    /// The region to print or draw: the whole board if no side is open, or else the `bounds` of the
    /// live cells, or else one empty cell.
    pub(crate) fn frame(self, bounds: Option<Rect>) -> Rect {
        self.closed().or(bounds).unwrap_or(Rect::cell(Point::ORIGIN))
    }

    /// Everywhere that cells can live.
    pub(crate) fn extent(self) -> Rect {
        let (x, y) = (self.x.range(), self.y.range());
        Rect::between(Point::new(x.start, y.start), Point::new(x.end, y.end))
    }

    /// The part of [`Self::extent`] that is within the limit for coordinates.
    pub(crate) fn reachable(self) -> Rect {
        let side = 2 * COORDINATE_LIMIT as u64 + 1;
        let within_limit = Size::new(side, side).centred();
        self.extent().intersection(within_limit).unwrap_or(within_limit)
    }

    pub(crate) fn contains(self, cell: Point) -> bool {
        self.extent().contains(cell)
    }

    /// Refuses a pattern with cells beyond a side, since nothing is ever cropped silently.
    pub(crate) fn check_fits(self, pattern: &Pattern) -> Result<()> {
        let (Some(cells), room) = (pattern.bounds(), self.extent()) else { return Ok(()) };
        if room.holds(cells) {
            return cells.check_within_limit();
        }
        let (cells, board) = match cells.width > room.width || cells.height > room.height {
            true => (cells.size().to_string(), self.size().to_string()),
            false => (cells.to_string(), self.size().centred().to_string()),
        };
        Err(Fault::input(format!("the pattern is {cells} but the board is {board}"))
            .advise("; use a larger [size], or [edges=open]"))
    }

    pub(crate) fn check_holds(self, cell: Point) -> Result<()> {
        if self.contains(cell) && cell.is_within_limit() {
            return Ok(());
        }
        let Rect { x, y, .. } = self.reachable();
        let last = self.reachable().last();
        let ranges = format!("x is {x} to {} and y is {y} to {}", last.x, last.y);
        Err(Fault::input(format!("{cell} is outside the board, where {ranges}")))
    }

    /// The sides as the `edges` option takes them: the commonest kind, then the exceptions.
    pub(crate) fn edges(self) -> String {
        if let Some(twist) = self.twist {
            return twist.edges();
        }
        let sides = self.sides();
        let count = |kind: &Side| sides.iter().filter(|&side| side == kind).count();
        let usual = sides.into_iter().max_by_key(count).unwrap_or(Side::Absorb);
        let exceptions = SIDE_NAMES.iter().zip(sides).filter(|&(_, side)| side != usual);
        exceptions.fold(usual.name().into(), |text, (name, side)| {
            format!("{text},{name}={}", side.name())
        })
    }
}

impl Default for Space {
    fn default() -> Self {
        Self::INFINITE
    }
}

impl fmt::Display for Space {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.sides() == [Side::Open; 4] {
            return out.write_str("infinite");
        }
        let length = |axis: Axis| if axis.size == 0 { "∞".into() } else { axis.size.to_string() };
        write!(out, "{}×{} {}", length(self.x), length(self.y), self.edges())
    }
}

const SIDE_NAMES: [&str; 4] = ["top", "right", "bottom", "left"];

/// The kinds asked for some or all of the sides, clockwise from the top: `open,bottom=reflect`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edges {
    sides: [Option<Side>; 4],
    twist: Option<Twist>,
}

impl Edges {
    /// Whether the sides of a volume wrap.
    pub(crate) fn wraps_volume(self) -> Result<bool> {
        match self.sides {
            all if all == [Some(Side::Wrap); 4] && self.twist.is_none() => Ok(true),
            all if all == [Some(Side::Absorb); 4] => Ok(false),
            _ => Err(Fault::input("the sides of a volume all absorb or all wrap")),
        }
    }

    fn over(self, sides: [Side; 4]) -> [Side; 4] {
        std::array::from_fn(|side| self.sides[side].unwrap_or(sides[side]))
    }
}

impl From<Side> for Edges {
    fn from(side: Side) -> Self {
        Self { sides: [Some(side); 4], twist: None }
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(twist) = self.twist {
            return out.write_str(&twist.edges());
        }
        if let [Some(side), ..] = self.sides
            && self.sides == [Some(side); 4]
        {
            return out.write_str(side.name());
        }
        let named = SIDE_NAMES.iter().zip(self.sides);
        let named = named.filter_map(|(name, side)| Some(format!("{name}={}", side?.name())));
        out.write_str(&named.collect::<Vec<String>>().join(","))
    }
}

impl FromStr for Edges {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let mut sides = [None; 4];
        let mut twist = None;
        let is = |text: &str, name: &str| text.trim().eq_ignore_ascii_case(name);
        for (place, part) in text.split(',').enumerate() {
            match part.split_once('=') {
                Some((name, by)) if Twist::SHIFTS.iter().any(|shift| is(name, shift)) => {
                    let malformed = |_| Error::input(format!("`{by}` is not a number of cells"));
                    let by = by.trim().parse().map_err(malformed)?;
                    twist = Twist::shifted(twist, usize::from(is(name, Twist::SHIFTS[1])), by)?;
                }
                Some((name, kind)) => {
                    let side = parse::choose(name, "a side", &[0, 1, 2, 3], |i| SIDE_NAMES[i])?;
                    sides[side] = Some(kind.parse()?);
                }
                None if place == 0 => {
                    let plain = Side::ALL.map(|side| (side.name(), side, None));
                    let twisted = Twist::NAMED.map(|(name, twist)| (name, Side::Wrap, Some(twist)));
                    let kinds = [plain, twisted].concat();
                    let kind = parse::choose(part, "a kind of side", &kinds, |kind| kind.0)?;
                    (sides, twist) = ([Some(kind.1); 4], kind.2);
                }
                None => {
                    let advice = "write it as in open,bottom=absorb";
                    let refusal = format!("`{part}` does not say which side it is for; {advice}");
                    return Err(Error::input(refusal));
                }
            }
        }
        Ok(Self { sides, twist })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_is_centred_as_in_golly() {
        let board = Space::sized(7, 6, "wrap").unwrap().closed().unwrap();
        assert_eq!(board, Rect { x: -3, y: -3, width: 7, height: 6 });
    }

    #[test]
    fn wrapping_sides_pair_up_only_once_all_are_read() {
        let cylinder = Space::sized(8, 8, "open,left=wrap,right=wrap").unwrap();
        assert_eq!(cylinder.sides(), [Side::Open, Side::Wrap, Side::Open, Side::Wrap]);
        let lone = Space::sized(8, 8, "wrap,top=open").unwrap_err().to_string();
        assert_eq!(lone, "the top and bottom sides must both wrap, or neither");
    }

    #[test]
    fn every_mix_of_sides_reads_back_as_written() {
        let mixes = (0..256).map(|mix| [0, 2, 4, 6].map(|shift| Side::ALL[mix >> shift & 3]));
        let spaces: Vec<Space> =
            mixes.filter_map(|sides| Space::new(Size::new(5, 4), sides).ok()).collect();
        assert_eq!(spaces.len(), 100);
        for space in spaces {
            assert_eq!(Space::sized(5, 4, &space.edges()), Ok(space));
        }
    }

    #[test]
    fn options_change_only_what_they_name() {
        let torus = Space::sized(7, 6, "wrap").unwrap();
        assert_eq!(torus.with(Some(Size::new(9, 9)), None), Space::sized(9, 9, "wrap"));
        assert_eq!(torus.with(None, "absorb".parse().ok()), Space::sized(7, 6, "absorb"));
        let sized = Space::INFINITE.with(Some(Size::new(9, 9)), "top=open".parse().ok());
        assert_eq!(sized, Space::sized(9, 9, "absorb,top=open"));
        let cylinder = Space::sized(10, 0, "open,left=wrap,right=wrap").unwrap();
        assert_eq!(cylinder.with(Some(Size::new(9, 9)), None).unwrap().sides(), cylinder.sides());
        let no_size = Space::INFINITE.with(None, "wrap".parse().ok()).unwrap_err();
        assert!(no_size.to_string().contains("`size`"));
    }

    #[test]
    fn a_reflecting_board_is_at_least_three_across() {
        assert!(Space::sized(2, 3, "absorb,top=reflect").is_ok());
        assert!(Space::sized(2, 3, "absorb,left=reflect").is_err());
    }
}
