//! How `auto` chooses: it times the engine that has the board, and now and then races another.
//!
//! In a *trial*, a *challenger* is given a copy of the board and the same goals as the *defender*.
//! Whichever is further on is the *leader*, and answers every question, so both are timed at the
//! real work, with its counting and drawing. The winner catches up if it must, and the other goes.
//!
//! Trials that are lost, and the moving of boards, are paid for from a *credit*: a small share of
//! the time that the whole work looks like taking. So a short run has no trial, and a run that was
//! on the best engine all along is not much longer for having made sure.
//!
//! A tile engine shows its speed in a few milliseconds. HashLife starts slowly, and may then go
//! faster without limit, so it is given all of the credit to catch fire in. If it does not, it is
//! tried again when twice as much can be staked.

use super::meter::Meter;
use crate::engine::EngineKind;
use crate::fault::{Cause, Fault, Result};

/// The credit is this share of the whole work,
const CREDIT_SHARE: f64 = 1.0 / 12.0;
/// but no more than the time so far and this much, since a board may settle at any moment.
const CREDIT_IN_ADVANCE: f64 = 0.25;
/// Beyond this much work, the advance grows with its square root.
const LONG_WORK: f64 = 100.0;

/// When the credit is spent, a beaten engine still gets this share of the time so far after each
/// rest, in case the pattern has changed.
const GLANCE: f64 = 1.0 / 64.0;

/// The least that a trial can take, and what opening an adapter and compiling a kernel adds.
const SHORTEST_TRIAL: f64 = 0.001;
const OPENING_A_GPU: f64 = 0.3;

/// The work left must be this many times the price of a trial.
const REPAYMENT: f64 = 3.0;

/// Where a generation takes the CPU this long, a GPU is so likely to win that it needs no credit.
const GPU_WORK: f64 = 20e-6;

/// No tile engine makes a generation in less time than this.
const FASTEST_STEPPING: f64 = 30e-9;

/// A challenger must be so many times as fast.
const CLEAR_WIN: f64 = 1.15;

/// A beaten engine is tried again, whatever has been lost, once the winner has become so many times
/// as slow as that one was.
const OVERTAKEN: f64 = 2.0;

/// A challenger that is so many times too slow is given less time.
const HOPELESS: f64 = 8.0;

/// Work with no end is taken to have at least this long to go.
const ENDLESS_WORK: f64 = 3.0;

/// A beaten engine waits until the run is twice as old, or for this long if that is sooner.
const LONGEST_REST: f64 = 10.0;

/// For so long, the leader's laps end only when its queued work has.
const SETTLING_IN: f64 = 1.0;

/// A board loaded into an engine. Times are in seconds.
pub trait Runner: Sized {
    /// Where other engines come from.
    type Field;

    fn now(field: &Self::Field) -> f64;

    /// Tells the user that the work goes on without an engine that has failed, or gives the fault
    /// back if that engine was insisted on.
    fn fall_back_or_fail(field: &Self::Field, kind: EngineKind, fault: Fault) -> Result<()>;

    fn kind(&self) -> EngineKind;

    fn generation(&self) -> u64;

    /// A total that grows by the time that goes on compiling and vetting kernels.
    fn setup_time(&self) -> f64 {
        0.0
    }

    /// Does a moment's work towards generation `goal`, which is in the future.
    async fn advance(&mut self, goal: u64) -> Result<()>;

    /// Ends once the work that a GPU has queued is done.
    async fn finish(&mut self) -> Result<()>;

    /// About how long [`Self::copied_to`] would take.
    async fn moving_time(&mut self) -> Result<f64>;

