//! `lifeplus._native`: the library, for the Python package in the folder beside this file.
//!
//! The extension is minimal. Options and counts arrive as text, as on the command line, and reports go back as text
//! and JSON. The rest is written in Python: signatures in `lifeplus/board.py`, `hauls.py` and `collisions.py`,
//! NumPy in `arrays.py`, and Dask in `cluster.py`.

mod board;
mod search;
mod source;
mod workers;

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use pyo3::prelude::*;
use serde::Serialize;

use crate::fault::{Cause, Fault};
use crate::message::Term;
use crate::options::Options;
use crate::{Encoding, Error, Output, Result, parse};

pyo3::import_exception!(lifeplus.errors, InputError);
pyo3::import_exception!(lifeplus.errors, LimitError);
pyo3::import_exception!(lifeplus.errors, GpuError);
pyo3::import_exception!(lifeplus.errors, OutOfMemoryError);
pyo3::import_exception!(lifeplus.errors, BugError);

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::board::{Board, Source};
    #[pymodule_export]
    use super::search::{Ledger, Search, collide, merge};
    #[pymodule_export]
    use super::source::scenarios;
    #[pymodule_export]
    use super::workers::Control;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let text = error.to_string();
        match &error {
            Error::Input(_) => InputError::new_err(text),
            Error::Limit(_) | Error::Cancelled => LimitError::new_err(text),
            Error::Memory(_) => OutOfMemoryError::new_err(text),
            Error::Gpu(_) => GpuError::new_err(text),
            Error::Bug(_) => BugError::new_err(text),
            Error::Io(_, source) => {
                let raised = match Fault::from(error.clone()).cause {
                    Cause::Limit => LimitError::new_err(text),
                    _ => InputError::new_err(text),
                };
                let source = source
                    .raw_os_error()
                    .map_or(source.kind().into(), io::Error::from_raw_os_error);
                Python::attach(|py| raised.set_cause(py, Some(source.into())));
                raised
            }
        }
    }
}

/// Names options as keyword arguments.
fn vocabulary(term: Term<'_>) -> Option<String> {
    let keyword = |name: &str| name.replace('-', "_");
    Some(match term {
        Term::Option(name, None) => format!("{}=", keyword(name)),
        Term::Option(name, Some("true")) => format!("{}=True", keyword(name)),
        Term::Option(name, Some(number)) if number.parse::<u64>().is_ok() => {
            format!("{}={number}", keyword(name))
        }
        Term::Option(name, Some(text)) => format!("{}={text:?}", keyword(name)),
        Term::Command("stop") => "Ctrl-C".into(),
        Term::Command(function @ ("run" | "scenarios")) => format!("lifeplus.{function}()"),
        Term::Command(_) => return None,
    })
}

/// Options by name, with their values.
type Pairs = Vec<(String, String)>;

/// A report as text, and as JSON.
#[derive(IntoPyObject)]
struct Report(String, String);

impl Report {
    fn of(report: &(impl Display + Serialize)) -> Result<Self> {
        let json = serde_json::to_string(report).map_err(|cause| Error::Bug(cause.to_string()))?;
        Ok(Self(report.to_string(), json))
    }
}

/// Parses a count. `name` is the argument that an error blames.
fn count(name: &str, text: &str) -> Result<u64> {
    Ok(parse::generation(text).map_err(|cause| cause.at(name))?)
}

fn with_options(source: &crate::Source, options: &Pairs) -> Result<crate::Source> {
    let mut request = source.request()?.clone();
    for (name, value) in options {
        request.set(name, value).map_err(|fault| fault.into_error(vocabulary))?;
    }
    Ok(crate::Source::of(request))
}

fn output(files: Vec<PathBuf>, options: &Pairs) -> Result<Output> {
    let output = files.into_iter().fold(Output::default(), Output::file);
    options.iter().try_fold(output, |output, (name, value)| output.option(name, value))
}

fn encoding(name: &str) -> Result<Encoding> {
    let all = [("alive", Encoding::Alive), ("state", Encoding::State), ("rgb", Encoding::Rgb)];
    Ok(parse::choose(name, "an encoding", &all, |(name, _)| name)?.1)
}
