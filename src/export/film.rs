//! Pictures into files: one as a PNG, or many as an animated GIF.

use std::io::{self, Write};

use glam::UVec2;
use image::RgbImage;
use image::codecs::png::PngEncoder;

use crate::fault::{Fault, Result};
use crate::format::{Destination, Draft, Staged};

/// It is encoded first, since the encoder would hide the kind of a failure to write.
pub fn write_png(picture: &RgbImage, out: &mut dyn Write) -> io::Result<()> {
    let mut encoded = Vec::new();
    picture.write_with_encoder(PngEncoder::new(&mut encoded)).map_err(io::Error::other)?;
    out.write_all(&encoded)
}

/// A GIF being written, which plays round and round.
pub struct Film {
    encoder: gif::Encoder<Draft>,
    destination: Destination,
    /// In hundredths of a second.
    delay: u16,
}

impl Film {
    pub fn begin(destination: &Destination, size: UVec2, frames_a_second: u32) -> Result<Self> {
        let mut encoder =
            gif::Encoder::new(destination.begin()?, size.x as u16, size.y as u16, &[])
                .map_err(|cause| failure(destination, cause))?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(|cause| failure(destination, cause))?;
        let delay = (100.0 / f64::from(frames_a_second)).round() as u16;
        Ok(Self { encoder, destination: destination.clone(), delay })
    }

    /// A picture of up to 256 colours keeps them exactly.
    pub fn add(&mut self, picture: &RgbImage) -> Result<()> {
        let (palette, indices) = indexed(picture).unwrap_or_else(|| in_colour_cube(picture));
        let (width, height) = (picture.width() as u16, picture.height() as u16);
        let frame = gif::Frame::from_palette_pixels(width, height, indices, palette.concat(), None);
        let written = self.encoder.write_frame(&gif::Frame { delay: self.delay, ..frame });
        written.map_err(|cause| failure(&self.destination, cause))
    }

    pub fn finish(self) -> Result<Staged> {
        Ok(self
            .encoder
            .into_inner()
            .map_err(|cause| failure(&self.destination, cause))?
            .finish()?)
    }
}

type Indexed = (Vec<[u8; 3]>, Vec<u8>);

fn indexed(picture: &RgbImage) -> Option<Indexed> {
    let mut palette = Vec::new();
    let mut last = 0;
    let mut index_of = |levels: [u8; 3]| {
        if palette.get(last) != Some(&levels) {
            last = palette.iter().position(|&known| known == levels).unwrap_or(palette.len());
            palette.extend((last == palette.len()).then_some(levels));
        }
        u8::try_from(last).ok()
    };
    let indices = picture.pixels().map(|pixel| index_of(pixel.0)).collect::<Option<_>>()?;
    Some((palette, indices))
}

/// Six levels a channel. A palette that is fitted to each frame would make the film flicker.
fn in_colour_cube(picture: &RgbImage) -> Indexed {
    let palette =
        (0..216_u8).map(|index| [index / 36, index / 6 % 6, index % 6].map(|step| 51 * step));
    let step = |level: u8| level.saturating_add(25) / 51;
    let index = |[red, green, blue]: [u8; 3]| 36 * step(red) + 6 * step(green) + step(blue);
    (palette.collect(), picture.pixels().map(|pixel| index(pixel.0)).collect())
}

fn failure(destination: &Destination, cause: gif::EncodingError) -> Fault {
    let cause = match cause {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    };
    destination.failure(&cause).into()
}
