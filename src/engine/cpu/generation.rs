//! The innermost loops, which are all that is compiled once for each kind of rule.
//!
//! `N` windows are stepped together. Under superposition that is one. Under majority it is four: the
//! three planes, and the cells that are alive in any. Under a `History` rule it is the three bits of the state.

use std::ops::Range;

use fearless_simd::{Level, Simd, SimdBase, dispatch};

use super::buffers::{Interleaved, Tape};
use super::window::{MARGINS, ORDER, SPAN, Window};
use super::{excitable, sums};
use crate::engine::circuit::{
    Circuit, Column, STATE_BITS, Sum2, columns, leftwards, next_cells, rightwards, three,
    with_best_circuit, with_circuit,
};
use crate::engine::program::Code;

/// Evaluates `$body` with the circuit of a counted rule, an instruction set, and two sets of windows
/// as arrays.
macro_rules! with_arrays {
    ($level:expr, $gates:ident, $from:ident, $to:ident, $simd:ident, $circuit:ident => $body:expr) => {
        if let ([from], [to]) = (&mut *$from, &mut *$to) {
            let ($from, $to) = (std::array::from_mut(from), std::array::from_mut(to));
            with_best_circuit!($gates, $circuit => dispatch!($level, $simd => $body))
        } else {
            let ($from, $to) = (first::<4>($from), first($to));
            with_circuit!($gates, $circuit => dispatch!($level, $simd => $body))
        }
    };
}

/// A compiled rule, the instruction set to run it on, and the generation that it starts from.
#[derive(Clone, Copy)]
pub struct Kernel<'a> {
    pub level: Level,
    pub code: &'a Code,
    pub generation: u64,
    /// How many times as much work a generation is as one of Conway's rule.
    pub weight: u64,
    /// Whether a window of the cells that are alive in any plane follows the planes' own, as under majority.
    pub has_union: bool,
}

impl Kernel<'_> {
    pub fn after(self, generations: u32) -> Self {
        Self { generation: self.generation.wrapping_add(generations.into()), ..self }
    }

    fn is_odd(self) -> bool {
        self.generation % 2 == 1
    }

    /// Steps `rows` of interleaved windows by one generation. The rows must be whole vectors.
    #[inline(never)]
    pub fn step_windows(self, from: &mut [Window], to: &mut [Window], rows: Range<usize>) {
        match self.code {
            Code::Counted(gates) => with_arrays!(self.level, gates, from, to, simd, circuit => {
                step_windows(simd, circuit, from, to, rows)
            }),
            Code::History(gates) => {
                let (from, to) = (first::<STATE_BITS>(from), first(to));
                with_circuit!(gates, circuit => {
                    dispatch!(self.level, simd => step_windows(simd, circuit, from, to, rows))
                })
            }
            Code::Hexagonal(circuit) => {
                let (from, to) = (first::<1>(from), first(to));
                dispatch!(self.level, simd => step_windows(simd, *circuit, from, to, rows))
            }
            Code::Alternating(both) => {
                let code = &Code::Counted(both[usize::from(self.is_odd())]);
                Kernel { code, ..self }.step_windows(from, to, rows)
            }
            Code::Excitable(code, response) => {
                let runs = excitable::Runs { first: rows.clone(), count: SPAN };
                excitable::step(self.level, *response, from, to, &runs, |excited, fired| {
                    Kernel { code, ..self }.step_windows(excited, fired, rows)
                })
            }
            Code::Program(program) => {
                let mut buffers = Interleaved { from, to, rows };
                dispatch!(self.level, simd => program.step(simd, &mut buffers, self.is_odd()))
            }
            Code::Sums(_) | Code::Convolution(_) => {
                unreachable!("sums need windows in plain order")
            }
        }
    }

    /// Steps `rows` of tapes back and forth, so that an odd `depth` leaves the result in `to`.
    #[inline(never)]
    pub fn step_tapes<'a>(
        self,
        from: &'a mut [Window],
        to: &'a mut [Window],
        rows: Range<usize>,
        depth: u32,
    ) {
        match self.code {
            Code::Counted(gates) => with_arrays!(self.level, gates, from, to, simd, circuit => {
                step_tapes(simd, circuit, from, to, rows, depth)
            }),
            Code::History(gates) => {
                let (from, to) = (first::<STATE_BITS>(from), first(to));
                with_circuit!(gates, circuit => {
                    dispatch!(self.level, simd => step_tapes(simd, circuit, from, to, rows, depth))
                })
            }
            Code::Hexagonal(circuit) => {
                let (from, to) = (first::<1>(from), first(to));
                dispatch!(self.level, simd => step_tapes(simd, *circuit, from, to, rows, depth))
            }
            Code::Alternating(both) => {
                let (mut from, mut to) = (from, to);
                for done in 0..depth {
                    let code = &Code::Counted(both[usize::from(self.after(done).is_odd())]);
                    Kernel { code, ..self }.step_tapes(from, to, rows.clone(), 1);
                    (from, to) = (to, from);
                }
            }
            Code::Excitable(code, response) => {
                let (mut from, mut to) = (from, to);
                let runs = excitable::Runs { first: rows.clone(), count: 1 };
                for _ in 0..depth {
                    excitable::step(self.level, *response, from, to, &runs, |excited, fired| {
                        Kernel { code, ..self }.step_tapes(excited, fired, rows.clone(), 1)
                    });
                    (from, to) = (to, from);
                }
            }
            Code::Program(program) => {
                let mut buffers = Tape { from, to, rows };
                for done in 0..depth {
                    dispatch!(self.level, simd => program.step(simd, &mut buffers, self.after(done).is_odd()));
                    std::mem::swap(&mut buffers.from, &mut buffers.to);
                }
            }
            Code::Sums(sums) if depth == 1 => {
                sums::step_tape(self.level, sums, &from[0], &mut to[0], rows)
            }
            Code::Sums(_) | Code::Convolution(_) => {
                unreachable!("a wide neighbourhood does not fit a tape")
            }
        }
    }
}

