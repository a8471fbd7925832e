//! A question about a board that is answered in the background, and asked again when its subject changes.

use crate::fault::{Fault, Result};
use crate::viewer::state::jobs::Job;

/// The `Key` says what is being asked about. While there is none, nothing is asked.
pub struct Inquiry<Key, Answer> {
    key: Option<Key>,
    job: Option<Job<Answer>>,
    pub answer: Option<Result<Answer>>,
}

impl<Key, Answer> Default for Inquiry<Key, Answer> {
    fn default() -> Self {
        Self { key: None, job: None, answer: None }
    }
}

impl<Key: Copy + PartialEq, Answer> Inquiry<Key, Answer> {
    pub fn is_asked(&self) -> bool {
        self.key.is_some()
    }

    /// The answer, unless there is none yet or the work has failed.
    pub fn found(&self) -> Option<&Answer> {
        self.answer.as_ref()?.as_ref().ok()
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.answer.as_ref()?.as_ref().err()
    }

    pub(super) fn has_answered(&self, key: Key) -> bool {
        self.key == Some(key) && self.job.is_none() && self.found().is_some()
    }

    /// If the key has changed, drops the last job and its answer, and starts again.
    pub(super) fn ask(&mut self, key: Option<Key>, start: impl FnOnce(Key) -> Result<Job<Answer>>) {
        if key != self.key {
            *self = Self::default();
            self.keep_up(key, start);
        }
    }

    /// As [`Self::ask`], for a subject that changes all the time. A job is left to finish, and its answer stays until
    /// the next has come.
    pub(super) fn keep_up(
        &mut self,
        key: Option<Key>,
        start: impl FnOnce(Key) -> Result<Job<Answer>>,
    ) {
        let Some(key) = key else { return *self = Self::default() };
        if self.job.is_none() && self.key.replace(key) != Some(key) {
            match start(key) {
                Ok(job) => self.job = Some(job),
                Err(refusal) => self.answer = Some(Err(refusal)),
            }
        }
    }

    /// Drops a job that has not finished, so that it starts again when next asked for.
    pub(super) fn interrupt(&mut self) {
        if self.job.is_some() {
            *self = Self::default();
        }
    }

    pub(super) fn refresh(&mut self) {
        self.answer = Job::collect(&mut self.job).or(self.answer.take());
    }
}
