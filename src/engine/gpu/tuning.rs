//! Remembers the shape that `lifeplus bench --tune` found best for each adapter.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Shape;
use crate::device::{AdapterChoice, AdapterSummary, Gpu};
use crate::fault::{Fault, Result};
use crate::message::Message;

/// Shapes by adapter, both as they are displayed.
type Shapes = BTreeMap<String, String>;

/// That of all the program's settings.
pub fn folder() -> Result<PathBuf> {
    let given = std::env::var_os("LIFEPLUS_CONFIG").map(PathBuf::from);
    let folder = given.or_else(|| Some(dirs::config_dir()?.join("lifeplus")));
    folder
        .ok_or_else(|| Fault::input("there is no folder for settings; set LIFEPLUS_CONFIG to one"))
}

pub fn file() -> Result<PathBuf> {
    Ok(folder()?.join("shapes.json"))
}

/// The shape for an adapter, and a notice if a remembered one had to be passed over.
pub fn shape_for(adapter: &AdapterSummary) -> (Shape, Option<Message>) {
    let usual = Shape::for_adapter(adapter);
    let Ok(file) = file() else { return (usual, None) };
    let remembered = read(&file).and_then(|shapes| {
        Ok(shapes.get(&adapter.to_string()).map(|name| name.parse()).transpose()?)
    });
    match remembered {
        Ok(shape) => (shape.unwrap_or(usual), None),
        Err(cause) => (
            usual,
            Some(cause.at(file.display()).advise("; [!bench --tune] will rewrite it").message),
        ),
    }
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

/// A device that tells its notices to the listener of `adapters`, with the shape for its kernels.
pub fn tuned(mut gpu: Gpu, adapters: &AdapterChoice) -> (Gpu, Shape) {
    let (shape, notice) = shape_for(&gpu.summary());
    notice.into_iter().for_each(|notice| adapters.tell(notice));
    gpu.listener.clone_from(&adapters.listener);
    (gpu, shape)
}
