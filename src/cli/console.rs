//! Results go to standard output; progress, notices and errors go to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossterm::style::{Color, Stylize};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::export::Export;
use crate::fault::{Fault, Result};
use crate::format::{Role, check_claims, rows};
use crate::model::{Colour, Pattern, Rect};
use crate::words;

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Fault::limit(format!("cannot write to standard output: {}", cause)))
        }
        _ => Ok(()),
    }
}

pub fn print(text: impl Display) -> Result<()> {
    print_with(|out| writeln!(out, "{text}"))
}

/// On standard error, if the results have taken standard output.
pub fn summarise(text: impl Display, export: &Export) -> Result<()> {
    if !export.takes_standard_output() {
        return print(text);
    }
    _ = writeln!(io::stderr(), "{text}");
    Ok(())
}

/// Refuses `--json` if a file is to go to standard output too.
pub fn check_json(json: bool, outputs: impl IntoIterator<Item = (Role, PathBuf)>) -> Result<()> {
    Ok(check_claims(outputs.into_iter().chain(json.then(|| (Role::Json, "-".into()))))?)
}

pub fn print_json(report: &impl Serialize) -> Result<()> {
    print_with(|out| {
        serde_json::to_writer(&mut *out, report)?;
        writeln!(out)
    })
}

/// Indented columns. The first is of numbers, and the last may be of any length.
pub fn write_table<const COLUMNS: usize>(
    rows: Vec<[String; COLUMNS]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max)
    });
    for row in &rows {
        let padded = row.iter().zip(widths).enumerate().filter(|(_, (_, width))| *width > 0);
        let line = padded.map(|(column, (text, width))| match column {
            0 => format!("  {text:>width$}"),
            _ if column + 1 == COLUMNS => format!("  {text}"),
            _ => format!("  {text:width$}"),
        });
        writeln!(out, "{}", line.collect::<String>().trim_end())?;
    }
    Ok(())
}

/// As symbols, which on a terminal are coloured.
pub fn print_cells(cells: &Pattern, frame: Rect) -> Result<()> {
    // The terminal's own eight bright colours are in the order of our states.
    let shown = |colour: Colour| match wants_colour() {
        true => colour.symbol().with(Color::AnsiValue(8 + colour.state())).to_string(),
        false => colour.symbol().into(),
    };
    print_with(|out| rows::write(cells, frame, shown, out))
}

pub fn notice(message: impl Display) {
    complain("note", message);
}

pub fn complain(kind: &str, message: impl Display) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{kind}: {}", words::message(&message.to_string()));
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
    pub fn aside(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    fn appear_if_due(&mut self) {
        if self.hidden_since.take_if(|since| since.elapsed() > Self::PATIENCE).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}
