//! A still life, an oscillator or a ship, and where it is at any time.

use std::sync::Arc;

use super::Cell;
use super::approach::Approach;
use super::local_rule::{Cycle, LocalRule};
use crate::format::apgcode;
use crate::model::{CELL_REACH, HULL_REACH, Point, Rect, Space};
use crate::study::periods::{gcd, lcm};

/// As on Catagolue, an object that needs more letters is named only for its kind: `ov_p30`.
const LONGEST_CODE: usize = 1280;

/// An object in one orientation, starting from one phase.
pub struct Form {
    pub code: Arc<str>,
    pub period: u64,
    pub shift: Point,
    phases: Vec<Vec<Cell>>,
    /// The bounding box of all the phases, each moved back by the distance that the object has travelled.
    hull: Rect,
}

#[derive(Clone)]
pub struct Object {
    pub form: Arc<Form>,
    /// Where and when the form's first phase is.
    pub origin: Point,
    pub generation: u64,
}

impl Form {
    pub fn new(rule: &LocalRule, cycle: Cycle) -> Self {
        let code = code(rule, &cycle).into();
        let Cycle { phases, shift, .. } = cycle;
        let period = phases.len() as u64;
        let cells = phases.iter().zip(0..).flat_map(|(phase, time)| {
            let come = travel(shift, period, time);
            phase.iter().map(move |(cell, _)| *cell - come)
        });
        let hull = Rect::around(cells).unwrap_or(Rect::cell(Point::ORIGIN));
        Self { code, period, shift, phases, hull }
    }

    pub fn is_ship(&self) -> bool {
        self.shift != Point::ORIGIN
    }

    /// The shift and the period, in lowest terms.
    pub fn velocity(&self) -> [i64; 3] {
        let terms = [self.shift.x, self.shift.y, self.period as i64];
        let common = terms.iter().fold(0, |common, term| gcd(common, term.unsigned_abs().into()));
        terms.map(|term| term / common as i64)
    }

    /// Its velocity less that of an `other`, in cells per product of their periods.
    pub fn velocity_past(&self, other: &Self) -> Point {
        self.shift.times(other.period as i64) - other.shift.times(self.period as i64)
    }

    /// How many cells are born or die in a generation, on average.
    pub fn heat(self: &Arc<Self>) -> f64 {
        let object = Object { form: self.clone(), origin: Point::ORIGIN, generation: 0 };
        let changes = (0..self.period).map(|time| {
            let [now, next] = [time, time + 1].map(|time| object.cells_at(time).count());
            now + next - 2 * object.shared_cells(time, &object, time + 1)
        });
        changes.sum::<usize>() as f64 / self.period as f64
    }
}

/// How far an object moves in `time` generations, rounded down.
fn travel(shift: Point, period: u64, time: i64) -> Point {
    let [x, y] = [shift.x, shift.y].map(|cells| (cells * time).div_euclid(period as i64));
    Point::new(x, y)
}

/// The apgcode: of all phases and orientations, the shortest spelling, and then the first in the alphabet.
/// Colours only settle ties, so the planes of a coloured code add up to the code of its shape.
fn code(rule: &LocalRule, Cycle { phases, shift, generation }: &Cycle) -> String {
    let even_phases =
        phases.iter().zip(*generation..).filter(|(_, generation)| generation % rule.period() == 0);
    let spellings = even_phases.flat_map(|(phase, _)| {
        rule.symmetries.iter().map(|&map| {
            let cells: Vec<Cell> =
                phase.iter().map(|&(cell, colour)| (map.apply(cell), colour)).collect();
            let shape = apgcode::write(&cells, false);
            let planes = rule.world.layout().is_coupled().then(|| apgcode::write(&cells, true));
            (shape.len(), shape, planes)
        })
    });
    let (length, shape, planes) = spellings.min().unwrap_or_default();
    let kind = match (phases.len(), *shift) {
        (1, Point::ORIGIN) => format!("s{}", phases[0].len()),
        (period, Point::ORIGIN) => format!("p{period}"),
        (period, _) => format!("q{period}"),
    };
    match length {
        ..=LONGEST_CODE => format!("x{kind}_{}", planes.unwrap_or(shape)),
        _ => format!("ov_{kind}"),
    }
}

impl Object {
    fn age(&self, generation: u64) -> i64 {
        generation.wrapping_sub(self.generation) as i64
    }

    /// The object's cells in reading order, as if it had always been alone. Wrapping sides are ignored.
    pub fn cells_at(&self, generation: u64) -> impl Iterator<Item = Cell> {
        let (age, period) = (self.age(generation), self.form.period as i64);
        let origin = self.origin + self.form.shift.times(age.div_euclid(period));
        let phase = &self.form.phases[age.rem_euclid(period) as usize];
        phase.iter().map(move |&(cell, colour)| (origin + cell, colour))
    }

    /// The cells of [`Self::cells_at`], wrapped onto the board.
    pub fn cells_on(&self, space: Space, generation: u64) -> impl Iterator<Item = Cell> {
        self.cells_at(generation).map(move |(cell, colour)| (space.wrapped(cell), colour))
    }

    /// A box that holds the object's cells, and that never moves backwards along a ship's course.
    pub fn hull_at(&self, generation: u64) -> Rect {
        let Form { shift, period, hull, .. } = *self.form;
        let come =
            if self.form.is_ship() { travel(shift, period, self.age(generation)) } else { shift };
        hull.shifted(self.origin + come)
    }

    /// How many cells this object at `generation` shares with `other` at `its_generation`.
    pub fn shared_cells(&self, generation: u64, other: &Self, its_generation: u64) -> usize {
        let mut theirs =
            other.cells_at(its_generation).map(|(cell, _)| cell.reading_order()).peekable();
        let ours = self.cells_at(generation).map(|(cell, _)| cell.reading_order());
        ours.filter(|place| {
            while theirs.next_if(|earlier| earlier < place).is_some() {}
            theirs.peek() == Some(place)
        })
        .count()
    }

    /// Whether two objects may meet in open space after `generation`. Soups often send two gliders off side by
    /// side, with their hulls all but touching, so objects with equal velocities are compared cell by cell.
    pub fn may_meet(&self, other: &Self, generation: u64) -> bool {
        let velocity = self.form.velocity_past(&other.form);
        let keeps_pace = velocity == Point::ORIGIN;
        let reach = if keeps_pace { HULL_REACH - 1 } else { HULL_REACH };
        let is_near = |generation: u64| {
            self.cells_at(generation).any(|(cell, _)| {
                let felt = Rect::cell(cell).grown(CELL_REACH);
                other.cells_at(generation).any(|(cell, _)| felt.contains(cell))
            })
        };
        let [ours, theirs] = [self, other].map(|object| object.hull_at(generation));
        let phases = || (generation..).take(lcm(self.form.period, other.form.period) as usize);
        Approach::new(&[velocity], [true; 2]).meets(ours, theirs, reach)
            && (!keeps_pace || phases().any(is_near))
    }
}
