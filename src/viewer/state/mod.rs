//! What a viewer shows and how it answers its user, with no window or terminal involved.

mod actions;
mod ancestry;
mod camera;
mod clipboard;
mod contest;
mod dispatch;
mod editor;
mod files;
mod gallery;
mod hint;
mod jobs;
mod recovery;
#[cfg(test)]
pub mod tests;
mod volume;
mod world;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

pub use actions::{Action, MENUS};
pub use contest::Contest;
pub use editor::{Floating, Tool};
pub use files::{Departure, Purpose};
pub use gallery::{Card, THUMBNAIL};
use glam::UVec2;
pub use hint::Hint;
pub use jobs::{Job, Task};
pub use volume::VolumeView;
pub use world::WorldChange;

use self::camera::Camera;
use self::editor::Editor;
use super::messages::{Command, Layer, Look, Status};
use super::player::{Player, Wake, stage};
use super::speed::Speed;
use super::{Show, Subject};
use crate::device::Search;
use crate::engine::{Coverage, EngineKind};
use crate::model::{Colour, Point, Population, Rect, Size, View, World};
use crate::render::{Model, Scene, Style};
use crate::study::predecessor::Query;
use crate::{Error, Result};

/// How the board is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Display {
    pub planes: Colour,
    pub decomposed: bool,
    pub symbols: bool,
    pub grid: bool,
    pub minimap: bool,
    pub sidebar: bool,
}

/// What fills the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Board,
    Game,
}

/// What is in front of the board, waiting for an answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Help,
    Gallery,
    /// With what it is that could be saved.
    Unsaved(Purpose),
    /// Whether to change to a world that has no room for some of the cells.
    Crop(World),
    /// How many generations to film.
    Film(u64),
    /// How many generations to stack.
    History(u64),
    Predecessor(Query),
    /// For a file's name, where the system has no dialog of its own.
    Path {
        purpose: Purpose,
        text: String,
    },
}

pub struct Viewer {
    pub title: String,
    pub description: String,
    pub pause_at: Option<u64>,
    pub status: Status,
    pub speed: Speed,
    pub engine: EngineKind,
    pub camera: Camera,
    pub display: Display,
    pub editor: Editor,
    /// If the board is a volume, this takes the place of the camera.
    pub volume: Option<VolumeView>,
    pub hint: Hint,
    pub screen: Screen,
    pub contest: Contest,
    pub dialog: Option<Dialog>,
    /// The last notice or error, and when it came.
    pub message: Option<(Result<String>, Instant)>,
    /// The populations that have been shown, by generation.
    pub plot: Vec<(u64, Population)>,
    pub gallery: Vec<Card>,
    pub jobs: Vec<Job>,
    /// The cell under the pointer.
    pub pointer: Option<Point>,
    /// The pixels that there are for a minimap, and the view of the last that was counted.
    pub minimap_room: Option<UVec2>,
    pub minimap: Option<View>,
    /// Coverage that is yet to be drawn, by layer.
    pub fresh: [Option<Coverage>; 4],
    pub fresh_model: Option<Model>,
    /// For the window to put on the clipboard, and whether it is to fetch what is there.
    pub copied: Option<String>,
    pub wants_clipboard: bool,
    /// How pictures are to be opened.
    pub dithers: bool,
    pub inverts: bool,
    pub has_system_dialogs: bool,
    folder: PathBuf,
    dive_target: Option<Point>,
    /// What is waiting for unsaved edits to be dealt with.
    leaving: Option<Departure>,
    is_closing: bool,
    commands_sent: u64,
    /// How many commands had been sent at the last edit, and when this board was opened.
    last_edit: u64,
    opened: u64,
    gestures: u64,
    look: Option<Look>,
    search: Search,
    player: Player,
    wake: Wake,
}

