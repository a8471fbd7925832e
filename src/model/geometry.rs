//! Points, sizes and rectangles of cells. x grows to the right and y downwards.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use serde::Serialize;

use crate::fault::{Fault, Result};
use crate::{Error, words};

/// The largest coordinate, and the longest side, that input may have. The difference of two such
/// coordinates fits an `i64`, with room for more generations of growth than can be stepped.
pub const COORDINATE_LIMIT: i64 = 4_000_000_000_000_000_000;

/// Under a rule of range 1, cells that are further apart than this have no neighbour in common.
pub const CELL_REACH: i64 = 2;

/// An object's *hull* is the box around its phases. Objects whose hulls pass further apart than this cannot meet. A hull
/// moves in whole cells, so each of the two may be up to a cell from where its velocity would put it.
pub const HULL_REACH: i64 = CELL_REACH + 2;

/// The place of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Point {
    /// Grows to the right.
    pub x: i64,
    /// Grows downwards.
    pub y: i64,
}

impl Point {
    pub(crate) const ORIGIN: Self = Self::new(0, 0);

    /// The cell in column `x` of row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub(crate) fn times(self, factor: i64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }

    /// A key that sorts cells as one reads: by row, then by column.
    pub(crate) fn reading_order(self) -> (i64, i64) {
        (self.y, self.x)
    }

    pub(crate) fn is_within_limit(self) -> bool {
        self.x.unsigned_abs().max(self.y.unsigned_abs()) <= COORDINATE_LIMIT as u64
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "({}, {})", self.x, self.y)
    }
}

impl FromStr for Point {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let [x, y] = numbers(text, &[','], "a position such as 3,-4")?;
        Ok(Self::new(x, y))
    }
}

/// A width and a height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
}

impl Size {
    /// The size with this width and height.
    pub const fn new(width: u64, height: u64) -> Self {
        Self { width, height }
    }

    /// Refuses a size that has no cells, or is beyond the limit for coordinates.
    pub(crate) fn checked(self) -> Result<Self> {
        let limit = COORDINATE_LIMIT as u64;
        if self.width == 0 || self.height == 0 {
            return Err(Fault::input("the width and the height must each be at least 1"));
        }
        let too_large = || format!("{self} is beyond the limit of {} cells", words::grouped(limit));
        if self.width.max(self.height) > limit { Err(Fault::input(too_large())) } else { Ok(self) }
    }

    pub(crate) fn area(self) -> u128 {
        u128::from(self.width) * u128::from(self.height)
    }

    /// The rectangle of this size about the origin, placed as Golly places a bounded grid.
    pub(crate) fn centred(self) -> Rect {
        Rect::new(Point::new(-((self.width / 2) as i64), -((self.height / 2) as i64)), self)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}×{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let [width, height] = numbers(text, &['x', 'X', '×'], "a size such as 64x48")?;
        Ok(positive_size(width, height)?)
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
}

impl Rect {
    pub(crate) fn new(corner: Point, size: Size) -> Self {
        Self { x: corner.x, y: corner.y, width: size.width, height: size.height }
    }

    /// From `corner` up to, but not including, `end`.
    pub(crate) fn between(corner: Point, end: Point) -> Self {
        Self::new(corner, Size::new(end.x.abs_diff(corner.x), end.y.abs_diff(corner.y)))
    }

    pub(crate) fn cell(at: Point) -> Self {
        Self::new(at, Size::new(1, 1))
    }

