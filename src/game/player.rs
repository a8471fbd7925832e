//! Who chooses the moves, and matches between players that need no human.

use std::fmt;
use std::str::FromStr;

use rayon::prelude::*;
use serde::Serialize;

use super::{Army, Game, Turn, search};
use crate::fault::{Fault, Result};
use crate::host::at_once;
use crate::model::scrambled;

/// Each level's budget for one move, in board rows stepped. On 8×8 it covers the full depth.
const EFFORT: [u64; 4] = [16 << 20, 16 << 20, 64 << 20, 256 << 20];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Human,
    Random,
    /// Looks one move ahead.
    Greedy,
    /// Looks one move further ahead than its level.
    Computer(u8),
}

impl Player {
    pub const USUAL_COMPUTER: Self = Self::Computer(2);
    pub const ALL: [Self; 7] = [
        Self::Human,
        Self::Random,
        Self::Greedy,
        Self::Computer(1),
        Self::Computer(2),
        Self::Computer(3),
        Self::Computer(4),
    ];

    pub fn name(self) -> &'static str {
        const COMPUTERS: [&str; 4] = ["computer:1", "computer:2", "computer:3", "computer:4"];
        match self {
            Self::Human => "human",
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Computer(level) => COMPUTERS[usize::from(level) - 1],
        }
    }

    /// The blocking form of [`Self::think`].
    pub fn choose(self, game: &Game) -> Turn {
        at_once(self.think(game))
    }

    /// Chooses a move in a game that is not over. For a human, the move is a hint.
    pub async fn think(self, game: &Game) -> Turn {
        // Ties go to the first in a shuffled order. The shuffle depends only on the seed and the
        // number of moves, so a resumed game goes on as it would have.
        let key = scrambled(scrambled(game.seed) ^ game.turns.len() as u64);
        let mut turns: Vec<(u64, Turn)> =
            (0..).zip(search::all_turns(game.board, game.position())).collect();
        turns.sort_by_key(|&(place, _)| scrambled(key ^ place));
        let turns: Vec<Turn> = turns.into_iter().map(|(_, turn)| turn).collect();
        let at_level = |level: u8| {
            search::best(game, &turns, u32::from(level) + 1, EFFORT[usize::from(level) - 1])
        };
        match self {
            Self::Human => at_level(3).await,
            Self::Random => turns[0],
            Self::Greedy => search::best(game, &turns, 1, EFFORT[0]).await,
            Self::Computer(level) => at_level(level).await,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Player {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("computer") {
            return Ok(Self::USUAL_COMPUTER);
        }
        crate::parse::choose(text, "a player", &Self::ALL, Self::name)
    }
}

/// The results of a match of several games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub games: usize,
    pub white: usize,
    pub black: usize,
    pub draws: usize,
    pub median_moves: usize,
}

impl Tally {
    /// Plays `games` games from `start`, on all cores, each with its own seed.
    pub fn play(start: &Game, games: u64, finished_one: impl Fn() + Sync) -> Result<Self> {
        let play = |number: u64| {
            let mut game = Game { seed: start.seed ^ number.rotate_left(32), ..start.clone() };
            while let Some(player) = game.player() {
                game.play(player.choose(&game))?;
            }
            finished_one();
            Ok((game.turns.len(), game.ending().and_then(super::Ending::winner)))
        };
        let mut results: Vec<(usize, Option<Army>)> =
            (0..games).into_par_iter().map(play).collect::<Result<_>>()?;
        results.sort_by_key(|&(moves, _)| moves);
        let won = |army: Option<Army>| results.iter().filter(|result| result.1 == army).count();
        Ok(Self {
            games: results.len(),
            white: won(Some(Army::White)),
            black: won(Some(Army::Black)),
            draws: won(None),
            median_moves: results.get(results.len() / 2).map_or(0, |&(moves, _)| moves),
        })
    }
}
