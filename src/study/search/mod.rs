//! Runs Catagolue's soups by the thousand, and counts what they leave.
//!
//! Each soup takes the quickest of three methods that can finish it. A GPU runs whole batches, and the host
//! names what comes back. A core steps one soup after another in a `SoupGrid`. The few soups that outgrow the
//! grid are deferred, and later run as a census runs them. Every method is exact, so all give the same haul.

mod finds;
mod haul;
mod soup_run;
#[cfg(test)]
mod tests;
mod worker;

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use parking_lot::Mutex;
use rayon::prelude::*;

pub use self::finds::Find;
#[cfg(feature = "window")]
pub use self::finds::Finds;
pub use self::haul::{Haul, Methuselah, Origin, Sighting};
use self::worker::{EXPLOSION, SearchMethod, SoupResults, Worker};
use crate::engine::cpu::Vectors;
use crate::engine::gpu::soup_pass::{Batch, Reports, Soup, SoupPass};
use crate::engine::{Backend, EngineKind};
use crate::fault::{Cause, Fault, Result};
use crate::format::hashsoup::Soups;
use crate::host::{self, Instant};
use crate::model::{GOLDEN_RATIO, Size, scrambled};
use crate::study::census::{Outcome, USUAL_LIMIT, lifespan};
use crate::words;

/// How long the cores are given work for at a time.
const SLICE: Duration = Duration::from_millis(100);

/// The most colour soups that a worker takes at once.
const LARGEST_SHARE: u64 = 128;

/// The batches in flight: two for the GPU to work on, while the host names the objects of a third.
const BATCHES: usize = 3;

/// `auto` times each engine for this long.
const TRIAL: Duration = Duration::from_millis(700);

/// A search fails once this many soups, and half of all so far, have not settled.
const UNSETTLED_TO_GIVE_UP: u64 = 6;

/// Lifespans are measured only for candidates for the longest-lived soups, once this many have collected.
const MOST_CANDIDATES: usize = 4096;

pub struct Search {
    soups: Soups,
    backend: Backend,
    haul: Haul,
    to_do: VecDeque<Range<u64>>,
    /// Soups that outgrew the `SoupGrid`, and await a census.
    deferred: Vec<Range<u64>>,
    candidates: Vec<(u64, Outcome)>,
    exploded: u64,
    workers: Mutex<Vec<Worker>>,
    /// How many colour soups the CPU runs in a slice.
    slice_soups: u64,
    gpu: Option<GpuWork>,
    /// Set while `auto` is still timing the engines.
    trial: Option<Trial>,
    /// The time that has not been spent waiting for a GPU.
    pub host_time: Duration,
}

struct GpuWork {
    soup_pass: SoupPass,
    batches: VecDeque<(Range<u64>, Batch)>,
    /// The batches that have come back.
    collected: usize,
}

