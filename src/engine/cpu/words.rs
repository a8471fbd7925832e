//! A tile as the CPU engine keeps it.

use crate::engine::tiles::{TILE_SIDE, Tile};

pub const TILE_ROWS: usize = TILE_SIDE as usize;
pub const TILE_WORDS: usize = TILE_ROWS / 32;

/// One plane of a tile. Rows lie next to each other, so that a vector holds one word of several.
pub type PlaneWords = [[u32; TILE_ROWS]; TILE_WORDS];

#[derive(Clone)]
#[repr(align(64))]
pub struct Words(pub [PlaneWords; 3]);

pub static NO_WORDS: Words = Words([[[0; TILE_ROWS]; TILE_WORDS]; 3]);

impl Words {
    pub fn empty() -> Box<Self> {
        Box::new(NO_WORDS.clone())
    }

    /// A block's row is two words.
    pub fn from_tile(tile: &Tile) -> Box<Self> {
        let mut words = Self::empty();
        for (plane, columns) in words.0.iter_mut().enumerate() {
            for (word, column) in columns.iter_mut().enumerate() {
                for (rows, blocks) in column.chunks_exact_mut(64).zip(&tile.0) {
                    for (half, cells) in rows.iter_mut().zip(blocks[word / 2].0[plane]) {
                        *half = (cells >> (word % 2 * 32)) as u32;
                    }
                }
            }
        }
        words
    }

    pub fn to_tile(&self) -> Tile {
        let mut tile = Tile::EMPTY;
        for (plane, columns) in self.0.iter().enumerate() {
            for (word, column) in columns.iter().enumerate() {
                for (rows, blocks) in column.chunks_exact(64).zip(&mut tile.0) {
                    for (&half, cells) in rows.iter().zip(&mut blocks[word / 2].0[plane]) {
                        *cells |= u64::from(half) << (word % 2 * 32);
                    }
                }
            }
        }
        tile
    }
}