/// The first `N` of some windows, as an array.
#[inline(always)]
fn first<const N: usize>(windows: &mut [Window]) -> &mut [Window; N] {
    &mut windows.as_chunks_mut().0[0]
}

#[inline(always)]
fn step_windows<S: Simd, C: Circuit, const N: usize>(
    simd: S,
    circuit: C,
    from: &[Window; N],
    to: &mut [Window; N],
    rows: Range<usize>,
) {
    for row in rows.step_by(S::u32s::LEN) {
        Rows { simd, circuit, from, to, row }.step();
    }
}

#[inline(always)]
fn step_tapes<'a, S: Simd, C: Circuit, const N: usize>(
    simd: S,
    circuit: C,
    mut from: &'a mut [Window; N],
    mut to: &'a mut [Window; N],
    rows: Range<usize>,
    depth: u32,
) {
    // The compiler drops the loop's bounds checks after `max` and `min`, but not after the assertion alone.
    let most = Window::WORDS - S::u32s::LEN - 1;
    assert!(rows.start > 0 && rows.end <= most);
    let rows = rows.start.max(1)..rows.end.min(most);
    for _ in 0..depth {
        let mut row = rows.start;
        while row < rows.end {
            step_tape_rows(simd, circuit, from, to, row);
            row += S::u32s::LEN;
        }
        (from, to) = (to, from);
    }
}

/// One generation of a vector of rows of a tape.
#[inline(always)]
fn step_tape_rows<S: Simd, C: Circuit, const N: usize>(
    simd: S,
    circuit: C,
    from: &[Window; N],
    to: &mut [Window; N],
    row: usize,
) {
    let mut rows = [three(simd, from[0].0.as_flattened(), row); N];
    for index in 1..N {
        rows[index] = three(simd, from[index].0.as_flattened(), row);
    }
    let here = columns(C::NEIGHBOURS, rows);
    let (mut left, mut right) = (rightwards(here), leftwards(here));
    for (left, right) in left.iter_mut().zip(&mut right) {
        *left = Sum2 { ones: left.ones << 1, twos: left.twos << 1 };
        *right = Sum2 { ones: right.ones >> 1, twos: right.twos >> 1 };
    }
    // Iterating over this by value can copy it through memory in misaligned pieces, which makes the loop five times slower.
    let next = next_cells(circuit, left, here, right);
    for index in 0..N {
        next[index].store_slice(&mut to[index].0.as_flattened_mut()[row..][..S::u32s::LEN]);
    }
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
type Reached<S, const N: usize> = (Sums<S, N>, Columns<S, N>);

impl<S: Simd, C: Circuit, const N: usize> Rows<'_, S, C, N> {
    /// Steps the nine words as a ring, in which the margins lie between the last and the first.
    #[inline(always)]
    fn step(mut self) {
        let margins = self.columns(MARGINS);
        let first = self.columns(ORDER[0]);
        let last = self.columns(ORDER[7]);
        let mut before_margins = rightwards(margins);
        let mut after_margins = leftwards(margins);
        let mut before_first = rightwards(last);
        let mut after_last = leftwards(first);
        for i in 0..N {
            before_margins[i] = before_margins[i].up(last[i].rightwards);
            after_margins[i] = after_margins[i].down(first[i].leftwards);
            before_first[i] = before_first[i].up(margins[i].rightwards);
            after_last[i] = after_last[i].down(margins[i].leftwards);
        }
        self.emit(MARGINS, before_margins, margins, after_margins);

        // The compiler would leave a loop rolled, and spend a tenth of the time on moving registers.
        let reached = self.step_word(0, (before_first, first));
        let reached = self.step_word(1, reached);
        let reached = self.step_word(2, reached);
        let reached = self.step_word(3, reached);
        let reached = self.step_word(4, reached);
        let (before, here) = self.step_word(5, reached);
        self.emit(ORDER[6], before, here, leftwards(last));
        self.emit(ORDER[7], rightwards(here), last, after_last);
    }

    /// Takes the sums to the left of a word and its own columns, and gives the next word's.
    #[inline(always)]
    fn step_word(&mut self, word: usize, (before, here): Reached<S, N>) -> Reached<S, N> {
        let after = self.columns(ORDER[word + 1]);
        self.emit(ORDER[word], before, here, leftwards(after));
        (rightwards(here), after)
    }

    #[inline(always)]
    fn columns(&self, word: usize) -> Columns<S, N> {
        let mut rows = [three(self.simd, &self.from[0].0[word], self.row); N];
        #[expect(clippy::needless_range_loop, reason = "`skip` is not always inlined")]
        for window in 1..N {
            rows[window] = three(self.simd, &self.from[window].0[word], self.row);
        }
        columns(C::NEIGHBOURS, rows)
    }

    /// Stores the next generation of a word.
    #[inline(always)]
    fn emit(&mut self, word: usize, left: Sums<S, N>, here: Columns<S, N>, right: Sums<S, N>) {
        let next = next_cells(self.circuit, left, here, right);
        for (window, cells) in self.to.iter_mut().zip(next) {
            cells.store_slice(&mut window.0[word][self.row..][..S::u32s::LEN]);
        }
    }
}
