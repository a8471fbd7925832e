//! Finds by trial how many threads should share work that keeps passing data between them.
//!
//! A cache line takes about 45 ns to go between two cores of one chiplet, and four times that between chiplets. So on one
//! processor a second thread may add a quarter to the speed, and on another take 40% from it. Now and then the work is
//! timed on the usual number of threads, and then on half or twice as many, and the faster number is kept.

/// In seconds of work: the wait after a trial that changed the number, unless the work so far is shorter. Each other trial
/// makes the wait four times as long, up to the longest.
const SHORT_WAIT: f64 = 0.02;
const LONGEST_WAIT: f64 = 2.0;

/// Each number of threads is timed for a *lap*: a quarter of the work so far, within these seconds. So even a short run
/// gains from a trial. After a change, the caches get a third of a lap to fill.
const SHORTEST_LAP: f64 = 0.001;
const LONGEST_LAP: f64 = 0.006;

/// Another number of threads must be so many times as fast. If it is, or is clearly slower, while the caches are still
/// filling, it gets no lap.
const CLEAR_WIN: f64 = 1.1;
const CLEAR_LOSS: f64 = 0.8;

#[derive(Clone, Copy)]
enum Stage {
    Waiting,
    TimingUsual,
    WarmingUp { usual_speed: f64 },
    TimingOther { usual_speed: f64 },
}

pub struct ThreadCount {
    most: usize,
    usual: usize,
    tries_more: bool,
    wait: f64,
    /// The seconds of all the work so far.
    age: f64,
    stage: Stage,
    /// The work and the time of this stage so far.
    work: f64,
    seconds: f64,
}

impl ThreadCount {
    /// Starts with `most` threads.
    pub fn up_to(most: usize) -> Self {
        let (wait, age, stage) = (0.0, 0.0, Stage::Waiting);
        Self { most, usual: most, tries_more: false, wait, age, stage, work: 0.0, seconds: 0.0 }
    }

    /// The threads to use for the next piece of work.
    pub fn get(&self) -> usize {
        match self.stage {
            Stage::Waiting | Stage::TimingUsual => self.usual,
            Stage::WarmingUp { .. } | Stage::TimingOther { .. } => self.other(),
        }
    }

    fn other(&self) -> usize {
        match self.usual == 1 || (self.tries_more && self.usual < self.most) {
            true => (2 * self.usual).min(self.most),
            false => self.usual / 2,
        }
    }

    /// Takes note that those threads did some `work`, in any unit, in so many `seconds`.
    pub fn record(&mut self, work: f64, seconds: f64) {
        self.work += work;
        self.seconds += seconds;
        self.age += seconds;
        let lap = (self.age / 4.0).clamp(SHORTEST_LAP, LONGEST_LAP);
        let length = match self.stage {
            Stage::Waiting => self.wait,
            Stage::WarmingUp { .. } => lap / 3.0,
            Stage::TimingUsual | Stage::TimingOther { .. } => lap,
        };
        if self.seconds < length || self.most == 1 {
            return;
        }
        let speed = std::mem::take(&mut self.work) / std::mem::take(&mut self.seconds);
        let short_wait = SHORT_WAIT.min(self.age);
        self.stage = match self.stage {
            Stage::Waiting => Stage::TimingUsual,
            Stage::TimingUsual => Stage::WarmingUp { usual_speed: speed },
            Stage::WarmingUp { usual_speed } | Stage::TimingOther { usual_speed }
                if speed > CLEAR_WIN * usual_speed =>
            {
                let other = self.other();
                (self.tries_more, self.usual, self.wait) = (other > self.usual, other, short_wait);
                Stage::Waiting
            }
            Stage::WarmingUp { usual_speed } if speed > CLEAR_LOSS * usual_speed => {
                Stage::TimingOther { usual_speed }
            }
            Stage::WarmingUp { .. } | Stage::TimingOther { .. } => {
                self.tries_more = !self.tries_more;
                self.wait = LONGEST_WAIT.min(4.0 * self.wait.max(short_wait));
                Stage::Waiting
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean speed over some seconds, in which each number of threads has its `speed`.
    fn mean_speed(threads: &mut ThreadCount, seconds: u32, speed: impl Fn(usize) -> f64) -> f64 {
        let mut work = 0.0;
        for _ in 0..1000 * seconds {
            assert!((1..=threads.most).contains(&threads.get()));
            let done = speed(threads.get()) * 0.001;
            threads.record(done, 0.001);
            work += done;
        }
        work / f64::from(seconds)
    }

    #[test]
    fn the_best_number_is_found_at_little_cost() {
        for (most, best) in [(1, 1), (2, 1), (2, 2), (12, 12), (12, 3), (64, 1), (64, 8), (64, 64)]
        {
            let speed = |threads: usize| threads.min(best) as f64 / threads.max(best) as f64;
            let mean = mean_speed(&mut ThreadCount::up_to(most), 10, speed);
            assert!(mean > 0.97, "{mean} of the best speed, which is on {best} of {most}");
        }
    }

    #[test]
    fn a_second_thread_that_halves_the_speed_is_dropped_within_milliseconds() {
        let mut threads = ThreadCount::up_to(2);
        (0..4).for_each(|_| threads.record(1.0 / threads.get() as f64, 0.001));
        assert_eq!(threads.usual, 1);
    }

    #[test]
    fn threads_that_were_dropped_are_taken_back_when_the_work_suits_them() {
        let mut threads = ThreadCount::up_to(16);
        mean_speed(&mut threads, 60, |threads| 1.0 / threads as f64);
        assert_eq!(threads.usual, 1);
        mean_speed(&mut threads, 3, |threads| threads as f64);
        assert_eq!(threads.usual, 16);
    }
}
