//! Runs one board on two engines, and compares the results.

use std::cell::Cell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::{Observer, open};
use crate::device::AdapterChoice;
use crate::engine::{Backend, EngineKind, Run, Runnable};
use crate::export::report::{Panel, Report, ReportFile};
use crate::export::write_png;
use crate::fault::{Fault, Result};
use crate::format::{Destination, Role, check_claims};
use crate::host::Instant;
use crate::message::Message;
use crate::model::{Coordinates, Population, State, World};
use crate::render::mismatch_picture;
use crate::source::{Openable, Opened, Request, Setup};
use crate::study::compare::{self as study, compare};
use crate::study::forecast::Forecast;
use crate::study::sweep::{Plan, Sweep, ratio_in_words};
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

/// What a comparison of one board has shown, in words.
pub struct Finding {
    pub is_equal: bool,
    pub verdict: String,
    pub timing: Option<String>,
}

impl Finding {
    pub fn agreement([one, other]: [EngineKind; 2], generation: u64) -> String {
        let generation = words::grouped(generation);
        format!("equal: {one} and {other} agree on every cell at generation {generation}")
    }
}

fn differ_on_soup([one, other]: [EngineKind; 2], side: u64) -> String {
    format!("different: {one} and {other} differ on a soup of {side}×{side}")
}

/// Times both back ends on soups of many sizes, under the rule and the law of `world`, and saves a
/// page with that sweep and the `finding`.
pub async fn save_report(
    title: &str,
    world: World,
    panel: Panel,
    Finding { is_equal, verdict, timing }: Finding,
    backends: &[Backend; 2],
    files: &[ReportFile],
    observer: &dyn Observer,
) -> Result<Sweep> {
    let plan = Plan::brief(world);
    let time = async |done: &Cell<u64>| {
        let progress = |sizes: u64, _: u64| {
            done.set(sizes);
            Ok(())
        };
        plan.sweep(backends, progress).await
    };
    let sweep = observer.track((plan.powers[1] + 1 - plan.powers[0]).into(), time).await?;
    let verdict = match sweep.differs_at.filter(|_| is_equal) {
        Some(side) => differ_on_soup(backends.each_ref().map(Backend::kind), side),
        None => verdict,
    };
    let is_equal = is_equal && sweep.differs_at.is_none();
    let report =
        Report { title, verdict: &verdict, is_equal, timing, backends, sweep: &sweep, panel };
    report.save(files).await.map(|()| sweep)
}

fn picture_destination(path: &Path) -> Result<Destination> {
    if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("png")) {
        let path = path.display();
        return Err(Fault::input(format!(
            "the picture of a mismatch is a PNG; end {path} with .png"
        )));
    }
    Destination::new(path)
}

/// What a [`Compare`] has found.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    equal: bool,
    generation: u64,
    engines: [EngineKind; 2],
    adapter: Option<String>,
    seconds: [f64; 2],
    setup_seconds: [f64; 2],
    speedup: Option<f64>,
    populations: [Population; 2],
    mismatch: Option<Mismatch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sweep: Option<Sweep>,
    #[serde(skip)]
    backends: [String; 2],
}

/// The first cell on which two engines differ.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The cell's column.
    pub x: i64,
    /// The cell's row.
    pub y: i64,
    /// The cell's layer, in a volume.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z: Option<i64>,
    /// The cell's state on each engine. In JSON, a state under 8 is the name of its colour.
    #[serde(serialize_with = "spelt")]
    pub states: [State; 2],
    /// The last generation at which the engines were seen to agree.
    pub last_equal: Option<u64>,
    /// How many cells differ.
    pub cells: u128,
}

impl Comparison {
    /// Whether the engines agreed throughout.
    pub fn is_equal(&self) -> bool {
        self.equal
    }

    /// The last generation compared. If the engines differ, it is the first at which they do.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// How long each engine spent stepping.
    pub fn seconds(&self) -> [f64; 2] {
        self.seconds
    }

    /// How long each engine spent opening its adapter, loading the board, and compiling and checking kernels.
    pub fn setup_seconds(&self) -> [f64; 2] {
        self.setup_seconds
    }

    /// The two engines, with `auto` replaced by the one that it stood for.
    pub fn engines(&self) -> [EngineKind; 2] {
        self.engines
    }

    /// The adapter's name, if one of the engines was the GPU.
    pub fn adapter(&self) -> Option<&str> {
        self.adapter.as_deref()
    }

    /// How many times as fast as the second engine the first was, if both took long enough to be timed.
    pub fn speedup(&self) -> Option<f64> {
        self.speedup
    }

