//! A pattern as a tree of squares in which equal squares are kept once. This is how macrocell
//! files hold cells, and a tree can hold far more cells than would fit in memory as a [`Pattern`].

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::StateCounts;
use super::{
    BitPlanes, Block, Census, Colour, Pattern, Point, Population, Rect, State, each_bit_plane,
    occupied, padded_planes,
};
use crate::fault::Result;
use crate::words;

/// A node's place in its tree. Children always come before their parent.
pub type NodeId = u32;

/// 8×8 cells of one plane: a byte a row from the top, with bit 0 leftmost.
pub type Leaf = u64;

/// Checkpoints store a hash of these, so the order of the variants must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// Three bit-planes of 8×8 cells.
    Leaf([Leaf; 3]),
    /// The north-west, north-east, south-west and south-east quarters.
    Branch([NodeId; 4]),
    /// A leaf with a state over 7, as the leaves that hold its bit-planes in threes. So a tree of colours
    /// pays nothing for the other bit-planes.
    DeepLeaf([NodeId; 3]),
}

/// The bit-planes of a leaf. The empty node is a branch, and stands for an empty leaf too.
fn leaves(nodes: &[Node], id: NodeId) -> BitPlanes<Leaf> {
    let three =
        |id: NodeId| if let Node::Leaf(planes) = nodes[id as usize] { planes } else { [0; 3] };
    match nodes[id as usize] {
        Node::DeepLeaf(parts) => each_bit_plane(|plane| three(parts[plane / 3])[plane % 3]),
        _ => padded_planes(&three(id)),
    }
}

impl Node {
    pub fn quarters(self) -> [NodeId; 4] {
        if let Self::Branch(quarters) = self { quarters } else { [Nodes::EMPTY; 4] }
    }
}

/// Nodes, each kept once.
#[derive(Clone, Debug)]
pub struct Nodes {
    list: Vec<Node>,
    ids: FxHashMap<Node, NodeId>,
}

impl Default for Nodes {
    fn default() -> Self {
        Self { list: vec![Node::Branch([Self::EMPTY; 4])], ids: FxHashMap::default() }
    }
}

impl Nodes {
    /// Stands for an empty square of any size.
    pub const EMPTY: NodeId = 0;

    pub fn add(&mut self, node: Node) -> NodeId {
        if matches!(node, Node::Leaf([0, 0, 0]) | Node::Branch([0, 0, 0, 0])) {
            return Self::EMPTY;
        }
        *self.ids.entry(node).or_insert_with(|| {
            self.list.push(node);
            (self.list.len() - 1) as NodeId
        })
    }

    pub fn add_leaf(&mut self, planes: BitPlanes<Leaf>) -> NodeId {
        let three = |first: usize| [0, 1, 2].map(|at| planes.get(first + at).copied().unwrap_or(0));
        match [0, 3, 6].map(|first| self.add(Node::Leaf(three(first)))) {
            [colours, Self::EMPTY, Self::EMPTY] => colours,
            parts => self.add(Node::DeepLeaf(parts)),
        }
    }

    pub fn leaves(&self, id: NodeId) -> BitPlanes<Leaf> {
        leaves(&self.list, id)
    }

    /// Adds the square of side `1 << level` at (`x`, `y`) in a block.
    pub fn add_square(&mut self, block: &Block, x: usize, y: usize, level: u32) -> NodeId {
        if level == Quadtree::LEAF_LEVEL {
            let mut leaves = BitPlanes::default();
            for (leaf, rows) in leaves.iter_mut().zip(block.planes()) {
                *leaf =
                    Leaf::from_le_bytes(std::array::from_fn(|down| (rows[y + down] >> x) as u8));
            }
            return self.add_leaf(leaves);
        }
        let half = 1 << (level - 1);
        let quarters = [0, 1, 2, 3]
            .map(|i| self.add_square(block, x + i % 2 * half, y + i / 2 * half, level - 1));
        self.add(Node::Branch(quarters))
    }

    pub fn get(&self, id: NodeId) -> Node {
        self.list[id as usize]
    }
}

