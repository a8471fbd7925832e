//! Reads the runs of an RLE file straight into packed words.

use super::LONGEST_SPAN;
use crate::Result;
use crate::format::Text;
use crate::format::text::is_blank;
use crate::model::{Block, COORDINATE_LIMIT, Colour, Pattern, Point, Size};
use crate::words;

/// A file of any length may fill this many blocks (384 MiB), and one more for each of its bytes.
/// So a few bytes that declare a vast pattern are refused at once, while real files never are.
const BLOCKS_FOR_ANY_FILE: u64 = 1 << 18;

pub struct Body {
    pub cells: Pattern,
    /// From the first row and column to the last live cell.
    pub size: Size,
    pub two_state: bool,
}

/// Reads from byte `start` to the `!`, or to the end if there is none.
pub fn read(text: &Text<'_>, start: usize, history: bool, colour: Colour) -> Result<Body> {
    let bytes = text.contents.as_bytes();
    let most_blocks = (BLOCKS_FOR_ANY_FILE + bytes.len() as u64).min(Pattern::BLOCK_LIMIT);
    let mut rows = Rows { most_blocks, ..Rows::default() };
    let shouted = is_shouted(&bytes[start..]);
    let (mut at, mut count, mut two_state) = (start, 0_u64, false);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        let state = match byte {
            b'0'..=b'9' => {
                count = count.saturating_mul(10).saturating_add((byte - b'0').into());
                continue;
            }
            b' ' | b'\t' | b'\n' | b'\r' => continue,
            b'!' => break,
            b'$' => None,
            b'b' | b'.' => Some(Colour::EMPTY),
            b'B' if shouted => Some(Colour::EMPTY),
            b'A'..=b'X' if history && (byte - b'A') % 2 == 1 => Some(Colour::EMPTY),
            b'A'..=b'G' if !history => Some(Colour::from_state(byte - b'A' + 1)),
            b'p'..=b'y' if bytes.get(at).is_some_and(u8::is_ascii_uppercase) && !shouted => {
                return Err(
                    text.error_at(at - 1, "this state is beyond the seven colours, `A` to `G`")
                );
            }
            _ if byte.is_ascii_lowercase()
                || (history && byte.is_ascii_uppercase())
                || (shouted && byte == b'O') =>
            {
                two_state = true;
                Some(colour)
            }
            _ => {
                at = skip_filler(text, at - 1)?;
                continue;
            }
        };
        let run = std::mem::take(&mut count).max(1);
        let added = match state {
            Some(colour) => rows.add(run, colour),
            None => rows.skip_down(run),
        };
        added.map_err(|fault| text.error_at(at - 1, fault))?;
    }
    if count > 0 && at == bytes.len() && !bytes.ends_with(b"!") {
        return Err(
            text.error_at(text.contents.trim_end().len(), "the file is cut off after a count")
        );
    }
    rows.flush();
    Ok(Body { cells: rows.cells, size: rows.size, two_state })
}

/// Whether two-state cells have been put in capitals. `O` is no colour, so that is not a guess.
fn is_shouted(body: &[u8]) -> bool {
    let mut letters =
        body.iter().take_while(|&&byte| byte != b'!').filter(|byte| byte.is_ascii_alphabetic());
    letters.clone().all(|letter| b"BO".contains(letter)) && letters.any(|&letter| letter == b'O')
}

/// Steps over a comment line or an unusual blank at `at`. Anything else there is an error.
fn skip_filler(text: &Text<'_>, at: usize) -> Result<usize> {
    let (before, rest) = text.contents.split_at(at);
    let starts_line = || before.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    match rest.chars().next() {
        Some('#') if starts_line() => Ok(at + rest.find(['\n', '\r']).unwrap_or(rest.len())),
        Some(blank) if is_blank(blank) => Ok(at + blank.len_utf8()),
        Some(state @ 'H'..='X') => {
            Err(text.error_at(at, format!("`{state}` is beyond the seven colours, `A` to `G`")))
        }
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
    most_blocks: u64,
    x: u64,
    y: u64,
    /// The 64 cells around `x`, not yet in the pattern.
    words: [u64; 3],
}

impl Rows {
    fn add(&mut self, run: u64, colour: Colour) -> std::result::Result<(), String> {
        let end = within_limit(self.x, run)?;
        if colour.is_alive() {
            if run / 64 + self.cells.blocks().len() as u64 > self.most_blocks {
                self.check_room(run)?;
            }
            self.size = Size::new(self.size.width.max(end), self.y + 1);
            while end / 64 > self.x / 64 {
                self.paint(64 - self.x % 64, colour);
                self.flush();
                self.x = (self.x | 63) + 1;
            }
            if end > self.x {
                self.paint(end - self.x, colour);
            }
        } else if end / 64 > self.x / 64 {
            self.flush();
        }
        self.x = end;
        Ok(())
    }

    /// A run may lie in blocks that the rows above have made, so it is refused only if it cannot.
    fn check_room(&self, run: u64) -> std::result::Result<(), String> {
        if (run / 64).max(self.cells.blocks().len() as u64) <= self.most_blocks {
            return Ok(());
        }
        let limit = words::memory(u128::from(self.most_blocks) * size_of::<Block>() as u128);
        Err(format!(
            "these cells would fill more than {limit}, the limit for a file of this length"
        ))
    }

    fn skip_down(&mut self, rows: u64) -> std::result::Result<(), String> {
        self.flush();
        (self.x, self.y) = (0, within_limit(self.y, rows)?);
        Ok(())
    }

    fn paint(&mut self, cells: u64, colour: Colour) {
        let painted = colour.words(Block::columns((self.x % 64) as u32, cells as u32));
        self.words = [0, 1, 2].map(|plane| self.words[plane] | painted[plane]);
    }

    fn flush(&mut self) {
        let first = Point::new(self.x as i64 & !63, self.y as i64);
        self.cells.superpose_words(first, std::mem::take(&mut self.words));
    }
}

fn within_limit(at: u64, run: u64) -> std::result::Result<u64, String> {
    let end = at.checked_add(run).filter(|&end| end <= LONGEST_SPAN);
    end.ok_or_else(|| {
        format!(
            "this run goes beyond the limit of ±{} for coordinates",
            words::grouped(COORDINATE_LIMIT as u64)
        )
    })
}