    /// The same board in another kind of engine, if the field has one.
    async fn copied_to(&mut self, kind: EngineKind, field: &Self::Field) -> Result<Option<Self>>;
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
    /// The same, but they are content with the engine that they have.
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
struct Hopeful {
    kind: EngineKind,
    /// The credit that its next trial needs, beside that for moving the board.
    stake: f64,
    /// The age of the run before which it is not looked at.
    rests_until: f64,
    has_run: bool,
    /// It has had no room for the board, which only an edit is likely to change.
    is_full: bool,
    /// Seconds a generation when it was beaten, until that has earned it another look.
    last_cost: Option<f64>,
}

struct Terms {
    kind: EngineKind,
    /// The least and the most time that the trial may take.
    stake: f64,
    funds: f64,
    /// Whether it is a GPU's first, on heavy work, which takes nothing from the credit.
    is_investment: bool,
}

struct Trial<R> {
    /// Whichever is not the leader.
    behind: Entrant<R>,
    challenger: EngineKind,
    /// The most time that the challenger gets.
    allowance: f64,
    /// The times of the challenger and the defender in this trial.
    seconds: [f64; 2],
    /// As things stand. It may yet slow down while it catches up.
    winner: Option<EngineKind>,
}

pub struct Race<R: Runner> {
    leader: Entrant<R>,
    /// None for an engine that was asked for by name.
    field: Option<R::Field>,
    hopefuls: Vec<Hopeful>,
    trial: Option<Trial<R>>,
    pub outlook: Outlook,
    /// The time that has gone on all engines, and the part of it that brought nothing.
    age: f64,
    lost: f64,
}

impl<R: Runner> Entrant<R> {
    fn new(runner: R) -> Self {
        Self { runner, meter: Meter::default() }
    }

    /// The first lap of a tile engine wakes everything, and a GPU's second is still cautious.
    fn is_timed(&self) -> bool {
        self.meter.laps
            >= match self.runner.kind() {
                EngineKind::HashLife => 1,
                EngineKind::Gpu => 3,
                _ => 2,
            }
    }
}

impl<R: Runner> Race<R> {
    /// With no other engine, whatever happens.
    pub fn alone(runner: R) -> Self {
        Self {
            leader: Entrant::new(runner),
            field: None,
            hopefuls: Vec::new(),
            trial: None,
            outlook: Outlook::Unknown,
            age: 0.0,
            lost: 0.0,
        }
    }

    /// Among these `kinds` of engine, in the order in which they are to be tried.
    pub fn among(kinds: &[EngineKind], field: R::Field, runner: R) -> Self {
        let hopeful = |&kind: &EngineKind| Hopeful {
            kind,
            stake: if kind == EngineKind::Gpu { OPENING_A_GPU } else { SHORTEST_TRIAL },
            rests_until: 0.0,
            last_cost: None,
            has_run: kind == runner.kind(),
            is_full: false,
        };
        let hopefuls = kinds.iter().map(hopeful).collect();
        Self { field: Some(field), hopefuls, ..Self::alone(runner) }
    }

    pub fn leader(&self) -> &R {
        &self.leader.runner
    }

    /// For work that is no part of the race, and changes no cell.
    pub fn leader_mut(&mut self) -> &mut R {
        &mut self.leader.runner
    }

    pub fn field(&self) -> Option<&R::Field> {
        self.field.as_ref()
    }

    /// Puts a question to the leader, at its own expense if it has generations to make.
    pub async fn ask<T>(&mut self, question: impl AsyncFnOnce(&mut R) -> T) -> T {
        let began = self.now();
        let answer = question(&mut self.leader.runner).await;
        if !matches!(self.outlook, Outlook::Until(last) if last <= self.leader().generation()) {
            self.charge(self.leader().kind(), self.now() - began, 0);
        }
        answer
    }

    /// The leader, for a change to the board. That ends any trial.
    pub fn edit(&mut self) -> &mut R {
        self.end_trial();
        self.hopefuls.iter_mut().for_each(|hopeful| hopeful.is_full = false);
        &mut self.leader.runner
    }

    /// Does a moment's work towards generation `goal`, which is in the leader's future.
    pub async fn advance(&mut self, goal: u64) -> Result<()> {
        if self.field.is_none() {
            return self.leader.runner.advance(goal).await;
        }
        let kind = self.next_to_run();
        if let Err(fault) = self.run(kind, goal).await {
            return self.replace(kind, fault).await;
        }
        match self.trial {
            Some(_) => self.judge(goal),
            None if self.outlook == Outlook::Content => {}
            None => self.look_around(goal).await?,
        }
        Ok(())
    }

    fn now(&self) -> f64 {
        self.field.as_ref().map_or(0.0, R::now)
    }

    fn entrant(&mut self, kind: EngineKind) -> &mut Entrant<R> {
        match &mut self.trial {
            Some(trial) if trial.behind.runner.kind() == kind => &mut trial.behind,
            _ => &mut self.leader,
        }
    }

