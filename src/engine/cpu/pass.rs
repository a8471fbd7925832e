//! One pass over some tiles of a plane group. Each goes on a tape or through a window, whichever is less work.

use std::cell::RefCell;
use std::ops::{Add, Range};

use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

use super::band::Band;
use super::generation::Kernel;
use super::patches::{Around, Awake, PATCH, Patches};
use super::plane_group::{Cells, Effort, PlaneGroup, WORTH_SHARING};
use super::sides::Sides;
use super::tape;
use super::window::{SPAN, Window};
use super::words::{NO_WORDS, Words};
use crate::engine::program::Code;
use crate::engine::tiles::Job;
use crate::model::{BIT_PLANES, Space};

/// A tape is stepped once it has this many rows, while its tiles are still in the first-level cache.
const LONG_TAPE: usize = 512;

/// The most tasks in one parallel chunk, since the last pass may be no guide to their effort.
const LARGEST_CHUNK: usize = 256;

/// Busy tiles are searched for changes once in this many deep passes. Doing so after each would be a tenth of the work
/// in a dense soup. A program is slower than a counted rule, so there they are searched after each.
const PASSES_PER_DIFF: u32 = 8;

/// A thread's buffers. Each pair is stepped from one into the other and back.
struct Scratch {
    windows: [Vec<Window>; 2],
    tapes: [Vec<Window>; 2],
    /// What is on the tapes: a task, its awake patches, and the row at which they start.
    waiting: Vec<(usize, Awake, usize)>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = {
        let pair = || [(); 2].map(|()| vec![Window::EMPTY; BIT_PLANES]);
        Scratch { windows: pair(), tapes: pair(), waiting: Vec::new() }.into()
    };
}

/// One tile's part in a pass.
pub struct Task<'a> {
    pub job: &'a Job,
    pub output: Cells,
    pub changes: Patches,
    pub affects: Around,
}

#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub group: &'a PlaneGroup,
    pub kernel: Kernel<'a>,
    pub space: Space,
    /// How many cells an effect can travel in this pass.
    pub depth: u32,
    /// Whether a tile that was busy is assumed to have changed all over, without comparing its cells.
    pub assumes_change: bool,
}

impl PlaneGroup {
    /// Steps the jobs' awake patches from the current copy into the older, on at most so many `threads`.
    pub fn pass(
        &mut self,
        kernel: Kernel<'_>,
        space: Space,
        jobs: &[Job],
        depth: u32,
        threads: usize,
    ) {
        let mut tasks: Vec<Task<'_>> = Vec::with_capacity(jobs.len());
        for job in jobs {
            if self.is_near_change(job) {
                tasks.push(self.task(job));
            }
        }
        let assumes_change = depth > tape::DEEPEST
            && !matches!(kernel.code, Code::Program(_))
            && !self.passes.is_multiple_of(PASSES_PER_DIFF);
        let pass = Pass { group: self, kernel, space, depth, assumes_change };
        // A few chunks for each thread, and more if they would be so long as to leave a thread idle at the end.
        let worth = (self.effort.all * kernel.weight / WORTH_SHARING) as usize;
        let chunks = match threads < rayon::current_num_threads() {
            true => worth.min(threads),
            false => worth.min(4 * threads).max(worth / 16),
        };
        let chunks = chunks.max(tasks.len() / LARGEST_CHUNK);
        self.effort = match chunks {
            0 | 1 => pass.run(&mut tasks),
            _ => {
                let length = tasks.len().div_ceil(chunks).clamp(1, LARGEST_CHUNK);
                let chunks = tasks.par_chunks_mut(length).with_max_len(1);
                chunks.map(|tasks| pass.run(tasks)).reduce(Effort::default, Effort::add)
            }
        };
        self.finish(tasks);
    }

    /// Takes a tile's older copy, to be written over.
    pub fn task<'a>(&mut self, job: &'a Job) -> Task<'a> {
        Task {
            job,
            output: self.older[job.slot() as usize].take(),
            changes: Patches::NONE,
            affects: 0,
        }
    }

    pub fn finish(&mut self, tasks: Vec<Task<'_>>) {
        for task in tasks {
            self.older[task.job.slot() as usize] = task.output;
            self.next_changes.push((task.job.slot(), task.changes, task.affects));
        }
    }

    /// A quick test of whether any change is near enough to affect a job's tile.
    fn is_near_change(&self, job: &Job) -> bool {
        let mut affected = 0;
        let mut any = 0;
        for (index, &slot) in job.around.iter().enumerate() {
            affected |= self.affects[slot as usize] >> (8 - index);
            any |= self.affects[slot as usize];
        }
        affected & 1 == 1 || (any != 0 && job.has_seam())
    }
}

