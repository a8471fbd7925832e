//! The mirrors that a soup or a pen can have.

use std::str::FromStr;

use super::{Flip, Orientation, Pattern, Point, Rect, Size};
use crate::fault::{Fault, Result};
use crate::{Error, parse};

/// The mirrors in which the cells of a soup, or the strokes of a pen, are repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// No mirror.
    #[default]
    None,
    /// The right half mirrors the left.
    LeftRight,
    /// The bottom half mirrors the top.
    TopBottom,
    /// Both the left-right and the top-bottom mirror.
    Fourfold,
    /// The diagonal mirrors too.
    Eightfold,
}

impl Symmetry {
    pub(crate) const ALL: [Self; 5] =
        [Self::None, Self::LeftRight, Self::TopBottom, Self::Fourfold, Self::Eightfold];

    pub(crate) fn name(self) -> &'static str {
        ["none", "left-right", "top-bottom", "fourfold", "eightfold"][self as usize]
    }

    pub(crate) fn check(self, size: Size) -> Result<()> {
        if self == Self::Eightfold && size.width != size.height {
            return Err(Fault::input(format!("eightfold symmetry needs a square, and not {size}")));
        }
        Ok(())
    }

    /// The size of the top-left part of a box that the horizontal and vertical mirrors repeat.
    pub(crate) fn part_of(self, Size { width, height }: Size) -> Size {
        let is_halved = |alone: Self| [alone, Self::Fourfold, Self::Eightfold].contains(&self);
        Size::new(
            if is_halved(Self::LeftRight) { width.div_ceil(2) } else { width },
            if is_halved(Self::TopBottom) { height.div_ceil(2) } else { height },
        )
    }

    /// Fills a box at the origin with mirror images of the cells of its [part](Self::part_of).
    pub(crate) fn completed(self, mut cells: Pattern, size: Size) -> Pattern {
        if self == Self::None {
            return cells;
        }
        let part = self.part_of(size);
        let add_image = |cells: &mut Pattern, flip: Flip, quarter_turns: u8, size: Size| {
            let mirror = Orientation { flip: Some(flip), quarter_turns };
            cells.superpose(&mirror.apply(cells.clone(), size).0);
        };
        cells.crop(Rect::new(Point::ORIGIN, part));
        if self == Self::Eightfold {
            cells = cells.mapped(|first, words| {
                let above_diagonal =
                    u64::MAX.unbounded_shl((first.y - first.x).clamp(0, 64) as u32);
                words.map(|word| word & above_diagonal)
            });
            add_image(&mut cells, Flip::TopBottom, 1, part);
        }
        if part.width < size.width {
            add_image(&mut cells, Flip::LeftRight, 0, size);
        }
        if part.height < size.height {
            add_image(&mut cells, Flip::TopBottom, 0, size);
        }
        cells
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        Ok(parse::choose(text, "a symmetry", &Self::ALL, Self::name)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::soup;

    #[test]
    fn each_cell_is_that_of_its_image_in_the_first_part() {
        let sides = |symmetry: Symmetry| [1, 130, 201].map(|side| (symmetry, side));
        for (symmetry, side) in Symmetry::ALL.into_iter().flat_map(sides) {
            let all = Rect::new(Point::ORIGIN, Size::new(side, side));
            let cells = soup(all, 3);
            let completed = symmetry.completed(cells.clone(), all.size());
            for cell @ Point { x, y } in all.points() {
                let [left, top] = [x, y].map(|at| at.min(side as i64 - 1 - at));
                let (x, y) = match symmetry {
                    Symmetry::None => (x, y),
                    Symmetry::LeftRight => (left, y),
                    Symmetry::TopBottom => (x, top),
                    Symmetry::Fourfold => (left, top),
                    Symmetry::Eightfold => (left.max(top), left.min(top)),
                };
                let wanted = cells.get(Point::new(x, y));
                assert_eq!(completed.get(cell), wanted, "{symmetry:?}, {cell}");
            }
        }
    }
}
