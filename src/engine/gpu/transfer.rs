//! Moves tiles between the host and the pool.

use super::pool::{Age, Pool, TEXEL_BYTES, TILE_ROWS, TILE_WORDS};
use crate::Result;
use crate::device::Readback;
use crate::engine::tiles::{Slot, Tile};

type Texel = [u32; 4];
type TexelRow = [Texel; TILE_WORDS as usize];

const TILE: wgpu::Extent3d =
    wgpu::Extent3d { width: TILE_WORDS, height: TILE_ROWS, depth_or_array_layers: 1 };

#[cfg(test)]
thread_local! {
    /// The bytes of tiles that this thread has sent to the GPU.
    pub static UPLOADED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

impl Pool {
    /// Queues a tile to be written over a slot's current copy.
    pub fn write(&self, slot: Slot, tile: &Tile) {
        let rows: Vec<TexelRow> = (0..TILE_ROWS as usize).map(|y| pack(tile, y)).collect();
        self.write_rows(Age::Current, slot, &rows);
    }

    /// Queues both copies of a slot to be emptied.
    pub fn clear(&self, slot: Slot) {
        static EMPTY: [TexelRow; TILE_ROWS as usize] = [[[0; 4]; _]; _];
        self.write_rows(Age::Current, slot, &EMPTY);
        self.write_rows(Age::Older, slot, &EMPTY);
    }

    fn write_rows(&self, age: Age, slot: Slot, rows: &[TexelRow]) {
        #[cfg(test)]
        UPLOADED.set(UPLOADED.get() + size_of_val(rows));
        let bytes_per_row = Some(TILE_WORDS * TEXEL_BYTES);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        self.gpu.queue.write_texture(
            self.place(age, slot),
            bytemuck::cast_slice(rows),
            layout,
            TILE,
        );
    }

    /// The current copy of each slot.
    pub fn read(&self, slots: &[Slot]) -> Result<Vec<Tile>> {
        const PITCH: u32 = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT;
        const STRIDE: usize = (PITCH * TILE_ROWS) as usize;
        let mut tiles = vec![Tile::EMPTY; slots.len()];
        let most = (self.gpu.device.limits().max_buffer_size / STRIDE as u64) as usize;
        for (slots, tiles) in slots.chunks(most).zip(tiles.chunks_mut(most)) {
            let readback = Readback::new(&self.gpu, (slots.len() * STRIDE) as u64);
            let mut encoder = self.gpu.encoder();
            for (index, &slot) in slots.iter().enumerate() {
                let rows = readback.rows((index * STRIDE) as u64, PITCH);
                encoder.copy_texture_to_buffer(self.place(Age::Current, slot), rows, TILE);
            }
            readback.read(&self.gpu, encoder, |bytes| {
                for (tile, padded) in tiles.iter_mut().zip(bytes.chunks(STRIDE)) {
                    for (y, row) in padded.chunks(PITCH as usize).enumerate() {
                        unpack(tile, y, bytemuck::from_bytes(&row[..size_of::<TexelRow>()]));
                    }
                }
            })?;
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
        block.set_row(
            y % 64,
            [0, 1, 2].map(|plane| u64::from(left[plane]) | u64::from(right[plane]) << 32),
        );
    }
}
