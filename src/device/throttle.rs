//! Sizes submissions to a few milliseconds each, and keeps only two in flight.
//!
//! Drivers reset a GPU that spends seconds on one submission, and a frame has to wait for whatever
//! was queued before it. Two are enough that the GPU never waits for the host.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Gpu;
use crate::Result;

const SLICE: Duration = Duration::from_millis(8);
const IN_FLIGHT: usize = 2;

struct Slice {
    submission: wgpu::SubmissionIndex,
    submitted: Instant,
    work: f64,
}

/// Work is in any unit that is proportional to time.
pub struct Throttle {
    in_flight: VecDeque<Slice>,
    last_finished: Instant,
    budget: f64,
}

impl Throttle {
    /// `budget` is an amount of work that even a slow adapter does in a moment.
    pub fn new(budget: f64) -> Self {
        Self { in_flight: VecDeque::new(), last_finished: Instant::now(), budget }
    }

    /// Waits until another slice may be submitted, and says how much work it should hold.
    pub fn next_budget(&mut self, gpu: &Gpu) -> Result<f64> {
        while self.in_flight.len() >= IN_FLIGHT
            && let Some(slice) = self.in_flight.pop_front()
        {
            let asked = Instant::now();
            gpu.wait(slice.submission)?;
            let now = Instant::now();
            let took = now - slice.submitted.max(self.last_finished);
            self.last_finished = now;

            // A slice that was long finished shows only that the GPU is at least so fast.
            let was_running = now - asked > took / 2;
            let fitting = slice.work * SLICE.div_duration_f64(took);
            if fitting > self.budget || (was_running && took > SLICE && slice.work > 0.0) {
                self.budget = (self.budget + fitting.min(4.0 * self.budget)) / 2.0;
            }
        }
        Ok(self.budget)
    }

    /// For work that cannot be measured in the same unit. It takes a turn, but leaves the budget alone.
    pub fn submit_untimed(&mut self, gpu: &Gpu, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.submit(gpu, encoder, 0.0)
    }

    pub fn submit(&mut self, gpu: &Gpu, encoder: wgpu::CommandEncoder, work: f64) -> Result<()> {
        let submitted = Instant::now();
        self.in_flight.push_back(Slice { submission: gpu.submit(encoder)?, submitted, work });
        Ok(())
    }
}
