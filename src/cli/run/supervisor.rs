//! Watches over a run: shows its progress, keeps its checkpoint, and stops it at Ctrl-C.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use super::checkpoint::Checkpoint;
use crate::cli::Answer;
use crate::cli::console::{self, Progress};
use crate::cli::interrupt::Interrupt;
use crate::study::forecast::Forecast;
use crate::{Result, words};

/// The pace is taken over this long.
const LOOK: Duration = Duration::from_secs(10);

pub struct Supervisor {
    generations: Range<u64>,
    checkpoint: Option<Checkpoint>,
    interrupt: Interrupt,
    bar: Progress,
    /// When the pace was last taken, and the generation then. None once the user has been warned.
    looked: Option<(Instant, u64)>,
}

impl Supervisor {
    pub fn new(generations: Range<u64>, checkpoint: Option<Checkpoint>) -> Result<Self> {
        Ok(Self {
            generations: generations.clone(),
            checkpoint,
            interrupt: Interrupt::catch()?,
            bar: Progress::new("generations"),
            looked: Some((Instant::now(), generations.start)),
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
        self.warn_if_endless(generation);
        let flow = self.show_generation(generation);
        let is_last = flow.is_break() || generation == self.generations.end;
        self.checkpoint
            .as_mut()
            .map_or(Ok(()), |checkpoint| checkpoint.keep(is_last, save))
            .map(|()| flow)
    }

    /// It is not refused, since a board may yet settle, and a run that is stopped keeps its results.
    fn warn_if_endless(&mut self, generation: u64) {
        let Some((began, from)) = self.looked.filter(|(began, _)| began.elapsed() > LOOK) else {
            return;
        };
        let forecast =
            Forecast::if_endless(generation - from, self.generations.end - from, began.elapsed());
        self.looked = forecast.is_none().then(|| (Instant::now(), generation));
        if let Some(Forecast { time, affordable }) = forecast {
            self.bar.aside(|| console::notice(format_args!(
                "at this pace the run needs about {time}, and a minute makes {affordable} generations or so; \
                 Ctrl-C stops it and writes its results"
            )));
        }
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
