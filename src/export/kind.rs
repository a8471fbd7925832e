//! The kinds of file that can be written, each told by the end of its name.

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
    Png,
    Gif,
    Csv,
}

impl Kind {
    const EXTENSIONS: [(&str, Self); 10] = [
        ("rle", Self::Rle),
        ("rle3", Self::Rle3),
        ("mc", Self::Macrocell),
        ("txt", Self::Symbols),
        ("cells", Self::Plaintext),
        ("lif", Self::Coordinates),
        ("life", Self::Coordinates),
        ("png", Self::Png),
        ("gif", Self::Gif),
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
        found.map(|&(_, kind)| kind).ok_or_else(|| {
            Fault::input(format!(
                "cannot tell the format of {}; end its name with .rle, .mc, .txt, .cells, .lif, .rle3, .png \
                 or .gif, and then .gz to compress it",
                path.display()
            ))
        })
    }

    pub fn extension(self) -> &'static str {
        Self::EXTENSIONS
            .iter()
            .find(|(_, kind)| *kind == self)
            .map_or("", |(extension, _)| extension)
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Gif)
    }

    pub fn holds_volume(self) -> bool {
        matches!(self, Self::Rle3 | Self::Png | Self::Gif | Self::Csv)
    }

    pub fn holds_colour(self) -> bool {
        !matches!(self, Self::Plaintext | Self::Coordinates)
    }
}
