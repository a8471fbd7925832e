//! How fast a board is asked to run, and how fast it does.

use std::fmt;
use std::time::{Duration, Instant};

use crate::words;

/// A power of two generations a second, or as many as the engine can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed(pub u32);

impl Speed {
    pub const UNLIMITED: Self = Self(15);

    pub fn changed(self, by: i32) -> Self {
        Self(self.0.saturating_add_signed(by).min(Self::UNLIMITED.0))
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

/// Generations a second, over the last moment of a run.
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
