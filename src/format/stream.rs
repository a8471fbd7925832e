//! Decodes a text file as it is read, a megabyte of whole lines at a time, so that a file far
//! larger than its pattern is never in memory.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::text::{Text, line_ends};
use crate::{Error, Result, words};

const PIECE: u64 = 1 << 20;

/// The RLE of a soup 65,536 cells across is about 4 GiB.
const LONGEST_FILE: u64 = 1 << 34;
const LONGEST_LINE: usize = 1 << 29;

pub struct TextStream<'a> {
    name: String,
    source: Box<dyn Read + 'a>,
    /// Chosen from the first piece.
    decoder: Option<Decoder>,
    bytes_read: u64,
    ended: bool,
    /// Decoded, and not yet given out.
    pending: String,
    lines_given: usize,
}

pub fn shown_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

impl<'a> TextStream<'a> {
    pub fn new(name: &str, source: impl Read + 'a) -> Self {
        let (name, source) = (name.into(), Box::new(source));
        Self {
            name,
            source,
            decoder: None,
            bytes_read: 0,
            ended: false,
            pending: String::new(),
            lines_given: 0,
        }
    }

    /// A file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let name = shown_name(path);
        if path == Path::new("-") {
            return Ok(Self::new(&name, std::io::stdin()));
        }
        let file =
            std::fs::File::open(path).map_err(|cause| unreadable(&name, words::io(&cause)))?;
        check_length(&name, file.metadata().map_or(0, |about| about.len()))?;
        Ok(Self::new(&name, file))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The start of what is to come, without using it up.
    pub fn peek(&mut self) -> Result<Text> {
        let length = self.fill()?;
        Ok(Text::from_line(&self.name, self.lines_given, self.pending[..length].into()))
    }

    /// The next lines, or none at the end.
    pub fn next_piece(&mut self) -> Result<Option<Text>> {
        let length = self.fill()?;
        let rest = self.pending.split_off(length);
        let piece = std::mem::replace(&mut self.pending, rest);
        let lines_before = self.lines_given;
        self.lines_given += line_ends(&piece);
        Ok((length > 0).then(|| Text::from_line(&self.name, lines_before, piece)))
    }

    /// All that is left, for a format that has to be parsed whole.
    pub fn rest(mut self) -> Result<Text> {
        while !self.ended {
            self.read_more()?;
        }
        Ok(Text::from_line(&self.name, self.lines_given, self.pending))
    }

    /// Reads until there are some whole lines, and gives their length.
    fn fill(&mut self) -> Result<usize> {
        let mut searched = 0;
        while !self.ended {
            // A final `\r` may be the first half of a line end.
            let settled = self.pending.strip_suffix('\r').unwrap_or(&self.pending);
            if let Some(last) = settled[searched..].rfind(['\n', '\r']) {
                return Ok(searched + last + 1);
            }
            searched = settled.len();
            self.read_more()?;
        }
        Ok(self.pending.len())
    }

    fn read_more(&mut self) -> Result<()> {
        let mut bytes = Vec::new();
        let read = self.source.by_ref().take(PIECE).read_to_end(&mut bytes);
        self.bytes_read += read.map_err(|cause| unreadable(&self.name, words::io(&cause)))? as u64;
        self.ended = (bytes.len() as u64) < PIECE;
        check_length(&self.name, self.bytes_read)?;
        if self.pending.len() > LONGEST_LINE {
            let limit = words::memory(LONGEST_LINE as u128);
            return Err(unreadable(&self.name, format!("it has a line over the limit of {limit}")));
        }
        if bytes.starts_with(&[0; 4]) {
            return Err(unreadable(&self.name, "it is not text".into()));
        }
        let decoder =
            self.decoder.get_or_insert_with(|| encoding_of(&bytes).new_decoder_with_bom_removal());
        self.pending.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        // With that much room, all of the bytes are taken.
        let _ = decoder.decode_to_string(&bytes, &mut self.pending, self.ended);
        Ok(())
    }
}

/// Every format's own syntax is ASCII, so a wrong guess at an 8-bit encoding harms only comments.
fn encoding_of(start: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(start), start) {
        (Some((marked, _)), _) => marked,
        (None, [1..=255, 0, 1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, 0, 1..=255, ..]) => UTF_16BE,
        (None, _) if str::from_utf8(start).is_err_and(|fault| fault.error_len().is_some()) => {
            WINDOWS_1252
        }
        (None, _) => UTF_8,
    }
}

fn check_length(name: &str, bytes: u64) -> Result<()> {
    if bytes > LONGEST_FILE {
        return Err(unreadable(
            name,
            format!("it is over the limit of {}", words::memory(LONGEST_FILE.into())),
        ));
    }
    Ok(())
}

fn unreadable(name: &str, cause: String) -> Error {
    Error::input(format!("cannot read {name}: {cause}"))
}
