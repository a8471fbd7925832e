//! Run-length encoding, as in Golly and on LifeWiki, with the letters `A` to `G` for colours.

mod cells;
mod fields;
mod grid;
mod header;
#[cfg(test)]
mod tests;
mod write;

pub use write::Writer;

use self::cells::Cells;
use self::header::Header;
use super::{Document, Overrides, TextStream};
use crate::Result;
use crate::model::{Board, COORDINATE_LIMIT, Colour};

/// From one end of the range of coordinates to the other.
const LONGEST_SPAN: u64 = 2 * COORDINATE_LIMIT as u64 + 1;

/// Reads a file in which `o` stands for a cell of `colour`.
pub fn read(mut stream: TextStream<'_>, colour: Colour) -> Result<Document> {
    let mut header = Header::default();
    while let Some(text) = stream.next_piece()? {
        let Some(start) = header.read(&text)? else { continue };
        let mut cells = Cells::new(&text.contents[start..], header.history, colour);
        let mut ended = cells.read(&text, start)?;
        while !ended && let Some(text) = stream.next_piece()? {
            ended = cells.read(&text, 0)?;
        }
        return cells.finish(stream.name(), ended, header.finish(stream.name())?);
    }
    header.check_was_found(stream.name())?;
    Cells::new("", false, colour).finish(stream.name(), false, header.finish(stream.name())?)
}

impl Board {
    /// Reads RLE, with its position, generation, rule, colour law and space. `o` is a white cell.
    /// As in Golly, a pattern larger than its own `:T` or `:P` grid is cut to fit.
    pub fn from_rle(rle: &str) -> Result<Self> {
        let document = read(TextStream::new("RLE", rle.as_bytes()), Colour::WHITE)?;
        document.into_board("RLE", &Overrides::default(), &mut Vec::new())
    }

    /// Writes RLE from which [`Board::from_rle`] gives back exactly this board.
    pub fn write_rle(&self, mut out: impl std::io::Write) -> std::io::Result<()> {
        let mut writer = Writer::new(&mut out, self.world, self.generation, self.pattern.census())?;
        writer.band(&self.pattern)?;
        writer.finish()
    }
}
