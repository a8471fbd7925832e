//! The censuses of the selection and of the board. Each is taken while its page is open, and again after any edit.

use super::inquiry::Inquiry;
use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::model::{Board, Colour, Rect, Space};
use crate::source::Setup;
use crate::study::census::{Figure, Object, USUAL_LIMIT, summary};
use crate::viewer::flat::Question;
use crate::viewer::state::jobs::{OnCancel, Progress, await_reply};
use crate::viewer::state::playing::Playing;
use crate::viewer::state::workspace::{Page, Workspace};
use crate::{ops, words};

/// The most lines under one heading, and the most places of one line that can be visited.
const MOST_LINES: usize = 100;
const MOST_PLACES: usize = 1000;

/// The Board page identifies a selection without being asked, up to this area.
const SMALL_SELECTION: u128 = 1 << 14;

/// A census of more live cells would take longer than anyone would wait at a window.
const MOST_POPULATION: u128 = 1 << 22;

#[derive(Default)]
pub struct Objects {
    /// Keyed by the selected cells, the board's revision, and the generation unless the board is running.
    pub selection: Inquiry<(Rect, u64, Option<u64>), Vec<Section>>,
    pub board: Inquiry<u64, Vec<Section>>,
    pub visit: Option<Visit>,
}

/// The object that the user last visited from the board's census.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Visit {
    pub section: usize,
    pub line: usize,
    pub place: usize,
    pub cells: Rect,
}

/// The objects of some planes, or the figures that overlapping objects form.
pub struct Section {
    pub heading: String,
    /// The objects in one line. It is empty for the figures.
    pub summary: String,
    pub planes: Colour,
    pub lines: Vec<Line>,
    pub lines_left_out: usize,
}

pub struct Line {
    pub count: u64,
    pub title: String,
    pub about: String,
    pub code: String,
    /// Whether this is one object, which gliders might make.
    pub can_be_made: bool,
    /// The objects at each place. All exist from generation `since`.
    pub places: Vec<Vec<Object>>,
    pub since: u64,
}

impl Objects {
    pub(super) fn request(
        &mut self,
        selection: Option<Rect>,
        playing: &mut Playing<Board>,
        workspace: &mut Workspace,
    ) {
        let page = Some(workspace.display.page).filter(|_| workspace.display.sidebar);
        let status = &playing.readout.status;
        let (revision, population) = (status.revision, status.census.population.any);
        let moment =
            Some(status.generation).filter(|_| !status.running && status.heading_for.is_none());
        let rule = playing.world.rule;
        let is_wanted = |cells: &Rect| match page {
            Some(Page::Objects) => self.visit.is_none_or(|visit| visit.cells != *cells),
            Some(Page::Board) => cells.size().area() <= SMALL_SELECTION,
            _ => false,
        };
        let selection = selection.filter(is_wanted).filter(|_| rule.unlike_life().is_none());
        self.selection.ask(selection.map(|cells| (cells, revision, moment)), |(cells, ..)| {
            let target = playing.query(|reply| Question::Target(Some(cells), reply));
            let work = async move |progress: &Progress| {
                let mut board = await_reply(&target).await?.board;
                board.world.space = Space::INFINITE;
                list(Setup::new("", board), Backend::cpu(), progress).await
            };
            Ok(workspace.jobs.spawn("Identifying the selection", OnCancel::DropSilently, work))
        });

        // A finished census stays valid while its page is closed.
        let is_kept = self.board.has_answered(revision);
        self.board.ask((page == Some(Page::Objects) || is_kept).then_some(revision), |_| {
            self.visit = None;
            rule.base().check_plain("a census")?;
            if population > MOST_POPULATION {
                let most = words::grouped(MOST_POPULATION);
                return Err(Fault::limit(format!(
                    "the window takes a census of up to {most} live cells; select a part"
                )));
            }
            Ok(playing.fork(workspace, "Taking a census", OnCancel::Drop, list))
        });
    }

    pub(super) fn refresh(&mut self) {
        self.selection.refresh();
        self.board.refresh();
    }

    pub(super) fn interrupt(&mut self) {
        self.selection.interrupt();
        self.board.interrupt();
    }

    /// Moves to a line's next place, and returns its cells and the generation at which to show them.
    pub(super) fn go_to(
        &mut self,
        section: usize,
        line: usize,
        space: Space,
        now: u64,
    ) -> Option<(Rect, u64)> {
        let Line { places, since, .. } = self.board.found()?.get(section)?.lines.get(line)?;
        let last = self.visit.filter(|visit| (visit.section, visit.line) == (section, line));
        let place = last.map_or(0, |visit| visit.place + 1).checked_rem(places.len())?;
        let generation = now.max(*since);
        let cells = places[place].iter().flat_map(|object| {
            let hull = object.hull_at(generation);
            let moved = space.wrapped(hull.middle()) - hull.middle();
            [hull.corner() + moved, hull.last() + moved]
        });
        let cells = Rect::around(cells)?.intersection(space.reachable())?;
        self.visit = Some(Visit { section, line, place, cells });
        Some((cells, generation))
    }
}

pub(super) async fn list(
    setup: Setup,
    backend: Backend,
    progress: &Progress,
) -> Result<Vec<Section>> {
    let inventory = ops::census(&setup, USUAL_LIMIT, &backend, progress).await?.0;
    let section = |heading: String, planes: Colour, mut lines: Vec<Line>| {
        let lines_left_out = lines.drain(MOST_LINES.min(lines.len())..).count();
        Section { heading, summary: String::new(), planes, lines, lines_left_out }
    };
    let mut sections = Vec::new();
    for (planes, part) in inventory.distinct_parts() {
        let lines = part.rows().into_iter().map(|row| Line {
            count: row.count,
            title: row.title,
            about: row.objects.first().map(|object| object.describe()).unwrap_or_default(),
            can_be_made: !row.objects.is_empty(),
            code: row.code,
            places: row.objects.iter().take(MOST_PLACES).map(|&one| vec![one.clone()]).collect(),
            since: part.settled.unwrap_or(part.outcome.generation),
        });
        let which = if planes == Colour::WHITE { String::new() } else { format!(" in {planes}") };
        let left =
            part.settled.map_or("it does not settle".into(), |_| summary(&part.outcome.counts()));
        let summary = format!("What is left{which}: {left}.");
        sections.push(Section {
            summary,
            ..section(inventory.story(planes, part), planes, lines.collect())
        });
    }
    let members =
        |figure: &&Figure| figure.members.iter().map(|(_, object)| object.clone()).collect();
    let figures = inventory.kinds_of_figure().into_iter().map(|(title, figures)| Line {
        count: figures.len() as u64,
        title,
        about: format!("period {}", figures[0].period()),
        code: figures[0].code(),
        can_be_made: false,
        places: figures.iter().take(MOST_PLACES).map(members).collect(),
        since: inventory.generation(),
    });
    let figures =
        section("The planes overlap in these figures.".into(), Colour::WHITE, figures.collect());
    sections.extend(Some(figures).filter(|figures| !figures.lines.is_empty()));
    Ok(sections)
}
