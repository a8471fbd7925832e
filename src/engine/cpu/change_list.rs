//! Steps a rule table one cell at a time, and looks up only the cells beside those that have just changed. A turmite
//! changes two cells in a generation, for which a tape would step over a thousand.
//!
//! Cells are bytes, in square *chunks*. The outermost cells of a chunk are copies of those of its neighbours, so the
//! cells around any other are at fixed offsets from it.
//!
//! Each cell also has the state that it had when the call began. That gives the edit to make in the tiles. And if no
//! cell differs from it, the board is an oscillator, and all of its whole periods are skipped.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::logic::Lookup;
use crate::model::{Pattern, Point, Rect, Size, State};

const SIDE: usize = 64;
const AREA: usize = SIDE * SIDE;

/// The side of a chunk without its copies.
const OWN_SIDE: i64 = SIDE as i64 - 2;

/// They take 64 MiB.
const MOST_CHUNKS: usize = 1 << 13;

/// The cells that are looked up side by side.
const GROUP: usize = 4;

/// The [`Effort`](super::Effort) of putting a call's result into the tiles.
const CALL: i64 = 1 << 16;

/// The effort by which the list may fall behind the tiles.
const MOST_CREDIT: i64 = 16 * CALL;

/// A cell's index among those of all chunks.
type Place = u32;

#[derive(Clone, Copy, Default)]
struct Cell {
    now: u8,
    before: u8,
}

pub struct ChangeList {
    lookup: Arc<Lookup>,
    /// The way to each cell that the rule reads, in its order.
    around: Vec<Point>,
    /// The same within a chunk.
    offsets: Vec<Place>,
    cells: Vec<Cell>,
    /// The first place of the chunk that has each corner, and the corner of each chunk.
    chunks: FxHashMap<Point, Place>,
    corners: Vec<Point>,
    /// Chunks must lie in this, or else they might feel a side of the board.
    room: Rect,
    is_cramped: bool,
    /// The cells that may change in the next generation. Some are listed more than once.
    awake: Vec<Place>,
    /// The effort of a generation in tiles, and by how much the list is ahead of them.
    rival: u64,
    credit: i64,
}

impl ChangeList {
    pub fn new(lookup: Arc<Lookup>, pattern: &Pattern, room: Rect, rival: u64) -> Self {
        let offset = |&place: &usize| Point::new(place as i64 % 3 - 1, place as i64 / 3 - 1);
        let around: Vec<Point> = lookup.order().iter().map(offset).collect();
        let (cells, chunks, corners, awake) = Default::default();
        let mut list = Self {
            lookup,
            offsets: around.iter().map(|&way| beside(0, way)).collect(),
            around,
            cells,
            chunks,
            corners,
            room,
            is_cramped: false,
            awake,
            rival,
            credit: MOST_CREDIT,
        };
        for (cell, State(state)) in pattern.cell_states() {
            let place = list.place_of(cell);
            list.cells[place as usize] = Cell { now: state, before: state };
            list.wake_around(place, state);
            if list.is_cramped {
                break;
            }
        }
        list
    }

    /// The effort of looking up one cell.
    pub fn price(lookup: &Lookup) -> u64 {
        u64::from(lookup.weight() / 5)
    }

    /// False if life has come near a side, or spread too far, or if tiles would have been quicker.
    pub fn can_go_on(&self) -> bool {
        !self.is_cramped && self.credit >= 0
    }

    /// Makes up to `most` generations, or as many as take a `slice` of effort. Returns the cells to flip, and the
    /// generations.
    pub fn step(&mut self, most: u64, slice: u64) -> (Pattern, u64) {
        let (mut changes, mut touched) = (Vec::new(), Vec::new());
        let (mut made, mut spent, mut differing) = (0, 0, 0_usize);
        let price = Self::price(&self.lookup);
        while made < most && spent < slice && self.can_go_on() {
            let cost = (self.awake.len() + GROUP) as u64 * price;
            // The first generation is free, since in a new list it looks up all of the life.
            if made > 0 {
                self.credit = MOST_CREDIT.min(self.credit + self.rival as i64 - cost as i64);
                spent += cost;
            }
            self.find_changes(&mut changes);
            for &(place, state) in &changes {
                let Cell { now, before } = self.cells[place as usize];
                if now != state {
                    self.cells[place as usize].now = state;
                    self.wake_around(place, state);
                    touched.extend((now == before).then_some(place));
                    differing =
                        differing + usize::from(now == before) - usize::from(state == before);
                }
            }
            made += 1;
            if differing == 0 && most / made > 1 {
                return (Pattern::default(), most - most % made);
            }
        }
        self.credit -= CALL;
        (self.take_flips(&touched), made)
    }

