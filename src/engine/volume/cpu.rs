//! Generations of a volume on all cores, in the widest vectors that the processor has.
//!
//! The volume is cut into *bands*: 16 rows of one layer. A core walks down through the layers at one
//! band, so that the sum over each layer's 3×3 cells is made once and serves three layers. A band
//! with no life in it or beside it is not looked at.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{UVec3, UVec4};
use rayon::prelude::*;

use super::sums::{self, CountRule};
use crate::engine::cpu::Vectors;
use crate::model::{Colour, Solid, Texel, VolumeWorld};

const BAND_ROWS: usize = 16;

/// The layers that a core steps in one go. It also sums the layer above them and the layer below.
const WALK: usize = 16;

/// Fewer texels than this are stepped sooner than other threads can be woken.
const WORTH_SHARING: usize = 1 << 13;

/// The words in the widest vector, by which a loop can overrun.
const SPARE: usize = 16;

struct Generation {
    cells: Solid,
    /// For each band, layer by layer, whether it may have life.
    lives: Vec<bool>,
}

pub struct CpuVolume {
    world: VolumeWorld,
    level: Level,
    rule: CountRule,
    /// The current generation first.
    copies: [Generation; 2],
}

/// A band with the rows above and below it. A spare texel lies between each row and the next, and
/// holds the cells beyond both their ends. So a cell's neighbours are always so many words away,
/// and a loop can run through the whole band.
struct PaddedBand {
    is_empty: bool,
    /// The three planes, and in a texel's fourth word the cells that are alive in any.
    cells: Vec<u32>,
    /// For the band's own rows, the count of each cell and its neighbours in this layer.
    counts: Vec<u32>,
}

/// One core's buffers.
struct Walker<'a> {
    volume: &'a Source<'a>,
    /// Above, here and below.
    padded: [PaddedBand; 3],
    row_sums: [Vec<u32>; 2],
    next: Vec<u32>,
}

/// What all cores read.
struct Source<'a> {
    world: VolumeWorld,
    rule: &'a CountRule,
    now: &'a Generation,
    size: UVec3,
    /// The texels in a row, and the bands in a layer.
    row_length: usize,
    bands: usize,
}

fn bands_in(size: UVec3) -> usize {
    (size.y as usize).div_ceil(BAND_ROWS)
}

impl CpuVolume {
    pub fn new(vectors: Vectors, world: VolumeWorld, cells: Solid) -> Self {
        let size = cells.size();
        let band_length = BAND_ROWS * size.x.div_ceil(32) as usize;
        let bands = (0..size.z).flat_map(|z| cells.layer(z).chunks(band_length));
        let lives: Vec<bool> =
            bands.map(|band| band.iter().any(|&texel| texel != [0; 4])).collect();
        let older = Generation { cells: Solid::empty(size), lives: vec![false; lives.len()] };
        let copies = [Generation { cells, lives }, older];
        Self { world, level: vectors.level, rule: CountRule::of(world), copies }
    }

    pub fn cells(&self) -> &Solid {
        &self.copies[0].cells
    }

    pub fn set(&mut self, place: UVec3, colour: Colour) {
        let Generation { cells, lives } = &mut self.copies[0];
        lives[place.z as usize * bands_in(cells.size()) + place.y as usize / BAND_ROWS] = true;
        cells.set(place, colour);
    }

    /// Steps one generation and returns 1, or returns `most` if no cell is alive.
    pub fn advance(&mut self, most: u64) -> u64 {
        let [now, next] = &mut self.copies;
        let size = now.cells.size();
        let row_length = size.x.div_ceil(32) as usize;
        let bands = bands_in(size);
        let live_texels = now.lives.iter().filter(|&&lives| lives).count() * BAND_ROWS * row_length;
        if live_texels == 0 {
            return most;
        }
        let source = Source { world: self.world, rule: &self.rule, now, size, row_length, bands };
        let walks = next.cells.texels_mut().par_chunks_mut(WALK * now.cells.layer_length());
        let walks = walks.zip(next.lives.par_chunks_mut(WALK * bands)).enumerate();
        let fewest = if live_texels < WORTH_SHARING { usize::MAX } else { 1 };
        walks.with_min_len(fewest).for_each_init(
            || Walker::new(&source),
            |walker, (walk, (texels, lives))| {
                dispatch!(self.level, simd => walker.walk(simd, (walk * WALK) as u32, texels, lives));
            },
        );
        self.copies.reverse();
        1
    }
}

