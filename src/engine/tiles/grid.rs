//! Where the tiles of a space lie, and which are neighbours. A tile's key is its column and row.

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashSet;

use super::{MARGIN, NO_TILE, REACH, Slot, TILE_SIDE};
use crate::model::{Axis, Pattern, Point, Quadtree, Rect, Side, Size, Space, Twist, World};

/// The first and last column, then row, of some cells of a tile.
pub type Part = [[u8; 2]; 2];

/// One tile to be stepped, and how the board's sides cut through it. Mirrors `common/job.wgsl`.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Job {
    /// The board's first cell, from the tile's corner. Far away if that side is open.
    pub low: IVec2,
    /// The cell after the board's last, from the tile's corner. Far away if that side is open.
    pub high: IVec2,
    /// Where the board's cells end in the tiles to the left and above.
    pub end_before: IVec2,
    /// Where the board's cells start in the tiles to the right and below.
    pub start_after: IVec2,
    /// The 3×3 tiles around this one, in reading order.
    pub around: [Slot; 9],
    /// The cells that can change before the plan ends.
    pub awake: Part,
}

impl Job {
    pub const ALL_AWAKE: Part = [[0, u8::MAX]; 2];
    pub const ASLEEP: Part = [[u8::MAX, 0]; 2];

    pub fn slot(&self) -> Slot {
        self.around[4]
    }

    /// The first of the tile's cells that is on the board, and the one after the last.
    pub fn part_on_board(&self) -> (IVec2, IVec2) {
        (self.low.max(IVec2::ZERO), self.high.min(IVec2::splat(TILE_SIDE as i32)))
    }

    /// Along each axis, whether the tiles before and after are out of line with this one, as they
    /// can be across a wrapping side.
    #[inline(always)]
    pub fn seams(&self) -> [[bool; 2]; 2] {
        let side = TILE_SIDE as i32;
        let seams = |axis: usize| {
            [
                self.low[axis] > 0 || self.end_before[axis] != side,
                self.high[axis] < side || self.start_after[axis] != 0,
            ]
        };
        [seams(0), seams(1)]
    }

    #[inline(always)]
    pub fn has_seam(&self) -> bool {
        let [[left, right], [top, bottom]] = self.seams();
        left | right | top | bottom
    }

    /// The index in `around` of each tile within reach of `cells`, with the part that is reached. `cells` count from
    /// this tile's corner.
    pub fn reached(&self, cells: Rect) -> impl Iterator<Item = (usize, Part)> + use<> {
        let (first, end) = self.part_on_board();
        let spans = [(0, cells.x..cells.end().x), (1, cells.y..cells.end().y)];
        let [columns, rows] = spans.map(|(axis, cells)| {
            let near = (cells.start - REACH) as i32..(cells.end + REACH) as i32;
            let (before, after) = (self.end_before[axis], self.start_after[axis]);
            let parts = [
                before + near.start - first[axis]..before,
                near.clone(),
                after..after + near.end - end[axis],
            ];
            let ends =
                |part: Range<i32>| [part.start, part.end - 1].map(|at| at.clamp(0, 255) as u8);
            parts.map(|part| (!part.is_empty()).then(|| ends(part)))
        });
        (0..9).filter_map(move |index| Some((index, [columns[index % 3]?, rows[index / 3]?])))
    }
}

/// Some cells along an axis, which lie in one tile or beyond a side.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// The tile's column or row, unless the cells are off the board.
    pub tile: Option<i64>,
    /// The first cell, from the tile's corner.
    pub start: usize,
    pub length: usize,
}

/// The tiles along one axis.
#[derive(Clone, Copy, Debug)]
struct TiledAxis {
    axis: Axis,
    /// The first cell of tile 0.
    anchor: i64,
    /// Whether the tiles beyond a wrapping side are ghosts, and not those of the other side.
    has_ghosts: bool,
}

