//! Alpha-beta search on the difference in tokens.

use super::position::Chessboard;
use super::{Army, Ending, Game, Position, Turn};
use crate::host::yield_now;

/// Beyond any difference in tokens. The moves that a win takes are subtracted from it.
const WIN: i32 = 1 << 20;

/// The first of the best of `turns`, looking `depth` moves ahead, or as far as `effort` reaches.
/// Effort counts rows stepped and not time, so that a game is the same on every machine.
pub async fn best(game: &Game, turns: &[Turn], depth: u32, effort: u64) -> Turn {
    let mut search = Lookahead { table: game.table, effort };
    let mut best = Turn::Pass;
    for depth in 1..=depth {
        let Some(chosen) = search.choose(game, turns, depth).await else { break };
        best = chosen;
    }
    best
}

struct Lookahead {
    table: Chessboard,
    /// Once it runs out, every method gives none.
    effort: u64,
}

impl Lookahead {
    async fn choose(&mut self, game: &Game, turns: &[Turn], depth: u32) -> Option<Turn> {
        let mut chosen = Turn::Pass;
        let mut alpha = -WIN;
        let moves = game.turns.len();
        for &turn in turns {
            let next = self.after(game.position(), turn, moves)?;
            let value = -self.value(&next, moves + 1, depth - 1, -WIN, -alpha).await?;
            if value > alpha {
                (chosen, alpha) = (turn, value);
            }
        }
        Some(chosen)
    }

    /// What a position is worth to the army that is to move, if that is between the two bounds.
    async fn value(
        &mut self,
        position: &Position,
        moves: usize,
        depth: u32,
        mut alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        if depth == 0 || Ending::of(position, moves).is_some() {
            return Some(score(position, moves));
        }
        let mut turns: Vec<Turn> = all_turns(self.table, position).collect();
        if depth > 1 {
            yield_now().await;
            // The likeliest first, for more cut-offs.
            let mover = Army::to_move(moves);
            self.spend(turns.len())?;
            turns.sort_by_cached_key(|&turn| {
                score(&self.table.after(position, turn, mover), moves + 1)
            });
        }
        for turn in turns {
            let next = self.after(position, turn, moves)?;
            let reply = match depth {
                // Nearly all positions are these, and they are not worth a future each.
                1 => score(&next, moves + 1),
                _ => Box::pin(self.value(&next, moves + 1, depth - 1, -beta, -alpha)).await?,
            };
            alpha = alpha.max(-reply);
            if alpha >= beta {
                break;
            }
        }
        Some(alpha)
    }

    fn after(&mut self, position: &Position, turn: Turn, moves: usize) -> Option<Position> {
        self.spend(1).map(|()| self.table.after(position, turn, Army::to_move(moves)))
    }

    fn spend(&mut self, generations: usize) -> Option<()> {
        self.effort = self.effort.checked_sub(generations as u64 * u64::from(self.table.ranks))?;
        Some(())
    }
}

pub fn all_turns(table: Chessboard, position: &Position) -> impl Iterator<Item = Turn> {
    [Turn::Pass].into_iter().chain(table.squares().map(|square| position.turn_at(square)))
}

/// For the army that is to move.
fn score(position: &Position, moves: usize) -> i32 {
    let army = Army::to_move(moves);
    match Ending::of(position, moves).map(Ending::winner) {
        None => position.tokens(army) as i32 - position.tokens(army.other()) as i32,
        Some(None) => 0,
        Some(Some(winner)) if winner == army => WIN - moves as i32,
        Some(Some(_)) => moves as i32 - WIN,
    }
}
