//! A run from its source to its files.

use std::ops::ControlFlow;

use super::live::Keeping;
use super::scene::Tally;
use super::{Control, Output, Scene, Simulation, Source, VolumeSimulation};
use crate::batch::{self, Batch, InPlace, Observer, Outcome};
use crate::device::Wait;
use crate::engine::{Lattice, Outlook, Run};
use crate::{Result, fault};

/// Advances a source by so many generations, or by its own run length, and writes the output's
/// files. Films, tables and checkpoints are written as it goes.
///
/// Files that could not be written are refused before any work is done. If it is called off before
/// the source is open, there is nothing to write, and it gives [`Error::Cancelled`](crate::Error::Cancelled).
///
/// ```
/// use lifeplus::{Control, Output, Scene, Source};
/// # let folder = tempfile::tempdir().unwrap();
/// # let [film, table] = ["acorn.gif", "acorn.csv"].map(|name| folder.path().join(name));
///
/// let output = Output::to(film).file(table).option("every", 1000)?;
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
    let mut request = source.request.clone();
    // A checkpoint has no run length of its own.
    let mut left = generations.unwrap_or(0);
    let checkpoint = output.options.checkpoint.clone();
    let in_place =
        checkpoint.as_ref().and_then(|path| InPlace::resume(&mut request, &mut left, path));
    let mut batch = Batch {
        request,
        generations: if in_place.is_some() { Some(left) } else { generations },
        stacks_history: output.options.history,
        checkpoint,
        in_place,
        export: output.prepare(control)?,
        backend: control.backend()?,
    };
    let source = Source::of(batch.request.clone());
    let opened = source.load(std::slice::from_ref(&batch.backend), control)?;
    let mut relay = Relay { control, is_stopped: false };
    Ok(match batch.run(opened, &mut relay).wait()? {
        Outcome::Flat(finished) => {
            let tally = finished.census.into();
            relay.hand_on(finished, tally, |run, kept| Scene::Flat(Simulation(run, kept)))
        }
        Outcome::Volume(finished) => {
            let tally = Tally::solid(finished.census, finished.run.world().size);
            relay.hand_on(finished, tally, |run, kept| Scene::Volume(VolumeSimulation(run, kept)))
        }
    })
}

/// A [`run`] whose files have been written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished {
    /// The board at its end, which can be stepped further.
    pub scene: Scene,
    /// The time that the generations took.
    pub seconds: f64,
    /// Whether it was called off. Its files are then those of the last whole generation.
    pub is_stopped: bool,
    pub(crate) tally: Tally,
}

struct Relay<'a> {
    control: &'a Control,
    is_stopped: bool,
}

impl Relay<'_> {
    fn hand_on<L: Lattice>(
        &self,
        batch::Finished { mut run, notes, dive, seconds, .. }: batch::Finished<L>,
        tally: Tally,
        scene: fn(Run<L>, Keeping) -> Scene,
    ) -> Finished {
        run.expect(Outlook::Unknown);
        let scene =
            scene(run, Keeping { control: self.control.clone(), notes, run_length: 0, dive });
        Finished { scene, seconds, is_stopped: self.is_stopped, tally }
    }
}

impl Observer for Relay<'_> {
    fn notice(&mut self, notice: String) {
        self.control.notice(notice);
    }

    /// One break holds for every later stage.
    fn progress(&mut self, done: u64, total: u64) -> fault::Result<ControlFlow<()>> {
        self.is_stopped |= self.control.report(done, total).is_break();
        Ok(if self.is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}
