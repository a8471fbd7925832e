//! A file's name, author and comments, which are kept and written back.

use std::io::{self, Write};

use super::Place;
use super::fields::split_before;
use super::text::is_blank;
use crate::fault::{Fault, Result};
use crate::words;

const LONGEST: usize = 1 << 22;

const PHOTOGRAPH: &str = "A living photograph, in which white has a density of ";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    /// Each comment ends with `\n`.
    pub comments: String,
    /// The source file, if it has annotations that the board lacks. No output may replace that file.
    pub annotated_source: Option<Place>,
}

/// What a format puts before the name, the author and a comment.
pub type Marks = [&'static str; 3];

/// The marks of RLE, RLE3 and macrocell.
pub const MARKS: Marks = ["#N ", "#O ", "#C "];

impl Notes {
    pub fn new(name: &str, comment: &str) -> Self {
        let one_line = |text: &str| {
            let words = text
                .split(|c: char| c.is_whitespace() || c.is_control())
                .filter(|word| !word.is_empty());
            let mut line = words.collect::<Vec<&str>>().join(" ");
            line.truncate(line.floor_char_boundary(LONGEST - 1));
            line.trim_matches(is_blank).to_owned()
        };
        let [name, comment] = [name, comment].map(one_line);
        let comments = if comment.is_empty() { comment } else { comment + "\n" };
        Self { name: Some(name), comments, ..Self::default() }
    }

    /// Adds a comment, truncating the earlier comments if there is no room.
    pub fn add_last(&mut self, line: &str) {
        let room = LONGEST - line.len() - 2;
        if self.comments.len() > room {
            self.comments.truncate(self.comments.floor_char_boundary(room));
            self.comments.push('\n');
        }
        self.comments.extend([line, "\n"]);
    }

    /// The density that stands for a full channel, if the board is a living photograph.
    pub fn white(&self) -> Option<f32> {
        let number = self.comments.lines().find_map(|line| line.trim().strip_prefix(PHOTOGRAPH))?;
        number.parse().ok().filter(|white| (1e-4..=1.0).contains(white))
    }

    /// The comments that are meant for a reader, and not for the program.
    #[cfg(feature = "window")]
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        self.comments.lines().filter(|line| !line.trim().starts_with(PHOTOGRAPH))
    }

    /// Stores the density as a comment, so that it goes with the board into every file and link.
    pub fn set_white(&mut self, white: f32) {
        self.add_last(&format!("{PHOTOGRAPH}{white:.4}"));
    }

    /// Adds a line that starts with `#` or `!`. A second name or author is kept as a comment.
    pub fn add_line(&mut self, line: &str) -> Result<()> {
        let (mark, rest) = split_before(line, is_blank);
        let (is_taken, text) = match &*mark.to_ascii_uppercase() {
            "#N" => (keep_first(&mut self.name, rest), rest),
            "#O" => (keep_first(&mut self.author, rest), rest),
            "#D" => (self.keep_labelled(rest), rest),
            "#C" => (false, rest),
            _ => (line.starts_with('!') && self.keep_labelled(&line[1..]), &line[1..]),
        };
        if is_taken { Ok(()) } else { self.add_comment(text) }
    }

    /// As [`keep_first`], for text that starts with `Name:` or `Author:`.
    fn keep_labelled(&mut self, text: &str) -> bool {
        let (label, rest) = text.trim_start_matches(is_blank).split_once(':').unwrap_or_default();
        (label.eq_ignore_ascii_case("name") && keep_first(&mut self.name, rest))
            || (label.eq_ignore_ascii_case("author") && keep_first(&mut self.author, rest))
    }

    /// Comments often hold diagrams, so only the space that follows the mark is dropped.
    pub fn add_comment(&mut self, text: &str) -> Result<()> {
        let text = text.strip_prefix(is_blank).unwrap_or(text).trim_end_matches(is_blank);
        if self.comments.len() + text.len() > LONGEST {
            let limit = words::memory(LONGEST as u128);
            return Err(Fault::input(format!("the comments are over the limit of {limit}")));
        }
        self.comments.extend([text, "\n"]);
        Ok(())
    }

    /// Control characters become spaces, since the file may be shown on a terminal.
    pub fn write(&self, [name, author, comment]: Marks, out: &mut dyn Write) -> io::Result<()> {
        let named = [(name, &self.name), (author, &self.author)];
        let named = named.into_iter().filter_map(|(mark, text)| Some((mark, text.as_deref()?)));
        for (mark, text) in named.chain(self.comments.lines().map(|line| (comment, line))) {
            let text = text.replace(|c: char| c.is_control() && c != '\t', " ");
            // A reader drops one space after the mark, so an indented line needs an extra one.
            let gap = if text.starts_with(is_blank) && !mark.ends_with(' ') { " " } else { "" };
            writeln!(out, "{}", format!("{mark}{gap}{text}").trim_end())?;
        }
        Ok(())
    }
}

/// Stores `text` if `kept` is unset. Returns whether `text` was stored or is blank.
fn keep_first(kept: &mut Option<String>, text: &str) -> bool {
    let text = text.trim_matches(is_blank);
    let is_first = kept.is_none() && !text.is_empty();
    if is_first {
        *kept = Some(text.into());
    }
    is_first || text.is_empty()
}
