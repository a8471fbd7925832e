//! `lifeplus predecessor`.

use std::path::PathBuf;
use std::time::Duration;

use super::options::{self, SOURCE_HELP, WorldFlags};
use super::progress::{Bar, with_bar};
use super::{Answer, console, interrupt};
use crate::fault::Result;
use crate::study::predecessor::{DEEPEST, WIDEST_MARGIN};
use crate::{Predecessors, Verdict, parse};

#[derive(clap::Args)]
#[command(after_help = "Exits 1 if there is none, and 3 if time runs out.

Example:
  lifeplus predecessor glider --depth 2 --minimal -o ancestor.rle")]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// How many generations to go back
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse::count::<u64>(1..=DEEPEST))]
    depth: u64,
    /// How many cells a predecessor may reach beyond SOURCE's bounding box, where the board has no edge
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = parse::count::<u64>(0..=WIDEST_MARGIN))]
    margin: u64,
    /// Give up after S seconds
    #[arg(long, value_name = "S", default_value = "60", value_parser = parse::seconds)]
    timeout: Duration,
    /// Find the predecessor with the fewest live cells, or the best so far when time runs out
    #[arg(long)]
    minimal: bool,
    /// List up to N different predecessors
    #[arg(long, value_name = "N", conflicts_with = "minimal", value_parser = parse::count::<usize>(1..=Predecessors::MOST))]
    count: Option<usize>,
    /// Save the predecessor, at generation 0; with --count, others go to FILE-2, FILE-3 and so on; repeatable
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        console::check_outputs(self.json, &self.outputs)?;
        let search =
            Predecessors::default().depth(self.depth).margin(self.margin).timeout(self.timeout);
        let search =
            if self.minimal { search.minimal() } else { search.count(self.count.unwrap_or(1)) };
        let search = self.outputs.iter().fold(search, Predecessors::file);
        let source = options::source(self.source, &self.world);
        let ancestry = with_bar(options::control(), Bar::counter(), interrupt::flow, |control| {
            search.run(&source, control)
        })?;
        if self.json {
            console::print_json(&ancestry)?;
        } else {
            for (board, frame) in ancestry.framed().filter(|_| self.outputs.is_empty()) {
                console::print(frame)?;
                console::print_cells(board.pattern(), frame)?;
            }
            console::summarise(&ancestry, &self.outputs)?;
        }
        Ok(match ancestry.verdict() {
            _ if interrupt::is_requested() => Answer::Interrupted,
            Verdict::Found => Answer::Yes,
            Verdict::GardenOfEden | Verdict::NoneWithinMargin => Answer::No,
            Verdict::Timeout => Answer::OutOfTime,
        })
    }
}
