//! `lifeplus run`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::PathBuf;

use glam::UVec3;
use serde::Serialize;

use super::Answer;
use super::console::{self, Progress};
use super::interrupt::Interrupt;
use super::options::{EngineOptions, SOURCE_HELP, WorldOptions};
use super::outputs::OutputOptions;
use crate::batch::{Batch, Finished, Observer, Outcome};
use crate::device::Wait;
use crate::engine::{Lattice, Run};
use crate::export::Export;
use crate::fault::Result;
use crate::model::{
    ColourLaw, Pattern, Plane, Population, Rect, Solid, Spot, Volume, VolumeCensus,
};
use crate::study::forecast::Forecast;
use crate::words;

/// The most rows that are printed as symbols, and the most columns if there is no terminal to ask.
const LONGEST_PRINT: u64 = 200;

/// Advance a board, then print or save it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lifeplus run soup --size 512x512 --edges wrap -g 1000 -o soup.rle -o soup.png"
)]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// How many generations to advance [default: a scenario's run length, else 0]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true, value_parser = words::generation)]
    generations: Option<u64>,
    /// Stack the generations of a flat board into a volume, to be saved as .rle3, .png or .gif
    #[arg(long)]
    history: bool,
    /// Save the board in this .rle, .mc or .rle3 every few seconds; the same command goes on from there
    #[arg(long, value_name = "FILE", conflicts_with = "history")]
    checkpoint: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Serialize)]
struct Report<Bounds> {
    generation: u64,
    engine: &'static str,
    adapter: Option<String>,
    population: Counts,
    bounds: Option<Bounds>,
    /// A history has neither of these, and a rule of several states has no colour law.
    rule: Option<String>,
    colours: Option<&'static str>,
    seconds: f64,
}

#[derive(Serialize)]
struct Counts {
    #[serde(flatten)]
    planes: Population,
    /// Under a rule of several states, the cells in each but 0.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    states: BTreeMap<u8, u128>,
}

impl Display for Counts {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let each = self
            .states
            .iter()
            .map(|(state, &cells)| format!("state {state}: {}", words::grouped(cells)));
        match self.states.is_empty() {
            true => self.planes.fmt(out),
            false => write!(
                out,
                "{} ({})",
                words::grouped(self.planes.any),
                each.collect::<Vec<String>>().join(", ")
            ),
        }
    }
}

/// Shows a batch's progress, and stops it at Ctrl-C.
struct Console {
    bar: Progress,
    /// Until there is progress there is nothing to save, and Ctrl-C simply ends the program.
    interrupt: Option<Interrupt>,
}

impl Observer for Console {
    fn notice(&mut self, notice: String) {
        self.bar.aside(|| console::notice(notice));
    }

    fn progress(&mut self, done: u64, total: u64) -> Result<ControlFlow<()>> {
        self.bar.show(done, total);
        Ok(self.interrupt.get_or_insert_with(Interrupt::catch).flow())
    }

