//! Keeps the whole of a small torus, or of a small pattern that is clear of any sides, on one [tape](super::tape) for
//! thousands of generations. Tiles and patches would cost such a board several times as much as the stepping itself.
//!
//! The cells are cut into upright *lanes*, one word wide, which lie end to end on the tape. Neighbouring lanes overlap by
//! a margin on each side. A pass spoils the margins, which are then copied afresh from the lanes that own those cells. On
//! a torus, that includes margins all around the board. On any other board there is an empty border instead, and the tape is
//! laid again, over a larger area, when life enters it.
//!
//! If the tape comes back to an earlier state, the board is an oscillator, and all of its whole periods are skipped.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};

use super::cycle::Cycle;
use super::generation::Kernel;
use super::patches::PATCH;
use super::tape;
use super::window::Window;
use crate::engine::program::Code;
use crate::model::{BIT_PLANES, Pattern, Point, Rect, Side, Size, World, occupied};

/// The generations in a pass of a rule on the 3×3.
const DEPTH: u32 = 4;

/// Larger than Life of a longer range would leave a lane few cells of its own.
const LONGEST_REACH: u32 = 10;

/// The effort of putting a row on a tape and taking it off again.
const LAYING: u64 = 64;

/// The tape may be laid again and again for about this many generations, while it finds the room that a pattern needs.
const HEAD_START: u64 = 1024;

/// The way in which a world's boards are put on a tape.
pub struct Compact<'a> {
    kernel: Kernel<'a>,
    /// For each [plane group](super::plane_group), its bit-planes. Each group has lanes of its own.
    groups: Vec<&'a [usize]>,
    torus: Option<Rect>,
    /// Except on a torus, the lanes must lie in this.
    room: Rect,
    depth: u32,
    margin: usize,
}

/// The [`Effort`](super::Effort) that one call may make.
#[derive(Clone, Copy)]
pub struct Budget {
    /// What a generation takes in tiles.
    pub rival: u64,
    /// For a tape that is as quick as the tiles.
    pub slice: u64,
    /// For a tape that is slower, and so is worth stepping only to look for a cycle.
    pub search: u64,
}

#[derive(Default)]
pub struct Progress {
    pub generations: u64,
    /// False if the life has died, or moved or grown too far, or if tiles would have been quicker.
    pub can_go_on: bool,
}

/// Where the cells are on the tape.
struct Lanes {
    /// The cells that are held, with the margins or the border around them.
    area: Rect,
    count: usize,
    /// A whole number of patches.
    rows: usize,
}

/// Some bits of a lane's words, which are copied from the lane that owns them.
#[derive(Clone, Copy)]
struct Piece {
    owner: usize,
    /// How far the owner's word is rotated to the left.
    turn: u32,
    bits: u32,
}

impl Piece {
    const NONE: Self = Self { owner: 0, turn: 0, bits: 0 };

    /// This piece of a patch of its owner's.
    #[inline(always)]
    fn of<S: Simd>(self, simd: S, patch: &[u32; PATCH]) -> u32x8<S> {
        let words = u32x8::load_array_ref(simd, patch);
        (words << self.turn | words >> ((32 - self.turn) % 32)) & self.bits
    }
}

impl<'a> Compact<'a> {
    /// `None` if the rule is too wide.
    pub fn new(world: World, kernel: Kernel<'a>, groups: Vec<&'a [usize]>) -> Option<Self> {
        let (depth, margin) = match kernel.code {
            Code::Sums(_) if world.rule.reach() <= LONGEST_REACH => (1, world.rule.reach()),
            Code::Sums(_) | Code::Convolution(_) => return None,
            _ => (DEPTH, DEPTH),
        };
        let space = world.space;
        let is_torus = space.sides() == [Side::Wrap; 4] && space.twist.is_none();
        let (torus, margin) = (is_torus.then(|| space.extent()), margin as usize);
        Some(Self { kernel, groups, torus, room: space.reachable(), depth, margin })
    }