    /// Each engine's population at the last generation that was compared.
    pub fn populations(&self) -> [Population; 2] {
        self.populations
    }

    /// The first cell that differs, if any does.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.mismatch
    }

    fn new<L: Runnable>(
        comparison: &study::Comparison<L>,
        world: L::World,
        backends: &[Backend; 2],
    ) -> Self {
        let seconds = comparison.times.map(|time| time.stepping.as_secs_f64());
        let is_steady = comparison.times.iter().all(|time| time.stepping >= STEADY);
        let mismatch =
            comparison.mismatch.map(|study::Mismatch { cell, states, last_equal, .. }| {
                let at = L::cell_at(world, cell).coordinates();
                let cells = comparison.differences.census().population.any;
                Mismatch { x: at[0], y: at[1], z: at.get(2).copied(), states, last_equal, cells }
            });
        Self {
            equal: comparison.is_equal(),
            generation: comparison.generation,
            engines: backends.each_ref().map(Backend::kind),
            adapter: backends.iter().find_map(|backend| Some(backend.gpu()?.summary().to_string())),
            seconds,
            setup_seconds: comparison.times.map(|time| time.setup.as_secs_f64()),
            sweep: None,
            speedup: is_steady.then(|| seconds[1] / seconds[0]),
            populations: comparison.censuses.map(|census| L::flattened(census).population),
            mismatch,
            backends: backends.each_ref().map(Backend::to_string),
        }
    }

    fn finding(&self) -> Finding {
        let [one, other] =
            [0, 1].map(|side| format!("{} {:.3} s", self.engines[side], self.seconds[side]));
        Finding {
            is_equal: self.equal,
            verdict: self.verdict().lines().next().unwrap_or_default().into(),
            timing: Some(format!("stepping this board took {one} and {other}: {}", self.ratio())),
        }
    }

    /// The populations, which a report shows instead of a picture of a volume.
    fn table(&self) -> Panel {
        let Population { red, green, blue, any } = self.populations[1];
        let counts = [("red", red), ("green", green), ("blue", blue), ("any colour", any)];
        let rows = counts.map(|(name, count)| [name.into(), words::grouped(count)]);
        let heading = ["the volume's planes".into(), "live cells".into()];
        Panel::Table([heading].into_iter().chain(rows).collect())
    }

    fn ratio(&self) -> String {
        match self.speedup {
            Some(speedup) => ratio_in_words(self.engines.map(EngineKind::name), speedup),
            None => "the run was too short to compare speeds".into(),
        }
    }

    fn verdict(&self) -> String {
        let [one, other] = self.engines;
        let different = format!("different: at generation {}", words::grouped(self.generation));
        if let Some(Mismatch { x, y, z, states: [first, second], last_equal, .. }) = self.mismatch {
            let [first, second] = [first, second].map(State::spelling);
            let z = z.map_or(String::new(), |z| format!(", {z}"));
            let caveat = match last_equal {
                Some(agreed) if agreed + 1 < self.generation => format!(
                    "\nthey agree at generation {agreed}, and do not differ when stepped one generation at a time from there"
                ),
                _ => String::new(),
            };
            return format!(
                "{different}, cell ({x}, {y}{z}) is {first} on {one} but {second} on {other}{caveat}"
            );
        }
        let [ours, theirs] = self.populations;
        match self.sweep.as_ref().and_then(|sweep| sweep.differs_at) {
            Some(side) => differ_on_soup(self.engines, side),
            None if self.equal => {
                format!("{}\npopulation {ours}", Finding::agreement(self.engines, self.generation))
            }
            None => format!(
                "{different} the cells agree, but not the counts or the bounds: {one} counts {ours} and {other} counts {theirs}"
            ),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.verdict())?;
        if self.seconds != [0.0; 2] {
            out.write_str("\n  stepping     set-up")?;
            for (side, backend) in self.backends.iter().enumerate() {
                let (stepping, setup) = (self.seconds[side], self.setup_seconds[side]);
                write!(out, "\n{stepping:8.3} s {setup:8.3} s  {backend}")?;
            }
            write!(out, "\n{}", self.ratio())?;
        }
        match &self.sweep {
            Some(sweep) => write!(out, "\n\n{sweep}"),
            None if self.speedup.is_none() && self.seconds != [0.0; 2] => {
                out.write_str("; try more generations, or a larger board")
            }
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests;

fn spelt<S: serde::Serializer>(states: &[State; 2], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(states.map(State::spelling))
}
