//! A board being watched and edited, with its history. There are no threads or pacing here.

mod edit;
mod partner;
#[cfg(test)]
mod tests;
mod timeline;

use std::time::Duration;

pub use edit::{Edit, Editable, place_in};
pub use partner::{Partner, Verdict};
pub use timeline::Moment;

use self::timeline::{Change, Checkpoint, Timeline};
use crate::engine::{Backend, Run, Runnable};
use crate::fault::{Fault, Result};
use crate::format::Notes;
use crate::host::{self, Instant};
use crate::model::{Move, Pattern};
use crate::source::Setup;

/// The budget for edits. Checkpoints have as much again.
const HISTORY_BYTES: usize = 256 << 20;

/// A checkpoint is taken once a replay would take this long, and `REPLAY_TO_CHECKPOINT` times as long as the last
/// checkpoint took.
const SHORTEST_REPLAY: Duration = Duration::from_millis(40);
const REPLAY_TO_CHECKPOINT: u32 = 20;

/// A generation, and a revision that changes whenever anything but stepping may have changed the cells.
pub type Stamp = (u64, u64);

pub struct Session<L: Runnable> {
    pub run: Run<L>,
    /// The backend that the user chose, which may be `auto`.
    pub backend: Backend,
    pub partner: Option<Partner<L>>,
    pub notes: Notes,
    pub timeline: Timeline<L>,
    revision: u64,
    /// A scenario's script.
    moves: Vec<Move<L::Cell>>,
    saved_version: u64,
    /// The notes as they were opened or last saved. They are not part of the timeline.
    saved_notes: Notes,
    has_unsaved_notes: bool,
    /// How much more stepping there can be before a checkpoint.
    until_checkpoint: Duration,
}

impl<L: Editable> Session<L> {
    pub async fn new(setup: Setup<L>, backend: Backend) -> Result<Self> {
        Self::with_budget(setup, backend, host::share_of_memory(24, HISTORY_BYTES)).await
    }

    async fn with_budget(setup: Setup<L>, backend: Backend, budget: usize) -> Result<Self> {
        let mut run = setup.start(&backend).await?;
        let Setup { mut board, moves, notes, .. } = setup;
        if moves.iter().any(|due| due.generation == board.generation()) {
            board = run.snapshot().await?;
        }
        Ok(Self {
            run,
            backend,
            partner: None,
            saved_notes: notes.clone(),
            notes,
            timeline: Timeline::new(board, budget),
            revision: 0,
            moves,
            saved_version: 0,
            has_unsaved_notes: false,
            until_checkpoint: SHORTEST_REPLAY,
        })
    }

    pub fn generation(&self) -> u64 {
        self.run.generation()
    }

    pub fn stamp(&self) -> Stamp {
        (self.generation(), self.revision)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.timeline.version() != self.saved_version || self.has_unsaved_notes
    }

    pub fn mark_saved(&mut self, with_notes: bool) {
        self.saved_version = self.timeline.version();
        if with_notes {
            (self.saved_notes, self.has_unsaved_notes) = (self.notes.clone(), false);
        }
    }

    pub fn set_notes(&mut self, notes: Notes) {
        self.has_unsaved_notes = notes != self.saved_notes;
        self.notes = notes;
    }

    pub fn mark_unsaved(&mut self) {
        self.saved_version = u64::MAX;
    }

    /// False only while a partner in lockstep is at another generation.
    pub fn is_in_step(&self) -> bool {
        self.is_racing()
            || self
                .partner
                .as_ref()
                .is_none_or(|partner| partner.run.generation() == self.generation())
    }

    pub fn is_racing(&self) -> bool {
        self.partner.as_ref().is_some_and(Partner::races)
    }

    /// A copy of the board, with the moves still to come, from which a separate run can be started.
    pub async fn fork(&mut self) -> Result<Setup<L>> {
        let board = self.run.snapshot().await?;
        Ok(self.setup_of(board))
    }

    /// A board from which stepping alone leads to `generation`, with its moves. If the last edit was made after
    /// `generation`, returns the board as it was last edited.
    pub async fn fork_before(&mut self, generation: u64) -> Result<Setup<L>> {
        let edited = self.timeline.last_edited();
        let wanted = self.timeline.at(generation).max(edited);
        if wanted == self.now() && self.timeline.has_room_for(self.run.bytes().await?) {
            return self.fork().await;
        }
        let checkpoint = self.timeline.checkpoint_before(wanted);
        if !self.timeline.has_room_for(checkpoint.board.bytes()) {
            return Err(Fault::limit(
                "this board is too large for its past generations to be replayed",
            ));
        }
        let board = if checkpoint.moment.edits == edited.edits {
            checkpoint.board.clone()
        } else {
            let board = self.board_at(edited).await?;
            self.timeline.add_checkpoint(board.clone());
            board
        };
        Ok(self.setup_of(board))
    }

