//! Splits a header line into `key = value` fields, and a row into its cells, however they are spaced.
//! Every part is a slice of the line, so that an error can show its place.

use super::text::is_blank;
use crate::model::Size;

pub fn is_separator(c: char) -> bool {
    c == ',' || is_blank(c)
}

pub fn split_before(text: &str, stop: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(stop).unwrap_or(text.len()))
}

/// Splits a leading `key = ` into the key and the text after it.
pub fn field(text: &str) -> Option<(&str, &str)> {
    let (key, rest) =
        split_before(text.trim_start_matches(is_separator), |c| !c.is_ascii_alphabetic());
    let value = rest.trim_start_matches(is_blank).strip_prefix('=')?;
    (!key.is_empty()).then_some((key, value.trim_start_matches(is_blank)))
}

/// Splits off a value that may hold commas and spaces, and so ends at the next field.
pub fn value_with_commas(text: &str) -> (&str, &str) {
    let (before_equals, _) = split_before(text, |c| c == '=');
    let end = match before_equals.len() == text.len() {
        true => text,
        false => before_equals.trim_end_matches(is_blank).trim_end_matches(char::is_alphabetic),
    };
    text.split_at(end.trim_end_matches(is_separator).len())
}

/// As [`value_with_commas`], but cells that follow the rule on its line are no part of it.
pub fn rule_value(text: &str) -> (&str, &str) {
    if text.contains(['$', '!']) { split_before(text, is_blank) } else { value_with_commas(text) }
}

/// Exactly `N` whole numbers, with blanks or commas between them.
pub fn numbers<const N: usize>(text: &str) -> Option<[i128; N]> {
    let mut words = text.split(is_separator).filter(|word| !word.is_empty());
    let mut numbers = [0; N];
    for number in &mut numbers {
        let word = words.next()?;
        *number = match word.strip_prefix('−') {
            Some(digits) => -i128::from(digits.parse::<u64>().ok()?),
            None => word.parse().ok()?,
        };
    }
    words.next().is_none().then_some(numbers)
}

/// A line of a drawing, a table or a spreadsheet.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The line without the empty fields at its end, and without bars or quotation marks around all of it.
    pub text: &'a str,
    /// What separates the fields, unless blanks do. A row has only one kind.
    pub delimiter: Option<char>,
}

impl<'a> Row<'a> {
    pub fn new(line: &'a str) -> Self {
        let line = line.trim_end_matches(|c| is_blank(c) || c == ',' || c == ';');
        let core = line.trim_start_matches(is_blank);
        let text = enclosed(core, '|').or_else(|| quoted(core)).unwrap_or(line);
        Self { text, delimiter: [';', ',', '|'].into_iter().find(|&mark| text.contains(mark)) }
    }

    /// The fields, trimmed and unquoted. A field can be empty only if there is a delimiter.
    pub fn fields(self) -> impl Iterator<Item = &'a str> {
        let parts = self.text.split(move |c| self.delimiter.map_or(is_blank(c), |mark| c == mark));
        parts.filter(move |part| self.delimiter.is_some() || !part.is_empty()).map(|part| {
            let part = part.trim_matches(is_blank);
            quoted(part).map_or(part, |inside| inside.trim_matches(is_blank))
        })
    }
}

fn enclosed(text: &str, mark: char) -> Option<&str> {
    text.strip_prefix(mark)?.strip_suffix(mark)
}

fn quoted(text: &str) -> Option<&str> {
    let inside = |mark: char| enclosed(text, mark).filter(|inside| !inside.contains(mark));
    ['"', '\''].into_iter().find_map(inside)
}

/// The one or two numbers of a line that could give the size of the rows below. Empty for any other line.
pub fn size_line(line: &str) -> Vec<u64> {
    let words = Row::new(line).fields().filter(|word| !word.is_empty()).take(3);
    let lengths: Option<Vec<u64>> =
        words.map(|word| word.parse().ok().filter(|_| !word.starts_with('0'))).collect();
    lengths.filter(|lengths| lengths.len() < 3).unwrap_or_default()
}

/// Whether a [`size_line`] gives this size: as the side of a square, or as two lengths in either order.
pub fn is_size_of(lengths: &[u64], Size { width, height }: Size) -> bool {
    lengths == [width, height]
        || lengths == [height, width]
        || (lengths == [width] && width == height)
}
