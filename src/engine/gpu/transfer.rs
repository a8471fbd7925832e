//! Moves tiles between the host and the pool.

use glam::UVec3;
use rayon::prelude::*;

use super::layout::{TILE_ROWS, TILE_WORDS, Texel};
use super::pool::{Age, Pool};
use crate::device::{Commands, Gpu};
use crate::engine::tiles::{Slot, Tile};
use crate::fault::Result;
use crate::model::BitPlanes;

type TexelRow = [Texel; TILE_WORDS as usize];

const TILE: UVec3 = UVec3::new(TILE_WORDS, TILE_ROWS, 1);

#[cfg(test)]
thread_local! {
    /// The bytes of tiles that this thread has sent to the GPU.
    pub static UPLOADED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// Buffers for transfers come from memory that the host can map, of which a card may have little.
const LARGEST_TRANSFER: u64 = 4 << 20;

impl Pool {
    /// The most tiles that one buffer carries. Its rows are padded to twice their length.
    pub fn most_in_transfer(&self, gpu: &Gpu) -> usize {
        (gpu.device.limits().max_buffer_size.min(LARGEST_TRANSFER) / (2 * self.layout.tile_bytes()))
            as usize
    }

    /// The rows of all the parts of a tile.
    fn tile_rows(&self) -> usize {
        (TILE_ROWS * self.layout.parts) as usize
    }

    /// Writes tiles over the current copy of some slots.
    pub async fn write(
        &self,
        commands: &mut Commands,
        slots: &[Slot],
        tiles: &[Tile],
    ) -> Result<()> {
        let mut rows = vec![TexelRow::default(); tiles.len() * self.tile_rows()];
        let chunks = rows.par_chunks_mut(self.tile_rows()).zip(tiles).with_min_len(32);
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
        for (tile, rows) in tiles.iter_mut().zip(texels.as_chunks().0.chunks(self.tile_rows())) {
            rows.iter().enumerate().for_each(|(y, row)| unpack(tile, y, row));
        }
        Ok(tiles)
    }
}

/// `row` counts through all the parts of a tile. A block's row is two texels of each part.
fn pack(tile: &Tile, row: usize) -> TexelRow {
    let (part, y) = (row / TILE_ROWS as usize, row % TILE_ROWS as usize);
    std::array::from_fn(|word| {
        let block = &tile.0[y / 64][word / 2];
        [0, 1, 2, 3].map(|plane| (block.plane(4 * part + plane)[y % 64] >> (word % 2 * 32)) as u32)
    })
}

fn unpack(tile: &mut Tile, row: usize, texels: &TexelRow) {
    let (part, y) = (row / TILE_ROWS as usize, row % TILE_ROWS as usize);
    for (block, [left, right]) in tile.0[y / 64].iter_mut().zip(texels.as_chunks().0) {
        let mut words = BitPlanes::default();
        for plane in 0..4 {
            words[4 * part + plane] = u64::from(left[plane]) | u64::from(right[plane]) << 32;
        }
        block.superpose_row(y % 64, words);
    }
}
