//! The live cells of a board, kept sparse and packed.

use std::fmt;

use rustc_hash::FxHashMap;

use super::{
    BIT_PLANES, BitPlanes, Block, Census, Colour, Plane, Point, Rect, Size, State, StateCounts,
    each_bit_plane, occupied,
};
use crate::fault::Fault;
use crate::words;

/// Coloured cells on the infinite plane. Memory follows the area that holds live cells, however
/// far apart they lie: three bits a cell, or eight near a [`State`] over 7. Coordinates must stay within ±4·10¹⁸.
///
/// ```
/// use lifeplus::{Colour, Pattern, Point};
///
/// let pattern: Pattern = [(Point::new(-1 << 40, 0), Colour::YELLOW)].into_iter().collect();
/// assert_eq!(pattern.census().population.green, 1);
/// ```
#[derive(Clone, Default)]
pub struct Pattern {
    /// Where the grid of blocks is pinned, so that moving a pattern touches no cell.
    anchor: Point,
    /// By the block's corner, relative to `anchor`. No block is empty.
    blocks: FxHashMap<Point, Box<Block>>,
}

impl Pattern {
    /// The most blocks that a file or a soup may fill: 3 GiB, or a solid square 92,000 across.
    pub(crate) const BLOCK_LIMIT: u64 = if crate::host::IS_PAGE { 5 << 16 } else { 1 << 21 };

    /// Refuses to fill a box of this size if that is over the limit. `what` is a noun, such as "soup".
    pub(crate) fn check_fill(size: Size, what: &str) -> Result<(), Fault> {
        let blocks = Size::new(size.width.div_ceil(64), size.height.div_ceil(64)).area();
        Self::check_blocks(blocks, || format!("a {size} {what}"))
    }

    pub(super) fn check_blocks(blocks: u128, what: impl Fn() -> String) -> Result<(), Fault> {
        if blocks <= Self::BLOCK_LIMIT.into() {
            return Ok(());
        }
        let [needed, limit] = [blocks, Self::BLOCK_LIMIT.into()]
            .map(|blocks| words::memory(blocks.saturating_mul(size_of::<Block>() as u128)));
        let refusal = format!("{} needs {needed}, but the limit for a pattern is {limit}", what());
        Err(Fault::limit(refusal))
    }

    /// An empty pattern whose blocks line up with `anchor`. Blocks that line up are copied whole.
    pub(crate) fn anchored(anchor: Point) -> Self {
        Self { anchor, blocks: FxHashMap::default() }
    }

    /// From blocks whose corners are multiples of 64.
    pub(crate) fn from_blocks(blocks: Vec<(Point, Box<Block>)>) -> Self {
        let blocks = blocks.into_iter().filter(|(_, block)| !block.is_empty()).collect();
        Self { anchor: Point::ORIGIN, blocks }
    }

    /// A pattern of cells in these states. A cell that is given twice keeps its later state.
    pub fn from_states(cells: impl IntoIterator<Item = (Point, State)>) -> Self {
        let mut pattern = Self::default();
        cells.into_iter().for_each(|(cell, state)| pattern.set_state(cell, state));
        pattern
    }

    /// The colour of a cell.
    ///
    /// # Panics
    ///
    /// If the cell is in a state over 7, which is no colour. [`Self::state`] gives any state.
    pub fn get(&self, cell: Point) -> Colour {
        Colour::from_state(self.state(cell).0)
    }

    /// The state of a cell.
    pub fn state(&self, cell: Point) -> State {
        let (key, within) = self.locate(cell);
        self.blocks.get(&key).map_or(State::EMPTY, |block| {
            State::in_words(block.row(within.y as usize), within.x as u32)
        })
    }

    /// Puts a cell in a state. It is an error for the cell to be beyond the limit for coordinates.
    pub fn try_set(&mut self, cell: Point, state: impl Into<State>) -> crate::Result<()> {
        Rect::cell(cell).check_within_limit()?;
        self.set_state(cell, state.into());
        Ok(())
    }

    /// Gives a cell a colour, or empties it. Under a rule of several states, use [`Self::set_state`].
    ///
    /// # Panics
    ///
    /// If the cell is so far beyond the limit for coordinates that its place would overflow.
    /// [`Self::try_set`] gives an error instead.
    pub fn set(&mut self, cell: Point, colour: Colour) {
        self.set_state(cell, colour.into());
    }

