//! A board being watched and edited, with its history. There are no threads or pacing here.

mod edit;
mod partner;
#[cfg(test)]
mod tests;
mod timeline;

use std::time::{Duration, Instant};

pub use edit::Edit;
pub use partner::{Partner, Verdict};
pub use timeline::Moment;

use self::timeline::{Change, Checkpoint, Timeline};
use crate::Result;
use crate::engine::{EngineKind, Engines, Simulation};
use crate::format::Notes;
use crate::model::{Board, Move, World};
use crate::source::Setup;

/// For undo, and as much again for the boards that make stepping back quick.
const HISTORY_BYTES: usize = 256 << 20;

/// A checkpoint is worth taking once a replay would take this long,
const SHORTEST_REPLAY: Duration = Duration::from_millis(40);
/// and this many times as long as the last checkpoint took.
const REPLAY_TO_CHECKPOINT: u32 = 20;

pub struct Session {
    pub simulation: Simulation,
    pub engines: Engines,
    pub partner: Option<Partner>,
    pub notes: Notes,
    pub timeline: Timeline,
    /// Changes whenever the cells may have, other than by stepping.
    pub revision: u64,
    /// A scenario's script.
    moves: Vec<Move>,
    saved_version: u64,
    /// How much more stepping there can be before a checkpoint.
    until_checkpoint: Duration,
}

impl Session {
    pub fn new(setup: Setup, engines: Engines) -> Result<Self> {
        Self::with_budget(setup, engines, HISTORY_BYTES)
    }

    fn with_budget(setup: Setup, engines: Engines, budget: usize) -> Result<Self> {
        let Setup { mut board, moves, notes, .. } = setup;
        let mut simulation = Simulation::start(&engines, &board, &moves)?;
        if moves.iter().any(|due| due.generation == board.generation) {
            board = simulation.snapshot()?;
        }
        Ok(Self {
            simulation,
            engines,
            partner: None,
            notes,
            timeline: Timeline::new(board, budget),
            revision: 0,
            moves,
            saved_version: 0,
            until_checkpoint: SHORTEST_REPLAY,
        })
    }

    pub fn generation(&self) -> u64 {
        self.simulation.generation()
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.timeline.version() != self.saved_version
    }

    pub fn mark_saved(&mut self) {
        self.saved_version = self.timeline.version();
    }

    /// Whether a partner, if there is one, has reached the same generation.
    pub fn is_in_step(&self) -> bool {
        self.partner
            .as_ref()
            .is_none_or(|partner| partner.simulation.generation() == self.generation())
    }

    /// The board as it stands, and the moves still to come, from which a run can be started apart.
    pub fn fork(&mut self) -> Result<(Board, Vec<Move>)> {
        let board = self.simulation.snapshot()?;
        let moves = moves_after(&board, &self.moves);
        Ok((board, moves))
    }

    /// Does a moment's work towards generation `goal`.
    pub fn advance(&mut self, goal: u64) -> Result<()> {
        let (began, first) = (Instant::now(), self.generation());
        let stop = self.timeline.pending().map_or(goal, |edit| edit.generation.min(goal));
        match &mut self.partner {
            Some(partner) => partner.advance(&mut self.simulation, stop),
            None => self.simulation.advance(stop),
        }?;
        self.until_checkpoint = self.until_checkpoint.saturating_sub(began.elapsed());
        self.replay_due_edits()?;
        if self.until_checkpoint.is_zero() && self.generation() > first {
            self.take_checkpoint()?;
        }
        Ok(())
    }

    /// Sets out for another moment. It is reached by advancing to its generation.
    pub fn seek(&mut self, to: Moment) -> Result<()> {
        self.catch_up()?;
        while self.timeline.made > to.edits && self.generation() <= to.generation {
            let last = self.timeline.edit(self.timeline.made - 1);
            if last.generation < self.generation() {
                break;
            }
            let reversed = match last.change {
                Change::World { before, after } => Change::World { before: after, after: before },
                ref flips @ Change::Flips(_) => flips.clone(),
            };
            self.make(&reversed)?;
            self.timeline.made -= 1;
        }
        if !self.timeline.leads(self.now(), to) {
            let checkpoint = self.timeline.checkpoint_before(to);
            let (loaded, made) = (self.load(&checkpoint.board)?, checkpoint.moment.edits);
            self.adopt(loaded);
            self.timeline.made = made;
        }
        self.timeline.wanted = to.edits;
        self.replay_due_edits()
    }

    /// Says whether older edits had to be forgotten to make room.
    pub fn edit(&mut self, gesture: u64, edit: Edit) -> Result<bool> {
        let flips = edit.flips(&mut self.simulation)?;
        if flips.is_empty() { Ok(false) } else { self.record(gesture, Change::Flips(flips)) }
    }

    /// Cells that the new space has no room for are an error, unless they are to be `cropped`.
    pub fn change_world(&mut self, gesture: u64, world: World, cropped: bool) -> Result<bool> {
        let mut forgot = false;
        if cropped {
            let all = self.simulation.board()?.pattern;
            let mut kept = all.clone();
            kept.crop(world.space.extent());
            forgot = self.record(gesture, Change::Flips(all.differences(&kept)))?;
        }
        Ok(forgot
            | self
                .record(gesture, Change::World { before: self.simulation.world(), after: world })?)
    }

