//! The thread on which a playback runs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::messages::{Command, Update};
use super::playback::Playback;
use super::volume::VolumePlayback;
use super::{Show, Subject};
use crate::device::Search;
use crate::engine::Engines;
use crate::{Error, Result};

pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// The playback of a flat board, or of a volume.
pub trait Stage: Send {
    /// What is to be sent next.
    fn update(&mut self) -> &mut Update;

    fn obey(&mut self, command: Command) -> Result<()>;

    /// When [`Self::work`] next has something to do, unless a command comes first.
    fn next_work(&self) -> Option<Instant>;

    /// Does a moment's work, and gives an update if anything has changed.
    fn work(&mut self) -> Option<Update>;
}

pub fn stage(show: Show, search: Search) -> Result<Box<dyn Stage>> {
    let Show { subject, running, pause_at, opens_at, .. } = show;
    Ok(match subject {
        Subject::Flat(session) => {
            Box::new(Playback::new(*session, search, running, pause_at, opens_at)?)
        }
        Subject::Volume(session) => {
            Box::new(VolumePlayback::new(*session, search, running, pause_at))
        }
    })
}

fn obey(playback: &mut Box<dyn Stage>, command: Command) {
    let done = playback.update().status.commands_done + 1;
    let outcome = match command {
        Command::Replace(show, search) => stage(*show, search).map(|next| *playback = next),
        command => playback.obey(command),
    };
    playback.update().messages.extend(outcome.err().map(Err));
    playback.update().status.commands_done = done;
}

/// Until there can be no more commands. The engine is gone before the closing of `outbox` says so.
fn play(
    mut playback: Box<dyn Stage>,
    inbox: &Receiver<Command>,
    outbox: &Sender<Update>,
    wake: &Wake,
) {
    loop {
        let command = match playback.next_work() {
            Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        match command {
            Ok(command) => obey(&mut playback, command),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let Some(update) = playback.work() else { continue };
                if outbox.send(update).is_ok() {
                    wake();
                }
            }
        }
    }
}

pub struct Player {
    /// Dropping this tells the thread to end.
    commands: Option<Sender<Command>>,
    updates: Receiver<Update>,
    crashed: Arc<AtomicBool>,
}

impl Player {
    /// `wake` is called whenever there is an update to collect.
    pub fn spawn(playback: Box<dyn Stage>, wake: Wake) -> Self {
        let (commands, inbox) = mpsc::channel();
        let (outbox, updates) = mpsc::channel();
        let crashed = Arc::new(AtomicBool::new(false));
        let has_crashed = Arc::clone(&crashed);
        std::thread::spawn(move || {
            if catch_unwind(AssertUnwindSafe(|| play(playback, &inbox, &outbox, &wake))).is_err() {
                has_crashed.store(true, Ordering::Relaxed);
                wake();
            }
        });
        Self { commands: Some(commands), updates, crashed }
    }

    pub fn send(&self, command: Command) {
        // The thread ends only when this is dropped.
        if let Some(commands) = &self.commands {
            let _ = commands.send(command);
        }
    }

    pub fn updates(&self) -> impl Iterator<Item = Update> {
        self.updates.try_iter()
    }

    /// Only a panic ends the thread while this exists.
    pub fn has_crashed(&self) -> bool {
        self.crashed.load(Ordering::Relaxed)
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

/// What to tell the user, if the CPU could go on after this fault.
pub fn handover(engines: &Engines, fault: &Error) -> Option<String> {
    let is_the_gpus = engines.gpu().is_some() && matches!(fault, Error::Gpu(_) | Error::Limit(_));
    is_the_gpus.then(|| format!("Going on, on the CPU: {fault}"))
}