    /// Puts a cell in a state.
    ///
    /// # Panics
    ///
    /// Where [`Self::set`] does.
    pub fn set_state(&mut self, cell: Point, state: State) {
        let fits = |at: i64, anchor: i64| {
            at.checked_sub(anchor).is_some() && at.unsigned_abs() < i64::MAX as u64 - 128
        };
        let is_in_range = fits(cell.x, self.anchor.x) && fits(cell.y, self.anchor.y);
        assert!(is_in_range, "{cell} is beyond the limit for coordinates");
        let (key, within) = self.locate(cell);
        let block = self.block_mut(key);
        block.set(within.x as u32, within.y as usize, state);
        if state.is_empty() && block.is_empty() {
            self.blocks.remove(&key);
        }
    }

    /// Whether no cell is alive.
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The live cells with their colours, in no particular order.
    ///
    /// # Panics
    ///
    /// At a cell in a state over 7, which is no colour. [`Self::cell_states`] gives any state.
    pub fn cells(&self) -> impl Iterator<Item = (Point, Colour)> {
        self.cell_states().map(|(cell, State(state))| (cell, Colour::from_state(state)))
    }

    /// The cells that are not empty, with their states, in no particular order.
    pub fn cell_states(&self) -> impl Iterator<Item = (Point, State)> {
        self.blocks().flat_map(|(corner, block)| {
            block.cells().map(move |(within, state)| (corner + within, state))
        })
    }

    /// The populations and the bounding box.
    pub fn census(&self) -> Census {
        self.blocks().map(|(corner, block)| block.census(corner)).sum()
    }

    /// The cells that are alive in `plane`, in that plane's colour.
    pub fn plane(&self, plane: Plane) -> Self {
        self.recoloured(plane.colour(), plane.colour())
    }

    /// Adds each plane of `other` to the same plane of this pattern.
    pub fn superpose(&mut self, other: &Self) {
        for (corner, block) in other.blocks() {
            self.superpose_block(corner, block);
        }
    }

    /// As [`Self::superpose`], but an empty pattern takes over `other` without copying it.
    pub(crate) fn absorb(&mut self, other: Self) {
        if self.is_empty() { *self = other } else { self.superpose(&other) }
    }

    /// The same cells, moved by `by`.
    pub fn shifted(mut self, by: Point) -> Self {
        self.anchor = self.anchor + by;
        self
    }

    /// About how much memory the pattern takes.
    #[cfg(feature = "window")]
    pub(crate) fn bytes(&self) -> usize {
        self.blocks.values().map(|block| block.bytes()).sum()
    }

    /// How many cells are in each state.
    pub fn states(&self) -> StateCounts {
        let mut counts = StateCounts::default();
        for (_, block) in self.blocks() {
            let rows = (0..64).map(|y| block.row(y)).filter(|&words| words != [0; BIT_PLANES]);
            rows.for_each(|words| counts.add_words(words, 1));
        }
        counts
    }

    /// Maps each row of each block. `change` is given the row's first cell, and must keep empty cells empty.
    pub(crate) fn mapped(
        &self,
        mut change: impl FnMut(Point, BitPlanes<u64>) -> BitPlanes<u64>,
    ) -> Self {
        let mut mapped = Self::anchored(self.anchor);
        for (corner, block) in self.blocks() {
            let mut new = Block::EMPTY;
            for y in 0..64 {
                new.set_row(y, change(corner + Point::new(0, y as i64), block.row(y)));
            }
            mapped.superpose_block(corner, &new);
        }
        mapped
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        let boxes =
            self.blocks().filter_map(|(corner, block)| Some(block.bounds()?.shifted(corner)));
        boxes.reduce(Rect::union)
    }

    /// The cells that are alive in any of `planes`, all in one colour or state.
    pub(crate) fn recoloured(&self, planes: Colour, state: impl Into<State>) -> Self {
        let state = state.into();
        self.mapped(|_, words| state.words(planes.alive_in(words)))
    }

    /// The cells that are not empty, all in one colour or state.
    pub(crate) fn painted(&self, state: impl Into<State>) -> Self {
        let state = state.into();
        self.mapped(|_, words| state.words(occupied(words)))
    }

    /// Empties every plane that is not in `planes`.
    pub(crate) fn only(self, planes: Colour) -> Self {
        if planes == Colour::WHITE {
            return self;
        }
        let mut kept = Self::default();
        for plane in Plane::ALL.into_iter().filter(|&plane| planes.has(plane)) {
            kept.absorb(self.plane(plane));
        }
        kept
    }

