//! Decides when a simulation steps, and when it is worth counting another frame of it.

use std::fmt;
use std::time::{Duration, Instant};

use crate::engine::{Coverage, Simulation};
use crate::model::{BinGrid, Census, View};
use crate::{Error, Result, words};

const FRAME: Duration = Duration::from_millis(15);

/// A power of two generations a second, or as many as the engine can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed(u32);

impl Speed {
    const UNLIMITED: Self = Self(15);

    /// How many generations to make at a time, and how often.
    fn stride(self) -> (u64, Duration) {
        let rate = 1_u32 << self.0;
        let generations = rate.div_ceil(64);
        let pause = if self == Self::UNLIMITED {
            Duration::ZERO
        } else {
            Duration::from_secs(generations.into()) / rate
        };
        (generations.into(), pause)
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(4)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::UNLIMITED => out.write_str("full speed"),
            Self(power) => write!(out, "{}/s", words::grouped(1_u32 << power)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    RunOrPause,
    /// Pauses if running, and otherwise makes one generation.
    Step,
    Faster,
    Slower,
    Look(View),
}

/// How things stand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub generation: u64,
    pub census: Census,
    pub running: bool,
    pub speed: Speed,
    /// Why the simulation has stopped, if it failed.
    pub fault: Option<Error>,
}

pub struct Update {
    pub status: Status,
    /// If the last one will no longer do.
    pub coverage: Option<Coverage>,
}

pub struct Playback {
    simulation: Simulation,
    /// Its generation and census are those of the last frame.
    status: Status,
    sent: Option<Status>,
    goal: u64,
    pause_at: Option<u64>,
    view: Option<View>,
    /// The view for which the last frame was counted, and its bins.
    counted: Option<(View, BinGrid)>,
    next_stride: Instant,
    next_frame: Instant,
}

impl Playback {
    pub fn new(simulation: Simulation, status: Status, pause_at: Option<u64>) -> Self {
        let (goal, now) = (simulation.generation(), Instant::now());
        Self {
            simulation,
            status,
            sent: None,
            goal,
            pause_at,
            view: None,
            counted: None,
            next_stride: now,
            next_frame: now,
        }
    }

    pub fn obey(&mut self, command: Command) {
        let status = &mut self.status;
        match command {
            Command::RunOrPause | Command::Step if status.running => {
                (status.running, self.goal) = (false, self.simulation.generation());
            }
            Command::RunOrPause => (status.running, status.fault) = (true, None),
            Command::Step => (self.goal, status.fault) = (self.goal.saturating_add(1), None),
            Command::Faster => status.speed.0 = (status.speed.0 + 1).min(Speed::UNLIMITED.0),
            Command::Slower => status.speed.0 = status.speed.0.saturating_sub(1),
            Command::Look(view) => self.view = Some(view),
        }
    }

    /// When [`Self::work`] next has something to do, unless a command comes first.
    pub fn next_work(&self) -> Option<Instant> {
        if self.simulation.generation() < self.goal || self.sent.as_ref() != Some(&self.status) {
            return Some(Instant::now());
        }
        let stride = self.status.running.then_some(self.next_stride);
        stride.into_iter().chain(self.wanted_view().map(|_| self.next_frame)).min()
    }

    /// Does a moment's work, and gives an update if anything has changed.
    pub fn work(&mut self) -> Option<Update> {
        let coverage = self.step().and_then(|()| self.count_frame()).unwrap_or_else(|fault| {
            (self.status.running, self.goal) = (false, self.simulation.generation());
            // Failing again while failed means that not even a frame can be counted.
            if self.status.fault.replace(fault).is_some() {
                self.view = None;
            }
            None
        });
        let changed = self.sent.replace(self.status.clone()).as_ref() != Some(&self.status);
        (changed || coverage.is_some()).then(|| Update { status: self.status.clone(), coverage })
    }

    fn step(&mut self) -> Result<()> {
        let (generation, now) = (self.simulation.generation(), Instant::now());
        if self.pause_at.take_if(|&mut at| at <= generation).is_some() {
            self.status.running = false;
        }
        if self.status.running && generation == self.goal && now >= self.next_stride {
            let (generations, pause) = self.status.speed.stride();
            self.goal = self
                .simulation
                .generation_after(generations)?
                .min(self.pause_at.unwrap_or(u64::MAX));
            self.next_stride = (self.next_stride + pause).max(now + pause / 2);
        }
        self.simulation.advance(self.goal)
    }

    /// The view to count a frame for, if the last frame does not have all that it shows.
    fn wanted_view(&self) -> Option<View> {
        let view = self.view?;
        let serves = |(counted, bins): (View, BinGrid)| {
            let life = self.status.census.bounds.and_then(|life| life.intersection(view.cells()));
            counted.level() == view.level()
                && life.is_none_or(|life| bins.cells().intersection(life) == Some(life))
        };
        let current = self.status.generation == self.simulation.generation();
        let same_view = self.counted.is_some_and(|(counted, _)| counted == view);
        (!(current && (same_view || self.counted.is_some_and(serves)))).then_some(view)
    }

    fn count_frame(&mut self) -> Result<Option<Coverage>> {
        let began = Instant::now();
        let Some(view) = self.wanted_view().filter(|_| began >= self.next_frame) else {
            return Ok(None);
        };
        // The margin is what a drag shows before the next frame arrives.
        let coverage = self.simulation.coverage(&view.resized(view.size() + view.size() / 4))?;
        self.status.census = self.simulation.census()?;
        self.status.generation = self.simulation.generation();
        self.counted = Some((view, coverage.grid()));
        // Frames take at most half of the time from a board that is stepping.
        let cost = if self.status.running { 2 * began.elapsed() } else { Duration::ZERO };
        self.next_frame = began + cost.max(FRAME);
        Ok(Some(coverage))
    }
}
