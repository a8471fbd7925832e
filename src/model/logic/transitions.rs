//! A table whose decision diagram would be too large, as a list of transitions that is searched for each cell.
//!
//! The transitions are in groups of 32. For each place and state, a group has a word with a bit for each transition
//! that accepts that state there. The lowest bit that is in all of a cell's words is the first transition that matches.

use crate::model::Layout;

const GROUP: usize = u32::BITS as usize;

#[derive(Clone)]
pub struct Transitions {
    pub states: u16,
    /// The places of the 3×3 that are looked at. The first is the centre.
    pub order: Vec<usize>,
    /// Each group's words, by place and then state, and then its 32 new states.
    pub table: Vec<u32>,
    count: usize,
}

impl Transitions {
    /// A software driver ends a shader's loops after 65,535 turns, and an invocation steps 128 cells.
    pub const MOST: usize = 384 * GROUP;

    pub fn new(states: u16, order: &[usize]) -> Self {
        Self { states, order: order.into(), table: Vec::new(), count: 0 }
    }

    /// The words for one place, which has one for every value of a cell's bits.
    pub fn width(&self) -> usize {
        1 << Layout::States(self.states).bit_planes()
    }

    /// The words in a group.
    pub fn stride(&self) -> usize {
        self.order.len() * self.width() + GROUP
    }

    pub fn groups(&self) -> usize {
        self.count.div_ceil(GROUP)
    }

    /// `accepts` is given the index of a place in the order, and a state. Returns `None` if the list is full.
    pub fn push(&mut self, accepts: impl Fn(usize, u8) -> bool, next: u8) -> Option<()> {
        let (bit, width, stride) = (self.count % GROUP, self.width(), self.stride());
        self.count += 1;
        self.table.resize(self.groups() * stride, 0);
        let group = self.table.rchunks_mut(stride).next().filter(|_| self.count <= Self::MOST)?;
        let (words, outcomes) = group.split_at_mut(stride - GROUP);
        for (at, word) in words.iter_mut().enumerate() {
            *word |= u32::from(accepts(at / width, (at % width) as u8)) << bit;
        }
        outcomes[bit] = next.into();
        Some(())
    }

    /// The centre's new state, given the state at each index of the order. A cell that matches nothing stays as it is.
    #[inline]
    pub fn search(&self, state_at: impl Fn(usize) -> u8) -> u8 {
        let width = self.width();
        let found = self.table.chunks(self.stride()).find_map(|group| {
            let narrowed = |matching: u32, index: usize| {
                Some(matching & group[index * width + usize::from(state_at(index))])
                    .filter(|&left| left != 0)
            };
            let matching = (0..self.order.len()).try_fold(u32::MAX, narrowed)?;
            Some(group[group.len() - GROUP + matching.trailing_zeros() as usize] as u8)
        });
        found.unwrap_or(state_at(0))
    }
}
