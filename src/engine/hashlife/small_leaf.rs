//! Leaves of a few cells, for rules that are costly to step.
//!
//! Four ordinary leaves take some 40,000 steps of a cell, which is little under a counted rule and much under any other.
//! Small squares cost less, and are met again far more often. So for a jump under such a rule the tree goes further down:
//! to leaves of 8×8 in one plane, or of 4×4 in all the bit-planes of a state.
//!
//! A small leaf is kept in the first 32 bytes of an ordinary one, with a byte for each row, plane after plane.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::U64Vec4;

use super::leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf, Row};
use super::store::{Quarters, Store};
use super::table::{EMPTY, Id};
use crate::engine::lookup::Windows;
use crate::engine::program::{Program, Signals};
use crate::model::logic::{Logic, Lookup, Tuned};
use crate::model::{BitPlanes, Layout, each_bit_plane};

pub type SmallLeaf = [u8; 32];

pub struct SmallLeaves {
    /// 1 if the planes are colours, each of which has a tree of its own.
    pub planes: usize,
    stepping: Stepping,
}

enum Stepping {
    Lookup(Arc<Lookup>),
    Program(Program),
}

/// A thread's room for stepping small leaves under one rule.
pub struct Room {
    /// A program's registers, for a square of 8×8 and for one of 16×16.
    narrow: Signals<u64>,
    wide: Signals<U64Vec4>,
    windows: Windows,
}

impl Default for Room {
    fn default() -> Self {
        Self { narrow: [0; 256], wide: [U64Vec4::ZERO; 256], windows: Windows::default() }
    }
}

impl SmallLeaves {
    /// `None` if the rule is quicker with ordinary leaves.
    pub fn of(logic: &Logic, layout: Layout) -> Option<Self> {
        let planes = if layout.has_colours() { 1 } else { layout.bit_planes() };
        let stepping = match logic {
            _ if let Some(lookup) = logic.lookup().filter(|_| planes > 1) => {
                Stepping::Lookup(Arc::clone(lookup))
            }
            Logic::Gates(_) if layout.has_colours() && layout.is_coupled() => return None,
            Logic::Gates(netlist)
            | Logic::Tuned(Tuned::Table(_) | Tuned::Excitable(..), netlist) => {
                Stepping::Program(Program::of(netlist))
            }
            _ => return None,
        };
        Some(Self { planes, stepping })
    }

    /// The levels between a small leaf and an ordinary one.
    pub fn height(&self) -> u32 {
        if self.planes == 1 { 2 } else { 3 }
    }

    fn side(&self) -> usize {
        LEAF_SIDE >> self.height()
    }

    /// The middle of four leaves after some `generations`, which are at most half a leaf's side.
    #[inline(always)]
    pub fn step(
        &self,
        level: Level,
        room: &mut Room,
        leaves: [SmallLeaf; 4],
        generations: usize,
    ) -> Leaf {
        let mut middle = [0; LEAF_SIDE];
        if let (Stepping::Program(program), 1) = (&self.stepping, self.planes) {
            let rows =
                dispatch!(level, _ => step_plane(program, &mut room.wide, leaves, generations));
            middle[..2].copy_from_slice(&bytemuck::cast::<_, [Row; 2]>(rows));
            return middle;
        }
        let [a, b, c, d]: [BitPlanes<u32>; 4] = bytemuck::cast(leaves);
        let half = |west: u32, east: u32| u64::from(u32::from_le(west) | u32::from_le(east) << 4);
        let mut square =
            each_bit_plane(|plane| half(a[plane], b[plane]) | half(c[plane], d[plane]) << 32);
        match &self.stepping {
            _ if generations == 0 => {}
            Stepping::Lookup(lookup) => {
                square = dispatch!(level, simd => room.windows.step_square(simd, lookup, self.planes, square, generations))
            }
            Stepping::Program(program) => {
                let nine = |cells: u64| {
                    [9, 8, 7, 1, 0, 63, 57, 56, 55].map(|turn| cells.rotate_left(turn))
                };
                for _ in 0..generations {
                    program.step_square(&mut room.narrow, &mut square[..self.planes], nine);
                }
            }
        }
        for (rows, cells) in middle.iter_mut().zip(square) {
            *rows = ((cells >> (2 * 8 + 2)) as Row & 0x0f0f_0f0f).to_le();
        }
        middle
    }

