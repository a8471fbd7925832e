//! Shows a board as it plays, in a window or a terminal. Nothing here decides anything about Life.
//!
//! A [`session`] holds the board and its history. It lives on the [`player`]'s thread, paced by a
//! [`playback`], so input and drawing never wait for an engine. The [`state`] is all that the user
//! has chosen; the [`panels`] and the [`terminal`] only show it and turn input into its actions.

mod canvas;
pub mod frame_times;
mod panels;
mod playback;
mod player;
mod session;
mod speed;
mod state;
pub mod terminal;
pub mod window;

use self::session::Session;
use crate::Result;
use crate::device::Search;
use crate::engine::{EngineKind, Engines};
use crate::model::Rect;
use crate::source::{Request, Setup};

/// What a viewer is given to show.
pub struct Show {
    session: Session,
    title: String,
    /// The cells to open on, if not the board or its life.
    view: Option<Rect>,
    pub running: bool,
    /// A generation at which to pause.
    pub pause_at: Option<u64>,
    pub notices: Vec<String>,
}

impl Show {
    /// A scenario plays to its run length, and anything else starts paused.
    pub fn new(setup: Setup, engines: Engines) -> Result<Self> {
        let (title, view, notices) = (setup.title.clone(), setup.view, setup.notices.clone());
        let pause_at =
            (setup.run_length > 0).then(|| setup.board.generation.saturating_add(setup.run_length));
        let session = Session::new(setup, engines)?;
        Ok(Self { session, title, view, running: pause_at.is_some(), pause_at, notices })
    }

    pub fn open(request: &Request, kind: EngineKind, search: &Search) -> Result<Self> {
        let (engines, notice) = Engines::choose(kind, search)?;
        let mut setup =
            request.open(&|world, size, cells| engines.check_soup(world, size, cells))?;
        setup.notices.extend(notice);
        Self::new(setup, engines)
    }
}
