//! Locks a file that long work resumes from, and times the saves to it.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use crate::fault::{Fault, Result};
use crate::format::Scratch;
use crate::host::Instant;

/// The least time between saves.
const INTERVAL: Duration = Duration::from_secs(5);
/// The work runs for at least this many times as long as the last save took.
const RUNNING_TO_SAVING: u32 = 20;

pub struct Autosave {
    due: Instant,
    /// Keeps other runs out. The lock is on a separate file, because each save replaces the saved one.
    _lock: (Scratch, File),
}

impl Autosave {
    /// Locks the `real` file that `path` resolves to.
    pub fn claim(path: &Path, real: &Path) -> Result<Self> {
        let name = path.display();
        let hidden = format!(".{}.lock", real.file_name().unwrap_or_default().display());
        let lock = Scratch::lock(real.with_file_name(hidden))
            .map_err(|cause| Fault::io(format_args!("cannot lock {name}"), cause))?;
        let in_use =
            || format!("{name} is in use by another run; name another file, or stop that run");
        Ok(Self { due: Instant::now(), _lock: lock.ok_or_else(|| Fault::input(in_use()))? })
    }

    /// Saves if a save is due, or if this is the last.
    pub async fn save_if_due(
        &mut self,
        is_last: bool,
        save: impl AsyncFnOnce() -> Result<()>,
    ) -> Result<()> {
        let began = Instant::now();
        if is_last || began >= self.due {
            save().await?;
            self.due = Instant::now() + INTERVAL.max(began.elapsed() * RUNNING_TO_SAVING);
        }
        Ok(())
    }
}
