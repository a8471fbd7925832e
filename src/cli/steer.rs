//! `lifeplus steer`.

use std::path::PathBuf;

use parking_lot::Mutex;
use serde::Serialize;

use super::options::{self, SOURCE_HELP, WorldFlags};
use super::progress::Bar;
use super::suggestions::suggesting;
use super::{Answer, console};
use crate::device::Wait;
use crate::fault::Result;
use crate::study::steer::{Futures, Goal};
use crate::{parse, words};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplus steer chessboard --goal most -g 20")]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// How many live cells to aim for: `extinct` (none), `fewest` or `most`
    #[arg(long)]
    #[arg(hide_possible_values = true, value_parser = suggesting::<Goal>(Goal::ALL.map(Goal::name)))]
    goal: Goal,
    /// How many generations later the cells are counted
    #[arg(short, long, value_name = "N", allow_negative_numbers = true, value_parser = parse::generation)]
    generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldFlags,
}

#[derive(Serialize)]
struct Report {
    #[serde(rename = "move")]
    best: Option<String>,
    population: u128,
    passing: u128,
    cells_tried: usize,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let (source, control) = (options::source(self.source, &self.world), options::control());
        let setup = control.open_on_cpu(&source).wait()?;
        setup.late_moves(self.generations).iter().for_each(console::notice);
        let ((board, script), bar) = (setup.after_first_moves()?, Mutex::new(Bar::new("cells")));
        let futures = Futures::of(&board, &script, self.generations, |done, total| {
            bar.lock().show(done, total);
            Ok(())
        })
        .wait()?;
        drop(bar);
        let (best, population) = futures.best(self.goal);
        let best = best.map(|best| best.to_string());
        let report =
            Report { best, population, passing: futures.passing, cells_tried: futures.cells.len() };
        if self.json {
            console::print_json(&report)?;
            return Ok(Answer::Yes);
        }
        let later = words::counted(self.generations, "generation");
        console::print(format_args!(
            "move        {}\npopulation  {} after {later}; {} with no move\ntried       {}",
            report.best.as_deref().unwrap_or("pass"),
            words::grouped(population),
            words::grouped(report.passing),
            words::counted(report.cells_tried as u64, "cell"),
        ))?;
        if self.goal == Goal::Extinct && population > 0 {
            console::notice("no single move kills every cell by then; this one leaves the fewest");
        }
        Ok(Answer::Yes)
    }
}
