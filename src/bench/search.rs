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
use crate::study::search::{Haul, Search};

const ROUND: Duration = Duration::from_secs(2);

/// Every engine must give the same haul for this many soups.
const CHECKED_SOUPS: u64 = 150;

const ONE_CORE: &str = "cpu, one core";

/// A few soups take far longer than the rest, so a figure is the mean of all its rounds.
struct Timed {
    name: String,
    search: Search,
    /// The threads to use, or 0 for all the cores.
    cores: usize,
    time: Duration,
    soups: u64,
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
    /// Times searches. With a GPU, also returns the seconds that the host spends on each of the GPU's soups.
    pub fn searches(self) -> Result<(Outcome, Option<f64>)> {
        let hauls: Vec<Haul> = self.backends.iter().map(haul).collect::<Result<_>>()?;
        let equal = (hauls.len() > 1).then(|| hauls.iter().all(|haul| *haul == hauls[0]));

        let cpu = Backend::cpu();
        let law = ColourLaw::Superposition;
        let plain = self.backends.iter().map(|backend| (backend.kind().name(), backend, law, 0));
        let others =
            [(ONE_CORE, &cpu, law, 1), ("cpu, one core, majority", &cpu, ColourLaw::Majority, 1)];
        let timed = |(name, backend, law, cores): (&str, &Backend, ColourLaw, usize)| {
            let search = Search::new(soups(law), 0..Soups::MOST, None, backend.clone())?;
            Ok(Timed { name: name.into(), search, cores, time: Duration::ZERO, soups: 0 })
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
            let subject = &mut subjects[nth];
            subject.round()?;
            if round == 0 {
                (subject.time, subject.soups, subject.search.host_time) = Default::default();
            }
        }
        let reference = subjects[self.backends.len()].speed();
        let figures = subjects.iter().map(|subject| Measurement {
            name: subject.name.clone(),
            value: subject.speed(),
            ratio: subject.speed() / reference,
            relative_to: ONE_CORE.into(),
        });
        let host_seconds = subjects[0].search.host_time.as_secs_f64() / subjects[0].soups as f64;
        let host = self.backends[0].gpu().map(|_| host_seconds);
        Ok((Outcome { figures: figures.collect(), equal }, host))
    }
}
