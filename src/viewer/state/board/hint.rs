//! The effect of a move on each cell, recomputed whenever the board is paused at a new generation or edited.

use super::Inquiry;
use crate::fault::Fault;
use crate::model::{Board, Colour, Point};
use crate::source::Setup;
use crate::study::steer::{Future, Futures};
use crate::viewer::state::jobs::{OnCancel, Progress};
use crate::viewer::state::playing::Playing;
use crate::viewer::state::workspace::Workspace;
use crate::words;

const MOST_POPULATION: u128 = 1 << 14;

pub struct Hint {
    pub is_on: bool,
    /// How many generations the hint looks ahead.
    pub generations: u64,
    /// Asked of a generation, a revision and a look-ahead.
    pub futures: Inquiry<[u64; 3], Futures>,
}

impl Default for Hint {
    fn default() -> Self {
        Self { is_on: false, generations: 20, futures: Inquiry::default() }
    }
}

impl Hint {
    /// The move that a cell is shaded for, and the population that it leads to. A live cell is removed, and an empty
    /// cell gets the pen's colour.
    pub fn outcome(future: &Future, ink: Colour) -> (Colour, u128) {
        let colour = if future.now.is_alive() { Colour::EMPTY } else { ink };
        (colour, future.populations[usize::from(colour.state())])
    }

    pub fn describe(&self, cell: Point, ink: Colour) -> Option<String> {
        let futures = self.futures.found()?;
        let future = futures.cells.iter().find(|future| future.cell == cell)?;
        let (colour, population) = Self::outcome(future, ink);
        let made = if colour.is_alive() {
            format!("adding {colour} here")
        } else {
            "removing this cell".into()
        };
        let left = words::counted(population, "cell");
        Some(format!("{made} leaves {left}, instead of {}", words::grouped(futures.passing)))
    }

    pub(super) fn request(&mut self, playing: &mut Playing<Board>, workspace: &mut Workspace) {
        let status = &playing.readout.status;
        let is_wanted = self.is_on && !status.running && status.heading_for.is_none();
        let wanted = is_wanted.then_some([status.generation, status.revision, self.generations]);
        let is_too_large = status.census.population.any > MOST_POPULATION;
        self.futures.ask(wanted, |[.., generations]| {
            if is_too_large {
                let limit = words::grouped(MOST_POPULATION);
                return Err(Fault::limit(format!(
                    "hints need a board of at most {limit} live cells"
                )));
            }
            let work = async move |setup: Setup, _, progress: &Progress| {
                let report = |done, total| progress.report(done, total);
                Futures::of(&setup.board, &setup.moves, generations, report).await
            };
            Ok(playing.fork(workspace, "Trying every move", OnCancel::Drop, work))
        });
        if let Some(fault) = self.futures.fault() {
            self.is_on = false;
            workspace.say(Err(fault.clone()));
            self.futures = Inquiry::default();
        }
    }
}
