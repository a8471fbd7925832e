//! A picture, decomposed into the three planes.

mod kind;

use std::io::Cursor;

use glam::{UVec2, Vec3};
use image::{
    DynamicImage, GenericImageView, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgba,
};

pub use self::kind::PictureKind;
use super::{Document, Input};
use crate::fault::{Fault, Result};
use crate::model::{Colour, Pattern, Point, Size, State, padded_planes};
use crate::{host, words};

pub const MOST_PIXELS: u128 = if host::IS_PAGE { 1 << 26 } else { 1 << 28 };
const LONGEST_FILE: u64 = 1 << 29;

/// 2²⁸ pixels of three bytes.
const MOST_DECODED: u64 = 3 << 28;

/// A channel is alive, and a pixel is opaque, from a level of 128.
const THRESHOLD: f32 = 127.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PictureOptions {
    /// Whether the picture is a drawing, whose paper becomes empty cells.
    pub is_ink: bool,
    /// Diffuses the rounding error to nearby cells, so that shades become densities.
    pub dither: bool,
    pub invert: bool,
    /// The picture is made as large as fits in this.
    pub size: Option<Size>,
}

/// Turns a picture into cells, which get `colour` if they are all white. Errors start with `name`.
pub fn decompose(
    picture: &DynamicImage,
    name: &str,
    options: PictureOptions,
    colour: State,
) -> Result<Document> {
    let pixels = UVec2::from(picture.dimensions());
    let size = options
        .size
        .map_or(Size::new(pixels.x.into(), pixels.y.into()), |room| fitted(pixels, room));
    check_size(size).map_err(|cause| cause.at(format_args!("{name}, scaled to the board")))?;

    let scaled = UVec2::new(size.width as u32, size.height as u32);
    let mut cells = cells_of(picture, scaled, options);
    if cells.is_empty() && is_black_on_transparent(picture) {
        cells = cells_of(picture, scaled, PictureOptions { invert: true, ..options });
    }
    let two_state = cells.census().population.is_all_white();
    if two_state && colour != Colour::WHITE.into() {
        cells = cells.painted(colour);
    }
    Ok(Document { cells, size, two_state, is_picture: true, ..Document::default() })
}

