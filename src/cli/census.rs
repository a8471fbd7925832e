//! `lifeplus census`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Answer;
use super::console::{self, Progress};
use super::options::{self, EngineOptions, SOURCE_HELP, WorldOptions};
use crate::device::Wait;
use crate::fault::Result;
use crate::study::census::{Inventory, Report, USUAL_LIMIT};
use crate::words;

/// The kinds of figure that are listed in words.
const MOST_FIGURES: usize = 12;

/// Run a board until it settles, and name the objects that it leaves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplus census acorn\n  lifeplus census coloursoup/C1/k_test/7"
)]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// How many generations it has to settle in, up to 100 million
    #[arg(short, long, value_name = "LIMIT", default_value_t = USUAL_LIMIT, allow_negative_numbers = true)]
    #[arg(value_parser = words::count::<u64>(0..=100_000_000))]
    generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let backend = self.engine.backend()?;
        let request = self.world.request(self.source.clone());
        let setup = options::load(&request, std::slice::from_ref(&backend))?.into_flat()?;
        setup.late_moves(self.generations).iter().for_each(console::notice);
        let mut bar = Progress::new("generations");
        let progress = async move |done: u64| {
            bar.show(done, self.generations);
            Ok(())
        };
        let inventory = Inventory::of(&setup, self.generations, &backend, progress).wait()?;
        match self.json {
            true => console::print_json(&Report::of(&inventory)),
            false => console::print_with(|out| in_words(&inventory, out)),
        }?;
        Ok(Answer::Yes)
    }
}

fn in_words(inventory: &Inventory, out: &mut dyn Write) -> io::Result<()> {
    for (nth, (planes, part)) in inventory.distinct_parts().into_iter().enumerate() {
        let gap = if nth == 0 { "" } else { "\n" };
        writeln!(out, "{gap}{}", inventory.story(planes, part))?;
        let rows = part.rows();
        let about = rows
            .iter()
            .map(|row| row.objects.first().map(|object| object.describe()).unwrap_or_default());
        let lines = rows.iter().zip(about).map(|(row, about)| {
            [words::grouped(row.count), row.title.clone(), about, row.code.clone()]
        });
        console::write_table(lines.collect(), out)?;
    }
    let kinds = inventory.kinds_of_figure();
    if !kinds.is_empty() {
        let count: usize = kinds.iter().map(|(_, figures)| figures.len()).sum();
        writeln!(out, "\nThe planes overlap in {}.", words::counted(count as u64, "figure"))?;
        let lines = kinds.iter().take(MOST_FIGURES).map(|(members, figures)| {
            [
                words::grouped(figures.len() as u64),
                format!("period {}", figures[0].period()),
                members.clone(),
            ]
        });
        console::write_table(lines.collect(), out)?;
    }
    if kinds.len() > MOST_FIGURES {
        writeln!(
            out,
            "  and {} more; --json lists them all",
            words::counted((kinds.len() - MOST_FIGURES) as u64, "kind")
        )?;
    }
    Ok(())
}
