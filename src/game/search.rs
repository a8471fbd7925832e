//! Alpha-beta search on the difference in tokens.

use super::position::Chessboard;
use super::{Army, Ending, Game, Position, Turn};
use crate::host::yield_now;

/// The score of a win, beyond any difference in tokens. A later win scores less, by its move count.
const WIN: i32 = 1 << 20;

/// The best of `turns`, or the first if several tie. Deepens up to `depth`, while `effort` lasts.
/// Effort counts rows stepped and not time, so that a game is the same on every machine.
pub async fn best(game: &Game, turns: &[Turn], depth: u32, effort: u64) -> Turn {
    let mut search = Lookahead { board: game.board, effort };
    let mut best = Turn::Pass;
    for depth in 1..=depth {
        let Some(chosen) = search.choose(game, turns, depth).await else { break };
        best = chosen;
    }
    best
}

struct Lookahead {
    board: Chessboard,
    /// The rows that may still be stepped. Once they run out, every method returns `None`.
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

    /// Negamax: the position's value to the army that is to move, if between `alpha` and `beta`.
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
        let mut turns: Vec<Turn> = all_turns(self.board, position).collect();
        if depth > 1 {
            yield_now().await;
            // Try the most promising moves first, for more cut-offs.
            let mover = Army::to_move(moves);
            self.spend(turns.len())?;
            let after = |turn: Turn| self.board.after(position, turn, mover);
            turns.sort_by_cached_key(|&turn| score(&after(turn), moves + 1));
        }
        for turn in turns {
            let next = self.after(position, turn, moves)?;
            let reply = match depth {
                // Nearly all positions are leaves, which are not worth a boxed future each.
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
        self.spend(1).map(|()| self.board.after(position, turn, Army::to_move(moves)))
    }

    fn spend(&mut self, generations: usize) -> Option<()> {
        self.effort = self.effort.checked_sub(generations as u64 * u64::from(self.board.ranks))?;
        Some(())
    }
}

pub fn all_turns(board: Chessboard, position: &Position) -> impl Iterator<Item = Turn> {
    [Turn::Pass].into_iter().chain(board.squares().map(|square| position.turn_at(square)))
}

/// The value of a position to the army that is to move, with no lookahead.
fn score(position: &Position, moves: usize) -> i32 {
    let army = Army::to_move(moves);
    match Ending::of(position, moves).map(Ending::winner) {
        None => position.tokens(army) as i32 - position.tokens(army.other()) as i32,
        Some(None) => 0,
        Some(Some(winner)) if winner == army => WIN - moves as i32,
        Some(Some(_)) => moves as i32 - WIN,
    }
}
