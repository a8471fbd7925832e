//! Watches over a run: shows its progress, keeps its checkpoint, and stops it at Ctrl-C.

use std::ops::{ControlFlow, Range};

use super::checkpoint::Checkpoint;
use crate::cli::Answer;
use crate::cli::console::{self, Progress};
use crate::cli::interrupt::Interrupt;
use crate::{Result, words};

pub struct Supervisor {
    generations: Range<u64>,
    checkpoint: Option<Checkpoint>,
    interrupt: Interrupt,
    bar: Progress,
}

impl Supervisor {
    pub fn new(generations: Range<u64>, checkpoint: Option<Checkpoint>) -> Result<Self> {
        Ok(Self {
            generations,
            checkpoint,
            interrupt: Interrupt::catch()?,
            bar: Progress::new("generations"),
        })
    }

    /// For work other than the run itself. Says whether to go on.
    pub fn show(&mut self, done: u64, total: u64) -> ControlFlow<()> {
        self.bar.show(done, total);
        self.interrupt.flow()
    }

    pub fn show_generation(&mut self, generation: u64) -> ControlFlow<()> {
        let Range { start, end } = self.generations;
        self.show(generation - start, end - start)
    }

    /// The run is at `generation`, which `save` writes to a checkpoint. Says whether to go on.
    pub fn observe(
        &mut self,
        generation: u64,
        save: impl FnOnce(&Checkpoint) -> Result<()>,
    ) -> Result<ControlFlow<()>> {
        let flow = self.show_generation(generation);
        let is_last = flow.is_break() || generation == self.generations.end;
        self.checkpoint
            .as_mut()
            .map_or(Ok(()), |checkpoint| checkpoint.keep(is_last, save))
            .map(|()| flow)
    }

    pub fn finish(self, generation: u64) -> Answer {
        drop(self.bar);
        if !self.interrupt.has_come() {
            return Answer::Yes;
        }
        console::notice(format_args!(
            "interrupted; the results are those of generation {}",
            words::grouped(generation)
        ));
        Answer::Interrupted
    }
}
