//! Removes what a forum, a chat or a wiki puts around a pattern, before the format is detected.
//! Every line keeps its number.

use super::header::is_comment;
use super::text::is_blank;
use super::{Text, list, rle};

/// The opening and closing marks of a code block, which may be anywhere in a line.
const FENCES: [[&str; 2]; 6] = [
    ["```", "```"],
    ["~~~", "~~~"],
    ["[code", "[/code]"],
    ["<pre", "</pre>"],
    ["<code", "</code>"],
    ["{{{", "}}}"],
];

/// Returns `None` if there is no markup. Prose outside a fence, and LifeViewer's scripts, become comments.
pub fn without_markup(text: &Text) -> Option<String> {
    let start = text.lines().next()?.to_ascii_lowercase();
    if ["<!", "<html", "<?xml"].iter().any(|page| start.starts_with(page)) {
        return None;
    }
    let lines: Vec<&str> = text.all_lines().collect();
    let (code, fence) = fenced(&lines).unzip();
    let code = code.unwrap_or(0..lines.len());
    let mut is_changed = false;
    let mut plain = String::new();
    for (index, &line) in lines.iter().enumerate() {
        let mut kept = line;
        if let Some([open, close]) = fence {
            if index == code.start {
                kept = after_opening(kept, open);
            }
            if index + 1 == code.end {
                kept = &kept[..find(kept, close).unwrap_or(kept.len())];
            }
        }
        let kept = if may_have_marks(kept) { trim_markup(kept) } else { kept };
        let is_prose =
            !code.contains(&index) && !kept.chars().all(is_blank) && !kept.starts_with('#');
        let mark = if is_prose || is_script(kept) { "#C " } else { "" };
        is_changed |= mark.len() + kept.len() != line.len();
        plain.extend([mark, kept, "\n"]);
    }
    is_changed.then_some(plain)
}

/// Finds a code block that opens before any cells. Returns its lines and its marks.
fn fenced(lines: &[&str]) -> Option<(std::ops::Range<usize>, [&'static str; 2])> {
    let before = lines.iter().enumerate().take_while(|(_, line)| !rle::starts_rle(line));
    let (first, fence) = before
        .filter(|(_, line)| may_have_marks(line) && !is_comment(line))
        .find_map(|(index, line)| {
            Some((index, FENCES.into_iter().find(|[open, _]| find(line, open).is_some())?))
        })?;
    let inside = || {
        [after_opening(lines[first], fence[0])]
            .into_iter()
            .chain(lines[first + 1..].iter().copied())
    };
    let length = inside()
        .position(|line| find(line, fence[1]).is_some())
        .map_or(lines.len() - first, |last| last + 1);
    let has_code = inside().take(length).any(|line| !trim_markup(line).chars().all(is_blank));
    has_code.then_some((first..first + length, fence))
}

/// A quick test for the first character of a fence or a tag, and for a quote.
fn may_have_marks(line: &str) -> bool {
    let starts_mark = |byte: u8| {
        FENCES.iter().fold(byte == b'>', |any, [open, _]| any | (open.as_bytes()[0] == byte))
    };
    line.bytes().fold(false, |any, byte| any | starts_mark(byte))
}

fn find(line: &str, mark: &str) -> Option<usize> {
    line.as_bytes().windows(mark.len()).position(|part| part.eq_ignore_ascii_case(mark.as_bytes()))
}

/// The rest of a line after a fence opens, or nothing if the rest is only the name of a language.
fn after_opening<'a>(line: &'a str, open: &str) -> &'a str {
    let rest = &line[find(line, open).map_or(0, |at| at + open.len())..];
    let rest = match open.starts_with(['[', '<']) {
        true => rest.split_once([']', '>']).map_or("", |(_, rest)| rest),
        false => rest.trim_start_matches(['`', '~']),
    };
    let is_language = rest.trim().chars().all(|c| c.is_ascii_alphabetic()) && !rest.contains('O');
    if is_language { "" } else { rest }
}

/// Strips `>` quotes, backticks and tags from the ends of a line.
fn trim_markup(mut line: &str) -> &str {
    loop {
        let core = line.trim_matches(is_blank);
        let after_tag =
            || core.split_at_checked(core.find([']', '>'])? + 1).filter(|(tag, _)| is_tag(tag));
        let before_tag =
            || core.split_at_checked(core.rfind(['[', '<'])?).filter(|(_, tag)| is_tag(tag));
        let inner = (core.strip_prefix(['`', '>']).or(core.strip_prefix("~~~")))
            .or(core.strip_suffix('`').or(core.strip_suffix("~~~")))
            .or_else(|| after_tag().map(|(_, rest)| rest).or(before_tag().map(|(rest, _)| rest)));
        match inner.filter(|_| !is_comment(core)) {
            Some(inner) => line = inner.trim_start_matches(is_blank),
            None => return line,
        }
    }
}

fn is_tag(text: &str) -> bool {
    let name = text.strip_prefix(['[', '<']).map(|rest| rest.trim_start_matches('/'));
    let is_name = |name: &str| name.starts_with(|c: char| c.is_ascii_alphabetic());
    name.is_some_and(|name| is_name(name) && !starts_with_cell(name))
        && text.ends_with([']', '>'])
        && !text.contains('.')
        && !text.ends_with("]]")
}

/// LifeViewer's commands are in capitals.
fn is_script(line: &str) -> bool {
    let script = line.trim_start().strip_prefix("[[").map(str::trim_start);
    script.is_some_and(|script| script.starts_with(char::is_uppercase) && !starts_with_cell(script))
}

/// Whether what is inside a bracket starts as a row of cells does, and not as a tag or a script.
fn starts_with_cell(inside: &str) -> bool {
    let after_letter = inside.strip_prefix(['O', 'o', 'X', 'x']);
    let is_only_cells = || inside.chars().all(|c| "OoXx.[],".contains(c) || is_blank(c));
    list::starts_with_value(inside) || (after_letter.is_some() && is_only_cells())
}