impl TiledAxis {
    /// Tiles start at the board's corner, unless that would leave a sliver at a wrapping side, which life could cross
    /// within one plan. Then the grid is shifted by half a tile.
    fn new(axis: Axis, has_ghosts: bool) -> Self {
        let size = axis.size() as i64;
        let sliver = axis.wraps() && size > TILE_SIDE && (1..REACH).contains(&(size % TILE_SIDE));
        Self { axis, anchor: axis.first() - if sliver { REACH } else { 0 }, has_ghosts }
    }

    fn tile_of(self, cell: i64) -> i64 {
        (cell - self.anchor).div_euclid(TILE_SIDE)
    }

    /// The board's cells, counted from the corner of `tile`, and clamped to one tile beyond it.
    fn board(self, tile: i64) -> Range<i64> {
        let corner = self.anchor + tile * TILE_SIDE;
        let relative = |cell: i64| cell.saturating_sub(corner).clamp(-TILE_SIDE, 2 * TILE_SIDE);
        relative(self.axis.range().start)..relative(self.axis.range().end)
    }

    /// The tiles before `tile`, at it and after it, where the board has them.
    fn around(self, tile: i64) -> [Option<i64>; 3] {
        if self.has_ghosts {
            return [tile - 1, tile, tile + 1].map(Some);
        }
        let board = self.board(tile);
        let across = |cell: i64| self.axis.wraps().then(|| self.tile_of(cell));
        let before = if board.start < 0 { Some(tile - 1) } else { across(self.axis.end() - 1) };
        let after = if board.end > TILE_SIDE { Some(tile + 1) } else { across(self.axis.first()) };
        [before, Some(tile), after]
    }

    fn is_beyond(self, tile: i64) -> bool {
        let board = self.board(tile);
        board.start >= TILE_SIDE || board.end <= 0
    }

    /// The first cell of a ghost, and the range of cells that it covers. A ghost beyond a side abuts that side.
    fn ghost(self, tile: i64) -> (i64, Range<i64>) {
        let (first, end) = (self.axis.first(), self.axis.end());
        let corner = self.anchor + tile * TILE_SIDE;
        match self.is_beyond(tile) {
            true if corner < first => (first - TILE_SIDE, first - TILE_SIDE..first),
            true => (end, end..end + TILE_SIDE),
            false => (corner, corner.max(first)..end.min(corner + TILE_SIDE)),
        }
    }

    /// Cuts up a range of cells, which may cross a wrapping side any number of times.
    fn pieces(self, mut cells: Range<i64>) -> Vec<Piece> {
        let board = self.axis.range();
        let mut pieces = Vec::new();
        while !cells.is_empty() {
            let at = match self.axis.wraps() {
                true => {
                    board.start + (cells.start - board.start).rem_euclid(board.end - board.start)
                }
                false => cells.start,
            };
            let start = (at - self.anchor).rem_euclid(TILE_SIDE);
            let next_side = [board.start, board.end].into_iter().find(|&side| side > at);
            let length = next_side.map_or(TILE_SIDE, |side| side.saturating_sub(at));
            let length = length.min(TILE_SIDE - start).min(cells.end - cells.start);
            let tile = board.contains(&at).then(|| self.tile_of(at));
            pieces.push(Piece { tile, start: start as usize, length: length as usize });
            cells.start += length;
        }
        pieces
    }

    /// The four numbers that a [`Job`] has for this axis.
    fn cuts(self, tile: i64) -> [i32; 4] {
        let board = self.board(tile);
        let [before, _, after] =
            self.around(tile).map(|near| near.filter(|&near| !self.is_beyond(near)));
        let end_before = before.map_or(TILE_SIDE, |tile| self.board(tile).end.min(TILE_SIDE));
        let start_after = after.map_or(0, |tile| self.board(tile).start.max(0));
        [board.start, board.end, end_before, start_after].map(|cell| cell as i32)
    }
}

/// The tiles of a space.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    x: TiledAxis,
    y: TiledAxis,
}

