//! Runs a playback on a thread, so that the CPU engines and large saves never delay a frame. In a web page it runs
//! between frames.

use std::sync::Arc;
use std::time::Duration;

use flume::{Receiver, RecvTimeoutError, Sender, WeakSender};

use super::messages::{Command, Playable, Update};
use super::playback::Playback;
use crate::device::spawn;
use crate::host::{self, Instant};

pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Wakes the viewer for each update, and when dropped.
struct Outbox<L: Playable> {
    updates: Option<Sender<Update<L>>>,
    wake: Wake,
}

impl<L: Playable> Drop for Outbox<L> {
    fn drop(&mut self) {
        self.updates = None;
        (self.wake)();
    }
}

/// Runs until `inbox` is closed. The engine is dropped before `outbox`, whose closing tells the viewer so.
async fn play<L: Playable>(
    outbox: Outbox<L>,
    inbox: Receiver<Command<L>>,
    mut playback: Playback<L>,
) {
    loop {
        host::yield_now().await;
        let command = match playback.next_work() {
            Some(due) => host::receive(&inbox, due.saturating_duration_since(Instant::now())).await,
            None => inbox.recv_async().await.map_err(RecvTimeoutError::from),
        };
        match command {
            Ok(command) => playback.handle(command).await,
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let Some(update) = playback.work().await else { continue };
                if outbox.updates.as_ref().is_some_and(|updates| updates.send(update).is_ok()) {
                    (outbox.wake)();
                }
            }
        }
    }
}

pub struct Player<L: Playable> {
    /// Dropping this tells the playback to end.
    commands: Option<Sender<Command<L>>>,
    updates: Receiver<Update<L>>,
}

impl<L: Playable> Player<L> {
    /// `wake` is called whenever there is an update to collect.
    pub fn spawn(playback: Playback<L>, wake: Wake) -> Self {
        let (commands, inbox) = flume::unbounded();
        let (outbox, updates) = flume::unbounded();
        let outbox = Outbox { updates: Some(outbox), wake };
        spawn(async move || play(outbox, inbox, playback).await);
        Self { commands: Some(commands), updates }
    }

    pub fn send(&self, command: Command<L>) {
        // A playback that has panicked is reported by `has_crashed`.
        if let Some(commands) = &self.commands {
            let _ = commands.send(command);
        }
    }

    /// A way to send commands that does not keep the playback from ending.
    pub fn address(&self) -> Option<WeakSender<Command<L>>> {
        self.commands.as_ref().map(Sender::downgrade)
    }

    pub fn updates(&self) -> impl Iterator<Item = Update<L>> {
        self.updates.try_iter()
    }

    /// Only a panic ends the playback before the player is dropped.
    pub fn has_crashed(&self) -> bool {
        self.updates.is_disconnected()
    }
}

impl<L: Playable> Drop for Player<L> {
    /// Some drivers crash if the process ends while a thread is inside them, so this waits for the
    /// thread, but not for as long as the reference engine can take over one generation.
    fn drop(&mut self) {
        self.commands = None;
        while !host::IS_PAGE && self.updates.recv_timeout(Duration::from_secs(5)).is_ok() {}
    }
}
