//! What the program runs in: a process, which has threads, or a web page, which has only one.
//!
//! Long work is written once, as a future that awaits [`yield_now`] every few milliseconds. In a page
//! that lets the browser draw and take input. In a process the work has a thread of its own, and a
//! yield is where its caller hears of progress and can cancel it.

#[cfg_attr(target_family = "wasm", path = "page.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "process.rs")]
mod system;
mod yielding;

pub use system::*;
pub use web_time::Instant;
pub use yielding::{at_once, interruptible, should_yield};

use crate::fault::{Cause, Fault, Result};
use crate::words;

pub const IS_PAGE: bool = cfg!(target_family = "wasm");

/// Gives up the thread for a moment, if the work has had it for long enough and anyone is waiting.
pub async fn yield_now() {
    if should_yield() {
        pause().await;
    }
}

/// `wanted` bytes, or [`memory`] divided by `parts` if that is less.
pub fn share_of_memory(parts: u64, wanted: usize) -> usize {
    (memory() / parts).min(wanted as u64) as usize
}

/// Gives freed memory back to the system. Left alone, glibc keeps all that lies below any block that is still in use.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: this touches no memory that is in use, and any thread may call it at any time.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Fails if the system would refuse the `bytes` that `what` is about to take. A refused allocation
/// ends the process, which may be a Python interpreter, so large ones are tried here first. The
/// trial touches no memory. A page keeps within its own [`memory`] instead.
pub fn check_memory(bytes: u128, what: &str) -> Result<()> {
    const SMALL: u128 = 1 << 22;
    let is_granted = |bytes: usize| {
        let mut trial = Vec::<u8>::new();
        std::hint::black_box(&mut trial).try_reserve_exact(bytes).is_ok()
    };
    if IS_PAGE || bytes < SMALL || bytes.try_into().is_ok_and(is_granted) {
        return Ok(());
    }
    let refusal = format!("{what} needs {}, which the system will not give", words::memory(bytes));
    Err(Fault::new(Cause::Memory, refusal))
}
