//! Cells drawn a character each, a row a line: plaintext, symbols, Life 1.05 and dblife, and rows as
//! people type them.

use std::io::{self, Write};

use super::header::Header;
use super::input::Allowance;
use super::notes::Marks;
use super::text::is_blank;
use super::{Document, Notes, Text, TextStream};
use crate::model::{Board, Colour, Pattern, Point, Rect, Size};
use crate::{Error, Result, words};

/// The most cells in a file. Each is a byte.
const MOST_CELLS: u128 = 1 << 30;
const WIDEST: u64 = 1 << 27;

const PLAINTEXT_MARKS: Marks = ["!Name: ", "!Author: ", "!"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Symbol {
    /// So many empty cells: word processors turn three dots into one character.
    Dots(i64),
    /// A live cell with no colour of its own.
    Plain,
    Coloured(Colour),
}

fn symbol(c: char) -> Option<Symbol> {
    match c.to_ascii_uppercase() {
        '.' => Some(Symbol::Dots(1)),
        '…' => Some(Symbol::Dots(3)),
        'O' | '*' | 'X' => Some(Symbol::Plain),
        letter => {
            Colour::LIVE.into_iter().find(|colour| colour.symbol() == letter).map(Symbol::Coloured)
        }
    }
}

pub fn is_cell(c: char) -> bool {
    symbol(c).is_some()
}

/// The characters that a file's cells are drawn in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alphabet {
    #[default]
    Letters,
    /// David Bell's dblife, in which a count may come before a `.` or an `O`.
    Counted,
    Hashes,
    Digits,
}

impl Alphabet {
    fn symbol(self, c: char) -> Option<Symbol> {
        match (self, c) {
            (Self::Digits, '0') | (Self::Hashes, '.') => Some(Symbol::Dots(1)),
            (Self::Digits, '1') | (Self::Hashes, '#') => Some(Symbol::Plain),
            (Self::Digits | Self::Hashes, _) => None,
            _ => symbol(c),
        }
    }

    /// Whether a line has only these cells, and what may come between them.
    pub fn spells(self, line: &str) -> bool {
        match self {
            Self::Counted => line.split_inclusive(['.', 'O', 'o']).all(|run| {
                let count = run.strip_suffix(['.', 'O', 'o']);
                count.is_some_and(|count| {
                    !count.starts_with('0') && count.chars().all(|c| c.is_ascii_digit())
                })
            }),
            _ => self.marks(line).all(|(_, c)| self.symbol(c).is_some() || is_gap(c)),
        }
    }

    /// A line's characters with their offsets, less the fractions of numbers that a program has printed.
    fn marks(self, line: &str) -> impl Iterator<Item = (usize, char)> {
        let has_fractions = self == Self::Digits && is_of_floats(line);
        line.char_indices().filter(move |&(offset, c)| {
            !has_fractions || is_gap(c) || line[..offset].chars().next_back().is_none_or(is_gap)
        })
    }
}

/// What a spreadsheet, a table or a program's array has between its cells.
pub fn is_divider(c: char) -> bool {
    ",;|:\"'[](){}".contains(c)
}

fn is_gap(c: char) -> bool {
    is_blank(c) || is_divider(c)
}

/// Whether a line has several numbers, all written as `1.`, `0.0` or `1.000e+00` are. A lone `0.0`
/// could be plaintext with zeros for its `O`s.
fn is_of_floats(line: &str) -> bool {
    let mut numbers = line.split(is_gap).filter(|number| !number.is_empty());
    let is_whole = |number: &str| {
        let fraction = number.strip_prefix("0.").or(number.strip_prefix("1."));
        fraction.is_some_and(|zeros| matches!(zeros.trim_start_matches('0'), "" | "e+00"))
    };
    numbers.clone().nth(1).is_some() && numbers.all(is_whole)
}

#[derive(Default)]
struct Drawing {
    alphabet: Alphabet,
    cells: Pattern,
    /// Where the next row starts.
    next: Point,
    /// Whether rows are placed as in Life 1.05, where a blank line is no row.
    placed: bool,
    size: Size,
    /// Whether the live cells are plain, once there is one.
    plain: Option<bool>,
    has_dots: bool,
    indent: Option<usize>,
    /// About the first blank that could be taken for an empty cell.
    doubt: Option<Error>,
}

pub fn read(
    stream: &mut TextStream<'_>,
    mut header: Header<'_>,
    alphabet: Alphabet,
) -> Result<Document> {
    let mut drawing = Drawing { alphabet, placed: header.is_declared, ..Drawing::default() };
    let allowance = stream.input.allowance.clone();
    let colour = header.colour();
    stream.each_line(|text, line| {
        if alphabet == Alphabet::Hashes || !header.read_comment(text, line)? {
            if let Some(corner) = header.block.take() {
                (drawing.next, drawing.placed) = (corner, true);
            }
            drawing.add_row(text, line.trim_end_matches(is_blank), colour, &allowance)?;
        }
        Ok(())
    })?;
    if let Some(doubt) = drawing.doubt.filter(|_| !drawing.has_dots) {
        return Err(doubt);
    }
    if let Some(doubt) =
        header.doubt.take().filter(|_| drawing.cells.is_empty() || alphabet == Alphabet::Digits)
    {
        return Err(doubt);
    }
    let document = Document { two_state: drawing.plain == Some(true), ..header.document };
    header.document = match drawing.placed {
        true => document.with_placed_cells(drawing.cells),
        false => Document { cells: drawing.cells, size: drawing.size, ..document },
    };
    header.finish(stream.name())
}

