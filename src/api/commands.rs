//! The commands: `run`, `compare`, `analyse`, `census`, `search`, `collide` and `predecessor`.

use super::simulation::Blocking;
use super::{Control, Scene, Simulation, VolumeSimulation};
use crate::Result;
use crate::ops::{
    self, Analysis, Ancestry, Collide, Collisions, Compare, Comparison, Haul, Inventory, Outcome,
    Predecessors, Search, Summary,
};
use crate::options::{Output, Source};

/// Advances a source by `generations`, or by its scenario's run length, and writes the output's files. Films,
/// tables and checkpoints are written during the run.
///
/// Unwritable files are refused before any work is done. A run that is cancelled before the source is open has
/// nothing to write, and returns [`Error::Cancelled`](crate::Error::Cancelled).
///
/// ```
/// use lifeplus::{Control, Output, Scene, Source};
/// # let folder = tempfile::tempdir().unwrap();
/// # let [film, table] = ["acorn.gif", "acorn.csv"].map(|name| folder.path().join(name));
///
/// let output = Output::to(film).file(table).every(1000);
/// let finished = lifeplus::run(&Source::new("acorn"), Some(5206), &output, &Control::default())?;
/// let Scene::Flat(mut acorn) = finished.scene else { panic!("the acorn is flat") };
/// assert_eq!(acorn.census()?.population.any, 633);
/// # Ok::<(), lifeplus::Error>(())
/// ```
pub fn run(
    source: &Source,
    generations: Option<u64>,
    output: &Output,
    control: &Control,
) -> Result<Finished> {
    let (outcome, is_stopped) = control.block_on(async |observer| {
        let (request, options) = (source.request()?, output.options()?);
        let backend = control.backend().await?;
        ops::run(request, generations, options, backend, control.adapters(), observer).await
    })?;
    let control = control.clone();
    let (scene, summary, seconds) = match outcome {
        Outcome::Flat(ops::Finished { board, summary, seconds }) => {
            (Scene::Flat(Simulation(Blocking { board, control })), summary, seconds)
        }
        Outcome::Volume(ops::Finished { board, summary, seconds }) => {
            (Scene::Volume(VolumeSimulation(Blocking { board, control })), summary, seconds)
        }
    };
    Ok(Finished { scene, seconds, is_stopped, summary })
}

/// A [`run`] whose files have been written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished {
    /// The final board, which can be stepped further.
    pub scene: Scene,
    /// The time that the generations took.
    pub seconds: f64,
    /// Whether the run was cancelled. Its files are then those of the last whole generation.
    pub is_stopped: bool,
    pub(crate) summary: Summary,
}

/// Says what a source and each of its planes become, looking through at most `limit` generations.
///
/// ```
/// use lifeplus::{Control, FateKind, Plane, Source};
///
/// let analysis = lifeplus::analyse(&Source::new("pulsars"), 100, &Control::default())?;
/// assert_eq!((analysis.whole().kind, analysis.whole().period), (FateKind::Oscillator, Some(30)));
/// assert_eq!(analysis.plane(Plane::Blue).and_then(|blue| blue.period), Some(15));
/// # Ok::<(), lifeplus::Error>(())
/// ```
pub fn analyse(source: &Source, limit: u64, control: &Control) -> Result<Analysis> {
    control.block_on(async |observer| {
        ops::check_limit(limit)?;
        let (opened, backend) = control.open(source).await?;
        ops::analyse(opened, limit, &backend, observer).await
    })
}

/// Runs a flat board until it settles, for at most `limit` generations, and names the objects that it leaves.
///
/// ```
/// use lifeplus::{Control, Plane, Source};
///
/// let r_pentomino = Source::bytes("R", "b2o$2o$bo!");
/// let inventory = lifeplus::census(&r_pentomino, 10_000, &Control::default())?;
/// assert_eq!(inventory.settled(), Some(1103));
/// assert_eq!(inventory.objects(Plane::Red)["xq4_153"], 6); // gliders
/// # Ok::<(), lifeplus::Error>(())
/// ```
pub fn census(source: &Source, limit: u64, control: &Control) -> Result<Inventory> {
    control.block_on(async |observer| {
        ops::check_limit(limit)?;
        let (opened, backend) = control.open(source).await?;
        let setup = opened.into_flat()?;
        observer.notices(setup.late_moves(limit));
        ops::census(&setup, limit, &backend, observer).await
    })
}

impl Compare {
    /// Runs the comparison, ignoring the control's engine. Work that would take months is refused after some seconds.
    pub fn run(&self, source: &Source, control: &Control) -> Result<Comparison> {
        control.block_on(async |observer| {
            self.perform(source.request()?, &control.adapters(), observer).await
        })
    }
}

impl Predecessors {
    /// Runs the search. Each ancestor has been checked on the reference engine.
    pub fn run(&self, source: &Source, control: &Control) -> Result<Ancestry> {
        control.block_on(async |observer| self.perform(source.request()?, observer).await)
    }
}

impl Collide {
    /// Runs the collisions. If that is cancelled, it returns [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn run(&self, control: &Control) -> Result<Collisions> {
        control.block_on(async |observer| self.perform(observer).await)
    }
}

impl Search {
    /// Runs the search. A cancelled search returns the soups that it had finished.
    pub fn run(&self, control: &Control) -> Result<Haul> {
        control.block_on(async |observer| self.perform(control.backend().await?, observer).await)
    }
}
