//! The summary of a flat board or a volume at the end of a run.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::engine::{Run, Runnable};
use crate::fault::Result;
use crate::model::{
    Board, Census, ColourLaw, Cuboid, Layout, Population, Rect, StateCounts, Volume, VolumeCensus,
};
use crate::words;

pub trait Summarise: Runnable {
    /// The part of the summary that needs no look at the cells.
    fn setting(run: &Run<Self>) -> Setting;

    async fn summary(run: &mut Run<Self>, census: Self::Census) -> Result<Summary>;
}

impl Summarise for Board {
    fn setting(run: &Run) -> Setting {
        Setting::new(run, Some(run.world().rule.to_string()))
    }

    async fn summary(run: &mut Run, Census { population, bounds }: Census) -> Result<Summary> {
        let states = match run.world().layout() {
            Layout::Planes(_) => None,
            Layout::States(_) => Some(run.states().await?),
        };
        let population = Counts { planes: population, states };
        Ok(Summary { setting: Self::setting(run), population, bounds: bounds.map(Bounds::Flat) })
    }
}

impl Summarise for Volume {
    fn setting(run: &Run<Self>) -> Setting {
        Setting::new(run, run.world().world.map(|world| world.rule.to_string()))
    }

    async fn summary(run: &mut Run<Self>, census: VolumeCensus) -> Result<Summary> {
        let population = Counts { planes: census.flat.population, states: None };
        let bounds = census.bounds(run.world().size).map(Bounds::Solid);
        Ok(Summary { setting: Self::setting(run), population, bounds })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub setting: Setting,
    population: Counts,
    bounds: Option<Bounds>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Setting {
    pub generation: u64,
    engine: &'static str,
    adapter: Option<String>,
    /// `rule` and `colours` are `None` for a history. A rule of several states has no `colours`.
    rule: Option<String>,
    colours: Option<&'static str>,
    #[serde(skip)]
    world: String,
    #[serde(skip)]
    backend: String,
}

impl Setting {
    fn new<L: Runnable>(run: &Run<L>, rule: Option<String>) -> Self {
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

#[derive(Clone, Debug, Serialize)]
struct Counts {
    #[serde(flatten)]
    planes: Population,
    /// Only under a rule of several states.
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<StateCounts>,
}

impl Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.states {
            None => self.planes.fmt(out),
            Some(states) => states.fmt(out),
        }
    }
}
