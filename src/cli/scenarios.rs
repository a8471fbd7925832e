//! `lifeplus scenarios`.

use serde::Serialize;

use super::{Answer, console};
use crate::fault::{Fault, Result};
use crate::source::figures::FIGURES;
use crate::source::scenario::{BuiltIn, GALLERY, Summary, built_in};
use crate::words;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplus scenarios flyover > mine.toml")]
pub struct Arguments {
    /// A scenario's name or number
    #[arg(conflicts_with = "json")]
    scenario: Option<String>,
    /// Print the list as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    scenarios: Vec<Listing>,
    figures: Vec<&'static str>,
}

#[derive(Serialize)]
struct Listing {
    number: usize,
    name: &'static str,
    title: String,
    description: String,
    generations: u64,
    world: String,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        if let Some(wanted) = self.scenario {
            let unknown = || Fault::input(format!("`{wanted}` is not one of `lifeplus scenarios`"));
            console::print(built_in(&wanted).ok_or_else(unknown)?.toml.trim_end())?;
            return Ok(Answer::Yes);
        }
        let scenarios = GALLERY.iter().enumerate().map(listing).collect::<Result<_>>()?;
        let mut figures: Vec<&str> = FIGURES.iter().map(|figure| figure.name).collect();
        figures.sort_unstable();
        let report = Report { scenarios, figures };
        if self.json { console::print_json(&report) } else { print(&report) }?;
        Ok(Answer::Yes)
    }
}

fn listing((number, entry): (usize, &BuiltIn)) -> Result<Listing> {
    let Summary { title, description, run_length, world, .. } = entry.summary()?;
    Ok(Listing { number, name: entry.name, title, description, generations: run_length, world })
}

fn print(report: &Report) -> Result<()> {
    console::print_with(|out| {
        for Listing { number, name, title, generations, world, .. } in &report.scenarios {
            let length = words::counted(*generations, "generation");
            writeln!(out, "{number:2}  {name:16} {title}\n{:20} {length}; {world}", "")?;
        }
        writeln!(out, "\n`lifeplus NAME` plays one, and `lifeplus scenarios NAME` prints its file.")
    })
}
