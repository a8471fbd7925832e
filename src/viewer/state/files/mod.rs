//! Opening, saving and exporting. None of it blocks, and none of it loses work unasked.

mod choosing;
mod closing;
mod opening;
mod writing;

use std::path::{Path, PathBuf};

use self::choosing::Choice;
pub use self::closing::DestructiveAction;
use self::opening::Opening;
use self::writing::Writing;
use super::{Dialog, Job, Link, Purpose, Scene, TabId, Viewer};
use crate::host::IS_PAGE;
use crate::source::Request;

#[derive(Default)]
pub struct Files {
    /// Whether names are typed in a dialog of our own, and not chosen in the system's.
    pub uses_own_dialogs: bool,
    folder: PathBuf,
    /// The action that is waiting for the user to save or discard their work.
    pending: Option<DestructiveAction>,
    /// The tabs whose work the user has saved or agreed to lose, for the pending action.
    settled: Vec<TabId>,
    /// The tab that the last dialog was about. Another may have become the current one since.
    subject: Option<TabId>,
    /// Our own dialog to offer after the system's has returned no name, and the action that was pending then.
    fallback: Option<(Dialog, Option<DestructiveAction>)>,
    is_closing: bool,
    /// Whether the board that is opening was chosen in the folder browser.
    is_browsing: bool,
    choosing: Option<Job<Choice>>,
    opening: Option<Job<Opening>>,
    /// A half-size link, to offer if the board that is opening does not fit.
    smaller: Option<Link>,
    writing: Vec<Writing>,
}

impl Files {
    pub fn new() -> Self {
        Self {
            uses_own_dialogs: IS_PAGE || std::env::var_os("LIFEPLUS_OWN_DIALOGS").is_some(),
            ..Self::default()
        }
    }

    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// Whether an action is waiting for the user to save or discard their work.
    #[cfg(target_family = "wasm")]
    pub fn has_pending_action(&self) -> bool {
        self.pending.is_some()
    }
}

pub fn saving(scene: &Scene) -> Purpose {
    match scene {
        Scene::Board(_) => Purpose::Save,
        Scene::Volume(_) => Purpose::SaveVolume,
        Scene::Game(_) => Purpose::Game,
    }
}

impl Viewer {
    pub(super) fn refresh_files(&mut self) {
        self.refresh_choosing();
        self.refresh_opening();
        self.refresh_writing();
    }
}

/// Whether the source is the user's own, and not one that is built in.
pub(super) fn is_of_a_file(request: &Request) -> bool {
    request.contents.is_some() || request.source.is_file()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
