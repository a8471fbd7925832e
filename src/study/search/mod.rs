//! Runs Catagolue's soups by the thousand, and counts what they leave.
//!
//! `Search` keeps the haul. A `Schedule` gives the soups to `Searcher`s, which find what they leave.

mod catalogue;
mod finds;
mod haul;
mod on_gpu;
mod queue;
mod schedule;
mod searcher;
mod soup_run;
#[cfg(test)]
mod tests;
mod worker;

use std::ops::Range;

pub use self::finds::{Find, Finds};
pub use self::haul::{Haul, Methuselah, Origin, Sighting};
pub use self::on_gpu::GpuLoad;
use self::schedule::Schedule;
use self::soup_run::MOST_SOUP_CELLS;
pub use self::soup_run::{SoupRun, SoupRuns};
use self::worker::SoupResults;
use crate::engine::{Backend, EngineKind};
use crate::fault::{Fault, Result};
use crate::format::hashsoup::Soups;
use crate::model::{GOLDEN_RATIO, Size, scrambled};
use crate::study::census::{Outcome, USUAL_LIMIT, lifespan};
use crate::words;

/// A search fails once this many soups, and half of all so far, have not settled.
const UNSETTLED_TO_GIVE_UP: u64 = 6;

/// Lifespans are measured only for candidates for the longest-lived soups, once this many have collected.
const MOST_CANDIDATES: usize = 4096;

pub struct Search {
    soups: Soups,
    pub schedule: Schedule,
    haul: Haul,
    candidates: Vec<(u64, Outcome)>,
    exploded: u64,
}

/// A seed that nobody is likely to have searched, in Catagolue's style.
pub fn fresh_seed() -> String {
    let now = web_time::SystemTime::now().duration_since(web_time::UNIX_EPOCH).unwrap_or_default();
    let chance = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), now);
    format!("k_{:012x}_", scrambled(chance.wrapping_add(GOLDEN_RATIO)) >> 16)
}

impl Search {
    /// Prepares to search the soups `numbers`, except for those that an `earlier` haul already has.
    pub fn new(
        soups: Soups,
        numbers: Range<u64>,
        earlier: Option<Haul>,
        backend: Backend,
    ) -> Result<Self> {
        let haul = Self::opening(&soups, &numbers, earlier)?;
        let schedule = Schedule::new(soups.clone(), haul.missing(numbers), backend);
        Ok(Self { soups, schedule, haul, candidates: Vec::new(), exploded: 0 })
    }

    /// Refuses soups that cannot be searched, and gives the haul to start from.
    pub fn opening(soups: &Soups, numbers: &Range<u64>, earlier: Option<Haul>) -> Result<Haul> {
        soups.world.checked()?.rule.check_plain("a search")?;
        if numbers.end > Soups::MOST {
            let last = words::grouped(Soups::MOST - 1);
            return Err(Fault::input(format!("soups are numbered up to {last}")));
        }
        let side = if soups.symmetry.images() > 1 { 32 } else { 16 };
        if !soups.world.space.extent().holds(Size::new(side, side).centred()) {
            let message =
                format!("{} soups need a board of at least {side}x{side}", soups.symmetry);
            return Err(Fault::input(message));
        }
        let mut haul = Haul::new(Origin::of(soups), 0..0);
        earlier.map_or(Ok(()), |earlier| haul.merge(earlier))?;
        Ok(haul)
    }

    /// How many soups are still to be counted.
    pub fn remaining(&self) -> u64 {
        self.schedule.remaining()
    }

    /// The engine that runs most of the soups.
    pub fn engine(&self) -> EngineKind {
        self.schedule.engine()
    }

    /// Does a moment's work. After a failure the haul is still sound.
    pub async fn advance(&mut self) -> Result<()> {
        let results = self.schedule.advance(&self.haul).await?;
        self.merge_results(results).await
    }

    /// The haul of the soups counted so far. The candidates' lifespans are measured first.
    pub async fn haul(&mut self) -> Result<&Haul> {
        self.candidates.sort_unstable_by_key(|(_, ash)| ash.generation);
        let backend = Backend::cpu();
        while let Some((number, ash)) =
            self.candidates.pop_if(|(_, ash)| ash.generation >= self.haul.lifespan_to_beat())
        {
            let board = self.soups.board_of(number)?;
            let lifespan = lifespan(&board, &ash.objects, ash.generation, &backend).await?;
            self.haul.add_methuselah(Methuselah { lifespan, source: self.soups.source_of(number) });
        }
        self.candidates.clear();
        Ok(&self.haul)
    }

    /// Adds the workers' results to the haul. Fails if too few of the soups settle for the search to be useful.
    async fn merge_results(&mut self, all: Vec<SoupResults>) -> Result<()> {
        for results in all {
            results.hauls.into_iter().try_for_each(|haul| self.haul.merge(haul))?;
            self.candidates.extend(results.candidates);
            self.exploded += results.exploded;
        }
        if self.candidates.len() > MOST_CANDIDATES {
            Box::pin(self.haul()).await?;
        }
        let Haul { soups, unsettled_soups, ref unsettled, .. } = self.haul;
        if unsettled_soups < UNSETTLED_TO_GIVE_UP
            || 2 * unsettled_soups < soups
            || self.remaining() == 0
        {
            return Ok(());
        }
        let (generation, cells) = (words::grouped(USUAL_LIMIT), words::grouped(MOST_SOUP_CELLS));
        let (verdict, fate) = match self.exploded {
            0 => ("do not settle", format!("were still going at generation {generation}")),
            count => ("explode", format!("never settled, and {count} grew past {cells} cells")),
        };
        Err(Fault::limit(format!(
            "the soups of {} {verdict}: {unsettled_soups} of the first {soups} {fate}. To see one, open {}",
            self.soups.world.rule,
            unsettled.first().map_or("", String::as_str)
        )))
    }
}