impl Grid {
    pub fn new(space: Space) -> Self {
        let [mut x, mut y] = space.axes().map(|axis| TiledAxis::new(axis, space.twist.is_some()));
        // Where HashLife can run, tiles lie on its squares, so that all engines draw the same bins.
        if space.sides() == [Side::Open; 4] {
            Point { x: x.anchor, y: y.anchor } = Quadtree::CENTRE;
        }
        Self { x, y }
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

    /// Those of `keys` whose tiles overlap `region`, in reading order.
    pub fn keys_within(self, keys: impl IntoIterator<Item = Point>, region: Rect) -> Vec<Point> {
        let overlaps = |&key: &Point| self.cells(key).intersection(region).is_some();
        in_reading_order(keys.into_iter().filter(overlaps))
    }

    pub fn corner(self, key: Point) -> Point {
        self.anchor() + Point::new(key.x * TILE_SIDE, key.y * TILE_SIDE)
    }

    pub fn cells(self, key: Point) -> Rect {
        Rect::new(self.corner(key), Size::new(TILE_SIDE as u64, TILE_SIDE as u64))
    }

    /// The pieces of the columns of some cells, and of their rows. The board must not be twisted.
    pub fn pieces(self, cells: Rect) -> [Vec<Piece>; 2] {
        [self.x.pieces(cells.x..cells.end().x), self.y.pieces(cells.y..cells.end().y)]
    }

    /// Whether a key that [`Self::around`] has given is a ghost's.
    pub fn is_ghost(self, key: Point) -> bool {
        self.x.has_ghosts && (self.x.is_beyond(key.x) || self.y.is_beyond(key.y))
    }

    /// A ghost's top-left cell, and the cells that it covers.
    pub fn ghost(self, key: Point) -> (Point, Rect) {
        let ((left, xs), (top, ys)) = (self.x.ghost(key.x), self.y.ghost(key.y));
        let cells = Rect::between(Point::new(xs.start, ys.start), Point::new(xs.end, ys.end));
        (Point::new(left, top), cells)
    }

    /// Whether rows wrap anywhere but at a tile's border.
    pub fn has_seam(self) -> bool {
        self.x.axis.wraps() && !self.x.axis.size().is_multiple_of(TILE_SIDE as u64)
    }

    /// The 3×3 tiles around one, in reading order, where the board has them.
    pub fn around(self, key: Point) -> [Option<Point>; 9] {
        let (columns, rows) = (self.x.around(key.x), self.y.around(key.y));
        std::array::from_fn(|i| columns[i % 3].zip(rows[i / 3]).map(|(x, y)| Point::new(x, y)))
    }

    /// A tile's job, with no neighbours filled in.
    pub fn job(self, key: Point) -> Job {
        let (x, y) = (self.x.cuts(key.x), self.y.cuts(key.y));
        let [low, high, end_before, start_after] = [0, 1, 2, 3].map(|i| IVec2::new(x[i], y[i]));
        Job { low, high, end_before, start_after, around: [NO_TILE; 9], awake: Job::ASLEEP }
    }
}

/// The most generations that a pass can make. Reflection reaches two cells further into the margin, and a margin wraps
/// round a torus only once. A mirrored or rotated margin evolves like its source only under an isotropic rule.
pub fn deepest_pass(World { rule, space, .. }: World) -> u32 {
    let is_turned = space.twist.is_some_and(|twist| !matches!(twist, Twist::Shifted { .. }));
    if rule.is_wide() || (is_turned && !rule.is_isotropic()) {
        return 1;
    }
    let depth = |axis: Axis| match axis.wraps() {
        true => axis.size().min(MARGIN.into()) as u32,
        false => MARGIN - 2 * u32::from(axis.reflects()),
    };
    depth(space.x).min(depth(space.y))
}

/// In this order, neighbours get neighbouring slots and are stepped together.
pub fn in_reading_order(keys: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut keys: Vec<Point> = keys.into_iter().collect();
    keys.sort_unstable_by_key(|key| key.reading_order());
    keys
}
