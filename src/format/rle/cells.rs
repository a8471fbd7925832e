//! Reads the runs of an RLE file straight into packed words.

use std::ops::Range;

use super::{LETTERS, LONGEST_SPAN};
use crate::fault::{Fault, Result};
use crate::format::header::{Header, Letters};
use crate::format::input::Allowance;
use crate::format::text::is_blank;
use crate::format::{Document, Text};
use crate::model::{BitPlanes, Block, Extent, Pattern, Point, Rect, Size, State, each_bit_plane};
use crate::words;

/// What each byte does, so that the loop over a large file has few branches.
#[derive(Clone, Copy)]
enum Meaning {
    Digit,
    Blank,
    Empty,
    /// `A` to `X`, as 1 to 24.
    State(u8),
    /// A letter that adds to the state after it.
    Prefix(u8),
    /// A live cell with no colour of its own.
    Plain,
    RowEnd,
    LayerEnd,
    End,
    Other,
}

pub struct Cells {
    meanings: [Meaning; 256],
    letters: Letters,
    colour: State,
    /// What the last letter adds to the next, if it was a prefix.
    prefix: u8,
    rows: Rows,
    /// The finished layers of an RLE3 file.
    layers: Vec<Pattern>,
    /// The digits read so far, which a line end may interrupt.
    count: u64,
    two_state: bool,
    highest_state: u8,
}

impl Cells {
    /// `start` is the beginning of the cell data. A cell with no colour of its own gets `colour`.
    pub fn new(start: &str, letters: Letters, colour: State, allowance: Allowance) -> Self {
        let upper_cased = letters.highest() < 15 && is_upper_cased(start.as_bytes());
        let meaning = |byte: u8| match byte {
            b'0'..=b'9' => Meaning::Digit,
            b' ' | b'\t' | b'\n' | b'\r' => Meaning::Blank,
            b'!' => Meaning::End,
            b'$' => Meaning::RowEnd,
            b'b' | b'.' => Meaning::Empty,
            b'B' if upper_cased => Meaning::Empty,
            b'O' if upper_cased => Meaning::Plain,
            b'A'..=b'X' => Meaning::State(byte - b'A' + 1),
            b'p'..=b'y' if letters.highest() > LETTERS => {
                Meaning::Prefix(LETTERS * (byte - b'p' + 1))
            }
            b'a'..=b'z' => Meaning::Plain,
            _ => Meaning::Other,
        };
        let rows = Rows { allowance, ..Rows::default() };
        Self {
            meanings: std::array::from_fn(|byte| meaning(byte as u8)),
            letters,
            colour,
            prefix: 0,
            rows,
            layers: Vec::new(),
            count: 0,
            two_state: false,
            highest_state: 0,
        }
    }

    /// For MCell, whose prefixes are `a` to `j`.
    pub fn with_mcell_prefixes(mut self) -> Self {
        self.meanings[usize::from(b'a')..=usize::from(b'z')].fill(Meaning::Other);
        (1..=10).for_each(|index| {
            self.meanings[usize::from(b'a' + index - 1)] = Meaning::Prefix(LETTERS * index)
        });
        self
    }

    /// For RLE3, in which `/` ends a layer.
    pub fn in_layers(mut self) -> Self {
        self.meanings[usize::from(b'/')] = Meaning::LayerEnd;
        self
    }

