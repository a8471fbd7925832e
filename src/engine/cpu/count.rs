//! Counts cells: in whole tiles for the directory, and in bins for the display.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::UVec2;
use rayon::prelude::*;

use super::words::{NO_WORDS, TILE_ROWS, TILE_WORDS, Words};
use crate::engine::tiles::{Slot, TileMap};
use crate::model::{
    BinGrid, BitPlanes, Census, Densities, Density, Grain, Layout, Point, Population, Rect,
    count_bin,
};

/// A tile's bit-planes. Planes that are known to be equal point to the same words.
pub type Planes<'a> = BitPlanes<Option<&'a Words>>;

/// The bounds are relative to the tile's corner.
pub fn census(level: Level, planes: Planes<'_>) -> Census {
    let Some(&first) = planes.iter().flatten().next() else { return Census::default() };
    let (counts, bounds) = if planes.iter().flatten().all(|&words| std::ptr::eq(words, first)) {
        let (_, any, bounds) = dispatch!(level, simd => survey(simd, [first]));
        let [red, green, blue, ..] = planes.map(|plane| plane.map_or(0, |_| any));
        ([red, green, blue, any], bounds)
    } else if planes[3..].iter().any(Option::is_some) {
        let planes = planes.map(|plane| plane.unwrap_or(&NO_WORDS[0]));
        let ([red, green, blue, ..], any, bounds) = dispatch!(level, simd => survey(simd, planes));
        ([red, green, blue, any], bounds)
    } else {
        let planes = [0, 1, 2].map(|plane| planes[plane].unwrap_or(&NO_WORDS[0]));
        let ([red, green, blue], any, bounds) = dispatch!(level, simd => survey(simd, planes));
        ([red, green, blue, any], bounds)
    };
    Census { population: Population::from_counts(counts), bounds }
}

/// The cells in each plane and in any, and the box around them.
#[inline(always)]
fn survey<S: Simd, const N: usize>(simd: S, planes: [&Words; N]) -> ([u32; N], u32, Option<Rect>) {
    let zero = S::u32s::splat(simd, 0);
    let mut counts = [zero; N];
    let mut any = zero;
    // The union of the live cells down each column, and along each row.
    let (mut columns, mut rows) = ([zero; TILE_WORDS], [0; TILE_ROWS]);
    for (index, seen) in rows.chunks_exact_mut(S::u32s::LEN).enumerate() {
        let vector = index * S::u32s::LEN..(index + 1) * S::u32s::LEN;
        let mut across = zero;
        for word in 0..TILE_WORDS {
            for words in planes {
                across |= S::u32s::from_slice(simd, &words.0[word][vector.clone()]);
            }
        }
        if across.simd_eq(zero).all_true() {
            continue;
        }
        across.store_slice(seen);
        for (word, column) in columns.iter_mut().enumerate() {
            let mut alive = zero;
            for (count, words) in counts.iter_mut().zip(planes) {
                let cells = S::u32s::from_slice(simd, &words.0[word][vector.clone()]);
                *count += cells.count_ones();
                alive |= cells;
            }
            any += alive.count_ones();
            *column |= alive;
        }
    }
    let columns = columns.map(|column| column.as_slice().iter().fold(0, |all, cells| all | cells));
    let sum = |counts: S::u32s| counts.as_slice().iter().sum::<u32>();
    (counts.map(sum), sum(any), bounds(&columns, &rows))
}

fn bounds(columns: &[u32], rows: &[u32]) -> Option<Rect> {
    let is_live = |&word: &u32| word != 0;
    let ends = |words: &[u32]| words.iter().position(is_live).zip(words.iter().rposition(is_live));
    let ((first, last), (top, bottom)) = (ends(columns)?, ends(rows)?);
    let left = 32 * first as u32 + columns[first].trailing_zeros();
    let right = 32 * (last as u32 + 1) - columns[last].leading_zeros();
    let corner = Point::new(left.into(), top as i64);
    Some(Rect::between(corner, Point::new(right.into(), bottom as i64 + 1)))
}

/// The loops are plain, and are dispatched only so that they are compiled with vectors and POPCNT.
pub fn densities<'a>(
    level: Level,
    layout: Layout,
    map: &TileMap,
    grid: BinGrid,
    tile: impl Fn(Slot) -> Planes<'a> + Sync,
) -> Densities {
    let mut bins: Vec<Density> = vec![[0; 4]; grid.size.element_product() as usize];
    bins.par_chunks_mut(grid.size.x as usize).enumerate().with_min_len(16).for_each(|(y, row)| {
        dispatch!(level, _ => {
            let mut planes = Planes::default();
            for (x, density) in (0..).zip(row) {
                let cell = map.offset + (UVec2::new(x, y as u32) << grid.level);
                if x == 0 || cell.x.is_multiple_of(TILE_ROWS as u32) {
                    planes = tile(map.slot_under(cell));
                }
                if !layout.has_colours() {
                    if planes[0].is_some() {
                        let words = words_of_bin(planes, cell % TILE_ROWS as u32, grid.level);
                        *density = grid.density_in(layout, count_bin(layout, words));
                    }
                    continue;
                }
                for (share, words) in density[..3].iter_mut().zip(planes) {
                    if let Some(words) = words {
                        *share = bin_share(words, cell % TILE_ROWS as u32, grid.level);
                    }
                }
            }
        });
    });
    Densities { grid, grain: Grain::Plain, bins }
}

/// The words of a bin in all bit-planes, without the cells outside it.
#[inline(always)]
fn words_of_bin(
    planes: Planes<'_>,
    corner: UVec2,
    level: u32,
) -> impl Iterator<Item = BitPlanes<u64>> {
    let side = 1_usize << level;
    let [x, y] = corner.to_array().map(|at| at as usize);
    let columns = u32::MAX >> (32 - side.min(32)) << (x % 32);
    let places = (x / 32..(x + side).div_ceil(32))
        .flat_map(move |word| (y..y + side).map(move |row| (word, row)));
    places.map(move |(word, row)| {
        planes.map(|words| words.map_or(0, |words| (words.0[word][row] & columns).into()))
    })
}

#[inline(always)]
fn bin_share(words: &Words, corner: UVec2, level: u32) -> u16 {
    let side = 1_usize << level;
    let x = corner.x as usize;
    let y = corner.y as usize;
    let columns = u32::MAX >> (32 - side.min(32)) << (x % 32);
    let mut count = 0;
    for word in &words.0[x / 32..(x + side).div_ceil(32)] {
        for cells in &word[y..y + side] {
            count += (cells & columns).count_ones();
        }
    }
    (count * (Densities::FULL >> (2 * level))) as u16
}
