//! Soup searches, on this machine or on a cluster, and collisions of gliders.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use pyo3::prelude::*;

use super::workers::{Call, Control, call};
use super::{Pairs, Report, count, with_options};
use crate::device::Wait;
use crate::format::Input;
use crate::options::{Options, WORLD_OPTIONS, unknown};
use crate::source::Request;
use crate::{Collide, Error, Haul, World, ops, parse};

/// What messages call a haul that is in no file.
const GIVEN: &str = "the haul";

const SAVING: Call<'static, 'static> = Call { progress: None, writes_files: true };

#[pyclass(frozen, module = "lifeplus._native")]
pub struct Search(crate::Search, Control);

#[pymethods]
impl Search {
    #[new]
    fn new(
        py: Python<'_>,
        numbers: [String; 2],
        seed: Option<String>,
        symmetry: String,
        options: Pairs,
        files: Vec<PathBuf>,
        control: Control,
    ) -> PyResult<Self> {
        let [first, soups] = numbers;
        let first = count("first", &first)?;
        let soups = parse::count::<u64>(1..=u64::MAX)(&soups)
            .map_err(|cause| Error::from(cause.at("soups")))?;
        call(py, move || {
            let world = world(&options, &control)?;
            let search = crate::Search::new(first..first.saturating_add(soups)).world(world);
            let search = seed.into_iter().fold(search.symmetry(&symmetry)?, crate::Search::seed);
            Ok(Self(files.into_iter().fold(search, crate::Search::file), control))
        })
    }

    fn run(&self, py: Python<'_>, progress: Option<&Bound<'_, PyAny>>) -> PyResult<Report> {
        let (search, control) = (self.0.clone(), self.1.clone());
        Call { progress, writes_files: true }.make(py, move || Report::of(&search.run(&control.0)?))
    }

    fn ledger(&self, py: Python<'_>) -> PyResult<Ledger> {
        let (search, control) = (self.0.clone(), self.1.clone());
        call(py, move || {
            let ledger =
                control.0.block_on(async |observer| ops::Ledger::new(&search, observer))?;
            let missing = ledger.missing().iter().map(|range| (range.start, range.end)).collect();
            let seed = ledger.seed().into();
            Ok(Ledger { seed, missing, open: Arc::new(Mutex::new(Some(ledger))) })
        })
    }
}

/// The running total of a search on a cluster. It holds the lock on the haul's file until it is closed.
#[pyclass(frozen, module = "lifeplus._native")]
pub struct Ledger {
    #[pyo3(get)]
    seed: String,
    /// The half-open ranges of soups that were still to be run when the ledger was opened.
    #[pyo3(get)]
    missing: Vec<(u64, u64)>,
    open: Arc<Mutex<Option<ops::Ledger>>>,
}

#[pymethods]
impl Ledger {
    fn add(&self, py: Python<'_>, haul: String) -> PyResult<()> {
        let open = Arc::clone(&self.open);
        SAVING.make(py, move || {
            let part = Haul::sum([Input::new(GIVEN, haul.as_bytes(), true)])?;
            Ok(open.lock().as_mut().ok_or_else(closed)?.add(part).wait()?)
        })
    }

    fn close(&self, py: Python<'_>) -> PyResult<Report> {
        let open = Arc::clone(&self.open);
        SAVING.make(py, move || Report::of(&open.lock().take().ok_or_else(closed)?.close()?))
    }
}

/// The world that some options describe. Any other option is refused.
fn world(options: &Pairs, control: &Control) -> crate::Result<World> {
    let known = || Request::names().take(WORLD_OPTIONS);
    if let Some((name, _)) = options.iter().find(|(name, _)| known().all(|known| known != name)) {
        return Err(unknown(name, known()).into());
    }
    Ok(with_options(&crate::Source::new("empty"), options)?.board(&control.0)?.world())
}

/// `numbers` are the gliders and the window.
#[pyfunction]
pub fn collide(
    py: Python<'_>,
    numbers: [String; 2],
    makes: Option<PathBuf>,
    options: Pairs,
    files: Vec<PathBuf>,
    control: Control,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Report> {
    Call { progress, writes_files: !files.is_empty() }.make(py, move || {
        let gliders = count("gliders", &numbers[0])?.try_into().unwrap_or(usize::MAX);
        let collide = Collide::new(gliders)
            .window(count("window", &numbers[1])?)
            .world(world(&options, &control)?);
        let collide = makes.into_iter().fold(collide, Collide::makes);
        Report::of(&files.into_iter().fold(collide, Collide::file).run(&control.0)?)
    })
}

fn closed() -> Error {
    Error::input("this search has ended")
}

/// Adds up hauls that are given as JSON, and others that are in files, and saves the sum.
#[pyfunction]
pub fn merge(
    py: Python<'_>,
    given: Vec<String>,
    saved: Vec<PathBuf>,
    files: Vec<PathBuf>,
) -> PyResult<Report> {
    SAVING.make(py, move || {
        let given = given.iter().map(|json| Input::new(GIVEN, json.as_bytes(), true));
        let sum = Haul::sum(given.chain(saved.iter().map(|path| Input::open(path, true))))?;
        sum.save_all(&files)?;
        Report::of(&sum)
    })
}
