//! Keeps the board of a run whose outputs have failed.

use std::path::PathBuf;

use super::checkpoint::Resumable;
use crate::engine::{EngineKind, Run};
use crate::export::{Export, Options};
use crate::fault::{Fault, Result};
use crate::format::Notes;
use crate::words;

/// Appends the board's location to `failure`: the output that `kept` it, or else a new temporary file.
pub async fn keep_board<L: Resumable>(
    failure: Fault,
    kept: Option<PathBuf>,
    run: &mut Run<L>,
    notes: &Notes,
) -> Fault {
    let kept = match kept {
        Some(path) => Ok(path),
        None => save_temporarily(run, notes).await,
    };
    let fate = match kept {
        Ok(path) => format!("is in {}", path.display()),
        Err(fault) => format!("could not be kept: {fault}"),
    };
    let generation = words::grouped(run.generation());
    failure.followed_by(format!("; the board at generation {generation} {fate}"))
}

/// Uses the folder for temporary files, since the outputs' disk may be at fault.
async fn save_temporarily<L: Resumable>(run: &mut Run<L>, notes: &Notes) -> Result<PathBuf> {
    let is_tree = run.backend().kind() == EngineKind::HashLife;
    let kind = L::FORMATS[if is_tree { L::FORMATS.len() - 1 } else { 0 }];
    let folder = tempfile::Builder::new().prefix("lifeplus-rescued-").tempdir();
    let folder = folder.map_err(|cause| Fault::io("cannot make a folder", cause))?;
    let name = format!("board.{}", kind.extension());
    let export = Export::to(&folder.path().join(&name), Options::default())?;
    export.save(run, notes, Vec::new()).await?;
    Ok(folder.keep().join(name))
}
