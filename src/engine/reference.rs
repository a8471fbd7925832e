//! The rules, written plainly and applied cell by cell. Every other engine is checked against this
//! one, so it shares no stepping code with them and is never optimised.

use async_trait::async_trait;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lattice::laid_out;
use super::support::Support;
use super::tiles::{Grid, Tile};
use super::{Coverage, Engine, out_of_range};
use crate::fault::{Fault, Result};
use crate::model::{
    Axis, BinGrid, Board, Census, Colour, Densities, Exposure, Moments, Neighbourhood, Pattern,
    Plane, Point, Rect, Side, Space, State, Surroundings, View, World,
};
use crate::words;

/// A generation of this many cells takes about a minute and 3 GiB.
const MOST_CELLS: u128 = 1 << 24;

type Cells = FxHashMap<Point, State>;

pub struct ReferenceEngine {
    world: World,
    cells: Cells,
    generation: u64,
}

impl ReferenceEngine {
    pub const SUPPORT: Support =
        Support { wide_rules: true, sides: true, alternating_rules: true, volumes: true };

    pub fn new(board: &Board) -> Result<Self> {
        Self::check_room(board.pattern.census().population.any, "the pattern")?;
        let cells = board.pattern.cell_states().collect();
        Ok(Self { world: board.world, cells, generation: board.generation })
    }

    fn pattern(&self) -> Pattern {
        Pattern::from_states(self.cells.iter().map(|(&cell, &state)| (cell, state)))
    }

    pub fn check_room(cells: u128, what: &str) -> Result<()> {
        if cells > MOST_CELLS {
            let cells = words::grouped(cells);
            let limit = words::grouped(MOST_CELLS);
            return Err(Fault::full(format!(
                "{what} has {cells} live cells, but the limit of the reference engine is {limit}"
            )));
        }
        Ok(())
    }
}

#[async_trait(?Send)]
impl Engine for ReferenceEngine {
    fn generation(&self) -> u64 {
        self.generation
    }

    async fn advance(&mut self, _goal: u64) -> Result<()> {
        Self::check_room(self.cells.len() as u128, "the pattern")?;
        let next = match self.world.layout().is_coupled() {
            true => step_population(self.world, self.generation, &self.cells),
            false => step_each_plane(self.world, self.generation, &self.cells),
        };
        if !next.keys().all(|cell| cell.is_within_limit()) {
            return Err(out_of_range(self.generation));
        }
        self.cells = next;
        self.generation += 1;
        Ok(())
    }

    async fn flip(&mut self, flips: &Pattern) -> Result<()> {
        for (cell, bits) in flips.cell_states() {
            let state = self.cells.remove(&cell).unwrap_or_default() ^ bits;
            self.cells.extend((!state.is_empty()).then_some((cell, state)));
        }
        Ok(())
    }

    async fn census(&mut self) -> Result<Census> {
        Ok(self.pattern().census())
    }

    async fn live_tiles(&mut self, within: Rect) -> Result<Vec<Point>> {
        let grid = Grid::new(self.world.space);
        let keys: FxHashSet<Point> = self.cells.keys().map(|&cell| grid.key_of(cell)).collect();
        Ok(grid.keys_within(keys, within))
    }

    async fn cells(&mut self, tiles: &[Point]) -> Result<Pattern> {
        let grid = Grid::new(self.world.space);
        let tiles = FxHashSet::from_iter(tiles.iter().copied());
        let mut pattern = Pattern::anchored(grid.anchor());
        for (&cell, &state) in &self.cells {
            if tiles.contains(&grid.key_of(cell)) {
                pattern.set_state(cell, state);
            }
        }
        Ok(pattern)
    }

    async fn snapshot(&mut self, world: World) -> Result<Board> {
        laid_out(self, world).await
    }

    async fn bytes(&mut self) -> Result<f64> {
        Ok((self.live_tiles(self.world.space.extent()).await?.len()
            * Tile::bytes(self.world.layout())) as f64)
    }

    async fn image(&mut self, view: &View) -> Result<Coverage> {
        let pattern = self.pattern();
        let layout = self.world.layout();
        let grid = Grid::new(self.world.space);
        let bins = BinGrid::under(view, grid.anchor(), pattern.bounds(), Coverage::LONGEST_SIDE);
        let populations =
            |key: Point| pattern.within(grid.cells(key)).census().population.drawn(layout);
        let tiles: Vec<(Point, [u128; 3])> =
            grid.keys_of(&pattern).into_iter().map(|key| (key, populations(key))).collect();
        let exposure =
            Exposure::new(view, bins, |level| Moments::of_squares(tiles.iter().copied(), level));
        Ok(Coverage::Host(match bins.level >= Exposure::SQUARE_LEVEL {
            true => exposure.densities(bins, grid.anchor(), tiles.into_iter()),
            false => Densities { grain: exposure.grain, ..Densities::of(&pattern, layout, bins) },
        }))
    }
}

/// Decomposes the picture, steps each plane as a population of one colour, and superposes them.
fn step_each_plane(world: World, generation: u64, cells: &Cells) -> Cells {
    let mut next = Cells::default();
    for plane in Plane::ALL {
        let own = State::from(plane.colour());
        let members = cells.iter().filter(|(_, state)| state.0 & own.0 != 0);
        let alone = members.map(|(&cell, _)| (cell, own)).collect();
        for cell in step_population(world, generation, &alone).into_keys() {
            next.entry(cell).or_default().0 |= own.0;
        }
    }
    next
}

