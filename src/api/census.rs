//! What a board leaves.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::table::write_table;
use super::{Control, Source};
use crate::engine::Backend;
use crate::model::Plane;
use crate::source::Setup;
use crate::study::census::{self as study, Report};
use crate::{Result, fault, words};

/// The most generations that a census or an analysis looks through.
pub const MOST_FOLLOWED: u64 = 100_000_000;

/// The kinds of figure that are listed in words.
const MOST_FIGURES: usize = 12;

/// Runs a flat board until it settles, for at most `limit` generations, and names the objects that it leaves.
///
/// ```
/// use lifeplus::{Control, Plane, Source};
///
/// let r_pentomino = Source::bytes("R", "b2o$2o$bo!");
/// let inventory = lifeplus::census(&r_pentomino, 10_000, &Control::default())?;
/// assert_eq!(inventory.settled(), Some(1103));
/// assert_eq!(inventory.objects(Plane::Red)["xq4_153"], 6); // gliders
/// # Ok::<(), lifeplus::Error>(())
/// ```
pub fn census(source: &Source, limit: u64, control: &Control) -> Result<Inventory> {
    check_limit(limit)?;
    let backend = control.backend()?;
    let setup = source.load(std::slice::from_ref(&backend), control)?.into_flat()?;
    control.notices(setup.late_moves(limit));
    Ok(Inventory(inventory(&setup, limit, &backend, control)?))
}

pub(super) fn check_limit(limit: u64) -> Result<u64> {
    words::within(limit, &(0..=MOST_FOLLOWED)).map_err(|cause| cause.at("the limit"))
}

pub(super) fn inventory(
    setup: &Setup,
    limit: u64,
    backend: &Backend,
    control: &Control,
) -> fault::Result<study::Inventory> {
    control.attend(limit, async |done| {
        let progress = async |generations: u64| {
            done.set(generations);
            Ok(())
        };
        study::Inventory::of(setup, limit, backend, progress).await
    })
}

/// What a [`census`] has found. Its JSON also has the figures that the planes' objects form, and what grows.
#[derive(Clone)]
pub struct Inventory(study::Inventory);

impl Inventory {
    /// The first generation at which the board is exactly its final objects, unless the limit came first.
    pub fn settled(&self) -> Option<u64> {
        self.0.settled()
    }

    /// How many there are of each object in a plane, by apgcode. Under the majority law an object
    /// has colours of its own, and every plane gives those of the whole board.
    pub fn objects(&self, plane: Plane) -> BTreeMap<String, u64> {
        let part = self.0.parts.iter().find(|part| part.planes.has(plane));
        part.map(|part| part.outcome.counts()).unwrap_or_default()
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
        let rows = part.rows();
        let about = rows
            .iter()
            .map(|row| row.objects.first().map(|object| object.describe()).unwrap_or_default());
        let lines = rows.iter().zip(about).map(|(row, about)| {
            [words::grouped(row.count), row.title.clone(), about, row.code.clone()]
        });
        write_table(lines.collect(), out)?;
    }
    let kinds = inventory.kinds_of_figure();
    if !kinds.is_empty() {
        let count: usize = kinds.iter().map(|(_, figures)| figures.len()).sum();
        writeln!(out, "\nThe planes overlap in {}.", words::counted(count as u64, "figure"))?;
        let lines = kinds.iter().take(MOST_FIGURES).map(|(members, figures)| {
            [
                words::grouped(figures.len() as u64),
                format!("period {}", figures[0].period()),
                members.clone(),
            ]
        });
        write_table(lines.collect(), out)?;
    }
    if kinds.len() > MOST_FIGURES {
        writeln!(
            out,
            "  and {} more; --json lists them all",
            words::counted((kinds.len() - MOST_FIGURES) as u64, "kind")
        )?;
    }
    Ok(())
}
