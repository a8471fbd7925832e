//! Exports the report of a comparison, as `lifeplus compare --report` does.

use super::BoardScene;
use crate::engine::{Backend, EngineKind};
use crate::export::report::{Panel, Report, ReportFile};
use crate::study::sweep::{Plan, ratio_in_words};
use crate::viewer::messages::{Command, Control};
use crate::viewer::session::Verdict;
use crate::viewer::state::desk::Desk;
use crate::viewer::state::jobs::{Care, Job, Progress, await_reply};
use crate::words;

impl BoardScene {
    /// The board pauses, so that the engines have the machine to themselves.
    pub fn export_report(&mut self, desk: &mut Desk, file: ReportFile) -> Job<Vec<String>> {
        let title = self.playing.readout.title.clone();
        let found = self.playing.readout.status.verdict.unwrap_or_default();
        let adapters = desk.launcher.adapters.clone();
        self.playing.control(Control::Pause);
        let forked = self.playing.ask(Command::Fork);
        desk.jobs.spawn("Timing the engines", Care::TidyUp, async move |progress: &Progress| {
            let (setup, backend) = await_reply(&forked).await?;
            let panel =
                Panel::of_board(&mut setup.start(&backend).await?, setup.notes.white()).await?;
            let backends = [Backend::choose(EngineKind::Gpu, &adapters).await?, Backend::cpu()];
            let plan = Plan::brief(setup.board.world);
            let sweep = plan.sweep(&backends, |done, total| progress.report(done, total)).await?;
            let names = found.engines.map(EngineKind::name);
            let ratio = found.speedup.map(|speedup| ratio_in_words(names, speedup));
            let report = Report {
                title: &title,
                verdict: &verdict(found, sweep.differs_at),
                is_equal: !found.differs() && sweep.differs_at.is_none(),
                timing: ratio.map(|ratio| format!("on this board {ratio}")),
                backends: &backends,
                sweep: &sweep,
                panel,
            };
            report.save(&[file]).await.map(|()| Vec::new())
        })
    }
}

fn verdict(found: Verdict, soup_differs_at: Option<u64>) -> String {
    let [one, other] = found.engines;
    match (soup_differs_at, found.verified) {
        _ if found.differs() => format!("different: {one} and {other} differ on this board"),
        (Some(side), _) => format!("different: gpu and cpu differ on a soup of {side}×{side}"),
        (None, Some(generation)) => {
            format!(
                "equal: {one} and {other} agree on every cell at generation {}",
                words::grouped(generation)
            )
        }
        (None, None) => {
            "equal: gpu and cpu agree on every soup; this board was not compared".into()
        }
    }
}
