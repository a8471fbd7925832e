//! What a GPU has been taught to count, and what its counters mean.
//!
//! It is taught the groups that the cores have named, whether in their own soups or in those that came back. A haul
//! lists the first few soups that make each object and each kind of figure, but the GPU only counts. So it is taught a
//! thing only once that list is full of soups that come before any that it will be given.

use rustc_hash::FxHashMap;

use super::haul::{Haul, Origin, Sighting};
use crate::engine::gpu::soups::{CYCLE, GroupTable, KnownGroup, KnownObject, TRAIL, next_prime};
use crate::model::{Rect, World};
use crate::study::census::{Figure, Namer, Object};

pub struct Catalogue {
    pub table: GroupTable,
    /// The counter of each apgcode, and of each [`Figure::kind`].
    objects: FxHashMap<String, u32>,
    figures: FxHashMap<String, u32>,
    /// The primes of the oscillators of period 2.
    primes: FxHashMap<String, u32>,
    last_prime: u32,
}

/// See [`KnownGroup::is_closed`].
pub fn is_closed(Object { form, .. }: &Object) -> bool {
    if form.is_ship() { TRAIL.is_multiple_of(form.period) } else { form.period <= TRAIL + 1 }
}

impl Catalogue {
    pub fn new(world: World) -> Self {
        let (objects, figures, primes) = Default::default();
        Self { table: GroupTable::new(world), objects, figures, primes, last_prime: 1 }
    }

    /// Adds the groups that a namer knows, if `may_count` accepts the apgcodes of all their objects.
    pub fn learn_groups(&mut self, namer: &Namer, may_count: impl Fn(&str) -> bool) {
        for (cells, objects) in namer.groups() {
            if self.table.would_add(cells) {
                let objects: Vec<Object> = objects.collect();
                let is_countable = |Object { form, .. }: &Object| {
                    CYCLE.is_multiple_of(form.period) && may_count(&form.code)
                };
                if objects.iter().all(is_countable)
                    && let Some(group) = self.describe(&objects)
                {
                    self.table.add_group(cells, &group);
                }
            }
        }
    }

    /// Adds a kind of figure, if the GPU can recognise it.
    pub fn learn_figure(&mut self, kind: &str) {
        let mut members = kind.split('+').filter(|_| kind != Figure::STILL);
        let product =
            members.try_fold(1_u32, |product, code| product.checked_mul(self.prime(code)));
        if let Some(product @ 1..) = product
            && let Some(counter) = self.table.add_kind(product)
        {
            self.figures.insert(kind.into(), counter);
        }
    }

    /// The haul that the GPU's counters stand for. It has no samples, and covers no soups.
    pub fn haul(&self, origin: Origin, counts: &[u32]) -> Haul {
        let counted = |(name, &counter): (&String, &u32)| {
            let count = *counts.get(counter as usize)?;
            (count > 0).then(|| (name.clone(), u64::from(count)))
        };
        let sighting = |(kind, count): (String, u64)| {
            let period = if kind == Figure::STILL { 1 } else { 2 };
            (kind, Sighting { period, count, samples: Vec::new(), code: String::new() })
        };
        let mut haul = Haul::new(origin, 0..0);
        haul.objects = self.objects.iter().filter_map(counted).collect();
        haul.figures = self.figures.iter().filter_map(counted).map(sighting).collect();
        haul
    }

    /// See [`KnownObject::prime`].
    fn prime(&mut self, code: &str) -> u32 {
        if !code.starts_with("xp2_") {
            return code.starts_with("xs").into();
        }
        *self.primes.entry(code.into()).or_insert_with(|| {
            self.last_prime = next_prime(self.last_prime);
            self.last_prime
        })
    }

    /// The group of some objects, which all have one velocity, and start at generation 0.
    fn describe(&mut self, objects: &[Object]) -> Option<KnownGroup> {
        let form = &objects.first()?.form;
        let describe = |object: &Object| {
            let code = &*object.form.code;
            let counter =
                *self.objects.entry(code.into()).or_insert_with(|| self.table.add_counter());
            let prime = self.prime(code);
            let phase = |generation: u64| {
                object.cells_at(generation).map(|(cell, _)| cell).filter(|_| prime > 0).collect()
            };
            // A ship's place is rounded, so another of the same velocity may overlap it from a cell further off.
            let hull = object.hull_at(0).grown(object.form.is_ship().into());
            KnownObject { counter, prime, hull, phases: [0, 1].map(phase) }
        };
        Some(KnownGroup {
            hull: objects.iter().map(|object| object.hull_at(0)).reduce(Rect::union)?,
            velocity: form.shift.times((CYCLE / form.period) as i64),
            is_closed: objects.iter().all(is_closed),
            objects: objects.iter().map(describe).collect(),
        })
    }
}
