//! Rows of numbers: a grid of 0 and 1, or the x and y of each live cell.
//!
//! The first row may instead be a heading: the size of the grid, the number of pairs, or `x,y`. Every
//! possible meaning is built up as the rows arrive, and the text is accepted if exactly one fits.

use super::fields::{Row, is_size_of, numbers, size_line};
use super::header::{Header, cell_at};
use super::input::Allowance;
use super::text::is_blank;
use super::{Document, Text, TextStream, rows};
use crate::fault::{Fault, Result};
use crate::model::{Pattern, Point, Rect, Size, State};

/// A floating-point number holds every whole number up to this one.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Empty,
    /// 0 or 1, which is a cell of a grid or a coordinate.
    Bit(bool),
    /// Any other whole number.
    Coordinate(i128),
}

impl Field {
    pub fn of(number: i128) -> Self {
        if matches!(number, 0 | 1) { Self::Bit(number == 1) } else { Self::Coordinate(number) }
    }

    /// `None` unless the number is whole.
    pub fn of_float(number: f64) -> Option<Self> {
        (number.fract() == 0.0 && number.abs() <= LARGEST_EXACT).then(|| Self::of(number as i128))
    }

    fn parse(text: &str, allows_floats: bool) -> Option<Self> {
        match text {
            "" => Some(Self::Empty),
            "0" | "1" => Some(Self::Bit(text == "1")),
            _ => match numbers(text) {
                Some([number]) if !text.contains(',') => Some(Self::Coordinate(number)),
                _ => Self::of_float(text.parse().ok().filter(|_| allows_floats)?),
            },
        }
    }
}

/// Whether a row is one word of several digits, each of which is a cell, as in `010`.
fn is_packed(row: Row<'_>) -> bool {
    let word = row.text.trim_matches(is_blank);
    word.len() > 1 && word.bytes().all(|digit| matches!(digit, b'0' | b'1'))
}

/// Each field of a row as written, with its value if it is empty or a whole number.
fn fields(row: Row<'_>) -> Box<dyn Iterator<Item = (&str, Option<Field>)> + '_> {
    if is_packed(row) {
        let digits = row.text.trim_matches(is_blank).split_inclusive(|_: char| true);
        return Box::new(digits.map(|digit| (digit, Field::parse(digit, false))));
    }
    // A lone `1.` is a live cell and an empty one.
    let allows_floats = row.fields().nth(1).is_some();
    Box::new(row.fields().map(move |field| (field, Field::parse(field, allows_floats))))
}

/// Whether each field of a line is a whole number, or empty.
pub fn is_numbers(line: &str) -> bool {
    fields(Row::new(line)).all(|(_, field)| field.is_some())
}

/// For the heading `x,y` or `y,x`, whether y comes first.
pub fn axes_heading(line: &str) -> Option<bool> {
    let names = Row::new(line).fields().filter(|name| !name.is_empty());
    match names.take(3).collect::<Vec<&str>>()[..] {
        ["x" | "X", "y" | "Y"] => Some(false),
        ["y" | "Y", "x" | "X"] => Some(true),
        _ => None,
    }
}

pub fn read(stream: &mut TextStream<'_>, mut header: Header<'_>) -> Result<Document> {
    let mut table = NumberGrid::new(header.colour(), stream.input.allowance.clone(), false);
    stream.each_line(|text, line| match header.read_comment(text, line)? {
        true => Ok(()),
        false if header.block.is_some() => {
            Err(text.error_in(line, "after `#P`, rows are drawn with `.` and `*`"))
        }
        false => table.add_line(text, line),
    })?;
    table.finish(stream.name(), header)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Grid,
    Pairs,
    SizeThenGrid,
    CountThenPairs,
}

impl Meaning {
    fn name(self) -> &'static str {
        match self {
            Self::Grid => "rows of 0 and 1",
            Self::Pairs => "the x and y of live cells",
            Self::SizeThenGrid => "a size and then rows of 0 and 1",
            Self::CountThenPairs => "a count and then the x and y of live cells",
        }
    }
}

/// The first row that is not empty.
struct FirstRow {
    y: u64,
    is_bits: bool,
    pair: Option<Point>,
    /// The row's numbers, if they could be a size or a count.
    heading: Vec<u64>,
    is_packed: bool,
    /// The start of the row's line, for errors about the whole table.
    place: Text,
}

