//! What the program runs in: a process, which has threads, or a web page, which has only one.
//!
//! Long work is written once, as a future that stops to [`breathe`] every few milliseconds. In a
//! page that is what lets the browser draw, and take input. In a process the work has a thread of its
//! own, and a breath is where the library's caller hears of progress, and can call the work off.

#[cfg_attr(target_family = "wasm", path = "page.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "process.rs")]
mod system;

use std::pin::pin;
use std::task::{Context, Poll, Waker};

pub use system::*;
pub use web_time::Instant;

pub const IS_PAGE: bool = cfg!(target_family = "wasm");

/// The bytes that are `wanted`, or one part in so many of the [`memory`] if that is less.
pub fn share_of_memory(parts: u64, wanted: usize) -> usize {
    (memory() / parts).min(wanted as u64) as usize
}

/// Does work without stopping to breathe. It must be the CPU's alone, which never has to wait.
pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(outcome) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return outcome;
        }
    }
}
