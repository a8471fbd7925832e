//! Encodes one generation as logic gates, from the unknown cells of one board to the cells of the next.

use batsat::Lit;
use rustc_hash::FxHashMap;

use super::formula::{Count, Formula};
use crate::model::logic::{Counted, Logic, Netlist, Source};
use crate::model::{Axis, Point, Side, World};

#[derive(Clone, Copy)]
pub struct Cell {
    pub alive: Lit,
    /// Only under the majority law. Under superposition a circuit is of one plane.
    pub planes: Option<[Lit; 3]>,
}

/// A cell that is missing is empty.
pub type Cells = FxHashMap<Point, Cell>;

pub struct Circuit<'a, 'm> {
    pub formula: &'a mut Formula<'m>,
    pub world: World,
    pub has_colour: bool,
    pub is_odd: bool,
    pub now: &'a Cells,
}

impl Circuit<'_, '_> {
    /// The next state of `cell`. A birth beyond a reflecting side lands on it if it stays empty, and no
    /// birth of another colour is reflected there too.
    pub fn next(&mut self, cell: Point) -> Cell {
        let own = self.unreflected(cell);
        let reflections: Vec<Cell> =
            self.reflections(cell).into_iter().map(|at| self.unreflected(at)).collect();
        let formula = &mut *self.formula;
        let Some(planes) = own.planes.filter(|_| !reflections.is_empty()) else {
            let alive = formula.any(reflections.iter().chain([&own]).map(|cell| cell.alive));
            return Cell { alive, ..own };
        };
        let reflections: Vec<(Lit, [Lit; 3])> =
            reflections.iter().filter_map(|birth| Some((birth.alive, birth.planes?))).collect();
        let reflected =
            [0, 1, 2].map(|plane| formula.any(reflections.iter().map(|birth| birth.1[plane])));
        let mut obstacles = vec![own.alive];
        for (born, colour) in reflections {
            obstacles.extend([0, 1, 2].map(|p| formula.all([born, reflected[p], !colour[p]])));
        }
        let lands = !formula.any(obstacles);
        let planes = [0, 1, 2].map(|plane| {
            let landed = formula.all([lands, reflected[plane]]);
            formula.any([planes[plane], landed])
        });
        Cell { alive: formula.any(planes), planes: Some(planes) }
    }

    fn get(&self, cell: Point) -> Cell {
        let never = !self.formula.always;
        let cell = self.world.space.wrapped(cell);
        let empty = Cell { alive: never, planes: self.has_colour.then_some([never; 3]) };
        self.now.get(&cell).copied().unwrap_or(empty)
    }

    /// The positions beyond reflecting sides whose births are reflected onto `cell`.
    fn reflections(&self, cell: Point) -> Vec<Point> {
        let sources = |axis: Axis, at: i64| {
            let low = (axis.low() == Side::Reflect && at == axis.first() + 1).then_some(at - 2);
            let high = (axis.high() == Side::Reflect && at == axis.end() - 2).then_some(at + 2);
            [Some(at), low, high].into_iter().flatten()
        };
        let space = self.world.space;
        let row = |y: i64| sources(space.x, cell.x).map(move |x| Point::new(x, y));
        sources(space.y, cell.y).flat_map(row).skip(1).collect()
    }

    /// The neighbours of `cell`, ordered so that nearby cells have the same pairs and fours, and can share their counts.
    fn neighbours(&self, rule: Counted, cell: Point) -> Vec<Cell> {
        let (x, y) = (1 - 2 * (cell.x & 1), 1 - 2 * (cell.y & 1));
        let offsets: &[(i64, i64)] = match rule.has_diagonals {
            true => &[(0, -1), (x, -1), (0, 1), (x, 1), (-x, 0), (-x, y), (x, 0), (-x, -y)],
            false => &[(-1, 0), (0, -1), (1, 0), (0, 1)],
        };
        offsets.iter().map(|&(x, y)| self.get(cell + Point::new(x, y))).collect()
    }

