//! A checkpoint: the board, saved periodically so that a killed run can resume.

use std::path::Path;

use super::autosave::Autosave;
use super::in_place::{InPlace, hash};
use super::{Observer, Summarise};
use crate::engine::{Run, Runnable};
use crate::export::{Export, Exportable, Kind, Options};
use crate::fault::{Fault, Result};
use crate::format::{Notes, Place};
use crate::model::{Board, Coordinates, Move, Volume};
use crate::source::{Openable, Request, Setup};
use crate::words;

/// What can be kept in a checkpoint.
pub trait Resumable: Exportable + Openable + Summarise {
    /// The formats that lose nothing. The last one suits a HashLife tree.
    const FORMATS: &[Kind];

    /// A hash of everything that decides a run's history. Checkpoints store it, so the hash must never change.
    fn fingerprint(setup: &Setup<Self>) -> u64;
}

impl Resumable for Board {
    const FORMATS: &[Kind] = &[Kind::Rle, Kind::Macrocell];

    fn fingerprint(setup: &Setup) -> u64 {
        let blocks = setup.board.pattern.blocks().map(hash).fold(0, u64::wrapping_add);
        let script = script(setup) + setup.board.world.rule.undecorated_file().unwrap_or_default();
        hash((script, blocks, &setup.board.tree))
    }
}

impl Resumable for Volume {
    const FORMATS: &[Kind] = &[Kind::Rle3];

    fn fingerprint(setup: &Setup<Self>) -> u64 {
        hash((script(setup), setup.board.cells.texels()))
    }
}

pub struct Checkpoint {
    export: Export,
    /// The source's notes, and the line that identifies this run.
    notes: Notes,
    autosave: Autosave,
    goal: u64,
    /// Set while a run whose source is this file is unfinished.
    in_place: Option<InPlace>,
}

impl Checkpoint {
    /// If an earlier start of this run left the file, `setup` is advanced to the saved board.
    pub fn open<L: Resumable>(
        path: &Path,
        in_place: Option<InPlace>,
        setup: &mut Setup<L>,
        goal: u64,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let name = path.display();
        let Place::File(real) = Place::of(path) else {
            return Err(Fault::input(format!("cannot resume from {name}; a checkpoint is a file")));
        };
        if !L::FORMATS.contains(&Kind::of(path)?) {
            return Err(Fault::input(format!(
                "cannot resume from {name}; a checkpoint is .rle or .mc, or for a volume .rle3"
            )));
        }
        let export = Export::to(path, Options::default())?;
        let autosave = Autosave::claim(path, &real)?;
        let mark = format!("{} {:016x}", Notes::CHECKPOINT, L::fingerprint(setup));
        // A checkpoint that is run as a source starts a new run, which may be kept in the same file.
        let starts_from_it = in_place.is_some() && setup.notes.comments.contains(Notes::CHECKPOINT);
        let comments = setup.notes.comments.split_inclusive('\n');
        setup.notes.comments =
            comments.filter(|line| !line.starts_with(Notes::CHECKPOINT)).collect();
        let mut notes = setup.notes.clone();
        notes.add_last(&mark);
        let is_saved_already = path.exists() && !starts_from_it;
        if is_saved_already {
            setup.board = read(path, &mark, goal)?;
            let generation = setup.board.generation();
            // The moves of the saved generation have been made already.
            setup.moves.retain(|planned| planned.generation > generation);
        }
        if is_saved_already || in_place.is_some_and(|run| run.done > 0) {
            let generation = words::grouped(setup.board.generation());
            observer.notice(format!("going on from generation {generation}, in {name}").into());
        }
        Ok(Self { export, notes, autosave, goal, in_place })
    }

    /// Saves the board if a save is due, or if this is the last.
    pub async fn save_if_due<L: Resumable>(
        &mut self,
        run: &mut Run<L>,
        is_last: bool,
    ) -> Result<()> {
        let save = async || {
            let mut notes = self.notes.clone();
            if let Some(in_place) = self.in_place {
                notes.add_last(&in_place.comment(run.generation(), self.goal));
            }
            self.export.save(run, &notes, Vec::new()).await
        };
        self.autosave.save_if_due(is_last, save).await
    }

    /// Call this once the outputs have been written. If a run in place has reached its goal, its
    /// checkpoint is saved as finished, so that the same command then starts a new run.
    pub async fn finish<L: Resumable>(mut self, run: &mut Run<L>) -> Result<()> {
        if run.generation() == self.goal && self.in_place.take().is_some() {
            self.save_if_due(run, true).await?;
        }
        Ok(())
    }
}

/// Refuses a file that another run has written.
fn read<L: Resumable>(path: &Path, mark: &str, goal: u64) -> Result<L> {
    let request = Request { trust: true, ..Request::of(Path::new(".").join(path)) };
    let saved = L::of(request.load(&[])?).ok();
    let fault = match saved.filter(|saved| saved.notes.comments.lines().any(|line| line == mark)) {
        Some(saved) if saved.board.generation() <= goal => return Ok(saved.board),
        Some(_) => "is beyond the end",
        None => "is not a checkpoint",
    };
    let path = path.display();
    Err(Fault::input(format!("{path} {fault} of this run; name another file, or remove that one")))
}

/// The world, the generation and the moves as text for a fingerprint. The wording is part of the file format.
fn script<L: Runnable>(Setup { board, moves, .. }: &Setup<L>) -> String {
    let written = |Move { generation, cell, state }: &Move<L::Cell>| {
        let (label, cell) = match cell.coordinates()[..] {
            [x, y] => ("Move", format!("Point {{ x: {x}, y: {y} }}")),
            [x, y, z] => ("VolumeMove", format!("Spot(I64Vec3({x}, {y}, {z}))")),
            _ => unreachable!("a cell has two coordinates or three"),
        };
        let colour = state.spelling();
        format!("{label} {{ generation: {generation}, cell: {cell}, colour: {colour} }}")
    };
    let moves: Vec<String> = moves.iter().map(written).collect();
    format!("{} {} [{}]", board.world(), board.generation(), moves.join(", "))
}
