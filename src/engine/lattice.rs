//! What flat boards and volumes have in common, so that the code above the engines is written once.

use std::fmt::{Debug, Display};

use super::tiles::Grid;
use super::{Coverage, Engine};
use crate::fault::Result;
use crate::model::{
    Board, Census, ColourLaw, Coordinates, Layout, Pattern, Point, Space, State, View, World,
};

/// A [`Board`] or a [`Volume`](crate::model::Volume).
///
/// Parts of either travel as a flat [`Pattern`], a *tile* at a time. A volume's tiles are its
/// layers, spread out one below another. So edits, moves and comparisons need know no geometry.
pub trait Lattice: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// A cell's place, as the user gives it.
    type Cell: Coordinates + Debug + PartialEq + Send + Sync;
    /// Everything that is constant during a run.
    type World: Copy + Debug + Default + Display + PartialEq + Send + Sync;
    type Census: Copy + Debug + Default + PartialEq + Send;
    /// The argument and the result of [`Engine::image`].
    type ImageRequest;
    type Image;

    fn world(&self) -> Self::World;

    fn generation(&self) -> u64;

    /// An estimate of the board's memory.
    #[cfg(feature = "window")]
    fn bytes(&self) -> usize;

    /// None under a rule of several states.
    fn law(world: Self::World) -> Option<ColourLaw>;

    /// Fails for a state that the rule does not have.
    fn check_state(_world: Self::World, state: State) -> Result<()> {
        Layout::default().check(state).map(drop)
    }

    /// The flat space in which this lattice's patterns lie.
    fn space(world: Self::World) -> Space;

    /// The populations, and the box around the life as it is seen from above.
    fn flattened(census: Self::Census) -> Census;

    /// A cell's position in a flat pattern. Fails for a cell that is off the board.
    fn locate(world: Self::World, cell: Self::Cell) -> Result<Point>;

    fn cell_at(world: Self::World, place: Point) -> Self::Cell;

    /// The keys of the tiles that a pattern touches, in reading order.
    fn tiles_of(world: Self::World, pattern: &Pattern) -> Vec<Point>;
}

impl Lattice for Board {
    type Cell = Point;
    type World = World;
    type Census = Census;
    type ImageRequest = View;
    type Image = Coverage;

    fn world(&self) -> World {
        self.world
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    #[cfg(feature = "window")]
    fn bytes(&self) -> usize {
        self.pattern.bytes() + self.tree.as_ref().map_or(0, |tree| tree.bytes())
    }

    fn law(world: World) -> Option<ColourLaw> {
        world.layout().law()
    }

    fn check_state(world: World, state: State) -> Result<()> {
        world.rule.check_state(state).map(drop)
    }

    fn space(world: World) -> Space {
        world.space
    }

    fn flattened(census: Census) -> Census {
        census
    }

    fn locate(world: World, cell: Point) -> Result<Point> {
        world.space.check_holds(cell)?;
        Ok(cell)
    }

    fn cell_at(_: World, place: Point) -> Point {
        place
    }

    fn tiles_of(world: World, pattern: &Pattern) -> Vec<Point> {
        Grid::new(world.space).keys_of(pattern)
    }
}

/// Reads a flat engine's whole board, tile by tile.
pub(super) async fn laid_out(engine: &mut dyn Engine, world: World) -> Result<Board> {
    let tiles = engine.live_tiles(world.space.extent()).await?;
    let pattern = engine.cells(&tiles).await?;
    Ok(Board { world, pattern, tree: None, generation: engine.generation() })
}
