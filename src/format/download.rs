//! A page's files: each is put together in memory, and handed to the browser as a download only
//! once it is complete. It stands in for `atomic.rs`, which says what each method is for.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::identity::Place;
use crate::{Error, Result, host, words};

#[derive(Clone, Debug)]
pub struct Destination {
    name: PathBuf,
    place: Place,
}

pub struct Draft(Staged);

pub struct Staged {
    destination: Destination,
    file: File,
}

/// Clones share their bytes and their position, as those of a real file do.
#[derive(Clone, Default)]
pub struct File(Arc<Mutex<Cursor<Vec<u8>>>>);

impl Destination {
    pub fn new(path: &Path) -> Result<Self> {
        let destination = Self { name: path.into(), place: Place::File(path.into()) };
        match Self::is_gzipped(path) {
            true => Err(destination.failure(&io::Error::other("a download is not compressed"))),
            false => Ok(destination),
        }
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    pub fn is_unread(&self) -> bool {
        false
    }

    pub fn path(&self) -> &Path {
        &self.name
    }

    pub fn is_gzipped(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
    }

    pub fn is_plain_file(&self) -> bool {
        true
    }

    pub fn begin(&self) -> Result<Draft> {
        Ok(Draft(Staged { destination: self.clone(), file: File::default() }))
    }

    pub fn begin_seeking(&self) -> Result<(Staged, File)> {
        let Draft(staged) = self.begin()?;
        let file = staged.file.clone();
        Ok((staged, file))
    }

    pub fn spare_file(&self) -> Result<File> {
        Ok(File::default())
    }

    pub fn reserve(&self) -> Result<(Staged, PathBuf)> {
        Err(self.failure(&io::Error::other("a page cannot run other programs")))
    }

    pub fn stage(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Staged> {
        let mut draft = self.begin()?;
        write(&mut draft).map_err(|cause| self.failure(&cause))?;
        draft.finish()
    }

    pub fn failure(&self, cause: &io::Error) -> Error {
        Error::input(format!("cannot write {}: {cause}", self.name.display()))
    }
}

impl Draft {
    pub fn finish(self) -> Result<Staged> {
        Ok(self.0)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Staged {
    pub fn destination(&self) -> &Destination {
        &self.destination
    }

    pub fn commit(self) -> Result<()> {
        host::download(&self.destination.name.to_string_lossy(), self.file.0.lock().get_ref());
        Ok(())
    }
}

impl File {
    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(self.clone())
    }

    pub fn sync_all(&self) -> io::Result<()> {
        Ok(())
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut file = self.0.lock();
        let longest = host::memory() / 12;
        if file.position() + bytes.len() as u64 > longest {
            let limit = words::memory(longest.into());
            return Err(io::Error::other(format!(
                "this browser tab's limit for a file is {limit}"
            )));
        }
        file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.lock().read(buffer)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.lock().seek(to)
    }
}
