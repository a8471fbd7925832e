//! Times an engine's stepping, apart from its set-up.

use std::ops::AddAssign;
use std::time::Duration;

use crate::engine::{Backend, Run, Runnable};
use crate::fault::Result;
use crate::host::Instant;
use crate::model::Board;

/// The shortest time worth reporting. A shorter one mostly measures the clock, the scheduler and GPU latency.
pub const STEADY: Duration = Duration::from_millis(20);

/// Generations to run before timing. After two of the deepest passes, kernels are compiled and memory is touched.
pub const WARM_UP: u64 = 32;

/// The most generations in a timed round. A soup has hardly begun to settle by then, so no tile is asleep.
pub const LONGEST_ROUND: u64 = 1024;

#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    pub stepping: Duration,
    /// Loading the board, and compiling and verifying kernels.
    pub setup: Duration,
}

impl AddAssign for Times {
    fn add_assign(&mut self, more: Self) {
        self.stepping += more.stepping;
        self.setup += more.setup;
    }
}

/// Steps towards `goal` until `should_continue`, which is given each generation reached, returns false.
/// A GPU is waited for only at the end, so its queue stays full.
pub async fn timed<L: Runnable>(
    run: &mut Run<L>,
    goal: u64,
    mut should_continue: impl FnMut(u64) -> Result<bool>,
) -> Result<Times> {
    let backend = run.backend().clone();
    let (began, set_up) = (Instant::now(), backend.setup_time());
    while run.generation() < goal {
        run.advance(goal).await?;
        if !should_continue(run.generation())? {
            break;
        }
    }
    run.backend().finish().await?;
    let setup = backend.setup_time().saturating_sub(set_up);
    Ok(Times { stepping: began.elapsed().saturating_sub(setup), setup })
}

/// The generations to run before timing a board. A rule that looks further makes shallower passes.
pub fn warm_up(board: &Board) -> u64 {
    (WARM_UP / u64::from(board.world.rule.reach())).max(2)
}

/// Starts a run, warms it up, and returns the time that it takes to step `generations`.
pub async fn round(backend: &Backend, board: &Board, generations: u64) -> Result<Duration> {
    let mut run = Run::start(backend, board, &[]).await?;
    let warm = board.generation + warm_up(board);
    timed(&mut run, warm, |_| Ok(true)).await?;
    Ok(timed(&mut run, warm + generations, |_| Ok(true)).await?.stepping)
}