pub fn decode(input: &mut Input<'_>, format: ImageFormat) -> Result<DynamicImage> {
    const PIECE: u64 = 1 << 22;
    let mut bytes = Vec::new();
    while (bytes.len() as u64).is_multiple_of(PIECE) {
        let piece = input.read(PIECE)?;
        if piece.is_empty() {
            break;
        }
        bytes.extend(piece);
        if bytes.len() as u64 > LONGEST_FILE {
            let limit = words::memory(LONGEST_FILE.into());
            return Err(input.unreadable(format!("it is over the limit of {limit} for a picture")));
        }
    }
    let too_large = || {
        let limit = words::memory(MOST_DECODED.into());
        input.unreadable(format!("its pixels would take more than the limit of {limit}"))
    };
    let failed = |cause: ImageError| match cause {
        ImageError::Limits(_) => too_large(),
        ImageError::IoError(_) => input.unreadable("the picture is cut off"),
        other => input.unreadable(other),
    };
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    check_size(Size::new(width.into(), height.into())).map_err(|cause| input.unreadable(cause))?;
    host::check_memory(decoder.total_bytes().min(MOST_DECODED).into(), &input.name)?;
    if decoder.total_bytes() > MOST_DECODED {
        return Err(too_large());
    }
    let orientation = decoder.orientation().map_err(failed)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(failed)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// Whether some pixels are transparent, and none of the others has a live channel.
fn is_black_on_transparent(picture: &DynamicImage) -> bool {
    let is_high = |level: &u8| f32::from(*level) > THRESHOLD;
    let pixels = || picture.pixels().map(|(_, _, Rgba(levels))| levels);
    picture.color().has_alpha()
        && pixels().any(|[.., alpha]| !is_high(&alpha))
        && pixels().all(|[channels @ .., alpha]| !is_high(&alpha) || !channels.iter().any(is_high))
}

fn check_size(size: Size) -> Result<()> {
    const LONGEST_SIDE: u64 = 1 << 20;
    if !(1..=MOST_PIXELS).contains(&size.area()) || size.width.max(size.height) > LONGEST_SIDE {
        let all = words::grouped(MOST_PIXELS);
        let side = words::grouped(LONGEST_SIDE);
        return Err(Fault::input(format!(
            "it is {size} pixels, but the limit is 1 to {all} in all and {side} a side"
        )));
    }
    Ok(())
}

/// The largest size of the picture's shape within `room`.
pub fn fitted(pixels: UVec2, room: Size) -> Size {
    let scaled = |length: u64, own: u32, other: u32| {
        let rounded =
            (u128::from(length) * u128::from(own) + u128::from(other / 2)) / u128::from(other);
        rounded.clamp(1, u64::MAX.into()) as u64
    };
    let width = scaled(room.height, pixels.x, pixels.y).min(room.width);
    Size::new(width, scaled(room.width, pixels.y, pixels.x).min(room.height))
}

/// Dithers by Floyd–Steinberg error diffusion.
fn cells_of(picture: &DynamicImage, size: UVec2, options: PictureOptions) -> Pattern {
    let mut cells = Pattern::default();
    let paper = options.is_ink.then(|| kind::paper(picture));
    // The errors for this row and the next, with a spare cell at each end.
    let mut errors = [(); 2].map(|()| vec![Vec3::ZERO; size.x as usize + 2]);
    for y in 0..size.y {
        let mut words = [0; 3];
        for x in 0..size.x {
            let at = x as usize + 1;
            if let Some(levels) = sample(picture, UVec2::new(x, y), size) {
                let levels = paper.map_or(levels, |paper| kind::inked(levels, paper));
                let levels = if options.invert { 255.0 - levels } else { levels } + errors[0][at];
                let alive = levels.cmpgt(Vec3::splat(THRESHOLD));
                words =
                    [0, 1, 2].map(|plane| words[plane] | u64::from(alive.test(plane)) << (x % 64));
                if options.dither {
                    let lost = (levels - Vec3::from(alive) * 255.0) / 16.0;
                    for (row, place, share) in
                        [(0, at + 1, 7.0), (1, at - 1, 3.0), (1, at, 5.0), (1, at + 1, 1.0)]
                    {
                        errors[row][place] += lost * share;
                    }
                }
            }
            if x % 64 == 63 || x + 1 == size.x {
                let first = Point::new((x & !63).into(), y.into());
                cells.superpose_words(first, padded_planes(&std::mem::take(&mut words)));
            }
        }
        errors.reverse();
        errors[1].fill(Vec3::ZERO);
    }
    cells
}

/// The mean of the pixels under a cell, unless they are more transparent than not.
fn sample(picture: &DynamicImage, cell: UVec2, size: UVec2) -> Option<Vec3> {
    let pixels = UVec2::from(picture.dimensions());
    let place =
        |cell: UVec2| (cell.as_u64vec2() * pixels.as_u64vec2() / size.as_u64vec2()).as_uvec2();
    let (first, end) =
        if size == pixels { (cell, cell + 1) } else { (place(cell), place(cell + 1)) };
    let end = end.max(first + 1);
    let mut sum = glam::U64Vec3::ZERO;
    let mut opacity = 0;
    for y in first.y..end.y {
        for x in first.x..end.x {
            let Rgba([red, green, blue, alpha]) = picture.get_pixel(x, y);
            sum += glam::U8Vec3::new(red, green, blue).as_u64vec3() * u64::from(alpha);
            opacity += u64::from(alpha);
        }
    }
    let is_opaque = opacity as f32 > THRESHOLD * (end - first).element_product() as f32;
    is_opaque.then(|| sum.as_vec3() / opacity as f32)
}
