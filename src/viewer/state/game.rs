//! The game on the chessboard, as it is played in the window.

use std::path::Path;
use std::time::Duration;

use super::actions::Action;
use super::jobs::{Job, OnCancel};
use super::workspace::Workspace;
use crate::fault::Result;
use crate::format::Destination;
use crate::game::{Army, Game, Player, Square, Turn};
use crate::host::{self, Instant};

/// The computer waits at least this long, so that its move does not hide the one before.
const SHORTEST_REPLY: Duration = Duration::from_millis(700);

#[derive(Default)]
pub struct GameScene {
    pub game: Game,
    pub suggestion: Option<Turn>,
    /// The square that a finger or the arrow keys have chosen, for a move that has yet to be confirmed.
    pub chosen: Option<Square>,
    /// Whether the pointer is on the button for passing.
    pub previews_pass: bool,
    /// Where each move is saved as it is made.
    pub file: Option<Destination>,
    /// The moves that the user knows to be in a file, or has agreed to lose.
    kept: Vec<Turn>,
    /// The job that finds the computer's move, or a hint on a human's turn.
    thinking: Option<Job<Turn>>,
}

impl GameScene {
    pub fn new(game: Game, file: Option<Destination>) -> Self {
        Self { kept: game.turns().into(), game, file, ..Self::default() }
    }

    /// A finished game, or one that no human has moved in, is not worth asking about.
    pub fn is_unsaved(&self) -> bool {
        let game = &self.game;
        game.turns() != self.kept && game.ending().is_none() && game.last_human_turn().is_some()
    }

    pub fn mark_kept(&mut self) {
        self.kept = self.game.turns().into();
    }

    pub fn mark_unsaved(&mut self) {
        self.kept.clear();
    }

    pub fn awaits_human(&self) -> bool {
        self.game.player() == Some(Player::Human)
    }

    /// Handles an action, and returns false if the viewer is still to handle it.
    pub fn act(&mut self, action: Action, workspace: &mut Workspace) -> bool {
        use Action::*;
        match action {
            Step => self.play(Turn::Pass, workspace),
            Scroll(x, y) => {
                let (files, ranks) = self.game.size();
                let moved = |Square { file, rank }: Square| Square {
                    file: file.saturating_add_signed(x).min(files - 1),
                    rank: rank.saturating_add_signed(-y).min(ranks - 1),
                };
                self.chosen =
                    Some(self.chosen.map_or(Square { file: files / 2, rank: ranks / 2 }, moved));
            }
            RunOrPause => {
                self.chosen_turn().into_iter().for_each(|turn| self.play(turn, workspace))
            }
            Cancel => self.chosen = None,
            Undo | StepBack if self.game.take_back() => self.changed(workspace),
            Hint if self.awaits_human() => self.think(Player::Human, workspace),
            New | Save | Action::Game | Open | Share | FullScreen | Quit => return false,
            _ => {}
        }
        true
    }

    pub fn chosen_turn(&self) -> Option<Turn> {
        self.game.turn_on(self.chosen?).ok().filter(|_| self.awaits_human())
    }

    /// Plays `turn`, if a human is to move.
    pub fn play(&mut self, turn: Turn, workspace: &mut Workspace) {
        if self.awaits_human() {
            self.chosen = None;
            self.make_turn(turn, workspace);
        }
    }

    pub fn assign(&mut self, army: Army, player: Player, workspace: &mut Workspace) {
        self.game.players[army as usize] = player;
        self.changed(workspace);
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.game.save(&Destination::new(path)?)?;
        self.mark_kept();
        Ok(())
    }

    pub fn refresh(&mut self, workspace: &mut Workspace) {
        match workspace.collect(&mut self.thinking) {
            Some(turn) if self.awaits_human() => self.suggestion = Some(turn),
            Some(turn) => self.make_turn(turn, workspace),
            None => {}
        }
    }

    /// Lets the computer move, if it is its turn.
    pub fn request_move(&mut self, workspace: &mut Workspace) {
        let computer = self.game.player().filter(|&player| player != Player::Human);
        if let Some(player) = computer.filter(|_| self.thinking.is_none()) {
            self.think(player, workspace);
        }
    }

    fn make_turn(&mut self, turn: Turn, workspace: &mut Workspace) {
        match self.game.play(turn) {
            Ok(()) => self.changed(workspace),
            Err(refusal) => workspace.say(Err(refusal)),
        }
    }

    fn changed(&mut self, workspace: &mut Workspace) {
        self.thinking = None;
        self.suggestion = None;
        match self.file.as_ref().map(|file| self.game.save(file)) {
            Some(Ok(())) => self.mark_kept(),
            Some(Err(failure)) => workspace.say(Err(failure)),
            None => {}
        }
    }

    fn think(&mut self, player: Player, workspace: &mut Workspace) {
        let game = self.game.clone();
        let began = Instant::now();
        self.thinking = Some(workspace.jobs.spawn("Thinking", OnCancel::Drop, async move |_| {
            let turn = player.think(&game).await;
            if player != Player::Human {
                host::sleep(SHORTEST_REPLY.saturating_sub(began.elapsed())).await;
            }
            Ok(turn)
        }));
    }
}
