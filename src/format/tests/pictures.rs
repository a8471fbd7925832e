//! Pictures, decomposed into planes.

use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};

use super::*;

const PLAIN: PictureOptions =
    PictureOptions { is_ink: false, dither: false, invert: false, size: None };
const INVERTED: PictureOptions = PictureOptions { invert: true, ..PLAIN };

pub fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    encoded(picture, ImageFormat::Png)
}

/// The eight states in two rows, each a square of `side` pixels.
pub fn swatches(side: u32) -> RgbImage {
    RgbImage::from_fn(4 * side, 2 * side, |x, y| {
        let state = x / side + y / side * 4;
        Rgb([0, 1, 2].map(|plane| 255 * (state >> plane & 1) as u8))
    })
}

fn read_as(bytes: &[u8], options: PictureOptions) -> Result<Document> {
    let picture = read_picture(Input::new("test", bytes, false)?)?;
    decompose(&picture, "test", options, Colour::WHITE.into())
}

fn decomposed(bytes: &[u8], options: PictureOptions) -> Pattern {
    read_as(bytes, options).unwrap().cells
}

fn sized(width: u64, height: u64) -> PictureOptions {
    PictureOptions { size: Some(Size::new(width, height)), ..PLAIN }
}

#[test]
fn every_kind_of_picture_gives_the_seven_colours_at_the_boards_size() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::Bmp] {
        let file = encoded(swatches(16), format);
        assert_eq!(decomposed(&file, sized(4, 2)), cells(".ABC$DEFG!"), "{format:?}");
        assert_eq!(decomposed(&gzipped(&file), sized(4, 100)), cells(".ABC$DEFG!"), "{format:?}");
    }
    let small = png(swatches(1));
    assert_eq!(decomposed(&small, sized(9, 4)), cells("2.2A2B2C$2.2A2B2C$2D2E2F2G$2D2E2F2G!"));
    assert_eq!(decomposed(&small, INVERTED), cells("GFED$CBA!"));
}

#[test]
fn a_channel_is_alive_from_128_and_a_transparent_pixel_is_empty() {
    let pixels = [[127, 128, 0, 255], [255, 255, 255, 127], [255, 0, 255, 128], [0, 0, 0, 0]];
    let file = png(RgbaImage::from_fn(4, 1, |x, _| Rgba(pixels[x as usize])));
    assert_eq!(decomposed(&file, PLAIN), cells("B.E!"));
    assert_eq!(decomposed(&file, INVERTED), cells("E.B!"));
}

#[test]
fn dithering_turns_each_channels_level_into_a_density() {
    let file = png(RgbImage::from_pixel(255, 100, Rgb([40, 128, 230])));
    let dithered = decomposed(&file, PictureOptions { dither: true, ..PLAIN });
    for (count, wanted) in
        dithered.census().population.planes().into_iter().zip([4000, 12_800, 23_000])
    {
        assert!(count.abs_diff(wanted) < 100, "{count}");
    }
}

#[test]
fn a_photograph_is_turned_as_its_camera_says() {
    let jpeg = encoded(swatches(16), ImageFormat::Jpeg);
    let quarter_turn =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let file = [&jpeg[..2], quarter_turn, &jpeg[2..]].concat();
    assert_eq!(decomposed(&file, sized(2, 4)), cells("D$EA$FB$GC!"));
}

#[test]
fn a_vast_or_broken_picture_is_refused() {
    let mut vast = encoded(swatches(1), ImageFormat::Bmp);
    vast[18..26].copy_from_slice(&[60_000_u32.to_le_bytes(); 2].concat());
    assert_refused(vast, "60000×60000 pixels");
    let file = png(swatches(64));
    assert_refused(&file[..file.len() / 2], "cut off");
    let stretched = read_as(&file, sized(1 << 40, 1 << 40));
    assert!(stretched.unwrap_err().to_string().contains("scaled to the board"));
}

#[test]
fn black_is_alive_on_a_transparent_ground_with_no_other_colour() {
    let file = |last: [u8; 4]| {
        let pixels = [[0, 0, 0, 255], [255, 255, 255, 0], [9, 9, 9, 200], last];
        png(RgbaImage::from_fn(4, 1, |x, _| Rgba(pixels[x as usize])))
    };
    assert_eq!(decomposed(&file([0; 4]), PLAIN), cells("obo!"));
    assert_eq!(decomposed(&file([0; 4]), INVERTED), cells("obo!"));
    assert_eq!(decomposed(&file([255, 0, 0, 255]), PLAIN), cells("3.A!"));
    let opaque = png(RgbaImage::from_pixel(2, 2, Rgba([0, 0, 0, 255])));
    assert!(decomposed(&opaque, PLAIN).is_empty());
}

/// A dot of each ink, side by side on paper.
fn drawing(paper: [u8; 4], inks: &[[u8; 4]]) -> RgbaImage {
    RgbaImage::from_fn(2 * inks.len() as u32 + 1, 3, |x, y| {
        Rgba(if x % 2 == 1 && y == 1 { inks[x as usize / 2] } else { paper })
    })
}

#[test]
fn ink_keeps_its_nearest_colour_on_any_paper_and_black_is_white() {
    let ink = PictureOptions { is_ink: true, ..PLAIN };
    let inks = [[10, 10, 20, 255], [200, 30, 40, 255], [30, 60, 220, 255], [20, 180, 70, 255]];
    for paper in [[255; 4], [240, 228, 200, 255], [150, 150, 150, 255], [0; 4]] {
        let file = png(drawing(paper, &inks));
        assert_eq!(decomposed(&file, ink), cells("$.G.A.D.B!"), "{paper:?}");
    }
    let smudged =
        drawing([255; 4], &[[190, 190, 190, 255], [150, 150, 255, 255], [90, 90, 255, 255]]);
    assert_eq!(decomposed(&png(smudged), ink), cells("$5.D!"));
    let on_blue = drawing([0, 0, 200, 255], &[[255; 4], [255, 255, 0, 255]]);
    assert_eq!(decomposed(&png(on_blue), ink), cells("$.G.C!"));
}

#[test]
fn a_board_a_drawing_and_a_photograph_are_told_apart() {
    let likely = |picture: DynamicImage| PictureKind::likely(&picture);
    assert_eq!(likely(swatches(16).into()), PictureKind::Board);
    assert_eq!(likely(drawing([0, 0, 0, 255], &[[255; 4]]).into()), PictureKind::Board);
    assert_eq!(likely(drawing([255; 4], &[[200, 90, 20, 255]]).into()), PictureKind::Ink);
    assert_eq!(likely(RgbImage::from_pixel(3, 3, Rgb([255; 3])).into()), PictureKind::Board);
    let shades = RgbImage::from_fn(256, 256, |x, y| Rgb([x as u8, y as u8, 128]));
    assert_eq!(likely(shades.into()), PictureKind::Photo);
}