    fn hopeful(&mut self, kind: EngineKind) -> Option<&mut Hopeful> {
        self.hopefuls.iter_mut().find(|hopeful| hopeful.kind == kind)
    }

    /// Those that could take the board from the leader.
    fn others(&self) -> impl Iterator<Item = &Hopeful> {
        self.hopefuls.iter().filter(|other| other.kind != self.leader().kind() && !other.is_full)
    }

    /// The challenger and the defender.
    fn rivals<'a>(&'a self, trial: &'a Trial<R>) -> [&'a Entrant<R>; 2] {
        match self.leader().kind() == trial.challenger {
            true => [&self.leader, &trial.behind],
            false => [&trial.behind, &self.leader],
        }
    }

    /// A trial must not bring a window to a stop, so there the defender has half of the time.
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
        // That is paid once, and says nothing of the engine's speed.
        self.age += setting_up;
        self.charge(kind, (self.now() - began - setting_up).max(0.0), reached - first);

        // A window is about to wait for this generation anyway, and would not be timed doing so.
        let is_awaited = self.outlook == Outlook::Endless && reached == goal;
        let ends_lap = reached > first && self.entrant(kind).meter.is_lap_due();
        // Once laps are long, each is timed well enough with a GPU's queue left full.
        let is_exact = self.trial.is_some() || self.leader.meter.seconds < SETTLING_IN;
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
        let useful = self.age - self.lost;
        let advance = CREDIT_IN_ADVANCE * (time_left / LONG_WORK).sqrt().max(1.0);
        ((useful + time_left) * CREDIT_SHARE).min(useful + advance) - self.lost
    }

    /// The trial that a hopeful is due, if any, with so much work left for the leader.
    fn terms(&self, hopeful: &Hopeful, time_left: f64) -> Option<Terms> {
        let cost = self.leader.meter.cost();
        let credit = self.credit(time_left);
        let is_investment = hopeful.kind == EngineKind::Gpu
            && !hopeful.has_run
            && self.leader().kind() == EngineKind::Cpu
            && cost > GPU_WORK;
        let (stake, funds) = match hopeful.last_cost {
            Some(own) if own * OVERTAKEN < cost => (SHORTEST_TRIAL, credit + self.lost),
            _ if hopeful.rests_until > self.age => return None,
            _ if is_investment => (hopeful.stake, f64::INFINITY),
            _ if hopeful.has_run && hopeful.stake > credit => (SHORTEST_TRIAL, self.age * GLANCE),
            _ => (hopeful.stake, credit),
        };
        let funds = funds.min(time_left / REPAYMENT);
        (stake <= funds).then_some(Terms { kind: hopeful.kind, stake, funds, is_investment })
    }

    /// Starts a trial, if one is due and can be paid for.
    async fn look_around(&mut self, goal: u64) -> Result<()> {
        let Entrant { runner, meter } = &self.leader;
        let jumps = runner.kind() == EngineKind::HashLife;
        // A GPU's first lap may be long only because its driver was warming up.
        let is_slow = meter.seconds > OPENING_A_GPU && runner.kind() != EngineKind::Gpu;
        let is_known = self.leader.is_timed() || jumps || is_slow;
        if !is_known || self.age < SHORTEST_TRIAL || (jumps && meter.cost() < FASTEST_STEPPING) {
            return Ok(());
        }
        // HashLife's speed so far says little of how long it will take.
        let most = if jumps { self.age } else { f64::INFINITY };
        let time_left = self.time_left(&self.leader, goal).min(most);
        // A board that is on a GPU may go on to need it, so it is not moved to save a moment.
        if runner.kind() == EngineKind::Gpu && time_left < OPENING_A_GPU {
            return Ok(());
        }
        let Some(terms) = self.others().find_map(|hopeful| self.terms(hopeful, time_left)) else {
            return Ok(());
        };

        let lost = self.lost;
        let moving = self.at_a_loss(async |race| race.leader.runner.moving_time().await).await?;
        self.rest(terms.kind, moving);
        if terms.stake + moving <= terms.funds {
            self.trial = self.copy_to(terms.kind).await?.map(|runner| Trial {
                behind: Entrant::new(runner),
                challenger: terms.kind,
                allowance: terms.funds - moving,
                seconds: [0.0; 2],
                winner: None,
            });
        }
        if terms.is_investment {
            self.lost = lost;
        }
        Ok(())
    }

    async fn at_a_loss<T>(&mut self, work: impl AsyncFnOnce(&mut Self) -> T) -> T {
        let began = self.now();
        let done = work(self).await;
        let seconds = self.now() - began;
        self.age += seconds;
        self.lost += seconds;
        done
    }

    async fn copy_to(&mut self, kind: EngineKind) -> Result<Option<R>> {
        let copy = self.at_a_loss(async |race| match &race.field {
            Some(field) => race.leader.runner.copied_to(kind, field).await,
            None => Ok(None),
        });
        match copy.await {
            Ok(Some(copy)) => {
                self.hopeful(kind).into_iter().for_each(|hopeful| hopeful.has_run = true);
                return Ok(Some(copy));
            }
            Ok(None) => self.hopefuls.retain(|hopeful| hopeful.kind != kind),
            // It is the leader that has failed, while it was being read.
            Err(fault) if fault.cause == Cause::GpuFailed && kind != EngineKind::Gpu => {
                return Err(fault);
            }
            Err(fault) => self.rule_out(kind, fault)?,
        }
        Ok(None)
    }

    fn rule_out(&mut self, kind: EngineKind, fault: Fault) -> Result<()> {
        if fault.cause == Cause::Full {
            self.hopeful(kind).into_iter().for_each(|hopeful| hopeful.is_full = true);
            return Ok(());
        }
        self.hopefuls.retain(|hopeful| hopeful.kind != kind);
        self.field.as_ref().map_or(Ok(()), |field| R::fall_back_or_fail(field, kind, fault))
    }

    /// The rest is long enough for a trial of this `price` to be a small part of it.
    fn rest(&mut self, kind: EngineKind, price: f64) {
        let until = self.age + self.age.min(LONGEST_REST.max(price / GLANCE));
        if let Some(hopeful) = self.hopeful(kind) {
            hopeful.rests_until = until;
            hopeful.last_cost = None;
        }
    }

    fn judge(&mut self, goal: u64) {
        let Some(trial) = &self.trial else { return };
        let [challenger, defender] = self.rivals(trial);
        let kinds = [challenger, defender].map(|entrant| entrant.runner.kind());
        let slowness = challenger.meter.cost() / defender.meter.cost();
        let wins = challenger.is_timed() && slowness * CLEAR_WIN < 1.0;
        let allowance = match kinds[0] {
            EngineKind::HashLife if slowness > HOPELESS => trial.allowance / 4.0,
            EngineKind::HashLife => trial.allowance,
            _ if challenger.is_timed() || (challenger.meter.laps > 1 && slowness > HOPELESS) => 0.0,
            _ => trial.allowance,
        };
        let loses = trial.seconds[0] >= allowance.min(self.time_left(defender, goal));
        let credit = self.credit(self.time_left(challenger, goal));
        let is_full = kinds.map(|kind| self.hopeful(kind).is_some_and(|own| own.is_full));

        let Some(trial) = &mut self.trial else { return };
        trial.winner = match is_full {
            [true, _] => Some(kinds[1]),
            [_, true] => Some(kinds[0]),
            // HashLife is not put out without the time that it would get as a challenger.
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
        self.lost += wasted;
        self.rest(kind, wasted);
        if let Some(hopeful) = self.hopeful(kind) {
            hopeful.last_cost = behind.is_timed().then(|| behind.meter.cost());
            hopeful.stake = match kind {
                EngineKind::HashLife if kind == challenger => hopeful.stake.max(2.0 * allowance),
                _ => wasted.max(SHORTEST_TRIAL),
            };
        }
    }

    /// Goes on without an engine that has failed, or gives its fault back. A leader must be merely
    /// full, since only then does it still have a board to answer from, or to hand over.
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
        for other in self.others().map(|hopeful| hopeful.kind).collect::<Vec<EngineKind>>() {
            if let Some(runner) = self.copy_to(other).await? {
                self.leader = Entrant::new(runner);
                return Ok(());
            }
        }
        Err(fault)
    }
}
