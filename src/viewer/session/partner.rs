//! A second engine beside the first, which is checked against it: in lockstep, or in a race.
//!
//! The two take turns between the window's frames, so that each is timed alone. In lockstep the engine that is behind
//! has the turn, and every cell is compared before a frame is shown. In a race the engine that has had less time has
//! the turn, so their generations diverge. Each then stops at the same *marks*, two for each doubling of the run, for a
//! fingerprint of its cells, which is compared once the other has passed that mark too.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::engine::{EngineKind, Run, Runnable};
use crate::fault::Result;
use crate::host::{Instant, yield_now};
use crate::model::Pattern;
use crate::study::compare::{differences, fingerprint};
use crate::study::timing::{STEADY, timed};

/// Long enough that waiting for a GPU at the end of a turn costs little.
const TURN: Duration = Duration::from_millis(10);

/// If turns are shorter than this in the mean, a rate is mostly latency.
const SHORTEST_TIMED_TURN: Duration = Duration::from_millis(1);

/// A rate is that of about the last second of an engine's own time.
const RATE_WINDOW: Duration = Duration::from_secs(1);

const FIRST_MARK: u64 = 64;

/// The result of a comparison so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    pub engines: [EngineKind; 2],
    /// Generations for each second that the engine has spent stepping.
    pub rates: [f64; 2],
    /// Whether both have had enough work for their rates to mean something.
    pub is_steady: bool,
    /// The first engine's speed over the second's, once both can be timed. A board may grow or settle, so a race
    /// compares their times to the verified generation.
    pub speedup: Option<f64>,
    /// In a race, each engine's generation.
    pub race: Option<[u64; 2]>,
    /// The last generation at which every cell was seen to be equal.
    pub verified: Option<u64>,
    /// How many cells differ now.
    pub differing: u128,
    /// In a race, the first mark at which the cells differed.
    pub failed_mark: Option<u64>,
}

pub struct Partner<L: Runnable> {
    pub run: Run<L>,
    pub differences: Pattern,
    verified: Option<u64>,
    work: [Work; 2],
    race: Option<Race>,
}

#[derive(Clone, Copy, Default)]
struct Work {
    generations: f64,
    turns: f64,
    time: Duration,
}

struct Race {
    start: u64,
    /// Each engine's total stepping time.
    times: [Duration; 2],
    /// The fingerprint and the time at each mark that only one engine has passed.
    passed: BTreeMap<u64, (u128, Duration)>,
    times_to_verified: [Duration; 2],
    failed_mark: Option<u64>,
}

impl Verdict {
    pub fn differs(self) -> bool {
        self.differing > 0 || self.failed_mark.is_some()
    }
}

impl Work {
    fn add(&mut self, generations: u64, time: Duration) {
        let kept = RATE_WINDOW.div_duration_f64(self.time).min(1.0);
        self.generations = self.generations * kept + generations as f64;
        self.turns = self.turns * kept + 1.0;
        self.time = self.time.mul_f64(kept) + time;
    }

    fn is_steady(self) -> bool {
        self.time >= STEADY.max(SHORTEST_TIMED_TURN.mul_f64(self.turns))
    }
}

impl Race {
    fn mark_after(&self, generation: u64) -> u64 {
        let gone = generation - self.start;
        let spacing = (1 << gone.max(2).ilog2() >> 1).max(FIRST_MARK);
        generation.saturating_add(spacing - gone % spacing)
    }
}

impl<L: Runnable> Partner<L> {
    /// `run` must be at the generation of the leader, which is the session's own run.
    pub fn new(run: Run<L>, races: bool) -> Self {
        let race = races.then(|| Race {
            start: run.generation(),
            times: [Duration::ZERO; 2],
            passed: BTreeMap::new(),
            times_to_verified: [Duration::ZERO; 2],
            failed_mark: None,
        });
        Self {
            run,
            differences: Pattern::default(),
            verified: None,
            work: Default::default(),
            race,
        }
    }

    pub fn races(&self) -> bool {
        self.race.is_some()
    }

