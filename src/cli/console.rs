//! Results go to standard output; notices and errors go to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use crossterm::style::{Color, Stylize};
use serde::Serialize;

use crate::fault::{Cause, Fault, Result};
use crate::format::{Place, Role, check_claims, rows};
use crate::model::{Pattern, Rect, State};
use crate::words;

/// Writes to standard output. A broken pipe, as after `head`, is not an error.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Fault::io("cannot write to standard output", cause).with_cause(Cause::Limit))
        }
        _ => Ok(()),
    }
}

pub fn print(text: impl Display) -> Result<()> {
    print_with(|out| writeln!(out, "{text}"))
}

pub fn takes_standard_output(outputs: &[PathBuf]) -> bool {
    outputs.iter().any(|path| Place::of(path) == Place::StandardOutput)
}

/// Prints `text`, on standard error if one of the `outputs` is standard output.
pub fn summarise(text: impl Display, outputs: &[PathBuf]) -> Result<()> {
    if !takes_standard_output(outputs) {
        return print(text);
    }
    _ = writeln!(io::stderr(), "{text}");
    Ok(())
}

/// Refuses `--json` if a file is to go to standard output too.
pub fn check_json(json: bool, outputs: impl IntoIterator<Item = (Role, PathBuf)>) -> Result<()> {
    let printed = outputs.into_iter().filter(|(_, path)| Place::of(path) == Place::StandardOutput);
    check_claims(printed.chain(json.then(|| (Role::Json, "-".into()))))
}

/// [`check_json`] for a command whose only files are those of `-o`.
pub fn check_outputs(json: bool, outputs: &[PathBuf]) -> Result<()> {
    check_json(json, outputs.iter().map(|path| (Role::Output, path.clone())))
}

pub fn report(report: &(impl Display + Serialize), json: bool) -> Result<()> {
    if json { print_json(report) } else { print(report) }
}

pub fn print_json(report: &impl Serialize) -> Result<()> {
    print_with(|out| {
        serde_json::to_writer(&mut *out, report)?;
        writeln!(out)
    })
}

/// Prints cells as symbols, which are coloured on a terminal.
pub fn print_cells(cells: &Pattern, frame: Rect) -> Result<()> {
    // The terminal's own eight bright colours are in the order of our states.
    let shown = |state: State| match state.colour().filter(|_| wants_colour()) {
        Some(colour) => colour.symbol().with(Color::AnsiValue(8 + colour.state())).to_string(),
        None => state.symbol().into(),
    };
    print_with(|out| rows::write(cells, frame, shown, out))
}

pub fn notice(message: impl Display) {
    print_labelled("note", message);
}

pub fn error(message: impl Display) {
    print_labelled("error", message);
}

fn print_labelled(label: &str, message: impl Display) {
    // If standard error is closed, there is nowhere left to say so.
    _ = writeln!(io::stderr(), "{label}: {}", words::message(&message.to_string()));
}

pub fn wants_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