impl Viewer {
    /// Other boards are opened on `engine` and `search`. `wake` is called, from another thread,
    /// whenever [`Self::refresh`] has something new.
    pub fn new(
        mut show: Show,
        engine: EngineKind,
        search: Search,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self> {
        let (wake, whole) = (Arc::new(wake) as Wake, opening_view(&mut show)?);
        let (title, description, pause_at) =
            (show.title.clone(), description(&show), show.pause_at);
        let (dive_target, contest) = (show.dive, show.contest.take());
        let volume = volume_view(&show);
        let mut playback = stage(show, search.clone())?;
        Ok(Self {
            title,
            description,
            pause_at,
            status: playback.update().status.clone(),
            speed: Speed::default(),
            engine,
            camera: Camera::new(whole, UVec2::ZERO),
            display: Display {
                planes: Colour::WHITE,
                decomposed: false,
                symbols: false,
                grid: true,
                minimap: true,
                sidebar: true,
            },
            editor: Editor::default(),
            volume,
            hint: Hint::default(),
            screen: if contest.is_some() { Screen::Game } else { Screen::Board },
            contest: contest.unwrap_or_default(),
            dialog: None,
            message: None,
            plot: Vec::new(),
            gallery: Vec::new(),
            jobs: Vec::new(),
            pointer: None,
            minimap_room: None,
            minimap: None,
            fresh: Default::default(),
            fresh_model: None,
            copied: None,
            wants_clipboard: false,
            dithers: false,
            inverts: false,
            has_system_dialogs: std::env::var_os("LIFEPLUS_OWN_DIALOGS").is_none(),
            folder: PathBuf::new(),
            dive_target,
            leaving: None,
            is_closing: false,
            commands_sent: 0,
            last_edit: 0,
            opened: 0,
            gestures: 0,
            look: None,
            search,
            player: Player::spawn(playback, Arc::clone(&wake)),
            wake,
        })
    }

    /// Shows another board instead.
    pub fn replace(&mut self, mut show: Show) {
        let whole = match opening_view(&mut show) {
            Ok(whole) => whole,
            Err(fault) => return self.say(Err(fault)),
        };
        (self.title, self.description, self.pause_at) =
            (show.title.clone(), description(&show), show.pause_at);
        self.message =
            (!show.notices.is_empty()).then(|| (Ok(show.notices.join("\n")), Instant::now()));
        self.camera = Camera::new(whole, self.camera.view.size());
        (self.editor.selection, self.look, self.minimap) = (None, None, None);
        self.plot.clear();
        self.cancel_jobs(Task::is_about_board);
        (self.dive_target, self.screen) = (show.dive, Screen::Board);
        (self.volume, self.hint.is_on) = (volume_view(&show), self.hint.is_on && !show.is_volume());
        self.editor.floating.take_if(|_| show.is_volume());
        self.send(Command::Replace(show.into(), self.search.clone()));
        self.opened = self.commands_sent;
        self.send(Command::Speed(self.speed));
        self.update_hint();
    }

    pub fn scene(&self) -> Scene {
        let style = match self.display {
            Display { symbols: true, .. } => Style::Symbols,
            Display { grid: true, .. } => Style::Ruled,
            _ => Style::Colour,
        };
        Scene {
            view: self.camera.view,
            space: self.status.world.space,
            planes: self.display.planes,
            style,
        }
    }

    /// The minimap's view, while the main one leaves something out.
    pub fn shown_minimap(&self) -> Option<View> {
        let whole = self.status.world.space.frame(self.status.census.bounds);
        let is_wanted = self.display.minimap
            && self.status.census.bounds.is_some()
            && !self.camera.view.cells().holds(whole);
        self.minimap.filter(|view| is_wanted && Some(view.size()) == self.minimap_room)
    }

    /// An edit that the session has not yet answered counts too.
    pub fn has_unsaved_edits(&self) -> bool {
        self.status.unsaved || self.status.commands_done < self.last_edit
    }

    /// Whether the status is of the board that was opened last.
    pub fn is_showing_latest(&self) -> bool {
        self.status.commands_done >= self.opened
    }

    pub fn has_closed(&self) -> bool {
        self.is_closing && !self.jobs.iter().any(|job| job.task.writes())
    }

    pub fn say(&mut self, message: Result<String>) {
        self.message = Some((message, Instant::now()));
    }

    /// Takes in the news from the session and from jobs.
    pub fn refresh(&mut self) {
        let updates =
            self.player.updates().filter(|update| update.status.commands_done >= self.opened);
        for update in updates.collect::<Vec<_>>() {
            self.status = update.status;
            // A choice of engine that the board could not take, or keep, no longer stands.
            if self.status.commands_done == self.commands_sent
                && self.status.engine_kind != self.engine
            {
                self.engine = EngineKind::Auto;
            }
            update.messages.into_iter().for_each(|message| self.say(message));
            update.followed.into_iter().for_each(|view| self.camera.follow(view));
            self.minimap = update.minimap.or(self.minimap);
            if let Some(model) = update.model {
                self.fresh_model = Some(model);
                self.extend_plot();
            }
            for (layer, coverage) in update.layers {
                self.fresh[layer as usize] = Some(coverage);
                if layer == Layer::Board {
                    self.extend_plot();
                }
            }
        }
        if self.player.has_crashed() {
            let fault = "the simulation has crashed, which is a fault in Life+; please report it";
            (self.status.running, self.status.fault) = (false, Some(Error::Limit(fault.into())));
        }
        self.collect_jobs();
    }

    /// Starts the work for what is being looked at, if that has changed.
    pub fn request_frames(&mut self) {
        self.update_hint();
        self.update_contest();
        let Camera { view, follows, .. } = self.camera;
        let minimap = self.minimap_room.filter(|_| self.display.minimap);
        let pointer = self.pointer.filter(|&cell| {
            view.cell_side() > 0 && self.status.world.space.check_holds(cell).is_ok()
        });
        let look = Look { view, follow: follows, minimap, pointer };
        if self.look.replace(look) != Some(look) {
            self.send(Command::Look(look));
        }
    }

    pub fn send(&mut self, command: Command) {
        self.commands_sent += 1;
        self.player.send(command);
    }

    fn new_gesture(&mut self) -> u64 {
        self.gestures += 1;
        self.gestures
    }

    /// Going back in time takes the plot back too. A long one is thinned evenly.
    fn extend_plot(&mut self) {
        const MOST_POINTS: usize = 600;
        let Status { generation, census, .. } = self.status;
        self.plot.truncate(self.plot.partition_point(|&(earlier, _)| earlier < generation));
        if self.plot.len() >= MOST_POINTS {
            let step = ((generation - self.plot[0].0) / (MOST_POINTS as u64 / 2)).max(1);
            self.plot.dedup_by_key(|(generation, _)| *generation / step);
        }
        self.plot.push((generation, census.population));
    }
}

fn volume_view(show: &Show) -> Option<VolumeView> {
    let Subject::Volume(session) = &show.subject else { return None };
    Some(VolumeView::new(&session.setup))
}

fn description(show: &Show) -> String {
    let notes = match &show.subject {
        Subject::Flat(session) => &session.notes,
        Subject::Volume(session) => &session.setup.notes,
    };
    let name = notes.name.iter().filter(|&name| *name != show.title);
    let lines =
        name.chain(&notes.author).map(String::as_str).chain(notes.comments.lines().take(60));
    lines.collect::<Vec<&str>>().join("\n")
}

/// A small pattern opens with some space around it, in which to be seen moving.
fn opening_view(show: &mut Show) -> Result<Rect> {
    let Subject::Flat(session) = &mut show.subject else { return Ok(Rect::cell(Point::ORIGIN)) };
    let space = session.simulation.world().space;
    let life = space.frame(session.simulation.census()?.bounds);
    Ok(show
        .view
        .or(space.closed())
        .unwrap_or(life.union(Size::new(100, 60).centred().shifted(life.middle()))))
}
