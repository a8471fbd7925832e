//! Tries every single move on a board, to find the population that each leaves some generations later.

use std::collections::BTreeSet;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::engine::{Backend, Run};
use crate::fault::{Fault, Result};
use crate::model::{
    Axis, Board, COORDINATE_LIMIT, Colour, ColourLaw, Move, Pattern, Point, Rect, Size, World,
};
use crate::{host, parse, words};

const MOST_CELLS: u128 = 1 << 20;

/// The limit on cells to try × generations × live tiles near each cell. It is about an hour of one core.
const MOST_WORK: u128 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Extinct,
    Fewest,
    Most,
}

impl Goal {
    pub const ALL: [Self; 3] = [Self::Extinct, Self::Fewest, Self::Most];

    pub fn name(self) -> &'static str {
        ["extinct", "fewest", "most"][self as usize]
    }
}

impl FromStr for Goal {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        parse::choose(text, "a goal", &Self::ALL, Self::name)
    }
}

/// The outcome of every move. A move on an unlisted cell does the same as a listed move, or as passing.
#[derive(Clone, Debug)]
pub struct Futures {
    generation: u64,
    /// The colour to prefer for a new cell, when several colours do equally well.
    plain: Colour,
    /// The population if no move is made.
    pub passing: u128,
    /// In reading order.
    pub cells: Vec<Future>,
}

#[derive(Clone, Copy, Debug)]
pub struct Future {
    pub cell: Point,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub now: Colour,
    /// The final population for each state that the cell can be given.
    pub populations: [u128; 8],
}

impl Futures {
    /// `moves` are already planned for later generations. An error from `progress` cancels the work.
    pub async fn of(
        board: &Board,
        moves: &[Move],
        generations: u64,
        progress: impl Fn(u64, u64) -> Result<()> + Sync,
    ) -> Result<Self> {
        let Some((live, moves)) = board.unannotated(moves, Colour::RED)? else {
            return Self::in_colour(board, moves, generations, progress).await;
        };
        // Under a `History` rule only the red plane holds live cells, so a move acts as one to state 0 or 1.
        let mut futures = Self::in_colour(&live, &moves, generations, progress).await?;
        for future in &mut futures.cells {
            future.populations = std::array::from_fn(|state| future.populations[state % 2]);
        }
        Ok(Self { plain: Colour::RED, ..futures })
    }

    async fn in_colour(
        board: &Board,
        moves: &[Move],
        generations: u64,
        progress: impl Fn(u64, u64) -> Result<()> + Sync,
    ) -> Result<Self> {
        board.world.rule.check_plain("steering")?;
        let board = &*board.laid_out()?;
        let cells = cells_that_matter(board, moves, generations)?;
        let trial = Trial { board, moves, generations };
        let cone_tiles = (light_cone(Point::ORIGIN, generations).width / 256 + 2).saturating_pow(2);
        let check_work = async |run: &mut Run| {
            let tiles = (run.live_tiles().await?.len() as u64).clamp(1, cone_tiles);
            let work = cells.len() as u128 * u128::from(tiles) * u128::from(generations);
            check(work, MOST_WORK, "steps of a tile")
        };
        check_work(&mut trial.start(board).await?).await?;
        let mut unmoved = trial.run(Point::ORIGIN, Colour::EMPTY).await?;
        check_work(&mut unmoved).await?;
        let passing = unmoved.census().await?.population.any;
        let done = AtomicU64::new(0);

        let futures = async |square: &&[Point]| -> Result<Vec<Future>> {
            let near = trial.near(light_cone(square[0], generations))?;
            let local = Trial { board: &near, ..trial };
            let before = local.run(Point::ORIGIN, Colour::EMPTY).await?.board().await?.pattern;
            let within = before.census().population.any;
            let mut futures = Vec::new();
            for &cell in *square {
                progress(done.fetch_add(1, Ordering::Relaxed), cells.len() as u64)?;
                let populations = match board.world.law {
                    ColourLaw::Superposition => local.superposed(cell, &before, within).await?,
                    ColourLaw::Majority => local.by_majority(cell, within).await?,
                };
                let populations = populations.map(|population| passing + population - within);
                futures.push(Future { cell, now: board.pattern.get(cell), populations });
            }
            Ok(futures)
        };
        let squares: Vec<&[Point]> =
            cells.chunk_by(|&a, &b| square_of(a) == square_of(b)).collect();
        let mut cells = host::for_each(&squares, futures).await?.concat();
        cells.sort_unstable_by_key(|future| future.cell.reading_order());
        Ok(Self { generation: board.generation, plain: Colour::WHITE, passing, cells })
    }