    /// Goes straight to a later `board` of the same run, in place of stepping there.
    pub async fn skip_to(&mut self, board: L) -> Result<()> {
        (self.run, self.partner) = self.load(&self.backend, &board).await?;
        if self.timeline.has_room_for(board.bytes()) {
            self.timeline.add_checkpoint(board);
        }
        Ok(())
    }

    /// Does a few milliseconds of work towards generation `goal`.
    pub async fn advance(&mut self, goal: u64) -> Result<()> {
        let began = Instant::now();
        let first = self.generation();
        let stop = self.timeline.pending().map_or(goal, |edit| edit.generation.min(goal));
        match &mut self.partner {
            Some(partner) => partner.advance(&mut self.run, stop).await,
            None => self.run.advance(stop).await,
        }?;
        self.until_checkpoint = self.until_checkpoint.saturating_sub(began.elapsed());
        self.replay_due_edits().await?;
        if self.until_checkpoint.is_zero() && self.generation() > first {
            self.take_checkpoint().await?;
        }
        Ok(())
    }

    /// Starts going to another moment. The caller then advances to that moment's generation.
    pub async fn seek(&mut self, to: Moment) -> Result<()> {
        self.catch_up().await?;
        while self.timeline.made > to.edits && self.generation() <= to.generation {
            let last = self.timeline.edit(self.timeline.made - 1);
            if last.generation < self.generation() {
                break;
            }
            let reversed = match last.change {
                Change::World { before, after } => Change::World { before: after, after: before },
                ref flips @ Change::Flips(_) => flips.clone(),
            };
            self.apply(&reversed).await?;
            self.timeline.made -= 1;
        }
        if !self.timeline.leads(self.now(), to) {
            self.rewind(to, self.backend.clone()).await?;
        }
        self.timeline.wanted = to.edits;
        self.replay_due_edits().await
    }

    /// Returns whether older edits had to be forgotten to make room.
    pub async fn edit(&mut self, gesture: u64, edit: L::Edit) -> Result<bool> {
        let mut changes = L::changes(edit, &mut self.run).await?;
        changes.retain(|change| !matches!(change, Change::Flips(flips) if flips.is_empty()));
        for change in changes {
            self.apply(&change).await?;
            self.timeline.record(self.generation(), gesture, change);
        }
        let Some(moment) = self.timeline.overflow() else { return Ok(false) };
        let board = self.board_at(moment).await?;
        self.timeline.start_from(Checkpoint { moment, board });
        Ok(true)
    }

    /// Reverses the edits that `gesture` has just made, as a further part of that gesture.
    pub async fn take_back(&mut self, gesture: u64) -> Result<()> {
        let now = self.generation();
        let latest = (0..self.timeline.made).rev().map(|index| self.timeline.edit(index));
        let own = latest.take_while(|edit| (edit.gesture, edit.generation) == (gesture, now));
        let flips = own.fold(Pattern::default(), |all, edit| match &edit.change {
            Change::Flips(flips) => all.differences(flips),
            Change::World { .. } => all,
        });
        if !flips.is_empty() {
            let change = Change::Flips(flips);
            self.apply(&change).await?;
            self.timeline.record(now, gesture, change);
        }
        Ok(())
    }

    pub async fn change_backend(&mut self, backend: Backend) -> Result<()> {
        self.catch_up().await?;
        let board = self.run.snapshot().await?;
        self.run = self.start(&backend, &board).await?;
        self.backend = backend;
        self.revision += 1;
        Ok(())
    }

    /// Moves to the CPU, if the board is on a GPU. If the GPU has failed, the board is rebuilt from its history.
    /// Returns the generation that the board was at, which may have to be reached again.
    pub async fn leave_gpu(&mut self) -> Result<u64> {
        let now = self.now();
        self.partner = None;
        if self.run.backend().gpu().is_some() && self.change_backend(Backend::cpu()).await.is_err()
        {
            self.rewind(now, Backend::cpu()).await?;
            self.timeline.wanted = self.timeline.wanted.max(now.edits);
            self.replay_due_edits().await?;
        }
        Ok(now.generation)
    }

