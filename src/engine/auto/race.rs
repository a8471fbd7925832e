//! How `auto` chooses: it times the engine that has the board, and now and then races another.
//!
//! In a *trial*, a *challenger* is given a copy of the board and the same goals as the *defender*. Whichever is further
//! on is the *leader* and answers every query, so both are timed at the real work, counting and drawing included. The
//! winner catches up if it must, and the loser is dropped.
//!
//! Lost trials and the copying of boards are *overhead*. It is limited by a *credit*: a small share of the expected
//! time of the whole run. So a short run has no trial, and a run that began on the best engine is not much longer.
//!
//! A tile engine shows its speed in a few milliseconds. HashLife starts slowly and may then speed up without limit, so
//! it gets all of the credit. If it loses, it is tried again when the credit has doubled.

use super::meter::Meter;
use crate::engine::EngineKind;
use crate::fault::{Cause, Fault, Result};

/// The credit is at most this share of the whole run.
const CREDIT_SHARE: f64 = 1.0 / 12.0;
/// The credit is also at most the time so far plus this advance, since a board may settle at any moment.
const CREDIT_IN_ADVANCE: f64 = 0.25;
/// Beyond this many seconds of work, the advance grows with their square root.
const LONG_WORK: f64 = 100.0;

/// With no credit left, a beaten engine still gets this share of the time so far after each back-off, in case the
/// pattern has changed.
const RETRY_SHARE: f64 = 1.0 / 64.0;

/// The least seconds that a trial takes, and the seconds to open an adapter and compile a kernel.
const SHORTEST_TRIAL: f64 = 0.001;
const OPENING_A_GPU: f64 = 0.3;

/// The work left must take this many times as long as a trial.
const WORK_PER_TRIAL: f64 = 3.0;

/// Where a generation takes the CPU this long, a GPU is so likely to win that it needs no credit.
const GPU_WORK: f64 = 20e-6;

/// No tile engine makes a generation in less time than this.
const FASTEST_STEPPING: f64 = 30e-9;

/// A challenger must be so many times as fast.
const CLEAR_WIN: f64 = 1.15;

/// A beaten engine is retried, whatever the overhead, once the winner is this many times slower than it was.
const RETRY_SLOWDOWN: f64 = 2.0;

/// A challenger that is so many times too slow is given less time.
const HOPELESS: f64 = 8.0;

/// Work with no end is taken to have at least this long to go.
const ENDLESS_WORK: f64 = 3.0;

/// A beaten engine waits until the run is twice as old, or this many seconds if that is sooner.
const LONGEST_BACK_OFF: f64 = 10.0;

/// For this many seconds, the leader's laps end only once its queued work is done.
const WARM_UP: f64 = 1.0;

/// A board loaded into an engine. Times are in seconds.
pub trait Runner: Sized {
    /// The clock, and the source of other engines.
    type Context;

    fn now(context: &Self::Context) -> f64;

    /// Tells the user that the run goes on without a failed engine, or returns the fault if that engine is required.
    fn fall_back_or_fail(context: &Self::Context, kind: EngineKind, fault: Fault) -> Result<()>;

    fn kind(&self) -> EngineKind;

    fn generation(&self) -> u64;

    /// The total time spent compiling and checking kernels.
    fn setup_time(&self) -> f64 {
        0.0
    }

    /// See [`Engine::advance`](crate::engine::Engine::advance).
    async fn advance(&mut self, goal: u64) -> Result<()>;

    /// Waits for the work that a GPU has queued.
    async fn finish(&mut self) -> Result<()>;

    /// About how long [`Self::copied_to`] would take. If that is over `limit`, the answer may be `limit`.
    async fn moving_time(&mut self, limit: f64) -> Result<f64>;

    /// A copy of the board in another kind of engine, if that kind is available.
    async fn copied_to(
        &mut self,
        kind: EngineKind,
        context: &Self::Context,
    ) -> Result<Option<Self>>;
}

/// How much work is to come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outlook {
    /// As much as has been asked for, and probably as much again as there has been.
    #[default]
    Unknown,
    /// Up to this generation.
    Until(u64),
    /// As many generations as can be made, for someone who is watching.
    Endless,
    /// Like `Endless`, but the engine is keeping the wanted pace, so no trial starts.
    Content,
}

