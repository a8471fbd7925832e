//! What a pattern becomes.

use std::fmt;

use serde::Serialize;

use super::{Observer, census};
use crate::engine::{Backend, EngineKind};
use crate::fault::{Cause, Result};
use crate::model::{Colour, Plane};
use crate::source::{Opened, Setup};
use crate::study::analyse::{self as study, Details, Kind, Recurring, RuleRange};
use crate::study::census::Inventory;
use crate::words;

pub async fn analyse(
    opened: Opened,
    limit: u64,
    backend: &Backend,
    observer: &dyn Observer,
) -> Result<Analysis> {
    let setup = match opened {
        Opened::Flat(setup) => setup.unannotated()?.unwrap_or(*setup),
        Opened::Volume(setup) => return Analysis::of(&setup, None, limit, backend, observer).await,
    };
    let inventory = match census(&setup, limit, backend, observer).await {
        // The rule has no census, or the board is too large for one.
        Err(fault) if matches!(fault.cause, Cause::Input | Cause::Limit | Cause::OutOfRange) => {
            observer.notice(fault.at("looking only for cycles, and not for objects").message);
            None
        }
        inventory => Some(inventory?.0),
    };
    let mut analysis = Analysis::of(&setup, inventory.as_ref(), limit, backend, observer).await?;
    let last = match analysis.whole.kind {
        Kind::Unsettled => inventory.as_ref().and_then(Inventory::end_of_history),
        _ => Some(analysis.generation),
    };
    let Some(last) = last else { return Ok(analysis) };
    analysis.rules =
        match observer.track(0, async |_| RuleRange::of(&setup, last, backend).await).await {
            Err(fault) if fault.cause == Cause::Limit => {
                observer.notice(fault.message);
                None
            }
            rules => rules?,
        };
    Ok(analysis)
}

/// What [`analyse`](crate::analyse) has found.
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    #[serde(flatten)]
    whole: Fate,
    #[serde(skip_serializing_if = "Option::is_none")]
    planes: Option<Planes<Fate>>,
    #[serde(flatten)]
    whole_details: Details,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Planes<Details>>,
    rules: Option<RuleRange>,
    generation: u64,
    engine: EngineKind,
    #[serde(skip)]
    text: String,
}

/// What one plane, or the whole picture, becomes. Fields that do not apply to its kind are `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fate {
    /// Whether it dies, stays, oscillates or travels.
    pub kind: Kind,
    /// The first generation of its cycle, or of emptiness.
    pub start: Option<u64>,
    /// The least period.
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

impl<T> Planes<T> {
    fn new([red, green, blue]: [T; 3]) -> Self {
        Self { red, green, blue }
    }

    fn get(&self, plane: Plane) -> &T {
        [&self.red, &self.green, &self.blue][plane as usize]
    }
}

impl Analysis {
    /// The fate of all the planes together.
    pub fn whole(&self) -> &Fate {
        &self.whole
    }

    /// One plane's fate. There is none under the majority law, or under a rule of several states.
    pub fn plane(&self, plane: Plane) -> Option<&Fate> {
        Some(self.planes.as_ref()?.get(plane))
    }

    /// The speed, heat, lifespan and growth of one plane, or with `None` of all of them together.
    pub fn details(&self, plane: Option<Plane>) -> Option<&Details> {
        let Some(plane) = plane else { return Some(&self.whole_details) };
        Some(self.details.as_ref()?.get(plane))
    }

    /// The least and the greatest isotropic rules under which the pattern has the same history. There are none unless
    /// its whole history is known, its own rule is isotropic, and its board has no reflecting or twisted side.
    pub fn rules(&self) -> Option<&RuleRange> {
        self.rules.as_ref()
    }

    /// The last generation that was looked at.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The engine that made the last generations.
    pub fn engine(&self) -> EngineKind {
        self.engine
    }

    async fn of<L: Recurring<AXES>, const AXES: usize>(
        setup: &Setup<L>,
        inventory: Option<&Inventory>,
        limit: u64,
        backend: &Backend,
        observer: &dyn Observer,
    ) -> Result<Self> {
        observer.notices(setup.late_moves(limit));
        let (found, details) = observer
            .track(limit, async |done| {
                let progress = |reached: u64| done.set(reached - setup.board.generation());
                let growing = inventory.map_or(Colour::EMPTY, Inventory::growing_planes);
                let found = study::analyse(setup, backend, limit, growing, progress).await?;
                Ok((found, Details::all(setup, backend, &found, inventory).await?))
            })
            .await?;
        let fate = |study::Fate { kind, start, period, shift }| Fate {
            kind,
            start,
            period,
            shift: shift.map(Vec::from),
        };
        Ok(Self {
            text: in_words(&found, &details, inventory).join("\n"),
            whole: fate(found.whole),
            planes: found.planes.map(|planes| Planes::new(planes.map(fate))),
            whole_details: details[0].clone(),
            details: <[_; 4]>::try_from(details).ok().map(|[_, planes @ ..]| Planes::new(planes)),
            rules: None,
            generation: found.generation,
            engine: found.engine,
        })
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)?;
        match &self.rules {
            Some(RuleRange { min, max }) if min == max => {
                write!(out, "\nNo other isotropic rule gives this history.")
            }
            Some(RuleRange { min, max }) => {
                write!(out, "\nEvery rule from {min} to {max} gives this history.")
            }
            None => Ok(()),
        }
    }
}

fn in_words<const AXES: usize>(
    analysis: &study::Analysis<AXES>,
    details: &[Details],
    inventory: Option<&Inventory>,
) -> Vec<String> {
    // Planes that all share the whole's fate, as a white pattern's do, are not listed.
    let planes =
        analysis.planes.filter(|planes| *planes != [analysis.whole; 3]).into_iter().flatten();
    let named = Plane::ALL.map(|plane| plane.colour().name()).into_iter().zip(planes.clone());
    let is_explained = inventory.is_some_and(|inventory| inventory.settled().is_some());
    let line = |((name, fate), details): ((&str, study::Fate<AXES>), &Details)| {
        let speed = details.speed.as_ref().map_or(String::new(), |speed| format!("; {speed}"));
        let heat = details.heat.map_or(String::new(), |heat| format!("; heat {heat:.1}"));
        format!("{name:6} {}{speed}{heat}", describe(fate, analysis.generation, is_explained))
    };
    let whole = (("whole", analysis.whole), &details[0]);
    let mut lines: Vec<String> = named.zip(&details[1..]).chain([whole]).map(line).collect();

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
        // If there is a cycle, the census adds only the name of a lone object.
        lines.push(match &part.rows()[..] {
            [row] if part.settled == analysis.whole.start && part.outcome.objects.len() == 1 => {
                let subject = inventory.subject(planes);
                format!("{subject} ends as one object: {}, {}.", row.title, row.code)
            }
            _ if analysis.whole.kind == Kind::Unsettled => inventory.story(planes, part),
            _ => continue,
        });
    }
    lines
}

/// `is_explained` means that a census accounts for a pattern that never repeats: a gun, say, or escaping gliders.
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
