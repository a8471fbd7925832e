//! The bytes of a file or of standard input, unpacked if they are gzipped or in a zip.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use flate2::read::MultiGzDecoder;

use super::Text;
use super::archive::{self, Archive};
use crate::fault::{Fault, Result};
use crate::model::{Block, Pattern};
use crate::words;

/// The RLE of a soup 65,536 cells across is about 4 GiB.
const LONGEST_FILE: u64 = 1 << 34;

/// A gzipped file or a zip may unpack to this many bytes, and [`MAX_GZIP_RATIO`] more for each packed byte.
const UNPACKED_FOR_ANY_FILE: u64 = 1 << 26;
const MAX_GZIP_RATIO: u64 = 100;

/// Any file may fill this many blocks (384 MiB), and one more for each of its bytes.
const BLOCKS_FOR_ANY_FILE: u64 = 1 << 18;

/// Enough bytes to recognise any binary format.
const SIGNATURE_BYTES: u64 = 32;

const OWN_LIMIT: &str = "the limit for a file of this length";
const ADVICE: &str = "; if you trust the file, add [trust=true]";

pub fn shown_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// The limit on what a file may expand to. The limit rises as the file is read, so a few bytes that declare a vast
/// pattern are refused at once, while a large file is not.
#[derive(Clone, Default)]
pub struct Allowance {
    bytes_read: Rc<Cell<u64>>,
    trusted: bool,
}

impl Allowance {
    fn blocks(&self) -> u64 {
        let earned =
            if self.trusted { u64::MAX } else { BLOCKS_FOR_ANY_FILE + self.bytes_read.get() };
        earned.min(Pattern::BLOCK_LIMIT)
    }

    /// Refuses a file that unpacks to so many bytes.
    pub fn check_unpacked(&self, name: &str, bytes: u64) -> Result<()> {
        check_length(name, bytes)?;
        let limit = UNPACKED_FOR_ANY_FILE + MAX_GZIP_RATIO * self.bytes_read.get();
        if bytes > limit && !self.trusted {
            let limit = words::memory(limit.into());
            return Err(unreadable(name, format!("it unpacks to more than {limit}, {OWN_LIMIT}"))
                .advise(ADVICE));
        }
        Ok(())
    }

    pub fn check_blocks(&self, blocks: u64) -> Result<()> {
        if blocks <= self.blocks() {
            return Ok(());
        }
        let (most, reason, advice) = match blocks > Pattern::BLOCK_LIMIT {
            true => (Pattern::BLOCK_LIMIT, "the limit for a pattern", ""),
            false => (self.blocks(), OWN_LIMIT, ADVICE),
        };
        let limit = words::memory(u128::from(most) * size_of::<Block>() as u128);
        Err(Fault::input(format!("these cells would fill more than {limit}, {reason}"))
            .advise(advice))
    }
}

/// Counts the bytes that come from the file itself.
struct Metered<R>(R, Allowance);

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.bytes_read.update(|total| total + count as u64))
    }
}

pub struct Input<'a> {
    pub name: String,
    pub allowance: Allowance,
    /// A copy of the first few bytes, which `reader` also yields.
    pub start: Vec<u8>,
    /// The zip that the bytes are from, which may hold their rule.
    pub archive: Option<Rc<Archive>>,
    reader: Box<dyn Read + 'a>,
    is_quoted: bool,
    bytes_unpacked: u64,
}

impl<'a> Input<'a> {
    /// With `trusted`, a small file may unpack to as much as a large one.
    pub fn new(name: &str, source: impl Read + 'a, trusted: bool) -> Result<Self> {
        Self::member(name, source, None, trusted)
    }

