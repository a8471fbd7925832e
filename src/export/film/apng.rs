//! A looping animated PNG, which keeps every colour.

use std::io::{self, Seek, SeekFrom, Write};

use glam::UVec2;
use image::RgbImage;

use super::Encoder;
use crate::fault::Result;
use crate::format::{Destination, File, Staged};

/// The offset of the name of the `acTL` chunk, which counts the frames: after the signature, header and length.
const COUNT_AT: u64 = 8 + 25 + 4;

pub struct Apng {
    writer: png::Writer<File>,
    /// A second handle on the writer's file, for correcting the count of frames.
    file: File,
    staged: Staged,
    rate: u16,
    pictures: u32,
}

impl Apng {
    pub fn begin(destination: &Destination, size: UVec2, rate: u32) -> Result<Self> {
        let (staged, file) = destination.begin_seeking()?;
        let begin = || {
            let mut encoder = png::Encoder::new(file.clone(), size.x, size.y);
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fast);
            // A run can be stopped at any frame, so the true count is put in at the end.
            encoder.set_animated(i32::MAX as u32, 0).map_err(io_error)?;
            let writer = encoder.write_header().map_err(io_error)?;
            Ok(Self { writer, file, staged, rate: rate as u16, pictures: 0 })
        };
        begin().map_err(|cause| destination.failure(cause))
    }
}

impl Encoder for Apng {
    fn add(&mut self, picture: &RgbImage, frames: u32) -> io::Result<()> {
        self.pictures += 1;
        self.writer.set_frame_delay(frames as u16, self.rate).map_err(io_error)?;
        self.writer.write_image_data(picture).map_err(io_error)
    }

    fn finish(self: Box<Self>) -> Result<Staged> {
        let Self { writer, mut file, staged, pictures, .. } = *self;
        let chunk = [*b"acTL", pictures.to_be_bytes(), [0; 4]].concat();
        let mut check = flate2::Crc::new();
        check.update(&chunk);
        let finish = || {
            writer.finish().map_err(io_error)?;
            file.seek(SeekFrom::Start(COUNT_AT))?;
            file.write_all(&[chunk, check.sum().to_be_bytes().into()].concat())?;
            file.sync_all()
        };
        finish().map_err(|cause| staged.destination().failure(cause))?;
        Ok(staged)
    }
}

fn io_error(cause: png::EncodingError) -> io::Error {
    match cause {
        png::EncodingError::IoError(cause) => cause,
        other => io::Error::other(other),
    }
}