/// The live neighbours of a cell.
#[derive(Clone, Copy, Default)]
pub struct Neighbours {
    pub alive: u32,
    pub in_plane: [u32; 3],
    /// On a flat board, the 3×3 in reading order, and the weighted sum.
    states: [u8; 9],
    sum: i32,
}

impl Neighbours {
    pub fn add(&mut self, colour: Colour) {
        self.alive += 1;
        for plane in Plane::ALL {
            self.in_plane[plane as usize] += u32::from(colour.has(plane));
        }
    }

    pub fn newborn(self) -> Colour {
        let majority =
            Plane::ALL.into_iter().filter(|&plane| 2 * self.in_plane[plane as usize] > self.alive);
        majority.map(Plane::colour).reduce(|a, b| a | b).unwrap_or(Colour::WHITE)
    }
}

/// One generation of cells that all count as each other's neighbours, whatever their colours.
pub fn step_population(world: World, generation: u64, cells: &Cells) -> Cells {
    let layout = world.layout();
    let neighbours = count_neighbours(world, cells);
    let rule = world.rule.as_written();
    let has_states = !layout.has_colours();
    let next_state = |own: State, Neighbours { sum, mut states, .. }: Neighbours| {
        states[4] = own.0;
        let states = if has_states { states } else { states.map(|state| state.min(1)) };
        State(rule(&Surroundings { states, sum, generation }))
    };
    let mut next = cells.clone();
    next.retain(|cell, own| {
        let state = next_state(*own, neighbours.get(cell).copied().unwrap_or_default());
        *own = if has_states { state } else { *own };
        !state.is_empty()
    });

    // The colour reflected onto each cell, or none if different colours were.
    let mut reflected: FxHashMap<Point, Option<State>> = FxHashMap::default();
    for (&cell, parents) in &neighbours {
        let state = next_state(State::EMPTY, *parents);
        if state.is_empty() || cells.contains_key(&cell) {
            continue;
        }
        let colour = if has_states { state } else { parents.newborn().into() };
        if world.space.contains(cell) {
            next.insert(cell, colour);
        } else if let Some((x, y)) =
            landing(world.space.x, cell.x).zip(landing(world.space.y, cell.y))
        {
            let landed = reflected.entry(Point::new(x, y)).or_insert(Some(colour));
            *landed = landed.filter(|&earlier| earlier == colour);
        }
    }
    for (cell, colour) in reflected {
        if let Some(colour) = colour {
            next.entry(cell).or_insert(colour);
        }
    }
    next
}

fn count_neighbours(world: World, cells: &Cells) -> FxHashMap<Point, Neighbours> {
    let World { rule, space, .. } = world;
    let layout = world.layout();
    let (lists, state_weights) = rule.weights();
    let taps =
        || (0..).zip(&lists).flat_map(|(parity, list)| list.iter().map(move |tap| (parity, tap)));
    let ghosts = ghosts(space, rule.reach().into(), cells);
    let mut neighbours: FxHashMap<Point, Neighbours> = FxHashMap::default();
    for (&cell, &state) in cells.iter().chain(&ghosts) {
        let colour = layout.colour_of(state);
        let state_weight = state_weights[if colour.is_some() { 1 } else { usize::from(state.0) }];
        for (parity, tap) in taps() {
            let offset = Point::new(tap.x.into(), tap.y.into());
            let near = cell - offset;
            let near = match space.twist {
                None => Point::new(wrapped(space.x, near.x), wrapped(space.y, near.y)),
                Some(_) if space.contains(near) => near,
                Some(_) => continue,
            };
            if lists.len() > 1 && (near.x ^ near.y) & 1 != parity {
                continue;
            }
            let around = neighbours.entry(near).or_default();
            around.add(colour.unwrap_or_default());
            around.sum += tap.weight * i32::from(state_weight);
            if let Some(place) = Neighbourhood::place(offset) {
                around.states[place] = state.0;
            }
        }
    }
    neighbours
}

/// As in Golly, a twisted board is surrounded by copies of the cells that its sides are joined to.
fn ghosts(space: Space, reach: i64, cells: &Cells) -> Cells {
    let Some(board) = space.closed().filter(|_| space.twist.is_some()) else {
        return Cells::default();
    };
    let (first, end) = (board.corner(), board.end());
    let row = |y: i64| {
        let is_beside = (first.y..end.y).contains(&y);
        let xs = (first.x - reach..first.x)
            .chain(if is_beside { end.x } else { first.x }..end.x + reach);
        xs.map(move |x| Point::new(x, y))
    };
    let around = (first.y - reach..end.y + reach).flat_map(row);
    around.filter_map(|ghost| Some((ghost, *cells.get(&space.wrapped(ghost))?))).collect()
}

fn wrapped(axis: Axis, at: i64) -> i64 {
    if axis.wraps() {
        axis.first() + (at - axis.first()).rem_euclid(axis.size() as i64)
    } else {
        at
    }
}

/// Where a birth at this coordinate ends up, unless it is absorbed.
fn landing(axis: Axis, at: i64) -> Option<i64> {
    let (first, last) = (axis.first(), axis.end() - 1);
    match (at < first, axis.low(), at > last, axis.high()) {
        (true, Side::Absorb, ..) | (.., true, Side::Absorb) => None,
        (true, Side::Reflect, ..) => Some(first + (first - at)),
        (.., true, Side::Reflect) => Some(last - (at - last)),
        _ => Some(at),
    }
}
