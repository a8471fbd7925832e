//! Turns a table into a decision diagram, or if that would be too large into a list of transitions.
//!
//! Every transition is written out in each of its turns and reflections, as a *row*. A fork is then the rows that
//! the cells so far have left possible, with those cells struck off. Rows that have become the same are
//! merged, and rows after one that is sure to match are dropped, so different paths soon lead to the
//! same fork. Under `permute`, a cell may strike off any of a row's sets, so one row can become several.

use rustc_hash::FxHashMap;

use super::{States, Symmetry, Table, ring};
use crate::model::logic::{CENTRE, Forks, Lookup, Transitions};
use crate::model::rule::Parsed;

/// The budget for a diagram, about a fifth of a second. It is spent on rows examined and on branches made. A table that
/// is too long to be a list gets a second try, with more.
const BUDGET: usize = 1 << 25;
const LAST_BUDGET: usize = 3 * BUDGET;
const WORK_A_FORK: usize = 128;
const WORK_A_BRANCH: usize = 8;
const WORK_A_DEMAND: usize = 64;

/// What a row asks of the cells that are still to be looked at, as an index into [`Compiler::demands`].
type Demand = u32;

/// Any cells will do.
const MET: Demand = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Row {
    demand: Demand,
    next: u8,
}

struct Compiler<'a> {
    table: &'a Table,
    length: usize,
    /// Each different set of states. The first has them all.
    sets: Vec<States>,
    set_numbers: FxHashMap<States, u32>,
    /// For each demand, the ways to go on: a set for the next cell, and the demand that is then left.
    demands: Vec<Vec<(u32, Demand)>>,
    demand_numbers: FxHashMap<Vec<u32>, Demand>,
    /// For each demand, the number of the last fork that had it.
    last_seen: Vec<usize>,
    forks_begun: usize,
    forks: Forks,
    known: FxHashMap<(usize, Vec<Row>), u32>,
    work_left: usize,
}

pub fn lookup(table: &Table) -> Parsed<Lookup> {
    let order = [&[CENTRE], ring(table.neighbourhood)].concat();
    let found = diagram(table, &order, BUDGET).or_else(|| transitions(table, &order));
    let found = found.or_else(|| diagram(table, &order, LAST_BUDGET));
    found.ok_or("the table is too intricate: it is over the limit for compiling".into())
}

fn transitions(table: &Table, order: &[usize]) -> Option<Lookup> {
    let mut list = Transitions::new(table.states, order);
    for line in &table.transitions {
        let first_alike = |set: &States| {
            line.ring.iter().position(|other| other == set).unwrap_or_default() as u32
        };
        let mut images = images(line.ring.iter().map(first_alike).collect(), table.symmetry);
        if table.symmetry == Symmetry::Permute {
            images = std::iter::successors(images.pop(), |image| next_permutation(image)).collect();
        }
        images.sort_unstable();
        images.dedup();
        for image in images {
            let set = |index: usize| {
                index.checked_sub(1).map_or(&line.centre, |at| &line.ring[image[at] as usize])
            };
            list.push(|index, state| set(index).has(state), line.next)?;
        }
    }
    Some(Lookup::Transitions(list))
}

/// The next in dictionary order.
fn next_permutation(items: &[u32]) -> Option<Vec<u32>> {
    let rise = items.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let mut next = items.to_vec();
    next.swap(rise, items.iter().rposition(|&item| item > items[rise])?);
    next[rise + 1..].reverse();
    Some(next)
}

fn diagram(table: &Table, order: &[usize], budget: usize) -> Option<Lookup> {
    let all = States::of(&(0..table.states).map(|state| state as u8).collect::<Vec<u8>>());
    let mut compiler = Compiler {
        table,
        length: order.len(),
        sets: vec![all],
        set_numbers: FxHashMap::from_iter([(all, 0)]),
        demands: vec![vec![(0, MET)]],
        demand_numbers: FxHashMap::default(),
        last_seen: vec![0],
        forks_begun: 0,
        forks: Forks::new(table.states, order),
        known: FxHashMap::default(),
        work_left: budget,
    };
    compiler.root()?;
    Some(Lookup::Diagram(compiler.forks.finish()))
}

