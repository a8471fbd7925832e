//! `lifeplus search`.

use std::path::PathBuf;

use super::flags::Flags;
use super::options::EngineOptions;
use super::progress::{Bar, with_bar};
use super::suggestions::suggesting;
use super::{Answer, console, interrupt};
use crate::fault::Result;
use crate::format::Input;
use crate::format::hashsoup::{Soups, Symmetry};
use crate::options::WORLD_OPTIONS;
use crate::source::Request;
use crate::{Haul, Search, parse, words};

#[derive(clap::Args)]
#[command(
    after_help = "Each find is listed with a soup that makes it, which any command takes as its SOURCE.

Examples:
  lifeplus search -o finds.png
  lifeplus search --seed k_mine --soups 1e7 --symmetry D8_1 -o haul.json
  lifeplus search --merge first.json second.json -o both.json"
)]
pub struct Arguments {
    /// The seed of the soups, as on Catagolue [default: the seed in the -o file, or else a new one]
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// The number of the first soup
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = parse::count::<u64>(0..=Soups::MOST - 1))]
    first: u64,
    /// How many soups; under the default colour law, each of a board's three colour planes counts as one
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = parse::count::<u64>(1..=Soups::MOST))]
    soups: u64,
    /// Catagolue's name for the soups' symmetry: C1 (none), C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1,
    /// D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4
    #[arg(long, value_name = "NAME", default_value_t = Symmetry::NONE)]
    #[arg(hide_possible_values = true, value_parser = suggesting::<Symmetry>(Symmetry::ALL.map(|symmetry| symmetry.name)))]
    symmetry: Symmetry,
    /// Instead, add up the saved results (hauls) of searches that have no soup in common
    #[arg(long, value_name = "HAUL", num_args = 1..)]
    #[arg(conflicts_with_all = ["seed", "first", "soups", "symmetry", "rule", "colours", "size", "edges", "engine", "adapter"])]
    merge: Vec<PathBuf>,
    /// Save the results in this file, and resume from it if it exists; a .png gets a picture of the finds; repeatable
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: Flags<Request, WORLD_OPTIONS>,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        console::check_outputs(self.json, &self.outputs)?;
        let haul = match &self.merge[..] {
            [] => self.search()?,
            paths => {
                let sum = Haul::sum(paths.iter().map(|path| Input::open(path, true)))?;
                sum.save_all(&self.outputs).map(|()| sum)?
            }
        };
        if self.json || !console::takes_standard_output(&self.outputs) {
            console::report(&haul, self.json)?;
        }
        if !haul.is_stopped() {
            return Ok(Answer::Yes);
        }
        console::notice(format_args!("stopped with {} to go", words::counted(haul.left(), "soup")));
        Ok(Answer::Interrupted)
    }

    fn search(&self) -> Result<Haul> {
        let control = self.engine.control();
        let world = super::options::source("empty".into(), &self.world).board(&control)?.world();
        let search = Search::new(self.first..self.first + self.soups)
            .world(world)
            .symmetry(self.symmetry.name)?;
        let search = self.seed.iter().fold(search, Search::seed);
        let search = self.outputs.iter().fold(search, Search::file);
        Ok(with_bar(control, Bar::new("soups"), interrupt::flow, |control| search.run(control))?)
    }
}
