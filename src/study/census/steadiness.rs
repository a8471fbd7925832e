//! Decides whether a board that is growing at a steady rate will go on doing so for ever.
//!
//! The population cannot tell: it is the same whether a glider is flying towards a gun or away from it.
//! So the board is taken apart. [`motion`] gives each live cell its *shifts* in one period: one shift
//! for a gun, an engine, a ship or a still life, and two for the middle of a stream or a trail. After n
//! more periods, a cell has been copied to every place that n of its shifts add up to.
//!
//! ```text
//!   gun     stream                  first glider            block
//!   {0}     {0, g}  {0, g}  {0, g}  {g}   - - - - - - - >   {0}
//! ```
//!
//! Two cells that have a shift in common need no check. To someone who moves by that shift, both repeat
//! in place, so whatever they do to each other is part of the period that has been seen. That covers a
//! stream that passes a block, ends in an eater or crosses another. Anything new has to begin between
//! cells with no shift in common, such as the first glider and the block above, or at a wall. The growth
//! is steady if no shift leads towards a wall, and no such cells ever come within reach of each other.
//!
//! That must hold in every phase of the period. A change spreads at most a cell a generation, so a phase
//! in which those cells miss each other widely also answers for the phases that follow it.
//!
//! A doubtful case counts as an interruption: a near miss, or any passing along a cylinder. The census
//! then runs on, and asks again when the two things have passed each other.

use super::approach::Approach;
use super::motion::{self, Class};
use crate::engine::{Backend, Run};
use crate::fault::Result;
use crate::model::{Board, CELL_REACH, Pattern, Point, Space};
use crate::study::periods::lcm;

/// The period of the cells is sought among this many multiples of the population's period.
pub const MULTIPLES: u64 = 8;

/// Blinkers and gliders have periods that divide this, and populations that do not show them.
const HIDDEN_PERIOD: u64 = 4;

/// How the cells of a board repeat, if nothing will ever interrupt its growth.
pub struct Steady {
    pub period: u64,
    /// Each way that some cell moves in a period.
    pub shifts: Vec<Point>,
}

enum Verdict {
    Steady(Steady),
    MayBeInterrupted,
    /// The cells do not all repeat with the period that was tried.
    WrongPeriod,
}

/// Returns `None` if something may interrupt a board whose population gains the same in each `period`.
pub async fn steadiness(board: &Board, period: u64, backend: &Backend) -> Result<Option<Steady>> {
    for multiple in 1..=MULTIPLES {
        match check_period(board, multiple * lcm(period, HIDDEN_PERIOD), backend).await? {
            Verdict::Steady(steady) => return Ok(Some(steady)),
            Verdict::MayBeInterrupted => break,
            Verdict::WrongPeriod => {}
        }
    }
    Ok(None)
}

async fn check_period(board: &Board, period: u64, backend: &Backend) -> Result<Verdict> {
    let space = board.world.space;
    let mut runs = Vec::new();
    for _ in 0..3 {
        runs.push(Run::start(backend, board, &[]).await?);
    }
    let mut shifts = Vec::new();
    let mut phase = 0;
    while phase < period {
        let mut boards: [Pattern; 3] = Default::default();
        for (periods, (run, cells)) in (0..).zip(runs.iter_mut().zip(&mut boards)) {
            run.run_to(board.generation + periods * period + phase).await?;
            *cells = run.all_cells().await?;
        }
        let Some(classes) = motion::classes(space, period, &boards).await else {
            return Ok(Verdict::WrongPeriod);
        };
        shifts = classes.iter().flat_map(|class| class.shifts.clone()).collect();
        let hits_wall = shifts.iter().any(|&shift| leads_to_wall(space, shift));
        if hits_wall || may_meet(space, &classes, 0).await {
            return Ok(Verdict::MayBeInterrupted);
        }
        let mut safe = period - phase - 1;
        while safe > 0 && may_meet(space, &classes, safe).await {
            safe /= 2;
        }
        phase += safe + 1;
    }
    Ok(Verdict::Steady(Steady { period, shifts }))
}

/// Whether something that keeps moving by `shift` comes to a wall.
pub fn leads_to_wall(space: Space, shift: Point) -> bool {
    space.axes().into_iter().zip([shift.x, shift.y]).any(|(axis, cells)| {
        (cells < 0 && axis.low().is_wall()) || (cells > 0 && axis.high().is_wall())
    })
}

/// Whether cells with no shift in common could ever be within reach of each other, in this phase or in
/// one that is up to `generations` later.
async fn may_meet(space: Space, classes: &[Class], generations: u64) -> bool {
    let unwrapped = space.axes().map(|axis| !axis.wraps());
    let reach = CELL_REACH + 2 * generations as i64;
    for (nth, ours) in classes.iter().enumerate() {
        for theirs in &classes[..nth] {
            let relative_to = |&one: &Point| theirs.shifts.iter().map(move |&other| one - other);
            let relative: Vec<Point> = ours.shifts.iter().flat_map(relative_to).collect();
            let approach = Approach::new(&relative, unwrapped);
            if !relative.contains(&Point::ORIGIN)
                && approach.any_meets(&ours.cells, &theirs.cells, reach).await
            {
                return true;
            }
        }
    }
    false
}