    /// The tree of a square of `cells` whose corner is at `[x, y]`, and which is `height` levels above its small leaves.
    pub fn cut(&self, store: &mut Store, cells: &[Leaf], [x, y]: [usize; 2], height: u32) -> Id {
        let side = self.side() << height;
        let columns = Row::MAX >> (LEAF_SIDE - side) << x;
        let rows = || cells.iter().flat_map(|plane| &plane[y..y + side]).map(|row| row & columns);
        if rows().all(|row| row == 0) {
            return EMPTY;
        }
        if height > 0 {
            let parts =
                self.corners([x, y], height).map(|at| self.cut(store, cells, at, height - 1));
            return store.branch(parts, LEAF_LEVEL + height);
        }
        let mut leaf = [0; LEAF_SIDE];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut leaf);
        rows().enumerate().for_each(|(index, row)| bytes[index] = (row >> x) as u8);
        store.leaf(leaf)
    }

    /// The reverse of [`Self::cut`]: adds the tree `id` to `cells`.
    pub fn paste(
        &self,
        store: &Store,
        id: Id,
        cells: &mut [Leaf],
        [x, y]: [usize; 2],
        height: u32,
    ) {
        if id == EMPTY {
            return;
        }
        if height > 0 {
            let parts = store
                .quarters(id, LEAF_LEVEL + height)
                .into_iter()
                .zip(self.corners([x, y], height));
            return parts.for_each(|(part, at)| self.paste(store, part, cells, at, height - 1));
        }
        for (plane, bytes) in cells.iter_mut().zip(store.leaves.get(id).small().chunks(self.side()))
        {
            plane[y..].iter_mut().zip(bytes).for_each(|(row, &byte)| *row |= Row::from(byte) << x);
        }
    }

    fn corners(&self, [x, y]: [usize; 2], height: u32) -> [[usize; 2]; 4] {
        let half = self.side() << (height - 1);
        [[x, y], [x + half, y], [x, y + half], [x + half, y + half]]
    }
}

#[inline(always)]
pub fn four(store: &Store, [a, b, c, d]: Quarters) -> [SmallLeaf; 4] {
    let leaves = &store.leaves;
    [leaves.get(a).small(), leaves.get(b).small(), leaves.get(c).small(), leaves.get(d).small()]
}

/// Steps four leaves of 8×8 as one square, in which each word has four rows, and returns the rows of its middle.
#[inline(always)]
fn step_plane(
    program: &Program,
    signals: &mut Signals<U64Vec4>,
    leaves: [SmallLeaf; 4],
    generations: usize,
) -> [u8; 8] {
    let mut words = [0; 4];
    for row in 0..16 {
        let [west, east] = [0, 1].map(|side| u64::from(leaves[row / 8 * 2 + side][row % 8]));
        words[row / 4] |= (west | east << 8) << (row % 4 * 16);
    }
    let mut square = [U64Vec4::from_array(words)];
    for _ in 0..generations {
        program.step_square(signals, &mut square, nine);
    }
    let [_, upper, lower, _] = square[0].to_array();
    std::array::from_fn(|row| ([upper, lower][row / 4] >> (row % 4 * 16 + 4)) as u8)
}

#[inline(always)]
fn nine(own: U64Vec4) -> [U64Vec4; 9] {
    let [a, b, c, d] = own.to_array();
    let above = own << 16 | U64Vec4::new(0, a, b, c) >> 48;
    let below = own >> 16 | U64Vec4::new(b, c, d, 0) << 48;
    [above << 1, above, above >> 1, own << 1, own, own >> 1, below << 1, below, below >> 1]
}
