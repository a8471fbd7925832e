//! Turns cells into objects, and remembers each group that it has met.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::groups::{REACH, groups};
use super::object::{Form, Object};
use super::physics::Physics;
use super::{Cell, in_reading_order, separation};
use crate::host::yield_now;
use crate::model::{Point, Rect, Space, World};

/// The memory is emptied once it holds so many cells, in all their phases.
const MOST_REMEMBERED: usize = 1 << 20;

/// What some cells do in open space.
enum Verdict {
    Repeat { period: u64, parts: Vec<Arc<Form>> },
    NotWithin(u64),
}

pub struct Namer {
    pub physics: Physics,
    beat: u64,
    /// On each beat of the rule, by the cells as they lie from the first.
    known: [FxHashMap<Vec<Cell>, Verdict>; 2],
    remembered: usize,
    key: Vec<Cell>,
}

/// What is on a board.
#[derive(Default)]
pub struct Sight {
    pub objects: Vec<Object>,
    /// The cells that are part of none.
    pub rest: Vec<Cell>,
}

impl Namer {
    pub fn new(world: World) -> Self {
        let physics = Physics::of(world);
        Self {
            beat: physics.beat(),
            physics,
            known: Default::default(),
            remembered: 0,
            key: Vec::new(),
        }
    }

    /// A *trail* is the cells of a generation, and as empty cells all that are alive at any time in the
    /// `longest` period from then, in reading order. Groups that it keeps apart do not meet in that time.
    pub async fn look(&mut self, trail: &[Cell], generation: u64, longest: u64) -> Sight {
        let space = self.physics.world.space;
        let mut sight = Sight::default();
        let mut cells = Vec::new();
        for group in groups(space, trail).iter() {
            yield_now().await;
            cells.clear();
            cells.extend(group.iter().filter(|(_, colour)| colour.is_alive()));
            let is_inland = !space.has_size()
                || Rect::around(group.iter().map(|cell| cell.0))
                    .is_none_or(|hull| space.extent().holds(hull.grown(REACH)));
            let is_named = match is_inland {
                true => self.name(&cells, generation, longest, &mut sight.objects).await.is_some(),
                false => {
                    Box::pin(self.name_at_side(&cells, generation, longest, &mut sight.objects))
                        .await
                }
            };
            if !is_named {
                sight.rest.extend(&cells);
            }
        }
        sight
    }

    /// If some cells in open space come back within the `longest` period, adds their objects to a list,
    /// and gives the period.
    pub async fn name(
        &mut self,
        cells: &[Cell],
        generation: u64,
        longest: u64,
        objects: &mut Vec<Object>,
    ) -> Option<u64> {
        let Some(&(origin, _)) = cells.first() else { return Some(1) };
        self.key.clear();
        self.key.extend(cells.iter().map(|&(cell, colour)| (cell - origin, colour)));
        let beat = (generation % self.beat) as usize;
        loop {
            match self.known[beat].get(&self.key) {
                Some(Verdict::Repeat { period, parts }) if *period <= longest => {
                    objects.extend(parts.iter().map(|form| Object {
                        form: form.clone(),
                        origin,
                        generation,
                    }));
                    return Some(*period);
                }
                Some(Verdict::NotWithin(tried)) if *tried < longest => {}
                Some(_) => return None,
                None => {}
            }
            Box::pin(self.learn(beat, longest)).await;
        }
    }

    async fn learn(&mut self, beat: usize, longest: u64) {
        if self.remembered > MOST_REMEMBERED {
            (self.known, self.remembered) = Default::default();
        }
        let physics = &self.physics;
        let mut verdict = Verdict::NotWithin(longest);
        self.remembered += self.key.len();
        if let Some(whole) = physics.cycle(Space::INFINITE, beat as u64, &self.key, longest).await {
            self.remembered += whole.phases.iter().map(Vec::len).sum::<usize>();
            let period = whole.phases.len() as u64;
            let pieces = separation::parts(physics, &whole);
            let mut cycles = Vec::new();
            for piece in pieces.iter().filter(|_| pieces.len() > 1) {
                cycles.extend(physics.cycle(Space::INFINITE, beat as u64, piece, period).await);
            }
            if cycles.len() < pieces.len() {
                cycles = vec![whole];
            }
            let parts =
                cycles.into_iter().map(|cycle| Arc::new(Form::new(physics, cycle))).collect();
            verdict = Verdict::Repeat { period, parts };
        }
        self.known[beat].insert(self.key.clone(), verdict);
    }

    /// A group that a side makes no difference to is named as any other. One that needs a wall, or
    /// reaches round to itself, is a single object.
    async fn name_at_side(
        &mut self,
        cells: &[Cell],
        generation: u64,
        longest: u64,
        objects: &mut Vec<Object>,
    ) -> bool {
        let space = self.physics.world.space;
        let on_board =
            in_reading_order(cells.iter().map(|&(cell, colour)| (space.wrapped(cell), colour)));
        let mut free = Vec::new();
        if let Some(period) = self.name(cells, generation, longest, &mut free).await {
            let mut real = on_board.clone();
            let is_alike = (generation..generation + period).all(|time| {
                real = self.physics.step(space, time, &real);
                real == in_reading_order(
                    free.iter().flat_map(|object| object.cells_on(space, time + 1)),
                )
            });
            if is_alike {
                objects.extend(free);
                return true;
            }
        }
        let cycle = self.physics.cycle(space, generation, &on_board, longest).await;
        let form = cycle.map(|cycle| Arc::new(Form::new(&self.physics, cycle)));
        form.map(|form| objects.push(Object { form, origin: Point::ORIGIN, generation })).is_some()
    }
}
