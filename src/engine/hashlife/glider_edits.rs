//! Takes [streams](super::streams) of gliders out of a tree, and puts gliders in. Cells are counted from the root's centre.

use std::ops::Range;

use super::leaf::{LEAF_LEVEL, LEAF_SIDE, Row};
use super::store::Store;
use super::table::{EMPTY, Id};
use crate::model::{Diagonal, Glider, Point, quarter_corner};

/// The first cell of a root.
pub fn corner_of(level: u32) -> Point {
    Point::ORIGIN - quarter_corner(3, level)
}

pub fn leaf_corner(cell: Point) -> Point {
    Point::new(cell.x & -(LEAF_SIDE as i64), cell.y & -(LEAF_SIDE as i64))
}

/// A root's tree, less the cells whose places are in a `gap`.
pub fn without(store: &mut Store, root: (Id, u32), diagonal: Diagonal, gap: &Range<i64>) -> Id {
    cut(store, root, corner_of(root.1), diagonal, gap)
}

fn cut(
    store: &mut Store,
    (id, level): (Id, u32),
    corner: Point,
    diagonal: Diagonal,
    gap: &Range<i64>,
) -> Id {
    let span = diagonal.span_of_square(corner, level);
    if id == EMPTY || span.end <= gap.start || gap.end <= span.start {
        return id;
    }
    if gap.start <= span.start && span.end <= gap.end {
        return EMPTY;
    }
    if level == LEAF_LEVEL {
        let mut cells = store.cells(id);
        for (y, row) in (0..).zip(&mut cells) {
            let first = diagonal.place(corner + Point::new(0, y));
            let from = |place: i64| Row::MAX.unbounded_shl((place - first).clamp(0, 32) as u32);
            *row &= !from(gap.start) | from(gap.end);
        }
        return store.leaf(cells);
    }
    let mut quarters = store.quarters(id, level);
    for (index, part) in quarters.iter_mut().enumerate() {
        *part =
            cut(store, (*part, level - 1), corner + quarter_corner(index, level), diagonal, gap);
    }
    store.branch(quarters, level)
}

/// A root's tree with some more `gliders`, which must lie inside it.
pub fn with(
    store: &mut Store,
    (id, level): (Id, u32),
    gliders: impl Iterator<Item = Glider>,
) -> Id {
    let mut pieces = Vec::new();
    for glider in gliders {
        let [first, last] = [0, Glider::SIDE - 1]
            .map(|offset| leaf_corner(glider.corner() + Point::new(offset, offset)));
        for y in (first.y..=last.y).step_by(LEAF_SIDE) {
            pieces
                .extend((first.x..=last.x).step_by(LEAF_SIDE).map(|x| (Point::new(x, y), glider)));
        }
    }
    with_pieces(store, id, level, corner_of(level), &mut pieces)
}

/// The corner of a leaf, and a glider that lies at least partly in it.
type Piece = (Point, Glider);

fn with_pieces(store: &mut Store, id: Id, level: u32, corner: Point, pieces: &mut [Piece]) -> Id {
    if pieces.is_empty() {
        return id;
    }
    if level == LEAF_LEVEL {
        let mut cells = store.cells(id);
        for cell in pieces.iter().flat_map(|(_, glider)| glider.cells()) {
            if leaf_corner(cell) == corner {
                cells[(cell.y - corner.y) as usize] |= 1 << (cell.x - corner.x);
            }
        }
        return store.leaf(cells);
    }
    let middle = corner + quarter_corner(3, level);
    let (north, south) = partition(pieces, |leaf| leaf.y < middle.y);
    let [(nw, ne), (sw, se)] = [north, south].map(|half| partition(half, |leaf| leaf.x < middle.x));
    let mut quarters = store.quarters(id, level);
    for (index, (part, pieces)) in quarters.iter_mut().zip([nw, ne, sw, se]).enumerate() {
        *part = with_pieces(store, *part, level - 1, corner + quarter_corner(index, level), pieces);
    }
    store.branch(quarters, level)
}

/// The pieces whose leaves are `first`, and the others.
fn partition(
    pieces: &mut [Piece],
    is_first: impl Fn(Point) -> bool,
) -> (&mut [Piece], &mut [Piece]) {
    let mut count = 0;
    for index in 0..pieces.len() {
        if is_first(pieces[index].0) {
            pieces.swap(count, index);
            count += 1;
        }
    }
    pieces.split_at_mut(count)
}
