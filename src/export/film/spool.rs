//! A stack of frames in a temporary file, for writing a film in reverse.

use std::io::{self, Read, Seek, SeekFrom, Write};

use image::RgbImage;

use super::write_png;
use crate::fault::Result;
use crate::format::{Destination, File};

/// Each entry is a PNG, then two `u32`s: the PNG's length, and how many frames show it.
pub struct Spool {
    file: File,
    end: u64,
}

impl Spool {
    pub fn beside(destination: &Destination) -> Result<Self> {
        Ok(Self { file: destination.spare_file()?, end: 0 })
    }

    pub fn push(&mut self, picture: &RgbImage, frames: u32) -> io::Result<()> {
        let mut entry = Vec::new();
        write_png(picture, &mut entry)?;
        entry.extend(bytemuck::bytes_of(&[entry.len() as u32, frames]));
        self.end += entry.len() as u64;
        self.file.write_all(&entry)
    }

    pub fn pop(&mut self) -> Option<io::Result<(RgbImage, u32)>> {
        (self.end > 0).then(|| {
            let [length, frames]: [u32; 2] = bytemuck::pod_read_unaligned(&self.take(8)?);
            let mut reader = image::ImageReader::new(io::Cursor::new(self.take(length.into())?));
            reader.set_format(image::ImageFormat::Png);
            reader.no_limits();
            Ok((reader.decode().map_err(io::Error::other)?.into_rgb8(), frames))
        })
    }

    fn take(&mut self, length: u64) -> io::Result<Vec<u8>> {
        self.end -= length;
        let mut bytes = vec![0; length as usize];
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.read_exact(&mut bytes).map(|()| bytes)
    }
}
