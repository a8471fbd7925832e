//! Runs one part of a board, a plane or under majority all three, until it can be said what it leaves.
//!
//! Naming objects is much slower than stepping. So now and then the population is *recorded* for some
//! generations, and the objects are identified only if it repeats. The part has settled if every cell is in
//! an object, and no ship will hit anything. The part grows steadily if two records show the same rising
//! trend, and `steadiness` finds nothing that will interrupt it.

use std::collections::BTreeMap;

use super::approach::Approach;
use super::bystanders::add_bystanders;
use super::growth::{Counts, Growth, Trend};
use super::in_reading_order;
use super::namer::{Identified, Namer};
use super::object::{Form, Object};
use super::steadiness::{MULTIPLES, Steady, leads_to_wall, steadiness};
use crate::engine::{Backend, Run};
use crate::fault::Result;
use crate::model::{Board, HULL_REACH, Pattern, Point, Rect, Space, Twist};
use crate::study::bisection::first_when;
use crate::study::periods::{lcm, speed};

/// The longest periods that are looked for, in turn. A long span merges ships that fly in a line into one group.
const SPANS: [u64; 4] = [4, 32, 256, 2048];

/// A record lasts a quarter of the part's age, within these limits on its generations and on the cells counted.
const SHORTEST_RECORD: u64 = 96;
const LONGEST_RECORD: u64 = 8192;
const MOST_COUNTED_CELLS: u128 = 1 << 24;

/// This many short spans in a row cover about the time between two gliders of a close stream.
const SHORT_SCANS: u32 = 4;

/// To find where a trend began, the population is sampled this often, or more seldom in a long history.
const SAMPLE_STRIDE: u64 = 16;
const MOST_SAMPLES: u64 = 4096;

#[derive(Clone, Copy)]
pub struct Limits {
    /// The generation to stop at.
    pub last: u64,
    /// A part with more live cells than this has exploded.
    pub cells: u128,
}

#[derive(Clone, Debug, Default)]
pub enum Ending {
    #[default]
    Settled,
    Growing(Growth),
    Unsettled {
        /// The cells that are part of no object.
        unnamed: u128,
        /// The exponent n for which the population has lately grown as tⁿ.
        order: Option<f64>,
        has_exploded: bool,
        /// Whether the population was rising steadily, but could not be shown to go on for ever.
        may_be_interrupted: bool,
    },
}

#[derive(Clone, Default)]
pub struct Outcome {
    pub objects: Vec<Object>,
    pub ending: Ending,
    /// A generation at which all of the objects are there.
    pub generation: u64,
}

pub struct Settling<'a> {
    /// Under superposition, all of its cells are white.
    pub board: &'a Board,
    pub backend: &'a Backend,
    pub namer: &'a mut Namer,
    pub limits: Limits,
}

