//! Plans a dive, and hands it to the camera.

use super::BoardScene;
use crate::source::DiveTarget;
use crate::viewer::flat::Question;
use crate::viewer::messages::{Command, Control};
use crate::viewer::state::jobs::OnCancel;
use crate::viewer::state::workspace::Workspace;

impl BoardScene {
    /// A scenario's own is for the generation at which it ends.
    pub fn aim(&self) -> DiveTarget {
        let (aim, generation) = self.aim;
        if generation == self.playing.readout.status.generation {
            aim
        } else {
            DiveTarget::Anywhere
        }
    }

    /// The generation that a fractal's recipe gives, unless the board is no such fractal any more.
    pub(super) fn fractal_generation(&self) -> Option<u64> {
        let (aim, generation) = self.aim;
        (aim.is_in_fractal() && self.playing.readout.last_edit == 0).then_some(generation)
    }

    pub(super) fn dive(&mut self, is_living: bool, workspace: &mut Workspace) {
        let mut aim = self.aim();
        if let Some(generation) = self.fractal_generation().filter(|_| is_living) {
            self.playing.control(Control::GoTo(generation));
            aim = self.aim.0;
        }
        let question = if is_living { Question::LivingDive } else { Question::Dive };
        let planned = self.playing.ask(|reply| Command::Ask(question(aim, reply)));
        self.diving = Some(workspace.jobs.expect("Planning a dive", OnCancel::Drop, planned));
        self.dives_living = is_living;
    }

    pub(super) fn refresh_dive(&mut self, workspace: &mut Workspace) {
        match workspace.collect(&mut self.diving) {
            Some(dive) if self.dives_living => {
                let fractal = self.fractal_generation();
                self.living.dive(dive, fractal, &mut self.camera, &mut self.playing)
            }
            Some(dive) => self.camera.dive(dive, false),
            None => {}
        }
    }
}
