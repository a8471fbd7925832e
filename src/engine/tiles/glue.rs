//! Joins the sides of a twisted board.
//!
//! To the kernels such a board simply wraps, but the tiles beyond its sides are *ghosts*, which are
//! never stepped. Before each pass, the part of each ghost that lies along the board is filled with the
//! cells that it stands for, each through a *tap*. So only [`Space::wrapped`] knows the geometry.

use super::{Directory, NO_TILE, Slot};
use crate::model::{Point, Space};

/// A cell of the board. Mirrors `Tap` in `glue/gather.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Tap {
    pub slot: Slot,
    pub x: u16,
    pub y: u16,
}

/// Some cells of one word of a ghost, from (`x`, `y`) on. Mirrors `Word` in `glue/word.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct GhostWord {
    pub slot: Slot,
    pub first_tap: u32,
    pub x: u8,
    pub y: u8,
    pub taps: u16,
}

pub struct Glue {
    /// The words of each ghost are contiguous.
    pub words: Vec<GhostWord>,
    pub taps: Vec<Tap>,
}

impl Glue {
    /// Fills a border of `depth` cells around the board.
    pub fn new(space: Space, directory: &Directory, depth: u32) -> Self {
        let grid = directory.grid();
        let around = space.extent().grown(depth.into());
        let tap = |cell: Point| {
            let source = space.wrapped(cell);
            let key = grid.key_of(source);
            let within = source - grid.corner(key);
            let slot = directory.slot(key).unwrap_or(NO_TILE);
            Tap { slot, x: within.x as u16, y: within.y as u16 }
        };
        let mut glue = Self { words: Vec::new(), taps: Vec::new() };
        for (key, slot) in directory.ghosts() {
            let (corner, cells) = grid.ghost(key);
            let Some(cells) = cells.intersection(around) else { continue };
            let within: Vec<Point> = cells.points().map(|cell| cell - corner).collect();
            for run in within.chunk_by(|a, b| (a.x / 32, a.y) == (b.x / 32, b.y)) {
                let (x, y) = (run[0].x as u8, run[0].y as u8);
                let first_tap = glue.taps.len() as u32;
                glue.words.push(GhostWord { slot, first_tap, x, y, taps: run.len() as u16 });
                glue.taps.extend(run.iter().map(|&cell| tap(corner + cell)));
            }
        }
        glue
    }
}