    /// Empties every cell outside `kept`.
    pub(crate) fn crop(&mut self, kept: Rect) {
        self.blocks.retain(|&key, block| {
            let corner = self.anchor + key;
            Rect::new(corner, Block::SIZE).intersection(kept).is_some_and(|inside| {
                block.crop(inside.shifted(Point::ORIGIN - corner));
                !block.is_empty()
            })
        });
    }

    /// A copy of the cells in a region. The cost follows the smaller of the region and the pattern.
    pub(crate) fn within(&self, region: Rect) -> Self {
        let (first, _) = self.locate(region.corner());
        let keys = Size::new(region.width / 64 + 2, region.height / 64 + 2);
        let mut part = Self::anchored(self.anchor);
        if keys.area() < self.blocks.len() as u128 {
            let keys = Rect::new(Point::ORIGIN, keys).points();
            let keys = keys.map(|step| first + step.times(Block::SIDE));
            part.blocks.extend(keys.filter_map(|key| Some((key, self.blocks.get(&key)?.clone()))));
        } else {
            part.blocks.clone_from(&self.blocks);
        }
        part.crop(region);
        part
    }

    /// The first live cell in reading order.
    pub(crate) fn first_cell(&self) -> Option<Point> {
        let firsts =
            self.blocks().filter_map(|(corner, block)| Some(corner + block.cells().next()?.0));
        firsts.min_by_key(|cell| cell.reading_order())
    }

    /// The planes in which each cell differs between the two patterns.
    pub(crate) fn differences(&self, other: &Self) -> Self {
        let mut differences = Self::anchored(self.anchor);
        for (corner, block) in self.differing_blocks(other) {
            differences.superpose_block(corner, &block);
        }
        differences
    }

