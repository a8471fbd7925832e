//! `--checkpoint FILE`: the board, saved every so often, for a run that is killed to go on from.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::time::{Duration, Instant};

use rustc_hash::FxHasher;

use crate::cli::console;
use crate::export::{Export, Kind, Options};
use crate::format::Notes;
use crate::model::scrambled;
use crate::source::{Opened, Request};
use crate::{Error, Result, words};

/// Saves are at least this far apart, and take at most a twentieth of the time.
const INTERVAL: Duration = Duration::from_secs(5);
const RUNNING_TO_SAVING: u32 = 20;

pub struct Checkpoint {
    pub export: Export,
    /// The source's own, and a line that tells this run from others.
    pub notes: Notes,
    due: Instant,
}

impl Checkpoint {
    /// If the file is there already, from an earlier start of this run, `run` is moved on to it.
    /// A file that is the run's own source is simply replaced.
    pub fn open(path: &Path, source: &Path, run: &mut Opened, goal: u64) -> Result<Self> {
        let (name, kind, mut export) =
            (path.display(), Kind::of(path)?, Export::new(Options::default()));
        if !matches!(
            (kind, &run),
            (Kind::Rle | Kind::Macrocell, Opened::Flat(_)) | (Kind::Rle3, Opened::Volume(_))
        ) {
            return Err(Error::input(format!(
                "cannot resume from {name}; a checkpoint is .rle or .mc, or for a volume .rle3"
            )));
        }
        export.add(kind, path)?;
        let (mark, mut notes) =
            (format!("Checkpoint of run {:016x}", fingerprint(run)), run.notes().clone());
        notes.add_comment(&mark)?;
        if path.exists() && path.canonicalize().ok() != source.canonicalize().ok() {
            let saved = Request { trust: true, ..Request::of(Path::new(".").join(path)) }
                .load(&|_, _, _| Ok(()))?;
            let (generation, is_ours) =
                (saved.generation(), saved.notes().comments.lines().any(|line| line == mark));
            if !is_ours || generation > goal {
                let fault = if is_ours { "is beyond the end" } else { "is not a checkpoint" };
                return Err(Error::input(format!(
                    "{name} {fault} of this run; remove it, or name another file"
                )));
            }
            console::notice(format_args!(
                "going on from generation {}, in {name}",
                words::grouped(generation)
            ));
            resume(run, saved);
        }
        Ok(Self { export, notes, due: Instant::now() })
    }

    /// Calls `save` if it is time, or if this is the end.
    pub fn keep(&mut self, is_last: bool, save: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let began = Instant::now();
        if is_last || began >= self.due {
            save(self)?;
            self.due = Instant::now() + INTERVAL.max(began.elapsed() * RUNNING_TO_SAVING);
        }
        Ok(())
    }
}

/// The moves of the saved generation have been made already.
fn resume(run: &mut Opened, saved: Opened) {
    match (run, saved) {
        (Opened::Flat(run), Opened::Flat(saved)) => {
            run.moves.retain(|planned| planned.generation > saved.board.generation);
            run.board = saved.board;
        }
        (Opened::Volume(run), Opened::Volume(saved)) => {
            run.moves.retain(|planned| planned.generation > saved.volume.generation);
            run.volume = saved.volume;
        }
        _ => {}
    }
}

/// Of everything that decides a run's history.
fn fingerprint(run: &Opened) -> u64 {
    match run {
        Opened::Flat(setup) => {
            let board = &setup.board;
            let script = format!("{} {} {:?}", board.world, board.generation, setup.moves);
            let blocks = board.pattern.blocks().map(hash).fold(0, u64::wrapping_add);
            hash((script, blocks, &board.folded))
        }
        Opened::Volume(setup) => {
            let volume = &setup.volume;
            let script = format!(
                "{} {} {:?}",
                volume.world.describe(volume.cells.size()),
                volume.generation,
                setup.moves
            );
            hash((script, volume.cells.texels()))
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    scrambled(hasher.finish())
}
