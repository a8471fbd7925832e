//! Planes that are stepped as one: under the majority law, or as the bits of a state.
//!
//! A square has one plane, so for a jump the three trees are combined into one *bundled* tree. Each leaf becomes a
//! *bundle*, the branch whose quarters are that leaf's red, green and blue and an empty one, and every branch above
//! moves up a level. The recursion is then the same, with bundles for its leaves. Everything else, from counting to
//! editing, goes on working with the three trees.

use rustc_hash::FxHashMap;

use super::leaf::LEAF_LEVEL;
use super::root::{Planes, Root, joined, quarters};
use super::store::Store;
use super::table::{EMPTY, Id};

pub const BUNDLE_LEVEL: u32 = LEAF_LEVEL + 1;

impl Root {
    /// A root whose first plane is the bundled tree.
    pub fn bundled(self, store: &mut Store) -> Self {
        // Bundling an empty tree adds no square, and so would not make the top level's table.
        store.reach(self.level + 1);
        let id = bundle(store, self.planes, self.level, &mut Cache::default());
        Self { planes: [id, EMPTY, EMPTY], level: self.level + 1 }
    }

    pub fn unbundled(self, store: &mut Store) -> Self {
        let planes = unbundle(store, self.planes[0], self.level, &mut Cache::default());
        Self { planes, level: self.level - 1 }.padded_to(store, Self::LOWEST_LEVEL)
    }
}

/// Results by square and level.
type Cache<Key, Value> = FxHashMap<(Key, u32), Value>;

fn bundle(store: &mut Store, planes: Planes, level: u32, known: &mut Cache<Planes, Id>) -> Id {
    if let Some(&id) = known.get(&(planes, level)).or((planes == [EMPTY; 3]).then_some(&EMPTY)) {
        return id;
    }
    let parts = match level {
        LEAF_LEVEL => [planes[0], planes[1], planes[2], EMPTY],
        _ => quarters(store, planes, level).map(|part| bundle(store, part, level - 1, known)),
    };
    let id = store.branch(parts, level + 1);
    known.insert((planes, level), id);
    id
}

fn unbundle(store: &mut Store, id: Id, level: u32, known: &mut Cache<Id, Planes>) -> Planes {
    if let Some(&planes) = known.get(&(id, level)).or((id == EMPTY).then_some(&[EMPTY; 3])) {
        return planes;
    }
    let parts = store.quarters(id, level);
    if level == BUNDLE_LEVEL {
        return [parts[0], parts[1], parts[2]];
    }
    let parts = parts.map(|part| unbundle(store, part, level - 1, known));
    let planes = joined(store, parts, level - 1);
    known.insert((id, level), planes);
    planes
}