/// One engine's time and soups so far, and the CPU's speed once that is known.
#[derive(Default)]
struct Trial {
    time: Duration,
    soups: u64,
    cpu_speed: Option<f64>,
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
        let mut search = Self {
            to_do: haul.missing(numbers).into(),
            soups,
            backend,
            haul,
            deferred: Vec::new(),
            candidates: Vec::new(),
            exploded: 0,
            workers: Mutex::default(),
            slice_soups: 2,
            gpu: None,
            trial: None,
            host_time: Duration::ZERO,
        };
        search.trial = (search.uses_soup_grid() && search.backend.kind() == EngineKind::Auto)
            .then(Trial::default);
        search.use_gpu(&search.backend.clone());
        Ok(search)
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
        let on_gpu = self.gpu.iter().flat_map(|gpu| &gpu.batches).map(|(numbers, _)| numbers);
        let ranges = self.to_do.iter().chain(&self.deferred).chain(on_gpu);
        ranges.map(|numbers| numbers.end - numbers.start).sum()
    }

    /// The engine that runs most of the soups.
    pub fn engine(&self) -> EngineKind {
        match (&self.gpu, self.backend.kind()) {
            (Some(_), _) => EngineKind::Gpu,
            (None, EngineKind::Auto) => EngineKind::Cpu,
            (None, kind) => kind,
        }
    }

    /// Does a moment's work. After a failure the haul is still sound.
    pub async fn advance(&mut self) -> Result<()> {
        let began = Instant::now();
        let remaining = self.remaining();
        let is_due = self.deferred.len() >= 4 * rayon::current_num_threads()
            || 8 * self.deferred.len() as u64 > self.haul.soups
            || (self.to_do.is_empty()
                && self.gpu.as_ref().is_none_or(|gpu| gpu.batches.is_empty()));
        if is_due {
            self.settle_deferred().await?;
        } else if self.gpu.is_some() {
            return self.advance_on_gpu().await;
        } else {
            self.advance_on_cpu().await?;
            self.update_trial(remaining - self.remaining(), began.elapsed()).await?;
        }
        self.host_time += began.elapsed();
        Ok(())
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

    /// A `SoupGrid` has no sides. HashLife and the reference engine avoid it too, since they serve to check it.
    fn uses_soup_grid(&self) -> bool {
        !self.soups.world.space.has_size()
            && !matches!(self.backend, Backend::HashLife(_) | Backend::Reference)
    }

    fn use_gpu(&mut self, backend: &Backend) {
        self.gpu = backend.gpu().filter(|_| self.uses_soup_grid()).map(|gpu| GpuWork {
            soup_pass: SoupPass::new(gpu, self.soups.world),
            batches: VecDeque::new(),
            collected: 0,
        });
    }

    fn leave_gpu(&mut self) {
        let batches = self.gpu.take().into_iter().flat_map(|gpu| gpu.batches);
        batches.rev().for_each(|(numbers, _)| self.to_do.push_front(numbers));
        self.trial = None;
    }

    /// Under `auto`, the CPU has a trial and then a GPU, if there is one, and the quicker goes on.
    async fn update_trial(&mut self, soups: u64, time: Duration) -> Result<()> {
        let (Some(trial), Backend::Auto(auto)) = (&mut self.trial, &self.backend) else {
            return Ok(());
        };
        (trial.soups, trial.time) = (trial.soups + soups, trial.time + time);
        let speed = trial.soups as f64 / trial.time.as_secs_f64();
        match trial.cpu_speed {
            _ if trial.time < TRIAL => {}
            None => {
                *trial = Trial { cpu_speed: Some(speed), ..Trial::default() };
                match auto.backend(EngineKind::Gpu).await? {
                    Some(backend) => self.use_gpu(&backend),
                    None => self.trial = None,
                }
            }
            Some(cpu_speed) if speed < cpu_speed => self.leave_gpu(),
            Some(_) => self.trial = None,
        }
        Ok(())
    }

    /// Takes the next soup numbers from `to_do`, covering at most `colour_soups` colour soups.
    fn next_range(&mut self, colour_soups: u64) -> Option<Range<u64>> {
        let next = self.to_do.front_mut()?;
        let colour_end = self.soups.colour_soups(next).start + colour_soups;
        let end = next.end.min(colour_end * self.soups.stride());
        let range = std::mem::replace(&mut next.start, end)..end;
        self.to_do.pop_front_if(|next| next.is_empty());
        Some(range)
    }

    async fn advance_on_cpu(&mut self) -> Result<()> {
        let Some(range) = self.next_range(self.slice_soups) else { return Ok(()) };
        let began = Instant::now();
        let backend = self.backend.clone();
        let method =
            if self.uses_soup_grid() { SearchMethod::Grid } else { SearchMethod::Census(&backend) };
        let results = self.work(&self.shares(&range), method).await?;
        let fitting = self.slice_soups as f64 * SLICE.div_duration_f64(began.elapsed());
        self.slice_soups =
            (fitting as u64).min(4 * self.slice_soups).max(rayon::current_num_threads() as u64);
        self.merge_results(results).await
    }

    async fn settle_deferred(&mut self) -> Result<()> {
        let count = self.deferred.len().min(4 * rayon::current_num_threads());
        let hard: Vec<Range<u64>> = self.deferred.drain(..count).collect();
        let results = self.work(&hard, SearchMethod::Census(&Backend::cpu())).await?;
        self.merge_results(results).await
    }

    async fn advance_on_gpu(&mut self) -> Result<()> {
        let began = Instant::now();
        let is_warm = self.gpu.as_ref().is_some_and(|gpu| gpu.collected > BATCHES);
        match (self.next_reports().await, &self.backend) {
            (Ok(Some((range, reports))), _) => {
                let naming = Instant::now();
                let method =
                    SearchMethod::AfterGpu(&reports, self.soups.colour_soups(&range).start);
                let results = self.work(&self.shares(&range), method).await?;
                self.merge_results(results).await?;
                self.host_time += naming.elapsed();
                // The first batches are not timed: they wait for the compiler, and are of a cautious size.
                if is_warm {
                    self.update_trial(range.end - range.start, began.elapsed()).await?;
                }
            }
            (Ok(None), _) => {}
            (Err(fault), Backend::Auto(auto)) if fault.cause == Cause::GpuFailed => {
                auto.go_on_without_gpu(&fault);
                self.leave_gpu();
            }
            (Err(fault), _) => return Err(fault),
        }
        Ok(())
    }

    /// Fills the GPU's queue, and takes the oldest batch from it.
    async fn next_reports(&mut self) -> Result<Option<(Range<u64>, Reports)>> {
        while let Some(gpu) =
            self.gpu.as_mut().filter(|gpu| gpu.batches.len() < BATCHES && !self.to_do.is_empty())
        {
            let size = gpu.soup_pass.make_room().await?;
            let began = Instant::now();
            let (Some(range), Some(gpu)) = (self.next_range(size as u64), &mut self.gpu) else {
                break;
            };
            let soups = self.soups.colour_soups(&range).into_par_iter().map(|number| {
                let [red, green, blue] = self.soups.coloured(number);
                std::array::from_fn(|y| [red[y], green[y], blue[y], 0])
            });
            let soups: Vec<Soup> = soups.collect();
            // A software adapter may do all its work in the submission, so that is not counted.
            self.host_time += began.elapsed();
            match gpu.soup_pass.submit(&soups) {
                Ok(batch) => gpu.batches.push_back((range, batch)),
                Err(fault) => {
                    self.to_do.push_front(range);
                    return Err(fault);
                }
            }
        }
        let Some(gpu) = &mut self.gpu else { return Ok(None) };
        let Some((range, batch)) = gpu.batches.pop_front() else { return Ok(None) };
        gpu.collected += 1;
        let reports = match gpu.soup_pass.collect(batch).await {
            Ok(reports) if gpu.collected == 1 => {
                self.verify(&range, &reports).await.map(|()| reports)
            }
            reports => reports,
        };
        let reports = reports.inspect_err(|_| self.to_do.push_front(range.clone()))?;
        Ok(Some((range, reports)))
    }

    /// Checks the first soups of a batch on the CPU, in case the driver has compiled the kernel wrongly.
    async fn verify(&self, range: &Range<u64>, reports: &Reports) -> Result<()> {
        let mut worker = Worker::new(&self.soups, Vectors::best());
        let first = self.soups.colour_soups(range).start;
        for number in range.clone().take(12) {
            let one = number..number + 1;
            let theirs =
                worker.work(one.clone(), SearchMethod::AfterGpu(reports, first), u64::MAX).await?;
            let ours = worker.work(one, SearchMethod::Grid, u64::MAX).await?;
            if ours.unfinished.is_empty() && theirs.hauls != ours.hauls {
                let source = self.soups.source_of(number);
                return Err(Fault::gpu_failed(format!("the GPU has stepped {source} wrongly")));
            }
        }
        Ok(())
    }

    /// Splits `range` into several shares for each core, so that all the cores finish at about the same time.
    fn shares(&self, range: &Range<u64>) -> Vec<Range<u64>> {
        let colour_soups = self.soups.colour_soups(range);
        let count = colour_soups.end - colour_soups.start;
        let each = (count / (8 * rayon::current_num_threads() as u64)).clamp(1, LARGEST_SHARE);
        let stride = self.soups.stride();
        let share = |first: u64| {
            (first * stride).max(range.start)..((first + each) * stride).min(range.end)
        };
        colour_soups.step_by(each as usize).map(share).collect()
    }

    async fn work(
        &self,
        shares: &[Range<u64>],
        method: SearchMethod<'_>,
    ) -> Result<Vec<SoupResults>> {
        let Self { soups, workers, .. } = self;
        let vectors =
            if let Backend::Cpu(vectors) = self.backend { vectors } else { Vectors::best() };
        let record = self.haul.lifespan_to_beat();
        host::for_each(shares, async |share| {
            let idle = workers.lock().pop();
            let mut worker = idle.unwrap_or_else(|| Worker::new(soups, vectors));
            let results = worker.work(share.clone(), method, record).await;
            workers.lock().push(worker);
            results
        })
        .await
    }

    /// Adds the workers' results to the haul. Fails if too few of the soups settle for the search to be useful.
    async fn merge_results(&mut self, all: Vec<SoupResults>) -> Result<()> {
        for results in all {
            results.hauls.into_iter().try_for_each(|haul| self.haul.merge(haul))?;
            self.deferred.extend(results.unfinished);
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
        let (generation, cells) = (words::grouped(USUAL_LIMIT), words::grouped(EXPLOSION));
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
