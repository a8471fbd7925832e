//! Saves the board and the game in the browser's storage, as links, so that a reload can restore them.

use std::time::Duration;

use super::page;
use crate::fault::{Fault, Result};
use crate::host::Instant;
use crate::viewer::state::{Job, Keys, OnCancel, Scene, SceneSlot, Sharing, Viewer};
use crate::viewer::wording::worded;

/// After a save, the next one waits for this many times as long as the save took.
const WAIT_FACTOR: u32 = 10;
const SHORTEST_WAIT: Duration = Duration::from_millis(250);

/// A summary of a scene, which changes whenever the scene's link would.
#[derive(PartialEq)]
struct State {
    keys: Option<Keys>,
    /// When the scene was opened, and its generation and edits; or a game's moves.
    board: (Option<Instant>, u64, u64),
    game: Option<String>,
}

#[derive(Default)]
pub struct Autosave {
    /// The state of each scene at the last save, with the visible scene last.
    states: Vec<State>,
    step: Option<(Step, Instant)>,
    waits_until: Option<Instant>,
    /// Why the last save failed. The user is told of each failure once.
    failure: Option<Fault>,
}

enum Step {
    /// The jobs that are still making links, and the finished links.
    Linking(Vec<Job<String>>, Vec<String>),
    Storing(Job<()>),
}

impl Autosave {
    /// Advances or starts a save. Returns how soon to call again, if the viewer may not wake by then.
    pub fn update(&mut self, viewer: &mut Viewer) -> Option<Duration> {
        let mut slots = [SceneSlot::Game, SceneSlot::Simulator];
        slots.sort_by_key(|&slot| slot == viewer.scene.slot());
        let scenes = slots.into_iter().filter_map(|slot| viewer.scene_at(slot));
        let is_unsaved = scenes.clone().any(Scene::is_unsaved);
        let states: Vec<State> = scenes.map(|scene| State::of(scene, viewer)).collect();

        if let Some((step, began)) = self.step.take() {
            match step.poll(viewer, is_unsaved) {
                Ok(Some(step)) => self.step = Some((step, began)),
                ended => {
                    let failure = ended.err();
                    if let Some(fault) = &failure
                        && is_unsaved
                        && failure != self.failure
                    {
                        viewer.workspace.say(Ok(worded(&fault.message)));
                    }
                    self.failure = failure.filter(|_| is_unsaved);
                    let wait = SHORTEST_WAIT.max(began.elapsed() * WAIT_FACTOR);
                    self.waits_until = Some(Instant::now() + wait);
                }
            }
        }
        let is_behind = states != self.states;
        let edits = |states: &[State]| {
            states
                .iter()
                .map(|state| (state.board.0, state.board.2, state.game.clone()))
                .collect::<Vec<_>>()
        };
        let has_new_edits = edits(&states) != edits(&self.states);
        page::set_at_risk(
            is_unsaved && (has_new_edits || self.step.is_some() || self.failure.is_some()),
        );
        if !is_behind || self.step.is_some() || viewer.files.is_opening() {
            return None;
        }
        // A board at rest has no run for a save to slow down.
        let is_running = (viewer.scene.readout())
            .is_some_and(|readout| readout.status.running || readout.status.heading_for.is_some());
        let wait = self
            .waits_until
            .map_or(Duration::ZERO, |end| end.saturating_duration_since(Instant::now()));
        let boards = states.iter().map(|state| state.board);
        let is_urgent = !is_running && boards.ne(self.states.iter().map(|state| state.board));
        let cuts_wait_short = is_urgent && wait > 4 * SHORTEST_WAIT;
        if !wait.is_zero() && !cuts_wait_short {
            return Some(wait);
        }
        self.states = states;
        let jobs = slots.into_iter().filter_map(|slot| viewer.share(slot, Sharing::ForLater));
        self.step = Some((Step::Linking(jobs.collect(), Vec::new()), Instant::now()));
        None
    }
}

impl State {
    fn of(scene: &Scene, viewer: &Viewer) -> Self {
        let board = scene.readout().map(|readout| {
            (Some(readout.opened), readout.status.generation, readout.status.revision)
        });
        Self {
            keys: viewer.scene_keys(scene.slot(), Sharing::ForLater, true),
            board: board.unwrap_or_default(),
            game: if let Scene::Game(scene) = scene { scene.game.record().ok() } else { None },
        }
    }
}

impl Step {
    /// Advances the save, and returns none once all is stored.
    fn poll(self, viewer: &mut Viewer, is_unsaved: bool) -> Result<Option<Self>> {
        let (mut jobs, mut links) = match self {
            Self::Storing(job) => {
                return job
                    .outcome()
                    .map_or(Ok(Some(Self::Storing(job))), |stored| stored.map(|()| None));
            }
            Self::Linking(jobs, links) => (jobs, links),
        };
        while let Some(link) = jobs.first().and_then(Job::outcome) {
            links.push(link?);
            jobs.remove(0);
        }
        if !jobs.is_empty() {
            return Ok(Some(Self::Linking(jobs, links)));
        }
        let refusal = || {
            Fault::limit("this browser will not keep the board through a reload; save it as a file")
        };
        let store =
            viewer.workspace.jobs.spawn("Autosaving", OnCancel::DropSilently, async move |_| {
                page::keep(links, is_unsaved).await.then_some(()).ok_or_else(refusal)
            });
        Ok(Some(Self::Storing(store)))
    }
}