    /// Reads the lines in `part` of the text. Returns the offset after the `!`, if there is one.
    pub fn read(
        &mut self,
        text: &Text,
        part: Range<usize>,
        header: &mut Header<'_>,
    ) -> Result<Option<usize>> {
        let (mut at, bytes) = (part.start, &text.contents.as_bytes()[..part.end]);
        while let Some(&byte) = bytes.get(at) {
            let run = self.count.max(1);
            let added = match self.meanings[byte as usize] {
                Meaning::Digit if self.prefix == 0 => {
                    self.count = self.count.saturating_mul(10).saturating_add((byte - b'0').into());
                    at += 1;
                    continue;
                }
                Meaning::Blank => {
                    at += 1;
                    continue;
                }
                Meaning::State(letter) => self.add_state(run, letter),
                _ if self.prefix > 0 => {
                    Err(Fault::input("expected the second letter of a state, from `A` to `X`"))
                }
                Meaning::Prefix(added) => {
                    (at, self.prefix) = (at + 1, added);
                    continue;
                }
                Meaning::Other => {
                    at = skip_filler(text, at, header)?;
                    continue;
                }
                Meaning::End => return Ok(Some(at + 1)),
                Meaning::RowEnd => self.rows.skip_down(run),
                Meaning::LayerEnd => self.end_layers(run),
                Meaning::Empty => self.rows.add(run, State::EMPTY),
                Meaning::Plain
                    if (b'p'..=b'y').contains(&byte)
                        && bytes.get(at + 1).is_some_and(u8::is_ascii_uppercase) =>
                {
                    self.letters
                        .state(u32::MAX)
                        .map(drop)
                        .map_err(|reason| Fault::input(format!("this state {reason}")))
                }
                Meaning::Plain | Meaning::Digit => {
                    self.two_state = true;
                    self.rows.add(run, self.colour)
                }
            };
            added.map_err(|fault| text.error_at(at, fault))?;
            (at, self.count) = (at + 1, 0);
        }
        Ok(None)
    }

    #[inline]
    fn add_state(&mut self, run: u64, letter: u8) -> Result<()> {
        let prefix = std::mem::take(&mut self.prefix);
        if self.letters == Letters::Alive {
            self.two_state = true;
            return self.rows.add(run, self.colour);
        }
        let given = u32::from(prefix) + u32::from(letter);
        let state = self.letters.state(given).map_err(|reason| match prefix {
            0 => Fault::input(format!("`{}` {reason}", char::from(b'A' + letter - 1))),
            _ => Fault::input(format!("state {given} {reason}")),
        })?;
        self.highest_state = self.highest_state.max(given as u8);
        self.rows.add(run, state)
    }

    fn end_layers(&mut self, count: u64) -> Result<()> {
        self.rows.flush()?;
        let rows = &mut self.rows;
        let depth = count.saturating_add(self.layers.len() as u64);
        Extent([rows.size.width, rows.size.height, depth - 1])
            .checked()
            .map_err(|limit| Fault::input(limit.to_string()))?;
        rows.earlier_blocks += rows.cells.blocks().len() as u64;
        self.layers.push(std::mem::take(&mut rows.cells));
        self.layers.resize_with(depth as usize, Pattern::default);
        (rows.x, rows.y) = (0, 0);
        Ok(())
    }

    /// As [`Self::finish`], with the cells in layers, up to the last that has life.
    pub fn finish_layers(
        mut self,
        name: &str,
        ended: bool,
        document: Document,
    ) -> Result<(Vec<Pattern>, Document)> {
        self.end_layers(1).map_err(|cause| cause.at(name))?;
        let mut layers = std::mem::take(&mut self.layers);
        layers.truncate(
            layers.iter().rposition(|layer| !layer.is_empty()).map_or(0, |last| last + 1),
        );
        self.finish(name, ended, document).map(|document| (layers, document))
    }

    /// Adds the cells to the header's `document`. `ended` is whether there was a `!`.
    pub fn finish(mut self, name: &str, ended: bool, mut document: Document) -> Result<Document> {
        if !ended && self.count > 0 {
            return Err(Fault::input(format!("{name}: the file is cut off after a count")));
        }
        if self.prefix > 0 {
            return Err(Fault::input(format!(
                "{name}: the file is cut off in the middle of a state"
            )));
        }
        self.rows.flush().map_err(|cause| cause.at(name))?;
        let declared = document.size;
        let found = self.rows.size;
        if !ended && found.height == 0 && declared.area() > 0 && self.layers.is_empty() {
            let fault = Fault::input("the file is cut off: it has no cells, and no closing `!`");
            return Err(fault.at(name));
        }
        if !ended && found.height < declared.height {
            let rows = words::counted(declared.height, "row");
            let notice = format!(
                "{name}: the file may be cut off: it has no closing `!`, and only {} of its {rows}",
                found.height
            );
            document.notices.push(notice.into());
        }
        let size = Size::new(declared.width.max(found.width), declared.height.max(found.height));
        let Self { two_state, highest_state, .. } = self;
        Ok(Document { cells: self.rows.cells, size, two_state, highest_state, ..document })
    }
}

