//! Logic gates and counters as clauses, in a SAT solver that reports progress and can be stopped.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

use crate::host;
use crate::model::logic::Gate;

/// The prime implicants of each 3-input truth table and its inverse: a mask of the table's rows, and their output.
/// With a clause for each implicant, the solver infers all that can be inferred at that gate.
static IMPLICANTS: LazyLock<[Vec<(u8, bool)>; 256]> = LazyLock::new(|| {
    let fix = |cubes: Vec<u8>, input: u8| {
        cubes.into_iter().flat_map(|rows| [rows, rows & input, rows & !input]).collect()
    };
    let cubes = Gate::INPUTS.into_iter().fold(vec![u8::MAX], fix);
    std::array::from_fn(|table| {
        let decides = |rows: &u8| [0, *rows].contains(&(rows & table as u8));
        let deciding = || cubes.iter().copied().filter(decides);
        let is_widest = |&rows: &u8| deciding().all(|other| other == rows || rows & !other != 0);
        deciding().filter(is_widest).map(|rows| (rows, rows & table as u8 != 0)).collect()
    })
});

/// The stop flag and the progress that all the solvers of one search share with its caller.
#[derive(Default)]
pub struct Monitor {
    pub stop: AtomicBool,
    pub conflicts: AtomicU64,
    /// The live cells in the best ancestor so far, while a smaller is being sought.
    pub fewest: AtomicU64,
    /// Whether some plane is known to be a Garden of Eden.
    pub has_garden_of_eden: AtomicBool,
}

impl Callbacks for &Monitor {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.conflicts.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn stop(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || host::should_yield()
    }
}

/// The search was stopped before it had an answer.
#[derive(Clone, Copy, Debug)]
pub struct Stopped;

pub struct Formula<'a> {
    solver: Solver<&'a Monitor>,
    pub always: Lit,
    counts: FxHashMap<(Vec<Lit>, usize), Count>,
}

/// A number in unary: place k is true if it is at least k. The first place is always true.
#[derive(Clone)]
pub struct Count {
    at_least: Vec<Lit>,
}

impl Count {
    /// False beyond the last place, so the count must have been made with a `most` of at least `number`.
    pub fn at_least(&self, number: usize) -> Lit {
        self.at_least.get(number).copied().unwrap_or(!self.at_least[0])
    }
}

impl<'a> Formula<'a> {
    pub fn new(monitor: &'a Monitor) -> Self {
        let mut solver = Solver::new(SolverOpts::default(), monitor);
        let always = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![always]);
        Self { solver, always, counts: FxHashMap::default() }
    }

    pub fn unknown(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// Adds a clause: at least one of its literals must hold.
    pub fn require(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause_reuse(&mut clause.into_iter().collect());
    }

    pub fn any(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        let inputs: Vec<Lit> = inputs.into_iter().filter(|&input| input != !self.always).collect();
        match inputs[..] {
            [] => !self.always,
            [only] => only,
            _ if inputs.contains(&self.always) => self.always,
            _ => {
                let output = self.unknown();
                inputs.iter().for_each(|&input| self.require([!input, output]));
                self.require(inputs.into_iter().chain([!output]));
                output
            }
        }
    }

    pub fn all(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        !self.any(inputs.into_iter().map(|input| !input))
    }

    /// A gate of a compiled rule.
    pub fn gate(&mut self, table: u8, inputs: [Lit; 3]) -> Lit {
        let premises = |&(rows, _): &(u8, bool)| {
            (0..3).filter_map(move |index| match rows & Gate::INPUTS[index] {
                0 => Some(!inputs[index]),
                with => (with == rows).then_some(inputs[index]),
            })
        };
        let cases = &IMPLICANTS[usize::from(table)];
        let is_certain = |case: &&(u8, bool)| premises(case).all(|lit| lit == self.always);
        if let Some(&(_, output)) = cases.iter().find(is_certain) {
            return if output { self.always } else { !self.always };
        }
        let output = self.unknown();
        for case in cases {
            let conclusion = if case.1 { output } else { !output };
            self.require(premises(case).map(|lit| !lit).chain([conclusion]));
        }
        output
    }

    /// How many of `inputs` hold, up to `most`: the totalizer of Bailleux and Boufkhad. Each half is
    /// counted apart, and only once however many cells have it among their neighbours.
    pub fn count(&mut self, inputs: &[Lit], most: usize) -> Count {
        let mut key: Vec<Lit> = inputs.iter().copied().filter(|&lit| lit != !self.always).collect();
        if key.len() <= 1 || self.check().is_err() {
            return Count { at_least: [vec![self.always], key].concat() };
        }
        key.sort_unstable();
        let key = (key, most);
        if let Some(known) = self.counts.get(&key) {
            return known.clone();
        }
        let (first, second) = inputs.split_at(inputs.len() / 2);
        let halves = [self.count(first, most), self.count(second, most)];
        let sum = self.sum(halves, most);
        self.counts.insert(key, sum.clone());
        sum
    }

    fn sum(&mut self, [a, b]: [Count; 2], most: usize) -> Count {
        let [a_most, b_most] = [&a, &b].map(|count| count.at_least.len() - 1);
        if a_most == 0 || b_most == 0 {
            return if a_most == 0 { b } else { a };
        }
        let most = most.min(a_most + b_most);
        let always = self.always;
        let places = (0..most).map(|_| self.unknown());
        let sum = Count { at_least: [always].into_iter().chain(places).collect() };
        for i in 0..=a_most {
            for j in 0..=b_most.min(most - i) {
                self.require([!a.at_least(i), !b.at_least(j), sum.at_least(i + j)]);
                self.require([a.at_least(i + 1), b.at_least(j + 1), !sum.at_least(i + j + 1)]);
            }
            if self.check().is_err() {
                break;
            }
        }
        sum
    }

    /// Fails once the search has been stopped. The formula may then be incomplete, and is never solved.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.solver.cb().stop.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) }
    }

    /// Whether everything that is required can hold. The solver keeps what it has learnt, so after
    /// yielding it goes on much as after one of its own restarts.
    pub async fn solve(&mut self) -> Result<bool, Stopped> {
        loop {
            host::yield_now().await;
            self.check()?;
            let answer = self.solver.solve_limited(&[]);
            if answer != lbool::UNDEF {
                return Ok(answer == lbool::TRUE);
            }
        }
    }

    /// Whether `lit` is true in the latest solution.
    pub fn holds(&self, lit: Lit) -> bool {
        self.solver.value_lit(lit) == lbool::TRUE
    }
}
