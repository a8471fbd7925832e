//! `lifeplus search`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use super::Answer;
use super::console::{self, Progress};
use super::interrupt::Interrupt;
use super::options::{self, EngineOptions, LawOptions};
use super::suggestions::Suggesting;
use crate::batch::Hauling;
use crate::device::Wait;
use crate::fault::Result;
use crate::format::Role;
use crate::format::hashsoup::{Soups, Symmetry};
use crate::study::search::{Find, Haul, Origin, Search, fresh_seed};
use crate::words;

/// How many finds of each kind are listed.
const LISTED: usize = 8;

/// Run random soups by the thousand, and count the objects that they leave
#[derive(clap::Args)]
#[command(
    after_help = "Each find is listed with a soup that makes it, which any command takes as its SOURCE.

Examples:
  lifeplus search -o finds.png
  lifeplus search --seed k_mine --soups 1e7 --symmetry D8_1 -o haul.json
  lifeplus search --merge first.json second.json -o both.json"
)]
pub struct Arguments {
    /// Which soups, as on Catagolue [default: the haul's, or else a new one]
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// The number of the first soup
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = words::count::<u64>(0..=Soups::MOST - 1))]
    first: u64,
    /// How many soups; under superposition each plane is one
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = words::count::<u64>(1..=Soups::MOST))]
    soups: u64,
    /// C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4
    #[arg(long, value_name = "NAME", default_value_t = Symmetry::NONE)]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<Symmetry>::names(Symmetry::ALL.map(|symmetry| symmetry.name)))]
    symmetry: Symmetry,
    /// Instead, add up the hauls of searches that have no soup in common
    #[arg(long, value_name = "HAUL", num_args = 1..)]
    #[arg(conflicts_with_all = ["seed", "first", "soups", "symmetry", "LawOptions", "engine", "adapter"])]
    merge: Vec<PathBuf>,
    /// Keep the haul in this file, and go on from it if it is there; or draw the finds, if it ends in .png; repeatable
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Print the haul as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "World")]
    world: LawOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        console::check_json(
            self.json,
            self.outputs.iter().map(|path| (Role::Output, path.clone())),
        )?;
        let mut hauling = Hauling::to(&self.outputs)?;
        if !self.merge.is_empty() {
            return self.report(&hauling.merge(&self.merge)?, "", &hauling).map(|()| Answer::Yes);
        }

        let world = options::open_flat(&self.world.request("empty".into()))?.board.world;
        let seed =
            self.seed.clone().or(hauling.earlier.as_ref().map(|haul| haul.origin.seed.clone()));
        let soups = Soups { seed: seed.unwrap_or_else(fresh_seed), symmetry: self.symmetry, world };
        hauling.check(&Origin::of(&soups))?;
        if let Some(earlier) = &hauling.earlier {
            console::notice(format_args!("going on from {}", earlier.caption()));
        }
        let numbers = self.first..self.first + self.soups;
        let mut search =
            Search::new(soups, numbers, hauling.earlier.take(), self.engine.backend()?)?;

        let interrupt = Interrupt::catch();
        let (began, wanted) = (Instant::now(), search.remaining());
        let mut bar = Progress::new("soups");
        let observe = move |search: &Search| {
            bar.show(wanted - search.remaining(), wanted);
            interrupt.flow()
        };
        hauling.run(&mut search, observe).wait()?;
        let (seconds, left) = (began.elapsed().as_secs_f64(), search.remaining());
        let pace = format!(
            "\nRan {} in {seconds:.1} s on {}: {} a second.\n",
            words::counted(wanted - left, "soup"),
            search.engine(),
            words::rate((wanted - left) as f64 / seconds.max(1e-6))
        );
        self.report(search.haul().wait()?, &pace, &hauling)?;
        if left == 0 {
            return Ok(Answer::Yes);
        }
        console::notice(format_args!("stopped with {} to go", words::counted(left, "soup")));
        Ok(Answer::Interrupted)
    }

    fn report(&self, haul: &Haul, pace: &str, hauling: &Hauling) -> Result<()> {
        match (self.json, hauling.takes_standard_output()) {
            (true, _) => console::print_json(haul),
            (_, true) => Ok(()),
            _ => {
                console::print_with(|out| in_words(haul, out).and_then(|()| write!(out, "{pace}")))
            }
        }
    }
}

fn in_words(haul: &Haul, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}:\n{}.", haul.caption(), haul.totals())?;
    for kind in haul.finds(LISTED) {
        writeln!(out, "\n{}", kind.heading)?;
        let line = |Find { title, code, number, source, .. }: Find| {
            let count = code.as_ref().map_or(String::new(), |_| words::grouped(number));
            [count, title, source, code.unwrap_or_default()].map(|text| words::printable(&text))
        };
        console::write_table(kind.finds.into_iter().map(line).collect(), out)?;
    }
    Ok(())
}
