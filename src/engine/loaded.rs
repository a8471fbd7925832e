//! A flat board in an engine, which can be copied out of it and into another.

use super::auto::{Auto, Runner};
use super::{Engine, EngineKind, Engines, Halt};
use crate::model::{Board, Pattern, World};
use crate::{Error, Result};

/// Seconds to move a board, for each of its tiles and for each of its live cells.
const MOVING_A_TILE: f64 = 40e-6;
const MOVING_A_CELL: f64 = 1e-9;

pub struct Loaded {
    pub engine: Box<dyn Engine>,
    pub engines: Engines,
    pub world: World,
}

impl Loaded {
    pub fn new(engines: Engines, board: &Board) -> Result<Self> {
        Ok(Self { engine: engines.load(board)?, engines, world: board.world })
    }

    pub fn board(&mut self) -> Result<Board> {
        let tiles = self.engine.live_tiles(self.world.space.extent())?;
        let pattern = self.engine.cells(&tiles)?;
        Ok(Board { world: self.world, pattern, folded: None, generation: self.generation() })
    }

    /// As [`Self::board`], but a tree stays a tree.
    pub fn snapshot(&mut self) -> Result<Board> {
        let Some(tree) = self.engine.tree()? else { return self.board() };
        Ok(Board {
            world: self.world,
            pattern: Pattern::default(),
            folded: Some(tree.into()),
            generation: self.generation(),
        })
    }
}

impl Runner for Loaded {
    type Field = Auto;

    fn now(auto: &Auto) -> f64 {
        auto.now()
    }

    fn excuse(auto: &Auto, kind: EngineKind, fault: Error) -> Result<()> {
        auto.excuse(kind, fault)
    }

    fn kind(&self) -> EngineKind {
        self.engines.kind()
    }

    fn generation(&self) -> u64 {
        self.engine.generation()
    }

    fn advance(&mut self, goal: u64) -> Result<(), Halt> {
        self.engine.advance(goal)
    }

    fn wait(&mut self) -> Result<()> {
        self.engines.wait()
    }

    fn moving_time(&mut self) -> Result<f64> {
        let cells = self.engine.census()?.population.any as f64;
        Ok(self.engine.tile_count()? * MOVING_A_TILE + cells * MOVING_A_CELL)
    }

    fn copied_to(&mut self, kind: EngineKind, auto: &Auto) -> Result<Option<Self>> {
        auto.engines(kind)?.map(|engines| Self::new(engines, &self.board()?)).transpose()
    }
}
