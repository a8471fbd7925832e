//! Splits a group that repeats into as many parts as would each do the same alone.
//!
//! Cells that touch, and a newborn and its parents, are one *island*, through all the phases. So
//! islands can act on one another in only one way: by crowding a dead cell between them, where some of
//! them alone would give a birth. Such a cell is a *contest*, and a set of islands is stable
//! exactly if it gives a birth at no contest. That needs no stepping. Islands that are linked by
//! contests form a *knot*, nearly always of two or three, and every way of dividing each knot is tried.

use rustc_hash::FxHashMap;

use super::Cell;
use super::groups::Sets;
use super::physics::{Cycle, Physics};
use crate::model::Point;
use crate::model::logic::CENTRE;

/// In a knot of more islands, all those at a contest are joined if any one of them needs the others.
const LARGEST_KNOT: usize = 12;

struct Contest {
    generation: u64,
    /// Each island that is there, with its cells in the 3×3.
    claims: Vec<(usize, u16)>,
}

impl Contest {
    /// If only some of the claims were there.
    fn gives_birth(&self, physics: &Physics, is_there: impl Fn(usize, usize) -> bool) -> bool {
        let claims = self.claims.iter().enumerate().filter(|(nth, claim)| is_there(*nth, claim.0));
        physics.lives(self.generation, claims.map(|(_, claim)| claim.1).sum())
    }

    fn islands(&self) -> impl Iterator<Item = usize> {
        self.claims.iter().map(|claim| claim.0)
    }

    /// Takes note of islands that have been joined.
    fn update(&mut self, islands: &mut Sets) {
        self.claims.iter_mut().for_each(|claim| claim.0 = islands.of(claim.0));
        self.claims.sort_unstable();
        self.claims.dedup_by(|claim, kept| {
            kept.1 |= if claim.0 == kept.0 { claim.1 } else { 0 };
            claim.0 == kept.0
        });
    }
}

/// Each part's cells, in the first phase.
pub fn parts(physics: &Physics, cycle: &Cycle) -> Vec<Vec<Cell>> {
    let (mut islands, mut contests) = islands(physics, cycle);
    join_needy(physics, &mut islands, &mut contests, |contest| contest.claims.len() == 2);
    contests.retain(|contest| {
        (1..1_u32 << contest.claims.len())
            .any(|set| contest.gives_birth(physics, |nth, _| set >> nth & 1 == 1))
    });

    let mut knots = islands.clone();
    contests.iter().for_each(|contest| knots.join_all(contest.islands()));
    let mut by_knot: FxHashMap<usize, Vec<Contest>> = FxHashMap::default();
    for contest in contests {
        by_knot.entry(knots.of(contest.claims[0].0)).or_default().push(contest);
    }
    // Of equally good divisions the same one must be chosen, whichever phase is the first.
    let mut corners: FxHashMap<usize, (i64, i64)> = FxHashMap::default();
    for (number, (cell, _)) in cycle.phases.iter().flatten().enumerate() {
        let corner = corners.entry(islands.of(number)).or_insert(cell.reading_order());
        *corner = cell.reading_order().min(*corner);
    }
    for mut contests in by_knot.into_values() {
        let mut knot: Vec<usize> = contests.iter().flat_map(Contest::islands).collect();
        knot.sort_unstable_by_key(|island| (corners[island], *island));
        knot.dedup();
        match knot.len() {
            ..=LARGEST_KNOT => divide(physics, &knot, &contests, &mut islands),
            _ => join_needy(physics, &mut islands, &mut contests, |_| true),
        }
    }
    islands.gather(&cycle.phases[0]).iter().map(<[Cell]>::to_vec).collect()
}

/// The cells of all the phases are numbered in order.
fn islands(physics: &Physics, cycle: &Cycle) -> (Sets, Vec<Contest>) {
    let mut islands = Sets::apart(cycle.phases.iter().map(Vec::len).sum());
    let mut contests = Vec::new();
    let mut first = 0;
    for (nth, phase) in cycle.phases.iter().enumerate() {
        let mut around: FxHashMap<Point, Vec<(usize, u16)>> = FxHashMap::default();
        for (number, &(cell, _)) in (first..).zip(phase) {
            for &(offset, bit) in &physics.places {
                around.entry(cell - offset).or_default().push((number, bit));
            }
        }
        first += phase.len();
        let (next, next_first, shift) = match cycle.phases.get(nth + 1) {
            Some(next) => (next, first, Point::ORIGIN),
            None => (&cycle.phases[0], 0, cycle.shift),
        };
        for (cell, claims) in around {
            let place = (cell - shift).reading_order();
            let child = next.binary_search_by_key(&place, |(cell, _)| cell.reading_order()).ok();
            let contest = Contest { generation: cycle.generation + nth as u64, claims };
            if child.is_some() || contest.claims.iter().any(|claim| claim.1 == 1 << CENTRE) {
                islands.join_all(contest.islands().chain(child.map(|child| next_first + child)));
            } else if contest.claims.len() > 1 {
                contests.push(contest);
            }
        }
    }
    (islands, contests)
}

/// Joins all the islands at each `chosen` contest where one of them alone would give a birth.
fn join_needy(
    physics: &Physics,
    islands: &mut Sets,
    contests: &mut Vec<Contest>,
    chosen: impl Fn(&Contest) -> bool,
) {
    loop {
        contests.iter_mut().for_each(|contest| contest.update(islands));
        contests.retain(|contest| contest.claims.len() > 1);
        let mut needy = contests
            .iter()
            .filter(|contest| chosen(contest))
            .filter(|contest| {
                contest
                    .islands()
                    .any(|alone| contest.gives_birth(physics, |_, island| island == alone))
            })
            .peekable();
        if needy.peek().is_none() {
            return;
        }
        needy.for_each(|contest| islands.join_all(contest.islands()));
    }
}

/// Joins a knot's islands into the most stable parts that there can be. A set has a bit for each island.
fn divide(physics: &Physics, knot: &[usize], contests: &[Contest], islands: &mut Sets) {
    let members =
        |set: usize| (0..knot.len()).filter(move |nth| set >> nth & 1 == 1).map(|nth| knot[nth]);
    let whole = (1 << knot.len()) - 1;
    let is_stable = |set: usize| {
        let is_there = |_: usize, island: usize| members(set).any(|member| member == island);
        !contests.iter().any(|contest| contest.gives_birth(physics, is_there))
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
