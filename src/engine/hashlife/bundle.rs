//! Planes that are stepped as one: under the majority law, or as the bits of a state.
//!
//! A square has one plane, so for a jump the planes' trees are combined into one *bundled* tree. Each leaf becomes a
//! *bundle*, and every branch above moves up by the bundle's *height*. The recursion is the same on that tree.
//! Everything else, from counting to editing, goes on working with the separate trees.

use rustc_hash::FxHashMap;

use super::leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf};
use super::root::{NO_PLANES, Planes, Root, joined, quarters};
use super::small_leaf;
use super::store::Store;
use super::table::{EMPTY, Id};
use crate::model::logic::{Logic, Tuned};
use crate::model::{BIT_PLANES, World, padded_planes};

/// The level of a branch of four leaves.
pub const BUNDLE_LEVEL: u32 = LEAF_LEVEL + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bundling {
    /// Each plane is stepped alone.
    None,
    /// A bundle is a branch whose first three quarters are a leaf in each plane.
    ThreeLeaves,
    /// A bundle is a tree of [small leaves](small_leaf).
    SmallLeaves { planes: usize },
}

/// The separate squares of the bundled ones that have been taken apart, by level. Most are unchanged by a jump.
pub type Separated = Cache<Id, Planes>;

impl Bundling {
    pub fn of(world: World) -> Self {
        let layout = world.layout();
        let is_history = matches!(*world.rule.logic(world.law), Logic::Tuned(Tuned::History(_), _));
        match layout.is_coupled() {
            false => Self::None,
            true if layout.has_colours() || is_history => Self::ThreeLeaves,
            true => Self::SmallLeaves { planes: layout.bit_planes() },
        }
    }

    pub fn height(self) -> u32 {
        match self {
            Self::None => 0,
            Self::ThreeLeaves => 1,
            Self::SmallLeaves { .. } => small_leaf::HEIGHT,
        }
    }

    fn bundle(self, store: &mut Store, leaves: Planes) -> Id {
        let Self::SmallLeaves { planes } = self else {
            return store.branch([leaves[0], leaves[1], leaves[2], EMPTY], BUNDLE_LEVEL);
        };
        let cells: Vec<Leaf> = leaves[..planes].iter().map(|&id| store.cells(id)).collect();
        small_leaf::cut(store, &cells, [0, 0], small_leaf::HEIGHT)
    }

    fn leaves(self, store: &mut Store, bundle: Id) -> Planes {
        let Self::SmallLeaves { planes } = self else {
            return padded_planes(&store.quarters(bundle, BUNDLE_LEVEL));
        };
        let mut cells = [[0; LEAF_SIDE]; BIT_PLANES];
        small_leaf::paste(store, bundle, &mut cells[..planes], [0, 0], small_leaf::HEIGHT);
        cells.map(|leaf| if leaf == [0; LEAF_SIDE] { EMPTY } else { store.leaf(leaf) })
    }

    /// A root whose first plane is the bundled tree.
    pub fn bundled(self, store: &mut Store, root: Root) -> Root {
        let level = root.level + self.height();
        // Bundling an empty tree adds no square, and so would not make the top level's table.
        store.reach(level);
        let id = self.combine(store, root.planes, root.level, &mut Cache::default());
        Root { planes: padded_planes(&[id]), level }
    }

    pub fn unbundled(self, store: &mut Store, root: Root, known: &mut Separated) -> Root {
        let level = root.level - self.height();
        let planes = self.separate(store, root.planes[0], level, known);
        Root { planes, level }.padded_to(store, Root::LOWEST_LEVEL)
    }

    /// In this and [`Self::separate`], `level` is that of the separate squares.
    fn combine(
        self,
        store: &mut Store,
        planes: Planes,
        level: u32,
        known: &mut Cache<Planes, Id>,
    ) -> Id {
        if let Some(&id) = known.get(&(planes, level)).or((planes == NO_PLANES).then_some(&EMPTY)) {
            return id;
        }
        let id = if level == LEAF_LEVEL {
            self.bundle(store, planes)
        } else {
            let parts = quarters(store, planes, level)
                .map(|part| self.combine(store, part, level - 1, known));
            store.branch(parts, level + self.height())
        };
        known.insert((planes, level), id);
        id
    }

    fn separate(self, store: &mut Store, id: Id, level: u32, known: &mut Separated) -> Planes {
        if let Some(&planes) = known.get(&(id, level)).or((id == EMPTY).then_some(&NO_PLANES)) {
            return planes;
        }
        let planes = if level == LEAF_LEVEL {
            self.leaves(store, id)
        } else {
            let parts = store.quarters(id, level + self.height());
            let parts = parts.map(|part| self.separate(store, part, level - 1, known));
            joined(store, parts, level)
        };
        known.insert((id, level), planes);
        planes
    }
}

/// Results by square and level.
type Cache<Key, Value> = FxHashMap<(Key, u32), Value>;