/// Whether the cells are `b` and `o` in upper case. No colour is `O`, so the test is certain.
fn is_upper_cased(body: &[u8]) -> bool {
    let mut letters =
        body.iter().take_while(|&&byte| byte != b'!').filter(|byte| byte.is_ascii_alphabetic());
    letters.clone().all(|letter| b"BO".contains(letter)) && letters.any(|&letter| letter == b'O')
}

/// Steps over a comment line or an unusual blank at `at`. Anything else there is an error.
fn skip_filler(text: &Text, at: usize, header: &mut Header<'_>) -> Result<usize> {
    let (before, rest) = text.contents.split_at(at);
    let starts_line = || {
        matches!(before.trim_end_matches([' ', '\t']).chars().next_back(), None | Some('\n' | '\r'))
    };
    match rest.chars().next() {
        Some('#') if starts_line() => {
            let line = rest.split(['\n', '\r']).next().unwrap_or(rest);
            header.read_comment(text, line).map(|_| at + line.len())
        }
        Some(blank) if is_blank(blank) => Ok(at + blank.len_utf8()),
        other => {
            let shown = other.unwrap_or_default().escape_debug();
            Err(text.error_at(at, format!("unexpected `{shown}` in the cell data")))
        }
    }
}

/// A pattern being filled from left to right and top to bottom.
#[derive(Default)]
struct Rows {
    cells: Pattern,
    size: Size,
    allowance: Allowance,
    /// The blocks of finished layers, which also count against the allowance.
    earlier_blocks: u64,
    x: u64,
    y: u64,
    /// The 64 cells around `x`, not yet in the pattern.
    words: BitPlanes<u64>,
}

impl Rows {
    fn add(&mut self, run: u64, colour: State) -> Result<()> {
        let end = within_limit(self.x, run)?;
        if !colour.is_empty() {
            // The run may share blocks with the rows above, so only its own length can be checked in advance.
            if run >= 64 {
                self.allowance.check_blocks(run / 64)?;
            }
            self.size = Size::new(self.size.width.max(end), self.size.height.max(self.y + 1));
            while end / 64 > self.x / 64 {
                self.paint(64 - self.x % 64, colour);
                self.flush()?;
                self.x = (self.x | 63) + 1;
            }
            if end > self.x {
                self.paint(end - self.x, colour);
            }
        } else if end / 64 > self.x / 64 {
            self.flush()?;
        }
        self.x = end;
        Ok(())
    }

    fn skip_down(&mut self, rows: u64) -> Result<()> {
        self.flush()?;
        (self.x, self.y) = (0, within_limit(self.y, rows)?);
        Ok(())
    }

    fn paint(&mut self, cells: u64, colour: State) {
        let painted = colour.words(Block::columns((self.x % 64) as u32, cells as u32));
        self.words = each_bit_plane(|plane| self.words[plane] | painted[plane]);
    }

    fn flush(&mut self) -> Result<()> {
        let first = Point::new(self.x as i64 & !63, self.y as i64);
        self.cells.superpose_words(first, std::mem::take(&mut self.words));
        self.allowance.check_blocks(self.earlier_blocks + self.cells.blocks().len() as u64)
    }
}

fn within_limit(at: u64, run: u64) -> Result<u64> {
    at.checked_add(run).filter(|&end| end <= LONGEST_SPAN).ok_or_else(Rect::beyond_limit)
}
