//! Gosper's recursion: what the middle half of a square becomes, from what its parts become.
//!
//! A jump that runs out of fuel simply returns. All that it found is in the store, so trying again
//! comes straight back to where it stopped. That is how it is interrupted, and why garbage is never
//! collected in the middle of one.

use fearless_simd::{Level, dispatch};

use super::store::{Branch, EMPTY, Id, LEAF_LEVEL, Leaf, Quarters, Store};
use crate::engine::circuit::{Circuit, Column, Neighbours};

pub struct Jump<'a, C> {
    pub store: &'a mut Store,
    pub circuit: C,
    pub vectors: Level,
    /// Of two, for the number of generations.
    pub power: u32,
    /// How many more squares may be worked out.
    pub fuel: u32,
    /// The squares that were being worked on when the fuel ran out, which must not be freed.
    pub unfinished: &'a mut Vec<Id>,
}

impl<C: Circuit> Jump<'_, C> {
    /// A square too small for the whole jump goes as far as it can: a quarter of its side.
    #[inline]
    pub fn result(&mut self, id: Id, level: u32) -> Option<Id> {
        let (known, power) = (self.store.branches[id as usize], self.power.min(level - 2) as u8);
        if known.power == power || id == EMPTY {
            return Some(known.result);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let result = match level == LEAF_LEVEL + 1 {
            true => self.step_leaves(known.quarters, 1 << power),
            false => self.step_branches(known.quarters, level)?,
        };
        self.store.branches[id as usize] = Branch { result, power, ..known };
        Some(result)
    }

    fn step_branches(&mut self, quarters: Quarters, level: u32) -> Option<Id> {
        let [a, b, c, d] = quarters.map(|id| self.store.quarters(id));
        let mut between = |quarters: Quarters| self.store.branch(quarters, level - 1);
        let (north, south) = (between([a[1], b[0], a[3], b[2]]), between([c[1], d[0], c[3], d[2]]));
        let (west, east) = (between([a[2], a[3], c[0], c[1]]), between([b[2], b[3], d[0], d[1]]));
        let middle = between([a[3], b[2], c[1], d[0]]);
        let nine =
            [quarters[0], north, quarters[1], west, middle, east, quarters[2], south, quarters[3]];

        let halfway = self.results(nine, level - 1)?;
        let groups = [0, 1, 3, 4].map(|first| [0, 1, 3, 4].map(|step| halfway[first + step]));
        let finished = if self.power < level - 2 {
            groups.map(|group| self.store.middle(group, level - 1))
        } else {
            let four = groups.map(|group| self.store.branch(group, level - 1));
            self.results(four, level - 1).or_else(|| self.leave(&nine))?
        };
        Some(self.store.branch(finished, level - 1))
    }

    #[inline]
    fn results<const N: usize>(&mut self, squares: [Id; N], level: u32) -> Option<[Id; N]> {
        let mut results = [EMPTY; N];
        for (result, id) in results.iter_mut().zip(squares) {
            *result = self.result(id, level).or_else(|| self.leave(&squares))?;
        }
        Some(results)
    }

    #[cold]
    fn leave<T>(&mut self, squares: &[Id]) -> Option<T> {
        self.unfinished.extend(squares);
        None
    }

    fn step_leaves(&mut self, quarters: Quarters, generations: u32) -> Id {
        let (store, circuit) = (&*self.store, self.circuit);
        let middle =
            dispatch!(self.vectors, _ => step_cells(circuit, store.rows(quarters), generations));
        self.store.leaf(middle)
    }
}

/// Errors creep in from the edges at a cell a generation, and 8 leave the middle right.
#[inline(always)]
fn step_cells<C: Circuit>(circuit: C, cells: [u32; 32], generations: u32) -> Leaf {
    let mut rows = [0; 34];
    rows[1..33].copy_from_slice(&cells);
    for _ in 0..generations {
        let mut next = [0; 32];
        for (y, next) in next.iter_mut().enumerate() {
            let column = Column::new(C::DIAGONALS, rows[y], rows[y + 1], rows[y + 2]);
            let sums = column.sideways;
            *next = circuit
                .lives(column.cells, Neighbours::new(sums.up(sums), column, sums.down(sums)));
        }
        rows[1..33].copy_from_slice(&next);
    }
    std::array::from_fn(|y| (rows[y + 9] >> 8) as u16)
}