    /// Steps `cells` until they have made `most` generations, or used up the budget, or fallen behind its rival.
    pub fn step(&self, cells: &mut Pattern, most: u64, budget: Budget) -> Progress {
        let Budget { rival, slice, search } = budget;
        let (mut done, mut stepping, mut laying): (u64, u64, u64) = (0, 0, 0);
        let mut seen = self.torus;
        while let Some(life) = cells.bounds()
            && stepping + laying
                <= rival.saturating_mul(done.saturating_add(HEAD_START)).saturating_add(search)
        {
            // An oscillator is given all the room that it has needed, but a spaceship is not given its whole path.
            let fitted = |area: Rect| Some((area, self.lanes_for(area)?));
            let Some(tight) = fitted(self.torus.unwrap_or(life)) else { break };
            let least = self.effort(&tight.1);
            let most_cost = if least <= rival { rival.min(2 * least) } else { 2 * least };
            let roomy = seen.and_then(|seen| fitted(seen.union(life)));
            let (area, lanes) =
                roomy.filter(|(_, lanes)| self.effort(lanes) <= most_cost).unwrap_or(tight);
            seen = Some(area);
            let cost = self.effort(&lanes);
            let left = slice.saturating_sub(stepping + laying);
            let left = if cost <= rival { left } else { left.min(search.saturating_sub(stepping)) };
            let [wanted, affordable] =
                [most - done, left / cost].map(|generations| generations / u64::from(self.depth));
            if wanted.min(affordable) == 0 {
                let can_go_on = done > 0 && stepping <= rival.saturating_mul(done);
                return Progress { generations: done, can_go_on };
            }
            // The rows beyond the lanes are read too, and must be empty.
            let mut tapes = [(); 2].map(|()| vec![Window::EMPTY; self.windows()]);
            self.load(&lanes, cells, &mut tapes[1]);
            let kernel = Kernel { generation: self.kernel.generation + done, ..self.kernel };
            let [made, skipped] = dispatch!(kernel.level, simd => self.run(simd, kernel, &lanes, &mut tapes, wanted, affordable));
            *cells = self.unload(&lanes, &tapes[0]);
            done += (made + skipped) * u64::from(self.depth);
            stepping += made * u64::from(self.depth) * cost;
            laying += LAYING * self.tape_rows(&lanes).len() as u64;
        }
        Progress { generations: done, can_go_on: false }
    }

    /// For one generation.
    fn effort(&self, lanes: &Lanes) -> u64 {
        let patches = self.tape_rows(lanes).len() / PATCH * self.windows();
        u64::from(tape::effort(patches as u32)) * self.kernel.weight
    }

    /// One for each plane of a group, and under majority another for their union.
    fn windows(&self) -> usize {
        self.groups.first().map_or(0, |planes| planes.len()) + usize::from(self.kernel.has_union)
    }

    /// The cells across a lane that are not margin.
    fn own_width(&self) -> usize {
        32 - 2 * self.margin
    }

    /// The fewest lanes that hold `life`, if they fit the tape. Except on a torus, spare room is shared by all sides.
    fn lanes_for(&self, life: Rect) -> Option<Lanes> {
        let [width, height] = [life.width, life.height].map(|side| u16::try_from(side).ok());
        let [width, height] = [width?, height?].map(usize::from);
        let count = width.div_ceil(self.own_width());
        let rows = (height + 2 * self.margin).next_multiple_of(PATCH);
        let size = [count * self.own_width() + 2 * self.margin, rows];
        let before = match self.torus {
            Some(_) => [self.margin; 2],
            None => [(size[0] - width) / 2, (size[1] - height) / 2],
        };
        let corner = life.corner() - Point::new(before[0] as i64, before[1] as i64);
        let area = Rect::new(corner, Size::new(size[0] as u64, size[1] as u64));
        let lanes = Lanes { area, count, rows };
        let has_room = self.torus.is_some() || self.room.holds(area);
        (has_room && self.tape_rows(&lanes).end <= tape::ROWS.end).then_some(lanes)
    }

    fn tape_rows(&self, lanes: &Lanes) -> Range<usize> {
        tape::ROWS.start..tape::ROWS.start + self.groups.len() * lanes.count * lanes.rows
    }

    /// Each word of the tape: its row, the bit-planes of its windows, and its first cell.
    fn words(&self, lanes: &Lanes) -> impl Iterator<Item = (usize, &[usize], Point)> {
        self.tape_rows(lanes).zip(0..).map(move |(row, nth)| {
            let (lane, y) = (nth / lanes.rows, nth % lanes.rows);
            let offset = Point::new((lane % lanes.count * self.own_width()) as i64, y as i64);
            (row, self.groups[lane / lanes.count], lanes.area.corner() + offset)
        })
    }

    fn load(&self, lanes: &Lanes, cells: &Pattern, tape: &mut [Window]) {
        for (row, planes, first) in self.words(lanes) {
            let words = cells.words_at(first);
            for (window, &plane) in tape.iter_mut().zip(planes) {
                window.0.as_flattened_mut()[row] = words[plane] as u32;
            }
        }
        if self.kernel.has_union {
            Window::unite(tape, self.tape_rows(lanes));
        }
    }

