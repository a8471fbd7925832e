//! Kellie Evans's Larger than Life: birth and survival by the count of a wide neighbourhood. With more than two
//! states, cells fade as under Generations.

mod notation;
mod shape;

use std::ops::RangeInclusive;

pub use notation::parse;

use self::shape::Shape;
use super::family::{Family, Parsed, Recognised, Surroundings, recognised};
use super::plane::PlaneRule;
use super::{Neighbourhood, generations};
use crate::model::Tiling;
use crate::model::logic::{CENTRE, Convolution, Logic, Runs, Sums, Tap};

struct Larger {
    shape: Shape,
    states: u16,
    /// Whether a live cell adds 1 to its own count.
    has_middle: bool,
    /// If set, each state counts by its weight. Otherwise only state 1 counts.
    state_weights: Option<Vec<u8>>,
    birth: Runs,
    survival: Runs,
    /// The sum of a neighbourhood that is full of live cells.
    total: i32,
}

impl Larger {
    /// Refuses a rule that cannot run. A rule of range 1 becomes one of the families of the 3×3, if it can.
    fn checked(mut self) -> Parsed<Recognised> {
        let weights = &self.shape.weights()[0];
        self.total = weights.iter().map(|tap| tap.weight).sum();
        let most = self.possible_sums(weights).end() + 1;
        if self.birth.iter().chain(&self.survival).any(|run| *run.end() > most) {
            return Err(match self.shape.letter {
                'G' | 'W' => format!("its weights add up to only {}", most - 1),
                _ => format!("its neighbourhood has only {most} cells"),
            });
        }
        let refusal = match self.state_weights.as_deref() {
            _ if self.states > 2 && self.has_b0() => "it has B0 and more than two states",
            _ if self.has_middle && self.shape.letter == 'W' => {
                "it has M1, but NW gives the middle cell its weight"
            }
            Some(weights) if weights.len() != usize::from(self.states) => {
                "it needs one weight for each state"
            }
            Some([(1..), ..]) => "it gives state 0 a weight",
            None if self.shape.reach() == 1 && !self.shape.is_triangular() => {
                return generations::with_states(self.on_the_3x3(weights), self.states);
            }
            _ => return Ok(recognised(self)),
        };
        Err(refusal.into())
    }

    fn possible_sums(&self, weights: &[Tap]) -> RangeInclusive<i32> {
        let heaviest =
            self.state_weights.iter().flatten().max().map_or(1, |&weight| i32::from(weight));
        let extreme = |choose: fn(i32, i32) -> i32| {
            heaviest * weights.iter().map(|tap| choose(tap.weight, 0)).sum::<i32>()
        };
        extreme(i32::min)..=extreme(i32::max)
    }

    fn lives(&self, is_alive: bool, sum: i32) -> bool {
        let count = sum + i32::from(is_alive && self.has_middle);
        (if is_alive { &self.survival } else { &self.birth }).iter().any(|run| run.contains(&count))
    }

    fn full_sum(&self) -> i32 {
        self.total * i32::from(self.state_weight(1))
    }

    fn has_b0(&self) -> bool {
        self.lives(false, 0)
    }

    /// Whether an odd or an even generation is shown as its negative, as for [a rule on the 3×3](PlaneRule).
    fn is_negative(&self, is_odd: bool) -> bool {
        self.has_b0() && (is_odd || self.lives(true, self.full_sum()))
    }

    fn on_the_3x3(&self, weights: &[Tap]) -> PlaneRule {
        let place = |tap: &Tap| (CENTRE as i32 + tap.x + 3 * tap.y) as usize;
        let holds_all = |neighbourhood: Neighbourhood| {
            weights.iter().map(place).all(|at| at == CENTRE || neighbourhood.places().contains(&at))
        };
        let smaller = match self.shape.tiling() {
            Tiling::Hexagons => Neighbourhood::Hexagonal,
            Tiling::Squares => Neighbourhood::VonNeumann,
        };
        PlaneRule::of_table(if holds_all(smaller) { smaller } else { Neighbourhood::Moore }, |at| {
            let sum = weights.iter().filter(|tap| at >> place(tap) & 1 == 1).map(|tap| tap.weight);
            self.lives(at >> CENTRE & 1 == 1, sum.sum())
        })
    }

