//! Progress, notices and cancellation for an operation.

use std::cell::Cell;
use std::ops::ControlFlow;

use crate::fault::{Fault, Result};
use crate::host;
use crate::message::Message;

/// How far a stage of some work has come: in generations, soups or frames, or for predecessors in seconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How much has been done so far.
    pub done: u64,
    /// The most that `done` can reach in this stage, or 0 if that is not known.
    pub total: u64,
    /// The progress in words, where the numbers say little.
    pub remark: Option<String>,
}

pub trait Observer {
    /// Receives a warning for the user.
    fn notice(&self, notice: Message);

    /// Called every few milliseconds. `Break` stops the work and keeps its results so far; an error discards them.
    fn progress(&self, progress: &Progress) -> Result<ControlFlow<()>>;
}

impl dyn Observer + '_ {
    pub fn notices(&self, notices: impl IntoIterator<Item: Into<Message>>) {
        notices.into_iter().for_each(|notice| self.notice(notice.into()));
    }

    pub fn report(&self, done: u64, total: u64) -> Result<ControlFlow<()>> {
        self.progress(&Progress { done, total, remark: None })
    }

    /// Runs work that has no partial result. The work keeps its progress towards `total` in the `Cell`, which is
    /// reported whenever it yields. If the observer breaks, the work is dropped.
    pub async fn track<T>(
        &self,
        total: u64,
        work: impl AsyncFnOnce(&Cell<u64>) -> Result<T>,
    ) -> Result<T> {
        let done = Cell::new(0);
        let check =
            || self.report(done.get(), total)?.continue_value().ok_or_else(Fault::cancelled);
        host::interruptible(Box::pin(work(&done)), check).await
    }
}
