//! When long work is to yield.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use futures_util::FutureExt;
use web_time::Instant;

/// Work yields once it has had the thread for this long, which in a page leaves time for a frame.
const TIME_SLICE: Duration = Duration::from_millis(10);

thread_local! {
    /// Set only while [`interruptible`] work is being polled.
    static NEXT_YIELD: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Whether work that cannot await should return, so that its caller can yield.
pub fn should_yield() -> bool {
    NEXT_YIELD.get().is_some_and(|due| Instant::now() >= due)
}

/// Makes `work` yield every few milliseconds, and calls `check` whenever it yields or waits. If `check` fails, the work
/// is dropped.
pub async fn interruptible<T, E>(
    work: impl Future<Output = Result<T, E>>,
    mut check: impl FnMut() -> Result<(), E>,
) -> Result<T, E> {
    let mut work = pin!(work);
    poll_fn(|context| {
        let due = NEXT_YIELD.get().unwrap_or_else(|| Instant::now() + TIME_SLICE);
        match with_next_yield(Some(due), || work.as_mut().poll(context)) {
            Poll::Pending => {
                check().map_or_else(|refusal| Poll::Ready(Err(refusal)), |()| Poll::Pending)
            }
            ready => ready,
        }
    })
    .await
}

/// Runs `work` without yielding. In a page the work must not wait for a GPU.
pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(outcome) = with_next_yield(None, || work.as_mut().now_or_never()) {
            return outcome;
        }
        // The work is waiting for a GPU, whose driver has to be asked again.
        std::thread::sleep(Duration::from_micros(100));
    }
}

fn with_next_yield<T>(due: Option<Instant>, poll: impl FnOnce() -> T) -> T {
    let outer = NEXT_YIELD.replace(due);
    let polled = poll();
    NEXT_YIELD.set(outer);
    polled
}
