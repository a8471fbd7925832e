//! Works out how each live cell of a board moves in a period, from three boards a period apart.
//!
//! A cell *has* a shift if the cell and all that is within reach of it were that shift behind a period
//! ago, and are that shift ahead a period from now. The cells of a gun or a still life have the shift
//! (0, 0), and those of a ship or a puffer's engine have the distance that it travels in a period.
//!
//! A cell in the middle of a stream has two shifts. It travels with the stream's first ship, and it
//! also stays with the gun, because another ship takes its place. A puffer's trail and a wick have two
//! shifts in the same way. The two ends of such a line have one each, and the line grows between them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::host::yield_now;
use crate::model::{CELL_REACH, Pattern, Point, Rect, Space, set_bits};

/// A set of shifts, with a bit for each of [`Motion::shifts`].
type ShiftSet = u64;

/// For each live cell, the colours of the 5×5 cells around it.
type Surroundings = FxHashMap<Point, u128>;

/// All the live cells that have the same shifts.
pub struct Class {
    pub shifts: Vec<Point>,
    pub cells: Vec<Rect>,
}

struct Motion {
    space: Space,
    before: Surroundings,
    now: Surroundings,
    after: Surroundings,
    /// The cells of `now`, in reading order, so that no choice depends on how an engine stores them.
    cells: Vec<Point>,
    shifts: Vec<Point>,
    /// The shifts that each cell of `now` has.
    sets: FxHashMap<Point, ShiftSet>,
}

/// Sorts the cells of the middle board by their shifts. Returns `None` unless every cell has a shift,
/// and the other two boards are exactly the middle one with each cell moved back, or on, by its shifts.
pub async fn classes(space: Space, period: u64, boards: &[Pattern; 3]) -> Option<Vec<Class>> {
    let now = surroundings(space, &boards[1]).await;
    let mut cells: Vec<Point> = now.keys().copied().collect();
    cells.sort_unstable_by_key(|cell| cell.reading_order());
    let mut motion = Motion {
        space,
        before: surroundings(space, &boards[0]).await,
        now,
        after: surroundings(space, &boards[2]).await,
        sets: cells.iter().map(|&cell| (cell, 0)).collect(),
        cells,
        shifts: Vec::new(),
    };
    motion.find_shifts(period).await?;
    // Something that is destroyed in the first period shows only on the first board.
    if motion.count_moved(-1) != motion.before.len() {
        return None;
    }
    motion.drop_shifts_that_end();
    (motion.count_moved(1) == motion.after.len()).then(|| motion.into_classes())
}

async fn surroundings(space: Space, pattern: &Pattern) -> Surroundings {
    let mut all = Surroundings::default();
    for (cell, _) in pattern.cells() {
        yield_now().await;
        let near = Rect::cell(cell).grown(CELL_REACH).points();
        let states = near.map(|near| u128::from(pattern.get(space.wrapped(near)).state()));
        all.insert(cell, states.fold(0, |packed, state| packed << 3 | state));
    }
    all
}

impl Motion {
    fn has(&self, cell: Point, shift: Point) -> bool {
        let around = self.now.get(&cell);
        self.before.get(&self.space.wrapped(cell - shift)) == around
            && self.after.get(&self.space.wrapped(cell + shift)) == around
    }

    /// Starts from the shift (0, 0), and adds shifts until every cell has one. Each new shift is one
    /// that the first cell without any has; of several, it is the one that the most such cells have.
    async fn find_shifts(&mut self, period: u64) -> Option<()> {
        let mut left = self.cells.clone();
        let mut shift = Point::ORIGIN;
        for bit in 0..ShiftSet::BITS {
            yield_now().await;
            self.shifts.push(shift);
            for &cell in &self.cells {
                let has_it = ShiftSet::from(self.has(cell, shift));
                self.sets.entry(cell).and_modify(|set| *set |= has_it << bit);
            }
            left.retain(|cell| self.sets[cell] == 0);
            let Some(&first) = left.first() else { return Some(()) };
            // Nothing travels faster than a cell a generation.
            let earlier_cells = self.before.keys();
            let candidates = earlier_cells
                .map(|&earlier| self.space.wrapped(first - earlier))
                .filter(|shift| shift.x.unsigned_abs().max(shift.y.unsigned_abs()) <= period)
                .filter(|&shift| self.has(first, shift));
            shift = candidates.max_by_key(|&shift| {
                (left.iter().filter(|&&cell| self.has(cell, shift)).count(), shift.reading_order())
            })?;
        }
        None
    }

    /// Takes a shift from the cells of a line that cannot keep it for ever. A stream that runs into an
    /// eater moves like any other, but its far end stays where it is, so the stream is as still as the
    /// gun. In general a cell with the shifts `a` and `b` is next in line to the cell at `b − a` from
    /// it, and loses `b` if that cell has `a` without `b`.
    fn drop_shifts_that_end(&mut self) {
        let mut pending = self.cells.clone();
        while let Some(cell) = pending.pop() {
            let Some(&set) = self.sets.get(&cell) else { continue };
            let step = |a: u32, b: u32| self.shifts[b as usize] - self.shifts[a as usize];
            let ends = |b: &u32| {
                set_bits(set).any(|a| {
                    let next = self.sets.get(&self.space.wrapped(cell + step(a, *b)));
                    next.is_some_and(|next| next >> a & 1 == 1 && next >> b & 1 == 0)
                })
            };
            if let Some(b) = set_bits(set).find(ends) {
                // With `a` equal to `b` this is the cell itself, which may have more to lose.
                pending.extend(set_bits(set).map(|a| self.space.wrapped(cell - step(a, b))));
                self.sets.insert(cell, set & !(1 << b));
            }
        }
    }

    fn shifts_in(&self, set: ShiftSet) -> impl Iterator<Item = Point> {
        set_bits(set).map(|bit| self.shifts[bit as usize])
    }

    /// How many cells there are once each has been moved by each of its shifts: a period on if `sign` is 1,
    /// or a period back if it is −1. All the moved cells are known to be on the board of that time.
    fn count_moved(&self, sign: i64) -> usize {
        let moved = self.sets.iter().flat_map(|(&cell, &set)| {
            self.shifts_in(set).map(move |shift| self.space.wrapped(cell + shift.times(sign)))
        });
        moved.collect::<FxHashSet<Point>>().len()
    }

    fn into_classes(self) -> Vec<Class> {
        let mut by_set: BTreeMap<ShiftSet, Vec<Rect>> = BTreeMap::new();
        for cell in &self.cells {
            by_set.entry(self.sets[cell]).or_default().push(Rect::cell(*cell));
        }
        let class = |(set, cells)| Class { shifts: self.shifts_in(set).collect(), cells };
        by_set.into_iter().map(class).collect()
    }
}
