//! Runs a part's history again, to turn a likely repeat into an exact period and start.

use std::array::from_fn;

use super::outline::{Outline, Recurring};
use super::{Fate, Kind};
use crate::engine::{Backend, Run};
use crate::fault::Result;
use crate::model::{Colour, Pattern};
use crate::study::bisection::first_when;

/// Replays a part that evolves independently: one plane, or the whole picture.
pub struct Replay<'a, L, const AXES: usize> {
    /// The board after the last move.
    pub board: &'a L,
    pub backend: &'a Backend,
    pub planes: Colour,
}

impl<L: Recurring<AXES>, const AXES: usize> Replay<'_, L, AXES> {
    /// This part's share of `all` the cells of a generation, or `None` if that is empty.
    pub fn outline(&self, all: &Pattern) -> Option<Outline<AXES>> {
        match self.planes {
            Colour::WHITE => L::outline(self.board.world(), all.clone()),
            plane => L::outline(self.board.world(), all.recoloured(plane, Colour::RED)),
        }
    }

    /// The fate of a part that is known to be empty at some `generation`.
    pub async fn extinction(&self, generation: u64) -> Result<Fate<AXES>> {
        let is_empty = async |run: &mut Run<L>| Ok(self.read(run).await?.is_none());
        let start = first_when(self.board, generation, self.backend, is_empty).await?;
        Ok(Fate::from(start.generation(), Kind::Extinct))
    }

    /// The fate of a part that is in a cycle at some `generation`, if it is in one whose period is no
    /// more than the `longest`. Cells themselves are compared, since fingerprints can collide.
    pub async fn cycle(&self, generation: u64, longest: u64) -> Result<Option<Fate<AXES>>> {
        let Some((period, shift)) = self.period(generation, longest).await? else {
            return Ok(None);
        };
        let repeats = async |run: &mut Run<L>| {
            let before = self.read(run).await?;
            run.step(period).await?;
            let both = before.zip(self.read(run).await?);
            Ok(both.and_then(|(before, after)| self.shift(&before, &after)) == Some(shift))
        };
        let start = first_when(self.board, generation, self.backend, repeats).await?;
        Ok(Some(Fate::cycle(start.generation(), period.into(), shift.map(i128::from))))
    }

    /// The least period and its shift. Movement must be towards no wall, and must owe nothing to the
    /// wall behind it.
    async fn period(&self, generation: u64, longest: u64) -> Result<Option<(u64, [i64; AXES])>> {
        let motions = L::motions(self.board.world());
        let mut run = Run::start(self.backend, self.board, &[]).await?;
        run.run_to(generation).await?;
        let Some(first) = self.read(&mut run).await? else { return Ok(None) };
        let at_wall = |outline: &Outline<AXES>| -> [bool; AXES] {
            from_fn(|axis| motions[axis].is_at_wall(&outline.spans[axis]))
        };
        let mut has_touched = at_wall(&first);
        for period in 1..=longest {
            run.step(1).await?;
            let Some(now) = self.read(&mut run).await? else { break };
            let can_go_on = |shift: &[i64; AXES]| {
                (0..AXES).all(|axis| {
                    motions[axis].allows(shift[axis]) && (shift[axis] == 0 || !has_touched[axis])
                })
            };
            if period.is_multiple_of(L::rule_period(self.board.world()))
                && let Some(shift) = self.shift(&first, &now).filter(can_go_on)
            {
                return Ok(Some((period, shift)));
            }
            let touches = at_wall(&now);
            has_touched = from_fn(|axis| has_touched[axis] || touches[axis]);
        }
        Ok(None)
    }

    /// How far the pattern has moved, if it is otherwise the same.
    fn shift(&self, before: &Outline<AXES>, after: &Outline<AXES>) -> Option<[i64; AXES]> {
        let motions = L::motions(self.board.world());
        (before.cells == after.cells).then(|| {
            from_fn(|axis| motions[axis].shift(before.spans[axis].start, after.spans[axis].start))
        })
    }

    async fn read(&self, run: &mut Run<L>) -> Result<Option<Outline<AXES>>> {
        Ok(self.outline(&run.all_cells().await?))
    }
}
