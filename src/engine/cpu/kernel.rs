//! Steps one tile by several generations, back and forth between two sets of windows.
//!
//! `N` windows are stepped together. Under superposition that is one, a plane at a time. Under
//! majority it is four: the three planes, and the cells that are alive in any.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::{Level, Simd, SimdBase, dispatch};

use super::sides::Sides;
use super::window::{self, DEALT, MARGINS, MOST_LANES, Window};
use super::words::{NO_WORDS, Words};
use crate::engine::circuit::{Circuit, Column, Conway, Neighbours, Orthogonal, Sum2, Table};
use crate::engine::tiles::Job;
use crate::model::{ColourLaw, Neighbourhood, Rule, World};

/// Of the four windows under majority.
const ALIVE: usize = 3;

thread_local! {
    static SCRATCH: RefCell<Vec<Window>> = RefCell::new(vec![Window::EMPTY; 8]);
}

struct Task<'a> {
    job: &'a Job,
    around: [&'a Words; 9],
    sides: Sides,
    depth: i32,
    scratch: &'a mut [Window],
    output: &'a mut Words,
}

/// Replaces `output`, whose memory is reused, with the job's tile after `depth` generations.
pub fn step_tile(
    level: Level,
    world: World,
    job: &Job,
    around: &[Option<&Words>; 9],
    depth: u32,
    output: &mut Option<Box<Words>>,
) {
    let mut words = output.take().unwrap_or_else(Words::empty);
    let (around, sides) =
        (around.map(|tile| tile.unwrap_or(&NO_WORDS)), Sides::new(world.space, job));
    let any_life = SCRATCH.with_borrow_mut(|scratch| {
        let task = Task { job, around, sides, depth: depth as i32, scratch, output: &mut words };
        match (world.rule, world.rule.neighbourhood) {
            (Rule::CONWAY, _) => task.run(level, world.law, Conway),
            (Rule::ORTHOGONAL, _) => task.run(level, world.law, Orthogonal),
            (rule, Neighbourhood::Moore) => task.run(level, world.law, Table::<true>::new(rule)),
            (rule, Neighbourhood::VonNeumann) => {
                task.run(level, world.law, Table::<false>::new(rule))
            }
        }
    });
    *output = any_life.then_some(words);
}

impl Task<'_> {
    /// Says whether the output may have any life.
    fn run(mut self, level: Level, law: ColourLaw, circuit: impl Circuit) -> bool {
        match law {
            ColourLaw::Majority => dispatch!(level, simd => self.step::<_, _, 4>(simd, circuit, 0..3)),
            ColourLaw::Superposition => (0..3).fold(false, |any_life, plane| {
                any_life | dispatch!(level, simd => self.step::<_, _, 1>(simd, circuit, plane..plane + 1))
            }),
        }
    }

    #[inline(always)]
    fn step<S: Simd, C: Circuit, const N: usize>(
        &mut self,
        simd: S,
        circuit: C,
        planes: Range<usize>,
    ) -> bool {
        let [from, to, ..] = self.scratch.as_chunks_mut::<N>().0 else {
            unreachable!("the scratch has two sets")
        };
        let (mut from, mut to) = (from, to);
        let (first, end) = self.job.part_on_board();
        let needed = |generations_left: i32| {
            let reach = generations_left + self.sides.extra_reach();
            window::rows(first.y - reach..end.y + reach)
        };

        for (window, plane) in from.iter_mut().zip(planes.clone()) {
            window.load(
                self.job,
                self.around.map(|tile| &tile.0[plane]),
                self.depth + self.sides.extra_reach(),
            );
        }
        if let [red, green, blue, alive] = from.as_mut_slice() {
            let [red, green, blue] = [red, green, blue].map(|window| window.0.as_flattened());
            for (((alive, red), green), blue) in
                alive.0.as_flattened_mut().iter_mut().zip(red).zip(green).zip(blue)
            {
                *alive = red | green | blue;
            }
        }
        let Some(live) = from[N - 1].live_rows(needed(self.depth)) else {
            planes.for_each(|plane| self.output.0[plane].as_flattened_mut().fill(0));
            return false;
        };

        // Only rows that life can reach are stepped, and the rows just beyond them stay empty.
        let reachable = live.start - self.depth as usize..live.end + self.depth as usize;
        let reachable = whole_vectors(overlap(&reachable, &needed(self.depth)), MOST_LANES);
        for (from, to) in from.iter_mut().zip(to.iter_mut()) {
            from.deal::<S, false>(simd, reachable.clone());
            to.empty_row(reachable.start - 1);
            to.empty_row(reachable.end);
        }
        for generations_left in (0..self.depth).rev() {
            let rows = whole_vectors(overlap(&reachable, &needed(generations_left)), S::u32s::LEN);
            for row in rows.clone().step_by(S::u32s::LEN) {
                Rows { simd, circuit, from, to, row }.step();
            }
            self.sides.apply(to, rows);
            (from, to) = (to, from);
        }
        let own = whole_vectors(overlap(&reachable, &needed(0)), S::u32s::LEN);
        for (window, plane) in from.iter_mut().zip(planes) {
            window.deal::<S, true>(simd, own.clone());
            window.store(self.job, own.clone(), &mut self.output.0[plane]);
        }
        true
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

fn whole_vectors(rows: Range<usize>, lanes: usize) -> Range<usize> {
    rows.start / lanes * lanes..rows.end.next_multiple_of(lanes)
}

/// One vector of rows, about to be stepped by one generation.
struct Rows<'a, S, C, const N: usize> {
    simd: S,
    circuit: C,
    from: &'a [Window; N],
    to: &'a mut [Window; N],
    row: usize,
}

