//! Notices when a tape comes back to an earlier state, by Brent's method: each state is compared with one that was saved,
//! and a new one is saved at longer and longer intervals.

use std::ops::Range;

use super::window::Window;

/// The generations for which a `run` may be held up to look for a cycle: a sixteenth of it, unless that is too few to find
/// one.
pub fn search_length(run: u64) -> u64 {
    Some((run / 16).min(1024)).filter(|&length| length >= 128).unwrap_or(0)
}

#[derive(Default)]
pub struct Cycle {
    /// The rows of each window, one window after another.
    saved: Vec<u32>,
    /// The states since one was saved, and how many are compared with it.
    age: u64,
    lifetime: u64,
    /// The window and the row in which the last difference was found. It nearly always differs again, and then nothing
    /// else is compared.
    witness: [usize; 2],
}

impl Cycle {
    /// Takes the next state, which is in the same `rows` each time. If it has been seen, says how many states ago.
    #[inline(always)]
    pub fn period(&mut self, tape: &[Window], rows: Range<usize>) -> Option<u64> {
        let words = |window: usize| &tape[window].0.as_flattened()[rows.clone()];
        let differs = |&[window, row]: &[usize; 2]| {
            self.saved.get(window * rows.len() + row) != Some(&words(window)[row])
        };
        self.age += 1;
        if !differs(&self.witness) {
            let mut places =
                (0..tape.len()).flat_map(|window| (0..rows.len()).map(move |row| [window, row]));
            match places.find(differs) {
                Some(place) => self.witness = place,
                None => return Some(std::mem::take(&mut self.age)),
            }
        }
        if self.age > self.lifetime {
            self.saved.clear();
            (0..tape.len()).for_each(|window| self.saved.extend(words(window)));
            (self.age, self.lifetime) = (0, 2 * self.lifetime + 1);
        }
        None
    }
}
