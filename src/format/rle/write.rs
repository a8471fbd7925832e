//! Writes a board as RLE, finding runs a word at a time.

use std::io::{self, Write};

use super::LETTERS;
use crate::format::Notes;
use crate::format::header::write_world;
use crate::format::notes::MARKS;
use crate::model::{Census, Pattern, Point, Population, Rect, State, World};

const LONGEST_LINE: usize = 70;

/// Takes a board from top to bottom in bands, so that all of it need never be in memory.
pub struct Writer<'a> {
    runs: Runs<'a>,
    /// Whether the cells are written as `b` and `o`.
    is_two_state: bool,
    corner: Point,
    /// The cell after the last that was written.
    next: Point,
    /// The text of the rule, if it is from a file. As in Golly 5, it follows the cells.
    rule_file: Option<&'static str>,
}

impl<'a> Writer<'a> {
    /// Writes the header. An all-white board gets `b` and `o`, so that Golly opens it.
    pub fn new(
        out: &'a mut dyn Write,
        world: World,
        generation: u64,
        census: Census,
        notes: &Notes,
    ) -> io::Result<Self> {
        census.bounds.map_or(Ok(()), Rect::check_within_limit).map_err(io::Error::other)?;
        let bounds = census.bounds.unwrap_or(Rect::between(Point::ORIGIN, Point::ORIGIN));
        let (rule, our_lines) = write_world(world);
        // Golly needs `#CXRLE` first, and the size line last.
        write!(out, "#CXRLE Pos={},{} Gen={generation}\n{our_lines}", bounds.x, bounds.y)?;
        notes.counted_from(bounds.corner()).write(MARKS, out)?;
        writeln!(out, "x = {}, y = {}, rule = {rule}", bounds.width, bounds.height)?;
        let writer = Self::of_cells(out, census.population, bounds.corner());
        let is_two_state = writer.is_two_state && world.layout().has_colours();
        Ok(Self { is_two_state, rule_file: world.rule.file(), ..writer })
    }

    /// Starts a writer with no header, for cells whose box starts at `corner`.
    pub fn of_cells(out: &'a mut dyn Write, population: Population, corner: Point) -> Self {
        let runs = Runs { out, line: Vec::new(), letters: [0, b'$'], count: 0 };
        Self {
            runs,
            is_two_state: population.is_all_white(),
            corner,
            next: corner,
            rule_file: None,
        }
    }

    /// In RLE3, goes back to the top for the next layer.
    pub fn next_layer(&mut self) -> io::Result<()> {
        self.next = self.corner;
        self.runs.add([0, b'/'], 1)
    }

    /// Writes cells that all lie below those written so far.
    pub fn band(&mut self, cells: &Pattern) -> io::Result<()> {
        cells.each_run(|start, length, state| self.run(start, length, state))
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.runs.finish()?;
        self.rule_file.map_or(Ok(()), |text| write!(self.runs.out, "\n{text}"))
    }

    fn run(&mut self, start: Point, length: u32, state: State) -> io::Result<()> {
        if start.y > self.next.y {
            self.runs.add([0, b'$'], start.y.abs_diff(self.next.y))?;
            self.next.x = self.corner.x;
        }
        self.runs.add(self.letters(State::EMPTY), start.x.abs_diff(self.next.x))?;
        self.next = start + Point::new(length.into(), 0);
        self.runs.add(self.letters(state), length.into())
    }

    fn letters(&self, State(state): State) -> Letters {
        match state {
            _ if self.is_two_state => [0, if state == 0 { b'b' } else { b'o' }],
            0 => [0, b'.'],
            1..=LETTERS => [0, b'A' + state - 1],
            _ => [b'p' + (state - 1) / LETTERS - 1, b'A' + (state - 1) % LETTERS],
        }
    }
}

/// A prefix, or 0 for none, and a letter.
type Letters = [u8; 2];

/// Joins runs of one letter, and breaks lines between runs.
struct Runs<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
    letters: Letters,
    count: u64,
}

impl Runs<'_> {
    fn add(&mut self, letters: Letters, count: u64) -> io::Result<()> {
        if count > 0 && letters != self.letters {
            self.end_run()?;
            self.letters = letters;
        }
        self.count += count;
        Ok(())
    }

    fn end_run(&mut self) -> io::Result<()> {
        let start = self.line.len();
        match std::mem::take(&mut self.count) {
            0 => return Ok(()),
            1 => {}
            count @ 2..=9 => self.line.push(b'0' + count as u8),
            count => write!(self.line, "{count}")?,
        }
        let [prefix, letter] = self.letters;
        self.line.extend((prefix != 0).then_some(prefix));
        self.line.push(letter);
        if self.line.len() > LONGEST_LINE {
            self.line.insert(start, b'\n');
            self.out.write_all(&self.line[..=start])?;
            self.line.drain(..=start);
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.add([0, b'!'], 1)?;
        self.end_run()?;
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }
}
