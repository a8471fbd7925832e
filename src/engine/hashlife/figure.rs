//! A board's three planes as squares in a store, and their conversion to and from plain data.

use rustc_hash::FxHashMap;

use super::store::{EMPTY, Id, LEAF_LEVEL, Leaf, Store};
use crate::Result;
use crate::model::{Block, Node, NodeId, Nodes, Point, Quadtree, Rect, Size, quarter_corner};

/// The same square of the red, green and blue planes.
pub type Planes = [Id; 3];

/// A square of `1 << level` cells about [`Quadtree::CENTRE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    pub planes: Planes,
    pub level: u32,
}

/// Each quarter of a square, in all three planes.
#[inline]
pub fn quarters(store: &Store, planes: Planes) -> [Planes; 4] {
    let [red, green, blue] = planes.map(|id| store.quarters(id));
    [0, 1, 2, 3].map(|index| [red[index], green[index], blue[index]])
}

impl Figure {
    /// At least a block, and with branches for quarters.
    const LOWEST_LEVEL: u32 = 7;

    pub fn of(store: &mut Store, tree: &Quadtree) -> Self {
        let tree = tree.padded_to(Self::LOWEST_LEVEL);
        Self {
            planes: import(store, &tree, tree.root(), tree.level(), &mut FxHashMap::default()),
            level: tree.level(),
        }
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
            self = Self {
                planes: self.planes.map(|id| store.padded(id, self.level)),
                level: self.level + 1,
            };
        }
        self
    }

    /// Without any empty surround.
    pub fn trimmed(mut self, store: &mut Store) -> Self {
        while self.level > Self::LOWEST_LEVEL && self.planes.iter().all(|&id| store.is_padded(id)) {
            let planes = self.planes.map(|id| store.middle(store.quarters(id), self.level));
            self = Self { planes, level: self.level - 1 };
        }
        self
    }

    /// Combines each row of cells by `merge`, for which an empty row must change nothing.
    pub fn merged(self, store: &mut Store, other: Self, merge: fn(u16, u16) -> u16) -> Self {
        let level = self.level.max(other.level);
        let [ours, theirs] = [self, other].map(|figure| figure.padded_to(store, level).planes);
        Self {
            planes: [0, 1, 2]
                .map(|plane| merged(store, [ours[plane], theirs[plane]], level, merge)),
            level,
        }
    }

    /// Gives `found` each square of `level` that has life and lies partly `within` a region.
    pub fn visit(
        self,
        store: &Store,
        within: Rect,
        level: u32,
        found: &mut impl FnMut(Point, Planes) -> Result<()>,
    ) -> Result<()> {
        let mut pending = vec![(self, self.corner())];
        while let Some((square, corner)) = pending.pop() {
            let side = 1 << square.level;
            if square.planes == [EMPTY; 3]
                || Rect::new(corner, Size::new(side, side)).intersection(within).is_none()
            {
                continue;
            }
            if square.level <= level {
                found(corner, square.planes)?;
                continue;
            }
            for (index, planes) in quarters(store, square.planes).into_iter().enumerate() {
                pending.push((
                    Self { planes, level: square.level - 1 },
                    corner + quarter_corner(index, square.level),
                ));
            }
        }
        Ok(())
    }
}

/// The cells of a square of 64×64.
pub fn block(store: &Store, planes: Planes) -> Block {
    Block(planes.map(|id| {
        let parts = store.quarters(id).map(|quarter| store.rows(store.quarters(quarter)));
        std::array::from_fn(|y| {
            u64::from(parts[y / 32 * 2][y % 32]) | u64::from(parts[y / 32 * 2 + 1][y % 32]) << 32
        })
    }))
}

fn merged(store: &mut Store, [a, b]: [Id; 2], level: u32, merge: fn(u16, u16) -> u16) -> Id {
    if a == EMPTY || b == EMPTY {
        return a | b;
    }
    if level == LEAF_LEVEL {
        return store.leaf(std::array::from_fn(|y| merge(store.cells(a)[y], store.cells(b)[y])));
    }
    let (a, b) = (store.quarters(a), store.quarters(b));
    let quarters = [0, 1, 2, 3].map(|index| merged(store, [a[index], b[index]], level - 1, merge));
    store.branch(quarters, level)
}

fn import(
    store: &mut Store,
    tree: &Quadtree,
    id: NodeId,
    level: u32,
    known: &mut FxHashMap<NodeId, Planes>,
) -> Planes {
    if let Some(&planes) = known.get(&id).or((id == Nodes::EMPTY).then_some(&[EMPTY; 3])) {
        return planes;
    }
    let parts = tree.node(id).quarters();
    let planes = if level == LEAF_LEVEL {
        let parts = parts.map(|part| tree.node(part).leaves().map(u64::to_le_bytes));
        let row = |plane: usize, y: usize| {
            u16::from_le_bytes([0, 1].map(|x| parts[y / 8 * 2 + x][plane][y % 8]))
        };
        [0, 1, 2].map(|plane| store.leaf(std::array::from_fn(|y| row(plane, y))))
    } else {
        let parts = parts.map(|part| import(store, tree, part, level - 1, known));
        [0, 1, 2].map(|plane| store.branch(parts.map(|part| part[plane]), level))
    };
    known.insert(id, planes);
    planes
}

fn export(
    store: &Store,
    planes: Planes,
    level: u32,
    nodes: &mut Nodes,
    known: &mut FxHashMap<(Planes, u32), NodeId>,
) -> NodeId {
    if let Some(&id) =
        known.get(&(planes, level)).or((planes == [EMPTY; 3]).then_some(&Nodes::EMPTY))
    {
        return id;
    }
    let parts = if level == LEAF_LEVEL {
        let eighth = |cells: &Leaf, index: usize| {
            u64::from_le_bytes(std::array::from_fn(|y| {
                cells[index / 2 * 8 + y].to_le_bytes()[index % 2]
            }))
        };
        [0, 1, 2, 3]
            .map(|index| nodes.add(Node::Leaf(planes.map(|id| eighth(store.cells(id), index)))))
    } else {
        quarters(store, planes).map(|part| export(store, part, level - 1, nodes, known))
    };
    *known.entry((planes, level)).or_insert(nodes.add(Node::Branch(parts)))
}
