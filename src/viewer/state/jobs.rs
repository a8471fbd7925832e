//! Slow work in the background. Whoever starts a job holds it, and dropping it calls it off.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Weak};

use crate::fault::{Cause, Fault, Result};
use crate::viewer::player::Wake;

/// What becomes of a job when the user wants it gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Care {
    Abandon,
    /// It is cancelled, but closing the window waits for it to tidy up.
    TidyUp,
    Finish,
}

/// How a job and the viewer hear of each other.
pub struct Progress {
    pub label: String,
    pub care: Care,
    cancelled: AtomicBool,
    percent: AtomicU32,
    wake: Wake,
}

impl Progress {
    /// Fails once the job has been cancelled.
    pub fn report(&self, done: u64, total: u64) -> Result<()> {
        let percent = (100 * u128::from(done) / u128::from(total.max(1))) as u32;
        if self.percent.swap(percent, Ordering::Relaxed) != percent {
            (self.wake)();
        }
        if self.is_cancelled() { Err(Fault::new(Cause::Cancelled, "cancelled")) } else { Ok(()) }
    }

    pub fn percent(&self) -> u32 {
        self.percent.load(Ordering::Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(self.care != Care::Finish, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

pub struct Job<T> {
    progress: Arc<Progress>,
    outcome: Receiver<Result<T>>,
}

impl<T> Job<T> {
    /// Takes the job out of its `slot` if it has ended.
    pub fn collect(slot: &mut Option<Self>) -> Option<Result<T>> {
        let outcome = slot.as_ref()?.outcome()?;
        *slot = None;
        Some(outcome)
    }

    pub fn outcome(&self) -> Option<Result<T>> {
        match self.outcome.try_recv() {
            _ if self.progress.is_cancelled() => {
                Some(Err(Fault::new(Cause::Cancelled, "cancelled")))
            }
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err(Fault::new(Cause::Bug, format!("{} failed", self.progress.label))))
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// All the jobs that there are, for the status bar and for closing.
pub struct Jobs {
    all: Vec<Weak<Progress>>,
    wake: Wake,
}

impl Jobs {
    pub fn new(wake: Wake) -> Self {
        Self { all: Vec::new(), wake }
    }

    /// A job that is done once an `outcome` comes, as from a player.
    pub fn expect<T>(
        &mut self,
        label: impl Into<String>,
        care: Care,
        outcome: Receiver<Result<T>>,
    ) -> Job<T> {
        let progress = Arc::new(Progress {
            label: label.into(),
            care,
            cancelled: false.into(),
            percent: 0.into(),
            wake: Arc::clone(&self.wake),
        });
        self.all.retain(|job| job.strong_count() > 0);
        self.all.push(Arc::downgrade(&progress));
        Job { progress, outcome }
    }

    /// Does `work` on a thread of its own.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        care: Care,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Job<T> {
        let (sender, outcome) = mpsc::channel();
        let job = self.expect(label, care, outcome);
        let progress = Arc::clone(&job.progress);
        let wake = Arc::clone(&self.wake);
        std::thread::spawn(move || {
            // Whoever asked may have stopped listening.
            _ = sender.send(work(&progress));
            drop(progress);
            wake();
        });
        job
    }

    pub fn under_way(&self) -> impl Iterator<Item = Arc<Progress>> {
        self.all.iter().filter_map(Weak::upgrade).filter(|job| !job.is_cancelled())
    }

    pub fn must_be_waited_for(&self) -> bool {
        self.all.iter().filter_map(Weak::upgrade).any(|job| job.care != Care::Abandon)
    }
}

/// For a job's thread, which needs an answer from a player before it can begin.
pub fn await_reply<T>(reply: &Receiver<Result<T>>) -> Result<T> {
    reply.recv().unwrap_or_else(|_| Err(Fault::new(Cause::Bug, "the board did not answer")))
}
