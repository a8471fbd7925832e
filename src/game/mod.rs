//! Life+ as a game for two on a chessboard: a turn is one move, then one generation.

mod player;
mod position;
mod record;
mod search;
#[cfg(test)]
mod tests;
mod turn;

use std::cmp::Ordering;
use std::fmt;

pub use player::{Player, Tally};
pub use position::Position;
pub use record::is_record;
pub use turn::{Army, Square, Turn};

use self::position::Chessboard;
use crate::fault::{Fault, Result};
use crate::model::{Edges, Size, Space};

/// Counts both players' moves together. A short limit favours whoever moves last.
pub const MOVE_LIMIT: usize = 200;

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// This army has no tokens left, and the other has.
    WipedOut(Army),
    /// This army's move left neither army with a token, which counts as a loss.
    KilledBoth(Army),
    /// Holds the army that has more tokens, if either has.
    MoveLimit(Option<Army>),
}

impl Ending {
    /// The ending, if the game is over in `position` after this many moves.
    fn of(position: &Position, moves: usize) -> Option<Self> {
        match Army::BOTH.map(|army| position.tokens(army)) {
            [0, 0] => Some(Self::KilledBoth(Army::to_move(moves).other())),
            [0, _] => Some(Self::WipedOut(Army::White)),
            [_, 0] => Some(Self::WipedOut(Army::Black)),
            _ if moves < MOVE_LIMIT => None,
            [white, black] => Some(Self::MoveLimit(match white.cmp(&black) {
                Ordering::Greater => Some(Army::White),
                Ordering::Less => Some(Army::Black),
                Ordering::Equal => None,
            })),
        }
    }

    pub fn winner(self) -> Option<Army> {
        match self {
            Self::WipedOut(loser) | Self::KilledBoth(loser) => Some(loser.other()),
            Self::MoveLimit(winner) => winner,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner() {
            Some(winner) => write!(out, "{} wins: ", winner.title())?,
            None => out.write_str("A draw: ")?,
        }
        match self {
            Self::WipedOut(loser) => write!(out, "{loser} has no tokens left"),
            Self::KilledBoth(loser) => write!(out, "{loser}'s move killed both sides"),
            Self::MoveLimit(Some(_)) => write!(out, "more tokens after {MOVE_LIMIT} moves"),
            Self::MoveLimit(None) => write!(out, "equal tokens after {MOVE_LIMIT} moves"),
        }
    }
}

/// A game from its opening up to now.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    /// White's, then black's.
    pub players: [Player; 2],
    /// Breaks the computer's ties.
    pub seed: u64,
    board: Chessboard,
    turns: Vec<Turn>,
    /// The opening, then the position after each turn.
    positions: Vec<Position>,
}

impl Default for Game {
    fn default() -> Self {
        Self::on(Chessboard::USUAL)
    }
}

impl Game {
    /// The default board is 8×8, with reflecting sides.
    pub fn new(size: Option<Size>, edges: Option<Edges>) -> Result<Self> {
        Chessboard::new(Chessboard::USUAL.space()?.with(size, edges)?).map(Self::on)
    }

    fn on(board: Chessboard) -> Self {
        let players = [Player::Human, Player::USUAL_COMPUTER];
        Self { players, seed: 1, board, turns: Vec::new(), positions: vec![board.opening()] }
    }

    /// The same board and players, from the opening.
    pub fn again(&self, seed: u64) -> Self {
        Self { players: self.players, seed, ..Self::on(self.board) }
    }

    pub fn space(&self) -> Result<Space> {
        self.board.space()
    }

    /// The numbers of files and of ranks.
    pub fn size(&self) -> (u8, u8) {
        (self.board.files, self.board.ranks)
    }

    #[cfg(feature = "window")]
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        self.board.squares()
    }

    pub fn position(&self) -> &Position {
        &self.positions[self.turns.len()]
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub fn to_move(&self) -> Army {
        Army::to_move(self.turns.len())
    }

    /// Whose move it is, unless the game is over.
    pub fn player(&self) -> Option<Player> {
        self.ending().is_none().then(|| self.players[self.to_move() as usize])
    }

    pub fn ending(&self) -> Option<Ending> {
        Ending::of(self.position(), self.turns.len())
    }

    /// The only move that `square` allows: adding a token if it is empty, or else removing one.
    pub fn turn_on(&self, square: Square) -> Result<Turn> {
        if !self.board.has(square) {
            let last = Square { file: self.board.files - 1, rank: self.board.ranks - 1 };
            let fault = format!("{square} is off the board, whose squares are a1 to {last}");
            return Err(Fault::input(fault));
        }
        Ok(self.position().turn_at(square))
    }

    /// The position after a turn and its generation, or why the turn is not allowed.
    pub fn after(&self, turn: Turn) -> Result<Position> {
        let fault = match (turn, self.ending()) {
            (_, Some(ending)) => format!("the game is over. {ending}"),
            (Turn::Add(square), _) if turn != self.turn_on(square)? => {
                format!("{square} has a token already; -{square} removes it")
            }
            (Turn::Remove(square), _) if turn != self.turn_on(square)? => {
                format!("{square} is empty; +{square} puts your token there")
            }
            _ => return Ok(self.board.after(self.position(), turn, self.to_move())),
        };
        Err(Fault::input(fault))
    }

    pub fn play(&mut self, turn: Turn) -> Result<()> {
        self.positions.push(self.after(turn)?);
        self.turns.push(turn);
        Ok(())
    }

    /// The index of the last turn that a human made.
    pub fn last_human_turn(&self) -> Option<usize> {
        (0..self.turns.len())
            .rfind(|&turn| self.players[Army::to_move(turn) as usize] == Player::Human)
    }

    /// Takes back a human's last turn, and any reply. Says whether there was one.
    pub fn take_back(&mut self) -> bool {
        let Some(kept) = self.last_human_turn() else { return false };
        self.turns.truncate(kept);
        self.positions.truncate(kept + 1);
        true
    }
}
