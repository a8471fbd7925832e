//! What a file is wanted for, and so what it may be called.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    SaveVolume,
    Picture,
    /// Of so many generations.
    Film(u64),
    Game,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Save | Self::SaveVolume => "Save",
            Self::Picture => "Export PNG",
            Self::Film(_) => "Export GIF",
            Self::Game => "Save the game",
        }
    }

    /// The usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open => &[
                "rle", "mc", "cells", "lif", "life", "txt", "gz", "toml", "png", "jpg", "jpeg",
                "gif", "bmp", "rle3", "game",
            ],
            Self::Save => &["rle", "mc", "txt", "cells", "lif", "gz"],
            Self::SaveVolume => &["rle3", "gz"],
            Self::Picture => &["png"],
            Self::Film(_) => &["gif"],
            Self::Game => &["game"],
        }
    }

    /// A file to be written gets an extension if it has none.
    pub fn completed(self, path: &Path) -> PathBuf {
        if self == Self::Open || path.extension().is_some() {
            path.into()
        } else {
            path.with_extension(self.extensions()[0])
        }
    }
}
