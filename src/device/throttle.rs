//! Sizes submissions to a few milliseconds each, and keeps only two in flight.
//!
//! Drivers reset a GPU that spends seconds on one submission, and a frame has to wait for whatever
//! was queued before it. Two are enough that the GPU never waits for the host.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::budget::{Budget, Timing};
use super::{Commands, Receipt};
use crate::fault::Result;
use crate::host::Instant;

/// How long a submission should take when no window is waiting for its turn.
pub const SLICE_ALONE: Duration = Duration::from_millis(40);

const IN_FLIGHT: usize = 2;

struct Slice {
    receipt: Receipt,
    submitted: Instant,
    /// The window's count of frames when the slice before this one was submitted.
    frames: u64,
    work: f64,
}

/// Paces submissions, which are called slices. Work is in any unit that is proportional to time.
pub struct Throttle {
    in_flight: VecDeque<Slice>,
    /// When the last slice ended, if the host was waiting and so knows.
    last_finished: Option<Instant>,
    /// How long the host has waited for the GPU since it saw that slice end.
    waited: Duration,
    frames: u64,
    budget: Budget,
    /// A multiplier on the device's aim for the length of a slice.
    stretch: u32,
}

impl Throttle {
    /// `budget` is an amount of work that even a slow adapter does in a moment.
    pub fn new(budget: f64) -> Self {
        Self {
            in_flight: VecDeque::new(),
            last_finished: None,
            waited: Duration::ZERO,
            frames: 0,
            budget: Budget::new(budget),
            stretch: 1,
        }
    }

    pub fn stretched(self, stretch: u32) -> Self {
        Self { stretch, ..self }
    }

    /// Forgets how quick the work has been.
    pub fn start_again(&mut self, budget: f64) {
        self.in_flight.iter_mut().for_each(|slice| slice.work = 0.0);
        self.budget = Budget::new(budget);
    }

    /// How much work a slice should hold.
    pub fn budget(&self) -> f64 {
        self.budget.work
    }

    /// Waits until another slice may be submitted.
    pub async fn make_room(&mut self) -> Result<()> {
        while self.in_flight.len() >= IN_FLIGHT
            && let Some(slice) = self.in_flight.pop_front()
        {
            let asked = Instant::now();
            slice.receipt.confirm().await?;
            let gpu = &slice.receipt.gpu;
            let now = Instant::now();
            let took = now - self.last_finished.unwrap_or(slice.submitted).max(slice.submitted);
            let waited = std::mem::take(&mut self.waited) + (now - asked);
            self.last_finished = (waited > took / 4).then_some(now);

            let timing = Timing {
                work: slice.work,
                since_submitted: (now - slice.submitted).as_secs_f64(),
                since_last: took.as_secs_f64(),
                waited: waited.as_secs_f64(),
                is_shared: slice.frames != gpu.shared.frames_drawn.load(Ordering::Relaxed),
            };
            if slice.work > 0.0 {
                self.budget.note(timing, (gpu.slice * self.stretch).as_secs_f64());
            }
        }
        Ok(())
    }

    /// A slice whose `work` is zero counts as in flight, but does not affect the budget.
    pub fn submit(&mut self, commands: Commands, work: f64) -> Result<Receipt> {
        let submitted = Instant::now();
        let drawn = commands.gpu.shared.frames_drawn.load(Ordering::Relaxed);
        let frames = std::mem::replace(&mut self.frames, drawn);
        let receipt = commands.submit()?;
        self.in_flight.push_back(Slice { receipt: receipt.clone(), submitted, frames, work });
        self.waited += submitted.elapsed();
        Ok(receipt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn slices_that_are_found_done_together_are_not_taken_for_quick() {
        let gpu = gpu();
        let mut throttle = Throttle::new(1.0);
        for _ in 0..3 {
            (0..3).for_each(|_| drop(throttle.submit(gpu.commands(), 1.0).unwrap()));
            gpu.finish().wait().unwrap();
            std::thread::sleep(10 * SLICE_ALONE);
            throttle.make_room().wait().unwrap();
        }
        assert!(throttle.budget() < 2.0, "{}", throttle.budget());
    }
}
