//! A board that is ready to run, with its script and all that its source said of it.

use super::VolumeSetup;
use crate::format::Notes;
use crate::model::{Board, Move, Point, Rect};
use crate::{Error, Result};

pub enum Opened {
    Flat(Box<Setup>),
    Volume(Box<VolumeSetup>),
}

impl Opened {
    pub fn generation(&self) -> u64 {
        match self {
            Self::Flat(setup) => setup.board.generation,
            Self::Volume(setup) => setup.volume.generation,
        }
    }

    /// How many generations to run when the user does not say.
    pub fn run_length(&self) -> u64 {
        match self {
            Self::Flat(setup) => setup.run_length,
            Self::Volume(setup) => setup.run_length,
        }
    }

    /// A notice of the moves that a run of `generations` will not reach, if there are any.
    pub fn late_moves(&self, generations: u64) -> Option<String> {
        match self {
            Self::Flat(setup) => setup.late_moves(generations),
            Self::Volume(setup) => setup.late_moves(generations),
        }
    }

    pub fn notes(&self) -> &Notes {
        match self {
            Self::Flat(setup) => &setup.notes,
            Self::Volume(setup) => &setup.notes,
        }
    }

    pub fn into_flat(self) -> Result<Setup> {
        match self {
            Self::Flat(setup) => Ok(*setup),
            Self::Volume(setup) => Err(Error::input(format!(
                "{} is a volume, and this is for flat boards",
                setup.title
            ))),
        }
    }
}

/// A board with its script.
#[derive(Clone, Debug)]
pub struct Setup {
    pub title: String,
    pub board: Board,
    pub notes: Notes,
    /// All on the board, and none before its generation.
    pub moves: Vec<Move>,
    /// How many generations to run when the user does not say.
    pub run_length: u64,
    /// The cells that a window should open on, if not the board or its life.
    pub view: Option<Rect>,
    /// The generation that a window opens at, if not the first.
    pub opens_at: Option<u64>,
    /// The cell that a dive goes down to.
    pub dive: Option<Point>,
    /// Whether it is to be shown as a volume, with a layer for each generation.
    pub shows_history: bool,
    /// The generation that the gallery shows, if not the last.
    pub thumbnail: Option<u64>,
    /// Things that the user should hear of, but that are no errors.
    pub notices: Vec<String>,
    /// Whether any of the cells are random.
    pub has_soup: bool,
    /// Whether any of them had no colour of their own.
    pub two_state: bool,
    pub is_picture: bool,
}

impl Setup {
    pub fn new(title: &str, board: Board) -> Self {
        Self {
            title: title.into(),
            board,
            moves: Vec::new(),
            run_length: 0,
            view: None,
            opens_at: None,
            dive: None,
            shows_history: false,
            thumbnail: None,
            notices: Vec::new(),
            has_soup: false,
            two_state: false,
            is_picture: false,
            notes: Notes::default(),
        }
    }

    pub(super) fn add_move(&mut self, wanted: Move) -> Result<()> {
        self.board.world.space.check_holds(wanted.cell)?;
        check_not_past(wanted.generation, self.board.generation)?;
        self.moves.push(wanted);
        Ok(())
    }

    /// The board with the moves of its own generation made, and the moves that are still to come.
    pub fn after_first_moves(&self) -> Result<(Board, Vec<Move>)> {
        let mut board = self.board.laid_out()?.into_owned();
        let (due, later): (Vec<Move>, _) =
            self.moves.iter().partition(|planned| planned.generation == board.generation);
        due.into_iter().for_each(|made| board.pattern.set(made.cell, made.colour));
        Ok((board, later))
    }

    /// A notice of the moves that a run of `generations` will not reach, if there are any.
    pub fn late_moves(&self, generations: u64) -> Option<String> {
        let last = self.board.generation.saturating_add(generations);
        let late = self.moves.iter().filter(|planned| planned.generation > last);
        let late: Vec<String> = late.map(Move::to_string).collect();
        (!late.is_empty()).then(|| {
            format!(
                "the run ends at generation {last}, so these moves are not made: {}",
                late.join(" ")
            )
        })
    }
}

pub(super) fn check_not_past(wanted: u64, now: u64) -> Result<()> {
    if wanted < now {
        return Err(Error::input(format!("the source is already at generation {now}")));
    }
    Ok(())
}