    pub fn change_engines(&mut self, engines: Engines) -> Result<()> {
        self.catch_up()?;
        self.simulation = start(&engines, &self.simulation.snapshot()?, &self.moves)?;
        (self.engines, self.revision) = (engines, self.revision + 1);
        Ok(())
    }

    /// Moves to the CPU, if the board is on a GPU. If that has failed, the board is rebuilt from its
    /// history. Gives the generation that it was at, which may have to be reached again.
    pub fn leave_gpu(&mut self) -> Result<u64> {
        let (now, cpu) = (self.now(), Engines::cpu());
        self.partner = None;
        if self.simulation.engine() == EngineKind::Gpu && self.change_engines(cpu.clone()).is_err()
        {
            let checkpoint = self.timeline.checkpoint_before(now);
            let (simulation, made) =
                (start(&cpu, &checkpoint.board, &self.moves)?, checkpoint.moment.edits);
            (self.engines, self.timeline.made) = (cpu, made);
            self.adopt((simulation, None));
            self.timeline.wanted = self.timeline.wanted.max(now.edits);
            self.replay_due_edits()?;
        }
        Ok(now.generation)
    }

    /// Starts or stops running a second engine beside the first.
    pub fn compare_with(&mut self, engines: Option<Engines>) -> Result<()> {
        let partner = engines.map(|engines| {
            let simulation = start(&engines, &self.simulation.snapshot()?, &self.moves)?;
            Ok(Partner::new(engines, simulation))
        });
        (self.partner, self.revision) = (partner.transpose()?, self.revision + 1);
        Ok(())
    }

    fn now(&self) -> Moment {
        Moment { generation: self.generation(), edits: self.timeline.made }
    }

    fn record(&mut self, gesture: u64, change: Change) -> Result<bool> {
        self.make(&change)?;
        self.timeline.record(self.generation(), gesture, change);
        let Some(moment) = self.timeline.overflow() else { return Ok(false) };
        let board = self.replay_apart(moment)?;
        self.timeline.start_from(Checkpoint { moment, board });
        Ok(true)
    }

    /// The board at an earlier moment, with ours left as it is.
    fn replay_apart(&self, to: Moment) -> Result<Board> {
        let from = self.timeline.checkpoint_before(to);
        let mut simulation = start(&self.engines, &from.board, &self.moves)?;
        for edit in (from.moment.edits..to.edits).map(|index| self.timeline.edit(index)) {
            simulation.run_to(edit.generation, |_| ())?;
            match edit.change {
                Change::Flips(ref flips) => simulation.flip(flips)?,
                Change::World { after, .. } => {
                    simulation = start(&self.engines, &moved(&mut simulation, after)?, &self.moves)?
                }
            }
        }
        simulation.snapshot()
    }

    fn replay_due_edits(&mut self) -> Result<()> {
        while let Some(due) =
            self.timeline.pending().filter(|edit| edit.generation == self.generation())
        {
            self.make(&due.change.clone())?;
            self.timeline.made += 1;
        }
        Ok(())
    }

    fn make(&mut self, change: &Change) -> Result<()> {
        self.catch_up()?;
        self.revision += 1;
        match change {
            Change::Flips(flips) => {
                self.simulation.flip(flips)?;
                self.partner.iter_mut().try_for_each(|partner| partner.simulation.flip(flips))
            }
            &Change::World { after, .. } => {
                let board = moved(&mut self.simulation, after)?;
                let loaded = self.load(&board)?;
                self.adopt(loaded);
                Ok(())
            }
        }
    }

    fn catch_up(&mut self) -> Result<()> {
        let generation = self.generation();
        self.partner
            .iter_mut()
            .try_for_each(|partner| partner.simulation.run_to(generation, |_| ()))
    }

    /// Nothing is replaced until all has loaded, so a failure leaves the board as it was.
    fn load(&self, board: &Board) -> Result<(Simulation, Option<Partner>)> {
        let partner = self.partner.as_ref().map(|Partner { engines, .. }| {
            Ok(Partner::new(engines.clone(), start(engines, board, &self.moves)?))
        });
        Ok((start(&self.engines, board, &self.moves)?, partner.transpose()?))
    }

    fn adopt(&mut self, loaded: (Simulation, Option<Partner>)) {
        (self.simulation, self.partner) = loaded;
        self.revision += 1;
    }

    fn take_checkpoint(&mut self) -> Result<()> {
        // The work that is queued is stepping, and is no part of a checkpoint's cost.
        let bytes = self.simulation.bytes()?;
        let began = Instant::now();
        if self.timeline.has_room_for(bytes) {
            self.timeline.add_checkpoint(self.simulation.snapshot()?);
        }
        self.until_checkpoint = SHORTEST_REPLAY.max(began.elapsed() * REPLAY_TO_CHECKPOINT);
        Ok(())
    }
}

fn start(engines: &Engines, board: &Board, moves: &[Move]) -> Result<Simulation> {
    Simulation::start(engines, board, &moves_after(board, moves))
}

/// The simulation's board in another world, if it fits.
fn moved(simulation: &mut Simulation, world: World) -> Result<Board> {
    let board = Board { world, ..simulation.snapshot()? };
    world.space.check_fits(&board.pattern).map(|()| board)
}

/// The user may have made the board smaller than its script expects.
fn moves_after(board: &Board, moves: &[Move]) -> Vec<Move> {
    let is_to_come =
        |next: &&Move| next.generation > board.generation && board.world.space.contains(next.cell);
    moves.iter().filter(is_to_come).copied().collect()
}
