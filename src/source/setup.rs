//! A board that is ready to run, with its moves and its source's settings.

use std::path::PathBuf;

use super::Recipe;
use crate::engine::{Backend, Run, Runnable};
use crate::fault::{Fault, Result};
use crate::format::Notes;
use crate::message::Message;
use crate::model::{Board, CameraShot, Colour, Move, Palette, Point, Rect, Volume};
use crate::words;

pub enum Opened {
    Flat(Box<Setup>),
    Volume(Box<Setup<Volume>>),
}

impl Opened {
    pub fn take_notices(&mut self) -> Vec<Message> {
        std::mem::take(match self {
            Self::Flat(setup) => &mut setup.notices,
            Self::Volume(setup) => &mut setup.notices,
        })
    }

    pub fn into_flat(self) -> Result<Setup> {
        match self {
            Self::Flat(setup) => Ok(*setup),
            Self::Volume(setup) => Err(Fault::input(format!(
                "{} is a volume, and this is for flat boards",
                setup.title
            ))),
        }
    }

    pub fn layer_files(&self) -> &[PathBuf] {
        match self {
            Self::Flat(setup) => &setup.layer_files,
            Self::Volume(setup) => &setup.layer_files,
        }
    }

    pub fn into_volume(self) -> Result<Setup<Volume>> {
        match self {
            Self::Volume(setup) => Ok(*setup),
            Self::Flat(setup) => Err(Fault::input(format!("{} is not a volume", setup.title))),
        }
    }
}

/// A kind of board that a source can give.
pub trait Openable: Runnable {
    /// Fails if the source gave the other kind.
    fn of(opened: Opened) -> Result<Setup<Self>>;
}

impl Openable for Board {
    fn of(opened: Opened) -> Result<Setup> {
        opened.into_flat()
    }
}

impl Openable for Volume {
    fn of(opened: Opened) -> Result<Setup<Self>> {
        opened.into_volume()
    }
}

/// Where a dive (a zoom down to single cells) should go, at the end of a scenario's run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum DiveTarget {
    #[default]
    Anywhere,
    Cell(Point),
    /// A cell in a fractal that has a recipe.
    CellOfFractal(Point),
    /// A fractal repeats every `period` doublings of the zoom, about the multiples of `unit`.
    Repeating {
        unit: u64,
        period: u32,
        within: Rect,
    },
}

impl DiveTarget {
    pub fn is_in_fractal(self) -> bool {
        matches!(self, Self::CellOfFractal(_) | Self::Repeating { .. })
    }
}

#[derive(Clone, Debug)]
pub struct Setup<L: Runnable = Board> {
    pub title: String,
    pub board: L,
    pub notes: Notes,
    /// Every move is inside the board, and none is before the board's generation.
    pub moves: Vec<Move<L::Cell>>,
    /// How many generations to run when the user does not say.
    pub run_length: u64,
    /// The cells that a window should open on, if not the board or its life.
    pub view: Option<Rect>,
    /// The generation that a window opens at, if not the first.
    pub opens_at: Option<u64>,
    /// Whether a window starts playing at once. If `None`, the run length decides.
    pub opens_running: Option<bool>,
    /// Whether a window plays on past the run length.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub is_endless: bool,
    /// The generations a second in a window, in place of the user's speed.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub speed: Option<u64>,
    pub dive: DiveTarget,
    /// The camera's path in a film.
    pub shots: Vec<CameraShot>,
    /// For the window, unless the user has chosen one.
    pub palette: Option<Palette>,
    /// Set for a fractal.
    pub recipe: Option<Recipe>,
    /// Whether the run is shown as a volume, with a layer for each generation.
    pub shows_history: bool,
    /// The generation that the gallery shows, if not the last.
    #[cfg_attr(
        not(all(test, feature = "window")),
        expect(dead_code, reason = "a test draws the thumbnails")
    )]
    pub thumbnail: Option<u64>,
    /// Warnings for the user.
    pub notices: Vec<Message>,
    /// Whether any of the cells are random.
    pub has_soup: bool,
    pub has_photo: bool,
    /// Whether any cell had no colour of its own.
    pub two_state: bool,
    pub is_picture: bool,
    /// The files that a scenario's layers were read from.
    pub layer_files: Vec<PathBuf>,
}

impl<L: Runnable> Setup<L> {
    pub fn new(title: &str, board: L) -> Self {
        Self {
            title: words::printable(title),
            layer_files: Vec::new(),
            board,
            moves: Vec::new(),
            run_length: 0,
            view: None,
            opens_at: None,
            opens_running: None,
            dive: DiveTarget::Anywhere,
            palette: None,
            recipe: None,
            shows_history: false,
            thumbnail: None,
            notices: Vec::new(),
            has_soup: false,
            has_photo: false,
            is_endless: false,
            speed: None,
            shots: Vec::new(),
            two_state: false,
            is_picture: false,
            notes: Notes::default(),
        }
    }

    pub async fn start(&self, backend: &Backend) -> Result<Run<L>> {
        Run::start(backend, &self.board, &self.moves).await
    }

    pub(super) fn add_move(&mut self, wanted: Move<L::Cell>) -> Result<()> {
        L::locate(self.board.world(), wanted.cell)?;
        L::check_state(self.board.world(), wanted.state)?;
        let now = self.board.generation();
        if wanted.generation < now {
            return Err(Fault::input(format!("the source is already at generation {now}")));
        }
        self.moves.push(wanted);
        Ok(())
    }

    /// A notice of the moves that a run of `generations` will not reach, if there are any.
    pub fn late_moves(&self, generations: u64) -> Option<String> {
        let last = self.board.generation().saturating_add(generations);
        let late = self.moves.iter().filter(|planned| planned.generation > last);
        let late: Vec<String> = late.map(Move::to_string).collect();
        let late = (!late.is_empty()).then(|| late.join(" "))?;
        Some(format!("the run ends at generation {last}, so these moves are not made: {late}"))
    }
}

impl Setup {
    /// Under a `History` rule with no wall, the live cells in white under the plain rule. Otherwise `None`.
    pub fn unannotated(&self) -> Result<Option<Self>> {
        let live = self.board.unannotated(&self.moves, Colour::WHITE)?;
        Ok(live.map(|(board, moves)| Self { moves, ..Self::new(&self.title, board) }))
    }

    /// The board with the moves of its own generation made, and the moves that are still to come.
    pub fn after_first_moves(&self) -> Result<(Board, Vec<Move>)> {
        let mut board = self.board.laid_out()?.into_owned();
        let (due, later): (Vec<Move>, _) =
            self.moves.iter().partition(|planned| planned.generation == board.generation);
        due.into_iter().for_each(|made| board.pattern.set_state(made.cell, made.state));
        Ok((board, later))
    }
}
