//! The engines for volumes, against a shader with one cell to an invocation.

use super::baseline::Baseline;
use super::timing::{Subject, measure};
use super::{Bench, Outcome};
use crate::device::{Texture3d, Wait};
use crate::engine::{Backend, Run};
use crate::fault::Result;
use crate::model::{Extent, Solid, Volume, VolumeWorld};
use crate::source::Soup;

/// Under the usual rule a soup dies down, and empty space is skipped. Under this rule it stays active.
const RULE: &str = "3D5..7/5";
const BASELINE: &str = "volume baseline";
const CHECKED_GENERATIONS: u64 = 2;
const DENSITY: f64 = 0.25;

impl Bench<'_> {
    pub fn volume(self, extent: Extent) -> Result<Outcome> {
        let mut cells = Solid::empty(extent.checked()?);
        Soup { density: DENSITY, ..Soup::default() }.fill_volume(&mut cells);
        let world = VolumeWorld { rule: RULE.parse()?, wraps: true, ..VolumeWorld::default() };
        let soup = Volume::new(world, cells);
        let count = extent.0.iter().product::<u64>() as f64;
        let mut subjects = Vec::new();
        let mut results = Vec::new();
        let is_able = |backend: &&Backend| backend.gpu().is_none_or(Texture3d::is_writable_on);
        let able = self.backends.iter().filter(is_able);
        let gpu = able.clone().find_map(Backend::gpu);
        if let Some(gpu) = gpu {
            let mut baseline = Baseline::volume(gpu, &soup)?;
            baseline.step(CHECKED_GENERATIONS)?;
            results.push(baseline.cells()?);
            subjects
                .push(Subject::new(BASELINE, count, move |generations| baseline.step(generations)));
        }
        for backend in able {
            let mut run = Run::start(backend, &soup, &[]).wait()?;
            run.step(CHECKED_GENERATIONS).wait()?;
            results.push(run.all_cells().wait()?);
            let step = move |generations: u64| {
                run.step(generations).wait().and_then(|()| backend.finish().wait())
            };
            let name = format!("{}, volume", backend.kind());
            let reference = if gpu.is_some() { BASELINE } else { &name };
            subjects.push(Subject::new(&name, count, step).relative_to(reference));
        }
        let equal = (results.len() > 1).then(|| results.iter().all(|cells| *cells == results[0]));
        Ok(Outcome { figures: measure(subjects, self.rounds, self.progress)?, equal })
    }
}
