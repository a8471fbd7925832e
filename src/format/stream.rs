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
    /// Decodes UTF-8, unless a byte-order mark says otherwise. An invalid byte becomes U+FFFD.
    decoder: Decoder,
    ended: bool,
    /// Text that has been decoded but not consumed.
    pending: String,
    lines_consumed: usize,
}

impl<'a> TextStream<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self {
            input,
            decoder: UTF_8.new_decoder(),
            ended: false,
            pending: String::new(),
            lines_consumed: 0,
        }
    }

    pub fn name(&self) -> &str {
        &self.input.name
    }

    /// Consumes the next run of whole lines. Returns `None` at the end of the file.
    pub fn next_piece(&mut self) -> Result<Option<Text>> {
        Ok(Some(self.take_piece()?).filter(|piece| !piece.contents.is_empty()))
    }

    /// As [`Self::next_piece`], but returns empty text at the end.
    pub fn take_piece(&mut self) -> Result<Text> {
        let length = self.fill()?;
        let rest = self.pending.split_off(length);
        let piece = std::mem::replace(&mut self.pending, rest);
        let lines_before = self.lines_consumed;
        self.lines_consumed += line_ends(&piece);
        Ok(self.input.text(lines_before, piece))
    }

    /// Returns the last piece to the stream, from the line that holds byte `offset`.
    pub fn put_back(&mut self, mut piece: Text, offset: usize) {
        let line_start = piece.contents[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        piece.contents.drain(..line_start);
        self.lines_consumed -= line_ends(&piece.contents);
        self.pending = piece.contents + &self.pending;
    }

    /// Calls `look` on the next piece, without consuming it.
    pub fn peek<T>(&mut self, look: impl FnOnce(&Text) -> T) -> Result<T> {
        let piece = self.take_piece()?;
        let seen = look(&piece);
        self.put_back(piece, 0);
        Ok(seen)
    }

    /// Replaces the next piece with any text that `change` returns, which must have as many lines.
    pub fn rewrite(&mut self, change: impl FnOnce(&Text) -> Option<String>) -> Result<()> {
        let piece = self.take_piece()?;
        self.lines_consumed -= line_ends(&piece.contents);
        self.pending = change(&piece).unwrap_or(piece.contents) + &self.pending;
        Ok(())
    }

    /// Calls `read` on each remaining line, blank or not, with the piece that holds the line.
    pub fn each_line(&mut self, mut read: impl FnMut(&Text, &str) -> Result<()>) -> Result<()> {
        while let Some(text) = self.next_piece()? {
            text.all_lines().try_for_each(|line| read(&text, line))?;
        }
        Ok(())
    }

    /// Consumes blank lines and the lines that `skip` accepts. Returns whether any line remains.
    pub fn skip_lines_while(
        &mut self,
        mut skip: impl FnMut(&Text, &str) -> Result<bool>,
    ) -> Result<bool> {
        while let Some(text) = self.next_piece()? {
            let mut stop = None;
            for line in text.lines() {
                if !skip(&text, line)? {
                    stop = Some(text.offset_of(line));
                    break;
                }
            }
            if let Some(start) = stop {
                self.put_back(text, start);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Consumes the rest of the file, for a format that has to be parsed whole.
    pub fn rest(&mut self, most_bytes: usize) -> Result<Text> {
        while !self.ended && self.pending.len() <= most_bytes {
            self.read_more()?;
        }
        if self.pending.len() > most_bytes {
            let limit = words::memory(most_bytes as u128);
            return Err(self.input.unreadable(format!("it is over the limit of {limit}")));
        }
        Ok(self.input.text(self.lines_consumed, std::mem::take(&mut self.pending)))
    }

    /// Reads until `pending` has a quarter of a piece of whole lines or the file ends. Returns their length.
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
        // With that much room, the decoder consumes every byte.
        let _ = self.decoder.decode_to_string(&bytes, &mut self.pending, self.ended);
        // Some programs end or pad a text with NUL bytes.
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
