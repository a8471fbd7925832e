//! Sides that absorb and sides that reflect. The kernel steps as if there were none, and then the births just outside
//! the board are reflected or removed.

use std::ops::Range;

use super::window::{self, COLUMNS, Window};
use crate::engine::tiles::Job;
use crate::model::{Side, Space};

/// The line of cells just beyond a side.
#[derive(Clone, Copy)]
struct Wall {
    /// The wall's column or row, from the tile's corner.
    at: i32,
    /// The column or row into which the wall's births are reflected, if they are.
    mirror: Option<i32>,
}

/// The walls that cross one tile's window: left and right, then top and bottom.
pub struct Sides {
    walls: [[Option<Wall>; 2]; 2],
    /// The board's columns and rows, and those of its walls, as far as the window has them.
    extent: [Range<i32>; 2],
    reflects: bool,
}

impl Sides {
    pub fn new(space: Space, job: &Job) -> Self {
        let wall = |side: Side, at: i32, inwards: i32| {
            let mirror = (side == Side::Reflect).then_some(at + 2 * inwards);
            (side.is_wall() && COLUMNS.contains(&at)).then_some(Wall { at, mirror })
        };
        let axes = space.axes();
        let walls = [0, 1].map(|i| {
            [wall(axes[i].low(), job.low[i] - 1, 1), wall(axes[i].high(), job.high[i], -1)]
        });
        let extent = walls.map(|[low, high]| {
            low.map_or(COLUMNS.start, |wall| wall.at)..high.map_or(COLUMNS.end, |wall| wall.at + 1)
        });
        let reflects = walls.as_flattened().iter().flatten().any(|wall| wall.mirror.is_some());
        Self { walls, extent, reflects }
    }

    /// A cell two in from a wall depends on the births in it, so a window must reach that much further.
    pub fn extra_reach(&self) -> i32 {
        if self.reflects { 2 } else { 0 }
    }

    /// Applies the sides after a generation in which `rows` were stepped.
    #[inline(always)]
    pub fn apply(&self, windows: &mut [Window], rows: Range<usize>) {
        if self.reflects {
            Window::unite(windows, 0..Window::WORDS);
            self.reflect(windows, &rows);
        }
        for window in windows {
            for wall in self.walls[0].iter().flatten() {
                let (word, bit) = window::place(wall.at);
                window.0[word][rows.clone()].iter_mut().for_each(|cells| *cells &= !(1 << bit));
            }
            self.walls[1].iter().flatten().for_each(|wall| window.empty_row(window::row(wall.at)));
        }
    }

    /// A reflected birth lands on an empty cell, unless a birth of another colour is aimed there too.
    fn reflect(&self, windows: &mut [Window], rows: &Range<usize>) {
        let is_stepped =
            |&(x, y): &(i32, i32)| COLUMNS.contains(&x) && rows.contains(&window::row(y));
        let reflecting =
            |axis: usize| self.walls[axis].iter().flatten().filter(|wall| wall.mirror.is_some());
        let down = reflecting(0).flat_map(|wall| self.extent[1].clone().map(|y| (wall.at, y)));
        let across = reflecting(1).flat_map(|wall| self.extent[0].clone().map(|x| (x, wall.at)));

        let mut births: Vec<((i32, i32), u32)> = Vec::new();
        for (x, y) in down.chain(across).filter(is_stepped) {
            let state = state_at(windows, x, y);
            if state != 0 {
                let landing = self.landing(0, x).zip(self.landing(1, y));
                births.extend(landing.filter(is_stepped).map(|cell| (cell, state)));
            }
        }
        births.sort_unstable();
        births.dedup();
        for aimed in births.chunk_by(|a, b| a.0 == b.0) {
            if let &[((x, y), state)] = aimed
                && state_at(windows, x, y) == 0
            {
                let (word, bit) = window::place(x);
                for (index, window) in windows.iter_mut().enumerate() {
                    window.0[word][window::row(y)] |= (state >> index & 1) << bit;
                }
            }
        }
    }

    fn landing(&self, axis: usize, at: i32) -> Option<i32> {
        let wall = self.walls[axis].iter().flatten().find(|wall| wall.at == at);
        wall.map_or(Some(at), |wall| wall.mirror)
    }
}

/// A cell's state, with a bit from each window.
fn state_at(windows: &[Window], x: i32, y: i32) -> u32 {
    let (word, bit) = window::place(x);
    windows.iter().rfold(0, |state, window| state << 1 | window.0[word][window::row(y)] >> bit & 1)
}
