//! `lifeplus compare`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Answer;
use super::console::{self, Progress};
use super::options::{self, AdapterOption, SOURCE_HELP, WorldOptions};
use crate::engine::{EngineKind, Engines, Simulation};
use crate::export::write_png;
use crate::format::Destination;
use crate::model::Population;
use crate::render::mismatch_picture;
use crate::study::compare::{Comparison, Mismatch, compare};
use crate::{Error, Result, words};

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
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u64).range(1..))]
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
    let kinds: Vec<EngineKind> = text.split(',').map(str::parse).collect::<Result<_>>()?;
    kinds.try_into().map_err(|_| Error::input("name two engines, as in gpu,reference"))
}

#[derive(Serialize)]
struct Report {
    equal: bool,
    generation: u64,
    engines: [&'static str; 2],
    adapter: Option<String>,
    seconds: [f64; 2],
    speedup: Option<f64>,
    populations: [Population; 2],
    mismatch: Option<MismatchReport>,
}

#[derive(Serialize)]
struct MismatchReport {
    x: i64,
    y: i64,
    states: [&'static str; 2],
    last_equal: Option<u64>,
    /// How many differ in that generation.
    cells: u128,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let picture = self.output.as_deref().map(picture_destination).transpose()?;
        let open = |kind: EngineKind| match kind {
            EngineKind::Auto => Engines::tiles(&self.adapter.search()),
            named => self.adapter.engines(named),
        };
        let engines = [open(self.engines[0])?, open(self.engines[1])?];
        let request = self.world.request(self.source.clone());
        let setup = options::open(&request, &engines)?;
        let (first, generations) =
            (setup.board.generation, self.generations.unwrap_or(setup.run_length));
        setup.late_moves(generations).iter().for_each(console::notice);
        if self.generations.is_none() && generations == 0 {
            console::notice("with no -g N, only the starting board is compared");
        }

        // The source is wanted again only after a mismatch, so it is not kept if it can be reread.
        let mut kept = Some(setup);
        let start = || {
            let setup = kept.take().map_or_else(|| request.open(&|_, _, _| Ok(())), Ok)?;
            let start = |side: usize| Simulation::start(&engines[side], &setup.board, &setup.moves);
            let pair = [start(0)?, start(1)?];
            kept = (!request.can_be_reopened()).then_some(setup);
            Ok(pair)
        };
        let mut progress = Progress::new("generations");
        let (comparison, mut second) = compare(start, generations, self.every, |reached| {
            progress.show(reached - first, generations)
        })?;
        drop(progress);

        if let Some((file, mismatch)) = picture.zip(comparison.mismatch) {
            let picture = mismatch_picture(&mut second, &comparison.differences, mismatch.cell)?;
            file.stage(|out| write_png(&picture, out))?.commit()?;
        }
        self.print(&comparison, &engines)?;
        Ok(answer(&comparison))
    }

    fn print(&self, comparison: &Comparison, engines: &[Engines; 2]) -> Result<()> {
        let names = engines.each_ref().map(|engines| engines.kind().name());
        if self.json {
            let adapter =
                engines.iter().find_map(|engines| Some(engines.gpu()?.summary().to_string()));
            return console::print_json(&report(comparison, names, adapter));
        }
        console::print(verdict(comparison, names))?;
        let Some(speedup) = speedup(comparison) else { return Ok(()) };
        for (engines, time) in engines.iter().zip(comparison.times) {
            console::print(format_args!("{:8.3} s  {engines}", time.as_secs_f64()))?;
        }
        let (faster, slower) =
            if speedup >= 1.0 { (names[0], names[1]) } else { (names[1], names[0]) };
        console::print(format_args!(
            "{faster} was {:.1} times as fast as {slower}",
            speedup.max(speedup.recip())
        ))
    }
}

fn picture_destination(path: &Path) -> Result<Destination> {
    if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(Error::input(format!(
            "the picture of a mismatch is a PNG; end {} with .png",
            path.display()
        )));
    }
    Destination::new(path)
}

/// How many times as fast as the second engine the first was, if they stepped at all.
fn speedup(comparison: &Comparison) -> Option<f64> {
    let [first, second] = comparison.times;
    (!first.is_zero() && !second.is_zero()).then(|| second.div_duration_f64(first))
}

fn answer(comparison: &Comparison) -> Answer {
    if comparison.is_equal() { Answer::Yes } else { Answer::No }
}

fn report(comparison: &Comparison, engines: [&'static str; 2], adapter: Option<String>) -> Report {
    Report {
        equal: comparison.is_equal(),
        generation: comparison.generation,
        engines,
        adapter,
        seconds: comparison.times.map(|time| time.as_secs_f64()),
        speedup: speedup(comparison),
        populations: comparison.censuses.map(|census| census.population),
        mismatch: comparison.mismatch.map(|Mismatch { cell, states, last_equal, .. }| {
            MismatchReport {
                x: cell.x,
                y: cell.y,
                states: states.map(|state| state.name()),
                cells: comparison.differences.census().population.any,
                last_equal,
            }
        }),
    }
}

fn verdict(comparison: &Comparison, [one, other]: [&str; 2]) -> String {
    let (generation, [ours, theirs]) = (words::grouped(comparison.generation), comparison.censuses);
    match comparison.mismatch {
        None if ours == theirs => {
            format!(
                "equal: {one} and {other} agree on every cell at generation {generation}\npopulation {}",
                ours.population
            )
        }
        None => format!(
            "different: at generation {generation} the cells agree, but {one} counts {ours:?} and {other} counts {theirs:?}"
        ),
        Some(Mismatch { cell, states: [first, second], last_equal, .. }) => {
            let caveat = last_equal.filter(|&agreed| agreed + 1 < comparison.generation).map(|agreed| {
                format!("\nthey agree at generation {agreed}, and do not differ when stepped singly from there")
            });
            let caveat = caveat.unwrap_or_default();
            format!(
                "different: at generation {generation}, cell {cell} is {first} on {one} but {second} on {other}{caveat}"
            )
        }
    }
}

#[cfg(test)]
mod tests;