type Columns<S, const N: usize> = [Column<<S as Simd>::u32s>; N];
type Sums<S, const N: usize> = [Sum2<<S as Simd>::u32s>; N];

impl<S: Simd, C: Circuit, const N: usize> Rows<'_, S, C, N> {
    /// Goes round the nine words. The margins lie between the last and the first.
    #[inline(always)]
    fn step(mut self) {
        let (margins, first, last) =
            (self.columns(MARGINS), self.columns(DEALT[0]), self.columns(DEALT[7]));
        let [of_margins, of_first, of_last] =
            [sums::<S, N>(margins), sums::<S, N>(first), sums::<S, N>(last)];
        let (mut before_margins, mut after_margins, mut before_first, mut after_last) =
            (of_margins, of_margins, of_last, of_first);
        for i in 0..N {
            before_margins[i] = of_margins[i].up(of_last[i]);
            after_margins[i] = of_margins[i].down(of_first[i]);
            before_first[i] = of_last[i].up(of_margins[i]);
            after_last[i] = of_first[i].down(of_margins[i]);
        }
        self.emit(MARGINS, before_margins, margins, after_margins);

        let (mut before, mut here) = (before_first, first);
        for word in 0..6 {
            let after = self.columns(DEALT[word + 1]);
            self.emit(DEALT[word], before, here, sums::<S, N>(after));
            (before, here) = (sums::<S, N>(here), after);
        }
        self.emit(DEALT[6], before, here, of_last);
        self.emit(DEALT[7], sums::<S, N>(here), last, after_last);
    }

    #[inline(always)]
    fn columns(&self, word: usize) -> Columns<S, N> {
        let mut columns = [self.column(0, word); N];
        for (window, column) in columns.iter_mut().enumerate().skip(1) {
            *column = self.column(window, word);
        }
        columns
    }

    #[inline(always)]
    fn column(&self, window: usize, word: usize) -> Column<S::u32s> {
        let rows = &self.from[window].0[word][self.row - 1..][..S::u32s::LEN + 2];
        let above = S::u32s::from_slice(self.simd, &rows[..S::u32s::LEN]);
        let cells = S::u32s::from_slice(self.simd, &rows[1..=S::u32s::LEN]);
        Column::new(C::DIAGONALS, above, cells, S::u32s::from_slice(self.simd, &rows[2..]))
    }

    /// Stores the next generation of a word.
    #[inline(always)]
    fn emit(&mut self, word: usize, left: Sums<S, N>, here: Columns<S, N>, right: Sums<S, N>) {
        let count = Neighbours::new(left[N - 1], here[N - 1], right[N - 1]);
        let mut next = [self.circuit.lives(here[N - 1].cells, count); N];
        if N > ALIVE {
            // A newborn has the planes that most of its parents have, or else all three.
            let (alive, born) = (next[ALIVE], !here[ALIVE].cells);
            for plane in 0..ALIVE {
                next[plane] = self
                    .circuit
                    .most(Neighbours::new(left[plane], here[plane], right[plane]), count);
            }
            let white = !(next[0] | next[1] | next[2]);
            for plane in 0..ALIVE {
                next[plane] = (here[plane].cells | (next[plane] | white) & born) & alive;
            }
        }
        for (window, cells) in self.to.iter_mut().zip(next) {
            cells.store_slice(&mut window.0[word][self.row..][..S::u32s::LEN]);
        }
    }
}

#[inline(always)]
fn sums<S: Simd, const N: usize>(columns: Columns<S, N>) -> Sums<S, N> {
    let mut sums = [columns[0].sideways; N];
    for (sum, column) in sums.iter_mut().zip(columns) {
        *sum = column.sideways;
    }
    sums
}
