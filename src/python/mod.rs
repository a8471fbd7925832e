//! `lifeplus._native`: the library, for the Python package in the folder beside this file.
//!
//! It is as plain as can be. Options and counts come as text, as on the command line, and reports go
//! back as their words and their JSON. What is Python's own, is written in Python:
//! signatures in `lifeplus/board.py` and `hauls.py`, NumPy in `arrays.py`, and Dask in `cluster.py`.

mod board;
mod crew;
mod search;
mod source;

use std::fmt::Display;

use pyo3::prelude::*;
use serde::Serialize;

use crate::api::options::Named;
use crate::{Error, Result, words};

pyo3::import_exception!(lifeplus.errors, InputError);
pyo3::import_exception!(lifeplus.errors, LimitError);
pyo3::import_exception!(lifeplus.errors, GpuError);

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::board::Board;
    #[pymodule_export]
    use super::crew::Control;
    #[pymodule_export]
    use super::search::{Ledger, Search, merge};
    #[pymodule_export]
    use super::source::{Source, scenarios};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => InputError::new_err(message),
            Error::Gpu(message) => GpuError::new_err(message),
            Error::Limit(_) | Error::Cancelled => LimitError::new_err(error.to_string()),
        }
    }
}

/// Options by name, with their values.
type Pairs = Vec<(String, String)>;

/// A report in words, and as JSON.
type Told = (String, String);

fn named(pairs: Pairs) -> Named {
    let mut named = Named::default();
    pairs.into_iter().for_each(|(name, value)| named.add(&name, value));
    named
}

fn told(report: &(impl Display + Serialize)) -> Result<Told> {
    let json = serde_json::to_string(report).map_err(|cause| Error::Limit(cause.to_string()))?;
    Ok((report.to_string(), json))
}

/// Reads the argument of that `name`.
fn count(name: &str, text: &str) -> Result<u64> {
    words::generation(text).map_err(|cause| cause.at(name))
}
