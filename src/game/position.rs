//! The tokens as bitboards, and a generation of Conway's rule and the majority law on them.

use super::{Army, Square, Turn};
use crate::engine::full_adder;
use crate::fault::{Fault, Result};
use crate::model::{Side, Size, Space};

/// There are no more letters for files.
const LONGEST_SIDE: u8 = 26;
const SHORTEST_SIDE: u8 = 5;

/// The row and the bit of square a1. The squares are ringed by a *rim* one cell wide, which holds
/// births beyond a reflecting side, or copies from across a wrapping side, and then by empty cells.
const FIRST: usize = 2;

/// A word for each rank, with a bit for each file.
type Rows = [u32; LONGEST_SIDE as usize + 2 * FIRST];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Position {
    alive: Rows,
    /// The live cells that are white. The rest are black.
    white: Rows,
}

impl Position {
    pub fn get(&self, square: Square) -> Option<Army> {
        let (row, bit) = place(square);
        let army = if self.white[row] & bit == 0 { Army::Black } else { Army::White };
        (self.alive[row] & bit != 0).then_some(army)
    }

    pub fn set(&mut self, square: Square, token: Option<Army>) {
        let (row, bit) = place(square);
        self.alive[row] = self.alive[row] & !bit | if token.is_some() { bit } else { 0 };
        self.white[row] = self.white[row] & !bit | if token == Some(Army::White) { bit } else { 0 };
    }

    pub fn tokens(&self, army: Army) -> u32 {
        let own = |(alive, white): (&u32, &u32)| match army {
            Army::White => white.count_ones(),
            Army::Black => (alive ^ white).count_ones(),
        };
        self.alive.iter().zip(&self.white).map(own).sum()
    }

    pub fn turn_at(&self, square: Square) -> Turn {
        if self.get(square).is_some() { Turn::Remove(square) } else { Turn::Add(square) }
    }
}