/// A square of side `1 << level`, centred on [`Quadtree::CENTRE`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quadtree {
    nodes: Vec<Node>,
    root: NodeId,
    level: u32,
    census: Census,
}

impl Quadtree {
    /// The first cell of the root's south-east quarter, as in Golly.
    pub const CENTRE: Point = Point::new(0, 1);
    pub const LEAF_LEVEL: u32 = 3;
    const BLOCK_LEVEL: u32 = Block::SIDE.ilog2();
    /// This covers every coordinate.
    pub const HIGHEST_LEVEL: u32 = 63;

    /// Trims empty borders from `root`, a branch of any `level`. Cells out of range are an error.
    pub fn new(mut nodes: Nodes, mut root: NodeId, mut level: u32) -> Result<Self> {
        while level > Self::LEAF_LEVEL + 1 {
            let rings = nodes.get(root).quarters().map(|quarter| nodes.get(quarter).quarters());
            let middle = [0, 1, 2, 3].map(|i| rings[i][3 - i]);
            let live = |ids: &[NodeId]| ids.iter().filter(|&&id| id != Nodes::EMPTY).count();
            if live(rings.as_flattened()) > live(&middle) {
                break;
            }
            (root, level) = (nodes.add(Node::Branch(middle)), level - 1);
        }
        if level > Self::HIGHEST_LEVEL {
            return Err(Rect::beyond_limit());
        }
        let mut tree = Self { nodes: nodes.list, root, level, census: Census::default() };
        tree.census = tree.count(root, level, &mut ByNode::new(&tree)).shifted(tree.corner());
        tree.census.bounds.map_or(Ok(()), Rect::check_within_limit)?;
        Ok(tree)
    }

    pub fn of(pattern: &Pattern) -> Result<Self> {
        let mut nodes = Nodes::default();
        let of_block =
            |nodes: &mut Nodes, block: &Block| nodes.add_square(block, 0, 0, Self::BLOCK_LEVEL);
        let join = |nodes: &mut Nodes, quarters: [NodeId; 4], _| nodes.add(Node::Branch(quarters));
        let (root, level) = Self::fold(pattern, &mut nodes, of_block, join);
        Self::new(nodes, root, level)
    }

    /// Builds a pattern's tree in any `store`, from its blocks up, and gives the root with its level.
    /// `join` makes a square of a level from its quarters. The default square is the empty one.
    pub fn fold<Store, Square: Copy + Default>(
        pattern: &Pattern,
        store: &mut Store,
        of_block: impl Fn(&mut Store, &Block) -> Square,
        join: impl Fn(&mut Store, [Square; 4], u32) -> Square,
    ) -> (Square, u32) {
        let mut aligned = Pattern::anchored(Self::CENTRE);
        aligned.superpose(pattern);
        let mut squares: Vec<(Point, Square)> = Vec::new();
        for (corner, block) in aligned.blocks() {
            let key = corner - Self::CENTRE;
            let key = Point::new(key.x >> Self::BLOCK_LEVEL, key.y >> Self::BLOCK_LEVEL);
            squares.push((key, of_block(store, block)));
        }

        let mut level = Self::BLOCK_LEVEL + 1;
        while squares.iter().any(|(key, _)| key.x.min(key.y) < -1 || key.x.max(key.y) > 0) {
            let mut parents: FxHashMap<Point, [Square; 4]> = FxHashMap::default();
            for (Point { x, y }, square) in squares {
                let quarter = (x & 1 | (y & 1) << 1) as usize;
                parents.entry(Point::new(x >> 1, y >> 1)).or_default()[quarter] = square;
            }
            squares =
                parents.into_iter().map(|(key, parts)| (key, join(store, parts, level))).collect();
            level += 1;
        }
        let mut quarters = [Square::default(); 4];
        for (Point { x, y }, square) in squares {
            quarters[(x + 1 + 2 * (y + 1)) as usize] = square;
        }
        (join(store, quarters, level), level)
    }

