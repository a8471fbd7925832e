//! `lifeplus analyse`.

use std::path::PathBuf;

use serde::Serialize;

use super::Answer;
use super::console::{self, Progress};
use super::options::{self, EngineOptions, SOURCE_HELP, WorldOptions};
use crate::device::Wait;
use crate::engine::Backend;
use crate::fault::Result;
use crate::model::Plane;
use crate::source::{Opened, Setup};
use crate::study::analyse::{Analysis, Fate, Kind, Recurring, analyse};
use crate::words;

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

#[derive(Serialize)]
struct Report<Fate> {
    #[serde(flatten)]
    whole: Fate,
    #[serde(skip_serializing_if = "Option::is_none")]
    planes: Option<Planes<Fate>>,
    generation: u64,
    engine: &'static str,
}

#[derive(Serialize)]
struct Planes<Fate> {
    red: Fate,
    green: Fate,
    blue: Fate,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let backend = self.engine.backend()?;
        let request = self.world.request(self.source.clone());
        match options::load(&request, std::slice::from_ref(&backend))? {
            Opened::Flat(setup) => self.analyse(&setup, &backend),
            Opened::Volume(setup) => self.analyse(&setup, &backend),
        }
    }

    fn analyse<L: Recurring<AXES>, const AXES: usize>(
        &self,
        setup: &Setup<L>,
        backend: &Backend,
    ) -> Result<Answer>
    where
        Fate<AXES>: Serialize,
    {
        setup.late_moves(self.generations).iter().for_each(console::notice);
        let mut bar = Progress::new("generations");
        let progress =
            move |reached: u64| bar.show(reached - setup.board.generation(), self.generations);
        let analysis = analyse(setup, backend, self.generations, progress).wait()?;
        let Analysis { whole, planes, generation, engine } = analysis;
        let planes = planes.map(|[red, green, blue]| Planes { red, green, blue });
        match self.json {
            true => {
                console::print_json(&Report { whole, planes, generation, engine: engine.name() })
            }
            false => console::print(in_words(&analysis).join("\n")),
        }?;
        Ok(Answer::Yes)
    }
}

fn in_words<const AXES: usize>(analysis: &Analysis<AXES>) -> Vec<String> {
    // A white pattern has the same to say four times.
    let planes =
        analysis.planes.filter(|planes| *planes != [analysis.whole; 3]).into_iter().flatten();
    let named = Plane::ALL.map(|plane| plane.colour().name()).into_iter().zip(planes.clone());
    let line = |(name, fate): (&str, Fate<AXES>)| {
        format!("{name:6} {}", describe(fate, analysis.generation))
    };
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

fn describe<const AXES: usize>(fate: Fate<AXES>, last_seen: u64) -> String {
    let from = format!("from generation {}", words::grouped(fate.start.unwrap_or_default()));
    let period = words::grouped(fate.period.unwrap_or_default());
    let shift =
        fate.shift.iter().flatten().map(i128::to_string).collect::<Vec<String>>().join(", ");
    match fate.kind {
        Kind::Extinct => format!("extinct {from}"),
        Kind::Still => format!("still {from}"),
        Kind::Oscillator => format!("oscillator of period {period}, {from}"),
        Kind::Spaceship => format!("spaceship of period {period} that moves by ({shift}), {from}"),
        Kind::Drifting => format!("drifting {from}: every plane repeats, but they move apart"),
        Kind::Unsettled => {
            format!("unsettled: no repeat up to generation {}", words::grouped(last_seen))
        }
    }
}