impl Compiler<'_> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }

    fn root(&mut self) -> Option<u32> {
        let table = self.table;
        let mut rows: Vec<(&States, Row)> = Vec::new();
        for line in &table.transitions {
            let sets: Vec<u32> = line.ring.iter().map(|&set| self.set_number(set)).collect();
            for image in images(sets, table.symmetry) {
                rows.push((&line.centre, Row { demand: self.demand(image)?, next: line.next }));
            }
        }
        let branch = |centre: u8| {
            self.spend(rows.len())?;
            let fitting = rows.iter().filter(|(set, _)| set.has(centre)).map(|&(_, row)| row);
            self.fork(1, fitting.chain([Row { demand: MET, next: centre }]).collect())
        };
        let branches =
            (0..table.states).map(|state| state as u8).map(branch).collect::<Option<_>>()?;
        Some(self.forks.add(0, branches))
    }

    fn set_number(&mut self, set: States) -> u32 {
        *self.set_numbers.entry(set).or_insert_with(|| {
            self.sets.push(set);
            self.sets.len() as u32 - 1
        })
    }

    /// The demand that cells be in these sets.
    fn demand(&mut self, sets: Vec<u32>) -> Option<Demand> {
        if sets.iter().all(|&set| set == 0) {
            return Some(MET);
        }
        if let Some(&known) = self.demand_numbers.get(&sets) {
            return Some(known);
        }
        self.spend(WORK_A_DEMAND)?;
        let choices = if self.table.symmetry == Symmetry::Permute { sets.len() } else { 1 };
        let mut ways = Vec::new();
        for at in (0..choices).filter(|&at| at == 0 || sets[at] != sets[at - 1]) {
            ways.push((sets[at], self.demand([&sets[..at], &sets[at + 1..]].concat())?));
        }
        self.demands.push(ways);
        self.last_seen.push(0);
        self.demand_numbers.insert(sets, self.demands.len() as Demand - 1);
        Some(self.demands.len() as Demand - 1)
    }

    /// `rows` are in the table's order, and include one that is sure to match.
    fn fork(&mut self, depth: usize, mut rows: Vec<Row>) -> Option<u32> {
        let sure = rows.iter().position(|row| row.demand == MET)?;
        let last = rows[sure];
        if depth == self.length {
            return Some(last.next.into());
        }
        // Rows just before the sure match, with the same outcome, make no difference.
        let differing = rows[..sure].iter().rposition(|row| row.next != last.next);
        rows.truncate(differing.map_or(0, |at| at + 1));
        rows.push(last);
        self.forks_begun += 1;
        let is_first = |row: &Row| {
            std::mem::replace(&mut self.last_seen[row.demand as usize], self.forks_begun)
                != self.forks_begun
        };
        rows.retain(is_first);
        rows.chunk_by_mut(|a, b| a.next == b.next)
            .for_each(|alike| alike.sort_unstable_by_key(|row| row.demand));
        self.spend(4 * rows.len())?;
        let key = (depth, rows);
        if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        let branches = self.branches(depth, &key.1)?;
        let fork = self.forks.add(depth, branches);
        self.known.insert(key, fork);
        Some(fork)
    }

    /// States that are in just the same sets lead to the same fork, which is made once.
    fn branches(&mut self, depth: usize, rows: &[Row]) -> Option<Vec<u32>> {
        let mut ways: Vec<(u32, Row)> = Vec::with_capacity(rows.len());
        for &Row { demand, next } in rows {
            let own = self.demands[demand as usize].iter();
            ways.extend(own.map(|&(set, demand)| (set, Row { demand, next })));
        }
        let mut sets: Vec<u32> = ways.iter().map(|&(set, _)| set).collect();
        sets.sort_unstable();
        sets.dedup();
        let states = usize::from(self.table.states);
        self.spend(WORK_A_FORK + states.next_power_of_two() * (WORK_A_BRANCH + sets.len()))?;
        let mut made: FxHashMap<Vec<bool>, u32> = FxHashMap::default();
        let (mut branches, mut memberships) = (Vec::with_capacity(states), Vec::new());
        for state in (0..states).map(|state| state as u8) {
            memberships.clear();
            memberships.extend(sets.iter().map(|&set| self.sets[set as usize].has(state)));
            if let Some(&fork) = made.get(&memberships) {
                branches.push(fork);
                continue;
            }
            self.spend(ways.len())?;
            let left = ways.iter().filter(|&&(set, _)| self.sets[set as usize].has(state));
            let fork = self.fork(depth + 1, left.map(|&(_, row)| row).collect())?;
            made.insert(memberships.clone(), fork);
            branches.push(fork);
        }
        Some(branches)
    }
}

/// A ring of sets in each of its symmetries. Under `permute` the order does not matter, so the ring is sorted.
fn images(mut image: Vec<u32>, symmetry: Symmetry) -> Vec<Vec<u32>> {
    let Symmetry::Turns { count, is_mirrored } = symmetry else {
        image.sort_unstable();
        return vec![image];
    };
    let mut images = Vec::new();
    let turn = image.len() / count;
    for _ in 0..count {
        images.push(image.clone());
        if is_mirrored {
            let mut mirrored = image.clone();
            mirrored[1..].reverse();
            images.push(mirrored);
        }
        image.rotate_left(turn);
    }
    images
}

#[test]
fn a_list_of_transitions_gives_what_the_table_gives_in_every_symmetry() {
    use super::Listing;
    for symmetry in ["none", "rotate4reflect", "permute"] {
        let text = format!(
            "n_states:5 neighborhood:vonNeumann symmetries:{symmetry} var\ta={{1,2}} var\tb={{0,2,4}} 0,a,b,3,0,4 b,a,a,0,1,3 1,4,b,0,a,2"
        );
        let table = Table::read(1, &(1..).zip(text.split(' ')).collect::<Vec<_>>()).unwrap();
        let order = [&[CENTRE], ring(table.neighbourhood)].concat();
        let Some(Lookup::Transitions(list)) = transitions(&table, &order) else { panic!() };
        for case in 0..5_u32.pow(5) {
            let state_at = |index: usize| (case / 5_u32.pow(index as u32) % 5) as u8;
            let mut states = [0; 9];
            order.iter().enumerate().for_each(|(index, &place)| states[place] = state_at(index));
            assert_eq!(list.search(state_at), table.next(states), "{symmetry} {states:?}");
        }
    }
}
