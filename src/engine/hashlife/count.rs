//! Populations, bounds and coverage, at a cost set by the number of different squares.

use rustc_hash::{FxHashMap, FxHashSet};

use super::leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf, Row};
use super::root::{NO_PLANES, Planes, Root, quarters, united};
use super::store::{LEVELS, Store};
use super::table::{EMPTY, Id};
use crate::fault::{Fault, Result};
use crate::model::{
    BinGrid, BitPlanes, Census, Densities, Exposure, Layout, Moments, Point, Population, Rect,
    StateCounts, View, count_bin, each_bit_plane, padded_planes,
};

/// The populations on one level. Each level has maps of its own, so that none takes long to grow.
#[derive(Default)]
struct Known {
    branches: FxHashMap<Id, u128>,
    /// The squares in which planes differ.
    mixed: FxHashMap<Planes, Population>,
}

/// A cache of counts, which is valid until squares are renumbered.
pub struct Counts {
    levels: [Known; LEVELS],
    census: Option<(Root, Census)>,
    /// The moments of the squares of each level, from [`Exposure::SQUARE_LEVEL`] up.
    moments: Option<(Root, Vec<Moments>)>,
    /// How many more squares may be counted. A count that runs out is resumed from the cache, as a jump is.
    fuel: u64,
}

fn ones(cells: &Leaf) -> u128 {
    cells.iter().map(|row| row.count_ones()).sum::<u32>().into()
}

impl Counts {
    pub fn new(census: Option<(Root, Census)>) -> Self {
        let levels = std::array::from_fn(|_| Known::default());
        Self { levels, census, moments: None, fuel: u64::MAX }
    }

    pub fn bytes(&self) -> usize {
        let bytes = |known: &Known| known.branches.capacity() * 33 + known.mixed.capacity() * 97;
        self.levels.iter().map(bytes).sum()
    }

    pub fn known_census(&self, root: Root) -> Option<Census> {
        self.census.filter(|(counted, _)| *counted == root).map(|(_, census)| census)
    }

    pub fn census(&mut self, store: &Store, root: Root) -> Census {
        self.census_within(store, root, u64::MAX).unwrap_or_default()
    }

    /// Returns `None` if more than `fuel` squares are still to be counted.
    pub fn census_within(&mut self, store: &Store, root: Root, fuel: u64) -> Option<Census> {
        if let Some(census) = self.known_census(root) {
            return Some(census);
        }
        self.fuel = fuel;
        let population = self.populations(store, root.planes, root.level);
        self.fuel = u64::MAX;
        let census = Census { population: population?, bounds: bounds(store, root) };
        self.census = Some((root, census));
        Some(census)
    }

