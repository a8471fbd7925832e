//! Reads and writes pattern files, independently of the engines.

mod alphabet;
pub mod apgcode;
mod archive;
mod code;
pub mod coordinates;
mod destination;
mod detect;
mod document;
mod fields;
mod file;
pub mod golly;
mod grid;
pub mod hashsoup;
mod header;
mod identity;
mod input;
mod list;
pub mod macrocell;
mod markup;
mod mcell;
mod notes;
mod picture;
pub mod rle;
pub mod rle3;
pub mod rows;
pub mod rules;
mod scratch;
mod script;
mod stream;
mod table;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;

pub use code::{is_code, world_suffix};
pub use destination::{Destination, Draft, Staged, has_extension};
pub use detect::is_volume;
pub use document::{Document, Overrides};
pub use file::File;
pub use identity::{Place, Role, check_claims};
pub use input::{Input, shown_name};
pub use list::starts_with_value;
pub use notes::Notes;
pub use picture::{MOST_PIXELS, PictureKind, PictureOptions, decompose, fitted};
pub use scratch::Scratch;
pub use script::Label;
#[cfg(feature = "window")]
pub use script::Presentation;
pub use stream::TextStream;
pub use text::Text;

use self::detect::TextFormat;
use self::header::Header;
use crate::fault::{Fault, Result};
use crate::model::{Board, Colour, Rule, State};

/// How the user wants a file read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading<'a> {
    /// The colour for live cells that have none in the file. The default is white, or state 1.
    pub colour: Option<State>,
    /// Overrides the file's rule.
    pub rule: Option<Rule>,
    /// The file's folder, which is searched for a `.rule` file.
    pub folder: Option<&'a Path>,
}

impl Reading<'_> {
    /// For cells to be placed on another board. Keeps only the live cells of an annotated pattern.
    pub const FIGURE: Self = Self { colour: None, rule: Some(Rule::CONWAY), folder: None };
}

pub enum Contents<'a> {
    Picture(image::DynamicImage),
    Text(Box<TextStream<'a>>),
}

#[cfg(feature = "window")]
pub fn is_picture(input: &Input<'_>) -> bool {
    detect::picture_format(input).is_some()
}

/// Decodes a picture, or starts to decode text. The text need not be a pattern.
pub fn open(mut input: Input<'_>) -> Result<Contents<'_>> {
    Ok(match detect::picture_format(&input) {
        Some(format) => Contents::Picture(picture::decode(&mut input, format)?),
        None => Contents::Text(TextStream::new(input).into()),
    })
}

/// Reads a file that must be a picture.
pub fn read_picture(input: Input<'_>) -> Result<image::DynamicImage> {
    let refusal = input.unreadable("it is not a PNG, JPEG, GIF, BMP, WebP, TIFF or PNM picture");
    if let Contents::Picture(picture) = open(input)? { Ok(picture) } else { Err(refusal) }
}

/// Reads a pattern in any format, and expands any quadtree. A picture is read as a cell for each pixel.
pub fn read(input: Input<'_>, reading: Reading<'_>) -> Result<Document> {
    let name = input.name.clone();
    let colour = reading.colour.unwrap_or(reading.rule.unwrap_or_default().layout().plain_cell());
    match open(input)? {
        Contents::Picture(picture) => decompose(&picture, &name, PictureOptions::default(), colour),
        Contents::Text(mut stream) => read_text(&mut stream, reading)?.laid_out(stream.name()),
    }
}

/// Reads RLE3, or a flat pattern in any format as one layer.
pub fn read_volume(input: Input<'_>, colour: Option<Colour>) -> Result<rle3::VolumeDocument> {
    let reading = Reading { colour: colour.map(State::from), ..Reading::FIGURE };
    let name = input.name.clone();
    match open(input)? {
        Contents::Picture(picture) => {
            let colour = colour.unwrap_or(Colour::WHITE);
            decompose(&picture, &name, PictureOptions::default(), colour.into()).map(Into::into)
        }
        Contents::Text(mut stream) => match stream.peek(is_volume)? {
            true => rle3::read(&mut stream, colour.unwrap_or(Colour::WHITE)),
            false => read_text(&mut stream, reading)?.laid_out(stream.name()).map(Into::into),
        },
    }
}

/// Reads a pattern that is already in memory, with its plain cells white.
pub fn read_str(name: &str, text: &str) -> Result<Document> {
    read(Input::new(name, text.as_bytes(), false)?, Reading::default())
}

pub fn read_text(stream: &mut TextStream<'_>, reading: Reading<'_>) -> Result<Document> {
    stream.rewrite(markup::without_markup)?;
    if stream.peek(is_volume)? {
        let fault = Fault::input("this is a volume, where a flat pattern is needed");
        return Err(fault.at(stream.name()));
    }
    let header = Header::new(reading, stream.input.archive.clone());
    if stream.peek(mcell::is_mcell)? {
        return mcell::read(stream, header);
    }
    read_cells(stream, header)
}

/// Reads the leading comments, then detects the format from the cells and reads them.
fn read_cells(stream: &mut TextStream<'_>, mut header: Header<'_>) -> Result<Document> {
    if let Some(format) = stream.peek(detect::rows_of_hashes)? {
        return read_as(format, stream, header);
    }
    let mut has_lines = false;
    let has_cells = stream.skip_lines_while(|text, line| {
        has_lines = true;
        header.read_comment(text, line)
    })?;
    if has_cells {
        if stream.peek(|text| is_code(text.contents.trim_start()))? {
            return stream.peek(|text| code::read(text, header))?;
        }
        let format = stream.peek(|text| detect::text_format(text, header.is_declared))??;
        return read_as(format, stream, header);
    }
    if header.is_declared {
        return header.finish(stream.name());
    }
    header.hash_ambiguity.or(header.spreadsheet_error).map_or(Ok(()), Err)?;
    let what = if has_lines { "has only comments" } else { "is empty" };
    Err(Fault::input(format!("{}: the file {what}", stream.name())))
}

fn read_as(
    format: TextFormat,
    stream: &mut TextStream<'_>,
    header: Header<'_>,
) -> Result<Document> {
    match format {
        TextFormat::Rle => rle::read(stream, header),
        TextFormat::Rows(alphabet) => rows::read(stream, header, alphabet),
        TextFormat::SizedRows(alphabet) => rows::read_sized(stream, header, alphabet),
        TextFormat::Table => table::read(stream, header),
        TextFormat::List => list::read(stream, header),
        TextFormat::Coordinates => coordinates::read(stream, header),
        TextFormat::Macrocell => macrocell::read(stream, header),
    }
}

impl Board {
    /// Reads RLE, with its position, generation, rule, colour law and space. `o` is a white cell.
    /// As in Golly, a pattern larger than its own `:T` or `:P` grid is cut to fit. The other text
    /// formats are read too, since a format is told by its content.
    pub fn from_rle(rle: &str) -> crate::Result<Self> {
        Ok(read_str("RLE", rle)?.into_board("RLE", &Overrides::default(), &mut Vec::new())?)
    }

    /// Writes RLE from which [`Board::from_rle`] gives back exactly this board.
    pub fn write_rle(&self, mut out: impl std::io::Write) -> std::io::Result<()> {
        let census = self.pattern.census();
        let notes = Notes::default();
        let mut writer = rle::Writer::new(&mut out, self.world, self.generation, census, &notes)?;
        writer.band(&self.pattern)?;
        writer.finish()
    }
}
