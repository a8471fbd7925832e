//! Finds the *bystanders* of a steady growth: the objects that play no part in it.
//!
//! Distance alone cannot find them: a block may lie two cells from a stream, and a ship may be about to
//! cross one through a gap. So each doubtful object is taken off the board for a period, to see whether
//! anything else changes.

use super::object::Object;
use super::steadiness::Steady;
use crate::engine::{Backend, Run};
use crate::fault::Result;
use crate::model::{Board, Pattern};

/// Adds to the `known` objects those `candidates` that are on a board, were not made by its growth, and
/// make no difference to it. A candidate may be given twice, or be known already.
pub async fn add_bystanders(
    known: &mut Vec<Object>,
    candidates: Vec<Object>,
    board: &Board,
    steady: &Steady,
    backend: &Backend,
) -> Result<()> {
    let space = board.world.space;
    let now = board.generation;
    let later = now + steady.period;
    let after_a_period = async |pattern: Pattern| -> Result<Pattern> {
        let board = Board { generation: now, ..Board::of(board.world, pattern)? };
        let mut run = Run::start(backend, &board, &[]).await?;
        run.run_to(later).await?;
        run.all_cells().await
    };
    let whole = after_a_period(board.pattern.clone()).await?;
    let mut judged: Pattern = known.iter().flat_map(|object| object.cells_on(space, now)).collect();
    for object in candidates {
        let cells = || object.cells_on(space, now);
        let is_new =
            |(cell, colour)| board.pattern.get(cell) == colour && !judged.get(cell).is_alive();
        if !cells().all(is_new) {
            continue;
        }
        cells().for_each(|(cell, colour)| judged.set(cell, colour));
        // An object of a stream or a trail is followed by a copy, which keeps pace with their maker.
        let own =
            space.wrapped(object.form.shift.times((steady.period / object.form.period) as i64));
        let is_followed = steady.shifts.iter().any(|&shift| {
            shift != own
                && cells().all(|(cell, colour)| whole.get(space.wrapped(cell + shift)) == colour)
        });
        if is_followed {
            continue;
        }
        let without = after_a_period(board.pattern.differences(&cells().collect())).await?;
        if whole.differences(&without) == object.cells_on(space, later).collect() {
            known.push(object);
        }
    }
    Ok(())
}
