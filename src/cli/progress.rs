//! Progress, on standard error.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

use super::console;
use crate::Control;

/// Runs `work` under a progress bar, which is cleared afterwards. `flow` says whether to go on.
pub fn with_bar<T>(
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
            Some(bar) => bar.bar.suspend(|| console::notice(notice)),
            None => console::notice(notice),
        });
    let outcome = work(&control);
    bar.lock().take();
    outcome
}

/// [`with_bar`] for work that counts generations, and has nothing to save at Ctrl-C.
pub fn with_generation_bar<T>(control: Control, work: impl FnOnce(&Control) -> T) -> T {
    with_bar(control, Bar::new("generations"), || ControlFlow::Continue(()), work)
}

/// A bar that appears on a terminal once the work has lasted a moment, and is wiped when dropped.
pub struct Bar {
    bar: ProgressBar,
    hidden_since: Option<Instant>,
}

impl Bar {
    const DELAY: Duration = Duration::from_millis(400);

    pub fn new(unit: &'static str) -> Self {
        Self::styled("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left", unit)
    }

    /// A line of text, set by [`Self::say`], for work of unknown length.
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

    fn appear_if_due(&mut self) {
        if self.hidden_since.take_if(|since| since.elapsed() > Self::DELAY).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}
