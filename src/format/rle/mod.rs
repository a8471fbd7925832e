//! Run-length encoding, as in Golly and on LifeWiki, with the letters `A` to `G` for colours.

mod cells;
mod header;
#[cfg(test)]
mod tests;
mod write;

pub use write::write;

use super::{Document, Overrides, Text};
use crate::Result;
use crate::model::{Board, COORDINATE_LIMIT, Colour, Size};

/// From one end of the range of coordinates to the other.
const LONGEST_SPAN: u64 = 2 * COORDINATE_LIMIT as u64 + 1;

/// Reads a file in which `o` stands for a cell of `colour`.
pub fn read(text: &Text<'_>, colour: Colour) -> Result<Document> {
    let header = header::read(text)?;
    let body = cells::read(text, header.body, header.history, colour)?;
    let declared = header.document.size;
    let size =
        Size::new(declared.width.max(body.size.width), declared.height.max(body.size.height));
    Ok(Document { cells: body.cells, size, two_state: body.two_state, ..header.document })
}

impl Board {
    /// Reads RLE, with its position, generation, rule, colour law and space. `o` is a white cell.
    /// As in Golly, a pattern larger than its own `:T` or `:P` grid is cut to fit.
    pub fn from_rle(rle: &str) -> Result<Self> {
        let text = Text::decode("RLE", rle.as_bytes());
        read(&text, Colour::WHITE)?.into_board(text.name, &Overrides::default(), &mut Vec::new())
    }

    /// Writes RLE from which [`Board::from_rle`] gives back exactly this board.
    pub fn write_rle(&self, mut out: impl std::io::Write) -> std::io::Result<()> {
        write(self, &mut out)
    }
}
