//! Finds the trails, ages or activity of a paused board by replaying the generations before it.
//!
//! The canvas normally accumulates these from the frames that it draws. It has no such frames when a board opens at a
//! later generation, when the board goes back or far ahead, and when the look is turned on.

use super::Frames;
use crate::fault::Result;
use crate::model::{Board, Density, Shading};
use crate::render::{BoardShot, Memory, OffscreenRenderer};
use crate::viewer::messages::{Command, Status};
use crate::viewer::session::Stamp;
use crate::viewer::state::jobs::{Job, OnCancel, Progress, await_reply};
use crate::viewer::state::playing::{Playing, replay_to};
use crate::viewer::state::workspace::Workspace;

#[derive(Default)]
pub struct Trails {
    /// The shading and the length of trails that the canvas has, or will have after the replay.
    known: Option<(Shading, u32)>,
    /// The replay, and the stamp of the board at its end.
    replay: Option<(Job<Memory<Vec<Density>>>, Stamp)>,
}

impl Trails {
    /// Called when the frames that the canvas has drawn no longer lead up to the current board.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// Starts a replay, if the `shot` needs one and the board has come to rest.
    pub fn request(
        &mut self,
        shot: BoardShot,
        playing: &mut Playing<Board>,
        workspace: &mut Workspace,
    ) {
        let Status { running, generation, revision, last_edited, verdict, .. } =
            playing.readout.status;
        let wanted = Some((shot.look.shading, shot.look.trails));
        if !shot.remembers() || shot.look.afterglow || verdict.is_some() {
            return self.forget();
        }
        if running {
            *self = Self { known: wanted, replay: None };
        }
        let is_ready = self.replay.is_none() && shot.view.size().min_element() > 0;
        if self.known == wanted || !is_ready || !playing.readout.is_at_rest() {
            return;
        }
        self.known = wanted;
        // An edit clears the trails, so there are none from before it.
        if generation == last_edited {
            return;
        }
        let first = generation.saturating_sub(shot.look.lead_in().into());
        let forked = playing.ask(|reply| Command::ForkBefore(first, reply));
        // As in a frame, a margin is kept for the view to be dragged into.
        let view = shot.view.resized(shot.view.size() + shot.view.size() / 4);
        let replay = async move |progress: &Progress| {
            let mut run = replay_to(&await_reply(&forked).await?, first, progress).await?;
            let mut offscreen = OffscreenRenderer::default();
            for next in run.generation()..=generation {
                progress.report(next - first, generation - first)?;
                run.run_to(next).await?;
                offscreen.observe(&mut run, &BoardShot { view, ..shot }).await?;
            }
            Result::Ok(offscreen.into_memory())
        };
        let job = workspace.jobs.spawn("Replaying the trails", OnCancel::Drop, replay);
        self.replay = Some((job, (generation, revision)));
    }

    /// Hands a finished replay to the canvas, or cancels the replay if the board has moved on.
    pub fn refresh(&mut self, frames: &mut Frames, workspace: &mut Workspace) {
        let Some((job, stamp)) = &self.replay else { return };
        if frames.counted.is_none_or(|(shown, _)| shown != *stamp) {
            return self.forget();
        }
        if let Some(outcome) = job.outcome() {
            self.replay = None;
            frames.replayed = workspace
                .unless_failed(outcome.map_err(|fault| fault.at("cannot replay the trails")));
        }
    }
}
