//! A run of lines from a text file, with any line ends, and errors that point to a place in them.

use crate::fault::Fault;
use crate::message::Message;

pub struct Text {
    pub name: String,
    pub contents: String,
    /// How many of the file's lines come before these.
    pub(super) lines_before: usize,
    /// Whether an error quotes the line, besides giving its number.
    pub(super) shows_lines: bool,
}

impl Text {
    pub fn new(name: &str, contents: &str) -> Self {
        Self { name: name.into(), contents: contents.into(), lines_before: 0, shows_lines: true }
    }

    /// Converts line ends to `\n` and every other blank to a space, for simple parsers.
    pub fn with_plain_blanks(self) -> Self {
        let lines = self.contents.replace("\r\n", "\n").replace('\r', "\n");
        Self { contents: lines.replace(|c| c != '\n' && is_blank(c), " "), ..self }
    }

    /// Every line, untrimmed. `\r\r\n` is one line end that has been converted twice.
    pub fn all_lines(&self) -> impl Iterator<Item = &str> {
        self.contents.split_inclusive('\n').flat_map(|lines| {
            let ends = ["\r\r\n", "\r\n", "\n", "\r"];
            ends.iter().find_map(|end| lines.strip_suffix(end)).unwrap_or(lines).split('\r')
        })
    }

    /// The lines that are not blank, trimmed.
    pub fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        trimmed_lines(&self.contents)
    }

    /// Where `part`, a slice of the contents, starts.
    pub fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.contents.as_ptr().addr()
    }

    /// The number in the file of the line that holds byte `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.lines_before + line_ends(&self.contents[..offset])
    }

    /// A copy of `part`, a slice of the contents, whose errors give its line in the file.
    pub fn excerpt(&self, part: &str) -> Self {
        let lines_before = self.line_at(self.offset_of(part)) - 1;
        Self { name: self.name.clone(), contents: part.into(), lines_before, ..*self }
    }

    /// An error about `part`, a slice of the contents.
    pub fn error_in(&self, part: &str, message: impl Into<Message>) -> Fault {
        self.error_at(self.offset_of(part), message)
    }

    /// `gun.rle:4:17: message`, then that part of the line with a mark under it.
    pub fn error_at(&self, offset: usize, message: impl Into<Message>) -> Fault {
        const SHOWN: usize = 36;
        let (before, after) = self.contents.split_at(self.contents.floor_char_boundary(offset));
        let line = self.line_at(before.len());
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let column = before.chars().count();
        let after = after.chars().take_while(|c| !['\n', '\r'].contains(c)).take(SHOWN);
        let shown = before.chars().skip(column.saturating_sub(SHOWN)).chain(after);
        let shown: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let excerpt = format!("\n    {shown}\n    {}^", " ".repeat(column.min(SHOWN)));
        let excerpt = if self.shows_lines { &excerpt } else { "" };
        let place = format_args!("{}:{line}:{}", self.name, column + 1);
        Fault::input(message).at(place).followed_by(excerpt)
    }
}

/// White space, the invisible characters that come with text from a web page, and DOS's end mark.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{ad}' | '\u{1a}')
}

pub fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(['\n', '\r']).map(|line| line.trim_matches(is_blank)).filter(|line| !line.is_empty())
}

pub fn line_ends(text: &str) -> usize {
    let count = |wanted: u8| memchr::memchr_iter(wanted, text.as_bytes()).count();
    match count(b'\r') {
        0 => count(b'\n'),
        returns => {
            count(b'\n') + returns - text.matches("\r\n").count() - text.matches("\r\r\n").count()
        }
    }
}
