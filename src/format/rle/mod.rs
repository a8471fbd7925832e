//! Run-length encoding, as in Golly and on LifeWiki, with the letters `A` to `G` for colours. The states of a
//! rule go on to `X`, and then from `pA` to `yO`.

mod cells;
mod wrapped;
mod write;

pub use cells::Cells;
pub use write::Writer;

use super::fields::{field, is_separator, rule_value, split_before};
use super::header::{Header, expect_end, is_comment};
use super::text::{is_blank, trimmed_lines};
use super::{Document, Text, TextStream, alphabet, rows, rules};
use crate::fault::{Fault, Result};
use crate::model::{COORDINATE_LIMIT, Colour, Pattern, Size, State};
use crate::words;

/// The width of the whole range of coordinates.
const LONGEST_SPAN: u64 = 2 * COORDINATE_LIMIT as u64 + 1;

/// The states that have one letter.
const LETTERS: u8 = 24;

pub fn is_size_line(line: &str) -> bool {
    let is_key = |key: &str| ["x", "y", "rule"].iter().any(|known| known.eq_ignore_ascii_case(key));
    field(line).is_some_and(|(key, _)| is_key(key))
}

/// Whether a line has only the usual characters of RLE. Any letter is a valid cell, so prose must be excluded.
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
    let text = stream.take_piece()?;
    let start = read_preamble(&text, &mut header)?;
    if is_rows(&text.contents[start..]) && header.document.size.height > 1 {
        stream.put_back(text, start);
        return rows::read(stream, header, alphabet::Alphabet::Letters);
    }

    let declared = header.document.size;
    let has_size_line = trimmed_lines(&text.contents[..start]).any(is_size_line);
    let rule_end = header
        .stated_rule
        .as_ref()
        .and_then(|rule| wrapped::possible_end(rule, &text.contents[start..]));
    let ambiguity = rule_end.map(|word| {
        text.error_in(
            word,
            "this is ambiguous: it could be cells, or the end of the rule on the line above",
        )
    });

    let plain = header.colour();
    let allowance = stream.input.allowance.clone();
    let mut cells = Cells::new(&text.contents[start..], header.letters(), plain, allowance);
    let mut piece = Some(text);
    let mut from = start;
    let mut ended = false;
    while let Some(text) = piece {
        if !ended {
            match cells.read(&text, from..text.contents.len(), &mut header) {
                Ok(end) => (from, ended) = (end.unwrap_or_default(), end.is_some()),
                Err(fault) => {
                    // An `@RULE` after the cells may explain the error, as when that rule cannot run.
                    read_rule_text(stream, &text, from, &mut header)?;
                    return Err(header.explain_by_rule(fault));
                }
            }
        }
        if ended {
            let rule_start = read_rule_text(stream, &text, from, &mut header)?;
            read_trailing_comments(&text, &text.contents[from..rule_start], &mut header.document)?;
        }
        (piece, from) = (stream.next_piece()?, 0);
    }
    let name = stream.name();
    header.document = cells.finish(name, ended, header.document)?;
    if !ended && !has_size_line && header.document.cells.is_empty() {
        return Err(Fault::input(format!(
            "{name}: this has no live cells, and neither the header nor the closing `!` of RLE"
        )));
    }
    // If the cells fit the header's width, the ambiguous word was cells.
    if let Some(ambiguity) =
        ambiguity.filter(|_| (1..header.document.size.width).contains(&declared.width))
    {
        return Err(ambiguity);
    }
    let wanted = header.colour();
    recolour_plain_cells(&mut header.document, plain, wanted).map_err(|cause| cause.at(name))?;
    header.finish(name)
}

/// Reads the size line, and keeps any prose above it as comments. Returns the offset of the cells.
fn read_preamble(text: &Text, header: &mut Header<'_>) -> Result<usize> {
    let first = text.lines().find(|line| starts_rle(line));
    let size_line = first.filter(|line| is_size_line(line)).map_or(0, |line| text.offset_of(line));
    let mut prose = 0_u64;
    let mut start = text.contents.len();
    // The end of the size line, including any lines that its rule is wrapped over.
    let mut header_end = 0;
    for line in text.lines() {
        let offset = text.offset_of(line);
        if offset < header_end {
            continue;
        }
        if is_size_line(line) {
            header_end = read_size_line(text, line, header)?;
            if header_end < offset + line.len() {
                start = header_end;
                break;
            }
        } else if offset < size_line && !is_comment(line) {
            header.document.notes.add_comment(line).map_err(|cause| text.error_in(line, cause))?;
            prose += 1;
        } else if (offset > size_line && line.starts_with('!'))
            || !header.read_comment(text, line)?
        {
            start = offset;
            break;
        }
    }
    if prose > 0 {
        let lines = words::counted(prose, "line");
        let notice = format!("{}: {lines} above the header kept as comment", text.name);
        header.document.notices.push(notice.into());
    }
    Ok(start)
}