/// The row of a square, and the mask of its bit.
fn place(square: Square) -> (usize, u32) {
    (FIRST + usize::from(square.rank), 1 << FIRST << square.file)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chessboard {
    pub files: u8,
    pub ranks: u8,
    /// Clockwise from the top.
    sides: [Side; 4],
}

impl Chessboard {
    pub const USUAL: Self = Self { files: 8, ranks: 8, sides: [Side::Reflect; 4] };

    pub fn new(space: Space) -> Result<Self> {
        let size = space.size();
        let fitting = |side: u64| {
            u8::try_from(side).ok().filter(|side| (SHORTEST_SIDE..=LONGEST_SIDE).contains(side))
        };
        let (files, ranks) = fitting(size.width).zip(fitting(size.height)).ok_or_else(|| {
            Fault::input(format!(
                "the game needs {SHORTEST_SIDE} to {LONGEST_SIDE} squares each way, not {size}"
            ))
        })?;
        space.closed().ok_or_else(|| {
            Fault::input("the game's sides can reflect, absorb or wrap, but cannot be open")
        })?;
        Ok(Self { files, ranks, sides: space.sides() })
    }

    pub fn space(self) -> Result<Space> {
        Space::new(Size::new(self.files.into(), self.ranks.into()), self.sides)
    }

    pub fn has(self, square: Square) -> bool {
        square.file < self.files && square.rank < self.ranks
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.ranks).flat_map(move |rank| (0..self.files).map(move |file| Square { file, rank }))
    }

    /// A row of blocks for white, and the same turned by 180° for black. The blocks keep clear of a
    /// wrapping side, where they would touch.
    pub fn opening(self) -> Position {
        let [top, right, ..] = self.sides;
        let blocks = (self.files + u8::from(right != Side::Wrap)) / 3;
        let back = u8::from(top == Side::Wrap && self.ranks >= 8);
        let mut position = Position::default();
        for file in (0..blocks).flat_map(|block| [3 * block, 3 * block + 1]) {
            for rank in [back, back + 1] {
                position.set(Square { file, rank }, Some(Army::White));
                let opposite = Square { file: self.files - 1 - file, rank: self.ranks - 1 - rank };
                position.set(opposite, Some(Army::Black));
            }
        }
        position
    }

    /// Makes a move that is allowed, and then a generation.
    pub fn after(self, position: &Position, turn: Turn, mover: Army) -> Position {
        let mut position = position.clone();
        match turn {
            Turn::Add(square) => position.set(square, Some(mover)),
            Turn::Remove(square) => position.set(square, None),
            Turn::Pass => {}
        }
        self.step(position)
    }

    fn step(self, mut now: Position) -> Position {
        self.wrap(&mut now.alive);
        self.wrap(&mut now.white);
        let mut next = Position::default();
        for row in FIRST - 1..=self.last_row() + 1 {
            let all = Count::around(&now.alive, row);
            let white = Count::around(&now.white, row);
            let lives = all.twos & !all.more & (all.ones | now.alive[row]);
            let born_white = !now.alive[row] & (white.twos | white.more);
            (next.alive[row], next.white[row]) = (lives, lives & (now.white[row] | born_white));
        }
        let black: Rows = std::array::from_fn(|row| next.alive[row] ^ next.white[row]);
        let mirrored_white = self.reflected(&next.white);
        let mirrored_black = self.reflected(&black);
        for row in FIRST..=self.last_row() {
            let added = (mirrored_white[row] ^ mirrored_black[row]) & !next.alive[row];
            next.alive[row] = (next.alive[row] | added) & self.columns();
            next.white[row] = (next.white[row] | added & mirrored_white[row]) & self.columns();
        }
        for rim in [FIRST - 1, self.last_row() + 1] {
            (next.alive[rim], next.white[rim]) = (0, 0);
        }
        next
    }

    fn last_row(self) -> usize {
        FIRST + usize::from(self.ranks) - 1
    }

    fn columns(self) -> u32 {
        ((1 << self.files) - 1) << FIRST
    }

    /// The masks of the rim's left and right columns.
    fn rim_columns(self) -> [u32; 2] {
        [1 << (FIRST - 1), 1 << FIRST << self.files]
    }

    /// Fills the rim beyond each wrapping side with the cells of the opposite side.
    fn wrap(self, rows: &mut Rows) {
        let ([top, right, ..], [west, east]) = (self.sides, self.rim_columns());
        if right == Side::Wrap {
            for row in &mut rows[FIRST..=self.last_row()] {
                *row |= *row >> self.files & west | *row << self.files & east;
            }
        }
        if top == Side::Wrap {
            (rows[FIRST - 1], rows[self.last_row() + 1]) = (rows[self.last_row()], rows[FIRST]);
        }
    }

    /// Mirrors births on the rim onto the board. A corner of the rim has too few neighbours for one.
    fn reflected(self, born: &Rows) -> Rows {
        let [top, right, bottom, left] =
            self.sides.map(|side| if side == Side::Reflect { u32::MAX } else { 0 });
        let ([west, east], last) = (self.rim_columns(), self.last_row());
        let mut mirrored = born.map(|row| (row & west & left) << 2 | (row & east & right) >> 2);
        mirrored[FIRST + 1] |= born[FIRST - 1] & bottom;
        mirrored[last - 1] |= born[last + 1] & top;
        mirrored
    }
}

/// The number of neighbours of each cell of a row: its two low bits, and whether it is over 3.
struct Count {
    ones: u32,
    twos: u32,
    more: u32,
}

impl Count {
    fn around(rows: &Rows, row: usize) -> Self {
        let [above, below] =
            [rows[row + 1], rows[row - 1]].map(|cells| full_adder(cells << 1, cells, cells >> 1));
        let beside = full_adder(rows[row] << 1, 0, rows[row] >> 1);
        let units = full_adder(above.ones, beside.ones, below.ones);
        let pairs = full_adder(above.twos, beside.twos, below.twos);
        Self {
            ones: units.ones,
            twos: pairs.ones ^ units.twos,
            more: pairs.twos | pairs.ones & units.twos,
        }
    }
}
