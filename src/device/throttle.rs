//! Sizes submissions to a few milliseconds each, and keeps only two in flight.
//!
//! Drivers reset a GPU that spends seconds on one submission, and a frame has to wait for whatever
//! was queued before it. Two are enough that the GPU never waits for the host.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Gpu;
use crate::Result;

/// A window's frames wait behind the slices in flight. With no window, fewer gaps matter more.
pub const SLICE_WITH_WINDOW: Duration = Duration::from_millis(4);
pub const SLICE_ALONE: Duration = Duration::from_millis(40);

const IN_FLIGHT: usize = 2;

struct Slice {
    submission: wgpu::SubmissionIndex,
    submitted: Instant,
    /// The window's count of frames when the slice before this one was submitted.
    frames: u64,
    work: f64,
}

/// Work is in any unit that is proportional to time.
pub struct Throttle {
    in_flight: VecDeque<Slice>,
    last_finished: Instant,
    /// How long the host has waited for the GPU since then.
    waited: Duration,
    frames: u64,
    budget: f64,
}

impl Throttle {
    /// `budget` is an amount of work that even a slow adapter does in a moment.
    pub fn new(budget: f64) -> Self {
        Self {
            in_flight: VecDeque::new(),
            last_finished: Instant::now(),
            waited: Duration::ZERO,
            frames: 0,
            budget,
        }
    }

    /// Forgets how quick the work has been.
    pub fn start_again(&mut self, budget: f64) {
        self.in_flight.iter_mut().for_each(|slice| slice.work = 0.0);
        self.budget = budget;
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
            let waited = std::mem::take(&mut self.waited) + (now - asked);
            self.last_finished = now;

            // A slice that was long finished, or that shared the GPU with a frame, shows only
            // that the GPU is at least so fast.
            let is_exact =
                slice.work > 0.0 && waited > took / 2 && slice.frames == gpu.frames_drawn();
            let fitting = slice.work * gpu.slice.div_duration_f64(took);
            if fitting > self.budget || (is_exact && took > gpu.slice) {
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
        let (submitted, frames) =
            (Instant::now(), std::mem::replace(&mut self.frames, gpu.frames_drawn()));
        self.in_flight.push_back(Slice {
            submission: gpu.submit(encoder)?,
            submitted,
            frames,
            work,
        });
        self.waited += submitted.elapsed();
        Ok(())
    }
}
