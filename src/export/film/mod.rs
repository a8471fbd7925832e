//! Encodes one picture as a PNG, or many as a film. Frames are written as they are made.

mod apng;
mod ffmpeg;
mod gif;
mod numbered;
mod spool;

use std::io::{self, Write};

use glam::UVec2;
use image::RgbImage;
pub use numbered::is_numbered;

use self::spool::Spool;
use super::{Kind, Options, OutputFile};
use crate::fault::{Fault, Result};
use crate::format::{Destination, Staged};
use crate::host::{at_once, yield_now};
use crate::render::OffscreenRenderer;

pub fn write_png(picture: &RgbImage, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&at_once(encode_png(picture))?)
}

/// Encodes in memory, since the encoder would hide the `io::ErrorKind` of a failed write.
pub async fn encode_png(picture: &RgbImage) -> io::Result<Vec<u8>> {
    const BYTES_PER_YIELD: usize = 1 << 18;
    let mut encoded = Vec::new();
    let mut encoder = png::Encoder::new(&mut encoded, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Adaptive);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(BYTES_PER_YIELD)?;
    for bytes in picture.chunks(BYTES_PER_YIELD) {
        yield_now().await;
        stream.write_all(bytes)?;
    }
    stream.finish()?;
    writer.finish()?;
    Ok(encoded)
}

/// How a film's frames are spread over time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    pub frames_a_second: Option<u32>,
    /// The whole length, holds included.
    pub seconds: Option<f64>,
    /// The first frame and the last are each held for this many seconds.
    pub hold: f64,
    pub reverse: bool,
}

impl Timing {
    pub const FASTEST: u32 = 120;
    pub const FASTEST_GIF: u32 = 50;

    pub fn check(self, kind: Kind) -> Result<()> {
        let most = Self::FASTEST_GIF;
        if kind == Kind::Gif && self.rate(kind) > most {
            let limit = format!("a GIF has at most {most} frames a second");
            return Err(Fault::input(limit + "; .mp4, .webm and .apng can have more"));
        }
        if self.frames(kind).is_some_and(|frames| frames < 2) {
            return Err(Fault::input("the film is too short to have two frames between its holds"));
        }
        Ok(())
    }

    pub fn rate(self, kind: Kind) -> u32 {
        self.frames_a_second.unwrap_or(if kind == Kind::Gif { 16 } else { 30 })
    }

    /// The frames between the holds, if the length is given.
    pub fn frames(self, kind: Kind) -> Option<u64> {
        let all = (self.seconds? * f64::from(self.rate(kind))).round() as u64;
        Some(all.saturating_sub(2 * u64::from(self.hold_frames(kind))))
    }

    fn hold_frames(self, kind: Kind) -> u32 {
        (self.hold * f64::from(self.rate(kind))).round() as u32
    }
}

trait Encoder: Send {
    /// Shows a picture for so many frames.
    fn add(&mut self, picture: &RgbImage, frames: u32) -> io::Result<()>;

    fn finish(self: Box<Self>) -> Result<Staged>;
}

pub struct Film {
    pub kind: Kind,
    /// Remembers the earlier frames, for trails.
    pub offscreen: OffscreenRenderer,
    encoder: Box<dyn Encoder>,
    destination: Destination,
    /// Holds the frames of a reversed film until all have been made.
    spool: Option<Spool>,
    hold_frames: u32,
    /// The latest picture and its number of frames. It is not encoded yet, since the last picture is held longer.
    pending: Option<(RgbImage, u32)>,
}

impl Film {
    /// Fails if this film cannot be made.
    pub fn check(kind: Kind, destination: &Destination, timing: Timing) -> Result<()> {
        timing.check(kind)?;
        if !kind.is_offered() {
            return Err(Fault::input("a browser makes films as .gif or .apng"));
        }
        if kind != Kind::Gif && !destination.is_plain_file() {
            return Err(Fault::input("this kind of film needs a plain file, with no .gz"));
        }
        if matches!(kind, Kind::Mp4 | Kind::Webm) { ffmpeg::check(kind) } else { Ok(()) }
    }

    pub fn begin((kind, destination): &OutputFile, size: UVec2, options: &Options) -> Result<Self> {
        let rate = options.timing.rate(*kind);
        let encoder: Box<dyn Encoder> = match kind {
            Kind::Gif => Box::new(gif::Gif::begin(destination, size, rate, &options.look)?),
            Kind::Apng => Box::new(apng::Apng::begin(destination, size, rate)?),
            Kind::Mp4 | Kind::Webm => {
                Box::new(ffmpeg::Video::begin(destination, *kind, size, rate)?)
            }
            _ => Box::new(numbered::Numbered::begin(destination)),
        };
        Ok(Self {
            kind: *kind,
            offscreen: OffscreenRenderer::default(),
            encoder,
            destination: destination.clone(),
            spool: options.timing.reverse.then(|| Spool::beside(destination)).transpose()?,
            hold_frames: options.timing.hold_frames(*kind),
            pending: None,
        })
    }

    pub fn add(&mut self, picture: RgbImage, frames: u32) -> Result<()> {
        let added = match &mut self.spool {
            Some(spool) => spool.push(&picture, frames),
            None => self.show(picture, frames),
        };
        added.map_err(|cause| self.destination.failure(cause))
    }

    pub fn finish(mut self) -> Result<Staged> {
        self.flush().map_err(|cause| self.destination.failure(cause))?;
        self.encoder.finish()
    }

    fn show(&mut self, picture: RgbImage, frames: u32) -> io::Result<()> {
        let frames = frames + if self.pending.is_none() { self.hold_frames } else { 0 };
        let earlier = self.pending.replace((picture, frames));
        earlier.map_or(Ok(()), |(earlier, frames)| self.encode(&earlier, frames))
    }

    fn flush(&mut self) -> io::Result<()> {
        while let Some((picture, frames)) = self.spool.as_mut().and_then(Spool::pop).transpose()? {
            self.show(picture, frames)?;
        }
        let Some((last, frames)) = self.pending.take() else { return Ok(()) };
        self.encode(&last, frames + self.hold_frames)
    }

    /// The formats store a picture's duration in 16 bits, so a long one is added in parts.
    fn encode(&mut self, picture: &RgbImage, frames: u32) -> io::Result<()> {
        const MOST: u32 = 600;
        (0..frames)
            .step_by(MOST as usize)
            .try_for_each(|done| self.encoder.add(picture, MOST.min(frames - done)))
    }
}
