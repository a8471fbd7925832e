//! A run from its source to its files.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use super::checkpoint::{Checkpoint, Resumable};
use super::in_place::InPlace;
use super::{Context, Observer, OpenBoard, Progress, Summary, open, rescue};
use crate::device::AdapterChoice;
use crate::engine::{Backend, Outlook, Runnable, generation_after};
use crate::export::{Export, Kind, Origin};
use crate::fault::{Cause, Fault, Result};
use crate::format::{Role, check_claims};
use crate::host::Instant;
use crate::message::Message;
use crate::model::{Board, Volume};
use crate::options::OutputOptions;
use crate::source::{Opened, Request, Setup};
use crate::study::forecast::Forecast;

/// How long a run's pace is measured for.
const PACE_INTERVAL: Duration = Duration::from_secs(10);

/// Opens a source, runs it for `generations` or its own run length, and writes the output's files. Also returns
/// whether the observer stopped the run early.
pub async fn run(
    request: &Request,
    generations: Option<u64>,
    output: &OutputOptions,
    backend: Backend,
    adapters: AdapterChoice,
    observer: &dyn Observer,
) -> Result<(Outcome, bool)> {
    let mut request = request.clone();
    // A checkpoint has no run length of its own.
    let mut left = generations.unwrap_or(0);
    let checkpoint = output.checkpoint.clone();
    let in_place =
        checkpoint.as_ref().and_then(|path| InPlace::resume(&mut request, &mut left, path));
    let generations = if in_place.is_some() { Some(left) } else { generations };
    let export = output.prepare()?.on(adapters);
    let opened = open(&request, std::slice::from_ref(&backend), observer).await?;
    let own_files = export.claims().chain(checkpoint.clone().map(|path| (Role::Checkpoint, path)));
    check_claims(request.claims(opened.layer_files()).chain(own_files))?;
    let observer = Latched { observer, is_stopped: Cell::new(false) };
    let batch = Batch { checkpoint, in_place, is_unattended: true, ..Batch::new(export, backend) };
    let outcome = batch.run(opened, generations, output.history, &observer).await?;
    Ok((outcome, observer.is_stopped.get()))
}

/// An observer whose first break holds for every later stage.
struct Latched<'a> {
    observer: &'a dyn Observer,
    is_stopped: Cell<bool>,
}

