//! What a move on each cell would do, worked out again whenever the board rests at a new moment.

use super::Viewer;
use super::jobs::Task;
use crate::model::{Colour, Point};
use crate::study::steer::{Future, Futures};
use crate::{Error, words};

const MOST_LIFE: u128 = 1 << 14;

pub struct Hint {
    pub is_on: bool,
    /// How far ahead it looks.
    pub generations: u64,
    /// The generation, revision and reach that were last asked about.
    asked: Option<[u64; 3]>,
    pub futures: Option<Futures>,
}

impl Default for Hint {
    fn default() -> Self {
        Self { is_on: false, generations: 20, asked: None, futures: None }
    }
}

impl Hint {
    /// The move that a cell is shaded for, and the population that it leads to: a token is removed,
    /// and an empty cell gets one of the pen's colour.
    pub fn outcome(future: &Future, ink: Colour) -> (Colour, u128) {
        let colour = if future.now.is_alive() { Colour::EMPTY } else { ink };
        (colour, future.populations[usize::from(colour.state())])
    }

    pub fn describe(&self, cell: Point, ink: Colour) -> Option<String> {
        let futures = self.futures.as_ref()?;
        let future = futures.cells.iter().find(|future| future.cell == cell)?;
        let (colour, population) = Self::outcome(future, ink);
        let made = if colour.is_alive() { format!("adding {colour}") } else { "removing".into() };
        let left = words::counted(population, "cell");
        Some(format!("{made} here leaves {left}, not {}", words::grouped(futures.passing)))
    }
}

impl Viewer {
    pub(super) fn update_hint(&mut self) {
        let (status, hint) = (&self.status, &self.hint);
        let is_wanted = hint.is_on && !status.running && status.heading_for.is_none();
        let wanted = (is_wanted && self.is_showing_latest()).then_some([
            status.generation,
            status.revision,
            hint.generations,
        ]);
        if wanted == hint.asked {
            return;
        }
        self.cancel_jobs(|task| task == Task::Hint);
        (self.hint.asked, self.hint.futures) = (wanted, None);
        let Some([.., generations]) = wanted else { return };
        if self.status.census.population.any > MOST_LIFE {
            self.hint.is_on = false;
            let limit = words::grouped(MOST_LIFE);
            return self.say(Err(Error::Limit(format!("hints are for up to {limit} live cells"))));
        }
        let forked = self.visit(|session| session.fork());
        let try_all = move |control: &super::jobs::Control| {
            let (board, script) = forked.wait()?;
            Futures::of(&board, &script, generations, |done, total| control.report(done, total))
        };
        self.spawn("Trying every move", Task::Hint, try_all, |viewer, futures| {
            viewer.hint.futures = Some(futures)
        });
    }
}
