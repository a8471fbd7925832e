//! One generation of a [`Convolution`], a [panel](Panel) at a time. `shaders/wide` does the same on the GPU.
//!
//! The table of prefix sums is made a row at a time, and only the rows that the taps still need are kept. As soon as
//! the table reaches a margin below a row of cells, that row is stepped.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, dispatch, u32x16};
use glam::IVec2;
use rayon::prelude::*;

use super::generation::Kernel;
use super::pass::Task;
use super::patches::Patches;
use super::plane_group::{Effort, PlaneGroup};
use super::words::{NO_WORDS, TILE_ROWS, TILE_WORDS};
use crate::engine::tiles::{Panel, Piece, Slot};
use crate::model::BIT_PLANES;
use crate::model::logic::{Convolution, Runs, fade};

/// The effort that a tile is charged for each cell that an effect travels: the same as for a whole window.
const TILE_EFFORT: u64 = 300;

/// Spare entries at each end of a row of the table, for diagonal steps and for words that a side cuts short.
const SPARE: usize = 32;

impl PlaneGroup {
    /// Steps the panels' tiles from the current copy into the older.
    pub fn convolve(
        &mut self,
        kernel: Kernel<'_>,
        rule: &Convolution,
        panels: &[Panel<'_>],
        travel: u32,
    ) {
        let mut work: Vec<(&Panel<'_>, Vec<Task<'_>>)> = Vec::new();
        for panel in panels {
            if panel.sources.iter().any(|&slot| self.affects[slot as usize] != 0) {
                work.push((panel, panel.jobs.iter().map(|&(job, _)| self.task(job)).collect()));
            }
        }
        work.par_iter_mut().for_each(|(panel, tasks)| {
            let lives = &rule.lives[(kernel.generation % 2) as usize];
            if rule.sums.start().abs_diff(*rule.sums.end()) <= u16::MAX.into() {
                let mut table = Table::<u16>::new(self, rule, panel);
                dispatch!(kernel.level, simd => table.step(simd, lives, tasks));
            } else {
                let mut table = Table::<u32>::new(self, rule, panel);
                dispatch!(kernel.level, simd => table.step(simd, lives, tasks));
            }
        });
        let tiles: usize = work.iter().map(|(_, tasks)| tasks.len()).sum();
        self.effort = Effort { all: tiles as u64 * TILE_EFFORT * u64::from(travel + 2), dense: 0 };
        work.into_iter().for_each(|(_, tasks)| self.finish(tasks));
    }
}

/// For each word of a tile, in reading order, the cells whose sums give a birth, and those whose sums let them survive.
type Verdicts = [[[u32; 2]; TILE_WORDS]; TILE_ROWS];

/// An entry of the table. Sums may wrap, so an entry need only tell apart the sums that a cell can have.
trait Entry: SimdIntElement + 'static {
    type Eight<S: Simd>: SimdInt<S, Element = Self>;
    type Sixteen<S: Simd>: SimdInt<S, Element = Self>;

    fn wrapped(number: u32) -> Self;

    fn plus(self, other: Self) -> Self;
}

