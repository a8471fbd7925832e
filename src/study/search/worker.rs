//! Shares soups among the cores, and counts what each soup leaves.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::haul::{Haul, Origin, SAMPLES, Sighting};
use super::soup_run::{SoupRun, SoupRuns};
use crate::engine::cpu::Vectors;
use crate::fault::Result;
use crate::format::hashsoup::{self, Soups};
use crate::host::{self, Instant};
use crate::model::Board;
use crate::study::census::{Cell, Ending, Figure, Outcome, figures};

/// What a worker has found in a range of soups.
#[derive(Default)]
pub struct SoupResults {
    pub hauls: Vec<Haul>,
    /// The soups that the searcher could not finish, which are in none of the hauls.
    pub unfinished: Vec<Range<u64>>,
    /// Soups that may be among the longest-lived.
    pub candidates: Vec<(u64, Outcome)>,
    pub exploded: u64,
    /// How long the core took.
    pub time: Duration,
}

#[derive(Default)]
struct Tally {
    /// The count of each object, and the first soups that make it.
    objects: FxHashMap<Arc<str>, (u64, Vec<u64>)>,
    figures: FxHashMap<String, (u64, Vec<u64>, Figure)>,
    unsettled: Vec<u64>,
}

pub struct Workers {
    pub soups: Soups,
    pub runs: SoupRuns,
}

impl Soups {
    /// How many numbers a colour soup takes up: under superposition each plane has its own.
    pub fn stride(&self) -> u64 {
        if self.world.layout().is_coupled() { 1 } else { 3 }
    }

    /// The colour soups that the soups `numbers` are part of.
    pub fn colour_soups(&self, numbers: &Range<u64>) -> Range<u64> {
        numbers.start / self.stride()..numbers.end.div_ceil(self.stride())
    }

    pub fn source_of(&self, number: u64) -> String {
        if self.stride() == 1 { self.coloured_source(number) } else { self.plain_source(number) }
    }

    pub fn cells_of(&self, number: u64) -> impl Iterator<Item = Cell> + use<> {
        let rows = if self.stride() == 1 { self.coloured(number) } else { [self.plain(number); 3] };
        hashsoup::cells(rows)
    }

    pub fn board_of(&self, number: u64) -> Result<Board> {
        Board::of(self.world, self.cells_of(number).collect())
    }
}

impl Workers {
    pub fn new(soups: Soups, vectors: Vectors) -> Self {
        Self { runs: SoupRuns::new(vectors, soups.world), soups }
    }

    /// Shares some ranges of soups among the cores, and counts the `outcome` of each soup. A soup with no outcome is
    /// left unfinished. Those not known to settle before generation `record` become candidates.
    pub async fn work(
        &self,
        shares: &[Range<u64>],
        record: u64,
        outcome: impl AsyncFn(&mut SoupRun, u64) -> Result<Option<Outcome>> + Sync,
    ) -> Result<Vec<SoupResults>> {
        host::for_each(shares, async |share| {
            self.runs
                .lend(async |run| self.work_on(share.clone(), record, run, &outcome).await)
                .await
        })
        .await
    }

    async fn work_on(
        &self,
        numbers: Range<u64>,
        record: u64,
        run: &mut SoupRun,
        outcome: &impl AsyncFn(&mut SoupRun, u64) -> Result<Option<Outcome>>,
    ) -> Result<SoupResults> {
        let began = Instant::now();
        let stride = self.soups.stride();
        let mut results = SoupResults::default();
        let mut tally = Tally::default();
        let mut first = numbers.start;
        for colour_soup in self.soups.colour_soups(&numbers) {
            let all = stride * colour_soup..stride * (colour_soup + 1);
            let own = all.start.max(numbers.start)..all.end.min(numbers.end);
            // A colour soup's figures are counted by the share that has its red plane, which needs the other two.
            let needed = if own.start == all.start { all } else { own.clone() };
            let mut outcomes = Vec::with_capacity(3);
            for number in needed.clone() {
                outcomes.extend(outcome(run, number).await?);
            }
            if outcomes.len() < needed.count() {
                let haul = std::mem::take(&mut tally).into_haul(&self.soups, first..own.start);
                results.hauls.push(haul);
                first = own.end;
                results.unfinished.push(own);
                continue;
            }
            if let [red, green, blue] = &outcomes[..] {
                let planes = [red, green, blue].map(|outcome| match outcome.ending {
                    Ending::Unsettled { .. } => &[],
                    _ => &outcome.objects[..],
                });
                figures(self.soups.world.space, planes, 0)
                    .into_iter()
                    .for_each(|figure| tally.add_figure(figure, colour_soup));
            }
            for (number, outcome) in own.zip(outcomes) {
                tally.add(&outcome, number);
                match outcome.ending {
                    Ending::Settled if outcome.generation >= record => {
                        results.candidates.push((number, outcome))
                    }
                    Ending::Unsettled { has_exploded: true, .. } => results.exploded += 1,
                    _ => {}
                }
            }
        }
        results.hauls.push(tally.into_haul(&self.soups, first..numbers.end));
        Ok(SoupResults { time: began.elapsed(), ..results })
    }
}

impl Tally {
    fn add(&mut self, outcome: &Outcome, number: u64) {
        let growth = match &outcome.ending {
            Ending::Settled => None,
            Ending::Growing(growth) => Some(growth.code.as_str().into()),
            Ending::Unsettled { .. } => return self.unsettled.push(number),
        };
        for code in outcome.objects.iter().map(|object| object.form.code.clone()).chain(growth) {
            let (count, soups) = self.objects.entry(code).or_default();
            note(count, soups, number);
        }
    }

    fn add_figure(&mut self, figure: Figure, colour_soup: u64) {
        let (count, soups, first) =
            self.figures.entry(figure.kind()).or_insert_with(|| (0, Vec::new(), figure.clone()));
        // Which of a soup's figures comes first depends on the engine.
        if soups[..] == [colour_soup] && figure.code() < first.code() {
            *first = figure;
        }
        note(count, soups, colour_soup);
    }

    fn into_haul(self, soups: &Soups, numbers: Range<u64>) -> Haul {
        let mut haul = Haul::new(Origin::of(soups), numbers);
        let sources = |numbers: Vec<u64>| {
            numbers.into_iter().map(|number| soups.source_of(number)).collect::<Vec<String>>()
        };
        for (code, (count, numbers)) in self.objects {
            haul.objects.insert(code.to_string(), count);
            haul.samples.insert(code.to_string(), sources(numbers));
        }
        for (kind, (count, numbers, figure)) in self.figures {
            let samples = numbers.into_iter().map(|number| soups.coloured_source(number)).collect();
            let seen = Sighting { period: figure.period(), count, samples, code: figure.code() };
            haul.figures.insert(kind, seen);
        }
        haul.unsettled_soups = self.unsettled.len() as u64;
        haul.unsettled = sources(self.unsettled);
        haul
    }
}

/// Counts one more, and keeps soup `number` if it is among the first. The soups must come in order.
fn note(count: &mut u64, soups: &mut Vec<u64>, number: u64) {
    *count += 1;
    if soups.len() < SAMPLES && soups.last() != Some(&number) {
        soups.push(number);
    }
}
