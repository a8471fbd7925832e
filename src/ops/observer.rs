//! Whoever follows an operation.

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
    /// The most that the stage can take. It is 0 while that is not known.
    pub total: u64,
    /// The progress in words, for work of which the numbers say little.
    pub remark: Option<String>,
}

pub trait Observer {
    /// Hears something that the user should know, but that is no error.
    fn notice(&self, notice: Message);

    /// Is called every few milliseconds. A break stops the work, which then keeps what it has so far.
    /// An error stops it with nothing kept.
    fn progress(&self, progress: &Progress) -> Result<ControlFlow<()>>;
}

impl dyn Observer + '_ {
    pub fn notices(&self, notices: impl IntoIterator<Item: Into<Message>>) {
        notices.into_iter().for_each(|notice| self.notice(notice.into()));
    }

    pub fn report(&self, done: u64, total: u64) -> Result<ControlFlow<()>> {
        self.progress(&Progress { done, total, remark: None })
    }

    /// Runs work that has no partial result, and that keeps how much of `total` it has done in a
    /// cell. That is reported whenever the work yields. If it is stopped there, it is dropped.
    pub async fn follow<T>(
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
