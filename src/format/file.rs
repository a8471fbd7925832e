//! A file on the disk or, in a browser, in memory.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::fault::Fault;
use crate::{host, words};

/// Clones share their bytes and their position.
#[derive(Clone)]
pub enum File {
    Disk(Arc<std::fs::File>),
    Memory(Arc<Mutex<Cursor<Vec<u8>>>>),
}

impl File {
    pub fn in_memory() -> Self {
        Self::Memory(Arc::default())
    }

    pub fn sync_all(&self) -> io::Result<()> {
        if let Self::Disk(file) = self { file.sync_all() } else { Ok(()) }
    }
}

impl From<std::fs::File> for File {
    fn from(file: std::fs::File) -> Self {
        Self::Disk(file.into())
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let longest = host::memory() / 12;
        match self {
            Self::Disk(file) => file.write(bytes),
            Self::Memory(file) if file.lock().position() + bytes.len() as u64 > longest => {
                let limit = words::memory(longest.into());
                Err(io::Error::other(Fault::limit(format!(
                    "this browser tab's limit for a file is {limit}"
                ))))
            }
            Self::Memory(file) => file.lock().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Disk(file) => file.read(buffer),
            Self::Memory(file) => file.lock().read(buffer),
        }
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match self {
            Self::Disk(file) => file.seek(to),
            Self::Memory(file) => file.lock().seek(to),
        }
    }
}
