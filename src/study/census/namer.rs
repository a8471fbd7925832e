//! Turns cells into objects, and caches the answer for each group of cells.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::groups::groups;
use super::local_rule::LocalRule;
use super::object::{Form, Object};
use super::{Cell, in_reading_order, separation};
use crate::host::yield_now;
use crate::model::{CELL_REACH, Point, Rect, Space, World};

/// The cache is emptied once it holds this many cells, counting all their phases.
const MOST_CACHED_CELLS: usize = 1 << 20;

/// What some cells do in open space.
enum CacheEntry {
    /// Each part has the place of its first cell.
    Repeat {
        period: u64,
        parts: Vec<(Arc<Form>, Point)>,
    },
    NotWithin(u64),
}

pub struct Namer {
    pub rule: LocalRule,
    rule_period: u64,
    /// A cache for even generations and, if the rule alternates, for odd. A key's cells are relative to its first.
    cache: [FxHashMap<Vec<Cell>, CacheEntry>; 2],
    /// The forms of the parts of groups, kept in the same way. Most new groups are made of common objects.
    forms: [FxHashMap<Vec<Cell>, Arc<Form>>; 2],
    cached_cells: usize,
    key: Vec<Cell>,
}

/// What is on a board.
#[derive(Default)]
pub struct Identified {
    pub objects: Vec<Object>,
    /// The cells that are part of no object.
    pub rest: Vec<Cell>,
}

impl Namer {
    pub fn new(world: World) -> Self {
        let rule = LocalRule::of(world);
        let rule_period = rule.period();
        let (cache, forms) = Default::default();
        Self { rule, rule_period, cache, forms, cached_cells: 0, key: Vec::new() }
    }

    /// The cached groups that repeat, each with its objects as they would be at generation 0.
    pub fn groups(&self) -> impl Iterator<Item = (&[Cell], impl Iterator<Item = Object>)> {
        self.cache[0].iter().filter_map(|(cells, entry)| match entry {
            CacheEntry::Repeat { parts, .. } => Some((&cells[..], placed(parts, Point::ORIGIN, 0))),
            CacheEntry::NotWithin(_) => None,
        })
    }

    /// Names the objects in a *trail*: the cells of `generation` in reading order, with an empty cell wherever one
    /// is alive later in the `longest` period. Groups that are apart in the trail do not meet in that time.
    pub async fn identify(&mut self, trail: &[Cell], generation: u64, longest: u64) -> Identified {
        let space = self.rule.world.space;
        let mut found = Identified::default();
        let mut cells = Vec::new();
        for group in groups(space, trail).iter() {
            yield_now().await;
            cells.clear();
            cells.extend(group.iter().filter(|(_, colour)| colour.is_alive()));
            let is_clear_of_sides = !space.has_size()
                || Rect::around(group.iter().map(|cell| cell.0))
                    .is_none_or(|hull| space.extent().holds(hull.grown(CELL_REACH)));
            let objects = &mut found.objects;
            let is_named = match is_clear_of_sides {
                true => self.name(&cells, generation, longest, objects).await.is_some(),
                false => Box::pin(self.name_at_side(&cells, generation, longest, objects)).await,
            };
            if !is_named {
                found.rest.extend(&cells);
            }
        }
        found
    }

    /// If `cells` repeat in open space within the `longest` period, adds them to `objects` and returns the period.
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
        let parity = (generation % self.rule_period) as usize;
        loop {
            match self.cache[parity].get(&self.key) {
                Some(CacheEntry::Repeat { period, parts }) if *period <= longest => {
                    objects.extend(placed(parts, origin, generation));
                    return Some(*period);
                }
                Some(CacheEntry::NotWithin(tried)) if *tried < longest => {}
                Some(_) => return None,
                None => {}
            }
            Box::pin(self.fill_cache(parity, longest)).await;
        }
    }

    /// The code of `cells` taken as one object, if they repeat in open space within the `longest` period.
    pub async fn code_of_all(
        &self,
        cells: &[Cell],
        generation: u64,
        longest: u64,
    ) -> Option<Arc<str>> {
        let cycle = self.rule.cycle(Space::INFINITE, generation, cells, longest).await?;
        Some(Form::new(&self.rule, cycle).code)
    }

    async fn fill_cache(&mut self, parity: usize, longest: u64) {
        if self.cached_cells > MOST_CACHED_CELLS {
            (self.cache, self.forms, self.cached_cells) = Default::default();
        }
        let mut verdict = CacheEntry::NotWithin(longest);
        self.cached_cells += self.key.len();
        if let Some(whole) =
            self.rule.cycle(Space::INFINITE, parity as u64, &self.key, longest).await
        {
            self.cached_cells += whole.phases.iter().map(Vec::len).sum::<usize>();
            let period = whole.phases.len() as u64;
            let pieces = separation::parts(&self.rule, &whole);
            let mut parts = Vec::new();
            for piece in pieces.iter().filter(|_| pieces.len() > 1) {
                parts.extend(
                    self.form_of(piece, parity, period).await.map(|form| (form, piece[0].0)),
                );
            }
            if parts.len() < pieces.len() {
                parts = vec![(Arc::new(Form::new(&self.rule, whole)), Point::ORIGIN)];
            }
            verdict = CacheEntry::Repeat { period, parts };
        }
        self.cache[parity].insert(self.key.clone(), verdict);
    }

    /// The form of one part of a group, relative to its first cell, if it repeats within the `longest` period.
    async fn form_of(&mut self, part: &[Cell], parity: usize, longest: u64) -> Option<Arc<Form>> {
        let cells: Vec<Cell> =
            part.iter().map(|&(cell, colour)| (cell - part[0].0, colour)).collect();
        if let Some(form) = self.forms[parity].get(&cells) {
            return (form.period <= longest).then(|| form.clone());
        }
        let cycle = self.rule.cycle(Space::INFINITE, parity as u64, &cells, longest).await?;
        let form = Arc::new(Form::new(&self.rule, cycle));
        self.forms[parity].insert(cells, form.clone());
        Some(form)
    }

    /// Names a group that is near a side. If the side makes no difference, the group is named as in open space.
    /// A group that needs a wall, or that wraps round to touch itself, is a single object.
    async fn name_at_side(
        &mut self,
        cells: &[Cell],
        generation: u64,
        longest: u64,
        objects: &mut Vec<Object>,
    ) -> bool {
        let space = self.rule.world.space;
        let on_board =
            in_reading_order(cells.iter().map(|&(cell, colour)| (space.wrapped(cell), colour)));
        let mut free = Vec::new();
        if let Some(period) = self.name(cells, generation, longest, &mut free).await {
            let mut real = on_board.clone();
            let is_alike = (generation..generation + period).all(|time| {
                real = self.rule.step(space, time, &real);
                let unbounded = free.iter().flat_map(|object| object.cells_on(space, time + 1));
                real == in_reading_order(unbounded)
            });
            if is_alike {
                objects.extend(free);
                return true;
            }
        }
        let cycle = self.rule.cycle(space, generation, &on_board, longest).await;
        let form = cycle.map(|cycle| Arc::new(Form::new(&self.rule, cycle)));
        form.map(|form| objects.push(Object { form, origin: Point::ORIGIN, generation })).is_some()
    }
}

fn placed(
    parts: &[(Arc<Form>, Point)],
    origin: Point,
    generation: u64,
) -> impl Iterator<Item = Object> {
    parts.iter().map(move |(form, at)| Object {
        form: form.clone(),
        origin: origin + *at,
        generation,
    })
}
