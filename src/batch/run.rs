//! A run from its source to its files, with nobody watching.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::checkpoint::{Checkpoint, Resumable};
use super::{InPlace, rescue};
use crate::engine::{Backend, Lattice, Run, generation_after};
use crate::export::{Export, Kind, Origin};
use crate::fault::{Cause, Fault, Result};
use crate::format::{Notes, Role, check_claims};
use crate::model::{Board, Volume};
use crate::source::{Aim, Opened, Request, Setup};
use crate::study::forecast::Forecast;

/// A run's pace is taken over this long.
const PACE_INTERVAL: Duration = Duration::from_secs(10);

pub struct Batch {
    pub request: Request,
    /// If not the source's own run length.
    pub generations: Option<u64>,
    /// Whether the generations of a flat board are to be stacked into a volume.
    pub stacks_history: bool,
    pub checkpoint: Option<PathBuf>,
    /// Set if the checkpoint is also the source.
    pub in_place: Option<InPlace>,
    pub export: Export,
    pub backend: Backend,
}

/// Whoever follows a batch.
pub trait Observer {
    fn notice(&mut self, notice: String);

    /// Hears how much of some stage is done, every few milliseconds. A break ends the run there,
    /// and its files are written as of then.
    fn progress(&mut self, done: u64, total: u64) -> Result<ControlFlow<()>>;
}

/// A run whose files have been written.
pub struct Finished<L: Lattice> {
    pub run: Run<L>,
    /// It is taken before the files are written, so that a GPU which fails it leaves none.
    pub census: L::Census,
    pub notes: Notes,
    pub dive: Aim,
    pub seconds: f64,
}

pub enum Outcome {
    Flat(Finished<Board>),
    Volume(Finished<Volume>),
}

impl Batch {
    /// `opened` is what its request has given.
    pub async fn run(&mut self, opened: Opened, observer: &mut dyn Observer) -> Result<Outcome> {
        match &opened {
            Opened::Flat(setup) => {
                self.export.describe(Some(&setup.title), &setup.notes);
                if self.generations.is_none() && !self.stacks_history && !setup.shows_history {
                    self.export.offer_shots(&setup.shots);
                }
            }
            Opened::Volume(setup) => self.export.describe(Some(&setup.title), &setup.notes),
        }
        let checkpoint = self.checkpoint.clone().map(|path| (Role::Checkpoint, path));
        check_claims(
            self.request.claims(opened.layer_files()).chain(self.export.claims()).chain(checkpoint),
        )?;
        match opened {
            Opened::Flat(setup) if self.stacks_history || setup.shows_history => {
                if self.checkpoint.is_some() || self.export.has(|kind| kind == Kind::Csv) {
                    return Err(Fault::input("--checkpoint and --csv are not for a history"));
                }
                let generations = self.goal(&setup, observer)? - setup.board.generation;
                let progress = |done: u64, total: u64| observer.progress(done, total);
                let history = setup.history(&self.backend, generations, progress).await?;
                let goal = history.board.generation + history.run_length;
                // After a break in the stacking, all that was stacked is to be saved.
                let may_break = history.run_length == generations;
                self.run_to(goal, history, may_break, observer).await.map(Outcome::Volume)
            }
            Opened::Volume(_) if self.stacks_history => {
                Err(Fault::input("--history is for flat boards"))
            }
            Opened::Flat(setup) => self
                .run_to(self.goal(&setup, observer)?, *setup, true, observer)
                .await
                .map(Outcome::Flat),
            Opened::Volume(setup) => self
                .run_to(self.goal(&setup, observer)?, *setup, true, observer)
                .await
                .map(Outcome::Volume),
        }
    }

    fn goal<L: Lattice>(&self, setup: &Setup<L>, observer: &mut dyn Observer) -> Result<u64> {
        let generations = self.generations.unwrap_or(setup.run_length);
        let goal = generation_after(setup.board.generation(), generations)?;
        setup.late_moves(generations).into_iter().for_each(|notice| observer.notice(notice));
        Ok(goal)
    }

    async fn run_to<L: Resumable>(
        &self,
        goal: u64,
        mut setup: Setup<L>,
        may_break: bool,
        observer: &mut dyn Observer,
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
        notices.iter().for_each(|notice| observer.notice(notice.clone()));

        let notes = std::mem::take(&mut setup.notes);
        let aim = setup.dive;
        let rehearsal = async || setup.start(&backend).await;
        let progress = &mut |done: u64, total: u64| observer.progress(done, total);
        let mut recording = export.record(&mut run, goal, rehearsal, progress).await?;
        // From here on the source's own copy of the board is seldom needed.
        let setup = export.replays().then_some(setup);
        let origin = setup.as_ref().map(|setup| Origin { setup, backend: &self.backend });

        let began = Instant::now();
        let mut pace_since = Some((began, first));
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
                    // It is not refused, since a board may yet settle, and a run that is stopped keeps its results.
                    if let Some(Forecast { time, affordable }) = forecast {
                        observer.notice(format!(
                            "at this pace the run needs about {time}, and a minute makes {affordable} generations or so; \
                             Ctrl-C stops it and writes its results"
                        ));
                    }
                }
                let is_broken = observer.progress(generation - first, goal - first)?.is_break()
                    || (export.is_unread() && checkpoint.is_none());
                let is_last = generation == goal || (is_broken && may_break);
                if let Some(checkpoint) = &mut checkpoint {
                    checkpoint.keep(&mut run, is_last).await?;
                }
                if is_last {
                    break;
                }
                recording.advance(&mut run).await?;
            }
            let mut recorded = recording.finish()?;
            // A GPU may have only queued the work, and counting waits for it.
            counted = Some((run.census().await?, began.elapsed().as_secs_f64()));
            let progress = &mut |done: u64, total: u64| observer.progress(done, total);
            recorded.extend(L::film_flights(export, &mut run, aim, origin, progress).await?);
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
            let (census, seconds) = counted.expect("a run that has not failed has been counted");
            let late = L::position_notices(export, census).into_iter();
            late.filter(|late| !notices.contains(late)).for_each(|late| observer.notice(late));
            if let Some(checkpoint) = checkpoint {
                checkpoint.finish(&mut run).await?;
            }
            return Ok(Finished { run, census, notes, dive: aim, seconds });
        };
        if run.generation() == source_generation
            || !matches!(failure.cause, Cause::Input | Cause::Limit)
        {
            return Err(failure);
        }
        let is_whole = |path: &PathBuf| {
            export.options.plane.is_none()
                && Kind::of(path).is_ok_and(|kind| L::FORMATS.contains(&kind))
        };
        Err(rescue::keep_board(
            failure,
            outcomes.into_iter().flatten().find(is_whole),
            &mut run,
            &notes,
        )
        .await)
    }
}