impl Pass<'_> {
    pub fn run(self, tasks: &mut [Task<'_>]) -> Effort {
        SCRATCH.with_borrow_mut(
            |scratch| dispatch!(self.kernel.level, simd => self.step(simd, scratch, tasks)),
        )
    }

    /// One for each plane, and under majority another for the cells that are alive in any.
    #[inline(always)]
    fn window_count(self) -> usize {
        self.group.planes.len() + usize::from(self.kernel.has_union)
    }

    #[inline(always)]
    fn step<S: Simd>(self, simd: S, scratch: &mut Scratch, tasks: &mut [Task<'_>]) -> Effort {
        let Self { group, space, depth, .. } = self;
        let mut effort = Effort::default();
        let mut tape_end = tape::ROWS.start;
        for index in 0..tasks.len() {
            let job = tasks[index].job;
            let mut changes = [&Patches::NONE; 9];
            for (changes, &slot) in changes.iter_mut().zip(&job.around) {
                *changes = group.changes(slot);
            }
            let awake = Awake::after(simd, job, changes, depth);
            if awake.lanes == 0 {
                continue;
            }
            let mut around = [&NO_WORDS[..]; 9];
            for (cells, &slot) in around.iter_mut().zip(&job.around) {
                *cells = group.cells(slot).unwrap_or(&NO_WORDS);
            }

            let length = tape::length(&awake);
            let rows = awake.rows();
            let on_tape = tape::effort(length);
            let in_window = SPAN as u32 * (rows.len() / PATCH + 2) as u32;
            let is_dense = on_tape > in_window;
            let fits_tape = depth <= tape::DEEPEST && !matches!(self.kernel.code, Code::Sums(_));
            let is_taped = !is_dense && fits_tape && is_clear(space, job, &awake, &rows);
            if is_taped {
                const {
                    let longest = (SPAN * 34 * 3 / 4 + 1) * PATCH;
                    assert!(tape::ROWS.start + LONG_TAPE + longest <= tape::ROWS.end);
                }
                for (plane, tape) in scratch.tapes[0][..group.planes.len()].iter_mut().enumerate() {
                    let free = &mut tape.0.as_flattened_mut()[tape_end..];
                    tape::gather(simd, &awake, &around, plane, free);
                }
                scratch.waiting.push((index, awake, tape_end));
                tape_end += length as usize * PATCH;
            } else {
                let next = tasks.get(index + 1).and_then(|task| group.cells(task.job.around[5]));
                let (sides, next) = (Sides::new(space, job), next.unwrap_or_default());
                let band = Band { job, around: &around, sides, rows, next };
                self.step_band(&band, scratch, &mut tasks[index]);
            }
            if tape_end >= tape::ROWS.start + LONG_TAPE {
                self.step_tapes(scratch, std::mem::replace(&mut tape_end, tape::ROWS.start), tasks);
            }
            let cost = match self.kernel.code {
                _ if is_taped => on_tape,
                // Larger than Life skips a window's empty words.
                Code::Sums(_) => in_window / SPAN as u32 * (awake.columns().len() as u32 / 32 + 1),
                _ => in_window,
            };
            let all = u64::from(cost * (depth + 2)) * self.window_count() as u64;
            effort = effort + Effort { all, dense: if is_dense { all } else { 0 } };
        }
        self.step_tapes(scratch, tape_end, tasks);
        effort
    }

    #[inline(always)]
    fn output(self, cells: &mut Cells) -> &mut [Words] {
        cells.get_or_insert_with(|| NO_WORDS[..self.group.planes.len()].into())
    }

    #[inline(never)]
    fn step_band(self, band: &Band<'_>, scratch: &mut Scratch, task: &mut Task<'_>) {
        let windows = scratch.windows.each_mut().map(|set| &mut set[..self.window_count()]);
        let output = self.output(&mut task.output);
        dispatch!(self.kernel.level, simd => {
            band.step(simd, self.kernel, self.depth as i32, windows, output);
            if self.assumes_change && self.group.is_busy(task.job.slot()) {
                task.changes = Patches::ALL;
            } else {
                for (new, old) in output.iter().zip(band.around[4]) {
                    task.changes.add_differences(simd, [new, old], band.rows.clone());
                }
            }
            task.affects = task.changes.affects();
        });
    }

    /// Steps the tapes, which run up to row `end`, and gives each waiting task its part.
    #[inline(never)]
    fn step_tapes(self, scratch: &mut Scratch, end: usize, tasks: &mut [Task<'_>]) {
        let Scratch { tapes, waiting, .. } = scratch;
        if waiting.is_empty() {
            return;
        }
        let [from, to] = tapes.each_mut().map(|set| &mut set[..self.window_count()]);
        dispatch!(self.kernel.level, simd => {
            if self.kernel.has_union {
                Window::unite(from, tape::ROWS.start..end);
            }
            self.kernel.step_tapes(from, to, tape::ROWS.start..end, self.depth);
            let stepped = if self.depth.is_multiple_of(2) { from } else { to };
            for (index, awake, start) in waiting.iter() {
                let Task { job, output, changes, affects } = &mut tasks[*index];
                let old = self.group.cells(job.slot()).unwrap_or(&NO_WORDS);
                for ((new, old), tape) in self.output(output).iter_mut().zip(old).zip(&*stepped) {
                    tape::scatter(simd, awake, &tape.0.as_flattened()[*start..], old, new, changes);
                }
                *affects = changes.affects();
            }
        });
        waiting.clear();
    }
}

/// Whether the awake patches are out of reach of any wall or seam. A reflected birth lands one cell further in than a
/// wall's other effects reach.
#[inline(always)]
fn is_clear(space: Space, job: &Job, awake: &Awake, rows: &Range<i32>) -> bool {
    let reach = tape::DEEPEST as i32 + 1;
    let axes = space.axes();
    let seams = job.seams();
    [&awake.columns(), rows].into_iter().enumerate().all(|(axis, cells)| {
        let is_plain = |side: usize| axes[axis].wraps() && !seams[axis][side];
        (cells.start - reach >= job.low[axis] || is_plain(0))
            && (cells.end + reach <= job.high[axis] || is_plain(1))
    })
}
