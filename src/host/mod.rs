//! What the program runs in: a process, which has threads, or a web page, which has only one.
//!
//! Long work is written once, as a future that stops to [`breathe`] every few milliseconds. In a
//! page that is what lets the browser draw, and take input. In a process the work has a thread of its
//! own, and a breath is where the library's caller hears of progress, and can call the work off.

#[cfg_attr(target_family = "wasm", path = "page.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "process.rs")]
mod system;

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

pub use system::*;
pub use web_time::Instant;

pub const IS_PAGE: bool = cfg!(target_family = "wasm");

/// The bytes that are `wanted`, or one part in so many of the [`memory`] if that is less.
pub fn share_of_memory(parts: u64, wanted: usize) -> usize {
    (memory() / parts).min(wanted as u64) as usize
}

/// Does work without stopping to breathe. In a page it must be the CPU's alone, which never has to wait.
pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    if let Poll::Ready(outcome) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        return outcome;
    }
    let woken = Arc::new(Woken::default());
    let waker = Waker::from(Arc::clone(&woken));
    loop {
        if let Poll::Ready(outcome) = work.as_mut().poll(&mut Context::from_waker(&waker)) {
            return outcome;
        }
        // A breath wakes itself. Anything else is waiting for a GPU, whose driver has to be asked again.
        if !woken.0.swap(false, Ordering::Relaxed) && !IS_PAGE {
            std::thread::sleep(Duration::from_micros(100));
        }
    }
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}
