//! One board on two engines.

use std::cell::Cell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Control, Source};
use crate::device::Wait;
use crate::engine::{Backend, EngineKind, Lattice, Run};
use crate::export::report::{Panel, Report, ReportFile};
use crate::export::write_png;
use crate::fault::{Fault, Result};
use crate::format::{Destination, Role, check_claims};
use crate::model::{Colour, Coordinates, Population, World};
use crate::render::mismatch_picture;
use crate::source::{Opened, Setup};
use crate::study::compare::{self as study, Mismatch, compare};
use crate::study::forecast::Forecast;
use crate::study::sweep::{Plan, Sweep, ratio_in_words};
use crate::study::timing::{STEADY, timed};
use crate::words;

/// Runs a source on two engines, and checks that every cell agrees.
///
/// ```
/// use lifeplus::{Compare, Control, EngineKind, Source};
///
/// let soup = Source::new("soup").option("size", "100x100")?;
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

    /// Here [`EngineKind::Auto`] is the GPU if there is one, and otherwise the CPU.
    pub fn new(first: EngineKind, second: EngineKind) -> Self {
        Self {
            engines: [first, second],
            generations: None,
            every: Self::USUAL_INTERVAL,
            picture: None,
            reports: Vec::new(),
        }
    }

    /// How many to advance. By default it is the source's run length.
    #[must_use]
    pub fn generations(self, generations: u64) -> Self {
        Self { generations: Some(generations), ..self }
    }

    /// Compares after every so many generations, and at the end. By default that is 64.
    #[must_use]
    pub fn every(self, every: u64) -> Self {
        Self { every, ..self }
    }

    /// On a mismatch, saves a PNG of where the engines differ.
    #[must_use]
    pub fn picture(self, path: impl Into<PathBuf>) -> Self {
        Self { picture: Some(path.into()), ..self }
    }

    /// Also times both engines on soups of many sizes, which takes up to half a minute, and saves
    /// a page with the verdict and a chart. The name ends with `.svg`, `.png` or `.html`. It can be given more than once.
    #[must_use]
    pub fn report(mut self, path: impl Into<PathBuf>) -> Self {
        self.reports.push(path.into());
        self
    }

    /// The control's own engine plays no part. Work that would take months is refused after some seconds.
    pub fn run(&self, source: &Source, control: &Control) -> crate::Result<Comparison> {
        words::within(self.every, &(1..=u64::MAX)).map_err(|cause| cause.at("--every"))?;
        let picture = self.picture.as_deref().map(picture_destination).transpose()?;
        let reports = ReportFile::all(&self.reports)?;
        let open = |kind: EngineKind| -> Result<(Backend, Duration)> {
            let began = Instant::now();
            let backend = match kind {
                EngineKind::Auto => Backend::tiles(&control.adapters()).wait(),
                named => Backend::choose(named, &control.adapters()).wait(),
            }?;
            Ok((backend, began.elapsed()))
        };
        let [first, second] = [open(self.engines[0])?, open(self.engines[1])?];
        let (backends, opening) = ([first.0, second.0], [first.1, second.1]);
        let opened = source.load(&backends, control)?;
        let outputs =
            self.picture.iter().chain(&self.reports).map(|path| (Role::Output, path.clone()));
        check_claims(source.request.claims(opened.layer_files()).chain(outputs))?;
        let (mut comparison, title, world, panel) = match opened {
            Opened::Flat(setup) => {
                let (title, white) = (setup.title.clone(), setup.notes.white());
                let (found, mut second) =
                    self.compare(*setup, &backends, source, Opened::into_flat, control)?;
                let panel = match found.mismatch {
                    Some(Mismatch { cell, .. }) if picture.is_some() || !reports.is_empty() => {
                        let drawn =
                            mismatch_picture(&mut second, &found.differences, cell).wait()?;
                        if let Some(file) = picture {
                            file.stage(|out| write_png(&drawn, out))?.commit()?;
                        }
                        Some(Panel::Picture(drawn))
                    }
                    None if !reports.is_empty() => {
                        Some(Panel::of_board(&mut second, white).wait()?)
                    }
                    _ => None,
                };
                (Comparison::new(&found, second.world(), &backends), title, second.world(), panel)
            }
            Opened::Volume(_) if picture.is_some() => {
                return Err(crate::Error::input("a picture of a mismatch is for flat boards"));
            }
            Opened::Volume(setup) => {
                let title = setup.title.clone();
                let (found, second) =
                    self.compare(*setup, &backends, source, Opened::into_volume, control)?;
                (Comparison::new(&found, second.world(), &backends), title, World::default(), None)
            }
        };
        for (seconds, opening) in comparison.setup_seconds.iter_mut().zip(opening) {
            *seconds += opening.as_secs_f64();
        }
        if !reports.is_empty() {
            let panel = panel.unwrap_or_else(|| comparison.table());
            comparison.report(&title, world, panel, &backends, &reports, control)?;
        }
        Ok(comparison)
    }

    /// The source is seldom wanted again while both engines have the board, so it is not kept if it can be reread.
    fn compare<L: Lattice>(
        &self,
        setup: Setup<L>,
        backends: &[Backend; 2],
        Source { request, .. }: &Source,
        reread: fn(Opened) -> Result<Setup<L>>,
        control: &Control,
    ) -> Result<(study::Comparison<L>, Run<L>)> {
        if self.generations.is_none() && setup.run_length == 0 {
            control.notice("with no -g N, only the starting board is compared");
        }
        let generations = self.generations.unwrap_or(setup.run_length);
        control.notices(setup.late_moves(generations));
        let first = setup.board.generation();
        let mut kept = Some(setup);
        let mut start = async |side: usize| -> Result<Run<L>> {
            let setup = kept.take().map_or_else(|| reread(request.load(&[])?), Ok)?;
            let run = setup.start(&backends[side]).await?;
            kept = (side == 0 || !request.can_be_reopened()).then_some(setup);
            Ok(run)
        };
        control.attend(generations, async |done| {
            let (mut found, second) =
                compare(&mut start, generations, self.every, watch(first, generations, done))
                    .await?;
            // An engine that has had to stop every few milliseconds to be compared has not shown its
            // speed, least of all a GPU. So it makes the whole run again, alone.
            let stretches = generations.div_ceil(self.every);
            for (side, backend) in backends.iter().enumerate() {
                let stretch = found.times[side].stepping.div_f64(stretches.max(1) as f64);
                let steps_tiles = matches!(backend.kind(), EngineKind::Gpu | EngineKind::Cpu);
                if found.is_equal() && steps_tiles && stretches > 1 && stretch < STEADY {
                    let alone =
                        timed(&mut start(side).await?, found.generation, |_| Ok(true)).await?;
                    found.times[side].stepping = alone.stepping;
                    found.times[side].setup += alone.setup;
                }
            }
            Ok((found, second))
        })
    }
}

