//! Writes a board as RLE, finding runs a word at a time.

use std::io::{self, Write};

use super::header;
use crate::format::Document;
use crate::model::{Block, Board, Colour, Point, Rect};

const LONGEST_LINE: usize = 70;

/// An all-white board is written with `b` and `o`, so that Golly opens it.
pub fn write(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    board.pattern.check_within_limit().map_err(io::Error::other)?;
    let census = board.pattern.census();
    let bounds = census.bounds.unwrap_or(Rect::between(Point::ORIGIN, Point::ORIGIN));
    let about = Document {
        size: bounds.size(),
        position: Some(bounds.corner()),
        generation: board.generation,
        world: board.world,
        ..Document::default()
    };
    out.write_all(header::write(&about).as_bytes())?;

    let all_white = census.population.planes() == [census.population.any; 3];
    let letters = if all_white { b"booooooo" } else { b".ABCDEFG" };
    let mut runs = Runs { out, line: Vec::new(), letter: b'$', count: 0 };
    let mut blocks: Vec<(Point, &Block)> = board.pattern.blocks().collect();
    blocks.sort_unstable_by_key(|(corner, _)| corner.reading_order());

    let mut next = bounds.corner();
    for band in blocks.chunk_by(|(a, _), (b, _)| a.y == b.y) {
        for row in 0..64 {
            for (corner, block) in band {
                for (column, length, colour) in live_runs(block.row(row)) {
                    let start = *corner + Point::new(column.into(), row as i64);
                    if start.y > next.y {
                        runs.add(b'$', start.y.abs_diff(next.y))?;
                        next.x = bounds.x;
                    }
                    runs.add(letters[0], start.x.abs_diff(next.x))?;
                    runs.add(letters[colour.state() as usize], length.into())?;
                    next = start + Point::new(length.into(), 0);
                }
            }
        }
    }
    runs.finish()
}

/// The first column, length and colour of each run of live cells in 64 cells of a row.
fn live_runs(words: [u64; 3]) -> impl Iterator<Item = (u32, u32, Colour)> {
    let alive = words[0] | words[1] | words[2];
    let unlike_left = words.iter().fold(0, |unlike, word| unlike | word ^ word << 1);
    let mut starts = unlike_left & alive;
    std::iter::from_fn(move || {
        let first = (starts != 0).then(|| starts.trailing_zeros())?;
        starts &= starts - 1;
        let length = (unlike_left >> first >> 1).trailing_zeros().min(63 - first) + 1;
        Some((first, length, Colour::in_words(words, first)))
    })
}

/// Joins runs of one letter, and breaks lines between runs.
struct Runs<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
    letter: u8,
    count: u64,
}

impl Runs<'_> {
    fn add(&mut self, letter: u8, count: u64) -> io::Result<()> {
        if count > 0 && letter != self.letter {
            self.end_run()?;
            self.letter = letter;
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
        self.line.push(self.letter);
        if self.line.len() > LONGEST_LINE {
            self.line.insert(start, b'\n');
            self.out.write_all(&self.line[..=start])?;
            self.line.drain(..=start);
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        self.add(b'!', 1)?;
        self.end_run()?;
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }
}