    fn unreflected(&mut self, at: Point) -> Cell {
        match &*self.world.rule.logic(self.world.law) {
            Logic::Counted(rule) => self.by_count(*rule, at),
            Logic::Gates(netlist) | Logic::Tuned(_, netlist) => self.by_gates(netlist, at),
            Logic::Lookup(_) | Logic::Sums(_) | Logic::Convolution(_) => {
                unreachable!("`Query::fit` refuses these")
            }
        }
    }

    fn by_gates(&mut self, netlist: &Netlist, at: Point) -> Cell {
        let around: [Cell; 9] = std::array::from_fn(|place| {
            self.get(at + Point::new(place as i64 % 3 - 1, place as i64 / 3 - 1))
        });
        let always = self.formula.always;
        let find = |made: &[Lit], source: Source| match source {
            Source::Gate(index) => made[usize::from(index)],
            Source::Cell { place, plane } => {
                let cell = around[usize::from(place)];
                cell.planes.map_or(cell.alive, |planes| planes[usize::from(plane)])
            }
            Source::Odd if self.is_odd => always,
            Source::Odd | Source::Zero => !always,
        };
        let mut made = Vec::new();
        for gate in &netlist.gates {
            made.push(self.formula.gate(gate.table, gate.inputs.map(|input| find(&made, input))));
        }
        let outputs: Vec<Lit> = netlist.outputs.iter().map(|&output| find(&made, output)).collect();
        Cell { planes: outputs[..].try_into().ok(), alive: self.formula.any(outputs) }
    }

    fn by_count(&mut self, rule: Counted, at: Point) -> Cell {
        let own = self.get(at);
        let around = self.neighbours(rule, at);
        let alive: Vec<Lit> = around.iter().map(|cell| cell.alive).collect();
        let least_fatal_count = (rule.birth | rule.survival | 1).ilog2() as usize + 1;
        let count = self.formula.count(&alive, least_fatal_count);
        let lives = self.lives(rule, own.alive, &count, least_fatal_count);
        let planes = own.planes.map(|planes| {
            let newborn = self.newborn(rule, &around, &count);
            let formula = &mut *self.formula;
            [0, 1, 2].map(|plane| {
                let born = formula.all([!own.alive, newborn[plane]]);
                let coloured = formula.any([planes[plane], born]);
                formula.all([lives, coloured])
            })
        });
        Cell { alive: lives, planes }
    }

    /// A clause for each run of counts with one fate: for a dead cell, for a live one, and, since it
    /// lets the solver infer more, for the counts at which that makes no difference.
    fn lives(&mut self, rule: Counted, alive: Lit, count: &Count, highest: usize) -> Lit {
        let lives = self.formula.unknown();
        let counts: Vec<usize> = (0..=highest).collect();
        let cases =
            [(!alive, [false; 2]), (alive, [true; 2]), (self.formula.always, [false, true])];
        for (state, states) in cases {
            let fates = |count: usize| states.map(|state| rule.lives(state, count as u32));
            for run in counts.chunk_by(|&a, &b| fates(a) == fates(b)) {
                let (low, high) = (run[0], run[run.len() - 1]);
                let fate = match fates(low) {
                    [true, true] => lives,
                    [false, false] => !lives,
                    _ => continue,
                };
                let clause = [!state, !count.at_least(low), count.at_least(high + 1), fate];
                self.formula.require(clause);
            }
        }
        lives
    }

    /// The colour that a cell has if it is born.
    fn newborn(&mut self, rule: Counted, around: &[Cell], parents: &Count) -> [Lit; 3] {
        let formula = &mut *self.formula;
        let births: Vec<usize> = (1..=8).filter(|&count| rule.lives(false, count as u32)).collect();
        let of_most = [0, 1, 2].map(|plane| {
            let members: Vec<Lit> =
                around.iter().filter_map(|cell| Some(cell.planes?[plane])).collect();
            let members = formula.count(&members, births.last().map_or(1, |most| most / 2 + 1));
            // Over half of at most n parents is over half of them all.
            let ways =
                births.iter().map(|&n| [!parents.at_least(n + 1), members.at_least(n / 2 + 1)]);
            let ways: Vec<Lit> = ways.map(|way| formula.all(way)).collect();
            formula.any(ways)
        });
        let is_white = !formula.any(of_most);
        of_most.map(|plane| formula.any([plane, is_white]))
    }
}
