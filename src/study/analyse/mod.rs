//! Says what a pattern becomes: when its cycle starts, how long that is, and how far it moves.

mod history;
#[cfg(test)]
mod tests;

use serde::Serialize;

use self::history::{Fingerprint, History, fingerprint};
use crate::Result;
use crate::engine::{EngineKind, Simulation};
use crate::model::{Colour, ColourLaw, Pattern, Plane, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Extinct,
    Still,
    Oscillator,
    Spaceship,
    /// Every plane repeats, but they move apart.
    Drifting,
    /// Nothing repeated within the limit.
    Unsettled,
}

/// What one plane, or the whole picture, becomes. What has no meaning for the kind is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(bound = "[i128; AXES]: Serialize")]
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

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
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

impl<const AXES: usize> Analysis<AXES> {
    /// From the fates of the three planes, or from that of the whole.
    pub fn of(parts: Vec<Fate<AXES>>, generation: u64, engine: EngineKind) -> Self {
        let planes = parts[..].try_into().ok();
        Self { whole: planes.map_or(parts[0], Fate::superposed), planes, generation, engine }
    }
}

/// Follows the simulation that `start` makes for at most `limit` generations, looking for a cycle
/// that begins at generation `from` or later. No move may be due after that.
pub fn analyse(
    start: impl Fn() -> Result<Simulation>,
    from: u64,
    limit: u64,
    progress: impl FnMut(u64),
) -> Result<Analysis> {
    analyse_with(fingerprint, start, from, limit, progress)
}

fn analyse_with(
    fingerprint: Fingerprint,
    start: impl Fn() -> Result<Simulation>,
    from: u64,
    limit: u64,
    mut progress: impl FnMut(u64),
) -> Result<Analysis> {
    let mut simulation = start()?;
    let (world, last) = (simulation.world(), simulation.generation().saturating_add(limit));
    simulation.run_to(from.min(last), &mut progress)?;
    let parts: Vec<Option<Plane>> = match world.law {
        ColourLaw::Superposition => Plane::ALL.map(Some).into(),
        ColourLaw::Majority => vec![None],
    };
    let follow = |plane| Part {
        plane,
        history: History::new(world.space, simulation.generation(), fingerprint),
        fate: Fate::UNSETTLED,
    };
    let mut parts: Vec<Part> = parts.into_iter().map(follow).collect();
    loop {
        let board = simulation.board()?;
        for part in parts.iter_mut().filter(|part| part.fate == Fate::UNSETTLED) {
            part.observe(&board.pattern, board.generation, &start)?;
        }
        if board.generation == last || parts.iter().all(|part| part.fate != Fate::UNSETTLED) {
            break;
        }
        simulation.run_to(board.generation + 1, &mut progress)?;
    }
    Ok(Analysis::of(
        parts.iter().map(|part| part.fate).collect(),
        simulation.generation(),
        simulation.engine(),
    ))
}

/// Something that evolves by itself: one plane, or the whole picture.
struct Part {
    plane: Option<Plane>,
    history: History,
    fate: Fate,
}

impl Part {
    fn cells(&self, pattern: &Pattern) -> Pattern {
        self.plane.map_or_else(
            || pattern.clone(),
            |plane| pattern.recoloured(plane.colour(), Colour::RED),
        )
    }

    fn observe(
        &mut self,
        pattern: &Pattern,
        generation: u64,
        start: &impl Fn() -> Result<Simulation>,
    ) -> Result<()> {
        let cells = self.cells(pattern);
        let Some(bounds) = cells.bounds() else {
            self.fate = Fate::from(generation, Kind::Extinct);
            return Ok(());
        };
        for (earlier, shift) in self.history.record(&cells, bounds) {
            let period = generation - earlier;
            let repeats = |first: u64| self.repeats(start()?, first, period, shift);
            if repeats(earlier)? {
                // Beside a wall, a cycle may have begun before it could be known to go on for ever.
                let mut first = earlier;
                while self.history.looks_to_repeat_before(first, period, shift)
                    && repeats(first - 1)?
                {
                    first -= 1;
                }
                self.fate = Fate::cycle(first, period.into(), [shift.x.into(), shift.y.into()]);
                break;
            }
        }
        Ok(())
    }

    /// Runs history again to compare the cells themselves, since fingerprints can collide.
    fn repeats(
        &self,
        mut replay: Simulation,
        first: u64,
        period: u64,
        shift: Point,
    ) -> Result<bool> {
        let mut cells_at = |generation: u64| {
            replay.run_to(generation, |_| ())?;
            replay.board().map(|board| self.cells(&board.pattern))
        };
        Ok(cells_at(first)?.shifted(shift) == cells_at(first + period)?)
    }
}
