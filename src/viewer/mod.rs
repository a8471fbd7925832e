//! Shows a board as it plays, in a window or a terminal. Nothing here decides anything about Life.
//!
//! A [`session`] holds the board and its history. It lives on the [`player`]'s thread, paced by a
//! [`playback`], so input and drawing never wait for an engine. The [`state`] is all that the user
//! has chosen; the [`panels`] and the [`terminal`] only show it and turn input into its actions.

mod canvas;
pub mod frame_times;
mod messages;
mod panels;
mod playback;
mod player;
mod session;
mod speed;
mod state;
pub mod terminal;
mod volume;
pub mod window;

use std::ops::ControlFlow;

use self::session::Session;
use self::state::Contest;
use self::volume::VolumeSession;
use crate::Result;
use crate::device::Search;
use crate::engine::{EngineKind, Engines};
use crate::format::Destination;
use crate::game::Game;
use crate::model::{Point, Rect};
use crate::source::{Opened, Request, Setup, VolumeSetup};

enum Subject {
    Flat(Box<Session>),
    Volume(Box<VolumeSession>),
}

/// What a viewer is given to show.
pub struct Show {
    subject: Subject,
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
        let session = Session::new(setup, engines.until(opens_at.unwrap_or_default()))?;
        let subject = Subject::Flat(session.into());
        Ok(Self { subject, title, view, opens_at, dive, contest: None, running, pause_at, notices })
    }

    fn of_volume(setup: VolumeSetup, engines: &Engines) -> Result<Self> {
        let (title, notices) = (setup.title.clone(), setup.notices.clone());
        let pause_at = (setup.run_length > 0)
            .then(|| setup.volume.generation.saturating_add(setup.run_length));
        let (running, subject) =
            (pause_at.is_some(), Subject::Volume(VolumeSession::new(setup, engines)?.into()));
        Ok(Self {
            subject,
            title,
            view: None,
            opens_at: None,
            dive: None,
            contest: None,
            running,
            pause_at,
            notices,
        })
    }

    /// If there is a `file`, the game is saved in it after every move.
    pub fn of_game(game: Game, file: Option<Destination>) -> Result<Self> {
        let behind = Self::new(Request::of("empty").open_unchecked()?, Engines::cpu())?;
        Ok(Self { contest: Some(Contest::new(game, file)), ..behind })
    }

    pub fn open(request: &Request, kind: EngineKind, search: &Search) -> Result<Self> {
        let engines = Engines::choose(kind, search)?;
        match request.load(&|world, size, cells| engines.check_soup(world, size, cells))? {
            Opened::Flat(setup) if setup.shows_history => {
                let engines = engines.without_jumps()?;
                Self::of_volume(
                    setup.history(&engines, setup.run_length, |_, _| {
                        Ok(ControlFlow::Continue(()))
                    })?,
                    &engines,
                )
            }
            Opened::Flat(setup) => Self::new(*setup, engines),
            Opened::Volume(setup) => Self::of_volume(*setup, &engines),
        }
    }

    pub fn is_volume(&self) -> bool {
        matches!(self.subject, Subject::Volume(_))
    }
}
