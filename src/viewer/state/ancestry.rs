//! Looks for an ancestor of the board or the selection, and plays it forwards.

use std::ops::ControlFlow;

use super::Viewer;
use super::jobs::{Control, Task};
use crate::model::{Board, Pattern, Rect};
use crate::study::predecessor::Query;
use crate::viewer::messages::Command;
use crate::viewer::session::Edit;
use crate::{Error, Result};

const JOB: &str = "Looking for a predecessor";

/// Far more than any search can take, and little enough to copy.
const LARGEST_TARGET: u128 = 1 << 22;

struct Found {
    /// The session's generation and revision when the search began.
    stamp: (u64, u64),
    region: Rect,
    ancestor: Option<Pattern>,
    said: String,
}

impl Viewer {
    pub fn find_predecessor(&mut self, mut query: Query) {
        self.dialog = None;
        self.cancel_jobs(|task| task == Task::Ancestry);
        self.send(Command::Pause);
        let selection = self.editor.selection;
        query.is_confined = selection.is_some();
        let asked = self.visit(move |session| {
            let (world, life) = (session.simulation.world(), session.simulation.census()?.bounds);
            let region = selection.or(life).unwrap_or(world.space.frame(None));
            if region.size().area() > LARGEST_TARGET {
                return Err(Error::Limit(format!(
                    "{} cells are too many; select fewer",
                    region.size()
                )));
            }
            let target = Board::new(world, session.simulation.cells_in(region)?)?;
            let is_alone = life.is_none_or(|life| region.holds(life));
            Ok(((session.generation(), session.revision), region, target, is_alone))
        });
        let search = move |control: &Control| {
            let (stamp, region, target, is_alone) = asked.wait()?;
            let notice = query.fit(&target)?;
            let mut finding = query.search(&target, |progress| {
                let times = [progress.elapsed, query.timeout].map(|time| time.as_millis() as u64);
                control
                    .report(times[0], times[1])
                    .map_or(ControlFlow::Break(()), ControlFlow::Continue)
            })?;
            let said = query.describe(&finding, &target);
            let ancestor = finding.ancestors.pop();
            let warning = (ancestor.is_some() && !is_alone)
                .then(|| "other life nearby may disturb it".into());
            let said: Vec<String> = [Some(said), notice, warning].into_iter().flatten().collect();
            Ok(Found { stamp, region, ancestor, said: said.join("; ") })
        };
        self.spawn(JOB, Task::Ancestry, search, move |viewer, found| {
            viewer.put_back(found, query.depth)
        });
    }

    /// The ancestor takes the target's place, as an edit that can be undone.
    fn put_back(&mut self, Found { stamp, region, ancestor, said }: Found, depth: u64) {
        let Some(cells) = ancestor else { return self.say(Err(Error::Limit(said))) };
        let gesture = self.new_gesture();
        let placed = self.visit(move |session| -> Result<bool> {
            if (session.generation(), session.revision) != stamp {
                return Err(Error::input(
                    "the board changed during the search, so nothing was replaced",
                ));
            }
            session.edit(gesture, Edit::Replace(region, cells))
        });
        self.last_edit = self.commands_sent;
        self.spawn(
            JOB,
            Task::Ancestry,
            |_| placed.wait(),
            move |viewer, _| {
                viewer.say(Ok(said));
                viewer.send(Command::Linger(depth));
            },
        );
    }
}