    /// The differences in each block of either pattern that has any.
    fn differing_blocks<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Point, Block)> {
        [(self, other), (other, self)].into_iter().flat_map(|(ours, theirs)| {
            ours.blocks().filter_map(|(corner, block)| {
                let mut changed = theirs.block_at(corner);
                changed.flip(block);
                (!changed.is_empty()).then_some((corner, changed))
            })
        })
    }

    /// The occupied blocks, each with its top-left cell, in no particular order.
    pub(crate) fn blocks(&self) -> impl ExactSizeIterator<Item = (Point, &Block)> {
        self.blocks.iter().map(|(&key, block)| (self.anchor + key, &**block))
    }

    /// The 64×64 cells from `corner`, which need not line up with the blocks.
    pub(crate) fn block_at(&self, corner: Point) -> Block {
        let mut gathered = Block::EMPTY;
        for (key, offset) in self.blocks_under(corner) {
            if let Some(block) = self.blocks.get(&key) {
                gathered.superpose(block, offset);
            }
        }
        gathered
    }

    /// Adds 64×64 cells with their top-left at `corner`, which need not line up with the blocks.
    pub(crate) fn superpose_block(&mut self, corner: Point, cells: &Block) {
        for (key, offset) in self.blocks_under(corner) {
            let mut part = Block::EMPTY;
            part.superpose(cells, Point::ORIGIN - offset);
            if !part.is_empty() {
                self.block_mut(key).superpose(&part, Point::ORIGIN);
            }
        }
    }

    /// The 64 cells of one row from `first`.
    pub(crate) fn words_at(&self, first: Point) -> BitPlanes<u64> {
        let (key, within) = self.locate(first);
        let [here, next] = [key, key + Point::new(Block::SIDE, 0)].map(|key| {
            self.blocks.get(&key).map_or([0; BIT_PLANES], |block| block.row(within.y as usize))
        });
        each_bit_plane(|plane| {
            here[plane] >> within.x | next[plane].unbounded_shl(64 - within.x as u32)
        })
    }

    /// Gives `found` the start, length and state of runs of live cells, in reading order. A long
    /// run comes in pieces.
    pub(crate) fn each_run<E>(
        &self,
        mut found: impl FnMut(Point, u32, State) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut blocks: Vec<(Point, &Block)> = self.blocks().collect();
        blocks.sort_unstable_by_key(|(corner, _)| corner.reading_order());
        for band in blocks.chunk_by(|(a, _), (b, _)| a.y == b.y) {
            for row in 0..64 {
                for (corner, block) in band {
                    for (column, length, state) in block.runs(row) {
                        found(*corner + Point::new(column.into(), row as i64), length, state)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds 64 cells of one row, starting at `first`.
    pub(crate) fn superpose_words(&mut self, first: Point, words: BitPlanes<u64>) {
        let (key, within) = self.locate(first);
        let inside = words.map(|word| word << within.x);
        let spilled = words.map(|word| word.unbounded_shr(64 - within.x as u32));
        for (key, part) in [(key, inside), (key + Point::new(Block::SIDE, 0), spilled)] {
            if part != [0; BIT_PLANES] {
                self.block_mut(key).superpose_row(within.y as usize, part);
            }
        }
    }

    /// The key of the block that holds `cell`, and the cell's place in it.
    fn locate(&self, cell: Point) -> (Point, Point) {
        // The subtraction wraps, since `get` accepts any coordinates.
        let relative =
            Point::new(cell.x.wrapping_sub(self.anchor.x), cell.y.wrapping_sub(self.anchor.y));
        let within = Point::new(relative.x & 63, relative.y & 63);
        (relative - within, within)
    }

    /// The one to four keys under a block at `corner`, each with its offset from `corner`.
    fn blocks_under(&self, corner: Point) -> impl Iterator<Item = (Point, Point)> + use<> {
        let (key, within) = self.locate(corner);
        let steps = |within: i64| (0..=within.min(1)).map(|step| step * Block::SIDE);
        steps(within.y).flat_map(move |y| {
            steps(within.x).map(move |x| (key + Point::new(x, y), Point::new(x, y) - within))
        })
    }

    fn block_mut(&mut self, key: Point) -> &mut Block {
        self.blocks.entry(key).or_insert_with(|| Box::new(Block::EMPTY))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.differing_blocks(other).next().is_none()
    }
}

impl Eq for Pattern {}

impl FromIterator<(Point, Colour)> for Pattern {
    /// A cell that is given twice keeps its later colour.
    fn from_iter<I: IntoIterator<Item = (Point, Colour)>>(cells: I) -> Self {
        Self::from_states(cells.into_iter().map(|(cell, colour)| (cell, colour.into())))
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Pattern({:?})", self.census())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::{points, seeded};

    fn cells() -> impl Strategy<Value = HashMap<Point, Colour>> {
        prop::collection::hash_map(points(100), (1..8_u8).prop_map(Colour::from_state), 0..200)
    }

    fn packed(cells: &HashMap<Point, Colour>, anchor: Point) -> Pattern {
        let relative = cells.iter().map(|(&cell, &colour)| (cell - anchor, colour));
        relative.collect::<Pattern>().shifted(anchor)
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn superposing_at_any_alignment_is_a_union_of_planes(
            ours in cells(), theirs in cells(), anchor in points(70),
        ) {
            let mut pattern = packed(&ours, Point::ORIGIN);
            pattern.superpose(&packed(&theirs, anchor));
            let mut wanted = ours;
            for (cell, colour) in theirs {
                wanted.insert(cell, colour | wanted.get(&cell).copied().unwrap_or_default());
            }
            prop_assert_eq!(pattern.census().population.any, wanted.len() as u128);
            prop_assert_eq!(pattern.bounds(), wanted.keys().map(|&c| Rect::cell(c)).reduce(Rect::union));
            prop_assert_eq!(pattern.cells().collect::<HashMap<_, _>>(), wanted);
        }

        #[test]
        fn the_first_difference_is_found_at_any_alignment(
            cells in cells(), anchor in points(70), a in points(200), b in points(200),
        ) {
            let ours = packed(&cells, Point::ORIGIN);
            let mut theirs = packed(&cells, anchor);
            prop_assert_eq!(&ours, &theirs);
            for cell in [a, b] {
                theirs.set(cell, Colour::from_state(ours.get(cell).state() ^ 2));
            }
            let first = [a, b].into_iter().min_by_key(|cell| cell.reading_order());
            prop_assert_eq!(ours.differences(&theirs).first_cell(), first);
        }

        #[test]
        fn cropping_keeps_just_the_cells_inside(
            mut cells in cells(), corner in points(80), width in 1..150_u64, height in 1..150_u64,
        ) {
            let mut pattern = packed(&cells, corner);
            let kept = Rect::new(Point::new(-50, -33), Size::new(width, height));
            pattern.crop(kept);
            cells.retain(|&cell, _| kept.contains(cell));
            prop_assert_eq!(pattern.is_empty(), cells.is_empty());
            prop_assert_eq!(pattern.cells().collect::<HashMap<_, _>>(), cells);
        }
    }
}
