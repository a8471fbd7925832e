//! How long a run will take, if it goes on as it has begun.

use std::time::Duration;

use crate::words;

/// No forecast is made until a run has been timed for this long.
const SHORTEST_SAMPLE: Duration = Duration::from_secs(2);

const DAY: f64 = 86_400.0;

/// A run that needs more seconds than this counts as endless.
const LONGEST_WAIT: f64 = 30.0 * DAY;

/// A run that, at its pace, will not end in any time that matters.
#[derive(Debug, PartialEq)]
pub struct Forecast {
    /// The time that is left, such as `26 years`.
    pub time: String,
    /// A round number of generations that would take no more than a minute.
    pub affordable: u64,
}

impl Forecast {
    /// Returns a forecast if a run is endless, given that `done` of its `total` generations took `spent`.
    pub fn if_endless(done: u64, total: u64, spent: Duration) -> Option<Self> {
        let pace = spent.as_secs_f64() / done.max(1) as f64;
        let seconds = pace * total.saturating_sub(done) as f64;
        (spent >= SHORTEST_SAMPLE && done > 0 && seconds > LONGEST_WAIT).then(|| Self {
            time: match (seconds / DAY) as u128 {
                days @ ..730 => words::counted(days, "day"),
                days => format!("{} years", words::short(days / 365)),
            },
            affordable: 10_u64.pow(((60.0 / pace) as u64).max(1).ilog10()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slow_run_that_has_been_timed_for_long_enough_is_endless() {
        let forecast =
            |done, total, seconds| Forecast::if_endless(done, total, Duration::from_secs(seconds));
        let years = Forecast { time: "26 years".into(), affordable: 10_000 };
        assert_eq!(forecast(1140, 471_219_269_046, 2), Some(years));
        assert_eq!(forecast(2, 2 + 40 * 86_400, 2).unwrap().time, "40 days");
        assert_eq!(forecast(1, u64::MAX, 1), None);
        assert_eq!(forecast(2, 29 * 86_400, 2), None);
        assert_eq!(forecast(0, u64::MAX, 5), None);
    }
}
