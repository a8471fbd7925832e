//! Draws text on a picture: the title, the generation, a scale bar, and a shot's caption.

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont, point};
use glam::{Vec2, Vec3};
use image::RgbImage;

use crate::fault::{Fault, Result};
use crate::model::{Colour, Palette};
use crate::words;

/// The lines of text that would fill a picture's height, and the pixels in the smallest line.
const LINES_IN_A_PICTURE: f32 = 30.0;
const SMALLEST_LINE: f32 = 13.0;

/// The opacity of the rounded box behind text.
const BACKDROP_OPACITY: f32 = 0.72;

/// What the `caption` option writes on one picture.
pub struct Legend<'a> {
    pub title: &'a str,
    pub generation: u64,
    /// A volume has no scale bar.
    pub cells_per_pixel: Option<f64>,
}

pub struct TextPainter<'a> {
    picture: &'a mut RgbImage,
    font: PxScaleFont<FontRef<'static>>,
    /// The height of a line, in which all else is measured.
    line: f32,
    ink: Vec3,
    backdrop: Vec3,
}

impl<'a> TextPainter<'a> {
    pub fn on(picture: &'a mut RgbImage, palette: Palette) -> Result<Self> {
        let shorter = (picture.height() as f32).min(0.6 * picture.width() as f32);
        let line = (shorter / LINES_IN_A_PICTURE).max(SMALLEST_LINE).round();
        let ink = Vec3::splat(if palette.is_light() { 16.0 } else { 255.0 });
        let backdrop = Vec3::from(palette.of(Colour::EMPTY).map(f32::from));
        Ok(Self { backdrop, ..Self::plain(picture, line, ink)? })
    }

    /// For text of one colour, in lines of this height, with no backdrop.
    pub fn plain(picture: &'a mut RgbImage, line: f32, ink: Vec3) -> Result<Self> {
        Ok(Self { picture, font: font()?.into_scaled(line), line, ink, backdrop: Vec3::ZERO })
    }

    /// The title and the generation go in the bottom left corner, and the scale bar in the bottom right.
    pub fn legend(&mut self, Legend { title, generation, cells_per_pixel }: &Legend<'_>) {
        let Vec2 { x: width, y: height } = self.size();
        let title = self.wrapped(title, 0.55 * width).into_iter().take(2);
        let lines: Vec<String> =
            title.chain([format!("generation {}", words::grouped(*generation))]).collect();
        let bottom = height - self.line;
        self.paragraph(&lines, Vec2::new(self.line, bottom - lines.len() as f32 * self.line), 0.0);

        let Some(cells_per_pixel) = cells_per_pixel else { return };
        let cells = round_below(cells_per_pixel * f64::from(width) / 6.0);
        let length = (cells as f64 / cells_per_pixel) as f32;
        let label = cell_count(cells);
        let right = width - self.line;
        let top = bottom - 1.5 * self.line;
        let end = Vec2::new(right, bottom);
        self.backdrop(Vec2::new(right - length.max(self.width_of(&label)), top), end);
        self.write(&label, Vec2::new(right - self.width_of(&label), top));
        let thickness = (self.line / 10.0).ceil();
        self.fill(end - Vec2::new(length, thickness), end, self.ink, 1.0, 0.0);
    }

    /// Draws text at the top, centred.
    pub fn caption(&mut self, text: &str) {
        let width = self.size().x;
        let lines = self.wrapped(text, 0.85 * width);
        self.paragraph(&lines, Vec2::new(width / 2.0, self.line), 0.5);
    }

    fn size(&self) -> Vec2 {
        Vec2::new(self.picture.width() as f32, self.picture.height() as f32)
    }

    /// `alignment` is the share of each line that lies left of `place`.
    fn paragraph(&mut self, lines: &[String], place: Vec2, alignment: f32) {
        let Some(widest) = lines.iter().map(|line| self.width_of(line)).reduce(f32::max) else {
            return;
        };
        let corner = place - Vec2::X * alignment * widest;
        self.backdrop(corner, corner + Vec2::new(widest, lines.len() as f32 * self.line));
        for (row, line) in lines.iter().enumerate() {
            let offset = Vec2::new(-alignment * self.width_of(line), row as f32 * self.line);
            self.write(line, place + offset);
        }
    }

    /// Breaks text between words, or within a word that is too long for a line.
    pub fn wrapped(&self, text: &str, width: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for paragraph in text.lines() {
            let mut line = String::new();
            for letter in words::plain(paragraph).trim().chars() {
                line.push(letter);
                if self.width_of(&line) > width && line.chars().count() > 1 {
                    let cut = line.rfind(' ').unwrap_or(line.len() - letter.len_utf8());
                    let rest = line.split_off(cut).trim_start().to_owned();
                    lines.push(std::mem::replace(&mut line, rest));
                }
            }
            lines.extend((!line.is_empty()).then_some(line));
        }
        lines
    }

    pub fn width_of(&self, text: &str) -> f32 {
        text.chars().map(|letter| self.font.h_advance(self.font.glyph_id(letter))).sum()
    }

    pub fn write(&mut self, text: &str, corner: Vec2) {
        let mut pen = point(corner.x.round(), (corner.y + self.font.ascent()).round());
        for letter in text.chars() {
            let glyph = self.font.glyph_id(letter).with_scale_and_position(self.line, pen);
            pen.x += self.font.h_advance(glyph.id);
            let Some(outline) = self.font.outline_glyph(glyph) else { continue };
            let first = outline.px_bounds().min;
            // Blending in sRGB thins light strokes, and the square root makes up for that.
            outline.draw(|x, y, cover| {
                self.blend(first.x + x as f32, first.y + y as f32, self.ink, cover.min(1.0).sqrt())
            });
        }
    }

