//! Runs one board on two engines, and finds where they first disagree.

use std::ops::Range;

use super::timing::{Times, timed};
use crate::engine::{Backend, Run, Runnable, generation_after};
use crate::fault::Result;
use crate::host::Instant;
use crate::model::{Board, Pattern, Point, State};

/// Boards are compared this many tiles at a time, so neither is ever copied whole.
const BATCH: usize = 64;

/// The first cell, in reading order, on which two engines disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub generation: u64,
    /// The cell's position in a [`Pattern`], where a volume's layers lie one below another.
    pub cell: Point,
    pub states: [State; 2],
    /// The latest generation at which the engines were seen to agree. It is the one just before,
    /// unless the fault shows only when many generations are stepped at once.
    pub last_equal: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Comparison<L: Runnable = Board> {
    pub mismatch: Option<Mismatch>,
    /// The planes in which each cell differs.
    pub differences: Pattern,
    /// The generation at which the comparison stopped.
    pub generation: u64,
    /// Each engine's population and bounds at that generation. They must agree, as the cells must.
    pub censuses: [L::Census; 2],
    pub times: [Times; 2],
}

impl<L: Runnable> Comparison<L> {
    pub fn is_equal(&self) -> bool {
        self.mismatch.is_none() && self.censuses[0] == self.censuses[1]
    }
}

/// Steps the runs `start(0)` and `start(1)` by `generations`, and compares all cells at intervals of `every`.
/// After a mismatch both runs are restarted, and compared at each generation after the last that agreed.
/// An error from `progress` cancels the comparison. Also returns the second run, where the comparison stopped.
pub async fn compare<L: Runnable>(
    mut start: impl AsyncFnMut(usize) -> Result<Run<L>>,
    generations: u64,
    every: u64,
    mut progress: impl FnMut(u64) -> Result<()>,
) -> Result<(Comparison<L>, Run<L>)> {
    let mut pair = Pair::start(&mut start).await?;
    let goal = generation_after(pair.generation(), generations)?;
    let mut found = pair.check_until(goal, every, &mut progress).await?;
    if let Some(Mismatch { generation, last_equal: Some(agreed), .. }) = found.mismatch
        && generation > agreed + 1
    {
        drop(pair);
        pair = Pair::start(&mut start).await?;
        while pair.generation() < agreed {
            pair.run_to(agreed.min(pair.generation().saturating_add(every)), &mut progress).await?;
        }
        let stepwise = pair.check_until(generation, 1, &mut progress).await?;
        if !stepwise.is_equal() {
            found = Comparison { times: found.times, ..stepwise };
        }
    }
    let [_, second] = pair.sides;
    Ok((found, second))
}

/// Whether every back end agrees with the last one on every board. `None` if there are fewer than two.
pub async fn agree<'a, L: Runnable>(
    backends: &[Backend],
    boards: impl IntoIterator<Item = &'a L>,
    generations: u64,
) -> Result<Option<bool>> {
    let [others @ .., last] = backends else { return Ok(None) };
    let mut equal = true;
    for board in boards {
        for other in others {
            let start = async |side: usize| Run::start([other, last][side], board, &[]).await;
            equal &= compare(start, generations, generations, |_| Ok(())).await?.0.is_equal();
        }
    }
    Ok((!others.is_empty()).then_some(equal))
}

/// The generation to report as progress when engine `side` has `reached` one. Each engine has half of `stretch`.
fn pair_progress(stretch: Range<u64>, side: u64, reached: u64) -> u64 {
    stretch.start
        + ((reached - stretch.start) / 2 + (stretch.end - stretch.start).div_ceil(2) * side)
}

/// A cell, and its state on each engine.
type Disputed = (Point, [State; 2]);

struct Pair<L: Runnable> {
    sides: [Run<L>; 2],
    times: [Times; 2],
}

