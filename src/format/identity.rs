//! Which file a path stands for, however it is spelt, and which files a command may not use twice.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::fault::{Fault, Result};

/// Where the bytes that are written to a path end up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A path with every link followed. The file need not exist.
    File(PathBuf),
    StandardOutput,
    /// Another open descriptor, such as `/dev/stderr`. Its file may be added to, but not replaced.
    Descriptor(PathBuf),
}

impl Place {
    pub fn of(path: &Path) -> Self {
        // As many links as Linux follows. A loop of links fails later, when it is opened.
        const MOST_LINKS: usize = 40;
        if path == Path::new("-") || is_standard_output(path) {
            return Self::StandardOutput;
        }
        let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        for _ in 0..MOST_LINKS {
            let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
            let Some((folder, name)) = folder.zip(path.file_name()) else { break };
            path = folder.join(name);
            if folder == Path::new("/dev/fd")
                || (folder.starts_with("/proc") && folder.ends_with("fd"))
            {
                return Self::Descriptor(path);
            }
            let Ok(target) = path.read_link() else { break };
            path = folder.join(target);
        }
        Self::File(path.canonicalize().unwrap_or(path))
    }

    /// Windows and macOS usually take names that differ only in case for the same.
    fn fold_case(self) -> Self {
        match self {
            Self::File(path) if cfg!(any(windows, target_os = "macos")) => {
                Self::File(path.to_string_lossy().to_lowercase().into())
            }
            other => other,
        }
    }
}

#[cfg(unix)]
fn is_standard_output(path: &Path) -> bool {
    use std::fs::{File, Metadata};
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    let inode = |about: Metadata| (about.dev(), about.ino());
    let ours =
        std::io::stdout().as_fd().try_clone_to_owned().and_then(|own| File::from(own).metadata());
    path.metadata().is_ok_and(|about| ours.is_ok_and(|ours| inode(ours) == inode(about)))
}

#[cfg(not(unix))]
fn is_standard_output(_: &Path) -> bool {
    false
}

/// What a command wants a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    Layer,
    Output,
    /// An output whose name the program has made up.
    FurtherOutput,
    Table,
    Checkpoint,
    Json,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Source => "the source",
            Self::Layer => "a layer",
            Self::Output | Self::FurtherOutput => "one of the outputs",
            Self::Table => "the table",
            Self::Checkpoint => "the checkpoint",
            Self::Json => "where the JSON is printed",
        }
    }

    /// A file may be read twice, and the source may be replaced by a later state of itself.
    fn may_share_with(self, other: Self) -> bool {
        let is_allowed = |pair: [Self; 2]| {
            matches!(
                pair,
                [Self::Source | Self::Layer, Self::Layer]
                    | [Self::Source, Self::Output | Self::Checkpoint]
            )
        };
        is_allowed([self, other]) || is_allowed([other, self])
    }
}

/// Refuses a file that has two roles, of which one would destroy the other.
pub fn check_claims(claims: impl IntoIterator<Item = (Role, PathBuf)>) -> Result<()> {
    let mut taken: HashMap<Place, Vec<(Role, PathBuf)>> = HashMap::new();
    for (role, path) in claims {
        let place = Place::of(&path).fold_case();
        let is_standard = place == Place::StandardOutput;
        let earlier = taken.entry(place).or_default();
        if let Some((other, named)) = earlier.iter().find(|(other, _)| !role.may_share_with(*other))
        {
            let file = match is_standard {
                true => "standard output".into(),
                false if *named == path => path.display().to_string(),
                false => format!("{}, which is also {},", path.display(), named.display()),
            };
            let both = match [other.name(), role.name()] {
                [one, another] if one == another => "two outputs".into(),
                [one, another] => format!("both {one} and {another}"),
            };
            return Err(Fault::input(format!("{file} cannot be {both}; name another file")));
        }
        if earlier.iter().all(|(other, _)| *other != role) {
            earlier.push((role, path));
        }
    }
    Ok(())
}
