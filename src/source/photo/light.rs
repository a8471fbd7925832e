//! How much light a photograph has at each *site*, a square of 4×4 cells of the board.

use glam::{IVec3, UVec2};
use image::imageops::FilterType;
use image::{DynamicImage, GenericImageView, RgbImage, Rgba};

use crate::model::Size;

/// The cells across a site.
pub const SITE: i64 = 4;

/// The light of a full channel. Light is the square of a level, as it is when a board is drawn.
pub const FULL: i32 = 255 * 255;

/// A smaller picture is first enlarged with a cubic filter, since straight lines between its pixels
/// would show as creases.
const SMOOTH_SIDE: u32 = 1024;

/// The weights of two interpolated pixels add up to this.
const WHOLE: i32 = 256;

pub struct Light {
    /// In cells.
    pub size: Size,
    pub sites: UVec2,
    /// The picture, with no more pixels than there are sites.
    pixels: RgbImage,
    /// For each column of sites, the pixel to its left and the weight of the next.
    columns: Vec<(usize, i32)>,
}

impl Light {
    /// Transparent pixels are black.
    pub fn new(picture: &DynamicImage, size: Size) -> Self {
        let sites = UVec2::from([size.width, size.height].map(|side| side.div_ceil(4) as u32));
        let own = UVec2::from(picture.dimensions());
        let kept = own.min(sites);
        let shrunk = (kept != own).then(|| picture.thumbnail_exact(kept.x, kept.y));
        let picture = shrunk.as_ref().unwrap_or(picture);
        let mut pixels = RgbImage::from_fn(kept.x, kept.y, |x, y| {
            let Rgba([red, green, blue, alpha]) = picture.get_pixel(x, y);
            [red, green, blue].map(|level| (u32::from(level) * u32::from(alpha) / 255) as u8).into()
        });
        let smooth = (kept * (SMOOTH_SIDE / kept.max_element()).max(1)).min(sites);
        if smooth != kept {
            pixels = image::imageops::resize(&pixels, smooth.x, smooth.y, FilterType::CatmullRom);
        }
        let columns = (0..sites.x).map(|x| between(x, sites.x, smooth.x)).collect();
        Self { size, sites, pixels, columns }
    }

    pub fn white(size: Size) -> Self {
        Self::new(&RgbImage::from_pixel(1, 1, [255; 3].into()).into(), size)
    }

    /// Each plane's light along a row of sites.
    pub fn row(&self, y: u32) -> impl Iterator<Item = IVec3> {
        let (upper, weight) = between(y, self.sites.y, self.pixels.height());
        let levels = |x: u32, y: usize| {
            let pixel = self.pixels.get_pixel(x, (y as u32).min(self.pixels.height() - 1));
            IVec3::from(pixel.0.map(i32::from))
        };
        let mut blended: Vec<IVec3> = (0..self.pixels.width())
            .map(|x| levels(x, upper) * (WHOLE - weight) + levels(x, upper + 1) * weight)
            .collect();
        blended.extend(blended.last().copied());
        self.columns.iter().map(move |&(left, weight)| {
            // In sixteenths, so that dark shades keep their steps.
            let level: IVec3 =
                (blended[left] * (WHOLE - weight) + blended[left + 1] * weight) >> 12;
            (level * level) >> 8
        })
    }
}

/// The pixel before the middle of a site, and the weight of the pixel after.
fn between(site: u32, sites: u32, pixels: u32) -> (usize, i32) {
    let whole = i64::from(WHOLE);
    let middle = (2 * i64::from(site) + 1) * i64::from(pixels) * whole / (2 * i64::from(sites));
    let place = (middle - whole / 2).max(0);
    ((place / whole) as usize, (place % whole) as i32)
}