impl<L: Runnable> Pair<L> {
    async fn start(start: &mut impl AsyncFnMut(usize) -> Result<Run<L>>) -> Result<Self> {
        let mut times = [Times::default(); 2];
        let mut load = async |side: usize| -> Result<Run<L>> {
            let began = Instant::now();
            let run = start(side).await?;
            run.backend().finish().await?;
            times[side].setup = began.elapsed();
            Ok(run)
        };
        let sides = [load(0).await?, load(1).await?];
        Ok(Self { sides, times })
    }

    fn generation(&self) -> u64 {
        self.sides[0].generation()
    }

    /// Steps one engine after the other, so that each has the machine to itself while it is timed.
    async fn run_to(
        &mut self,
        goal: u64,
        progress: &mut impl FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let from = self.generation();
        for (half, (side, time)) in (0..).zip(self.sides.iter_mut().zip(&mut self.times)) {
            let report =
                |reached: u64| progress(pair_progress(from..goal, half, reached)).map(|()| true);
            *time += timed(side, goal, report).await?;
        }
        Ok(())
    }

    /// Compares now, then at intervals of `every` and at `goal`. Stops at a mismatch.
    async fn check_until(
        &mut self,
        goal: u64,
        every: u64,
        progress: &mut impl FnMut(u64) -> Result<()>,
    ) -> Result<Comparison<L>> {
        let mut last_equal = None;
        loop {
            let generation = self.generation();
            let [one, other] = &mut self.sides;
            let (differences, first) = differences(one, other).await?;
            let mismatch =
                first.map(|(cell, states)| Mismatch { generation, cell, states, last_equal });
            let censuses = [one.census().await?, other.census().await?];
            let comparison =
                Comparison { mismatch, differences, generation, censuses, times: self.times };
            if generation == goal || !comparison.is_equal() {
                return Ok(comparison);
            }
            last_equal = Some(generation);
            self.run_to(goal.min(generation.saturating_add(every)), progress).await?;
        }
    }
}

/// The planes in which each cell differs, and the first such cell with its two states.
pub async fn differences<L: Runnable>(
    first: &mut Run<L>,
    second: &mut Run<L>,
) -> Result<(Pattern, Option<Disputed>)> {
    let mut tiles = [first.live_tiles().await?, second.live_tiles().await?].concat();
    tiles.sort_unstable_by_key(|key| key.reading_order());
    tiles.dedup();
    let mut all = Pattern::default();
    let mut earliest = Vec::new();
    for batch in tiles.chunks(BATCH) {
        let [one, other] = [first.cells(batch).await?, second.cells(batch).await?];
        let differences = one.differences(&other);
        let first_cell = differences.first_cell();
        earliest.extend(first_cell.map(|cell| (cell, [one.state(cell), other.state(cell)])));
        all.absorb(differences);
    }
    Ok((all, earliest.into_iter().min_by_key(|(cell, _)| cell.reading_order())))
}

/// A hash of every cell, by which engines that are never at one generation together can be compared.
/// It is a sum over the cells, so it does not depend on how an engine cuts the board into blocks.
#[cfg(feature = "window")]
pub async fn fingerprint<L: Runnable>(run: &mut Run<L>) -> Result<u128> {
    use crate::model::scrambled;
    let mut sum: u128 = 0;
    for batch in run.live_tiles().await?.chunks(BATCH) {
        for (corner, block) in run.cells(batch).await?.blocks() {
            for (plane, rows) in (0..).zip(block.planes()) {
                for (y, &row) in (corner.y..).zip(rows).filter(|(_, row)| **row != 0) {
                    let line = scrambled(scrambled(y as u64) ^ plane);
                    let cells = u128::from(row) << corner.x.rem_euclid(64);
                    let halves = [cells as u64, (cells >> 64) as u64];
                    for (word, half) in (corner.x.div_euclid(64)..).zip(halves) {
                        let weight = scrambled(line ^ word as u64) | 1;
                        sum = sum.wrapping_add(u128::from(half) * u128::from(weight));
                    }
                }
            }
        }
    }
    Ok(sum)
}
