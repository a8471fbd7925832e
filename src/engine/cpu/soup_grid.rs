//! A square about 1,000 cells across, in which one small soup after another is stepped.
//!
//! A soup is over in less time than the tile engine takes to make a plan, so this grid has no tiles. It has *columns*
//! of 24 cells, each the middle of a word, and a column has *patches* of 8 rows. A pass lays the awake patches
//! on a tape, with 4 cells from all around them, and the engine's own loops step the tape 4 generations. A patch stays
//! awake if anything within 4 cells of it has changed.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8, u32x16};
use rustc_hash::{FxHashMap, FxHasher};

use super::generation::Kernel;
use super::patches::PATCH;
use super::window::{MOST_LANES, Window};
use super::{Vectors, tape};
use crate::engine::circuit::unrolled;
use crate::engine::program::Code;
use crate::model::{Colour, Point, Rect, World, set_bits};

const MARGIN: usize = SoupGrid::DEPTH as usize;
const WIDTH: usize = 32 - 2 * MARGIN;
const COLUMNS: usize = 44;
const PATCHES: usize = 128;

/// The bits of a word that are its column's own, and those that can affect the column on each side.
const OWN: u32 = ((1 << WIDTH) - 1) << MARGIN;
const LEFT: u32 = ((1 << MARGIN) - 1) << MARGIN;
const RIGHT: u32 = LEFT << (WIDTH - MARGIN);

/// The grid's top-left cell. The origin is in the middle of a column.
const CORNER: Point =
    Point::new(-((COLUMNS / 2 * WIDTH + WIDTH / 2) as i64), -((PATCHES * PATCH / 2) as i64));

/// The most patches in a stretch. With one more at each end, their bits fit a `u64`.
const LONGEST_STRETCH: u32 = 62;

/// For each set of changed rows in a patch, what wakes: the patch above, itself, and the one below.
const WAKES: [u8; 256] = {
    let mut wakes = [0; 256];
    let mut rows = 0;
    while rows < 256 {
        wakes[rows] = if rows % 16 > 0 { 0b011 } else { 0 } | if rows >= 16 { 0b110 } else { 0 };
        rows += 1;
    }
    wakes
};

/// The spare rows let a vector run past the end, and keep columns out of the same sets of the cache.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(64))]
struct Column([u32; PATCHES * PATCH + MOST_LANES]);

type BitPlane = [Column; COLUMNS];

/// A set of patches.
#[derive(Clone)]
struct Patches {
    /// A bit for each column that may have any.
    columns: u64,
    rows: [u128; COLUMNS],
}

/// The awake patches in some part of a column. Loops go by stretches, not by runs, since each loop's end is mispredicted.
#[derive(Clone, Copy)]
struct Stretch {
    column: usize,
    first: usize,
    /// A bit for each patch from `first` on.
    patches: u64,
}

impl Stretch {
    /// A bit for each patch whose upper half goes on the tape, with the half of a patch above it.
    #[inline(always)]
    fn on_tape(self) -> u64 {
        self.patches | self.patches << 1
    }

    #[inline(always)]
    fn rows_on_tape(self) -> usize {
        self.on_tape().count_ones() as usize * PATCH
    }
}

pub struct SoupGrid {
    level: Level,
    code: Code,
    /// Each plane's cells now and a pass ago, which differ only in patches that are awake. Independent planes use the
    /// grid one after another, so only the majority law needs three.
    now: Vec<BitPlane>,
    before: Vec<BitPlane>,
    live: Patches,
    awake: Patches,
    stretches: Vec<Stretch>,
    tapes: [Vec<Window>; 2],
    pub generation: u64,
}

impl Patches {
    const NONE: Self = Self { columns: 0, rows: [0; COLUMNS] };

    #[inline(always)]
    fn add(&mut self, column: usize, rows: u128) {
        self.columns |= u64::from(rows != 0) << column;
        self.rows[column] |= rows;
    }

    fn columns(&self) -> impl Iterator<Item = usize> + use<> {
        set_bits(self.columns).map(|column| column as usize)
    }

    /// The column and the rows of each patch.
    fn each(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.columns().flat_map(|column| rows_in(self.rows[column]).map(move |rows| (column, rows)))
    }

