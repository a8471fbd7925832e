//! Decides when a board is taken out of its tiles, to be stepped as a [`Compact`] one or by a [`ChangeList`].

use std::sync::Arc;

use super::change_list::ChangeList;
use super::compact::{Budget, Compact};
use super::{CpuStepper, SLICE, TILE_EFFORT, cycle};
use crate::engine::tiles::{Directory, MARGIN};
use crate::model::Pattern;
use crate::model::logic::{Logic, Lookup};

/// The most tiles of a compact board.
const COMPACT_TILES: usize = 16;

/// The most tiles and live cells of a board that is put in a list, which then takes some tens of milliseconds.
const LIST_TILES: usize = 256;
const LIST_CELLS: u128 = 1 << 19;

/// The [`Effort`](super::Effort) of reading a tile.
const READING_A_TILE: u64 = 1 << 15;

/// The least effort of a generation in tiles in which anything changes, for a rule of weight 1.
const ONE_CHANGE: u64 = 100;

/// Putting a live cell in a list takes as long as so many lookups.
const LOOKUPS_TO_LIST_A_CELL: u64 = 8;

const LIST_WAIT: Wait = Wait { left: 32, length: 32 };
const COMPACT_WAIT: Wait = Wait { left: 256, length: 256 };

pub struct WholeBoard {
    /// `None` unless the rule is a table.
    lookup: Option<Arc<Lookup>>,
    list: Option<ChangeList>,
    list_wait: Wait,
    compact_wait: Wait,
    /// Time is set aside to look for a cycle on a tape only once.
    has_searched: bool,
}

/// The generations that are still to be made in tiles before a method is tried. The wait doubles with each failure.
struct Wait {
    left: u64,
    length: u64,
}

impl Wait {
    fn restart(&mut self) {
        (self.left, self.length) = (self.length, self.length.saturating_mul(2));
    }
}

impl WholeBoard {
    pub fn new(logic: &Logic) -> Self {
        Self {
            lookup: logic.lookup().cloned(),
            list: None,
            list_wait: Wait { left: 0, ..LIST_WAIT },
            compact_wait: COMPACT_WAIT,
            has_searched: false,
        }
    }

    /// Takes note that so many generations have been made in tiles.
    pub fn note_passes(&mut self, generations: u64) {
        for Wait { left, .. } in [&mut self.list_wait, &mut self.compact_wait] {
            *left = left.saturating_sub(generations);
        }
    }

    /// `None` if there is no list.
    pub fn step_list(&mut self, most: u64) -> Option<(Pattern, u64)> {
        let stepped = self.list.as_mut()?.step(most, SLICE / 2);
        self.list.take_if(|list| !list.can_go_on());
        Some(stepped)
    }

    /// An edit is no failure of the list, so the next is made soon.
    pub fn forget_list(&mut self) {
        if self.list.take().is_some() {
            self.list_wait = LIST_WAIT;
        }
    }

    /// The rule's table, if a list is to be tried now.
    fn due_lookup(&self) -> Option<&Arc<Lookup>> {
        self.lookup.as_ref().filter(|_| self.list_wait.left == 0)
    }
}

impl CpuStepper {
    /// Says whether either method is to be tried now.
    pub(super) fn choose_method(&mut self, directory: &Directory) -> bool {
        let (tiles, rival) = (directory.tiles().len(), self.list_rival());
        let whole = &mut self.whole_board;
        if let Some(lookup) = whole.due_lookup() {
            let live = directory.census().population.any;
            let listing = LOOKUPS_TO_LIST_A_CELL * ChangeList::price(lookup) * live as u64;
            // Making a list must cost less than a pass over every tile, and the generations that have been waited.
            let pass = tiles as u64 * TILE_EFFORT * u64::from(MARGIN) * self.rule.weight;
            let affordable = rival.saturating_mul(whole.list_wait.length).saturating_add(pass);
            let is_cheap = READING_A_TILE * tiles as u64 + listing <= affordable;
            if is_cheap && tiles <= LIST_TILES && live <= LIST_CELLS {
                return true;
            }
            whole.list_wait.restart();
        }
        whole.compact_wait.left == 0
            && self.generation_effort > 0
            && tiles <= COMPACT_TILES
            && self.compact(0).is_some()
    }

    pub(super) fn step_by_method(
        &mut self,
        cells: &Pattern,
        generation: u64,
        most: u64,
    ) -> (Pattern, u64) {
        let rival = self.list_rival();
        let whole = &mut self.whole_board;
        if let Some(lookup) = whole.due_lookup().cloned() {
            whole.list_wait.restart();
            whole.list = Some(ChangeList::new(lookup, cells, self.world.space.reachable(), rival));
            return whole.step_list(most).unwrap_or_default();
        }
        self.step_compactly(cells, generation, most)
    }

    pub(super) fn step_compactly(
        &mut self,
        cells: &Pattern,
        generation: u64,
        most: u64,
    ) -> (Pattern, u64) {
        let (whole, rival) = (&mut self.whole_board, self.generation_effort);
        let search = if whole.has_searched { 0 } else { rival * cycle::search_length(most) };
        whole.has_searched |= search > 0;
        let budget = Budget { rival, slice: SLICE / 2, search };
        let mut stepped = cells.clone();
        let step = |compact: Compact<'_>| compact.step(&mut stepped, most, budget);
        let progress = self.compact(generation).map(step).unwrap_or_default();
        let flips = cells.differences(&stepped.mapped(|_, words| self.equal_planes.filled(words)));
        // A board that has not changed may be able to sleep.
        if flips.is_empty() || !progress.can_go_on {
            self.whole_board.compact_wait.restart();
        }
        (flips, progress.generations)
    }

    /// A list is tried before any pass has been measured, since `auto` gives the engine only a millisecond or two.
    fn list_rival(&self) -> u64 {
        self.generation_effort.max(ONE_CHANGE * self.rule.weight)
    }

    pub(super) fn compact(&self, generation: u64) -> Option<Compact<'_>> {
        let groups = self.groups.iter().map(|group| &group.planes[..]).collect();
        Compact::new(self.world, self.rule.kernel(generation), groups)
    }
}
