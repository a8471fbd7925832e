//! Catches the panics that wgpu and egui raise on a lost device.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::Gpu;

thread_local! {
    /// The device whose failure would explain a panic on this thread.
    static IN_USE: Cell<Option<Gpu>> = const { Cell::new(None) };
}

impl Gpu {
    /// Returns `None` if `call` panics and this device has failed. That panic is not printed, since the user is told of
    /// the failure. Any other panic propagates.
    pub fn catch_device_loss<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |report| {
                if IN_USE.take().is_none_or(|gpu| gpu.check().is_ok()) {
                    usual(report);
                }
            }));
        });
        let outer = IN_USE.replace(Some(self.clone()));
        let outcome = panic::catch_unwind(AssertUnwindSafe(call));
        IN_USE.set(outer);
        match outcome {
            Err(payload) if self.check().is_ok() => panic::resume_unwind(payload),
            outcome => outcome.ok(),
        }
    }
}
