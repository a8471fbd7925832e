//! What the viewer asks of a player, and what it hears back.

use std::time::Duration;

use super::session::{Editable, Session, Stamp, Verdict};
use super::speed::{FRAME, Speed};
use crate::StateCounts;
use crate::device::AdapterChoice;
use crate::engine::{Backend, EngineKind};
use crate::export::Export;
use crate::fault::{Fault, Result};
use crate::host::Instant;
use crate::model::{Census, Colour, Point, Population};
use crate::ops::Resumable;
use crate::source::Setup;

/// What a flat board or a volume needs, beyond its edits, to be played in a viewer.
pub trait Playable: Editable + Resumable {
    /// What the viewer wants counted, and what it then gets to draw.
    type FrameRequest: Send;
    type Frame: Send;
    type Counter: Counter<Self>;
    /// What can be asked of this kind of board alone.
    type Question: Send;

    async fn answer(question: Self::Question, session: &mut Session<Self>);
}

/// Counts frames for one request after another, and remembers what the last ones showed.
pub trait Counter<L: Playable>: Default + Send {
    /// When something is next to be counted, if the last frames will no longer do.
    /// No frame is due before `earliest`.
    fn due(
        &self,
        request: &L::FrameRequest,
        stamp: Stamp,
        news: &Update<L>,
        earliest: Instant,
    ) -> Option<Instant>;

    /// Counts whatever is due into `news`. After a frame, it moves `earliest` on.
    async fn count(
        &mut self,
        request: &mut L::FrameRequest,
        session: &mut Session<L>,
        news: &mut Update<L>,
        earliest: &mut Instant,
    ) -> Result<()>;
}

/// Where an answer goes. Whoever asked may have stopped listening.
pub type Reply<T> = flume::Sender<Result<T>>;

pub enum Command<L: Playable> {
    Control(Control),
    Count(L::FrameRequest),
    /// With the gesture that it is part of.
    Edit(u64, L::Edit),
    /// For a copy of the board and its script, and the engine that was asked for.
    Fork(Reply<(Setup<L>, Backend)>),
    /// For a copy of an earlier board, from which stepping leads to this generation.
    /// [`Session::fork_before`] says which.
    ForkBefore(u64, Reply<(Setup<L>, Backend)>),
    /// The reply has notices of what the files do not keep.
    Save(Box<Export>, Reply<Vec<String>>),
    Ask(L::Question),
}

/// The commands that are the same for every kind of board.
pub enum Control {
    RunOrPause,
    Run,
    Pause,
    /// Runs so many generations, slowly enough for each to be seen, and pauses.
    Linger(u64),
    /// Pauses if running, and otherwise makes so many generations.
    Step(u64),
    StepBack,
    Reset,
    GoTo(u64),
    Speed(Speed),
    /// The generations in a step, back or forth, and so between the frames of a run.
    StepSize(u64),
    Undo,
    Redo,
    ChangeEngine(EngineKind),
    /// The window has lost its device. This has the new one, if there is one.
    ChangeDevice(AdapterChoice),
    Compare(bool),
    /// Compares, with each engine running as fast as it can.
    Race,
    /// Whether nobody can see the board. It then does no work, though it stays running.
    Rest(bool),
    /// It has come with edits that are in no file.
    MarkUnsaved,
}

impl Control {
    /// Whether it takes the board to another generation, or starts or stops its run.
    pub fn moves_in_time(&self) -> bool {
        use Control::*;
        matches!(
            self,
            RunOrPause
                | Run
                | Race
                | Linger(_)
                | Step(_)
                | StepBack
                | Reset
                | GoTo(_)
                | Undo
                | Redo
        )
    }
}

/// How things stand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// These three are of the last frame.
    pub generation: u64,
    pub revision: u64,
    pub census: Census,
    /// Under a rule of several states, how many cells were in each when they were last counted.
    pub states: StateCounts,
    pub first_generation: u64,
    /// The generation that Reset goes to.
    pub last_edited: u64,
    /// Where the board is going, if it is paused but not yet there.
    pub heading_for: Option<u64>,
    pub running: bool,
    /// Generations a second.
    pub rate: f64,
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
    pub fault: Option<Fault>,
}

impl Status {
    /// When to count again something that has been counted since it `began`. While the board is
    /// stepping, that may take only one part in so many of the time.
    pub fn rest_after(&self, began: Instant, parts: u32) -> Instant {
        let is_stepping = self.running || self.heading_for.is_some();
        began + FRAME.max(if is_stepping { began.elapsed() * parts } else { Duration::ZERO })
    }
}

pub struct Update<L: Playable> {
    pub status: Status,
    pub world: L::World,
    pub frame: Option<L::Frame>,
    /// Of generations that have been passed since the last update, whether or not they were shown.
    pub populations: Vec<(u64, Population)>,
    /// The gestures that have been undone or redone since the last update, in order.
    pub revisited: Vec<u64>,
    /// Notices, and commands that were refused.
    pub messages: Vec<Result<String>>,
}