macro_rules! entries {
    ($($entry:ty: $eight:ident $sixteen:ident),+) => {$(
        impl Entry for $entry {
            type Eight<S: Simd> = fearless_simd::$eight<S>;
            type Sixteen<S: Simd> = fearless_simd::$sixteen<S>;

            #[inline(always)]
            fn wrapped(number: u32) -> Self {
                number as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )+};
}

entries!(u16: u16x8 u16x16, u32: u32x8 u32x16);

struct Table<'a, E> {
    group: &'a PlaneGroup,
    rule: &'a Convolution,
    panel: &'a Panel<'a>,
    margin: usize,
    /// The length of a row, with its spare entries.
    stride: usize,
    /// The last `2 * margin + 1` rows.
    ring: Vec<E>,
    /// Whether the first step is along a row. A row is then summed along it as it is loaded.
    sums_on_loading: bool,
    /// For each byte of cells, their entries: 0 and 1, or their prefix sums.
    expansions: [[E; 8]; 256],
    /// The other steps, each with the last rows as they were after that step, if it leads down.
    steps: Vec<(IVec2, Vec<Vec<E>>)>,
    /// The states that count, with their weights.
    counted: Vec<(u8, u32)>,
}

impl<'a, E: Entry> Table<'a, E> {
    fn new(group: &'a PlaneGroup, rule: &'a Convolution, panel: &'a Panel<'a>) -> Self {
        let margin = rule.margin() as usize;
        let stride = (panel.size.x as usize + 2 * SPARE).next_multiple_of(16);
        let weights = (0..=u8::MAX).zip(rule.state_weights.iter().map(|&weight| u32::from(weight)));
        let sums_on_loading = rule.steps.first() == Some(&IVec2::X);
        let steps = rule.steps[sums_on_loading.into()..].iter();
        let masks: [u8; 8] =
            from_fn(|cell| if sums_on_loading { u8::MAX >> (7 - cell) } else { 1 << cell });
        let expand = |byte: usize| masks.map(|mask| E::wrapped((byte as u8 & mask).count_ones()));
        let rows = |step: IVec2| vec![vec![E::default(); stride]; step.y as usize + 1];
        Self {
            group,
            rule,
            panel,
            margin,
            stride,
            ring: vec![E::default(); stride * (2 * margin + 1)],
            sums_on_loading,
            expansions: from_fn(expand),
            steps: steps.map(|&step| (step, rows(step))).collect(),
            counted: weights.filter(|&(_, weight)| weight > 0).collect(),
        }
    }

    fn start_of(&self, y: usize) -> usize {
        y % (2 * self.margin + 1) * self.stride
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, lives: &[Runs; 2], tasks: &mut [Task<'_>]) {
        let panel = self.panel;
        let mut verdicts: Vec<Verdicts> = vec![[[[0; 2]; TILE_WORDS]; TILE_ROWS]; tasks.len()];
        let mut y = 0;
        for (piece, sources) in panel.rows.iter().zip(panel.sources.chunks(panel.columns.len())) {
            for row in piece.start..piece.start + piece.length {
                self.load_row(simd, y, sources, row);
                self.sum_row(y);
                if y >= 2 * self.margin {
                    self.judge_row(simd, y - self.margin, lives, &mut verdicts);
                }
                y += 1;
            }
        }
        for (task, verdicts) in tasks.iter_mut().zip(&verdicts) {
            self.write_tile(simd, task, verdicts);
        }
    }

    /// Fills row `y` of the table with the weights of the cells in one `row` of some tiles.
    #[inline(always)]
    fn load_row<S: Simd>(&mut self, simd: S, y: usize, sources: &[Slot], row: usize) {
        let mut x = self.start_of(y) + SPARE;
        // The sum of the cells so far, if they are being summed.
        let mut total = 0;
        let mut entries = [[[E::default(); 8]; 4]; TILE_WORDS];
        for (&Piece { start, length, .. }, &slot) in self.panel.columns.iter().zip(sources) {
            let part = &mut self.ring[x..x + length];
            x += length;
            let Some(tile) = self.group.cells(slot) else {
                part.fill(E::wrapped(total));
                continue;
            };
            for word in start / 32..(start + length).div_ceil(32) {
                let mut lanes = [E::Eight::splat(simd, E::wrapped(total)); 4];
                let within = bits_between(start, start + length, word);
                for &(state, weight) in &self.counted {
                    let mut cells = within;
                    for (plane, words) in tile.iter().enumerate() {
                        cells &= words.0[word][row] ^ u32::from(state >> plane & 1).wrapping_sub(1);
                    }
                    let summed = if self.sums_on_loading { cells } else { 0 };
                    for (byte, lanes) in lanes.iter_mut().enumerate() {
                        let own = &self.expansions[(cells >> (8 * byte)) as u8 as usize];
                        let before = (summed & !(u32::MAX << (8 * byte))).count_ones();
                        *lanes += (E::Eight::from_slice(simd, own) + E::wrapped(before))
                            * E::wrapped(weight);
                    }
                    total += summed.count_ones() * weight;
                }
                for (lanes, entries) in lanes.iter().zip(&mut entries[word]) {
                    lanes.store_slice(entries);
                }
            }
            part.copy_from_slice(&entries.as_flattened().as_flattened()[start..start + length]);
        }
    }

    /// Sums row `y` along each of the steps that loading has not dealt with.
    #[inline(always)]
    fn sum_row(&mut self, y: usize) {
        let (start, width) = (self.start_of(y) + SPARE, self.panel.size.x as usize);
        let row = &mut self.ring[start..start + width];
        for (step, earlier) in &mut self.steps {
            earlier.rotate_left(1);
            let [above, .., kept] = &mut earlier[..] else {
                let across = step.x as usize;
                (across..width).for_each(|x| row[x] = row[x].plus(row[x - across]));
                continue;
            };
            let above = &above[(SPARE as i32 - step.x) as usize..];
            for ((entry, added), kept) in row.iter_mut().zip(above).zip(&mut kept[SPARE..]) {
                *entry = entry.plus(*added);
                *kept = *entry;
            }
        }
    }

    /// Finds the verdicts of the cells in row `y` of the table.
    #[inline(always)]
    fn judge_row<S: Simd>(&self, simd: S, y: usize, lives: &[Runs; 2], verdicts: &mut [Verdicts]) {
        let mut placed = Vec::new();
        for (parity, taps) in self.rule.taps.iter().enumerate() {
            placed.clear();
            placed.extend(taps.iter().map(|tap| {
                let start = self.start_of(y.wrapping_add_signed(tap.y as isize)) + SPARE;
                (start as isize + tap.x as isize, E::wrapped(tap.weight as u32))
            }));
            for (verdicts, &(job, corner)) in verdicts.iter_mut().zip(&self.panel.jobs) {
                let (first, end) = job.part_on_board();
                let row = y as i32 - corner.y;
                if !(first.y..end.y).contains(&row) {
                    continue;
                }
                // The cells that these taps are for: all of them, or on a triangular grid every other one.
                let turn = (parity + self.panel.parity + y) as i32 + corner.x;
                let cells = match self.rule.taps.len() {
                    1 => u32::MAX,
                    _ => 0x5555_5555_u32.rotate_left(turn as u32 % 2),
                };
                let words = first.x as usize / 32..(end.x as usize).div_ceil(32);
                for (word, verdicts) in words.clone().zip(&mut verdicts[row as usize][words]) {
                    let x = corner.x as isize + 32 * word as isize;
                    let cells = cells & bits_between(first.x as usize, end.x as usize, word);
                    let [birth, survival] = self.judge_word(simd, &placed, x, lives);
                    verdicts[0] |= birth & cells;
                    verdicts[1] |= survival & cells;
                }
            }
        }
    }

    /// The verdicts of 32 cells from column `x`. Each of the `taps` is an entry of the ring for column 0, and a weight.
    #[inline(always)]
    fn judge_word<S: Simd>(
        &self,
        simd: S,
        taps: &[(isize, E)],
        x: isize,
        lives: &[Runs; 2],
    ) -> [u32; 2] {
        let mut sums = [E::Sixteen::splat(simd, E::default()); 2];
        for &(start, weight) in taps {
            let (left, right) = self.ring[(start + x) as usize..][..32].split_at(16);
            sums[0] += E::Sixteen::from_slice(simd, left) * weight;
            sums[1] += E::Sixteen::from_slice(simd, right) * weight;
        }
        let mut verdicts = [0; 2];
        for (verdict, runs) in verdicts.iter_mut().zip(lives) {
            for run in runs {
                let first = E::wrapped(*run.start() as u32);
                let span = E::wrapped(run.start().abs_diff(*run.end()));
                for (half, &sums) in sums.iter().enumerate() {
                    *verdict |= ((sums - first).simd_le(span).to_bitmask() as u32) << (16 * half);
                }
            }
        }
        verdicts
    }

    /// Writes a tile's next generation, a word of 16 rows at a time.
    #[inline(always)]
    fn write_tile<S: Simd>(&self, simd: S, task: &mut Task<'_>, verdicts: &Verdicts) {
        let planes = self.group.planes.len();
        let old = &self.group.cells(task.job.slot()).unwrap_or(&NO_WORDS)[..planes];
        let new = task.output.get_or_insert_with(|| NO_WORDS[..planes].into());
        let mut bits = [u32x16::splat(simd, 0); BIT_PLANES];
        for (top, verdicts) in (0..).step_by(16).zip(verdicts.as_chunks::<16>().0) {
            for word in 0..TILE_WORDS {
                for (bits, old) in bits.iter_mut().zip(old) {
                    *bits = u32x16::from_slice(simd, &old.0[word][top..top + 16]);
                }
                let mut columns = [[0; 16]; 2];
                for (row, verdicts) in verdicts.iter().enumerate() {
                    [columns[0][row], columns[1][row]] = verdicts[word];
                }
                let birth = u32x16::load_array_ref(simd, &columns[0]);
                let survival = u32x16::load_array_ref(simd, &columns[1]);
                let lives = bits[0] & survival | !bits[0] & birth;
                fade(&mut bits[..planes], lives, self.rule.states);
                for (bits, new) in bits.iter().zip(&mut **new) {
                    bits.store_slice(&mut new.0[word][top..top + 16]);
                }
            }
        }
        task.changes = Patches::NONE;
        for (new, old) in new.iter().zip(old) {
            task.changes.add_differences(simd, [new, old], 0..TILE_ROWS as i32);
        }
        task.affects = task.changes.affects();
    }
}

/// The cells of one `word` of a row that are from `start` to before `end`. There must be some.
#[inline(always)]
fn bits_between(start: usize, end: usize, word: usize) -> u32 {
    u32::MAX << start.saturating_sub(32 * word) & u32::MAX >> (32 * word + 32).saturating_sub(end)
}
