//! Records shots, and exports the board with the generations that its look or its film needs.

use super::BoardScene;
use crate::export::{Export, Subject};
use crate::model::CameraShot;
use crate::model::camera::shot_view;
use crate::viewer::messages::Control;
use crate::viewer::state::jobs::Job;
use crate::viewer::state::playing::Span;
use crate::viewer::state::workspace::Workspace;
use crate::words;

impl BoardScene {
    /// Records the current view and generation as a shot.
    pub(super) fn add_shot(&mut self, workspace: &mut Workspace) {
        let generation = self.playing.readout.status.generation;
        let place = self.shots.partition_point(|shot| shot.generation <= generation);
        let shot = CameraShot {
            generation,
            view: Some(self.camera.view.cells()),
            seconds: if place == 0 { 1.0 } else { CameraShot::USUAL_SECONDS },
            caption: String::new(),
            follows: self.camera.follows && place > 0,
        };
        self.shots.insert(place, shot);
        let count = words::counted(self.shots.len() as u64, "shot");
        workspace.say(Ok(format!("The film has {count}. To list them, choose View > Shots.")));
    }

    pub fn go_to_shot(&mut self, index: usize) {
        let view = self.camera.view;
        self.playing.control(Control::GoTo(self.shots[index].generation));
        if let Some(cells) = self.shots[..=index].iter().rev().find_map(|shot| shot.view) {
            self.camera.look(shot_view(cells, view.tiling(), view.size()));
        }
    }

    /// `film` is the generations to film, if the export is a film. A picture with trails is made from
    /// a copy of an earlier board, so that the window's own board and trails stay as they are.
    pub fn export(
        &mut self,
        workspace: &mut Workspace,
        name: &str,
        mut export: Export,
        film: Option<u64>,
    ) -> Job<Vec<String>> {
        let now = self.playing.readout.status.generation;
        let target = self.dive_target();
        let span = match (film, self.shots.first()) {
            (Some(_), Some(first)) if export.options.subject == Subject::Shots => {
                export.shots.clone_from(&self.shots);
                Some(Span::Past(first.generation, 0))
            }
            (Some(_), _) if export.options.is_live && target.is_in_fractal() => {
                Some(Span::Past(0, now))
            }
            (Some(generations), _) => Some(Span::Next(generations)),
            (None, _) => (export.lead_in() > 0)
                .then(|| Span::Past(now.saturating_sub(export.lead_in()), now)),
        };
        self.playing.export(workspace, name, export, span, target)
    }
}
