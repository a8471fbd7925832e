//! Shares a search's soups among the cores and a GPU, and goes on without a GPU that fails.

use std::ops::Range;
use std::time::Duration;

use super::haul::Haul;
use super::on_gpu::{GpuLoad, OnGpu};
use super::queue::Queue;
use super::searcher::{ByCensus, OnGrids, Searcher, Turn};
use super::worker::{SoupResults, Workers};
use crate::engine::cpu::Vectors;
use crate::engine::{Backend, EngineKind};
use crate::fault::{Cause, Fault, Result};
use crate::format::hashsoup::Soups;
use crate::host::Instant;

/// Under `auto`, a search that ends within this time does not open a GPU, which takes about as long.
const AUTO_DELAY: Duration = Duration::from_millis(700);

pub struct Schedule {
    backend: Backend,
    workers: Workers,
    queue: Queue,
    cores: Box<dyn Searcher>,
    gpu: Option<OnGpu>,
    /// When to start the GPU, if that is still to be done.
    pub(super) gpu_due: Option<Instant>,
    /// How many soups will be done when the GPU's table is next updated.
    next_update: u64,
    /// The soups that outgrew a grid, and the census that they wait for.
    deferred: Queue,
    census: ByCensus,
    /// The cores' time on deferred soups and on updating the GPU's table, which all the soups share.
    shared_time: Duration,
    soups_done: u64,
}

impl Schedule {
    pub fn new(soups: Soups, to_do: Vec<Range<u64>>, backend: Backend) -> Self {
        // A grid has no sides. HashLife and the reference engine avoid it too, since they serve to check it.
        let uses_grids = !soups.world.space.has_size()
            && !matches!(backend, Backend::HashLife(_) | Backend::Reference);
        let delay = match backend {
            Backend::Gpu(..) => Some(Duration::ZERO),
            Backend::Auto(_) => Some(AUTO_DELAY),
            _ => None,
        };
        let vectors = if let Backend::Cpu(vectors) = backend { vectors } else { Vectors::best() };
        Self {
            workers: Workers::new(soups, vectors),
            queue: Queue(to_do.into()),
            cores: match uses_grids {
                true => Box::new(OnGrids::default()),
                false => Box::new(ByCensus::on(backend.clone())),
            },
            gpu: None,
            gpu_due: delay.filter(|_| uses_grids).map(|delay| Instant::now() + delay),
            next_update: 0,
            deferred: Queue::default(),
            census: ByCensus::on(Backend::cpu()),
            shared_time: Duration::ZERO,
            soups_done: 0,
            backend,
        }
    }

    /// How many soups have no results yet.
    pub fn remaining(&self) -> u64 {
        let on_gpu = Queue(self.gpu.iter().flat_map(OnGpu::in_flight).collect());
        self.queue.soups() + self.deferred.soups() + on_gpu.soups()
    }

    /// The engine that was asked for, or the one that `auto` has come to. The cores search beside a GPU.
    pub fn engine(&self) -> EngineKind {
        match (&self.gpu, self.backend.kind()) {
            (Some(_), _) => EngineKind::Gpu,
            (None, EngineKind::Auto) => EngineKind::Cpu,
            (None, kind) => kind,
        }
    }

    /// The load so far. It includes the GPU's soups' part of the shared time.
    pub fn gpu_load(&self) -> Option<GpuLoad> {
        let mut load = self.gpu.as_ref()?.load();
        let share = load.soups as f64 / self.soups_done.max(1) as f64;
        load.host_time += self.shared_time.mul_f64(share);
        Some(load)
    }

    /// Gives one searcher a turn, and returns the results of the soups that it has finished.
    pub async fn advance(&mut self, haul: &Haul) -> Result<Vec<SoupResults>> {
        let record = haul.lifespan_to_beat();
        let mut all = if self.is_census_due() {
            let turn = Turn { queue: &mut self.deferred, workers: &self.workers, record };
            let all = self.census.advance(turn).await?;
            self.shared_time += all.iter().map(|results| results.time).sum::<Duration>();
            all
        } else if self.is_gpu_due() {
            let outcome = self.advance_gpu(haul).await;
            outcome.or_else(|fault| self.go_on_without_gpu(fault).map(|()| Vec::new()))?
        } else {
            let turn = Turn { queue: &mut self.queue, workers: &self.workers, record };
            self.cores.advance(turn).await?
        };
        for results in &mut all {
            self.deferred.0.extend(results.unfinished.drain(..));
            self.soups_done += results.hauls.iter().map(|haul| haul.soups).sum::<u64>();
        }
        Ok(all)
    }

    /// The GPU comes before the cores, but they wait for it only if they have nothing to do.
    fn is_gpu_due(&self) -> bool {
        self.gpu_due.is_some_and(|due| due <= Instant::now())
            || self
                .gpu
                .as_ref()
                .is_some_and(|gpu| self.queue.is_empty() || gpu.is_ready(&self.queue))
    }

    /// Deferred soups wait until there are enough for every core, unless they are common or nothing else is left.
    fn is_census_due(&self) -> bool {
        let waiting = self.deferred.0.len();
        let is_last = self.queue.is_empty() && waiting > 0;
        waiting >= 4 * rayon::current_num_threads()
            || 8 * waiting as u64 > self.soups_done
            || is_last
    }

    async fn advance_gpu(&mut self, haul: &Haul) -> Result<Vec<SoupResults>> {
        let Self { workers, queue, .. } = self;
        if self.gpu_due.take().is_some() {
            let gpu = match &self.backend {
                Backend::Auto(auto) => auto.gpu_beside_cores().await?,
                backend => backend.gpu().cloned(),
            };
            if let Some(gpu) = gpu {
                self.gpu = Some(OnGpu::start(&gpu, workers).await?);
            }
        }
        let Some(gpu) = &mut self.gpu else { return Ok(Vec::new()) };
        // An update looks through all that the cores have named, so updates grow rarer as that grows.
        if let Some(next) = queue.0.front().filter(|_| self.soups_done >= self.next_update) {
            let began = Instant::now();
            gpu.learn(workers, haul, next.start)?;
            self.next_update = self.soups_done + self.soups_done / 4 + 1;
            self.shared_time += began.elapsed();
        }
        gpu.advance(Turn { queue, workers, record: haul.lifespan_to_beat() }).await
    }

    /// Under `auto`, gives a failed GPU's soups to the cores. Any other fault is passed on.
    fn go_on_without_gpu(&mut self, fault: Fault) -> Result<()> {
        let (Backend::Auto(auto), Cause::GpuFailed) = (&self.backend, fault.cause) else {
            return Err(fault);
        };
        auto.go_on_without_gpu(&fault);
        if let Some(gpu) = self.gpu.take() {
            gpu.in_flight().rev().for_each(|numbers| self.queue.0.push_front(numbers));
        }
        Ok(())
    }
}
