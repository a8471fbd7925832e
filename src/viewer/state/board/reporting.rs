//! Exports the report of a comparison, as `lifeplus compare --report` does.

use super::BoardScene;
use crate::engine::{Backend, EngineKind};
use crate::export::report::{Panel, ReportFile};
use crate::ops::{self, Finding};
use crate::study::sweep::ratio_in_words;
use crate::viewer::messages::{Command, Control};
use crate::viewer::session::Verdict;
use crate::viewer::state::jobs::{Job, OnCancel, await_reply};
use crate::viewer::state::workspace::Workspace;

impl BoardScene {
    /// The board pauses, so that the engines have the machine to themselves.
    pub fn export_report(
        &mut self,
        workspace: &mut Workspace,
        file: ReportFile,
    ) -> Job<Vec<String>> {
        let title = self.playing.readout.title.clone();
        let verdict = self.playing.readout.status.verdict.unwrap_or_default();
        let adapters = workspace.launcher.adapters.clone();
        self.playing.control(Control::Pause);
        let forked = self.playing.ask(Command::Fork);
        workspace.jobs.spawn("Timing the engines", OnCancel::TidyUp, async move |progress| {
            let (setup, backend) = await_reply(&forked).await?;
            let panel =
                Panel::of_board(&mut setup.start(&backend).await?, setup.notes.white()).await?;
            let backends = [Backend::choose(EngineKind::Gpu, &adapters).await?, Backend::cpu()];
            let (world, finding) = (setup.board.world, finding(verdict));
            ops::save_report(&title, world, panel, finding, &backends, &[file], progress).await?;
            Ok(Vec::new())
        })
    }
}

fn finding(verdict: Verdict) -> Finding {
    let [one, other] = verdict.engines;
    let names = verdict.engines.map(EngineKind::name);
    let ratio = verdict.speedup.map(|speedup| ratio_in_words(names, speedup));
    Finding {
        is_equal: !verdict.differs(),
        verdict: match verdict.verified {
            _ if verdict.differs() => format!("different: {one} and {other} differ on this board"),
            Some(generation) => Finding::agreement(verdict.engines, generation),
            None => "equal: gpu and cpu agree on every soup; this board was not compared".into(),
        },
        timing: ratio.map(|ratio| format!("on this board {ratio}")),
    }
}
