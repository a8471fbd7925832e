//! A looping GIF.

use std::io;

use glam::{UVec2, UVec3, Vec3};
use image::RgbImage;

use super::Encoder;
use crate::fault::Result;
use crate::format::{Destination, Draft, Staged};
use crate::model::{Look, Shading, unpacked};
use crate::render::{BEYOND, in_palette, levels};

/// How many bits of each channel go into the key of the `nearest` cache.
const BITS: u32 = 6;

pub struct Gif {
    encoder: gif::Encoder<Draft>,
    destination: Destination,
    rate: u32,
    frames: u64,
    /// A fixed palette for pictures of over 256 colours. A palette fitted to each frame would flicker.
    fallback: Vec<[u8; 3]>,
    /// A cache of the index in `fallback` that is nearest to each colour.
    nearest: Vec<Option<u8>>,
}

/// A palette, and each pixel's index in it.
type Indexed = (Vec<[u8; 3]>, Vec<u8>);

impl Gif {
    pub fn begin(destination: &Destination, size: UVec2, rate: u32, look: &Look) -> Result<Self> {
        let failure = |cause: gif::EncodingError| destination.failure(io_error(cause));
        let (width, height) = (size.x as u16, size.y as u16);
        let mut encoder =
            gif::Encoder::new(destination.begin()?, width, height, &[]).map_err(failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
        Ok(Self {
            encoder,
            destination: destination.clone(),
            rate,
            frames: 0,
            fallback: fallback_palette(look),
            nearest: vec![None; 1 << (3 * BITS)],
        })
    }

    fn quantised(&mut self, picture: &RgbImage) -> Indexed {
        let index = |levels: [u8; 3]| {
            let coarse = levels.map(|level| usize::from(level >> (8 - BITS)));
            let known = &mut self.nearest[coarse.iter().fold(0, |key, level| key << BITS | level)];
            *known.get_or_insert_with(|| {
                let distance = |&(_, colour): &(u8, &[u8; 3])| -> u32 {
                    colour.iter().zip(levels).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
                };
                (0..=u8::MAX).zip(&self.fallback).min_by_key(distance).map_or(0, |(index, _)| index)
            })
        };
        let indices = picture.pixels().map(|pixel| pixel.0).map(index).collect();
        (self.fallback.clone(), indices)
    }
}

impl Encoder for Gif {
    /// A picture of up to 256 colours keeps them exactly.
    fn add(&mut self, picture: &RgbImage, frames: u32) -> io::Result<()> {
        let (palette, indices) = indexed(picture).unwrap_or_else(|| self.quantised(picture));
        let (width, height) = (picture.width() as u16, picture.height() as u16);
        let frame = gif::Frame::from_palette_pixels(width, height, indices, palette.concat(), None);
        // Delays are in hundredths of a second. Rounding the total so far keeps errors from adding up.
        let hundredths =
            |frames: u64| (100 * frames + u64::from(self.rate / 2)) / u64::from(self.rate);
        let began = hundredths(self.frames);
        self.frames += u64::from(frames);
        let delay = (hundredths(self.frames) - began) as u16;
        self.encoder.write_frame(&gif::Frame { delay, ..frame }).map_err(io_error)
    }

    fn finish(self: Box<Self>) -> Result<Staged> {
        let draft = self.encoder.into_inner();
        draft.map_err(|cause| self.destination.failure(io_error(cause)))?.finish()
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

/// Six levels of each plane, and extra dim shades of each state for trails and glow.
/// Under a rule of several states, it is as many shades of each state as there is room for.
fn fallback_palette(look: &Look) -> Vec<[u8; 3]> {
    let palette = look.palette;
    if !look.rule.layout().has_colours() && look.shading == Shading::Planes {
        let colours: Vec<Vec3> = look.state_colours().into_iter().map(unpacked).collect();
        let shades = 255 / (colours.len() - 1);
        let shade = |at: usize| {
            colours[0].lerp(colours[1 + at / shades], (1 + at % shades) as f32 / shades as f32)
        };
        let all = [colours[0]].into_iter().chain((0..shades * (colours.len() - 1)).map(shade));
        return all.map(levels).chain([palette.shade(BEYOND)]).take(256).collect();
    }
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

fn io_error(cause: gif::EncodingError) -> io::Error {
    match cause {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
