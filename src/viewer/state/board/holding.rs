//! Places things exactly: the pattern in hand, and the selected cells when the arrow keys move them.

use super::BoardScene;
use crate::model::{Orientation, Point, Rect};
use crate::viewer::messages::Control;
use crate::viewer::session::Edit;
use crate::viewer::state::actions::Action;
use crate::viewer::state::workspace::Workspace;

/// A series of nudges, which is one move from where the cells were at first. So they pass over other cells without
/// picking them up, and are put back by one Undo.
#[derive(Clone, Copy)]
pub struct Nudging {
    first: Rect,
    latest: Rect,
    /// The gesture, the latest nudge's command, and the generation. If any of them has moved on, the series is over.
    marks: [u64; 3],
}

impl BoardScene {
    /// Where the pattern in hand would be put down. It stays where it was when the pointer leaves the board.
    pub fn held_region(&self) -> Option<Rect> {
        Some(self.editor.floating.as_ref()?.region_at(self.held_at(), self.room()))
    }

    pub fn held_at(&self) -> Point {
        let view = self.camera.view.cells();
        self.hold_at.filter(|&cell| view.contains(cell)).unwrap_or(view.middle())
    }

    /// While a pattern is in hand, the keys for time, place and colour act on that pattern and not on the board.
    pub(super) fn act_on_floating(&mut self, action: Action, workspace: &mut Workspace) -> bool {
        let Some(held) = &self.editor.floating else { return false };
        let world = self.playing.world;
        let changed = match action {
            Action::Step | Action::AdvanceSelection => workspace.unless_failed(held.stepped(world)),
            Action::StepBack => workspace.unless_failed(held.wound_back(world)),
            Action::Nudge(x, y) => {
                self.editor.floating.take().map(|held| held.nudged(Point::new(x.into(), y.into())))
            }
            Action::Recolour => Some(held.recoloured(workspace.pen.ink)),
            Action::Ink(colour) => {
                workspace.pen.ink = colour;
                Some(held.recoloured(colour))
            }
            Action::PutDown => {
                self.press(self.held_at(), workspace);
                None
            }
            _ => return false,
        };
        self.editor.floating = changed.or(self.editor.floating.take());
        true
    }

    pub(super) fn nudge_selection(&mut self, by: Point) {
        let Some(selection) = self.editor.finished_selection() else { return };
        let latest = selection.shifted(by).nudged_into(self.room());
        let series =
            self.nudging.filter(|last| (last.latest, last.marks) == (selection, self.marks()));
        if series.is_none() {
            self.playing.control(Control::Pause);
            self.editor.remember_selection(self.playing.begin_gesture());
        }
        let first = series.map_or(selection, |series| series.first);
        let moved =
            Edit::Move { region: first, orientation: Orientation::default(), to: latest.corner() };
        self.playing.amend(Edit::Only(self.visible_planes, moved.into()));
        self.editor.selection = latest.intersection(self.room());
        self.nudging = Some(Nudging { first, latest, marks: self.marks() });
    }

    fn marks(&self) -> [u64; 3] {
        let readout = &self.playing.readout;
        [self.playing.gesture(), readout.last_change, readout.status.generation]
    }
}
