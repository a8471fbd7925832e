//! Measures an engine's time per generation.

/// Shorter times are mostly noise from the clock and the scheduler.
const SHORTEST_LAP: f64 = 0.0005;
const LONGEST_LAP: f64 = 1.0;

/// The generations in a tile engine's deepest pass, and in HashLife's first jump.
const FIRST_STRIDE: u64 = 16;

#[derive(Clone, Copy, Default)]
struct Lap {
    seconds: f64,
    generations: u64,
}

/// Time is cut into *laps*, which end when the generation changes, and lengthen as the run does.
#[derive(Default)]
pub struct Meter {
    /// The total of all laps.
    pub seconds: f64,
    pub laps: u32,
    /// The latest first.
    finished: [Option<Lap>; 2],
    open: Lap,
}

impl Meter {
    pub fn add(&mut self, seconds: f64, generations: u64) {
        self.seconds += seconds;
        self.open.seconds += seconds;
        self.open.generations += generations;
    }

    pub fn is_lap_due(&self) -> bool {
        self.open.seconds >= (self.seconds / 8.0).clamp(SHORTEST_LAP, LONGEST_LAP)
    }

    /// Call this only when the generation has just changed.
    pub fn end_lap(&mut self) {
        self.finished = [Some(std::mem::take(&mut self.open)), self.finished[0]];
        self.laps += 1;
    }

    /// Seconds per generation, from the better of the last two laps, since compiling or another program can spoil one.
    /// The open lap sets a lower bound: its cost if the stride under way, which is at most twice the last lap, ended at
    /// once.
    pub fn cost(&self) -> f64 {
        let costs = self.finished.iter().flatten().map(|lap| lap.seconds / lap.generations as f64);
        let stride = self.finished[0].map_or(FIRST_STRIDE, |lap| lap.generations.saturating_mul(2));
        let least = self.open.seconds / self.open.generations.saturating_add(stride) as f64;
        costs.reduce(f64::min).map_or(least, |cost| cost.max(least))
    }
}
