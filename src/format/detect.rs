//! Tells a file's format by its content. Headers are often missing or wrong, so the cells decide.

use image::ImageFormat;

use super::fields::numbers;
use super::header::is_comment;
use super::text::is_blank;
use super::{Input, Text, macrocell, rle, rows};
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Rle,
    /// Plaintext, symbols and Life 1.05.
    Rows,
    /// Life 1.06.
    Coordinates,
    Macrocell,
}

/// None for text. What is plainly something else is refused by name.
pub fn picture_format(input: &Input<'_>) -> Result<Option<ImageFormat>> {
    let other = match input.start[..] {
        [0x89, b'P', b'N', b'G', ..] => return Ok(Some(ImageFormat::Png)),
        [0xff, 0xd8, 0xff, ..] => return Ok(Some(ImageFormat::Jpeg)),
        [b'G', b'I', b'F', b'8', ..] => return Ok(Some(ImageFormat::Gif)),
        // `BM` alone is also a blue cell and a magenta one.
        [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, _, _, 0, 0, 0, ..] => {
            return Ok(Some(ImageFormat::Bmp));
        }
        [b'P', b'K', 3, 4, ..] => "a zip archive; unpack it first",
        [0xfd, b'7', b'z', b'X', b'Z', ..]
        | [b'B', b'Z', b'h', ..]
        | [0x28, 0xb5, 0x2f, 0xfd, ..] => "compressed, but not with gzip; unpack it first",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]
        | [b'I', b'I', 42, 0, ..]
        | [b'M', b'M', 0, 42, ..]
        | [_, _, _, _, b'f', b't', b'y', b'p', ..] => "a picture, but not a PNG, JPEG, GIF or BMP",
        _ => return Ok(None),
    };
    Err(input.unreadable(format!("it is {other}")))
}

/// `text` starts with the first line that is no comment.
pub fn text_format(text: &Text) -> Result<TextFormat> {
    let lines = || text.lines().filter(|line| !is_comment(line));
    let first = lines().next().unwrap_or(&text.contents);
    let has_rle_syntax = |line: &str| line.contains(|c| matches!(c, '$' | '!' | '1'..='9'));
    let ends_as_rle =
        text.lines().any(|line| line == "!") && first.chars().all(|c| "bo".contains(c));

    if numbers::<2>(first).is_some() {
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
    } else if first.chars().filter(|&c| !is_blank(c)).take(3).all(rows::is_cell) {
        Ok(TextFormat::Rows)
    } else if first.starts_with('<') {
        Err(text
            .error_in(first, "this is a web page, not a pattern; save the file that it links to"))
    } else {
        Err(text.error_in(
            first,
            "this is not RLE (`x = 3, y = 3`), plaintext (`.O.`), symbols (`.RG`), Life 1.05 or 1.06, \
             macrocell, a scenario or a picture; a comment starts with `#C`",
        ))
    }
}

/// Whether a line can only be a row of plaintext, so that a stray digit below is a mistake.
fn is_drawn(line: &str) -> bool {
    line.chars().all(|c| ".O*".contains(c)) && line.contains('.')
}
