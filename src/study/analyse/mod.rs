//! Says what a pattern becomes: when its cycle starts, how long that is, and how far it moves.

mod character;
mod outline;
mod sightings;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use self::character::Character;
use self::outline::Outline;
pub use self::outline::Recurring;
use self::sightings::{Fingerprint, Sightings, fingerprint};
use crate::engine::{Backend, EngineKind, Run};
use crate::fault::Result;
use crate::model::{Colour, ColourLaw, Pattern};
use crate::source::Setup;
use crate::study::periods::gcd;

/// What a pattern becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Nothing is left.
    Extinct,
    /// It no longer changes.
    Still,
    /// It repeats where it is.
    Oscillator,
    /// It repeats, displaced.
    Spaceship,
    /// Every plane repeats, but they move apart.
    Drifting,
    /// Nothing repeated within the limit.
    Unsettled,
}

/// What one plane, or the whole picture, becomes. What has no meaning for the kind is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fate<const AXES: usize = 2> {
    pub kind: Kind,
    /// The first generation of the cycle, or of emptiness.
    pub start: Option<u64>,
    /// The least one.
    pub period: Option<u128>,
    /// How far it moves in a period.
    pub shift: Option<[i128; AXES]>,
}

impl<const AXES: usize> Fate<AXES> {
    pub const UNSETTLED: Self =
        Self { kind: Kind::Unsettled, start: None, period: None, shift: None };

    pub fn from(start: u64, kind: Kind) -> Self {
        Self { kind, start: Some(start), ..Self::UNSETTLED }
    }

    pub fn cycle(start: u64, period: u128, shift: [i128; AXES]) -> Self {
        let kind = match (period, shift == [0; AXES]) {
            (1, true) => Kind::Still,
            (_, true) => Kind::Oscillator,
            _ => Kind::Spaceship,
        };
        Self { kind, start: Some(start), period: Some(period), shift: Some(shift) }
    }

    /// The fate of independent planes together. The picture repeats when all of them do, which is
    /// first after the least common multiple of their periods, if they have then moved alike.
    fn superposed(planes: [Self; 3]) -> Self {
        let Some(start) = planes.iter().try_fold(0, |latest, plane| Some(plane.start?.max(latest)))
        else {
            return Self::UNSETTLED;
        };
        let cycles = planes.iter().filter_map(|plane| plane.period.zip(plane.shift));
        let period =
            cycles.clone().fold(1, |whole, (period, _)| whole / gcd(whole, period) * period);
        let mut shifts =
            cycles.map(|(own, shift)| shift.map(|cells| cells * (period / own) as i128));
        match shifts.next() {
            None => Self::from(start, Kind::Extinct),
            Some(shift) if shifts.all(|other| other == shift) => Self::cycle(start, period, shift),
            Some(_) => Self::from(start, Kind::Drifting),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Analysis<const AXES: usize = 2> {
    pub whole: Fate<AXES>,
    /// Red, green and blue, under superposition. Under majority they have no fates of their own.
    pub planes: Option<[Fate<AXES>; 3]>,
    /// The last generation that was looked at.
    pub generation: u64,
    /// The one that made it.
    pub engine: EngineKind,
}

/// Follows a set-up for at most `limit` generations, looking for a cycle that begins at its last
/// move or later.
pub async fn analyse<L: Recurring<AXES>, const AXES: usize>(
    setup: &Setup<L>,
    backend: &Backend,
    limit: u64,
    progress: impl FnMut(u64),
) -> Result<Analysis<AXES>> {
    analyse_with(fingerprint, setup, backend, limit, progress).await
}

async fn analyse_with<L: Recurring<AXES>, const AXES: usize>(
    fingerprint: Fingerprint,
    setup: &Setup<L>,
    backend: &Backend,
    limit: u64,
    mut progress: impl FnMut(u64),
) -> Result<Analysis<AXES>> {
    let mut run = setup.start(backend).await?;
    let last = run.generation().saturating_add(limit);
    let moves = setup.moves.iter().map(|planned| planned.generation);
    let mut next = moves.filter(|&generation| generation <= last).fold(run.generation(), u64::max);
    let follow = |planes: Colour| Part {
        planes,
        sightings: Sightings::new(L::freedoms(run.world()), next, fingerprint),
        fate: Fate::UNSETTLED,
    };
    let parts = L::law(run.world()).map_or(vec![Colour::WHITE], ColourLaw::parts);
    let mut parts: Vec<Part<AXES>> = parts.into_iter().map(follow).collect();
    loop {
        while run.generation() < next {
            run.advance(next).await?;
            progress(run.generation());
        }
        let cells = run.all_cells().await?;
        for part in parts.iter_mut().filter(|part| part.fate == Fate::UNSETTLED) {
            part.observe(&cells, next, setup, backend).await?;
        }
        if next == last || parts.iter().all(|part| part.fate != Fate::UNSETTLED) {
            break;
        }
        next += 1;
    }
    let fates: Vec<Fate<AXES>> = parts.iter().map(|part| part.fate).collect();
    let planes = fates[..].try_into().ok();
    let whole = planes.map_or(fates[0], Fate::superposed);
    Ok(Analysis { whole, planes, generation: next, engine: run.backend().kind() })
}

/// Something that evolves by itself: one plane, or the whole picture.
struct Part<const AXES: usize> {
    planes: Colour,
    sightings: Sightings<AXES>,
    fate: Fate<AXES>,
}

impl<const AXES: usize> Part<AXES> {
    fn outline<L: Recurring<AXES>>(&self, world: L::World, all: &Pattern) -> Option<Outline<AXES>> {
        match self.planes {
            Colour::WHITE => L::outline(world, all.clone()),
            plane => L::outline(world, all.recoloured(plane, Colour::RED)),
        }
    }

    async fn observe<L: Recurring<AXES>>(
        &mut self,
        all: &Pattern,
        generation: u64,
        setup: &Setup<L>,
        backend: &Backend,
    ) -> Result<()> {
        let Some(outline) = self.outline::<L>(setup.board.world(), all) else {
            self.fate = Fate::from(generation, Kind::Extinct);
            return Ok(());
        };
        for (earlier, shift) in self.sightings.record(&outline) {
            let period = generation - earlier;
            if period.is_multiple_of(L::beat(setup.board.world()))
                && self.repeats(setup.start(backend).await?, earlier, period).await?
            {
                // Beside a wall, a cycle may have begun before it could be known to go on for ever.
                let mut first = earlier;
                while self.sightings.looks_to_repeat_before(first, period, shift)
                    && self.repeats(setup.start(backend).await?, first - 1, period).await?
                {
                    first -= 1;
                }
                self.fate = Fate::cycle(first, period.into(), shift.map(i128::from));
                break;
            }
        }
        Ok(())
    }

    /// Runs history again to compare the cells themselves, since fingerprints can collide.
    async fn repeats<L: Recurring<AXES>>(
        &self,
        mut replay: Run<L>,
        first: u64,
        period: u64,
    ) -> Result<bool> {
        let mut seen = Vec::new();
        for generation in [first, first + period] {
            replay.run_to(generation).await?;
            let all = replay.all_cells().await?;
            seen.push(self.outline::<L>(replay.world(), &all).map(|outline| outline.cells));
        }
        Ok(seen[0] == seen[1])
    }
}
