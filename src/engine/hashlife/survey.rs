//! Finds a *gap* in a tree: a range of places along a diagonal, in which there are only gliders that cannot meet.
//!
//! The survey goes outwards from the middle of a range, and cuts the range short at any other life. So on most boards it
//! ends at once.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::glider_edits::{corner_of, leaf_corner};
use super::leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf, Row};
use super::store::Store;
use super::table::{EMPTY, Id};
use crate::model::{Diagonal, Glider, Point, quarter_corner};

/// A glider is known by the square that reaches this far from one of its cells, which must hold nothing else.
const REACH: i64 = 5;
const SIDE: i64 = 2 * REACH + 1;

/// The cells of such a square, in reading order.
type Surroundings = u128;
const MIDDLE: u32 = (REACH * SIDE + REACH) as u32;

/// Gliders that pass each other in lanes this far apart stay out of each other's surroundings.
const LANES_APART: i64 = 20;

/// More than the places between two cells of a glider.
const SLACK: i64 = 8;

/// Streams are left to HashLife if most of their squares of this level are repeats, beyond the first few.
const REPEAT_LEVEL: u32 = 10;
const FEW_REPEATS: usize = 64;

/// Fewer gliders cost HashLife little. More would hold up a call for long, since a small tree can have very many.
pub const FEWEST_GLIDERS: usize = 1 << 10;
pub const MOST_GLIDERS: usize = 1 << 20;

/// Streams that pass no closer than this many lanes cost little too, since few squares hold both.
const CLOSE_PASS: i64 = 2048;

/// For each heading, the lanes in which gliders fly.
#[derive(Clone, Default)]
pub struct Lanes {
    used: [BTreeSet<i64>; 2],
    pass_closely: bool,
}

impl Lanes {
    /// Says whether the glider keeps clear of all that fly the other way. If it does not, its lane is not added.
    pub fn add(&mut self, glider: Glider) -> bool {
        let (heading, lane) = (glider.heading(), glider.lane());
        if self.used[heading].contains(&lane) {
            return true;
        }
        let is_near = |apart: i64| {
            self.used[1 - heading].range(lane - apart + 1..lane + apart).next().is_some()
        };
        if is_near(LANES_APART) {
            return false;
        }
        self.pass_closely |= is_near(CLOSE_PASS);
        self.used[heading].insert(lane)
    }

    /// The greatest distance of a lane from the centre.
    pub fn farthest(&self) -> i64 {
        let ends = self.used.iter().flat_map(|lanes| lanes.first().into_iter().chain(lanes.last()));
        ends.map(|lane| lane.abs()).max().unwrap_or(0)
    }
}

pub struct Survey {
    pub gap: Range<i64>,
    /// Every glider that has a cell in the gap, and perhaps some beyond it.
    pub gliders: Vec<Glider>,
}

impl Survey {
    /// Looks `within` a range of a root, where the `lanes` are in use already. `None` if the gap is under `shortest`, or if
    /// its streams are regular or far apart.
    pub fn of(
        store: &Store,
        root: (Id, u32),
        diagonal: Diagonal,
        within: Range<i64>,
        lanes: Lanes,
        shortest: i64,
    ) -> Option<Self> {
        let mut surveyor = Surveyor {
            store,
            root,
            diagonal,
            shapes: diagonal.gliders().map(shape).collect(),
            middle: within.start.midpoint(within.end),
            shortest,
            lanes,
            seen: FxHashSet::default(),
            repeats: 0,
            found: Self { gap: within, gliders: Vec::new() },
        };
        surveyor.visit(root.0, root.1, corner_of(root.1))?;
        surveyor.is_promising().then_some(surveyor.found)
    }
}

/// The glider with its first cell at the origin, and that cell's surroundings.
fn shape(glider: Glider) -> (Glider, Surroundings) {
    let first = glider.cells().into_iter().min_by_key(|cell| (cell.y, cell.x)).unwrap_or_default();
    let glider = glider.shifted(Point::ORIGIN - first);
    (
        glider,
        glider.cells().map(|cell| 1 << (i64::from(MIDDLE) + cell.y * SIDE + cell.x)).iter().sum(),
    )
}

struct Surveyor<'a> {
    store: &'a Store,
    root: (Id, u32),
    diagonal: Diagonal,
    shapes: Vec<(Glider, Surroundings)>,
    middle: i64,
    shortest: i64,
    lanes: Lanes,
    /// The different squares of [`REPEAT_LEVEL`], and how often one has come again.
    seen: FxHashSet<Id>,
    repeats: usize,
    found: Survey,
}

