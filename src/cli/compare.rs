//! `lifeplus compare`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::Answer;
use super::console::{self, Progress};
use super::options::{self, AdapterOption, SOURCE_HELP, WorldOptions};
use crate::device::Wait;
use crate::engine::{Backend, EngineKind, Lattice, Run};
use crate::export::write_png;
use crate::fault::{Fault, Result};
use crate::format::{Destination, Role};
use crate::model::{Colour, Coordinates, Population};
use crate::render::mismatch_picture;
use crate::source::{Opened, Request, Setup};
use crate::study::compare::{Comparison, Mismatch, compare};
use crate::study::forecast::Forecast;
use crate::words;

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
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = words::count::<u64>(1..=u64::MAX))]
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
            EngineKind::Auto => Backend::tiles(&self.adapter.choice()).wait(),
            named => self.adapter.backend(named),
        };
        let backends = [open(self.engines[0])?, open(self.engines[1])?];
        let request = self.world.request(self.source.clone());
        let opened = options::load(&request, &backends)?;
        let output = self.output.clone().map(|path| (Role::Output, path));
        console::check_json(self.json, request.claims(opened.layer_files()).chain(output))?;
        let report = match opened {
            Opened::Flat(setup) => {
                let (comparison, mut second) =
                    self.compare(*setup, &backends, &request, Opened::into_flat)?;
                if let Some((file, Mismatch { cell, .. })) = picture.zip(comparison.mismatch) {
                    let picture =
                        mismatch_picture(&mut second, &comparison.differences, cell).wait()?;
                    file.stage(|out| write_png(&picture, out))?.commit()?;
                }
                Report::new(&comparison, second.world(), &backends)
            }
            Opened::Volume(_) if picture.is_some() => {
                return Err(Fault::input("a picture of a mismatch is for flat boards"));
            }
            Opened::Volume(setup) => {
                let (comparison, second) =
                    self.compare(*setup, &backends, &request, Opened::into_volume)?;
                Report::new(&comparison, second.world(), &backends)
            }
        };
        self.print(&report, &backends)
    }

    /// The source is wanted again only after a mismatch, so it is not kept if it can be reread.
    fn compare<L: Lattice>(
        &self,
        setup: Setup<L>,
        backends: &[Backend; 2],
        request: &Request,
        reread: fn(Opened) -> Result<Setup<L>>,
    ) -> Result<(Comparison<L>, Run<L>)> {
        if self.generations.is_none() && setup.run_length == 0 {
            console::notice("with no -g N, only the starting board is compared");
        }
        let generations = self.generations.unwrap_or(setup.run_length);
        setup.late_moves(generations).iter().for_each(console::notice);
        let progress = watch(setup.board.generation(), generations);
        let mut kept = Some(setup);
        let start = async || {
            let setup = kept.take().map_or_else(|| reread(request.load(&[])?), Ok)?;
            let pair = [setup.start(&backends[0]).await?, setup.start(&backends[1]).await?];
            kept = (!request.can_be_reopened()).then_some(setup);
            Ok(pair)
        };
        compare(start, generations, self.every, progress).wait()
    }

    fn print(&self, report: &Report, backends: &[Backend; 2]) -> Result<Answer> {
        let names = report.engines;
        let answer = report.answer();
        if self.json {
            return console::print_json(report).map(|()| answer);
        }
        console::print(report.verdict())?;
        let Some(speedup) = report.speedup else { return Ok(answer) };
        for (backend, seconds) in backends.iter().zip(report.seconds) {
            console::print(format_args!("{seconds:8.3} s  {backend}"))?;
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
    let mut bar = Progress::new("generations");
    let mut began = None;
    move |reached| {
        bar.show(reached - first, generations);
        let spent = began.get_or_insert_with(Instant::now).elapsed();
        let Some(Forecast { time, affordable }) =
            Forecast::if_endless(reached - first, generations, spent)
        else {
            return Ok(());
        };
        Err(Fault::limit(format!(
            "comparing {} would take about {time} at this pace; try -g {affordable}. \
             `lifeplus run` can jump further, since it needs only one engine",
            words::counted(generations, "generation"),
        )))
    }
}

fn picture_destination(path: &Path) -> Result<Destination> {
    if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(Fault::input(format!(
            "the picture of a mismatch is a PNG; end {} with .png",
            path.display()
        )));
    }
    Ok(Destination::new(path)?)
}

impl Report {
    fn new<L: Lattice>(
        comparison: &Comparison<L>,
        world: L::World,
        backends: &[Backend; 2],
    ) -> Self {
        let seconds = comparison.times.map(|time| time.as_secs_f64());
        let mismatch = comparison.mismatch.map(|Mismatch { cell, states, last_equal, .. }| {
            let at = L::cell_at(world, cell).coordinates();
            MismatchReport {
                x: at[0],
                y: at[1],
                z: at.get(2).copied(),
                states: states.map(Colour::name),
                last_equal,
                cells: comparison.differences.census().population.any,
            }
        });
        Self {
            equal: comparison.is_equal(),
            generation: comparison.generation,
            engines: backends.each_ref().map(|backend| backend.kind().name()),
            adapter: backends.iter().find_map(|backend| Some(backend.gpu()?.summary().to_string())),
            seconds,
            speedup: (!comparison.times.contains(&Duration::ZERO)).then(|| seconds[1] / seconds[0]),
            populations: comparison.censuses.map(|census| L::flattened(census).population),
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
        let z = z.map_or(String::new(), |z| format!(", {z}"));
        let caveat = caveat.unwrap_or_default();
        format!(
            "different: at generation {generation}, cell ({x}, {y}{z}) is {first} on {one} but {second} on {other}{caveat}"
        )
    }
}

#[cfg(test)]
mod tests;