    pub(crate) fn corner(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The first column and row beyond the rectangle.
    pub(crate) fn end(self) -> Point {
        let (x, y) = (self.x, self.y);
        Point::new(x.saturating_add_unsigned(self.width), y.saturating_add_unsigned(self.height))
    }

    /// The bottom-right cell.
    pub(crate) fn last(self) -> Point {
        self.end() - Point::new(1, 1)
    }

    pub(crate) fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    pub(crate) fn shifted(self, by: Point) -> Self {
        Self::new(self.corner() + by, self.size())
    }

    pub(crate) fn contains(self, cell: Point) -> bool {
        (self.x..self.end().x).contains(&cell.x) && (self.y..self.end().y).contains(&cell.y)
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        self.intersection(other) == Some(other)
    }

    /// The cell that [`Size::centred`] would put at the origin.
    pub(crate) fn middle(self) -> Point {
        self.corner() - self.size().centred().corner()
    }

    /// Moved as little as will bring it within `room`, or to `room`'s corner if it cannot fit.
    #[cfg(feature = "window")]
    pub(crate) fn nudged_into(self, room: Self) -> Self {
        let last = |end: i64, length: u64| end.saturating_sub_unsigned(length);
        let x = self.x.min(last(room.end().x, self.width)).max(room.x);
        Self { x, y: self.y.min(last(room.end().y, self.height)).max(room.y), ..self }
    }

    /// Every cell, in reading order.
    pub(crate) fn points(self) -> impl Iterator<Item = Point> {
        let end = self.end();
        (self.y..end.y).flat_map(move |y| (self.x..end.x).map(move |x| Point::new(x, y)))
    }

    /// With `margin` more cells on every side. A negative margin shrinks the rectangle.
    pub(crate) fn grown(self, margin: i64) -> Self {
        let margin = Point::new(margin, margin);
        Self::between(self.corner() - margin, self.end() + margin)
    }

    /// The least rectangle that holds some cells, if there are any.
    pub(crate) fn around(cells: impl IntoIterator<Item = Point>) -> Option<Self> {
        cells.into_iter().map(Self::cell).reduce(Self::union)
    }

    /// The least rectangle that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        let corner = Point::new(self.x.min(other.x), self.y.min(other.y));
        let (ours, theirs) = (self.end(), other.end());
        Self::between(corner, Point::new(ours.x.max(theirs.x), ours.y.max(theirs.y)))
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let corner = Point::new(self.x.max(other.x), self.y.max(other.y));
        let (ours, theirs) = (self.end(), other.end());
        let end = Point::new(ours.x.min(theirs.x), ours.y.min(theirs.y));
        (corner.x < end.x && corner.y < end.y).then(|| Self::between(corner, end))
    }

    pub(crate) fn is_within_limit(self) -> bool {
        self.corner().is_within_limit() && self.last().is_within_limit()
    }

    pub(crate) fn check_within_limit(self) -> Result<()> {
        if self.is_within_limit() { Ok(()) } else { Err(Self::beyond_limit()) }
    }

    pub(crate) fn beyond_limit() -> Fault {
        let limit = words::grouped(COORDINATE_LIMIT as u64);
        Fault::input(format!("the pattern reaches beyond the limit of ±{limit} for coordinates"))
    }

    pub(crate) fn checked(self) -> Result<Self> {
        self.size().checked().and(Self::cell(self.corner()).check_within_limit()).map(|()| self)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} at {}", self.size(), self.corner())
    }
}

impl FromStr for Rect {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        // The form that `Display` writes.
        let displayed = text.strip_suffix(')').and_then(|text| text.split_once(" at ("));
        if let Some((size, corner)) = displayed {
            return Ok(Self::new(corner.parse()?, size.parse()?));
        }
        let [x, y, width, height] = numbers(text, &[','], "a region X,Y,W,H such as -8,-8,16,16")?;
        Ok(Self::new(Point::new(x, y), positive_size(width, height)?))
    }
}

fn positive_size(width: i64, height: i64) -> Result<Size> {
    Size::new(width.max(0) as u64, height.max(0) as u64).checked()
}

pub(super) fn numbers<const N: usize>(
    text: &str,
    separators: &[char],
    wanted: &str,
) -> Result<[i64; N]> {
    let malformed = || Fault::input(format!("`{text}` is not {wanted}"));
    let parsed: Option<Vec<i128>> =
        text.split(separators).map(|number| number.trim().parse().ok()).collect();
    let numbers: [i128; N] = parsed.and_then(|all| all.try_into().ok()).ok_or_else(malformed)?;
    if numbers.iter().any(|number| number.unsigned_abs() > COORDINATE_LIMIT as u128) {
        let limit = words::grouped(COORDINATE_LIMIT as u64);
        return Err(Fault::input(format!("`{text}` is beyond the limit of {limit} cells")));
    }
    Ok(numbers.map(|number| number as i64))
}
