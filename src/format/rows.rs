//! Cells drawn a character each, a row a line: plaintext, symbols, Life 1.05 and dblife, and rows as
//! people type them.

use std::io::{self, Write};

use super::alphabet::{Alphabet, Symbol};
use super::fields::{Row, is_size_of, size_line};
use super::header::Header;
use super::input::Allowance;
use super::notes::Marks;
use super::text::is_blank;
use super::{Document, Notes, Text, TextStream};
use crate::fault::{Fault, Result};
use crate::model::{Board, Pattern, Point, Rect, Size, State};
use crate::words;

/// The most cells in a written file, at a byte each.
const MOST_CELLS: u128 = 1 << 30;
const WIDEST: u64 = 1 << 27;

pub const AMBIGUOUS_BLANKS: &str = "the blanks are ambiguous: they may be empty cells or only spacing; write empty cells as `.` or `0`";

const PLAINTEXT_MARKS: Marks = ["!Name: ", "!Author: ", "!"];

#[derive(Default)]
struct Drawing {
    alphabet: Alphabet,
    /// The colour of a plain live cell.
    colour: State,
    allowance: Allowance,
    cells: Pattern,
    /// Where the next row starts.
    next: Point,
    /// Whether rows are placed as in Life 1.05, where a blank line is no row.
    placed: bool,
    size: Size,
    /// Whether the live cells are plain or coloured. `None` until the first live cell.
    plain: Option<bool>,
    has_dots: bool,
    indent: Option<usize>,
    /// An error for the first blank that could be an empty cell.
    ambiguity: Option<Fault>,
}

/// Reads rows under a line that gives their size.
pub fn read_sized(
    stream: &mut TextStream<'_>,
    header: Header<'_>,
    alphabet: Alphabet,
) -> Result<Document> {
    let text = stream.take_piece()?;
    let heading = text.excerpt(text.lines().next().unwrap_or(&text.contents));
    let start = text.lines().nth(1).map_or(text.contents.len(), |row| text.offset_of(row));
    stream.put_back(text, start);
    let document = read(stream, header, alphabet)?;
    if !is_size_of(&size_line(&heading.contents), document.size) {
        let message =
            format!("this is not the size of the grid below it, which is {}", document.size);
        return Err(heading.error_at(0, message));
    }
    Ok(document)
}

pub fn read(
    stream: &mut TextStream<'_>,
    mut header: Header<'_>,
    alphabet: Alphabet,
) -> Result<Document> {
    let mut drawing = Drawing {
        alphabet,
        colour: header.colour(),
        allowance: stream.input.allowance.clone(),
        placed: header.is_declared,
        ..Drawing::default()
    };
    let has_comments = alphabet.symbol('#').is_none();
    stream.each_line(|text, line| {
        if !(has_comments && header.read_comment(text, line)?) {
            if let Some(corner) = header.block.take() {
                (drawing.next, drawing.placed) = (corner, true);
            }
            drawing.add_row(text, line)?;
        }
        Ok(())
    })?;
    if let Some(ambiguity) = drawing.ambiguity.filter(|_| !drawing.has_dots) {
        return Err(ambiguity);
    }
    if drawing.cells.is_empty() {
        let no_cells = || Fault::input(format!("{}: the file has no cells", stream.name()));
        header.hash_ambiguity.take().or((!drawing.has_dots).then(no_cells)).map_or(Ok(()), Err)?;
    }
    let document = Document { two_state: drawing.plain == Some(true), ..header.document };
    header.document = match drawing.placed {
        true => document.with_placed_cells(drawing.cells),
        false => Document { cells: drawing.cells, size: drawing.size, ..document },
    };
    header.finish(stream.name())
}

impl Drawing {
    fn add_row(&mut self, text: &Text, line: &str) -> Result<()> {
        if line.chars().all(is_blank) {
            self.next.y += i64::from(!self.placed && self.size.height > 0);
            return Ok(());
        }
        let row = Row::new(line);
        if row.delimiter.is_none() {
            self.note_blanks(text, row.text);
        }
        let mut cell = self.next;
        for field in row.fields() {
            if row.delimiter.is_some() && field.chars().nth(1).is_some() {
                return Err(text.error_in(field, "expected one cell in each field of this row"));
            }
            cell.x = self.add_cells(text, field, cell)? + i64::from(field.is_empty());
        }
        Rect::cell(cell - Point::new(1, 0))
            .check_within_limit()
            .map_err(|cause| text.error_in(line.trim_start_matches(is_blank), cause))?;
        self.next.y += 1;
        self.size = Size::new(
            self.size.width.max(cell.x.abs_diff(self.next.x)),
            self.next.y.unsigned_abs(),
        );
        Ok(())
    }

