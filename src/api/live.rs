//! What a simulation of a flat board and one of a volume do alike.

use std::fmt;

use super::{Control, Output, Picture, Source, run};
use crate::device::Wait;
use crate::engine::{Backend, Lattice, Run, generation_after};
use crate::export::Exportable;
use crate::fault::{Fault, Result};
use crate::format::{Notes, check_claims};
use crate::model::{Board, Encoding, Move, Volume};
use crate::source::{Aim, Given, Setup};
use crate::{Error, words};

const LARGEST_ARRAY: u128 = 1 << 34;

/// All of a simulation but its run.
#[derive(Default)]
pub struct Keeping {
    pub control: Control,
    /// The source's, which go into saved files.
    pub notes: Notes,
    pub run_length: u64,
    pub dive: Aim,
}

/// What can be made a source again.
pub trait Giveable: Exportable {
    fn given(self, notes: Notes, moves: Vec<Move<Self::Cell>>) -> Given;
}

impl Giveable for Board {
    fn given(self, notes: Notes, moves: Vec<Move>) -> Given {
        Given::board(self, notes, moves)
    }
}

impl Giveable for Volume {
    fn given(self, notes: Notes, moves: Vec<Move<Self::Cell>>) -> Given {
        Given::volume(self, notes, moves)
    }
}

impl Keeping {
    pub fn start<L: Lattice, S>(
        setup: Setup<L>,
        backend: &Backend,
        control: &Control,
        simulation: fn(Run<L>, Self) -> S,
    ) -> Result<S> {
        let run = control.attend(0, async |_| setup.start(backend).await)?;
        let Setup { notes, run_length, dive, .. } = setup;
        Ok(simulation(run, Self { control: control.clone(), notes, run_length, dive }))
    }

    /// It stops only between slices of work, so the run can go on afterwards.
    pub fn step<L: Lattice>(&self, run: &mut Run<L>, generations: u64) -> Result<()> {
        let first = run.generation();
        let goal = generation_after(first, generations)?;
        while self.control.report(run.generation() - first, generations).is_continue()
            && run.generation() < goal
        {
            run.advance(goal).wait()?;
        }
        if run.generation() == goal { Ok(()) } else { Err(Error::Cancelled.into()) }
    }

    pub fn source<L: Giveable>(&self, run: &mut Run<L>) -> Result<Source> {
        let moves = run.moves();
        self.source_with(run, moves)
    }

    fn source_with<L: Giveable>(
        &self,
        run: &mut Run<L>,
        moves: Vec<Move<L::Cell>>,
    ) -> Result<Source> {
        let mut given = run.snapshot().wait()?.given(self.notes.clone(), moves);
        (given.run_length, given.dive) = (self.run_length, self.dive);
        Ok(Source::given("the board", given))
    }

    /// A file from which it resumes exactly, and the moves that are still to be made.
    #[cfg(feature = "python")]
    pub fn dump<L: Exportable>(&self, run: &mut Run<L>) -> Result<(Vec<u8>, Vec<String>)> {
        let mut file = Vec::new();
        run.snapshot().wait()?.write_to(&self.notes, &mut file).wait()?;
        Ok((file, run.moves().iter().map(ToString::to_string).collect()))
    }

    pub fn save<L: Giveable>(&self, board: &mut Run<L>, output: &Output) -> Result<()> {
        if !output.options.is_still() {
            let source = self.source_with(board, Vec::new())?;
            let finished = run(&source, Some(0), output, &self.control)?;
            return if finished.is_stopped { Err(Error::Cancelled.into()) } else { Ok(()) };
        }
        let mut export = output.prepare(&self.control)?;
        export.describe(None, &self.notes);
        check_claims(export.claims())?;
        self.control.attend(0, async |_| {
            self.control.notices(L::check(&export, board).await?);
            export.save(board, &self.notes, Vec::new()).await
        })
    }

    pub fn picture<L: Exportable>(&self, run: &mut Run<L>, output: &Output) -> Result<Picture> {
        if !output.options.is_still() || !output.options.outputs.is_empty() {
            return Err(Fault::input(
                "a picture takes no file, and none of the options for films and tables",
            ));
        }
        let mut export = output.options.export();
        export.adapters = self.control.adapters();
        export.describe(None, &self.notes);
        self.control.attend(0, async |_| {
            self.control.notices(L::check(&export, run).await?);
            L::photograph(&export, run).await.map(Picture)
        })
    }
}

/// Zeros for the cells of a box with these sides, unless there are too many.
pub fn blank_array(encoding: Encoding, sides: &[u64]) -> Result<Vec<u8>> {
    let bytes = sides
        .iter()
        .fold(encoding.bytes_a_cell() as u128, |all, &side| all.saturating_mul(side.into()));
    let refusal = |reason: &str| {
        let shape = sides.iter().map(u64::to_string).collect::<Vec<String>>().join("×");
        Fault::limit(format!("an array of {shape} cells {reason}; ask for a smaller region"))
    };
    let length = usize::try_from(bytes).ok().filter(|_| bytes <= LARGEST_ARRAY);
    let length = length.ok_or_else(|| {
        refusal(&format!("is over the limit of {}", words::memory(LARGEST_ARRAY)))
    })?;
    bytemuck::allocation::try_zeroed_vec(length).map_err(|()| refusal("does not fit in memory"))
}

/// For `Debug`, which cannot wait for a count of the cells.
pub fn describe<L: Lattice>(name: &str, run: &Run<L>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    out.debug_struct(name)
        .field("world", &run.world().to_string())
        .field("generation", &run.generation())
        .field("engine", &run.backend().kind())
        .finish_non_exhaustive()
}
