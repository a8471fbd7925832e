//! Times several *subjects*, each a way of stepping a board.
//!
//! The subjects take turns, round after round, so that a change in the machine's load falls on all
//! of them. The best round of each counts.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::device::Wait;
use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::model::Board;
use crate::study::timing::{LONGEST_ROUND, round, warm_up};

/// A round is made longer until it takes this long.
const SHORTEST_ROUND: Duration = Duration::from_millis(300);

/// One line of a report.
#[derive(Clone, Debug, Serialize)]
pub struct Measurement {
    pub name: String,
    pub value: f64,
    /// `value` divided by the value of the measurement named in `relative_to`, which may be this one.
    pub ratio: f64,
    pub relative_to: String,
}

pub struct Subject<'a> {
    name: String,
    relative_to: String,
    cells: f64,
    /// Steps the given number of generations, and returns how long that took.
    run: Box<dyn FnMut(u64) -> Result<Duration> + 'a>,
    generations: u64,
    /// Generations a second.
    best: f64,
}

impl<'a> Subject<'a> {
    /// Times `step`, which advances a board of `cells` cells by the given number of generations.
    pub fn new(name: &str, cells: f64, mut step: impl FnMut(u64) -> Result<()> + 'a) -> Self {
        Self::timing(name, cells, 1, move |generations| {
            let began = Instant::now();
            step(generations).map(|()| began.elapsed())
        })
    }

    /// Each round starts from `board` again.
    pub fn engine(name: &str, backend: Backend, board: &'a Board) -> Self {
        Self::timing(
            name,
            board.world.space.size().area() as f64,
            warm_up(board),
            move |generations| round(&backend, board, generations).wait(),
        )
    }

    fn timing(
        name: &str,
        cells: f64,
        generations: u64,
        run: impl FnMut(u64) -> Result<Duration> + 'a,
    ) -> Self {
        let run = Box::new(run);
        Self { name: name.into(), relative_to: name.into(), cells, run, generations, best: 0.0 }
    }

    pub fn relative_to(self, name: &str) -> Self {
        Self { relative_to: name.into(), ..self }
    }

    /// Fixes the length of a round. `generations` must be at least `LONGEST_ROUND`.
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
            let longer = self.generations * factor.min(LONGEST_ROUND);
            self.generations = longer.next_power_of_two().min(LONGEST_ROUND);
        }
    }
}

/// Measures colour cells a second. `progress` is called with the number of turns taken, and their total.
pub fn measure(
    mut subjects: Vec<Subject<'_>>,
    rounds: u64,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<Vec<Measurement>> {
    let count = subjects.len() as u64;
    for turn in 0..rounds * count {
        progress(turn, rounds * count);
        subjects[(turn % count) as usize].round()?;
    }
    let speed = |subject: &Subject<'_>| subject.best * subject.cells;
    let measurement = |subject: &Subject<'_>| {
        let other = subjects.iter().find(|other| other.name == subject.relative_to);
        let missing = || Fault::bug(format!("`{}` was not timed", subject.relative_to));
        let other = other.ok_or_else(missing)?;
        Ok(Measurement {
            name: subject.name.clone(),
            value: speed(subject),
            ratio: speed(subject) / speed(other),
            relative_to: other.name.clone(),
        })
    };
    subjects.iter().map(measurement).collect()
}

#[test]
fn a_ratio_to_an_untimed_subject_is_an_error() {
    let subject = Subject::new("engine", 1.0, |_| Ok(())).relative_to("baseline");
    let fault = measure(vec![subject], 1, &mut |_, _| ()).unwrap_err();
    assert_eq!(fault.cause, crate::fault::Cause::Bug);
}
