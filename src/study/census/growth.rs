//! Finds whether a series of populations repeats, or grows at a steady rate.

use std::collections::BTreeMap;

use md5::{Digest, Md5};
use serde::Serialize;

/// The populations of consecutive generations, from generation `first`.
pub struct Counts {
    pub first: u64,
    pub populations: Vec<i64>,
}

/// Populations that gain the same in every period. The gain may differ from phase to phase.
pub struct Trend {
    pub period: u64,
    counts: Counts,
}

/// A pattern that grows for ever at a steady rate.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// The growth's name in apgsearch, which starts with `yl` for linear growth.
    pub code: String,
    /// The generation from which the growth is steady.
    pub since: u64,
    /// The period of the gun or puffer if `shift` is known, and otherwise the period of the population.
    pub period: u64,
    /// How far the gun or puffer moves in a period.
    pub shift: Option<[i64; 2]>,
    /// That movement as a speed, such as `c/2 orthogonal`.
    pub speed: Option<String>,
    /// The objects that are made in each period.
    pub emits: BTreeMap<String, u64>,
}

impl Counts {
    /// The trend with the least period that the populations show three times over.
    pub fn trend(self) -> Option<Trend> {
        let counts = &self.populations;
        let is_steady = |period: &usize| {
            (2 * period..counts.len())
                .all(|at| counts[at] - 2 * counts[at - period] + counts[at - 2 * period] == 0)
        };
        let period = (1..=counts.len() / 3).find(is_steady)?;
        Some(Trend { period: period as u64, counts: self })
    }

    pub fn mean(&self) -> f64 {
        self.populations.iter().sum::<i64>() as f64 / self.populations.len() as f64
    }
}

impl Trend {
    /// What a period adds to a phase.
    fn gain(&self, phase: usize) -> i64 {
        self.counts.populations[phase + self.period as usize] - self.counts.populations[phase]
    }

    pub fn is_level(&self) -> bool {
        (0..self.period as usize).all(|phase| self.gain(phase) == 0)
    }

    pub fn is_rising(&self) -> bool {
        (0..self.period as usize).all(|phase| self.gain(phase) > 0)
    }

    /// The population that the trend predicts for any generation, earlier or later.
    pub fn population_at(&self, generation: u64) -> i64 {
        let time = generation.wrapping_sub(self.counts.first) as i64;
        let period = self.period as i64;
        let phase = time.rem_euclid(period) as usize;
        self.counts.populations[phase] + time.div_euclid(period) * self.gain(phase)
    }

    /// Whether the trend also predicts the `other` populations.
    pub fn explains(&self, other: &Counts) -> bool {
        let mut populations = other.populations.iter().zip(other.first..);
        populations.all(|(&population, generation)| population == self.population_at(generation))
    }

    /// The trend that is left after subtracting `bystanders`, which gives their population at any generation.
    pub fn without(&self, bystanders: impl Fn(u64) -> i64) -> Option<Self> {
        let Counts { first, populations } = &self.counts;
        let own =
            populations.iter().zip(*first..).map(|(all, generation)| all - bystanders(generation));
        Counts { first: *first, populations: own.collect() }.trend()
    }

    /// The apgsearch code `ylP_S_D_H`. P is the period, and S the period of the gains. D is the sum, over P
    /// phases, of the population's change in S generations. H hashes the sums of those changes' squares and cubes.
    pub fn code(&self) -> String {
        let (period, counts) = (self.period as usize, &self.counts.populations);
        let repeats = |step: &usize| {
            (0..period).all(|phase| self.gain(phase) == self.gain((phase + step) % period))
        };
        let step = (1..period).find(repeats).unwrap_or(period);
        let changes = (0..period).map(|at| i128::from(counts[at + step] - counts[at]));
        let sum_of_powers = |power| changes.clone().map(|change| change.pow(power)).sum::<i128>();
        let [sum, squares, cubes] = [1, 2, 3].map(sum_of_powers);
        let hash = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
        format!("yl{period}_{step}_{sum}_{hash:032x}")
    }
}
