//! The bottom of a jump: the results of the squares that are stepped by their cells.

use fearless_simd::Level;

use super::bundle::{BUNDLE_LEVEL, Bundling};
use super::leaf::{LEAF_LEVEL, Leaf};
use super::scratch::{Scratch, Squares};
use super::small_leaf::{self, Room};
use super::store::{Claims, Quarters, Store};
use super::table::{EMPTY, Id};

/// How the squares of the *base* level are stepped. It is the lowest level that has results: that of four leaves, or of
/// four [bundles](super::bundle).
#[derive(Clone, Copy)]
pub struct Base<'a> {
    pub bundling: &'a Bundling,
    pub vectors: Level,
}

/// A thread's room for stepping cells.
pub struct Buffers {
    scratch: Scratch,
    room: Room,
    middles: Vec<Leaf>,
    bundles: Vec<Quarters>,
}

impl Default for Buffers {
    fn default() -> Self {
        let (room, middles, bundles) = Default::default();
        Self { scratch: Scratch::EMPTY, room, middles, bundles }
    }
}

impl Base<'_> {
    pub fn level(self) -> u32 {
        BUNDLE_LEVEL + u32::from(matches!(self.bundling, Bundling::ThreeLeaves(_)))
    }

    /// Sets `ids` to the middle halves of some squares after some `generations`. `None` if a table is full.
    #[inline(never)]
    pub fn step(
        self,
        (store, claims, is_alone): (&Store, &mut Claims, bool),
        Buffers { scratch, room, middles, bundles }: &mut Buffers,
        squares: &[Quarters],
        generations: usize,
        ids: &mut Vec<Id>,
    ) -> Option<()> {
        let Self { bundling, vectors } = self;
        let stored = store.leaves.places();
        middles.clear();
        match bundling {
            Bundling::None(code) => {
                store.leaves.prefetch(squares.as_flattened());
                let squares = Squares { stored, leaves: squares, planes: 1 };
                scratch.step((vectors, code), squares, generations, middles);
            }
            Bundling::ThreeLeaves(code) => {
                let leaves = |quarters: Quarters| {
                    let bundles = quarters.map(|bundle| store.quarters(bundle, BUNDLE_LEVEL));
                    [0, 1, 2].map(|plane| bundles.map(|leaves| leaves[plane]))
                };
                bundles.clear();
                bundles.extend(squares.iter().copied().flat_map(leaves));
                store.leaves.prefetch(bundles.as_flattened());
                let squares = Squares { stored, leaves: bundles, planes: 3 };
                scratch.step((vectors, code), squares, generations, middles);
            }
            Bundling::Small(small) => {
                for &quarters in squares {
                    let leaves = small_leaf::four(store, quarters);
                    middles.push(small.step(vectors, room, leaves, generations));
                }
            }
        }
        store.leaves.find_all(middles, ids, &mut claims[LEAF_LEVEL as usize], is_alone)?;
        if let Bundling::ThreeLeaves(_) = bundling {
            let planes = ids.as_chunks().0.iter();
            bundles.clear();
            bundles.extend(planes.map(|&[red, green, blue]| [red, green, blue, EMPTY]));
            store.branches(BUNDLE_LEVEL).find_all(
                bundles,
                ids,
                &mut claims[BUNDLE_LEVEL as usize],
                is_alone,
            )?;
        }
        Some(())
    }
}
