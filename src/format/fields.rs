//! Splits a header line into `key = value` fields, however it is spaced. Every part is a slice of
//! the line, so that an error can show its place.

use crate::format::text::is_blank;

pub fn is_separator(c: char) -> bool {
    c == ',' || is_blank(c)
}

pub fn split_before(text: &str, stop: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(stop).unwrap_or(text.len()))
}

/// The key of a leading `key = `, and what follows that.
pub fn field(text: &str) -> Option<(&str, &str)> {
    let (key, rest) =
        split_before(text.trim_start_matches(is_separator), |c| !c.is_ascii_alphabetic());
    let value = rest.trim_start_matches(is_blank).strip_prefix('=')?;
    (!key.is_empty()).then_some((key, value.trim_start_matches(is_blank)))
}

/// A value that may hold commas and spaces. It ends at the next field.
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
