//! A file's name, author, comments and labels, which are kept and written back.

use std::borrow::Cow;
use std::io::{self, Write};

use super::Place;
use super::fields::split_before;
use super::script::{Label, Script};
use super::text::is_blank;
use crate::fault::{Fault, Result};
use crate::model::Point;
use crate::words;

const LONGEST: usize = 1 << 22;

const PHOTOGRAPH: &str = "A living photograph, in which white has a density of ";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    /// Each comment ends with `\n`.
    pub comments: String,
    /// The cell of the board from which a script in the comments counts its coordinates, once the pattern is placed.
    pub corner: Option<Point>,
    /// The source file, if it has annotations that the board lacks. No output may replace that file.
    pub annotated_source: Option<Place>,
}

/// What a format puts before the name, the author and a comment.
pub type Marks = [&'static str; 3];

/// The marks of RLE, RLE3 and macrocell.
pub const MARKS: Marks = ["#N ", "#O ", "#C "];

impl Notes {
    /// The start of the comment that identifies a checkpoint's run.
    pub const CHECKPOINT: &str = "Checkpoint of run";

    pub fn new(name: &str, comment: &str) -> Self {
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

    /// `zoom` is the pixels across a cell at which the label is meant to be read.
    pub fn add_label(&mut self, label: &Label, zoom: f64) {
        let cell = label.cell - *self.corner.get_or_insert_default();
        self.add_last(&Label { cell, ..label.clone() }.script(zoom));
    }

    /// These notes, for a file whose coordinates count from the cell `corner`.
    pub fn counted_from(&self, corner: Point) -> Cow<'_, Self> {
        let Some(own) = self.corner.filter(|&own| own != corner) else {
            return Cow::Borrowed(self);
        };
        let mut comments = Script::within(&self.comments).shifted(own - corner);
        if comments.len() > LONGEST {
            comments.truncate(comments.floor_char_boundary(LONGEST - 1));
            comments.push('\n');
        }
        Cow::Owned(Self { comments, corner: Some(corner), ..self.clone() })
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

#[cfg(feature = "window")]
impl Notes {
    /// The comments that are meant for a reader, and not for a program.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        self.comments.lines().filter(|line| !is_for_a_program(line))
    }

    /// These notes with another name, author and [remarks](Self::remarks).
    pub fn rewritten(&self, name: &str, author: &str, remarks: &str) -> Result<Self> {
        let [name, author] =
            [name, author].map(|text| Some(one_line(text)).filter(|line| !line.is_empty()));
        let mut notes = Self { name, author, comments: String::new(), ..self.clone() };
        let kept = self.comments.lines().filter(|line| is_for_a_program(line));
        // The space stands for the one after a file's mark, which is dropped.
        remarks
            .trim_end()
            .lines()
            .chain(kept)
            .try_for_each(|line| notes.add_comment(&format!(" {line}")))?;
        Ok(notes)
    }

    pub fn presentation(&self) -> super::Presentation {
        Script::within(&self.comments).presentation()
    }

    pub fn labels(&self) -> Vec<Label> {
        let corner = self.corner.unwrap_or_default();
        let placed = |Label { cell, text }: Label| {
            let cell = Point::new(corner.x.saturating_add(cell.x), corner.y.saturating_add(cell.y));
            Label { cell, text }
        };
        Script::within(&self.comments).labels().map(placed).collect()
    }

    /// Changes or removes one of the [`Self::labels`].
    pub fn change_label(&mut self, nth: usize, new: Option<Label>) {
        let corner = *self.corner.get_or_insert_default();
        let new = new.map(|label| Label { cell: label.cell - corner, ..label });
        self.comments = Script::within(&self.comments).with_label(nth, new.as_ref());
    }
}

#[cfg(feature = "window")]
fn is_for_a_program(line: &str) -> bool {
    let line = line.trim();
    line.starts_with(PHOTOGRAPH) || (line.starts_with("[[ ") && line.ends_with(" ]]"))
}

fn one_line(text: &str) -> String {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut line = words.collect::<Vec<&str>>().join(" ");
    line.truncate(line.floor_char_boundary(LONGEST - 1));
    line.trim_matches(is_blank).to_owned()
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
