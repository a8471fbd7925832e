//! A board in play: an engine, its world, and the moves still to be made.

use std::collections::VecDeque;

use super::tiles::{Grid, Tile};
use super::{Coverage, Engine, EngineKind, Engines};
use crate::device::Search;
use crate::model::{Board, Census, Colour, Move, Pattern, Point, Rect, View, World};
use crate::{Error, Result};

/// A board loaded into an engine.
pub struct Simulation {
    engine: Box<dyn Engine>,
    kind: EngineKind,
    world: World,
    /// In the order in which they are due.
    moves: VecDeque<Move>,
}

impl Simulation {
    /// Loads a copy of `board`. [`Self::engine`] tells what [`EngineKind::Auto`] chose.
    pub fn new(board: &Board, engine: EngineKind) -> Result<Self> {
        let (engines, _) = Engines::choose(engine, &Search::default())?;
        Self::start(&engines, board, &[])
    }

    /// `moves` must be on the board, and none may be before its generation.
    pub(crate) fn start(engines: &Engines, board: &Board, moves: &[Move]) -> Result<Self> {
        Self::from_engine(engines.load(board)?, engines.kind(), board.world, moves)
    }

    pub(crate) fn from_engine(
        engine: Box<dyn Engine>,
        kind: EngineKind,
        world: World,
        moves: &[Move],
    ) -> Result<Self> {
        let mut moves = moves.to_vec();
        moves.sort_by_key(|planned| planned.generation);
        let mut simulation = Self { engine, kind, world, moves: moves.into() };
        simulation.make_due_moves()?;
        Ok(simulation)
    }

    /// The engine that is running.
    pub fn engine(&self) -> EngineKind {
        self.kind
    }

    /// The rule, colour law and space.
    pub fn world(&self) -> World {
        self.world
    }

    /// How many generations have passed.
    pub fn generation(&self) -> u64 {
        self.engine.generation()
    }

    /// Advances by so many generations.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.run_to(self.generation_after(generations)?, |_| ())
    }

    /// Gives a cell a colour, or empties it.
    pub fn set(&mut self, cell: Point, colour: Colour) -> Result<()> {
        let flips = Pattern::from_iter([(cell, self.get(cell)? ^ colour)]);
        self.flip(&flips)
    }

    /// The colour of a cell that is on the board.
    pub fn get(&mut self, cell: Point) -> Result<Colour> {
        self.world.space.check_holds(cell)?;
        Ok(self.cells(&[Grid::new(self.world.space).key_of(cell)])?.get(cell))
    }

    /// Changes each plane of each cell that is alive in `flips`, all of which are on the board.
    pub(crate) fn flip(&mut self, flips: &Pattern) -> Result<()> {
        self.engine.flip(flips)
    }

    pub(crate) fn cells_in(&mut self, region: Rect) -> Result<Pattern> {
        let tiles = self.engine.live_tiles(region)?;
        let mut cells = self.cells(&tiles)?;
        cells.crop(region);
        Ok(cells)
    }

    /// The cells of every tile that `pattern` touches.
    pub(crate) fn cells_near(&mut self, pattern: &Pattern) -> Result<Pattern> {
        self.cells(&Grid::new(self.world.space).keys_of(pattern))
    }

    /// The most memory that a copy of the board could take.
    pub(crate) fn bytes(&mut self) -> Result<usize> {
        Ok(self.live_tiles()?.len() * size_of::<Tile>())
    }

    /// The populations and the bounding box, without copying the board.
    pub fn census(&mut self) -> Result<Census> {
        self.engine.census()
    }

    /// A copy of the board as it stands.
    pub fn board(&mut self) -> Result<Board> {
        let tiles = self.live_tiles()?;
        Ok(Board { world: self.world, pattern: self.cells(&tiles)?, generation: self.generation() })
    }

    /// The keys of the tiles that hold life, in reading order.
    pub(crate) fn live_tiles(&mut self) -> Result<Vec<Point>> {
        self.engine.live_tiles(self.world.space.extent())
    }

    pub(crate) fn cells(&mut self, tiles: &[Point]) -> Result<Pattern> {
        self.engine.cells(tiles)
    }

    /// The board from top to bottom, a row of tiles at a time.
    pub(crate) fn bands(&mut self) -> impl Iterator<Item = Result<Pattern>> {
        let rows: Vec<Result<Vec<Point>>> = match self.live_tiles() {
            Ok(tiles) => tiles.chunk_by(|a, b| a.y == b.y).map(|row| Ok(row.into())).collect(),
            Err(fault) => vec![Err(fault)],
        };
        rows.into_iter().map(|tiles| self.cells(&tiles?))
    }

    pub(crate) fn generation_after(&self, generations: u64) -> Result<u64> {
        self.generation().checked_add(generations).ok_or_else(|| {
            Error::input(format!("{generations} more generations would pass the limit of 2⁶⁴ − 1"))
        })
    }

    /// Advances to generation `goal`, telling `progress` the generation every few milliseconds.
    pub(crate) fn run_to(&mut self, goal: u64, mut progress: impl FnMut(u64)) -> Result<()> {
        while self.generation() < goal {
            self.advance(goal)?;
            progress(self.generation());
        }
        Ok(())
    }

    /// Does a moment's work towards generation `goal`, if that is in the future.
    pub(crate) fn advance(&mut self, goal: u64) -> Result<()> {
        let stop = self.moves.front().map_or(goal, |next| next.generation.min(goal));
        if self.generation() < stop {
            self.engine.advance(stop)?;
        }
        self.make_due_moves()
    }

    pub(crate) fn coverage(&mut self, view: &View) -> Result<Coverage> {
        self.engine.coverage(view)
    }

    fn make_due_moves(&mut self) -> Result<()> {
        while let Some(&due) =
            self.moves.front().filter(|next| next.generation <= self.generation())
        {
            self.set(due.cell, due.colour)?;
            self.moves.pop_front();
        }
        Ok(())
    }
}