/// Notes the progress of a comparison from generation `first`, and ends one that cannot finish. The
/// pace is taken from the first progress on, after any kernel has been compiled.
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
        Err(Fault::limit(format!(
            "comparing {} would take about {time} at this pace; try -g {affordable}. \
             `lifeplus run` can jump further, since it needs only one engine",
            words::counted(generations, "generation"),
        )))
    }
}

fn picture_destination(path: &Path) -> Result<Destination> {
    if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(Fault::input(format!(
            "the picture of a mismatch is a PNG; end {} with .png",
            path.display()
        )));
    }
    Ok(Destination::new(path)?)
}

/// What a [`Compare`] has found. Its JSON also has the populations, and the first cell that differs.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    equal: bool,
    generation: u64,
    engines: [&'static str; 2],
    adapter: Option<String>,
    seconds: [f64; 2],
    setup_seconds: [f64; 2],
    /// How many times as fast as the second engine the first was, if both took long enough to be timed.
    speedup: Option<f64>,
    populations: [Population; 2],
    mismatch: Option<MismatchReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sweep: Option<Sweep>,
    #[serde(skip)]
    backends: [String; 2],
}

#[derive(Clone, Copy, Debug, Serialize)]
struct MismatchReport {
    x: i64,
    y: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    z: Option<i64>,
    states: [&'static str; 2],
    last_equal: Option<u64>,
    /// How many differ in that generation.
    cells: u128,
}

impl Comparison {
    /// Whether the engines agreed throughout.
    pub fn is_equal(&self) -> bool {
        self.equal
    }

    /// The last that was compared, which is the first that differs if any does.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// How long each engine spent stepping.
    pub fn seconds(&self) -> [f64; 2] {
        self.seconds
    }

    /// How long each engine spent on opening its adapter, loading the board, and compiling and vetting kernels.
    pub fn setup_seconds(&self) -> [f64; 2] {
        self.setup_seconds
    }

