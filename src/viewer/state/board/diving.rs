//! Plans a dive, and hands it to the camera.

use super::BoardScene;
use crate::source::DiveTarget;
use crate::viewer::flat::Question;
use crate::viewer::messages::Control;
use crate::viewer::state::jobs::OnCancel;
use crate::viewer::state::workspace::Workspace;

impl BoardScene {
    /// The scenario's dive target, which applies only at the scenario's last generation.
    pub fn dive_target(&self) -> DiveTarget {
        let (target, generation) = self.target;
        let is_valid = generation == self.playing.readout.status.generation;
        if is_valid { target } else { DiveTarget::Anywhere }
    }

    /// The generation that a fractal's recipe gives, unless the board is no fractal or has been edited.
    pub(super) fn fractal_generation(&self) -> Option<u64> {
        let (target, generation) = self.target;
        (target.is_in_fractal() && self.playing.readout.last_edit == 0).then_some(generation)
    }

    pub(super) fn dive(&mut self, is_living: bool, workspace: &mut Workspace) {
        let mut target = self.dive_target();
        if let Some(generation) = self.fractal_generation().filter(|_| is_living) {
            self.playing.control(Control::GoTo(generation));
            target = self.target.0;
        }
        let question = if is_living { Question::LivingDive } else { Question::Dive };
        let planned = self.playing.query(|reply| question(target, reply));
        self.diving = Some(workspace.jobs.track("Planning a dive", OnCancel::Drop, planned));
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