    /// Adds the patches that are affected by a change to some `bits` of some `rows` of a patch.
    fn wake(&mut self, column: usize, patch: usize, rows: u8, bits: u32) {
        let woken = u128::from(WAKES[usize::from(rows)]) << (patch - 1);
        for (column, edge) in [(column - 1, LEFT), (column, OWN), (column + 1, RIGHT)] {
            self.add(column, if bits & edge == 0 { 0 } else { woken });
        }
    }
}

/// The rows of each of some patches of a column.
fn rows_in(mut patches: u128) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let first = (patches != 0).then(|| patches.trailing_zeros() as usize * PATCH)?;
        patches &= patches - 1;
        Some(first..first + PATCH)
    })
}

/// A cell's column, its row, and its bit.
fn locate(cell: Point) -> (usize, usize, u32) {
    let Point { x, y } = cell - CORNER;
    (x as usize / WIDTH, y as usize, (x as usize % WIDTH + MARGIN) as u32)
}

fn cell_at(column: usize, row: usize, bit: u32) -> Point {
    CORNER + Point::new((column * WIDTH + bit as usize - MARGIN) as i64, row as i64)
}

#[inline(always)]
fn colour(planes: &[BitPlane], column: usize, row: usize, bit: u32) -> Colour {
    let has = |plane: &BitPlane| (plane[column].0[row] >> bit & 1) as u8;
    Colour::from_state(match planes {
        [red, green, blue] => has(red) | has(green) << 1 | has(blue) << 2,
        planes => 7 * has(&planes[0]),
    })
}

impl SoupGrid {
    /// The generations in a pass. A patch that repeats in that time sleeps.
    pub const DEPTH: u64 = 4;

    /// The caller must keep all live cells within this.
    pub const ROOM: Rect = Rect { x: -480, y: -480, width: 960, height: 960 };

    /// For a two-state rule on the 3×3.
    pub fn new(vectors: Vectors, world: World) -> Self {
        let planes: usize = if world.layout().is_coupled() { 3 } else { 1 };
        Self {
            level: vectors.level,
            code: Code::of(&world.rule.logic(world.law)),
            now: bytemuck::zeroed_vec(planes),
            before: bytemuck::zeroed_vec(planes),
            live: Patches::NONE,
            awake: Patches::NONE,
            stretches: Vec::new(),
            tapes: [(); 2].map(|()| vec![Window::EMPTY; planes.next_power_of_two()]),
            generation: 0,
        }
    }

    pub fn clear(&mut self) {
        for (column, rows) in self.live.each().chain(self.awake.each()) {
            for plane in self.now.iter_mut().chain(&mut self.before) {
                plane[column].0[rows.clone()].fill(0);
            }
        }
        (self.live, self.awake, self.generation) = (Patches::NONE, Patches::NONE, 0);
    }

    /// Flips some planes of a cell. A grid of one plane has only white cells.
    pub fn flip(&mut self, cell: Point, planes: Colour) {
        let (column, row, bit) = locate(cell);
        for (plane, word) in self.now.iter_mut().zip(planes.words(1 << bit)) {
            plane[column].0[row] ^= word as u32;
        }
        let patch = row / PATCH;
        self.awake.wake(column, patch, 1 << (row % PATCH), 1 << bit);
        self.live.add(column, 1 << patch);
        let rows = patch * PATCH..(patch + 1) * PATCH;
        if self.alive(column, row) == 0 && self.alive_in(column, rows) == 0 {
            self.live.rows[column] ^= 1 << patch;
        }
    }

    pub fn get(&self, cell: Point) -> Colour {
        let (column, row, bit) = locate(cell);
        colour(&self.now, column, row, bit)
    }

    pub fn population(&self) -> usize {
        let rows = self.live.each().flat_map(|(column, rows)| rows.map(move |row| (column, row)));
        rows.map(|(column, row)| self.alive(column, row).count_ones() as usize).sum()
    }