    /// The best move and its population. Ties go to passing, then to removing, then to a plain cell.
    pub fn best(&self, goal: Goal) -> (Option<Move>, u128) {
        let colours = [0, self.plain.state(), 1, 2, 3, 4, 5, 6].map(Colour::from_state);
        let moves = colours.into_iter().flat_map(|colour| {
            self.cells.iter().map(move |&Future { cell, populations, .. }| {
                let made = Move { generation: self.generation, cell, state: colour.into() };
                (Some(made), populations[usize::from(colour.state())])
            })
        });
        let pass = (None, self.passing);
        let badness = |population: u128| if goal == Goal::Most { !population } else { population };
        moves.fold(pass, |best, next| if badness(next.1) < badness(best.1) { next } else { best })
    }
}

#[derive(Clone, Copy)]
struct Trial<'a> {
    board: &'a Board,
    moves: &'a [Move],
    generations: u64,
}

impl Trial<'_> {
    /// The board with only the live cells in `region`, which may wrap round a torus. A twisted board is kept whole.
    fn near(&self, region: Rect) -> Result<Board> {
        let (World { space, .. }, all) = (self.board.world, &self.board.pattern);
        if space.twist.is_some() {
            return Ok(self.board.clone());
        }
        let offsets = |axis: Axis| {
            let size = axis.size() as i64;
            [0, -size, size].into_iter().take(if axis.wraps() { 3 } else { 1 })
        };
        let mut cells = Pattern::anchored(Point::new(space.x.first(), space.y.first()));
        for offset in offsets(space.y).flat_map(|y| offsets(space.x).map(move |x| Point::new(x, y)))
        {
            let part = region.shifted(offset).intersection(space.extent());
            part.into_iter().for_each(|part| cells.superpose(&all.within(part)));
        }
        Ok(Board { generation: self.board.generation, ..Board::of(self.board.world, cells)? })
    }

    /// Flips some `planes` of `cell`, and runs the board to the last generation.
    async fn run(&self, cell: Point, planes: Colour) -> Result<Run> {
        let mut board = self.board.clone();
        board.pattern.set(cell, board.pattern.get(cell) ^ planes);
        let mut run = self.start(&board).await?;
        run.step(self.generations).await?;
        Ok(run)
    }

    async fn start(&self, board: &Board) -> Result<Run> {
        Run::start(&Backend::cpu(), board, self.moves).await
    }

    /// The population for each colour of `cell`. Planes are independent, so one run with all three flipped is enough.
    async fn superposed(&self, cell: Point, unmoved: &Pattern, passing: u128) -> Result<[u128; 8]> {
        let changes =
            unmoved.differences(&self.run(cell, Colour::WHITE).await?.board().await?.pattern);
        let mut populations = [passing; 8];
        let now = self.board.pattern.get(cell);
        for (corner, changed) in changes.blocks() {
            let before = unmoved.block_at(corner);
            for (state, population) in (0..).zip(&mut populations) {
                let flipped = (Colour::from_state(state) ^ now).words(u64::MAX);
                for y in 0..64 {
                    let plane = |p: usize| before.plane(p)[y] ^ changed.plane(p)[y] & flipped[p];
                    *population += u128::from((plane(0) | plane(1) | plane(2)).count_ones());
                    *population -= u128::from(before.alive(y).count_ones());
                }
            }
        }
        Ok(populations)
    }

    /// The population for each colour of `cell`. Colour affects it only where reflected births can collide.
    async fn by_majority(&self, cell: Point, passing: u128) -> Result<[u128; 8]> {
        let now = self.board.pattern.get(cell);
        let colour_matters = self.board.world.space.axes().into_iter().any(Axis::reflects);
        let mut populations = [passing; 8];
        for state in 0..8 {
            let colour = Colour::from_state(state as u8);
            if colour == now || (!colour_matters && colour.is_alive() && now.is_alive()) {
                continue;
            }
            populations[state] = match state > 1 && !colour_matters {
                true => populations[1],
                false => self.run(cell, colour ^ now).await?.census().await?.population.any,
            };
        }
        Ok(populations)
    }
}