    /// The sums, as they are shown, at which a cell that is shown dead or alive is shown alive next.
    fn shown_runs(&self, is_odd: bool, is_shown_alive: bool) -> Runs {
        let was_negative = self.is_negative(is_odd);
        let is_alive = is_shown_alive != was_negative;
        let own = i32::from(is_alive && self.has_middle);
        let shown = |run: &RangeInclusive<i32>| match (run.start() - own, run.end() - own) {
            (first, last) if was_negative => self.full_sum() - last..=self.full_sum() - first,
            (first, last) => first..=last,
        };
        let runs =
            (if is_alive { &self.survival } else { &self.birth }).iter().map(shown).collect();
        if self.is_negative(!is_odd) { complement(runs) } else { runs }
    }

    /// Whether the rule is simple enough for [`Sums`], which add up a word of cells at a time.
    fn has_short_sums(&self) -> bool {
        "MNC".contains(self.shape.letter)
            && self.states == 2
            && self.shape.range <= Sums::LONGEST_RANGE
            && self.birth.len().max(self.survival.len()) <= Sums::MOST_RUNS
            && !self.has_b0()
    }

    fn sums(&self) -> Sums {
        let mut heights = vec![0; self.shape.range as usize + 1];
        for tap in self.weights()[0].iter().filter(|tap| tap.x >= 0 && tap.y > 0) {
            heights[tap.x as usize] += 1;
        }
        let counts = |runs: &Runs, own: bool| {
            let count = |sum: &i32| *sum as u32 + u32::from(own);
            runs.iter().map(|run| count(run.start())..=count(run.end())).collect()
        };
        Sums {
            heights,
            lives: [counts(&self.birth, false), counts(&self.survival, !self.has_middle)],
        }
    }
}

fn complement(mut runs: Runs) -> Runs {
    runs.sort_unstable_by_key(|run| *run.start());
    let mut gaps = Vec::new();
    let mut first = i32::MIN;
    for run in runs {
        gaps.extend((first < *run.start()).then(|| first..=run.start() - 1));
        first = first.max(run.end() + 1);
    }
    gaps.push(first..=i32::MAX);
    gaps
}

impl Family for Larger {
    fn states(&self) -> u16 {
        self.states
    }

    fn neighbourhood(&self) -> Neighbourhood {
        Neighbourhood::Wide { reach: self.shape.reach(), tiling: self.shape.tiling() }
    }

    fn weights(&self) -> Vec<Vec<Tap>> {
        self.shape.weights()
    }

    fn state_weight(&self, state: u8) -> u8 {
        self.state_weights
            .as_ref()
            .map_or((state == 1).into(), |weights| weights[usize::from(state)])
    }

    fn next(&self, around: &Surroundings) -> u8 {
        let own = around.states[CENTRE];
        let is_odd = around.generation % 2 == 1;
        let lives = match self.is_negative(is_odd) {
            true => self.lives(own == 0, self.full_sum() - around.sum),
            false => self.lives(own == 1, around.sum),
        };
        generations::faded(own, lives != self.is_negative(!is_odd), self.states)
    }

    fn compile(&self) -> Logic {
        if self.has_short_sums() {
            return Logic::Sums(self.sums().into());
        }
        let weights = self.weights();
        let (steps, taps) = Convolution::factored(&weights);
        let sums = self.possible_sums(&weights[0]);
        let possible = |runs: Runs| -> Runs {
            let clamped = |run: &RangeInclusive<i32>| {
                *run.start().max(sums.start())..=*run.end().min(sums.end())
            };
            runs.iter().map(clamped).filter(|run| !run.is_empty()).collect()
        };
        let state_weights = (0..self.states).map(|state| self.state_weight(state as u8)).collect();
        let lives = [false, true]
            .map(|is_odd| [false, true].map(|own| possible(self.shown_runs(is_odd, own))));
        Logic::Convolution(
            Convolution { states: self.states, state_weights, steps, taps, sums, lives }.into(),
        )
    }

    fn is_isotropic(&self) -> bool {
        self.shape.is_isotropic()
    }

    fn alternates(&self) -> bool {
        self.is_negative(true) != self.is_negative(false)
    }

    fn takes_twisted_boards(&self) -> bool {
        self.has_short_sums()
    }

    fn is_triangular(&self) -> bool {
        self.shape.is_triangular()
    }
}