    fn backdrop(&mut self, corner: Vec2, end: Vec2) {
        let padding = Vec2::new(0.45, 0.3) * self.line;
        self.fill(
            corner - padding,
            end + padding,
            self.backdrop,
            BACKDROP_OPACITY,
            0.35 * self.line,
        );
    }

    /// Fills a box with rounded corners.
    fn fill(&mut self, corner: Vec2, end: Vec2, colour: Vec3, opacity: f32, radius: f32) {
        let middle = (corner + end) / 2.0;
        let [first, last] =
            [corner.floor().max(Vec2::ZERO), end.ceil().min(self.size())].map(|at| at.as_uvec2());
        for (x, y) in
            (first.y..last.y).flat_map(|y| (first.x..last.x).map(move |x| (x as f32, y as f32)))
        {
            let beyond = (Vec2::new(x, y) + 0.5 - middle).abs() - (end - middle - radius);
            let outside = beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - radius;
            self.blend(x, y, colour, opacity * (0.5 - outside).clamp(0.0, 1.0));
        }
    }

    fn blend(&mut self, x: f32, y: f32, colour: Vec3, opacity: f32) {
        let pixel = self.picture.get_pixel_mut_checked(x as u32, y as u32);
        if let Some(pixel) = pixel.filter(|_| x >= 0.0 && y >= 0.0) {
            paint(pixel, colour, opacity);
        }
    }
}

/// Blends a colour, in levels of 0 to 255, over a pixel.
pub fn paint(pixel: &mut image::Rgb<u8>, colour: Vec3, opacity: f32) {
    let blended = Vec3::from(pixel.0.map(f32::from)).lerp(colour, opacity);
    pixel.0 = blended.round().to_array().map(|level| level as u8);
}

/// A notice, if some of the letters of these texts would be drawn as boxes.
pub fn missing_letters<'a>(texts: impl Iterator<Item = &'a str>) -> Result<Option<String>> {
    let font = font()?;
    let is_missing = |letter: &char| {
        font.glyph_id(*letter).0 == 0 && !letter.is_whitespace() && !letter.is_control()
    };
    let missing: String = texts.flat_map(str::chars).filter(is_missing).take(20).collect();
    let shown = words::printable(&missing);
    let notice = format!("the typeface of captions has no `{shown}`, so those are drawn as boxes");
    Ok((!missing.is_empty()).then_some(notice))
}

fn font() -> Result<FontRef<'static>> {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)
        .map_err(|cause| Fault::bug(format!("the typeface of captions is damaged: {cause}")))
}

/// The greatest of 1, 2, 5, 10, 20 and so on that is at most `length`, or else 1.
fn round_below(length: f64) -> u128 {
    let length = (length as u128).max(1);
    let power = 10_u128.pow(length.ilog10());
    [5, 2].into_iter().map(|digit| digit * power).find(|&round| round <= length).unwrap_or(power)
}

fn cell_count(cells: u128) -> String {
    const NAMES: [&str; 5] = ["million", "billion", "trillion", "quadrillion", "quintillion"];
    let thousands = (cells.ilog10() / 3).min(6);
    match thousands.checked_sub(2) {
        Some(name) => {
            format!("{} {} cells", cells / 1000_u128.pow(thousands), NAMES[name as usize])
        }
        None => words::counted(cells, "cell"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_bar_is_a_round_number_of_cells_and_as_long_as_they_are() {
        let labels =
            [0.3, 4.9, 5.0, 2_600.0, 1.9e6, 3.4e11].map(|most| cell_count(round_below(most)));
        let wanted =
            ["1 cell", "2 cells", "5 cells", "2,000 cells", "1 million cells", "200 billion cells"];
        assert_eq!(labels, wanted);

        let mut picture = RgbImage::new(900, 600);
        let legend = Legend { title: "", generation: 0, cells_per_pixel: Some(4.0) };
        TextPainter::on(&mut picture, Palette::PURE).unwrap().legend(&legend);
        let white = |y: u32| (450..900).filter(|&x| picture[(x, y)].0 == [255; 3]).count();
        assert_eq!((0..600).map(white).max(), Some(500 / 4));
    }

    #[test]
    fn any_text_stays_within_any_picture() {
        let text = format!("<b>%s \u{1b}[2J {} 生命\n\nend", "W".repeat(200));
        for (width, height) in [(1, 1), (30, 900), (640, 360)] {
            let mut picture = RgbImage::new(width, height);
            let mut painter = TextPainter::on(&mut picture, Palette::PURE).unwrap();
            let legend = Legend { title: &text, generation: u64::MAX, cells_per_pixel: Some(1e17) };
            painter.legend(&legend);
            painter.caption(&text);
            let lines = painter.wrapped(&text, 544.0);
            assert!(lines[0].starts_with("<b>%s"));
            assert!(lines.iter().all(|line| painter.width_of(line) <= 544.0));
        }
        assert!(missing_letters([text.as_str()].into_iter()).unwrap().unwrap().contains("`生命`"));
        assert_eq!(missing_letters(["Zoë’s ёж, 10¹²"].into_iter()), Ok(None));
    }
}
