//! Lists as programs print them: of rows, of `[x, y]`, or Golly's flat `[x, y, x, y, …]`.
//!
//! The lists of Python, NumPy, Mathematica and C differ from JSON only in their punctuation. They are
//! respelt as JSON, with every byte in its place so that errors can show it, and `serde_json` parses that.

use serde::de::DeserializeOwned;
use serde_json::Number;

use super::header::Header;
use super::table::{Field, NumberGrid};
use super::text::{is_blank, trimmed_lines};
use super::{Document, Input, Text, TextStream};
use crate::fault::{Fault, Result};

/// A list is parsed whole, and takes up to ten times the memory of its text.
const LONGEST: usize = 1 << 27;

const OPENING: [char; 3] = ['[', '{', '('];

/// What NumPy and PyTorch print before a list, which a `)` then follows.
const CONSTRUCTORS: [&str; 3] = ["array(", "np.array(", "tensor("];

pub fn starts_list(line: &str) -> bool {
    let item = line.trim_start_matches(|c| OPENING.contains(&c) || is_blank(c));
    // A word in brackets, such as a scenario's `[[layer]]`, is no list.
    let is_word = item.starts_with(char::is_alphabetic) && !starts_with_value(item);
    (line.starts_with(OPENING) && !is_word)
        || CONSTRUCTORS.iter().any(|name| line.starts_with(name))
}

/// Whether text starts with a word that programs print as an item of a list of numbers.
pub fn starts_with_value(text: &str) -> bool {
    ["true", "false", "nan", "inf", "null", "none"]
        .iter()
        .any(|value| text.get(..value.len()).is_some_and(|start| start.eq_ignore_ascii_case(value)))
}

pub fn read(stream: &mut TextStream<'_>, mut header: Header<'_>) -> Result<Document> {
    let text = without_comments(stream.rest(LONGEST)?, &mut header)?;
    let list = bare_list(&text.contents);
    let json = Json::of(&text, list);
    if json.has_strings {
        return read_strings(&json, header);
    }
    let mut table = NumberGrid::new(header.colour(), stream.input.allowance.clone(), true);
    let mut add = |index: usize, row: &[Number]| {
        let fault = |cause: Fault| {
            text.error_in(list, cause.at(format_args!("item {} of the list", index + 1)))
        };
        let fields = row.iter().map(|number| {
            let field = number.as_i128().map(Field::of);
            let field = field.or_else(|| Field::of_float(number.as_f64()?));
            field.ok_or_else(|| fault(Fault::input(format!("`{number}` is not a whole number"))))
        });
        table.add_row(fields, false, &text, list, &fault)
    };
    if json.depth > 1 {
        let rows: Vec<Vec<Number>> = json.parse()?;
        if json.is_several && rows.iter().all(|row| row.len() == 1) {
            return Err(text.error_in(
                list,
                "this is ambiguous: each of these lists could be a row, or a cell of one",
            ));
        }
        rows.iter().enumerate().try_for_each(|(index, row)| add(index, row))?;
    } else if let Some(mut rows) = matlab_rows(list) {
        rows.try_for_each(|row| table.add_line(&text, row))?;
    } else {
        let numbers: Vec<Number> = json.parse()?;
        if numbers.is_empty() {
            return header.finish(&text.name);
        }
        let length = row_length(list, &numbers).map_err(|cause| text.error_in(list, cause))?;
        numbers.chunks(length).enumerate().try_for_each(|(index, row)| add(index * length, row))?;
    }
    table.finish(&text.name, header)
}

/// Passes the comment lines to the header, and replaces them with spaces.
fn without_comments(text: Text, header: &mut Header<'_>) -> Result<Text> {
    let mut contents = text.contents.clone();
    for line in text.lines() {
        if header.read_comment(&text, line)? {
            let start = text.offset_of(line);
            contents.replace_range(start..start + line.len(), &" ".repeat(line.len()));
        }
    }
    Ok(Text { contents, ..text })
}

/// Strips a final `;`, and any `array(…, dtype=uint8)` around the list.
fn bare_list(text: &str) -> &str {
    let list = text.trim_matches(is_blank).trim_end_matches(';');
    let arguments = CONSTRUCTORS.iter().find_map(|name| list.strip_prefix(name)?.strip_suffix(')'));
    arguments.map_or(list, |all| all.split_once("dtype=").map_or(all, |(list, _)| list))
}

/// The rows of a MATLAB matrix, each of which ends with a `;`, or with a line that has no comma at its end.
fn matlab_rows(list: &str) -> Option<impl Iterator<Item = &str>> {
    let inside = list.strip_prefix(OPENING)?.strip_suffix([']', '}', ')'])?;
    let rows = inside.split(';').flat_map(trimmed_lines);
    let is_matrix = inside.contains(';') || rows.clone().nth(1).is_some();
    (is_matrix && rows.clone().all(|row| !row.ends_with(','))).then_some(rows)
}

