//! What the window keeps from one start to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::fault::{Fault, Result};

const MOST_RECENT: usize = 10;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Whether the tour has been offered.
    pub welcomed: bool,
    pub palette: Option<String>,
    /// Recent files, the latest first.
    pub recent: Vec<PathBuf>,
    /// The folder that was browsed last.
    pub folder: Option<PathBuf>,
}

#[derive(Default)]
pub struct SettingsStore {
    pub settings: Settings,
    /// The settings as last stored, or none if they are not being stored.
    saved: Option<Settings>,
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

impl SettingsStore {
    /// Settings that cannot be read are an error, and are left as they are.
    pub fn load() -> Result<Self> {
        let settings = store::read()
            .map_err(|fault| Fault::input(format!("{fault}; settings will not be saved")))?;
        Ok(Self { saved: Some(settings.clone()), settings })
    }

    /// Writes the settings if they have changed. After one failure, no more are written.
    pub fn save(&mut self) -> Result<()> {
        if self.saved.take_if(|saved| *saved != self.settings).is_some() {
            store::write(&self.settings)?;
            self.saved = Some(self.settings.clone());
        }
        Ok(())
    }
}

#[cfg(not(target_family = "wasm"))]
mod store {
    use super::*;
    use crate::format::Destination;

    fn file() -> Result<PathBuf> {
        Ok(crate::engine::gpu::tuning::folder()?.join("window.json"))
    }

    pub fn read() -> Result<Settings> {
        let file = file()?;
        match std::fs::read(&file) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Settings::default()),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        }
        .map_err(|cause| Fault::input(format!("{}: {cause}", file.display())))
    }

    pub fn write(settings: &Settings) -> Result<()> {
        let file = file()?;
        // If this fails, so does the write below, whose error names the file.
        _ = file.parent().map(std::fs::create_dir_all);
        let write = |out: &mut dyn std::io::Write| Ok(serde_json::to_writer_pretty(out, settings)?);
        Destination::new(&file)?.stage(write)?.commit()
    }
}

#[cfg(target_family = "wasm")]
mod store {
    use super::*;
    use crate::host;

    pub fn read() -> Result<Settings> {
        let kept = host::kept_settings().map(|text| serde_json::from_str(&text)).transpose();
        kept.map(Option::unwrap_or_default)
            .map_err(|cause| Fault::input(format!("this site's storage: {cause}")))
    }

    pub fn write(settings: &Settings) -> Result<()> {
        let is_kept = host::keep_settings(&serde_json::json!(settings).to_string());
        is_kept
            .then_some(())
            .ok_or_else(|| Fault::limit("this browser does not let settings be saved"))
    }
}
