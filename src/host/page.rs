//! A web page: all work shares the browser's one thread, and takes turns on it. `process.rs` says
//! what each function is for.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use wasm_bindgen::prelude::*;

use super::Instant;

/// Work breathes once it has had the thread for this long, which leaves time for a frame.
const TURN: Duration = Duration::from_millis(10);

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    fn later(milliseconds: f64, call: JsValue);

    fn gibibytes() -> f64;

    pub fn download(name: &str, bytes: &[u8]);

    #[wasm_bindgen(js_name = keptSettings)]
    pub fn kept_settings() -> Option<String>;

    /// Says whether the browser has let them be kept.
    #[wasm_bindgen(js_name = keepSettings)]
    pub fn keep_settings(text: &str) -> bool;
}

thread_local! {
    static TURN_BEGAN: Cell<Instant> = Cell::new(Instant::now());
}

/// Three eighths of the device's, and so at most 3 of the 4 GiB that WebAssembly can address.
pub fn memory() -> u64 {
    (gibibytes().min(8.0) * f64::from(3 << 27)) as u64
}

pub fn is_out_of_breath() -> bool {
    TURN_BEGAN.get().elapsed() >= TURN
}

pub async fn breathe() {
    let mut is_due = is_out_of_breath();
    poll_fn(|context| {
        if !std::mem::take(&mut is_due) {
            return Poll::Ready(());
        }
        wake_after(Duration::ZERO, context.waker());
        Poll::Pending
    })
    .await
}

/// With no `time`, that is as soon as the browser has done what else is waiting.
pub fn wake_after(time: Duration, waker: &Waker) {
    let waker = waker.clone();
    later((1e3 * time.as_secs_f64()).ceil(), Closure::once_into_js(move || waker.wake()));
}

pub async fn sleep(time: Duration) {
    let end = Instant::now() + time;
    poll_fn(|context| {
        let left = end.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Poll::Ready(());
        }
        wake_after(left, context.waker());
        Poll::Pending
    })
    .await
}

pub async fn receive<T>(
    inbox: &flume::Receiver<T>,
    patience: Duration,
) -> Result<T, flume::RecvTimeoutError> {
    let mut message = pin!(inbox.recv_async());
    let mut timeout = pin!(sleep(patience));
    poll_fn(|context| match message.as_mut().poll(context) {
        Poll::Ready(message) => Poll::Ready(Ok(message?)),
        Poll::Pending => {
            timeout.as_mut().poll(context).map(|()| Err(flume::RecvTimeoutError::Timeout))
        }
    })
    .await
}

pub fn spawn(work: impl AsyncFnOnce() + 'static) {
    wasm_bindgen_futures::spawn_local(async move {
        let mut work = pin!(work());
        poll_fn(|context| take_turn(work.as_mut(), context)).await
    });
}

pub async fn for_each<I, T, E>(
    items: &[I],
    work: impl AsyncFn(&I) -> Result<T, E>,
) -> Result<Vec<T>, E> {
    let mut outcomes = Vec::with_capacity(items.len());
    for item in items {
        breathe().await;
        outcomes.push(work(item).await?);
    }
    Ok(outcomes)
}

pub async fn together<I, T>(items: &[I], work: impl AsyncFn(&I) -> T) -> Vec<T> {
    let mut running: Vec<_> = items.iter().map(|item| Box::pin(work(item))).enumerate().collect();
    let mut outcomes: Vec<Option<T>> = items.iter().map(|_| None).collect();
    poll_fn(|context| {
        // One has a turn, and goes to the back of the queue.
        while let Some((index, mut next)) = running.pop() {
            let Poll::Ready(outcome) = next.as_mut().poll(context) else {
                running.insert(0, (index, next));
                return Poll::Pending;
            };
            outcomes[index] = Some(outcome);
        }
        Poll::Ready(())
    })
    .await;
    outcomes.into_iter().flatten().collect()
}

pub async fn watched<T>(work: impl AsyncFnOnce() -> T, mut watch: impl FnMut()) -> T {
    let mut work = pin!(work());
    poll_fn(|context| {
        let polled = work.as_mut().poll(context);
        if polled.is_pending() {
            watch();
        }
        polled
    })
    .await
}

fn take_turn(work: Pin<&mut impl Future<Output = ()>>, context: &mut Context<'_>) -> Poll<()> {
    TURN_BEGAN.set(Instant::now());
    work.poll(context)
}
