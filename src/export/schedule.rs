//! Which generations of a run go into a film or a CSV file.

use std::ops::Range;

/// Unless the user says otherwise, a film has about this many frames at most.
const USUAL_FRAMES: u64 = 500;

/// Frame i shows the generation that is i × `generations` / `frames` after the first, rounded
/// down, until one shows the last.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub first: u64,
    pub last: u64,
    generations: u128,
    frames: u128,
    /// How many frames there are.
    pub length: u128,
}

impl Schedule {
    pub fn every(first: u64, last: u64, stride: u64) -> Self {
        let length = u128::from((last - first).div_ceil(stride)) + 1;
        Self { first, last, generations: stride.into(), frames: 1, length }
    }

    /// `length` is the number of frames, at least two. If it is given, `stride` is ignored.
    pub fn of_film(first: u64, last: u64, stride: Option<u64>, length: Option<u64>) -> Self {
        let Some(length) = length.map(u128::from) else {
            // An odd stride keeps blinkers blinking.
            let usual = (last - first).div_ceil(USUAL_FRAMES) | 1;
            return Self::every(first, last, stride.unwrap_or(usual));
        };
        // With frames to spare, the last generation is shown for as long as the others.
        let (generations, frames) = match u128::from(last - first) {
            generations if generations < length => (generations + 1, length),
            generations => (generations, length - 1),
        };
        Self { first, last, generations, frames, length }
    }

    /// The first generation in the schedule that is later than this one.
    pub fn after(self, generation: u64) -> u64 {
        let next = self.frames_of(generation).end * self.generations / self.frames;
        self.first + next.min((self.last - self.first).into()) as u64
    }

    /// The frames that show a generation.
    pub fn frames_of(self, generation: u64) -> Range<u128> {
        let before = |passed: u128| (passed * self.frames).div_ceil(self.generations);
        let passed = u128::from(generation - self.first);
        before(passed)..if generation == self.last { self.length } else { before(passed + 1) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn a_film_has_the_frames_that_were_asked_for_and_ends_on_the_last_generation(
            first in 0..9_u64, generations in prop_oneof![0..99_u64, 0..u64::MAX - 9], length in 2..99_u64,
        ) {
            let last = first + generations;
            let schedule = Schedule::of_film(first, last, None, Some(length));
            let next = |&generation: &u64| (generation < last).then(|| schedule.after(generation));
            let shown: Vec<_> =
                std::iter::successors(Some(first), next).map(|at| schedule.frames_of(at)).collect();
            prop_assert!(shown.iter().all(|frames| !frames.is_empty()));
            prop_assert!(shown.into_iter().flatten().eq(0..length.into()));
        }
    }
}
