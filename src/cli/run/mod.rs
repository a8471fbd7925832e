//! `lifeplus run`.

mod checkpoint;
mod supervisor;
mod volume;

use std::fmt::Display;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;

use self::checkpoint::Checkpoint;
use self::supervisor::Supervisor;
use super::Answer;
use super::console;
use super::options::{self, EngineOptions, SOURCE_HELP, WorldOptions};
use super::outputs::OutputOptions;
use crate::engine::{Engines, Simulation, generation_after};
use crate::export::{self, Export, Kind};
use crate::model::{Census, Plane, Population, Rect};
use crate::source::{Opened, Setup};
use crate::{Error, Result, words};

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
    population: Population,
    bounds: Option<Bounds>,
    /// A history has neither of these.
    rule: Option<String>,
    colours: Option<&'static str>,
    seconds: f64,
}

impl<Bounds: Serialize + Display> Report<Bounds> {
    fn on(engines: &Engines) -> Self {
        Self {
            generation: 0,
            engine: engines.kind().name(),
            adapter: engines.gpu().map(|gpu| gpu.summary().to_string()),
            population: Population::default(),
            bounds: None,
            rule: None,
            colours: None,
            seconds: 0.0,
        }
    }

    fn print(&self, json: bool, world: &str, engines: &Engines) -> Result<()> {
        if json {
            return console::print_json(self);
        }
        let Self { generation, population, bounds, seconds, .. } = self;
        let bounds = bounds.as_ref().map_or("none".into(), Bounds::to_string);
        console::print(format_args!(
            "generation  {}\npopulation  {population}\nbounds      {bounds}\nworld       {world}\nengine      {engines}, {seconds:.2} s",
            words::grouped(*generation),
        ))
    }
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let (export, engines) = (self.output.prepare()?, self.engine.engines()?);
        if self.checkpoint.as_ref().is_some_and(|path| export.writes(path)) {
            return Err(Error::input("the checkpoint must not be one of the outputs"));
        }
        let mut opened = options::load(
            &self.world.request(self.source.clone()),
            std::slice::from_ref(&engines),
        )?;
        let generations = self.generations.unwrap_or(opened.run_length());
        let (first, goal) =
            (opened.generation(), generation_after(opened.generation(), generations)?);
        opened.late_moves(generations).iter().for_each(console::notice);
        let checkpoint = self
            .checkpoint
            .as_ref()
            .map(|path| Checkpoint::open(path, &self.source, &mut opened, goal))
            .transpose()?;
        let records =
            export.has(|kind| kind == Kind::Csv || (kind == Kind::Gif && !export.options.dive));
        if opened.generation() > first && records {
            return Err(Error::input(
                "a film or a table cannot go on from a checkpoint; leave it out, or remove the checkpoint",
            ));
        }

        match opened {
            Opened::Flat(setup) if self.history || setup.shows_history => {
                if checkpoint.is_some() || export.has(|kind| kind == Kind::Csv) {
                    return Err(Error::input("--checkpoint and --csv are not for a history"));
                }
                let (engines, mut supervisor) =
                    (engines.without_jumps()?, Supervisor::new(first..goal, None)?);
                let history = setup.history(&engines, generations, |done, total| {
                    Ok(supervisor.show(done, total))
                })?;
                let last = first + history.run_length;
                let stacked = supervisor.finish(last);
                let saved = self.run_volume(history, &engines, &export, last, None)?;
                Ok(if stacked == Answer::Yes { saved } else { stacked })
            }
            Opened::Flat(setup) => self.run_flat(*setup, engines, &export, goal, checkpoint),
            Opened::Volume(_) if self.history => Err(Error::input("--history is for flat boards")),
            Opened::Volume(setup) => {
                self.run_volume(*setup, &engines.until(goal), &export, goal, checkpoint)
            }
        }
    }

    fn run_flat(
        &self,
        mut setup: Setup,
        engines: Engines,
        export: &Export,
        goal: u64,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Answer> {
        let (notes, target, first) =
            (std::mem::take(&mut setup.notes), setup.dive, setup.board.generation);
        let engines = engines.until(goal);
        let start = || Simulation::start(&engines, &setup.board, &setup.moves);
        let mut simulation = start()?;
        export.check(&mut simulation)?.iter().for_each(console::notice);

        let mut supervisor = Supervisor::new(first..goal, checkpoint)?;
        let film_frame = export.film_frame(simulation.world(), goal, start, &mut |rehearsal| {
            Ok(supervisor.show_generation(rehearsal.generation()))
        })?;
        drop(setup);
        let began = Instant::now();
        let mut recorded = export.record(&mut simulation, goal, film_frame, &mut |simulation| {
            supervisor.observe(simulation.generation(), |kept| {
                kept.export.save(simulation, &kept.notes, Vec::new())
            })
        })?;
        let Census { population, bounds } = simulation.census()?;
        let seconds = began.elapsed().as_secs_f64();
        recorded.extend(
            export.film_dive(&mut simulation, target, &mut |done, total| {
                supervisor.show(done, total)
            })?,
        );
        let answer = supervisor.finish(simulation.generation());
        export.save(&mut simulation, &notes, recorded)?;

        let world = simulation.world();
        if !self.json && !export.has(|_| true) {
            print_board(&mut simulation, export.options.plane, world.space.frame(bounds))?;
        }
        let (generation, rule, colours) =
            (simulation.generation(), Some(world.rule.to_string()), Some(world.law.name()));
        let report = Report {
            generation,
            population,
            bounds,
            rule,
            colours,
            seconds,
            ..Report::on(simulation.engines())
        };
        report.print(self.json, &world.to_string(), simulation.engines()).map(|()| answer)
    }
}

fn print_board(simulation: &mut Simulation, plane: Option<Plane>, frame: Rect) -> Result<()> {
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
    let board = export::chosen_board(simulation, plane)?;
    console::print_cells(&board.pattern, board.frame())
}
