//! Runs one board on two engines, and compares the results.

mod comparison;
pub mod report;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::comparison::{Comparison, Mismatch};
use self::report::save_report;
use super::{Observer, open};
use crate::device::AdapterChoice;
use crate::engine::{Backend, EngineKind, Run};
use crate::export::report::{Panel, ReportFile};
use crate::export::write_png;
use crate::fault::{Fault, Result};
use crate::format::{Destination, Role, check_claims, has_extension};
use crate::host::Instant;
use crate::message::Message;
use crate::model::World;
use crate::render::mismatch_picture;
use crate::source::{Openable, Opened, Request, Setup};
use crate::study::compare::{self as study, compare};
use crate::study::forecast::Forecast;
use crate::study::timing::{STEADY, timed};
use crate::{parse, words};

/// Runs a source on two engines, and checks that every cell agrees.
///
/// ```
/// use lifeplus::{Compare, Control, EngineKind, Size, Source};
///
/// let soup = Source::new("soup").size(Size::new(100, 100));
/// let compare = Compare::new(EngineKind::Gpu, EngineKind::Reference).generations(50);
/// let comparison = compare.run(&soup, &Control::default())?;
/// assert!(comparison.is_equal(), "{comparison}");
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Compare {
    engines: [EngineKind; 2],
    generations: Option<u64>,
    every: u64,
    picture: Option<PathBuf>,
    reports: Vec<PathBuf>,
}

impl Compare {
    pub(crate) const USUAL_INTERVAL: u64 = 64;

    /// Here [`EngineKind::Auto`] means the GPU if there is one, and otherwise the CPU.
    pub fn new(first: EngineKind, second: EngineKind) -> Self {
        Self {
            engines: [first, second],
            generations: None,
            every: Self::USUAL_INTERVAL,
            picture: None,
            reports: Vec::new(),
        }
    }

    /// How many generations to advance. The default is the source's run length.
    #[must_use]
    pub fn generations(self, generations: u64) -> Self {
        Self { generations: Some(generations), ..self }
    }

    /// The generations between comparisons, 64 by default. The last generation is always compared.
    #[must_use]
    pub fn every(self, every: u64) -> Self {
        Self { every, ..self }
    }

    /// On a mismatch, saves a PNG of where the engines differ.
    #[must_use]
    pub fn picture(self, path: impl Into<PathBuf>) -> Self {
        Self { picture: Some(path.into()), ..self }
    }

    /// Also times both engines on soups of many sizes, which takes up to half a minute, and saves a page with the
    /// verdict and a chart. `path` ends with `.svg`, `.png` or `.html`. Each call adds a file.
    #[must_use]
    pub fn report(mut self, path: impl Into<PathBuf>) -> Self {
        self.reports.push(path.into());
        self
    }

    pub(crate) async fn perform(
        &self,
        request: &Request,
        adapters: &AdapterChoice,
        observer: &dyn Observer,
    ) -> Result<Comparison> {
        parse::within(self.every, &(1..=u64::MAX)).map_err(|cause| cause.at("every"))?;
        let picture = self.picture.as_deref().map(picture_destination).transpose()?;
        let reports = ReportFile::all(&self.reports)?;
        let choose = async |kind: EngineKind| -> Result<(Backend, Duration)> {
            let began = Instant::now();
            let backend = match kind {
                EngineKind::Auto => Backend::tiles(adapters).await,
                named => Backend::choose(named, adapters).await,
            }?;
            Ok((backend, began.elapsed()))
        };
        let [first, second] = [choose(self.engines[0]).await?, choose(self.engines[1]).await?];
        let (backends, opening) = ([first.0, second.0], [first.1, second.1]);
        let opened = open(request, &backends, observer).await?;
        let outputs =
            self.picture.iter().chain(&self.reports).map(|path| (Role::Output, path.clone()));
        check_claims(request.claims(opened.layer_files()).chain(outputs))?;
        let (mut comparison, title, world, panel) = match opened {
            Opened::Flat(setup) => {
                let (title, white) = (setup.title.clone(), setup.notes.white());
                let (found, mut second) =
                    self.compare(*setup, &backends, request, observer).await?;
                let panel = match found.mismatch {
                    Some(study::Mismatch { cell, .. })
                        if picture.is_some() || !reports.is_empty() =>
                    {
                        let drawn = mismatch_picture(&mut second, &found.differences, cell).await?;
                        if let Some(file) = picture {
                            file.stage(|out| write_png(&drawn, out))?.commit()?;
                        }
                        Some(Panel::Picture(drawn))
                    }
                    None if !reports.is_empty() => Some(Panel::of_board(&mut second, white).await?),
                    _ => None,
                };
                (Comparison::new(&found, second.world(), &backends), title, second.world(), panel)
            }
            Opened::Volume(_) if picture.is_some() => {
                return Err(Fault::input("a picture of a mismatch cannot be drawn for a volume"));
            }
            Opened::Volume(setup) => {
                let title = setup.title.clone();
                let (found, second) = self.compare(*setup, &backends, request, observer).await?;
                (Comparison::new(&found, second.world(), &backends), title, World::default(), None)
            }
        };
        for (seconds, opening) in comparison.setup_seconds.iter_mut().zip(opening) {
            *seconds += opening.as_secs_f64();
        }
        if !reports.is_empty() {
            let panel = panel.unwrap_or_else(|| comparison.table());
            let finding = comparison.finding();
            let sweep =
                save_report(&title, world, panel, finding, &backends, &reports, observer).await?;
            comparison.equal &= sweep.differs_at.is_none();
            comparison.sweep = Some(sweep);
        }
        Ok(comparison)
    }

