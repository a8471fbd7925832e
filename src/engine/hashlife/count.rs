//! Populations, bounds and coverage, at a cost set by the number of different squares.

use rustc_hash::{FxHashMap, FxHashSet};

use super::figure::{Figure, Planes, quarters};
use super::store::{EMPTY, Id, LEAF_LEVEL, Leaf, Store};
use crate::Result;
use crate::model::{BinGrid, Census, Densities, Density, Point, Population, Rect};

/// How full a bin with the usual amount of life is made to look.
const EXPOSURE: f64 = 0.6;

/// No bin with life is fainter, so that rounding leaves it its hue.
const FAINTEST: f64 = 1.0 / 256.0;

/// What has been counted. It is good until squares are renumbered.
#[derive(Default)]
pub struct Counts {
    branches: FxHashMap<Id, u128>,
    /// Of the squares in which planes overlap.
    unions: FxHashMap<(Planes, u32), u128>,
    census: Option<(Figure, Census)>,
    /// For each level, how many squares of it have life, summed over the planes.
    occupied: Option<(Figure, Vec<f64>)>,
}

fn ones(cells: &Leaf) -> u128 {
    bytemuck::cast::<Leaf, [u64; 4]>(*cells).map(u64::count_ones).iter().sum::<u32>().into()
}

impl Counts {
    pub fn bytes(&self) -> usize {
        (self.branches.capacity() + self.unions.capacity()) * 33
    }

    pub fn census(&mut self, store: &Store, figure: Figure) -> Census {
        if let Some((_, census)) = self.census.filter(|&(counted, _)| counted == figure) {
            return census;
        }
        let [red, green, blue] = figure.planes.map(|id| self.population(store, id, figure.level));
        let population =
            Population { red, green, blue, any: self.union(store, figure.planes, figure.level) };
        self.census.insert((figure, Census { population, bounds: bounds(store, figure) })).1
    }

    fn population(&mut self, store: &Store, id: Id, level: u32) -> u128 {
        match self.branches.get(&id) {
            _ if id == EMPTY => 0,
            _ if level == LEAF_LEVEL => ones(store.cells(id)),
            Some(&known) => known,
            None => {
                let population = store
                    .quarters(id)
                    .into_iter()
                    .map(|part| self.population(store, part, level - 1))
                    .sum();
                *self.branches.entry(id).or_insert(population)
            }
        }
    }

    fn union(&mut self, store: &Store, planes: Planes, level: u32) -> u128 {
        let highest = planes.into_iter().fold(EMPTY, Id::max);
        if planes.iter().all(|&id| id == EMPTY || id == highest) {
            return self.population(store, highest, level);
        }
        if level == LEAF_LEVEL {
            let [red, green, blue] = planes.map(|id| store.cells(id));
            return ones(&std::array::from_fn(|y| red[y] | green[y] | blue[y]));
        }
        if let Some(&known) = self.unions.get(&(planes, level)) {
            return known;
        }
        let population = quarters(store, planes)
            .into_iter()
            .map(|part| self.union(store, part, level - 1))
            .sum();
        *self.unions.entry((planes, level)).or_insert(population)
    }

