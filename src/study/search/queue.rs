//! The soups that are still to be searched.

use std::collections::VecDeque;
use std::ops::Range;

use crate::format::hashsoup::Soups;

/// Ranges of soup numbers.
#[derive(Default)]
pub struct Queue(pub VecDeque<Range<u64>>);

impl Queue {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn soups(&self) -> u64 {
        self.0.iter().map(|numbers| numbers.end - numbers.start).sum()
    }

    /// Takes the start of the first range, covering at most `colour_soups` colour soups.
    pub fn take(&mut self, soups: &Soups, colour_soups: u64) -> Option<Range<u64>> {
        let next = self.0.front_mut()?;
        let colour_end = soups.colour_soups(next).start + colour_soups;
        let end = next.end.min(colour_end * soups.stride());
        let range = std::mem::replace(&mut next.start, end)..end;
        self.0.pop_front_if(|next| next.is_empty());
        Some(range)
    }

    /// Takes up to `count` shares, of at most `each` colour soups.
    pub fn take_shares(&mut self, soups: &Soups, count: u64, each: u64) -> Vec<Range<u64>> {
        (0..count).map_while(|_| self.take(soups, each)).collect()
    }
}
