//! `lifeplus census`.

use std::path::PathBuf;

use super::options::{self, EngineOptions, SOURCE_HELP, WorldFlags};
use super::progress::with_generation_bar;
use super::{Answer, console};
use crate::fault::Result;
use crate::ops::MOST_STUDIED;
use crate::parse;
use crate::study::census::USUAL_LIMIT;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplus census acorn\n  lifeplus census coloursoup/C1/k_test/7"
)]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// The most generations to wait for the board to settle, up to 100 million
    #[arg(short, long, value_name = "LIMIT", default_value_t = USUAL_LIMIT)]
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
        let inventory = with_generation_bar(self.engine.control(), |control| {
            crate::census(&source, self.generations, control)
        })?;
        console::report(&inventory, self.json).map(|()| Answer::Yes)
    }
}
