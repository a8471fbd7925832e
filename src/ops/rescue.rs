//! Keeps the board of a run whose outputs have failed.

use std::path::PathBuf;

use super::checkpoint::Resumable;
use crate::engine::{EngineKind, Run};
use crate::export::{Export, Options};
use crate::fault::{Fault, Result};
use crate::format::Notes;
use crate::words;

/// Adds to a failure where the board is: in a file that has `kept` it, or else in a new one.
pub async fn keep_board<L: Resumable>(
    failure: Fault,
    kept: Option<PathBuf>,
    run: &mut Run<L>,
    notes: &Notes,
) -> Fault {
    let kept = match kept {
        Some(path) => Ok(path),
        None => save_apart(run, notes).await,
    };
    let fate = match kept {
        Ok(path) => format!("is in {}", path.display()),
        Err(fault) => format!("could not be kept: {fault}"),
    };
    let generation = words::grouped(run.generation());
    failure.followed_by(format!("; the board at generation {generation} {fate}"))
}

/// In the folder for temporary files, since the outputs' disk may be the trouble.
async fn save_apart<L: Resumable>(run: &mut Run<L>, notes: &Notes) -> Result<PathBuf> {
    let is_tree = run.backend().kind() == EngineKind::HashLife;
    let kind = L::FORMATS[if is_tree { L::FORMATS.len() - 1 } else { 0 }];
    let folder = tempfile::Builder::new().prefix("lifeplus-rescued-").tempdir();
    let folder = folder.map_err(|cause| Fault::io("cannot make a folder", cause))?;
    let name = format!("board.{}", kind.extension());
    Export::to(&folder.path().join(&name), Options::default())?
        .save(run, notes, Vec::new())
        .await?;
    Ok(folder.keep().join(name))
}
