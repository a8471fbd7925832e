//! Looks for an ancestor of the board or the selection, and plays it forwards.

use crate::fault::{Fault, Result};
use crate::model::{Board, Rect};
use crate::ops;
use crate::study::predecessor::Query;
use crate::viewer::flat::{Question, Target};
use crate::viewer::messages::Control;
use crate::viewer::session::{Edit, Stamp};
use crate::viewer::state::jobs::{Job, OnCancel, Progress, await_reply};
use crate::viewer::state::playing::Playing;
use crate::viewer::state::workspace::Workspace;

const JOB: &str = "Looking for a predecessor";

#[derive(Default)]
pub struct PredecessorSearch {
    searching: Option<Job<Found>>,
    placing: Option<Job<()>>,
    /// The notice to show once the ancestor is in place, and how many generations back the ancestor is.
    notice: String,
    depth: u64,
}

struct Found {
    /// The board's stamp when the search began.
    stamp: Stamp,
    /// Puts the ancestor in the target's place.
    edit: Edit,
    notice: String,
}

impl PredecessorSearch {
    pub fn start(
        &mut self,
        query: Query,
        selection: Option<Rect>,
        playing: &mut Playing<Board>,
        workspace: &mut Workspace,
    ) {
        workspace.dialog = None;
        playing.control(Control::Pause);
        let target = playing.query(|reply| Question::Target(selection, reply));
        let query = Query { is_confined: selection.is_some(), ..query };
        let search = async move |progress: &Progress| {
            find(query, await_reply(&target).await?, progress).await
        };
        let searching = Some(workspace.jobs.spawn(JOB, OnCancel::Drop, search));
        *self = Self { searching, depth: query.depth, ..Self::default() };
    }

    /// The ancestor takes the target's place as an edit, which can be undone.
    pub fn refresh(&mut self, playing: &mut Playing<Board>, workspace: &mut Workspace) {
        if let Some(Found { stamp, edit, notice }) = workspace.collect(&mut self.searching) {
            let gesture = playing.begin_gesture();
            let placed = playing.query(|reply| Question::EditSince { stamp, gesture, edit, reply });
            playing.note_edit();
            self.placing = Some(workspace.jobs.track(JOB, OnCancel::Drop, placed));
            self.notice = notice;
        }
        if workspace.collect(&mut self.placing).is_some() {
            workspace.say(Ok(std::mem::take(&mut self.notice)));
            playing.control(Control::Linger(self.depth));
        }
    }
}

async fn find(
    mut query: Query,
    Target { stamp, region, board, is_alone }: Target,
    progress: &Progress,
) -> Result<Found> {
    // The ancestor replaces this generation, so the target is `depth` later. Only the parity matters, for rules that
    // alternate.
    let board = Board { generation: board.generation ^ query.depth, ..board };
    let caveat = query.fit(&board)?;
    let (mut finding, _) = ops::find_predecessors(&query, &board, progress).await?;
    let notice = query.describe(&finding, &board);
    let ancestor = finding.ancestors.pop();
    let warning =
        (ancestor.is_some() && !is_alone).then(|| "other live cells nearby may disturb it".into());
    let notice =
        [Some(notice), caveat, warning].into_iter().flatten().collect::<Vec<String>>().join("; ");
    match ancestor {
        Some(cells) => Ok(Found { stamp, edit: Edit::Replace(region, cells), notice }),
        None => Err(Fault::limit(notice)),
    }
}