    fn endless(&mut self, Forecast { time, affordable }: Forecast) {
        self.notice(format!(
            "at this pace the run needs about {time}, and a minute makes {affordable} generations or so; \
             Ctrl-C stops it and writes its results"
        ));
    }
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let mut export = self.output.prepare()?;
        export.adapters = self.engine.adapter.choice();
        console::check_json(self.json, export.claims())?;
        let plane = export.options.plane;
        let prints_cells = !self.json && !export.has(|_| true);
        let batch = Batch {
            request: self.world.request(self.source.clone()),
            generations: self.generations,
            stacks_history: self.history,
            checkpoint: self.checkpoint.clone(),
            export,
            backend: self.engine.backend()?,
        };
        let mut console = Console { bar: Progress::new("generations"), interrupt: None };
        let outcome = batch.run(&mut console).wait()?;
        drop(console.bar);
        let is_stopped = console.interrupt.is_some_and(|interrupt| interrupt.has_come());
        match outcome {
            Outcome::Flat(mut finished) => {
                let world = finished.run.world();
                let bounds = finished.census.bounds;
                if prints_cells {
                    print_board(&mut finished.run, plane, world.space.frame(bounds))?;
                }
                let mut states = BTreeMap::new();
                if world.rule.has_states() {
                    let counts = finished.run.states().wait()?;
                    states.extend((0..world.rule.states()).zip(counts).skip(1));
                }
                self.summarise(
                    &finished,
                    states,
                    bounds,
                    Some(world.rule.to_string()),
                    is_stopped,
                    &batch.export,
                )
            }
            Outcome::Volume(mut finished) => {
                let setting = finished.run.world();
                if prints_cells {
                    print_layers(&mut finished.run, plane, finished.census)?;
                }
                let rule = setting.world.map(|world| world.rule.to_string());
                self.summarise(
                    &finished,
                    BTreeMap::new(),
                    finished.census.bounds(setting.size),
                    rule,
                    is_stopped,
                    &batch.export,
                )
            }
        }
    }

    fn summarise<L: Lattice>(
        &self,
        &Finished { ref run, census, seconds }: &Finished<L>,
        states: BTreeMap<u8, u128>,
        bounds: Option<impl Serialize + Display>,
        rule: Option<String>,
        is_stopped: bool,
        export: &Export,
    ) -> Result<Answer> {
        let generation = words::grouped(run.generation());
        let population = Counts { planes: L::flattened(census).population, states };
        if is_stopped {
            console::notice(format_args!(
                "interrupted; the results are those of generation {generation}"
            ));
        }
        if self.json {
            console::print_json(&Report {
                generation: run.generation(),
                engine: run.backend().kind().name(),
                adapter: run.backend().gpu().map(|gpu| gpu.summary().to_string()),
                population,
                bounds,
                colours: rule.as_ref().and(L::law(run.world())).map(ColourLaw::name),
                rule,
                seconds,
            })?;
        } else {
            console::summarise(
                format_args!(
                    "generation  {generation}\npopulation  {population}\nbounds      {}\nworld       {}\nengine      {}, {seconds:.2} s",
                    bounds.map_or("none".into(), |bounds| bounds.to_string()),
                    run.world(),
                    run.backend(),
                ),
                export,
            )?;
        }
        Ok(if is_stopped { Answer::Interrupted } else { Answer::Yes })
    }
}

fn chosen_cells<L: Lattice>(run: &mut Run<L>, plane: Option<Plane>) -> Result<Pattern> {
    let cells = run.all_cells().wait()?;
    Ok(plane.map(|plane| cells.plane(plane)).unwrap_or(cells))
}

fn print_board(run: &mut Run, plane: Option<Plane>, frame: Rect) -> Result<()> {
    let terminal = std::io::stdout()
        .is_terminal()
        .then(crossterm::terminal::size)
        .and_then(std::io::Result::ok);
    let columns = terminal.map(|(columns, _)| columns.into()).filter(|&columns| columns > 0);
    if frame.width > columns.unwrap_or(LONGEST_PRINT) || frame.height > LONGEST_PRINT {
        console::notice(format_args!(
            "{} cells are too many to print; -o FILE.png saves a picture",
            frame.size()
        ));
        return Ok(());
    }
    let cells = chosen_cells(run, plane)?;
    console::print_cells(&cells, run.world().space.frame(cells.bounds()))
}

/// The box around the life, a layer at a time.
fn print_layers(run: &mut Run<Volume>, plane: Option<Plane>, census: VolumeCensus) -> Result<()> {
    let Some((frame, [first, last])) = census.flat.bounds.zip(census.layers) else { return Ok(()) };
    if frame.width > LONGEST_PRINT / 2 || frame.height * u64::from(last - first + 1) > LONGEST_PRINT
    {
        console::notice("the cells are too many to print; -o FILE.png saves a picture");
        return Ok(());
    }
    let cells = chosen_cells(run, plane)?;
    (first..=last).map(|z| UVec3::Z * z).try_for_each(|corner| {
        console::print(format_args!("z = {}", Spot::of(corner, run.world().size).0.z))?;
        console::print_cells(&cells, frame.shifted(Solid::spread(corner)))
    })
}