    /// The cells of the groups' own bit-planes.
    fn unload(&self, lanes: &Lanes, tape: &[Window]) -> Pattern {
        let mut cells = Pattern::anchored(lanes.area.corner());
        for (row, planes, first) in self.words(lanes) {
            let mut words = [0; BIT_PLANES];
            for (window, &plane) in tape.iter().zip(planes) {
                words[plane] = window.0.as_flattened()[row].into();
            }
            if occupied(words) != 0 {
                cells.superpose_words(first, words);
            }
        }
        self.torus.inspect(|&torus| cells.crop(torus));
        cells
    }

    /// For each lane, the pieces that its words are made of, in threes.
    fn pieces(&self, lanes: &Lanes) -> Vec<Vec<Piece>> {
        let [own, margin] = [self.own_width(), self.margin].map(|cells| cells as i64);
        let of_lane = |lane: i64| {
            let mut pieces: Vec<Piece> = Vec::new();
            for bit in 0..32 {
                let x = lane * own + bit - margin;
                let x = self.torus.map_or(x, |torus| x.rem_euclid(torus.width as i64));
                let owner = x.div_euclid(own).clamp(0, lanes.count as i64 - 1);
                let turn = (bit - (x - owner * own + margin)).rem_euclid(32) as u32;
                match pieces.last_mut() {
                    Some(last) if (last.owner, last.turn) == (owner as usize, turn) => {
                        last.bits |= 1 << bit
                    }
                    _ => pieces.push(Piece { owner: owner as usize, turn, bits: 1 << bit }),
                }
            }
            pieces.resize(pieces.len().next_multiple_of(3), Piece::NONE);
            pieces
        };
        (0..lanes.count as i64).map(of_lane).collect()
    }

