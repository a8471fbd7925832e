//! A rule in an RLE header that a line wrap has broken.

use crate::format::Text;
use crate::format::header::is_notation;
use crate::format::text::{is_blank, trimmed_lines};

/// The most lines that a rule is wrapped over. The longest notation is a `MAP` with a grid.
const MOST_LINES: usize = 4;
const LONGEST_LINE: usize = 200;

/// The lines after `offset` that are short, and have none of the marks that end cells or start a comment.
fn lines_from(text: &Text, offset: usize) -> impl Iterator<Item = &str> {
    let is_part = |line: &&str| line.len() <= LONGEST_LINE && !line.contains(['$', '!', '#']);
    trimmed_lines(&text.contents[offset..]).take(MOST_LINES).take_while(is_part)
}

/// If `start`, which ends its line, makes a rule with the next lines, returns that rule and the offset
/// after it. A line that could be cells is not added to a rule that is whole without it.
pub fn whole_rule(text: &Text, start: &str) -> Option<(String, usize)> {
    let could_be_cells = |line: &str| line.chars().all(|c| "0123456789bo.ABCDEFG".contains(c));
    let mut joined = start.to_owned();
    let mut longest = None;
    for line in lines_from(text, text.offset_of(start) + start.len()) {
        if could_be_cells(line) && is_notation(&joined) {
            break;
        }
        joined += line;
        if is_notation(&joined) {
            longest = Some((joined.clone(), text.offset_of(line) + line.len()));
        }
    }
    longest
}

/// The first word of the `cells`, if it could also be the end of the `rule`.
pub fn possible_end<'a>(rule: &str, cells: &'a str) -> Option<&'a str> {
    let word = cells.split(is_blank).next()?;
    let is_end = |word: &&str| is_notation(&format!("{rule}{word}"));
    Some(word).filter(|word| (1..=LONGEST_LINE).contains(&word.len())).filter(is_end)
}
