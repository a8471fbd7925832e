//! Remembers the shape that `lifeplus bench --tune` found best for each adapter.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Shape;
use crate::device::{AdapterChoice, AdapterSummary, Gpu};
use crate::fault::{Fault, Result};

/// Shapes by adapter, both as they are displayed.
type Shapes = BTreeMap<String, String>;

/// The folder of all the program's settings.
pub fn folder() -> Result<PathBuf> {
    let given = std::env::var_os("LIFEPLUS_CONFIG").map(PathBuf::from);
    let folder = given.or_else(|| Some(dirs::config_dir()?.join("lifeplus")));
    folder
        .ok_or_else(|| Fault::input("there is no folder for settings; set LIFEPLUS_CONFIG to one"))
}

pub fn file() -> Result<PathBuf> {
    Ok(folder()?.join("shapes.json"))
}

/// The file's text with `shape` for `adapter`. Other adapters keep theirs, if the file can be read.
pub fn with_shape(file: &Path, adapter: &AdapterSummary, shape: Shape) -> String {
    let mut shapes = read(file).unwrap_or_default();
    shapes.insert(adapter.to_string(), shape.to_string());
    format!("{:#}\n", serde_json::json!(shapes))
}

fn read(file: &Path) -> Result<Shapes> {
    match std::fs::read(file) {
        Ok(bytes) => {
            serde_json::from_slice(&bytes).map_err(|cause| Fault::input(cause.to_string()))
        }
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Shapes::new()),
        Err(cause) => Err(Fault::input(cause.to_string())),
    }
}

/// Gives `gpu` the listener of `adapters`, and returns it with the remembered shape, or else the default one. A damaged
/// file gives a notice.
pub fn tuned(mut gpu: Gpu, adapters: &AdapterChoice) -> (Gpu, Shape) {
    gpu.listener.clone_from(&adapters.listener);
    let adapter = gpu.summary();
    let remembered = file().ok().and_then(|file| {
        let shape = read(&file).and_then(|shapes| {
            shapes.get(&adapter.to_string()).map(|name| name.parse()).transpose()
        });
        shape.unwrap_or_else(|cause| {
            adapters
                .tell(cause.at(file.display()).advise("; [!bench --tune] will rewrite it").message);
            None
        })
    });
    (gpu, remembered.unwrap_or(Shape::for_adapter(&adapter)))
}
