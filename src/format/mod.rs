//! Patterns in and out of files. Nothing here knows an engine.

mod atomic;
mod document;
pub mod rle;
pub mod symbols;
mod text;

use std::io::Read;
use std::path::Path;

pub use atomic::{Destination, Staged};
pub use document::{Document, Overrides};
pub use text::Text;

use crate::{Error, Result, words};

/// The RLE of a soup 32,768 cells across is about 1 GiB.
const LONGEST_FILE: u64 = 1 << 32;

/// The bytes of a file, or of standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        if path == Path::new("-") {
            return read_within_limit(std::io::stdin().lock(), 0);
        }
        let file = std::fs::File::open(path)?;
        let length = file.metadata()?.len();
        read_within_limit(file, length)
    };
    read().map_err(|cause| {
        Error::input(format!("cannot read {}: {}", path.display(), words::io(&cause)))
    })
}

fn read_within_limit(mut stream: impl Read, expected: u64) -> std::io::Result<Vec<u8>> {
    let too_long = || {
        std::io::Error::other(format!(
            "it is over the limit of {}",
            words::memory(LONGEST_FILE.into())
        ))
    };
    if expected > LONGEST_FILE {
        return Err(too_long());
    }
    // A stream of zeros has no end and is no text, which its start is enough to show.
    let mut bytes = Vec::with_capacity(expected as usize);
    stream.by_ref().take(64).read_to_end(&mut bytes)?;
    if bytes != [0; 64] {
        stream.take(LONGEST_FILE).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > LONGEST_FILE { Err(too_long()) } else { Ok(bytes) }
}
