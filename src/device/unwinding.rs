//! Catches the panics with which wgpu and egui answer a lost device.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::Gpu;

thread_local! {
    /// The device whose failure would explain a panic on this thread.
    static SUSPECT: Cell<Option<Gpu>> = const { Cell::new(None) };
}

impl Gpu {
    /// Gives none if `call` panics and this device has failed. That panic is not printed, since the
    /// failure is what the user hears of. Any other goes on as usual.
    pub fn catch_device_loss<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |report| {
                if SUSPECT.take().is_none_or(|gpu| gpu.check().is_ok()) {
                    usual(report);
                }
            }));
        });
        let outer = SUSPECT.replace(Some(self.clone()));
        let outcome = panic::catch_unwind(AssertUnwindSafe(call));
        SUSPECT.set(outer);
        match outcome {
            Err(payload) if self.check().is_ok() => panic::resume_unwind(payload),
            outcome => outcome.ok(),
        }
    }
}
