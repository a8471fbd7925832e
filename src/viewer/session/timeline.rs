//! A board's history. Life is deterministic, so the history is only the user's edits, and a few checkpoints from which
//! to replay them. Stepping back, reset, undo and redo are all a replay.

use crate::engine::Runnable;
use crate::model::Pattern;

#[derive(Clone)]
pub enum Change<L: Runnable> {
    /// The planes of each cell that change. Applying it twice undoes it.
    Flips(Pattern),
    World {
        before: L::World,
        after: L::World,
    },
}

pub struct Record<L: Runnable> {
    pub generation: u64,
    /// The edits of one gesture are undone together.
    pub gesture: u64,
    pub change: Change<L>,
    /// Unique to this edit, so it tells whether the board is as it was saved.
    serial: u64,
}

/// A point in the history: a generation, and how many of the edits have been made by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub generation: u64,
    pub edits: usize,
}

pub struct Checkpoint<L> {
    pub moment: Moment,
    pub board: L,
}

/// A reset or some steps back, which can be undone as an edit can.
#[derive(Clone, Copy)]
struct Jump {
    from: Moment,
    to: Moment,
}

pub struct Timeline<L: Runnable> {
    /// In the order of their generations. Those beyond `wanted` can be redone.
    edits: Vec<Record<L>>,
    /// How many of the edits have been applied to the board.
    pub made: usize,
    /// How many edits the board should have, once a replay reaches them.
    pub wanted: usize,
    /// The jumps that can be undone and redone, each as a stack.
    jumps: Vec<Jump>,
    undone_jumps: Vec<Jump>,
    /// The first is the start, which is outside the budget.
    checkpoints: Vec<Checkpoint<L>>,
    /// In bytes, for the edits and again for the checkpoints.
    budget: usize,
    edit_bytes: usize,
    serials: u64,
    /// The serial of the last edit that has been forgotten.
    first_serial: u64,
}

impl<L: Runnable> Record<L> {
    fn bytes(&self) -> usize {
        size_of::<Self>() + if let Change::Flips(cells) = &self.change { cells.bytes() } else { 0 }
    }
}

impl<L: Runnable> Timeline<L> {
    pub fn new(board: L, budget: usize) -> Self {
        let start =
            Checkpoint { moment: Moment { generation: board.generation(), edits: 0 }, board };
        Self {
            edits: Vec::new(),
            made: 0,
            wanted: 0,
            jumps: Vec::new(),
            undone_jumps: Vec::new(),
            checkpoints: vec![start],
            budget,
            edit_bytes: 0,
            serials: 0,
            first_serial: 0,
        }
    }

    pub fn first_generation(&self) -> u64 {
        self.checkpoints[0].moment.generation
    }

    pub fn edit(&self, index: usize) -> &Record<L> {
        &self.edits[index]
    }

    /// The next edit that a replay has to make.
    pub fn pending(&self) -> Option<&Record<L>> {
        self.edits[..self.wanted].get(self.made)
    }

    /// Changes with every edit, and changes back when that is undone.
    pub fn version(&self) -> u64 {
        self.edits[..self.wanted].last().map_or(self.first_serial, |edit| edit.serial)
    }

    /// A generation, with the edits that were made up to then.
    pub fn at(&self, generation: u64) -> Moment {
        let generation = generation.max(self.first_generation());
        Moment {
            generation,
            edits: self.edits[..self.wanted].partition_point(|edit| edit.generation <= generation),
        }
    }

    /// The board as it was last edited, or else as it started.
    pub fn last_edited(&self) -> Moment {
        self.at(self.edits[..self.wanted].last().map_or(0, |edit| edit.generation))
    }