    /// Sets `changes` to the new states of the awake cells that have one, and puts all cells to sleep.
    fn find_changes(&mut self, changes: &mut Vec<(Place, u8)>) {
        let (lookup, offsets, cells) = (&*self.lookup, &self.offsets[..], &self.cells[..]);
        changes.clear();
        for group in self.awake.chunks(GROUP) {
            let places: [Place; GROUP] = std::array::from_fn(|nth| group[nth.min(group.len() - 1)]);
            let state_at = |index: usize, nth: usize| {
                cells[places[nth].wrapping_add(offsets[index]) as usize].now
            };
            let next: [u8; GROUP] = lookup.next_states((1 << group.len()) - 1, state_at);
            let is_new = |&(place, state): &(Place, u8)| cells[place as usize].now != state;
            changes.extend(group.iter().copied().zip(next).filter(is_new));
        }
        self.awake.clear();
    }

    /// Wakes the cells that read one which has just got a new `state`, and gives that to their chunks' copies of it.
    #[inline(always)]
    fn wake_around(&mut self, place: Place, state: u8) {
        let Point { x, y } = within_chunk(place);
        if (2..OWN_SIDE).contains(&x) && (2..OWN_SIDE).contains(&y) {
            return self
                .awake
                .extend(self.offsets.iter().map(|&offset| place.wrapping_sub(offset)));
        }
        for index in 0..self.around.len() {
            let way = self.around[index];
            let reader = self.place_of(self.cell_at(place) - way);
            self.cells[beside(reader, way) as usize].now = state;
            self.awake.push(reader);
        }
    }

    /// Adds the cell's chunk if it is new.
    fn place_of(&mut self, cell: Point) -> Place {
        let within = Point::new(cell.x.rem_euclid(OWN_SIDE) + 1, cell.y.rem_euclid(OWN_SIDE) + 1);
        let corner = cell - within;
        let first = *self.chunks.entry(corner).or_insert_with(|| {
            let chunk = Rect::new(corner, Size::new(SIDE as u64, SIDE as u64));
            self.is_cramped |= !self.room.holds(chunk) || self.corners.len() >= MOST_CHUNKS;
            self.corners.push(corner);
            self.cells.resize(self.corners.len() * AREA, Cell::default());
            (self.cells.len() - AREA) as Place
        });
        beside(first, within)
    }

    fn cell_at(&self, place: Place) -> Point {
        self.corners[place as usize / AREA] + within_chunk(place)
    }

    fn take_flips(&mut self, touched: &[Place]) -> Pattern {
        let mut flips = Pattern::default();
        for &place in touched {
            let Cell { now, before } = self.cells[place as usize];
            if now != before {
                self.cells[place as usize].before = now;
                flips.set_state(self.cell_at(place), State(now ^ before));
            }
        }
        flips
    }
}

#[inline(always)]
fn beside(place: Place, way: Point) -> Place {
    place.wrapping_add_signed((way.y * SIDE as i64 + way.x) as i32)
}

