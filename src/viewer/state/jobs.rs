//! Slow work in the background. Whoever starts a job holds it, and dropping the job cancels it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Weak};

use flume::{Receiver, TryRecvError};

use crate::device::spawn;
use crate::fault::{Fault, Result};
use crate::host;
use crate::message::Message;
use crate::ops::{self, Observer};
use crate::viewer::player::Wake;
use crate::viewer::wording::worded;

/// What cancelling does to a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnCancel {
    /// The job is dropped. The user did not ask for it, and the status bar does not show it.
    DropSilently,
    Drop,
    /// The job is cancelled, but closing the window waits for it to tidy up.
    TidyUp,
    Finish,
}

/// The state that a job shares with the viewer.
pub struct Progress {
    pub label: String,
    pub on_cancel: OnCancel,
    cancelled: AtomicBool,
    percent: AtomicU32,
    notices: parking_lot::Mutex<Vec<String>>,
    wake: Wake,
}

impl Progress {
    /// Fails once the job has been cancelled.
    pub fn report(&self, done: u64, total: u64) -> Result<()> {
        let percent = (100 * u128::from(done) / u128::from(total.max(1))) as u32;
        if self.percent.swap(percent, Ordering::Relaxed) != percent {
            (self.wake)();
        }
        self.check()
    }

    pub fn percent(&self) -> u32 {
        self.percent.load(Ordering::Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(self.on_cancel != OnCancel::Finish, Ordering::Relaxed);
    }

    /// The notices that the job has given so far, in the window's words.
    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.notices.lock())
    }

    fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Fault::cancelled()) } else { Ok(()) }
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

impl Observer for Progress {
    fn notice(&self, notice: Message) {
        self.notices.lock().push(worded(&notice));
    }

    fn progress(&self, progress: &ops::Progress) -> Result<ControlFlow<()>> {
        self.report(progress.done, progress.total).map(ControlFlow::Continue)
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

    pub fn percent(&self) -> u32 {
        self.progress.percent()
    }

    pub fn outcome(&self) -> Option<Result<T>> {
        match self.outcome.try_recv() {
            _ if self.progress.is_cancelled() => Some(Err(Fault::cancelled())),
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err(Fault::bug(format!("{} failed", self.progress.label))))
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

    /// Tracks work that is done elsewhere, as by a player, and ends when its `outcome` arrives.
    pub fn track<T>(
        &mut self,
        label: impl Into<String>,
        on_cancel: OnCancel,
        outcome: Receiver<Result<T>>,
    ) -> Job<T> {
        let progress = Arc::new(Progress {
            label: label.into(),
            on_cancel,
            cancelled: false.into(),
            percent: 0.into(),
            notices: Vec::new().into(),
            wake: Arc::clone(&self.wake),
        });
        self.all.retain(|job| job.strong_count() > 0);
        self.all.push(Arc::downgrade(&progress));
        Job { progress, outcome }
    }

    /// Runs `work` in the background. A cancelled job is dropped at its next await.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        on_cancel: OnCancel,
        work: impl AsyncFnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Job<T> {
        let (sender, outcome) = flume::unbounded();
        let job = self.track(label, on_cancel, outcome);
        let progress = Arc::clone(&job.progress);
        let wake = Arc::clone(&self.wake);
        spawn(async move || {
            // Whoever asked may have stopped listening.
            _ = sender.send(host::interruptible(work(&progress), || progress.check()).await);
            drop(progress);
            wake();
        });
        job
    }

    pub fn under_way(&self) -> impl Iterator<Item = Arc<Progress>> {
        self.all.iter().filter_map(Weak::upgrade).filter(|job| !job.is_cancelled())
    }

    /// The jobs that the user knows of.
    pub fn shown(&self) -> impl Iterator<Item = Arc<Progress>> {
        self.under_way().filter(|job| job.on_cancel != OnCancel::DropSilently)
    }

    pub fn must_be_waited_for(&self) -> bool {
        self.all
            .iter()
            .filter_map(Weak::upgrade)
            .any(|job| matches!(job.on_cancel, OnCancel::TidyUp | OnCancel::Finish))
    }
}

/// Waits for a player's reply.
pub async fn await_reply<T>(reply: &Receiver<Result<T>>) -> Result<T> {
    reply.recv_async().await.unwrap_or_else(|_| Err(Fault::bug("the board did not answer")))
}
