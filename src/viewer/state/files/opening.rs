//! Opens boards in the background: from files, links and other boards.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::{DestructiveAction, file_name, is_of_a_file};
use crate::engine::Backend;
use crate::fault::Cause;
use crate::format::Input;
use crate::game::Game;
use crate::source::{Opened, Request, Setup};
use crate::study::search::Haul;
use crate::viewer::messages::Playable;
use crate::viewer::state::board::Camera;
use crate::viewer::state::link::Motion;
use crate::viewer::state::playing::Playing;
use crate::viewer::state::{
    Dialog, Job, Link, OnCancel, Placement, Progress, Scene, Viewer, Workspace,
};

/// A scene that has loaded, and is ready to be shown.
pub struct Opening {
    scene: Scene,
    notices: Vec<String>,
    /// A scene that was made from another has no link, and opens in a new tab.
    link: Option<Link>,
}

impl Viewer {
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
        if let Some(input) =
            input_of(&request).is_some_and(Haul::is_in).then(|| input_of(&request)).flatten()
        {
            let haul = self.workspace.unless_failed(Haul::read(input));
            haul.into_iter().for_each(|haul| self.attempt(DestructiveAction::Resume(haul.into())));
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

    /// Handles pasted text: follows a link to a board, or picks up a pattern.
    pub fn take_text(&mut self, text: String) {
        match (Link::within(&text), &mut self.scene) {
            (Some(Ok(link)), _) => self.follow(link),
            (Some(Err(fault)), _) => self.workspace.say(Err(fault)),
            (None, Scene::Board(scene)) => scene.paste(text, &mut self.workspace),
            (None, _) => {}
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
    pub fn duplicate_tab(&mut self) {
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

    pub(super) fn refresh_opening(&mut self) {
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
    }
}

/// The request's file, unless it has none, or one that cannot be read twice.
fn input_of(request: &Request) -> Option<Input<'_>> {
    match &request.contents {
        Some(bytes) => Input::new(&file_name(&request.source), &bytes[..], true).ok(),
        None => request.source.is_file().then(|| Input::open(&request.source, true).ok()).flatten(),
    }
}
