//! One board on two engines.

use std::cell::Cell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Control, Source};
use crate::device::Wait;
use crate::engine::{Backend, EngineKind, Lattice, Run};
use crate::export::write_png;
use crate::fault::{Fault, Result};
use crate::format::{Destination, Role, check_claims};
use crate::model::{Colour, Coordinates, Population};
use crate::render::mismatch_picture;
use crate::source::{Opened, Setup};
use crate::study::compare::{self as study, Mismatch, compare};
use crate::study::forecast::Forecast;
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

    /// The control's own engine plays no part. Work that would take months is refused after some seconds.
    pub fn run(&self, source: &Source, control: &Control) -> crate::Result<Comparison> {
        words::within(self.every, &(1..=u64::MAX)).map_err(|cause| cause.at("--every"))?;
        let picture = self.picture.as_deref().map(picture_destination).transpose()?;
        let open = |kind: EngineKind| match kind {
            EngineKind::Auto => Backend::tiles(&control.adapters()).wait(),
            named => Backend::choose(named, &control.adapters()).wait(),
        };
        let backends = [open(self.engines[0])?, open(self.engines[1])?];
        let opened = source.load(&backends, control)?;
        let output = self.picture.clone().map(|path| (Role::Output, path));
        check_claims(source.request.claims(opened.layer_files()).chain(output))?;
        match opened {
            Opened::Flat(setup) => {
                let (found, mut second) =
                    self.compare(*setup, &backends, source, Opened::into_flat, control)?;
                if let Some((file, Mismatch { cell, .. })) = picture.zip(found.mismatch) {
                    let picture = mismatch_picture(&mut second, &found.differences, cell).wait()?;
                    file.stage(|out| write_png(&picture, out))?.commit()?;
                }
                Ok(Comparison::new(&found, second.world(), &backends))
            }
            Opened::Volume(_) if picture.is_some() => {
                Err(crate::Error::input("a picture of a mismatch is for flat boards"))
            }
            Opened::Volume(setup) => {
                let (found, second) =
                    self.compare(*setup, &backends, source, Opened::into_volume, control)?;
                Ok(Comparison::new(&found, second.world(), &backends))
            }
        }
    }

    /// The source is wanted again only after a mismatch, so it is not kept if it can be reread.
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
        let start = async || {
            let setup = kept.take().map_or_else(|| reread(request.load(&[])?), Ok)?;
            let pair = [setup.start(&backends[0]).await?, setup.start(&backends[1]).await?];
            kept = (!request.can_be_reopened()).then_some(setup);
            Ok(pair)
        };
        control.attend(generations, async |done| {
            compare(start, generations, self.every, watch(first, generations, done)).await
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
    /// How many times as fast as the second engine the first was, if they stepped at all.
    speedup: Option<f64>,
    populations: [Population; 2],
    mismatch: Option<MismatchReport>,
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

    fn new<L: Lattice>(
        comparison: &study::Comparison<L>,
        world: L::World,
        backends: &[Backend; 2],
    ) -> Self {
        let seconds = comparison.times.map(|time| time.as_secs_f64());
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
            speedup: (!comparison.times.contains(&Duration::ZERO)).then(|| seconds[1] / seconds[0]),
            populations: comparison.censuses.map(|census| L::flattened(census).population),
            mismatch,
            backends: backends.each_ref().map(Backend::to_string),
        }
    }

    fn verdict(&self) -> String {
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
        let Some(speedup) = self.speedup else { return Ok(()) };
        for (backend, seconds) in self.backends.iter().zip(self.seconds) {
            write!(out, "\n{seconds:8.3} s  {backend}")?;
        }
        let [first, second] = self.engines;
        let (faster, slower) = if speedup >= 1.0 { (first, second) } else { (second, first) };
        write!(out, "\n{faster} was {:.1} times as fast as {slower}", speedup.max(speedup.recip()))
    }
}

#[cfg(test)]
mod tests;
