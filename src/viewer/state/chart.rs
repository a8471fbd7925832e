//! The populations that the sidebar charts.

use crate::model::Population;

/// The length of the recent chart: short enough to tell each generation from the next.
const RECENT: usize = 90;
const MOST_POINTS: usize = 600;

/// Populations, in order of generation.
#[derive(Default)]
pub struct Chart {
    pub recent: Vec<(u64, Population)>,
    /// The whole run, thinned evenly once it is long.
    pub whole: Vec<(u64, Population)>,
}

impl Chart {
    /// Adds a point, and drops any that are not earlier than it.
    pub fn add(&mut self, generation: u64, population: Population) {
        for points in [&mut self.recent, &mut self.whole] {
            points.truncate(points.partition_point(|&(earlier, _)| earlier < generation));
        }
        self.recent.drain(..self.recent.len().saturating_sub(RECENT));
        if self.whole.len() >= MOST_POINTS {
            let step = ((generation - self.whole[0].0) / (MOST_POINTS as u64 / 2)).max(1);
            self.whole.dedup_by_key(|(generation, _)| *generation / step);
        }
        self.recent.push((generation, population));
        self.whole.push((generation, population));
    }
}
