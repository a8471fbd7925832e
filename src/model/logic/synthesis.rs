//! Finds a small circuit for any two-state rule on the 3×3.
//!
//! The rule is a set of *cases*, each with an answer, and every wire has a value in each case. To get
//! some of the cases right, the search first looks for a wire, or one gate on three wires, that
//! already does. Failing that it divides them, by the one or two wires that leave the answers least
//! mixed, solves what is left, and joins the parts with a gate. A part need be right only in its own
//! cases, and may use any wire that has been made, so parts soon come cheap. The choices are jittered,
//! and the smallest of several tries is kept.
//!
//! An isotropic rule starts from the [features](super::features), and has at most 102 cases. Each
//! feature takes gates too, so every other try is given only those that the rule needs. Any other
//! rule starts from the cells and their count, and has up to 512 cases.

use std::collections::BTreeMap;

use super::{Builder, CENTRE, FEATURES, Gate, Netlist, Source, Wire, features};
use crate::model::scrambled;

/// The search for a single gate samples at most this many cases, so that they fit in a `u128`.
const FEW_CASES: usize = u128::BITS as usize;

/// The number of tries times the number of cases. It takes a tenth of a second or less.
const EFFORT: usize = 1500;

/// The information that one gate is reckoned to supply.
const BITS_A_GATE: f64 = 5.0;

impl Netlist {
    /// `lives` is given each arrangement of a 3×3 as nine bits, and must be false for the empty one.
    pub fn of_plane(lives: impl Fn(u16) -> bool) -> Self {
        let answers: Vec<bool> = (0..512).map(lives).collect();
        let matters = |place: &usize| (0..512).any(|at| answers[at] != answers[at ^ 1 << place]);
        let ring: Vec<usize> = (0..9).filter(matters).filter(|&place| place != CENTRE).collect();
        let starts = [Start::Count, Start::Features, Start::Cells];
        let (start, cases) = starts
            .into_iter()
            .find_map(|start| Some((start, start.cases(&ring, &answers)?)))
            .expect("the cells tell all arrangements apart");
        let needed = if start == Start::Features { needed_wires(&cases) } else { u16::MAX };
        let tries = (0..EFFORT / cases.len().max(100)).map(|seed| {
            let builder = Builder::default();
            let wires = start.wires(&builder, &ring);
            let values = |bit: usize| cases.iter().map(|(key, _)| key >> bit & 1 == 1).collect();
            let offered =
                wires.iter().enumerate().filter(|(bit, _)| seed % 2 == 0 || needed >> bit & 1 == 1);
            let pool = offered.map(|(bit, &wire)| (wire, values(bit))).collect();
            let answers = cases.iter().map(|&(_, answer)| answer).enumerate();
            let mut search = Search { builder: &builder, pool, random: seed as u64 };
            let found = search.solve(&answers.collect::<Vec<Case>>());
            // The search does not tell a wire from its negation. Case 0 is the empty 3×3, which gives 0.
            let (wire, values) = &search.pool[found];
            let output = if values[0] { !*wire } else { *wire };
            builder.finish_with_features(
                &[output],
                if start == Start::Features { &wires } else { &[] },
            )
        });
        tries.min_by_key(Netlist::cost).expect("there is at least one try")
    }

    /// A CPU computes the features all at once, so their gates cost half as much as the others.
    fn cost(&self) -> usize {
        let is_free = |index: usize| self.features.contains(&Some(Source::Gate(index as u16)));
        2 * self.gates.len() - (0..self.gates.len()).filter(|&index| is_free(index)).count()
    }
}

/// Which wires a search starts from. [`Start::Count`] is the centre and the count of neighbours.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Count,
    Features,
    Cells,
}

