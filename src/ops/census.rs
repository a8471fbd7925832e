//! What a board leaves.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::Observer;
use super::columns::write_table;
use crate::engine::Backend;
use crate::fault::Result;
use crate::model::Plane;
use crate::source::Setup;
use crate::study::census::{self as study, Growth, Overlap, Part, Report};
use crate::{parse, words};

/// The most generations that a census or an analysis looks through.
pub const MOST_STUDIED: u64 = 100_000_000;

/// The most kinds of overlap that the text report lists.
const MOST_FIGURES: usize = 12;

pub fn check_limit(limit: u64) -> Result<u64> {
    parse::within(limit, &(0..=MOST_STUDIED)).map_err(|cause| cause.at("the limit"))
}

pub async fn census(
    setup: &Setup,
    limit: u64,
    backend: &Backend,
    observer: &dyn Observer,
) -> Result<Inventory> {
    let take = async |done: &Cell<u64>| {
        let progress = async |generations: u64| {
            done.set(generations);
            Ok(())
        };
        study::Inventory::of(setup, limit, backend, progress).await
    };
    observer.track(limit, take).await.map(Inventory)
}

/// What a [`census`](crate::census) has found.
#[derive(Clone)]
pub struct Inventory(pub(crate) study::Inventory);

impl Inventory {
    /// The first generation at which the board is exactly its final objects, unless the limit came first.
    pub fn settled(&self) -> Option<u64> {
        self.0.settled()
    }

    /// The count of each object in a plane, by apgcode. Under the majority law objects are not split into planes,
    /// so every plane gives the whole board's counts.
    pub fn objects(&self, plane: Plane) -> BTreeMap<String, u64> {
        self.part(plane).map(|part| part.outcome.counts()).unwrap_or_default()
    }

    /// How a plane grows, if it grows for ever.
    pub fn growth(&self, plane: Plane) -> Option<&Growth> {
        self.part(plane)?.growth()
    }

    /// How many of a plane's cells are part of no object, because the limit came first.
    pub fn unsettled(&self, plane: Plane) -> u128 {
        self.part(plane).and_then(Part::unnamed).unwrap_or(0)
    }

    /// The places where objects of several planes overlap.
    pub fn figures(&self) -> Vec<Overlap> {
        Report::of(&self.0).figures
    }

    /// The generation at which the [`Self::figures`] were found.
    pub fn generation(&self) -> u64 {
        self.0.generation()
    }

    fn part(&self, plane: Plane) -> Option<&Part> {
        self.0.parts.iter().find(|part| part.planes.has(plane))
    }
}

impl Serialize for Inventory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Report::of(&self.0).serialize(serializer)
    }
}

impl fmt::Debug for Inventory {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Report::of(&self.0).fmt(out)
    }
}

impl fmt::Display for Inventory {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(fmt::from_fn(|out| in_words(&self.0, out)).to_string().trim_end())
    }
}

fn in_words(inventory: &study::Inventory, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    for (nth, (planes, part)) in inventory.distinct_parts().into_iter().enumerate() {
        let gap = if nth == 0 { "" } else { "\n" };
        writeln!(out, "{gap}{}", inventory.story(planes, part))?;
        let lines = part.rows().into_iter().map(|row| {
            let about = row.objects.first().map(|object| object.describe()).unwrap_or_default();
            [words::grouped(row.count), row.title, about, row.code]
        });
        write_table(lines.collect(), out)?;
    }
    let kinds = inventory.kinds_of_figure();
    if !kinds.is_empty() {
        let count: usize = kinds.iter().map(|(_, figures)| figures.len()).sum();
        writeln!(
            out,
            "\nObjects of different colours overlap in {}.",
            words::counted(count as u64, "place")
        )?;
        let lines = kinds.iter().take(MOST_FIGURES).map(|(members, figures)| {
            let period = format!("period {}", figures[0].period());
            [words::grouped(figures.len() as u64), period, members.clone()]
        });
        write_table(lines.collect(), out)?;
    }
    if kinds.len() > MOST_FIGURES {
        let rest = words::counted((kinds.len() - MOST_FIGURES) as u64, "other kind");
        writeln!(out, "  and {rest}, which the JSON report lists")?;
    }
    Ok(())
}
