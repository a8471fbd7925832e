//! Writes a file beside its destination, and puts it in place only once it is complete.
//! Standard output and other streams cannot be replaced, and get the bytes as they come. In a browser, a
//! file is built in memory and then offered as a download.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::file::File;
use super::identity::Place;
use super::scratch::Scratch;
use crate::fault::{Fault, Result};
use crate::host::IS_PAGE;

/// A path that has been shown to be writable. A name that ends with `.gz` is compressed.
#[derive(Clone, Debug)]
pub struct Destination {
    /// The path as the user gave it.
    shown: PathBuf,
    place: Place,
    /// Whether this is a pipe whose reader, such as `head`, has closed it. A broken pipe is not an error.
    is_unread: Arc<AtomicBool>,
}

/// A file being written. Dropping it leaves no trace.
pub struct Draft {
    out: BufWriter<Sink>,
    staged: Staged,
}

enum Sink {
    Plain(File),
    Gzipped(Box<GzEncoder<File>>),
    Stream(Box<dyn Write + Send>, Arc<AtomicBool>),
}

/// A complete file that has not yet replaced its destination. Dropping it leaves no trace.
pub struct Staged {
    destination: Destination,
    /// None for a stream.
    file: Option<File>,
    /// The temporary name, if the file is on the disk.
    scratch: Option<Scratch>,
}

/// In upper or lower case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

impl Destination {
    /// Fails now, before any long work, if `path` could not be written later.
    pub fn new(path: &Path) -> Result<Self> {
        let destination =
            Self { shown: path.into(), place: Place::of(path), is_unread: Arc::default() };
        let probe = match &destination.place {
            _ if IS_PAGE => Ok(()),
            Place::File(real) => match real.metadata() {
                Ok(old) if !old.is_file() => Err(io::Error::other("it is not a plain file")),
                Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
                _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
                    Err(io::Error::other("it is the name of a folder"))
                }
                _ => destination.open().map(drop),
            },
            _ if Self::is_gzipped(path) => Err(io::Error::other("only a file can be gzipped")),
            _ => destination.open().map(drop),
        };
        probe.map_err(|cause| destination.failure(cause))?;
        Ok(destination)
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    pub fn is_unread(&self) -> bool {
        self.is_unread.load(Ordering::Relaxed)
    }

    pub fn path(&self) -> &Path {
        &self.shown
    }

    pub fn is_gzipped(path: &Path) -> bool {
        has_extension(path, "gz")
    }

    pub fn begin(&self) -> Result<Draft> {
        let (sink, staged) = self.open().map_err(|cause| self.failure(cause))?;
        Ok(Draft { out: BufWriter::with_capacity(1 << 16, sink), staged })
    }

    /// `None` for a stream.
    fn folder(&self) -> Option<&Path> {
        let Place::File(real) = &self.place else { return None };
        real.parent()
    }

    /// Whether this is an uncompressed file, and not a stream.
    pub fn is_plain_file(&self) -> bool {
        self.folder().is_some() && !Self::is_gzipped(&self.shown)
    }

    /// An empty file, for a writer that seeks.
    pub fn begin_seeking(&self) -> Result<(Staged, File)> {
        let staged = self.begin()?.staged;
        let file =
            staged.file.clone().ok_or_else(|| self.failure(io::ErrorKind::NotSeekable.into()))?;
        Ok((staged, file))
    }

    /// Creates an anonymous file for intermediate data, in the destination's folder. The system's temporary
    /// folder may be in memory, so it is used only for a stream.
    pub fn spare_file(&self) -> Result<File> {
        if IS_PAGE {
            return Ok(File::in_memory());
        }
        let file = self.folder().map_or_else(tempfile::tempfile, tempfile::tempfile_in);
        file.map(File::from).map_err(|cause| self.failure(cause))
    }

    /// An empty file and its path, for a writer that is another program.
    pub fn reserve(&self) -> Result<(Staged, PathBuf)> {
        let staged = self.begin()?.finish()?;
        let path = staged.scratch.as_ref().map_or(self.path(), Scratch::path).into();
        Ok((staged, path))
    }

