//! Looks for an ancestor of the board or the selection, and plays it forwards.

use crate::fault::{Fault, Result};
use crate::model::{Board, Rect};
use crate::ops;
use crate::study::predecessor::Query;
use crate::viewer::flat::{Question, Target};
use crate::viewer::messages::{Command, Control};
use crate::viewer::session::{Edit, Stamp};
use crate::viewer::state::jobs::{Job, OnCancel, Progress, await_reply};
use crate::viewer::state::playing::Playing;
use crate::viewer::state::workspace::Workspace;

const JOB: &str = "Looking for a predecessor";

#[derive(Default)]
pub struct Ancestry {
    searching: Option<Job<Found>>,
    placing: Option<Job<()>>,
    /// What to say once the ancestor is in place, and how many generations back it is.
    said: String,
    depth: u64,
}

struct Found {
    /// Of the board when the search began.
    stamp: Stamp,
    /// Puts the ancestor in the target's place.
    edit: Edit,
    said: String,
}

impl Ancestry {
    pub fn search(
        &mut self,
        query: Query,
        selection: Option<Rect>,
        playing: &mut Playing<Board>,
        workspace: &mut Workspace,
    ) {
        workspace.dialog = None;
        playing.control(Control::Pause);
        let target = playing.ask(|reply| Command::Ask(Question::Target(selection, reply)));
        let query = Query { is_confined: selection.is_some(), ..query };
        let search = async move |progress: &Progress| {
            find(query, await_reply(&target).await?, progress).await
        };
        let searching = Some(workspace.jobs.spawn(JOB, OnCancel::Drop, search));
        *self = Self { searching, depth: query.depth, ..Self::default() };
    }

    /// The ancestor takes the target's place as an edit, which can be undone.
    pub fn refresh(&mut self, playing: &mut Playing<Board>, workspace: &mut Workspace) {
        if let Some(Found { stamp, edit, said }) = workspace.collect(&mut self.searching) {
            let gesture = playing.begin_gesture();
            let placed = playing
                .ask(|reply| Command::Ask(Question::EditSince { stamp, gesture, edit, reply }));
            playing.note_edit();
            self.placing = Some(workspace.jobs.expect(JOB, OnCancel::Drop, placed));
            self.said = said;
        }
        if workspace.collect(&mut self.placing).is_some() {
            workspace.say(Ok(std::mem::take(&mut self.said)));
            playing.control(Control::Linger(self.depth));
        }
    }
}

async fn find(
    mut query: Query,
    Target { stamp, region, board, is_alone }: Target,
    progress: &Progress,
) -> Result<Found> {
    // The ancestor is to take the place of this generation.
    let board = Board { generation: board.generation ^ query.depth, ..board };
    let notice = query.fit(&board)?;
    let (mut finding, _) = ops::find_predecessors(&query, &board, progress).await?;
    let said = query.describe(&finding, &board);
    let ancestor = finding.ancestors.pop();
    let warning =
        (ancestor.is_some() && !is_alone).then(|| "other life nearby may disturb it".into());
    let said =
        [Some(said), notice, warning].into_iter().flatten().collect::<Vec<String>>().join("; ");
    match ancestor {
        Some(cells) => Ok(Found { stamp, edit: Edit::Replace(region, cells), said }),
        None => Err(Fault::limit(said)),
    }
}
