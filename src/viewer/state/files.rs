//! Opening, saving and exporting. None of it blocks, and none of it loses edits unasked.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::Viewer;
use super::game::GameScene;
use super::jobs::{Job, OnCancel, Progress};
use super::link::Link;
use super::playing::Span;
use super::purpose::Purpose;
use super::scene::{Scene, SceneSlot};
use super::workspace::{Dialog, Toast};
use crate::engine::Backend;
use crate::export::report::ReportFile;
use crate::export::{Export, Kind, Options};
use crate::fault::{Cause, Fault, Result};
use crate::format::{Destination, Input};
use crate::game::Game;
use crate::host::{IS_PAGE, Instant};
use crate::source::{DiveTarget, Opened, Request, Setup};

/// An action that would discard the board or the game.
#[derive(Clone, Debug)]
pub enum DestructiveAction {
    Quit,
    Open(Box<Link>),
    Game(Box<Game>),
    /// Stacks this many generations into a volume.
    History(u64),
}

#[derive(Default)]
pub struct Files {
    /// Whether names are typed in a dialog of our own, and not chosen in the system's.
    pub uses_own_dialogs: bool,
    folder: PathBuf,
    /// The action that is waiting for the user to save or discard their work.
    pending: Option<DestructiveAction>,
    /// Our own dialog to offer after the system's has returned no name, and the action that was pending then.
    fallback: Option<(Dialog, Option<DestructiveAction>)>,
    is_closing: bool,
    choosing: Option<Job<Choice>>,
    opening: Option<Job<Opening>>,
    /// A half-size link, to offer if the board that is opening does not fit.
    smaller: Option<Link>,
    writing: Vec<Writing>,
}

/// The answer from the system's dialog.
struct Choice {
    purpose: Purpose,
    path: Option<PathBuf>,
    own_dialog: Dialog,
}

/// A scene that has loaded, and is ready to be shown.
struct Opening {
    scene: Scene,
    notices: Vec<String>,
    /// The action that opened the scene, and the old board's last edit at that time.
    action: DestructiveAction,
    last_edit: Option<u64>,
}

struct Writing {
    job: Job<Vec<String>>,
    path: PathBuf,
    has_cells: bool,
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

fn slot_for(purpose: Purpose) -> SceneSlot {
    if purpose == Purpose::Game { SceneSlot::Game } else { SceneSlot::Simulator }
}

impl Viewer {
    pub fn has_closed(&self) -> bool {
        self.files.is_closing && !self.workspace.jobs.must_be_waited_for()
    }

    /// Performs `action`, but asks first if that would lose edits or moves.
    pub fn attempt(&mut self, action: DestructiveAction) {
        let at_risk: &[SceneSlot] = match action {
            DestructiveAction::Quit => &[SceneSlot::Game, SceneSlot::Simulator],
            DestructiveAction::Game(_) => &[SceneSlot::Game],
            _ => &[SceneSlot::Simulator],
        };
        let unsaved = |&slot: &SceneSlot| {
            self.scene_in(slot).filter(|scene| scene.is_unsaved()).map(|scene| saving(scene))
        };
        let Some(purpose) = at_risk.iter().find_map(unsaved) else { return self.perform(action) };
        self.workspace.dialog = Some(Dialog::Unsaved(purpose));
        self.files.pending = Some(action);
    }

    /// Resumes the pending action, once the game or the board has been saved or discarded.
    pub fn go_on(&mut self, settled: Purpose) {
        self.workspace.dialog = None;
        let Some(action) = self.files.pending.take() else { return };
        match self.scene_in(SceneSlot::Game) {
            Some(Scene::Game(game)) if settled == Purpose::Game => {
                game.mark_kept();
                self.attempt(action);
            }
            _ => self.perform(action),
        }
    }

    pub fn close_dialog(&mut self) {
        self.workspace.dialog = None;
        self.files.pending = None;
    }

    /// Opens a scenario by its name, or a file.
    pub fn open(&mut self, source: PathBuf) {
        if Game::is_saved_at(&source) {
            return match Game::open(&source) {
                Ok(game) => self.attempt(DestructiveAction::Game(game.into())),
                Err(fault) => self.workspace.say(Err(fault)),
            };
        }
        self.open_source(Request::of(source));
    }

