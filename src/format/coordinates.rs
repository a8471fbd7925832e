//! Life 1.06: the x and y of each live cell, one cell a line.

use std::io::{self, Write};

use super::fields::numbers;
use super::header::{Header, point, write_rule_file, write_world};
use super::notes::Marks;
use super::text::is_blank;
use super::{Document, Notes, TextStream};
use crate::fault::{Fault, Result};
use crate::model::{Board, Pattern, Point, Rule, World};
use crate::words;

/// Golly would take `#N` for "the normal rule".
const MARKS: Marks = ["#D Name: ", "#D Author: ", "#D "];

/// Each cell is a line, so this many make a file of about 3 GiB.
const MOST_CELLS: u128 = 1 << 28;

pub fn read(stream: &mut TextStream<'_>, mut header: Header<'_>) -> Result<Document> {
    let colour = header.colour();
    let mut cells = Pattern::default();
    let allowance = stream.input.allowance.clone();
    stream.each_line(|text, line| {
        let line = line.trim_matches(is_blank);
        if line.is_empty() || header.read_comment(text, line)? {
            return Ok(());
        }
        let malformed = || text.error_in(line, "expected a cell's x and y, such as `3 -4`");
        cells.set_state(point(text, line, numbers(line).ok_or_else(malformed)?)?, colour);
        allowance
            .check_blocks(cells.blocks().len() as u64)
            .map_err(|cause| text.error_in(line, cause))
    })?;
    header.document = Document { two_state: true, ..header.document }.with_placed_cells(cells);
    header.finish(stream.name())
}

/// Writes every live cell, whatever its colour, in reading order.
pub fn write(board: &Board, notes: &Notes, out: &mut dyn Write) -> io::Result<()> {
    let population = board.pattern.census().population.any;
    if population > MOST_CELLS {
        let cells = words::grouped(population);
        let limit = words::grouped(MOST_CELLS);
        let message =
            format!("{cells} cells are over the limit of {limit} for Life 1.06; use .rle");
        return Err(io::Error::other(Fault::input(message)));
    }
    writeln!(out, "#Life 1.06")?;
    let corner = board.pattern.bounds().map_or(Point::ORIGIN, |bounds| bounds.corner());
    notes.counted_from(corner).write(MARKS, out)?;
    let rule = board.world.rule;
    if rule != Rule::CONWAY {
        let (notation, our_lines) = write_world(World { rule, ..World::default() });
        write!(out, "{}#R {notation}\n{our_lines}", write_rule_file(rule))?;
    }
    // An alternating rule steps odd and even generations differently.
    if rule.alternates() {
        writeln!(out, "#G {}", board.generation)?;
    }
    board.pattern.each_run(|Point { x, y }, length, _| {
        (x..x + i64::from(length)).try_for_each(|x| writeln!(out, "{x} {y}"))
    })
}
