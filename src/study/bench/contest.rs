//! Times several ways of stepping in one run.
//!
//! Contestants take turns, round after round, so that a change in the machine's load falls on all
//! of them. The best round of each counts.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::Result;
use crate::engine::{Engines, Simulation};
use crate::model::Board;

/// Two of the deepest passes: by then kernels are compiled, and all memory has been touched.
const WARM_UP: u64 = 32;

/// A round is made longer until it takes this long.
const SHORTEST_ROUND: Duration = Duration::from_millis(300);

/// A soup has hardly begun to settle by then, so no tile sleeps through a round.
const LONGEST_ROUND: u64 = 1024;

/// One line of a report.
#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    pub name: String,
    pub value: f64,
    /// The value over that of the figure named in `relative_to`.
    pub ratio: f64,
    pub relative_to: String,
}

pub struct Contestant<'a> {
    name: String,
    relative_to: String,
    cells: f64,
    /// Steps so many generations, and says how long the stepping took.
    run: Box<dyn FnMut(u64) -> Result<Duration> + 'a>,
    generations: u64,
    /// Generations a second.
    best: f64,
}

impl<'a> Contestant<'a> {
    /// For a board of so many cells.
    pub fn new(name: &str, cells: f64, mut step: impl FnMut(u64) -> Result<()> + 'a) -> Self {
        Self::timing(name, cells, 1, move |generations| timed(|| step(generations)))
    }

    /// Each round starts from `board` again.
    pub fn engine(name: &str, engines: Engines, board: &'a Board) -> Self {
        Self::timing(name, board.world.space.size().area() as f64, WARM_UP, move |generations| {
            let mut simulation = Simulation::start(&engines, board, &[])?;
            // A GPU may only have queued its work, and counting waits for it.
            let mut step = |generations: u64| {
                simulation.step(generations).and_then(|()| simulation.census().map(drop))
            };
            step(WARM_UP)?;
            timed(|| step(generations))
        })
    }

    fn timing(
        name: &str,
        cells: f64,
        generations: u64,
        run: impl FnMut(u64) -> Result<Duration> + 'a,
    ) -> Self {
        Self {
            name: name.into(),
            relative_to: name.into(),
            cells,
            run: Box::new(run),
            generations,
            best: 0.0,
        }
    }

    pub fn relative_to(self, name: &str) -> Self {
        Self { relative_to: name.into(), ..self }
    }

    /// For rounds of just so many generations, which must be more than a round grows to.
    pub fn lasting(self, generations: u64) -> Self {
        Self { generations, ..self }
    }

    fn round(&mut self) -> Result<()> {
        loop {
            let took = (self.run)(self.generations)?;
            if took >= SHORTEST_ROUND || self.generations >= LONGEST_ROUND {
                self.best = self.best.max(self.generations as f64 / took.as_secs_f64());
                return Ok(());
            }
            let factor = SHORTEST_ROUND.div_duration_f64(took).ceil() as u64;
            self.generations = (self.generations * factor.min(LONGEST_ROUND))
                .next_power_of_two()
                .min(LONGEST_ROUND);
        }
    }
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let began = Instant::now();
    work().map(|()| began.elapsed())
}

/// Gives colour cells a second. `progress` hears how many turns have been taken, of how many.
pub fn hold(
    mut contestants: Vec<Contestant<'_>>,
    rounds: u64,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<Vec<Figure>> {
    let count = contestants.len() as u64;
    for turn in 0..rounds * count {
        progress(turn, rounds * count);
        contestants[(turn % count) as usize].round()?;
    }
    let speed = |contestant: &Contestant<'_>| contestant.best * contestant.cells;
    let figure = |contestant: &Contestant<'_>| {
        let other = contestants
            .iter()
            .find(|other| other.name == contestant.relative_to)
            .unwrap_or(contestant);
        Figure {
            name: contestant.name.clone(),
            value: speed(contestant),
            ratio: speed(contestant) / speed(other),
            relative_to: other.name.clone(),
        }
    };
    Ok(contestants.iter().map(figure).collect())
}