    /// Opens a pattern, a picture or a scenario, which may be in memory.
    pub fn open_source(&mut self, request: Request) {
        self.decoding = None;
        if !self.ask_about_picture(&request, false) {
            self.follow(Link::to(request));
        }
    }

    pub fn follow(&mut self, link: Link) {
        let name = file_name(&link.request.source);
        let input = || Input::new(&name, link.request.contents.as_deref()?, false).ok();
        let game = input().is_some_and(Game::is_in).then(input).flatten().map(Game::read_from);
        match game {
            None => self.attempt(DestructiveAction::Open(link.into())),
            Some(Err(fault)) => self.workspace.say(Err(link.label_fault(fault))),
            Some(Ok(game)) => {
                self.attempt(DestructiveAction::Game(game.into()));
                if let (Scene::Game(game), true) = (&mut self.scene, link.is_unsaved) {
                    game.mark_unsaved();
                }
            }
        }
    }

    /// Handles pasted text: follows a link to a board, or picks up a pattern.
    pub fn take_text(&mut self, text: String) {
        match (Link::within(&text), &mut self.scene) {
            (Some(Ok(link)), _) => self.follow(link),
            (Some(Err(fault)), _) => self.workspace.say(Err(fault)),
            (None, Scene::Board(scene)) => scene.paste(text, &mut self.workspace),
            (None, _) => {}
        }
    }

    fn last_edit(&mut self) -> Option<u64> {
        Some(self.scene_in(SceneSlot::Simulator)?.readout()?.last_edit)
    }

    fn perform(&mut self, action: DestructiveAction) {
        self.workspace.dialog = None;
        let launcher = self.workspace.launcher.clone();
        let last_edit = self.last_edit();
        self.files.smaller = None;
        match (action.clone(), &mut self.scene) {
            (DestructiveAction::Quit, _) => {
                self.files.is_closing = true;
                self.workspace.jobs.under_way().for_each(|job| job.cancel());
            }
            (DestructiveAction::Game(game), _) => {
                if let Some(Scene::Game(last)) = self.scene_in(SceneSlot::Game)
                    && let Some(file) = &last.file
                {
                    let path = file.path().display();
                    let notice =
                        format!("The last game stays in {path}; this one is not being saved.");
                    self.workspace.say(Ok(notice));
                }
                self.show(Scene::Game(GameScene::new(*game, None).into()));
            }
            (DestructiveAction::Open(link), _) => {
                self.files.smaller = link.halved();
                let label = format!("Opening {}", file_name(&link.request.source));
                let open = async move |progress: &Progress| {
                    let scene = link
                        .open(&launcher, progress)
                        .await
                        .map_err(|fault| link.label_fault(fault))?;
                    Ok(Opening { scene, notices: progress.take_notices(), action, last_edit })
                };
                self.files.opening = Some(self.workspace.jobs.spawn(label, OnCancel::Drop, open));
            }
            (DestructiveAction::History(generations), Scene::Board(board)) => {
                let title = format!("{}: its history", board.playing.readout.title);
                let stack = async move |setup: Setup, backend: Backend, progress: &Progress| {
                    let report =
                        |done, total| progress.report(done, total).map(ControlFlow::Continue);
                    let volume =
                        Setup { title, ..setup }.history(&backend, generations, report).await?;
                    let scene =
                        launcher.scene(Opened::Volume(volume.into()), backend, true).await?;
                    Ok(Opening { scene, notices: Vec::new(), action, last_edit })
                };
                let label = "Stacking the history";
                self.files.opening =
                    Some(board.playing.fork(&mut self.workspace, label, OnCancel::Drop, stack));
            }
            (DestructiveAction::History(_), _) => {}
        }
    }

