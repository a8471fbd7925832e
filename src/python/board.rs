//! A flat board or a volume in an engine.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, ThreadId};

use numpy::{IntoPyArray, PyArray1};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::workers::Call;
use super::{Pairs, Report, count, encoding, output};
use crate::model::Point3;
use crate::ops::Summarise;
use crate::{Colour, Error, Point, Rect, Result, Scene, State};

/// Does the same with either kind of simulation.
macro_rules! either {
    ($scene:expr, $simulation:ident => $work:expr) => {
        match $scene {
            Scene::Flat($simulation) => $work,
            Scene::Volume($simulation) => $work,
        }
    };
}

/// An array's sides, width first, and its bytes.
type Array<'py> = (Vec<u64>, Bound<'py, PyArray1<u8>>);

#[pyclass(frozen, module = "lifeplus._native")]
pub struct Source(pub crate::Source);

/// Calls from several threads take turns.
#[pyclass(frozen, module = "lifeplus._native")]
pub struct Board {
    scene: Arc<Mutex<Scene>>,
    /// The threads that are in a call. It is locked only with the GIL held.
    callers: Mutex<Vec<ThreadId>>,
}

impl Board {
    pub fn new(scene: Scene) -> Self {
        Self { scene: Arc::new(Mutex::new(scene)), callers: Mutex::default() }
    }

    /// Runs `work` on a worker thread, with the board locked.
    fn with_scene<T: Send + 'static>(
        &self,
        py: Python<'_>,
        call: Call<'_, '_>,
        work: impl FnOnce(&mut Scene) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let caller = thread::current().id();
        // A call from this board's own progress callback would deadlock.
        if self.callers.lock().contains(&caller) {
            let cause = "a board cannot be used from its own `progress`; step it a little at a time instead";
            return Err(Error::input(cause).into());
        }
        self.callers.lock().push(caller);
        let scene = Arc::clone(&self.scene);
        let outcome =
            catch_unwind(AssertUnwindSafe(|| call.make(py, move || work(&mut scene.lock()))));
        self.callers.lock().retain(|&other| other != caller);
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Scene) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.with_scene(py, Call::default(), work)
    }
}

#[pymethods]
impl Board {
    fn generation(&self, py: Python<'_>) -> PyResult<u64> {
        self.ask(py, |scene| Ok(either!(scene, it => it.generation())))
    }

    fn run_length(&self, py: Python<'_>) -> PyResult<u64> {
        self.ask(py, |scene| Ok(either!(scene, it => it.run_length())))
    }

    /// For unpickling, since no file format holds the run length.
    fn set_run_length(&self, py: Python<'_>, generations: u64) -> PyResult<()> {
        self.ask(py, move |scene| {
            either!(scene, it => it.0.board.context.run_length = generations);
            Ok(())
        })
    }

    /// The board's world in words, and the part of its summary that needs no look at the cells.
    fn setting(&self, py: Python<'_>) -> PyResult<Report> {
        self.ask(py, |scene| Report::of(&either!(scene, it => Summarise::setting(&it.0.board.run))))
    }

    /// The summary that `lifeplus run` would print.
    fn summary(&self, py: Python<'_>) -> PyResult<Report> {
        self.ask(py, |scene| {
            Report::of(&either!(scene, it => it.0.ask(async |run| {
                let census = run.census().await?;
                Summarise::summary(run, census).await
            }))?)
        })
    }

    /// The first cell and the sides of what an array or a picture would hold.
    fn frame(&self, py: Python<'_>) -> PyResult<(Vec<i64>, Vec<u64>)> {
        self.ask(py, |scene| match scene {
            Scene::Flat(flat) => {
                flat.frame().map(|Rect { x, y, width, height }| (vec![x, y], vec![width, height]))
            }
            Scene::Volume(volume) => {
                Ok((volume.size().map(|side| -(side as i64 / 2)).into(), volume.size().into()))
            }
        })
    }

    fn step(
        &self,
        py: Python<'_>,
        generations: &str,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        let generations = count("generations", generations)?;
        let call = Call { progress, writes_files: false };
        self.with_scene(py, call, move |scene| either!(scene, it => it.step(generations)))
    }

    fn get(&self, py: Python<'_>, cell: String) -> PyResult<u8> {
        let state = self.ask(py, move |scene| match scene {
            Scene::Flat(flat) => flat.state(cell.parse::<Point>()?),
            Scene::Volume(volume) => volume.get(cell.parse::<Point3>()?.0.into()).map(State::from),
        });
        state.map(|state| state.0)
    }

    fn set(&self, py: Python<'_>, cell: String, colour: &str) -> PyResult<()> {
        let state = match colour.parse::<u8>() {
            Ok(state) => State(state),
            _ if colour == Colour::EMPTY.name() => State::EMPTY,
            _ => colour.parse()?,
        };
        self.ask(py, move |scene| match scene {
            Scene::Flat(flat) => flat.set_state(cell.parse::<Point>()?, state),
            Scene::Volume(volume) => {
                volume.set(cell.parse::<Point3>()?.0.into(), state.try_into()?)
            }
        })
    }

    fn source(&self, py: Python<'_>) -> PyResult<Source> {
        self.ask(py, |scene| either!(scene, it => it.source()).map(Source))
    }

    fn array<'py>(
        &self,
        py: Python<'py>,
        kind: &str,
        region: Option<&str>,
    ) -> PyResult<Array<'py>> {
        let encoding = encoding(kind)?;
        let region: Option<Rect> = region
            .map(str::parse)
            .transpose()
            .map_err(|cause: Error| Error::input(format!("region: {cause}")))?;
        let (sides, bytes) = self.ask(py, move |scene| match scene {
            Scene::Flat(flat) => {
                let region = region.map_or_else(|| flat.frame(), Ok)?;
                Ok((vec![region.width, region.height], flat.array(encoding, region)?))
            }
            Scene::Volume(_) if region.is_some() => {
                Err(Error::input("a region is for a flat board; slice a volume's array"))
            }
            Scene::Volume(volume) => Ok((volume.size().into(), volume.array(encoding)?)),
        })?;
        Ok((sides, bytes.into_pyarray(py)))
    }

    /// Returns the picture both as a PNG and as pixels.
    fn picture<'py>(
        &self,
        py: Python<'py>,
        options: Pairs,
    ) -> PyResult<(Bound<'py, PyBytes>, Array<'py>)> {
        let (png, picture) = self.ask(py, move |scene| {
            let output = output(Vec::new(), &options)?;
            let (mut png, picture) = (Vec::new(), either!(scene, it => it.picture(&output))?);
            picture.write_png(&mut png).map_err(|cause| Error::Bug(cause.to_string()))?;
            Ok((png, picture))
        })?;
        let sides = vec![picture.width().into(), picture.height().into()];
        Ok((PyBytes::new(py, &png), (sides, PyArray1::from_slice(py, picture.rgb()))))
    }

    fn save(
        &self,
        py: Python<'_>,
        files: Vec<PathBuf>,
        options: Pairs,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        self.with_scene(py, Call { progress, writes_files: true }, move |scene| {
            let output = output(files, &options)?;
            either!(scene, it => it.save(&output))
        })
    }

    /// A file from which the board resumes exactly, and the pending moves.
    fn dump<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>, Vec<String>)> {
        let (file, moves) = self.ask(
            py,
            |scene| either!(scene, it => it.0.call(async |board, _| board.dump().await)),
        )?;
        Ok((PyBytes::new(py, &file), moves))
    }
}
