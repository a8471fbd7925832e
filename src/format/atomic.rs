//! Writes a file beside its destination, and puts it in place only once it is complete.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result, words};

/// A path that has been shown to be writable.
pub struct Destination {
    /// As the user gave it.
    shown: PathBuf,
    /// With links followed, so that saving through one does not replace it.
    real: PathBuf,
}

/// A complete file that has not yet replaced its destination. Dropping it leaves no trace.
pub struct Staged<'a> {
    destination: &'a Destination,
    file: NamedTempFile,
}

impl Destination {
    /// Fails now, before any long work, if `path` could not be written later.
    pub fn new(path: &Path) -> Result<Self> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let destination = Self { shown: path.to_owned(), real };
        let probe = match destination.real.metadata() {
            Ok(old) if !old.is_file() => Err(io::Error::other("it is not a plain file")),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            _ => destination.temporary().map(drop),
        };
        probe.map_err(|cause| destination.failure(&cause))?;
        Ok(destination)
    }

    pub fn stage(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged<'_>> {
        let written = self.temporary().and_then(|file| {
            let mut buffered = BufWriter::with_capacity(1 << 16, file.as_file());
            write(&mut buffered)?;
            buffered.into_inner()?.sync_all()?;
            Ok(file)
        });
        Ok(Staged { destination: self, file: written.map_err(|cause| self.failure(&cause))? })
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        let folder = self.real.parent().filter(|folder| *folder != Path::new(""));
        // Made as an ordinary file, which gets the usual permissions and not private ones.
        let file = tempfile::Builder::new()
            .prefix(".lifeplus-")
            .make_in(folder.unwrap_or(Path::new(".")), |path| std::fs::File::create_new(path))?;
        if let Ok(old) = self.real.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(file)
    }

    fn failure(&self, cause: &io::Error) -> Error {
        // What is being written may fail too, as when the GPU is lost while it is read.
        if let Some(ours) = cause.get_ref().and_then(|inner| inner.downcast_ref::<Error>()) {
            return ours.clone().at(format_args!("cannot write {}", self.shown.display()));
        }
        let message = format!("cannot write {}: {}", self.shown.display(), words::io(cause));
        match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Error::Limit(message),
            _ => Error::Input(message),
        }
    }
}

impl Staged<'_> {
    pub fn commit(self) -> Result<()> {
        let Self { destination, file } = self;
        file.persist(&destination.real).map(drop).map_err(|cause| destination.failure(&cause.error))
    }
}