impl Observer for Latched<'_> {
    fn notice(&self, notice: Message) {
        self.observer.notice(notice);
    }

    fn progress(&self, progress: &Progress) -> Result<ControlFlow<()>> {
        self.is_stopped.set(self.observer.progress(progress)?.is_break() || self.is_stopped.get());
        Ok(if self.is_stopped.get() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

/// A run that writes files: films and tables as it goes, and the last board at its end.
pub struct Batch {
    export: Export,
    backend: Backend,
    checkpoint: Option<PathBuf>,
    /// Set if the checkpoint is also the source.
    in_place: Option<InPlace>,
    /// Set unless the caller keeps its own copy of the board, as the viewer does. An unattended run saves the board
    /// elsewhere if its files fail, and warns if it would take too long.
    is_unattended: bool,
}

/// A run whose files have been written.
pub struct Finished<L: Runnable> {
    pub board: OpenBoard<L>,
    /// Taken before the files are written, so that none is written if the GPU fails while counting.
    pub summary: Summary,
    pub seconds: f64,
}

pub enum Outcome {
    Flat(Finished<Board>),
    Volume(Finished<Volume>),
}

impl Batch {
    pub fn new(export: Export, backend: Backend) -> Self {
        Self { export, backend, checkpoint: None, in_place: None, is_unattended: false }
    }

    /// With `stacks_history`, the generations of a flat board are stacked into a volume.
    async fn run(
        mut self,
        opened: Opened,
        generations: Option<u64>,
        stacks_history: bool,
        observer: &dyn Observer,
    ) -> Result<Outcome> {
        let setup = match opened {
            Opened::Flat(setup) => *setup,
            Opened::Volume(_) if stacks_history => {
                return Err(Fault::misuse("[history] is for flat boards"));
            }
            Opened::Volume(setup) => {
                self.export.describe(Some(&setup.title), &setup.notes);
                let goal = goal(&setup, generations, observer)?;
                return self.run_to(goal, *setup, true, observer).await.map(Outcome::Volume);
            }
        };
        self.export.describe(Some(&setup.title), &setup.notes);
        let goal = goal(&setup, generations, observer)?;
        if !stacks_history && !setup.shows_history {
            if generations.is_none() {
                self.export.offer_shots(&setup.shots);
            }
            return self.run_to(goal, setup, true, observer).await.map(Outcome::Flat);
        }
        if self.checkpoint.is_some() || self.export.has(|kind| kind == Kind::Csv) {
            return Err(Fault::misuse("[checkpoint] and [csv] are not for a history"));
        }
        let generations = goal - setup.board.generation;
        let progress = |done: u64, total: u64| observer.report(done, total);
        let history = setup.history(&self.backend, generations, progress).await?;
        let goal = history.board.generation + history.run_length;
        // If the stacking was cancelled, the run must still go to its end, to save all that was stacked.
        let may_break = history.run_length == generations;
        self.run_to(goal, history, may_break, observer).await.map(Outcome::Volume)
    }

    /// Runs to generation `goal`. If `may_break` is set, the observer can stop the run earlier.
    pub async fn run_to<L: Resumable>(
        &self,
        goal: u64,
        mut setup: Setup<L>,
        may_break: bool,
        observer: &dyn Observer,
    ) -> Result<Finished<L>> {
        let export = &self.export;
        export.check_replaces(&setup.notes)?;
        let source_generation = setup.board.generation();
        if self.in_place.is_some_and(|run| run.done > 0) && export.records() {
            return Err(Fault::input(
                "a film or a table cannot go on from a checkpoint; leave it out to finish the run",
            ));
        }
        let open =
            |path: &PathBuf| Checkpoint::open(path, self.in_place, &mut setup, goal, observer);
        let mut checkpoint = self.checkpoint.as_ref().map(open).transpose()?;
        let first = setup.board.generation();
        if first > source_generation && (export.records() || export.replays()) {
            return Err(Fault::input(
                "a film or a table cannot go on from a checkpoint; leave it out, or remove the checkpoint",
            ));
        }
        let backend = self.backend.clone().until(goal);
        let mut run = setup.start(&backend).await?;
        let notices = L::check(export, &mut run).await?;
        observer.notices(notices.clone());

        let notes = std::mem::take(&mut setup.notes);
        let dive_target = setup.dive;
        let trial_run = async || setup.start(&backend).await;
        let progress = &mut |done: u64, total: u64| observer.report(done, total);
        let mut recording = export.record(&mut run, goal, trial_run, progress).await?;
        // Frees the source's copy of the board, unless a film needs to replay the run.
        let setup = export.replays().then_some(setup);
        let origin = setup.as_ref().map(|setup| Origin { setup, backend: &self.backend });

        let began = Instant::now();
        let mut pace_since = self.is_unattended.then_some((began, first));
        let mut counted = None;
        let recorded = async {
            loop {
                let generation = run.generation();
                if let Some((since, from)) =
                    pace_since.filter(|(since, _)| since.elapsed() > PACE_INTERVAL)
                {
                    let forecast =
                        Forecast::if_endless(generation - from, goal - from, since.elapsed());
                    pace_since = forecast.is_none().then(|| (Instant::now(), generation));
                    // This is only a warning, since the board may yet settle, and a stopped run keeps its results.
                    if let Some(Forecast { time, affordable }) = forecast {
                        let pace = format!("at this pace the run needs about {time}, making {affordable} or so generations a minute");
                        observer.notice(Message::from(pace).advise("; [!stop] stops it and writes its results"));
                    }
                }
                let is_broken = observer.report(generation - first, goal - first)?.is_break()
                    || (export.is_unread() && checkpoint.is_none());
                let is_last = generation == goal || (is_broken && may_break);
                if let Some(checkpoint) = &mut checkpoint {
                    checkpoint.save_if_due(&mut run, is_last).await?;
                }
                if is_last {
                    break;
                }
                recording.advance(&mut run).await?;
            }
            let mut recorded = recording.finish()?;
            // A GPU may have only queued the work, and counting waits for it.
            let census = run.census().await?;
            let seconds = began.elapsed().as_secs_f64();
            counted = Some((census, L::summary(&mut run, census).await?, seconds));
            let progress = &mut |done: u64, total: u64| observer.report(done, total);
            recorded.extend(L::camera_films(export, &mut run, dive_target, origin.as_ref(), progress).await?);
            Ok::<_, Fault>(recorded)
        }
        .await;
        let outcomes = match recorded {
            Ok(recorded) => export.save_each(&mut run, &notes, recorded).await,
            Err(fault) if run.generation() == goal => {
                [vec![Err(fault)], export.save_each(&mut run, &notes, Vec::new()).await].concat()
            }
            Err(fault) => vec![Err(fault)],
        };
        let Some(failure) = outcomes.iter().find_map(|outcome| outcome.clone().err()) else {
            let (census, summary, seconds) =
                counted.expect("a run that has not failed has been counted");
            let late = L::position_notices(export, census).into_iter();
            observer.notices(late.filter(|late| !notices.contains(late)));
            if let Some(checkpoint) = checkpoint {
                checkpoint.finish(&mut run).await?;
            }
            run.expect(Outlook::Unknown);
            let board =
                OpenBoard { run, context: Context { notes, run_length: 0, dive: dive_target } };
            return Ok(Finished { board, summary, seconds });
        };
        if !self.is_unattended
            || run.generation() == source_generation
            || !matches!(failure.cause, Cause::Input | Cause::Limit)
        {
            return Err(failure);
        }
        let is_whole = |path: &PathBuf| {
            export.options.plane.is_none()
                && Kind::of(path).is_ok_and(|kind| L::FORMATS.contains(&kind))
        };
        let kept = outcomes.into_iter().flatten().find(is_whole);
        Err(rescue::keep_board(failure, kept, &mut run, &notes).await)
    }
}

/// The generation at which a run ends, after `generations` or else the source's own run length.
fn goal<L: Runnable>(
    setup: &Setup<L>,
    generations: Option<u64>,
    observer: &dyn Observer,
) -> Result<u64> {
    let generations = generations.unwrap_or(setup.run_length);
    let goal = generation_after(setup.board.generation(), generations)?;
    observer.notices(setup.late_moves(generations));
    Ok(goal)
}
