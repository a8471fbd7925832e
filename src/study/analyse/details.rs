//! The details of a pattern beyond its cycle: its speed and its heat, and how it settles or grows.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Analysis, Fate, Kind};
use crate::engine::{Backend, Runnable};
use crate::fault::Result;
use crate::model::{Colour, Plane};
use crate::source::Setup;
use crate::study::census::{Ending, Growth, Inventory, Part};
use crate::study::periods::speed;

/// Details of one plane, or of the whole picture. A field is `None` if it is unknown or does not apply.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Details {
    /// The speed of a spaceship, such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// How many cells change in a generation of its cycle, on average.
    pub heat: Option<f64>,
    /// The first generation at which it is exactly its final objects.
    pub lifespan: Option<u64>,
    /// The exponent n for which its population grows as tⁿ.
    pub order: Option<f64>,
    /// How it grows, if it grows for ever.
    pub growth: Option<Growth>,
    /// Its final objects, by apgcode. The whole picture has them only if its planes agree.
    pub objects: Option<BTreeMap<String, u64>>,
}

impl Details {
    /// The details of the whole picture, and then of each plane if the planes are independent.
    pub(crate) async fn all<L: Runnable, const AXES: usize>(
        setup: &Setup<L>,
        backend: &Backend,
        analysis: &Analysis<AXES>,
        inventory: Option<&Inventory>,
    ) -> Result<Vec<Self>> {
        let planes =
            Plane::ALL.map(Plane::colour).into_iter().zip(analysis.planes.into_iter().flatten());
        let mut all = Vec::new();
        for (planes, fate) in [(Colour::WHITE, analysis.whole)].into_iter().chain(planes) {
            let shift = fate.shift.filter(|_| fate.kind == Kind::Spaceship);
            let travel = shift.and_then(|shift| shift[..].try_into().ok());
            let longest = analysis.generation - setup.board.generation();
            all.push(Self {
                speed: travel.zip(fate.period).map(|(shift, period)| speed(shift, period)),
                heat: heat(setup, backend, planes, fate, longest.max(SHORT_PERIOD)).await?,
                ..inventory.map_or_else(Self::default, |inventory| Self::counted(inventory, planes))
            });
        }
        Ok(all)
    }

    fn counted(inventory: &Inventory, planes: Colour) -> Self {
        let parts = inventory.distinct_parts();
        let parts: Vec<&Part> = match planes {
            Colour::WHITE => parts.into_iter().map(|(_, part)| part).collect(),
            _ => inventory.parts.iter().filter(|part| part.planes == planes).collect(),
        };
        let lifespan =
            |part: &&Part| part.settled.filter(|_| matches!(part.outcome.ending, Ending::Settled));
        let orders: Option<Vec<f64>> = parts.iter().map(|part| part.order()).collect();
        let lifespans: Option<Vec<u64>> = parts.iter().map(lifespan).collect();
        Self {
            lifespan: lifespans.and_then(|lifespans| lifespans.into_iter().max()),
            order: orders.and_then(|orders| orders.into_iter().reduce(f64::max)),
            growth: parts.iter().find_map(|part| part.growth().cloned()),
            objects: (parts.len() == 1).then(|| parts[0].outcome.counts()),
            ..Self::default()
        }
    }
}

/// Heat is measured for any period up to this, even if the analysis itself ran for fewer generations.
const SHORT_PERIOD: u64 = 10_000;

async fn heat<L: Runnable, const AXES: usize>(
    setup: &Setup<L>,
    backend: &Backend,
    planes: Colour,
    fate: Fate<AXES>,
    longest: u64,
) -> Result<Option<f64>> {
    let period = fate.period.filter(|&period| fate.kind != Kind::Still && period <= longest.into());
    let Some((start, period)) = fate.start.zip(period) else { return Ok(None) };
    let mut run = setup.start(backend).await?;
    run.run_to(start).await?;
    let mut before = run.all_cells().await?.only(planes);
    let mut changes = 0;
    for _ in 0..period {
        run.step(1).await?;
        let after = run.all_cells().await?.only(planes);
        changes += after.differences(&before).census().population.any;
        before = after;
    }
    Ok(Some(changes as f64 / period as f64))
}
