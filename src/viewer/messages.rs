//! The commands that the viewer sends to a player, and the updates that come back.

use std::time::Duration;

use super::follower::{Follower, Summons};
use super::session::{Editable, Session, Stamp, Verdict};
use super::speed::{FRAME, Speed};
use crate::device::AdapterChoice;
use crate::engine::{Backend, EngineKind};
use crate::export::Export;
use crate::fault::{Fault, Result};
use crate::format::Notes;
use crate::host::Instant;
use crate::model::StateCounts;
use crate::model::{Census, Point, Population, State};
use crate::ops::Resumable;
use crate::source::Setup;

/// What a flat board or a volume needs, beyond its edits, to be played in a viewer.
pub trait Playable: Editable + Resumable {
    /// What the viewer wants to draw.
    type FrameRequest: Send;
    type Frame: Send;
    type FrameMaker: FrameMaker<Self>;
    /// The requests that apply only to this kind of board.
    type Question: Send;

    async fn answer(question: Self::Question, session: &mut Session<Self>);
}

/// Makes frames for one request after another, and remembers what the last ones showed.
pub trait FrameMaker<L: Playable>: Default + Send {
    /// When the next frame is due, or `None` if the last frames are up to date. Never before `earliest`.
    fn due(
        &self,
        request: &L::FrameRequest,
        stamp: Stamp,
        update: &Update<L>,
        earliest: Instant,
    ) -> Option<Instant>;

    /// Adds whatever is due to `update`. After a frame, moves `earliest` on.
    async fn make(
        &mut self,
        request: &mut L::FrameRequest,
        session: &mut Session<L>,
        update: &mut Update<L>,
        earliest: &mut Instant,
    ) -> Result<()>;
}

/// The channel for an answer. The receiver may have been dropped.
pub type Reply<T> = flume::Sender<Result<T>>;

pub enum Command<L: Playable> {
    Control(Control),
    Count(L::FrameRequest),
    /// An edit, with the number of the gesture that it is part of.
    Edit(u64, L::Edit),
    /// An edit that takes the place of its gesture's edits so far.
    Amend(u64, L::Edit),
    /// Comes from the player of the board beside this one, and is not counted among the viewer's commands.
    Follow(Summons),
    /// Asks for a copy of the board and its scripted moves, and the engine that the user chose.
    Fork(Reply<(Setup<L>, Backend)>),
    /// Asks for an earlier board that leads to this generation: see [`Session::fork_before`].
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
    /// Runs this many generations, slowly enough for each to be seen, and pauses.
    Linger(u64),
    /// Pauses if running, and otherwise advances by this many generations.
    Step(u64),
    StepBack,
    Reset,
    GoTo(u64),
    Speed(Speed),
    /// The generations in one step, and so between the frames of a run.
    StepSize(u64),
    Undo,
    Redo,
    ChangeEngine(EngineKind),
    /// The window has lost its device. This has the new one, if there is one.
    ChangeDevice(AdapterChoice),
    Compare(bool),
    /// Compares, with each engine running as fast as it can.
    Race,
    /// Whether the board is hidden. A hidden board answers commands and does nothing else, though its status stays
    /// `running`.
    Rest(bool),
    /// The board was opened with edits that are in no file.
    MarkUnsaved,
    Notes(Box<Notes>),
    /// Starts or stops keeping another board in step with this one.
    Lead(Option<Follower>),
}

impl Control {
    /// Whether the command takes the board to another generation, or starts or stops its run.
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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// `generation`, `revision` and `census` describe the last frame.
    pub generation: u64,
    pub revision: u64,
    pub census: Census,
    /// Under a rule of several states, how many cells were in each when they were last counted.
    pub states: StateCounts,
    pub first_generation: u64,
    /// The generation that Reset goes to.
    pub last_edited: u64,
    /// The generation that a paused board has still to reach.
    pub heading_for: Option<u64>,
    /// Whether that is one that the board has been at before.
    pub is_replaying: bool,
    pub running: bool,
    /// Generations a second.
    pub rate: f64,
    /// The engine and its adapter, in words.
    pub engine: String,
    pub engine_kind: EngineKind,
    pub verdict: Option<Verdict>,
    pub pointed: Option<(Point, State)>,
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
    /// When a task that started at `began` may be repeated. While the board is stepping, the task gets at most `1 /
    /// parts` of the time.
    pub fn next_due(&self, began: Instant, parts: u32) -> Instant {
        let is_stepping = self.running || self.heading_for.is_some();
        began + FRAME.max(if is_stepping { began.elapsed() * parts } else { Duration::ZERO })
    }
}

pub struct Update<L: Playable> {
    pub status: Status,
    pub world: L::World,
    pub frame: Option<L::Frame>,
    /// The populations of the generations since the last update, whether or not they were shown.
    pub populations: Vec<(u64, Population)>,
    /// The gestures that have been undone or redone since the last update, in order.
    pub revisited: Vec<u64>,
    /// Notices, and commands that were refused.
    pub messages: Vec<Result<String>>,
}
