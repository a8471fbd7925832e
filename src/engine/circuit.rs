//! Counts neighbours and applies a rule, a vector of cells at a time. A number is held as one word
//! for each binary digit, and added as logic gates would add it.
//!
//! Everything here is inlined, which is how it comes to be compiled for each instruction set.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use crate::model::Rule;

/// A vector of 32-bit words of cells.
pub trait Bits:
    Copy
    + BitAnd<Output = Self>
    + BitAnd<u32, Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl<V> Bits for V where
    V: Copy
        + BitAnd<Output = V>
        + BitAnd<u32, Output = V>
        + BitOr<Output = V>
        + BitXor<Output = V>
        + Not<Output = V>
        + Shl<u32, Output = V>
        + Shr<u32, Output = V>
{
}

#[derive(Clone, Copy)]
pub struct Sum2<V> {
    pub ones: V,
    pub twos: V,
}

#[inline(always)]
fn add2<V: Bits>(a: V, b: V) -> Sum2<V> {
    Sum2 { ones: a ^ b, twos: a & b }
}

#[inline(always)]
pub fn add3<V: Bits>(a: V, b: V, c: V) -> Sum2<V> {
    let two = add2(a, b);
    Sum2 { ones: two.ones ^ c, twos: two.twos | two.ones & c }
}

impl<V: Bits> Sum2<V> {
    /// Every sum one bit up, with the top bit of `before` coming in at the bottom.
    #[inline(always)]
    pub fn up(self, before: Self) -> Self {
        Self { ones: self.ones << 1 | before.ones >> 31, twos: self.twos << 1 | before.twos >> 31 }
    }

    /// Every sum one bit down, with the bottom bit of `after` coming in at the top.
    #[inline(always)]
    pub fn down(self, after: Self) -> Self {
        Self { ones: self.ones >> 1 | after.ones << 31, twos: self.twos >> 1 | after.twos << 31 }
    }
}

/// A word with its sums down the column.
#[derive(Clone, Copy)]
pub struct Column<V> {
    pub cells: V,
    /// What the column adds to the count of its own cells.
    own: Sum2<V>,
    /// What it adds to the count of the cells to its left and right.
    pub sideways: Sum2<V>,
}

impl<V: Bits> Column<V> {
    #[inline(always)]
    pub fn new(diagonals: bool, above: V, cells: V, below: V) -> Self {
        let sideways = if diagonals {
            add3(above, below, cells)
        } else {
            Sum2 { ones: cells, twos: cells & !cells }
        };
        Self { cells, own: add2(above, below), sideways }
    }
}

/// The neighbours of a word of cells, as `ones` + 2 × (how many of the four `twos` are set).
#[derive(Clone, Copy)]
pub struct Neighbours<V> {
    ones: V,
    twos: [V; 4],
}

impl<V: Bits> Neighbours<V> {
    #[inline(always)]
    pub fn new(left: Sum2<V>, here: Column<V>, right: Sum2<V>) -> Self {
        let low = add3(left.ones, right.ones, here.own.ones);
        Self { ones: low.ones, twos: [low.twos, here.own.twos, left.twos, right.twos] }
    }

    /// The binary digits of the count, lowest first.
    #[inline(always)]
    fn total(self) -> [V; 4] {
        let three = add3(self.twos[0], self.twos[1], self.twos[2]);
        let twos = add2(three.ones, self.twos[3]);
        let fours = add2(three.twos, twos.twos);
        [self.ones, twos.ones, fours.ones, fours.twos]
    }
}

/// A rule as gates. The two main rules have circuits of their own.
pub trait Circuit: Copy {
    const DIAGONALS: bool;

    /// Which cells are alive in the next generation.
    fn lives<V: Bits>(self, cells: V, count: Neighbours<V>) -> V;

