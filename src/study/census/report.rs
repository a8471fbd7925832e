//! A census as JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Ending, Figure, Growth, Inventory, Part, common_name};
use crate::model::{Colour, Plane};

type Counts = BTreeMap<String, u64>;

/// Values by the name of a plane, or under majority by `whole`.
type ByPart<T> = BTreeMap<&'static str, T>;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    settled: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    planes: Option<ByPart<Counts>>,
    /// Under majority, in place of the planes.
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<Counts>,
    pub figures: Vec<Overlap>,
    names: BTreeMap<String, &'static str>,
    growth: ByPart<Growth>,
    /// The cells that are part of no object.
    unsettled: ByPart<u128>,
    /// The generation at which the figures are at their stated cells.
    generation: u64,
}

/// A coloured figure: objects of several planes that overlap.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Overlap {
    /// The period of the whole.
    pub period: u64,
    /// Its cells, as text that a [`Source`](crate::Source) can be made from.
    pub code: String,
    /// The x and y of the first of its cells in reading order.
    pub cell: [i64; 2],
    /// The objects that it is made of.
    pub members: Vec<Member>,
}

/// One of the objects of an [`Overlap`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// The plane that it is in.
    pub plane: Plane,
    /// Its apgcode.
    pub code: String,
}

impl Part {
    pub fn key(&self) -> &'static str {
        if self.planes == Colour::WHITE { "whole" } else { self.planes.name() }
    }

    /// If the part has not settled, how many of its cells are in no object.
    pub fn unnamed(&self) -> Option<u128> {
        let Ending::Unsettled { unnamed, .. } = self.outcome.ending else { return None };
        Some(unnamed)
    }

    pub fn growth(&self) -> Option<&Growth> {
        if let Ending::Growing(growth) = &self.outcome.ending { Some(growth) } else { None }
    }
}

impl Report {
    pub fn of(inventory: &Inventory) -> Self {
        let parts = inventory.parts.iter();
        let generation = inventory.generation();
        let growth = parts.clone().filter_map(|part| Some((part.key(), part.growth()?.clone())));
        let mut counts: ByPart<Counts> =
            parts.clone().map(|part| (part.key(), part.outcome.counts())).collect();
        let codes = counts.values().flat_map(Counts::keys);
        let names = codes.filter_map(|code| Some((code.clone(), common_name(code)?))).collect();
        let placed = |figure: &Figure| {
            let first =
                figure.cells_on(inventory.world.space, generation).first().map(|cell| cell.0);
            let members = figure.members.iter().map(|(plane, object)| Member {
                plane: *plane,
                code: object.form.code.to_string(),
            });
            Overlap {
                period: figure.period(),
                code: figure.code(),
                cell: first.map_or([0; 2], |cell| [cell.x, cell.y]),
                members: members.collect(),
            }
        };
        Self {
            settled: inventory.settled(),
            objects: counts.remove("whole"),
            planes: Some(counts).filter(|counts| !counts.is_empty()),
            figures: inventory.figures.iter().map(placed).collect(),
            names,
            growth: growth.collect(),
            unsettled: parts.filter_map(|part| Some((part.key(), part.unnamed()?))).collect(),
            generation,
        }
    }
}
