//! Tells boards, drawings and photographs apart, and separates ink from paper.

use std::str::FromStr;

use glam::{UVec2, Vec3};
use image::{DynamicImage, GenericImageView, Rgba};

use super::THRESHOLD;
use crate::{Error, parse};

/// The most pixels that are sampled along each axis.
const MOST_SAMPLES: u32 = 200;

/// Colours nearer than this count as the same, since paper and JPEG are both uneven.
const SAME_COLOUR: f32 = 64.0;

/// What a picture is of, which decides how it becomes cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PictureKind {
    /// Each pixel is a cell, and each channel a plane.
    #[default]
    Board,
    /// A drawing or a logo, on paper of any colour.
    Ink,
    /// A photograph, whose shades become densities of small objects.
    Photo,
}

impl PictureKind {
    pub(crate) const ALL: [Self; 3] = [Self::Board, Self::Ink, Self::Photo];

    pub(crate) fn name(self) -> &'static str {
        ["board", "ink", "photo"][self as usize]
    }

    /// Guesses the kind. A board has flat colours on a dark ground, a drawing has them on a light one, and a
    /// photograph has shades.
    pub(crate) fn likely(picture: &DynamicImage) -> Self {
        let size = UVec2::from(picture.dimensions());
        let places = samples(size.y).flat_map(|y| samples(size.x).map(move |x| UVec2::new(x, y)));
        let pixels: Vec<Vec3> = places.filter_map(|place| opaque(picture, place)).collect();
        let border = border(picture);
        let paper = paper(picture);
        let is_paper = |levels: Option<Vec3>| is_same(levels, paper);
        let has_paper =
            4 * border.iter().filter(|&&levels| is_paper(levels)).count() >= 3 * border.len();

        let marks: Vec<Vec3> = pixels.iter().copied().filter(|&at| !is_paper(Some(at))).collect();
        let shaded =
            pixels.iter().filter(|&&at| at.distance(nearest_state(at)) > 0.6 * SAME_COLOUR);
        let is_shaded = 4 * shaded.count() > pixels.len();
        let is_on_light = paper.is_some_and(|paper| paper.max_element() > THRESHOLD);
        if has_paper && is_on_light && !marks.is_empty() {
            let is_drawn = has_few_colours(&marks) || 4 * marks.len() < pixels.len();
            if is_drawn { Self::Ink } else { Self::Photo }
        } else if is_shaded && !has_few_colours(&pixels) {
            Self::Photo
        } else {
            Self::Board
        }
    }
}

impl FromStr for PictureKind {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        Ok(parse::choose(text, "a kind of picture", &Self::ALL, Self::name)?)
    }
}

/// The colour of most of a picture's border, or none if that is transparent.
pub fn paper(picture: &DynamicImage) -> Option<Vec3> {
    let border = border(picture);
    let support = |&candidate: &Option<Vec3>| {
        border.iter().filter(|&&other| is_same(candidate, other)).count()
    };
    border.iter().copied().max_by_key(support).flatten()
}

/// The RGB levels of the cell for a drawing's pixel: zero for paper, and white for black ink.
pub fn inked(levels: Vec3, paper: Option<Vec3>) -> Vec3 {
    let state = nearest_state(levels);
    let is_paper = paper.is_some_and(|paper| {
        let is_papers_state = state == nearest_state(paper);
        let reach = if is_papers_state { 1.5 * SAME_COLOUR } else { SAME_COLOUR };
        levels.distance(paper) < reach.max(levels.distance(state))
            || (is_papers_state && paper.distance(state) < SAME_COLOUR)
    });
    match (is_paper, state == Vec3::ZERO) {
        (true, _) => Vec3::ZERO,
        (false, true) => Vec3::splat(255.0),
        (false, false) => state,
    }
}

fn nearest_state(levels: Vec3) -> Vec3 {
    Vec3::from(levels.cmpgt(Vec3::splat(THRESHOLD))) * 255.0
}

fn is_same(a: Option<Vec3>, b: Option<Vec3>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| a.distance(b) < SAME_COLOUR)
}

/// Whether a dozen colours cover most of the pixels. The rest may be smoothed edges.
fn has_few_colours(pixels: &[Vec3]) -> bool {
    let mut counts = vec![0; 1 << 12];
    for levels in pixels {
        let [red, green, blue] = levels.to_array().map(|level| level as usize >> 4);
        counts[red << 8 | green << 4 | blue] += 1;
    }
    counts.sort_unstable();
    5 * counts.iter().rev().take(12).sum::<usize>() >= 4 * pixels.len()
}

fn border(picture: &DynamicImage) -> Vec<Option<Vec3>> {
    let last = UVec2::from(picture.dimensions()) - 1;
    let across = samples(last.x + 1).flat_map(|x| [UVec2::new(x, 0), last.with_x(x)]);
    let down = samples(last.y + 1).flat_map(|y| [UVec2::new(0, y), last.with_y(y)]);
    across.chain(down).map(|place| opaque(picture, place)).collect()
}

fn samples(length: u32) -> impl Iterator<Item = u32> {
    (0..length).step_by(length.div_ceil(MOST_SAMPLES) as usize)
}

fn opaque(picture: &DynamicImage, place: UVec2) -> Option<Vec3> {
    let Rgba([red, green, blue, alpha]) = picture.get_pixel(place.x, place.y);
    (f32::from(alpha) > THRESHOLD).then(|| Vec3::from([red, green, blue].map(f32::from)))
}
