//! Keeps the board and the game in the browser's storage, as links, for a reload to come back to.

use std::time::Duration;

use super::page;
use crate::fault::{Fault, Result};
use crate::host::Instant;
use crate::viewer::state::{Job, Keys, OnCancel, Scene, SceneSlot, Sharing, Viewer};

/// Keeping takes at most one part in so many of the time.
const RUNNING_TO_KEEPING: u32 = 10;
const SHORTEST_REST: Duration = Duration::from_millis(250);

/// It changes whenever a scene's link would.
#[derive(PartialEq)]
struct State {
    manner: Option<Keys>,
    /// When the scene was opened, and its generation and edits; or a game's moves.
    board: (Option<Instant>, u64, u64),
    game: Option<String>,
}

#[derive(Default)]
pub struct Autosave {
    /// Of each scene, with the one on show last.
    states: Vec<State>,
    step: Option<(Step, Instant)>,
    rests_until: Option<Instant>,
    /// The last reason why it could not be done. The user hears of each once.
    failure: Option<Fault>,
}

enum Step {
    /// The links that are being made, and those that have been.
    Linking(Vec<Job<String>>, Vec<String>),
    Storing(Job<()>),
}

impl Autosave {
    /// Gives how soon it should be called again, if that is before the viewer next has news.
    pub fn attend(&mut self, viewer: &mut Viewer) -> Option<Duration> {
        let mut seats = [SceneSlot::Game, SceneSlot::Simulator];
        seats.sort_by_key(|&slot| slot == viewer.scene.slot());
        let scenes = seats.into_iter().filter_map(|slot| viewer.scene_at(slot));
        let is_unsaved = scenes.clone().any(Scene::is_unsaved);
        let states: Vec<State> = scenes.map(|scene| State::of(scene, viewer)).collect();

        if let Some((step, began)) = self.step.take() {
            match step.go_on(viewer, is_unsaved) {
                Ok(Some(step)) => self.step = Some((step, began)),
                ended => {
                    let failure = ended.err();
                    if is_unsaved && failure != self.failure {
                        failure
                            .iter()
                            .for_each(|fault| viewer.workspace.say(Ok(worded(&fault.message))));
                    }
                    self.failure = failure.filter(|_| is_unsaved);
                    let rest = SHORTEST_REST.max(began.elapsed() * RUNNING_TO_KEEPING);
                    self.rests_until = Some(Instant::now() + rest);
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
        // Once the board is still, there is nothing for keeping to slow down.
        let is_running = viewer.scene.readout().is_some_and(|readout| readout.status.running);
        let rest = self
            .rests_until
            .map_or(Duration::ZERO, |end| end.saturating_duration_since(Instant::now()));
        let is_urgent = !is_running
            && states
                .iter()
                .map(|state| state.board)
                .ne(self.states.iter().map(|state| state.board));
        let cuts_rest_short = is_urgent && rest > 4 * SHORTEST_REST;
        if !rest.is_zero() && !cuts_rest_short {
            return Some(rest);
        }
        self.states = states;
        let jobs = seats.into_iter().filter_map(|slot| viewer.share(slot, Sharing::ForLater));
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
            manner: viewer.manner(scene.slot(), Sharing::ForLater, true),
            board: board.unwrap_or_default(),
            game: if let Scene::Game(scene) = scene { scene.game.record().ok() } else { None },
        }
    }
}

impl Step {
    /// Gives none once all is stored.
    fn go_on(self, viewer: &mut Viewer, is_unsaved: bool) -> Result<Option<Self>> {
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
            viewer.workspace.jobs.spawn("Keeping", OnCancel::DropSilently, async move |_| {
                page::keep(links, is_unsaved).await.then_some(()).ok_or_else(refusal)
            });
        Ok(Some(Self::Storing(store)))
    }
}