impl Start {
    fn wires<'a>(self, builder: &'a Builder, ring: &[usize]) -> Vec<Wire<'a>> {
        let cells = builder.cells().map(|[first]| first);
        let count = || builder.count(ring.iter().map(|&place| cells[place]));
        let around = ring.iter().map(|&place| cells[place]);
        match self {
            Self::Count => [cells[CENTRE]].into_iter().chain(count()).collect(),
            Self::Features => features(cells).into(),
            Self::Cells => [cells[CENTRE]].into_iter().chain(count()).chain(around).collect(),
        }
    }

    /// The values of the starting wires for an arrangement, a bit each.
    fn key(self, ring: &[usize], arrangement: usize) -> u16 {
        let cells: [bool; 9] = std::array::from_fn(|place| arrangement >> place & 1 == 1);
        let packed = |key: u16, bit: &bool| key << 1 | u16::from(*bit);
        let around = ring.iter().map(|&place| &cells[place]).rev().fold(0, packed);
        let counted = u16::from(cells[CENTRE]) | (around.count_ones() as u16) << 1;
        match self {
            Self::Count => counted,
            Self::Features => features(cells).iter().rev().fold(0, packed),
            Self::Cells => counted | around << 5,
        }
    }

    fn cases(self, ring: &[usize], answers: &[bool]) -> Option<Vec<(u16, bool)>> {
        distinct(answers.iter().enumerate().map(|(at, &answer)| (self.key(ring, at), answer)))
    }
}

/// Each different key with its answer, if the keys decide the answers.
fn distinct(mut keyed: impl Iterator<Item = (u16, bool)>) -> Option<Vec<(u16, bool)>> {
    let mut known = BTreeMap::new();
    let is_decided = keyed.all(|(key, answer)| *known.entry(key).or_insert(answer) == answer);
    is_decided.then(|| known.into_iter().collect())
}

/// A bit for each of the features that are enough to decide the answers, when the last are dropped first.
fn needed_wires(cases: &[(u16, bool)]) -> u16 {
    let decide =
        |kept: &u16| distinct(cases.iter().map(|&(key, answer)| (key & kept, answer))).is_some();
    (0..FEATURES)
        .rev()
        .fold(u16::MAX, |kept, bit| Some(kept & !(1 << bit)).filter(decide).unwrap_or(kept))
}

/// A case's index, and the answer that is wanted in that case.
type Case = (usize, bool);

struct Search<'a> {
    builder: &'a Builder,
    /// Each wire, with its value in every case.
    pool: Vec<(Wire<'a>, Vec<bool>)>,
    random: u64,
}

