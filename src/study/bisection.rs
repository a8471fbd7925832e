//! Finds the generation at which something about a board first becomes true.

use crate::engine::{Backend, Run, Runnable};
use crate::fault::Result;

/// Bisects for the first generation from which `holds` is true, and returns a run at that generation.
/// `holds` must be true at generation `last`, and may step the run that it is given. Each probe starts from
/// the latest board for which `holds` was false, so the history is run about twice in all.
pub async fn first_when<L: Runnable>(
    board: &L,
    mut last: u64,
    backend: &Backend,
    holds: impl AsyncFn(&mut Run<L>) -> Result<bool>,
) -> Result<Run<L>> {
    let mut earlier = board.clone();
    let mut first = board.generation();
    loop {
        let middle = first + (last - first) / 2;
        let mut run = Run::start(backend, &earlier, &[]).await?;
        run.run_to(middle).await?;
        if first == last {
            return Ok(run);
        }
        let there = run.snapshot().await?;
        match holds(&mut run).await? {
            true => last = middle,
            false => (earlier, first) = (there, middle + 1),
        }
    }
}
