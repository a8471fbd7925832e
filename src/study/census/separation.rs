//! Splits a group that repeats into as many parts as would each do the same alone.
//!
//! Cells that touch, and a newborn and its parents, are one *island*, through all the phases. So
//! islands can act on one another in only one way: by crowding a dead cell between them, where some of
//! them alone would give a birth. A set of islands is stable exactly if it gives a birth at no such
//! *crowded cell*, which can be checked without stepping. Islands that are linked by crowded cells form
//! a *cluster*, nearly always of two or three, and every way of dividing each cluster is tried.

use rustc_hash::FxHashMap;

use super::Cell;
use super::groups::DisjointSets;
use super::local_rule::{Cycle, LocalRule};
use crate::model::Point;
use crate::model::logic::CENTRE;

/// A larger cluster is not searched. All the islands at a crowded cell are joined if one of them needs the others.
const LARGEST_CLUSTER: usize = 12;

struct CrowdedCell {
    generation: u64,
    /// Each island beside the cell, with the bits of its cells in the 3×3.
    neighbours: Vec<(usize, u16)>,
}

impl CrowdedCell {
    /// Whether the cell is born if it has only the neighbours that `is_there` accepts, by index and island.
    fn gives_birth(&self, rule: &LocalRule, is_there: impl Fn(usize, usize) -> bool) -> bool {
        let neighbours =
            self.neighbours.iter().enumerate().filter(|(nth, entry)| is_there(*nth, entry.0));
        rule.lives(self.generation, neighbours.map(|(_, entry)| entry.1).sum())
    }

    fn islands(&self) -> impl Iterator<Item = usize> {
        self.neighbours.iter().map(|entry| entry.0)
    }

    /// Merges the neighbours whose islands have been joined.
    fn update(&mut self, islands: &mut DisjointSets) {
        self.neighbours.iter_mut().for_each(|entry| entry.0 = islands.find(entry.0));
        self.neighbours.sort_unstable();
        self.neighbours.dedup_by(|entry, kept| {
            kept.1 |= if entry.0 == kept.0 { entry.1 } else { 0 };
            entry.0 == kept.0
        });
    }
}

/// The cells of each stable part, in the first phase.
pub fn parts(rule: &LocalRule, cycle: &Cycle) -> Vec<Vec<Cell>> {
    let (mut islands, mut crowded) = islands(rule, cycle);
    join_dependent(rule, &mut islands, &mut crowded, |cell| cell.neighbours.len() == 2);
    crowded.retain(|cell| {
        (1..1_u32 << cell.neighbours.len())
            .any(|set| cell.gives_birth(rule, |nth, _| set >> nth & 1 == 1))
    });

    let mut clusters = islands.clone();
    crowded.iter().for_each(|cell| clusters.join_all(cell.islands()));
    let mut by_cluster: FxHashMap<usize, Vec<CrowdedCell>> = FxHashMap::default();
    for cell in crowded {
        by_cluster.entry(clusters.find(cell.neighbours[0].0)).or_default().push(cell);
    }
    // Of equally good divisions the same one must be chosen, whichever phase is the first.
    let mut corners: FxHashMap<usize, (i64, i64)> = FxHashMap::default();
    for (number, (cell, _)) in cycle.phases.iter().flatten().enumerate() {
        let corner = corners.entry(islands.find(number)).or_insert(cell.reading_order());
        *corner = cell.reading_order().min(*corner);
    }
    for mut crowded in by_cluster.into_values() {
        let mut cluster: Vec<usize> = crowded.iter().flat_map(CrowdedCell::islands).collect();
        cluster.sort_unstable_by_key(|island| (corners[island], *island));
        cluster.dedup();
        match cluster.len() {
            ..=LARGEST_CLUSTER => divide(rule, &cluster, &crowded, &mut islands),
            _ => join_dependent(rule, &mut islands, &mut crowded, |_| true),
        }
    }
    islands.gather(&cycle.phases[0]).iter().map(<[Cell]>::to_vec).collect()
}

