//! Times searches of Catagolue's plain soups, naming included.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;

use super::{Bench, Measurement, Outcome};
use crate::device::Wait;
use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::format::hashsoup::{Soups, Symmetry};
use crate::model::{ColourLaw, World};
use crate::study::search::{GpuLoad, Haul, Search};

const ROUND: Duration = Duration::from_secs(2);

/// Every engine must give the same haul for this many soups.
const CHECKED_SOUPS: u64 = 150;

/// A GPU is timed only after its search has done this many soups.
const TEACHING_SOUPS: u64 = 200_000;

/// The host's time is taken over at least this many of the GPU's soups, since a few of them take most of it.
const SAMPLED_SOUPS: u64 = 6000;

const ONE_CORE: &str = "cpu, one core";

/// What a GPU's soups cost the host.
#[derive(Clone, Copy)]
pub struct HostLoad {
    /// A core's time for each of the GPU's soups, and that as a share of a core's time for a whole soup.
    pub seconds: f64,
    pub share_of_a_soup: f64,
    /// The share of the GPU's soups that come back.
    pub returned: f64,
    /// The GPU's share of the soups of its search. The cores do the rest.
    pub on_gpu: f64,
}

/// A few soups take far longer than the rest, so a figure is the mean of all its rounds.
struct Timed {
    name: String,
    search: Search,
    /// The threads to use, or 0 for all the cores.
    cores: usize,
    time: Duration,
    soups: u64,
    warm_load: GpuLoad,
}

impl Timed {
    fn round(&mut self) -> Result<()> {
        let pool = ThreadPoolBuilder::new().num_threads(self.cores).build();
        pool.map_err(|cause| Fault::limit(cause.to_string()))?.install(|| {
            let (began, remaining) = (Instant::now(), self.search.remaining());
            while began.elapsed() < ROUND {
                self.search.advance().wait()?;
            }
            self.search.haul().wait()?;
            self.time += began.elapsed();
            self.soups += remaining - self.search.remaining();
            Ok(())
        })
    }

    fn load(&self) -> Option<GpuLoad> {
        self.search.schedule.gpu_load()
    }

    /// Goes on until the GPU, if there is one, knows the common groups, and then starts the figures again.
    fn warm_up(&mut self) -> Result<()> {
        self.round()?;
        while self.load().is_some() && self.soups < TEACHING_SOUPS {
            self.round()?;
        }
        (self.time, self.soups) = Default::default();
        self.warm_load = self.load().unwrap_or_default();
        Ok(())
    }

    /// What the GPU's soups have cost the host since the warm-up, given one core's `speed`.
    fn host_load(&mut self, speed: f64) -> Result<Option<HostLoad>> {
        let before = self.warm_load;
        while self.load().is_some_and(|load| load.soups - before.soups < SAMPLED_SOUPS) {
            self.round()?;
        }
        Ok(self.load().map(|load| {
            let soups = (load.soups - before.soups) as f64;
            let seconds = load.host_time.saturating_sub(before.host_time).as_secs_f64() / soups;
            HostLoad {
                seconds,
                share_of_a_soup: seconds * speed,
                returned: (load.returned - before.returned) as f64 / soups,
                on_gpu: soups / self.soups as f64,
            }
        }))
    }

    fn speed(&self) -> f64 {
        self.soups as f64 / self.time.as_secs_f64()
    }
}

fn soups(law: ColourLaw) -> Soups {
    let world = World { law, ..World::default() };
    Soups { seed: "k_bench".into(), symmetry: Symmetry::NONE, world }
}

fn haul(backend: &Backend) -> Result<Haul> {
    let mut search =
        Search::new(soups(ColourLaw::Superposition), 0..CHECKED_SOUPS, None, backend.clone())?;
    while search.remaining() > 0 {
        search.advance().wait()?;
    }
    search.haul().wait().cloned()
}

impl Bench<'_> {
    /// Times searches. With a GPU, also returns what its soups cost the host.
    pub fn searches(self) -> Result<(Outcome, Option<HostLoad>)> {
        let hauls: Vec<Haul> = self.backends.iter().map(haul).collect::<Result<_>>()?;
        let equal = (hauls.len() > 1).then(|| hauls.iter().all(|haul| *haul == hauls[0]));

        let cpu = Backend::cpu();
        let law = ColourLaw::Superposition;
        let plain = self.backends.iter().map(|backend| (backend.kind().name(), backend, law, 0));
        let others =
            [(ONE_CORE, &cpu, law, 1), ("cpu, one core, majority", &cpu, ColourLaw::Majority, 1)];
        let timed = |(name, backend, law, cores): (&str, &Backend, ColourLaw, usize)| {
            let search = Search::new(soups(law), 0..Soups::MOST, None, backend.clone())?;
            Ok(Timed {
                name: name.into(),
                search,
                cores,
                time: Duration::ZERO,
                soups: 0,
                warm_load: GpuLoad::default(),
            })
        };
        let mut subjects: Vec<Timed> = plain.chain(others).map(timed).collect::<Result<_>>()?;
        // Round 0 is not counted: it compiles the kernels, and fills the cache of common objects.
        // A software adapter would go on with its queue in another's turn, so a GPU has all of its turns last.
        let gpus = self.backends.len() - 1;
        let rounds = |subjects: Range<usize>| {
            (0..=self.rounds).flat_map(move |round| subjects.clone().map(move |nth| (round, nth)))
        };
        let turns: Vec<(u64, usize)> =
            rounds(gpus..subjects.len()).chain(rounds(0..gpus)).collect();
        for (&(round, nth), done) in turns.iter().zip(0..) {
            (self.progress)(done, turns.len() as u64);
            if round == 0 { subjects[nth].warm_up()? } else { subjects[nth].round()? }
        }
        let reference = subjects[self.backends.len()].speed();
        let host = subjects[0].host_load(reference)?;
        let figures = subjects.iter().map(|subject| Measurement {
            name: subject.name.clone(),
            value: subject.speed(),
            ratio: subject.speed() / reference,
            relative_to: ONE_CORE.into(),
        });
        Ok((Outcome { figures: figures.collect(), equal }, host))
    }
}