    /// Asks for a file's name, in the system's dialog or in our own.
    pub fn choose_file(&mut self, purpose: Purpose) {
        if IS_PAGE && purpose.reads() {
            self.workspace.wants_file = purpose == Purpose::Open;
            self.workspace.wants_picture = purpose == Purpose::OpenPicture;
            return;
        }
        let readout = self.scene_in(slot_for(purpose)).and_then(|scene| scene.readout());
        let title = readout.map_or("lifeplus", |readout| &readout.title);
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

    fn write(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
        let name = file_name(path);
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
            self.files.writing.push(Writing { job, path: path.into(), has_cells: false });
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
        let is_wanted = |scene: &&mut Scene| scene.slot() == slot_for(purpose);
        let job = match Some(&mut self.scene).filter(is_wanted).or(self.waiting.as_mut()) {
            Some(Scene::Board(board)) => board.export(workspace, &name, export()?, film),
            Some(Scene::Volume(volume)) => {
                let span = film.map(Span::Next);
                volume.playing.export(workspace, &name, export()?, span, DiveTarget::Anywhere)
            }
            Some(Scene::Game(game)) => {
                game.save(path)?;
                workspace.say(Ok(format!("Saved {name}")));
                self.go_on(purpose);
                return Ok(());
            }
            None => return Ok(()),
        };
        let kind = Kind::of(path)?;
        let has_cells = !kind.is_picture() && kind != Kind::Rule && purpose != Purpose::ForGolly;
        self.files.writing.push(Writing { job, path: path.into(), has_cells });
        Ok(())
    }

    /// Reports a failed save, and drops any action that was waiting for it.
    fn writing_failed(&mut self, fault: Fault) {
        if fault.cause != Cause::Cancelled {
            self.files.pending = None;
            self.files.is_closing = false;
        }
        self.workspace.say(Err(fault));
    }

    pub(super) fn refresh_files(&mut self) {
        match self.workspace.collect(&mut self.files.choosing) {
            Some(Choice { purpose, path: Some(path), .. }) => self.use_file(purpose, &path),
            // The system gives the same answer whether the user has cancelled or it has no dialog to show.
            Some(Choice { own_dialog, .. }) => {
                self.files.fallback = Some((own_dialog, self.files.pending.take()));
                let text = Ok("No file was chosen.".into());
                self.workspace.message =
                    Some(Toast { text, since: Instant::now(), offers_typing: true });
            }
            None => {}
        }
        let opened = Job::collect(&mut self.files.opening);
        let is_too_large = matches!(&opened, Some(Err(fault)) if matches!(fault.cause, Cause::Full | Cause::Limit));
        if let Some(link) = self.files.smaller.take_if(|_| is_too_large) {
            self.workspace.dialog = link.request.overrides.size.map(Dialog::Smaller);
            self.files.pending = Some(DestructiveAction::Open(link.into()));
        }
        let is_offered = is_too_large && matches!(self.workspace.dialog, Some(Dialog::Smaller(_)));
        match opened.filter(|_| !is_offered).and_then(|opened| self.workspace.unless_failed(opened))
        {
            // The user has not been asked about edits that were made while the scene loaded.
            Some(opening) if opening.last_edit != self.last_edit() => self.attempt(opening.action),
            Some(Opening { scene, notices, action, .. }) => {
                self.show(scene);
                if let DestructiveAction::Open(link) = action {
                    self.workspace.kept.settings.note_file(&link.request.source);
                    self.apply_link(*link);
                }
                self.workspace.message = None;
                if !notices.is_empty() {
                    self.workspace.say(Ok(notices.join("\n")));
                }
            }
            None => {}
        }
        for writing in std::mem::take(&mut self.files.writing) {
            match writing.job.outcome() {
                None => self.files.writing.push(writing),
                Some(Err(fault)) => self.writing_failed(fault),
                Some(Ok(mut notices)) => {
                    notices.insert(0, format!("Saved {}", file_name(&writing.path)));
                    self.workspace.say(Ok(notices.join("\n")));
                    if writing.has_cells {
                        self.workspace.kept.settings.note_file(&writing.path);
                    }
                    // The pending action goes ahead only if the file has the cells in it, and the dialog about unsaved
                    // edits has been answered.
                    let pending = self.files.pending.take_if(|_| self.workspace.dialog.is_none());
                    if let Some(action) = pending.filter(|_| writing.has_cells) {
                        self.perform(action);
                    }
                }
            }
        }
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
