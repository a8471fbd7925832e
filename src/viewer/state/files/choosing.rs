//! Asks for a file's name.

use std::path::{Path, PathBuf};

use crate::export::Kind;
use crate::host::{IS_PAGE, Instant};
use crate::viewer::state::{Dialog, Purpose, Toast, Viewer};
#[cfg(not(target_family = "wasm"))]
use crate::viewer::state::{OnCancel, Progress};

/// The answer from the system's dialog.
pub struct Choice {
    purpose: Purpose,
    path: Option<PathBuf>,
    own_dialog: Dialog,
}

impl Viewer {
    /// Asks for a file's name, in the system's dialog or in our own.
    pub fn choose_file(&mut self, purpose: Purpose) {
        if IS_PAGE && purpose.reads() {
            self.workspace.wants_file = purpose != Purpose::OpenPicture;
            self.workspace.wants_picture = purpose == Purpose::OpenPicture;
            return;
        }
        self.files.subject = Some(self.tabs.current);
        let title = match self.scene.readout() {
            _ if purpose == Purpose::Haul => "haul",
            readout => readout.map_or("lifeplus", |readout| &readout.title),
        };
        let stem = title.split('.').next().unwrap_or_default();
        let stem = stem.replace(|c: char| !c.is_alphanumeric(), "-").to_lowercase();
        let name = match purpose {
            _ if purpose.reads() => PathBuf::new(),
            Purpose::Film(_, Kind::Frames) => format!("{stem}-%04d.png").into(),
            _ => purpose.completed(Path::new(&stem)),
        };
        let own_dialog =
            Dialog::Path { purpose, text: self.files.folder.join(&name).display().to_string() };
        if self.files.uses_own_dialogs {
            self.workspace.dialog = Some(own_dialog);
        } else {
            #[cfg(not(target_family = "wasm"))]
            self.ask_system(purpose, name, own_dialog);
        }
    }

    #[cfg(not(target_family = "wasm"))]
    fn ask_system(&mut self, purpose: Purpose, name: PathBuf, own_dialog: Dialog) {
        self.workspace.dialog = None;
        let folder = std::path::absolute(self.files.folder.join(".")).unwrap_or_default();
        let ask = async move |_: &Progress| {
            let dialog =
                rfd::AsyncFileDialog::new().set_title(purpose.title()).set_directory(folder);
            let dialog = dialog.add_filter(purpose.extensions().join(", "), purpose.extensions());
            let chosen = match purpose {
                _ if purpose.reads() => dialog.add_filter("All files", &["*"]).pick_file().await,
                _ => dialog.set_file_name(name.to_string_lossy()).save_file().await,
            };
            Ok(Choice { purpose, path: chosen.map(PathBuf::from), own_dialog })
        };
        self.files.choosing =
            Some(self.workspace.jobs.spawn("Choosing a file", OnCancel::Drop, ask));
    }

    /// Switches to our own dialog, for a user whose system has shown none.
    pub fn type_name_instead(&mut self) {
        let Some((dialog, pending)) = self.files.fallback.take() else { return };
        self.workspace.dialog = Some(dialog);
        self.workspace.message = None;
        self.files.pending = pending;
        self.files.uses_own_dialogs = true;
    }

    /// The system's dialog has asked about replacing the file that was named, but not one that has our extension added.
    pub fn use_chosen_file(&mut self, purpose: Purpose, path: &Path) {
        let completed = purpose.completed(path);
        if completed != path && completed.exists() {
            self.workspace.dialog =
                Some(Dialog::Path { purpose, text: completed.display().to_string() });
        } else {
            self.use_file(purpose, path);
        }
    }

    pub fn use_file(&mut self, purpose: Purpose, path: &Path) {
        self.workspace.dialog = None;
        self.files.folder = path.parent().unwrap_or(path).into();
        let path = purpose.completed(path);
        if purpose.reads() {
            return self.open(path);
        }
        if let Err(fault) = self.write(purpose, &path) {
            self.writing_failed(fault);
        }
    }

    pub(super) fn refresh_choosing(&mut self) {
        match self.workspace.collect(&mut self.files.choosing) {
            Some(Choice { purpose, path: Some(path), .. }) => self.use_chosen_file(purpose, &path),
            // The system gives the same answer whether the user has cancelled or it has no dialog to show.
            Some(Choice { own_dialog, .. }) => {
                self.files.fallback = Some((own_dialog, self.files.pending.take()));
                let text = Ok("No file was chosen.".into());
                self.workspace.message =
                    Some(Toast { text, since: Instant::now(), offers_typing: true });
            }
            None => {}
        }
    }
}
