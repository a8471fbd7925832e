//! Detects a file's format from its content. Headers are often missing or wrong, so the cells decide.

use image::ImageFormat;

use super::alphabet::{self, Alphabet};
use super::fields::{Row, numbers, size_line};
use super::header::is_comment;
use super::{Input, Text, is_code, list, macrocell, rle, rle3, table};
use crate::fault::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Rle,
    Rows(Alphabet),
    /// Rows under a line that gives their size.
    SizedRows(Alphabet),
    /// Rows of numbers.
    Table,
    List,
    /// Life 1.06.
    Coordinates,
    Macrocell,
}

pub fn picture_format(input: &Input<'_>) -> Option<ImageFormat> {
    // Some signatures are also cells: `BM` is a blue one and a magenta one.
    let is_binary =
        input.start.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let has_bmp_header = input.start.get(15..18) == Some(&[0; 3]);
    let is_sure = |format: &ImageFormat| match format {
        ImageFormat::Bmp => has_bmp_header,
        ImageFormat::Pnm => input.start.get(2).is_some_and(u8::is_ascii_whitespace),
        _ => is_binary,
    };
    image::guess_format(&input.start).ok().filter(is_sure)
}

/// Whether text is RLE3, and not a soup's name such as `hashsoup/C1/test7`, which looks like RLE3 layers.
pub fn is_volume(text: &Text) -> bool {
    rle3::is_rle3(text) && !text.lines().find(|line| !is_comment(line)).is_some_and(is_code)
}

/// `text` starts after the leading comments. `is_declared` is whether one of them named a format.
pub fn text_format(text: &Text, is_declared: bool) -> Result<TextFormat> {
    let lines = text.lines().filter(|line| !is_comment(line));
    let first = lines.clone().next().unwrap_or(&text.contents);
    let any = |test: &dyn Fn(&str) -> bool| lines.clone().any(test);
    let ends_as_rle =
        text.lines().any(|line| line == "!") && first.chars().all(|c| "bo".contains(c));
    let has_rle_marks = || any(&|line| line.contains(['$', '!']));
    // With neither `$` nor `!`, several lines are rows unless they have RLE's empty cell.
    let has_rle_counts = || {
        any(&|line| line.contains(|c| matches!(c, '1'..='9')))
            && (lines.clone().count() == 1 || any(&|line| line.contains('b')))
    };
    // A grid of 0 and 1 may be five cells wide, and so look like the lowest nodes of a tree.
    let is_tree = macrocell::is_branch(first)
        && (is_declared || any(&|line| numbers::<5>(line).is_some_and(|[level, ..]| level > 1)));
    let first_filled =
        lines.clone().find(|line| Row::new(line).fields().any(|field| !field.is_empty()));
    let starts_table = first_filled
        .is_some_and(|line| table::is_numbers(line) || table::axes_heading(line).is_some());

    if is_declared && numbers::<2>(first).is_some() {
        Ok(TextFormat::Coordinates)
    } else if is_tree || (macrocell::is_leaf(first) && any(&macrocell::is_branch)) {
        Ok(TextFormat::Macrocell)
    } else if starts_table && lines.clone().all(table::is_numbers) {
        Ok(TextFormat::Table)
    } else if let Some(rows) = typed_rows(lines.clone()).filter(|_| !is_declared) {
        Ok(rows)
    } else if any(&rle::is_size_line) || ends_as_rle {
        Ok(TextFormat::Rle)
    } else if macrocell::is_leaf(first) && first.contains('*') {
        Ok(TextFormat::Macrocell)
    } else if list::starts_list(first) {
        Ok(TextFormat::List)
    } else if starts_table && !has_rle_marks() {
        Ok(TextFormat::Table)
    } else if rle::looks_like_cells(first)
        && (has_rle_marks() || has_rle_counts())
        && !is_plaintext_row(first)
    {
        Ok(TextFormat::Rle)
    } else if Row::new(first).fields().flat_map(str::chars).take(3).all(alphabet::is_cell) {
        Ok(TextFormat::Rows(Alphabet::Letters))
    } else if first.starts_with('<') {
        Err(text
            .error_in(first, "this is a web page, not a pattern; save the file that it links to"))
    } else {
        Err(text.error_in(
            first,
            "this is not RLE (`x = 3, y = 3`), plaintext (`.O.`), symbols (`.RG`), rows or a list of numbers, Life 1.05 or 1.06, \
             macrocell, MCell, an apgcode, a scenario or a picture; a comment starts with `#C`",
        ))
    }
}

/// Detects rows that only their characters distinguish from other formats, and rows under a size line.
fn typed_rows<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Option<TextFormat> {
    let has_counts = || lines.clone().any(|line| line.contains(|c: char| c.is_ascii_digit()));
    let is_counted = Alphabet::Counted.matches_rows(lines.clone()) && has_counts();
    let has_dashes = || lines.clone().any(|line| line.contains('-'));
    let below = lines.clone().skip(1);
    let is_sized_letters = || {
        has_size_line(lines.clone())
            && below.clone().all(|line| Alphabet::Letters.matches_line(line))
    };
    if is_counted {
        Some(TextFormat::Rows(Alphabet::Counted))
    } else if let Some(ones) = rows_in(Alphabet::ONES, lines.clone()) {
        Some(ones)
    } else if is_sized_letters() {
        Some(TextFormat::SizedRows(Alphabet::Letters))
    } else {
        rows_in(Alphabet::DASHES, lines.clone()).filter(|_| has_dashes())
    }
}

/// Detects rows in which `#` is a live cell. The text must have nothing but such rows.
pub fn rows_of_hashes(text: &Text) -> Option<TextFormat> {
    let alphabets = [Alphabet::HASHES, Alphabet::DASHES_AND_HASHES];
    alphabets.into_iter().find_map(|alphabet| rows_in(alphabet, text.lines()))
}

/// Detects rows in `alphabet`, with or without a size line above them.
fn rows_in<'a>(
    alphabet: Alphabet,
    lines: impl Iterator<Item = &'a str> + Clone,
) -> Option<TextFormat> {
    let below = lines.clone().skip(1);
    // Where `1` is a live cell, a first line of `11` is a row, unless eleven rows follow it.
    let counts_rows = || {
        let rows = below.clone().count() as u64;
        rows > 1 && lines.clone().next().is_some_and(|first| size_line(first).contains(&rows))
    };
    if alphabet.matches_rows(lines.clone()) && !counts_rows() {
        return Some(TextFormat::Rows(alphabet));
    }
    (has_size_line(lines) && alphabet.matches_rows(below))
        .then_some(TextFormat::SizedRows(alphabet))
}

fn has_size_line<'a>(mut lines: impl Iterator<Item = &'a str>) -> bool {
    lines.next().is_some_and(|first| !size_line(first).is_empty()) && lines.next().is_some()
}

/// Whether a line can only be a row of plaintext, so that a stray digit below is a mistake.
fn is_plaintext_row(line: &str) -> bool {
    line.chars().all(|c| ".O*".contains(c)) && line.contains('.')
}
