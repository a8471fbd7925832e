//! Counts neighbours and applies a counted rule, a vector of cells at a time. A number is held as one word
//! for each binary digit, and added as logic gates would add it.
//!
//! Everything here is inlined, so that it is compiled for its caller's instruction set.

use std::ops::{Shl, Shr};

use fearless_simd::{ExtractToken, Simd, SimdBase};

use crate::model::logic::{Counted, Signal, annotated};

/// An array of `$value` for each of some numbers, written out with no loop. The compiler may leave a loop rolled, as it
/// always does in the browser's build, and the vectors that the loop indexes are then kept in memory.
macro_rules! unrolled {
    ($index:ident in $($number:literal)* => $value:expr) => {
        [$({ let $index = $number; $value }),*]
    };
}
pub(crate) use unrolled;

/// A vector of 32-bit words of cells.
pub trait Bits: Signal + Shl<u32, Output = Self> + Shr<u32, Output = Self> {
    /// The gate with this truth table, if the instruction set has one instruction for any gate of three inputs.
    fn ternary<const TABLE: i32>(inputs: [Self; 3]) -> Option<Self>;
}

impl<S: Simd, V> Bits for V
where
    V: Signal + Shl<u32, Output = V> + Shr<u32, Output = V>,
    V: ExtractToken<S = S> + SimdBase<S, Element = u32>,
{
    #[inline(always)]
    fn ternary<const TABLE: i32>(inputs: [V; 3]) -> Option<V> {
        cfg_select! {
            target_arch = "x86_64" => {
                use std::arch::x86_64::_mm512_ternarylogic_epi32;

                use fearless_simd::{SimdInto, u32x16, x86::Avx512};

                type Vector = u32x16<Avx512>;
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn gate<const TABLE: i32>(simd: Avx512, a: Vector, b: Vector, c: Vector) -> Vector {
                        _mm512_ternarylogic_epi32::<TABLE>(a.into(), b.into(), c.into()).simd_into(simd)
                    }
                );
                let token = inputs[0].token();
                let simd = token.level().as_avx512().filter(|_| V::LEN == Vector::LEN)?;
                let [a, b, c] = unrolled!(nth in 0 1 2 => Vector::from_slice(simd, inputs[nth].as_slice()));
                Some(V::from_slice(token, gate::<TABLE>(simd, a, b, c).as_slice()))
            }
            _ => {
                _ = inputs;
                None
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Sum2<V> {
    pub ones: V,
    pub twos: V,
}

#[inline(always)]
pub fn add2<V: Signal>(a: V, b: V) -> Sum2<V> {
    Sum2 { ones: a ^ b, twos: a & b }
}

/// Two instructions in AVX-512. Left to itself, the compiler makes three or four. An instruction overwrites one of its
/// inputs, so the carry is found from the sum in place of `a`, which then need not be copied.
#[inline(always)]
pub fn add3<V: Bits>(a: V, b: V, c: V) -> Sum2<V> {
    const PARITY: i32 = 0b1001_0110;
    const CARRY: i32 = 0b1101_0100;
    if let Some(ones) = V::ternary::<PARITY>([a, b, c])
        && let Some(twos) = V::ternary::<CARRY>([b, c, ones])
    {
        return Sum2 { ones, twos };
    }
    full_adder(a, b, c)
}

#[inline(always)]
pub fn full_adder<V: Signal>(a: V, b: V, c: V) -> Sum2<V> {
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
    /// What the column adds to the count of the cells to its left, and to those on its right. They differ only on hexagons.
    pub leftwards: Sum2<V>,
    pub rightwards: Sum2<V>,
}

impl<V: Bits> Column<V> {
    #[inline(always)]
    fn new(neighbours: u32, [above, cells, below]: [V; 3]) -> Self {
        let [leftwards, rightwards] = match neighbours {
            4 => [Sum2 { ones: cells, twos: cells & !cells }; 2],
            6 => [add2(cells, below), add2(above, cells)],
            _ => [add3(above, below, cells); 2],
        };
        Self { cells, own: add2(above, below), leftwards, rightwards }
    }
}

/// Loads a vector of rows from `words`, which has a word for each row, and the vectors one row above and below.
#[inline(always)]
pub fn three<S: Simd>(simd: S, words: &[u32], row: usize) -> [S::u32s; 3] {
    let lanes = S::u32s::LEN;
    let rows = &words[row - 1..][..lanes + 2];
    [
        S::u32s::from_slice(simd, &rows[..lanes]),
        S::u32s::from_slice(simd, &rows[1..=lanes]),
        S::u32s::from_slice(simd, &rows[2..]),
    ]
}

/// The columns of `N` words that are stepped together, each given with the words above and below.
///
/// Under a `History` rule only the first word is counted. The second's column tells whether there are
/// any walls, in its `ones`, and the third's has only its cells.
#[inline(always)]
pub fn columns<V: Bits, const N: usize>(neighbours: u32, rows: [[V; 3]; N]) -> [Column<V>; N] {
    let mut columns = [Column::new(neighbours, rows[0]); N];
    for index in 1..N {
        columns[index] = Column::new(neighbours, rows[index]);
    }
    if let [_, twos, fours] = &rows[..] {
        let (wall, upright) = (twos[1] & fours[1], twos[0] & fours[0] | twos[2] & fours[2]);
        columns[1].own.ones = upright;
        columns[1].leftwards.ones = if neighbours == 8 { upright | wall } else { wall };
        columns[1].rightwards = columns[1].leftwards;
    }
    columns
}

/// What each column adds to the count of the cells to its left.
#[inline(always)]
pub fn leftwards<V: Bits, const N: usize>(columns: [Column<V>; N]) -> [Sum2<V>; N] {
    let mut sums = [columns[0].leftwards; N];
    for (sum, column) in sums.iter_mut().zip(columns) {
        *sum = column.leftwards;
    }
    sums
}

#[inline(always)]
pub fn rightwards<V: Bits, const N: usize>(columns: [Column<V>; N]) -> [Sum2<V>; N] {
    let mut sums = [columns[0].rightwards; N];
    for (sum, column) in sums.iter_mut().zip(columns) {
        *sum = column.rightwards;
    }
    sums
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
        let [a, b, c, d] = self.twos;
        let three = add3(b, c, d);
        let twos = add2(three.ones, a);
        let fours = add2(three.twos, twos.twos);
        [self.ones, twos.ones, fours.ones, fours.twos]
    }
}

/// The sums of the ones and of the twos of three whole columns. Such a count includes the cell itself, and so needs no sum
/// of a column without its middle.
#[inline(always)]
fn all_nine<V: Bits>(left: Sum2<V>, here: Column<V>, right: Sum2<V>) -> [Sum2<V>; 2] {
    let middle = here.leftwards;
    [add3(left.ones, middle.ones, right.ones), add3(left.twos, middle.twos, right.twos)]
}

/// A rule as gates. The two main rules have circuits of their own.
pub trait Circuit: Copy {
    /// 8 or 4, or on hexagons 6.
    const NEIGHBOURS: u32;

    /// Which cells are alive in the next generation, from the sums of the three columns.
    fn next<V: Bits>(self, left: Sum2<V>, here: Column<V>, right: Sum2<V>) -> V;

    /// The cells at which more than half of the `alive` neighbours are in a plane. Valid only at a birth.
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

/// Under majority, four words are stepped together: the three planes, and at this index their union.
pub const ALIVE: usize = 3;

/// The words that are stepped together under a `History` rule: one for each bit of the state.
pub const STATE_BITS: usize = 3;

/// The next generation of a word of one plane, of the three words of a `History` rule, or of the four
/// words of the majority law.
#[inline(always)]
pub fn next_cells<V: Bits, const N: usize>(
    circuit: impl Circuit,
    left: [Sum2<V>; N],
    here: [Column<V>; N],
    right: [Sum2<V>; N],
) -> [V; N] {
    if let [alive, twos, fours] = here[..] {
        let is_killed = alive.cells & (left[1].ones | twos.own.ones | right[1].ones);
        let lives = circuit.next(left[0], alive, right[0]);
        let mut next = [lives; N];
        let state = [alive.cells, twos.cells, fours.cells];
        next.copy_from_slice(&annotated(state, lives & !is_killed));
        return next;
    }
    let mut next = [circuit.next(left[N - 1], here[N - 1], right[N - 1]); N];
    if N > ALIVE {
        let count = Neighbours::new(left[ALIVE], here[ALIVE], right[ALIVE]);
        // A newborn has the planes that most of its parents have, or else all three.
        let alive = next[ALIVE];
        let born = !here[ALIVE].cells;
        for plane in 0..ALIVE {
            next[plane] =
                circuit.most(Neighbours::new(left[plane], here[plane], right[plane]), count);
        }
        let white = !(next[0] | next[1] | next[2]);
        for plane in 0..ALIVE {
            next[plane] = (here[plane].cells | (next[plane] | white) & born) & alive;
        }
    }
    next
}

#[derive(Clone, Copy)]
pub enum Gates {
    Conway(Conway),
    Orthogonal(Orthogonal),
    Moore(Polynomial<9>, Counted),
    VonNeumann(Polynomial<4>),
}

impl Gates {
    pub fn of(rule: Counted) -> Self {
        let Counted { birth, survival, has_diagonals } = rule;
        match rule {
            Counted::CONWAY => Self::Conway(Conway),
            Counted::ORTHOGONAL => Self::Orthogonal(Orthogonal),
            _ if has_diagonals => Self::Moore(Polynomial::new(birth, survival), rule),
            _ => Self::VonNeumann(Polynomial::new(birth, survival)),
        }
    }
}

/// Evaluates `$body` with `$circuit` bound to the circuit in `$gates`. The body is compiled once for each kind.
macro_rules! with_circuit {
    ($gates:expr, $circuit:ident => $body:expr) => {{
        use $crate::engine::circuit::Gates;
        match *$gates {
            Gates::Conway($circuit) => $body,
            Gates::Orthogonal($circuit) => $body,
            Gates::Moore($circuit, _) => $body,
            Gates::VonNeumann($circuit) => $body,
        }
    }};
}
pub(crate) use with_circuit;

/// Like [`with_circuit`], but also compiles the body for each well-known rule.
macro_rules! with_best_circuit {
    ($gates:expr, $circuit:ident => $body:expr) => {
        with_best_circuit!($gates, $circuit => $body;
            0b0_0100_1000 / 0b0_0000_1100, // HighLife, B36/S23
            0b1_1100_1000 / 0b1_1101_1000, // Day & Night, B3678/S34678
            0b0_0000_0100 / 0b0_0000_0000, // Seeds, B2/S
            0b0_0000_1000 / 0b1_1111_1111, // Life without Death, B3/S012345678
            0b0_0000_1000 / 0b0_0011_1110, // Maze, B3/S12345
            0b0_0100_1000 / 0b0_0010_0110, // 2×2, B36/S125
            0b1_0100_1000 / 0b0_0011_0100, // Morley, B368/S245
            0b1_1110_1000 / 0b1_1110_0000, // Diamoeba, B35678/S5678
            0b0_1010_1010 / 0b0_1010_1010  // Replicator, B1357/S1357
        )
    };
    ($gates:expr, $circuit:ident => $body:expr; $($birth:literal / $survival:literal),*) => {
        match *$gates {
            $($crate::engine::circuit::Gates::Moore(_, rule) if (rule.birth, rule.survival) == ($birth, $survival) => {
                let $circuit = $crate::engine::circuit::Compiled::<$birth, $survival>;
                $body
            })*
            _ => $crate::engine::circuit::with_circuit!($gates, $circuit => $body),
        }
    };
}
pub(crate) use with_best_circuit;

#[derive(Clone, Copy)]
pub struct Conway;

impl Circuit for Conway {
    const NEIGHBOURS: u32 = 8;

    /// Where any gate of three inputs is one instruction, three of them say whether the nine cells have 3 alive, or 4 with
    /// a live middle. They were found by trying all such gates.
    #[inline(always)]
    fn next<V: Bits>(self, left: Sum2<V>, here: Column<V>, right: Sum2<V>) -> V {
        let [low, high] = all_nine(left, here, right);
        if let Some(a) = V::ternary::<0b0011_1010>([low.ones, high.twos, here.cells])
            && let Some(b) = V::ternary::<0b1011_1100>([low.twos, high.ones, high.twos])
            && let Some(lives) = V::ternary::<0b1000_0100>([low.ones, a, b])
        {
            return lives;
        }
        // A cell has two or three neighbours if exactly one of the four `twos` is set.
        let Neighbours { ones, twos: [a, b, c, d] } = Neighbours::new(left, here, right);
        let three = add3(b, c, d);
        (three.ones ^ a) & !three.twos & (ones | here.cells)
    }

    #[inline(always)]
    fn most<V: Bits>(self, in_plane: Neighbours<V>, _: Neighbours<V>) -> V {
        let [a, b, c, d] = in_plane.twos;
        a | b | c | d
    }
}

#[derive(Clone, Copy)]
pub struct Orthogonal;

impl Circuit for Orthogonal {
    const NEIGHBOURS: u32 = 4;

    #[inline(always)]
    fn next<V: Bits>(self, left: Sum2<V>, here: Column<V>, right: Sum2<V>) -> V {
        let count = Neighbours::new(left, here, right);
        count.ones & !(count.twos[0] | count.twos[1] | here.cells)
    }

    #[inline(always)]
    fn most<V: Bits>(self, in_plane: Neighbours<V>, _: Neighbours<V>) -> V {
        in_plane.ones
    }
}

/// Any counted rule, chosen at run time.
///
/// The rule is a polynomial, under XOR and AND, in the digits of the count. Each coefficient is one
/// of just four words: none, all, the live cells or the empty ones. So the rule says only which of
/// those to load, and a load takes nothing from the gates.
///
/// `COUNTED` is the number of neighbours, or 9 to count all eight and the cell itself.
#[derive(Clone, Copy)]
pub struct Polynomial<const COUNTED: u32> {
    /// Index n is the term that multiplies the digits set in n. Bit 0 is for an empty cell, and bit 1 for a live one.
    coefficients: [u8; 9],
}

impl<const COUNTED: u32> Polynomial<COUNTED> {
    pub const fn new(birth: u16, mut survival: u16) -> Self {
        if COUNTED == 9 {
            // A live cell's count is never 0, so its fate there is chosen to make a term for a count of 9 needless.
            survival = survival << 1 | (survival ^ survival >> 7 ^ survival >> 8) & 1;
        }
        // A product's coefficient is the XOR of the fates at all counts with only its digits.
        let mut coefficients = [0; 9];
        let mut pair = 0;
        while pair < 9 * 9 {
            let product = pair / 9;
            let count = pair % 9;
            if count & !product == 0 {
                coefficients[product] ^= (birth >> count & 1 | (survival >> count & 1) << 1) as u8;
            }
            pair += 1;
        }
        Self { coefficients }
    }

    /// The four terms from index `first`, without their factor of high digits.
    #[inline(always)]
    fn low_terms<V: Bits>(self, words: &[V; 4], [ones, twos]: [V; 2], first: usize) -> V {
        let [a, b] = [self.word(words, first), self.word(words, first + 1)];
        let [c, d] = [self.word(words, first + 2), self.word(words, first + 3)];
        a ^ ones & b ^ twos & (c ^ ones & d)
    }

    #[inline(always)]
    fn word<V: Bits>(self, words: &[V; 4], product: usize) -> V {
        words[usize::from(self.coefficients[product] % 4)]
    }
}

impl<const COUNTED: u32> Circuit for Polynomial<COUNTED> {
    const NEIGHBOURS: u32 = if COUNTED == 9 { 8 } else { COUNTED };

    #[inline(always)]
    fn next<V: Bits>(self, left: Sum2<V>, here: Column<V>, right: Sum2<V>) -> V {
        let cells = here.cells;
        let words = [cells & !cells, !cells, cells, cells | !cells];
        let [ones, twos, fours, eights] = if COUNTED == 9 {
            let [low, high] = all_nine(left, here, right);
            let twos = add2(low.twos, high.ones);
            [low.ones, twos.ones, high.twos ^ twos.twos, high.twos & twos.twos]
        } else {
            Neighbours::new(left, here, right).total()
        };
        let under_four = self.low_terms(&words, [ones, twos], 0);
        if COUNTED == 4 {
            return under_four ^ fours & self.word(&words, 4);
        }
        let under_eight = under_four ^ fours & self.low_terms(&words, [ones, twos], 4);
        if COUNTED == 6 || self.coefficients[8] == 0 {
            under_eight
        } else {
            under_eight ^ eights & self.word(&words, 8)
        }
    }
}

/// A [`Polynomial`] that is known when the program is compiled, which leaves only its gates.
#[derive(Clone, Copy)]
pub struct Compiled<const BIRTH: u16, const SURVIVAL: u16>;

impl<const BIRTH: u16, const SURVIVAL: u16> Circuit for Compiled<BIRTH, SURVIVAL> {
    const NEIGHBOURS: u32 = 8;

    #[inline(always)]
    fn next<V: Bits>(self, left: Sum2<V>, here: Column<V>, right: Sum2<V>) -> V {
        const { Polynomial::<8>::new(BIRTH, SURVIVAL) }.next(left, here, right)
    }
}

/// Each bit from `one` where `choice` is set, and from `zero` where it is not.
#[inline(always)]
pub fn pick<V: Bits>(choice: V, zero: V, one: V) -> V {
    zero & !choice | one & choice
}
