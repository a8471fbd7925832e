//! Leaves of 4×4 cells in all bit-planes, for a rule of several states.
//!
//! Such a rule is costly to step, and its machines are made of small parts that repeat. Squares of 64×64 would seldom be
//! met twice, so for a jump the tree goes three levels further down, and four leaves are stepped by only 2 generations.
//!
//! A small leaf is kept as an ordinary one. Its first rows are its bit-planes, each with a byte for a row of four cells.

use super::leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf, Row};
use super::store::{Quarters, Store};
use super::table::{EMPTY, Id};
use crate::model::{BIT_PLANES, BitPlanes, each_bit_plane};

/// The levels between a small leaf and an ordinary one.
pub const HEIGHT: u32 = 3;

const SIDE: usize = LEAF_SIDE >> HEIGHT;
const CELLS: Row = 0x0f0f_0f0f;

/// The 8×8 cells of four leaves, with a byte for each row.
#[inline(always)]
pub fn joined(store: &Store, quarters: Quarters) -> BitPlanes<u64> {
    let [a, b, c, d] = quarters.map(|id| store.leaves.get(id).first_rows());
    let half = |west: Row, east: Row| u64::from(west | east << SIDE);
    each_bit_plane(|plane| half(a[plane], b[plane]) | half(c[plane], d[plane]) << 32)
}

#[inline(always)]
pub fn middle(square: BitPlanes<u64>) -> Leaf {
    let mut leaf = [0; LEAF_SIDE];
    leaf[..BIT_PLANES].copy_from_slice(&square.map(|cells| (cells >> (2 * 8 + 2)) as Row & CELLS));
    leaf
}

/// The tree of a square of `cells` whose corner is at `[x, y]`, and which is `height` levels above its small leaves.
pub fn cut(store: &mut Store, cells: &[Leaf], [x, y]: [usize; 2], height: u32) -> Id {
    let side = SIDE << height;
    let columns = Row::MAX >> (LEAF_SIDE - side) << x;
    if cells.iter().flat_map(|plane| &plane[y..y + side]).all(|row| row & columns == 0) {
        return EMPTY;
    }
    if height > 0 {
        let parts = corners([x, y], height).map(|corner| cut(store, cells, corner, height - 1));
        return store.branch(parts, LEAF_LEVEL + height);
    }
    let mut leaf = [0; LEAF_SIDE];
    for (small, plane) in leaf.iter_mut().zip(cells) {
        *small = Row::from_le_bytes([0, 1, 2, 3].map(|row| (plane[y + row] >> x) as u8)) & CELLS;
    }
    store.leaf(leaf)
}

/// The reverse of [`cut`]: adds the tree `id` to `cells`.
pub fn paste(store: &Store, id: Id, cells: &mut [Leaf], [x, y]: [usize; 2], height: u32) {
    if id == EMPTY {
        return;
    }
    if height > 1 {
        let parts =
            store.quarters(id, LEAF_LEVEL + height).into_iter().zip(corners([x, y], height));
        return parts.for_each(|(part, corner)| paste(store, part, cells, corner, height - 1));
    }
    for (plane, square) in cells.iter_mut().zip(joined(store, store.quarters(id, LEAF_LEVEL + 1))) {
        for (row, byte) in plane[y..y + 8].iter_mut().zip(square.to_le_bytes()) {
            *row |= Row::from(byte) << x;
        }
    }
}

fn corners([x, y]: [usize; 2], height: u32) -> [[usize; 2]; 4] {
    let half = SIDE << (height - 1);
    [[x, y], [x + half, y], [x, y + half], [x + half, y + half]]
}
