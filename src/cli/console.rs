//! Results go to standard output; progress, notices and errors go to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::{Error, Result, words};

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Limit(format!("cannot write to standard output: {}", words::io(&cause))))
        }
        _ => Ok(()),
    }
}

pub fn print(text: impl Display) -> Result<()> {
    print_with(|out| writeln!(out, "{text}"))
}

pub fn print_json(report: &impl Serialize) -> Result<()> {
    print_with(|out| {
        serde_json::to_writer(&mut *out, report)?;
        writeln!(out)
    })
}

pub fn notice(message: impl Display) {
    complain("note", message);
}

pub fn complain(kind: &str, message: impl Display) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}

pub fn wants_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A bar that appears on a terminal once the work has lasted a moment, and is wiped when dropped.
pub struct Progress {
    bar: ProgressBar,
    hidden_since: Option<Instant>,
}

impl Progress {
    const PATIENCE: Duration = Duration::from_millis(400);

    pub fn new(unit: &'static str) -> Self {
        let template = "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left";
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::hidden()
            .with_style(style)
            .with_message(unit)
            .with_finish(ProgressFinish::AndClear);
        Self { bar, hidden_since: Some(Instant::now()) }
    }

    pub fn show(&mut self, done: u64, total: u64) {
        if self.hidden_since.take_if(|since| since.elapsed() > Self::PATIENCE).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_length(total);
        self.bar.set_position(done);
    }
}