impl Search<'_> {
    /// Finds or builds a wire that gives the answers in `cases`, or their negation. Returns its index.
    fn solve(&mut self, cases: &[Case]) -> usize {
        if let Some(wires) = self.single_gate(cases) {
            return self.join(wires, cases);
        }
        let [a, b] = self.divider(cases);
        let mut parts = self.divided([a, b], cases);
        parts.retain(|part| entropy(part) > 0.0);
        let wires = match &parts[..] {
            [first, second] if a == b => [a, self.solve(first), self.solve(second)],
            _ => [a, b, self.solve(&aligned(parts))],
        };
        self.join(wires, cases)
    }

    /// Up to three wires that decide the answers, as few and as early in the pool as can be.
    fn single_gate(&self, cases: &[Case]) -> Option<[usize; 3]> {
        let sample = &cases[..cases.len().min(FEW_CASES)];
        let packed = |value: &dyn Fn(Case) -> bool| {
            sample.iter().fold(0_u128, |all, &case| all << 1 | u128::from(value(case)))
        };
        let [yes, no] = [packed(&|(_, wanted)| wanted), packed(&|(_, wanted)| !wanted)];
        let wires: Vec<u128> =
            self.pool.iter().map(|(_, values)| packed(&|(case, _)| values[case])).collect();
        let is_pure = |part: u128| part & yes == 0 || part & no == 0;
        let decide = |[a, b, c]: [usize; 3]| {
            let (x, y, z) = (wires[a], wires[b], wires[c]);
            let quarters = [x & y, x & !y, !x & y, !x & !y];
            quarters.iter().all(|part| is_pure(part & z) && is_pure(part & !z))
                && self.table([a, b, c], cases).is_some()
        };
        let triples = (0..wires.len())
            .flat_map(|a| (0..a).flat_map(move |b| (0..=b).map(move |c| [a, b, c])));
        (0..wires.len()).map(|a| [a; 3]).chain(triples).find(|&wires| decide(wires))
    }

    /// The best pair of wires to divide the cases by. A single wire is returned twice.
    fn divider(&mut self, cases: &[Case]) -> [usize; 2] {
        // With many cases, a pair of wires settles too few to be worth trying.
        let partners = |a: usize| if cases.len() > FEW_CASES / 2 { a..=a } else { 0..=a };
        let mut best = (f64::INFINITY, [0, 0]);
        for pair in (0..self.pool.len()).flat_map(|a| partners(a).map(move |b| [a, b])) {
            let mut counts = [[0; 2]; 4];
            for &(case, wanted) in cases {
                counts[self.row(pair, case)][usize::from(wanted)] += 1;
            }
            let mixed = counts.iter().filter(|count| count[0] > 0 && count[1] > 0);
            let gates = |count: &[u32; 2]| 0.7 + information(*count) / BITS_A_GATE;
            let add = |[few, many]: [u32; 2], &[a, b]: &[u32; 2]| [few + a.min(b), many + a.max(b)];
            let left = mixed.clone().fold([0; 2], add);
            let cost = match pair[0] == pair[1] {
                true if counts.iter().filter(|count| **count != [0; 2]).count() < 2 => continue,
                true => mixed.map(gates).sum(),
                false if (left[0] + left[1]) as usize == cases.len() => continue,
                false => gates(&left),
            };
            self.random = scrambled(self.random);
            let cost = cost + (self.random % 1000) as f64 / 2000.0;
            if cost < best.0 {
                best = (cost, pair);
            }
        }
        best.1
    }

    fn row<const N: usize>(&self, wires: [usize; N], case: usize) -> usize {
        wires.iter().rev().fold(0, |row, &wire| row << 1 | usize::from(self.pool[wire].1[case]))
    }

    fn divided(&self, pair: [usize; 2], cases: &[Case]) -> Vec<Vec<Case>> {
        let mut parts = vec![Vec::new(); 4];
        cases.iter().for_each(|&case| parts[self.row(pair, case.0)].push(case));
        parts
    }

    /// The truth table of a gate on these wires that is right in all the cases, if there is one.
    fn table(&self, wires: [usize; 3], cases: &[Case]) -> Option<u8> {
        let mut rows = [0_u8; 2];
        for &(case, wanted) in cases {
            rows[usize::from(wanted)] |= 1 << self.row(wires, case);
        }
        (rows[0] & rows[1] == 0).then_some(rows[1])
    }

    fn join(&mut self, wires: [usize; 3], cases: &[Case]) -> usize {
        let table = self.table(wires, cases).expect("the wires decide the answers");
        if [0x80, 0x01].contains(&table) && wires == [wires[0]; 3] {
            return wires[0];
        }
        let values = |wire: usize| self.pool[wire].1.iter().copied();
        let rows = values(wires[0]).zip(values(wires[1])).zip(values(wires[2]));
        let values = rows.map(|((a, b), c)| Gate::apply(table, [a, b, c])).collect();
        self.pool.push((self.builder.gate(table, wires.map(|wire| self.pool[wire].0)), values));
        self.pool.len() - 1
    }
}

/// The total entropy, in bits, of answers with these counts of no and yes.
fn information(counts: [u32; 2]) -> f64 {
    let all = f64::from(counts[0] + counts[1]);
    let kinds = counts.into_iter().filter(|&count| count > 0).map(f64::from);
    kinds.map(|count| count * (all / count).log2()).sum()
}

fn entropy(cases: &[Case]) -> f64 {
    let yes = cases.iter().filter(|(_, wanted)| *wanted).count();
    information([yes as u32, (cases.len() - yes) as u32])
}

/// Merges several parts into one problem. The joining gate can negate each part, so each is flipped
/// to make its rarer answer the true one.
fn aligned(parts: Vec<Vec<Case>>) -> Vec<Case> {
    let flipped = |part: Vec<Case>| {
        let is_flipped = 2 * part.iter().filter(|(_, wanted)| *wanted).count() > part.len();
        part.into_iter().map(move |(case, wanted)| (case, wanted != is_flipped))
    };
    parts.into_iter().flat_map(flipped).collect()
}
