//! A flat board or a volume, and what is said of one at the end of a run.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use glam::UVec3;
use serde::Serialize;

use super::{Simulation, VolumeSimulation};
use crate::device::Wait;
use crate::engine::{Lattice, Run};
use crate::fault::Result;
use crate::model::{Census, ColourLaw, Cuboid, Population, Rect, VolumeCensus};
use crate::words;

/// Whichever a source turns out to be.
#[derive(Debug)]
pub enum Scene {
    /// A board of two dimensions.
    Flat(Simulation),
    /// One of three.
    Volume(VolumeSimulation),
}

impl Scene {
    /// This needs no look at the cells.
    pub(crate) fn setting(&self) -> Setting {
        match self {
            Self::Flat(Simulation(run, _)) => Setting::new(run, Some(run.world().rule.to_string())),
            Self::Volume(VolumeSimulation(run, _)) => {
                Setting::new(run, run.world().world.map(|world| world.rule.to_string()))
            }
        }
    }

    #[cfg(feature = "python")]
    pub(crate) fn tally(&mut self) -> Result<Tally> {
        Ok(match self {
            Self::Flat(flat) => flat.census()?.into(),
            Self::Volume(VolumeSimulation(run, _)) => {
                Tally::solid(run.census().wait()?, run.world().size)
            }
        })
    }

    pub(crate) fn summary(&mut self, Tally(planes, bounds): Tally) -> Result<Summary> {
        let mut states = BTreeMap::new();
        if let Self::Flat(Simulation(run, _)) = self
            && run.world().rule.has_states()
        {
            states.extend((0..run.world().rule.states()).zip(run.states().wait()?).skip(1));
        }
        Ok(Summary { setting: self.setting(), population: Counts { planes, states }, bounds })
    }
}

/// The census of either kind of board.
#[derive(Clone, Copy, Debug)]
pub struct Tally(Population, Option<Bounds>);

impl Tally {
    pub fn solid(census: VolumeCensus, size: UVec3) -> Self {
        Self(census.flat.population, census.bounds(size).map(Bounds::Solid))
    }
}

impl From<Census> for Tally {
    fn from(census: Census) -> Self {
        Self(census.population, census.bounds.map(Bounds::Flat))
    }
}

#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub setting: Setting,
    population: Counts,
    bounds: Option<Bounds>,
}

#[derive(Serialize)]
pub struct Setting {
    pub generation: u64,
    engine: &'static str,
    adapter: Option<String>,
    /// A history has neither of these, and a rule of several states has no colour law.
    rule: Option<String>,
    colours: Option<&'static str>,
    #[serde(skip)]
    world: String,
    #[serde(skip)]
    backend: String,
}

impl Setting {
    fn new<L: Lattice>(run: &Run<L>, rule: Option<String>) -> Self {
        Self {
            generation: run.generation(),
            engine: run.backend().kind().name(),
            adapter: run.backend().gpu().map(|gpu| gpu.summary().to_string()),
            colours: rule.as_ref().and(L::law(run.world())).map(ColourLaw::name),
            rule,
            world: run.world().to_string(),
            backend: run.backend().to_string(),
        }
    }
}

impl Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.world)
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { setting: Setting { generation, world, backend, .. }, population, .. } = self;
        let bounds = match self.bounds {
            None => "none".into(),
            Some(Bounds::Flat(bounds)) => bounds.to_string(),
            Some(Bounds::Solid(bounds)) => bounds.to_string(),
        };
        write!(
            out,
            "generation  {}\npopulation  {population}\nbounds      {bounds}\nworld       {world}\nengine      {backend}",
            words::grouped(*generation)
        )
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
enum Bounds {
    Flat(Rect),
    Solid(Cuboid),
}

#[derive(Serialize)]
struct Counts {
    #[serde(flatten)]
    planes: Population,
    /// Under a rule of several states, the cells in each but 0.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    states: BTreeMap<u8, u128>,
}

impl Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self
            .states
            .iter()
            .map(|(state, &cells)| format!("state {state}: {}", words::grouped(cells)));
        match self.states.is_empty() {
            true => self.planes.fmt(out),
            false => write!(
                out,
                "{} ({})",
                words::grouped(self.planes.any),
                each.collect::<Vec<String>>().join(", ")
            ),
        }
    }
}