/// Finds the islands, as sets of cells that are numbered in order through all the phases, and the crowded cells.
fn islands(rule: &LocalRule, cycle: &Cycle) -> (DisjointSets, Vec<CrowdedCell>) {
    let mut islands = DisjointSets::new(cycle.phases.iter().map(Vec::len).sum());
    let mut crowded = Vec::new();
    let mut first = 0;
    for (nth, phase) in cycle.phases.iter().enumerate() {
        // Each position that has a live cell in its 3×3, with that cell's number and bit. These are in sorted runs.
        let mut around = Vec::with_capacity(rule.places.len() * phase.len());
        for &(offset, bit) in &rule.places {
            let cells = (first..).zip(phase);
            around.extend(cells.map(|(number, &(cell, _))| (cell - offset, (number, bit))));
        }
        around.sort_by_key(|(position, _)| position.reading_order());
        first += phase.len();
        let (next, next_first, shift) = match cycle.phases.get(nth + 1) {
            Some(next) => (next, first, Point::ORIGIN),
            None => (&cycle.phases[0], 0, cycle.shift),
        };
        for entries in around.chunk_by(|one, other| one.0 == other.0) {
            let place = (entries[0].0 - shift).reading_order();
            let child = next.binary_search_by_key(&place, |(cell, _)| cell.reading_order()).ok();
            let neighbours = entries.iter().map(|entry| entry.1);
            if child.is_some() || neighbours.clone().any(|(_, bit)| bit == 1 << CENTRE) {
                let numbers = neighbours.map(|(number, _)| number);
                islands.join_all(numbers.chain(child.map(|child| next_first + child)));
            } else if entries.len() > 1 {
                let generation = cycle.generation + nth as u64;
                crowded.push(CrowdedCell { generation, neighbours: neighbours.collect() });
            }
        }
    }
    (islands, crowded)
}

/// Joins all the islands at each `chosen` cell where one of them alone would give a birth.
fn join_dependent(
    rule: &LocalRule,
    islands: &mut DisjointSets,
    crowded: &mut Vec<CrowdedCell>,
    chosen: impl Fn(&CrowdedCell) -> bool,
) {
    loop {
        crowded.iter_mut().for_each(|cell| cell.update(islands));
        crowded.retain(|cell| cell.neighbours.len() > 1);
        let is_needy = |cell: &&CrowdedCell| {
            let is_born = |alone| cell.gives_birth(rule, |_, island| island == alone);
            chosen(cell) && cell.islands().any(is_born)
        };
        let mut dependent = crowded.iter().filter(is_needy).peekable();
        if dependent.peek().is_none() {
            return;
        }
        dependent.for_each(|cell| islands.join_all(cell.islands()));
    }
}

/// Joins a cluster's islands into as many stable parts as possible. A set has a bit for each island.
fn divide(
    rule: &LocalRule,
    cluster: &[usize],
    crowded: &[CrowdedCell],
    islands: &mut DisjointSets,
) {
    let members = |set: usize| {
        (0..cluster.len()).filter(move |nth| set >> nth & 1 == 1).map(|nth| cluster[nth])
    };
    let whole = (1 << cluster.len()) - 1;
    let is_stable = |set: usize| {
        let is_there = |_: usize, island: usize| members(set).any(|member| member == island);
        !crowded.iter().any(|cell| cell.gives_birth(rule, is_there))
    };
    let stable: Vec<usize> = (1..=whole).filter(|&set| is_stable(set)).collect();

    // For each set that can be divided, the most parts, and the part with its first island.
    let mut best: Vec<Option<(u32, usize)>> = vec![Some((0, 0))];
    for set in 1..=whole {
        let firsts = stable
            .iter()
            .filter(|&&part| part & !set == 0 && part.trailing_zeros() == set.trailing_zeros());
        best.push(firsts.filter_map(|&part| Some((best[set ^ part]?.0 + 1, part))).max());
    }
    let mut rest = whole;
    while let Some((1.., part)) = best[rest] {
        islands.join_all(members(part));
        rest ^= part;
    }
}