#[derive(Default)]
pub struct NumberGrid {
    colour: State,
    allowance: Allowance,
    /// In a list there is no heading, and spacing means nothing.
    is_list: bool,
    /// After a heading that names the axes, whether y comes first.
    axes: Option<bool>,
    first: Option<FirstRow>,
    /// The 1s of all the rows, and the box of all the rows.
    grid: Pattern,
    size: Size,
    /// The box of the rows after the first, as long as they are all of 0 and 1.
    grid_below: Option<Size>,
    /// The cells of the rows after the first, and how many, as long as they are all pairs.
    pairs_below: Option<(Pattern, u64)>,
    /// The two columns that every pair must be in.
    pair_columns: Option<[u64; 2]>,
    /// Whether every line is two integers and nothing else, as in Life 1.06.
    is_life_106: bool,
    has_zeros: bool,
    has_empty_fields: bool,
    has_unpacked_rows: bool,
    indent: Option<usize>,
    /// Errors for the first blanks that could be empty cells: uneven blanks, and two tabs together.
    uneven_blanks: Option<Fault>,
    double_tab: Option<Fault>,
}

impl NumberGrid {
    pub fn new(colour: State, allowance: Allowance, is_list: bool) -> Self {
        Self {
            colour,
            allowance,
            is_list,
            is_life_106: !is_list,
            grid_below: Some(Size::default()),
            pairs_below: Some((Pattern::default(), 0)),
            ..Self::default()
        }
    }

    pub fn add_line(&mut self, text: &Text, line: &str) -> Result<()> {
        if line.chars().all(is_blank) {
            return Ok(());
        }
        let is_first = self.first.is_none();
        if is_first
            && self.axes.is_none()
            && let Some(is_swapped) = axes_heading(line)
        {
            (self.axes, self.grid_below) = (Some(is_swapped), None);
            return Ok(());
        }
        let row = Row::new(line);
        self.is_life_106 &= numbers::<2>(line).is_some();
        self.has_empty_fields |= line.trim_end_matches(is_blank).ends_with(',');
        self.has_unpacked_rows |= !is_first && row.fields().nth(1).is_some();
        if !self.is_list && row.delimiter.is_none() {
            self.note_blanks(text, row.text);
        }
        let checked = fields(row).map(|(written, field)| {
            field
                .ok_or_else(|| text.error_in(written, format!("`{written}` is not a whole number")))
        });
        let place = line.trim_matches(is_blank);
        self.add_row(checked, is_packed(row), text, place, &|cause| text.error_in(line, cause))?;
        if let Some(first) = self.first.as_mut().filter(|_| is_first && !self.is_list) {
            first.heading = size_line(line);
        }
        Ok(())
    }

    fn note_blanks(&mut self, text: &Text, row: &str) {
        let cells = row.trim_start_matches(is_blank);
        let indent = row[..row.len() - cells.len()].chars().count();
        let is_uneven = *self.indent.get_or_insert(indent) != indent
            || cells.split(is_blank).any(str::is_empty);
        if is_uneven && !cells.is_empty() && self.uneven_blanks.is_none() {
            self.uneven_blanks = Some(text.error_in(row, rows::AMBIGUOUS_BLANKS));
        }
        if cells.contains("\t\t") && self.double_tab.is_none() {
            self.double_tab = Some(text.error_in(row, rows::AMBIGUOUS_BLANKS));
        }
    }

    /// `place` is the part of `text` that holds the row or its list. `locate` adds the row's position to an error.
    pub fn add_row(
        &mut self,
        fields: impl Iterator<Item = Result<Field>>,
        is_packed: bool,
        text: &Text,
        place: &str,
        locate: &dyn Fn(Fault) -> Fault,
    ) -> Result<()> {
        let y = self.size.height;
        let mut width = 0;
        let mut is_bits = true;
        // The first three numbers, with their columns.
        let mut found: Vec<(u64, i128)> = Vec::new();
        for field in fields {
            let number = match field? {
                Field::Empty => None,
                Field::Bit(bit) => Some(i128::from(bit)),
                Field::Coordinate(number) => {
                    is_bits = false;
                    Some(number)
                }
            };
            if is_bits && number == Some(1) && self.grid_below.is_some() {
                self.grid.set_state(Point::new(width as i64, y as i64), self.colour);
                self.check_blocks(&self.grid, locate)?;
            }
            self.has_zeros |= number == Some(0);
            self.has_empty_fields |= number.is_none();
            found.extend(number.map(|number| (width, number)).filter(|_| found.len() < 3));
            width += 1;
        }
        self.size = Size::new(self.size.width.max(width), y + 1);
        if found.is_empty() {
            return Ok(());
        }
        let pair = if is_packed { None } else { self.pair(&found) };
        let pair = pair.transpose().map_err(locate)?;
        let Some(first) = &self.first else {
            let place = text.excerpt(&place[..place.floor_char_boundary(80)]);
            let heading = Vec::new();
            self.first = Some(FirstRow { y, is_bits, pair, heading, is_packed, place });
            return Ok(());
        };

        let expected = match (self.grid_below.is_some(), self.pairs_below.is_some()) {
            (true, true) => "expected a row of 0 and 1, or a cell's x and y",
            (true, false) => "expected a row of 0 and 1, as above",
            (false, _) => "expected a cell's x and y, such as `3 -4`",
        };
        let grown = |below: Size| Size::new(below.width.max(width), y - first.y);
        self.grid_below = self.grid_below.filter(|_| is_bits).map(grown);
        match (&mut self.pairs_below, pair) {
            (Some((cells, count)), Some(cell)) => {
                cells.set_state(cell, self.colour);
                *count += 1;
            }
            (pairs, _) => *pairs = None,
        }
        match &self.pairs_below {
            Some((cells, _)) => self.check_blocks(cells, locate),
            None if self.grid_below.is_some() => Ok(()),
            None => Err(locate(Fault::input(expected))),
        }
    }