    /// Reads one `member` of a zip. With none, reads a zip's only pattern, or any other file.
    fn member(
        name: &str,
        source: impl Read + 'a,
        member: Option<&str>,
        trusted: bool,
    ) -> Result<Self> {
        let allowance = Allowance { trusted, ..Allowance::default() };
        let reader = Box::new(Metered(source, allowance.clone()));
        let mut input = Self {
            name: name.into(),
            allowance,
            start: Vec::new(),
            archive: None,
            reader,
            is_quoted: false,
            bytes_unpacked: 0,
        };
        input.peek_start()?;
        if [b"PK\x03\x04", b"PK\x05\x06"].iter().any(|mark| input.start.starts_with(*mark)) {
            input.enter_zip(member)?;
        } else if let Some(member) = member {
            return Err(input.unreadable(format!(
                "it is neither a folder nor a zip, so {member} is not in it"
            )));
        }
        if input.start.starts_with(b"\x1f\x8b") {
            input.reader = Box::new(MultiGzDecoder::new(input.reader));
            input.peek_start()?;
        }
        Ok(input)
    }

    fn enter_zip(&mut self, member: Option<&str>) -> Result<()> {
        let bytes = self.read(archive::LARGEST + 1)?;
        if bytes.len() as u64 > archive::LARGEST {
            let limit = words::memory(archive::LARGEST.into());
            return Err(self.unreadable(format!("it is over the limit of {limit} for a zip")));
        }
        let archive = Archive::new(&self.name, bytes, self.allowance.clone())?;
        let member = archive.choose(member)?;
        self.reader = Box::new(Cursor::new(archive.unpack(&member)?));
        self.name += &format!("/{}", member.replace(char::is_control, " "));
        self.archive = Some(archive.into());
        self.peek_start()
    }

    /// Reads cells that are quoted in a scenario. Errors omit the line, since the scenario's error shows it.
    pub fn quoted(cells: &'a str) -> Result<Self> {
        Ok(Self { is_quoted: true, ..Self::new("in these cells", cells.as_bytes(), false)? })
    }

    /// Wraps decoded lines of this input.
    pub fn text(&self, lines_before: usize, contents: String) -> Text {
        Text { name: self.name.clone(), contents, lines_before, shows_lines: !self.is_quoted }
    }

    /// Opens a file, standard input for `-`, or a member of a zip for `FILE.zip/NAME`.
    pub fn open(path: &Path, trusted: bool) -> Result<Self> {
        let zip = path.ancestors().skip(1).find(|outer| outer.is_file());
        let member = zip
            .and_then(|zip| path.strip_prefix(zip).ok())
            .map(|inner| inner.to_string_lossy().replace('\\', "/"));
        let path = zip.unwrap_or(path);
        let name = shown_name(path);
        if path == Path::new("-") {
            return Self::new(&name, io::stdin(), trusted);
        }
        let file = std::fs::File::open(path)
            .map_err(|cause| Fault::io(format_args!("cannot read {name}"), cause))?;
        check_length(&name, file.metadata().map_or(0, |about| about.len()))?;
        Self::member(&name, file, member.as_deref(), trusted)
    }

    /// Reads `most` bytes, or fewer at the end.
    pub fn read(&mut self, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Err(cause) = self.reader.by_ref().take(most).read_to_end(&mut bytes) {
            return Err(match cause.kind() {
                io::ErrorKind::UnexpectedEof => self.unreadable("the gzip data is cut off"),
                io::ErrorKind::InvalidInput => self.unreadable(cause),
                _ => Fault::io(format_args!("cannot read {}", self.name), cause),
            });
        }
        self.bytes_unpacked += bytes.len() as u64;
        self.allowance.check_unpacked(&self.name, self.bytes_unpacked)?;
        Ok(bytes)
    }

    pub fn unreadable(&self, cause: impl std::fmt::Display) -> Fault {
        unreadable(&self.name, cause)
    }

    fn peek_start(&mut self) -> Result<()> {
        (self.start, self.bytes_unpacked) = (self.read(SIGNATURE_BYTES)?, 0);
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(Cursor::new(self.start.clone()).chain(rest));
        Ok(())
    }
}

fn check_length(name: &str, bytes: u64) -> Result<()> {
    if bytes > LONGEST_FILE {
        let limit = words::memory(LONGEST_FILE.into());
        return Err(unreadable(name, format!("it is over the limit of {limit}")));
    }
    Ok(())
}

pub fn unreadable(name: &str, cause: impl std::fmt::Display) -> Fault {
    Fault::input(format!("cannot read {name}: {cause}"))
}