    /// For bins that line up with the squares. Far out, life is dust of vanishing density, so it is
    /// exposed for its mean. That depends on the level and not on the view, so that panning does not
    /// flicker and the pieces of a poster match.
    pub fn densities(&mut self, store: &Store, figure: Figure, grid: BinGrid) -> Result<Densities> {
        let area = 4_f64.powi(grid.level as i32);
        let full = match grid.level.checked_sub(LEAF_LEVEL) {
            Some(above_leaves) => {
                let cells =
                    self.census(store, figure).population.planes().map(|count| count as f64);
                area.min(
                    cells.iter().sum::<f64>()
                        / self.occupied(store, figure)[above_leaves as usize]
                        / EXPOSURE,
                )
            }
            None => area.powf(0.5),
        };
        let density = |counts: [f64; 3]| -> Density {
            let densest = counts.into_iter().fold(0.0, f64::max);
            let gain = (densest / full).clamp(FAINTEST, 1.0) / densest * f64::from(Densities::FULL);
            let [red, green, blue] = counts.map(|count| (count * gain + 0.999) as u16);
            [red, green, blue, 0]
        };
        let mut bins = vec![[0; 4]; grid.size.element_product() as usize];
        figure.visit(store, grid.cells(), grid.level.max(LEAF_LEVEL), &mut |corner, planes| {
            if grid.level >= LEAF_LEVEL {
                let counts = planes.map(|id| self.population(store, id, grid.level) as f64);
                grid.index(corner).into_iter().for_each(|bin| bins[bin] = density(counts));
                return Ok(());
            }
            let (side, leaves) = (1 << grid.level, planes.map(|id| store.cells(id)));
            for y in (0..16).step_by(side) {
                let rows = leaves.map(|cells| &cells[y..y + side]);
                let alive = rows.iter().flat_map(|rows| rows.iter()).fold(0, |all, row| all | row);
                for x in (0..16).step_by(side) {
                    let columns = u16::MAX >> (16 - side) << x;
                    if alive & columns != 0
                        && let Some(bin) = grid.index(corner + Point::new(x as i64, y as i64))
                    {
                        bins[bin] = density(rows.map(|rows| {
                            rows.iter().map(|row| (row & columns).count_ones()).sum::<u32>().into()
                        }));
                    }
                }
            }
            Ok(())
        })?;
        Ok(Densities { grid, bins })
    }

    /// From the leaves up.
    fn occupied(&mut self, store: &Store, figure: Figure) -> &[f64] {
        self.occupied.take_if(|(counted, _)| *counted != figure);
        let count = || {
            let (mut copies, mut levels) = (FxHashMap::<Id, f64>::default(), Vec::new());
            figure.planes.into_iter().for_each(|id| *copies.entry(id).or_default() += 1.0);
            for level in (LEAF_LEVEL..=figure.level).rev() {
                copies.remove(&EMPTY);
                levels.insert(0, copies.values().sum());
                for (id, count) in
                    std::mem::take(&mut copies).into_iter().filter(|_| level > LEAF_LEVEL)
                {
                    store
                        .quarters(id)
                        .into_iter()
                        .for_each(|part| *copies.entry(part).or_default() += count);
                }
            }
            (figure, levels)
        };
        &self.occupied.get_or_insert_with(count).1
    }
}

pub fn bounds(store: &Store, figure: Figure) -> Option<Rect> {
    let [left, top, right, bottom] = [(0, false), (1, false), (0, true), (1, true)]
        .map(|(axis, far)| extreme(store, figure, axis, far));
    let corner = figure.corner();
    Some(Rect::between(
        corner + Point::new(left?, top?),
        corner + Point::new(right?, bottom?) + Point::new(1, 1),
    ))
}

/// The first or the last column or row with life, from the corner. This goes down a level at a
/// time, with only the different squares along that edge.
fn extreme(store: &Store, figure: Figure, axis: usize, far: bool) -> Option<i64> {
    let (mut edge, mut place) = (FxHashSet::from_iter(figure.planes), 0);
    for level in (LEAF_LEVEL..figure.level).rev() {
        let half = |second: bool| {
            let indices = [[[0, 2], [1, 3]], [[0, 1], [2, 3]]][axis][usize::from(second)];
            let parts = edge.iter().flat_map(|&id| indices.map(|index| store.quarters(id)[index]));
            Some((second, parts.filter(|&part| part != EMPTY).collect::<FxHashSet<Id>>()))
                .filter(|(_, parts)| !parts.is_empty())
        };
        let (second, parts) = half(far).or_else(|| half(!far))?;
        (edge, place) = (parts, place + (i64::from(second) << level));
    }
    let rows = edge.iter().flat_map(|&id| store.cells(id).iter().enumerate());
    let lines = rows
        .fold(0, |lines, (y, &row)| lines | if axis == 0 { row } else { u16::from(row != 0) << y });
    Some(place + i64::from(if far { lines.ilog2() } else { lines.trailing_zeros() }))
}
