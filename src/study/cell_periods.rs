//! The period of each cell of an oscillator.

use rustc_hash::FxHashMap;

use crate::engine::{Backend, Run};
use crate::fault::{Fault, Result};
use crate::host::yield_now;
use crate::model::{Board, Point, State};
use crate::words;

const LONGEST_PERIOD: u32 = 4096;
const MOST_CELLS: u128 = 1 << 16;
const MOST_CHANGES: usize = 1 << 23;

#[derive(Clone, Debug)]
pub struct CellPeriods {
    /// The period of the whole, of which each cell's is a divisor.
    pub period: u32,
    /// Every cell that is ever alive, with its least period.
    pub cells: Vec<(Point, u32)>,
}

/// The generations at which a cell changes, each with the cell's new state.
type Changes = Vec<(u32, State)>;

impl CellPeriods {
    /// Fails unless the board comes back to just how it is now.
    pub async fn of(board: &Board) -> Result<Self> {
        let mut run = Run::start(&Backend::cpu(), board, &[]).await?;
        if run.census().await?.population.any > MOST_CELLS {
            let most = words::grouped(MOST_CELLS);
            return Err(Fault::limit(format!(
                "periods are found for up to {most} live cells; select a part"
            )));
        }
        let first = run.all_cells().await?;
        let mut changes: FxHashMap<Point, Changes> =
            first.cell_states().map(|(cell, _)| (cell, Vec::new())).collect();
        let (mut before, mut count, mut time) = (first.clone(), 0, 0);
        while time < LONGEST_PERIOD && count <= MOST_CHANGES && !before.is_empty() {
            yield_now().await;
            run.step(1).await?;
            time += 1;
            let now = run.all_cells().await?;
            for (cell, _) in now.differences(&before).cell_states() {
                changes.entry(cell).or_default().push((time, now.state(cell)));
                count += 1;
            }
            if now == first && (time % 2 == 0 || !board.world.rule.alternates()) {
                let cells =
                    changes.iter().map(|(&cell, changes)| (cell, least_period(changes, time)));
                return Ok(Self { period: time, cells: cells.collect() });
            }
            before = now;
        }
        let time = words::counted(time, "generation");
        Err(Fault::input(format!(
            "these cells are not back as they are within {time}; select one oscillator"
        )))
    }
}

/// A cell repeats in a shorter time if each of its changes comes again after that time.
fn least_period(changes: &Changes, whole: u32) -> u32 {
    let repeats = |&period: &u32| {
        let each = changes.len() / (whole / period) as usize;
        let comes_again = |(&(time, state), &later): (&(u32, State), &(u32, State))| {
            later == (time + period, state)
        };
        each * (whole / period) as usize == changes.len()
            && changes.iter().zip(&changes[each..]).all(comes_again)
    };
    (1..whole).filter(|period| whole.is_multiple_of(*period)).find(repeats).unwrap_or(whole)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Space;
    use crate::testing::*;

    #[test]
    fn a_blinker_a_block_and_a_pulsar_have_cells_of_periods_1_2_and_3() {
        let mut all = open("figure:pulsar").unwrap().board.pattern;
        all.superpose(&cells("3o5b2o$8b2o!").shifted(Point::new(30, 0)));
        let found = CellPeriods::of(&board(Space::INFINITE, all)).wait().unwrap();
        let count = |period: u32| found.cells.iter().filter(|cell| cell.1 == period).count();
        // A pulsar has a rotor of 64 cells and a stator of 24.
        assert_eq!((found.period, [1, 2, 3, 6].map(count)), (6, [24 + 4 + 1, 4, 64, 0]));
        assert!(CellPeriods::of(&board(Space::INFINITE, cells("bo$2bo$3o!"))).wait().is_err());
    }
}
