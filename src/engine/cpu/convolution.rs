//! One generation of a [`Convolution`], a [panel](Panel) at a time. `shaders/wide` does the same on the GPU.
//!
//! The table of prefix sums is made a row at a time, and only the rows that the taps still need are kept. As soon as
//! the table reaches a margin below a row of cells, that row is stepped.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};
use rayon::prelude::*;

use super::generation::Kernel;
use super::pass::Task;
use super::patches::Patches;
use super::plane_group::{Effort, PlaneGroup};
use super::words::{NO_WORDS, TILE_ROWS, TILE_WORDS, Words};
use crate::engine::tiles::{Panel, Piece, Slot};
use crate::model::logic::{Convolution, Runs, fade, is_state};
use crate::model::{BitPlanes, each_bit_plane};

/// The effort that a tile is charged for each cell that an effect travels: the same as for a whole window.
const TILE_EFFORT: u64 = 300;

/// Spare entries at each end of a row of the table, for diagonal steps and for a last word that is cut short.
const SPARE: usize = 32;

/// A word of cells, as two vectors with a lane for each cell.
type Lanes<S> = [u32x16<S>; 2];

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
            let mut table = Table::new(self, rule, panel);
            let lives = &rule.lives[(kernel.generation % 2) as usize];
            dispatch!(kernel.level, simd => table.step(simd, lives, tasks));
        });
        let tiles: usize = work.iter().map(|(_, tasks)| tasks.len()).sum();
        self.effort = Effort { all: tiles as u64 * TILE_EFFORT * u64::from(travel + 2), dense: 0 };
        work.into_iter().for_each(|(_, tasks)| self.finish(tasks));
    }
}

struct Table<'a> {
    group: &'a PlaneGroup,
    rule: &'a Convolution,
    panel: &'a Panel<'a>,
    margin: usize,
    /// The length of a row, with its spare entries.
    stride: usize,
    /// The last `2 * margin + 1` rows.
    ring: Vec<u32>,
    /// For each step that leads down, the last rows as they were after that step.
    earlier: Vec<Vec<u32>>,
    /// The states that count, with their weights.
    counted: Vec<(u8, u32)>,
}

impl<'a> Table<'a> {
    fn new(group: &'a PlaneGroup, rule: &'a Convolution, panel: &'a Panel<'a>) -> Self {
        let margin = rule.margin() as usize;
        let stride = (panel.size.x as usize + 2 * SPARE).next_multiple_of(16);
        let weights = (0..=u8::MAX).zip(rule.state_weights.iter().map(|&weight| u32::from(weight)));
        Self {
            group,
            rule,
            panel,
            margin,
            stride,
            ring: vec![0; stride * (2 * margin + 1)],
            earlier: rule.steps.iter().map(|step| vec![0; stride * step.y as usize]).collect(),
            counted: weights.filter(|&(_, weight)| weight > 0).collect(),
        }
    }

