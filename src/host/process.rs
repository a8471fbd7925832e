//! A process: work that goes on beside other work has a thread, and may block it.

use std::cell::Cell;
use std::future::poll_fn;
use std::ops::ControlFlow;
use std::pin::pin;
use std::sync::mpsc;
use std::task::Poll;
use std::thread::{self, ScopedJoinHandle};
use std::time::Duration;

use rayon::prelude::*;

use super::{Instant, at_once};

thread_local! {
    /// Set while the work on this thread is [`attended`].
    static NEXT_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// The bytes that all boards may take between them. Here each engine has a limit of its own.
pub fn memory() -> u64 {
    u64::MAX
}

/// Whether work that cannot await should stop, and [`breathe`].
pub fn is_out_of_breath() -> bool {
    false
}

/// Lets whoever [attends](attended) to the work look in, if that is due. Otherwise it does nothing.
pub async fn breathe() {
    let mut is_due = NEXT_LOOK.get().is_some_and(|due| Instant::now() >= due);
    poll_fn(|context| match std::mem::take(&mut is_due) {
        true => {
            context.waker().wake_by_ref();
            Poll::Pending
        }
        false => Poll::Ready(()),
    })
    .await
}

/// Calls `look_in` every few milliseconds, where the work breathes. At a break it is dropped there.
pub async fn attended<T>(
    work: impl Future<Output = T>,
    mut look_in: impl FnMut() -> ControlFlow<()>,
) -> Option<T> {
    let mut work = pin!(work);
    poll_fn(|context| {
        let outer = NEXT_LOOK.replace(Some(Instant::now() + Duration::from_millis(10)));
        let polled = work.as_mut().poll(context);
        NEXT_LOOK.set(outer);
        match polled {
            Poll::Pending if look_in().is_break() => Poll::Ready(None),
            polled => polled.map(Some),
        }
    })
    .await
}

#[cfg(feature = "window")]
pub async fn sleep(time: Duration) {
    thread::sleep(time);
}

/// The next message, unless `patience` runs out first.
#[cfg(feature = "window")]
pub async fn receive<T>(
    inbox: &flume::Receiver<T>,
    patience: Duration,
) -> Result<T, flume::RecvTimeoutError> {
    inbox.recv_timeout(patience)
}

/// Shares the CPU's work among the cores. It ends at the first failure.
pub async fn for_each<I: Sync, T: Send, E: Send>(
    items: &[I],
    work: impl AsyncFn(&I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    items.par_iter().map(|item| at_once(work(item))).collect()
}

/// Works on all the items at the same time, however few cores there are.
pub async fn together<I: Sync, T: Send>(items: &[I], work: impl AsyncFn(&I) -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let threads: Vec<_> =
            items.iter().map(|item| scope.spawn(|| at_once(work(item)))).collect();
        threads.into_iter().map(joined).collect()
    })
}

/// Calls `watch` every few milliseconds, for as long as the CPU's `work` takes.
pub async fn watched<T: Send>(work: impl AsyncFnOnce() -> T + Send, mut watch: impl FnMut()) -> T {
    thread::scope(|scope| {
        let (running, ended) = mpsc::channel::<()>();
        let worker = scope.spawn(move || {
            let _closes_at_the_end = running;
            at_once(work())
        });
        while ended.recv_timeout(Duration::from_millis(20)) == Err(mpsc::RecvTimeoutError::Timeout)
        {
            watch();
        }
        joined(worker)
    })
}

fn joined<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
