//! A contact sheet: small pictures of patterns in rows, with some text under each.

use font8x8::legacy::BASIC_LEGACY;
use glam::UVec2;
use image::{Rgb, RgbImage, imageops};

use crate::fault::Result;
use crate::model::Board;
use crate::render::preview;
use crate::study::search::{Find, Finds, Haul};
use crate::words;

const ACROSS: u32 = 6;
const PICTURE: UVec2 = UVec2::new(232, 152);
const GAP: u32 = 16;

/// The side of a letter, and the height of a line.
const LETTER: u32 = 8;
const LINE: u32 = 12;

const PAPER: Rgb<u8> = Rgb([32, 34, 40]);
const INK: Rgb<u8> = Rgb([240, 240, 240]);
const FAINT: Rgb<u8> = Rgb([160, 166, 178]);

type Line = (String, Rgb<u8>);

/// One picture of a sheet, with the text under it.
pub struct Card {
    pub board: Board,
    pub title: String,
    pub details: Vec<String>,
}

pub fn finds_sheet(haul: &Haul) -> Result<RgbImage> {
    let card = |find: Find| {
        let count =
            find.code.as_ref().map_or(String::new(), |_| words::counted(find.number, "time"));
        Ok(Card { board: find.board()?, title: find.title, details: vec![count, find.source] })
    };
    let section =
        |kind: Finds| Ok((kind.heading, kind.finds.into_iter().map(card).collect::<Result<_>>()?));
    sheet(
        &haul.caption(),
        &haul.finds(ACROSS as usize).into_iter().map(section).collect::<Result<Vec<_>>>()?,
    )
}

/// Draws sections of cards, each under its heading.
pub fn sheet(caption: &str, sections: &[(&str, Vec<Card>)]) -> Result<RgbImage> {
    let width = ACROSS * (PICTURE.x + GAP) + GAP;
    let mut bands = vec![heading(caption, width)];
    for (title, cards) in sections {
        bands.push(heading(title, width));
        for row in cards.chunks(ACROSS as usize) {
            let labels: Vec<Vec<Line>> = row.iter().map(label).collect();
            let lines = labels.iter().map(Vec::len).max().unwrap_or(0) as u32;
            let mut band = RgbImage::from_pixel(width, PICTURE.y + (lines + 1) * LINE, PAPER);
            for ((card, label), column) in row.iter().zip(&labels).zip(0..) {
                let x = GAP + column * (PICTURE.x + GAP);
                imageops::replace(&mut band, &preview(&card.board, PICTURE)?, x.into(), 0);
                write(&mut band, UVec2::new(x, PICTURE.y + LINE / 2), label, 1);
            }
            bands.push(band);
        }
    }
    let height = bands.iter().map(RgbImage::height).sum();
    let channels = bands.into_iter().flat_map(RgbImage::into_raw).collect();
    Ok(RgbImage::from_raw(width, height, channels).unwrap_or_default())
}

fn heading(text: &str, width: u32) -> RgbImage {
    let lines = wrapped(text, (width - 2 * GAP) / 2, INK);
    let mut band = RgbImage::from_pixel(width, 2 * LINE * lines.len() as u32 + GAP, PAPER);
    write(&mut band, UVec2::splat(GAP), &lines, 2);
    band
}

fn label(card: &Card) -> Vec<Line> {
    let details = card.details.iter().flat_map(|text| wrapped(text, PICTURE.x, FAINT));
    wrapped(&card.title, PICTURE.x, INK).into_iter().chain(details).collect()
}

/// Wraps text to `width` pixels, at a space, `/` or `@` if possible. The font has only ASCII.
fn wrapped(text: &str, width: u32, ink: Rgb<u8>) -> Vec<Line> {
    const MOST_LINES: usize = 5;
    let text = text.replace('×', "x").replace(|letter: char| !letter.is_ascii(), "?");
    let most = (width / LETTER) as usize;
    let mut lines = Vec::new();
    let mut rest = &text[..];
    while !rest.is_empty() && lines.len() < MOST_LINES {
        let last_break = || rest[..most].rfind([' ', '/', '@']).map_or(most, |at| at + 1);
        let line;
        (line, rest) = rest.split_at(if rest.len() > most { last_break() } else { rest.len() });
        lines.push((line.into(), ink));
    }
    lines
}

/// Draws text, with each dot of the font `scale` pixels across.
fn write(sheet: &mut RgbImage, corner: UVec2, lines: &[Line], scale: u32) {
    for ((text, ink), row) in lines.iter().zip(0..) {
        for (letter, column) in text.bytes().zip(0..) {
            let place = corner + UVec2::new(column * LETTER, row * LINE) * scale;
            let glyph = BASIC_LEGACY[usize::from(letter)];
            let side = LETTER * scale;
            for (x, y) in (0..side * side).map(|dot| (dot % side, dot / side)) {
                if glyph[(y / scale) as usize] >> (x / scale) & 1 == 1 {
                    sheet.put_pixel(place.x + x, place.y + y, *ink);
                }
            }
        }
    }
}
