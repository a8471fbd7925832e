//! `lifeplus analyse`.

use std::path::PathBuf;

use super::options::{self, EngineOptions, SOURCE_HELP, WorldFlags};
use super::progress::with_generation_bar;
use super::{Answer, console};
use crate::fault::Result;
use crate::ops::MOST_STUDIED;
use crate::parse;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lifeplus analyse pulsars\n  lifeplus analyse gosper-gun")]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// How many generations to look through, up to 100 million
    #[arg(short, long, value_name = "LIMIT", default_value_t = 10_000)]
    #[arg(allow_negative_numbers = true, value_parser = parse::count::<u64>(0..=MOST_STUDIED))]
    generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let source = options::source(self.source, &self.world);
        let analysis = with_generation_bar(self.engine.control(), |control| {
            crate::analyse(&source, self.generations, control)
        })?;
        console::report(&analysis, self.json).map(|()| Answer::Yes)
    }
}
