//! Tells a file's format by its content. Headers are often missing or wrong, so the cells decide.

use image::ImageFormat;

use super::fields::numbers;
use super::header::is_comment;
use super::rows::Alphabet;
use super::text::is_blank;
use super::{Input, Text, macrocell, rle, rows};
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Rle,
    Rows(Alphabet),
    /// Life 1.06.
    Coordinates,
    Macrocell,
}

/// None for text.
pub fn picture_format(input: &Input<'_>) -> Option<ImageFormat> {
    // Some signatures are also cells: `BM` is a blue one and a magenta one.
    let is_binary =
        input.start.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let has_bmp_header = input.start.get(15..18) == Some(&[0; 3]);
    let is_sure =
        |format: &ImageFormat| if *format == ImageFormat::Bmp { has_bmp_header } else { is_binary };
    image::guess_format(&input.start).ok().filter(is_sure)
}

/// `text` starts with the first line that is no comment. Those before it may have `declared` a format.
pub fn text_format(text: &Text, is_declared: bool) -> Result<TextFormat> {
    let lines = || text.lines().filter(|line| !is_comment(line));
    let first = lines().next().unwrap_or(&text.contents);
    let has_rle_syntax = |line: &str| line.contains(|c| matches!(c, '$' | '!' | '1'..='9'));
    let ends_as_rle =
        text.lines().any(|line| line == "!") && first.chars().all(|c| "bo".contains(c));

    let is_in = |alphabet: Alphabet, marks: &dyn Fn(char) -> bool| {
        !is_declared
            && lines().all(|line| alphabet.spells(line))
            && lines().any(|line| line.contains(marks))
    };

    if is_in(Alphabet::Digits, &|c| c.is_ascii_digit())
        && !lines().all(|line| numbers::<2>(line).is_some())
    {
        Ok(TextFormat::Rows(Alphabet::Digits))
    } else if is_in(Alphabet::Counted, &|c| c.is_ascii_digit()) {
        Ok(TextFormat::Rows(Alphabet::Counted))
    } else if numbers::<2>(first).is_some() {
        Ok(TextFormat::Coordinates)
    } else if macrocell::is_branch(first)
        || (macrocell::is_leaf(first) && lines().any(macrocell::is_branch))
    {
        Ok(TextFormat::Macrocell)
    } else if lines().any(rle::is_size_line) || ends_as_rle {
        Ok(TextFormat::Rle)
    } else if macrocell::is_leaf(first) && first.contains('*') {
        Ok(TextFormat::Macrocell)
    } else if rle::looks_like_cells(first) && lines().any(has_rle_syntax) && !is_drawn(first) {
        Ok(TextFormat::Rle)
    } else if first
        .chars()
        .filter(|&c| !is_blank(c) && !rows::is_divider(c))
        .take(3)
        .all(rows::is_cell)
    {
        Ok(TextFormat::Rows(Alphabet::Letters))
    } else if first.starts_with('<') {
        Err(text
            .error_in(first, "this is a web page, not a pattern; save the file that it links to"))
    } else {
        Err(text.error_in(
            first,
            "this is not RLE (`x = 3, y = 3`), plaintext (`.O.`), symbols (`.RG`), Life 1.05 or 1.06, \
             macrocell, MCell, an apgcode, a scenario or a picture; a comment starts with `#C`",
        ))
    }
}

/// Only then is a `#` a cell, and no comment.
pub fn is_all_hashes(text: &Text) -> bool {
    text.contents.contains('#') && text.lines().all(|line| Alphabet::Hashes.spells(line))
}

/// Whether a line can only be a row of plaintext, so that a stray digit below is a mistake.
fn is_drawn(line: &str) -> bool {
    line.chars().all(|c| ".O*".contains(c)) && line.contains('.')
}
