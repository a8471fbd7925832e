//! One question for the solver: which oldest generations of a chain become the target?

use batsat::Lit;

use super::area::Chain;
use super::circuit::{Cell, Cells, Circuit};
use super::formula::{Count, Formula, Monitor, Stopped};
use crate::host::yield_now;
use crate::model::{Board, Colour, ColourLaw, Pattern, Plane, Point};

pub struct Problem<'m> {
    formula: Formula<'m>,
    /// The unknowns of the oldest generation: a cell, the planes that it stands for, and whether
    /// the cell has them.
    unknowns: Vec<(Point, Colour, Lit)>,
    /// Whether each cell of the oldest generation is alive, in reading order, for each part.
    alive: Vec<Vec<Lit>>,
    tokens: Option<Count>,
}

impl<'m> Problem<'m> {
    /// Under superposition, each of `parts` is a set of planes in which the target is the same.
    /// Under majority there is one part, which is white.
    pub async fn new(
        target: &Board,
        parts: &[Colour],
        chain: &Chain,
        monitor: &'m Monitor,
    ) -> Result<Self, Stopped> {
        let formula = Formula::new(monitor);
        let mut problem = Self { formula, unknowns: Vec::new(), alive: Vec::new(), tokens: None };
        for &part in parts {
            problem.add(target, part, chain).await?;
        }
        Ok(problem)
    }

    async fn add(&mut self, target: &Board, part: Colour, chain: &Chain) -> Result<(), Stopped> {
        let world = target.world;
        let has_colour = target.world.law == ColourLaw::Majority;
        let unknown = |at| (at, self.unknown_cell(at, part, has_colour));
        let oldest: Vec<(Point, Cell)> = chain.areas[0].cells().map(unknown).collect();
        self.alive.push(oldest.iter().map(|(_, cell)| cell.alive).collect());
        let mut now: Cells = oldest.into_iter().collect();
        for (back, area) in (1..chain.areas.len() as u64).rev().zip(&chain.areas[1..]) {
            let is_odd = (target.generation ^ back) % 2 == 1;
            let mut circuit =
                Circuit { formula: &mut self.formula, world, has_colour, is_odd, now: &now };
            let mut next = Cells::default();
            for at in area.grown(chain.is_enclosed.into()).cells() {
                yield_now().await;
                circuit.formula.check()?;
                match circuit.next(at) {
                    cell if area.contains(at) => _ = next.insert(at, cell),
                    outside => circuit.formula.require([!outside.alive]),
                }
            }
            now = next;
        }
        for (at, cell) in now {
            let wanted = target.pattern.get(at) & part;
            let planes =
                cell.planes.into_iter().flatten().zip(Plane::ALL.map(|plane| wanted.has(plane)));
            for (lit, value) in planes.chain([(cell.alive, wanted.is_alive())]) {
                self.formula.require([if value { lit } else { !lit }]);
            }
        }
        Ok(())
    }

    fn unknown_cell(&mut self, at: Point, part: Colour, has_colour: bool) -> Cell {
        let mut unknown = |planes: Colour| {
            let lit = self.formula.unknown();
            self.unknowns.push((at, planes, lit));
            lit
        };
        if !has_colour {
            return Cell { alive: unknown(part), planes: None };
        }
        let planes = Plane::ALL.map(|plane| unknown(plane.colour()));
        Cell { alive: self.formula.any(planes), planes: Some(planes) }
    }

    /// A solution that has not been given before, if there is one.
    pub async fn next(&mut self) -> Result<Option<Pattern>, Stopped> {
        if !self.formula.solve().await? {
            return Ok(None);
        }
        let mut ancestor = Pattern::default();
        let mut differs = Vec::new();
        for &(cell, planes, lit) in &self.unknowns {
            let holds = self.formula.holds(lit);
            if holds {
                ancestor.set(cell, ancestor.get(cell) | planes);
            }
            differs.push(if holds { !lit } else { lit });
        }
        self.formula.require(differs);
        Ok(Some(ancestor))
    }

    /// Rules out solutions with `tokens` live cells or more. No later call may give a larger number.
    pub fn require_fewer_than(&mut self, tokens: usize) {
        let Self { formula, alive, .. } = self;
        let count = self.tokens.get_or_insert_with(|| {
            let cells = 0..alive.first().map_or(0, Vec::len);
            let any: Vec<Lit> =
                cells.map(|at| formula.any(alive.iter().map(|part| part[at]))).collect();
            formula.count(&any, tokens)
        });
        formula.require([!count.at_least(tokens)]);
    }
}
