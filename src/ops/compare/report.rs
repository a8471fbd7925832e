//! The page that a comparison saves, from the command line or the window.

use std::cell::Cell;

use crate::engine::{Backend, EngineKind};
use crate::export::report::{Panel, Report, ReportFile};
use crate::fault::Result;
use crate::model::World;
use crate::ops::Observer;
use crate::study::sweep::{Plan, Sweep};
use crate::words;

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

pub fn differ_on_soup([one, other]: [EngineKind; 2], side: u64) -> String {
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