    /// Draws the cells of a word from `cell` on. Returns the column after them.
    fn add_cells(&mut self, text: &Text, word: &str, mut cell: Point) -> Result<i64> {
        let mut count: i64 = 0;
        for (offset, c) in word.char_indices() {
            let fault = |message: String| Err(text.error_in(&word[offset..], message));
            if let Some(digit) = c.to_digit(10).filter(|_| self.alphabet == Alphabet::Counted) {
                count = 10 * count + i64::from(digit);
                if count > WIDEST as i64 {
                    let limit = words::grouped(WIDEST);
                    return fault(format!("a run is over the limit of {limit} cells"));
                }
                continue;
            }
            let run = std::mem::take(&mut count).max(1);
            let live = match self.alphabet.symbol(c) {
                Some(Symbol::Dots(dots)) => {
                    (cell.x, self.has_dots) = (cell.x + run * dots, true);
                    continue;
                }
                None => {
                    return fault(format!("unexpected `{}` in a row of cells", c.escape_debug()));
                }
                Some(live) => live,
            };
            if *self.plain.get_or_insert(live == Symbol::Plain) != (live == Symbol::Plain) {
                return fault(format!(
                    "`{c}` is ambiguous: these rows mix plaintext (`O`) with colour symbols (`RGYBMCW`), \
                     and have none of the counts, `$` and `!` of RLE"
                ));
            }
            let colour = if let Symbol::Coloured(own) = live { own.into() } else { self.colour };
            for first in (0..run).step_by(64) {
                let words = colour.words(u64::MAX >> (64 - (run - first).min(64)));
                self.cells.superpose_words(cell + Point::new(first, 0), words);
                self.allowance
                    .check_blocks(self.cells.blocks().len() as u64)
                    .map_err(|cause| text.error_in(&word[offset..], cause))?;
            }
            cell.x += run;
        }
        Ok(cell.x)
    }

    /// Keeps an error about the first indent that differs, or the first blank between cells.
    fn note_blanks(&mut self, text: &Text, row: &str) {
        let cells = row.trim_matches(is_blank);
        if cells.is_empty() || self.ambiguity.is_some() {
            return;
        }
        let indent = row.chars().take_while(|&c| is_blank(c)).count();
        let place = match *self.indent.get_or_insert(indent) == indent {
            true => cells.find(is_blank).map(|offset| &cells[offset..]),
            false => Some(row),
        };
        self.ambiguity = place.map(|place| text.error_in(place, AMBIGUOUS_BLANKS));
    }
}

pub fn check_size(size: Size) -> Result<()> {
    if size.area() > MOST_CELLS || size.width > WIDEST {
        let limit = words::grouped(MOST_CELLS);
        let widest = words::grouped(WIDEST);
        return Err(Fault::input(format!(
            "{size} cells are over the limit of {limit}, and {widest} a row, for plain text; use .rle"
        )));
    }
    Ok(())
}

/// Writes each cell of `frame` as the text that `shown` gives for its state.
pub fn write(
    cells: &Pattern,
    frame: Rect,
    shown: impl Fn(State) -> String,
    out: &mut dyn Write,
) -> io::Result<()> {
    check_size(frame.size()).map_err(io::Error::other)?;
    let symbols: Vec<String> = (0..=u8::MAX).map(State).map(shown).collect();
    let mut run = String::new();
    for y in frame.y..frame.end().y {
        for x in (frame.x..frame.end().x).step_by(64) {
            let words = cells.words_at(Point::new(x, y));
            let count = (frame.end().x - x).min(64);
            let states = (0..count as u32).map(|bit| State::in_words(words, bit).0);
            run.extend(states.map(|state| &*symbols[usize::from(state)]));
            out.write_all(run.as_bytes())?;
            run.clear();
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

pub fn write_symbols(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    write(&board.pattern, board.frame(), |state| state.symbol().into(), out)
}

/// Every live cell is `O`, whatever its colour.
pub fn write_plaintext(board: &Board, notes: &Notes, out: &mut dyn Write) -> io::Result<()> {
    notes.counted_from(board.frame().corner()).write(PLAINTEXT_MARKS, out)?;
    let symbol = |state: State| if state.is_empty() { "." } else { "O" }.into();
    write(&board.pattern, board.frame(), symbol, out)
}
