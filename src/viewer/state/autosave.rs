//! Keeps a link to every tab in some store, so that all can be restored after a reload or a crash.

use std::time::Duration;

use super::Viewer;
use super::jobs::{Job, OnCancel};
use super::link_keys::Keys;
use super::playing::Readout;
use super::scene::Scene;
use super::share::Sharing;
use super::tabs::TabId;
use crate::fault::{Cause, Fault, Result};
use crate::host::Instant;
use crate::viewer::wording::worded;

/// After a save, the next one waits for this many times as long as the save took. It waits longer if a board has only
/// been running, since stepping would find its cells again.
const WAIT_FACTOR: u32 = 10;
const RUNNING_WAIT_FACTOR: u32 = 40;
const SHORTEST_WAIT: Duration = Duration::from_millis(250);
const SHORTEST_RUNNING_WAIT: Duration = Duration::from_secs(5);

/// A summary of a tab, which changes whenever its link would.
#[derive(Clone, PartialEq)]
struct State {
    tab: TabId,
    keys: Option<Keys>,
    generation: u64,
    edits: Edits,
}

#[derive(Clone, PartialEq)]
enum Edits {
    /// When the board was opened, its revision, and its last edit.
    Board(Instant, u64, u64),
    Game(Option<String>),
}

impl Edits {
    fn of(readout: &Readout) -> Self {
        Self::Board(readout.opened, readout.status.revision, readout.last_edit)
    }
}

/// What is to be stored.
pub struct Record {
    /// The current tab's link is last.
    pub links: Vec<String>,
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
    pub is_unsaved: bool,
}

/// A tab, with the last link that could be made to it.
struct Entry {
    state: State,
    link: Option<String>,
    linking: Option<Job<String>>,
    /// Why the link is out of date.
    failure: Option<Fault>,
}

#[derive(Default)]
pub struct Autosave {
    /// The tabs as of the last save that was begun.
    entries: Vec<Entry>,
    /// When the save that is under way began, and the job that ends it.
    began: Option<Instant>,
    storing: Option<Job<()>>,
    /// When the last save ended, and how long it took.
    last: Option<(Instant, Duration)>,
    /// Why some unsaved work is not stored. The user is told of each failure once.
    failure: Option<Fault>,
}

impl Autosave {
    /// Advances or starts a save. Returns how soon to call again, if the viewer may not wake by then.
    pub fn update(
        &mut self,
        viewer: &mut Viewer,
        store: impl AsyncFnOnce(Record) -> Result<()> + Send + 'static,
    ) -> Option<Duration> {
        if let Some(began) = self.began {
            let stored = self.advance(viewer, store)?;
            self.finish(viewer, stored);
            (self.began, self.last) = (None, Some((Instant::now(), began.elapsed())));
        }
        let states = State::of_all(viewer);
        if states.iter().eq(self.entries.iter().map(|entry| &entry.state))
            || viewer.files.is_opening()
        {
            return None;
        }
        // A board at rest has no run for a save to slow down.
        let is_running = (viewer.scene.readout())
            .is_some_and(|readout| readout.status.running || readout.status.heading_for.is_some());
        let has_stepped = || {
            states
                .iter()
                .map(|state| state.generation)
                .ne(self.entries.iter().map(|entry| entry.state.generation))
        };
        let has_edits = self.lacks_edits(&states);
        let (factor, shortest) = match is_running && !has_edits {
            true => (RUNNING_WAIT_FACTOR, SHORTEST_RUNNING_WAIT),
            false => (WAIT_FACTOR, SHORTEST_WAIT),
        };
        let wait = self.last.map_or(Duration::ZERO, |(ended, took)| {
            shortest.max(took * factor).saturating_sub(ended.elapsed())
        });
        let cuts_wait_short =
            !is_running && (has_edits || has_stepped()) && wait > 4 * SHORTEST_WAIT;
        if !wait.is_zero() && !cuts_wait_short {
            return Some(wait);
        }
        self.begin(viewer, states);
        Some(Duration::ZERO)
    }