    fn population(&mut self, store: &Store, id: Id, level: u32) -> Option<u128> {
        if id == EMPTY {
            return Some(0);
        }
        if level == LEAF_LEVEL {
            return Some(ones(&store.cells(id)));
        }
        if let Some(&known) = self.levels[level as usize].branches.get(&id) {
            return Some(known);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let parts = store.quarters(id, level).into_iter();
        let population =
            parts.map(|part| self.population(store, part, level - 1)).sum::<Option<u128>>()?;
        self.levels[level as usize].branches.insert(id, population);
        Some(population)
    }

    fn populations(&mut self, store: &Store, planes: Planes, level: u32) -> Option<Population> {
        let highest = planes.into_iter().fold(EMPTY, Id::max);
        if planes.iter().all(|&id| id == EMPTY || id == highest) {
            let any = self.population(store, highest, level)?;
            let [red, green, blue, ..] = planes.map(|id| if id == EMPTY { 0 } else { any });
            return Some(Population { red, green, blue, any });
        }
        if level == LEAF_LEVEL {
            let mut counts = [0; 3];
            let mut alive = [0; LEAF_SIDE];
            for (plane, id) in planes.into_iter().enumerate().filter(|&(_, id)| id != EMPTY) {
                let cells = store.cells(id);
                alive = std::array::from_fn(|y| alive[y] | cells[y]);
                counts.get_mut(plane).into_iter().for_each(|count| *count = ones(&cells));
            }
            let [red, green, blue] = counts;
            return Some(Population { red, green, blue, any: ones(&alive) });
        }
        if let Some(&known) = self.levels[level as usize].mixed.get(&planes) {
            return Some(known);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let mut population = Population::default();
        for part in quarters(store, planes, level) {
            population = population.plus(self.populations(store, part, level - 1)?);
        }
        self.levels[level as usize].mixed.insert(planes, population);
        Some(population)
    }

    /// The bins must line up with the squares, and be no larger than the root's quarters.
    pub fn densities(
        &mut self,
        store: &mut Store,
        root: Root,
        layout: Layout,
        view: &View,
        grid: BinGrid,
    ) -> Result<Densities> {
        let exposure = Exposure::new(view, grid, |level| self.moments(store, root, layout, level));
        let store = &*store;
        let mut bins = vec![[0; 4]; grid.size.element_product() as usize];
        root.visit(store, grid.cells(), grid.level.max(LEAF_LEVEL), &mut |corner, planes| {
            if grid.level >= LEAF_LEVEL {
                let counts =
                    planes.map(|id| self.population(store, id, grid.level).unwrap_or_default());
                let drawn = match layout.has_colours() {
                    true => [counts[0], counts[1], counts[2]],
                    false => {
                        [self.populations(store, planes, grid.level).unwrap_or_default().any; 3]
                    }
                };
                let density = if grid.level >= Exposure::SQUARE_LEVEL {
                    exposure.density(drawn)
                } else {
                    let states = counts.into_iter().rfold(0, |higher, count| 2 * higher + count);
                    let counts = if layout.has_colours() { drawn } else { [drawn[0], states, 0] };
                    grid.density_in(layout, counts.map(|count| count as u32))
                };
                grid.index(corner).into_iter().for_each(|bin| bins[bin] = density);
                return Ok(());
            }
            let side = 1 << grid.level;
            let leaves = planes.map(|id| store.cells(id));
            for y in (0..LEAF_SIDE).step_by(side) {
                let rows = leaves.each_ref().map(|cells| &cells[y..y + side]);
                let alive = rows.iter().flat_map(|rows| rows.iter()).fold(0, |all, row| all | row);
                for x in (0..LEAF_SIDE).step_by(side) {
                    let columns = Row::MAX >> (LEAF_SIDE - side) << x;
                    if alive & columns != 0
                        && let Some(bin) = grid.index(corner + Point::new(x as i64, y as i64))
                    {
                        let words = (0..side).map(|y| rows.map(|rows| (rows[y] & columns).into()));
                        bins[bin] = grid.density_in(layout, count_bin(layout, words));
                    }
                }
            }
            Ok::<(), Fault>(())
        })?;
        Ok(Densities { grid, grain: exposure.grain, bins })
    }

    /// The moments of the squares of a level, which is [`Exposure::SQUARE_LEVEL`] or above.
    pub fn moments(
        &mut self,
        store: &mut Store,
        root: Root,
        layout: Layout,
        level: u32,
    ) -> Moments {
        let known = self.moments.take().filter(|(counted, _)| *counted == root);
        let levels = known.map(|(_, levels)| levels).unwrap_or_else(|| {
            let planes = match layout.has_colours() {
                true => root.planes,
                false => padded_planes(
                    &[united(store, root.planes, root.level, &mut FxHashMap::default()); 3],
                ),
            };
            self.all_moments(store, Root { planes, ..root })
        });
        let index = ((level - Exposure::SQUARE_LEVEL) as usize).min(levels.len() - 1);
        self.moments.insert((root, levels)).1[index]
    }

    /// The moments of each level, up to that of the root's quarters. The root lies astride the centre, so any larger
    /// square holds just one quarter.
    fn all_moments(&mut self, store: &Store, root: Root) -> Vec<Moments> {
        // How often each different square appears in each plane.
        let mut copies = FxHashMap::<Id, [u128; 3]>::default();
        for (plane, id) in root.planes.into_iter().enumerate().take(3) {
            copies.entry(id).or_default()[plane] = 1;
        }
        let mut levels = Vec::new();
        for level in (Exposure::SQUARE_LEVEL.min(root.level - 1)..root.level).rev() {
            for (id, counts) in std::mem::take(&mut copies) {
                for part in store.quarters(id, level + 1).into_iter().filter(|&id| id != EMPTY) {
                    let totals = copies.entry(part).or_default();
                    *totals = [0, 1, 2].map(|plane| totals[plane] + counts[plane]);
                }
            }
            let mut moments = Moments::default();
            for (&id, counts) in &copies {
                let population = self.population(store, id, level).unwrap_or_default();
                (0..3).for_each(|plane| moments.add(plane, population, counts[plane]));
            }
            levels.insert(0, moments);
        }
        levels
    }
}

/// Goes down a level at a time, with how often each different square appears.
pub fn states(store: &Store, root: Root, layout: Layout) -> StateCounts {
    let mut copies = FxHashMap::from_iter([(root.planes, 1_u128)]);
    for level in (LEAF_LEVEL + 1..=root.level).rev() {
        for (planes, count) in std::mem::take(&mut copies) {
            for part in quarters(store, planes, level).into_iter().filter(|&part| part != NO_PLANES)
            {
                *copies.entry(part).or_default() += count;
            }
        }
    }
    let mut counts = StateCounts::none(layout);
    for (planes, count) in copies {
        let words: BitPlanes<[u64; LEAF_SIDE / 2]> =
            bytemuck::cast(planes.map(|id| store.cells(id)));
        (0..LEAF_SIDE / 2)
            .for_each(|nth| counts.add_words(each_bit_plane(|plane| words[plane][nth]), count));
    }
    counts
}

pub fn bounds(store: &Store, root: Root) -> Option<Rect> {
    let [left, top, right, bottom] = [(0, false), (1, false), (0, true), (1, true)]
        .map(|(axis, far)| extreme(store, root, axis, far));
    let first = root.corner() + Point::new(left?, top?);
    let last = root.corner() + Point::new(right?, bottom?);
    Some(Rect::between(first, last + Point::new(1, 1)))
}

/// The first or the last column or row with life, from the corner. This goes down a level at a
/// time, with only the different squares along that edge.
fn extreme(store: &Store, root: Root, axis: usize, far: bool) -> Option<i64> {
    let mut edge = FxHashSet::from_iter(root.planes);
    let mut place = 0;
    for level in (LEAF_LEVEL..root.level).rev() {
        let half = |second: bool| {
            let indices = [[[0, 2], [1, 3]], [[0, 1], [2, 3]]][axis][usize::from(second)];
            let parts = |&id: &Id| indices.map(|index| store.quarters(id, level + 1)[index]);
            let live: FxHashSet<Id> =
                edge.iter().flat_map(parts).filter(|&id| id != EMPTY).collect();
            (!live.is_empty()).then_some((second, live))
        };
        let (second, parts) = half(far).or_else(|| half(!far))?;
        (edge, place) = (parts, place + (i64::from(second) << level));
    }
    let rows = edge.iter().flat_map(|&id| store.cells(id).into_iter().enumerate());
    let lines = rows
        .fold(0, |lines, (y, row)| lines | if axis == 0 { row } else { Row::from(row != 0) << y });
    Some(place + i64::from(if far { lines.ilog2() } else { lines.trailing_zeros() }))
}