impl Outlook {
    fn is_watched(self) -> bool {
        matches!(self, Self::Endless | Self::Content)
    }
}

struct Entrant<R> {
    runner: R,
    meter: Meter,
}

/// A kind of engine that may be tried.
struct Candidate {
    kind: EngineKind,
    /// The credit that its next trial needs, not counting the copy of the board.
    least: f64,
    /// The age of the run at which its back-off ends.
    retry_at: f64,
    has_run: bool,
    /// The board did not fit, which only an edit is likely to change.
    is_full: bool,
    /// Its seconds per generation when it was beaten. Cleared when it is next considered.
    last_cost: Option<f64>,
}

struct TrialTerms {
    kind: EngineKind,
    /// The least and the most time that the trial may take.
    least: f64,
    most: f64,
    /// A GPU's first trial on heavy work takes nothing from the credit.
    is_free: bool,
}

struct Trial<R> {
    /// Whichever is not the leader.
    behind: Entrant<R>,
    challenger: EngineKind,
    /// The most time that the challenger gets.
    allowance: f64,
    /// The times of the challenger and the defender in this trial.
    seconds: [f64; 2],
    /// Provisional: the winner may yet slow down while it catches up.
    winner: Option<EngineKind>,
}

pub struct Race<R: Runner> {
    leader: Entrant<R>,
    /// None for an engine that was asked for by name.
    context: Option<R::Context>,
    candidates: Vec<Candidate>,
    trial: Option<Trial<R>>,
    pub outlook: Outlook,
    /// The time spent on all engines, and the part of it that was wasted.
    age: f64,
    overhead: f64,
}

impl<R: Runner> Entrant<R> {
    fn new(runner: R) -> Self {
        Self { runner, meter: Meter::default() }
    }

    /// A tile engine's first lap steps every tile, and a GPU's second still has small submissions.
    fn is_timed(&self) -> bool {
        let laps = match self.runner.kind() {
            EngineKind::HashLife => 1,
            EngineKind::Gpu => 3,
            _ => 2,
        };
        self.meter.laps >= laps
    }
}

impl<R: Runner> Race<R> {
    /// A race that never changes engine.
    pub fn alone(runner: R) -> Self {
        Self {
            leader: Entrant::new(runner),
            context: None,
            candidates: Vec::new(),
            trial: None,
            outlook: Outlook::Unknown,
            age: 0.0,
            overhead: 0.0,
        }
    }

    /// `kinds` are in the order in which they are to be tried.
    pub fn among(kinds: &[EngineKind], context: R::Context, runner: R) -> Self {
        let candidate = |&kind: &EngineKind| Candidate {
            kind,
            least: if kind == EngineKind::Gpu { OPENING_A_GPU } else { SHORTEST_TRIAL },
            retry_at: 0.0,
            last_cost: None,
            has_run: kind == runner.kind(),
            is_full: false,
        };
        let candidates = kinds.iter().map(candidate).collect();
        Self { context: Some(context), candidates, ..Self::alone(runner) }
    }

    pub fn leader(&self) -> &R {
        &self.leader.runner
    }

    /// For work that is no part of the race, and changes no cell.
    pub fn leader_mut(&mut self) -> &mut R {
        &mut self.leader.runner
    }

    pub fn context(&self) -> Option<&R::Context> {
        self.context.as_ref()
    }

    /// Queries the leader. The time counts towards its cost, unless the run is over.
    pub async fn ask<T>(&mut self, question: impl AsyncFnOnce(&mut R) -> T) -> T {
        let began = self.now();
        let answer = question(&mut self.leader.runner).await;
        if !matches!(self.outlook, Outlook::Until(last) if last <= self.leader().generation()) {
            self.charge(self.leader().kind(), self.now() - began, 0);
        }
        answer
    }

    /// Returns the leader for an edit, which ends any trial.
    pub fn edit(&mut self) -> &mut R {
        self.end_trial();
        self.candidates.iter_mut().for_each(|candidate| candidate.is_full = false);
        &mut self.leader.runner
    }

