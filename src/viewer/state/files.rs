//! Opening, saving and exporting. None of it blocks, and none of it loses edits unasked.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::Viewer;
use super::board::Camera;
use super::game::GameScene;
use super::jobs::{Job, OnCancel, Progress};
use super::link::{Link, Motion};
use super::playing::{Playing, Span};
use super::purpose::Purpose;
use super::scene::Scene;
use super::tabs::{Placement, TabId};
use super::workspace::{Dialog, Toast, Workspace};
use crate::engine::Backend;
use crate::export::report::ReportFile;
use crate::export::{Export, Kind, Options};
use crate::fault::{Cause, Fault, Result};
use crate::format::{Destination, Input};
use crate::game::Game;
use crate::host::{IS_PAGE, Instant};
use crate::source::{DiveTarget, Opened, Request, Setup};
use crate::study::search::Haul;
use crate::viewer::messages::Playable;
use crate::words;

/// An action that would discard a board or the game.
#[derive(Clone, Debug)]
pub enum DestructiveAction {
    Quit,
    CloseTab(TabId),
    /// Replaces the game.
    Game(Box<Game>, Placement),
}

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
    /// A scene that was made from another has no link, and opens in a new tab.
    link: Option<Link>,
}

struct Writing {
    job: Job<Vec<String>>,
    path: PathBuf,
    tab: TabId,
    has_cells: bool,
    /// Whether the format has no room for labels or comments that have been edited.
    lacks_notes: bool,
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
    pub fn has_closed(&self) -> bool {
        self.files.is_closing && !self.workspace.jobs.must_be_waited_for()
    }

    /// Performs `action`, but asks first about each tab whose edits or moves it would lose.
    pub fn attempt(&mut self, action: DestructiveAction) {
        self.files.settled.clear();
        self.ask_or_perform(action);
    }

    fn ask_or_perform(&mut self, action: DestructiveAction) {
        let is_at_risk = |&(tab, scene): &(TabId, &Scene)| {
            let is_lost = match action {
                DestructiveAction::Quit => true,
                DestructiveAction::CloseTab(closed) => tab == closed,
                DestructiveAction::Game(..) => scene.is_game(),
            };
            is_lost && scene.is_unsaved() && !self.files.settled.contains(&tab)
        };
        let at_risk = self.all_tabs().filter(is_at_risk).map(|(tab, scene)| (tab, saving(scene)));
        let Some((tab, purpose)) = at_risk.min_by_key(|&(tab, _)| tab != self.tabs.current) else {
            return self.perform(action);
        };
        // A board that finished opening now would come between the question and its answer.
        self.files.opening = None;
        self.switch_to(tab);
        self.workspace.dialog = Some(Dialog::Unsaved(purpose));
        self.files.pending = Some(action);
    }

    /// Resumes the pending action, once a tab's work has been saved or discarded.
    pub fn go_on(&mut self, settled: TabId) {
        self.workspace.dialog = None;
        self.files.settled.push(settled);
        self.files.pending.take().into_iter().for_each(|action| self.ask_or_perform(action));
    }

    pub fn close_dialog(&mut self) {
        self.workspace.dialog = None;
        self.files.pending = None;
    }

    /// Opens a scenario by its name, or a file.
    pub fn open(&mut self, source: PathBuf) {
        if Game::is_saved_at(&source) {
            return match Game::open(&source) {
                Ok(game) => self.attempt(DestructiveAction::Game(game.into(), Placement::Usual)),
                Err(fault) => self.workspace.say(Err(fault)),
            };
        }
        self.open_source(Request::of(source));
    }

    /// Opens a file only to look at it, so that the next board takes its tab.
    pub fn browse(&mut self, path: PathBuf) {
        self.open(path);
        self.files.is_browsing = true;
    }

    /// Opens a pattern, a picture, a scenario or a haul, which may be in memory.
    pub fn open_source(&mut self, request: Request) {
        self.decoding = None;
        if request
            .source
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        {
            self.open_haul(&request);
        } else if !self.ask_about_picture(&request, false) {
            self.follow(Link::to(request));
        }
    }

