//! `lifeplus compare`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::Answer;
use super::console::{self, Progress};
use super::options::{self, AdapterOption, SOURCE_HELP, WorldOptions};
use crate::engine::{EngineKind, Engines, Simulation, generation_after};
use crate::export::write_png;
use crate::format::Destination;
use crate::model::{Colour, Population, Spot};
use crate::render::mismatch_picture;
use crate::source::{Opened, VolumeSetup};
use crate::study::compare::{Comparison, Mismatch, compare};
use crate::study::forecast::Forecast;
use crate::study::volume::{self, VolumeComparison};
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
    /// How many times as fast as the second engine the first was, if they stepped at all.
    speedup: Option<f64>,
    populations: [Population; 2],
    mismatch: Option<MismatchReport>,
}

#[derive(Serialize)]
struct MismatchReport {
    x: i64,
    y: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    z: Option<i64>,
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
        let setup = match options::load(&request, &engines)? {
            Opened::Flat(setup) => *setup,
            Opened::Volume(_) if picture.is_some() => {
                return Err(Error::input("a picture of a mismatch is for flat boards"));
            }
            Opened::Volume(setup) => return self.compare_volumes(&setup, &engines),
        };
        let (first, generations) = (setup.board.generation, self.run_length(setup.run_length));
        setup.late_moves(generations).iter().for_each(console::notice);

        // The source is wanted again only after a mismatch, so it is not kept if it can be reread.
        let mut kept = Some(setup);
        let start = || {
            let setup = kept.take().map_or_else(|| request.open(&|_, _, _| Ok(())), Ok)?;
            let start = |side: usize| Simulation::start(&engines[side], &setup.board, &setup.moves);
            let pair = [start(0)?, start(1)?];
            kept = (!request.can_be_reopened()).then_some(setup);
            Ok(pair)
        };
        let (comparison, mut second) =
            compare(start, generations, self.every, watch(first, generations))?;

        if let Some((file, mismatch)) = picture.zip(comparison.mismatch) {
            let picture = mismatch_picture(&mut second, &comparison.differences, mismatch.cell)?;
            file.stage(|out| write_png(&picture, out))?.commit()?;
        }
        self.print(report(&comparison), &engines)
    }

    fn compare_volumes(&self, setup: &VolumeSetup, engines: &[Engines; 2]) -> Result<Answer> {
        let (first, generations) = (setup.volume.generation, self.run_length(setup.run_length));
        setup.late_moves(generations).iter().for_each(console::notice);
        let start = || Ok([setup.start(&engines[0])?, setup.start(&engines[1])?]);
        let progress = watch(first, generations);
        let VolumeComparison { generation, mismatch, last_equal, censuses, times } =
            volume::compare(start, generation_after(first, generations)?, self.every, progress)?;
        let mismatch = mismatch.map(|(Spot(at), states, cells)| MismatchReport {
            x: at.x,
            y: at.y,
            z: Some(at.z),
            states: states.map(Colour::name),
            last_equal,
            cells,
        });
        let populations = censuses.map(|census| census.population);
        self.print(
            Report::new(generation, censuses[0] == censuses[1], mismatch, populations, times),
            engines,
        )
    }

    fn run_length(&self, own: u64) -> u64 {
        if self.generations.is_none() && own == 0 {
            console::notice("with no -g N, only the starting board is compared");
        }
        self.generations.unwrap_or(own)
    }

    fn print(&self, mut report: Report, engines: &[Engines; 2]) -> Result<Answer> {
        let (names, answer) =
            (engines.each_ref().map(|engines| engines.kind().name()), report.answer());
        report.engines = names;
        report.adapter =
            engines.iter().find_map(|engines| Some(engines.gpu()?.summary().to_string()));
        if self.json {
            return console::print_json(&report).map(|()| answer);
        }
        console::print(report.verdict())?;
        let Some(speedup) = report.speedup else { return Ok(answer) };
        for (engines, seconds) in engines.iter().zip(report.seconds) {
            console::print(format_args!("{seconds:8.3} s  {engines}"))?;
        }
        let (faster, slower) =
            if speedup >= 1.0 { (names[0], names[1]) } else { (names[1], names[0]) };
        console::print(format_args!(
            "{faster} was {:.1} times as fast as {slower}",
            speedup.max(speedup.recip())
        ))?;
        Ok(answer)
    }
}

/// Shows the progress of a comparison from generation `first`, and ends one that cannot finish. The
/// pace is taken from the first progress on, after any kernel has been compiled.
fn watch(first: u64, generations: u64) -> impl FnMut(u64) -> Result<()> {
    let (mut bar, mut began) = (Progress::new("generations"), None);
    move |reached| {
        bar.show(reached - first, generations);
        let spent = began.get_or_insert_with(Instant::now).elapsed();
        let Some(Forecast { time, affordable }) =
            Forecast::if_endless(reached - first, generations, spent)
        else {
            return Ok(());
        };
        Err(Error::Limit(format!(
            "comparing {} would take about {time} at this pace; try -g {affordable}. \
             `lifeplus run` can jump further, since it needs only one engine",
            words::counted(generations, "generation"),
        )))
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

fn report(comparison: &Comparison) -> Report {
    let Comparison { generation, censuses, times, .. } = *comparison;
    let mismatch = comparison.mismatch.map(|Mismatch { cell, states, last_equal, .. }| {
        let cells = comparison.differences.census().population.any;
        MismatchReport {
            x: cell.x,
            y: cell.y,
            z: None,
            states: states.map(Colour::name),
            last_equal,
            cells,
        }
    });
    Report::new(
        generation,
        censuses[0] == censuses[1],
        mismatch,
        censuses.map(|census| census.population),
        times,
    )
}

impl Report {
    /// The engines are yet to be named.
    fn new(
        generation: u64,
        censuses_agree: bool,
        mismatch: Option<MismatchReport>,
        populations: [Population; 2],
        times: [Duration; 2],
    ) -> Self {
        let seconds = times.map(|time| time.as_secs_f64());
        let speedup = (!times.contains(&Duration::ZERO)).then(|| seconds[1] / seconds[0]);
        let equal = censuses_agree && mismatch.is_none();
        Self {
            equal,
            generation,
            engines: [""; 2],
            adapter: None,
            seconds,
            speedup,
            populations,
            mismatch,
        }
    }

    fn answer(&self) -> Answer {
        if self.equal { Answer::Yes } else { Answer::No }
    }

    fn verdict(&self) -> String {
        let (generation, [one, other], [ours, theirs]) =
            (words::grouped(self.generation), self.engines, self.populations);
        let Some(MismatchReport { x, y, z, states: [first, second], last_equal, .. }) =
            self.mismatch
        else {
            return match self.equal {
                true => format!(
                    "equal: {one} and {other} agree on every cell at generation {generation}\npopulation {ours}"
                ),
                false => format!(
                    "different: at generation {generation} the cells agree, but not the counts or the bounds: {one} counts {ours} and {other} counts {theirs}"
                ),
            };
        };
        let caveat = last_equal.filter(|&agreed| agreed + 1 < self.generation).map(|agreed| {
            format!("\nthey agree at generation {agreed}, and do not differ when stepped singly from there")
        });
        let (z, caveat) =
            (z.map_or(String::new(), |z| format!(", {z}")), caveat.unwrap_or_default());
        format!(
            "different: at generation {generation}, cell ({x}, {y}{z}) is {first} on {one} but {second} on {other}{caveat}"
        )
    }
}

#[cfg(test)]
mod tests;
