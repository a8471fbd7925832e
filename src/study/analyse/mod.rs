//! Says what a pattern becomes: when its cycle starts, how long that is, and how far it moves.

mod details;
mod outline;
mod replay;
mod rule_range;
mod schedule;
mod sightings;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use self::details::Details;
pub use self::outline::Recurring;
use self::replay::Replay;
pub use self::rule_range::RuleRange;
use self::schedule::schedule;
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
    /// The least period.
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

    /// The generation at which the first period ends, or at which no cell is left.
    fn known_at(&self) -> Option<u64> {
        self.start?.checked_add(self.period.unwrap_or(0).try_into().ok()?)
    }

    /// The fate of independent planes together. The picture repeats when all of them do, which is
    /// first after the least common multiple of their periods, if they have then moved alike.
    fn superposed(planes: [Self; 3]) -> Self {
        let start = planes.iter().try_fold(0, |latest, plane| Some(plane.start?.max(latest)));
        let Some(start) = start else { return Self::UNSETTLED };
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
    /// The generation by which every part has repeated or died, or else the limit.
    pub generation: u64,
    /// The engine that was stepping at the end.
    pub engine: EngineKind,
}

/// Follows a set-up for at most `limit` generations, looking for a cycle that begins at its last
/// move or later. The `growing` planes are known to grow for ever, so no cycle is sought in them.
pub async fn analyse<L: Recurring<AXES>, const AXES: usize>(
    setup: &Setup<L>,
    backend: &Backend,
    limit: u64,
    growing: Colour,
    progress: impl FnMut(u64),
) -> Result<Analysis<AXES>> {
    analyse_with(fingerprint, setup, backend, limit, growing, progress).await
}

async fn analyse_with<L: Recurring<AXES>, const AXES: usize>(
    fingerprint: Fingerprint,
    setup: &Setup<L>,
    backend: &Backend,
    limit: u64,
    growing: Colour,
    mut progress: impl FnMut(u64),
) -> Result<Analysis<AXES>> {
    let last = setup.board.generation().saturating_add(limit);
    let mut run_to = async |run: &mut Run<L>, goal: u64| -> Result<()> {
        while run.generation() < goal {
            run.advance(goal).await?;
            progress(run.generation().min(last));
        }
        Ok(())
    };
    let mut run = setup.start(backend).await?;
    let moves = setup.moves.iter().map(|planned| planned.generation);
    let first = moves.filter(|&generation| generation <= last).fold(run.generation(), u64::max);
    run_to(&mut run, first).await?;
    // The schedule looks a little beyond the limit, where no later move may be made.
    let board = run.snapshot().await?;
    drop(run);
    let mut run = Run::start(backend, &board, &[]).await?;

    let follow = |planes: Colour| Part {
        replay: Replay { board: &board, backend, planes },
        sightings: Sightings::new(L::motions(board.world()), fingerprint),
        fate: (planes & growing == planes).then_some(Fate::UNSETTLED),
    };
    let parts = L::law(board.world()).map_or(vec![Colour::WHITE], ColourLaw::parts);
    let mut parts: Vec<Part<L, AXES>> = parts.into_iter().map(follow).collect();
    for generation in schedule(first, last) {
        if parts.iter().all(|part| part.fate.is_some()) {
            break;
        }
        run_to(&mut run, generation).await?;
        let cells = run.all_cells().await?;
        for part in parts.iter_mut().filter(|part| part.fate.is_none()) {
            part.fate = part.observe(&cells, generation).await?;
        }
    }
    let is_in_time = |fate: &Fate<AXES>| fate.known_at().is_some_and(|known| known <= last);
    let fates = parts.iter().map(|part| part.fate.filter(is_in_time).unwrap_or(Fate::UNSETTLED));
    let fates: Vec<Fate<AXES>> = fates.collect();
    let planes = fates[..].try_into().ok();
    Ok(Analysis {
        whole: planes.map_or(fates[0], Fate::superposed),
        planes,
        generation: fates.iter().map(|fate| fate.known_at().unwrap_or(last)).fold(first, u64::max),
        engine: run.backend().kind(),
    })
}

/// The search for the fate of one plane, or of the whole picture.
struct Part<'a, L, const AXES: usize> {
    replay: Replay<'a, L, AXES>,
    sightings: Sightings<AXES>,
    /// `None` while the search goes on.
    fate: Option<Fate<AXES>>,
}

impl<L: Recurring<AXES>, const AXES: usize> Part<'_, L, AXES> {
    /// Takes `all` the cells of a generation, and returns the part's fate if they reveal it.
    async fn observe(&mut self, all: &Pattern, generation: u64) -> Result<Option<Fate<AXES>>> {
        let Some(outline) = self.replay.outline(all) else {
            return self.replay.extinction(generation).await.map(Some);
        };
        for earlier in self.sightings.record(generation, &outline) {
            let gap = generation - earlier;
            if gap.is_multiple_of(L::rule_period(self.replay.board.world()))
                && let Some(fate) = self.replay.cycle(earlier, gap).await?
            {
                return Ok(Some(fate));
            }
        }
        Ok(None)
    }
}
