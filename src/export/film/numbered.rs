//! A PNG for each frame, under a name such as `frame-%04d.png`, counting from 0.

use std::io;
use std::path::{Path, PathBuf};

use image::RgbImage;

use super::{Encoder, write_png};
use crate::fault::{Fault, Result};
use crate::format::{Destination, Staged};

pub struct Numbered {
    pattern: PathBuf,
    frames: u64,
    /// Each is put in place when the next comes.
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

impl Numbered {
    pub fn begin(destination: &Destination) -> Self {
        Self { pattern: destination.path().into(), frames: 0, latest: None }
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
        self.latest.ok_or_else(|| Fault::input("the film has no frames"))
    }
}
