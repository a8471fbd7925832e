//! The engines for volumes, against a shader with one cell to an invocation.

use super::contest::{Contestant, hold};
use super::{Bench, Outcome};
use crate::Result;
use crate::device::Brick;
use crate::engine::{Engines, VolumeBaseline, VolumeSimulation};
use crate::model::{Extent, Solid, Volume, VolumeWorld};
use crate::source::Soup;

/// Under the usual rule a soup dies down, and empty space is skipped. Under this one it boils for ever.
const RULE: &str = "3D5..7/5";
const CHECKED_GENERATIONS: u64 = 2;
const DENSITY: f64 = 0.25;

impl Bench<'_> {
    pub fn volume(self, extent: Extent) -> Result<Outcome> {
        let mut cells = Solid::empty(extent.checked()?);
        Soup { density: DENSITY, ..Soup::default() }.fill_volume(&mut cells);
        let soup = Volume {
            world: VolumeWorld { rule: RULE.parse()?, wraps: true, ..VolumeWorld::default() },
            cells,
            generation: 0,
        };
        let (count, base) = (extent.0.iter().product::<u64>() as f64, "volume baseline");
        let (mut contestants, mut results) = (Vec::new(), Vec::new());
        let able = || {
            self.engines.iter().filter(|engines| engines.gpu().is_none_or(Brick::is_writable_on))
        };
        if let Some(gpu) = able().find_map(Engines::gpu) {
            let mut baseline = VolumeBaseline::new(gpu, &soup)?;
            baseline.step(CHECKED_GENERATIONS)?;
            results.push(baseline.cells()?);
            contestants
                .push(Contestant::new(base, count, move |generations| baseline.step(generations)));
        }
        for engines in able() {
            let mut simulation = VolumeSimulation::start(engines, &soup, &[])?;
            simulation.run_to(CHECKED_GENERATIONS, |_| ())?;
            results.push(simulation.volume()?.cells);
            let step = move |generations: u64| {
                simulation.run_to(simulation.generation() + generations, |_| ())?;
                engines.gpu().map_or(Ok(()), |gpu| gpu.finish())
            };
            contestants.push(
                Contestant::new(&format!("{}, volume", engines.kind()), count, step)
                    .relative_to(base),
            );
        }
        let equal = (results.len() > 1).then(|| results.iter().all(|cells| *cells == results[0]));
        Ok(Outcome { figures: hold(contestants, self.rounds, self.progress)?, equal })
    }
}