    /// The same cells in a square of at least `level`.
    pub fn padded_to(&self, level: u32) -> Cow<'_, Self> {
        let mut tree = Cow::Borrowed(self);
        while tree.level < level {
            let Self { nodes, root, level, .. } = tree.to_mut();
            let inner = nodes[*root as usize].quarters();
            let first = nodes.len() as NodeId;
            for (index, quarter) in inner.into_iter().enumerate() {
                let mut padded = [Nodes::EMPTY; 4];
                padded[3 - index] = quarter;
                nodes.push(Node::Branch(padded));
            }
            nodes.push(Node::Branch([0, 1, 2, 3].map(|i| first + i)));
            (*root, *level) = (first + 4, *level + 1);
        }
        tree
    }

    #[cfg(feature = "window")]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
    }

    /// False if no cell is in a state over 7.
    pub fn may_be_deep(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node, Node::DeepLeaf(_)))
    }

    pub fn root(&self) -> NodeId {
        self.root
    }

    pub fn level(&self) -> u32 {
        self.level
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id as usize]
    }

    pub fn leaves(&self, id: NodeId) -> BitPlanes<Leaf> {
        leaves(&self.nodes, id)
    }

    pub fn census(&self) -> Census {
        self.census
    }

    /// The cells that are alive in any of `planes`, all in one colour or state.
    pub fn recoloured(&self, planes: Colour, state: impl Into<State>) -> Result<Self> {
        let state = state.into();
        let mut nodes = Nodes::default();
        let mut ids = vec![Nodes::EMPTY];
        for (id, node) in (1..).zip(&self.nodes[1..]) {
            ids.push(match *node {
                Node::Branch(quarters) => {
                    nodes.add(Node::Branch(quarters.map(|id| ids[id as usize])))
                }
                _ => nodes.add_leaf(state.words(planes.alive_in(self.leaves(id)))),
            });
        }
        Self::new(nodes, ids[self.root as usize], self.level)
    }

    /// Unpacks the cells. The memory that they need is checked first.
    pub fn to_pattern(&self) -> Result<Pattern> {
        let blocks = self.copies(Self::BLOCK_LEVEL).values().sum();
        let work = || format!("unpacking {}", words::counted(self.census.population.any, "cell"));
        Pattern::check_blocks(blocks, work)?;
        crate::host::check_memory(blocks * size_of::<Block>() as u128, "unpacking the cells")?;
        let mut pattern = Pattern::anchored(Self::CENTRE);
        let mut add_block = |id: NodeId, level: u32, corner: Point| {
            let mut block = Block::EMPTY;
            self.visit(id, level, Point::ORIGIN, Self::LEAF_LEVEL, &mut |id, _, at| {
                let leaves = self.leaves(id);
                for row in 0..8 {
                    let words = leaves.map(|leaf| (leaf >> (8 * row) & 0xff) << at.x);
                    block.superpose_row(at.y as usize + row, words);
                }
            });
            pattern.superpose_block(corner, &block);
        };
        self.visit(self.root, self.level, self.corner(), Self::BLOCK_LEVEL, &mut add_block);
        Ok(pattern)
    }

    /// How many cells are in each state but 0.
    pub fn states(&self) -> StateCounts {
        let mut counts = StateCounts::default();
        for (id, copies) in self.copies(Self::LEAF_LEVEL) {
            counts.add_words(self.leaves(id), copies);
        }
        counts
    }

    /// How many times each occupied node of a level appears in the tree.
    fn copies(&self, level: u32) -> FxHashMap<NodeId, u128> {
        let mut copies = FxHashMap::from_iter([(self.root, 1_u128)]);
        for _ in level..self.level {
            for (id, count) in std::mem::take(&mut copies) {
                let Node::Branch(quarters) = self.node(id) else { continue };
                for quarter in quarters {
                    *copies.entry(quarter).or_default() += count;
                }
            }
        }
        copies.remove(&Nodes::EMPTY);
        copies
    }

    fn corner(&self) -> Point {
        Self::CENTRE - quarter_corner(3, self.level)
    }

    /// Descends to level `until`, and calls `found` with each occupied node, its level and its corner.
    pub fn visit(
        &self,
        id: NodeId,
        level: u32,
        corner: Point,
        until: u32,
        found: &mut dyn FnMut(NodeId, u32, Point),
    ) {
        match self.node(id) {
            _ if id == Nodes::EMPTY => {}
            Node::Branch(quarters) if level > until => {
                for (index, quarter) in quarters.into_iter().enumerate() {
                    let corner = corner + quarter_corner(index, level);
                    self.visit(quarter, level - 1, corner, until, found);
                }
            }
            _ => found(id, level, corner),
        }
    }

    /// A node's population, and its bounds relative to its corner. `known` is a cache.
    fn count(&self, id: NodeId, level: u32, known: &mut ByNode<Census>) -> Census {
        if let Some(census) = known.get(id) {
            return census;
        }
        let mut census = Census::default();
        match self.node(id) {
            Node::Leaf(_) | Node::DeepLeaf(_) => census = leaf_census(self.leaves(id)),
            Node::Branch(quarters) => {
                for (index, quarter) in
                    quarters.into_iter().enumerate().filter(|part| part.1 != Nodes::EMPTY)
                {
                    let part = self.count(quarter, level - 1, known);
                    census = census + part.shifted(quarter_corner(index, level));
                }
            }
        }
        known.insert(id, census)
    }
}

