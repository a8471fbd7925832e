//! Reads what a batch of soups sends back.

use super::Job;
use crate::model::{Colour, Point, padded_planes, set_bits};

/// The words of the shader's `Results` that come before its `words`.
pub const HEADER: usize = 2;

/// Marks the length of a group that is in the table.
pub const KNOWN: u32 = 1 << 31;

/// The shader's coordinates of the middle of a soup.
pub const ORIGIN: i64 = 1 << 14;

const NO_ROOM: u32 = 0;
pub const COUNTED: u32 = 1;

pub struct Results {
    words: Vec<u32>,
    job: Job,
    planes: usize,
}

/// What became of one part of a colour soup: a plane, or under majority all three.
pub enum Fate {
    /// Its objects are in the batch's counts.
    Counted,
    Settled(Ash),
    /// It did not settle within the GPU's limits, or its report did not fit.
    Unfinished,
}

/// A part that has settled, if each of its unknown groups is at rest and stays within its trail.
pub struct Ash {
    pub generation: u64,
    pub groups: Vec<Group>,
}

pub struct Group {
    /// In reading order. The cells of a single plane are white.
    pub cells: Vec<(Point, Colour)>,
    pub is_known: bool,
}

impl Results {
    pub(super) fn new(words: Vec<u32>, job: Job, planes: usize) -> Self {
        Self { words, job, planes }
    }

    /// The length of all the reports, including any that did not fit.
    pub fn words_reported(&self) -> u64 {
        self.words[1].into()
    }

    /// The value of each of the table's counters.
    pub fn counts(&self) -> &[u32] {
        &self.words[HEADER..][..self.job.statuses as usize]
    }

    fn statuses(&self) -> &[u32] {
        &self.words[HEADER..][self.job.statuses as usize..self.job.reports as usize]
    }

    /// How many colour soups were not counted.
    pub fn returned(&self) -> u64 {
        self.statuses().iter().filter(|&&status| status != COUNTED).count() as u64
    }

    /// `soup` counts from the batch's first colour soup.
    pub fn fate(&self, soup: usize, part: usize) -> Fate {
        let report = match self.statuses()[soup] {
            COUNTED => return Fate::Counted,
            NO_ROOM => return Fate::Unfinished,
            start => &self.words[HEADER + start as usize..],
        };
        let start = if part == 0 { 2 * 3 / self.planes } else { report[2 * part - 1] as usize };
        let (generation, end) = (report[2 * part].into(), report[2 * part + 1] as usize);
        let mut rest = &report[start..end];
        let mut groups = Vec::new();
        while let [corner, length, after @ ..] = rest {
            let rows;
            (rows, rest) = after.split_at((length & !KNOWN) as usize);
            groups.push(Group { cells: self.cells(*corner, rows), is_known: length & KNOWN != 0 });
        }
        if generation == 0 { Fate::Unfinished } else { Fate::Settled(Ash { generation, groups }) }
    }

    fn cells(&self, corner: u32, rows: &[u32]) -> Vec<(Point, Colour)> {
        let [x, y] = [corner & 0xffff, corner >> 16].map(|at| i64::from(at) - ORIGIN);
        let mut cells = Vec::new();
        for (y, row) in (y..).zip(rows.chunks(self.planes)) {
            let words = padded_planes(&[0, 1, 2].map(|plane| row[plane % self.planes].into()));
            let cell = |bit: u32| (Point::new(x + i64::from(bit), y), Colour::in_words(words, bit));
            cells.extend(set_bits(Colour::WHITE.alive_in(words)).map(cell));
        }
        cells
    }
}
