//! Life+ backwards: finds boards that become a given one, or proves that there are none.

mod area;
mod circuit;
mod formula;
mod problem;
mod search;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::Serialize;

use self::area::{Area, Chain};
use self::formula::Monitor;
use self::search::AncestorSearch;
use crate::engine::{Backend, Run};
use crate::fault::{Fault, Result};
use crate::host::{self, Instant};
use crate::model::{Axis, Board, Colour, ColourLaw, Pattern, Plane, Point, Rect};
use crate::words;

/// The limit on the cells that may be alive, times the depth.
const MOST_UNKNOWNS: u128 = 1 << 16;

/// The limit on cells when minimising, since counting live cells takes a quadratic number of clauses.
const MOST_MINIMISED: u128 = 1 << 12;

pub const DEEPEST: u64 = 64;
pub const WIDEST_MARGIN: u64 = 128;

/// Once one plane is a Garden of Eden, the others get this long to turn out so too.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Up to this many different ancestors.
    Some(usize),
    /// The ancestor with the fewest live cells.
    Minimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    pub depth: u64,
    /// How far ancestors may reach beyond the target's box, towards an open side.
    pub margin: u64,
    /// Whether the margin holds towards the other sides too.
    pub is_confined: bool,
    pub wanted: Wanted,
    pub timeout: Duration,
}

impl Default for Query {
    fn default() -> Self {
        let timeout = Duration::from_secs(60);
        Self { depth: 1, margin: 3, is_confined: false, wanted: Wanted::Some(1), timeout }
    }
}

/// The result of a search for predecessors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// There is at least one predecessor.
    Found,
    /// No arrangement of cells becomes the target's bounding box, or the whole board if it is closed.
    GardenOfEden,
    /// There is no predecessor within the margin, though there may be one that reaches further.
    NoneWithinMargin,
    /// Time ran out, or the search was cancelled.
    Timeout,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    /// The planes that have no ancestor, or no answer.
    pub planes: Colour,
    pub ancestors: Vec<Pattern>,
    /// Whether all that was wanted is there: a "no", a proved minimum, or as many as were asked
    /// for or exist.
    pub is_complete: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub elapsed: Duration,
    pub conflicts: u64,
    /// The live cells in the best ancestor so far, while a smaller is being sought.
    pub fewest: Option<u64>,
}

impl Query {
    /// Refuses a target that is too large. If only its board is too large, confines the search and returns a notice.
    pub fn fit(&mut self, target: &Board) -> Result<Option<String>> {
        let target = &*live_cells(target)?;
        target.world.rule.check_plain("the search for predecessors")?;
        if self.allowed(target).is_ok() {
            return Ok(None);
        }
        self.is_confined = true;
        self.allowed(target)?;
        let margin = words::counted(self.margin, "cell");
        Ok(Some(format!(
            "the board is too large to search, so ancestors are kept within {margin} of the pattern"
        )))
    }

