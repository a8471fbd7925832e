//! The form that a tree takes for a jump, if its planes are stepped as one, or if it has [small leaves](super::small_leaf).
//!
//! A square has one plane, so for a jump the planes' trees are combined into one *bundled* tree. Each leaf becomes a
//! *bundle*, and every branch above moves up by the bundle's *height*. The recursion is the same on that tree.
//! Everything else, from counting to editing, goes on working with the separate trees.

use rustc_hash::FxHashMap;

use super::leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf};
use super::root::{NO_PLANES, Planes, Root, joined, quarters};
use super::small_leaf::SmallLeaves;
use super::store::Store;
use super::table::{EMPTY, Id};
use crate::engine::program::Code;
use crate::model::logic::Logic;
use crate::model::{Layout, each_bit_plane, padded_planes};

/// The level of a branch of four leaves.
pub const BUNDLE_LEVEL: u32 = LEAF_LEVEL + 1;

/// Each form comes with what steps its leaves.
pub enum Bundling {
    /// The separate trees are stepped as they are.
    None(Code),
    /// A bundle is a branch whose first three quarters are a leaf in each plane.
    ThreeLeaves(Code),
    /// A bundle is a tree of small leaves.
    Small(SmallLeaves),
}

/// The separate squares of the bundled ones that have been taken apart, by level. Most are unchanged by a jump.
pub type Separated = Cache<Id, Planes>;

impl Bundling {
    pub fn of(logic: &Logic, layout: Layout) -> Self {
        match SmallLeaves::of(logic, layout) {
            Some(small) => Self::Small(small),
            None if layout.is_coupled() => Self::ThreeLeaves(Code::of(logic)),
            None => Self::None(Code::of(logic)),
        }
    }

    pub fn height(&self) -> u32 {
        match self {
            Self::None(_) => 0,
            Self::ThreeLeaves(_) => 1,
            Self::Small(small) => small.height(),
        }
    }

    /// How many planes are in one bundled tree.
    fn planes(&self) -> usize {
        match self {
            Self::None(_) => 1,
            Self::ThreeLeaves(_) => 3,
            Self::Small(small) => small.planes,
        }
    }

    fn bundle(&self, store: &mut Store, leaves: Planes) -> Id {
        let Self::Small(small) = self else {
            return store.branch([leaves[0], leaves[1], leaves[2], EMPTY], BUNDLE_LEVEL);
        };
        let cells: Vec<Leaf> = leaves[..small.planes].iter().map(|&id| store.cells(id)).collect();
        small.cut(store, &cells, [0, 0], small.height())
    }

    fn leaves(&self, store: &mut Store, bundle: Id) -> Planes {
        let Self::Small(small) = self else {
            return padded_planes(&store.quarters(bundle, BUNDLE_LEVEL));
        };
        let mut cells = vec![[0; LEAF_SIDE]; small.planes];
        small.paste(store, bundle, &mut cells, [0, 0], small.height());
        each_bit_plane(|plane| cells.get(plane).map_or(EMPTY, |&leaf| store.leaf(leaf)))
    }

    /// A root whose planes are the bundled trees: one, or one for each colour. Small leaves can take many times the memory
    /// of ordinary ones, so `None` is returned once the store has grown by `room` bytes.
    pub fn bundled(&self, store: &mut Store, root: Root, room: usize) -> Option<Root> {
        let level = root.level + self.height();
        // Bundling an empty tree adds no square, and so would not make the top level's table.
        store.reach(level);
        let (mut trees, mut known) = (NO_PLANES, Cache::default());
        let limit = store.bytes().saturating_add(room);
        for (tree, planes) in trees.iter_mut().zip(root.planes.chunks(self.planes())) {
            *tree = self.combine(store, padded_planes(planes), root.level, &mut known, limit)?;
        }
        Some(Root { planes: trees, level })
    }

    pub fn unbundled(&self, store: &mut Store, root: Root, known: &mut Separated) -> Root {
        let level = root.level - self.height();
        let mut planes = NO_PLANES;
        for (planes, tree) in planes.chunks_mut(self.planes()).zip(root.planes) {
            planes.copy_from_slice(&self.separate(store, tree, level, known)[..planes.len()]);
        }
        Root { planes, level }.padded_to(store, Root::LOWEST_LEVEL)
    }

    /// In this and [`Self::separate`], `level` is that of the separate squares.
    fn combine(
        &self,
        store: &mut Store,
        planes: Planes,
        level: u32,
        known: &mut Cache<Planes, Id>,
        limit: usize,
    ) -> Option<Id> {
        if let Some(&id) = known.get(&(planes, level)).or((planes == NO_PLANES).then_some(&EMPTY)) {
            return Some(id);
        }
        let id = if level == LEAF_LEVEL {
            self.bundle(store, planes)
        } else if store.bytes() > limit {
            return None;
        } else {
            let mut parts = [EMPTY; 4];
            for (part, planes) in parts.iter_mut().zip(quarters(store, planes, level)) {
                *part = self.combine(store, planes, level - 1, known, limit)?;
            }
            store.branch(parts, level + self.height())
        };
        known.insert((planes, level), id);
        Some(id)
    }

    fn separate(&self, store: &mut Store, id: Id, level: u32, known: &mut Separated) -> Planes {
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