    fn start_of(&self, y: usize) -> usize {
        y % (2 * self.margin + 1) * self.stride
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, lives: &[Runs; 2], tasks: &mut [Task<'_>]) {
        let panel = self.panel;
        let planes = self.group.planes.len();
        let mut taps: Vec<Vec<(usize, u32)>> = vec![Vec::new(); self.rule.taps.len()];
        let mut y = 0;
        for (piece, sources) in panel.rows.iter().zip(panel.sources.chunks(panel.columns.len())) {
            for row in piece.start..piece.start + piece.length {
                self.load_row(simd, y, sources, row);
                self.sum_row(y);
                y += 1;
                let Some(middle) = y.checked_sub(self.margin + 1).filter(|&at| at >= self.margin)
                else {
                    continue;
                };
                for (placed, list) in taps.iter_mut().zip(&self.rule.taps) {
                    placed.clear();
                    placed.extend(list.iter().map(|tap| {
                        let start = self.start_of(middle.wrapping_add_signed(tap.y as isize));
                        (
                            (start + self.margin + SPARE).wrapping_add_signed(tap.x as isize),
                            tap.weight as u32,
                        )
                    }));
                }
                for (task, &(job, corner)) in tasks.iter_mut().zip(&panel.jobs) {
                    let (first, end) = job.part_on_board();
                    let row = middle as i32 - corner.y;
                    if !(first.y..end.y).contains(&row) {
                        continue;
                    }
                    let old = self.group.cells(job.slot()).unwrap_or(&NO_WORDS);
                    let new = task.output.get_or_insert_with(|| NO_WORDS[..planes].into());
                    for word in first.x as usize / 32..(end.x as usize).div_ceil(32) {
                        let x = (corner.x + 32 * word as i32) as usize - self.margin;
                        let mut verdicts = self.verdicts(simd, &taps[0], x, lives);
                        if let [_, odd_taps] = &taps[..] {
                            let odd = 0xaaaa_aaaa_u32
                                .rotate_left((panel.parity + middle + x + self.margin) as u32 % 2);
                            let others = self.verdicts(simd, odd_taps, x, lives);
                            verdicts = [0, 1].map(|own| verdicts[own] & !odd | others[own] & odd);
                        }
                        let on_board = u32::MAX >> (32 * (word as i32 + 1) - end.x).max(0);
                        let mut bits = bits_of(old, word, row as usize);
                        let is_alive = bits[0] & verdicts[1] | !bits[0] & verdicts[0];
                        fade(&mut bits[..planes], is_alive & on_board, self.rule.states);
                        new.iter_mut()
                            .zip(bits)
                            .for_each(|(words, cells)| words.0[word][row as usize] = cells);
                    }
                }
            }
        }
        for task in tasks {
            let old = self.group.cells(task.job.slot()).unwrap_or(&NO_WORDS);
            task.changes = Patches::NONE;
            for (new, old) in task.output.iter().flatten().zip(old) {
                task.changes.add_differences(simd, [new, old], 0..TILE_ROWS as i32);
            }
            task.affects = task.changes.affects();
        }
    }

    /// Fills row `y` of the table with the weights of the cells in one `row` of some tiles.
    #[inline(always)]
    fn load_row<S: Simd>(&mut self, simd: S, y: usize, sources: &[Slot], row: usize) {
        const BITS: [u32; 16] =
            [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
        let zero = u32x16::splat(simd, 0);
        let mut x = self.start_of(y) + SPARE;
        let mut weights = [[0; 16]; 2 * TILE_WORDS];
        for (&Piece { start, length, .. }, &slot) in self.panel.columns.iter().zip(sources) {
            let part = &mut self.ring[x..x + length];
            x += length;
            let Some(tile) = self.group.cells(slot) else {
                part.fill(0);
                continue;
            };
            for word in start / 32..(start + length).div_ceil(32) {
                let bits = bits_of(tile, word, row);
                let mut lanes = [zero; 2];
                for &(state, weight) in &self.counted {
                    let cells = is_state(&bits[..tile.len()], state);
                    for (half, lanes) in lanes.iter_mut().enumerate() {
                        let bit = u32x16::splat(simd, cells >> (16 * half))
                            & u32x16::load_array_ref(simd, &BITS);
                        *lanes = bit.simd_eq(0).select(*lanes, u32x16::splat(simd, weight));
                    }
                }
                lanes[0].store_array(&mut weights[2 * word]);
                lanes[1].store_array(&mut weights[2 * word + 1]);
            }
            part.copy_from_slice(&weights.as_flattened()[start..start + length]);
        }
    }

    /// Sums row `y` along each of the rule's steps.
    #[inline(always)]
    fn sum_row(&mut self, y: usize) {
        let (start, width) = (self.start_of(y) + SPARE, self.panel.size.x as usize);
        let row = &mut self.ring[start..start + width];
        for (step, earlier) in self.rule.steps.iter().zip(&mut self.earlier) {
            match (step.x as usize, step.y as usize) {
                (1, 0) => {
                    let mut sum = 0_u32;
                    for entry in &mut *row {
                        sum = sum.wrapping_add(*entry);
                        *entry = sum;
                    }
                }
                (across, 0) => {
                    (across..width).for_each(|x| row[x] = row[x].wrapping_add(row[x - across]))
                }
                (_, down) => {
                    let above = &mut earlier[y % down * self.stride..];
                    for (entry, added) in
                        row.iter_mut().zip(&above[(SPARE as i32 - step.x) as usize..])
                    {
                        *entry = entry.wrapping_add(*added);
                    }
                    above[SPARE..SPARE + width].copy_from_slice(row);
                }
            }
        }
    }

    /// For the 32 cells from the `x`th that is stepped, those whose sums give a birth, and those whose sums let them survive.
    #[inline(always)]
    fn verdicts<S: Simd>(
        &self,
        simd: S,
        taps: &[(usize, u32)],
        x: usize,
        lives: &[Runs; 2],
    ) -> [u32; 2] {
        let mut sums: Lanes<S> = [u32x16::splat(simd, 0); 2];
        for &(start, weight) in taps {
            let (left, right) = self.ring[start + x..][..32].split_at(16);
            sums[0] += u32x16::from_slice(simd, left) * weight;
            sums[1] += u32x16::from_slice(simd, right) * weight;
        }
        let mut verdicts = [0; 2];
        for (verdict, runs) in verdicts.iter_mut().zip(lives) {
            for run in runs {
                let (first, span) = (*run.start() as u32, run.start().abs_diff(*run.end()));
                for (half, &sums) in sums.iter().enumerate() {
                    *verdict |= ((sums - first).simd_le(span).to_bitmask() as u32) << (16 * half);
                }
            }
        }
        verdicts
    }
}

#[inline(always)]
fn bits_of(tile: &[Words], word: usize, row: usize) -> BitPlanes<u32> {
    each_bit_plane(|plane| tile.get(plane).map_or(0, |words| words.0[word][row]))
}
