//! Keeps the desktop window's tabs in a file, and offers them back if the window did not close normally.
//!
//! Each window has its own file, and holds a lock beside it. A file whose lock is free belongs to a window that is gone.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Viewer;
use super::autosave::{Autosave, Record};
use super::link::Link;
use super::restoring::Restoring;
use super::tabs::Placement;
use super::workspace::Dialog;
use crate::fault::{Fault, Result};
use crate::format::{Destination, Scratch};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Contents {
    recovery: u32,
    links: Vec<String>,
}

/// A recovery file, whose lock is held.
struct Claim {
    path: PathBuf,
    _lock: (Scratch, File),
}

/// This window's own file.
#[derive(Default)]
enum Slot {
    #[default]
    Unused,
    Claimed(Claim),
    Closed,
}

pub struct Recovery {
    folder: PathBuf,
    own: Arc<Mutex<Slot>>,
    /// There is none while the window has just one tab, with nothing unsaved.
    autosave: Option<Autosave>,
    /// The files that windows which are gone have left, and their links that have not been opened.
    abandoned: Vec<Claim>,
    restoring: Restoring,
    /// Whether the user has asked for those links to be opened.
    is_asked: bool,
}

impl Claim {
    fn on(path: PathBuf) -> Result<Option<Self>> {
        let lock = Scratch::lock(path.with_extension("lock"))
            .map_err(|cause| Fault::io(format_args!("cannot lock {}", path.display()), cause))?;
        Ok(lock.map(|lock| Self { path, _lock: lock }))
    }

    fn links(&self) -> Result<Vec<String>> {
        let read = std::fs::read(&self.path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        match read.map_err(|cause| Fault::input(format!("{}: {cause}", self.path.display())))? {
            Contents { recovery: VERSION, links } => Ok(links),
            _ => Err(Fault::input(format!("{} needs a later Life+", self.path.display()))),
        }
    }

    /// A file that cannot be removed is only offered again.
    fn remove(self) {
        _ = std::fs::remove_file(&self.path);
    }
}

impl Slot {
    fn write(&mut self, folder: &Path, links: Vec<String>) -> Result<()> {
        if let Self::Unused = self {
            std::fs::create_dir_all(folder).map_err(|cause| {
                Fault::io(format_args!("cannot make {}", folder.display()), cause)
            })?;
            let claim = Claim::on(folder.join(format!("{:016x}.json", super::random())))?;
            *self =
                Self::Claimed(claim.ok_or_else(|| Fault::limit("the recovery file is in use"))?);
        }
        let Self::Claimed(Claim { path, .. }) = self else { return Ok(()) };
        let contents = Contents { recovery: VERSION, links };
        Destination::new(path)?.stage(|out| Ok(serde_json::to_writer(out, &contents)?))?.commit()
    }

    /// Removes the file. A save that is still under way then writes nothing.
    fn close(&mut self) {
        if let Self::Claimed(claim) = std::mem::replace(self, Self::Closed) {
            claim.remove();
        }
    }
}

impl Viewer {
    /// Starts keeping the tabs in `folder`, and offers any that were left there.
    pub fn begin_recovery(&mut self, folder: &Path) {
        let mut recovery = Recovery {
            folder: folder.into(),
            own: Arc::default(),
            autosave: None,
            abandoned: Vec::new(),
            restoring: Restoring::default(),
            is_asked: false,
        };
        let files =
            std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for path in files.filter(|path| path.extension().is_some_and(|end| end == "json")) {
            if let Some(claim) = self.workspace.unless_failed(Claim::on(path)).flatten()
                && let Some(links) = self.workspace.unless_failed(claim.links())
            {
                recovery.restoring.links.extend(links);
                recovery.abandoned.push(claim);
            }
        }
        if !recovery.restoring.is_done() {
            self.workspace.dialog = Some(Dialog::Recover(recovery.restoring.links.len()));
        }
        self.recovery = Some(recovery);
    }

    /// Answers [`Dialog::Recover`]. If it is not answered, the files stay for the next start.
    pub fn recover(&mut self, restores: bool) {
        self.workspace.dialog = None;
        let Some(recovery) = &mut self.recovery else { return };
        if restores {
            self.tabs.keep_current();
            self.tour = None;
            recovery.is_asked = true;
        } else {
            recovery.abandoned.drain(..).for_each(Claim::remove);
        }
    }

    /// Does what is due. Returns how soon to call again, if the viewer may not wake by then.
    pub fn update_recovery(&mut self) -> Option<Duration> {
        let mut recovery = self.recovery.take()?;
        let wait = recovery.update(self);
        self.recovery = Some(recovery);
        wait
    }
}

/// The window's first tab stays first.
fn follow(text: &str, viewer: &mut Viewer) {
    let Some(link) = viewer.workspace.unless_failed(Link::read(text, "empty")) else { return };
    let place =
        if let Placement::Restored(place) = link.placement { place + 1 } else { usize::MAX };
    viewer.follow(Link { placement: Placement::Restored(place), ..link });
}

impl Recovery {
    fn update(&mut self, viewer: &mut Viewer) -> Option<Duration> {
        if self.is_asked {
            let lost = self.restoring.lost.len();
            self.restoring.update(viewer, follow);
            if self.restoring.lost.len() > lost {
                let text = "a tab could not be restored, so all will be offered again next time";
                viewer.workspace.say(Err(Fault::input(text)));
            }
        }
        let is_restored = self.is_asked
            && self.restoring.is_done()
            && self.restoring.lost.is_empty()
            && !viewer.files.is_opening();
        let is_kept = |autosave: &Autosave| autosave.has_all_edits(viewer);
        if is_restored && (viewer.has_closed() || self.autosave.as_ref().is_some_and(is_kept)) {
            self.abandoned.drain(..).for_each(Claim::remove);
        }
        if viewer.has_closed() {
            self.own.lock().close();
            return None;
        }
        if viewer.tabs.order().len() == 1 && !viewer.has_unsaved_work() {
            if self.autosave.take().is_some() {
                std::mem::take(&mut self.own).lock().close();
            }
            return None;
        }
        let (own, folder) = (Arc::clone(&self.own), self.folder.clone());
        let store = async move |record: Record| own.lock().write(&folder, record.links);
        self.autosave.get_or_insert_default().update(viewer, store)
    }
}
