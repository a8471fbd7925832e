//! The object that collisions are to make.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::fault::{Fault, Result};
use crate::model::{Colour, ColourLaw, Pattern, World};
use crate::study::census::{Ending, Namer, Outcome, in_reading_order};

/// The limits on what is taken for an object. Three gliders make nothing near either.
const LONGEST_PERIOD: u64 = 256;
const MOST_CELLS: u128 = 4096;

/// One object, or several that repeat together, or nothing.
#[derive(Clone, Debug)]
pub struct Target {
    pub objects: BTreeMap<String, u64>,
    /// The code of all the objects together, which also says how they lie.
    pub code: Arc<str>,
    period: u64,
    /// Under majority, the colours of the cells.
    pub colours: Vec<Colour>,
}

impl Target {
    /// Under superposition the colours of `cells` make no difference.
    pub async fn of(cells: &Pattern, world: World) -> Result<Self> {
        let cells = match world.law {
            ColourLaw::Majority => cells.clone(),
            ColourLaw::Superposition => cells.painted(Colour::WHITE),
        };
        let refusal = || {
            Fault::input(format!(
                "what is to be made must be a still life, an oscillator or a ship, of up to {MOST_CELLS} cells and period {LONGEST_PERIOD}"
            ))
        };
        if cells.census().population.any > MOST_CELLS {
            return Err(refusal());
        }
        let states = cells.states();
        let colours =
            Colour::LIVE.into_iter().filter(|&colour| states[colour.into()] > 0).collect();
        let cells = in_reading_order(cells.cells());
        let (mut namer, mut outcome) = (Namer::new(world), Outcome::default());
        let period = namer
            .name(&cells, 0, LONGEST_PERIOD, &mut outcome.objects)
            .await
            .ok_or_else(refusal)?;
        let code = namer.code_of_all(&cells, 0, period).await.unwrap_or("xs0_0".into());
        Ok(Self { objects: outcome.counts(), code, period, colours })
    }

    /// Whether an outcome is this and nothing else.
    pub async fn is(&self, outcome: &Outcome, namer: &Namer) -> bool {
        let Outcome { objects, ending: Ending::Settled, generation } = outcome else {
            return false;
        };
        if objects.len() as u64 != self.objects.values().sum::<u64>()
            || outcome.counts() != self.objects
        {
            return false;
        }
        let cells =
            || in_reading_order(objects.iter().flat_map(|object| object.cells_at(*generation)));
        objects.len() < 2
            || namer.code_of_all(&cells(), *generation, self.period).await.as_ref()
                == Some(&self.code)
    }
}