    /// The cell that a row gives, if it has two numbers in the same columns as the other pairs.
    fn pair(&mut self, found: &[(u64, i128)]) -> Option<Result<Point>> {
        let &[(left, x), (right, y)] = found else { return None };
        let coordinates = if self.axes == Some(true) { [y, x] } else { [x, y] };
        (*self.pair_columns.get_or_insert([left, right]) == [left, right])
            .then(|| cell_at(coordinates))
    }

    fn check_blocks(&self, cells: &Pattern, locate: &dyn Fn(Fault) -> Fault) -> Result<()> {
        self.allowance.check_blocks(cells.blocks().len() as u64).map_err(locate)
    }

    /// The one meaning that fits all the rows.
    fn meaning(&self, first: &FirstRow) -> Result<Meaning> {
        let count = self.pairs_below.as_ref().map(|(_, count)| *count);
        let has_size = self.grid_below.is_some_and(|size| is_size_of(&first.heading, size));
        let has_count = count.is_some_and(|count| first.heading == [count]);
        // A `10` is a number, and not two cells, if it fits as a heading or the other rows are not packed.
        let is_number = first.is_packed && (has_size || has_count || self.has_unpacked_rows);
        let is_grid = self.grid_below.is_some() && first.is_bits && !is_number;
        let is_pairs = count.is_some() && first.pair.is_some();
        // A sheet with nothing but 1 and empty fields is a drawing.
        let is_sheet = is_grid && self.has_empty_fields && !self.has_zeros;
        let is_life_106 = is_pairs && self.is_life_106 && !self.has_empty_fields;
        let all = [
            (Meaning::Grid, is_grid && !is_life_106),
            (Meaning::Pairs, is_pairs && !is_sheet),
            (Meaning::SizeThenGrid, has_size && !is_sheet),
            (Meaning::CountThenPairs, has_count && !is_sheet),
        ];
        let mut fitting = all.into_iter().filter(|(_, fits)| *fits).map(|(meaning, _)| meaning);
        let message = match (fitting.next(), fitting.next(), count, self.grid_below) {
            (Some(meaning), None, ..) => return Ok(meaning),
            (Some(one), Some(other), ..) => format!(
                "this is ambiguous: it could be {}, or {}; draw rows with `.` and `O`, or put pairs on lines under `x,y`",
                one.name(),
                other.name()
            ),
            (None, _, Some(count @ 1..), _) if first.heading.len() == 1 => {
                format!("this is not the number of pairs below it, which is {count}")
            }
            (None, _, _, Some(size)) if !first.heading.is_empty() && size.height > 0 => {
                format!("this is not the size of the grid below it, which is {size}")
            }
            _ => "expected a row of 0 and 1, or a cell's x and y, like the rest".into(),
        };
        Err(first.place.error_at(0, message))
    }

    pub fn finish(self, name: &str, mut header: Header<'_>) -> Result<Document> {
        let Some(first) = &self.first else {
            return Err(Fault::input(format!("{name}: the file has no cells")));
        };
        header.spreadsheet_error.take().map_or(Ok(()), Err)?;
        let meaning = self.meaning(first)?;
        let document = Document { two_state: true, ..header.document };
        header.document = if let Meaning::Pairs | Meaning::CountThenPairs = meaning {
            let (mut cells, _) = self.pairs_below.unwrap_or_default();
            if let Some(cell) = first.pair {
                cells.set_state(cell, self.colour);
            }
            document.with_placed_cells(cells)
        } else {
            let uneven = self.uneven_blanks.filter(|_| !self.has_zeros);
            header.hash_ambiguity.take().or(self.double_tab).or(uneven).map_or(Ok(()), Err)?;
            let (top, size) = match self.grid_below.filter(|_| meaning == Meaning::SizeThenGrid) {
                Some(below) => (first.y as i64 + 1, below),
                None => (0, self.size),
            };
            let mut cells = self.grid.shifted(Point::new(0, -top));
            cells.crop(Rect::new(Point::ORIGIN, size));
            Document { cells, size, ..document }
        };
        header.finish(name)
    }
}
