//! Moves tiles between the host and the pool.

use glam::UVec3;
use rayon::prelude::*;

use super::layout::{TILE_BYTES, TILE_ROWS, TILE_WORDS, Texel};
use super::pool::{Age, Pool};
use crate::device::{Commands, Gpu};
use crate::engine::tiles::{Slot, Tile};
use crate::fault::Result;

type TexelRow = [Texel; TILE_WORDS as usize];

const TILE: UVec3 = UVec3::new(TILE_WORDS, TILE_ROWS, 1);

#[cfg(test)]
thread_local! {
    /// The bytes of tiles that this thread has sent to the GPU.
    pub static UPLOADED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// Buffers for transfers come from memory that the host can map, of which a card may have little.
const LARGEST_TRANSFER: u64 = 4 << 20;

/// The most tiles that one buffer carries. Its rows are padded to twice their length.
pub fn most_tiles(gpu: &Gpu) -> usize {
    (gpu.device.limits().max_buffer_size.min(LARGEST_TRANSFER) / (2 * TILE_BYTES)) as usize
}

impl Pool {
    /// Writes tiles over the current copy of some slots.
    pub async fn write(
        &self,
        commands: &mut Commands,
        slots: &[Slot],
        tiles: &[Tile],
    ) -> Result<()> {
        let mut rows = vec![TexelRow::default(); tiles.len() * TILE_ROWS as usize];
        let chunks = rows.par_chunks_mut(TILE_ROWS as usize).zip(tiles).with_min_len(32);
        chunks.for_each(|(rows, tile)| {
            rows.iter_mut().enumerate().for_each(|(y, row)| *row = pack(tile, y));
        });
        #[cfg(test)]
        UPLOADED.set(UPLOADED.get() + size_of_val(&rows[..]));
        commands.write(&self.places(Age::Current, slots), TILE, rows.as_flattened()).await
    }

    /// Empties both copies of some slots.
    pub fn clear(&self, commands: &mut Commands, slots: &[Slot]) {
        let both = [Age::Current, Age::Older].map(|age| self.places(age, slots));
        commands.clear::<Texel>(&both.concat(), TILE);
    }

    /// Submits, and returns the current copy of each slot.
    pub async fn read(&self, commands: Commands, slots: &[Slot]) -> Result<Vec<Tile>> {
        let texels: Vec<Texel> = commands.read(&self.places(Age::Current, slots), TILE).await?;
        let mut tiles = vec![Tile::EMPTY; slots.len()];
        for (tile, rows) in tiles.iter_mut().zip(texels.as_chunks().0.chunks(TILE_ROWS as usize)) {
            rows.iter().enumerate().for_each(|(y, row)| unpack(tile, y, row));
        }
        Ok(tiles)
    }
}

/// A block's row is two texels.
fn pack(tile: &Tile, y: usize) -> TexelRow {
    std::array::from_fn(|word| {
        let [red, green, blue] =
            tile.0[y / 64][word / 2].row(y % 64).map(|cells| (cells >> (word % 2 * 32)) as u32);
        [red, green, blue, 0]
    })
}

fn unpack(tile: &mut Tile, y: usize, row: &TexelRow) {
    for (block, [left, right]) in tile.0[y / 64].iter_mut().zip(row.as_chunks().0) {
        let words = [0, 1, 2].map(|plane| u64::from(left[plane]) | u64::from(right[plane]) << 32);
        block.set_row(y % 64, words);
    }
}