#[inline(always)]
fn within_chunk(place: Place) -> Point {
    let within = place as usize % AREA;
    Point::new((within % SIDE) as i64, (within / SIDE) as i64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::cpu::{CpuEngine, Vectors};
    use crate::engine::{Backend, Engine};
    use crate::model::{Board, COORDINATE_LIMIT, Rule, Space, World};
    use crate::testing::*;

    fn list_of(board: &Board, rival: u64) -> ChangeList {
        let logic = board.world.rule.logic(board.world.law);
        let lookup = logic.lookup().unwrap().clone();
        ChangeList::new(lookup, &board.pattern, board.world.space.reachable(), rival)
    }

    fn board_of(rule: Rule, space: Space, cells: Pattern) -> Board {
        Board::new(World { rule, space, ..World::default() }, cells).unwrap()
    }

    /// Langton's ant, at a cell. States 0 and 1 are colours, and `2 + 4 * colour + heading` is the ant.
    fn ant(space: Space, cell: Point) -> Board {
        let mut text = "@RULE Ant\n@TABLE\nn_states:10\nneighborhood:vonNeumann\nsymmetries:none\n"
            .to_string();
        (0..4).for_each(|side| text += &format!("var v{side}={{0,1,2,3,4,5,6,7,8,9}}\n"));
        for ant in 0..8 {
            let heading = (ant + 1 + ant / 4 * 2) % 4;
            text += &format!("{},v0,v1,v2,v3,{}\n", 2 + ant, 1 - ant / 4);
            let mut sides = [0, 1, 2, 3].map(|side| format!("v{side}"));
            sides[(heading + 2) % 4] = (2 + ant).to_string();
            for colour in 0..2 {
                text += &format!("{colour},{},{}\n", sides.join(","), 2 + 4 * colour + heading);
            }
        }
        let rule = Rule::from_file("ant", 1, text.lines()).unwrap();
        board_of(rule, space, Pattern::from_states([(cell, State(2))]))
    }

    proptest! {
        #![proptest_config(seeded(48))]

        /// The soups lie across the corner of four chunks.
        #[test]
        fn tables_match_the_reference(
            rule in prop_oneof![table_rules(), Just("JvN29".parse::<Rule>().unwrap())],
            chunk in points(1 << 40), at in points(8), strides in prop::collection::vec(1..9_u64, 3), seed: u64,
        ) {
            prop_assume!(rule.logic(Default::default()).lookup().is_some());
            let cells = soup(Size::new(12, 12).centred().shifted(chunk.times(OWN_SIDE) + at), seed);
            let mut board = board_of(rule, Space::INFINITE, in_states(&cells, rule, seed));
            let (mut list, mut cells) = (list_of(&board, 1 << 30), board.pattern.clone());
            for stride in strides {
                let (flips, made) = list.step(stride, u64::MAX);
                prop_assert!((1..=stride).contains(&made));
                (board, cells) = (stepped(&Backend::Reference, &board, made), cells.differences(&flips));
                prop_assert_eq!(&cells, &board.pattern);
            }
        }
    }

    #[test]
    fn a_list_is_given_up_at_a_side_at_the_limit_and_where_tiles_are_quicker() {
        let made = |board: &Board, rival: u64| {
            let mut list = list_of(board, rival);
            let (flips, made) = list.step(1 << 20, u64::MAX);
            assert!(!list.can_go_on());
            assert_eq!(
                board.pattern.differences(&flips),
                stepped(&Backend::Reference, board, made).pattern
            );
            made
        };
        let torus = Space::sized(130, 130, "wrap").unwrap();
        assert!((10_000..14_000).contains(&made(&ant(torus, Point::ORIGIN), 1000)));
        assert_eq!(made(&ant(Space::INFINITE, Point::new(COORDINATE_LIMIT, 0)), 1000), 0);
        assert!((1000..10_000).contains(&made(&ant(Space::INFINITE, Point::ORIGIN), 0)));
    }

    /// Four of von Neumann's arrows pass a pulse round.
    #[test]
    fn whole_periods_are_skipped() {
        let arrows = [(0, 0, 13), (1, 0, 12), (1, 1, 11), (0, 1, 10)];
        let cells =
            Pattern::from_states(arrows.map(|(x, y, state)| (Point::new(x, y), State(state))));
        let board = board_of("JvN29".parse().unwrap(), Space::INFINITE, cells);
        let (flips, made) = list_of(&board, 1000).step((1 << 50) + 3, 1000);
        assert_eq!((flips, made), (Pattern::default(), 1 << 50));
    }

    /// An edit adds a second ant. In the end, their highways come to the walls.
    #[test]
    fn the_engine_keeps_a_list_between_calls_and_drops_it_for_an_edit_or_a_side() {
        let mut board = ant(Space::sized(260, 260, "absorb").unwrap(), Point::new(30, 30));
        let mut engine = CpuEngine::new(Vectors::best(), &board).wait().unwrap();
        let edit = Pattern::from_states([(Point::new(-40, -40), State(2))]);
        for (goal, in_tiles) in
            [(3000, 0..1000), (3001, 0..1000), (6000, 0..2000), (20_000, 2000..14_000)]
        {
            while engine.generation() < goal {
                engine.advance(goal).wait().unwrap();
            }
            board = stepped(&Backend::Reference, &board, goal - board.generation);
            assert_eq!(engine.snapshot(board.world).wait().unwrap(), board);
            assert_eq!(engine.census().wait().unwrap(), board.pattern.census());
            let clock = engine.directory.now().clock;
            assert!(in_tiles.contains(&clock), "{clock} of {goal}");
            if goal == 3001 {
                engine.flip(&edit).wait().unwrap();
                board.pattern = board.pattern.differences(&edit);
            }
        }
    }
}