impl Settling<'_> {
    pub async fn run(
        mut self,
        mut progress: impl AsyncFnMut(u64) -> Result<()>,
    ) -> Result<Outcome> {
        let mut run = Run::start(self.backend, self.board, &[]).await?;
        let Limits { last, cells: most_cells } = self.limits;
        let mut rising: Option<Trend> = None;
        let mut may_be_interrupted = false;
        // The age and the mean population of each record.
        let mut history: Vec<(f64, f64)> = Vec::new();
        loop {
            let population = run.census().await?.population.any;
            let age = run.generation() - self.board.generation;
            let unsettled = |unnamed: u128, has_exploded: bool| {
                let order = order(&history);
                Ending::Unsettled { unnamed, order, has_exploded, may_be_interrupted }
            };
            if population > most_cells {
                let ending = unsettled(population, true);
                return Ok(Outcome { objects: Vec::new(), ending, generation: run.generation() });
            }
            let affordable = (MOST_COUNTED_CELLS / population.max(1)) as u64;
            let length = (age / 4).min(affordable).clamp(SHORTEST_RECORD, LONGEST_RECORD);
            if last - run.generation() < length {
                run.run_to(last).await?;
                let board = run.board().await?;
                let found = self.name_all(&board, affordable.min(SPANS[2])).await?;
                let ending = match self.is_final(&found, &board).await? {
                    true => Ending::Settled,
                    false => unsettled(found.rest.len() as u128, false),
                };
                return Ok(Outcome { objects: found.objects, ending, generation: last });
            }

            let counts = record_populations(&mut run, length).await?;
            history.push(((age + length / 2) as f64, counts.mean()));
            let generation = run.generation();
            let confirmed = rising.take().filter(|trend| trend.explains(&counts));
            may_be_interrupted = confirmed.is_some();
            if let Some(trend) = confirmed {
                let board = run.board().await?;
                if let Some(steady) = steadiness(&board, trend.period, self.backend).await? {
                    return self.growth(&board, &trend, &steady).await;
                }
            }
            match counts.trend() {
                Some(trend) if trend.is_level() => {
                    let board = run.board().await?;
                    let found = self.name_all(&board, length).await?;
                    if self.is_final(&found, &board).await? {
                        let objects = found.objects;
                        return Ok(Outcome { objects, ending: Ending::Settled, generation });
                    }
                }
                // Nothing grows for ever on a closed board.
                Some(trend) if trend.is_rising() && self.space().closed().is_none() => {
                    rising = Some(trend)
                }
                _ => {}
            }
            let next = generation.saturating_add(length.max(age / 4)).min(last);
            while run.generation() < next {
                run.advance(next).await?;
                progress(run.generation()).await?;
            }
        }
    }

    fn space(&self) -> Space {
        self.board.world.space
    }

    /// Identifies the objects of up to the `longest` period that nothing comes near for `span` generations.
    async fn identify(&mut self, board: &Board, span: u64, longest: u64) -> Result<Identified> {
        let mut run = Run::start(self.backend, board, &[]).await?;
        let mut trail = board.pattern.clone();
        for _ in 0..span {
            run.step(1).await?;
            trail.superpose(&run.all_cells().await?);
        }
        let trail =
            in_reading_order(trail.cells().map(|(cell, _)| (cell, board.pattern.get(cell))));
        Ok(self.namer.identify(&trail, board.generation, longest).await)
    }

    /// Identifies objects over each span up to `longest_span`, and keeps the result that names the most cells.
    async fn name_all(&mut self, board: &Board, longest_span: u64) -> Result<Identified> {
        let mut best = self.identify(board, SPANS[0], SPANS[0]).await?;
        for span in SPANS.into_iter().skip(1).filter(|&span| span <= longest_span) {
            if best.rest.is_empty() {
                break;
            }
            let found = self.identify(board, span, span).await?;
            if found.rest.len() < best.rest.len() {
                best = found;
            }
        }
        Ok(best)
    }

    /// Whether the objects on `board` are all of it, and will never meet.
    async fn is_final(
        &self,
        Identified { objects, rest }: &Identified,
        board: &Board,
    ) -> Result<bool> {
        if !rest.is_empty() || will_meet(self.space(), objects, board.generation).await {
            return Ok(false);
        }
        // Ships that go round the board are followed until all is as it was.
        let Some(lap) = lap(self.space(), objects) else { return Ok(true) };
        if lap > (self.limits.last - self.board.generation).max(LONGEST_RECORD) {
            return Ok(false);
        }
        let mut run = Run::start(self.backend, board, &[]).await?;
        run.step(lap).await?;
        is_exactly(&mut run, objects).await
    }

    /// The outcome for a steady growth. Its objects are those that were there when it became steady, and still are.
    async fn growth(&mut self, board: &Board, trend: &Trend, steady: &Steady) -> Result<Outcome> {
        let start = self.start_of(trend, board.generation).await?;
        let span = (2 * trend.period).clamp(SPANS[1], SPANS[3]);
        let mut objects = self.identify(&start, span, SPANS[1]).await?.objects;
        let (space, generation) = (self.space(), board.generation);
        let is_there = |(cell, colour)| board.pattern.get(cell) == colour;
        objects.retain(|object| object.cells_on(space, generation).all(is_there));
        // A long span hides whatever a stream or a ship comes near. Short spans find it between ships.
        let mut candidates = Vec::new();
        let mut run = Run::start(self.backend, board, &[]).await?;
        for _ in 0..SHORT_SCANS {
            candidates
                .extend(self.identify(&run.board().await?, SPANS[0], SPANS[0]).await?.objects);
            run.step(2 * SPANS[0]).await?;
        }
        add_bystanders(&mut objects, candidates, board, steady, self.backend).await?;

        let changing: Vec<&Object> =
            objects.iter().filter(|object| object.form.period > 1).collect();
        let own = trend.without(|time| {
            changing.iter().map(|object| object.cells_at(time).count() as i64).sum()
        });
        let trend = own.as_ref().filter(|own| own.period <= trend.period).unwrap_or(trend);
        let mut growth = Growth {
            code: trend.code(),
            since: start.generation,
            period: trend.period,
            shift: None,
            speed: None,
            emits: BTreeMap::new(),
        };
        self.find_emitter(board, &mut growth).await?;
        Ok(Outcome { objects, ending: Ending::Growing(growth), generation })
    }

    /// The board at the generation from which the population follows a trend, as it does at the `last`.
    ///
    /// Between two collisions the population may be on the trend by chance, which would mislead a bisection.
    /// So the history is first sampled, and the bisection starts from the last sample that is off the trend.
    async fn start_of(&self, trend: &Trend, last: u64) -> Result<Board> {
        let first = self.board.generation;
        let stride = ((last - first) / MOST_SAMPLES).max(SAMPLE_STRIDE);
        let mut run = Run::start(self.backend, self.board, &[]).await?;
        let mut last_off = first;
        for generation in (first..last).step_by(stride as usize) {
            run.run_to(generation).await?;
            if run.census().await?.population.any as i64 != trend.population_at(generation) {
                last_off = generation;
            }
        }
        run = Run::start(self.backend, self.board, &[]).await?;
        run.run_to(last_off).await?;
        let follows = async |run: &mut Run| {
            Ok(trend.explains(&record_populations(run, SAMPLE_STRIDE).await?))
        };
        first_when(&run.snapshot().await?, last, self.backend, follows).await?.board().await
    }

    /// Adds the gun or puffer to `growth`. It is the cells outside any object, if they recur with more objects around.
    async fn find_emitter(&mut self, board: &Board, growth: &mut Growth) -> Result<()> {
        for span in [SPANS[0], SPANS[1]] {
            let before = self.identify(board, span, span).await?;
            let mut run = Run::start(self.backend, board, &[]).await?;
            for multiple in 1..=MULTIPLES {
                run.step(growth.period).await?;
                let after = self.identify(&run.board().await?, span, span).await?;
                let [old, new] =
                    [&before, &after].map(|found| in_reading_order(found.rest.iter().copied()));
                let (Some(from), Some(to)) = (old.first(), new.first()) else { break };
                let shift = to.0 - from.0;
                if old.iter().map(|&(cell, colour)| (cell + shift, colour)).eq(new) {
                    let had = super::tally(&before.objects);
                    growth.emits = super::tally(&after.objects);
                    growth.emits.retain(|code, count| {
                        *count = count.saturating_sub(had.get(code).copied().unwrap_or(0));
                        *count > 0
                    });
                    growth.period *= multiple;
                    growth.shift = Some([shift.x, shift.y]);
                    let travel = [shift.x, shift.y].map(i128::from);
                    growth.speed = (travel != [0, 0]).then(|| speed(travel, growth.period.into()));
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

/// The first generation at which a board is exactly the objects that it has settled into by the `last`.
pub async fn lifespan(
    board: &Board,
    objects: &[Object],
    last: u64,
    backend: &Backend,
) -> Result<u64> {
    let is_settled = async |run: &mut Run| is_exactly(run, objects).await;
    Ok(first_when(board, last, backend, is_settled).await?.generation())
}

async fn is_exactly(run: &mut Run, objects: &[Object]) -> Result<bool> {
    let (space, generation) = (run.world().space, run.generation());
    let population: usize = objects.iter().map(|object| object.cells_at(generation).count()).sum();
    if run.census().await?.population.any != population as u128 {
        return Ok(false);
    }
    let expected: Pattern =
        objects.iter().flat_map(|object| object.cells_on(space, generation)).collect();
    Ok(run.all_cells().await? == expected)
}

async fn record_populations(run: &mut Run, length: u64) -> Result<Counts> {
    let mut counts = Counts { first: run.generation(), populations: Vec::new() };
    for _ in 0..length {
        counts.populations.push(run.census().await?.population.any as i64);
        run.step(1).await?;
    }
    Ok(counts)
}

/// The exponent of the population's growth, from the last record and one at a quarter of its age.
fn order(history: &[(f64, f64)]) -> Option<f64> {
    let &(age, population) = history.last()?;
    let &(early_age, early) = history.iter().rfind(|(early_age, _)| 4.0 * early_age <= age)?;
    let order = (population / early).ln() / (age / early_age).ln();
    order.is_finite().then(|| (10.0 * order).round().max(0.0) / 10.0)
}

/// Whether any ship may come to a wall or another object, other than by going round the board.
async fn will_meet(space: Space, objects: &[Object], generation: u64) -> bool {
    let unwrapped = space.axes().map(|axis| !axis.wraps());
    // The hulls of all the objects that have one velocity, and the form of one of them.
    let mut by_velocity: BTreeMap<[i64; 3], (&Form, Vec<Rect>)> = BTreeMap::new();
    for object in objects {
        let group = by_velocity.entry(object.form.velocity()).or_insert((&object.form, Vec::new()));
        group.1.push(object.hull_at(generation));
    }
    for (nth, (form, ours)) in by_velocity.values().enumerate() {
        if leads_to_wall(space, form.shift) {
            return true;
        }
        for (other, theirs) in by_velocity.values().take(nth) {
            let velocity = form.velocity_past(other);
            if ((unwrapped[0] && velocity.x != 0) || (unwrapped[1] && velocity.y != 0))
                && Approach::new(&[velocity], unwrapped).any_meets(ours, theirs, HULL_REACH).await
            {
                return true;
            }
        }
    }
    false
}

/// If any ship goes round the board, a time in which all of them do, and every object repeats.
fn lap(space: Space, objects: &[Object]) -> Option<u64> {
    let [width, height] = space.axes().map(|axis| if axis.wraps() { axis.size() } else { 1 });
    let way_round = match space.twist {
        None => lcm(width, height),
        Some(Twist::Shifted { .. }) => width.saturating_mul(height),
        Some(_) => lcm(width, height).saturating_mul(4),
    };
    let goes_round = |object: &&Object| {
        let Point { x, y } = object.form.shift;
        (x != 0 && space.x.wraps()) || (y != 0 && space.y.wraps())
    };
    let laps =
        objects.iter().filter(goes_round).map(|ship| ship.form.period.saturating_mul(way_round));
    let ships = laps.reduce(lcm)?;
    Some(objects.iter().map(|object| object.form.period).fold(ships, lcm))
}
