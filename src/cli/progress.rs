//! Progress, on standard error.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

use super::console;
use crate::Control;

/// Does the library's `work` under a bar, which is gone when that ends. `flow` says whether to go on.
pub fn following<T>(
    control: Control,
    bar: Bar,
    flow: fn() -> ControlFlow<()>,
    work: impl FnOnce(&Control) -> T,
) -> T {
    let bar = Arc::new(Mutex::new(Some(bar)));
    let [shown, wiped] = [Arc::clone(&bar), Arc::clone(&bar)];
    let control = control
        .on_progress(move |progress| {
            match (&mut *shown.lock(), &progress.remark) {
                (Some(bar), Some(remark)) => bar.say(remark.clone()),
                (Some(bar), None) if progress.total > 0 => bar.show(progress.done, progress.total),
                // A source is being opened. There is nothing to save yet, so Ctrl-C simply ends the program.
                _ => return ControlFlow::Continue(()),
            }
            flow()
        })
        .on_notice(move |notice| match &*wiped.lock() {
            Some(bar) => bar.aside(|| console::notice(notice)),
            None => console::notice(notice),
        });
    let outcome = work(&control);
    bar.lock().take();
    outcome
}

/// For work that has nothing to save if it is stopped.
pub fn to_the_end() -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// A bar that appears on a terminal once the work has lasted a moment, and is wiped when dropped.
pub struct Bar {
    bar: ProgressBar,
    hidden_since: Option<Instant>,
}

impl Bar {
    const PATIENCE: Duration = Duration::from_millis(400);

    pub fn new(unit: &'static str) -> Self {
        Self::styled("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left", unit)
    }

    /// For work whose length is not known, and which is told by [`Self::say`].
    pub fn counter() -> Self {
        Self::styled("{wide_msg}", "")
    }

    fn styled(template: &str, unit: &'static str) -> Self {
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::hidden()
            .with_style(style)
            .with_message(unit)
            .with_finish(ProgressFinish::AndClear);
        Self { bar, hidden_since: Some(Instant::now()) }
    }

    pub fn show(&mut self, done: u64, total: u64) {
        self.appear_if_due();
        self.bar.set_length(total);
        self.bar.set_position(done);
    }

    pub fn say(&mut self, message: String) {
        self.appear_if_due();
        self.bar.set_message(message);
    }

    /// Wipes the bar while something else is printed.
    fn aside(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    fn appear_if_due(&mut self) {
        if self.hidden_since.take_if(|since| since.elapsed() > Self::PATIENCE).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}
