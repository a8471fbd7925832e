//! Copying as RLE, and pasting any text format.

use super::floating::Floating;
use crate::fault::{Fault, Result};
use crate::format::{Document, Reading};
use crate::model::{Board, Rect, Rule, Size, State};
use crate::viewer::flat::Question;
use crate::viewer::state::jobs::{Job, OnCancel};
use crate::viewer::state::playing::Playing;
use crate::viewer::state::workspace::Workspace;

#[derive(Default)]
pub struct Clipboard {
    /// The copies that are under way, each with its region's size. None is dropped for a later one,
    /// since the cells of a cut are nowhere else.
    copying: Vec<(Job<Option<String>>, Size)>,
    pasting: Option<Job<Floating>>,
}

impl Clipboard {
    /// A region with no live cells leaves the clipboard as it is.
    pub fn copy(
        &mut self,
        region: Rect,
        cuts: bool,
        playing: &mut Playing<Board>,
        workspace: &mut Workspace,
    ) {
        let planes = workspace.display.planes;
        let cut = cuts.then(|| playing.begin_gesture());
        let copied = playing.query(|reply| Question::Copy { region, planes, cut, reply });
        if cuts {
            playing.note_edit();
        }
        self.copying
            .push((workspace.jobs.track("Copying", OnCancel::Finish, copied), region.size()));
    }

    /// Picks up the pattern that `open` gives, in any format. Its plain cells take `colour`.
    pub fn pick_up(
        &mut self,
        open: impl FnOnce(Reading<'_>) -> Result<Document> + Send + 'static,
        colour: State,
        rule: Rule,
        workspace: &mut Workspace,
    ) {
        let reading = Reading { colour: Some(colour), rule: Some(rule), ..Reading::default() };
        self.pasting =
            Some(workspace.jobs.spawn("Reading the pattern", OnCancel::Drop, async move |_| {
                Floating::new(open(reading)?.cells)
                    .ok_or_else(|| Fault::input("the pattern has no cells"))
            }));
    }

    /// Handles finished copies, and returns a pattern that has just been read for pasting.
    pub fn refresh(&mut self, workspace: &mut Workspace) -> Option<Floating> {
        while let Some(outcome) = self.copying.first().and_then(|(job, _)| job.outcome()) {
            let (_, size) = self.copying.remove(0);
            let notice = outcome.map(|text| match text {
                Some(text) => {
                    workspace.copied = Some(text);
                    format!("Copied {size} cells as RLE")
                }
                None => "There are no live cells to copy, so the clipboard is unchanged.".into(),
            });
            workspace.say(notice);
        }
        workspace.collect(&mut self.pasting)
    }
}