    /// Does a few milliseconds of work towards generation `goal`, which the leader has yet to reach.
    pub async fn advance(&mut self, goal: u64) -> Result<()> {
        if self.context.is_none() {
            return self.leader.runner.advance(goal).await;
        }
        let kind = self.next_to_run();
        if let Err(fault) = self.run(kind, goal).await {
            return self.replace(kind, fault).await;
        }
        match self.trial {
            Some(_) => self.judge(goal),
            None if self.outlook == Outlook::Content => {}
            None => self.start_trial(goal).await?,
        }
        Ok(())
    }

    fn now(&self) -> f64 {
        self.context.as_ref().map_or(0.0, R::now)
    }

    fn entrant(&mut self, kind: EngineKind) -> &mut Entrant<R> {
        match &mut self.trial {
            Some(trial) if trial.behind.runner.kind() == kind => &mut trial.behind,
            _ => &mut self.leader,
        }
    }

    fn candidate(&mut self, kind: EngineKind) -> Option<&mut Candidate> {
        self.candidates.iter_mut().find(|candidate| candidate.kind == kind)
    }

    /// The candidates that could take the board from the leader.
    fn others(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|other| other.kind != self.leader().kind() && !other.is_full)
    }

    /// The challenger and the defender.
    fn rivals<'a>(&'a self, trial: &'a Trial<R>) -> [&'a Entrant<R>; 2] {
        match self.leader().kind() == trial.challenger {
            true => [&self.leader, &trial.behind],
            false => [&trial.behind, &self.leader],
        }
    }

    /// A trial must not stall a window, so there the defender gets half of the time.
    fn next_to_run(&self) -> EngineKind {
        let Some(trial) = &self.trial else { return self.leader().kind() };
        let defends = self.outlook.is_watched() && trial.seconds[1] < trial.seconds[0];
        trial.winner.unwrap_or(self.rivals(trial)[usize::from(defends)].runner.kind())
    }

    async fn run(&mut self, kind: EngineKind, goal: u64) -> Result<()> {
        let began = self.now();
        let runner = &mut self.entrant(kind).runner;
        let (first, set_up) = (runner.generation(), runner.setup_time());
        runner.advance(goal).await?;
        let (reached, setting_up) = (runner.generation(), runner.setup_time() - set_up);
        // Set-up happens once, and says nothing of the engine's speed.
        self.age += setting_up;
        self.charge(kind, (self.now() - began - setting_up).max(0.0), reached - first);

        // A window is about to wait for this generation anyway, and that wait would not be timed.
        let is_awaited = self.outlook == Outlook::Endless && reached == goal;
        let ends_lap = reached > first && self.entrant(kind).meter.is_lap_due();
        // Once laps are long, each is timed well enough with a GPU's queue left full.
        let is_exact = self.trial.is_some() || self.leader.meter.seconds < WARM_UP;
        if (ends_lap && is_exact) || is_awaited {
            let began = self.now();
            self.entrant(kind).runner.finish().await?;
            self.charge(kind, self.now() - began, 0);
        }
        if ends_lap {
            self.entrant(kind).meter.end_lap();
        }
        if let Some(trial) = &mut self.trial
            && trial.behind.runner.kind() == kind
            && trial.behind.runner.generation() > self.leader.runner.generation()
        {
            std::mem::swap(&mut trial.behind, &mut self.leader);
        }
        Ok(())
    }

    fn charge(&mut self, kind: EngineKind, seconds: f64, generations: u64) {
        self.age += seconds;
        self.entrant(kind).meter.add(seconds, generations);
        if let Some(trial) = &mut self.trial {
            trial.seconds[usize::from(kind != trial.challenger)] += seconds;
        }
    }

    /// How long the rest of the work would take an engine at its present speed.
    fn time_left(&self, entrant: &Entrant<R>, goal: u64) -> f64 {
        let until = |last: u64| {
            entrant.meter.cost() * last.saturating_sub(entrant.runner.generation()) as f64
        };
        match self.outlook {
            Outlook::Unknown => until(goal).max(self.age),
            Outlook::Until(last) => until(last.max(goal)),
            Outlook::Endless | Outlook::Content => self.age.max(ENDLESS_WORK),
        }
    }

    fn credit(&self, time_left: f64) -> f64 {
        let useful = self.age - self.overhead;
        let advance = CREDIT_IN_ADVANCE * (time_left / LONG_WORK).sqrt().max(1.0);
        ((useful + time_left) * CREDIT_SHARE).min(useful + advance) - self.overhead
    }

    /// The trial that a candidate is due, if any, when the leader has `time_left` seconds of work.
    fn terms(&self, candidate: &Candidate, time_left: f64) -> Option<TrialTerms> {
        let cost = self.leader.meter.cost();
        let credit = self.credit(time_left);
        let is_free = candidate.kind == EngineKind::Gpu
            && !candidate.has_run
            && self.leader().kind() == EngineKind::Cpu
            && cost > GPU_WORK;
        let (least, most) = match candidate.last_cost {
            Some(own) if own * RETRY_SLOWDOWN < cost => (SHORTEST_TRIAL, credit + self.overhead),
            _ if candidate.retry_at > self.age => return None,
            _ if is_free => (candidate.least, f64::INFINITY),
            _ if candidate.has_run && candidate.least > credit => {
                (SHORTEST_TRIAL, self.age * RETRY_SHARE)
            }
            _ => (candidate.least, credit),
        };
        let most = most.min(time_left / WORK_PER_TRIAL);
        (least <= most).then_some(TrialTerms { kind: candidate.kind, least, most, is_free })
    }

    /// Starts a trial, if one is due and can be paid for.
    async fn start_trial(&mut self, goal: u64) -> Result<()> {
        let Entrant { runner, meter } = &self.leader;
        let is_hashlife = runner.kind() == EngineKind::HashLife;
        // A GPU's first lap may be long only because its driver was warming up.
        let is_slow = meter.seconds > OPENING_A_GPU && runner.kind() != EngineKind::Gpu;
        let is_known = self.leader.is_timed() || is_hashlife || is_slow;
        if !is_known
            || self.age < SHORTEST_TRIAL
            || (is_hashlife && meter.cost() < FASTEST_STEPPING)
        {
            return Ok(());
        }
        // HashLife's speed so far says little of how long it will take.
        let cap = if is_hashlife { self.age } else { f64::INFINITY };
        let time_left = self.time_left(&self.leader, goal).min(cap);
        // A board may soon need its GPU again, so it is not moved for a small saving.
        if runner.kind() == EngineKind::Gpu && time_left < OPENING_A_GPU {
            return Ok(());
        }
        let Some(terms) = self.others().find_map(|candidate| self.terms(candidate, time_left))
        else {
            return Ok(());
        };

        let overhead = self.overhead;
        let moving =
            self.as_overhead(async |race| race.leader.runner.moving_time(terms.most).await).await?;
        self.back_off(terms.kind, moving);
        if terms.least + moving <= terms.most {
            self.trial = self.copy_to(terms.kind).await?.map(|runner| Trial {
                behind: Entrant::new(runner),
                challenger: terms.kind,
                allowance: terms.most - moving,
                seconds: [0.0; 2],
                winner: None,
            });
        }
        if terms.is_free {
            self.overhead = overhead;
        }
        Ok(())
    }

    async fn as_overhead<T>(&mut self, work: impl AsyncFnOnce(&mut Self) -> T) -> T {
        let began = self.now();
        let done = work(self).await;
        let seconds = self.now() - began;
        self.age += seconds;
        self.overhead += seconds;
        done
    }

    async fn copy_to(&mut self, kind: EngineKind) -> Result<Option<R>> {
        let copy = self.as_overhead(async |race| match &race.context {
            Some(context) => race.leader.runner.copied_to(kind, context).await,
            None => Ok(None),
        });
        match copy.await {
            Ok(Some(copy)) => {
                self.candidate(kind).into_iter().for_each(|candidate| candidate.has_run = true);
                return Ok(Some(copy));
            }
            Ok(None) => self.candidates.retain(|candidate| candidate.kind != kind),
            // The leader failed while its board was being read.
            Err(fault) if fault.cause == Cause::GpuFailed && kind != EngineKind::Gpu => {
                return Err(fault);
            }
            Err(fault) => self.rule_out(kind, fault)?,
        }
        Ok(None)
    }

    fn rule_out(&mut self, kind: EngineKind, fault: Fault) -> Result<()> {
        if fault.cause == Cause::Full {
            self.candidate(kind).into_iter().for_each(|candidate| candidate.is_full = true);
            return Ok(());
        }
        self.candidates.retain(|candidate| candidate.kind != kind);
        self.context.as_ref().map_or(Ok(()), |context| R::fall_back_or_fail(context, kind, fault))
    }

    /// Postpones a kind's next trial, for long enough that `price` seconds are a small share of the wait.
    fn back_off(&mut self, kind: EngineKind, price: f64) {
        let until = self.age + self.age.min(LONGEST_BACK_OFF.max(price / RETRY_SHARE));
        if let Some(candidate) = self.candidate(kind) {
            candidate.retry_at = until;
            candidate.last_cost = None;
        }
    }

    fn judge(&mut self, goal: u64) {
        let Some(trial) = &self.trial else { return };
        let [challenger, defender] = self.rivals(trial);
        let kinds = [challenger, defender].map(|entrant| entrant.runner.kind());
        let slowness = challenger.meter.cost() / defender.meter.cost();
        // A first lap is slower than the rest, so it is enough for a win, though not for a loss.
        let wins = challenger.meter.laps > 0 && slowness * CLEAR_WIN < 1.0;
        let allowance = match kinds[0] {
            EngineKind::HashLife if slowness > HOPELESS => trial.allowance / 4.0,
            EngineKind::HashLife => trial.allowance,
            _ if challenger.is_timed() || (challenger.meter.laps > 1 && slowness > HOPELESS) => 0.0,
            _ => trial.allowance,
        };
        let loses = trial.seconds[0] >= allowance.min(self.time_left(defender, goal));
        let credit = self.credit(self.time_left(challenger, goal));
        let is_full = kinds.map(|kind| self.candidate(kind).is_some_and(|own| own.is_full));

        let Some(trial) = &mut self.trial else { return };
        trial.winner = match is_full {
            [true, _] => Some(kinds[1]),
            [_, true] => Some(kinds[0]),
            // Before HashLife is dropped, it gets the time that it would have as a challenger.
            _ if wins && kinds[1] == EngineKind::HashLife => {
                (trial.challenger, trial.allowance, trial.seconds) = (kinds[1], credit, [0.0; 2]);
                None
            }
            _ if wins => Some(kinds[0]),
            _ => loses.then_some(kinds[1]),
        };
        if trial.winner == Some(self.leader.runner.kind()) {
            self.end_trial();
        }
    }

    /// Drops whichever is behind.
    fn end_trial(&mut self) {
        let Some(Trial { behind, challenger, allowance, seconds, .. }) = self.trial.take() else {
            return;
        };
        let kind = behind.runner.kind();
        let wasted = seconds[usize::from(kind != challenger)];
        self.overhead += wasted;
        self.back_off(kind, wasted);
        if let Some(candidate) = self.candidate(kind) {
            candidate.last_cost = behind.is_timed().then(|| behind.meter.cost());
            candidate.least = match kind {
                EngineKind::HashLife if kind == challenger => candidate.least.max(2.0 * allowance),
                _ => wasted.max(SHORTEST_TRIAL),
            };
        }
    }

    /// Goes on without a failed engine, or returns its fault. A leader can be replaced only if it is full, since after
    /// any other fault it has no board to hand over.
    pub async fn replace(&mut self, kind: EngineKind, fault: Fault) -> Result<()> {
        let leads = kind == self.leader().kind();
        if fault.cause == Cause::OutOfRange || (leads && fault.cause != Cause::Full) {
            return Err(fault);
        }
        self.rule_out(kind, fault.clone())?;
        if let Some(trial) = &mut self.trial {
            match leads {
                true => trial.winner = Some(trial.behind.runner.kind()),
                false => self.end_trial(),
            }
            return Ok(());
        }
        for other in self.others().map(|candidate| candidate.kind).collect::<Vec<EngineKind>>() {
            if let Some(runner) = self.copy_to(other).await? {
                self.leader = Entrant::new(runner);
                return Ok(());
            }
        }
        Err(fault)
    }
}
