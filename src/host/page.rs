//! A web page: all work shares the browser's one thread, and takes turns on it. `process.rs` says
//! what each function is for.

use std::convert::Infallible;
use std::pin::pin;
use std::task::Waker;
use std::time::Duration;

use futures_util::future::{Either, select};
use futures_util::stream::{FuturesOrdered, StreamExt};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::yielding::{interruptible, should_yield};

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    fn later(milliseconds: f64, call: JsValue);

    fn gibibytes() -> f64;

    pub fn download(name: &str, bytes: &[u8]);

    #[wasm_bindgen(js_name = keptSettings)]
    pub fn kept_settings() -> Option<String>;

    /// Returns whether the browser stored the settings.
    #[wasm_bindgen(js_name = keepSettings)]
    pub fn keep_settings(text: &str) -> bool;
}

/// Three eighths of the device's memory, and so at most 3 of the 4 GiB that WebAssembly can address.
pub fn memory() -> u64 {
    (gibibytes().min(8.0) * f64::from(3 << 27)) as u64
}

/// A page goes by [`memory`] alone.
pub fn installed_memory() -> Option<usize> {
    None
}

pub async fn pause() {
    sleep(Duration::ZERO).await;
}

/// A `time` of zero wakes as soon as the browser has run its other tasks.
pub fn wake_after(time: Duration, waker: &Waker) {
    let waker = waker.clone();
    later(milliseconds(time), Closure::once_into_js(move || waker.wake()));
}

pub async fn sleep(time: Duration) {
    let timer = js_sys::Promise::new(&mut |resolve, _| later(milliseconds(time), resolve.into()));
    // A timer never fails.
    _ = JsFuture::from(timer).await;
}

pub async fn receive<T>(
    inbox: &flume::Receiver<T>,
    patience: Duration,
) -> Result<T, flume::RecvTimeoutError> {
    let timeout = async {
        if !patience.is_zero() {
            sleep(patience).await;
        }
    };
    match select(inbox.recv_async(), pin!(timeout)).await {
        Either::Left((message, _)) => Ok(message?),
        Either::Right(_) => Err(flume::RecvTimeoutError::Timeout),
    }
}

pub fn spawn(work: impl AsyncFnOnce() + 'static) {
    wasm_bindgen_futures::spawn_local(watched(work, || ()));
}

pub async fn for_each<I, T, E>(
    items: &[I],
    work: impl AsyncFn(&I) -> Result<T, E>,
) -> Result<Vec<T>, E> {
    let mut outcomes = Vec::with_capacity(items.len());
    for item in items {
        if should_yield() {
            pause().await;
        }
        outcomes.push(work(item).await?);
    }
    Ok(outcomes)
}

pub async fn together<I, T>(items: &[I], work: impl AsyncFn(&I) -> T) -> Vec<T> {
    FuturesOrdered::from_iter(items.iter().map(|item| work(item))).collect().await
}

pub async fn watched<T>(work: impl AsyncFnOnce() -> T, mut watch: impl FnMut()) -> T {
    let check = || -> Result<(), Infallible> {
        watch();
        Ok(())
    };
    let Ok(outcome) = interruptible(async { Ok(work().await) }, check).await;
    outcome
}

fn milliseconds(time: Duration) -> f64 {
    (1e3 * time.as_secs_f64()).ceil()
}
