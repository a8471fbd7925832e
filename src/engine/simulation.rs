//! The public face of a [`Run`], whose methods block until they have their answers.

use super::{Backend, EngineKind, Run};
use crate::Result;
use crate::device::{AdapterChoice, Wait};
use crate::model::{Board, Census, Colour, Point, World};

/// A board loaded into an engine.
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
pub struct Simulation(pub(crate) Run);

impl Simulation {
    /// Loads a copy of `board`. [`Self::engine`] tells what [`EngineKind::Auto`] is using.
    pub fn new(board: &Board, engine: EngineKind) -> Result<Self> {
        let backend = Backend::choose(engine, &AdapterChoice::default()).wait()?;
        Ok(Self(Run::start(&backend, board, &[]).wait()?))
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

    /// Advances by so many generations.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        Ok(self.0.step(generations).wait()?)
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
}
