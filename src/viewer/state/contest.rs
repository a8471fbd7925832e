//! The game on the chessboard, as it is played in the window.

use std::path::Path;
use std::time::{Duration, Instant};

use super::jobs::Task;
use super::{Action, Departure, Purpose, Screen, Viewer};
use crate::Result;
use crate::format::Destination;
use crate::game::{Army, Game, Player, Turn};

/// A reply that came sooner would hide the move before it.
const SHORTEST_THOUGHT: Duration = Duration::from_millis(700);

#[derive(Default)]
pub struct Contest {
    pub game: Game,
    pub suggestion: Option<Turn>,
    /// Whether the pointer is on the button for passing.
    pub previews_pass: bool,
    /// Where each move is saved as it is made.
    file: Option<Destination>,
    /// The moves that the user knows to be in a file, or has agreed to lose.
    kept: Vec<Turn>,
}

impl Contest {
    pub fn new(game: Game, file: Option<Destination>) -> Self {
        Self { kept: game.turns().into(), game, file, ..Self::default() }
    }

    /// A finished game, or one that no human has moved in, is not worth a question.
    pub fn is_unsaved(&self) -> bool {
        let game = &self.game;
        game.turns() != self.kept && game.ending().is_none() && game.last_human_turn().is_some()
    }

    pub fn mark_kept(&mut self) {
        self.kept = self.game.turns().into();
    }

    pub fn awaits_human(&self) -> bool {
        self.game.player() == Some(Player::Human)
    }
}

impl Viewer {
    pub(super) fn act_in_game(&mut self, action: Action) {
        match action {
            Action::Step => self.play(Turn::Pass),
            Action::Undo | Action::StepBack if self.contest.game.take_back() => self.game_changed(),
            Action::Hint if self.contest.awaits_human() => {
                self.think(Player::Human, |viewer, turn| viewer.contest.suggestion = Some(turn))
            }
            Action::New => {
                let game = &self.contest.game;
                self.depart(Departure::Game(game.again(game.seed.wrapping_add(1)).into()))
            }
            Action::Save => self.choose_file(Purpose::Game),
            Action::Game => self.screen = Screen::Board,
            Action::Open | Action::Quit => self.act_on_board(action),
            _ => {}
        }
    }

    /// A human's move, if it is a human's turn.
    pub fn play(&mut self, turn: Turn) {
        if self.contest.awaits_human() {
            self.make_turn(turn);
        }
    }

    pub fn seat(&mut self, army: Army, player: Player) {
        self.contest.game.players[army as usize] = player;
        self.game_changed();
    }

    pub fn is_thinking(&self) -> bool {
        self.jobs.iter().any(|job| job.task == Task::Thinking && !job.is_cancelled())
    }

    pub(super) fn begin_contest(&mut self, contest: Contest) {
        if let Some(file) = &self.contest.file {
            self.say(Ok(format!(
                "The last game stays in {}; this one is not being saved.",
                file.path().display()
            )));
        }
        (self.contest, self.screen) = (contest, Screen::Game);
        self.game_changed();
    }

    pub(super) fn save_game(&mut self, path: &Path) -> Result<()> {
        self.contest.game.save(&Destination::new(path)?)?;
        self.contest.mark_kept();
        Ok(())
    }

    /// Lets the computer move, if it is its turn.
    pub(super) fn update_contest(&mut self) {
        let player = self.contest.game.player().filter(|&player| player != Player::Human);
        if let Some(player) = player.filter(|_| self.screen == Screen::Game && !self.is_thinking())
        {
            self.think(player, Self::make_turn);
        }
    }

    fn make_turn(&mut self, turn: Turn) {
        match self.contest.game.play(turn) {
            Ok(()) => self.game_changed(),
            Err(refusal) => self.say(Err(refusal)),
        }
    }

    fn game_changed(&mut self) {
        self.cancel_jobs(|task| task == Task::Thinking);
        self.contest.suggestion = None;
        match self.contest.file.as_ref().map(|file| self.contest.game.save(file)) {
            Some(Ok(())) => self.contest.mark_kept(),
            Some(Err(failure)) => self.say(Err(failure)),
            None => {}
        }
    }

    fn think(&mut self, player: Player, then: fn(&mut Self, Turn)) {
        let (game, began) = (self.contest.game.clone(), Instant::now());
        let choose = move |_: &_| {
            let turn = player.choose(&game);
            if player != Player::Human {
                std::thread::sleep(SHORTEST_THOUGHT.saturating_sub(began.elapsed()));
            }
            Ok(turn)
        };
        self.cancel_jobs(|task| task == Task::Thinking);
        self.spawn("Thinking", Task::Thinking, choose, then);
    }
}
