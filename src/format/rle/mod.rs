//! Run-length encoding, as in Golly and on LifeWiki, with the letters `A` to `G` for colours.

mod cells;
mod write;

pub use cells::Cells;
pub use write::{MARKS, Writer};

use super::fields::{field, is_separator, rule_value, split_before};
use super::header::{Header, expect_end, is_comment};
use super::text::is_blank;
use super::{Document, Text, TextStream, rows};
use crate::model::{COORDINATE_LIMIT, Size};
use crate::{Result, words};

/// From one end of the range of coordinates to the other.
const LONGEST_SPAN: u64 = 2 * COORDINATE_LIMIT as u64 + 1;

pub fn is_size_line(line: &str) -> bool {
    let is_key = |key: &str| ["x", "y", "rule"].iter().any(|known| known.eq_ignore_ascii_case(key));
    field(line).is_some_and(|(key, _)| is_key(key))
}

/// Most letters are cells, so with no header a line of prose would otherwise read as some.
pub fn looks_like_cells(line: &str) -> bool {
    let runs = line.split('!').next().unwrap_or_default();
    let has_rows = runs.contains('$');
    let is_usual = |c: char| c.is_ascii_digit() || "boO.$ABCDEFG".contains(c);
    !runs.is_empty()
        && runs.chars().all(|c| is_usual(c) || is_blank(c) || (has_rows && c.is_ascii_lowercase()))
}

/// Whether a line is a size line, or cells that can be nothing else.
pub fn starts_rle(line: &str) -> bool {
    is_size_line(line) || (looks_like_cells(line) && line.contains(['$', '!']))
}

pub fn read(stream: &mut TextStream<'_>, mut header: Header<'_>) -> Result<Document> {
    let text = stream.next_piece()?.unwrap_or_else(|| Text::new(stream.name(), ""));
    let start = read_preamble(&text, &mut header)?;
    if is_drawn(&text.contents[start..]) && header.document.size.height > 1 {
        stream.put_back(text, start);
        return rows::read(stream, header, rows::Alphabet::Letters);
    }

    let allowance = stream.input.allowance.clone();
    let mut cells =
        Cells::new(&text.contents[start..], header.letters(), header.colour(), allowance);
    let mut piece = Some(text);
    let mut from = start;
    let mut ended = false;
    while let Some(text) = piece {
        if !ended {
            let end = cells.read(&text, from..text.contents.len(), &mut header);
            let end = end.map_err(|fault| header.excuse(fault))?;
            (from, ended) = (end.unwrap_or_default(), end.is_some());
        }
        if ended {
            read_afterword(&text, from, &mut header.document)?;
        }
        (piece, from) = (stream.next_piece()?, 0);
    }
    header.document = cells.finish(stream.name(), ended, header.document)?;
    header.finish(stream.name())
}

/// Reads the size line, and takes any prose above it for comments. Gives where the cells start.
fn read_preamble(text: &Text, header: &mut Header<'_>) -> Result<usize> {
    let first = text.lines().find(|line| starts_rle(line));
    let size_line = first.filter(|line| is_size_line(line)).map_or(0, |line| text.offset_of(line));
    let mut prose = 0_u64;
    let mut start = text.contents.len();
    for line in text.lines() {
        if is_size_line(line) {
            if let Some(cells) = read_size_line(text, line, header)? {
                start = text.offset_of(cells);
                break;
            }
        } else if text.offset_of(line) < size_line && !is_comment(line) {
            header.document.notes.add_comment(line).map_err(|cause| text.error_in(line, cause))?;
            prose += 1;
        } else if (text.offset_of(line) > size_line && line.starts_with('!'))
            || !header.read_comment(text, line)?
        {
            start = text.offset_of(line);
            break;
        }
    }
    header.document.notices.extend((prose > 0).then(|| {
        format!("{}: {} above the header kept as comment", text.name, words::counted(prose, "line"))
    }));
    Ok(start)
}

/// `x = 3, y = 3, rule = B3/S23`. Gives the cells, if a paste has joined them to this line.
fn read_size_line<'a>(
    text: &Text,
    mut rest: &'a str,
    header: &mut Header<'_>,
) -> Result<Option<&'a str>> {
    while let Some((key, after)) = field(rest) {
        let is_rule = key.eq_ignore_ascii_case("rule");
        let value;
        (value, rest) = if is_rule { rule_value(after) } else { split_before(after, is_separator) };
        let length = || {
            let length = value.parse().ok().filter(|&cells| cells <= LONGEST_SPAN);
            length
                .ok_or_else(|| text.error_in(value, format!("`{value}` is not a number of cells")))
        };
        match key {
            "x" | "X" => header.document.size.width = length()?,
            "y" | "Y" => {
                header.document.size.height = length()?;
                header.document.is_unsized = header.document.size == Size::default();
            }
            _ if is_rule && value.is_empty() => {}
            _ if is_rule => header.read_rule(text, value)?,
            _ => header.document.add_notice(format!(
                "{}: the header's `{key}` means nothing here, and is ignored",
                text.name
            )),
        }
    }
    let rest = rest.trim_start_matches(is_separator);
    if rest.contains(['$', '!']) {
        return Ok(Some(rest));
    }
    expect_end(text, rest, "x = …, y = … or rule = …").map(|()| None)
}

/// Whether what follows an RLE header is really rows of plaintext or symbols.
fn is_drawn(body: &str) -> bool {
    body.chars().all(|c| rows::is_cell(c) || is_blank(c))
        && body.contains('.')
        && body.trim().contains(['\n', '\r'])
}

/// Whatever follows the `!` is comment.
fn read_afterword(text: &Text, from: usize, document: &mut Document) -> Result<()> {
    let lines = text.contents[from..].split(['\n', '\r']).map(|line| line.trim_matches(is_blank));
    for line in lines.filter(|line| !line.is_empty()) {
        let words =
            ["#C", "#D", "#"].iter().find_map(|mark| line.strip_prefix(mark)).unwrap_or(line);
        if is_size_line(words) {
            document
                .add_notice(format!("{}: only the first pattern in the file is read", text.name));
        }
        document.notes.add_comment(words).map_err(|cause| text.error_in(line, cause))?;
    }
    Ok(())
}
