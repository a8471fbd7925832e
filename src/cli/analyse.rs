//! `lifeplus analyse`.

use std::path::PathBuf;

use serde::Serialize;

use super::Answer;
use super::console::{self, Progress};
use super::options::{self, EngineOptions, SOURCE_HELP, WorldOptions};
use crate::engine::Simulation;
use crate::model::Plane;
use crate::study::analyse::{Analysis, Fate, Kind, analyse};
use crate::{Result, words};

/// Say what a pattern becomes: its kind, start, least period and shift, and each plane's
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplus analyse pulsars")]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// How many generations to look through, up to 100 million
    #[arg(
        short,
        long,
        value_name = "LIMIT",
        default_value_t = 10_000,
        allow_negative_numbers = true
    )]
    #[arg(value_parser = clap::value_parser!(u64).range(..=100_000_000))]
    generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    whole: Fate,
    #[serde(skip_serializing_if = "Option::is_none")]
    planes: Option<Planes>,
    generation: u64,
    engine: &'static str,
}

#[derive(Serialize)]
struct Planes {
    red: Fate,
    green: Fate,
    blue: Fate,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let engines = self.engine.engines()?;
        let mut setup =
            options::open(&self.world.request(self.source), std::slice::from_ref(&engines))?;
        setup.late_moves(self.generations).iter().for_each(console::notice);
        let first = setup.board.generation;
        setup.moves.retain(|planned| planned.generation - first <= self.generations);
        let last_move = setup.moves.iter().map(|planned| planned.generation).max();

        let mut progress = Progress::new("generations");
        let start = || Simulation::start(&engines, &setup.board, &setup.moves);
        let analysis = analyse(start, last_move.unwrap_or(first), self.generations, |reached| {
            progress.show(reached - first, self.generations);
        })?;
        drop(progress);

        if self.json {
            let Analysis { whole, planes, generation } = analysis;
            let planes = planes.map(|[red, green, blue]| Planes { red, green, blue });
            console::print_json(&Report {
                whole,
                planes,
                generation,
                engine: start()?.engine().name(),
            })?;
        } else {
            console::print(in_words(&analysis).join("\n"))?;
        }
        Ok(Answer::Yes)
    }
}

fn in_words(analysis: &Analysis) -> Vec<String> {
    // A white pattern has the same to say four times.
    let planes =
        analysis.planes.filter(|planes| *planes != [analysis.whole; 3]).into_iter().flatten();
    let named = Plane::ALL.map(|plane| plane.colour().name()).into_iter().zip(planes.clone());
    let line =
        |(name, fate): (&str, Fate)| format!("{name:6} {}", describe(fate, analysis.generation));
    let mut lines: Vec<String> = named.chain([("whole", analysis.whole)]).map(line).collect();

    let periods: Vec<u128> = planes.filter_map(|plane| plane.period).collect();
    if let Some(least) = analysis.whole.period.filter(|&least| least > 1 && periods.len() > 1) {
        let factors = periods.iter().map(u128::to_string).collect::<Vec<String>>().join(" × ");
        let product: u128 = periods.iter().product();
        lines.push(format!(
            "The product of the periods is {factors} = {product}; the least period is {least}."
        ));
    }
    lines
}

fn describe(fate: Fate, last_seen: u64) -> String {
    let from = format!("from generation {}", words::grouped(fate.start.unwrap_or_default()));
    let (period, [x, y]) =
        (words::grouped(fate.period.unwrap_or_default()), fate.shift.unwrap_or_default());
    match fate.kind {
        Kind::Extinct => format!("extinct {from}"),
        Kind::Still => format!("still {from}"),
        Kind::Oscillator => format!("oscillator of period {period}, {from}"),
        Kind::Spaceship => format!("spaceship of period {period} that moves by ({x}, {y}), {from}"),
        Kind::Drifting => format!("drifting {from}: every plane repeats, but they move apart"),
        Kind::Unsettled => {
            format!("unsettled: no repeat up to generation {}", words::grouped(last_seen))
        }
    }
}
