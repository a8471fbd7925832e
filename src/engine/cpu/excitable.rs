//! One generation of Generations or WireWorld, in which a cell sees only its neighbours in state 1.
//!
//! Those cells are picked out as one plane, which the loop of a two-state rule steps. Each cell's next state then follows
//! from its own state and that result. The two planes in between are kept in the output's first two windows.

use std::ops::Range;

use fearless_simd::{Level, Simd, SimdBase, dispatch};

use super::window::{ROWS, Window};
use crate::model::logic::{Response, is_state};

/// The words to step: some rows of a tape, or the same rows of each word across a window.
pub struct Runs {
    pub first: Range<usize>,
    pub count: usize,
}

/// Evaluates `$body` with a number of bit-planes as the constant `$name`, so that all of them stay in registers.
macro_rules! with_planes {
    ($planes:expr, $name:ident => $body:expr) => {
        with_planes!($planes, $name => $body; 2 3 4 5 6 7 8)
    };
    ($planes:expr, $name:ident => $body:expr; $($each:literal)+) => {
        match $planes {
            $($each => {
                const $name: usize = $each;
                $body
            })+
            _ => unreachable!("an excitable rule has from 3 to 256 states"),
        }
    };
}

/// `step_plane` steps the runs of one window into another. A vector before and after each run of `to` is written too,
/// with nothing where `from` is empty.
pub fn step(
    level: Level,
    response: Response,
    from: &[Window],
    to: &mut [Window],
    runs: &Runs,
    step_plane: impl FnOnce(&mut [Window], &mut [Window]),
) {
    let (fired, excited) = to[..2].split_at_mut(1);
    find_excited(level, from, &mut excited[0], runs);
    step_plane(excited, fired);
    respond(level, response, from, to, runs);
}

#[inline(never)]
fn find_excited(level: Level, from: &[Window], excited: &mut Window, runs: &Runs) {
    dispatch!(level, simd => with_planes!(from.len(), N => {
        find_excited_in::<_, N>(simd, from, excited, runs)
    }))
}

#[inline(never)]
fn respond(level: Level, response: Response, from: &[Window], to: &mut [Window], runs: &Runs) {
    dispatch!(level, simd => match response {
        Response::Wire => respond_in::<_, 2>(simd, Response::Wire, from, to, runs),
        Response::Fading(states) => with_planes!(from.len(), N => {
            respond_in::<_, N>(simd, Response::Fading(states), from, to, runs)
        }),
    })
}

#[inline(always)]
fn find_excited_in<S: Simd, const N: usize>(
    simd: S,
    from: &[Window],
    excited: &mut Window,
    runs: &Runs,
) {
    let lanes = S::u32s::LEN;
    for run in 0..runs.count {
        let mut at = run * ROWS + runs.first.start - lanes;
        while at < run * ROWS + runs.first.end + lanes {
            is_state(&load::<S, N>(simd, from, at), 1)
                .store_slice(&mut excited.0.as_flattened_mut()[at..][..lanes]);
            at += lanes;
        }
    }
}

#[inline(always)]
fn respond_in<S: Simd, const N: usize>(
    simd: S,
    response: Response,
    from: &[Window],
    to: &mut [Window],
    runs: &Runs,
) {
    let lanes = S::u32s::LEN;
    for run in 0..runs.count {
        let mut at = run * ROWS + runs.first.start;
        while at < run * ROWS + runs.first.end {
            let mut bits = load::<S, N>(simd, from, at);
            response.step(&mut bits, load::<S, 1>(simd, to, at)[0]);
            for (window, cells) in to[..N].iter_mut().zip(&bits) {
                cells.store_slice(&mut window.0.as_flattened_mut()[at..][..lanes]);
            }
            at += lanes;
        }
    }
}

/// A vector from each of the first `N` windows.
#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, windows: &[Window], at: usize) -> [S::u32s; N] {
    let mut bits = [S::u32s::splat(simd, 0); N];
    for (cells, window) in bits.iter_mut().zip(&windows[..N]) {
        *cells = S::u32s::from_slice(simd, &window.0.as_flattened()[at..][..S::u32s::LEN]);
    }
    bits
}