/// How many numbers of a flat list make a row: two for Golly's cell list, or all of them.
fn row_length(list: &str, numbers: &[Number]) -> Result<usize, &'static str> {
    let is_bits = numbers.iter().all(|number| matches!(number.as_f64(), Some(0.0 | 1.0)));
    match (is_bits, numbers.len().is_multiple_of(2)) {
        (false, true) => Ok(2),
        (false, false) => {
            Err("a flat list is x, y, x, y and so on, but this has an odd number of items")
        }
        (true, true) => Err(
            "this is ambiguous: it could be a row of 0 and 1, or the x and y of live cells; draw rows with `.` and `O`, or put pairs on lines under `x,y`",
        ),
        (true, false) if list.contains(['\n', '\r']) => Err(
            "this is ambiguous: it could be one row of 0 and 1, or several; put each row in brackets",
        ),
        (true, false) => Ok(numbers.len()),
    }
}

/// Reads a list of strings, or of lists of strings, as the lines of another format.
fn read_strings(json: &Json<'_>, header: Header<'_>) -> Result<Document> {
    let lines: Vec<String> = match json.depth {
        1 => json.parse()?,
        _ => json.parse::<Vec<Vec<String>>>()?.iter().map(|cells| cells.join(",") + ",").collect(),
    };
    if lines.iter().any(|line| line.contains(OPENING)) {
        return Err(json.text.error_in(json.list, "a string in this list is not a row of cells"));
    }
    let lines = lines.join("\n");
    let name = format!("{}, in its strings", json.text.name);
    super::read_cells(&mut TextStream::new(Input::new(&name, lines.as_bytes(), false)?), header)
}

/// A list, respelt as JSON.
struct Json<'a> {
    text: &'a Text,
    list: &'a str,
    /// One byte longer than `list` at each end, where it has brackets if `is_several`.
    respelt: Vec<u8>,
    /// Whether `list` is several lists with no brackets around them.
    is_several: bool,
    depth: usize,
    has_strings: bool,
}

impl<'a> Json<'a> {
    fn of(text: &'a Text, list: &'a str) -> Self {
        let mut respelt = format!(" {list} ").into_bytes();
        let mut open = Vec::new();
        let mut depth = 0;
        let mut lists = 0;
        let mut has_strings = false;
        // The last respelt byte of the previous token, and its offset.
        let mut previous = (b'[', 0);
        for (offset, token) in tokens(list) {
            let start = offset + 1;
            let end = start + token.len();
            let spelling = match token {
                "[" | "{" | "(" => {
                    lists += usize::from(open.is_empty());
                    open.push(token.as_bytes()[0]);
                    depth = depth.max(open.len());
                    "["
                }
                "]" | "}" | ")" => match (open.pop(), token) {
                    (Some(b'['), "]") | (Some(b'{'), "}") | (Some(b'('), ")") => "]",
                    _ => "?",
                },
                "true" | "True" => "1",
                "false" | "False" => "0",
                _ if token.chars().all(is_blank) => "",
                _ => token
                    .strip_suffix('.')
                    .filter(|whole| whole.parse::<i64>().is_ok())
                    .unwrap_or(token),
            };
            respelt[start..end].fill(b' ');
            respelt[start..start + spelling.len()].copy_from_slice(spelling.as_bytes());
            if token.len() > 1 && token.starts_with(['"', '\'']) && token.ends_with(&token[..1]) {
                (respelt[start], respelt[end - 1], has_strings) = (b'"', b'"', true);
            }
            match (previous, spelling) {
                (_, "") => continue,
                ((b',', comma), "]") => respelt[comma] = b' ',
                ((b'[' | b',', _), _) | (_, "," | "]") => {}
                ((_, last), _) if last + 1 < start => respelt[start - 1] = b',',
                _ => {}
            }
            previous = (respelt[end - 1], end - 1);
        }
        if let (b',', comma) = previous {
            respelt[comma] = b' ';
        }
        let is_several = lists > 1;
        if is_several {
            (respelt[0], respelt[list.len() + 1]) = (b'[', b']');
        }
        depth += usize::from(is_several);
        Self { text, list, respelt, is_several, depth, has_strings }
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.respelt).map_err(|cause| {
            // The JSON is one line, so its column is an offset in the list.
            let offset = self.text.offset_of(self.list) + cause.column().saturating_sub(2);
            let message = cause.to_string();
            let reason = message.split(" at line ").next().unwrap_or_default();
            self.text
                .error_at(offset, format!("this is not a list of rows or of `[x, y]`: {reason}"))
        })
    }
}

/// Cuts a list into single brackets, commas and blanks, quoted strings, and other words, each with its offset.
fn tokens(list: &str) -> impl Iterator<Item = (usize, &str)> {
    let stands_alone = |c: char| is_blank(c) || "[]{}(),".contains(c);
    let mut offset = 0;
    std::iter::from_fn(move || {
        let rest = &list[offset..];
        let length = match rest.chars().next()? {
            single if stands_alone(single) => single.len_utf8(),
            quote @ ('"' | '\'') => rest[1..].find([quote, '\n', '\r']).map_or(1, |end| end + 2),
            _ => rest.find(stands_alone).unwrap_or(rest.len()),
        };
        offset += length;
        Some((offset - length, &rest[..length]))
    })
}
