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
use self::state::Contest;
use crate::Result;
use crate::device::Search;
use crate::engine::{EngineKind, Engines};
use crate::format::Destination;
use crate::game::Game;
use crate::model::{Point, Rect};
use crate::source::{Request, Setup};

/// What a viewer is given to show.
pub struct Show {
    session: Session,
    title: String,
    /// The cells to open on, if not the board or its life.
    view: Option<Rect>,
    /// The generation to set out for at once, and the cell that a dive goes down to.
    opens_at: Option<u64>,
    dive: Option<Point>,
    /// A game to open on, with the board behind it.
    contest: Option<Contest>,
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
        let (opens_at, dive) = (setup.opens_at, setup.dive);
        let running = pause_at.is_some() && opens_at < pause_at;
        let session = Session::new(setup, engines.for_run(opens_at.unwrap_or_default()))?;
        Ok(Self { session, title, view, opens_at, dive, contest: None, running, pause_at, notices })
    }

    /// If there is a `file`, the game is saved in it after every move.
    pub fn with_game(self, game: Game, file: Option<Destination>) -> Self {
        Self { contest: Some(Contest::new(game, file)), ..self }
    }

    pub fn open(request: &Request, kind: EngineKind, search: &Search) -> Result<Self> {
        let engines = Engines::choose(kind, search)?;
        Self::new(
            request.open(&|world, size, cells| engines.check_soup(world, size, cells))?,
            engines,
        )
    }
}
