//! The census: names each object that a board leaves by its apgcode, and finds where planes' objects overlap.

mod account;
mod approach;
mod bystanders;
mod figures;
mod groups;
mod growth;
#[cfg(test)]
mod growth_tests;
mod local_rule;
mod motion;
mod namer;
mod names;
mod object;
mod report;
mod separation;
mod settling;
mod steadiness;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use self::figures::{Figure, figures};
pub use self::growth::Growth;
pub use self::local_rule::LocalRule;
pub use self::namer::Namer;
pub use self::names::{colours, common_name, sum_of, summary, title};
pub use self::object::Object;
pub use self::report::{Member, Overlap, Report};
pub use self::settling::{Ending, Limits, Outcome, Settling, lifespan};
use crate::engine::{Backend, Run};
use crate::fault::{Fault, Result};
use crate::model::{Board, Colour, Pattern, Point, World};
use crate::source::Setup;
use crate::study::periods::lcm;
use crate::words;

/// The generations that a board is given to settle in, unless the user says otherwise.
pub const USUAL_LIMIT: u64 = 100_000;

/// Each cell of a census takes about 100 bytes.
const MOST_CELLS: u128 = if crate::host::IS_PAGE { 1 << 21 } else { 1 << 26 };

/// A part has exploded once it has this many cells, and eight times as many as it began with.
const EXPLOSION: u128 = 1 << 20;

pub type Cell = (Point, Colour);

/// The result of a census. The [`Census`](crate::model::Census) type holds only a population and bounds.
#[derive(Clone)]
pub struct Inventory {
    pub world: World,
    /// The generation at which the census began.
    first: u64,
    /// Red, green and blue, or under majority one for all three.
    pub parts: Vec<Part>,
    pub figures: Vec<Figure>,
}

/// Planes that evolve independently of the rest: one plane, or under majority all three.
#[derive(Clone)]
pub struct Part {
    pub planes: Colour,
    pub outcome: Outcome,
    /// The first generation at which the part is exactly its objects, or from which it grows steadily.
    pub settled: Option<u64>,
}

impl Outcome {
    /// How many there are of each object, by code. Steady growth counts as one object.
    pub fn counts(&self) -> BTreeMap<String, u64> {
        let mut counts = tally(&self.objects);
        if let Ending::Growing(growth) = &self.ending {
            counts.insert(growth.code.clone(), 1);
        }
        counts
    }
}

impl Inventory {
    /// [`Self::take`] for a set-up that has not been started.
    pub async fn of(
        setup: &Setup,
        limit: u64,
        backend: &Backend,
        progress: impl AsyncFnMut(u64) -> Result<()>,
    ) -> Result<Self> {
        let live = setup.unannotated()?;
        let setup = live.as_ref().unwrap_or(setup);
        let moves = setup.moves.iter().map(|planned| planned.generation);
        Self::take(setup.start(backend).await?, moves, limit, backend, progress).await
    }

    /// Follows a run for at most `limit` generations, after making the `moves` that are due by then.
    /// `progress` is called with the generations done, and can cancel the census by returning an error.
    pub async fn take(
        mut run: Run,
        moves: impl IntoIterator<Item = u64>,
        limit: u64,
        backend: &Backend,
        mut progress: impl AsyncFnMut(u64) -> Result<()>,
    ) -> Result<Self> {
        let world = run.world();
        world.rule.check_plain("a census")?;
        let first = run.generation();
        // Identifying objects steps a little beyond `last`, which must not overflow.
        let last = first.saturating_add(limit).min(u64::MAX - (1 << 20)).max(first);
        run.run_to(moves.into_iter().filter(|&due| due <= last).fold(first, u64::max)).await?;
        let population = run.census().await?.population.any;
        if population > MOST_CELLS {
            let [population, most] = [population, MOST_CELLS].map(words::grouped);
            return Err(Fault::limit(format!(
                "the board has {population} live cells, but the limit for a census is {most}"
            )));
        }
        let whole = run.board().await?;
        drop(run);

        let limits = Limits { last, cells: EXPLOSION.max(8 * population).min(MOST_CELLS) };
        let mut namer = Namer::new(world);
        let mut parts: Vec<Part> = Vec::new();
        let mut seen: Vec<Pattern> = Vec::new();
        for planes in world.law.parts() {
            let cells = match planes {
                Colour::WHITE => whole.pattern.clone(),
                plane => whole.pattern.recoloured(plane, Colour::WHITE),
            };
            let board = Board { generation: whole.generation, ..Board::of(world, cells)? };
            let part = match seen.iter().position(|earlier| *earlier == board.pattern) {
                Some(earlier) => Part { planes, ..parts[earlier].clone() },
                None => {
                    let settling = Settling { board: &board, backend, namer: &mut namer, limits };
                    let outcome =
                        settling.run(async |generation| progress(generation - first).await).await?;
                    let Outcome { objects, ending, generation } = &outcome;
                    let settled = match ending {
                        Ending::Settled => {
                            Some(lifespan(&board, objects, *generation, backend).await?)
                        }
                        Ending::Growing(growth) => Some(growth.since),
                        Ending::Unsettled { .. } => None,
                    };
                    Part { planes, outcome, settled }
                }
            };
            parts.push(part);
            seen.push(board.pattern);
        }
        let mut inventory = Self { world, first, parts, figures: Vec::new() };
        if let [red, green, blue] = &inventory.parts[..] {
            let planes = [red, green, blue].map(|part| &part.outcome.objects[..]);
            inventory.figures = figures(world.space, planes, inventory.generation());
            inventory.figures.sort_by_key(|figure| std::cmp::Reverse(figure.period()));
        }
        Ok(inventory)
    }