    /// `on_progress` is called every few milliseconds, and can cancel the search.
    pub async fn search(
        &self,
        target: &Board,
        mut on_progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Finding> {
        let target = &*live_cells(target)?;
        let space = target.world.space;
        let allowed = self.allowed(target)?;
        let monitor = Monitor::default();
        let is_whole = space.closed().is_some_and(|board| board.size().area() == allowed.len());
        let own = Area::new(space, bounds(target));
        let narrow = own.grown(self.margin.min(2));
        let search = AncestorSearch {
            target,
            allowed: Chain::enclosed(&allowed, self.depth),
            proof: (!is_whole).then(|| self.cone(&own)),
            narrow: (2 * narrow.len() < allowed.len())
                .then(|| Chain::enclosed(&narrow, self.depth)),
            monitor: &monitor,
        };

        let began = Instant::now();
        let mut allowance = self.timeout;
        let poll = || {
            let elapsed = began.elapsed();
            let conflicts = monitor.conflicts.load(Relaxed);
            if monitor.has_garden_of_eden.load(Relaxed) {
                allowance = allowance.min(elapsed + GRACE);
            }
            let fewest = Some(monitor.fewest.load(Relaxed)).filter(|&tokens| tokens > 0);
            if on_progress(Progress { elapsed, conflicts, fewest }).is_break()
                || elapsed >= allowance
            {
                monitor.stop.store(true, Relaxed);
            }
        };
        let finding = host::watched(async || search.run(self.wanted).await, poll).await;
        for ancestor in &finding.ancestors {
            self.verify(ancestor, target).await?;
        }
        Ok(finding)
    }

    /// All the cells that `target` depends on, as far back as the limit allows. A target with no ancestor
    /// at that depth has none further back.
    fn cone(&self, target: &Area) -> Chain {
        let mut cells = 0;
        let fitting = (1..=self.depth).take_while(|&back| {
            cells += target.grown(back).len();
            cells <= MOST_UNKNOWNS
        });
        Chain::cone(target, fitting.last().unwrap_or(1))
    }

    /// The area in which ancestors may have live cells.
    fn allowed(&self, target: &Board) -> Result<Area> {
        let space = target.world.space;
        let bounds = bounds(target);
        let reach = |axis: Axis, first: i64, end: i64| {
            let room = if self.is_confined { i64::MIN..i64::MAX } else { axis.range() };
            let or_bounds =
                |side: i64, own: i64| if matches!(side, i64::MIN | i64::MAX) { own } else { side };
            (or_bounds(room.start, first), or_bounds(room.end, end))
        };
        let (x, y) =
            (reach(space.x, bounds.x, bounds.end().x), reach(space.y, bounds.y, bounds.end().y));
        let core = Rect::between(Point::new(x.0, y.0), Point::new(x.1, y.1));
        self.check_size(core.size().area())?;
        let area = Area::new(space, core).grown(self.margin);
        self.check_size(area.len()).map(|()| area)
    }

    fn check_size(&self, cells: u128) -> Result<()> {
        let (limit, what) = match self.wanted {
            Wanted::Minimal if cells > MOST_MINIMISED => (MOST_MINIMISED, "for the fewest tokens"),
            _ if cells.saturating_mul(self.depth.into()) > MOST_UNKNOWNS => {
                (MOST_UNKNOWNS / u128::from(self.depth), "at this depth")
            }
            _ => return Ok(()),
        };
        let [cells, limit] = [cells, limit].map(words::grouped);
        Err(Fault::limit(format!(
            "an ancestor could cover {cells} cells or more, but the limit {what} is {limit}"
        )))
    }

    /// An ancestor as a board at generation 0, or at generation 1 if an alternating rule needs that.
    pub fn board_of(&self, ancestor: &Pattern, target: &Board) -> Result<Board> {
        let generation =
            (target.generation ^ self.depth) & u64::from(target.world.rule.alternates());
        Ok(Board { generation, ..Board::of(target.world, ancestor.clone())? })
    }

    async fn verify(&self, ancestor: &Pattern, target: &Board) -> Result<()> {
        let board = self.board_of(ancestor, target)?;
        let mut run = Run::start(&Backend::Reference, &board, &[]).await?;
        run.step(self.depth).await?;
        match run.board().await?.pattern.differences(&target.pattern).first_cell() {
            None => Ok(()),
            Some(cell) => Err(Fault::bug(format!(
                "the solver's answer is wrong at {cell}, which is a fault in Life+; please report it"
            ))),
        }
    }

    /// A finding in words.
    pub fn describe(&self, finding: &Finding, target: &Board) -> String {
        let noun = match self.depth {
            1 => "predecessor".into(),
            depth => format!("ancestor {depth} generations back"),
        };
        let names: Vec<&str> = planes_of(finding, target).collect();
        let (whose, has) = match names[..] {
            [] | [_, _, _] => ("the pattern".into(), "has"),
            [one] => (format!("the {one} plane"), "has"),
            _ => (format!("the {} planes", names.join(" and ")), "have"),
        };
        let tokens = || words::counted(finding.ancestors[0].census().population.any, "token");
        let count = words::grouped(finding.ancestors.len() as u64);
        match (finding.verdict, self.wanted, finding.is_complete) {
            (Verdict::GardenOfEden, ..) => {
                format!("Garden of Eden: {whose} {has} no {noun} at all")
            }
            (Verdict::NoneWithinMargin, ..) => format!(
                "{whose} {has} no {noun} within a margin of {}; try a wider margin",
                self.margin
            ),
            (Verdict::Timeout, ..) => format!("stopped with no answer for {whose}"),
            (_, Wanted::Minimal, true) => format!("found the smallest {noun}, with {}", tokens()),
            (_, Wanted::Minimal, false) => {
                format!("the smallest {noun} so far has {}; there may be a smaller one", tokens())
            }
            (_, Wanted::Some(1), _) => format!("found one {noun}, with {}", tokens()),
            (_, Wanted::Some(_), false) => {
                format!("found {count} before stopping; there may be more")
            }
            (_, Wanted::Some(most), true) if finding.ancestors.len() < most => {
                format!("found {count}, and there are no more")
            }
            (_, Wanted::Some(_), true) => format!("found {count} different ones"),
        }
    }
}

/// The names of the planes that have no ancestor, or no answer. Under majority there are none, as planes interact.
pub fn planes_of(finding: &Finding, target: &Board) -> impl Iterator<Item = &'static str> {
    let has_failed =
        |plane: &Plane| finding.planes.has(*plane) && target.world.law != ColourLaw::Majority;
    Plane::ALL.into_iter().filter(has_failed).map(|plane| plane.colour().name())
}

/// Under a `History` rule with no wall, reduces the target to its live cells in state 1. Ancestors then use that state.
fn live_cells(target: &Board) -> Result<Cow<'_, Board>> {
    let live = target.unannotated(&[], Colour::RED)?;
    Ok(live.map_or(Cow::Borrowed(target), |(board, _)| Cow::Owned(board)))
}

fn bounds(target: &Board) -> Rect {
    target.pattern.bounds().unwrap_or(Rect::cell(Point::ORIGIN))
}
