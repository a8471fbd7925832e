//! Searches batches of soups on a GPU, and finishes on the cores those that come back.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use futures_util::future::LocalBoxFuture;

use super::catalogue::{Catalogue, is_closed};
use super::haul::{Haul, Origin, are_all_before};
use super::queue::Queue;
use super::searcher::{Searcher, Turn};
use super::soup_run::SoupRun;
use super::worker::{SoupResults, Workers};
use crate::device::Gpu;
use crate::engine::gpu::soups::{Ash, Batch, CYCLE, Fate, Order, Recipe, Results, SoupPass};
use crate::fault::{Fault, Result};
use crate::format::hashsoup::Soups;
use crate::host::Instant;
use crate::study::census::{Ending, Object, Outcome};

/// The fewest colour soups of a batch that are worth giving to a core of their own, since few of them come back.
const SMALLEST_SHARE: u64 = 256;

/// The soups that a kernel must get right before it is used.
const CHECKED_SOUPS: Range<u64> = 0..18;

pub struct OnGpu {
    pass: SoupPass,
    catalogue: Catalogue,
    batches: VecDeque<(Range<u64>, Batch)>,
    /// A card works on one batch while the next waits. A software driver would block in submitting a second.
    most_batches: usize,
    load: GpuLoad,
}

/// How much work a GPU's soups have made for the host.
#[derive(Clone, Copy, Default)]
pub struct GpuLoad {
    pub soups: u64,
    /// The soups that the GPU did not count. If one plane of a colour soup comes back, all three do.
    pub returned: u64,
    /// Summed over the cores.
    pub host_time: Duration,
}

impl OnGpu {
    /// Compiles the kernel, and checks it in case the driver has compiled it wrongly.
    pub async fn start(gpu: &Gpu, workers: &Workers) -> Result<Self> {
        let started = Self::new(gpu, &workers.soups)?;
        let check = async { Self::new(gpu, &workers.soups)?.check(workers).await };
        started.pass.shader.verify(gpu, check).await?;
        Ok(started)
    }

    fn new(gpu: &Gpu, soups: &Soups) -> Result<Self> {
        let symmetry = soups.symmetry.for_seed(&soups.seed);
        let recipe = Recipe::new(&soups.seed, |hash| symmetry.lay_out(hash));
        Ok(Self {
            pass: SoupPass::new(gpu, soups.world, recipe)?,
            catalogue: Catalogue::new(soups.world),
            batches: VecDeque::new(),
            most_batches: if gpu.summary().is_hardware() { 2 } else { 1 },
            load: GpuLoad::default(),
        })
    }

    /// Compares the counts of a few soups with a grid's, both before and after the GPU is taught their groups.
    async fn check(mut self, workers: &Workers) -> Result<()> {
        let soups = &workers.soups;
        let grow =
            async |run: &mut SoupRun, number: u64| Ok(run.grow(soups.cells_of(number)).await);
        let on_grid = workers.work(&[CHECKED_SOUPS], u64::MAX, grow).await?;
        let hauls = &on_grid[0].hauls;
        self.check_counts(workers, hauls).await?;
        let kinds = hauls.iter().flat_map(|haul| haul.figures.keys());
        kinds.for_each(|kind| self.catalogue.learn_figure(kind));
        workers.runs.for_each_namer(|namer| self.catalogue.learn_groups(namer, |_| true));
        self.pass.set_table(&self.catalogue.table)?;
        self.check_counts(workers, hauls).await
    }

    /// Searches the soups of each of some `hauls`, and fails unless it gets that haul's counts.
    async fn check_counts(&mut self, workers: &Workers, hauls: &[Haul]) -> Result<()> {
        for wanted in hauls {
            let mut queue = Queue(wanted.ranges().collect());
            let mut found = Haul::new(wanted.origin.clone(), 0..0);
            while !queue.is_empty() || self.is_busy() {
                let turn = Turn { queue: &mut queue, workers, record: u64::MAX };
                let all = self.advance(turn).await?.into_iter();
                all.flat_map(|results| results.hauls).try_for_each(|haul| found.merge(haul))?;
            }
            if !found.has_counts_of(wanted) {
                return Err(Fault::gpu_failed("the GPU has searched some soups wrongly"));
            }
        }
        Ok(())
    }

    /// Teaches the GPU all that the cores have named, and that it may count in soups from number `first` on.
    pub fn learn(&mut self, workers: &Workers, haul: &Haul, first: u64) -> Result<()> {
        let soups = &workers.soups;
        let source = soups.source_of(first);
        let may_count = |code: &str| {
            haul.samples.get(code).is_some_and(|samples| are_all_before(samples, &source))
        };
        workers.runs.for_each_namer(|namer| self.catalogue.learn_groups(namer, may_count));
        let source = soups.coloured_source(first / soups.stride());
        let figures =
            haul.figures.iter().filter(|(_, seen)| are_all_before(&seen.samples, &source));
        figures.for_each(|(kind, _)| self.catalogue.learn_figure(kind));
        self.pass.set_table(&self.catalogue.table)
    }

