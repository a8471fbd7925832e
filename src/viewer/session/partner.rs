//! A second engine that keeps pace with the first, and is checked against it.

use std::time::Duration;

use crate::engine::{EngineKind, Lattice, Run};
use crate::fault::Result;
use crate::host::{Instant, breathe};
use crate::model::Pattern;
use crate::study::compare::differences;

/// How a comparison stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    pub engines: [EngineKind; 2],
    /// Generations for each second that the engine has spent stepping.
    pub rates: [f64; 2],
    /// The last generation at which every cell was seen to be equal.
    pub verified: Option<u64>,
    /// How many cells differ now.
    pub differing: u128,
}

pub struct Partner<L: Lattice> {
    pub run: Run<L>,
    pub differences: Pattern,
    verified: Option<u64>,
    /// The generations that each has made, and the time that they took.
    work: [(u64, Duration); 2],
}

impl<L: Lattice> Partner<L> {
    pub fn new(run: Run<L>) -> Self {
        Self { run, differences: Pattern::default(), verified: None, work: Default::default() }
    }

    /// Does a moment's work on whichever is behind, so that each is timed alone.
    pub async fn advance(&mut self, leader: &mut Run<L>, goal: u64) -> Result<()> {
        let (side, goal, run) = match self.run.generation() < leader.generation() {
            true => (1, leader.generation(), &mut self.run),
            false => (0, goal, leader),
        };
        // A page's other work is no part of either's time.
        breathe().await;
        let began = Instant::now();
        let first = run.generation();
        run.advance(goal).await?;
        if run.generation() > first {
            // A GPU may have only queued the work, and counting waits for it.
            run.census().await?;
        }
        let (generations, time) = &mut self.work[side];
        *generations += run.generation() - first;
        *time += began.elapsed();
        Ok(())
    }

    /// Compares every cell. The two must be at the same generation.
    pub async fn verify(&mut self, leader: &mut Run<L>) -> Result<Verdict> {
        (self.differences, _) = differences(leader, &mut self.run).await?;
        if self.differences.is_empty() {
            self.verified = Some(leader.generation());
        }
        let rates =
            self.work.map(|(generations, time)| generations as f64 / time.as_secs_f64().max(1e-9));
        // Old work fades, so that the time of compiling a kernel does not count for ever.
        self.work = self.work.map(|(generations, time)| match generations > 32 {
            true => (generations / 2, time.mul_f64((generations / 2) as f64 / generations as f64)),
            false => (generations, time),
        });
        Ok(Verdict {
            engines: [leader, &self.run].map(|run| run.backend().kind()),
            rates,
            verified: self.verified,
            differing: self.differences.census().population.any,
        })
    }
}
