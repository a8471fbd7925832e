//! A source, and the commands that start from one.

use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::board::{Board, Source};
use super::workers::{Call, Control, borrowing, call};
use super::{Pairs, Report, count, encoding, output, with_options};
use crate::options::Options;
use crate::source::Request;
use crate::{Compare, Error, Predecessors, Result, parse};

#[pyfunction]
pub fn scenarios() -> Vec<&'static str> {
    crate::Source::scenarios().collect()
}

#[pymethods]
impl Source {
    #[new]
    fn new(name: PathBuf) -> Self {
        Self(crate::Source::new(name))
    }

    #[staticmethod]
    fn of_bytes(name: &str, contents: &[u8]) -> Self {
        Self(crate::Source::bytes(name, contents))
    }

    #[staticmethod]
    fn of_array(
        py: Python<'_>,
        kind: &str,
        size: Vec<u64>,
        cells: PyReadonlyArray1<'_, u8>,
    ) -> PyResult<Self> {
        let cells = cells.as_slice()?;
        borrowing(py, || crate::Source::array(encoding(kind)?, &size, cells).map(Self))
    }

    fn open(&self, py: Python<'_>, options: Pairs, control: Control) -> PyResult<Board> {
        let source = self.0.clone();
        call(py, move || with_options(&source, &options)?.open(&control.0).map(Board::new))
    }

    /// The options are the source's and the output's together.
    fn run(
        &self,
        py: Python<'_>,
        generations: Option<&str>,
        files: Vec<PathBuf>,
        options: Pairs,
        control: Control,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Board> {
        let generations = generations.map(|text| count("generations", text)).transpose()?;
        let (world, options): (Pairs, Pairs) =
            options.into_iter().partition(|(name, _)| Request::spec(name).is_some());
        let source = self.0.clone();
        Call { progress, writes_files: true }.make(py, move || {
            let source = with_options(&source, &world)?;
            let output = output(files, &options)?;
            Ok(Board::new(crate::run(&source, generations, &output, &control.0)?.scene))
        })
    }

    fn analyse(
        &self,
        py: Python<'_>,
        limit: &str,
        control: Control,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Report> {
        let limit = count("limit", limit)?;
        self.study(py, progress, move |source| {
            Report::of(&crate::analyse(source, limit, &control.0)?)
        })
    }

    fn census(
        &self,
        py: Python<'_>,
        limit: &str,
        control: Control,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Report> {
        let limit = count("limit", limit)?;
        self.study(py, progress, move |source| {
            Report::of(&crate::census(source, limit, &control.0)?)
        })
    }

    fn compare(
        &self,
        py: Python<'_>,
        engines: [String; 2],
        generations: &str,
        every: &str,
        control: Control,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Report> {
        let compare = Compare::new(engines[0].parse()?, engines[1].parse()?)
            .generations(count("generations", generations)?)
            .every(count("every", every)?);
        self.study(py, progress, move |source| Report::of(&compare.run(source, &control.0)?))
    }

    /// If `most` is `None`, finds the smallest predecessor.
    fn predecessor(
        &self,
        py: Python<'_>,
        reach: [String; 2],
        most: Option<&str>,
        seconds: &str,
        control: Control,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<(Report, Vec<Self>)> {
        let [depth, margin] = reach;
        let search = Predecessors::default()
            .depth(count("depth", &depth)?)
            .margin(count("margin", &margin)?)
            .timeout(parse::seconds(seconds).map_err(|cause| Error::from(cause.at("timeout")))?);
        let search = match most {
            Some(most) => search.count(count("count", most)?.try_into().unwrap_or(usize::MAX)),
            None => search.minimal(),
        };
        self.study(py, progress, move |source| {
            let ancestry = search.run(source, &control.0)?;
            let boards = ancestry.boards().map(|board| Self(board.clone().into())).collect();
            Ok((Report::of(&ancestry)?, boards))
        })
    }
}

impl Source {
    /// For long work that writes no file.
    fn study<T: Send + 'static>(
        &self,
        py: Python<'_>,
        progress: Option<&Bound<'_, PyAny>>,
        work: impl FnOnce(&crate::Source) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let source = self.0.clone();
        Call { progress, writes_files: false }.make(py, move || work(&source))
    }
}