/// A cache of something for each node of a tree. The empty node has the default.
pub struct ByNode<T> {
    /// For each node, the place of its value, or 0 if it has none.
    places: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Default> ByNode<T> {
    pub fn new(tree: &Quadtree) -> Self {
        Self { places: vec![0; tree.nodes.len()], values: vec![T::default()] }
    }

    pub fn get(&self, id: NodeId) -> Option<T> {
        let place = self.places[id as usize] as usize;
        (place > 0 || id == Nodes::EMPTY).then(|| self.values[place])
    }

    pub fn insert(&mut self, id: NodeId, value: T) -> T {
        self.places[id as usize] = self.values.len() as u32;
        self.values.push(value);
        value
    }
}

/// Where quarter 0 to 3 lies in a square of `1 << level` cells.
pub fn quarter_corner(index: usize, level: u32) -> Point {
    Point::new((index as i64 & 1) << (level - 1), (index as i64 >> 1) << (level - 1))
}

/// The bounds are relative to the leaves' corner.
fn leaf_census(leaves: BitPlanes<Leaf>) -> Census {
    let [red, green, blue, ..] = leaves;
    let alive = occupied(leaves);
    let columns = alive.to_le_bytes().into_iter().fold(0, |all, row| all | row);
    let bounds = (alive != 0).then(|| {
        let corner =
            Point::new(columns.trailing_zeros().into(), (alive.trailing_zeros() / 8).into());
        let last = Point::new(columns.ilog2().into(), (alive.ilog2() / 8).into());
        Rect::between(corner, last + Point::new(1, 1))
    });
    let population = Population::from_counts([red, green, blue, alive].map(u64::count_ones));
    Census { population, bounds }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{COORDINATE_LIMIT, Plane, Size};
    use crate::testing::{points, seeded, soup};

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn a_tree_has_the_cells_and_the_census_of_its_pattern(
            near in points(100), far in points(COORDINATE_LIMIT - 200), side in 1..90_u64, shrink in 0..64_u32,
        ) {
            let mut pattern = soup(Rect::new(near, Size::new(side, 9)), side);
            pattern.set_state(Point::new(far.x >> shrink, far.y >> shrink), State((3 * side % 255) as u8 + 1));
            let tree = Quadtree::of(&pattern).unwrap();
            prop_assert_eq!(tree.census(), pattern.census());
            prop_assert_eq!(&tree.to_pattern().unwrap(), &pattern);
            let green = tree.recoloured(Colour::GREEN, Colour::GREEN).unwrap();
            prop_assert_eq!(green.to_pattern().unwrap(), pattern.plane(Plane::Green));
        }
    }
}
