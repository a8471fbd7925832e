//! Opening and saving, and a board or a volume that is open in an engine.

use std::fmt;

use image::RgbImage;

use super::Observer;
use crate::engine::{Backend, Run, Runnable, generation_after};
use crate::export::{Export, Exportable};
use crate::fault::{Cause, Fault, Result};
use crate::format::{Notes, check_claims};
use crate::model::{Board, Encoding, Move, Volume};
use crate::options::Source;
use crate::source::{DiveTarget, Given, Openable, Opened, Request, Setup};
use crate::words;

const LARGEST_ARRAY: u128 = 1 << 34;

/// Reads or makes a source's board, which is to run on all of `backends`.
pub async fn open(
    request: &Request,
    backends: &[Backend],
    observer: &dyn Observer,
) -> Result<Opened> {
    let mut opened = observer.track(0, async |_| request.prepare(backends).await).await?;
    observer.notices(opened.take_notices());
    Ok(opened)
}

/// Writes the current board, and returns notices of what the files cannot hold.
pub async fn save<L: Exportable>(
    run: &mut Run<L>,
    notes: &Notes,
    export: &Export,
) -> Result<Vec<String>> {
    check_claims(export.claims())?;
    let notices = L::check(export, run).await?;
    export.save(run, notes, Vec::new()).await.map(|()| notices)
}

/// What a source says about its board, besides the cells and the moves.
#[derive(Default)]
pub struct Context {
    /// The name and the comments, which go into saved files.
    pub notes: Notes,
    pub run_length: u64,
    pub dive: DiveTarget,
}

/// A flat board or a volume in an engine.
pub struct OpenBoard<L: Runnable> {
    pub run: Run<L>,
    pub context: Context,
}

/// A lattice that can be turned back into a source.
pub trait Reopenable: Exportable + Openable {
    fn given(self, notes: Notes, moves: Vec<Move<Self::Cell>>) -> Given;
}

impl Reopenable for Board {
    fn given(self, notes: Notes, moves: Vec<Move>) -> Given {
        Given::board(self, notes, moves)
    }
}

impl Reopenable for Volume {
    fn given(self, notes: Notes, moves: Vec<Move<Self::Cell>>) -> Given {
        Given::volume(self, notes, moves)
    }
}

impl<L: Reopenable> OpenBoard<L> {
    pub async fn start(
        setup: Setup<L>,
        backend: &Backend,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let run = observer.track(0, async |_| setup.start(backend).await).await?;
        let Setup { notes, run_length, dive, .. } = setup;
        Ok(Self { run, context: Context { notes, run_length, dive } })
    }

    /// Cancellation is checked only between calls of `advance`, so the board stays usable.
    pub async fn step(&mut self, generations: u64, observer: &dyn Observer) -> Result<()> {
        let run = &mut self.run;
        let first = run.generation();
        let goal = generation_after(first, generations)?;
        while observer.report(run.generation() - first, generations)?.is_continue()
            && run.generation() < goal
        {
            run.advance(goal).await?;
        }
        if run.generation() == goal { Ok(()) } else { Err(Fault::cancelled()) }
    }

    /// The current board as a source, with these `moves` pending.
    pub async fn source(&mut self, moves: Vec<Move<L::Cell>>) -> Result<Source> {
        let mut given = self.run.snapshot().await?.given(self.context.notes.clone(), moves);
        (given.run_length, given.dive) = (self.context.run_length, self.context.dive);
        Ok(Source::given("the board", given))
    }

    /// A file from which the board resumes exactly, and the pending moves.
    #[cfg(feature = "python")]
    pub async fn dump(&mut self) -> Result<(Vec<u8>, Vec<String>)> {
        let mut file = Vec::new();
        self.run.snapshot().await?.write_to(&self.context.notes, &mut file).await?;
        Ok((file, self.run.moves().iter().map(ToString::to_string).collect()))
    }

    pub async fn save(&mut self, mut export: Export, observer: &dyn Observer) -> Result<()> {
        let Self { run, context: Context { notes, .. } } = self;
        export.describe(None, notes);
        observer.notices(observer.track(0, async |_| save(run, notes, &export).await).await?);
        Ok(())
    }

    pub async fn picture(
        &mut self,
        mut export: Export,
        observer: &dyn Observer,
    ) -> Result<RgbImage> {
        export.describe(None, &self.context.notes);
        let draw = async |_: &_| {
            observer.notices(L::check(&export, &mut self.run).await?);
            L::draw_picture(&export, &mut self.run).await
        };
        observer.track(0, draw).await
    }
}

/// Leaves out the population, since counting would have to wait for the engine.
impl<L: Runnable> fmt::Debug for OpenBoard<L> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (world, generation) = (self.run.world(), self.run.generation());
        write!(out, "{world}, at generation {generation} on {}", self.run.backend().kind())
    }
}

/// Zeros for the cells of a box with these sides, unless there are too many.
pub fn blank_array(encoding: Encoding, sides: &[u64]) -> Result<Vec<u8>> {
    let bytes = sides
        .iter()
        .fold(encoding.bytes_a_cell() as u128, |all, &side| all.saturating_mul(side.into()));
    let refusal = |cause: Cause, reason: &str| {
        let shape = sides.iter().map(u64::to_string).collect::<Vec<String>>().join("×");
        Fault::new(cause, format!("an array of {shape} cells {reason}; ask for a smaller region"))
    };
    let length =
        usize::try_from(bytes).ok().filter(|_| bytes <= LARGEST_ARRAY).ok_or_else(|| {
            refusal(Cause::Limit, &format!("is over the limit of {}", words::memory(LARGEST_ARRAY)))
        })?;
    let zeros = bytemuck::allocation::try_zeroed_vec(length);
    zeros.map_err(|()| refusal(Cause::Memory, "does not fit in memory"))
}
