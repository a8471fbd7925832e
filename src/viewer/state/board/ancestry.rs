//! Looks for an ancestor of the board or the selection, and plays it forwards.

use std::ops::ControlFlow;

use crate::fault::{Fault, Result};
use crate::model::{Board, Rect};
use crate::study::predecessor::Query;
use crate::viewer::flat::{Question, Target};
use crate::viewer::messages::{Command, Control};
use crate::viewer::session::{Edit, Stamp};
use crate::viewer::state::desk::Desk;
use crate::viewer::state::jobs::{Care, Job, Progress, await_reply};
use crate::viewer::state::playing::Playing;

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
        desk: &mut Desk,
    ) {
        desk.dialog = None;
        playing.control(Control::Pause);
        let target = playing.ask(|reply| Command::Ask(Question::Target(selection, reply)));
        let query = Query { is_confined: selection.is_some(), ..query };
        let search = async move |progress: &Progress| {
            find(query, await_reply(&target).await?, progress).await
        };
        let searching = Some(desk.jobs.spawn(JOB, Care::Abandon, search));
        *self = Self { searching, depth: query.depth, ..Self::default() };
    }

    /// The ancestor takes the target's place as an edit, which can be undone.
    pub fn refresh(&mut self, playing: &mut Playing<Board>, desk: &mut Desk) {
        if let Some(Found { stamp, edit, said }) = desk.collect(&mut self.searching) {
            let gesture = playing.begin_gesture();
            let placed = playing
                .ask(|reply| Command::Ask(Question::EditSince { stamp, gesture, edit, reply }));
            playing.note_edit();
            self.placing = Some(desk.jobs.expect(JOB, Care::Abandon, placed));
            self.said = said;
        }
        if desk.collect(&mut self.placing).is_some() {
            desk.say(Ok(std::mem::take(&mut self.said)));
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
    let mut finding = query
        .search(&board, |search| {
            let [done, total] = [search.elapsed, query.timeout].map(|time| time.as_millis() as u64);
            progress.report(done, total).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        })
        .await?;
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
