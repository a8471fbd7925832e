//! Turns a table into a decision diagram.
//!
//! Every transition is written out in each of its symmetries, as a *row*. A fork is then the rows that
//! the cells so far have left possible, with those cells struck off. Rows that have become the same are
//! merged, and rows after one that is sure to match are dropped, so different paths soon lead to the
//! same fork.

use rustc_hash::FxHashMap;

use super::{States, Symmetry, Table, ring};
use crate::model::logic::{CENTRE, Diagram, Forks};
use crate::model::rule::Parsed;

/// The budget for compiling, about half a second. It is spent on rows examined and forks made.
const MOST_WORK: usize = 1 << 26;
const WORK_A_FORK: usize = 256;
const WORK_A_ROW: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Row {
    /// The index of the row's transition in the table.
    rank: u32,
    /// For each neighbour that is still to be looked at, a byte of the states that it rules out.
    barred: u64,
    next: u8,
}

struct Compiler<'a> {
    table: &'a Table,
    length: usize,
    forks: Forks,
    known: FxHashMap<(usize, Vec<Row>), u32>,
    work: usize,
}

pub fn diagram(table: &Table) -> Parsed<Diagram> {
    let ring = ring(table.neighbourhood);
    let mut compiler = Compiler {
        table,
        length: ring.len(),
        forks: Forks::default(),
        known: FxHashMap::default(),
        work: 0,
    };
    let branches = compiler.branches(|compiler, centre| {
        let rows = compiler.rows(centre)?;
        compiler.fork(1, rows)
    });
    let branches =
        branches.ok_or("the table is too intricate: it is over the limit for compiling")?;
    compiler.forks.add(0, branches);
    Ok(compiler.forks.finish(&[&[CENTRE], ring].concat()))
}

impl Compiler<'_> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work <= MOST_WORK).then_some(())
    }

    /// A fork's branches. A state that the rule does not have takes the branch of state 0.
    fn branches(
        &mut self,
        mut branch: impl FnMut(&mut Self, u8) -> Option<u32>,
    ) -> Option<[u32; 8]> {
        let mut branches = [branch(self, 0)?; 8];
        for state in 1..self.table.states {
            branches[usize::from(state)] = branch(self, state)?;
        }
        Some(branches)
    }

    /// The rows for a centre in this state. The last row matches anything, and keeps the state.
    fn rows(&mut self, centre: u8) -> Option<Vec<Row>> {
        let table = self.table;
        let all = States::MAX >> (8 - table.states);
        let mut rows = Vec::new();
        let lines = (0..).zip(&table.transitions);
        for (rank, line) in lines.filter(|(_, line)| line.centre >> centre & 1 == 1) {
            let images = images(&line.ring, table.symmetry);
            self.spend(WORK_A_ROW * images.len())?;
            for sets in images {
                let bytes = sets.iter().rev().map(|set| u64::from(all & !set));
                let barred = bytes.fold(0, |barred, byte| barred << 8 | byte);
                rows.push(Row { rank, barred, next: line.next });
            }
        }
        rows.push(Row { rank: u32::MAX, barred: 0, next: centre });
        Some(rows)
    }

    fn fork(&mut self, depth: usize, mut rows: Vec<Row>) -> Option<u32> {
        let sure = rows.iter().position(|row| row.barred == 0)?;
        let last = rows[sure];
        if depth > self.length {
            return Some(last.next.into());
        }
        // Rows just before the sure match, with the same outcome, make no difference.
        let differing = rows[..sure].iter().rposition(|row| row.next != last.next);
        rows.truncate(differing.map_or(0, |at| at + 1));
        rows.push(Row { rank: u32::MAX, ..last });
        rows.sort_unstable();
        rows.dedup();
        let key = (depth, rows);
        if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        self.spend(WORK_A_FORK + 8 * key.1.len())?;
        let branches = self.branches(|compiler, state| {
            let left = key.1.iter().filter(|row| row.barred >> state & 1 == 0);
            let left = left.map(|row| Row { barred: row.barred >> 8, ..*row });
            compiler.fork(depth + 1, left.collect())
        })?;
        let fork = self.forks.add(depth, branches);
        self.known.insert(key, fork);
        Some(fork)
    }
}

fn images(sets: &[States], symmetry: Symmetry) -> Vec<Vec<States>> {
    let mut image = sets.to_vec();
    let mut images = Vec::new();
    let Symmetry::Turns { count, is_mirrored } = symmetry else {
        image.sort_unstable();
        loop {
            images.push(image.clone());
            // Step to the next permutation in dictionary order.
            let Some(rise) = image.windows(2).rposition(|pair| pair[0] < pair[1]) else {
                return images;
            };
            let larger = image.iter().rposition(|&set| set > image[rise]).unwrap_or(rise);
            image.swap(rise, larger);
            image[rise + 1..].reverse();
        }
    };
    for _ in 0..count {
        images.push(image.clone());
        if is_mirrored {
            let mut mirrored = image.clone();
            mirrored[1..].reverse();
            images.push(mirrored);
        }
        image.rotate_left(sets.len() / count);
    }
    images
}
