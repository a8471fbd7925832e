//! The result of a comparison, as figures and in words.

use std::fmt;

use serde::Serialize;

use super::report::{Finding, differ_on_soup};
use crate::engine::{Backend, EngineKind, Runnable};
use crate::export::report::Panel;
use crate::model::{Coordinates, Population, State};
use crate::study::compare as study;
use crate::study::sweep::{Sweep, ratio_in_words};
use crate::study::timing::STEADY;
use crate::words;

/// What a [`Compare`] has found.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub(super) equal: bool,
    generation: u64,
    engines: [EngineKind; 2],
    adapter: Option<String>,
    seconds: [f64; 2],
    pub(super) setup_seconds: [f64; 2],
    speedup: Option<f64>,
    populations: [Population; 2],
    mismatch: Option<Mismatch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sweep: Option<Sweep>,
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

    pub(super) fn new<L: Runnable>(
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

    pub(super) fn finding(&self) -> Finding {
        let [one, other] =
            [0, 1].map(|side| format!("{} {:.3} s", self.engines[side], self.seconds[side]));
        Finding {
            is_equal: self.equal,
            verdict: self.verdict().lines().next().unwrap_or_default().into(),
            timing: Some(format!("stepping this board took {one} and {other}: {}", self.ratio())),
        }
    }

    /// The populations, which a report shows instead of a picture of a volume.
    pub(super) fn table(&self) -> Panel {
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

    pub(super) fn verdict(&self) -> String {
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

fn spelt<S: serde::Serializer>(states: &[State; 2], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(states.map(State::spelling))
}
