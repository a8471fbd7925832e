//! A board in play: an engine, its world, and the moves still to be made.

use std::collections::VecDeque;

use super::auto::{Outlook, Race};
use super::loaded::Loaded;
use super::tiles::{Grid, Tile};
use super::{Coverage, Engine, EngineKind, Engines};
use crate::device::Search;
use crate::model::{Board, Census, Colour, Move, Pattern, Point, Quadtree, Rect, View, World};
use crate::{Error, Result};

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
pub struct Simulation {
    race: Race<Loaded>,
    /// In the order in which they are due.
    moves: VecDeque<Move>,
}

impl Simulation {
    /// Loads a copy of `board`. [`Self::engine`] tells what [`EngineKind::Auto`] is using.
    pub fn new(board: &Board, engine: EngineKind) -> Result<Self> {
        Self::start(&Engines::choose(engine, &Search::default())?, board, &[])
    }

    /// `moves` must be on the board, and none may be before its generation.
    pub(crate) fn start(engines: &Engines, board: &Board, moves: &[Move]) -> Result<Self> {
        let load = |engines: Engines| Loaded::new(engines, board);
        let race = match engines {
            Engines::Auto(auto) => auto.race(&auto.kinds_for(board), load)?,
            named => Race::alone(load(named.clone())?),
        };
        Self::of(race, moves)
    }

    #[cfg(test)]
    pub(crate) fn from_engine(
        engine: Box<dyn Engine>,
        engines: Engines,
        world: World,
    ) -> Result<Self> {
        Self::of(Race::alone(Loaded { engine, engines, world }), &[])
    }

    fn of(race: Race<Loaded>, moves: &[Move]) -> Result<Self> {
        let mut moves = moves.to_vec();
        moves.sort_by_key(|planned| planned.generation);
        let mut simulation = Self { race, moves: moves.into() };
        simulation.make_due_moves()?;
        Ok(simulation)
    }

    /// The engine that is running.
    pub fn engine(&self) -> EngineKind {
        self.engines().kind()
    }

    pub(crate) fn engines(&self) -> &Engines {
        &self.race.leader().engines
    }

    /// Tells `auto` how much work is to come.
    pub(crate) fn expect(&mut self, outlook: Outlook) {
        self.race.outlook = outlook;
    }

    fn ask<T>(&mut self, question: impl FnOnce(&mut dyn Engine) -> T) -> T {
        self.race.ask(|loaded| question(&mut *loaded.engine))
    }

    /// The rule, colour law and space.
    pub fn world(&self) -> World {
        self.race.leader().world
    }

    /// How many generations have passed.
    pub fn generation(&self) -> u64 {
        self.race.leader().engine.generation()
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
        self.world().space.check_holds(cell)?;
        Ok(self.cells(&[Grid::new(self.world().space).key_of(cell)])?.get(cell))
    }

    /// Changes each plane of each cell that is alive in `flips`, all of which are on the board.
    pub(crate) fn flip(&mut self, flips: &Pattern) -> Result<()> {
        self.race.edit().engine.flip(flips)
    }

    pub(crate) fn cells_in(&mut self, region: Rect) -> Result<Pattern> {
        let tiles = self.ask(|engine| engine.live_tiles(region))?;
        let mut cells = self.cells(&tiles)?;
        cells.crop(region);
        Ok(cells)
    }

    /// The cells of every tile that `pattern` touches.
    pub(crate) fn cells_near(&mut self, pattern: &Pattern) -> Result<Pattern> {
        self.cells(&Grid::new(self.world().space).keys_of(pattern))
    }

    /// The most memory that a snapshot could take, if that can be told beforehand.
    pub(crate) fn bytes(&mut self) -> Result<usize> {
        Ok(if self.engine() == EngineKind::HashLife {
            0
        } else {
            self.live_tiles()?.len() * size_of::<Tile>()
        })
    }

    /// The populations and the bounding box, without copying the board.
    pub fn census(&mut self) -> Result<Census> {
        self.ask(|engine| engine.census())
    }

    /// A copy of the board as it stands.
    pub fn board(&mut self) -> Result<Board> {
        self.race.ask(Loaded::board)
    }

    /// As [`Self::board`], but a tree stays a tree.
    pub(crate) fn snapshot(&mut self) -> Result<Board> {
        self.race.ask(Loaded::snapshot)
    }

    pub(crate) fn tree(&mut self) -> Result<Quadtree> {
        self.ask(|engine| engine.tree())?.map_or_else(|| Quadtree::of(&self.board()?.pattern), Ok)
    }

    /// The keys of the tiles that hold life, in reading order.
    pub(crate) fn live_tiles(&mut self) -> Result<Vec<Point>> {
        let all = self.world().space.extent();
        self.ask(|engine| engine.live_tiles(all))
    }

    pub(crate) fn cells(&mut self, tiles: &[Point]) -> Result<Pattern> {
        self.ask(|engine| engine.cells(tiles))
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
        generation_after(self.generation(), generations)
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
            self.race.advance(stop).map_err(|halt| halt.at(self.generation()))?;
        }
        self.make_due_moves()
    }

    pub(crate) fn coverage(&mut self, view: &View) -> Result<Coverage> {
        self.ask(|engine| engine.coverage(view))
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

pub fn generation_after(first: u64, generations: u64) -> Result<u64> {
    first.checked_add(generations).ok_or_else(|| {
        Error::input(format!("{generations} more generations would pass the limit of 2⁶⁴ − 1"))
    })
}
