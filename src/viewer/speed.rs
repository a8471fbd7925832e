//! How fast a board is asked to run, and how fast it does.

use std::fmt;
use std::time::Duration;

use crate::engine::{Outlook, generation_after};
use crate::fault::Result;
use crate::host::Instant;
use crate::words;

/// The shortest time between frames.
pub const FRAME: Duration = Duration::from_millis(15);
/// A wait for a board that is too short to need showing.
pub const UNSEEN_WAIT: Duration = Duration::from_millis(400);
/// Long enough for a generation to be looked at.
pub const LINGER: Duration = Duration::from_millis(1200);

/// A board is not keeping its pace once it is this far behind.
const BEHIND: Duration = Duration::from_millis(250);

/// A power of two generations a second, or as many as the engine can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed(pub u32);

impl Speed {
    pub const UNLIMITED: Self = Self(15);

    pub fn changed(self, by: i32) -> Self {
        Self(self.0.saturating_add_signed(by).min(Self::UNLIMITED.0))
    }

    /// The fastest speed that is no more than `rate` generations a second.
    pub fn near(rate: u64) -> Self {
        Self(rate.max(1).ilog2().min(Self::UNLIMITED.0))
    }

    /// The generations in a second at this speed.
    pub fn rate(self) -> u32 {
        1 << self.0
    }

    /// How many generations to make at a time, and how often.
    pub fn stride(self) -> (u64, Duration) {
        let generations = self.rate().div_ceil(64).into();
        let pause = Duration::from_secs(generations) / self.rate();
        (generations, if self == Self::UNLIMITED { Duration::ZERO } else { pause })
    }

    /// The stride at full speed. It grows with the generation, which therefore doubles about three times a second for
    /// as long as some engine can keep up.
    pub fn hyperspeed(generation: u64) -> (u64, Duration) {
        const STRIDES_TO_DOUBLE: u64 = 32;
        // With this stride, even a board that costs nothing takes days to overflow its generation.
        const LONGEST: u64 = 1 << 40;
        let (least, _) = Self::UNLIMITED.stride();
        ((generation / STRIDES_TO_DOUBLE).next_power_of_two().clamp(least, LONGEST), FRAME)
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
            _ => write!(out, "{}/s", words::grouped(self.rate())),
        }
    }
}

/// Sets a board's `goal` generation, which moves on by a stride at a time while the board runs.
pub struct Pace {
    pub speed: Speed,
    /// The generations in a step. The speed counts steps.
    pub step: u64,
    pub speedometer: Speedometer,
    pub goal: u64,
    /// A stride never goes past this.
    pub pause_at: Option<u64>,
    pub next_stride: Instant,
    /// The end of a run that goes a generation at a time, whatever the speed.
    pub lingers_until: Option<u64>,
    /// The latest generation that the board has reached. Steps up to here are a replay.
    furthest: u64,
    /// How late the last strides were, less the time that has since been made up.
    lag: Duration,
}

impl Pace {
    pub fn new(goal: u64, pause_at: Option<u64>) -> Self {
        Self {
            speed: Speed::default(),
            step: 1,
            speedometer: Speedometer::default(),
            goal,
            pause_at,
            next_stride: Instant::now(),
            lingers_until: None,
            furthest: 0,
            lag: Duration::ZERO,
        }
    }

    /// Notes that the board is about to go back from `generation`, and to be replayed.
    pub fn rewind_from(&mut self, generation: u64) {
        self.furthest = self.furthest.max(generation);
    }

    /// Where a replay ends. The user takes the board to be there already, so edits and saves wait for it.
    pub fn end_of_replay(&self) -> u64 {
        self.goal.min(self.furthest)
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        if self.lingers_until.is_none() {
            self.next_stride = Instant::now();
        }
    }

    /// Restarts the clock, so that time spent paused does not count as lag.
    pub fn resume(&mut self) {
        self.next_stride = self.next_stride.max(Instant::now());
        self.lag = Duration::ZERO;
    }

    pub fn linger_until(&mut self, generation: u64) {
        (self.lingers_until, self.next_stride) = (Some(generation), Instant::now() + LINGER);
    }

    /// Moves the goal on by `generations`, if it has been reached and the last `pause` is over.
    pub fn stride(&mut self, generation: u64, (generations, pause): (u64, Duration)) -> Result<()> {
        let now = Instant::now();
        if generation >= self.goal && now >= self.next_stride {
            let stop = self.pause_at.filter(|&stop| stop > generation).unwrap_or(u64::MAX);
            self.goal = generation_after(generation, generations)?.min(stop);
            // One stall, as when a kernel is compiled, is not enough to fall behind.
            let late = (now - self.next_stride).min(BEHIND / 2);
            self.lag = (self.lag + late).saturating_sub(pause / 2).min(2 * BEHIND);
            self.next_stride = (self.next_stride + pause).max(now + pause / 2);
        }
        Ok(())
    }

    /// What `auto` is to expect. It need not look for a faster engine until the board falls behind.
    pub fn outlook(&self, running: bool) -> Outlook {
        match running {
            true if self.lag + self.next_stride.elapsed() > BEHIND => Outlook::Endless,
            true => Outlook::Content,
            false => Outlook::Until(self.goal),
        }
    }
}

/// Measures generations a second, over the last `PERIOD` of a run.
#[derive(Default)]
pub struct Speedometer {
    since: Option<(Instant, u64)>,
    rate: f64,
}

impl Speedometer {
    const PERIOD: Duration = Duration::from_millis(700);

    pub fn read(&mut self, running: bool, generation: u64) -> f64 {
        match self.since {
            Some((began, first)) if running && first <= generation => {
                if began.elapsed() > Self::PERIOD && first < generation {
                    self.rate = (generation - first) as f64 / began.elapsed().as_secs_f64();
                    self.since = Some((Instant::now(), generation));
                }
            }
            _ => *self = Self { since: running.then(|| (Instant::now(), generation)), rate: 0.0 },
        }
        self.rate
    }
}
