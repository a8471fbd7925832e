//! A board's bit-planes as squares in a store, and their conversion to and from plain data.

use rustc_hash::FxHashMap;

use super::leaf::{self, LEAF_LEVEL, LEAF_SIDE, Row};
use super::store::Store;
use super::table::{EMPTY, Id};
use crate::fault::Result;
use crate::model::{
    BIT_PLANES, BitPlanes, Block, ByNode, Node, NodeId, Nodes, Pattern, Point, Quadtree, Rect,
    Size, each_bit_plane, quarter_corner,
};

pub const BLOCK_LEVEL: u32 = Block::SIDE.ilog2();

/// The same square of each bit-plane.
pub type Planes = BitPlanes<Id>;

pub const NO_PLANES: Planes = [EMPTY; BIT_PLANES];

/// A square of `1 << level` cells about [`Quadtree::CENTRE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub planes: Planes,
    pub level: u32,
}

/// Each quarter of a square, in every plane.
#[inline]
pub fn quarters(store: &Store, planes: Planes, level: u32) -> [Planes; 4] {
    let planes = planes.map(|id| if id == EMPTY { [EMPTY; 4] } else { store.quarters(id, level) });
    [0, 1, 2, 3].map(|index| each_bit_plane(|plane| planes[plane][index]))
}

impl Root {
    /// A root is at least a block, and its quarters are branches.
    pub const LOWEST_LEVEL: u32 = 7;

    pub fn of(store: &mut Store, tree: &Quadtree) -> Self {
        let tree = tree.padded_to(Self::LOWEST_LEVEL);
        store.reach(tree.level());
        let planes = import(store, &tree, tree.root(), tree.level(), &mut ByNode::new(&tree));
        Self { planes, level: tree.level() }
    }

    pub fn of_pattern(store: &mut Store, pattern: &Pattern) -> Result<Self> {
        pattern.bounds().map_or(Ok(()), Rect::check_within_limit)?;
        let of_block = |store: &mut Store, block: &Block| {
            let mut planes = NO_PLANES;
            for (id, rows) in planes.iter_mut().zip(block.planes()) {
                let quarters = [0, 1, 2, 3].map(|index| store.leaf(leaf::quarter(rows, index)));
                *id = store.branch(quarters, BLOCK_LEVEL);
            }
            planes
        };
        let (planes, level) = Quadtree::fold(pattern, store, of_block, joined);
        Ok(Self { planes, level })
    }

    pub fn to_tree(self, store: &Store) -> Result<Quadtree> {
        let mut nodes = Nodes::default();
        let root = export(store, self.planes, self.level, &mut nodes, &mut FxHashMap::default());
        Quadtree::new(nodes, root, self.level)
    }

    pub fn corner(self) -> Point {
        Quadtree::CENTRE - quarter_corner(3, self.level)
    }

    pub fn padded_to(mut self, store: &mut Store, level: u32) -> Self {
        while self.level < level {
            self.planes = self.planes.map(|id| store.padded(id, self.level));
            self.level += 1;
        }
        self
    }

    /// The same cells in the smallest root that holds them, and is at least `spare` levels above the lowest.
    pub fn trimmed(mut self, store: &mut Store, spare: u32) -> Self {
        while self.level > Self::LOWEST_LEVEL + spare
            && self.planes.iter().all(|&id| store.is_padded(id, self.level))
        {
            let inner =
                self.planes.map(|id| store.inner(store.quarters(id, self.level), self.level));
            let planes = inner.map(|quarters| store.branch(quarters, self.level - 1));
            self = Self { planes, level: self.level - 1 };
        }
        self
    }

    /// Combines each row of cells by `merge`, for which an empty row must change nothing.
    pub fn merged(self, store: &mut Store, other: Self, merge: fn(Row, Row) -> Row) -> Self {
        let level = self.level.max(other.level);
        let [ours, theirs] = [self, other].map(|root| root.padded_to(store, level).planes);
        let plane = |plane: usize| merged(store, [ours[plane], theirs[plane]], level, merge);
        Self { planes: each_bit_plane(plane), level }
    }

    /// Whether more than `most` squares of `level` have life. It visits no more than that many.
    pub fn has_more_squares(self, store: &Store, level: u32, most: u64) -> bool {
        let mut left = most;
        let mut count = |_, _| left.checked_sub(1).map(|fewer| left = fewer).ok_or(());
        self.visit(store, self.area(), level, &mut count).is_err()
    }

    fn area(self) -> Rect {
        Rect::new(self.corner(), Size::new(1 << self.level, 1 << self.level))
    }

    /// Gives `found` each square of `level` that has life and lies partly `within` a region, until it fails.
    pub fn visit<E>(
        self,
        store: &Store,
        within: Rect,
        level: u32,
        found: &mut impl FnMut(Point, Planes) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut pending = vec![(self, self.corner())];
        while let Some((square, corner)) = pending.pop() {
            let side = 1 << square.level;
            if square.planes == NO_PLANES
                || Rect::new(corner, Size::new(side, side)).intersection(within).is_none()
            {
                continue;
            }
            if square.level <= level {
                found(corner, square.planes)?;
                continue;
            }
            let parts = quarters(store, square.planes, square.level);
            for (index, planes) in parts.into_iter().enumerate() {
                let part = Self { planes, level: square.level - 1 };
                pending.push((part, corner + quarter_corner(index, square.level)));
            }
        }
        Ok(())
    }
}

