//! What is worked out to help with building: the ghost of the pattern in hand, the lanes of ships, and cells' periods.

use super::BoardScene;
use super::inquiry::Inquiry;
use super::objects::{Section, list};
use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::model::{Board, Pattern, Rect, Space};
use crate::source::Setup;
use crate::study::cell_periods::CellPeriods;
use crate::study::ships::{Lane, lanes};
use crate::viewer::flat::Question;
use crate::viewer::session::{Edit, Session, Stamp};
use crate::viewer::state::jobs::{OnCancel, Progress, await_reply};
use crate::viewer::state::workspace::{Pasting, Workspace};
use crate::words;

/// The ghost and the lanes are found again at every move, so they are for boards of up to this many live cells.
const MOST_POPULATION: u128 = 1 << 16;

/// The board, the pattern in hand, and where and how that would be put down.
type Trial = (Stamp, u64, Rect, Pasting);

#[derive(Default)]
pub struct Aids {
    /// What the board would be, so many generations after the pattern in hand was put down.
    pub ghost: Inquiry<(Trial, u64), Pattern>,
    /// What it would settle into.
    pub outcome: Inquiry<Trial, Vec<Section>>,
    pub lanes: Inquiry<Stamp, Vec<Lane>>,
    /// These count from the corner of the pattern in hand.
    pub held_lanes: Inquiry<u64, Vec<Lane>>,
    /// Keyed by the selection and the board's revision, and by the generation unless the board is running.
    pub periods: Inquiry<(Option<Rect>, u64, Option<u64>), CellPeriods>,
}

impl Aids {
    pub(super) fn refresh(&mut self) {
        self.ghost.refresh();
        self.outcome.refresh();
        self.lanes.refresh();
        self.held_lanes.refresh();
        self.periods.refresh();
    }
}

fn check_small(population: u128, what: &str) -> Result<()> {
    let most = words::grouped(MOST_POPULATION);
    let refusal = || Fault::limit(format!("{what} shown for up to {most} live cells"));
    (population <= MOST_POPULATION).then_some(()).ok_or_else(refusal)
}

/// A copy of the board, with an edit made.
async fn edited(setup: Setup, edit: Edit) -> Result<Session<Board>> {
    let mut session = Session::new(setup, Backend::cpu()).await?;
    session.edit(0, edit).await.map(|_| session)
}

impl BoardScene {
    pub(super) fn request_aids(&mut self, workspace: &mut Workspace) {
        self.request_ghost(workspace);
        let Self { aids, playing, editor, .. } = self;
        let (display, world, status) = (workspace.display, playing.world, &playing.readout.status);
        let stamp @ (generation, revision) = (status.generation, status.revision);
        let (population, is_paused) =
            (status.census.population.any, !status.running && status.heading_for.is_none());

        aids.lanes.keep_up(display.lanes.then_some(stamp), |_| {
            check_small(population, "lanes are")?;
            Ok(playing.fork(
                workspace,
                "Finding lanes",
                OnCancel::DropSilently,
                async |setup, _, _| {
                    let board = setup.board.laid_out()?;
                    lanes(&board.pattern, board.world, board.generation).await
                },
            ))
        });
        let held = editor.floating.as_ref().filter(|_| display.lanes);
        aids.held_lanes.ask(held.map(|held| held.id), |_| {
            let (cells, phase) =
                held.map(|held| (held.cells.clone(), held.phase)).unwrap_or_default();
            check_small(cells.census().population.any, "lanes are")?;
            let work = async move |_: &Progress| lanes(&cells, world, phase.unsigned_abs()).await;
            Ok(workspace.jobs.spawn("Finding lanes", OnCancel::DropSilently, work))
        });

        // An oscillator's periods hold at every generation, but what is not one yet may become one.
        let moment = Some(generation).filter(|_| is_paused);
        let key = (editor.finished_selection(), revision, moment);
        aids.periods.keep_up(display.periods.then_some(key), |(selection, ..)| {
            let target = playing.query(|reply| Question::Target(selection, reply));
            Ok(workspace.jobs.spawn("Finding periods", OnCancel::Drop, async move |_| {
                let mut target = await_reply(&target).await?;
                if !target.is_alone {
                    target.board.world.space = Space::INFINITE;
                }
                CellPeriods::of(&target.board).await
            }))
        });
    }

    fn request_ghost(&mut self, workspace: &mut Workspace) {
        let region = self.held_region();
        let Self { aids, playing, editor, .. } = self;
        let (status, pasting) = (&playing.readout.status, workspace.pen.pasting);
        let Some((held, region)) = editor
            .floating
            .as_ref()
            .zip(region)
            .filter(|_| workspace.display.ghost && !status.running)
        else {
            return (aids.ghost, aids.outcome) = Default::default();
        };
        let trial = ((status.generation, status.revision), held.id, region, pasting);
        let key = (trial, workspace.display.ghost_generations);
        let population = status.census.population.any;
        aids.ghost.keep_up(Some(key), |(_, generations)| {
            held.check_fits(playing.world)?;
            check_small(population + held.cells.census().population.any, "a ghost is")?;
            let edit = held.put_in(region, pasting);
            Ok(playing.fork(
                workspace,
                "Looking ahead",
                OnCancel::DropSilently,
                async move |setup, _, _| {
                    let mut run = edited(setup, edit).await?.run;
                    run.step(generations).await?;
                    check_small(run.census().await?.population.any, "a ghost is")?;
                    run.all_cells().await
                },
            ))
        });
        let can_name = aids.ghost.has_answered(key) && playing.world.rule.unlike_life().is_none();
        aids.outcome.ask(can_name.then_some(trial), |_| {
            let edit = held.put_in(region, pasting);
            Ok(playing.fork(
                workspace,
                "Naming the result",
                OnCancel::DropSilently,
                async move |setup, _, progress| {
                    list(edited(setup, edit).await?.fork().await?, Backend::cpu(), progress).await
                },
            ))
        });
    }
}
