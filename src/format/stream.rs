//! Decodes a text file as it is read, a megabyte of whole lines at a time, so that a file far
//! larger than its pattern is never in memory.

use encoding_rs::{Decoder, UTF_8};

use super::Input;
use super::text::{Text, line_ends};
use crate::fault::Result;
use crate::words;

const PIECE: usize = 1 << 20;
const LONGEST_LINE: usize = 1 << 28;

pub struct TextStream<'a> {
    pub input: Input<'a>,
    /// Of UTF-8, unless a byte-order mark says otherwise. A stray byte becomes U+FFFD.
    decoder: Decoder,
    ended: bool,
    /// Decoded, and not yet given out.
    pending: String,
    lines_given: usize,
}

impl<'a> TextStream<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self {
            input,
            decoder: UTF_8.new_decoder(),
            ended: false,
            pending: String::new(),
            lines_given: 0,
        }
    }

    pub fn name(&self) -> &str {
        &self.input.name
    }

    /// The next lines, or none at the end.
    pub fn next_piece(&mut self) -> Result<Option<Text>> {
        let length = self.fill()?;
        let rest = self.pending.split_off(length);
        let piece = std::mem::replace(&mut self.pending, rest);
        let lines_before = self.lines_given;
        self.lines_given += line_ends(&piece);
        Ok((length > 0).then(|| self.input.text(lines_before, piece)))
    }

    /// Takes back the last piece, from the line that holds byte `offset`.
    pub fn put_back(&mut self, mut piece: Text, offset: usize) {
        let line_start = piece.contents[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        piece.contents.drain(..line_start);
        self.lines_given -= line_ends(&piece.contents);
        self.pending = piece.contents + &self.pending;
    }

    /// What `look` makes of the next lines, which are not used up.
    pub fn peek<T>(&mut self, look: impl FnOnce(&Text) -> T) -> Result<T> {
        let piece = self.next_piece()?.unwrap_or_else(|| Text::new(self.name(), ""));
        let seen = look(&piece);
        self.put_back(piece, 0);
        Ok(seen)
    }

    /// Puts what `change` makes of the next lines, if anything, in their place. It keeps their number.
    pub fn rewrite(&mut self, change: impl FnOnce(&Text) -> Option<String>) -> Result<()> {
        if let Some(mut piece) = self.next_piece()? {
            self.lines_given -= line_ends(&piece.contents);
            piece.contents = change(&piece).unwrap_or(piece.contents);
            self.pending = piece.contents + &self.pending;
        }
        Ok(())
    }

    /// Gives `read` each line that is left, blank or not, with the piece that it is in.
    pub fn each_line(&mut self, mut read: impl FnMut(&Text, &str) -> Result<()>) -> Result<()> {
        while let Some(text) = self.next_piece()? {
            text.all_lines().try_for_each(|line| read(&text, line))?;
        }
        Ok(())
    }

    /// All that is left, for a format that has to be parsed whole.
    pub fn rest(&mut self, most_bytes: usize) -> Result<Text> {
        while !self.ended && self.pending.len() <= most_bytes {
            self.read_more()?;
        }
        if self.pending.len() > most_bytes {
            let limit = words::memory(most_bytes as u128);
            return Err(self.input.unreadable(format!("it is over the limit of {limit}")));
        }
        Ok(self.input.text(self.lines_given, std::mem::take(&mut self.pending)))
    }

    /// Reads until there are plenty of whole lines, and gives their length.
    fn fill(&mut self) -> Result<usize> {
        let mut searched = PIECE / 4;
        while !self.ended {
            // Line ends in the last two bytes may be the start of `\r\r\n`.
            let bytes = self.pending.as_bytes();
            let is_end = |&at: &usize| bytes[at] == b'\n' || is_lone_return(&bytes[at..]);
            let settled = bytes.len().saturating_sub(2);
            if let Some(last) = (searched..settled).rev().find(is_end) {
                return Ok(last + 1);
            }
            searched = searched.max(settled);
            self.read_more()?;
        }
        Ok(self.pending.len())
    }

    fn read_more(&mut self) -> Result<()> {
        let bytes = self.input.read(PIECE as u64)?;
        self.ended = bytes.len() < PIECE;
        if self.pending.len() > LONGEST_LINE {
            let limit = words::memory(LONGEST_LINE as u128);
            return Err(self.input.unreadable(format!("it has a line over the limit of {limit}")));
        }
        let known = self.pending.len();
        self.pending.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        // With that much room, all of the bytes are taken.
        let _ = self.decoder.decode_to_string(&bytes, &mut self.pending, self.ended);
        // Some programs end a text with one, or pad it.
        if self.ended && !self.pending.starts_with('\0') {
            self.pending.truncate(self.pending.trim_end_matches('\0').len().max(known));
        }
        if self.pending[known..].contains('\0') {
            return Err(self.input.unreadable(
                "it is neither a picture nor text in UTF-8, or in UTF-16 with a byte-order mark; \
                 if it is an archive, unpack it first",
            ));
        }
        Ok(())
    }
}

fn is_lone_return(bytes: &[u8]) -> bool {
    bytes[0] == b'\r' && !bytes.starts_with(b"\r\n") && !bytes.starts_with(b"\r\r\n")
}