    pub fn stage(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Staged> {
        let mut draft = self.begin()?;
        write(&mut draft.out).map_err(|cause| self.failure(cause))?;
        draft.finish()
    }

    fn open(&self) -> io::Result<(Sink, Staged)> {
        let staged = Staged { destination: self.clone(), file: None, scratch: None };
        let stream = |out: Box<dyn Write + Send>| Sink::Stream(out, Arc::clone(&self.is_unread));
        let (file, scratch) = match &self.place {
            _ if IS_PAGE => (File::in_memory(), None),
            Place::StandardOutput => return Ok((stream(Box::new(io::stdout())), staged)),
            Place::Descriptor(path) => {
                let file = fs::File::options().append(true).open(path)?;
                return Ok((stream(Box::new(file)), staged));
            }
            Place::File(real) => {
                let (file, scratch) = Scratch::create(real.parent().unwrap_or(real))?;
                if let Ok(old) = real.metadata() {
                    inherit(&file, &old)?;
                }
                (file.into(), Some(scratch))
            }
        };
        let sink = match Self::is_gzipped(&self.shown) {
            true => Sink::Gzipped(GzEncoder::new(file.clone(), Compression::default()).into()),
            false => Sink::Plain(file.clone()),
        };
        Ok((sink, Staged { file: Some(file), scratch, ..staged }))
    }

    /// The error for the user, when writing has failed.
    pub fn failure(&self, cause: io::Error) -> Fault {
        Fault::io(format_args!("cannot write {}", self.shown.display()), cause)
    }
}

/// Gives a file the permissions of the one that it replaces, and its owner and group where that is allowed.
fn inherit(file: &fs::File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(file, None, Some(old.gid())));
    }
    file.set_permissions(old.permissions())
}

impl Draft {
    pub fn finish(self) -> Result<Staged> {
        let finished = self.out.into_inner().map_err(io::Error::from).and_then(|sink| match sink {
            Sink::Plain(file) => file.sync_all(),
            Sink::Gzipped(encoder) => encoder.finish()?.sync_all(),
            mut stream => stream.flush(),
        });
        finished.map_err(|cause| self.staged.destination.failure(cause))?;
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
            Self::Stream(stream, is_unread) => {
                ignore_broken_pipe(stream.write(bytes), bytes.len(), is_unread)
            }
        }
    }

    /// Flushes only a stream. [`Draft::finish`] syncs a file.
    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stream(stream, is_unread) => ignore_broken_pipe(stream.flush(), (), is_unread),
            _ => Ok(()),
        }
    }
}

fn ignore_broken_pipe<T>(
    outcome: io::Result<T>,
    as_if_done: T,
    is_unread: &AtomicBool,
) -> io::Result<T> {
    if outcome.as_ref().is_err_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        is_unread.store(true, Ordering::Relaxed);
        return Ok(as_if_done);
    }
    outcome
}

impl Staged {
    pub fn destination(&self) -> &Destination {
        &self.destination
    }

    /// Renames the file into place. If that fails, as on Windows for an open file, keeps the new file beside the old.
    pub fn commit(self) -> Result<()> {
        #[cfg(target_family = "wasm")]
        if let Some(File::Memory(bytes)) = &self.file {
            crate::host::download(
                &self.destination.shown.to_string_lossy(),
                bytes.lock().get_ref(),
            );
        }
        // Windows can rename only a closed file.
        drop(self.file);
        let (Some(scratch), Place::File(real)) = (&self.scratch, &self.destination.place) else {
            return Ok(());
        };
        let Err(cause) = fs::rename(scratch.path(), real) else { return Ok(()) };
        let [unique, name] = [scratch.path(), real]
            .map(|path| path.file_name().unwrap_or_default().to_string_lossy());
        let beside = real.with_file_name(format!("{}-{name}", unique.trim_start_matches('.')));
        Err(self.destination.failure(match fs::rename(scratch.path(), &beside) {
            Ok(()) => io::Error::new(
                cause.kind(),
                format!("{cause}; the new file is {}", beside.display()),
            ),
            Err(_) => cause,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_take_its_place_is_kept_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.rle");
        let staged = Destination::new(&path).unwrap().stage(|out| out.write_all(b"new")).unwrap();
        std::fs::create_dir(&path).unwrap();
        let said = staged.commit().unwrap_err().to_string();
        let (_, kept) = said.split_once("the new file is ").unwrap();
        assert!(kept.ends_with("-a.rle") && std::fs::read(kept).unwrap() == b"new");
    }
}