    /// The soups that have been taken from the queue, and whose results have not been returned.
    pub fn in_flight(&self) -> impl DoubleEndedIterator<Item = Range<u64>> {
        self.batches.iter().map(|(numbers, _)| numbers.clone())
    }

    pub fn is_busy(&self) -> bool {
        !self.batches.is_empty()
    }

    /// Whether a turn would do something without waiting for the GPU.
    pub fn is_ready(&self, queue: &Queue) -> bool {
        self.has_room_for(queue) || self.batches.front().is_some_and(|(_, batch)| batch.has_ended())
    }

    pub fn load(&self) -> GpuLoad {
        GpuLoad { host_time: self.load.host_time + self.pass.host_time, ..self.load }
    }

    fn has_room_for(&self, queue: &Queue) -> bool {
        self.batches.len() < self.most_batches && !queue.is_empty()
    }

    /// Submits a batch if there is room for one, and otherwise collects the oldest.
    async fn take_turn(&mut self, turn: Turn<'_>) -> Result<Vec<SoupResults>> {
        let Some((numbers, batch)) =
            self.batches.front().filter(|_| !self.has_room_for(turn.queue))
        else {
            return self.submit(turn).await.map(|()| Vec::new());
        };
        let (numbers, results) = (numbers.clone(), self.pass.collect(batch).await?);
        let all = self.finish(&numbers, &results, turn).await?;
        self.batches.pop_front();
        Ok(all)
    }

    async fn submit(&mut self, Turn { queue, workers, record }: Turn<'_>) -> Result<()> {
        let soups = &workers.soups;
        let size = self.pass.make_room().await?;
        let Some(numbers) = queue.take(soups, size) else { return Ok(()) };
        // A colour soup that is only partly in the range must come back.
        let counted = numbers.start.div_ceil(soups.stride())..numbers.end / soups.stride();
        let order = Order { colour_soups: soups.colour_soups(&numbers), counted, record };
        let batch = self.pass.submit(&order);
        let batch = batch.inspect_err(|_| queue.0.push_front(numbers.clone()))?;
        self.batches.push_back((numbers, batch));
        Ok(())
    }

    /// The results of a batch: the GPU's counts, and what the cores make of the soups that came back.
    async fn finish(
        &mut self,
        numbers: &Range<u64>,
        results: &Results,
        Turn { workers, record, .. }: Turn<'_>,
    ) -> Result<Vec<SoupResults>> {
        let soups = &workers.soups;
        let colour_soups = soups.colour_soups(numbers);
        let outcome = async |run: &mut SoupRun, number: u64| {
            let soup = number / soups.stride() - colour_soups.start;
            let named = match results.fate(soup as usize, (number % soups.stride()) as usize) {
                Fate::Counted => Some(Outcome::default()),
                Fate::Settled(ash) => name(ash, run).await,
                Fate::Unfinished => None,
            };
            Ok(if named.is_some() { named } else { run.grow(soups.cells_of(number)).await })
        };
        let count = 8 * rayon::current_num_threads() as u64;
        let each = (colour_soups.end - colour_soups.start).div_ceil(count).max(SMALLEST_SHARE);
        let shares = Queue([numbers.clone()].into()).take_shares(soups, count, each);
        let mut all = workers.work(&shares, record, outcome).await?;

        let began = Instant::now();
        let counted = self.catalogue.haul(Origin::of(soups), results.counts());
        self.load.soups += numbers.end - numbers.start;
        self.load.returned +=
            (soups.stride() * results.returned()).min(numbers.end - numbers.start);
        self.load.host_time +=
            all.iter().map(|share| share.time).sum::<Duration>() + began.elapsed();
        all.push(SoupResults { hauls: vec![counted], ..SoupResults::default() });
        Ok(all)
    }
}

impl Searcher for OnGpu {
    fn advance<'a>(&'a mut self, turn: Turn<'a>) -> LocalBoxFuture<'a, Result<Vec<SoupResults>>> {
        Box::pin(self.take_turn(turn))
    }
}

/// Names the groups of some ash. Gives `None` if one that the GPU did not know is not what the GPU took it for, since
/// the soup may then not have settled.
async fn name(Ash { generation, groups }: Ash, run: &mut SoupRun) -> Option<Outcome> {
    let mut objects = Vec::with_capacity(2 * groups.len());
    for group in groups {
        let first = objects.len();
        run.namer.name(&group.cells, generation, CYCLE, &mut objects).await?;
        let stays_put = |object: &Object| is_closed(object) && !object.form.is_ship();
        if !group.is_known && !objects[first..].iter().all(stays_put) {
            return None;
        }
    }
    Some(Outcome { objects, ending: Ending::Settled, generation })
}
