//! The kinds of file that can be written, and their extensions.

use std::path::Path;

use crate::fault::{Fault, Result};
use crate::format::{Destination, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Rle,
    Rle3,
    Macrocell,
    Symbols,
    Plaintext,
    Coordinates,
    /// The rule alone, as a file for Golly.
    Rule,
    Png,
    Gif,
    Apng,
    Mp4,
    Webm,
    /// A PNG for each frame.
    Frames,
    Csv,
}

impl Kind {
    const EXTENSIONS: [(&str, Self); 14] = [
        ("rle", Self::Rle),
        ("rle3", Self::Rle3),
        ("mc", Self::Macrocell),
        ("txt", Self::Symbols),
        ("cells", Self::Plaintext),
        ("lif", Self::Coordinates),
        ("life", Self::Coordinates),
        ("rule", Self::Rule),
        ("png", Self::Png),
        ("gif", Self::Gif),
        ("apng", Self::Apng),
        ("mp4", Self::Mp4),
        ("webm", Self::Webm),
        ("csv", Self::Csv),
    ];

    pub fn of(path: &Path) -> Result<Self> {
        let inner =
            if Destination::is_gzipped(path) { path.with_extension("") } else { path.into() };
        let extension = inner.extension().unwrap_or_default();
        if extension.is_empty() && !matches!(Place::of(path), Place::File(_)) {
            return Ok(Self::Rle);
        }
        let found =
            Self::EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        let kind_of = |&(_, kind): &(&str, Self)| match kind {
            Self::Png if super::film::is_numbered(path) => Self::Frames,
            _ => kind,
        };
        found.map(kind_of).ok_or_else(|| {
            Fault::input(format!(
                "cannot tell the format of {}; end its name with .rle, .mc, .txt, .cells, .lif, .rle3, .rule, .png, \
                 .gif, .apng, .mp4 or .webm, and then .gz to compress it",
                path.display()
            ))
        })
    }

    pub fn extension(self) -> &'static str {
        let found = Self::EXTENSIONS.iter().find(|(_, kind)| *kind == self);
        found.map_or("", |(extension, _)| extension)
    }

    pub fn is_picture(self) -> bool {
        self == Self::Png || self.is_film()
    }

    pub fn is_film(self) -> bool {
        matches!(self, Self::Gif | Self::Apng | Self::Mp4 | Self::Webm | Self::Frames)
    }

    /// A browser has no ffmpeg, and cannot write a folder of frames.
    pub fn is_offered(self) -> bool {
        !(crate::host::IS_PAGE && matches!(self, Self::Mp4 | Self::Webm | Self::Frames))
    }

    pub fn holds_volume(self) -> bool {
        matches!(self, Self::Rle3 | Self::Csv) || self.is_picture()
    }

    pub fn holds_colour(self) -> bool {
        !matches!(self, Self::Plaintext | Self::Coordinates)
    }
}
