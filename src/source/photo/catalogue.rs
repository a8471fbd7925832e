//! The objects from which a photograph is made under some rule: small still lifes and oscillators.
//!
//! Nothing is assumed of the rule. A thousand tiny soups are grown side by side, one in each block of
//! a board, and those that have come to repeat are kept. Some well-known oscillators are tried in the
//! same way, since soups seldom make them.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::{Backend, Run};
use crate::fault::{Fault, Result};
use crate::model::{
    Block, Board, Orientation, Pattern, Point, Rule, Size, World, scrambled, set_bits,
};
use crate::source::figures::Figure;

/// One cell in fixed point. An oscillator's mean population is not a whole number.
pub const CELL: i32 = 1 << 10;

const SOUPS: u64 = 1024;

/// Short enough that no soup can leave its block under a 3×3 neighbourhood.
const SOUP_TIMES: Times = Times { settling: 18, longest_period: 6 };
const FIGURE_TIMES: Times = Times { settling: 180, longest_period: 30 };

/// These are mixed with the objects from the soups.
const SMALL_FIGURES: [&str; 6] = ["toad", "beacon", "clock", "mold", "caterer", "mazing"];

/// These are scattered thinly, before the small objects.
const LARGE_FIGURES: [&str; 7] = [
    "pulsar",
    "pentadecathlon",
    "figure-eight",
    "octagon-2",
    "koks-galaxy",
    "tumbler",
    "queen-bee-shuttle",
];

/// A free glider would destroy the picture. So gliders come from a Gosper gun, and
/// end in an eater at one of these places from the gun's corner.
const EATERS: [Point; 3] = [Point::new(39, 26), Point::new(47, 34), Point::new(55, 42)];

/// One plane of a block.
type Rows = [u64; 64];

#[derive(Clone, Copy)]
struct Times {
    settling: u64,
    longest_period: usize,
}

/// One phase of an object, turned one way.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Object {
    /// Row by row, from the corner of its zone.
    pub cells: Vec<u64>,
    /// The cells that have a neighbour in the object, in any phase. Objects whose zones do not
    /// overlap cannot affect each other, since no cell sees both.
    pub zone: Vec<u64>,
    pub width: u32,
    /// The mean over its period, in parts of a [`CELL`].
    pub population: i32,
    pub period: usize,
}

pub struct Catalogue {
    /// Objects of the same population and period, which are most often one object in all its forms.
    groups: Vec<Vec<Object>>,
    /// Indices into `groups`, each repeated in proportion to its group's chance.
    weighted: Vec<usize>,
    pub large: Vec<Vec<Object>>,
}

impl Catalogue {
    pub async fn under(rule: Rule) -> Result<Self> {
        let refusal = |reason: &str| {
            Fault::input(format!(
                "{rule} cannot hold a photograph, because it {reason}; \
                 try a rule such as Conway, HighLife or Day & Night"
            ))
        };
        if !rule.layout().has_colours() {
            return Err(refusal("has states in place of colours"));
        }
        let soups: Vec<Rows> = (0..SOUPS).map(|number| tiny_soup(number, rule.reach())).collect();
        let mut cycles = cycles_of(rule, &soups, SOUP_TIMES).await?;
        // Under a wide neighbourhood one soup may depend on the next, so each is tried again.
        let survivors: Vec<Rows> = cycles.iter().map(|phases| phases[0]).collect();
        cycles = cycles_of(rule, &survivors, SOUP_TIMES).await?;
        for name in SMALL_FIGURES {
            cycles.extend(cycles_of(rule, &orientations(&figure(name)?), FIGURE_TIMES).await?);
        }

        let mut grouped: BTreeMap<(i32, usize), BTreeSet<Object>> = BTreeMap::new();
        for object in cycles.iter().flat_map(|phases| Object::phases(phases, rule)) {
            grouped.entry((object.population, object.period)).or_default().insert(object);
        }
        let Some(&(smallest, _)) = grouped.keys().next() else {
            return Err(refusal("has no small still life or oscillator"));
        };
        let weighted = grouped.keys().enumerate().flat_map(|(index, &(population, period))| {
            // Small objects make a finer grain, and oscillators a livelier one.
            let share = 64 * i64::from(smallest).pow(3) / i64::from(population).pow(3);
            std::iter::repeat_n(index, share as usize * if period == 2 { 2 } else { 1 })
        });
        Ok(Self {
            weighted: weighted.collect(),
            groups: grouped.into_values().map(Vec::from_iter).collect(),
            large: large_objects(rule).await?,
        })
    }

    /// One of the small objects, by a random number.
    pub fn pick(&self, random: u64) -> &Object {
        let group = &self.groups[self.weighted[below(self.weighted.len(), random)]];
        &group[below(group.len(), random >> 16)]
    }

    /// The rows in the zone of the tallest object that [`Self::pick`] can give.
    pub fn tallest(&self) -> usize {
        let objects = self.weighted.iter().flat_map(|&group| &self.groups[group]);
        objects.map(|object| object.zone.len()).max().unwrap_or(0)
    }
}

/// A number below `count`, from the low 16 bits of a random one.
pub fn below(count: usize, random: u64) -> usize {
    (((random & 0xffff) * count as u64) >> 16) as usize
}

