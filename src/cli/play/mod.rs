//! `lifeplus play`.

mod dialogue;

use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::progress::Bar;
use super::{Answer, console};
use crate::cli::suggestions::suggesting;
use crate::fault::{Fault, Result};
use crate::format::{Destination, Place};
use crate::game::{Game, Player, Tally};
use crate::model::{Edges, Size};
use crate::{parse, words};

#[derive(clap::Args, Default)]
#[command(after_help = "WHO is human, random, greedy, computer, or computer:1 to computer:4.

Examples:
  lifeplus play
  lifeplus play --terminal --black computer:1 --save mine.game
  lifeplus play --white computer --black greedy --games 100")]
pub struct Arguments {
    /// The board's size, from 5x5 to 26x26 [default: 8x8]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// What the edges do: `reflect`, `absorb` or `wrap`, then any sides that differ [default: reflect]
    #[arg(long, value_name = "KIND[,SIDE=KIND]...")]
    edges: Option<Edges>,
    /// Who moves first [default: human, or computer with --games]
    #[arg(long, value_name = "WHO")]
    #[arg(hide_possible_values = true, value_parser = suggesting::<Player>(Player::ALL.map(Player::name)))]
    white: Option<Player>,
    /// Who moves second [default: computer, which is computer:2]
    #[arg(long, value_name = "WHO")]
    #[arg(hide_possible_values = true, value_parser = suggesting::<Player>(Player::ALL.map(Player::name)))]
    black: Option<Player>,
    /// Play in text, and not in a window
    #[arg(long)]
    terminal: bool,
    /// Play N games with no human and no display, and print the tally
    #[arg(long, value_name = "N", value_parser = parse::count::<u64>(1..=1_000_000))]
    games: Option<u64>,
    /// The seed for the computer's choice among equally good moves [default: 1]
    #[arg(long, value_name = "N", value_parser = parse::generation)]
    seed: Option<u64>,
    /// Go on with a saved game, and keep its file up to date
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "edges"])]
    resume: Option<PathBuf>,
    /// Save the game in this new file after every move
    #[arg(long, value_name = "FILE", conflicts_with_all = ["games", "json"])]
    save: Option<PathBuf>,
    /// Print the tally as one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    #[cfg(feature = "window")]
    pub fn resuming(path: PathBuf) -> Self {
        Self { resume: Some(path), ..Self::default() }
    }

    pub fn execute(self) -> Result<Answer> {
        let is_match = self.games.is_some() || self.json;
        let mut game = match &self.resume {
            Some(path) => Game::open(path)?,
            None => Game::new(self.size, self.edges)?,
        };
        game.seed = self.seed.unwrap_or(game.seed);
        for (player, named) in game.players.iter_mut().zip([self.white, self.black]) {
            let stands_in = is_match && *player == Player::Human;
            *player = named.unwrap_or(if stands_in { Player::USUAL_COMPUTER } else { *player });
        }
        if is_match {
            return self.tally(&game);
        }
        let file = self.file()?;
        if !self.terminal {
            let Some(reason) = in_window(&game, file.as_ref())? else { return Ok(Answer::Yes) };
            console::notice(format_args!("playing in the terminal: {reason}"));
        }
        dialogue::play(game, file).map(|()| Answer::Yes)
    }

    /// Where each move is to be saved.
    fn file(&self) -> Result<Option<Destination>> {
        let resumed = self.resume.as_deref().filter(|path| path.is_file());
        if let Some(path) = &self.save {
            return new_file(path, resumed).map(Some);
        }
        Ok(resumed.map(Destination::new).transpose().unwrap_or_else(|cause| {
            console::notice(format_args!("moves will not be saved: {cause}"));
            None
        }))
    }

    fn tally(&self, game: &Game) -> Result<Answer> {
        if game.players.contains(&Player::Human) {
            return Err(Fault::input("--games and --json are for games with no human player"));
        }
        let games = self.games.unwrap_or(1);
        let bar = Mutex::new((0, Bar::new("games")));
        let tally = Tally::play(game, games, || {
            let (done, bar) = &mut *bar.lock();
            *done += 1;
            bar.show(*done, games);
        })?;
        drop(bar);
        let [first, second] = game.players;
        let Tally { white, black, draws, median_moves, .. } = tally;
        match self.json {
            true => console::print_json(&tally),
            false => console::print(format_args!(
                "white  {white:5}  {first}\nblack  {black:5}  {second}\ndraws  {draws:5}\n{}; the median game had {}",
                words::counted(games, "game"),
                words::counted(median_moves as u64, "move"),
            )),
        }?;
        Ok(Answer::Yes)
    }
}

/// Refuses to replace any file but the game's `own`.
fn new_file(path: &Path, own: Option<&Path>) -> Result<Destination> {
    if !matches!(Place::of(path), Place::File(_)) {
        return Err(Fault::input("a game is saved again after every move, so --save needs a file"));
    }
    if path.is_file() && Some(Place::of(path)) != own.map(Place::of) {
        let advice = if Game::is_saved_at(path) { ", or continue it with --resume" } else { "" };
        let path = path.display();
        return Err(Fault::input(format!("{path} is there already; name another file{advice}")));
    }
    Destination::new(path)
}

/// Plays until the window is closed, or returns the reason why no window can be opened.
#[cfg(feature = "window")]
fn in_window(game: &Game, file: Option<&Destination>) -> Result<Option<String>> {
    use crate::device::AdapterChoice;
    use crate::engine::EngineKind;
    use crate::viewer::{GameScene, Launcher, Scene, Start, window};

    let load = |_: &Launcher| Ok(Scene::Game(GameScene::new(game.clone(), file.cloned()).into()));
    let start = Start::default();
    match window::run(AdapterChoice::default(), EngineKind::Auto, &start, load, None)? {
        window::Ending::Closed => Ok(None),
        window::Ending::NeverOpened(reason) => Ok(Some(reason)),
    }
}

#[cfg(not(feature = "window"))]
fn in_window(_: &Game, _: Option<&Destination>) -> Result<Option<String>> {
    Ok(Some(super::NO_WINDOW.into()))
}
