//! What the selection is, and what the board leaves. Each is worked out while it is on show, and
//! again after any edit.

use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::model::{Board, Colour, Rect, Space, World};
use crate::source::Setup;
use crate::study::census::{Figure, Object, USUAL_LIMIT};
use crate::viewer::flat::Question;
use crate::viewer::messages::Command;
use crate::viewer::state::jobs::{Job, OnCancel, Progress, await_reply};
use crate::viewer::state::playing::Playing;
use crate::viewer::state::workspace::{Tab, Workspace};
use crate::{ops, words};

/// The most that are listed under one heading, and the most of each that can be gone to.
const MOST_LINES: usize = 100;
const MOST_PLACES: usize = 1000;

/// A selection is named unasked, beside the board's figures, if it has no more cells than this.
const SMALL_SELECTION: u128 = 1 << 14;

/// A census of more life would take longer than anyone would wait at a window.
const MOST_LIFE: u128 = 1 << 22;

#[derive(Default)]
pub struct Objects {
    /// By its cells, the board's revision, and the generation unless it is running.
    pub selection: ObjectQuery<(Rect, u64, Option<u64>)>,
    pub board: ObjectQuery<u64>,
    pub visit: Option<Visit>,
}

/// The place that was last gone to from the board's list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Visit {
    pub section: usize,
    pub line: usize,
    pub place: usize,
    pub cells: Rect,
}

pub struct ObjectQuery<About> {
    about: Option<About>,
    job: Option<Job<Vec<Section>>>,
    pub answer: Option<Result<Vec<Section>>>,
}

/// Some planes' objects, or the figures that they form.
pub struct Section {
    pub heading: String,
    pub planes: Colour,
    pub lines: Vec<Line>,
    pub lines_left_out: usize,
}

pub struct Line {
    pub count: u64,
    pub title: String,
    pub about: String,
    pub code: String,
    /// The objects at each place, all of which are there from some generation.
    pub places: Vec<Vec<Object>>,
    pub since: u64,
}

impl<About> Default for ObjectQuery<About> {
    fn default() -> Self {
        Self { about: None, job: None, answer: None }
    }
}

impl<About: Copy + PartialEq> ObjectQuery<About> {
    pub fn is_asked(&self) -> bool {
        self.about.is_some()
    }

    /// Starts again if the question has changed.
    fn ask(
        &mut self,
        about: Option<About>,
        start: impl FnOnce(About) -> Result<Job<Vec<Section>>>,
    ) {
        if about != self.about {
            *self = Self { about, ..Self::default() };
            match about.map(start) {
                Some(Ok(job)) => self.job = Some(job),
                Some(Err(refusal)) => self.answer = Some(Err(refusal)),
                None => {}
            }
        }
    }

    fn refresh(&mut self) {
        self.answer = Job::collect(&mut self.job).or(self.answer.take());
    }
}

impl Objects {
    pub(super) fn request(
        &mut self,
        selection: Option<Rect>,
        playing: &mut Playing<Board>,
        workspace: &mut Workspace,
    ) {
        let tab = Some(workspace.display.tab).filter(|_| workspace.display.sidebar);
        let status = &playing.readout.status;
        let (revision, population) = (status.revision, status.census.population.any);
        let moment =
            Some(status.generation).filter(|_| !status.running && status.heading_for.is_none());
        let rule = playing.world.rule;
        let is_wanted = |cells: &Rect| match tab {
            Some(Tab::Objects) => self.visit.is_none_or(|visit| visit.cells != *cells),
            Some(Tab::Board) => cells.size().area() <= SMALL_SELECTION,
            _ => false,
        };
        let selection = selection.filter(is_wanted).filter(|_| rule.unlike_life().is_none());
        self.selection.ask(selection.map(|cells| (cells, revision, moment)), |(cells, ..)| {
            let target = playing.ask(|reply| Command::Ask(Question::Target(Some(cells), reply)));
            Ok(workspace.jobs.spawn(
                "Naming the selection",
                OnCancel::DropSilently,
                async move |progress| {
                    let board = await_reply(&target).await?.board;
                    let alone =
                        Board { world: World { space: Space::INFINITE, ..board.world }, ..board };
                    list(&Setup::new("", alone), &Backend::cpu(), progress).await
                },
            ))
        });

        // A list that is done stays true, though nobody is looking.
        let is_kept = self.board.about == Some(revision)
            && self.board.answer.as_ref().is_some_and(Result::is_ok);
        self.board.ask((tab == Some(Tab::Objects) || is_kept).then_some(revision), |_| {
            self.visit = None;
            rule.base().check_plain("a census")?;
            if population > MOST_LIFE {
                let most = words::grouped(MOST_LIFE);
                return Err(Fault::limit(format!(
                    "a census here is for up to {most} live cells; select a part"
                )));
            }
            let take = async |setup: Setup, backend: Backend, progress: &Progress| {
                list(&setup, &backend, progress).await
            };
            Ok(playing.fork(workspace, "Taking a census", OnCancel::Drop, take))
        });
    }

    pub(super) fn refresh(&mut self) {
        self.selection.refresh();
        self.board.refresh();
    }

    /// Moves on to a line's next place, and gives the generation to see it in.
    pub(super) fn go_to(
        &mut self,
        section: usize,
        line: usize,
        space: Space,
        now: u64,
    ) -> Option<(Rect, u64)> {
        let Line { places, since, .. } =
            self.board.answer.as_ref()?.as_ref().ok()?.get(section)?.lines.get(line)?;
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

async fn list(setup: &Setup, backend: &Backend, progress: &Progress) -> Result<Vec<Section>> {
    let inventory = ops::census(setup, USUAL_LIMIT, backend, progress).await?.0;
    let section = |heading: String, planes: Colour, mut lines: Vec<Line>| {
        let lines_left_out = lines.drain(MOST_LINES.min(lines.len())..).count();
        Section { heading, planes, lines, lines_left_out }
    };
    let mut sections = Vec::new();
    for (planes, part) in inventory.distinct_parts() {
        let lines = part.rows().into_iter().map(|row| Line {
            count: row.count,
            title: row.title,
            about: row.objects.first().map(|object| object.describe()).unwrap_or_default(),
            code: row.code,
            places: row
                .objects
                .into_iter()
                .take(MOST_PLACES)
                .map(|object| vec![object.clone()])
                .collect(),
            since: part.settled.unwrap_or(part.outcome.generation),
        });
        sections.push(section(inventory.story(planes, part), planes, lines.collect()));
    }
    let members =
        |figure: &&Figure| figure.members.iter().map(|(_, object)| object.clone()).collect();
    let figures = inventory.kinds_of_figure().into_iter().map(|(title, figures)| Line {
        count: figures.len() as u64,
        title,
        about: format!("period {}", figures[0].period()),
        code: figures[0].code(),
        places: figures.iter().take(MOST_PLACES).map(members).collect(),
        since: inventory.generation(),
    });
    let figures =
        section("The planes overlap in these figures.".into(), Colour::WHITE, figures.collect());
    sections.extend(Some(figures).filter(|figures| !figures.lines.is_empty()));
    Ok(sections)
}
