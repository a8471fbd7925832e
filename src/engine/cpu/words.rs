//! A tile as the CPU engine keeps it.

use bytemuck::Zeroable;

use crate::engine::prefetch::prefetch;
use crate::engine::tiles::{TILE_SIDE, Tile};
use crate::model::{BIT_PLANES, BitPlanes};

pub const TILE_ROWS: usize = TILE_SIDE as usize;
pub const TILE_WORDS: usize = TILE_ROWS / 32;

/// One bit-plane of a tile. Rows lie next to each other, so that a vector holds one word of several.
#[derive(Clone, Zeroable)]
#[repr(align(64))]
pub struct Words(pub [[u32; TILE_ROWS]; TILE_WORDS]);

pub static NO_WORDS: BitPlanes<Words> = [const { Words([[0; TILE_ROWS]; TILE_WORDS]) }; BIT_PLANES];

impl Words {
    /// Copies one plane of a tile. Each 64-bit row of a block becomes two words.
    pub fn of(tile: &Tile, plane: usize) -> Self {
        let mut words = Self::zeroed();
        for (word, column) in words.0.iter_mut().enumerate() {
            for (rows, blocks) in column.chunks_exact_mut(64).zip(&tile.0) {
                for (half, cells) in rows.iter_mut().zip(blocks[word / 2].plane(plane)) {
                    *half = (cells >> (word % 2 * 32)) as u32;
                }
            }
        }
        words
    }

    /// Starts to bring one sixteenth into the cache.
    #[inline(always)]
    pub fn prefetch_part(&self, nth: usize) {
        let part = &self.0[nth / 2 % TILE_WORDS][nth % 2 * TILE_ROWS / 2..][..TILE_ROWS / 2];
        part.iter().step_by(16).for_each(prefetch);
    }

    pub fn add_to(&self, tile: &mut Tile, plane: usize) {
        for (word, column) in self.0.iter().enumerate() {
            for (rows, blocks) in column.chunks_exact(64).zip(&mut tile.0) {
                for (&half, cells) in rows.iter().zip(blocks[word / 2].plane_mut(plane)) {
                    *cells |= u64::from(half) << (word % 2 * 32);
                }
            }
        }
    }
}
