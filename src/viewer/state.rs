//! What a viewer shows and how it answers its user, with no window or terminal involved.

use std::sync::Arc;

use glam::{DVec2, UVec2};

use super::Show;
use super::playback::{Command, Playback, Status};
use super::player::{Player, Wake};
use crate::Result;
use crate::engine::Coverage;
use crate::model::{Point, Rect, Size, View, World};
use crate::render::Scene;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Play(Command),
    /// Shows all the life.
    Fit,
    /// Moves the picture by so many pixels.
    Drag(DVec2),
    /// Moves the view by an eighth of itself for each unit.
    Scroll(DVec2),
    /// Magnifies about a pixel, or about the middle.
    Zoom(f64, Option<DVec2>),
}

impl Action {
    /// The action of a key, by the character that it types. These are Golly's keys.
    pub fn of_key(key: char) -> Option<Self> {
        Some(match key {
            '\n' => Self::Play(Command::RunOrPause),
            ' ' => Self::Play(Command::Step),
            '+' | '=' => Self::Play(Command::Faster),
            '-' | '_' => Self::Play(Command::Slower),
            'f' | 'F' => Self::Fit,
            ']' => Self::Zoom(2.0, None),
            '[' => Self::Zoom(0.5, None),
            '←' => Self::Scroll(DVec2::NEG_X),
            '→' => Self::Scroll(DVec2::X),
            '↑' => Self::Scroll(DVec2::NEG_Y),
            '↓' => Self::Scroll(DVec2::Y),
            _ => return None,
        })
    }
}

pub struct Viewer {
    pub title: String,
    pub engine: String,
    pub world: World,
    pub status: Status,
    view: View,
    /// What the view was fitted to, until the user moves it. It stays fitted through resizing.
    fitted: Option<Rect>,
    player: Player,
    wake: Wake,
}

impl Viewer {
    /// `wake` is called, from another thread, whenever [`Self::refresh`] has something new.
    pub fn new(show: Show, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        Self::waking(show, Arc::new(wake))
    }

    /// Shows another board instead.
    pub fn replace(&mut self, show: Show) -> Result<()> {
        Self::waking(show, Arc::clone(&self.wake)).map(|viewer| *self = viewer)
    }

    fn waking(show: Show, wake: Wake) -> Result<Self> {
        let Show { mut simulation, title, engine, view, running, pause_at } = show;
        let (world, census) = (simulation.world(), simulation.census()?);
        let status =
            Status { generation: simulation.generation(), census, running, ..Status::default() };
        let whole = view
            .or(world.space.closed())
            .unwrap_or_else(|| with_room(world.space.frame(census.bounds)));
        let player =
            Player::spawn(Playback::new(simulation, status.clone(), pause_at), Arc::clone(&wake));
        let view = View::framing(whole, UVec2::ZERO);
        Ok(Self { title, engine, world, status, view, fitted: Some(whole), player, wake })
    }

    pub fn scene(&self) -> Scene {
        Scene::new(self.view, self.world.space)
    }

    /// Takes in the simulation's news, and gives its latest coverage if there is any.
    pub fn refresh(&mut self) -> Option<Coverage> {
        let mut latest = None;
        for update in self.player.updates() {
            self.status = update.status;
            latest = update.coverage.or(latest);
        }
        latest
    }

    pub fn resize(&mut self, size: UVec2) {
        if size != self.view.size() {
            self.look(
                self.fitted.map_or(self.view.resized(size), |cells| View::framing(cells, size)),
                self.fitted,
            );
        }
    }

    pub fn act(&mut self, action: Action) {
        let (view, size) = (self.view, self.view.size().as_dvec2());
        match action {
            Action::Play(command) => self.player.send(command),
            Action::Fit => {
                let cells = self.status.census.bounds.unwrap_or(self.world.space.frame(None));
                self.look(View::framing(cells, view.size()), Some(cells));
            }
            Action::Drag(pixels) => self.look(view.dragged(pixels), None),
            Action::Scroll(eighths) => {
                self.look(view.dragged((-eighths * size / 8.0).round()), None)
            }
            Action::Zoom(factor, pointer) => {
                self.look(view.zoomed(factor, pointer.unwrap_or((size / 2.0).floor())), None)
            }
        }
    }

    fn look(&mut self, view: View, fitted: Option<Rect>) {
        (self.view, self.fitted) = (view, fitted);
        self.player.send(Command::Look(view));
    }
}

/// A small pattern opens with some space around it, in which to be seen moving.
fn with_room(cells: Rect) -> Rect {
    let middle = cells.corner() + Point::new((cells.width / 2) as i64, (cells.height / 2) as i64);
    cells.union(Size::new(100, 60).centred().shifted(middle))
}