/// The 8×8 square that holds `cell`. All the cells of a square are tried on one cropped board.
fn square_of(cell: Point) -> Rect {
    const SIDE: i64 = 8;
    Rect::new(Point::new(cell.x & -SIDE, cell.y & -SIDE), Size::new(SIDE as u64, SIDE as u64))
}

/// The cells that can affect what a move in `cell`'s square changes. The change spreads at a cell a generation,
/// and so does whatever meets it. Cropping to this region makes a move cost the same on a board of any size.
fn light_cone(cell: Point, generations: u64) -> Rect {
    let reach = generations.saturating_mul(2).min(COORDINATE_LIMIT as u64 / 4) as i64;
    let square = square_of(cell);
    let margin = Point::new(reach, reach);
    Rect::between(square.corner() - margin, square.end() + margin)
}

/// The cells on which to try a move, grouped by square.
fn cells_that_matter(board: &Board, moves: &[Move], generations: u64) -> Result<Vec<Point>> {
    let World { rule, space, .. } = board.world;
    check_cells(board.pattern.census().population.any)?;
    let live = board.pattern.cells().map(|(cell, _)| cell).chain([Point::ORIGIN]);
    let is_own_neighbour = space.axes().iter().any(|axis| axis.wraps() && axis.size() < 3);
    let mut cells: BTreeSet<(i64, i64)> = BTreeSet::new();
    if let Some(whole) = space.closed().filter(|_| space.twist.is_some()) {
        check_cells(whole.size().area())?;
        cells.extend(whole.points().map(Point::reading_order));
    } else if !rule.kills_lone_cells() || is_own_neighbour {
        let live: Vec<Point> = live.chain(moves.iter().map(|later| later.cell)).collect();
        let xs = lines_that_matter(space.x, live.iter().map(|cell| cell.x), generations)?;
        let ys = lines_that_matter(space.y, live.iter().map(|cell| cell.y), generations)?;
        check_cells(xs.len() as u128 * ys.len() as u128)?;
        cells.extend(ys.iter().flat_map(|&y| xs.iter().map(move |&x| (y, x))));
    } else {
        // A new cell that shares no neighbour with a live cell dies at once, and changes nothing.
        for cell in live {
            let row = |y: i64| space.x.within(cell.x, 2).map(move |x| (y, x));
            cells.extend(space.y.within(cell.y, 2).flat_map(row));
            check_cells(cells.len() as u128)?;
        }
    }
    let mut cells: Vec<Point> = cells.into_iter().map(|(y, x)| Point::new(x, y)).collect();
    cells.sort_by_key(|&cell| square_of(cell).corner().reading_order());
    Ok(cells)
}

/// The columns or rows from which a new cell's offspring can meet a wall or the offspring of the `live` cells.
/// The outermost line is just too far for that, and so represents all the lines beyond it.
fn lines_that_matter(
    axis: Axis,
    live: impl Iterator<Item = i64>,
    generations: u64,
) -> Result<BTreeSet<i64>> {
    let reach = generations.min(MOST_CELLS as u64) as i64 * 2 + 2;
    let walls = [(axis.low(), axis.first()), (axis.high(), axis.end() - 1)];
    let walls = walls.into_iter().filter(|(side, _)| side.is_wall()).map(|(_, line)| line);
    let mut lines = BTreeSet::new();
    for line in live.chain(walls).collect::<BTreeSet<i64>>() {
        lines.extend(axis.within(line, reach));
        check_cells(lines.len() as u128)?;
    }
    Ok(lines)
}

