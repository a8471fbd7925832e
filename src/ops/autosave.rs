//! The care of a file that long work is saved in as it goes, and that it goes on from after a kill.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use crate::fault::{Fault, Result};
use crate::format::Scratch;
use crate::host::Instant;

/// Saves are at least this far apart, and take at most a twentieth of the time.
const INTERVAL: Duration = Duration::from_secs(5);
const RUNNING_TO_SAVING: u32 = 20;

pub struct Autosave {
    due: Instant,
    /// Keeps other runs out. It is on a file beside the kept one, which is itself replaced at each save.
    _lock: (Scratch, File),
}

impl Autosave {
    /// For the `real` file that a `path` stands for.
    pub fn claim(path: &Path, real: &Path) -> Result<Self> {
        let name = path.display();
        let hidden = format!(".{}.lock", real.file_name().unwrap_or_default().display());
        let lock = Scratch::lock(real.with_file_name(hidden))
            .map_err(|cause| Fault::io(format_args!("cannot lock {name}"), cause))?
            .ok_or_else(|| {
                Fault::input(format!(
                    "{name} is in use by another run; name another file, or stop that one"
                ))
            })?;
        Ok(Self { due: Instant::now(), _lock: lock })
    }

    /// Saves if it is time, or if this is the end.
    pub async fn keep(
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
