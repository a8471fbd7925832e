//! The thread on which a playback runs. A playback never blocks, and could be polled once a frame
//! instead; but the CPU's engines and large saves are real work, which a thread keeps out of the frames.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::messages::{Command, Playable, Update};
use super::playback::Playback;
use crate::device::Wait;

pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Until there can be no more commands. The engine is gone before the closing of `outbox` says so.
fn play<L: Playable>(
    mut playback: Playback<L>,
    inbox: &Receiver<Command<L>>,
    outbox: &Sender<Update<L>>,
    wake: &Wake,
) {
    loop {
        let command = match playback.next_work() {
            Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        match command {
            Ok(command) => playback.obey(command).wait(),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let Some(update) = playback.work().wait() else { continue };
                if outbox.send(update).is_ok() {
                    wake();
                }
            }
        }
    }
}

pub struct Player<L: Playable> {
    /// Dropping this tells the thread to end.
    commands: Option<Sender<Command<L>>>,
    updates: Receiver<Update<L>>,
    crashed: Arc<AtomicBool>,
}

impl<L: Playable> Player<L> {
    /// `wake` is called whenever there is an update to collect.
    pub fn spawn(playback: Playback<L>, wake: Wake) -> Self {
        let (commands, inbox) = mpsc::channel();
        let (outbox, updates) = mpsc::channel();
        let crashed = Arc::new(AtomicBool::new(false));
        let has_crashed = Arc::clone(&crashed);
        std::thread::spawn(move || {
            if catch_unwind(AssertUnwindSafe(|| play(playback, &inbox, &outbox, &wake))).is_err() {
                has_crashed.store(true, Ordering::Relaxed);
            }
            wake();
        });
        Self { commands: Some(commands), updates, crashed }
    }

    pub fn send(&self, command: Command<L>) {
        // The thread ends only when this is dropped.
        if let Some(commands) = &self.commands {
            let _ = commands.send(command);
        }
    }

    pub fn updates(&self) -> impl Iterator<Item = Update<L>> {
        self.updates.try_iter()
    }

    /// Only a panic ends the thread while this exists.
    pub fn has_crashed(&self) -> bool {
        self.crashed.load(Ordering::Relaxed)
    }
}

impl<L: Playable> Drop for Player<L> {
    /// Some drivers crash if the process ends while a thread is inside them, so this waits for the
    /// thread, but not for as long as the reference engine can take over one generation.
    fn drop(&mut self) {
        self.commands = None;
        while self.updates.recv_timeout(Duration::from_secs(5)).is_ok() {}
    }
}