/// Reads `x = 3, y = 3, rule = B3/S23`. Returns the offset of its end, which is within the line if a paste has
/// joined the cells to it, and on a later line if the rule is wrapped.
fn read_size_line(text: &Text, mut rest: &str, header: &mut Header<'_>) -> Result<usize> {
    while let Some((key, after)) = field(rest) {
        let is_rule = key.eq_ignore_ascii_case("rule");
        let value;
        (value, rest) = if is_rule { rule_value(after) } else { split_before(after, is_separator) };
        let length = || {
            let length = value.parse().ok().filter(|&cells| cells <= LONGEST_SPAN);
            length
                .ok_or_else(|| text.error_in(value, format!("`{value}` is not a number of cells")))
        };
        let ends_line = is_rule && rest.chars().all(is_separator);
        if let Some((rule, end)) = ends_line.then(|| wrapped::whole_rule(text, after)).flatten() {
            let rule = Text::new(&text.name, &rule);
            header.read_rule(&rule, &rule.contents)?;
            header.stated_rule = Some(rule.contents);
            return Ok(end);
        }
        match key {
            "x" | "X" => header.document.size.width = length()?,
            "y" | "Y" => {
                header.document.size.height = length()?;
                header.document.is_unsized = header.document.size == Size::default();
            }
            _ if is_rule && value.is_empty() => {}
            _ if is_rule => {
                header.read_rule(text, value)?;
                header.stated_rule = Some(value.into());
            }
            _ => header.document.add_notice(format!(
                "{}: the header's `{key}` means nothing here, and is ignored",
                text.name
            )),
        }
    }
    let rest = rest.trim_start_matches(is_separator);
    if !rest.contains(['$', '!']) {
        expect_end(text, rest, "x = …, y = … or rule = …")?;
    }
    Ok(text.offset_of(rest))
}

/// Whether what follows an RLE header is really rows of plaintext or symbols.
fn is_rows(body: &str) -> bool {
    body.chars().all(|c| alphabet::is_cell(c) || is_blank(c))
        && body.contains('.')
        && body.trim().contains(['\n', '\r'])
}

/// If an `@RULE` line is in `text` after `from`, reads the rest of the file as the pattern's rule.
/// Returns the offset of that line, or else of the end of `text`.
fn read_rule_text(
    stream: &mut TextStream<'_>,
    text: &Text,
    from: usize,
    header: &mut Header<'_>,
) -> Result<usize> {
    let first = trimmed_lines(&text.contents[from..]).find(|line| rules::starts_rule(line));
    let Some(start) = first.map(|line| text.offset_of(line)) else {
        return Ok(text.contents.len());
    };
    let mut rule = text.excerpt(&text.contents[start..]);
    rule.contents += &stream.rest(rules::LONGEST_FILE)?.contents;
    for script in rule.lines().filter(|line| line.starts_with("#C [[")) {
        header.read_comment(&rule, script)?;
    }
    header.read_rule_text(rule);
    Ok(start)
}

/// Corrects the cells written as `o`, which were coloured `old` before a later line gave the rule.
fn recolour_plain_cells(document: &mut Document, old: State, new: State) -> Result<()> {
    if old == new || !document.two_state {
        return Ok(());
    }
    if document.highest_state >= Colour::WHITE.state() {
        return Err(Fault::input(
            "`G` and `o` cannot be mixed when the rule follows the cells; write state 1 as `A`",
        ));
    }
    let changed = |(cell, colour)| (cell, if colour == old { new } else { colour });
    document.cells = match document.highest_state {
        0 => document.cells.painted(new),
        _ => Pattern::from_states(document.cells.cell_states().map(changed)),
    };
    Ok(())
}

/// Keeps the text between the `!` and any `@RULE` as comments.
fn read_trailing_comments(text: &Text, part: &str, document: &mut Document) -> Result<()> {
    for line in trimmed_lines(part) {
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
