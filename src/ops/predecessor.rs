//! The search for predecessors.

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::{Observer, Progress, open};
use crate::engine::{Backend, Run};
use crate::export::{Export, Exportable, Kind, Options};
use crate::fault::{Fault, Result};
use crate::format::{Notes, Place, Role, check_claims};
use crate::host::Instant;
use crate::model::{Board, Colour, Population, Rect};
use crate::source::Request;
use crate::study::predecessor::{
    self as study, DEEPEST, Finding, Query, Verdict, WIDEST_MARGIN, Wanted,
};
use crate::{parse, words};

/// Finds boards that become a given one, or proves that none does. It works on the CPU.
///
/// ```
/// use lifeplus::{Control, EngineKind, Predecessors, Simulation, Source, Verdict};
///
/// let (glider, control) = (Source::new("glider"), Control::default());
/// let ancestry = Predecessors::default().depth(2).run(&glider, &control)?;
/// assert_eq!(ancestry.verdict(), Verdict::Found);
///
/// let mut ancestor = Simulation::new(ancestry.boards().next().unwrap(), EngineKind::Cpu)?;
/// ancestor.step(2)?;
/// assert_eq!(ancestor.board()?.pattern(), glider.board(&control)?.pattern());
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Predecessors {
    query: Query,
    files: Vec<PathBuf>,
}

impl Predecessors {
    pub(crate) const MOST: u64 = 10_000;

    /// How many generations to go back, up to 64. By default it is 1.
    #[must_use]
    pub fn depth(mut self, generations: u64) -> Self {
        self.query.depth = generations;
        self
    }

    /// How far ancestors may reach beyond the target's box, towards an open side. By default it is 3.
    #[must_use]
    pub fn margin(mut self, cells: u64) -> Self {
        self.query.margin = cells;
        self
    }

    /// When to give up. By default it is after a minute.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.query.timeout = timeout;
        self
    }

    /// Finds up to `most` different ancestors, instead of one.
    #[must_use]
    pub fn count(mut self, most: usize) -> Self {
        self.query.wanted = Wanted::Some(most);
        self
    }

    /// Instead of a count, finds the ancestor with the fewest live cells, or the best so far at the timeout.
    #[must_use]
    pub fn minimal(mut self) -> Self {
        self.query.wanted = Wanted::Minimal;
        self
    }

    /// Saves the first ancestor in this file, and any others as `NAME-2`, `NAME-3` and so on.
    #[must_use]
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.push(path.into());
        self
    }

    pub(crate) async fn perform(
        &self,
        request: &Request,
        observer: &dyn Observer,
    ) -> Result<Ancestry> {
        let mut query = self.query;
        let count = if let Wanted::Some(most) = query.wanted { most } else { 1 };
        for (option, number, range) in [
            ("depth", query.depth, 1..=DEEPEST),
            ("margin", query.margin, 0..=WIDEST_MARGIN),
            ("count", count as u64, 1..=Self::MOST),
        ] {
            parse::within(number, &range).map_err(|cause| cause.at(option))?;
        }
        let export = self.export(0)?;
        let setup = open(request, &[Backend::cpu()], observer).await?.into_flat()?;
        let files = self.files.iter().filter(|path| matches!(Place::of(path), Place::File(_)));
        let further = files
            .flat_map(|path| (1..count).map(|index| (Role::FurtherOutput, numbered(path, index))));
        check_claims(request.claims(&setup.layer_files).chain(export.claims()).chain(further))?;
        observer.notices(setup.late_moves(0));
        export.check_replaces(&setup.notes)?;
        let (target, _) = setup.after_first_moves()?;
        let target = target.unannotated(&[], Colour::WHITE)?.map_or(target, |(live, _)| live);
        observer.notices(query.fit(&target)?);
        observer.notices(Board::check(&export, &mut on_cpu(&target).await?).await?);

        let began = Instant::now();
        let (finding, is_stopped) = find_predecessors(&query, &target, observer).await?;
        let seconds = began.elapsed().as_secs_f64();
        let mut ancestors = Vec::new();
        for (index, cells) in finding.ancestors.iter().enumerate() {
            let board = query.board_of(cells, &target)?;
            if !self.files.is_empty() {
                let mut run = on_cpu(&board).await?;
                self.export(index)?.save(&mut run, &Notes::default(), Vec::new()).await?;
            }
            ancestors.push(Ancestor::new(board, &query)?);
        }
        Ok(Ancestry {
            result: finding.verdict,
            depth: query.depth,
            planes: study::planes_of(&finding, &target).collect(),
            count: ancestors.len(),
            complete: finding.is_complete,
            ancestors,
            seconds,
            is_stopped,
            text: query.describe(&finding, &target),
        })
    }

    /// The files for one of the ancestors.
    fn export(&self, index: usize) -> Result<Export> {
        let mut export = Export::new(Options::default());
        for path in &self.files {
            let kind = Kind::of(path)?;
            if kind.is_film() || kind == Kind::Csv {
                let refusal = format!("cannot write {}: save the ancestor as .rle", path.display());
                return Err(Fault::input(refusal).advise(", and film it with [!run]"));
            }
            export.add(kind, &numbered(path, index))?;
        }
        Ok(export)
    }
}

