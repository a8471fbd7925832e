//! `lifeplus compare`.

use std::path::PathBuf;

use super::options::{self, AdapterOption, SOURCE_HELP};
use super::progress::{Bar, following, to_the_end};
use super::{Answer, console};
use crate::api::options::WorldOptions;
use crate::fault::{Fault, Result};
use crate::{Compare, EngineKind, words};

/// Run a board on two engines and check that every cell agrees; exits 1 if one does not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplus compare soup --size 4096x4096 --edges wrap -g 1000")]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// How many generations to advance [default: a scenario's run length, else 0]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true, value_parser = words::generation)]
    generations: Option<u64>,
    /// The two engines: any of `gpu`, `cpu`, `hashlife` and `reference`
    #[arg(long, value_name = "A,B", default_value = "gpu,cpu", value_parser = two_engines)]
    engines: [EngineKind; 2],
    /// Compare after every so many generations, and at the end
    #[arg(long, value_name = "N", default_value_t = Compare::USUAL_INTERVAL, value_parser = words::count::<u64>(1..=u64::MAX))]
    every: u64,
    /// On a mismatch, save a picture of where the engines differ
    #[arg(short, long, value_name = "FILE.png")]
    output: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    adapter: AdapterOption,
}

fn two_engines(text: &str) -> Result<[EngineKind; 2]> {
    let kinds: Vec<EngineKind> = text.split(',').map(str::parse).collect::<Result<_, _>>()?;
    kinds.try_into().map_err(|_| Fault::input("name two engines, as in gpu,reference"))
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        console::check_outputs(self.json, self.output.as_slice())?;
        let compare = Compare::new(self.engines[0], self.engines[1]).every(self.every);
        let compare = self.generations.into_iter().fold(compare, Compare::generations);
        let compare = self.output.into_iter().fold(compare, Compare::picture);
        let source = options::source(self.source, &self.world);
        let comparison =
            following(self.adapter.control(), Bar::new("generations"), to_the_end, |control| {
                compare.run(&source, control)
            })?;
        console::report(&comparison, self.json)?;
        Ok(if comparison.is_equal() { Answer::Yes } else { Answer::No })
    }
}