fn check_cells(needed: u128) -> Result<()> {
    check(needed, MOST_CELLS, "cells to try")
}

fn check(needed: u128, limit: u128, what: &str) -> Result<()> {
    if needed <= limit {
        return Ok(());
    }
    Err(Fault::limit(format!(
        "trying every move needs more than the limit of {} {what}; \
         use a smaller pattern, or fewer generations",
        words::grouped(limit)
    )))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{Side, Space};
    use crate::testing::*;

    fn replayed(board: &Board, moves: &[Move], generations: u64) -> u128 {
        let mut run = Run::start(&Backend::Reference, board, moves).wait().unwrap();
        run.step(generations).wait().unwrap();
        run.census().wait().unwrap().population.any
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn no_move_anywhere_beats_the_one_that_is_found(
            rule in prop_oneof![main_rules(), any_rule(), other_plane_rules()],
            law in any_law(),
            space in prop_oneof![4 => spaces_of(vec![1, 2, 3, 4, 7, 16], &Side::ALL), 1 => twisted_spaces(vec![2, 7, 12])],
            (seed, generations, later) in (any::<u64>(), 0..3_u64, points(1)),
        ) {
            let mut pattern = soup(Size::new(3, 3).centred(), seed);
            pattern.crop(space.extent());
            let board = Board::of(World { rule, law, space }, pattern).unwrap();
            let script = Move { generation: 1, cell: later, state: Colour::CYAN.into() };
            let script: Vec<Move> = space.contains(later).then_some(script).into_iter().collect();
            let with = |made: Option<Move>| {
                replayed(&board, &[script.clone(), made.into_iter().collect()].concat(), generations)
            };
            let everywhere = Size::new(21, 21).centred().intersection(space.extent()).unwrap();
            let outcomes: BTreeSet<u128> = (everywhere.points())
                .flat_map(|cell| (0..8).map(move |state| Move { generation: 0, cell, state: crate::State(state) }))
                .map(|made| with(Some(made)))
                .collect();

            let futures = Futures::of(&board, &script, generations, |_, _| Ok(())).wait().unwrap();
            for (goal, wanted) in [(Goal::Fewest, outcomes.first()), (Goal::Most, outcomes.last())] {
                let (best, population) = futures.best(goal);
                prop_assert_eq!((Some(&population), with(best)), (wanted, population));
            }
        }
    }

    #[test]
    fn scattered_soups_give_the_same_futures_as_whole_replays() {
        for law in ColourLaw::ALL {
            let mut pattern = Pattern::default();
            for index in 0..12 {
                let region = Size::new(4, 3).centred().shifted(Point::new(index * 61, 0));
                pattern.superpose(&soup(region, index as u64));
            }
            let board = Board::of(World { law, ..World::default() }, pattern).unwrap();
            let futures = Futures::of(&board, &[], 4, |_, _| Ok(())).wait().unwrap();
            for Future { cell, populations, .. } in futures.cells {
                let with = |colour: Colour| {
                    replayed(&board, &[Move { generation: 0, cell, state: colour.into() }], 4)
                };
                let wanted = [Colour::EMPTY, Colour::YELLOW].map(with);
                assert_eq!([populations[0], populations[3]], wanted, "{cell}");
            }
        }
    }

    #[test]
    fn passing_is_preferred_and_too_much_work_is_refused() {
        let lone = board(Space::INFINITE, cells("o!"));
        let futures = |generations| Futures::of(&lone, &[], generations, |_, _| Ok(())).wait();
        assert_eq!(futures(5).unwrap().best(Goal::Extinct), (None, 0));
        assert!(futures(1 << 40).is_err_and(|fault| fault.cause == crate::fault::Cause::Limit));
    }
}
