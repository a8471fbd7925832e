//! The thread on which a playback runs.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::playback::{Command, Playback, Update};

pub type Wake = Arc<dyn Fn() + Send + Sync>;

pub struct Player {
    /// Dropping this tells the thread to end.
    commands: Option<Sender<Command>>,
    updates: Receiver<Update>,
}

impl Player {
    /// `wake` is called whenever there is an update to collect.
    pub fn spawn(mut playback: Playback, wake: Wake) -> Self {
        let (commands, inbox) = mpsc::channel();
        let (outbox, updates) = mpsc::channel();
        std::thread::spawn(move || {
            loop {
                let command = match playback.next_work() {
                    Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
                    None => inbox.recv().map_err(RecvTimeoutError::from),
                };
                match command {
                    Ok(command) => playback.obey(command),
                    Err(RecvTimeoutError::Disconnected) => break,
                    Err(RecvTimeoutError::Timeout) => {
                        if let Some(update) = playback.work()
                            && outbox.send(update).is_ok()
                        {
                            wake();
                        }
                    }
                }
            }
            // The engine must be gone before the closing of `outbox` says that this has ended.
            drop(playback);
        });
        Self { commands: Some(commands), updates }
    }

    pub fn send(&self, command: Command) {
        // The thread ends only when this is dropped.
        let _ = self.commands.as_ref().map(|commands| commands.send(command));
    }

    pub fn updates(&self) -> impl Iterator<Item = Update> {
        self.updates.try_iter()
    }
}

impl Drop for Player {
    /// Some drivers crash if the process ends while a thread is inside them, so this waits for the
    /// thread, but not for as long as the reference engine can take over one generation.
    fn drop(&mut self) {
        self.commands = None;
        while self.updates.recv_timeout(Duration::from_secs(5)).is_ok() {}
    }
}
