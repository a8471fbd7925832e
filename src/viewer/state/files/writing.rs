//! Saves and exports in the background.

use std::path::{Path, PathBuf};

use super::file_name;
use crate::export::report::ReportFile;
use crate::export::{Export, Kind, Options};
use crate::fault::{Cause, Fault, Result};
use crate::format::Destination;
use crate::source::DiveTarget;
use crate::viewer::state::playing::Span;
use crate::viewer::state::{Dialog, Job, Purpose, Scene, TabId, Viewer};
use crate::words;

pub struct Writing {
    job: Job<Vec<String>>,
    path: PathBuf,
    tab: TabId,
    has_cells: bool,
    /// Whether the format has no room for labels or comments that have been edited.
    lacks_notes: bool,
}

impl Viewer {
    pub(super) fn write(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
        let name = file_name(path);
        let tab = self.files.subject.take().unwrap_or(self.tabs.current);
        if purpose == Purpose::Haul {
            self.searching.save(path)?;
            self.workspace.say(Ok(format!("Saved {name}")));
            self.workspace.dialog = Some(Dialog::Search);
            self.files.pending.take().into_iter().for_each(|action| self.ask_or_perform(action));
            return Ok(());
        }
        self.switch_to(tab);
        if self.tabs.current != tab || self.scene.is_game() != (purpose == Purpose::Game) {
            return Err(Fault::input(format!(
                "{name} was not saved, since its tab has been closed"
            )));
        }
        if let (Purpose::Scenario, Scene::Board(board)) = (purpose, &self.scene) {
            let title = path.file_stem().unwrap_or_default().to_string_lossy();
            let text = self.studio.scenario(&title, board.look(self.workspace.display).palette);
            Destination::new(path)?.stage(|out| out.write_all(text.as_bytes()))?.commit()?;
            self.workspace.kept.settings.note_file(path);
            self.workspace.say(Ok(format!("Saved {name}")));
            return Ok(());
        }
        if let (Purpose::Report, Scene::Board(board)) = (purpose, &mut self.scene) {
            let job = board.export_report(&mut self.workspace, ReportFile::new(path)?);
            self.files.writing.push(Writing {
                job,
                path: path.into(),
                tab,
                has_cells: false,
                lacks_notes: false,
            });
            return Ok(());
        }
        let film =
            if let Purpose::Film(generations, _) = purpose { Some(generations) } else { None };
        let workspace = &mut self.workspace;
        let options = match film.is_some() || purpose == Purpose::Picture {
            true => workspace.exports.options(&self.scene, workspace.display, film.is_some())?,
            false => Options { for_golly: purpose == Purpose::ForGolly, ..Options::default() },
        };
        let adapters = workspace.launcher.adapters.clone();
        let export = || {
            let export = Export::to(path, options)?;
            if export.has(|kind| kind == Kind::Csv || kind.is_film() != film.is_some()) {
                let ending = match purpose {
                    Purpose::Film(_, Kind::Frames) => "-%04d.png".into(),
                    _ => format!(".{}", purpose.extensions()[0]),
                };
                return Err(Fault::input(format!("end the name with {ending}")));
            }
            Ok(export.on(adapters))
        };
        let job = match &mut self.scene {
            Scene::Board(board) => board.export(workspace, &name, export()?, film),
            Scene::Volume(volume) => {
                let span = film.map(Span::Next);
                volume.playing.export(workspace, &name, export()?, span, DiveTarget::Anywhere)
            }
            Scene::Game(game) => {
                game.save(path)?;
                workspace.say(Ok(format!("Saved {name}")));
                self.go_on(tab);
                return Ok(());
            }
        };
        let kind = Kind::of(path)?;
        let has_cells = !kind.is_picture() && kind != Kind::Rule && purpose != Purpose::ForGolly;
        let lacks_notes = kind == Kind::Symbols
            && self.scene.readout().is_some_and(|shown| shown.has_edited_notes);
        self.files.writing.push(Writing { job, path: path.into(), tab, has_cells, lacks_notes });
        Ok(())
    }

    /// Reports a failed save, and drops any action that was waiting for it.
    pub(super) fn writing_failed(&mut self, fault: Fault) {
        if fault.cause != Cause::Cancelled {
            self.files.pending = None;
            self.files.is_closing = false;
        }
        self.workspace.say(Err(fault));
    }

    pub(super) fn refresh_writing(&mut self) {
        for writing in std::mem::take(&mut self.files.writing) {
            match writing.job.outcome() {
                None => self.files.writing.push(writing),
                Some(Err(fault)) => self.writing_failed(fault),
                Some(Ok(mut notices)) => {
                    notices.insert(0, format!("Saved {}", file_name(&writing.path)));
                    notices.extend(
                        writing
                            .lacks_notes
                            .then(|| "This format has no labels or comments.".into()),
                    );
                    self.workspace.say(Ok(notices.join("\n")));
                    if writing.has_cells {
                        self.workspace.kept.settings.note_file(&writing.path);
                        let scene = self.tabs.scene(writing.tab, &mut self.scene);
                        if let Some(readout) = scene.and_then(Scene::readout_mut) {
                            readout.title = words::printable(&file_name(&writing.path));
                        }
                    }
                    // The pending action goes ahead only if the file has the cells in it, and the dialog about unsaved
                    // edits has been answered.
                    let pending = self.files.pending.take_if(|_| self.workspace.dialog.is_none());
                    if let Some(action) = pending.filter(|_| writing.has_cells) {
                        self.files
                            .settled
                            .extend(Some(writing.tab).filter(|_| !writing.lacks_notes));
                        self.ask_or_perform(action);
                    }
                }
            }
        }
    }
}
