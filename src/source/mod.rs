//! Turns what the user names as a source, with their options, into a board that is ready to run.

mod soup;

use std::path::{Path, PathBuf};

pub use soup::Soup;

use crate::format::{self, Document, Overrides, Text, rle};
use crate::model::{Board, Colour, Move, Pattern, Size, World};
use crate::{Error, Result};

/// A source, and everything that the user has asked to change about it.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A file, `-`, `empty` or `soup`.
    pub source: PathBuf,
    pub overrides: Overrides,
    /// For the cells of a two-state source.
    pub colour: Option<Colour>,
    pub seed: Option<u64>,
    pub density: Option<f64>,
}

/// A board with its script.
#[derive(Clone, Debug)]
pub struct Setup {
    pub title: String,
    pub board: Board,
    pub moves: Vec<Move>,
    /// How many generations to run when the user does not say.
    pub run_length: u64,
    /// Things that the user should hear of, but that are no errors.
    pub notices: Vec<String>,
}

/// Asked before a soup is made whether there is room for it: its world, size and live cells.
pub type SoupCheck<'a> = &'a dyn Fn(World, Size, u128) -> Result<()>;

impl Request {
    pub fn open(&self, check_soup: SoupCheck<'_>) -> Result<Setup> {
        let mut notices = Vec::new();
        let board = match self.source.to_str() {
            Some("empty") => {
                Board::new(self.overrides.apply(World::default())?, Pattern::default())?
            }
            Some("soup") => self.soup(check_soup)?,
            _ => {
                let document = read_file(&self.source, self.colour.unwrap_or(Colour::WHITE))?;
                if self.colour.is_some() && !document.two_state {
                    notices.push(
                        "--colour is for two-state sources; this one keeps its own colours".into(),
                    );
                }
                document.into_board(&shown_name(&self.source), &self.overrides, &mut notices)?
            }
        };
        let title = shown_name(self.source.file_name().map_or(&self.source, Path::new));
        Ok(Setup { title, board, moves: Vec::new(), run_length: 0, notices })
    }

    fn soup(&self, check: SoupCheck<'_>) -> Result<Board> {
        let size = self.overrides.size;
        let size = size
            .ok_or_else(|| Error::input("a soup needs a size; add --size, as in --size 512x512"))?;
        let (world, usual) = (self.overrides.apply(World::default())?, Soup::default());
        let soup = Soup {
            seed: self.seed.unwrap_or(usual.seed),
            density: self.density.unwrap_or(usual.density),
        };
        check(world, size, soup.expected_cells(size))?;
        Board::new(world, soup.fill(size.centred())?)
    }
}

fn read_file(path: &Path, colour: Colour) -> Result<Document> {
    rle::read(&Text::decode(&shown_name(path), &format::read_bytes(path)?), colour)
}

fn shown_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}
