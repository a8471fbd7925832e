//! Writes a file beside its destination, and puts it in place only once it is complete.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempPath;

use crate::{Error, Result};

/// A path that has been shown to be writable. A name that ends with `.gz` is compressed.
#[derive(Clone, Debug)]
pub struct Destination {
    /// As the user gave it.
    shown: PathBuf,
    /// With links followed, so that saving through one does not replace it.
    real: PathBuf,
}

/// A file being written. Dropping it leaves no trace.
pub struct Draft {
    out: BufWriter<Sink>,
    staged: Staged,
}

enum Sink {
    Plain(File),
    Gzipped(Box<GzEncoder<File>>),
}

/// A complete file that has not yet replaced its destination. Dropping it leaves no trace.
pub struct Staged {
    destination: Destination,
    path: TempPath,
}

impl Destination {
    /// Fails now, before any long work, if `path` could not be written later.
    pub fn new(path: &Path) -> Result<Self> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let destination = Self { shown: path.to_owned(), real };
        let probe = match destination.real.metadata() {
            Ok(old) if !old.is_file() => Err(io::Error::other("it is not a plain file")),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
                Err(io::Error::other("it is the name of a folder"))
            }
            _ => destination.temporary().map(drop),
        };
        probe.map_err(|cause| destination.failure(&cause))?;
        Ok(destination)
    }

    pub fn path(&self) -> &Path {
        &self.shown
    }

    pub fn is_gzipped(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
    }

    pub fn begin(&self) -> Result<Draft> {
        let (file, path) = self.temporary().map_err(|cause| self.failure(&cause))?;
        let sink = match Self::is_gzipped(&self.shown) {
            true => Sink::Gzipped(GzEncoder::new(file, Compression::default()).into()),
            false => Sink::Plain(file),
        };
        let staged = Staged { destination: self.clone(), path };
        Ok(Draft { out: BufWriter::with_capacity(1 << 16, sink), staged })
    }

    pub fn stage(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Staged> {
        let mut draft = self.begin()?;
        write(&mut draft.out).map_err(|cause| self.failure(&cause))?;
        draft.finish()
    }

    fn temporary(&self) -> io::Result<(File, TempPath)> {
        let folder = self.real.parent().filter(|folder| *folder != Path::new(""));
        // Made as an ordinary file, which gets the usual permissions and not private ones.
        let file = tempfile::Builder::new()
            .prefix(".lifeplus-")
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
        if let Ok(old) = self.real.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(file.into_parts())
    }

    /// The error for the user, when writing has failed.
    pub fn failure(&self, cause: &io::Error) -> Error {
        // What is being written may be at fault itself, as when it is too large for the format.
        if let Some(ours) = cause.get_ref().and_then(|inner| inner.downcast_ref::<Error>()) {
            return ours.clone().at(format_args!("cannot write {}", self.shown.display()));
        }
        let message = format!("cannot write {}: {}", self.shown.display(), cause);
        match cause.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => Error::Limit(message),
            _ => Error::Input(message),
        }
    }
}

impl Draft {
    pub fn finish(self) -> Result<Staged> {
        let file = self.out.into_inner().map_err(io::Error::from).and_then(|sink| match sink {
            Sink::Plain(file) => Ok(file),
            Sink::Gzipped(encoder) => encoder.finish(),
        });
        file.and_then(|file| file.sync_all())
            .map_err(|cause| self.staged.destination.failure(&cause))?;
        Ok(self.staged)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.write(bytes),
            Self::Gzipped(encoder) => encoder.write(bytes),
        }
    }

    /// [`Draft::finish`] is what sends everything to the disk.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        let Self { destination, path } = self;
        path.persist(&destination.real).map_err(|cause| destination.failure(&cause.error))
    }
}