    fn new<L: Lattice>(
        comparison: &study::Comparison<L>,
        world: L::World,
        backends: &[Backend; 2],
    ) -> Self {
        let seconds = comparison.times.map(|time| time.stepping.as_secs_f64());
        let is_steady = comparison.times.iter().all(|time| time.stepping >= STEADY);
        let mismatch = comparison.mismatch.map(|Mismatch { cell, states, last_equal, .. }| {
            let at = L::cell_at(world, cell).coordinates();
            MismatchReport {
                x: at[0],
                y: at[1],
                z: at.get(2).copied(),
                states: states.map(Colour::name),
                last_equal,
                cells: comparison.differences.census().population.any,
            }
        });
        Self {
            equal: comparison.is_equal(),
            generation: comparison.generation,
            engines: backends.each_ref().map(|backend| backend.kind().name()),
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

    /// Adds a sweep under the rule and the law of `world`, and saves the reports.
    fn report(
        &mut self,
        title: &str,
        world: World,
        panel: Panel,
        backends: &[Backend],
        files: &[ReportFile],
        control: &Control,
    ) -> Result<()> {
        let plan = Plan::brief(world);
        let sweep = control.attend((plan.powers[1] + 1 - plan.powers[0]).into(), async |done| {
            let progress = |sizes: u64, _: u64| {
                done.set(sizes);
                Ok(())
            };
            plan.sweep(backends, progress).await
        })?;
        self.equal &= sweep.differs_at.is_none();
        self.sweep = Some(sweep.clone());
        let verdict = self.verdict();
        let [one, other] =
            [0, 1].map(|side| format!("{} {:.3} s", self.engines[side], self.seconds[side]));
        let report = Report {
            title,
            verdict: verdict.lines().next().unwrap_or_default(),
            is_equal: self.equal,
            timing: Some(format!("stepping this board took {one} and {other}: {}", self.ratio())),
            backends,
            sweep: &sweep,
            panel,
        };
        report.save(files).wait()
    }

    /// What stands for the picture of a volume.
    fn table(&self) -> Panel {
        let Population { red, green, blue, any } = self.populations[1];
        let counts = [("red", red), ("green", green), ("blue", blue), ("any colour", any)];
        let rows = counts.map(|(name, count)| [name.into(), words::grouped(count)]);
        Panel::Table(
            [["the volume's planes".into(), "live cells".into()]].into_iter().chain(rows).collect(),
        )
    }

    fn ratio(&self) -> String {
        match self.speedup {
            Some(speedup) => ratio_in_words(self.engines, speedup),
            None => "too short a run to give a steady rate".into(),
        }
    }

    fn verdict(&self) -> String {
        if let (None, Some(side)) =
            (self.mismatch, self.sweep.as_ref().and_then(|sweep| sweep.differs_at))
        {
            return format!(
                "different: {} and {} differ on a soup of {side}×{side}",
                self.engines[0], self.engines[1]
            );
        }
        let (generation, [one, other], [ours, theirs]) =
            (words::grouped(self.generation), self.engines, self.populations);
        let Some(MismatchReport { x, y, z, states: [first, second], last_equal, .. }) =
            self.mismatch
        else {
            return match self.equal {
                true => format!(
                    "equal: {one} and {other} agree on every cell at generation {generation}\npopulation {ours}"
                ),
                false => format!(
                    "different: at generation {generation} the cells agree, but not the counts or the bounds: {one} counts {ours} and {other} counts {theirs}"
                ),
            };
        };
        let caveat = last_equal.filter(|&agreed| agreed + 1 < self.generation).map(|agreed| {
            format!("\nthey agree at generation {agreed}, and do not differ when stepped singly from there")
        });
        let z = z.map_or(String::new(), |z| format!(", {z}"));
        let caveat = caveat.unwrap_or_default();
        format!(
            "different: at generation {generation}, cell ({x}, {y}{z}) is {first} on {one} but {second} on {other}{caveat}"
        )
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.verdict())?;
        if self.seconds != [0.0; 2] {
            out.write_str("\n  stepping     set-up")?;
            for (side, backend) in self.backends.iter().enumerate() {
                write!(
                    out,
                    "\n{:8.3} s {:8.3} s  {backend}",
                    self.seconds[side], self.setup_seconds[side]
                )?;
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
