//! A contact sheet: small pictures of patterns in rows, with some text under each.

use glam::{UVec2, Vec3};
use image::{Rgb, RgbImage, imageops};

use super::caption::TextPainter;
use crate::fault::Result;
use crate::model::Board;
use crate::render::preview;
use crate::study::search::{Find, Finds, Haul};
use crate::words;

const ACROSS: u32 = 6;
const PICTURE: UVec2 = UVec2::new(232, 152);
const GAP: u32 = 16;

/// The height of a line under a picture, and of a line of a heading.
const LINE: u32 = 16;
const HEADING_LINE: u32 = 24;

/// The most lines that any one text is given.
const MOST_LINES: usize = 5;

const PAPER: Rgb<u8> = Rgb([32, 34, 40]);
const INK: Vec3 = Vec3::splat(240.0);
const FAINT: Vec3 = Vec3::new(160.0, 166.0, 178.0);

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
    let mut bands = vec![heading(caption, width)?];
    for (title, cards) in sections {
        bands.push(heading(title, width)?);
        for row in cards.chunks(ACROSS as usize) {
            bands.push(row_of_cards(row, width)?);
        }
    }
    let height = bands.iter().map(RgbImage::height).sum();
    let channels = bands.into_iter().flat_map(RgbImage::into_raw).collect();
    Ok(RgbImage::from_raw(width, height, channels).unwrap_or_default())
}

fn heading(text: &str, width: u32) -> Result<RgbImage> {
    let mut band = RgbImage::from_pixel(width, GAP + MOST_LINES as u32 * HEADING_LINE, PAPER);
    let corner = UVec2::splat(GAP).with_y(GAP / 2);
    let bottom = write(&mut band, text, corner, width - 2 * GAP, HEADING_LINE, INK)?;
    Ok(imageops::crop_imm(&band, 0, 0, width, bottom + GAP / 2).to_image())
}

fn row_of_cards(cards: &[Card], width: u32) -> Result<RgbImage> {
    let texts = cards.iter().map(|card| 1 + card.details.len()).max().unwrap_or(0);
    let room = PICTURE.y + GAP + (texts * MOST_LINES) as u32 * LINE;
    let mut band = RgbImage::from_pixel(width, room, PAPER);
    let mut bottom = 0;
    for (card, column) in cards.iter().zip(0..) {
        let mut corner = UVec2::new(GAP + column * (PICTURE.x + GAP), PICTURE.y + GAP / 4);
        imageops::replace(&mut band, &preview(&card.board, PICTURE)?, corner.x.into(), 0);
        let details = card.details.iter().map(|text| (text, FAINT));
        for (text, ink) in [(&card.title, INK)].into_iter().chain(details) {
            corner.y = write(&mut band, text, corner, PICTURE.x, LINE, ink)?;
        }
        bottom = bottom.max(corner.y);
    }
    Ok(imageops::crop_imm(&band, 0, 0, width, bottom + GAP / 2).to_image())
}

/// Draws text in lines of up to `width` pixels, and returns the y below them.
fn write(
    band: &mut RgbImage,
    text: &str,
    mut corner: UVec2,
    width: u32,
    line: u32,
    ink: Vec3,
) -> Result<u32> {
    let mut painter = TextPainter::plain(band, line as f32, ink)?;
    for text in painter.wrapped(text, width as f32).iter().take(MOST_LINES) {
        painter.write(text, corner.as_vec2());
        corner.y += line;
    }
    Ok(corner.y)
}