    /// Where more than half of the `alive` neighbours are in a plane. Right only at a birth.
    #[inline(always)]
    fn most<V: Bits>(self, in_plane: Neighbours<V>, alive: Neighbours<V>) -> V {
        // Compared with half of the live count, from the lowest digit up.
        let ([ones, twos, fours, eights], [_, half_ones, half_twos, half_fours]) =
            (in_plane.total(), alive.total());
        let exceeds = ones & !half_ones;
        let exceeds = twos & !half_twos | exceeds & (twos | !half_twos);
        fours & !half_fours | exceeds & (fours | !half_fours) | eights
    }
}

#[derive(Clone, Copy)]
pub struct Conway;

impl Circuit for Conway {
    const DIAGONALS: bool = true;

    /// Two or three neighbours are exactly one of the four twos. If the pairs of those differ in
    /// parity, one has a single bit set; the other has none or both, and their unions tell which.
    #[inline(always)]
    fn lives<V: Bits>(self, cells: V, Neighbours { ones, twos: [a, b, c, d] }: Neighbours<V>) -> V {
        (a ^ b ^ c ^ d) & ((a | b) ^ (c | d)) & (ones | cells)
    }

    #[inline(always)]
    fn most<V: Bits>(
        self,
        Neighbours { twos: [a, b, c, d], .. }: Neighbours<V>,
        _: Neighbours<V>,
    ) -> V {
        a | b | c | d
    }
}

#[derive(Clone, Copy)]
pub struct Orthogonal;

impl Circuit for Orthogonal {
    const DIAGONALS: bool = false;

    #[inline(always)]
    fn lives<V: Bits>(self, cells: V, count: Neighbours<V>) -> V {
        count.ones & !(count.twos[0] | count.twos[1] | cells)
    }

    #[inline(always)]
    fn most<V: Bits>(self, in_plane: Neighbours<V>, _: Neighbours<V>) -> V {
        in_plane.ones
    }
}

/// Any rule, as a table that the count's digits pick from.
#[derive(Clone, Copy)]
pub struct Table<const DIAGONALS: bool> {
    /// For each count, all ones or none: for an empty cell, then for a live one.
    fates: [[u32; 2]; 9],
}

impl<const DIAGONALS: bool> Table<DIAGONALS> {
    pub fn new(rule: Rule) -> Self {
        let fate = |counts: u16, count: usize| if counts >> count & 1 == 1 { u32::MAX } else { 0 };
        Self {
            fates: std::array::from_fn(|count| {
                [fate(rule.birth, count), fate(rule.survival, count)]
            }),
        }
    }

    #[inline(always)]
    fn fate<V: Bits>(self, cells: V, count: usize) -> V {
        !cells & self.fates[count][0] | cells & self.fates[count][1]
    }

    /// For cells that have from `least` to `least` + 3 neighbours.
    #[inline(always)]
    fn fate_of_four<V: Bits>(self, cells: V, [ones, twos]: [V; 2], least: usize) -> V {
        let fewer = pick(ones, self.fate(cells, least), self.fate(cells, least + 1));
        pick(twos, fewer, pick(ones, self.fate(cells, least + 2), self.fate(cells, least + 3)))
    }
}

impl<const DIAGONALS: bool> Circuit for Table<DIAGONALS> {
    const DIAGONALS: bool = DIAGONALS;

    #[inline(always)]
    fn lives<V: Bits>(self, cells: V, count: Neighbours<V>) -> V {
        let [ones, twos, fours, eights] = count.total();
        let under_four = self.fate_of_four(cells, [ones, twos], 0);
        if !DIAGONALS {
            return pick(fours, under_four, self.fate(cells, 4));
        }
        let under_eight = pick(fours, under_four, self.fate_of_four(cells, [ones, twos], 4));
        pick(eights, under_eight, self.fate(cells, 8))
    }
}

/// Each bit from `one` where `choice` is set, and from `zero` where it is not.
#[inline(always)]
fn pick<V: Bits>(choice: V, zero: V, one: V) -> V {
    zero & !choice | one & choice
}
