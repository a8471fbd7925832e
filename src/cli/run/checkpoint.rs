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

/// Starts the comment that tells a run from others.
const MARK: &str = "Checkpoint of run";

pub struct Checkpoint {
    pub export: Export,
    /// The source's own, and the mark.
    pub notes: Notes,
    due: Instant,
}

impl Checkpoint {
    /// If the file is there already, from an earlier start of this run, `run` is moved on to it.
    pub fn open(path: &Path, source: &Path, run: &mut Opened, goal: u64) -> Result<Self> {
        let (name, kind) = (path.display(), Kind::of(path)?);
        let resumes = match run {
            Opened::Flat(_) => matches!(kind, Kind::Rle | Kind::Macrocell),
            Opened::Volume(_) => kind == Kind::Rle3,
        };
        if !resumes {
            return Err(Error::input(format!(
                "cannot resume from {name}; a checkpoint is .rle or .mc, or for a volume .rle3"
            )));
        }
        let mut export = Export::new(Options::default());
        export.add(kind, path)?;

        let mut notes = run.notes().clone();
        let mark = format!("{MARK} {:016x}", fingerprint(run));
        // A checkpoint that is run as a source starts a new run, which may be kept in the same file.
        let starts_from_it =
            notes.comments.contains(MARK) && path.canonicalize().ok() == source.canonicalize().ok();
        notes.comments =
            notes.comments.split_inclusive('\n').filter(|line| !line.starts_with(MARK)).collect();
        notes.add_comment(&mark)?;
        if path.exists() && !starts_from_it {
            resume(run, read(path, &mark, goal)?);
            console::notice(format_args!(
                "going on from generation {}, in {name}",
                words::grouped(run.generation())
            ));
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

/// Refuses a file that another run has written.
fn read(path: &Path, mark: &str, goal: u64) -> Result<Opened> {
    let request = Request { trust: true, ..Request::of(Path::new(".").join(path)) };
    let saved = request.load(&|_, _, _| Ok(()))?;
    let fault = match saved.notes().comments.lines().any(|line| line == mark) {
        true if saved.generation() <= goal => return Ok(saved),
        true => "is beyond the end",
        false => "is not a checkpoint",
    };
    Err(Error::input(format!(
        "{} {fault} of this run; name another file, or remove that one",
        path.display()
    )))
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
