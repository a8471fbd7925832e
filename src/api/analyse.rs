//! What a pattern becomes.

use std::fmt;

use serde::Serialize;

use super::census::{check_limit, inventory};
use super::{Control, Source};
use crate::engine::Backend;
use crate::fault::{Cause, Result};
use crate::model::{Colour, Plane};
use crate::source::{Opened, Setup};
use crate::study::analyse::{self as study, Character, Kind, Recurring};
use crate::study::census::Inventory;
use crate::words;

/// Says what a source and each of its planes become, looking through at most `limit` generations.
///
/// ```
/// use lifeplus::{Control, FateKind, Plane, Source};
///
/// let analysis = lifeplus::analyse(&Source::new("pulsars"), 100, &Control::default())?;
/// assert_eq!((analysis.whole().kind, analysis.whole().period), (FateKind::Oscillator, Some(30)));
/// assert_eq!(analysis.plane(Plane::Blue).and_then(|blue| blue.period), Some(15));
/// # Ok::<(), lifeplus::Error>(())
/// ```
pub fn analyse(source: &Source, limit: u64, control: &Control) -> crate::Result<Analysis> {
    check_limit(limit)?;
    let backend = control.backend()?;
    Ok(match source.load(std::slice::from_ref(&backend), control)? {
        Opened::Flat(setup) => {
            let setup = setup.unannotated()?.unwrap_or(*setup);
            let inventory = match inventory(&setup, limit, &backend, control) {
                // The rule has no census, or the board is too large for one.
                Err(fault)
                    if matches!(fault.cause, Cause::Input | Cause::Limit | Cause::OutOfRange) =>
                {
                    control.notice(format_args!("only cycles are looked for: {fault}"));
                    None
                }
                inventory => Some(inventory?),
            };
            Analysis::of(&setup, inventory.as_ref(), limit, &backend, control)
        }
        Opened::Volume(setup) => Analysis::of(&setup, None, limit, &backend, control),
    }?)
}

/// What [`analyse`] has found. Its JSON also has speeds, heats, lifespans and growth.
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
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
    #[serde(skip)]
    text: String,
}

/// What one plane, or the whole picture, becomes. What has no meaning for its kind is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fate {
    /// Whether it dies, stays, oscillates or travels.
    pub kind: Kind,
    /// The first generation of its cycle, or of emptiness.
    pub start: Option<u64>,
    /// The least one.
    pub period: Option<u128>,
    /// How far it moves in a period, along each axis.
    pub shift: Option<Vec<i128>>,
}

#[derive(Clone, Debug, Serialize)]
struct Planes<T> {
    red: T,
    green: T,
    blue: T,
}

impl Analysis {
    /// That of the picture.
    pub fn whole(&self) -> &Fate {
        &self.whole
    }

    /// A plane has no fate of its own under the majority law, or under a rule of several states.
    pub fn plane(&self, plane: Plane) -> Option<&Fate> {
        self.planes.as_ref().map(|Planes { red, green, blue }| [red, green, blue][plane as usize])
    }

    fn of<L: Recurring<AXES>, const AXES: usize>(
        setup: &Setup<L>,
        inventory: Option<&Inventory>,
        limit: u64,
        backend: &Backend,
        control: &Control,
    ) -> Result<Self> {
        control.notices(setup.late_moves(limit));
        let (found, characters) = control.attend(limit, async |done| {
            let progress = |reached: u64| done.set(reached - setup.board.generation());
            let growing = inventory.map_or(Colour::EMPTY, Inventory::growing_planes);
            let found = study::analyse(setup, backend, limit, growing, progress).await?;
            Ok((found, Character::all(setup, backend, &found, inventory).await?))
        })?;
        let fate = |study::Fate { kind, start, period, shift }| Fate {
            kind,
            start,
            period,
            shift: shift.map(Vec::from),
        };
        Ok(Self {
            text: in_words(&found, &characters, inventory).join("\n"),
            whole: fate(found.whole),
            planes: found.planes.map(|planes| planes.map(fate)).map(|[red, green, blue]| Planes {
                red,
                green,
                blue,
            }),
            character: characters[0].clone(),
            details: <[Character; 4]>::try_from(characters)
                .ok()
                .map(|[_, red, green, blue]| Planes { red, green, blue }),
            generation: found.generation,
            engine: found.engine.name(),
        })
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

fn in_words<const AXES: usize>(
    analysis: &study::Analysis<AXES>,
    characters: &[Character],
    inventory: Option<&Inventory>,
) -> Vec<String> {
    // A white pattern has the same to say four times.
    let planes =
        analysis.planes.filter(|planes| *planes != [analysis.whole; 3]).into_iter().flatten();
    let named = Plane::ALL.map(|plane| plane.colour().name()).into_iter().zip(planes.clone());
    let is_explained = inventory.is_some_and(|inventory| inventory.settled().is_some());
    let line = |((name, fate), character): ((&str, study::Fate<AXES>), &Character)| {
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
fn describe<const AXES: usize>(
    fate: study::Fate<AXES>,
    last_seen: u64,
    is_explained: bool,
) -> String {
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
