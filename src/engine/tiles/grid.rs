//! Where the tiles of a space lie, and which are neighbours. A tile's key is its column and row.

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashSet;

use super::{MARGIN, REACH, Slot, TILE_SIDE, in_reading_order};
use crate::model::{Axis, Pattern, Point, Rect, Size, Space};

/// One tile to be stepped, and how the board's sides cut through it. Mirrors `common/job.wgsl`.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Job {
    /// The board's first cell, from the tile's corner. Far away if that side is open.
    pub low: IVec2,
    /// The cell after the board's last, likewise.
    pub high: IVec2,
    /// Where the board's cells end in the tiles to the left and above.
    pub end_before: IVec2,
    /// Where they start in the tiles to the right and below.
    pub start_after: IVec2,
    /// The 3×3 tiles around this one, in reading order.
    pub around: [Slot; 9],
    padding: u32,
}

impl Job {
    pub fn slot(&self) -> Slot {
        self.around[4]
    }

    /// The first of the tile's cells that is on the board, and the one after the last.
    pub fn part_on_board(&self) -> (IVec2, IVec2) {
        (self.low.max(IVec2::ZERO), self.high.min(IVec2::splat(TILE_SIDE as i32)))
    }
}

/// The tiles along one axis.
#[derive(Clone, Copy, Debug)]
struct Ruler {
    axis: Axis,
    /// The first cell of tile 0.
    anchor: i64,
}

impl Ruler {
    /// Tiles start at the board's corner, unless that would leave a sliver at a wrapping side,
    /// which life could cross without touching. Then the first tile gives up half of itself.
    fn new(axis: Axis) -> Self {
        let size = axis.size() as i64;
        let sliver = axis.wraps() && size > TILE_SIDE && (1..REACH).contains(&(size % TILE_SIDE));
        Self { axis, anchor: axis.first() - if sliver { REACH } else { 0 } }
    }

    fn tile_of(self, cell: i64) -> i64 {
        (cell - self.anchor).div_euclid(TILE_SIDE)
    }

    /// The board's cells, counted from the corner of `tile` and stopping well beyond it.
    fn board(self, tile: i64) -> Range<i64> {
        let corner = self.anchor + tile * TILE_SIDE;
        let relative = |cell: i64| cell.saturating_sub(corner).clamp(-TILE_SIDE, 2 * TILE_SIDE);
        relative(self.axis.range().start)..relative(self.axis.range().end)
    }

    /// The tiles before `tile`, at it and after it, where the board has them.
    fn around(self, tile: i64) -> [Option<i64>; 3] {
        let board = self.board(tile);
        let across = |cell: i64| self.axis.wraps().then(|| self.tile_of(cell));
        let before = if board.start < 0 { Some(tile - 1) } else { across(self.axis.end() - 1) };
        let after = if board.end > TILE_SIDE { Some(tile + 1) } else { across(self.axis.first()) };
        [before, Some(tile), after]
    }

    /// Those of them that are within reach of `cells`, which count from the tile's corner.
    fn reached(self, tile: i64, cells: Range<i64>) -> impl Iterator<Item = i64> + Clone {
        let (board, [before, own, after]) = (self.board(tile), self.around(tile));
        let before = before.filter(|_| cells.start - REACH < board.start.max(0));
        let after = after.filter(|_| cells.end + REACH > board.end.min(TILE_SIDE));
        [before, own, after].into_iter().flatten()
    }

    /// The four numbers that a [`Job`] has for this axis.
    fn cuts(self, tile: i64) -> [i32; 4] {
        let (board, [before, _, after]) = (self.board(tile), self.around(tile));
        let end_before = before.map_or(TILE_SIDE, |tile| self.board(tile).end.min(TILE_SIDE));
        let start_after = after.map_or(0, |tile| self.board(tile).start.max(0));
        [board.start, board.end, end_before, start_after].map(|cell| cell as i32)
    }
}

/// The tiles of a space.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    x: Ruler,
    y: Ruler,
}

impl Grid {
    pub fn new(space: Space) -> Self {
        Self { x: Ruler::new(space.x), y: Ruler::new(space.y) }
    }

    /// The top-left cell of tile (0, 0).
    pub fn anchor(self) -> Point {
        Point::new(self.x.anchor, self.y.anchor)
    }

    pub fn key_of(self, cell: Point) -> Point {
        Point::new(self.x.tile_of(cell.x), self.y.tile_of(cell.y))
    }

    /// The keys of the tiles that hold any of `cells`.
    pub fn keys_under(self, cells: Rect) -> Rect {
        Rect::between(self.key_of(cells.corner()), self.key_of(cells.last()) + Point::new(1, 1))
    }

    /// The keys of the tiles that may hold any of a pattern's life, in reading order.
    pub fn keys_of(self, pattern: &Pattern) -> Vec<Point> {
        let boxes =
            pattern.blocks().filter_map(|(corner, block)| Some(block.bounds()?.shifted(corner)));
        in_reading_order(
            boxes.flat_map(|cells| self.keys_under(cells).points()).collect::<FxHashSet<Point>>(),
        )
    }

    pub fn corner(self, key: Point) -> Point {
        self.anchor() + Point::new(key.x * TILE_SIDE, key.y * TILE_SIDE)
    }

    pub fn cells(self, key: Point) -> Rect {
        Rect::new(self.corner(key), Size::new(TILE_SIDE as u64, TILE_SIDE as u64))
    }

    /// The most generations that a pass can make. Reflection reaches two cells further into the
    /// margin, and a margin is taken from only one turn round a torus.
    pub fn deepest_pass(self) -> u32 {
        let depth = |axis: Axis| match axis.wraps() {
            true => axis.size().min(MARGIN.into()) as u32,
            false => MARGIN - 2 * u32::from(axis.reflects()),
        };
        depth(self.x.axis).min(depth(self.y.axis))
    }

    /// Whether rows wrap anywhere but at a tile's border.
    pub fn has_seam(self) -> bool {
        self.x.axis.wraps() && !self.x.axis.size().is_multiple_of(TILE_SIDE as u64)
    }

    /// The tiles within reach of `cells`, which count from the corner of tile `key`.
    pub fn reached(self, key: Point, cells: Rect) -> impl Iterator<Item = Point> {
        let columns = self.x.reached(key.x, cells.x..cells.end().x);
        let rows = self.y.reached(key.y, cells.y..cells.end().y);
        rows.flat_map(move |y| columns.clone().map(move |x| Point::new(x, y)))
    }

    pub fn job(self, key: Point, slot_of: impl Fn(Option<Point>) -> Slot) -> Job {
        let (columns, rows) = (self.x.around(key.x), self.y.around(key.y));
        let (x, y) = (self.x.cuts(key.x), self.y.cuts(key.y));
        let [low, high, end_before, start_after] = [0, 1, 2, 3].map(|i| IVec2::new(x[i], y[i]));
        let around = std::array::from_fn(|i| {
            slot_of(columns[i % 3].zip(rows[i / 3]).map(|(x, y)| Point::new(x, y)))
        });
        Job { low, high, end_before, start_after, around, padding: 0 }
    }
}
