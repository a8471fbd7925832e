//! The one place that blocks on a GPU, for the front ends that have a thread to spare.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;

use super::Gpu;

thread_local! {
    /// What the future that was last polled on this thread is waiting for.
    static AWAITED: Cell<Option<(Gpu, wgpu::SubmissionIndex)>> = const { Cell::new(None) };
}

/// A native driver calls no waker, so a pending future records here the submission that it needs.
pub(super) fn await_submission(gpu: &Gpu, submission: &wgpu::SubmissionIndex) {
    AWAITED.set(Some((gpu.clone(), submission.clone())));
}

/// Runs `work` on a new thread.
#[cfg(feature = "window")]
pub fn spawn(work: impl AsyncFnOnce() + Send + 'static) {
    std::thread::spawn(move || work().wait());
}

pub trait Wait: Future + Sized {
    /// Blocks until the future is ready, sleeping in the driver while the GPU is busy.
    fn wait(self) -> Self::Output {
        let mut work = pin!(self);
        pollster::block_on(poll_fn(|context| {
            loop {
                let polled = work.as_mut().poll(context);
                let Some((gpu, submission)) = AWAITED.take().filter(|_| polled.is_pending()) else {
                    return polled;
                };
                gpu.poll(wgpu::PollType::Wait {
                    submission_index: Some(submission),
                    timeout: None,
                });
            }
        }))
    }
}

impl<F: Future> Wait for F {}
