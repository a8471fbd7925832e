//! A rule of several states as a decision diagram. Each node, called a *fork*, reads the state of one
//! cell of the 3×3 and branches on it. The last cell's branch is the centre's new state.

use rustc_hash::FxHashMap;

use super::{Builder, Logic, Wire};

/// More gates than this take a GPU's compiler long, and may not fit its registers.
const MOST_GATES: usize = 280;

#[derive(Clone)]
pub struct Diagram {
    /// The places of the 3×3, in the order in which they are looked at.
    pub order: Vec<usize>,
    /// Each fork's branches, by state: the index of the next fork, or after the last place the new
    /// state. The last fork is the root.
    pub forks: Vec<[u32; 8]>,
}

/// The forks of a diagram that is being made. Equal ones are kept once.
#[derive(Default)]
pub struct Forks {
    list: Vec<[u32; 8]>,
    known: FxHashMap<(usize, [u32; 8]), u32>,
}

impl Forks {
    /// Returns the index of the fork with these branches that is reached after `depth` places.
    pub fn add(&mut self, depth: usize, branches: [u32; 8]) -> u32 {
        *self.known.entry((depth, branches)).or_insert_with(|| {
            self.list.push(branches);
            self.list.len() as u32 - 1
        })
    }

    pub fn finish(self, order: &[usize]) -> Diagram {
        Diagram { order: order.into(), forks: self.list }
    }
}

impl Diagram {
    /// The centre's new state, given the state at each place.
    #[inline(always)]
    pub fn walk(&self, state_at: impl Fn(usize) -> u32) -> u32 {
        let mut branch = self.forks.len() as u32 - 1;
        for &place in &self.order {
            branch = self.forks[branch as usize][state_at(place) as usize % 8];
        }
        branch
    }

    /// Compiles to gates if there would be few enough, or else to a walk of the diagram.
    pub fn compile(&self, states: u8) -> Logic {
        if states == 2 {
            return Logic::of_plane(|cells| self.walk(|place| u32::from(cells >> place & 1)) == 1);
        }
        if self.forks.len() <= MOST_GATES {
            let builder = Builder::default();
            let mut circuit =
                Circuit { diagram: self, states, builder: &builder, cache: Default::default() };
            let netlist = builder.finish(&circuit.fork(self.forks.len() as u32 - 1, 0));
            if netlist.gates.len() <= MOST_GATES {
                return Logic::Gates(netlist);
            }
        }
        Logic::Walk(self.clone().into())
    }
}

/// Turns each fork into multiplexers, which select a branch's result by the bits of the fork's cell.
struct Circuit<'a> {
    diagram: &'a Diagram,
    states: u8,
    builder: &'a Builder,
    cache: FxHashMap<u32, [Wire<'a>; 3]>,
}

impl<'a> Circuit<'a> {
    fn fork(&mut self, fork: u32, depth: usize) -> [Wire<'a>; 3] {
        let zero = self.builder.zero();
        let Some(&place) = self.diagram.order.get(depth) else {
            return [0, 1, 2].map(|bit| if fork >> bit & 1 == 1 { !zero } else { zero });
        };
        if let Some(&known) = self.cache.get(&fork) {
            return known;
        }
        let branches = &self.diagram.forks[fork as usize][..self.states.into()];
        let mut outcomes: Vec<[Wire<'a>; 3]> =
            branches.iter().map(|&branch| self.fork(branch, depth + 1)).collect();
        for bit in self.builder.cells()[place] {
            let chosen = |pair: &[[Wire<'a>; 3]]| {
                [0, 1, 2].map(|plane| bit.pick(pair[0][plane], pair[pair.len() - 1][plane]))
            };
            outcomes = outcomes.chunks(2).map(chosen).collect();
        }
        self.cache.insert(fork, outcomes[0]);
        outcomes[0]
    }
}