    /// The live cells from before the last pass, in no order.
    pub fn cells_before(&self) -> Vec<(Point, Colour)> {
        let mut patches = self.live.clone();
        self.awake.columns().for_each(|column| patches.add(column, self.awake.rows[column]));
        let mut cells = Vec::new();
        for (column, row) in
            patches.each().flat_map(|(column, rows)| rows.map(move |row| (column, row)))
        {
            let bits = self.before.iter().fold(0, |any, plane| any | plane[column].0[row]) & OWN;
            let cell =
                |bit: u32| (cell_at(column, row, bit), colour(&self.before, column, row, bit));
            cells.extend(set_bits(bits.into()).map(cell));
        }
        cells
    }

    /// Whether the last pass changed nothing, so that no other will.
    pub fn is_asleep(&self) -> bool {
        self.awake.columns == 0
    }

    pub fn is_awake_at(&self, cell: Point) -> bool {
        let (column, row, _) = locate(cell);
        self.awake.rows[column] >> (row / PATCH) & 1 == 1
    }

    /// A hash of the awake patches.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for (column, rows) in self.awake.each() {
            for plane in &self.now {
                (column, rows.start, &plane[column].0[rows.clone()]).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// A live cell on each side of the life: the left, the top, the right and the bottom.
    pub fn outermost(&self) -> Option<[Point; 4]> {
        let (mut columns, mut patches) = (0_u64, 0);
        for column in self.live.columns() {
            columns |= u64::from(self.live.rows[column] != 0) << column;
            patches |= self.live.rows[column];
        }
        let in_column = |column: u32, outermost: fn(u32) -> u32| {
            let column = column as usize;
            let patches = || rows_in(self.live.rows[column]);
            let bit = outermost(patches().fold(0, |bits, rows| bits | self.alive_in(column, rows)));
            let has_it = |bits: u32| bits >> bit & 1 == 1;
            let mut rows = patches().find(|rows| has_it(self.alive_in(column, rows.clone())))?;
            Some(cell_at(column, rows.find(|&row| has_it(self.alive(column, row)))?, bit))
        };
        let in_row = |row: usize| {
            let column = self.live.columns().find(|&column| self.alive(column, row) != 0)?;
            Some(cell_at(column, row, self.alive(column, row).trailing_zeros()))
        };
        let bottom = (patches.checked_ilog2()? as usize + 1) * PATCH;
        Some([
            in_column(columns.trailing_zeros(), u32::trailing_zeros)?,
            (patches.trailing_zeros() as usize * PATCH..bottom).find_map(in_row)?,
            in_column(columns.ilog2(), u32::ilog2)?,
            (0..bottom).rev().find_map(in_row)?,
        ])
    }

    /// For each of some `radii` of up to 7: if the live cells within it of a live `cell` fit 8×8, the corner of their
    /// box, and a byte for each of its rows.
    pub fn shapes_near<const N: usize>(
        &self,
        cell: Point,
        radii: [usize; N],
    ) -> [Option<(Point, u64)>; N] {
        dispatch!(self.level, simd => self.shapes_in_vectors(simd, cell, radii))
    }

    #[inline(always)]
    fn shapes_in_vectors<S: Simd, const N: usize>(
        &self,
        simd: S,
        cell: Point,
        radii: [usize; N],
    ) -> [Option<(Point, u64)>; N] {
        const MOST: usize = 7;
        let corner = cell - Point::new(MOST as i64, MOST as i64);
        let (column, top, bit) = locate(corner);
        let mut window = u32x16::splat(simd, 0);
        for plane in &self.now {
            let own = u32x16::from_slice(simd, &plane[column].0[top..][..16]);
            let next = u32x16::from_slice(simd, &plane[column + 1].0[top..][..16]);
            window |= own >> bit | next >> (MARGIN as u32) << ((WIDTH + MARGIN) as u32 - bit);
        }
        let mut shapes = [None; N];
        for (shape, radius) in shapes.iter_mut().zip(radii) {
            let span = ((2 << (2 * radius)) - 1) << (MOST - radius);
            let down = (window & span).simd_ne(0).to_bitmask() as u32 & span;
            let y = down.trailing_zeros() as usize % 16;
            if down >> y >= 256 {
                continue;
            }
            // The eight rows from the first that has life, of which those beyond the span are left empty.
            let mut rows = [0; 24];
            (window & span).store_slice(&mut rows[..16]);
            let rows = unrolled!(nth in 0 1 2 3 4 5 6 7 => rows[y + nth] * (down >> (y + nth) & 1));
            let across = rows.iter().fold(0, |any, row| any | row);
            let x = across.trailing_zeros();
            if across >> x < 256 {
                let bytes = rows.iter().rfold(0, |below, row| below << 8 | u64::from(row >> x));
                *shape = Some((corner + Point::new(x.into(), y as i64), bytes));
            }
        }
        shapes
    }

    /// Steps by `generations`. Returns the cells from before that, in reading order, with an empty cell wherever
    /// another was alive on the way.
    pub fn trail(&mut self, generations: u64) -> Vec<(Point, Colour)> {
        // Each cell is its row, its place in the row and its colour, packed so that they sort quickly.
        let mut trail: Vec<u32> = Vec::with_capacity(256);
        let packed = |column: usize, row: usize, bit: u32, colour: Colour| {
            (row as u32) << 16
                | ((column * WIDTH - MARGIN) as u32 + bit) << 3
                | u32::from(colour.state())
        };
        for (column, rows) in self.live.clone().each() {
            let (mut occupied, mut across) = (0, 0);
            for row in rows.clone() {
                let bits = self.alive(column, row);
                occupied |= u8::from(bits != 0) << (row % PATCH);
                across |= bits;
                for bit in set_bits(bits.into()) {
                    trail.push(packed(column, row, bit, colour(&self.now, column, row, bit)));
                }
            }
            self.awake.wake(column, rows.start / PATCH, occupied, across);
        }
        let mut seen = FxHashMap::default();
        for _ in 0..generations {
            self.pass(1);
            for (column, rows) in self.awake.each() {
                let had = |row: usize| {
                    self.before.iter().fold(0, |any, plane| any | plane[column].0[row])
                };
                for row in rows.filter(|&row| self.alive(column, row) != had(row)) {
                    let known: &mut u32 = seen.entry((column, row)).or_insert(had(row));
                    let fresh = set_bits((self.alive(column, row) & !*known).into());
                    trail.extend(fresh.map(|bit| packed(column, row, bit, Colour::EMPTY)));
                    *known |= self.alive(column, row);
                }
            }
        }
        trail.sort_unstable();
        let unpacked = |cell: u32| {
            let place = Point::new(((cell & 0xffff) >> 3).into(), (cell >> 16).into());
            (CORNER + place, Colour::from_state(cell as u8 & 7))
        };
        trail.into_iter().map(unpacked).collect()
    }

    pub fn step(&mut self) {
        self.pass(Self::DEPTH as u32);
    }

    /// The cells of a word that are alive in any plane.
    #[inline(always)]
    fn alive(&self, column: usize, row: usize) -> u32 {
        match &self.now[..] {
            [red, green, blue] => red[column].0[row] | green[column].0[row] | blue[column].0[row],
            planes => planes[0][column].0[row],
        }
    }

    /// The union of [`Self::alive`] over the rows of a patch.
    #[inline(always)]
    fn alive_in(&self, column: usize, rows: Range<usize>) -> u32 {
        let mut any = 0;
        for plane in &self.now {
            any |= plane[column].0[rows.start..][..PATCH].iter().fold(0, |any, word| any | word);
        }
        any
    }

    fn pass(&mut self, depth: u32) {
        let mut stretches = std::mem::take(&mut self.stretches);
        stretches.clear();
        for column in self.awake.columns() {
            let mut awake = std::mem::take(&mut self.awake.rows[column]);
            self.live.rows[column] &= !awake;
            while awake != 0 {
                let first = awake.trailing_zeros() as usize;
                let patches = (awake >> first) as u64 & ((1 << LONGEST_STRETCH) - 1);
                awake ^= u128::from(patches) << first;
                stretches.push(Stretch { column, first, patches });
            }
        }
        self.awake.columns = 0;
        dispatch!(self.level, simd => match self.now.len() {
            1 => self.step_stretches::<_, 1>(simd, &stretches, depth),
            _ => self.step_stretches::<_, 3>(simd, &stretches, depth),
        });
        self.stretches = stretches;
        std::mem::swap(&mut self.now, &mut self.before);
        self.generation += u64::from(depth);
    }

    #[inline(always)]
    fn step_stretches<S: Simd, const PLANES: usize>(
        &mut self,
        simd: S,
        mut stretches: &[Stretch],
        depth: u32,
    ) {
        while !stretches.is_empty() {
            let mut end = tape::ROWS.start;
            let mut laid = 0;
            while let Some(&stretch) = stretches.get(laid)
                && end + stretch.rows_on_tape() <= tape::ROWS.end
            {
                for plane in 0..PLANES {
                    let tape = &mut self.tapes[0][plane].0.as_flattened_mut()[end..];
                    gather(simd, &self.now[plane], stretch, tape);
                }
                (end, laid) = (end + stretch.rows_on_tape(), laid + 1);
            }
            let [from, to] = &mut self.tapes;
            Window::unite(from, tape::ROWS.start..end);
            let Self { level, ref code, generation, .. } = *self;
            let kernel = Kernel { level, code, generation, weight: 1, has_union: from.len() > 1 };
            kernel.step_tapes(from, to, tape::ROWS.start..end, depth);

            let mut start = tape::ROWS.start + MARGIN;
            for &stretch in &stretches[..laid] {
                self.scatter::<S, PLANES>(simd, stretch, depth as usize % 2, start);
                start += stretch.rows_on_tape();
            }
            stretches = &stretches[laid..];
        }
    }

    /// Takes a stretch back from row `start` of one set of tapes, and notes what lives and what wakes.
    #[inline(always)]
    fn scatter<S: Simd, const PLANES: usize>(
        &mut self,
        simd: S,
        stretch: Stretch,
        tapes: usize,
        start: usize,
    ) {
        let Stretch { column, first, patches } = stretch;
        let tapes = &self.tapes[tapes][..PLANES];
        let (now, before) = (&self.now[..PLANES], &mut self.before[..PLANES]);
        let mut live = 0;
        let mut woken = [0; 3];
        for nth in set_bits(patches) {
            let place =
                start + (stretch.on_tape() & !(u64::MAX << nth)).count_ones() as usize * PATCH;
            let row = (first + nth as usize) % PATCHES * PATCH;
            let [mut alive, mut changed] = [u32x8::splat(simd, 0); 2];
            for plane in 0..PLANES {
                let cells =
                    u32x8::from_slice(simd, &tapes[plane].0.as_flattened()[place..][..PATCH]) & OWN;
                cells.store_slice(&mut before[plane][column].0[row..][..PATCH]);
                changed |= cells ^ u32x8::from_slice(simd, &now[plane][column].0[row..][..PATCH]);
                alive |= cells;
            }
            live |= u64::from(occupied(alive) != 0) << nth;
            woken[0] |= u64::from(WAKES[occupied(changed & LEFT)]) << nth;
            woken[1] |= u64::from(WAKES[occupied(changed)]) << nth;
            woken[2] |= u64::from(WAKES[occupied(changed & RIGHT)]) << nth;
        }
        self.live.add(column, u128::from(live) << first);
        for (column, woken) in (column - 1..).zip(woken) {
            self.awake.add(column, u128::from(woken) << (first - 1));
        }
    }
}

/// A bit for each row of a patch that is not empty.
#[inline(always)]
fn occupied<S: Simd>(patch: u32x8<S>) -> usize {
    usize::from(patch.simd_ne(0).to_bitmask() as u8)
}

/// Puts a stretch and its margins at the start of `tape`.
#[inline(always)]
fn gather<S: Simd>(simd: S, plane: &BitPlane, stretch: Stretch, tape: &mut [u32]) {
    let columns = &plane[stretch.column - 1..][..3];
    for (nth, place) in set_bits(stretch.on_tape()).zip(tape.as_chunks_mut::<PATCH>().0) {
        let first = ((stretch.first + nth as usize) * PATCH - MARGIN) % (PATCHES * PATCH);
        let [left, own, right] =
            unrolled!(nth in 0 1 2 => u32x8::from_slice(simd, &columns[nth].0[first..][..PATCH]));
        (left >> WIDTH as u32 | own | right << WIDTH as u32).store_array(place);
    }
}