impl Drawing {
    fn add_row(
        &mut self,
        text: &Text,
        line: &str,
        colour: Colour,
        allowance: &Allowance,
    ) -> Result<()> {
        let row = line.trim_start_matches(is_blank);
        if row.chars().all(is_gap) && !row.starts_with([',', ';']) {
            let is_row = row.is_empty() && self.alphabet != Alphabet::Digits;
            self.next.y += i64::from(is_row && !self.placed && self.size.height > 0);
            return Ok(());
        }
        let indent = line[..line.len() - row.len()].chars().count();
        if *self.indent.get_or_insert(indent) != indent {
            self.doubt_blank(text, line);
        }
        let mut cell = self.next;
        let has_dividers = row.contains(is_divider);
        let mut count: i64 = 0;
        // Whether there has been no cell since the last comma.
        let mut is_bare = true;
        for (offset, c) in self.alphabet.marks(row) {
            let fault = |message: &dyn std::fmt::Display| text.error_in(&row[offset..], message);
            if let Some(digit) = c.to_digit(10).filter(|_| self.alphabet == Alphabet::Counted) {
                count = (10 * count + i64::from(digit)).min(WIDEST as i64 + 1);
                continue;
            }
            let run = std::mem::take(&mut count).max(1);
            if run > WIDEST as i64 {
                return Err(fault(&format_args!(
                    "a run is over the limit of {} cells",
                    words::grouped(WIDEST)
                )));
            }
            let live = match self.alphabet.symbol(c) {
                Some(Symbol::Dots(dots)) => {
                    (cell.x, self.has_dots, is_bare) = (cell.x + run * dots, true, false);
                    continue;
                }
                None if [',', ';'].contains(&c) => {
                    cell.x += i64::from(std::mem::replace(&mut is_bare, true));
                    continue;
                }
                None if is_divider(c) => continue,
                None if is_blank(c) => {
                    // One who writes 1 for a live cell has 0 for an empty one.
                    let is_spacing =
                        self.alphabet == Alphabet::Digits && !row[..offset].ends_with(is_blank);
                    if !is_spacing && !has_dividers {
                        self.doubt_blank(text, &row[offset..]);
                    }
                    continue;
                }
                None => {
                    return Err(fault(&format_args!(
                        "unexpected `{}` in a row of cells",
                        c.escape_debug()
                    )));
                }
                Some(live) => live,
            };
            if *self.plain.get_or_insert(live == Symbol::Plain) != (live == Symbol::Plain) {
                return Err(fault(&format_args!(
                    "`{c}` is ambiguous: these rows mix plaintext (`O`) with colour symbols (`RGYBMCW`), \
                     and have none of the counts, `$` and `!` of RLE"
                )));
            }
            let colour = if let Symbol::Coloured(own) = live { own } else { colour };
            for first in (0..run).step_by(64) {
                let words = colour.words(u64::MAX >> (64 - (run - first).min(64)));
                self.cells.superpose_words(cell + Point::new(first, 0), words);
                allowance
                    .check_blocks(self.cells.blocks().len() as u64)
                    .map_err(|cause| fault(&cause))?;
            }
            (cell.x, is_bare) = (cell.x + run, false);
        }
        Rect::cell(cell - Point::new(1, 0))
            .check_within_limit()
            .map_err(|cause| text.error_in(row, cause))?;
        self.next.y += 1;
        self.size = Size::new(
            self.size.width.max(cell.x.abs_diff(self.next.x)),
            self.next.y.unsigned_abs(),
        );
        Ok(())
    }

    fn doubt_blank(&mut self, text: &Text, place: &str) {
        self.doubt.get_or_insert_with(|| {
            text.error_in(place, "the blanks are ambiguous: they may be empty cells or only spacing; write empty cells as `.`")
        });
    }
}

pub fn check_size(size: Size) -> Result<()> {
    if size.area() > MOST_CELLS || size.width > WIDEST {
        let limit = words::grouped(MOST_CELLS);
        let widest = words::grouped(WIDEST);
        return Err(Error::input(format!(
            "{size} cells are over the limit of {limit}, and {widest} a row, for a character each; use .rle"
        )));
    }
    Ok(())
}

/// Writes each cell of `frame` as what `shown` makes of its colour.
pub fn write(
    cells: &Pattern,
    frame: Rect,
    shown: impl Fn(Colour) -> String,
    out: &mut dyn Write,
) -> io::Result<()> {
    check_size(frame.size()).map_err(io::Error::other)?;
    let symbols: [String; 8] = std::array::from_fn(|state| shown(Colour::from_state(state as u8)));
    let mut run = String::new();
    for y in frame.y..frame.end().y {
        for x in (frame.x..frame.end().x).step_by(64) {
            let words = cells.words_at(Point::new(x, y));
            let count = (frame.end().x - x).min(64);
            run.extend(
                (0..count as u32)
                    .map(|bit| &*symbols[usize::from(Colour::in_words(words, bit).state())]),
            );
            out.write_all(run.as_bytes())?;
            run.clear();
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

pub fn write_symbols(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    write(&board.pattern, board.frame(), |colour| colour.symbol().into(), out)
}

/// Every live cell is `O`, whatever its colour.
pub fn write_plaintext(board: &Board, notes: &Notes, out: &mut dyn Write) -> io::Result<()> {
    notes.write(PLAINTEXT_MARKS, out)?;
    write(
        &board.pattern,
        board.frame(),
        |colour| if colour.is_alive() { "O" } else { "." }.into(),
        out,
    )
}
