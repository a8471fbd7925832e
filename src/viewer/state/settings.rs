//! What the window keeps from one start to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::engine::gpu::tuning;
use crate::fault::{Fault, Result};
use crate::format::Destination;

const MOST_RECENT: usize = 10;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Whether the tour has been offered.
    pub welcomed: bool,
    pub palette: Option<String>,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    /// The last that was browsed.
    pub folder: Option<PathBuf>,
}

/// Settings with their file, if they have one.
#[derive(Default)]
pub struct Kept {
    pub settings: Settings,
    saved: Option<(PathBuf, Settings)>,
}

impl Settings {
    pub fn note_file(&mut self, path: &Path) {
        let path = std::path::absolute(path).ok().filter(|path| path.to_str().is_some());
        let Some(path) = path.filter(|path| path.is_file()) else { return };
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}

impl Kept {
    /// A file that cannot be read is an error, and is left as it is.
    pub fn load() -> Result<Self> {
        let file = tuning::folder()?.join("window.json");
        let settings: Settings = match std::fs::read(&file) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Settings::default()),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        }
        .map_err(|cause| {
            Fault::input(format!("{}: {cause}; settings are not kept", file.display()))
        })?;
        Ok(Self { saved: Some((file, settings.clone())), settings })
    }

    /// Writes them if they have changed. After a failure it tries no more.
    pub fn save(&mut self) -> Result<()> {
        let Some((file, _)) = self.saved.take_if(|(_, saved)| *saved != self.settings) else {
            return Ok(());
        };
        // If this fails, so does what follows, and it names the file.
        _ = file.parent().map(std::fs::create_dir_all);
        let write =
            |out: &mut dyn std::io::Write| Ok(serde_json::to_writer_pretty(out, &self.settings)?);
        Destination::new(&file)?.stage(write)?.commit()?;
        self.saved = Some((file, self.settings.clone()));
        Ok(())
    }
}