    /// To save memory, `setup` is dropped once both engines have the board, if the source can be read again.
    async fn compare<L: Openable>(
        &self,
        setup: Setup<L>,
        backends: &[Backend; 2],
        request: &Request,
        observer: &dyn Observer,
    ) -> Result<(study::Comparison<L>, Run<L>)> {
        if self.generations.is_none() && setup.run_length == 0 {
            observer.notice(Message::about(
                "with no [generations], only the starting board is compared",
            ));
        }
        let generations = self.generations.unwrap_or(setup.run_length);
        observer.notices(setup.late_moves(generations));
        let first = setup.board.generation();
        let mut kept = Some(setup);
        let mut start = async |side: usize| -> Result<Run<L>> {
            let setup = kept.take().map_or_else(|| L::of(request.load(&[])?), Ok)?;
            let run = setup.start(&backends[side]).await?;
            kept = (side == 0 || !request.can_be_reopened()).then_some(setup);
            Ok(run)
        };
        observer
            .track(generations, async |done| {
                let (mut found, second) =
                    compare(&mut start, generations, self.every, watch(first, generations, done))
                        .await?;
                // An engine that stopped every few milliseconds to be compared has not shown its speed, least of
                // all a GPU. Such an engine is timed on a second, uninterrupted run.
                let stretches = generations.div_ceil(self.every);
                for (side, backend) in backends.iter().enumerate() {
                    let stretch = found.times[side].stepping.div_f64(stretches.max(1) as f64);
                    let steps_tiles = matches!(backend.kind(), EngineKind::Gpu | EngineKind::Cpu);
                    if found.is_equal() && steps_tiles && stretches > 1 && stretch < STEADY {
                        let progress = |reached: u64| {
                            done.set(reached - first);
                            Ok(true)
                        };
                        let alone =
                            timed(&mut start(side).await?, found.generation, progress).await?;
                        found.times[side].stepping = alone.stepping;
                        found.times[side].setup += alone.setup;
                    }
                }
                Ok((found, second))
            })
            .await
    }
}

/// The progress callback of a comparison from generation `first`, which fails if the work would take too long.
/// The pace is measured from the first call, after any kernel has been compiled.
fn watch(first: u64, generations: u64, done: &Cell<u64>) -> impl FnMut(u64) -> Result<()> {
    let mut began = None;
    move |reached| {
        done.set(reached - first);
        let spent = began.get_or_insert_with(Instant::now).elapsed();
        let Some(Forecast { time, affordable }) =
            Forecast::if_endless(reached - first, generations, spent)
        else {
            return Ok(());
        };
        let generations = words::counted(generations, "generation");
        Err(Fault::limit(format!("comparing {generations} would take about {time} at this pace"))
            .advise(format!("; try [generations={affordable}]"))
            .advise(". [!run] can jump further, since it needs only one engine"))
    }
}

fn picture_destination(path: &Path) -> Result<Destination> {
    if !has_extension(path, "png") {
        let path = path.display();
        return Err(Fault::input(format!(
            "the picture of a mismatch is a PNG; end {path} with .png"
        )));
    }
    Destination::new(path)
}
