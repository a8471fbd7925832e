//! What a population's ups and downs say: that it repeats, or that it grows at a steady rate.

use std::collections::BTreeMap;

use md5::{Digest, Md5};
use serde::Serialize;

/// The populations of some generations in a row.
pub struct Counts {
    pub first: u64,
    pub populations: Vec<i64>,
}

/// Populations in which each period adds what the last did. That may differ from phase to phase.
pub struct Trend {
    pub period: u64,
    counts: Counts,
}

/// Life that grows for ever at a steady rate.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// As apgsearch names it: `yl` for linear growth.
    pub code: String,
    /// The generation from which it is steady.
    pub since: u64,
    /// Of whatever makes the growth, if its `shift` is known, and otherwise of the population.
    pub period: u64,
    /// How far whatever makes the growth moves in a period.
    pub shift: Option<[i64; 2]>,
    /// The same as a speed, such as `c/2 orthogonal`.
    pub speed: Option<String>,
    /// The objects that are made in each period.
    pub emits: BTreeMap<String, u64>,
}

impl Counts {
    /// With the least period that has been seen three times.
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

    /// The population that it predicts for any generation, earlier or later.
    pub fn population_at(&self, generation: u64) -> i64 {
        let time = generation.wrapping_sub(self.counts.first) as i64;
        let period = self.period as i64;
        let phase = time.rem_euclid(period) as usize;
        self.counts.populations[phase] + time.div_euclid(period) * self.gain(phase)
    }

    /// Whether it also holds for some other generations.
    pub fn explains(&self, other: &Counts) -> bool {
        let mut populations = other.populations.iter().zip(other.first..);
        populations.all(|(&population, generation)| population == self.population_at(generation))
    }

    /// That of the population less that of some `bystanders`, which is given for any generation.
    pub fn without(&self, bystanders: impl Fn(u64) -> i64) -> Option<Self> {
        let Counts { first, populations } = &self.counts;
        let own =
            populations.iter().zip(*first..).map(|(all, generation)| all - bystanders(generation));
        Counts { first: *first, populations: own.collect() }.trend()
    }

    /// It has the period; the period of the gains; and the sums, over a period, of the changes
    /// in that shorter time, and as a hash of their squares and their cubes.
    pub fn code(&self) -> String {
        let (period, counts) = (self.period as usize, &self.counts.populations);
        let repeats = |step: &usize| {
            (0..period).all(|phase| self.gain(phase) == self.gain((phase + step) % period))
        };
        let step = (1..period).find(repeats).unwrap_or(period);
        let [sum, squares, cubes] = [1, 2, 3].map(|power| {
            (0..period)
                .map(|at| i128::from(counts[at + step] - counts[at]).pow(power))
                .sum::<i128>()
        });
        let hash = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
        format!("yl{period}_{step}_{sum}_{hash:032x}")
    }
}
