//! A flat board in an engine.

use std::fmt;

use super::live::{Keeping, blank_array, describe};
use super::{Control, Output, Picture, Source};
use crate::Result;
use crate::device::Wait;
use crate::engine::{EngineKind, Run};
use crate::model::{Board, Census, Colour, Encoding, Point, Rect, World};

/// A flat board loaded into an engine.
///
/// One cell under the orthogonal rule, a trillion generations on:
///
/// ```
/// use lifeplus::{Board, Colour, ColourLaw, EngineKind, Pattern, Point, Rule, Simulation, Space, World};
///
/// let world = World::new(Rule::ORTHOGONAL, ColourLaw::Superposition, Space::INFINITE);
/// let mut simulation = Simulation::new(&Board::new(world, Pattern::default())?, EngineKind::HashLife)?;
/// simulation.set(Point::new(0, 0), Colour::MAGENTA)?;
/// simulation.step(1_000_000_000_000)?;
/// assert_eq!(simulation.census()?.population.red, 4_u128.pow(1_000_000_000_000_u64.count_ones()));
/// # Ok::<(), lifeplus::Error>(())
/// ```
pub struct Simulation(pub(crate) Run, pub(crate) Keeping);

impl Simulation {
    /// Loads a copy of `board`. [`Self::engine`] tells what [`EngineKind::Auto`] is using. It gives
    /// no notice, even of a GPU that fails; to hear those, [open](Self::open) the board as a source.
    pub fn new(board: &Board, engine: EngineKind) -> Result<Self> {
        let control = Control::default().engine(engine).on_notice(|_| ());
        let run = Run::start(&control.backend()?, board, &[]).wait()?;
        Ok(Self(run, Keeping { control, ..Keeping::default() }))
    }

    /// Loads a source that is flat. The simulation makes its moves as they fall due, and keeps
    /// `control` for all its later work.
    pub fn open(source: &Source, control: &Control) -> Result<Self> {
        let backend = control.backend()?;
        let setup = source.load(std::slice::from_ref(&backend), control)?.into_flat()?;
        Ok(Keeping::start(setup, &backend, control, Self)?)
    }

    /// The engine that is running.
    pub fn engine(&self) -> EngineKind {
        self.0.backend().kind()
    }

    /// The rule, colour law and space.
    pub fn world(&self) -> World {
        self.0.world()
    }

    /// How many generations have passed.
    pub fn generation(&self) -> u64 {
        self.0.generation()
    }

    /// The generations that its scenario is meant to run for, or 0.
    pub fn run_length(&self) -> u64 {
        self.1.run_length
    }

    /// Advances by so many generations. If that is called off, it stays at the last whole one.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        Ok(self.1.step(&mut self.0, generations)?)
    }

    /// Gives a cell a colour, or empties it.
    pub fn set(&mut self, cell: Point, colour: Colour) -> Result<()> {
        Ok(self.0.set(cell, colour).wait()?)
    }

    /// The colour of a cell that is on the board.
    pub fn get(&mut self, cell: Point) -> Result<Colour> {
        Ok(self.0.get(cell).wait()?)
    }

    /// The populations and the bounding box, without copying the board.
    pub fn census(&mut self) -> Result<Census> {
        Ok(self.0.census().wait()?)
    }

    /// A copy of the board as it stands.
    pub fn board(&mut self) -> Result<Board> {
        Ok(self.0.board().wait()?)
    }

    /// The board as it stands, with the moves still to come, to be studied or opened again. Unlike
    /// [`Self::board`], it can hold far more cells than memory could.
    pub fn source(&mut self) -> Result<Source> {
        Ok(self.1.source(&mut self.0)?)
    }

    /// The whole board if no side is open, or else the box around its life, or else one empty cell.
    pub fn frame(&mut self) -> Result<Rect> {
        let space = self.world().space;
        space.closed().map_or_else(|| Ok(space.frame(self.census()?.bounds)), Ok)
    }

    /// The cells of a region, row by row, in at most 16 GiB. Any beyond a side are empty.
    pub fn array(&mut self, encoding: Encoding, region: Rect) -> Result<Vec<u8>> {
        let mut bytes = blank_array(encoding, &[region.width, region.height])?;
        if let Some(inside) = region.intersection(self.world().space.extent()) {
            region.check_within_limit()?;
            self.0.cells_in(inside).wait()?.fill_array(encoding, region, &mut bytes);
        }
        Ok(bytes)
    }

    /// Draws it as it stands. The output gives only the picture's options, and has no file.
    pub fn picture(&mut self, output: &Output) -> Result<Picture> {
        Ok(self.1.picture(&mut self.0, output)?)
    }

    /// Writes it as it stands. To film a run, use [`run`](crate::run).
    pub fn save(&mut self, output: &Output) -> Result<()> {
        Ok(self.1.save(&mut self.0, output)?)
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe("Simulation", &self.0, out)
    }
}
