//! `lifeplus run`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use glam::UVec3;
use serde::Serialize;

use super::flags::Flags;
use super::options::{self, EngineOptions, SOURCE_HELP, WorldFlags};
use super::progress::{Bar, with_bar};
use super::{Answer, console, interrupt};
use crate::device::Wait;
use crate::engine::{Run, Runnable};
use crate::fault::Result;
use crate::model::{Look, Pattern, Plane, Point3, Solid, Volume};
use crate::ops::Summary;
use crate::options::OutputOptions;
use crate::{Finished, Output, Scene, Simulation, parse, words};

/// The most rows that are printed as symbols, and the most columns if there is no terminal to ask.
const LONGEST_PRINT: u64 = 200;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lifeplus run soup --size 512x512 --edges wrap -g 1000 -o soup.rle -o soup.png"
)]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// How many generations to advance [default: a scenario's run length, else 0]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true, value_parser = parse::generation)]
    generations: Option<u64>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldFlags,
    /// Save the result as .rle, .mc, .txt (symbols), .cells, .lif, .rle3 or .png, or film the run as .mp4,
    /// .webm, .gif, .apng or frame-%04d.png; a further .gz compresses it; - is RLE on standard output; repeatable
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    #[command(flatten)]
    output: Flags<OutputOptions>,
    #[command(flatten)]
    look: Flags<Look>,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    seconds: f64,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let Flags(mut output) = self.output;
        (output.files, output.export.look) = (self.outputs, self.look.0);
        let files: Vec<PathBuf> = output.claims().map(|(_, path)| path).collect();
        console::check_json(self.json, output.claims())?;
        let plane = output.export.plane;
        let source = options::source(self.source, &self.world);
        let output = Output::of(output);
        let bar = Bar::new("generations");
        let Finished { mut scene, seconds, summary, .. } =
            with_bar(self.engine.control(), bar, interrupt::flow, |control| {
                crate::run(&source, self.generations, &output, control)
            })?;
        let is_stopped = interrupt::is_requested();
        match &mut scene {
            _ if self.json || !files.is_empty() => {}
            Scene::Flat(board) => print_board(board, plane)?,
            Scene::Volume(volume) => print_layers(&mut volume.0.board.run, plane)?,
        }
        if is_stopped {
            let generation = words::grouped(summary.setting.generation);
            console::notice(format_args!(
                "interrupted; the results are those of generation {generation}"
            ));
        }
        match self.json {
            true => console::print_json(&Report { summary, seconds }),
            false => console::summarise(format_args!("{summary}, {seconds:.2} s"), &files),
        }?;
        Ok(if is_stopped { Answer::Interrupted } else { Answer::Yes })
    }
}

fn chosen_cells<L: Runnable>(run: &mut Run<L>, plane: Option<Plane>) -> Result<Pattern> {
    let cells = run.all_cells().wait()?;
    Ok(plane.map(|plane| cells.plane(plane)).unwrap_or(cells))
}

fn print_board(board: &mut Simulation, plane: Option<Plane>) -> Result<()> {
    let frame = board.frame()?;
    let terminal = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    let columns = terminal.map(|(columns, _)| columns.into()).filter(|&columns| columns > 0);
    if frame.width > columns.unwrap_or(LONGEST_PRINT) || frame.height > LONGEST_PRINT {
        let size = frame.size();
        console::notice(format!("{size} cells are too many to print; -o FILE.png saves a picture"));
        return Ok(());
    }
    let cells = chosen_cells(&mut board.0.board.run, plane)?;
    console::print_cells(&cells, board.world().space.frame(cells.bounds()))
}

/// Prints the bounding box of a volume's live cells, a layer at a time.
fn print_layers(run: &mut Run<Volume>, plane: Option<Plane>) -> Result<()> {
    let census = run.census().wait()?;
    let Some((frame, [first, last])) = census.flat.bounds.zip(census.layers) else { return Ok(()) };
    if frame.width > LONGEST_PRINT / 2 || frame.height * u64::from(last - first + 1) > LONGEST_PRINT
    {
        console::notice("the cells are too many to print; -o FILE.png saves a picture");
        return Ok(());
    }
    let cells = chosen_cells(run, plane)?;
    (first..=last).map(|z| UVec3::Z * z).try_for_each(|corner| {
        console::print(format_args!("z = {}", Point3::of(corner, run.world().size).0.z))?;
        console::print_cells(&cells, frame.shifted(Solid::spread(corner)))
    })
}
