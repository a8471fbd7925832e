//! A native process, in which concurrent work has its own thread and may block it.

use std::future::poll_fn;
use std::sync::{LazyLock, mpsc};
use std::task::Poll;
use std::thread::{self, ScopedJoinHandle};
use std::time::Duration;

use rayon::prelude::*;

use super::yielding::at_once;

/// The bytes that all boards may take between them. Here each engine has a limit of its own.
pub fn memory() -> u64 {
    u64::MAX
}

/// The bytes of memory that the machine has, or that its container may use.
pub fn installed_memory() -> Option<usize> {
    static BYTES: LazyLock<Option<usize>> = LazyLock::new(|| {
        let mut system = sysinfo::System::new().ok()?;
        system.refresh_memory();
        let limit = system.cgroup_limits().map(|limits| limits.total_memory);
        limit.unwrap_or(system.total_memory()).try_into().ok().filter(|&bytes| bytes > 0)
    });
    *BYTES
}

/// Yields to the executor once.
pub async fn pause() {
    let mut is_first = true;
    poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::take(&mut is_first) { Poll::Pending } else { Poll::Ready(()) }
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

/// Shares CPU work among the cores, and stops at the first failure.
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
