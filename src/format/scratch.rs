//! Files that must not outlive the program, even if it ends with no time to unwind.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;

static ALL: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file that is removed on drop.
pub struct Scratch(PathBuf);

impl Scratch {
    /// Creates a hidden file, with the usual permissions and not `tempfile`'s private ones.
    pub fn create(folder: &Path) -> io::Result<(File, Self)> {
        let mut all = ALL.lock();
        let made = tempfile::Builder::new()
            .prefix(".lifeplus-")
            .make_in(folder, |path| File::create_new(path));
        let (file, path) = made?.keep()?;
        all.push(path.clone());
        Ok((file, Self(path)))
    }

    /// Opens and locks a file. Returns `None` if another process holds the lock.
    pub fn lock(path: PathBuf) -> io::Result<Option<(Self, File)>> {
        let mut all = ALL.lock();
        let file = File::options().append(true).read(true).create(true).open(&path)?;
        match file.try_lock() {
            // The last holder of the lock removed the file after it was opened here.
            Ok(()) if !path.exists() => return Ok(None),
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(cause)) if cause.kind() != io::ErrorKind::Unsupported => {
                return Err(cause);
            }
            _ => all.push(path.clone()),
        }
        Ok(Some((Self(path), file)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Removes every scratch file before the program exits. No more can be made afterwards.
    pub fn remove_all() {
        // This thread may already hold the mutex, if memory ran out while it did.
        let Some(all) = ALL.try_lock_for(Duration::from_secs(1)) else { return };
        all.iter().for_each(|path| _ = std::fs::remove_file(path));
        std::mem::forget(all);
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut all = ALL.lock();
        _ = std::fs::remove_file(&self.0);
        all.retain(|path| *path != self.0);
    }
}
