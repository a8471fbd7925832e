//! Counts cells: in whole tiles for the directory, and in bins for the display.
//! The loops are plain, and are dispatched only so that they are compiled with vectors and POPCNT.

use fearless_simd::{Level, dispatch};
use glam::UVec2;
use rayon::prelude::*;

use super::words::{NO_WORDS, TILE_ROWS, TILE_WORDS, Words};
use crate::engine::tiles::{Report, Slot, TileMap};
use crate::model::{BinGrid, Census, Densities, Density, Point, Population, Rect};

pub fn report(level: Level, current: Option<&Words>, older: Option<&Words>) -> Report {
    if current.is_none() && older.is_none() {
        return Report::default();
    }
    dispatch!(level, _ => survey(current.unwrap_or(&NO_WORDS), older.unwrap_or(&NO_WORDS)))
}

#[inline(always)]
fn survey(Words([red, green, blue]): &Words, Words(older): &Words) -> Report {
    let (mut counts, mut life, mut change) = ([0; 4], Found::NOTHING, Found::NOTHING);
    for word in 0..TILE_WORDS {
        for row in 0..TILE_ROWS {
            let [red, green, blue] = [red[word][row], green[word][row], blue[word][row]];
            let alive = red | green | blue;
            counts[0] += red.count_ones();
            counts[1] += green.count_ones();
            counts[2] += blue.count_ones();
            counts[3] += alive.count_ones();
            life.add(word, row, alive);
            change.add(
                word,
                row,
                red ^ older[0][word][row]
                    | green ^ older[1][word][row]
                    | blue ^ older[2][word][row],
            );
        }
    }
    Report {
        census: Census { population: Population::from_counts(counts), bounds: life.bounds() },
        change: change.bounds(),
    }
}

/// Cells, seen from the top and from the side.
struct Found {
    columns: [u32; TILE_WORDS],
    rows: [u32; TILE_ROWS],
}

impl Found {
    const NOTHING: Self = Self { columns: [0; TILE_WORDS], rows: [0; TILE_ROWS] };

    #[inline(always)]
    fn add(&mut self, word: usize, row: usize, cells: u32) {
        self.columns[word] |= cells;
        self.rows[row] |= cells;
    }

    fn bounds(&self) -> Option<Rect> {
        let ends = |words: &[u32]| {
            Some((
                words.iter().position(|&cells| cells != 0)?,
                words.iter().rposition(|&cells| cells != 0)?,
            ))
        };
        let ((top, bottom), (first, last)) = (ends(&self.rows)?, ends(&self.columns)?);
        let left = 32 * first as u32 + self.columns[first].trailing_zeros();
        let right = 32 * (last as u32 + 1) - self.columns[last].leading_zeros();
        Some(Rect::between(
            Point::new(left.into(), top as i64),
            Point::new(right.into(), bottom as i64 + 1),
        ))
    }
}

pub fn densities<'a>(
    level: Level,
    map: &TileMap,
    grid: BinGrid,
    tile: impl Fn(Slot) -> Option<&'a Words> + Sync,
) -> Densities {
    let mut bins: Vec<Density> = vec![[0; 4]; grid.size.element_product() as usize];
    bins.par_chunks_mut(grid.size.x as usize).enumerate().with_min_len(16).for_each(|(y, row)| {
        dispatch!(level, _ => {
            for (x, density) in (0..).zip(row) {
                let cell = map.offset + (UVec2::new(x, y as u32) << grid.level);
                if let Some(words) = tile(map.slot_under(cell)) {
                    *density = bin_density(words, cell % TILE_ROWS as u32, grid.level);
                }
            }
        });
    });
    Densities { grid, bins }
}

#[inline(always)]
fn bin_density(words: &Words, corner: UVec2, level: u32) -> Density {
    let (side, x, y) = (1_usize << level, corner.x as usize, corner.y as usize);
    let columns = u32::MAX >> (32 - side.min(32)) << (x % 32);
    let mut density = [0; 4];
    for (share, plane) in density.iter_mut().zip(&words.0) {
        let mut count = 0;
        for word in &plane[x / 32..(x + side).div_ceil(32)] {
            for cells in &word[y..y + side] {
                count += (cells & columns).count_ones();
            }
        }
        *share = (count * (Densities::FULL >> (2 * level))) as u16;
    }
    density
}
