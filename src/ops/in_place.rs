//! A run whose checkpoint is its own source, as in `run c.rle -g 1000 --checkpoint c.rle`.
//!
//! Each save replaces the board that such a run began from. If the run is killed, the same command
//! would count its generations, and add its layers, from the saved board. So until the run has ended,
//! a comment in the checkpoint says which command is under way and how many generations it has left.

use std::hash::{Hash, Hasher};
use std::path::Path;

use rustc_hash::FxHasher;

use crate::format::{Notes, Overrides, Place};
use crate::model::scrambled;
use crate::source::{Opened, Request};

#[derive(Clone, Copy)]
pub struct InPlace {
    /// A hash of the options that decide what the run does to the board.
    command: u64,
    /// The generations that earlier starts of the same command have made.
    pub done: u64,
}

impl InPlace {
    /// Returns `None` unless the `checkpoint` is the request's source. If that file was saved by an
    /// unfinished run of this same command, `request` and `generations` become the work that is left.
    pub fn resume(request: &mut Request, generations: &mut u64, checkpoint: &Path) -> Option<Self> {
        let is_file = request.contents.is_none() && request.given.is_none();
        if !is_file || Place::of(checkpoint) != Place::of(&request.source) {
            return None;
        }
        let mut run = Self { command: command(request, *generations), done: 0 };
        let mut rest = Request { layers: Vec::new(), moves: Vec::new(), ..request.clone() };
        rest.volume.moves.clear();
        // If the file cannot be read, the caller's own attempt to open it reports the cause.
        let (saved, notes) = match rest.load(&[]) {
            Ok(Opened::Flat(setup)) => (setup.board.generation, setup.notes),
            Ok(Opened::Volume(setup)) => (setup.board.generation, setup.notes),
            Err(_) => return Some(run),
        };
        if let Some(left) = run.left(&notes, saved).filter(|left| left <= generations) {
            // The layers, and the moves up to the saved generation, are in the saved board already.
            request.layers.clear();
            request.moves.retain(|planned| planned.generation > saved);
            request.volume.moves.retain(|planned| planned.generation > saved);
            run.done = std::mem::replace(generations, left) - left;
        }
        Some(run)
    }

    /// The comment for a checkpoint that is saved at `generation`, on the way to `goal`.
    pub fn comment(self, generation: u64, goal: u64) -> String {
        format!("{}{}", self.prefix(generation), goal - generation)
    }

    /// The generations that this command has left, if `notes` has its comment for the `saved` generation.
    fn left(self, notes: &Notes, saved: u64) -> Option<u64> {
        let prefix = self.prefix(saved);
        notes.comments.lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok())
    }

    /// Other commands copy comments into the files that they write. The generation is part of the
    /// comment so that it means nothing in a copy that has been stepped.
    fn prefix(self, generation: u64) -> String {
        let mark = Notes::CHECKPOINT;
        format!("{mark} in place {:016x}; generations left after {generation}: ", self.command)
    }
}

/// Checkpoints store this hash, so it is made of the values as a user writes them. `Debug` text would
/// change whenever a type or a field was renamed.
fn command(request: &Request, generations: u64) -> u64 {
    fn written(values: impl IntoIterator<Item: ToString>) -> Vec<String> {
        values.into_iter().map(|value| value.to_string()).collect()
    }
    let Request { overrides, rule_name, colour, layers, moves, volume, .. } = request;
    let Overrides { rule, law, size, edges } = overrides;
    let world = [written(rule), written(rule_name), written(law), written(size), written(edges)];
    let cells = [written(colour), written(layers), written(moves)];
    let volume = [written(volume.size), written(volume.rule), written(&volume.moves)];
    hash((generations, world, cells, volume))
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    scrambled(hasher.finish())
}
