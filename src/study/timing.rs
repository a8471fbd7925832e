//! Times an engine's stepping, apart from its set-up.

use std::ops::AddAssign;
use std::time::Duration;

use crate::engine::{Backend, Run, Runnable};
use crate::fault::Result;
use crate::host::Instant;
use crate::model::Board;

/// A shorter time says more of the clock, the scheduler and a GPU's latency than of an engine.
pub const STEADY: Duration = Duration::from_millis(20);

/// Two of the deepest passes: by then kernels are compiled, and all memory has been touched.
pub const WARM_UP: u64 = 32;

/// A soup has hardly begun to settle by then, so no tile sleeps through a round.
pub const LONGEST_ROUND: u64 = 1024;

#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    pub stepping: Duration,
    /// Loading the board, and compiling and vetting kernels.
    pub setup: Duration,
}

impl AddAssign for Times {
    fn add_assign(&mut self, more: Self) {
        self.stepping += more.stepping;
        self.setup += more.setup;
    }
}

/// Steps towards `goal` for as long as `goes_on` says, which hears of each generation that is reached.
/// A GPU is waited for only at the end, so its queue stays full.
pub async fn timed<L: Runnable>(
    run: &mut Run<L>,
    goal: u64,
    mut goes_on: impl FnMut(u64) -> Result<bool>,
) -> Result<Times> {
    let backend = run.backend().clone();
    let (began, set_up) = (Instant::now(), backend.setup_time());
    while run.generation() < goal {
        run.advance(goal).await?;
        if !goes_on(run.generation())? {
            break;
        }
    }
    run.backend().finish().await?;
    let setup = backend.setup_time().saturating_sub(set_up);
    Ok(Times { stepping: began.elapsed().saturating_sub(setup), setup })
}

/// The time of so many generations of a fresh run, once it has warmed up.
pub async fn round(backend: &Backend, board: &Board, generations: u64) -> Result<Duration> {
    let mut run = Run::start(backend, board, &[]).await?;
    let warm = board.generation + WARM_UP;
    timed(&mut run, warm, |_| Ok(true)).await?;
    Ok(timed(&mut run, warm + generations, |_| Ok(true)).await?.stepping)
}
