//! A PNG for each frame, under a name such as `frame-%04d.png`, counting from 0.
//!
//! A film replaces any earlier one of the same name. If that was longer, its extra frames are removed.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use image::RgbImage;

use super::{Encoder, write_png};
use crate::fault::{Fault, Result};
use crate::format::{Destination, Staged};

/// The bytes of a PNG's signature and header chunk, which gives its size and its kind of pixel.
const HEADER: usize = 33;

pub struct Numbered {
    pattern: PathBuf,
    frames: u64,
    /// The length of the film that this one replaces.
    old_frames: u64,
    /// The newest frame, which is committed when the next is added.
    latest: Option<Staged>,
}

pub fn is_numbered(path: &Path) -> bool {
    name_of(path, 0).is_some()
}

fn name_of(pattern: &Path, frame: u64) -> Option<PathBuf> {
    let (before, rest) = pattern.file_name()?.to_str()?.rsplit_once('%')?;
    let (digits, after) = rest.split_once('d')?;
    let width: usize = match digits.as_bytes() {
        [] => 0,
        [b'0', width @ b'1'..=b'9'] => (width - b'0').into(),
        _ => return None,
    };
    Some(pattern.with_file_name(format!("{before}{frame:0width$}{after}")))
}

/// Counts the frames of an earlier film of this name. They are numbered from 0 with no gap, are all of one size,
/// and are encoded as [`write_png`] encodes. The first file that is anything else ends the count.
fn length_of_film(pattern: &Path) -> u64 {
    let header = |frame: u64| header_of_frame(&name_of(pattern, frame)?);
    let Some(first) = header(0) else { return 0 };
    (0..).take_while(|&frame| header(frame) == Some(first)).count() as u64
}

/// Returns `None` unless this is a plain, writable file that starts as [`write_png`] starts one: with
/// 8-bit RGB pixels that are not interlaced, and no chunk between the header and the pixels.
fn header_of_frame(path: &Path) -> Option<[u8; HEADER]> {
    let metadata = path.symlink_metadata().ok();
    metadata.filter(|file| file.is_file() && !file.permissions().readonly())?;
    let mut start = [0; HEADER + 8];
    File::open(path).ok()?.read_exact(&mut start).ok()?;
    let is_ours = start.starts_with(b"\x89PNG")
        && start[24..29] == [8, 2, 0, 0, 0]
        && start.ends_with(b"IDAT");
    start.first_chunk().copied().filter(|_| is_ours)
}

impl Numbered {
    pub fn begin(destination: &Destination) -> Self {
        let pattern = destination.path();
        let old_frames = length_of_film(pattern);
        Self { pattern: pattern.into(), frames: 0, old_frames, latest: None }
    }
}

impl Encoder for Numbered {
    fn add(&mut self, picture: &RgbImage, frames: u32) -> io::Result<()> {
        let mut encoded = Vec::new();
        write_png(picture, &mut encoded)?;
        let mut add_one = |_| {
            let name = name_of(&self.pattern, self.frames).unwrap_or_default();
            let staged = Destination::new(&name)?.stage(|out| out.write_all(&encoded))?;
            self.frames += 1;
            self.latest.replace(staged).map_or(Ok(()), Staged::commit)
        };
        (0..frames).try_for_each(&mut add_one).map_err(io::Error::other)
    }

    fn finish(self: Box<Self>) -> Result<Staged> {
        let last = self.latest.ok_or_else(|| Fault::input("the film has no frames"))?;
        // The highest goes first, so that a kill leaves no gap in the numbers.
        for frame in (self.frames..self.old_frames).rev() {
            let name = name_of(&self.pattern, frame).unwrap_or_default();
            if let Err(cause) = std::fs::remove_file(&name)
                && cause.kind() != io::ErrorKind::NotFound
            {
                let frame = format!("{}, a frame of an earlier and longer film", name.display());
                return Err(Fault::input(format!("cannot remove {frame}: {cause}")));
            }
        }
        Ok(last)
    }
}
