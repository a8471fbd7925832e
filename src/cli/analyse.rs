//! `lifeplus analyse`.

use std::path::PathBuf;

use serde::Serialize;

use super::Answer;
use super::console::{self, Progress};
use super::options::{self, EngineOptions, SOURCE_HELP, WorldOptions};
use crate::device::Wait;
use crate::engine::Backend;
use crate::fault::{Cause, Result};
use crate::model::Plane;
use crate::source::{Opened, Setup};
use crate::study::analyse::{Analysis, Character, Fate, Kind, Recurring, analyse};
use crate::study::census::Inventory;
use crate::words;

/// Say what a pattern and each plane become: period, speed and heat, or lifespan, or growth
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lifeplus analyse pulsars\n  lifeplus analyse gosper-gun")]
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
    #[serde(flatten)]
    character: Character,
    /// Each plane's.
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Planes<Character>>,
    generation: u64,
    engine: &'static str,
}

#[derive(Serialize)]
struct Planes<T> {
    red: T,
    green: T,
    blue: T,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let backend = self.engine.backend()?;
        let request = self.world.request(self.source.clone());
        match options::load(&request, std::slice::from_ref(&backend))? {
            Opened::Flat(setup) => self.analyse(&setup, &backend, self.census(&setup, &backend)?),
            Opened::Volume(setup) => self.analyse(&setup, &backend, None),
        }
    }

    /// None for a rule that has no census, or a board too large for one.
    fn census(&self, setup: &Setup, backend: &Backend) -> Result<Option<Inventory>> {
        let mut bar = Progress::new("generations");
        let progress = async move |done: u64| {
            bar.show(done, self.generations);
            Ok(())
        };
        match Inventory::of(setup, self.generations, backend, progress).wait() {
            Err(fault)
                if matches!(fault.cause, Cause::Input | Cause::Limit | Cause::OutOfRange) =>
            {
                console::notice(format_args!("only cycles are looked for: {fault}"));
                Ok(None)
            }
            inventory => inventory.map(Some),
        }
    }

    fn analyse<L: Recurring<AXES>, const AXES: usize>(
        &self,
        setup: &Setup<L>,
        backend: &Backend,
        inventory: Option<Inventory>,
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
        let characters = Character::all(setup, backend, &analysis, inventory.as_ref()).wait()?;
        if !self.json {
            console::print(in_words(&analysis, &characters, inventory.as_ref()).join("\n"))?;
            return Ok(Answer::Yes);
        }
        let character = characters[0].clone();
        let details = characters
            .try_into()
            .ok()
            .map(|[_, red, green, blue]: [Character; 4]| Planes { red, green, blue });
        console::print_json(&Report {
            whole,
            planes,
            character,
            details,
            generation,
            engine: engine.name(),
        })?;
        Ok(Answer::Yes)
    }
}

fn in_words<const AXES: usize>(
    analysis: &Analysis<AXES>,
    characters: &[Character],
    inventory: Option<&Inventory>,
) -> Vec<String> {
    // A white pattern has the same to say four times.
    let planes =
        analysis.planes.filter(|planes| *planes != [analysis.whole; 3]).into_iter().flatten();
    let named = Plane::ALL.map(|plane| plane.colour().name()).into_iter().zip(planes.clone());
    let is_explained = inventory.is_some_and(|inventory| inventory.settled().is_some());
    let line = |((name, fate), character): ((&str, Fate<AXES>), &Character)| {
        let speed = character.speed.as_ref().map_or(String::new(), |speed| format!("; {speed}"));
        let heat = character.heat.map_or(String::new(), |heat| format!("; heat {heat:.1}"));
        format!("{name:6} {}{speed}{heat}", describe(fate, analysis.generation, is_explained))
    };
    let whole = (("whole", analysis.whole), &characters[0]);
    let mut lines: Vec<String> = named.zip(&characters[1..]).chain([whole]).map(line).collect();

    let periods: Vec<u128> = planes.filter_map(|plane| plane.period).collect();
    if let Some(least) = analysis.whole.period.filter(|&least| least > 1 && periods.len() > 1) {
        let factors = periods.iter().map(u128::to_string).collect::<Vec<String>>().join(" × ");
        let product: u128 = periods.iter().product();
        lines.push(format!(
            "The product of the periods is {factors} = {product}; the least period is {least}."
        ));
    }
    let Some(inventory) = inventory.filter(|_| analysis.whole.kind != Kind::Extinct) else {
        return lines;
    };
    for (planes, part) in inventory.distinct_parts() {
        // A cycle says nearly all that there is to say.
        lines.push(match &part.rows()[..] {
            [row] if part.settled == analysis.whole.start && part.outcome.objects.len() == 1 => {
                format!(
                    "{} ends as one object: {}, {}.",
                    inventory.subject(planes),
                    row.title,
                    row.code
                )
            }
            _ if analysis.whole.kind == Kind::Unsettled => inventory.story(planes, part),
            _ => continue,
        });
    }
    lines
}

/// What never repeats may still be explained by a census, as a gun is, or ash that gliders leave.
fn describe<const AXES: usize>(fate: Fate<AXES>, last_seen: u64, is_explained: bool) -> String {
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
            let verdict = if is_explained { "" } else { "unsettled: " };
            format!("{verdict}no repeat up to generation {}", words::grouped(last_seen))
        }
    }
}