    /// Gives one of the two engines a turn. The leader does not go past `goal`.
    pub async fn advance(&mut self, leader: &mut Run<L>, goal: u64) -> Result<()> {
        let (side, goal) = match &self.race {
            None if self.run.generation() < leader.generation() => (1, leader.generation()),
            _ if leader.generation() >= goal => return Ok(()),
            Some(race) if race.times[1] < race.times[0] => (1, u64::MAX),
            _ => (0, goal),
        };
        let gpu = leader.backend().gpu().or(self.run.backend().gpu()).cloned();
        let run = if side == 0 { leader } else { &mut self.run };
        let first = run.generation();
        let mark = self.race.as_ref().map(|race| race.mark_after(first));
        // Yield first, so that a web page's other work is not timed.
        yield_now().await;
        let turn = async {
            let began = Instant::now();
            timed(run, goal.min(mark.unwrap_or(goal)), |_| Ok(began.elapsed() < TURN)).await
        };
        let times = match gpu {
            Some(gpu) => gpu.between_frames(turn).await,
            None => turn.await,
        }?;
        let reached = run.generation();
        self.work[side].add(reached - first, times.stepping);

        let Some(race) = &mut self.race else { return Ok(()) };
        race.times[side] += times.stepping;
        if Some(reached) == mark {
            let own = fingerprint(run).await?;
            match race.passed.remove(&reached) {
                None => _ = race.passed.insert(reached, (own, race.times[side])),
                Some((other, _)) if other != own => _ = race.failed_mark.get_or_insert(reached),
                Some((_, time)) if race.failed_mark.is_none() => {
                    self.verified = Some(reached);
                    race.times_to_verified = race.times;
                    race.times_to_verified[1 - side] = time;
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// In lockstep this compares every cell, and the two must be at the same generation.
    pub async fn verify(&mut self, leader: &mut Run<L>) -> Result<Verdict> {
        if self.race.is_none() {
            (self.differences, _) = differences(leader, &mut self.run).await?;
            self.verified =
                self.differences.is_empty().then(|| leader.generation()).or(self.verified);
        }
        let runs = [leader, &self.run];
        let rates = self.work.map(|work| work.generations / work.time.as_secs_f64().max(1e-9));
        let is_steady = self.work.into_iter().all(Work::is_steady);
        let speedup = match self.race.as_ref().map(|race| race.times_to_verified) {
            Some([one, other]) => (one.min(other) >= STEADY).then(|| other.div_duration_f64(one)),
            None => Some(rates[0] / rates[1]),
        };
        Ok(Verdict {
            engines: runs.map(|run| run.backend().kind()),
            rates,
            is_steady,
            speedup: speedup.filter(|_| is_steady),
            race: self.races().then(|| runs.map(Run::generation)),
            verified: self.verified,
            differing: self.differences.census().population.any,
            failed_mark: self.race.as_ref().and_then(|race| race.failed_mark),
        })
    }
}

#[test]
fn in_a_race_the_engines_draw_apart_and_one_wrong_cell_is_still_found() {
    use crate::engine::Backend;
    use crate::model::{Size, Space};
    use crate::testing::*;
    let right = board(Space::INFINITE, soup(Size::new(70, 70).centred(), 3));
    let wrong_cell = ["192:+red@5000,7".parse().unwrap()];
    for (moves, verified, failed_mark) in [(&[][..], 256, None), (&wrong_cell[..], 128, Some(192))]
    {
        let mut leader = run_of(&Backend::Reference, &right);
        let other = Run::start(&Backend::cpu(), &right, moves).wait().unwrap();
        let mut partner = Partner::new(other, true);
        while leader.generation() < 256 {
            partner.advance(&mut leader, 256).wait().unwrap();
        }
        let verdict = partner.verify(&mut leader).wait().unwrap();
        assert_eq!((verdict.verified, verdict.failed_mark), (Some(verified), failed_mark));
        assert!(verdict.race.is_some_and(|[ours, theirs]| ours == 256 && theirs > 256));
        let Race { times, times_to_verified: [ours, theirs], .. } = partner.race.unwrap();
        assert!(Duration::ZERO < theirs && theirs < times[1], "its time since then is left out");
        assert_eq!(ours == times[0], verified == 256);
    }
}
