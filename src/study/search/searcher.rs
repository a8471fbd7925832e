//! The trait for a way of searching soups, and the two ways that use only the cores.

use std::time::Duration;

use futures_util::future::LocalBoxFuture;

use super::queue::Queue;
use super::soup_run::SoupRun;
use super::worker::{SoupResults, Workers};
use crate::engine::Backend;
use crate::fault::Result;
use crate::host::Instant;
use crate::study::census::Outcome;

/// How long the cores are given work for at a time. A GPU's batches are collected between two slices.
const SLICE: Duration = Duration::from_millis(60);

/// The most colour soups that a worker takes at once.
const LARGEST_SHARE: u64 = 128;

/// What a searcher is given for one turn.
pub struct Turn<'a> {
    pub queue: &'a mut Queue,
    pub workers: &'a Workers,
    /// A soup that settles before this generation is not among the longest-lived.
    pub record: u64,
}

/// A way of finding what soups leave. Every searcher is exact, so all give the same haul.
pub trait Searcher: Send {
    /// Takes some soups from the queue, works for a moment, and returns the results of any soups that are done.
    fn advance<'a>(&'a mut self, turn: Turn<'a>) -> LocalBoxFuture<'a, Result<Vec<SoupResults>>>;
}

/// Steps each soup in a core's own `SoupGrid`. A soup that outgrows the grid is left unfinished.
#[derive(Default)]
pub struct OnGrids(Pace);

/// Runs each soup on an engine, as a census does.
pub struct ByCensus(Pace, Backend);

/// How many colour soups to give the cores for their next slice.
#[derive(Default)]
struct Pace(u64);

impl Searcher for OnGrids {
    fn advance<'a>(&'a mut self, turn: Turn<'a>) -> LocalBoxFuture<'a, Result<Vec<SoupResults>>> {
        let soups = &turn.workers.soups;
        let grow =
            async |run: &mut SoupRun, number: u64| Ok(run.grow(soups.cells_of(number)).await);
        Box::pin(self.0.slice(turn, grow))
    }
}

impl ByCensus {
    pub fn on(backend: Backend) -> Self {
        Self(Pace::default(), backend)
    }
}

impl Searcher for ByCensus {
    fn advance<'a>(&'a mut self, turn: Turn<'a>) -> LocalBoxFuture<'a, Result<Vec<SoupResults>>> {
        let (Self(pace, backend), soups) = (self, &turn.workers.soups);
        let census = async |run: &mut SoupRun, number: u64| {
            run.census(&soups.board_of(number)?, backend).await.map(Some)
        };
        Box::pin(pace.slice(turn, census))
    }
}

impl Pace {
    /// Finds the `outcome` of as many soups as fit in a slice.
    async fn slice(
        &mut self,
        Turn { queue, workers, record }: Turn<'_>,
        outcome: impl AsyncFn(&mut SoupRun, u64) -> Result<Option<Outcome>> + Sync,
    ) -> Result<Vec<SoupResults>> {
        let began = Instant::now();
        let cores = rayon::current_num_threads() as u64;
        let wanted = self.0.max(cores);
        // Each core has several shares, so that all of them finish at about the same time.
        let each = (wanted / (8 * cores)).clamp(1, LARGEST_SHARE);
        let shares = queue.take_shares(&workers.soups, wanted / each, each);
        let results = workers.work(&shares, record, outcome).await?;
        let done = shares.len() as u64 * each;
        self.0 = ((done as f64 * SLICE.div_duration_f64(began.elapsed())) as u64).min(4 * wanted);
        Ok(results)
    }
}