impl Object {
    /// Each phase that can be placed at generation 0. There are none if the zone leaves the block.
    fn phases(phases: &[Rows], rule: Rule) -> Vec<Self> {
        let mut zone: Rows =
            std::array::from_fn(|y| phases.iter().fold(0, |all, rows| all | rows[y]));
        let columns = |rows: &Rows| rows.iter().fold(0, |all, row| all | row);
        for _ in 0..rule.reach() {
            if zone[0] | zone[63] | (columns(&zone) & (1 | 1 << 63)) != 0 {
                return Vec::new();
            }
            let wide = zone.map(|row| row | row << 1 | row >> 1);
            zone = std::array::from_fn(|y| wide[y.max(1) - 1] | wide[y] | wide[y.min(62) + 1]);
        }
        let left = columns(&zone).trailing_zeros();
        let top = zone.iter().take_while(|&&row| row == 0).count();
        let bottom = 64 - zone.iter().rev().take_while(|&&row| row == 0).count();
        let cut = |rows: &Rows| rows[top..bottom].iter().map(|row| row >> left).collect();
        let all_cells: u32 = phases.as_flattened().iter().map(|row| row.count_ones()).sum();
        let object = |rows: &Rows| Self {
            cells: cut(rows),
            zone: cut(&zone),
            width: columns(&zone).ilog2() + 1 - left,
            population: all_cells as i32 * CELL / phases.len() as i32,
            period: phases.len(),
        };
        phases.iter().step_by(rule.period() as usize).map(object).collect()
    }

    pub fn zone_cells(&self) -> impl Iterator<Item = Point> {
        let row = |(y, &row): (i64, &u64)| set_bits(row).map(move |x| Point::new(x.into(), y));
        (0..).zip(&self.zone).flat_map(row)
    }
}

/// Each figure that works under the rule, in all its forms.
async fn large_objects(rule: Rule) -> Result<Vec<Vec<Object>>> {
    let mut figures = LARGE_FIGURES.into_iter().map(figure).collect::<Result<Vec<Pattern>>>()?;
    for place in EATERS {
        let mut gun = figure("gosper-gun")?;
        gun.superpose(&figure("eater")?.shifted(place));
        figures.push(gun);
    }
    let mut large = Vec::new();
    // No large figure works under a wide neighbourhood, where they would be slow to try.
    for cells in figures.iter().filter(|_| rule.reach() == 1) {
        let cycles = cycles_of(rule, &orientations(cells), FIGURE_TIMES).await?;
        let moving = cycles.iter().filter(|phases| phases.len() > 2);
        let forms: Vec<Object> = moving.flat_map(|phases| Object::phases(phases, rule)).collect();
        large.extend((!forms.is_empty()).then_some(forms));
    }
    Ok(large)
}

/// Grows each seed in a block of its own, and gives the phases of those that then repeat.
async fn cycles_of(rule: Rule, seeds: &[Rows], times: Times) -> Result<Vec<Vec<Rows>>> {
    let corner = |index: usize| Point::new(index as i64 % 32, index as i64 / 32).times(64);
    let block = |rows: Rows| Box::new(Block::of_colours([rows, [0; 64], [0; 64]]));
    let blocks = seeds.iter().enumerate().map(|(index, &rows)| (corner(index), block(rows)));
    let board =
        Board::of(World { rule, ..World::default() }, Pattern::from_blocks(blocks.collect()))?;
    let mut run = Run::start(&Backend::cpu(), &board, &[]).await?;
    run.step(times.settling).await?;
    let mut histories: Vec<Vec<Rows>> = vec![Vec::new(); seeds.len()];
    for _ in 0..=times.longest_period {
        let cells = run.all_cells().await?;
        for (index, history) in histories.iter_mut().enumerate() {
            history.push(*cells.block_at(corner(index)).plane(0));
        }
        run.step(1).await?;
    }
    let cycle = |mut history: Vec<Rows>| {
        let step = rule.period() as usize;
        let period = (step..history.len()).step_by(step).find(|&at| history[at] == history[0])?;
        history.truncate(period);
        (history[0] != [0; 64]).then_some(history)
    };
    Ok(histories.into_iter().filter_map(cycle).collect())
}

/// A soup in the middle of a block. Its size and density cycle with `number`.
fn tiny_soup(number: u64, reach: u32) -> Rows {
    let side = 1 + number % u64::from(3 + 2 * reach);
    let first = 32 - side / 2;
    std::array::from_fn(|y| {
        let random = |draw: u64| scrambled(scrambled(number) ^ (4 * y as u64 + draw));
        let cells = (0..=number / 64 % 3).fold(0, |cells, draw| cells | random(draw));
        let is_inside = (first..first + side).contains(&(y as u64));
        if is_inside { cells & Block::columns(first as u32, side as u32) } else { 0 }
    })
}

fn figure(name: &str) -> Result<Pattern> {
    Ok(name.parse::<Figure>()?.read()?.cells)
}

/// Every rotation and reflection of `cells`, in the middle of a block.
fn orientations(cells: &Pattern) -> Vec<Rows> {
    let size = cells.bounds().map_or(Size::default(), |bounds| bounds.size());
    let turned = |orientation: Orientation| {
        let (cells, size) = orientation.apply(cells.clone(), size);
        *cells.shifted(size.centred().corner()).block_at(Point::new(-32, -32)).plane(0)
    };
    Orientation::all().map(turned).collect()
}
