//! A text file as people save it, in any encoding and with any line ends, and errors that show
//! the place in it.

use std::borrow::Cow;
use std::fmt::Display;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

pub struct Text<'a> {
    pub name: &'a str,
    pub contents: Cow<'a, str>,
}

impl<'a> Text<'a> {
    /// Every format's own syntax is ASCII, so a wrong guess at an 8-bit encoding harms only comments.
    pub fn decode(name: &'a str, bytes: &'a [u8]) -> Self {
        let encoding = match (Encoding::for_bom(bytes), bytes) {
            (Some((marked, _)), _) => marked,
            (None, [1..=255, 0, 1..=255, 0, ..]) => UTF_16LE,
            (None, [0, 1..=255, 0, 1..=255, ..]) => UTF_16BE,
            (None, _) if str::from_utf8(bytes).is_ok() => UTF_8,
            (None, _) => WINDOWS_1252,
        };
        Self { name, contents: encoding.decode_with_bom_removal(bytes).0 }
    }

    /// With `\n` for line ends and a space for every other blank, for a parser that knows no others.
    pub fn with_plain_blanks(self) -> Self {
        let lines = self.contents.replace("\r\n", "\n").replace('\r', "\n");
        Self { contents: lines.replace(|c| c != '\n' && is_blank(c), " ").into(), ..self }
    }

    /// The lines that are not blank, trimmed.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.contents.split(['\n', '\r']);
        lines.map(|line| line.trim_matches(is_blank)).filter(|line| !line.is_empty())
    }

    /// Where `part`, a slice of the contents, starts.
    pub fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.contents.as_ptr().addr()
    }

    /// An error about `part`, a slice of the contents.
    pub fn error_in(&self, part: &str, message: impl Display) -> Error {
        self.error_at(self.offset_of(part), message)
    }

    /// `gun.rle:4:17: message`, then that part of the line with a mark under it.
    pub fn error_at(&self, offset: usize, message: impl Display) -> Error {
        const SHOWN: usize = 36;
        let (before, after) = self.contents.split_at(self.contents.floor_char_boundary(offset));
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let column = before.chars().count();
        let after = after.chars().take_while(|c| !['\n', '\r'].contains(c)).take(SHOWN);
        let shown = before.chars().skip(column.saturating_sub(SHOWN)).chain(after);
        let shown: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let (name, indent) = (self.name, " ".repeat(column.min(SHOWN)));
        Error::input(format!("{name}:{line}:{}: {message}\n    {shown}\n    {indent}^", column + 1))
    }
}

/// White space, the invisible characters that come with text from a web page, and DOS's end mark.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{ad}' | '\u{1a}')
}
