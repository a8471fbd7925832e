//! Splits cells into groups that are too far apart to act on one another.

use rustc_hash::FxHashMap;

use super::Cell;
use crate::model::{CELL_REACH, Rect, Space};

/// A union-find structure. Each set is represented by its lowest member.
#[derive(Clone, Default)]
pub struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other)] = one.min(other);
    }

    pub fn join_all(&mut self, members: impl IntoIterator<Item = usize>) {
        let mut members = members.into_iter();
        if let Some(first) = members.next() {
            members.for_each(|other| self.join(first, other));
        }
    }

    /// Groups `items`, which has one for each member, by set. Items keep their order within a group.
    pub fn gather<T: Copy>(&mut self, items: &[T]) -> Groups<T> {
        let mut places = vec![0; items.len()];
        for member in 0..items.len() {
            // Every lower member already points at its set.
            self.0[member] = self.0[self.0[member]];
            places[self.0[member]] += 1;
        }
        let mut ends = Vec::new();
        let mut end = 0;
        for place in places.iter_mut().filter(|size| **size > 0) {
            end += std::mem::replace(place, end);
            ends.push(end);
        }
        let mut sorted = items.to_vec();
        for (&item, &set) in items.iter().zip(&self.0) {
            sorted[places[set]] = item;
            places[set] += 1;
        }
        Groups { items: sorted, ends }
    }
}

/// Several lists, stored end to end in one vector.
pub struct Groups<T> {
    items: Vec<T>,
    ends: Vec<usize>,
}

impl<T> Groups<T> {
    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.items[start..end])
    }
}

/// `cells` must be in reading order, and each group is too. A group that lies across a wrapping side
/// comes in one piece, with some of its cells beyond that side.
pub fn groups(space: Space, cells: &[Cell]) -> Groups<Cell> {
    if space.x.wraps() || space.y.wraps() {
        groups_by_flood_fill(space, cells)
    } else {
        groups_by_sweep(cells)
    }
}

fn groups_by_sweep(cells: &[Cell]) -> Groups<Cell> {
    let mut sets = DisjointSets::new(cells.len());
    // For this row and each above it, the first cell that may still be in reach.
    let mut firsts = [0; CELL_REACH as usize + 1];
    for (index, (cell, _)) in cells.iter().enumerate() {
        for (first, up) in firsts.iter_mut().zip(0..) {
            let row = cell.y - up;
            while cells[*first].0.reading_order() < (row, cell.x - CELL_REACH) {
                *first += 1;
            }
            let is_near =
                |&other: &usize| cells[other].0.reading_order() <= (row, cell.x + CELL_REACH);
            (*first..index).take_while(is_near).for_each(|other| sets.join(index, other));
        }
    }
    sets.gather(cells)
}

fn groups_by_flood_fill(space: Space, cells: &[Cell]) -> Groups<Cell> {
    let mut left: FxHashMap<_, _> = cells.iter().copied().collect();
    let mut groups = Groups { items: Vec::with_capacity(cells.len()), ends: Vec::new() };
    for &(first, _) in cells {
        let Some(colour) = left.remove(&first) else { continue };
        let start = groups.items.len();
        groups.items.push((first, colour));
        let mut next = start;
        while let Some(&(cell, _)) = groups.items.get(next) {
            let around = Rect::cell(cell).grown(CELL_REACH).points();
            let found = around.filter_map(|near| Some((near, left.remove(&space.wrapped(near))?)));
            groups.items.extend(found);
            next += 1;
        }
        groups.items[start..].sort_unstable_by_key(|(cell, _)| cell.reading_order());
        groups.ends.push(next);
    }
    groups
}