    /// Records a jump back in time. Consecutive jumps are undone together.
    pub fn note_jump(&mut self, from: Moment, to: Moment) {
        if to < from {
            let earlier = self.jumps.pop_if(|last| last.to == from);
            self.jumps.push(Jump { from: earlier.map_or(from, |earlier| earlier.from), to });
            self.undone_jumps.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        self.wanted > 0 || self.jumps.last().is_some_and(|jump| jump.to.edits == 0)
    }

    pub fn can_redo(&self) -> bool {
        self.redone().is_some()
            || self.undone_jumps.last().is_some_and(|jump| jump.from.edits == self.wanted)
    }

    /// Where to go so as to take back the last jump or gesture, whichever came later.
    pub fn undo(&mut self) -> Option<Moment> {
        let jump = self.jumps.pop_if(|jump| jump.to.edits == self.wanted);
        self.undone_jumps.extend(jump);
        jump.map(|jump| jump.from).or_else(|| self.undone())
    }

    pub fn redo(&mut self) -> Option<Moment> {
        let jump = self.undone_jumps.pop_if(|jump| jump.from.edits == self.wanted);
        self.jumps.extend(jump);
        jump.map(|jump| jump.to).or_else(|| self.redone())
    }

    /// The moment just before the last gesture.
    pub fn undone(&self) -> Option<Moment> {
        let gesture =
            self.edits[..self.wanted].chunk_by(|a, b| a.gesture == b.gesture).next_back()?;
        Some(Moment { generation: gesture[0].generation, edits: self.wanted - gesture.len() })
    }

    /// The moment just after the next gesture.
    pub fn redone(&self) -> Option<Moment> {
        let gesture = self.edits[self.wanted..].chunk_by(|a, b| a.gesture == b.gesture).next()?;
        Some(Moment { generation: gesture.last()?.generation, edits: self.wanted + gesture.len() })
    }

    /// The gestures that are undone or redone, in order, on the way to having this many `edits`.
    pub fn gestures_until(&self, edits: usize) -> Vec<u64> {
        let between = &self.edits[edits.min(self.wanted)..edits.max(self.wanted)];
        let mut gestures: Vec<u64> = between.iter().map(|edit| edit.gesture).collect();
        gestures.dedup();
        if edits < self.wanted {
            gestures.reverse();
        }
        gestures
    }

    /// Whether replaying from one moment comes to the other.
    pub fn leads(&self, from: Moment, to: Moment) -> bool {
        from.generation <= to.generation
            && from.edits <= to.edits
            && (from.edits == to.edits || self.edits[from.edits].generation >= from.generation)
    }

    pub fn checkpoint_before(&self, to: Moment) -> &Checkpoint<L> {
        let usable = self.checkpoints.iter().filter(|checkpoint| self.leads(checkpoint.moment, to));
        usable.max_by_key(|checkpoint| checkpoint.moment).unwrap_or(&self.checkpoints[0])
    }

    /// Records an edit that has just been made, and drops whatever could have been redone.
    pub fn record(&mut self, generation: u64, gesture: u64, change: Change<L>) {
        self.edit_bytes -= self.edits.drain(self.made..).map(|edit| edit.bytes()).sum::<usize>();
        self.checkpoints.retain(|checkpoint| checkpoint.moment.edits <= self.made);
        self.jumps.retain(|jump| jump.from.edits <= self.made);
        self.undone_jumps.clear();
        self.serials += 1;
        let record = Record { generation, gesture, change, serial: self.serials };
        self.edit_bytes += record.bytes();
        self.edits.push(record);
        (self.made, self.wanted) = (self.edits.len(), self.edits.len());
    }

    pub fn has_room_for(&self, board_bytes: usize) -> bool {
        board_bytes <= self.budget
    }

    /// To stay within the budget, this thins the checkpoints where they are closest together.
    pub fn add_checkpoint(&mut self, board: L) {
        const MOST: usize = 200;
        let moment = Moment { generation: board.generation(), edits: self.made };
        let place = self.checkpoints.partition_point(|checkpoint| checkpoint.moment <= moment);
        self.checkpoints.insert(place.max(1), Checkpoint { moment, board });
        let bytes =
            |all: &[Checkpoint<L>]| all[1..].iter().map(|one| one.board.bytes()).sum::<usize>();
        while self.checkpoints.len() > MOST || bytes(&self.checkpoints) > self.budget {
            let generation =
                |index: usize| self.checkpoints.get(index).map(|one| one.moment.generation);
            let gap = |&index: &usize| {
                generation(index + 1)
                    .zip(generation(index - 1))
                    .map_or(u64::MAX, |(next, last)| next - last)
            };
            self.checkpoints.remove((1..self.checkpoints.len()).min_by_key(gap).unwrap_or(1));
        }
    }

    /// If the edits are over their budget, a moment after which the edits are well within it.
    pub fn overflow(&self) -> Option<Moment> {
        let mut left = Some(self.edit_bytes).filter(|&bytes| bytes > self.budget)?;
        let last = self.edits.iter().position(|edit| {
            left -= edit.bytes();
            left <= self.budget * 3 / 4
        })?;
        Some(Moment { generation: self.edits[last].generation, edits: last + 1 })
    }

    /// Makes a later moment the start, and forgets all before it.
    pub fn start_from(&mut self, start: Checkpoint<L>) {
        let mut kept = self.checkpoints.split_off(1);
        kept.retain(|one| self.leads(start.moment, one.moment));
        let forgotten = start.moment.edits;
        kept.insert(0, start);
        kept.iter_mut().for_each(|one| one.moment.edits -= forgotten);
        self.checkpoints = kept;
        self.jumps.clear();
        self.undone_jumps.clear();
        for edit in self.edits.drain(..forgotten) {
            (self.edit_bytes, self.first_serial) = (self.edit_bytes - edit.bytes(), edit.serial);
        }
        (self.made, self.wanted) = (self.made - forgotten, self.wanted - forgotten);
    }
}