    /// Starts or stops running a second engine beside the first.
    pub async fn compare_with(&mut self, backend: Option<Backend>, races: bool) -> Result<()> {
        self.partner = match backend {
            Some(backend) => {
                let board = self.run.snapshot().await?;
                Some(Partner::new(self.start(&backend, &board).await?, races))
            }
            None => None,
        };
        self.revision += 1;
        Ok(())
    }

    fn setup_of(&self, board: L) -> Setup<L> {
        Setup {
            moves: self.moves_after(&board),
            notes: self.notes.clone(),
            ..Setup::new("", board)
        }
    }

    fn now(&self) -> Moment {
        Moment { generation: self.generation(), edits: self.timeline.made }
    }

    /// Goes back to the last checkpoint that leads to a moment.
    async fn rewind(&mut self, to: Moment, backend: Backend) -> Result<()> {
        let Checkpoint { moment, board } = self.timeline.checkpoint_before(to);
        let made = moment.edits;
        (self.run, self.partner) = self.load(&backend, board).await?;
        self.backend = backend;
        self.timeline.made = made;
        self.revision += 1;
        Ok(())
    }

    /// The board at an earlier moment, replayed in a separate run.
    async fn board_at(&self, to: Moment) -> Result<L> {
        let from = self.timeline.checkpoint_before(to);
        let mut run = self.start(&self.backend, &from.board).await?;
        for edit in (from.moment.edits..to.edits).map(|index| self.timeline.edit(index)) {
            run.run_to(edit.generation).await?;
            match edit.change {
                Change::Flips(ref flips) => run.flip(flips).await?,
                Change::World { after, .. } => {
                    run = self.start(&self.backend, &run.snapshot().await?.moved_to(after)?).await?
                }
            }
        }
        run.snapshot().await
    }

    async fn replay_due_edits(&mut self) -> Result<()> {
        while let Some(due) =
            self.timeline.pending().filter(|edit| edit.generation == self.generation())
        {
            self.apply(&due.change.clone()).await?;
            self.timeline.made += 1;
        }
        Ok(())
    }

    async fn apply(&mut self, change: &Change<L>) -> Result<()> {
        self.catch_up().await?;
        self.revision += 1;
        match change {
            Change::Flips(flips) => {
                self.run.flip(flips).await?;
                if let Some(partner) = &mut self.partner {
                    partner.run.flip(flips).await?;
                }
            }
            &Change::World { after, .. } => {
                let board = self.run.snapshot().await?.moved_to(after)?;
                (self.run, self.partner) = self.load(&self.backend, &board).await?;
            }
        }
        Ok(())
    }

    /// Brings the partner to the main run's generation. A race starts again from the main run's board.
    async fn catch_up(&mut self) -> Result<()> {
        let Some(partner) = &mut self.partner else { return Ok(()) };
        if partner.races() {
            let backend = partner.run.backend().clone();
            return self.compare_with(Some(backend), true).await;
        }
        partner.run.run_to(self.run.generation()).await
    }

    /// Nothing is replaced until all has loaded, so a failure leaves the board as it was.
    async fn load(&self, backend: &Backend, board: &L) -> Result<(Run<L>, Option<Partner<L>>)> {
        let partner = match &self.partner {
            Some(partner) => {
                Some(Partner::new(self.start(partner.run.backend(), board).await?, partner.races()))
            }
            None => None,
        };
        Ok((self.start(backend, board).await?, partner))
    }

    async fn start(&self, backend: &Backend, board: &L) -> Result<Run<L>> {
        Box::pin(Run::start(backend, board, &self.moves_after(board))).await
    }

    /// The scripted moves still to come, less any that are off a board that the user has made smaller.
    fn moves_after(&self, board: &L) -> Vec<Move<L::Cell>> {
        let is_to_come = |next: &&Move<L::Cell>| {
            next.generation > board.generation() && L::locate(board.world(), next.cell).is_ok()
        };
        self.moves.iter().filter(is_to_come).copied().collect()
    }

    async fn take_checkpoint(&mut self) -> Result<()> {
        // The work that is queued is stepping, and is no part of a checkpoint's cost.
        let bytes = self.run.bytes().await?;
        let began = Instant::now();
        let has_room = self.timeline.has_room_for(bytes);
        if has_room {
            self.timeline.add_checkpoint(self.run.snapshot().await?);
        }
        // Measuring a board drains the GPU's queue, so one that is too large is seldom measured again.
        let least = if has_room { SHORTEST_REPLAY } else { 50 * SHORTEST_REPLAY };
        self.until_checkpoint = least.max(began.elapsed() * REPLAY_TO_CHECKPOINT);
        Ok(())
    }
}