impl Source<'_> {
    /// Whether a band of a layer, or one beside it, may have life.
    fn is_near_life(&self, z: Option<u32>, band: usize) -> bool {
        let Some(z) = z else { return false };
        let near = [-1, 0, 1].map(|by| self.world.beside(band as u32, by, self.bands as u32));
        let layer = &self.now.lives[z as usize * self.bands..];
        near.into_iter().flatten().any(|band| layer[band as usize])
    }

    fn rows_in(&self, band: usize) -> usize {
        BAND_ROWS.min(self.size.y as usize - band * BAND_ROWS)
    }

    /// The words from one row of a padded band to the next.
    fn pitch(&self) -> usize {
        4 * (self.row_length + 1)
    }

    /// Copies a band and the rows beside it into the `cells` of a padded band.
    #[inline(always)]
    fn load(&self, z: u32, band: usize, cells: &mut [u32]) {
        let with_alive = |[red, green, blue, _]: Texel| [red, green, blue, red | green | blue];
        let length = self.row_length;
        let last_bit = (self.size.x - 1) % 32;
        let texels = cells.as_chunks_mut::<4>().0;
        texels[0] = [0; 4];
        for row in 0..self.rows_in(band) + 2 {
            let y = self.world.beside((band * BAND_ROWS) as u32, row as i32 - 1, self.size.y);
            let [before, padded @ ..] = &mut texels[row * (length + 1)..][..length + 2] else {
                continue;
            };
            padded[length] = [0; 4];
            let Some(y) = y else {
                padded.fill([0; 4]);
                continue;
            };
            let stored = &self.now.cells.layer(z)[y as usize * length..][..length];
            for (to, &from) in padded.iter_mut().zip(stored) {
                *to = with_alive(from);
            }
            if self.world.wraps {
                let (first, last) = (padded[0], padded[length - 1]);
                let beyond = &mut padded[self.size.x as usize / 32];
                for word in 0..4 {
                    before[word] |= last[word] >> last_bit << 31;
                    beyond[word] |= (first[word] & 1) << (self.size.x % 32);
                }
            }
        }
    }
}

impl<'a> Walker<'a> {
    fn new(volume: &'a Source<'a>) -> Self {
        let words = || vec![0; (BAND_ROWS + 2) * volume.pitch() + 2 * SPARE];
        let padded = || PaddedBand { is_empty: true, cells: words(), counts: words().repeat(4) };
        let padded = [padded(), padded(), padded()];
        Self { volume, padded, row_sums: [words(), words()], next: words() }
    }

    /// Steps the layers from `first` into `texels`, and notes which of their bands have life.
    #[inline(always)]
    fn walk<S: Simd>(&mut self, simd: S, first: u32, texels: &mut [Texel], lives: &mut [bool]) {
        let volume = self.volume;
        let layers = lives.len() / volume.bands;
        let layer_length = volume.now.cells.layer_length();
        let has_life = |below: i32| {
            let z = volume.world.beside(first, below, volume.size.z);
            z.is_some_and(|z| {
                volume.now.lives[z as usize * volume.bands..][..volume.bands].contains(&true)
            })
        };
        if !lives.contains(&true) && !(-1..=layers as i32).any(has_life) {
            return;
        }
        for band in 0..volume.bands {
            // The first two iterations only load the layer above and the first layer.
            for below in -1..=layers as i32 {
                self.padded.rotate_left(1);
                self.load(simd, volume.world.beside(first, below, volume.size.z), band);
                let Ok(layer) = usize::try_from(below - 1) else { continue };
                let own =
                    &mut texels[layer * layer_length + band * BAND_ROWS * volume.row_length..];
                let own = &mut own[..volume.rows_in(band) * volume.row_length];
                let lives = &mut lives[layer * volume.bands + band];
                if self.padded.iter().any(|padded| !padded.is_empty) {
                    *lives = self.step(simd, own);
                } else if std::mem::take(lives) {
                    own.fill([0; 4]);
                }
            }
        }
    }

    /// Loads a band of layer `z` as the lowest of the three. `z` is `None` beyond a side.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, z: Option<u32>, band: usize) {
        let volume = self.volume;
        let padded = &mut self.padded[2];
        let z = z.filter(|_| volume.is_near_life(z, band));
        let was_empty = std::mem::replace(&mut padded.is_empty, z.is_none());
        let Some(z) = z else {
            if !was_empty {
                padded.cells.fill(0);
                padded.counts.fill(0);
            }
            return;
        };
        volume.load(z, band, &mut padded.cells);
        let pitch = volume.pitch();
        let rows = volume.rows_in(band);
        sums::along_rows(simd, &padded.cells, (rows + 2) * pitch, &mut self.row_sums);
        let cells = &padded.cells[4..];
        let row_sums = &self.row_sums;
        let counts = &mut padded.counts;
        match volume.world.rule.has_diagonals {
            true => sums::across_rows::<S, true>(simd, cells, row_sums, pitch, rows, counts),
            false => sums::across_rows::<S, false>(simd, cells, row_sums, pitch, rows, counts),
        }
    }

    /// Writes the next generation of the middle band, and returns whether it has a live cell.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, own: &mut [Texel]) -> bool {
        let volume = self.volume;
        let pitch = volume.pitch();
        let length = volume.row_length;
        let layers =
            self.padded.each_ref().map(|padded| (&padded.cells[4 + pitch..], &padded.counts[..]));
        let words = own.len() / length * pitch;
        let next = &mut self.next;
        match volume.world.rule.has_diagonals {
            true => sums::across_layers::<S, true>(simd, volume.rule, layers, words, next),
            false => sums::across_layers::<S, false>(simd, volume.rule, layers, words, next),
        }
        let on_board = u32::MAX >> (volume.size.x.wrapping_neg() % 32);
        let mut life = UVec4::ZERO;
        let stepped = next.as_chunks::<4>().0.chunks(length + 1);
        for (row, stepped) in own.chunks_mut(length).zip(stepped) {
            for (index, (texel, &stepped)) in row.iter_mut().zip(stepped).enumerate() {
                let kept = if index + 1 < length { u32::MAX } else { on_board };
                let cells = UVec4::from(stepped) & UVec4::new(kept, kept, kept, 0);
                *texel = cells.into();
                life |= cells;
            }
        }
        life != UVec4::ZERO
    }
}