/// The cells of a square of 64×64.
pub fn block(store: &Store, planes: Planes) -> Block {
    let used = planes.iter().rposition(|&id| id != EMPTY).map_or(0, |last| last + 1);
    Block::of_planes(planes[..used].iter().map(|&id| store.rows(store.quarters(id, BLOCK_LEVEL))))
}

/// The square of `level` that has these quarters.
pub fn joined(store: &mut Store, quarters: [Planes; 4], level: u32) -> Planes {
    store.reach(level);
    let [nw, ne, sw, se] = quarters;
    once_each(
        |plane| [nw[plane], ne[plane], sw[plane], se[plane]],
        |parts| store.branch(parts, level),
    )
}

/// The square that has each plane's key. `find` is not asked about an empty plane, or one that is like the last.
fn once_each<const N: usize>(
    key: impl Fn(usize) -> [u32; N],
    mut find: impl FnMut([u32; N]) -> Id,
) -> Planes {
    let (mut planes, mut last) = (NO_PLANES, [0; N]);
    for plane in 0..BIT_PLANES {
        let key = key(plane);
        if key.iter().any(|&word| word != 0) {
            planes[plane] = if key == last { planes[plane - 1] } else { find(key) };
        }
        last = key;
    }
    planes
}

/// The square of the cells that are alive in any of the planes.
pub fn united(
    store: &mut Store,
    planes: Planes,
    level: u32,
    known: &mut FxHashMap<(Planes, u32), Id>,
) -> Id {
    if let Some(&id) = known.get(&(planes, level)).or((planes == NO_PLANES).then_some(&EMPTY)) {
        return id;
    }
    let id = if level == LEAF_LEVEL {
        let leaves = planes.map(|id| store.cells(id));
        store.leaf(std::array::from_fn(|y| leaves.iter().fold(0, |any, leaf| any | leaf[y])))
    } else {
        let parts =
            quarters(store, planes, level).map(|part| united(store, part, level - 1, known));
        store.branch(parts, level)
    };
    known.insert((planes, level), id);
    id
}

fn merged(store: &mut Store, [a, b]: [Id; 2], level: u32, merge: fn(Row, Row) -> Row) -> Id {
    if a == EMPTY || b == EMPTY {
        return a | b;
    }
    if level == LEAF_LEVEL {
        let (a, b) = (store.cells(a), store.cells(b));
        return store.leaf(std::array::from_fn(|y| merge(a[y], b[y])));
    }
    let (a, b) = (store.quarters(a, level), store.quarters(b, level));
    let quarters = [0, 1, 2, 3].map(|index| merged(store, [a[index], b[index]], level - 1, merge));
    store.branch(quarters, level)
}

fn import(
    store: &mut Store,
    tree: &Quadtree,
    id: NodeId,
    level: u32,
    known: &mut ByNode<Planes>,
) -> Planes {
    if let Some(planes) = known.get(id) {
        return planes;
    }
    let planes = if level == LEAF_LEVEL {
        let mut leaves = [[0; LEAF_SIDE]; BIT_PLANES];
        tree.visit(id, level, Point::ORIGIN, Quadtree::LEAF_LEVEL, &mut |id, _, at| {
            for (leaf, cells) in
                leaves.iter_mut().zip(tree.leaves(id)).filter(|(_, cells)| *cells != 0)
            {
                for (row, byte) in leaf[at.y as usize..].iter_mut().zip(cells.to_le_bytes()) {
                    *row |= Row::from(byte) << at.x;
                }
            }
        });
        once_each(|plane| leaves[plane], |leaf| store.leaf(leaf))
    } else {
        let parts =
            tree.node(id).quarters().map(|part| import(store, tree, part, level - 1, known));
        joined(store, parts, level)
    };
    known.insert(id, planes)
}

fn export(
    store: &Store,
    planes: Planes,
    level: u32,
    nodes: &mut Nodes,
    known: &mut FxHashMap<(Planes, u32), NodeId>,
) -> NodeId {
    let empty = (planes == NO_PLANES).then_some(&Nodes::EMPTY);
    if let Some(&id) = known.get(&(planes, level)).or(empty) {
        return id;
    }
    let id = if level == LEAF_LEVEL {
        let mut block = Block::EMPTY;
        for (plane, id) in planes.into_iter().enumerate().filter(|&(_, id)| id != EMPTY) {
            block.plane_mut(plane)[..LEAF_SIDE].copy_from_slice(&store.cells(id).map(u64::from));
        }
        nodes.add_square(&block, 0, 0, level)
    } else {
        let parts = quarters(store, planes, level);
        let parts = parts.map(|part| export(store, part, level - 1, nodes, known));
        nodes.add(Node::Branch(parts))
    };
    known.insert((planes, level), id);
    id
}
