//! A GIF, which plays round and round.

use std::io;

use glam::{UVec2, UVec3, Vec3};
use image::RgbImage;

use super::Encoder;
use crate::fault::Result;
use crate::format::{Destination, Draft, Staged};
use crate::model::Palette;
use crate::render::{BEYOND, in_palette, levels};

/// The bits of each channel by which the nearest mixture is looked up.
const BITS: u32 = 6;

pub struct Gif {
    encoder: gif::Encoder<Draft>,
    destination: Destination,
    rate: u32,
    frames: u64,
    /// For pictures of too many colours. A choice that was fitted to each frame would flicker.
    mixtures: Vec<[u8; 3]>,
    nearest: Vec<Option<u8>>,
}

type Indexed = (Vec<[u8; 3]>, Vec<u8>);

impl Gif {
    pub fn begin(
        destination: &Destination,
        size: UVec2,
        rate: u32,
        palette: Palette,
    ) -> Result<Self> {
        let failure = |cause: gif::EncodingError| destination.failure(plain(cause));
        let mut encoder =
            gif::Encoder::new(destination.begin()?, size.x as u16, size.y as u16, &[])
                .map_err(failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
        Ok(Self {
            encoder,
            destination: destination.clone(),
            rate,
            frames: 0,
            mixtures: mixtures(palette),
            nearest: vec![None; 1 << (3 * BITS)],
        })
    }

    fn mixed(&mut self, picture: &RgbImage) -> Indexed {
        let index = |levels: [u8; 3]| {
            let coarse = levels.map(|level| usize::from(level >> (8 - BITS)));
            let known = &mut self.nearest[coarse.iter().fold(0, |key, level| key << BITS | level)];
            *known.get_or_insert_with(|| {
                let distance = |&(_, mixture): &(u8, &[u8; 3])| -> u32 {
                    (0..3)
                        .map(|channel| u32::from(mixture[channel].abs_diff(levels[channel])).pow(2))
                        .sum()
                };
                (0..=u8::MAX).zip(&self.mixtures).min_by_key(distance).map_or(0, |(index, _)| index)
            })
        };
        let indices = picture.pixels().map(|pixel| pixel.0).map(index).collect();
        (self.mixtures.clone(), indices)
    }
}

impl Encoder for Gif {
    /// A picture of up to 256 colours keeps them exactly.
    fn add(&mut self, picture: &RgbImage, frames: u32) -> io::Result<()> {
        let (palette, indices) = indexed(picture).unwrap_or_else(|| self.mixed(picture));
        let (width, height) = (picture.width() as u16, picture.height() as u16);
        let frame = gif::Frame::from_palette_pixels(width, height, indices, palette.concat(), None);
        // Delays are in hundredths of a second. Rounding each from the start keeps the length true.
        let hundredths =
            |frames: u64| (100 * frames + u64::from(self.rate / 2)) / u64::from(self.rate);
        let began = hundredths(self.frames);
        self.frames += u64::from(frames);
        let delay = (hundredths(self.frames) - began) as u16;
        self.encoder.write_frame(&gif::Frame { delay, ..frame }).map_err(plain)
    }

    fn finish(self: Box<Self>) -> Result<Staged> {
        let draft =
            self.encoder.into_inner().map_err(|cause| self.destination.failure(plain(cause)))?;
        Ok(draft.finish()?)
    }
}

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

/// Six levels of each plane, and more shades of each state, which trails and glow are made of.
fn mixtures(palette: Palette) -> Vec<[u8; 3]> {
    let cube =
        (0..216).map(|index| UVec3::new(index / 36, index / 6 % 6, index % 6).as_vec3() / 5.0);
    let shades = (1..8).flat_map(|state| {
        let planes = UVec3::new(state & 1, state >> 1 & 1, state >> 2).as_vec3();
        [0.05, 0.1, 0.15, 0.3, 0.5].map(|level| planes * level)
    });
    let corners = palette.corners();
    let mix = |light: Vec3| levels(in_palette(&corners, light));
    cube.chain(shades).map(mix).chain([palette.shade(BEYOND)]).collect()
}

fn plain(cause: gif::EncodingError) -> io::Error {
    match cause {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
