//! What a file is wanted for, and so what it may be called.

use std::path::{Path, PathBuf};

use crate::export::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    OpenPicture,
    Save,
    SaveVolume,
    /// The cells, with their colours as the states of a rule.
    ForGolly,
    Picture,
    /// The report of a comparison.
    Report,
    /// A film of this many generations, in this format unless the name says otherwise.
    Film(u64, Kind),
    /// The studio's recipe.
    Scenario,
    Game,
    /// The results of the soup search.
    Haul,
    OpenHaul,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::OpenPicture => "Open a picture",
            Self::Save | Self::SaveVolume => "Save",
            Self::ForGolly => "Export for Golly",
            Self::Picture => "Export a picture",
            Self::Report => "Export a report",
            Self::Film(..) => "Export a film",
            Self::Scenario => "Save as a scenario",
            Self::Game => "Save the game",
            Self::Haul => "Save the haul",
            Self::OpenHaul => "Resume a search",
        }
    }

    pub fn reads(self) -> bool {
        matches!(self, Self::Open | Self::OpenPicture | Self::OpenHaul)
    }

    /// The extensions on offer, with the default first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open => &[
                "rle", "mc", "cells", "lif", "life", "txt", "gz", "toml", "png", "jpg", "jpeg",
                "gif", "bmp", "webp", "tif", "tiff", "rle3", "game", "mcl", "l", "csv", "rule",
                "zip", "pbm", "pgm", "ppm", "pnm",
            ],
            Self::OpenPicture => &[
                "png", "jpg", "jpeg", "gif", "bmp", "webp", "tif", "tiff", "pbm", "pgm", "ppm",
                "pnm",
            ],
            Self::Save => &["rle", "mc", "txt", "cells", "lif", "gz"],
            Self::ForGolly => &["rle", "mc", "rule"],
            Self::SaveVolume => &["rle3", "gz"],
            Self::Picture => &["png"],
            Self::Report => &["png", "svg", "html"],
            Self::Film(_, Kind::Mp4) => &["mp4"],
            Self::Film(_, Kind::Webm) => &["webm"],
            Self::Film(_, Kind::Apng) => &["apng"],
            Self::Film(_, Kind::Frames) => &["png"],
            Self::Film(..) => &["gif"],
            Self::Scenario => &["toml"],
            Self::Game => &["game"],
            Self::Haul | Self::OpenHaul => &["json"],
        }
    }

    /// A file to be written gets an extension if it has none.
    pub fn completed(self, path: &Path) -> PathBuf {
        if self.reads() || path.extension().is_some() {
            path.into()
        } else {
            path.with_extension(self.extensions()[0])
        }
    }
}
