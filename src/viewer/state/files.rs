//! Opening, saving and exporting. None of it blocks, and none of it loses edits unasked.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::jobs::Task;
use super::{Contest, Dialog, Viewer};
use crate::Error;
use crate::engine::Simulation;
use crate::export::{Export, Framing, Kind, Options};
use crate::format::Notes;
use crate::game::Game;
use crate::model::Plane;
use crate::source::Request;
use crate::viewer::Show;

/// What a file is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    SaveVolume,
    Picture,
    /// Of so many generations.
    Film(u64),
    Game,
}

/// Something that would lose the board or the game.
#[derive(Clone, Debug)]
pub enum Departure {
    Quit,
    Open(Box<Request>),
    Game(Box<Game>),
    /// To a volume of so many generations.
    History(u64),
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Save | Self::SaveVolume => "Save",
            Self::Picture => "Export PNG",
            Self::Film(_) => "Export GIF",
            Self::Game => "Save the game",
        }
    }

    /// The usual one first.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open => &[
                "rle", "mc", "cells", "lif", "life", "txt", "gz", "toml", "png", "jpg", "jpeg",
                "gif", "bmp", "rle3", "game",
            ],
            Self::Save => &["rle", "mc", "txt", "cells", "lif", "gz"],
            Self::SaveVolume => &["rle3", "gz"],
            Self::Picture => &["png"],
            Self::Film(_) => &["gif"],
            Self::Game => &["game"],
        }
    }

    /// A file to be written gets an extension if it has none.
    pub fn completed(self, path: &Path) -> PathBuf {
        if self == Self::Open || path.extension().is_some() {
            path.into()
        } else {
            path.with_extension(self.extensions()[0])
        }
    }
}

impl Viewer {
    /// Asks first, if that would lose edits or moves.
    pub fn depart(&mut self, departure: Departure) {
        let at_risk = match departure {
            Departure::Quit | Departure::Game(_) if self.contest.is_unsaved() => Purpose::Game,
            Departure::Game(_) => return self.go(departure),
            _ if self.has_unsaved_edits() => self.saving(),
            _ => return self.go(departure),
        };
        (self.dialog, self.leaving) = (Some(Dialog::Unsaved(at_risk)), Some(departure));
    }

    pub(super) fn saving(&self) -> Purpose {
        if self.volume.is_some() { Purpose::SaveVolume } else { Purpose::Save }
    }

    /// Goes on with what was being asked about, now that the game or the board has been dealt with.
    pub fn leave(&mut self, settled: Purpose) {
        self.dialog = None;
        match (self.leaving.take(), settled) {
            (Some(departure), Purpose::Game) => {
                self.contest.mark_kept();
                self.depart(departure);
            }
            (Some(departure), _) => self.go(departure),
            (None, _) => {}
        }
    }

    /// A file has been written. Only one with the cells in it answers a question about unsaved edits,
    /// and only if that has been answered by choosing to save.
    pub(super) fn saved(&mut self, has_cells: bool) {
        if self.dialog.is_none() {
            self.leaving
                .take()
                .filter(|_| has_cells)
                .into_iter()
                .for_each(|departure| self.go(departure));
        }
    }

    pub fn close_dialog(&mut self) {
        (self.dialog, self.leaving) = (None, None);
    }

    /// A scenario's name, or a file.
    pub fn open(&mut self, source: PathBuf) {
        if Game::is_saved_at(&source) {
            return match Game::open(&source) {
                Ok(game) => self.depart(Departure::Game(game.into())),
                Err(fault) => self.say(Err(fault)),
            };
        }
        let request =
            Request { source, dither: self.dithers, invert: self.inverts, ..Request::default() };
        self.depart(Departure::Open(request.into()));
    }

    fn go(&mut self, departure: Departure) {
        self.dialog = None;
        let request = match departure {
            Departure::Open(request) => request,
            Departure::Game(game) => return self.begin_contest(Contest::new(*game, None)),
            Departure::History(generations) => return self.stack_history(generations),
            Departure::Quit => {
                self.is_closing = true;
                return self.cancel_jobs(|_| true);
            }
        };
        self.cancel_jobs(|task| task == Task::Opening);
        let (label, kind, search, edits) = (
            format!("Opening {}", file_name(&request.source)),
            self.engine,
            self.search.clone(),
            self.last_edit,
        );
        let again = request.clone();
        self.spawn(
            label,
            Task::Opening,
            move |_| Show::open(&request, kind, &search),
            move |viewer, show| {
                // Edits that were made while it loaded have not been asked about.
                if viewer.last_edit == edits {
                    viewer.replace(show)
                } else {
                    viewer.depart(Departure::Open(again))
                }
            },
        );
    }