    pub fn follow(&mut self, link: Link) {
        let name = file_name(&link.request.source);
        let input = || Input::new(&name, link.request.contents.as_deref()?, false).ok();
        let game = input().is_some_and(Game::is_in).then(input).flatten().map(Game::read_from);
        match game {
            None => self.open_link(link),
            Some(Err(fault)) => self.workspace.say(Err(link.label_fault(fault))),
            Some(Ok(game)) => {
                self.attempt(DestructiveAction::Game(game.into(), link.placement));
                if let Scene::Game(game) = &mut self.scene
                    && link.is_unsaved
                    && self.files.pending.is_none()
                {
                    game.mark_unsaved();
                }
            }
        }
    }

    fn open_haul(&mut self, request: &Request) {
        let name = file_name(&request.source);
        let input = match &request.contents {
            Some(bytes) => Input::new(&name, &bytes[..], true),
            None => Input::open(&request.source, true),
        };
        let resumed = input
            .and_then(Haul::read)
            .and_then(|haul| self.searching.resume(haul, &mut self.workspace));
        self.workspace.dialog = self.workspace.unless_failed(resumed).map(|()| Dialog::Search);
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

    fn perform(&mut self, action: DestructiveAction) {
        self.workspace.dialog = None;
        match action {
            DestructiveAction::Quit => {
                self.files.is_closing = true;
                self.workspace.jobs.under_way().for_each(|job| job.cancel());
            }
            DestructiveAction::CloseTab(tab) => self.close_tab(tab),
            DestructiveAction::Game(game, placement) => {
                if let Some(Scene::Game(last)) = self.game_tab().and_then(|tab| self.scene_of(tab))
                    && let Some(file) = &last.file
                {
                    let path = file.path().display();
                    let notice =
                        format!("The last game stays in {path}; this one is not being saved.");
                    self.workspace.say(Ok(notice));
                }
                self.show(Scene::Game(GameScene::new(*game, None).into()), placement);
            }
        }
    }

    /// Starts opening the board of a link.
    pub fn open_link(&mut self, mut link: Link) {
        if self.workspace.reduces_motion {
            link.motion = Some(Motion::Paused);
        }
        if !self.may_open(link.placement) {
            return;
        }
        let launcher = self.workspace.launcher.clone();
        self.files.smaller = link.halved();
        let label =
            format!("Opening {}", link.title.clone().unwrap_or(file_name(&link.request.source)));
        let open = async move |progress: &Progress| {
            let scene =
                link.open(&launcher, progress).await.map_err(|fault| link.label_fault(fault))?;
            Ok(Opening { scene, notices: progress.take_notices(), link: Some(link) })
        };
        self.files.opening = Some(self.workspace.jobs.spawn(label, OnCancel::Drop, open));
    }

    /// Opens the half-size board that [`Dialog::Smaller`] offers.
    pub fn open_smaller(&mut self) {
        self.files.smaller.take().into_iter().for_each(|link| self.open_link(link));
    }

    /// Closes any dialog, and tells the user if there is no room for another tab.
    fn may_open(&mut self, placement: Placement) -> bool {
        self.close_dialog();
        (self.files.smaller, self.files.is_browsing) = (None, false);
        let room = self.check_room_for(placement);
        self.workspace.unless_failed(room).is_some()
    }

    /// Stacks so many generations of the board into a volume, in a new tab.
    pub fn stack_history(&mut self, generations: u64) {
        let launcher = self.workspace.launcher.clone();
        let title = format!("{}: its history", self.scene.title());
        let (true, Scene::Board(board)) = (self.may_open(Placement::NewTab), &mut self.scene)
        else {
            return;
        };
        let stack = async move |setup: Setup, backend: Backend, progress: &Progress| {
            let report = |done, total| progress.report(done, total).map(ControlFlow::Continue);
            let volume = Setup { title, ..setup }.history(&backend, generations, report).await?;
            let scene = launcher.scene(Opened::Volume(volume.into()), backend, true).await?;
            Ok(Opening { scene, notices: Vec::new(), link: None })
        };
        let label = "Stacking the history";
        self.files.opening =
            Some(board.playing.fork(&mut self.workspace, label, OnCancel::Drop, stack));
    }

    /// Copies the board, as it is now, into a new tab.
    pub(super) fn duplicate_tab(&mut self) {
        fn copy<L: Playable>(
            playing: &mut Playing<L>,
            workspace: &mut Workspace,
            camera: Option<Camera>,
            opened: fn(Box<Setup<L>>) -> Opened,
        ) -> Job<Opening> {
            let launcher = workspace.launcher.clone();
            let title = format!("Copy of {}", playing.readout.title);
            let is_unsaved = playing.readout.has_unsaved_edits();
            playing.fork(
                workspace,
                "Copying the board",
                OnCancel::Drop,
                async move |setup, backend, _| {
                    let opens_at = Some(setup.board.generation());
                    let setup = Setup { title, opens_at, opens_running: Some(false), ..setup };
                    let mut scene = launcher.scene(opened(setup.into()), backend, false).await?;
                    if let (Scene::Board(board), Some(camera)) = (&mut scene, camera) {
                        board.camera = camera;
                    }
                    is_unsaved.then(|| scene.mark_unsaved());
                    Ok(Opening { scene, notices: Vec::new(), link: None })
                },
            )
        }
        self.files.opening = match (self.may_open(Placement::NewTab), &mut self.scene) {
            (true, Scene::Board(board)) => {
                let camera = Some(board.camera.clone());
                Some(copy(&mut board.playing, &mut self.workspace, camera, Opened::Flat))
            }
            (true, Scene::Volume(volume)) => {
                Some(copy(&mut volume.playing, &mut self.workspace, None, Opened::Volume))
            }
            _ => return,
        };
    }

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
        let tab = self.files.subject.take().unwrap_or(self.tabs.current);
        if purpose == Purpose::Haul {
            self.searching.save(path)?;
            self.workspace.say(Ok(format!("Saved {name}")));
            self.workspace.dialog = Some(Dialog::Search);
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
        if let Some(link) = self.files.smaller.as_ref().filter(|_| is_too_large) {
            self.workspace.dialog = link.request.overrides.size.map(Dialog::Smaller);
        }
        let is_offered = is_too_large && matches!(self.workspace.dialog, Some(Dialog::Smaller(_)));
        if let Some(opened) = opened.filter(|_| !is_offered)
            && let Some(Opening { scene, notices, link }) = self.workspace.unless_failed(opened)
        {
            // What was being asked about the last board does not apply to this one.
            self.workspace.dialog.take_if(|dialog| dialog.is_about_the_board());
            self.show(scene, link.as_ref().map_or(Placement::NewTab, |link| link.placement));
            if link.as_ref().is_none_or(|link| {
                is_of_a_file(&link.request) && link.drawing.is_none() && !self.files.is_browsing
            }) {
                self.tabs.keep_current();
            }
            if let Some(link) = link {
                self.workspace.kept.settings.note_file(&link.request.source);
                self.apply_link(link);
            }
            self.workspace.message = None;
            if !notices.is_empty() {
                self.workspace.say(Ok(notices.join("\n")));
            }
        }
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
                        let is_open = self.scene_of(writing.tab).is_some();
                        self.workspace.kept.settings.note_file(&writing.path);
                        let scene = self.tabs.other(writing.tab).unwrap_or(&mut self.scene);
                        if let Some(readout) = scene.readout_mut().filter(|_| is_open) {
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

/// Whether the source is the user's own, and not one that is built in.
pub(super) fn is_of_a_file(request: &Request) -> bool {
    request.contents.is_some() || request.source.is_file()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
