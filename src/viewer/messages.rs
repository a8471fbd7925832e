//! What the viewer asks of the player's thread, and what it hears back.

use glam::{UVec2, UVec3};

use super::Show;
use super::session::{Edit, Session, Verdict};
use super::speed::{Pace, Speed};
use super::volume::VolumeSession;
use crate::device::Search;
use crate::engine::{Coverage, EngineKind, Engines};
use crate::model::{Census, Colour, Point, View, World};
use crate::render::Model;
use crate::{Error, Result};

pub enum Command {
    RunOrPause,
    Pause,
    /// Runs so many generations, slowly enough for each to be seen, and pauses.
    Linger(u64),
    /// Pauses if running, and otherwise makes so many generations.
    Step(u64),
    StepBack,
    GoTo(u64),
    Speed(Speed),
    Look(Look),
    /// Each with the gesture that it is part of.
    Edit(u64, Edit),
    ChangeWorld {
        gesture: u64,
        world: World,
        cropped: bool,
    },
    Undo,
    Redo,
    ChangeEngine(EngineKind),
    /// The window has lost its device, and has opened this one.
    ChangeDevice(Search),
    Compare(bool),
    /// Colours some places in a volume, as part of a gesture.
    PaintVolume(u64, Vec<UVec3>, Colour),
    Replace(Box<Show>, Search),
    /// Anything else that needs the session.
    Visit(Visit<Session>),
    VisitVolume(Visit<VolumeSession>),
}

pub type Visit<S> = Box<dyn FnOnce(&mut S) + Send>;

/// What the viewer wants counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub view: View,
    /// Whether the view is to be moved to keep the life in it.
    pub follow: bool,
    /// The pixels of the minimap, if there is to be one.
    pub minimap: Option<UVec2>,
    pub pointer: Option<Point>,
}

/// The things that there is coverage of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Board,
    Partner,
    Differences,
    Minimap,
}

/// How things stand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// These three are of the last frame.
    pub generation: u64,
    pub revision: u64,
    pub census: Census,
    pub first_generation: u64,
    /// Where the board is going, if it is paused but not yet there.
    pub heading_for: Option<u64>,
    pub running: bool,
    /// Generations a second.
    pub rate: f64,
    pub world: World,
    /// The engine and its adapter, in words.
    pub engine: String,
    pub engine_kind: EngineKind,
    pub verdict: Option<Verdict>,
    pub pointed: Option<(Point, Colour)>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub unsaved: bool,
    pub commands_done: u64,
    /// Whether the last frame shows the board as it is.
    pub is_current: bool,
    /// Why the simulation has stopped, if it failed.
    pub fault: Option<Error>,
}

impl Status {
    /// Notes the progress of a board that has `reached` a generation, which may not be shown yet.
    pub fn track(&mut self, pace: &mut Pace, reached: u64, engines: &Engines) {
        self.rate = pace.speedometer.read(self.running, self.generation);
        self.heading_for = (!self.running && reached < pace.goal).then_some(pace.goal);
        (self.engine, self.engine_kind) = (engines.to_string(), engines.kind());
    }
}

#[derive(Default)]
pub struct Update {
    pub status: Status,
    /// Those whose last coverage will no longer do.
    pub layers: Vec<(Layer, Coverage)>,
    pub followed: Option<View>,
    pub minimap: Option<View>,
    /// Notices, and commands that were refused.
    pub messages: Vec<Result<String>>,
    /// In place of layers, for a volume.
    pub model: Option<Model>,
}

impl Update {
    /// Unless it says no more than the status that was `sent` last.
    pub fn take_if_new(&mut self, sent: &mut Option<Status>) -> Option<Self> {
        let status = self.status.clone();
        let changed = sent.replace(status.clone()).as_ref() != Some(&status);
        (changed || !self.layers.is_empty() || self.model.is_some())
            .then(|| std::mem::replace(self, Self { status, ..Self::default() }))
    }
}