    /// Asks through the system's dialog, or through our own where there is none.
    pub fn choose_file(&mut self, purpose: Purpose) {
        /// No person closes a dialog sooner.
        const NEVER_SHOWN: Duration = Duration::from_millis(400);
        let title = if purpose == Purpose::Game { "lifeplus" } else { &self.title };
        let stem: String = title
            .split('.')
            .next()
            .unwrap_or_default()
            .replace(|c: char| !c.is_alphanumeric(), "-");
        let name = if purpose == Purpose::Open {
            PathBuf::new()
        } else {
            purpose.completed(Path::new(&stem.to_lowercase()))
        };
        let prompt = Dialog::Path { purpose, text: self.folder.join(&name).display().to_string() };
        self.dialog = None;
        if !self.has_system_dialogs {
            self.dialog = Some(prompt);
            return;
        }
        let folder = std::path::absolute(self.folder.join(".")).unwrap_or_default();
        let ask = move |_: &_| {
            let began = Instant::now();
            let dialog =
                rfd::AsyncFileDialog::new().set_title(purpose.title()).set_directory(folder);
            let dialog = dialog.add_filter(purpose.extensions().join(", "), purpose.extensions());
            let chosen = match purpose {
                Purpose::Open => {
                    pollster::block_on(dialog.add_filter("All files", &["*"]).pick_file())
                }
                _ => pollster::block_on(dialog.set_file_name(name.to_string_lossy()).save_file()),
            };
            Ok((chosen.map(PathBuf::from), began.elapsed() < NEVER_SHOWN))
        };
        self.spawn("Choosing a file", Task::Other, ask, move |viewer, answer| match answer {
            (Some(path), _) => viewer.use_file(purpose, &path),
            (None, true) => (viewer.has_system_dialogs, viewer.dialog) = (false, Some(prompt)),
            (None, false) => viewer.leaving = None,
        });
    }

    pub fn use_file(&mut self, purpose: Purpose, path: &Path) {
        (self.dialog, self.folder) = (None, path.parent().unwrap_or(path).into());
        let path = purpose.completed(path);
        match purpose {
            Purpose::Open => self.open(path),
            Purpose::SaveVolume => self.save_volume(purpose, path),
            Purpose::Picture | Purpose::Film(_) if self.volume.is_some() => {
                self.save_volume(purpose, path)
            }
            Purpose::Save | Purpose::Picture => self.save(purpose, path),
            Purpose::Film(generations) => self.film(path, generations),
            Purpose::Game => {
                let saved = self.save_game(&path);
                self.leaving.take_if(|_| saved.is_err());
                self.say(saved.map(|()| format!("Saved {}", file_name(&path))));
                self.leave(purpose);
            }
        }
    }

    fn save(&mut self, purpose: Purpose, path: PathBuf) {
        let (name, options) = (
            file_name(&path),
            if purpose == Purpose::Save { Options::default() } else { self.picture_options() },
        );
        let saved = self.visit(move |session| {
            let (kind, mut export) = (Kind::of(&path)?, Export::new(options));
            if matches!(kind, Kind::Gif | Kind::Csv) {
                return Err(Error::input(format!(
                    "end the name with .{}",
                    purpose.extensions()[0]
                )));
            }
            export.add(kind, &path)?;
            let notices = export.check(&mut session.simulation)?;
            export.save(&mut session.simulation, &session.notes, Vec::new())?;
            if !kind.is_picture() {
                session.mark_saved();
            }
            Ok((notices, !kind.is_picture()))
        });
        self.spawn(
            format!("Saving {name}"),
            Task::Saving,
            |_| saved.wait(),
            move |viewer, (notices, has_cells)| {
                viewer.say(Ok([vec![format!("Saved {name}")], notices].concat().join("\n")));
                viewer.saved(has_cells);
            },
        );
    }

    /// The film is made from a copy, so the board can go on.
    fn film(&mut self, path: PathBuf, generations: u64) {
        let (name, options) = (file_name(&path), self.picture_options());
        let forked = self.visit(|session| Ok((session.fork()?, session.engines.clone())));
        let record = move |control: &super::jobs::Control| {
            let (((board, moves), engines), mut export) = (forked.wait()?, Export::new(options));
            export.add(Kind::Gif, &path)?;
            let start = || Simulation::start(&engines, &board, &moves);
            let mut simulation = start()?;
            let last = simulation.generation_after(generations)?;
            let mut progress = |simulation: &mut Simulation| {
                control
                    .report(simulation.generation() - (last - generations), generations)
                    .map(ControlFlow::Continue)
            };
            let frame = export.film_frame(simulation.world(), last, start, &mut progress)?;
            let recorded = export.record(&mut simulation, last, frame, &mut progress)?;
            export.save(&mut simulation, &Notes::default(), recorded)
        };
        self.spawn(format!("Filming {name}"), Task::Writing, record, move |viewer, ()| {
            viewer.say(Ok(format!("Saved {name}")))
        });
    }

    /// Pictures are of the selection if there is one, and look as the window does.
    fn picture_options(&self) -> Options {
        let (decomposed, print) = (self.display.decomposed, self.display.symbols);
        let framing =
            Framing { region: self.editor.selection, decomposed, print, ..Framing::default() };
        Options { plane: self.lone_plane().filter(|_| !decomposed), framing, ..Options::default() }
    }

    pub(super) fn lone_plane(&self) -> Option<Plane> {
        Plane::ALL.into_iter().find(|plane| plane.colour() == self.display.planes)
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