/// `a.rle.gz`, then `a-2.rle.gz`.
fn numbered(path: &Path, index: usize) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match name.split_once('.').filter(|_| index > 0) {
        Some((stem, extensions)) => {
            path.with_file_name(format!("{stem}-{}.{extensions}", index + 1))
        }
        None => path.into(),
    }
}

async fn on_cpu(board: &Board) -> Result<Run> {
    Run::start(&Backend::cpu(), board, &[]).await
}

/// Searches for the ancestors of `target`, and says whether the observer stopped the search.
pub async fn find_predecessors(
    query: &Query,
    target: &Board,
    observer: &dyn Observer,
) -> Result<(Finding, bool)> {
    let mut is_stopped = false;
    let watch = |study::Progress { elapsed, conflicts, fewest }| {
        let best = fewest.map_or(String::new(), |tokens| format!("; {tokens} tokens so far"));
        let (done, conflicts) = (elapsed.as_secs(), words::counted(conflicts, "dead end"));
        let seconds = query.timeout.as_secs_f64();
        let remark = Some(format!("searching: {done} of {seconds} s, {conflicts}{best}"));
        let progress = Progress { done, total: query.timeout.as_secs(), remark };
        let flow = observer.progress(&progress).unwrap_or(ControlFlow::Break(()));
        is_stopped |= flow.is_break();
        flow
    };
    Ok((query.search(target, watch).await?, is_stopped))
}

/// What a search for [`Predecessors`] has found.
#[derive(Clone, Debug, Serialize)]
pub struct Ancestry {
    result: Verdict,
    depth: u64,
    planes: Vec<&'static str>,
    count: usize,
    complete: bool,
    ancestors: Vec<Ancestor>,
    seconds: f64,
    #[serde(skip)]
    is_stopped: bool,
    #[serde(skip)]
    text: String,
}

#[derive(Clone, Debug, Serialize)]
struct Ancestor {
    population: Population,
    rle: String,
    #[serde(skip)]
    board: Board,
    /// The region that the command line prints.
    #[serde(skip)]
    frame: Rect,
}

impl Ancestor {
    fn new(board: Board, query: &Query) -> Result<Self> {
        let mut rle = Vec::new();
        board.write_rle(&mut rle).map_err(|cause| Fault::io("cannot write the ancestor", cause))?;
        let census = board.pattern.census();
        Ok(Self {
            population: census.population,
            rle: String::from_utf8_lossy(&rle).into(),
            frame: census.bounds.filter(|_| query.is_confined).unwrap_or(board.frame()),
            board,
        })
    }
}

impl Ancestry {
    /// Whether an ancestor was found, and if not, why.
    pub fn verdict(&self) -> Verdict {
        self.result
    }

    /// The ancestors, each in the target's world.
    pub fn boards(&self) -> impl Iterator<Item = &Board> {
        self.framed().map(|(board, _)| board)
    }

    /// Whether the search finished: it proved that there is none, proved a minimum, or found as many as were wanted
    /// or exist.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// Whether the search was cancelled. If nothing had been found, the verdict is then [`Verdict::Timeout`].
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// The time that the search took.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    pub(crate) fn framed(&self) -> impl Iterator<Item = (&Board, Rect)> {
        self.ancestors.iter().map(|ancestor| (&ancestor.board, ancestor.frame))
    }
}

impl fmt::Display for Ancestry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let advice = match self.result {
            _ if self.is_stopped => "; it was stopped",
            Verdict::Timeout => "; a longer timeout may find one",
            _ => "",
        };
        write!(out, "{} ({:.2} s){advice}", self.text, self.seconds)
    }
}
