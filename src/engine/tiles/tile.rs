//! One tile's cells, on their way into or out of an engine.

use super::TILE_SIDE;
use crate::model::{Block, Census, Layout, Pattern, Point};

/// Four rows of four blocks.
#[derive(Clone, PartialEq, Eq)]
pub struct Tile(pub [[Block; 4]; 4]);

impl Tile {
    pub const EMPTY: Self = Self([const { [Block::EMPTY; 4] }; 4]);

    /// The memory that a full tile takes.
    pub fn bytes(layout: Layout) -> usize {
        layout.bit_planes().max(3) * (TILE_SIDE * TILE_SIDE / 8) as usize
    }

    /// The cells of `pattern` in the tile at `corner`.
    pub fn cut(pattern: &Pattern, corner: Point) -> Self {
        Self(std::array::from_fn(|y| {
            std::array::from_fn(|x| pattern.block_at(corner + block_corner(x, y)))
        }))
    }

    /// Each block, with its corner within the tile.
    pub fn blocks(&self) -> impl Iterator<Item = (Point, &Block)> {
        let blocks = self.0.as_flattened().iter().enumerate();
        blocks.map(|(index, block)| (block_corner(index % 4, index / 4), block))
    }

    pub fn add_to(&self, pattern: &mut Pattern, corner: Point) {
        for (within, block) in self.blocks().filter(|(_, block)| !block.is_empty()) {
            pattern.superpose_block(corner + within, block);
        }
    }

    /// The bounds count from the tile's corner.
    pub fn census(&self) -> Census {
        let live = self.blocks().filter(|(_, block)| !block.is_empty());
        live.map(|(corner, block)| block.census(corner)).sum()
    }

    pub fn has_life_in(&self, plane: usize) -> bool {
        self.0.as_flattened().iter().any(|block| *block.plane(plane) != [0; 64])
    }

    pub fn flip(&mut self, flips: &Self) {
        for (block, flips) in self.0.as_flattened_mut().iter_mut().zip(flips.0.as_flattened()) {
            block.flip(flips);
        }
    }
}

fn block_corner(x: usize, y: usize) -> Point {
    const { assert!(TILE_SIDE == 4 * Block::SIDE) };
    Point::new(x as i64 * Block::SIDE, y as i64 * Block::SIDE)
}
