//! Steps whole rows of one tile by several generations, back and forth between two sets of windows.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase};

use super::generation::Kernel;
use super::sides::Sides;
use super::sums;
use super::window::{self, MOST_LANES, Window};
use super::words::{TILE_ROWS, Words};
use crate::engine::program::Code;
use crate::engine::tiles::Job;

/// Some rows of a job's tile.
pub struct Band<'a> {
    pub job: &'a Job,
    pub around: &'a [&'a [Words]; 9],
    pub sides: Sides,
    pub rows: Range<i32>,
    /// The cells to the right of the tile that will be stepped next, which are the ones that it will find uncached.
    pub next: &'a [Words],
}

impl Band<'_> {
    /// Steps the band by `depth` generations into `output`. For Larger than Life, it makes one generation, and `depth`
    /// is the range.
    #[inline(always)]
    pub fn step<S: Simd>(
        &self,
        simd: S,
        kernel: Kernel<'_>,
        depth: i32,
        [mut from, mut to]: [&mut [Window]; 2],
        output: &mut [Words],
    ) {
        let (first, end) = self.job.part_on_board();
        let own = self.rows.start.max(first.y)..self.rows.end.min(end.y);
        if own.is_empty() {
            return;
        }
        let within = |generations: i32| {
            let reach = generations + self.sides.extra_reach();
            own.start - reach..own.end + reach
        };
        let needed = |generations_left: i32| window::rows(within(generations_left));

        // Most tiles of a dense board can be interleaved as they are loaded, and restored as they are stored.
        let is_whole = [first.x..end.x, own.clone()].iter().all(|cells| cells.len() == TILE_ROWS)
            && !self.job.has_seam()
            && !matches!(kernel.code, Code::Sums(_));
        for (plane, window) in from.iter_mut().enumerate().take(output.len()) {
            let around = self.around.map(|tile| &tile[plane]);
            match is_whole {
                true => window.load_whole(simd, around),
                false => window.load(self.job, around, within(depth)),
            }
        }
        if kernel.has_union {
            Window::unite(from, 0..Window::WORDS);
        }
        let mut live: Option<Range<usize>> = None;
        for window in &from[if kernel.has_union { output.len() } else { 0 }..] {
            if let Some(rows) = window.live_rows(needed(depth)) {
                live = Some(live.map_or(rows.clone(), |live| {
                    live.start.min(rows.start)..live.end.max(rows.end)
                }));
            }
        }
        let Some(live) = live else {
            output.iter_mut().for_each(|words| from[0].store(self.job, own.clone(), 0..0, words));
            return;
        };

        // Only rows that life can reach are stepped, and the rows just beyond them stay empty.
        let reachable = live.start - depth as usize..live.end + depth as usize;
        let reachable = whole_vectors(overlap(&reachable, &needed(depth)), MOST_LANES);
        if let Code::Sums(sums) = kernel.code {
            let rows = whole_vectors(overlap(&reachable, &needed(0)), S::u32s::LEN);
            sums::step(kernel.level, sums, &from[0], &mut to[0], rows.clone());
            return to[0].store(self.job, own, rows, &mut output[0]);
        }
        for (from, to) in from.iter_mut().zip(to.iter_mut()) {
            if !is_whole {
                from.interleave::<S, false>(simd, reachable.clone());
            }
            to.empty_row(reachable.start - 1);
            to.empty_row(reachable.end);
        }
        for generations_left in (0..depth).rev() {
            let rows = whole_vectors(overlap(&reachable, &needed(generations_left)), S::u32s::LEN);
            let done = (depth - 1 - generations_left) as u32;
            // A large board does not fit the caches, so what is needed next is fetched a part with each generation.
            if self.rows.len() == TILE_ROWS {
                output.iter().chain(self.next).for_each(|words| words.prefetch_part(done as usize));
            }
            kernel.after(done).step_windows(from, to, rows.clone());
            self.sides.apply(to, rows);
            (from, to) = (to, from);
        }
        let stepped = whole_vectors(overlap(&reachable, &needed(0)), S::u32s::LEN);
        for (window, words) in from.iter_mut().zip(output) {
            if is_whole {
                window.store_whole(simd, stepped.clone(), words);
            } else {
                window.interleave::<S, true>(simd, stepped.clone());
                window.store(self.job, own.clone(), stepped.clone(), words);
            }
        }
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

fn whole_vectors(rows: Range<usize>, lanes: usize) -> Range<usize> {
    rows.start / lanes * lanes..rows.end.next_multiple_of(lanes)
}