    /// Takes cells from the second tape, and leaves them on the first, up to `wanted` passes later. Returns the passes that it
    /// made, which are at most `affordable`, and those that it skipped.
    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        mut kernel: Kernel<'_>,
        lanes: &Lanes,
        [fresh, stepped]: &mut [Vec<Window>; 2],
        wanted: u64,
        affordable: u64,
    ) -> [u64; 2] {
        let (pieces, rows) = (self.pieces(lanes), self.tape_rows(lanes));
        let (mut made, mut skipped, mut cycle) = (0, 0, Cycle::default());
        loop {
            let mut border = 0;
            for (from, to) in stepped.iter().zip(fresh.iter_mut()) {
                let from = from.0.as_flattened()[rows.clone()].chunks(lanes.count * lanes.rows);
                let to = to.0.as_flattened_mut()[rows.clone()].chunks_mut(lanes.count * lanes.rows);
                for (from, to) in from.zip(to) {
                    border |= self.mend_margins(simd, lanes.rows, &pieces, from, to);
                }
            }
            if let Some(period) = cycle.period(fresh, rows.clone()) {
                skipped += (wanted - made - skipped) / period * period;
            }
            if made + skipped == wanted || made == affordable || border != 0 {
                return [made, skipped];
            }
            kernel.step_tapes(fresh, stepped, rows.clone(), self.depth);
            if self.depth.is_multiple_of(2) {
                std::mem::swap(fresh, stepped);
            }
            kernel = kernel.after(self.depth);
            made += 1;
        }
    }

    /// Copies one plane's lanes, with their margins made right. Returns 0 unless there is life in the border.
    #[inline(always)]
    fn mend_margins<S: Simd>(
        &self,
        simd: S,
        rows: usize,
        pieces: &[Vec<Piece>],
        from: &[u32],
        to: &mut [u32],
    ) -> u32 {
        let margin = self.margin;
        let mut in_border = 0;
        let mut at_sides = u32x8::splat(simd, 0);
        for (nth, (lane, own_pieces)) in to.chunks_mut(rows).zip(pieces).enumerate() {
            let left = if nth == 0 { !(u32::MAX << margin) } else { 0 };
            let right = if nth + 1 == pieces.len() { !(u32::MAX >> margin) } else { 0 };
            let places = lane.as_chunks_mut::<PATCH>().0;
            let source = |piece: &Piece| from[piece.owner * rows..][..rows].as_chunks::<PATCH>().0;
            // A lane has three pieces, but for one at a torus's seam.
            for (nth, [a, b, c]) in own_pieces.as_chunks().0.iter().enumerate() {
                let sources = source(a).iter().zip(source(b)).zip(source(c));
                for (place, ((of_a, of_b), of_c)) in places.iter_mut().zip(sources) {
                    let mut words = a.of(simd, of_a) | b.of(simd, of_b) | c.of(simd, of_c);
                    if nth > 0 {
                        words |= u32x8::load_array_ref(simd, place);
                    }
                    at_sides |= words & (left | right);
                    words.store_array(place);
                }
            }
            match self.torus {
                // A torus may be less tall than a margin, so each row is copied after the one that it is taken from.
                Some(Rect { height, .. }) => {
                    for y in 0..margin {
                        let height = height as usize;
                        lane[margin - 1 - y] = lane[margin - 1 - y + height];
                        lane[margin + height + y] = lane[margin + y];
                    }
                }
                None => (0..margin).for_each(|y| in_border |= lane[y] | lane[rows - 1 - y]),
            }
        }
        if self.torus.is_some() { 0 } else { in_border | at_sides.simd_ne(0).to_bitmask() as u32 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::cpu::{CpuEngine, CpuStepper, Vectors, cycle};
    use crate::engine::tiles::EqualPlanes;
    use crate::engine::{Backend, Engine};
    use crate::model::{Board, COORDINATE_LIMIT, Colour, Rule, Space};
    use crate::testing::*;

    /// Steps a board as a compact one, however slow that is.
    fn compactly(vectors: Vectors, board: &Board, most: u64) -> (Pattern, u64) {
        let equal_planes = EqualPlanes::new(board.world).after(&board.pattern);
        let mut stepper = CpuStepper::new(vectors.level, board.world, 0, equal_planes);
        stepper.generation_effort = 1 << 32;
        let (flips, made) = stepper.step_compactly(&board.pattern, board.generation, most);
        (board.pattern.differences(&flips), made)
    }

    proptest! {
        #![proptest_config(seeded(96))]

        #[test]
        fn every_family_matches_the_reference_on_a_torus_and_in_the_open(
            rule in prop_oneof![main_rules(), any_rule(), other_plane_rules(), state_rules(), larger_rules()],
            law in any_law(), width in 1..60_u64, height in 1..20_u64, wraps: bool, is_yellow: bool,
            first in 0..2_u64, seed: u64,
        ) {
            let space = if wraps { Space::sized(width, height, "wrap").unwrap() } else { Space::INFINITE };
            let world = World { rule, law, space }.checked();
            prop_assume!(world.is_ok() && rule.reach() <= LONGEST_REACH);
            let world = world.unwrap();
            prop_assume!(!matches!(Code::of(&rule.logic(law)), Code::Convolution(_)));
            let cells = soup(Size::new(width, height).centred(), seed);
            let cells = in_states(&if is_yellow { cells.painted(Colour::YELLOW) } else { cells }, rule, seed);
            prop_assume!(!cells.is_empty());
            let board = Board { generation: first, ..Board::new(world, cells).unwrap() };
            let most = 16 / u64::from(rule.reach());
            for vectors in Vectors::available() {
                let (cells, made) = compactly(vectors, &board, most);
                prop_assert!(made > 0 && made <= most);
                prop_assert_eq!(cells, stepped(&Backend::Reference, &board, made).pattern, "{}", vectors.name);
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(96))]

        #[test]
        fn life_is_given_back_before_it_feels_a_side(
            rule in prop_oneof![main_rules(), any_rule(), other_plane_rules(), state_rules(), larger_rules()],
            law in any_law(), edges in prop::sample::select(vec!["absorb", "reflect"]),
            width in 30..70_u64, height in 20..50_u64, seed: u64,
        ) {
            let world = World { rule, law, space: Space::sized(width, height, edges).unwrap() }.checked();
            prop_assume!(world.is_ok());
            let cells = in_states(&soup(Size::new(8, 8).centred(), seed), rule, seed);
            let board = Board::new(world.unwrap(), cells).unwrap();
            let (cells, made) = compactly(Vectors::best(), &board, 40);
            // A lane is 32 cells wide, and a wide neighbourhood may need more of them.
            let has_room = width >= 36 && !matches!(Code::of(&rule.logic(law)), Code::Sums(_) | Code::Convolution(_));
            prop_assert!(made > 0 || !has_room || board.pattern.is_empty());
            prop_assert_eq!(cells, stepped(&Backend::Reference, &board, made).pattern);
        }
    }

    #[test]
    fn whole_periods_are_skipped() {
        let (walled, torus) =
            (Space::sized(64, 64, "absorb").unwrap(), Space::sized(7, 9, "wrap").unwrap());
        // A pentadecathlon, a row of ten cells that becomes one, and a glider that comes round to where it was.
        for (space, rle, period) in [
            (Space::INFINITE, "2bo4bo$2ob4ob2o$2bo4bo!", 15),
            (walled, "10o!", 15),
            (torus, "bo$2bo$3o!", 4 * 7 * 9),
        ] {
            let board = board(space, cells(rle));
            for most in [1 << 40, (1 << 40) + 4, u64::MAX - 3] {
                let wanted = stepped(&Backend::Reference, &board, period + most % period).pattern;
                assert_eq!(compactly(Vectors::best(), &board, most), (wanted, most), "{rle}");
            }
        }
    }

    #[test]
    fn a_cycle_is_found_even_where_tiles_are_quicker_than_a_tape() {
        // A pentadecathlon between two blocks, and one that swells and shrinks at the edge of the board's box.
        for rle in [
            "2o$2o20$42bo4bo$40b2ob4ob2o$42bo4bo28$100b2o$100b2o!",
            "2bo4bo$2ob4ob2o$2bo4bo50$100b2o$100b2o!",
        ] {
            let board = board(Space::INFINITE, cells(rle));
            let equal_planes = EqualPlanes::new(board.world).after(&board.pattern);
            let stepper = CpuStepper::new(Vectors::best().level, board.world, 0, equal_planes);
            let compact = stepper.compact(0).unwrap();
            let made = |search| {
                let budget = Budget { rival: 25, slice: 1 << 21, search };
                compact.step(&mut board.pattern.clone(), 1 << 40, budget).generations
            };
            let search = 25 * cycle::search_length(1 << 40);
            assert_eq!([made(0), made(search)], [0, 1 << 40], "{rle}");
        }
    }

    #[test]
    fn a_glider_is_given_back_before_the_limit_for_coordinates() {
        let glider = cells("bo$2bo$3o!").shifted(Point::new(COORDINATE_LIMIT - 60, 0));
        let board = board(Space::INFINITE, glider);
        let (cells, made) = compactly(Vectors::best(), &board, 1000);
        assert!((100..240).contains(&made), "{made}");
        assert_eq!(cells, stepped(&Backend::Reference, &board, made).pattern);
    }

    #[test]
    fn life_that_is_too_wide_or_too_tall_for_a_tape_is_left_as_it_is() {
        for apart in [Point::new(4300, 0), Point::new(1 << 40, 0), Point::new(0, 3000)] {
            let mut blinkers = cells("3o!").shifted(apart);
            blinkers.superpose(&cells("3o!"));
            let board = board(Space::INFINITE, blinkers);
            assert_eq!(compactly(Vectors::best(), &board, 8), (board.pattern, 0));
        }
    }

    #[test]
    fn the_engine_steps_a_small_board_compactly_and_its_tiles_go_on_from_there() {
        let torus = Space::sized(30, 21, "wrap").unwrap();
        for (rule, space, pattern) in [
            ("B3/S23", Space::INFINITE, cells("2bo4bo$2ob4ob2o$2bo4bo!")),
            ("B2/S34", torus, soup(torus.extent(), 1)),
            ("B0135/S24", torus, soup(torus.extent(), 2)),
            ("R2,C0,M1,S5..9,B6..8,NM", torus, soup(torus.extent(), 3)),
        ] {
            let world = World { rule: rule.parse::<Rule>().unwrap(), space, ..World::default() };
            let board = Board::new(world, pattern).unwrap();
            let mut engine = CpuEngine::new(Vectors::best(), &board).wait().unwrap();
            // On a torus, one call could otherwise make all the generations before the board is tried.
            let goal = 1003;
            for stop in [128, 256, 320, goal] {
                while engine.generation() < stop {
                    engine.advance(stop).wait().unwrap();
                }
            }
            let in_tiles = engine.directory.now().clock / u64::from(world.rule.reach());
            assert!((256..600).contains(&in_tiles), "{rule}: {in_tiles}");
            let found = engine.snapshot(world).wait().unwrap();
            assert_eq!(found, stepped(&Backend::Reference, &board, goal), "{rule}");
            let later = stepped(&Backend::Reference, &found, 16);
            assert_ne!(later.pattern, found.pattern, "{rule} has settled");
        }
    }
}
