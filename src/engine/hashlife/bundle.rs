//! Planes that are stepped as one: under the majority law, or as the bits of a state.
//!
//! A square has one plane, so for a jump the planes' trees are combined into one *bundled* tree. Each leaf becomes a
//! *bundle*: a branch whose quarters are that leaf in up to four planes, or for more planes a branch of two such
//! branches. Every branch above moves up by the bundle's *height*, which is 1 or 2. The recursion is then the same, with
//! bundles for its leaves. Everything else, from counting to editing, goes on working with the separate trees.

use rustc_hash::FxHashMap;

use super::leaf::LEAF_LEVEL;
use super::root::{NO_PLANES, Planes, Root, joined, quarters};
use super::store::Store;
use super::table::{EMPTY, Id};
use crate::model::{Layout, padded_planes};

/// The level of a branch of four leaves.
pub const BUNDLE_LEVEL: u32 = LEAF_LEVEL + 1;

/// How many planes are stepped as one.
#[derive(Clone, Copy)]
pub struct Bundling {
    pub planes: usize,
}

impl Bundling {
    pub fn of(layout: Layout) -> Self {
        Self { planes: if layout.is_coupled() { layout.bit_planes() } else { 1 } }
    }

    /// 0 if each plane is stepped alone.
    pub fn height(self) -> u32 {
        self.planes.next_power_of_two().ilog2().div_ceil(2)
    }

    /// The leaves of a bundle.
    #[inline(always)]
    pub fn leaves(self, store: &Store, bundle: Id) -> Planes {
        let four = |id: Id| store.quarters(id, BUNDLE_LEVEL);
        if self.planes <= 4 {
            return padded_planes(&four(bundle));
        }
        let [low, high, ..] = store.quarters(bundle, BUNDLE_LEVEL + 1);
        bytemuck::cast([four(low), four(high)])
    }

    /// The bundle of some leaves. `branch` makes a branch of a level.
    #[inline(always)]
    pub fn bundle(
        self,
        leaves: Planes,
        mut branch: impl FnMut([Id; 4], u32) -> Option<Id>,
    ) -> Option<Id> {
        let [low, high]: [[Id; 4]; 2] = bytemuck::cast(leaves);
        let low = branch(low, BUNDLE_LEVEL)?;
        if self.planes <= 4 {
            return Some(low);
        }
        let high = branch(high, BUNDLE_LEVEL)?;
        branch([low, high, EMPTY, EMPTY], BUNDLE_LEVEL + 1)
    }

    /// A root whose first plane is the bundled tree.
    pub fn bundled(self, store: &mut Store, root: Root) -> Root {
        let level = root.level + self.height();
        // Bundling an empty tree adds no square, and so would not make the top level's table.
        store.reach(level);
        let id = self.combine(store, root.planes, root.level, &mut Cache::default());
        Root { planes: padded_planes(&[id]), level }
    }

    pub fn unbundled(self, store: &mut Store, root: Root) -> Root {
        let level = root.level - self.height();
        let planes = self.separate(store, root.planes[0], level, &mut Cache::default());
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
            self.bundle(planes, |parts, level| Some(store.branch(parts, level))).unwrap_or(EMPTY)
        } else {
            let parts = quarters(store, planes, level)
                .map(|part| self.combine(store, part, level - 1, known));
            store.branch(parts, level + self.height())
        };
        known.insert((planes, level), id);
        id
    }

    fn separate(
        self,
        store: &mut Store,
        id: Id,
        level: u32,
        known: &mut Cache<Id, Planes>,
    ) -> Planes {
        if let Some(&planes) = known.get(&(id, level)).or((id == EMPTY).then_some(&NO_PLANES)) {
            return planes;
        }
        if level == LEAF_LEVEL {
            return self.leaves(store, id);
        }
        let parts = store.quarters(id, level + self.height());
        let parts = parts.map(|part| self.separate(store, part, level - 1, known));
        let planes = joined(store, parts, level);
        known.insert((id, level), planes);
        planes
    }
}

/// Results by square and level.
type Cache<Key, Value> = FxHashMap<(Key, u32), Value>;