    /// Whether every edit so far is in the store.
    pub fn has_all_edits(&self, viewer: &Viewer) -> bool {
        self.began.is_none() && self.failure.is_none() && !self.lacks_edits(&State::of_all(viewer))
    }

    fn lacks_edits(&self, states: &[State]) -> bool {
        states
            .iter()
            .map(|state| &state.edits)
            .ne(self.entries.iter().map(|entry| &entry.state.edits))
    }

    /// Only the tabs that have changed get new links.
    fn begin(&mut self, viewer: &mut Viewer, states: Vec<State>) {
        let mut old = std::mem::take(&mut self.entries);
        for state in states {
            let last = old.extract_if(.., |entry| entry.state.tab == state.tab).next();
            let entry = match last {
                Some(entry) if entry.state == state => entry,
                entry => Entry {
                    linking: viewer.share(state.tab, Sharing::ForLater),
                    state,
                    link: entry.and_then(|entry| entry.link),
                    failure: None,
                },
            };
            self.entries.push(entry);
        }
        self.began = Some(Instant::now());
    }

    /// Returns the outcome of storing, once there is one. A tab that can have no link does not hold back the others.
    fn advance(
        &mut self,
        viewer: &mut Viewer,
        store: impl AsyncFnOnce(Record) -> Result<()> + Send + 'static,
    ) -> Option<Result<()>> {
        for entry in &mut self.entries {
            match Job::collect(&mut entry.linking) {
                Some(Ok(link)) => entry.link = Some(link),
                Some(Err(fault)) => entry.failure = Some(fault),
                None => {}
            }
        }
        if self.storing.is_none() && self.entries.iter().all(|entry| entry.linking.is_none()) {
            let record = Record {
                links: self.entries.iter().filter_map(|entry| entry.link.clone()).collect(),
                is_unsaved: viewer.has_unsaved_work(),
            };
            let work = async move |_: &_| store(record).await;
            self.storing =
                Some(viewer.workspace.jobs.spawn("Autosaving", OnCancel::DropSilently, work));
        }
        Job::collect(&mut self.storing)
    }

    fn finish(&mut self, viewer: &mut Viewer, stored: Result<()>) {
        let is_unsaved =
            |entry: &&Entry| viewer.scene_of(entry.state.tab).is_some_and(Scene::is_unsaved);
        let unlinked =
            self.entries.iter().filter(is_unsaved).find_map(|entry| entry.failure.clone());
        let failure = stored
            .err()
            .or(unlinked)
            .filter(|fault| viewer.has_unsaved_work() && fault.cause != Cause::Cancelled);
        if let Some(fault) = failure.as_ref().filter(|_| failure != self.failure) {
            viewer.workspace.say(Ok(worded(&fault.message)));
        }
        self.failure = failure;
    }
}

impl Viewer {
    pub fn has_unsaved_work(&self) -> bool {
        self.all_tabs().any(|(_, scene)| scene.is_unsaved())
    }
}

impl State {
    /// The current tab comes last.
    fn of_all(viewer: &Viewer) -> Vec<Self> {
        let of = |(tab, scene): (TabId, &Scene)| Self {
            tab,
            keys: viewer.scene_keys(tab, Sharing::ForLater, true),
            generation: scene.readout().map_or(0, |readout| readout.status.generation),
            edits: match scene {
                Scene::Board(scene) => Edits::of(&scene.playing.readout),
                Scene::Volume(scene) => Edits::of(&scene.playing.readout),
                Scene::Game(scene) => Edits::Game(scene.game.record().ok()),
            },
        };
        let mut states: Vec<Self> = viewer.all_tabs().map(of).collect();
        states.sort_by_key(|state| state.tab == viewer.tabs.current);
        states
    }
}