    /// The lifespan of the whole board.
    pub fn settled(&self) -> Option<u64> {
        self.parts.iter().try_fold(0, |latest, part| Some(part.settled?.max(latest)))
    }

    /// The planes that grow steadily, and so never repeat.
    pub fn growing_planes(&self) -> Colour {
        let growing = self.parts.iter().filter(|part| part.growth().is_some());
        growing.fold(Colour::EMPTY, |planes, part| planes | part.planes)
    }

    /// The first generation at which all the objects are known to be there.
    pub fn generation(&self) -> u64 {
        let known = self.parts.iter().map(|part| part.settled.unwrap_or(part.outcome.generation));
        known.fold(0, u64::max)
    }

    /// A generation by which a board that settles or grows steadily has done all that it ever will: its objects have
    /// been in every combination of their phases, and its growth has repeated.
    pub fn end_of_history(&self) -> Option<u64> {
        self.parts.iter().try_fold(0, |latest: u64, part| {
            let periods = part.outcome.objects.iter().map(|object| object.form.period);
            let growth = part.growth().map(|growth| steadiness::MULTIPLES * growth.period);
            let cycle = periods.chain(growth).fold(1, lcm);
            let since = if growth.is_some() { part.outcome.generation } else { part.settled? };
            Some(since.saturating_add(cycle).max(latest))
        })
    }

    /// The parts that ever had live cells. Parts that leave the same objects at the same time are listed as one.
    pub fn distinct_parts(&self) -> Vec<(Colour, &Part)> {
        let mut distinct: Vec<(Colour, &Part)> = Vec::new();
        for part in &self.parts {
            let is_like = |other: &Part| {
                (other.settled, other.outcome.counts()) == (part.settled, part.outcome.counts())
            };
            match distinct.iter_mut().find(|(_, other)| is_like(other)) {
                Some((planes, _)) => *planes = *planes | part.planes,
                None => distinct.push((part.planes, part)),
            }
        }
        if distinct.len() > 1 {
            distinct.retain(|(_, part)| {
                part.settled != Some(self.first) || !part.outcome.counts().is_empty()
            });
        }
        distinct
    }
}

fn tally(objects: &[Object]) -> BTreeMap<String, u64> {
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    objects.iter().for_each(|object| *counts.entry(&object.form.code).or_default() += 1);
    counts.into_iter().map(|(code, count)| (code.into(), count)).collect()
}

/// The codes and their counts, the commonest first.
pub fn by_count(counts: &BTreeMap<String, u64>) -> Vec<(&str, u64)> {
    let mut rows: Vec<(&str, u64)> =
        counts.iter().map(|(code, &count)| (&code[..], count)).collect();
    rows.sort_by_key(|&(code, count)| (std::cmp::Reverse(count), code.len()));
    rows
}

pub fn in_reading_order(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.into_iter().collect();
    cells.sort_unstable_by_key(|(cell, _)| cell.reading_order());
    cells
}