impl Surveyor<'_> {
    fn is_promising(&self) -> bool {
        let Range { start, end } = self.found.gap;
        end - start >= self.shortest
            && self.found.gliders.len() <= MOST_GLIDERS
            && self.repeats <= self.seen.len() + FEW_REPEATS
            && (self.lanes.pass_closely || self.found.gliders.len() < FEWEST_GLIDERS)
    }

    /// `None` if the survey has failed.
    fn visit(&mut self, id: Id, level: u32, corner: Point) -> Option<()> {
        let (span, gap) = (self.diagonal.span_of_square(corner, level), &self.found.gap);
        let span = span.start - SLACK..span.end + SLACK;
        if id == EMPTY || span.end <= gap.start || gap.end <= span.start {
            return Some(());
        }
        if level == LEAF_LEVEL {
            if self.take_gliders(self.store.cells(id), corner).is_none() {
                let gap = &mut self.found.gap;
                *gap = match span.start > self.middle {
                    true => gap.start..span.start,
                    false if span.end <= self.middle => span.end..gap.end,
                    false => return None,
                };
            }
            return self.is_promising().then_some(());
        }
        self.repeats += usize::from(level == REPEAT_LEVEL && !self.seen.insert(id));
        let quarters = self.store.quarters(id, level);
        let corner_at = |index: usize| corner + quarter_corner(index, level);
        let mut nearest_first = [0, 1, 2, 3];
        nearest_first.sort_by_key(|&index| {
            let middle = corner_at(index) + quarter_corner(3, level - 1);
            (self.diagonal.place(middle) - self.middle).abs()
        });
        for index in nearest_first.into_iter().filter(|&index| quarters[index] != EMPTY) {
            self.visit(quarters[index], level - 1, corner_at(index))?;
        }
        Some(())
    }

    /// Notes each glider whose first cell is in a leaf. `None` if the leaf has other life, or a glider that may meet another.
    fn take_gliders(&mut self, cells: Leaf, corner: Point) -> Option<()> {
        let mut left = cells;
        for y in 0..LEAF_SIDE {
            while left[y] != 0 {
                let x = i64::from(left[y].trailing_zeros());
                let cell = corner + Point::new(x, y as i64);
                let around = self.surroundings(cell, &cells);
                // The middle cell is alive, so no shape can match by running over the end of a row.
                let before = MIDDLE - around.trailing_zeros();
                let is_like = |(_, shape): &&(Glider, Surroundings)| shape >> before == around;
                let glider = self.shapes.iter().find(is_like)?.0.shifted(cell);
                if before == 0 {
                    self.lanes.add(glider).then(|| self.found.gliders.push(glider))?;
                }
                let columns = (0b11111_u64 << x >> 2) as Row;
                left[y..].iter_mut().take(3).for_each(|row| *row &= !columns);
            }
        }
        Some(())
    }

    /// `own` is the leaf that the cell is in.
    fn surroundings(&self, cell: Point, own: &Leaf) -> Surroundings {
        let (first, last) = (cell - Point::new(REACH, REACH), cell + Point::new(REACH, REACH));
        let mut around = 0;
        for top in (leaf_corner(first).y..=last.y).step_by(LEAF_SIDE) {
            for left in (leaf_corner(first).x..=last.x).step_by(LEAF_SIDE) {
                let corner = Point::new(left, top);
                let cells = match corner == leaf_corner(cell) {
                    true => own,
                    false => &self.store.cells(self.leaf_at(corner)),
                };
                for y in first.y.max(top)..=last.y.min(top + LEAF_SIDE as i64 - 1) {
                    let row =
                        u64::from(cells[(y - top) as usize]) << SIDE >> (first.x - left + SIDE);
                    around |= Surroundings::from(row % (1 << SIDE)) << ((y - first.y) * SIDE);
                }
            }
        }
        around
    }

    fn leaf_at(&self, cell: Point) -> Id {
        let (mut id, mut level) = self.root;
        let Point { x, y } = cell - corner_of(level);
        if (x | y) >> level != 0 {
            return EMPTY;
        }
        while level > LEAF_LEVEL && id != EMPTY {
            let index = (x >> (level - 1) & 1) + 2 * (y >> (level - 1) & 1);
            (id, level) = (self.store.quarters(id, level)[index as usize], level - 1);
        }
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::hashlife::root::Root;
    use crate::model::{Colour, Pattern, Quadtree, Size};

    /// Cells that are three apart have no neighbour in common.
    fn ever_touch(a: Glider, b: Glider) -> bool {
        (0..64).any(|time| {
            let is_near = |cell: Point| {
                b.after(time)
                    .cells()
                    .iter()
                    .any(|other| (cell.x - other.x).abs().max((cell.y - other.y).abs()) < 3)
            };
            a.after(time).cells().into_iter().any(is_near)
        })
    }

    /// The pairs lie across the corner of four leaves.
    #[test]
    fn two_gliders_are_taken_if_they_are_well_apart_and_never_if_they_will_touch() {
        let mut store = Store::default();
        for diagonal in Diagonal::BOTH {
            let pairs = diagonal.gliders().flat_map(|a| diagonal.gliders().map(move |b| (a, b)));
            for ((a, b), nth) in pairs.zip(0..) {
                let a = a.shifted(Point::new(-(nth % 5), -(nth % 7)));
                for offset in
                    Size::new(23, 23).centred().points().filter(|&offset| offset != Point::ORIGIN)
                {
                    let b = b.shifted(a.corner() + offset - b.corner());
                    let cells = [a, b].into_iter().flat_map(Glider::cells);
                    let pattern = Pattern::from_iter(
                        cells.map(|cell| (cell + Quadtree::CENTRE, Colour::RED)),
                    );
                    let Root { planes, level } = Root::of_pattern(&mut store, &pattern).unwrap();
                    let found = Survey::of(
                        &store,
                        (planes[0], level),
                        diagonal,
                        -99..99,
                        Lanes::default(),
                        198,
                    );
                    let is_clear = match a.heading() == b.heading() {
                        true => offset.x.abs().max(offset.y.abs()) > REACH + Glider::SIDE,
                        false => (a.lane() - b.lane()).abs() >= LANES_APART,
                    };
                    assert!(found.is_some() || !is_clear, "{a:?} {b:?}");
                    if let Some(Survey { gliders, .. }) = found {
                        assert!(gliders == [a, b] || gliders == [b, a], "{a:?} {b:?}");
                        assert!(!ever_touch(a, b), "{a:?} {b:?}");
                    }
                }
            }
        }
    }
}
