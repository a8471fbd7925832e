//! Slow work, each piece on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use super::Viewer;
use crate::viewer::messages::{Command, Visit};
use crate::viewer::player::Wake;
use crate::viewer::session::Session;
use crate::{Error, Result};

/// What a job leaves to be done to the viewer.
type Outcome = Result<Box<dyn FnOnce(&mut Viewer) + Send>>;

/// How a job and the viewer hear of each other.
pub struct Control {
    cancelled: AtomicBool,
    percent: AtomicU32,
    wake: Wake,
}

impl Control {
    /// Fails once the job has been cancelled.
    pub fn report(&self, done: u64, total: u64) -> Result<()> {
        let percent = (100 * u128::from(done) / u128::from(total.max(1))) as u32;
        if self.percent.swap(percent, Ordering::Relaxed) != percent {
            (self.wake)();
        }
        if self.is_cancelled() { Err(Error::Limit("cancelled".into())) } else { Ok(()) }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// What a job is for. The user can cancel any but a save, and closing the window abandons them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Opening,
    Thinking,
    Hint,
    Ancestry,
    /// Anything else that is of no use once another board has been opened.
    AboutBoard,
    Other,
    /// It is writing a file, so closing the window cancels it, and waits for it to tidy up.
    Writing,
    /// It must finish.
    Saving,
}

impl Task {
    pub fn is_about_board(self) -> bool {
        matches!(self, Self::Hint | Self::Ancestry | Self::AboutBoard)
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Writing | Self::Saving)
    }
}

pub struct Job {
    pub label: String,
    pub task: Task,
    control: Arc<Control>,
    outcome: Receiver<Outcome>,
}

impl Job {
    pub fn cancel(&self) {
        self.control.cancelled.store(self.task != Task::Saving, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.control.is_cancelled()
    }

    pub fn percent(&self) -> u32 {
        self.control.percent.load(Ordering::Relaxed)
    }
}

impl Viewer {
    /// Does `work` in the background, and `then` with its result. A failure becomes a message.
    pub(super) fn spawn<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        task: Task,
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let control = Arc::new(Control {
            cancelled: false.into(),
            percent: 0.into(),
            wake: Arc::clone(&self.wake),
        });
        let (sender, outcome) = mpsc::channel::<Outcome>();
        self.jobs.push(Job { label: label.into(), task, control: Arc::clone(&control), outcome });
        std::thread::spawn(move || {
            let result = work(&control);
            // The viewer may have closed.
            let _ = sender.send(
                result.map(|value| Box::new(move |viewer: &mut Self| then(viewer, value)) as _),
            );
            (control.wake)();
        });
    }

    pub(super) fn visit<T: Send + 'static>(
        &mut self,
        visit: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let (visit, reply) = Reply::to(visit);
        self.send(Command::Visit(visit));
        reply
    }

    pub(super) fn cancel_jobs(&self, chosen: impl Fn(Task) -> bool) {
        self.jobs.iter().filter(|job| chosen(job.task)).for_each(Job::cancel);
    }

    /// One at a time, since what is done for one may cancel others.
    pub(super) fn collect_jobs(&mut self) {
        let ended = |(index, job): (usize, &Job)| match job.outcome.try_recv() {
            Err(TryRecvError::Empty) => None,
            outcome => Some((index, outcome)),
        };
        while let Some((index, outcome)) = self.jobs.iter().enumerate().find_map(ended) {
            let job = self.jobs.remove(index);
            match outcome {
                _ if job.is_cancelled() => {}
                Ok(Ok(then)) => then(self),
                Ok(Err(failure)) => self.job_failed(failure),
                Err(_) => self.job_failed(Error::Limit(format!("{} failed", job.label))),
            }
        }
    }

    /// Whatever was waiting for a save must not go ahead.
    fn job_failed(&mut self, failure: Error) {
        (self.leaving, self.is_closing) = (None, false);
        self.say(Err(failure));
    }
}

/// An answer from the session, for a job to wait for.
pub struct Reply<T>(Receiver<Result<T>>);

impl<T: Send + 'static> Reply<T> {
    /// A visit to be sent to a session, and the reply to it.
    pub fn to<S>(visit: impl FnOnce(&mut S) -> Result<T> + Send + 'static) -> (Visit<S>, Self) {
        let (sender, reply) = mpsc::channel();
        // Whoever asked may have stopped listening.
        (Box::new(move |session| _ = sender.send(visit(session))), Self(reply))
    }

    pub fn wait(self) -> Result<T> {
        self.0.recv().unwrap_or_else(|_| Err(Error::Limit("the board was closed".into())))
    }
}
