//! The cells that a search is about.

use std::collections::BTreeSet;

use crate::model::{Axis, Point, Rect, Space};

/// Some columns crossed with some rows: a rectangle, which may go round a wrapping side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    space: Space,
    lines: [BTreeSet<i64>; 2],
}

impl Area {
    /// `cells` must be on the board, and few. On a twisted board rows meet columns, so the area is the whole board.
    pub fn new(space: Space, cells: Rect) -> Self {
        let cells = space.closed().filter(|_| space.twist.is_some()).unwrap_or(cells);
        let lines = [(cells.x..cells.end().x).collect(), (cells.y..cells.end().y).collect()];
        Self { space, lines }
    }

    /// This area, with the cells of the board that are within `reach` of it.
    pub fn grown(&self, reach: u64) -> Self {
        let grow = |axis: Axis, lines: &BTreeSet<i64>| {
            // Growing only from the ends of each run of lines keeps a wide margin cheap.
            let is_end =
                |line: &&i64| !lines.contains(&(*line - 1)) || !lines.contains(&(*line + 1));
            let added = lines.iter().filter(is_end).flat_map(|&end| axis.within(end, reach as i64));
            added.chain(lines.iter().copied()).collect()
        };
        let lines = [grow(self.space.x, &self.lines[0]), grow(self.space.y, &self.lines[1])];
        Self { lines, ..*self }
    }

    pub fn len(&self) -> u128 {
        self.lines[0].len() as u128 * self.lines[1].len() as u128
    }

    pub fn contains(&self, cell: Point) -> bool {
        self.lines[0].contains(&cell.x) && self.lines[1].contains(&cell.y)
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.lines[1].iter().flat_map(|&y| self.lines[0].iter().map(move |&x| Point::new(x, y)))
    }
}

/// Where each generation may have live cells, from the oldest ancestor to the target.
pub struct Chain {
    pub areas: Vec<Area>,
    /// Whether everything outside the areas is empty. Otherwise it may be anything.
    pub is_enclosed: bool,
}

impl Chain {
    /// Every generation stays within `area`.
    pub fn enclosed(area: &Area, depth: u64) -> Self {
        Self { areas: vec![area.clone(); depth as usize + 1], is_enclosed: true }
    }

    /// All the cells on which `area` depends.
    pub fn cone(area: &Area, depth: u64) -> Self {
        Self { areas: (0..=depth).rev().map(|back| area.grown(back)).collect(), is_enclosed: false }
    }
}
