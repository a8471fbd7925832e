//! A rule of several states as a decision diagram. Each node, called a *fork*, reads the state of one
//! cell of the 3×3 and branches on it. The last cell's branch is the centre's new state.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Builder, Logic, Wire};
use crate::model::Layout;

/// More gates than this take a GPU's compiler long, and may not fit its registers.
const MOST_GATES: usize = 280;

#[derive(Clone)]
pub struct Diagram {
    pub states: u16,
    /// The places of the 3×3, in the order in which they are looked at.
    pub order: Vec<usize>,
    /// Each fork's branches, by state: where the next fork's branches start, or after the last place the new
    /// state. A fork has a branch for every value of a cell's bits. The last fork is the root.
    pub branches: Vec<u32>,
}

/// The forks of a diagram that is being made. Equal ones are kept once.
pub struct Forks {
    diagram: Diagram,
    known: FxHashMap<(usize, Vec<u32>), u32>,
}

impl Forks {
    pub fn new(states: u16, order: &[usize]) -> Self {
        let diagram = Diagram { states, order: order.into(), branches: Vec::new() };
        Self { diagram, known: FxHashMap::default() }
    }

    /// Returns the fork that is reached after `depth` places, and has these branches for the rule's states.
    pub fn add(&mut self, depth: usize, branches: Vec<u32>) -> u32 {
        let width = self.diagram.width();
        let all = &mut self.diagram.branches;
        *self.known.entry((depth, branches)).or_insert_with_key(|(_, branches)| {
            let start = all.len();
            all.extend(branches);
            all.resize(start + width, branches[0]);
            start as u32
        })
    }

    pub fn finish(self) -> Diagram {
        self.diagram
    }
}

impl Diagram {
    /// The diagram of a rule that is given as a fold over the cells, in `order`. `read` takes a summary of the
    /// cells so far, a place and its state, and gives the next summary. `outcome` turns the last summary into the new
    /// state. The work is in proportion to the number of different summaries, and `None` is returned if that is
    /// over `most`.
    pub fn of_fold<Summary: Clone + Eq + Hash>(
        mut forks: Forks,
        most: usize,
        start: Summary,
        read: impl Fn(&Summary, usize, u8) -> Summary,
        outcome: impl Fn(&Summary) -> u8,
    ) -> Option<Self> {
        let Self { states, order, .. } = forks.diagram.clone();
        // For each place, the index of the summary that each earlier summary and state lead to.
        let mut steps: Vec<Vec<u32>> = Vec::new();
        let mut summaries = vec![start];
        let (&last_place, earlier) = order.split_last()?;
        for &place in earlier {
            let mut indices = FxHashMap::default();
            let mut step = Vec::new();
            for summary in std::mem::take(&mut summaries) {
                for state in 0..states {
                    let next = indices.entry(read(&summary, place, state as u8));
                    step.push(*next.or_insert_with_key(|new| {
                        summaries.push(new.clone());
                        summaries.len() as u32 - 1
                    }));
                }
                if summaries.len() > most {
                    return None;
                }
            }
            steps.push(step);
        }
        let outcomes = |summary: &Summary| {
            (0..states)
                .map(|state| outcome(&read(summary, last_place, state as u8)).into())
                .collect()
        };
        let mut below: Vec<u32> =
            summaries.iter().map(|summary| forks.add(earlier.len(), outcomes(summary))).collect();
        for (depth, step) in steps.iter().enumerate().rev() {
            let branches = |next: &[u32]| next.iter().map(|&index| below[index as usize]).collect();
            below =
                step.chunks(states.into()).map(|next| forks.add(depth, branches(next))).collect();
        }
        Some(forks.finish())
    }

    fn layout(&self) -> Layout {
        Layout::States(self.states)
    }

    /// The branches in a fork.
    pub fn width(&self) -> usize {
        1 << self.layout().bit_planes()
    }

    pub fn root(&self) -> u32 {
        (self.branches.len() - self.width()) as u32
    }

    /// The branches of a fork, for the rule's states.
    pub fn fork(&self, fork: u32) -> &[u32] {
        &self.branches[fork as usize..][..self.states.into()]
    }

    /// The centre's new state, given the state at each place.
    fn walk(&self, state_at: impl Fn(usize) -> u8) -> u8 {
        let below = |fork: u32, &place: &usize| self.fork(fork)[usize::from(state_at(place))];
        self.order.iter().fold(self.root(), below) as u8
    }

    /// `None` if there would be too many gates.
    pub(super) fn as_gates(&self) -> Option<Logic> {
        if self.states == 2 {
            return Some(Logic::of_plane(|cells| {
                self.walk(|place| (cells >> place & 1) as u8) == 1
            }));
        }
        if self.branches.len() > 8 * MOST_GATES {
            return None;
        }
        let builder = Builder::default();
        let mut circuit = Circuit { diagram: self, builder: &builder, cache: Default::default() };
        let netlist = builder.finish(&circuit.fork(self.root(), 0));
        (netlist.gates.len() <= MOST_GATES).then_some(Logic::Gates(netlist))
    }
}

/// Turns each fork into multiplexers, which select a branch's result by the bits of the fork's cell.
struct Circuit<'a> {
    diagram: &'a Diagram,
    builder: &'a Builder,
    cache: FxHashMap<u32, Vec<Wire<'a>>>,
}

impl<'a> Circuit<'a> {
    /// The bits of the new state.
    fn fork(&mut self, fork: u32, depth: usize) -> Vec<Wire<'a>> {
        let zero = self.builder.zero();
        let layout = self.diagram.layout();
        let planes = 0..layout.bit_planes();
        let Some(&place) = self.diagram.order.get(depth) else {
            return planes.map(|bit| if fork >> bit & 1 == 1 { !zero } else { zero }).collect();
        };
        if let Some(known) = self.cache.get(&fork) {
            return known.clone();
        }
        let branches = self.diagram.fork(fork).iter();
        let outcomes: Vec<Vec<Wire<'a>>> =
            branches.map(|&next| self.fork(next, depth + 1)).collect();
        let cell = &self.builder.states(layout)[place];
        let bit =
            |plane: usize| Wire::select(cell, outcomes.iter().map(|bits| bits[plane]).collect());
        self.cache.entry(fork).or_insert(planes.map(bit).collect()).clone()
    }
}
